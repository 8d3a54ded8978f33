//! Works out the answers, and puts them in the workbook and the report. The same facts always give the same text.

use grantmap_engine::{
    Answer, Coverage, Diff, DiffSummary, DiffView, Engine, Filter, Sheet, ShiftFilter, Truth,
    findings::{Date, Findings, Policy, Privileged, Scope},
};
use grantmap_review::{Campaign, Concern, Context, FollowUp, Staff, follow_up_sheet};

use crate::{
    Completeness, Error,
    facts::Evidence,
    report, summary,
    xlsx::{Look, MOST_ROWS, Workbook},
};

/// Past this many answers, a list is rolled up. A whole estate has tens of millions.
pub(crate) const MOST_LISTED: usize = 200_000;

pub(crate) struct Written {
    pub workbook: Vec<u8>,
    pub report: String,
}

/// One of the workbook's lists.
pub(crate) struct Listed {
    pub name: &'static str,
    pub holds: String,
    pub rows: u64,
    pub tabs: usize,
}

/// What the workbook and the report both tell.
pub(crate) struct Answers<'a> {
    pub evidence: Evidence<'a>,
    pub completeness: Completeness,
    pub coverage: Coverage,
    pub findings: Findings,
    pub privileged: Vec<Privileged>,
    pub changes: Option<(DiffView<'a>, DiffSummary)>,
    pub staff: Staff,
    /// If the review is of this snapshot.
    pub campaign: Option<Campaign>,
    /// If it is of an earlier one.
    pub follow_up: Vec<FollowUp>,
}

pub(crate) fn write(evidence: Evidence) -> Result<Written, Error> {
    let Evidence { about, engine, earlier, review, rosters, .. } = evidence;
    let today: Date = about.day().parse().map_err(|_| Error::Time(about.made_at.clone()))?;
    let policy: Policy = evidence.policy.unwrap_or_default().parse()?;
    let diff = earlier.map(|earlier| (Diff::new(earlier, engine), earlier));
    let staff =
        if rosters.is_empty() { Staff::default() } else { Staff::new(engine, rosters, about.date_order, today)? };
    let campaign = review.map(|review| Campaign::open(Context { engine, earlier, staff: &staff }, review.clone()));
    let campaign = campaign.filter(Campaign::is_of_this_snapshot);
    let answers = Answers {
        evidence,
        completeness: Completeness::new(engine.snapshot(), rosters, &about.inputs, &about.statement),
        coverage: engine.coverage(),
        findings: engine.findings(&policy, Scope::Everything, today),
        privileged: engine.privileged(),
        changes: diff.as_ref().map(|(diff, earlier)| (diff.view(earlier, engine), diff.summary())),
        follow_up: review.filter(|_| campaign.is_none()).map(|it| it.follow_up(engine, earlier)).unwrap_or_default(),
        staff,
        campaign,
    };

    let (mut book, mut lists) = (Workbook::new(MOST_ROWS), Vec::new());
    let mut add = |name, holds: &str, sheet: Sheet| -> Result<(), Error> {
        let (rows, tabs) = book.add(name, sheet, if name == "Completeness" { Look::Prose } else { Look::List })?;
        lists.push(Listed { name, holds: holds.to_owned(), rows, tabs });
        Ok(())
    };
    let completeness = answers.completeness.sheet(engine.snapshot(), &answers.coverage);
    add(
        "Completeness",
        "Who collected what and when, each input's rows and SHA-256, and all that could not be read.",
        completeness,
    )?;
    add_access(engine, &mut add)?;
    add(
        "Privileged",
        "Admins, owners, and holders of MANAGE or ALL PRIVILEGES.",
        engine.privileged_sheet(answers.privileged.iter()),
    )?;
    add(
        "Findings",
        "Gravest first, with the accepted exceptions.",
        answers.findings.sheet(engine, answers.findings.ranked.iter()),
    )?;
    answers.add_changes(&mut add)?;
    answers.add_decisions(&mut add)?;
    if !rosters.is_empty() {
        add(
            "Leavers",
            "Leavers, movers, and accounts that HR does not know.",
            Concern::sheet(engine, answers.staff.concerns.iter()),
        )?;
    }
    let accounts = engine.accounts(policy.unused_days(), today);
    add(
        "Accounts",
        "Every user and service principal: dormant, non-human, or outside the identity provider.",
        engine.accounts_sheet(accounts.iter()),
    )?;
    add("Grants", "Grants as recorded, each with its source.", engine.grants_sheet())?;
    add("Members", "Who is in which group, as recorded.", members(engine))?;

    let sections = summary::sections(&answers, &lists);
    book.add("Summary", summary::sheet(&sections), Look::Prose)?;
    book.lead_with_last();
    Ok(Written { workbook: book.finish()?, report: report::html(&answers, &sections) })
}

type Add<'a> = dyn FnMut(&'static str, &str, Sheet) -> Result<(), Error> + 'a;

fn add_access(engine: &Engine, add: &mut Add) -> Result<(), Error> {
    let filter = Filter::default();
    let listed = engine.access(&filter).filter(|answer| !engine.is_stand_in(answer.object));
    let listed: Vec<Answer> = listed.take(MOST_LISTED + 1).collect();
    if listed.len() <= MOST_LISTED {
        return add(
            "Access",
            "Every answer, on every route, with the fact behind it.",
            engine.answers_sheet(listed.into_iter()),
        );
    }
    let holds = format!(
        "Rolled up, because there are more than {} answers. Each table, volume and function has one row: how many \
         accounts reach it directly, and which views, storage and shares also lead to it. Admins and owners can give \
         themselves more. The sheets Grants and Members say who, review.html has every answer, and a pack of a narrower \
         scope lists them here.",
        summary::number(MOST_LISTED as u64)
    );
    add("Access", &holds, engine.head_count_sheet())
}

fn members(engine: &Engine) -> Sheet<'_> {
    let snapshot = engine.snapshot();
    let rows = snapshot.memberships.iter().map(|fact| {
        let directly = Truth::from(!fact.indirect).word();
        vec![
            snapshot[fact.group].into(),
            snapshot[fact.member].into(),
            directly.into(),
            snapshot.describe(fact.origin).into(),
        ]
    });
    Sheet::new(&["group", "member", "directly", "source"], rows)
}

/// A sheet that says why it has no rows, lest it be read as "none".
fn absent(why: &'static str) -> Sheet<'static> {
    Sheet::new(&["note"], std::iter::once(vec![why.into()]))
}

impl Answers<'_> {
    fn add_changes(&self, add: &mut Add) -> Result<(), Error> {
        const NONE: &str = "No earlier snapshot was given, so nothing was compared.";
        let Some((view, summary)) = &self.changes else { return add("Changes", NONE, absent(NONE)) };
        let by_cause =
            "Each fact that differs from the earlier snapshot, with how many answers it gives, takes or changes.";
        if summary.impact.rows() <= MOST_LISTED as u64 {
            add("Changes", by_cause, view.causes_sheet())?;
            add(
                "Changed access",
                "Each answer that differs, with its cause.",
                view.shifts_sheet(ShiftFilter::default(), Filter::default()),
            )?;
        } else {
            let rows = summary::number(summary.impact.rows());
            add(
                "Changes",
                &format!("{by_cause} The {rows} answers themselves are too many to list, and are in review.html."),
                view.causes_sheet(),
            )?;
        }
        add("Changed columns", "Columns that were added, dropped or retyped.", view.columns_sheet())
    }

    fn add_decisions(&self, add: &mut Add) -> Result<(), Error> {
        const NONE: &str = "No review was given, so there are no decisions.";
        match (&self.campaign, self.evidence.review) {
            (Some(campaign), _) => {
                add("Decisions", "Every item of the review, decided or not.", campaign.sheet(self.evidence.engine))
            }
            (_, Some(review)) => {
                add(
                    "Decisions",
                    "What was decided in the review, which is of another snapshot.",
                    review.decisions_sheet(),
                )?;
                add("Removals", "Each revocation as this snapshot shows it.", follow_up_sheet(self.follow_up.clone()))
            }
            _ => add("Decisions", NONE, absent(NONE)),
        }
    }
}
