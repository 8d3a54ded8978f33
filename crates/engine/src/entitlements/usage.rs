//! When each entitlement last served. A record of use does not say which grant allowed it, so all that could count.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use grantmap_model::Sym;

use super::{Entitlement, Subject};
use crate::{Engine, PrincipalId, findings::user_of};

pub(super) struct LastUse(HashMap<(PrincipalId, Subject), Sym>);

/// The groups that a user acts as, and the memberships that lead to them.
struct HeldRights {
    holders: Vec<PrincipalId>,
    memberships: Vec<(PrincipalId, PrincipalId)>,
}

impl LastUse {
    pub fn new(engine: &Engine) -> Self {
        let (snapshot, mut days) = (&engine.snapshot, HashMap::default());
        let held = LazyCell::new(|| engine.entitlements().map(|it| (it.holder, it.subject())).collect::<HashSet<_>>());
        let mut users = HashMap::default();
        let rights = |user| {
            let holders = engine.graph.ancestry(user).order;
            let groups_of = |&member| engine.graph.groups_of(member).map(move |(group, _)| (member, group));
            HeldRights { memberships: holders.iter().flat_map(groups_of).collect(), holders }
        };
        for object in snapshot.object_ids() {
            for usage in &snapshot[object].details().usage {
                let Some(user) = user_of(engine, usage) else { continue };
                let HeldRights { holders, memberships } = users.entry(user).or_insert_with(|| rights(user));
                let mut served = |key| {
                    let last = days.entry(key).or_insert(usage.day);
                    if snapshot[usage.day] > snapshot[*last] {
                        *last = usage.day;
                    }
                };
                let levels = |&holder| snapshot.lineal(object).map(move |level| (holder, Subject::Object(level)));
                for key @ (holder, _) in holders.iter().flat_map(levels).filter(|key| held.contains(key)) {
                    served(key);
                    if !engine.principal(holder).is_everyone {
                        let on_the_way = memberships.iter().filter(|&&(_, group)| engine.acts_as(group, holder));
                        on_the_way.for_each(|&(member, group)| served((member, Subject::Principal(group))));
                    }
                }
            }
        }
        Self(days)
    }

    pub fn of(&self, entitlement: Entitlement) -> Sym {
        self.0.get(&(entitlement.holder, entitlement.subject())).copied().unwrap_or_default()
    }
}
