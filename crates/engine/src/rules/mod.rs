//! The access rules, as data that both the evaluator and the explanations read.
//!
//! A fact confers [`Rights`]. What a principal [`Held`]s on an object is the union of what its facts confer there and
//! above. An action then needs one of a few [`Way`]s, each a list of conditions on those rights.

mod hive;
mod rights;
mod unity;
mod workspace;

use grantmap_model::ObjectKind;

pub(crate) use self::rights::{Held, Rights};
use crate::{Action, Outcome, Route, Truth, Verdict};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition {
    /// Any one of these decides it.
    pub rights: Rights,
    /// Holding the rights stops the access, instead of opening it.
    pub stops: bool,
    pub label: &'static str,
    pub rule: &'static str,
}

const fn needs(rights: Rights, label: &'static str, rule: &'static str) -> Condition {
    Condition { rights, stops: false, label, rule }
}

const fn unless(rights: Rights, label: &'static str, rule: &'static str) -> Condition {
    Condition { rights, stops: true, label, rule }
}

pub(crate) const ACTIVE: Condition = unless(Rights::DEACTIVATED, "Active account", "UC-41");

impl Condition {
    pub fn truth(&self, held: Held) -> Truth {
        if self.stops { !held.any(self.rights) } else { held.any(self.rights) }
    }
}

/// Conditions that must all hold. The first is the privilege itself: with that alone, the verdict is `blocked`.
pub(crate) type Way = &'static [Condition];

pub(crate) fn way_verdict(way: Way, held: Held) -> Option<Verdict> {
    let works = way.iter().fold(Truth::Yes, |all, condition| all & condition.truth(held));
    Verdict::of(works).or_else(|| (way[0].truth(held) == Truth::Yes).then_some(Verdict::Blocked))
}

/// What about an object picks its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub hive: bool,
    pub kind: ObjectKind,
    /// It is read with `SELECT`: a table, a view, `ANY FILE`, or a container that stands for its unknown tables.
    pub has_rows: bool,
    pub read_only: bool,
}

impl Shape {
    pub fn ways(self, action: Action, route: Route) -> &'static [Way] {
        if !self.kind.is_securable() {
            return if route == Route::Direct { workspace::direct(self.kind, action) } else { &[] };
        }
        let direct = if self.hive { hive::direct(self, action) } else { unity::direct(self, action) };
        match route {
            Route::Direct => direct,
            Route::Escalation if direct.is_empty() => &[],
            Route::Escalation if self.hive => hive::escalation(self, action),
            Route::Escalation => unity::escalation(action),
            Route::Share if action == Action::Read && !direct.is_empty() => unity::SHARE,
            Route::Share | Route::Storage | Route::View => &[],
        }
    }

    pub fn supports(self, action: Action) -> bool {
        !self.ways(action, Route::Direct).is_empty()
    }

    pub fn verdict(self, action: Action, route: Route, held: Held) -> Option<Verdict> {
        self.ways(action, route).iter().filter_map(|way| way_verdict(way, held)).max()
    }

    pub fn judge(self, action: Action, held: Held) -> Outcome {
        let verdict = |route| self.verdict(action, route, held);
        let direct = verdict(Route::Direct);
        // Granting oneself access is a route only where it would add something.
        let escalation =
            verdict(Route::Escalation).filter(|&gained| Verdict::truth(Some(gained)) > Verdict::truth(direct));
        Outcome::NONE
            .raised(Route::Direct, direct)
            .raised(Route::Share, verdict(Route::Share))
            .raised(Route::Escalation, escalation)
    }
}

/// What a recorded privilege confers on an object of this kind and on all beneath it.
pub(crate) fn confers(hive: bool, kind: ObjectKind, privilege: &str) -> Held {
    match hive {
        _ if !kind.is_securable() => workspace::confers(privilege),
        true => hive::confers(kind, privilege),
        false => unity::confers(kind, privilege),
    }
}

pub(crate) fn ownership(hive: bool, kind: ObjectKind) -> Held {
    confers(hive, kind, OWN)
}

/// All that a grant which was not loaded could confer.
pub(crate) fn grantable(hive: bool, kind: ObjectKind) -> Held {
    let other = if hive && !kind.has_permissions() { "DENIED_ALL_PRIVILEGES" } else { "MANAGE" };
    (confers(hive, kind, "ALL_PRIVILEGES") | confers(hive, kind, other)).weakened()
}

/// How `SHOW GRANTS` spells ownership.
pub(crate) const OWN: &str = "OWN";

/// Why a privilege confers its rights only as `Maybe`.
pub(crate) fn doubt_about(hive: bool, privilege: &str) -> &'static str {
    match privilege {
        _ if hive => "Databricks does not document what owning a Hive schema or catalog gives on its contents (HM-12).",
        "INSERT" | "UPDATE" | "DELETE" => {
            "It is not confirmed that this Beta privilege allows writing by itself (UC-8)."
        }
        "USAGE" => "It is not confirmed that the old name USAGE still opens a Unity Catalog gate (UC-8).",
        _ => "This metastore's privilege model is not 1.0, so grants may not be inherited (UC-6).",
    }
}
