//! What is wrong in an estate, by the built-in rules and by the company's own.
//!
//! A rule reports cases: one grant, one membership, one person. Exceptions excuse cases, and only then are the cases
//! of one cause gathered into a finding, so an exception never hides more than it names. Findings are put into words
//! on demand, since a large estate has hundreds of thousands.

mod audit;
mod catalog;
mod fixes;
pub(crate) mod people;
mod policy;
mod report;
mod rosters;
mod rules;

use std::cmp::Reverse;

use grantmap_model::ObjectId;
pub use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use self::audit::{Audit, Case, Cause, Note};
pub(crate) use self::rules::unused::user as user_of;
pub use self::{
    catalog::{Rule, Severity},
    fixes::Fix,
    policy::{Exception, Policy, PolicyError},
    report::{Acceptance, FindingDetail, FindingFilter, FindingRow},
    rosters::{Account, Privileged, Role},
};
use crate::{Engine, PrincipalId};

/// Which rules to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The built-in rules and the policy's.
    Everything,
    PolicyOnly,
}

/// One cause, with all that follows from it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// False if an input that would decide it is missing.
    pub is_certain: bool,
    pub principal: Option<PrincipalId>,
    /// The object or, if there are several, the schema or catalog that holds them all.
    pub object: Option<ObjectId>,
    /// How many users and service principals it concerns.
    pub people: u32,
    /// How many objects it concerns, counting what is in a catalog or schema.
    pub objects: u32,
    exception: Option<u32>,
    cause: Cause,
    cases: Vec<Case>,
}

impl Finding {
    pub fn is_accepted(&self) -> bool {
        self.exception.is_some()
    }

    /// The principal and object of each grant, membership or access behind it.
    pub fn cases(&self) -> impl Iterator<Item = (Option<PrincipalId>, Option<ObjectId>)> {
        self.cases.iter().map(|case| (case.person().or(self.principal), case.object))
    }

    fn reach(&self) -> u64 {
        u64::from(self.people.max(1)) * u64::from(self.objects.max(1))
    }
}

/// A rule that could not look, or not everywhere, because an optional input is missing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unchecked {
    pub rule: Rule,
    pub reason: String,
}

/// The result of [`Engine::findings`]. It serves that engine alone.
#[derive(Clone, Debug)]
pub struct Findings {
    /// Gravest first, then widest. Accepted ones are among them.
    pub ranked: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    policy: Policy,
    notes: Vec<Note>,
}

impl Findings {
    /// Those that no exception excuses.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.ranked.iter().filter(|finding| !finding.is_accepted())
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Finding> {
        self.ranked.iter().filter(|finding| finding.is_accepted())
    }

    /// The exception that excuses a finding.
    pub fn exception(&self, finding: &Finding) -> Option<&Exception> {
        self.policy.exceptions.get(finding.exception? as usize)
    }
}

impl Engine {
    /// `today` decides which exceptions have expired. Without a policy file, pass [`Policy::default`].
    pub fn findings(&self, policy: &Policy, scope: Scope, today: Date) -> Findings {
        let mut audit = Audit::new(self, policy, today);
        if scope == Scope::Everything {
            rules::run(&mut audit);
        }
        rules::sensitive::find(&mut audit, scope);
        policy::run(&mut audit, scope);
        let (mut ranked, notes, unchecked) = audit.finish();
        ranked.sort_by_cached_key(|finding| {
            (Reverse((finding.severity, finding.is_certain, finding.reach())), finding.rule, finding.principal)
        });
        Findings { ranked, unchecked, policy: policy.clone(), notes }
    }
}
