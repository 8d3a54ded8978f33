//! The vocabulary of answers. Scripts rely on these spellings.

use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{PrincipalId, Truth};

/// An enum whose values have one spelling each, in results, addresses and on the command line.
#[macro_export]
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.keyword())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                let word = word.trim().replace(' ', "_");
                let found = Self::ALL.iter().find(|value| value.keyword().eq_ignore_ascii_case(&word));
                found.copied().ok_or_else(|| format!("use one of: {}", [$($word),*].join(", ")))
            }
        }
    };
}

keywords! {
    PrincipalType {
        User = "user",
        ServicePrincipal = "service_principal",
        Group = "group",
        Recipient = "recipient",
        /// Named by a grant, but missing from a list that should hold it.
        Unresolved = "unresolved",
    }
}

keywords! {
    Action {
        Read = "read",
        Write = "write",
        Execute = "execute",
        /// May grant, so may give itself access.
        Manage = "manage",
    }
}

keywords! {
    Route {
        /// The object's own privileges, through any group, parent or ownership.
        Direct = "direct",
        View = "view",
        Storage = "storage",
        Share = "share",
        Escalation = "escalation",
    }
}

keywords! {
    /// Ordered by how much access it means.
    Verdict {
        /// Granted, but a gate, denial or binding stops it.
        Blocked = "blocked",
        /// An input that would decide it is missing.
        Unknown = "unknown",
        Allowed = "allowed",
    }
}

impl Verdict {
    /// Whether the access works.
    pub fn truth(verdict: Option<Self>) -> Truth {
        match verdict {
            Some(Self::Allowed) => Truth::Yes,
            Some(Self::Unknown) => Truth::Maybe,
            Some(Self::Blocked) | None => Truth::No,
        }
    }

    pub fn of(works: Truth) -> Option<Self> {
        match works {
            Truth::Yes => Some(Self::Allowed),
            Truth::Maybe => Some(Self::Unknown),
            Truth::No => None,
        }
    }
}

/// One row of a result. [`crate::Engine::describe`] spells it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub principal: PrincipalId,
    pub object: ObjectId,
    pub action: Action,
    pub route: Route,
    pub verdict: Verdict,
}

/// Which answers are wanted. An empty list allows every value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Filter {
    pub actions: Vec<Action>,
    pub routes: Vec<Route>,
    pub verdicts: Vec<Verdict>,
    pub principal_types: Vec<PrincipalType>,
}

pub(crate) fn allows<T: PartialEq>(wanted: &[T], value: T) -> bool {
    wanted.is_empty() || wanted.contains(&value)
}

impl Filter {
    pub(crate) fn wanted_actions(&self) -> impl Iterator<Item = Action> {
        Action::ALL.iter().copied().filter(|&action| allows(&self.actions, action))
    }

    pub(crate) fn sieve(&self) -> Sieve {
        let mut wanted = Outcome::NONE;
        for &route in Route::ALL.iter().filter(|&&route| allows(&self.routes, route)) {
            // The other routes are open or absent, so a search for what is blocked need not follow them.
            let occurs = |verdict| verdict != Verdict::Blocked || matches!(route, Route::Direct | Route::Share);
            for &verdict in Verdict::ALL.iter().filter(|&&verdict| allows(&self.verdicts, verdict) && occurs(verdict)) {
                wanted.0 |= Outcome::bit(route, verdict);
            }
        }
        Sieve(wanted.0)
    }
}

/// A filter's routes and verdicts, in a form that tests an outcome in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sieve(u16);

impl Sieve {
    pub(crate) const ALL: Self = Self(u16::MAX);

    pub(crate) fn keep(self, outcome: Outcome) -> Outcome {
        Outcome(outcome.0 & self.0)
    }

    /// Whether a route that passes through another object or identity is wanted.
    pub(crate) fn wants_indirect(self) -> bool {
        [Route::View, Route::Storage, Route::Escalation].into_iter().any(|route| self.wants(route))
    }

    pub(crate) fn lets(self, route: Route, verdict: Verdict) -> bool {
        self.0 & Outcome::bit(route, verdict) != 0
    }

    pub(crate) fn lets_truth(self, route: Route, truth: Truth) -> bool {
        Verdict::of(truth).is_some_and(|verdict| self.lets(route, verdict))
    }

    pub(crate) fn wants(self, route: Route) -> bool {
        Outcome(self.0).on(route).is_some()
    }
}

/// The verdict of each route, for one principal, object and action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outcome(u16);

impl Outcome {
    pub const NONE: Self = Self(0);

    const fn bit(route: Route, verdict: Verdict) -> u16 {
        1 << (route as u16 * 3 + verdict as u16)
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn on(self, route: Route) -> Option<Verdict> {
        match (self.0 >> (route as u16 * 3)) & 0b111 {
            0 => None,
            1 => Some(Verdict::Blocked),
            2 | 3 => Some(Verdict::Unknown),
            _ => Some(Verdict::Allowed),
        }
    }

    pub fn routes(self) -> impl Iterator<Item = (Route, Verdict)> {
        Route::ALL.iter().filter_map(move |&route| Some((route, self.on(route)?)))
    }

    /// A route has one verdict at most.
    pub(crate) fn route_count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The route other than `direct` that gives the most.
    pub fn best_indirect(self) -> Option<(Route, Verdict)> {
        let indirect = self.routes().filter(|&(route, _)| route != Route::Direct);
        indirect.min_by_key(|&(_, verdict)| std::cmp::Reverse(verdict))
    }

    /// Whether any route works.
    pub fn truth(self) -> Truth {
        Verdict::truth(self.routes().map(|(_, verdict)| verdict).max())
    }

    /// Gives a route this verdict, unless it has a stronger one.
    #[must_use]
    pub(crate) fn raised(self, route: Route, verdict: Option<Verdict>) -> Self {
        match (self.on(route), verdict) {
            (old, Some(new)) if old < verdict => {
                Self(self.0 & !old.map_or(0, |old| Self::bit(route, old)) | Self::bit(route, new))
            }
            _ => self,
        }
    }
}
