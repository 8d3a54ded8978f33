//! Accounts matched against HR's roster: who has left, who has moved, and whom HR does not know.

mod names;
mod rows;

use foldhash::HashMap;
use grantmap_engine::{Engine, EntitlementKind, PrincipalId, PrincipalType, Subject, Truth, findings::Date, keywords};
use grantmap_import::{Calendar, DateOrder, DateQuestion, Employee, Roster};
use grantmap_model::{ObjectId, Topic, names::is_application_id};

pub(crate) use self::names::{Names, words_of};
pub use self::rows::ConcernRow;

keywords! {
    /// What needs attention comes first.
    Standing {
        Left = "left",
        /// The roster may mean that they left, but it cannot be read for sure.
        Unclear = "unclear",
        Unmatched = "unmatched",
        /// Not known to have left, but deactivated while still holding something.
        Deactivated = "deactivated",
        Moved = "moved",
        Leaving = "leaving",
    }
}

/// An account that an auditor would ask about.
#[derive(Clone, Debug)]
pub struct Concern {
    pub principal: PrincipalId,
    pub standing: Standing,
    pub note: String,
    pub last_day: Option<Date>,
    /// The roster's file and row.
    pub source: String,
    /// Its own grants, memberships and roles.
    pub holds: u32,
    pub owns: Vec<ObjectId>,
    pub last_use: Option<String>,
    pub used_after_last_day: Truth,
}

#[derive(Clone, Debug, Default)]
pub struct Staff {
    pub concerns: Vec<Concern>,
    /// Leavers whose account is gone, or is deactivated and holds nothing.
    pub cleared: u64,
    /// The order in which dates that read both ways were taken.
    pub date_order: Option<DateOrder>,
    standings: HashMap<PrincipalId, Standing>,
    managers: HashMap<PrincipalId, PrincipalId>,
}

/// What one row of a roster says. No standing means employed.
#[derive(Clone)]
struct Reading {
    standing: Option<Standing>,
    note: String,
    last_day: Option<Date>,
    source: String,
}

fn read(employee: &Employee, calendar: &Calendar, today: Date, source: String) -> Reading {
    let Employee { last_day: written, status, department, earlier_department: earlier, .. } = employee;
    // HR systems write the year 9999 for "no end", and keep the old last day of someone who was hired again.
    let is_void = |day: &Date| {
        day.year() == 9999 || calendar.day(&employee.first_day).is_some_and(|first| first > *day && first <= today)
    };
    let last_day = calendar.day(written).filter(|day| !is_void(day));
    let moved_on = calendar.day(&employee.moved_on).map_or(employee.moved_on.clone(), |day| day.to_string());
    let (standing, note) = match (last_day, employee.is_employed()) {
        (Some(day), Some(true)) if day < today => {
            (Standing::Unclear, format!("The last day has passed, but the status is “{status}”"))
        }
        (Some(day), _) if day < today => (Standing::Left, String::new()),
        (Some(_), _) => (Standing::Leaving, String::new()),
        (None, Some(false)) => (Standing::Left, format!("The status is “{status}”, with no last day")),
        (None, _) if !written.is_empty() && calendar.day(written).is_none() => {
            (Standing::Unclear, format!("The last day, “{written}”, is not a date"))
        }
        (None, None) if !status.is_empty() => {
            (Standing::Unclear, format!("The status “{status}” is not one that Grantmap knows"))
        }
        _ if !moved_on.is_empty() || (!earlier.is_empty() && earlier != department) => {
            let parts = [(" from ", earlier), (" to ", department), (" on ", &moved_on)]
                .into_iter()
                .filter(|part| !part.1.is_empty());
            (Standing::Moved, parts.fold("Moved".to_owned(), |note, (word, value)| note + word + value))
        }
        _ => return Reading { standing: None, note: String::new(), last_day, source },
    };
    Reading { standing: Some(standing), note, last_day, source }
}

impl Staff {
    /// People have left if their last day is before the snapshot's date or, if it has none, before `today`.
    pub fn new(
        engine: &Engine,
        rosters: &[Roster],
        order: Option<DateOrder>,
        today: Date,
    ) -> Result<Self, DateQuestion> {
        let taken_on = engine.snapshot().taken_at.as_ref().and_then(|time| time.get(..10)?.parse().ok());
        let (names, mut staff, today) = (Names::new(engine), Self::default(), taken_on.unwrap_or(today));
        let (mut readings, mut lists_employees): (HashMap<PrincipalId, Vec<(Reading, bool)>>, _) =
            (HashMap::default(), false);
        for roster in rosters {
            let calendar = roster.calendar(order)?;
            staff.date_order = staff.date_order.or(calendar.order);
            for employee in &roster.employees {
                let mut reading =
                    read(employee, &calendar, today, format!("{}, row {}", roster.source.name, employee.row));
                let has_left = reading.standing == Some(Standing::Left);
                lists_employees |= matches!(reading.standing, None | Some(Standing::Moved));
                // A name alone must not clear an account whose address HR does not have, but it may raise a doubt.
                let (accounts, is_sure) = match names.by_login(&employee.login) {
                    [] if employee.login.is_empty() || has_left => {
                        (names.by_name(&employee.name), employee.login.is_empty())
                    }
                    found => (found, true),
                };
                if has_left && !(is_sure && accounts.len() == 1) {
                    (reading.standing, reading.note) =
                        (Some(Standing::Unclear), format!("A leaver has this name: {}", employee.name));
                }
                staff.cleared += u64::from(has_left && accounts.is_empty());
                for &account in accounts {
                    readings
                        .entry(account)
                        .or_default()
                        .push((reading.clone(), !employee.login.is_empty() && accounts.len() == 1));
                    if let [manager] = names.by_either(&employee.manager) {
                        staff.managers.insert(account, *manager);
                    }
                }
            }
        }
        staff.find_concerns(engine, readings, lists_employees, today);
        Ok(staff)
    }

    fn find_concerns(
        &mut self,
        engine: &Engine,
        mut readings: HashMap<PrincipalId, Vec<(Reading, bool)>>,
        lists_employees: bool,
        today: Date,
    ) {
        let snapshot = engine.snapshot();
        let days = snapshot.objects.iter().flat_map(|object| &object.details().usage).map(|usage| &snapshot[usage.day]);
        let recorded_since = days.min().filter(|_| snapshot.is_complete(ObjectId::METASTORE, Topic::Usage));
        let mut concerns = HashMap::default();
        for account in engine.accounts(0, today) {
            let (id, principal) = (account.principal, engine.principal(account.principal));
            let is_person =
                principal.kind != PrincipalType::ServicePrincipal && !is_application_id(engine.recorded_name(id));
            let Reading { standing, note, last_day, source } = match readings.remove(&id).and_then(deciding) {
                Some(reading) => reading,
                // A list of leavers alone says nothing of anyone else.
                None => Reading {
                    standing: (is_person && lists_employees).then_some(Standing::Unmatched),
                    note: String::new(),
                    last_day: None,
                    source: String::new(),
                },
            };
            let deactivated = (!principal.active).then_some(Standing::Deactivated);
            let Some(standing) = standing.into_iter().chain(deactivated).min() else { continue };
            let used_after_last_day = match (last_day, &account.last_activity) {
                (Some(last), Some(used)) if *used > last.to_string() => Truth::Yes,
                (Some(last), _) if recorded_since.is_some_and(|first| *first <= *last.to_string()) => Truth::No,
                _ if standing <= Standing::Unclear => Truth::Maybe,
                _ => Truth::No,
            };
            let (holds, owns, last_use) = (0, Vec::new(), account.last_activity);
            self.standings.insert(id, standing);
            concerns.insert(
                id,
                Concern { principal: id, standing, note, last_day, source, holds, owns, last_use, used_after_last_day },
            );
        }
        for entitlement in engine.entitlements() {
            let Some(concern) = concerns.get_mut(&entitlement.holder) else { continue };
            match (engine.kind_and_what(entitlement).0, entitlement.subject()) {
                (EntitlementKind::Ownership, Subject::Object(object)) => concern.owns.push(object),
                _ => concern.holds += 1,
            }
        }
        for mut concern in concerns.into_values() {
            concern.owns.dedup();
            let is_inert = concern.holds == 0 && concern.owns.is_empty() && concern.used_after_last_day != Truth::Yes;
            if is_inert && !engine.principal(concern.principal).active {
                self.cleared += u64::from(concern.standing == Standing::Left);
            } else {
                self.concerns.push(concern);
            }
        }
        self.concerns.sort_by_key(|it| {
            (it.standing, !it.used_after_last_day, !engine.principal(it.principal).active, it.principal)
        });
    }

    pub fn standing(&self, account: PrincipalId) -> Option<Standing> {
        self.standings.get(&account).copied()
    }

    pub fn manager(&self, account: PrincipalId) -> Option<PrincipalId> {
        self.managers.get(&account).copied()
    }
}

/// Of several rows for one account, a doubt outranks all, then a job that goes on, then the latest that ended. Each
/// comes with whether it is surely of that account.
fn deciding(readings: Vec<(Reading, bool)>) -> Option<Reading> {
    let leaver = readings.iter().find(|(it, _)| it.standing == Some(Standing::Left)).map(|(it, _)| it.clone());
    let (reading, is_sure) = readings.into_iter().max_by_key(|(it, is_sure)| {
        let has_left = it.standing == Some(Standing::Left);
        (it.standing == Some(Standing::Unclear), !has_left, *is_sure, it.standing.is_some(), it.last_day)
    })?;
    let is_in_doubt = !is_sure && reading.standing.is_none_or(|standing| standing > Standing::Unclear);
    let doubt = |leaver| Reading {
        standing: Some(Standing::Unclear),
        note: "One row has left, and another of this name has not".to_owned(),
        ..leaver
    };
    Some(leaver.filter(|_| is_in_doubt).map_or(reading, doubt))
}
