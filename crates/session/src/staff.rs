//! Leavers, movers and unmatched accounts.

use std::{io::Write, rc::Rc};

use grantmap_engine::Truth;
use grantmap_import::{DateOrder, DateQuestion};
use grantmap_model::Source;
use grantmap_review::{Concern, ConcernRow, Staff, Standing};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span, export::write_csv, findings::day};

/// What the reading of a roster depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staffing {
    pub date_order: Option<DateOrder>,
    /// `YYYY-MM-DD`
    pub today: String,
}

pub(crate) type Matched = Result<Staff, DateQuestion>;

impl Session {
    pub(crate) fn staff(&self, staffing: &Staffing) -> Result<Rc<Matched>, Refusal> {
        self.staff
            .get(staffing, || Ok(Staff::new(&self.engine, &self.rosters, staffing.date_order, day(&staffing.today)?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Worry {
    Left,
    UsedAfter,
    Owns,
    Deactivated,
    Moved,
    Unmatched,
}

impl Worry {
    pub const ALL: [Self; 6] =
        [Self::Left, Self::UsedAfter, Self::Owns, Self::Deactivated, Self::Moved, Self::Unmatched];

    fn is_about(self, session: &Session, concern: &Concern) -> bool {
        let (may_have_left, is_active) =
            (concern.standing <= Standing::Unclear, session.engine.principal(concern.principal).active);
        match self {
            Self::Left => may_have_left && is_active,
            Self::UsedAfter => concern.used_after_last_day == Truth::Yes,
            Self::Owns => may_have_left && !concern.owns.is_empty(),
            Self::Deactivated => !is_active,
            Self::Moved => concern.standing == Standing::Moved,
            Self::Unmatched => concern.standing == Standing::Unmatched,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutRoster(pub Staffing);

#[derive(Debug, Serialize, Deserialize)]
pub struct RosterProfile {
    pub rosters: Vec<Source>,
    pub matched: Result<RosterCounts, DateQuestion>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RosterCounts {
    pub worries: [u64; Worry::ALL.len()],
    /// Whether the records of use could show use after every leaver's last day.
    pub knows_use: bool,
    pub cleared: u64,
    pub date_order: Option<DateOrder>,
}

impl Answer for AboutRoster {
    type Reply = RosterProfile;

    fn answer(self, session: &mut Session) -> Result<RosterProfile, Refusal> {
        let count = |staff: &Staff| RosterCounts {
            worries: Worry::ALL
                .map(|worry| staff.concerns.iter().filter(|it| worry.is_about(session, it)).count() as u64),
            knows_use: staff.concerns.iter().all(|it| it.used_after_last_day != Truth::Maybe),
            cleared: staff.cleared,
            date_order: staff.date_order,
        };
        Ok(RosterProfile {
            rosters: session.rosters.iter().map(|roster| roster.source.clone()).collect(),
            matched: (*session.staff(&self.0)?).as_ref().map(count).map_err(Clone::clone),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Concerns {
    pub staffing: Staffing,
    pub worry: Option<Worry>,
    pub text: String,
    pub span: Span,
}

impl Concerns {
    fn with<T>(&self, session: &Session, then: impl FnOnce(Vec<&Concern>) -> T) -> Result<T, Refusal> {
        let (staff, named) = (session.staff(&self.staffing)?, session.engine.principals_matching(&self.text, &[]));
        let staff = (*staff).as_ref().map_err(|question| Refusal::Explained(question.to_string()))?;
        let fits = |it: &&Concern| {
            self.worry.is_none_or(|worry| worry.is_about(session, it)) && named.binary_search(&it.principal).is_ok()
        };
        Ok(then(staff.concerns.iter().filter(fits).collect()))
    }

    pub(crate) fn write(&self, session: &Session, out: &mut dyn Write) -> Result<(), Refusal> {
        self.with(session, |wanted| write_csv(Concern::sheet(&session.engine, wanted.into_iter()), out))?
    }
}

impl Answer for Concerns {
    type Reply = Paged<ConcernRow>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        self.with(session, |wanted| self.span.page(&wanted, |concern| concern.row(&session.engine)))
    }
}
