//! The workbook's sheets after the summary.

use grantmap_engine::{
    Answer, Engine, Filter, HeadCounts, Sheet, ShiftFilter, Truth, findings::Account, words::number,
};
use grantmap_review::{Concern, follow_up_sheet};

use crate::contents::Answers;

/// Past this many answers, a list is rolled up. A whole estate has tens of millions.
const MOST_LISTED: u64 = 200_000;

const ROLLED_UP: &str = "Each table, volume and function has one row: how many accounts reach it directly, and which \
    views, storage and shares also lead to it. Admins and owners can give themselves more. The sheets Grants and \
    Members say who, review.html has every answer, and a pack of a narrower scope lists them here.";

pub(crate) const COMPLETENESS: &str = "Completeness";

pub(crate) struct List<'a> {
    pub name: &'static str,
    /// What it holds or, if its input is missing, why there is no sheet.
    pub holds: String,
    pub sheet: Option<Sheet<'a>>,
}

fn list<'a>(name: &'static str, holds: &str, sheet: impl Into<Option<Sheet<'a>>>) -> List<'a> {
    List { name, holds: holds.to_owned(), sheet: sheet.into() }
}

pub(crate) fn all<'a>(answers: &'a Answers, access: Access, accounts: &'a [Account]) -> Vec<List<'a>> {
    let Answers { evidence, completeness, coverage, findings, privileged, staff, .. } = answers;
    let engine = evidence.engine;
    let inputs = completeness.sheet(engine.snapshot(), coverage);
    let mut lists = vec![
        list(COMPLETENESS, "Who collected what and when, each input's hash, and all that was not read.", inputs),
        access.list(engine),
        list("Privileged", "Admins, owners, MANAGE and ALL PRIVILEGES.", engine.privileged_sheet(privileged.iter())),
        list("Findings", "Gravest first, open and accepted.", findings.sheet(engine, findings.ranked.iter())),
    ];
    lists.extend(changes(answers).into_iter().chain(decisions(answers)));
    if !evidence.rosters.is_empty() {
        let concerns = Concern::sheet(engine, staff.concerns.iter());
        lists.push(list("Leavers", "Leavers, movers, and accounts that HR does not know.", concerns));
    }
    let accounts = engine.accounts_sheet(accounts.iter());
    lists.extend([
        list("Accounts", "Whether each is dormant, non-human, or outside the identity provider.", accounts),
        list("Grants", "Grants as recorded, each with its source.", engine.grants_sheet()),
        list("Members", "Who is in which group, as recorded.", members(engine)),
    ]);
    lists
}

pub(crate) enum Access {
    Listed(Vec<Answer>),
    RolledUp(HeadCounts),
}

pub(crate) fn access(engine: &Engine) -> Access {
    let filter = Filter::default();
    let listed = engine.access(&filter).filter(|answer| !engine.is_stand_in(answer.object));
    let listed: Vec<Answer> = listed.take(MOST_LISTED as usize + 1).collect();
    if listed.len() as u64 <= MOST_LISTED { Access::Listed(listed) } else { Access::RolledUp(engine.head_counts()) }
}

impl Access {
    fn list(self, engine: &Engine) -> List<'_> {
        match self {
            Self::Listed(answers) => list(
                "Access",
                "Every answer, on every route, with the fact behind it.",
                engine.answers_sheet(answers.into_iter()),
            ),
            Self::RolledUp(counts) => list(
                "Access",
                &format!("Rolled up, because there are more than {} answers. {ROLLED_UP}", number(MOST_LISTED)),
                counts.sheet(engine),
            ),
        }
    }
}

fn changes<'a>(answers: &'a Answers) -> Vec<List<'a>> {
    let Some((view, summary)) = &answers.changes else {
        return vec![list("Changes", "No earlier snapshot was given, so nothing was compared.", None)];
    };
    let causes = "Each fact that differs from the earlier snapshot, with how many answers it gives, takes or changes.";
    let shifts = match summary.impact.rows() {
        ..=MOST_LISTED => {
            let sheet = view.shifts_sheet(ShiftFilter::default(), Filter::default());
            list("Changed access", "Each answer that differs, with its cause.", sheet)
        }
        rows => list("Changed access", &format!("Too many to list: review.html has all {}.", number(rows)), None),
    };
    let columns = list("Changed columns", "Columns that were added, dropped or retyped.", view.columns_sheet());
    vec![list("Changes", causes, view.causes_sheet()), shifts, columns]
}

fn decisions<'a>(answers: &'a Answers) -> Vec<List<'a>> {
    match (&answers.campaign, answers.evidence.review) {
        (Some(campaign), _) => {
            vec![list(
                "Decisions",
                "Every item of the review, decided or not.",
                campaign.sheet(answers.evidence.engine),
            )]
        }
        (_, Some(review)) => vec![
            list(
                "Decisions",
                "What was decided in the review, which is of another snapshot.",
                review.decisions_sheet(),
            ),
            list("Removals", "Each revocation as this snapshot shows it.", follow_up_sheet(answers.follow_up.clone())),
        ],
        _ => vec![list("Decisions", "No review was given, so there are no decisions.", None)],
    }
}

fn members(engine: &Engine) -> Sheet<'_> {
    let snapshot = engine.snapshot();
    let rows = snapshot.memberships.iter().map(|fact| {
        let cells = [&snapshot[fact.group], &snapshot[fact.member], Truth::from(!fact.indirect).word()];
        cells.map(Into::into).into_iter().chain([snapshot.describe(fact.origin).into()]).collect()
    });
    Sheet::new(&["group", "member", "directly", "source"], rows)
}
