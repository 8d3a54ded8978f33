//! Works out the answers, and puts them in the workbook and the report. The same facts always give the same text.

use std::thread;

use grantmap_engine::{
    Coverage, Diff, DiffSummary, DiffView, Sheet,
    findings::{Findings, Policy, Privileged, Scope},
};
use grantmap_review::{Campaign, Context, FollowUp, Staff};

use crate::{
    Completeness, Error,
    facts::Evidence,
    lists::{self, List},
    report, summary,
    xlsx::{Look, MOST_ROWS, Workbook},
};

pub(crate) struct Written {
    pub workbook: Vec<u8>,
    pub report: String,
}

/// One of the workbook's lists.
pub(crate) struct Listed {
    pub name: &'static str,
    pub holds: String,
    /// Its numbers of rows and of tabs, unless its input is missing.
    pub size: Option<(u64, usize)>,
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

/// Side by side where there is a second core. The browser has none.
fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    if thread::available_parallelism().map_or(1, usize::from) == 1 {
        return (first(), second());
    }
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// `meanwhile` is other work to do while the workbook is written.
pub(crate) fn write<T: Send>(evidence: Evidence, meanwhile: impl FnOnce() -> T + Send) -> Result<(Written, T), Error> {
    let Evidence { about, engine, earlier, review, rosters, .. } = evidence;
    let today = about.today()?;
    let policy: Policy = evidence.policy.unwrap_or_default().parse()?;
    let diff = earlier.map(|earlier| (Diff::new(earlier, engine), earlier));
    let staff =
        if rosters.is_empty() { Staff::default() } else { Staff::new(engine, rosters, about.date_order, today)? };
    let campaign = review.map(|review| Campaign::open(Context { engine, earlier, staff: &staff }, review.clone()));
    let campaign = campaign.filter(Campaign::is_of_this_snapshot);
    let (access, findings) = both(|| lists::access(engine), || engine.findings(&policy, Scope::Everything, today));
    let answers = Answers {
        evidence,
        completeness: Completeness::new(engine.snapshot(), rosters, &about.inputs, &about.statement),
        coverage: engine.coverage(),
        findings,
        privileged: engine.privileged(),
        changes: diff.as_ref().map(|(diff, earlier)| (diff.view(earlier, engine), diff.summary())),
        follow_up: review.filter(|_| campaign.is_none()).map_or_default(|it| it.follow_up(engine, earlier)),
        staff,
        campaign,
    };

    let accounts = engine.accounts(policy.unused_days(), today);
    let (written, done) = both(|| put_in_words(&answers, lists::all(&answers, access, &accounts)), meanwhile);
    Ok((written?, done))
}

fn put_in_words(answers: &Answers, lists: Vec<List>) -> Result<Written, Error> {
    let (mut book, mut listed) = (Workbook::new(MOST_ROWS), Vec::new());
    for List { name, holds, sheet } in lists {
        let look = if name == lists::COMPLETENESS { Look::Prose } else { Look::List };
        // An empty sheet would be read as "none".
        let why = || Sheet::new(&["note"], std::iter::once(vec![holds.as_str().into()]));
        let size = match sheet {
            Some(sheet) => Some(book.add(name, sheet, look)?),
            None => book.add(name, why(), look).map(|_| None)?,
        };
        listed.push(Listed { name, holds, size });
    }
    let sections = summary::sections(answers, &listed);
    book.add("Summary", summary::sheet(&sections), Look::Prose)?;
    book.lead_with_last();
    Ok(Written { workbook: book.finish()?, report: report::html(answers, &sections) })
}
