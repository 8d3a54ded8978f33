//! Why an item deserves a closer look, and how close.

use grantmap_engine::{Action, Engine, PrincipalType, Weighed, findings::Severity, keywords};

use crate::{Staff, Standing};

keywords! {
    /// Weightiest first.
    Flag {
        Leaver = "leaver",
        Admin = "admin",
        Everyone = "everyone",
        Unmasks = "unmasks",
        Deactivated = "deactivated",
        Unresolved = "unresolved",
        Mover = "mover",
        Sensitive = "sensitive",
        Privileged = "privileged",
        Writes = "writes",
    }
}

/// Ordered by the weightiest flag that differs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flags(u16);

const fn bit(flag: Flag) -> u16 {
    0x8000 >> flag as u16
}

impl Flags {
    pub fn of(engine: &Engine, staff: &Staff, weighed: &Weighed) -> Self {
        let (holder, opens) = (weighed.entitlement.holder, weighed.opens);
        // An account that is deactivated or gone has a flag of its own, and is less urgent.
        let is_live = engine.principal(holder).active && engine.principal(holder).kind != PrincipalType::Unresolved;
        let applies = |flag: &&Flag| match flag {
            Flag::Leaver => staff.standing(holder) == Some(Standing::Left) && is_live,
            Flag::Admin => weighed.is_admin,
            Flag::Everyone => weighed.is_for_everyone && opens.actions != [0; 4],
            Flag::Unmasks => opens.unmasked > 0,
            Flag::Deactivated => !engine.principal(holder).active,
            Flag::Unresolved => engine.principal(holder).kind == PrincipalType::Unresolved,
            Flag::Mover => staff.standing(holder) == Some(Standing::Moved),
            Flag::Sensitive => opens.sensitive > 0,
            Flag::Privileged => weighed.is_privileged,
            Flag::Writes => opens.count(Action::Write) > 0,
        };
        Self(Flag::ALL.iter().filter(applies).map(|&flag| bit(flag)).sum())
    }

    pub fn has(self, flag: Flag) -> bool {
        self.0 & bit(flag) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |&flag| self.has(flag))
    }

    pub fn risk(self) -> Severity {
        let any = |flags: &[Flag]| flags.iter().any(|&flag| self.has(flag));
        if any(&[Flag::Leaver, Flag::Admin, Flag::Unmasks])
            || (self.has(Flag::Sensitive) && any(&[Flag::Everyone, Flag::Unresolved, Flag::Mover, Flag::Privileged]))
        {
            Severity::High
        } else if self.0 == 0 {
            Severity::Low
        } else {
            Severity::Medium
        }
    }
}

/// People times what they may do.
pub(super) fn reach(weighed: &Weighed) -> u64 {
    u64::from(weighed.people.max(1)) * weighed.opens.actions.iter().map(|&count| u64::from(count)).sum::<u64>()
}
