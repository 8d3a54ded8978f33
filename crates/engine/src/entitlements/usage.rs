//! When each entitlement last served. A record of use does not say which grant allowed it, so all that could count.

use foldhash::HashMap;
use grantmap_model::Sym;

use super::{Entitlement, Subject};
use crate::{Engine, PrincipalId, findings::user_of};

pub(super) struct LastUse(HashMap<(PrincipalId, Subject), Sym>);

impl LastUse {
    pub fn new(engine: &Engine) -> Self {
        let (snapshot, mut days) = (&engine.snapshot, HashMap::default());
        let mut memberships: HashMap<PrincipalId, Vec<(PrincipalId, PrincipalId)>> = HashMap::default();
        let memberships_above = |user| {
            let members = engine.graph.ancestry(user).order.into_iter();
            members.flat_map(|member| engine.graph.groups_of(member).map(move |(group, _)| (member, group))).collect()
        };
        for object in snapshot.object_ids() {
            for usage in &snapshot[object].details().usage {
                let Some(user) = user_of(engine, usage) else { continue };
                let mut served = |key| {
                    let last = days.entry(key).or_insert(usage.day);
                    if snapshot[usage.day] > snapshot[*last] {
                        *last = usage.day;
                    }
                };
                let holdings = snapshot.lineal(object).flat_map(|level| engine.graph.holdings_on(level));
                for holding in holdings.filter(|holding| engine.acts_as(user, holding.holder)) {
                    served((holding.holder, Subject::Object(holding.object)));
                    if !engine.principal(holding.holder).is_everyone {
                        let above = memberships.entry(user).or_insert_with(|| memberships_above(user)).iter();
                        let on_the_way = above.filter(|&&(_, group)| engine.acts_as(group, holding.holder));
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
