//! Whether a revocation happened, and whether it closed the access.

use std::cell::OnceCell;

use grantmap_model::{ObjectId, ObjectKind, Topic, names};
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::{
    EntitlementKey, EntitlementKind,
    opens::{Leaves, Opened},
};
use crate::{
    Action, Answer, AnswerRow, Engine, Outcome, PrincipalId, Truth, Verdict,
    rules::{self, Held, Rights},
    words::number,
};

keywords! {
    /// What needs attention comes first.
    Aftermath {
        Open = "still_open",
        /// It was revoked, but someone who had it gets there by another route.
        Reachable = "still_reachable",
        Unknown = "unknown",
        Done = "done",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remains {
    pub aftermath: Aftermath,
    pub note: String,
    /// One access that is left, or may be.
    pub example: Option<AnswerRow>,
}

/// The accesses that are left: how many, and the first of each verdict.
#[derive(Default)]
struct Left {
    counts: [u64; 3],
    firsts: [Option<Answer>; 3],
}

impl Left {
    fn add(&mut self, (principal, object, action): (PrincipalId, u32, Action), outcome: Outcome, count: u64) {
        // Of routes that are equally sure, the plainest.
        if let Some((route, verdict)) = outcome.routes().min_by_key(|&(_, verdict)| std::cmp::Reverse(verdict)) {
            self.counts[verdict as usize] += count;
            self.firsts[verdict as usize].get_or_insert(Answer {
                principal,
                object: ObjectId(object),
                action,
                route,
                verdict,
            });
        }
    }
}

struct Later<'a> {
    engine: &'a Engine,
    /// Where memberships and a group's holdings are read: the reviewed snapshot, or else the later one.
    basis: &'a Engine,
    scope: &'a [ObjectId],
    leaves: OnceCell<Leaves>,
    knows_all_grants: OnceCell<bool>,
}

impl Engine {
    /// Judges revocations by this snapshot. With the one that was `reviewed`, people who have since left a group count
    /// too. Only objects in `scope` do, if it names any.
    pub fn remains<'a>(
        &'a self,
        reviewed: Option<&'a Self>,
        scope: &'a [ObjectId],
    ) -> impl Fn(&EntitlementKey) -> Remains {
        let later = Later {
            engine: self,
            basis: reviewed.unwrap_or(self),
            scope,
            leaves: OnceCell::new(),
            knows_all_grants: OnceCell::new(),
        };
        move |key| later.judge(key)
    }
}

impl Later<'_> {
    fn judge(&self, key: &EntitlementKey) -> Remains {
        let Self { engine, basis, .. } = *self;
        let plain = |aftermath, note: &str| Remains { aftermath, note: note.to_owned(), example: None };
        if let Some(found) = engine.entitlement(key) {
            return plain(Aftermath::Open, &format!("It is still recorded: {}", engine.entitlement_source(found)));
        }
        if engine.might_hold(key) == Truth::Maybe {
            return plain(Aftermath::Unknown, "The input that would show it was not loaded in full");
        }
        let is_membership = key.kind == EntitlementKind::Membership;
        if let [Some(member), Some(group)] = [&key.holder, &key.on].map(|name| engine.principal_named(name))
            && is_membership
            && engine.acts_as(member, group)
        {
            return plain(Aftermath::Reachable, "It is still a member, through another group");
        }
        let (Some(people), Some(rights)) = (self.people(key), self.rights(key)) else {
            return plain(
                Aftermath::Unknown,
                "It is gone, but what is loaded does not show all the people and objects that it served",
            );
        };

        let leaves = self.leaves.get_or_init(|| Leaves::new(engine, &engine.ids_within(self.scope)));
        let mut opened = Opened::default();
        rights.into_iter().for_each(|rights| leaves.open(engine, rights, &mut opened));
        if opened.actions.iter().all(RoaringBitmap::is_empty) {
            opened.actions[Action::Read as usize] = opened.gated;
        }
        let mut left = Left::default();
        Action::ALL.iter().for_each(|&action| self.find(&people, &opened.actions[action as usize], action, &mut left));
        let all = people.len() as u64 * opened.actions.iter().map(RoaringBitmap::len).sum::<u64>();
        for (verdict, aftermath, verb) in
            [(Verdict::Allowed, Aftermath::Reachable, "remain"), (Verdict::Unknown, Aftermath::Unknown, "may remain")]
        {
            if let Some(answer) = left.firsts[verdict as usize] {
                let [count, all] = [left.counts[verdict as usize], all].map(number);
                let note = format!("It is gone, but {count} of {all} accesses {verb}");
                return Remains { aftermath, note, example: Some(engine.describe(answer)) };
            }
        }
        if key.object().is_none() && !self.knows_all_grants.get_or_init(|| self.knows_all_grants()) {
            return plain(
                Aftermath::Unknown,
                "It is gone, but some grants are missing, so not all that it opened is known",
            );
        }
        match basis.principal_named(&key.holder).is_some_and(|holder| basis.graph.opened_by(holder).is_some()) {
            true => plain(
                Aftermath::Unknown,
                "It is gone, but the group's members are unknown, so their other routes are too",
            ),
            false => plain(Aftermath::Done, "It is gone, and no other route leads there"),
        }
    }

    /// Those who had it, as the later snapshot numbers them. `None` if that cannot be told.
    fn people(&self, key: &EntitlementKey) -> Option<Vec<PrincipalId>> {
        let Self { engine, basis, .. } = *self;
        // Someone whom the later snapshot does not name is gone only if it lists everyone.
        let later = |name: &str| {
            let list = if names::is_application_id(name) { Topic::ServicePrincipals } else { Topic::Users };
            let found = engine.principal_named(name);
            (found.is_some() || !engine.snapshot.is_complete(ObjectId::METASTORE, list)).then_some(found)
        };
        let Some(holder) = basis.principal_named(&key.holder) else {
            let is_person = names::is_address(&key.holder) || names::is_application_id(&key.holder);
            return if is_person { later(&key.holder).into_iter().collect() } else { None };
        };
        let members = basis.graph.members(holder).iter().map(PrincipalId).filter(|&id| !basis.principal(id).is_group);
        members.filter_map(|id| later(&basis.principal_name(id))).collect()
    }

    /// Whether all that a group holds in the scope is known.
    fn knows_all_grants(&self) -> bool {
        let (basis, snapshot) = (self.basis, &self.basis.snapshot);
        let scope: Vec<_> =
            self.scope.iter().filter_map(|&id| basis.object_named(&self.engine.object_key(id))).collect();
        let above = scope.iter().flat_map(|&id| snapshot.lineal(id));
        basis.ids_within(&scope).into_iter().map(ObjectId).chain(above).all(|id| {
            let topics: &[Topic] = match (snapshot[id].kind, snapshot.subtree(id).len()) {
                (ObjectKind::Metastore | ObjectKind::Catalog, 1) => {
                    &[Topic::CatalogGrants, Topic::SchemaGrants, Topic::TableGrants]
                }
                (ObjectKind::Schema, 1) => &[Topic::SchemaGrants, Topic::TableGrants],
                (kind @ (ObjectKind::Catalog | ObjectKind::Schema | ObjectKind::Table), _) => &[kind.grants_topic()],
                _ => &[],
            };
            topics.iter().all(|&topic| snapshot.is_complete(id, topic))
        })
    }

    /// What it conferred, on the objects that the later snapshot has. `None` if that cannot be told.
    fn rights(&self, key: &EntitlementKey) -> Option<Vec<(ObjectId, Held)>> {
        let Self { engine, basis, .. } = *self;
        let conferred: Vec<_> = match (basis.entitlement(key).and_then(|found| basis.holding_of(found)), key.object()) {
            (Some(holding), _) => basis.conferred_by(holding).collect(),
            (None, Some(name)) => {
                let rights = |object| {
                    let shape = engine.settings.of(object).shape;
                    let privilege = match key.kind {
                        EntitlementKind::Ownership => rules::OWN,
                        EntitlementKind::Policy => "SELECT",
                        _ => &key.what,
                    };
                    (object, rules::confers(shape.hive, shape.kind, privilege))
                };
                let found = engine.object_named(name);
                return (found.is_some() || engine.would_list(name)).then(|| found.map(rights).into_iter().collect());
            }
            (None, None) if key.on.is_empty() => vec![(ObjectId::METASTORE, Held::sure(Rights::ACCOUNT_ADMIN))],
            (None, None) => {
                let holdings =
                    basis.own_ancestry(basis.principal_named(&key.on)?).flat_map(|id| basis.graph.holdings_of(id));
                holdings.map(|holding| (holding.object, holding.held)).collect()
            }
        };
        let here = conferred.into_iter().filter_map(|(object, held)| {
            let key = basis.object_key(object);
            let found = engine.object_named(&key);
            (found.is_some() || !engine.would_list(&key)).then(|| Some((found?, held)))
        });
        here.collect()
    }

    /// Asks about each person or about each object, whichever are fewer.
    fn find(&self, people: &[PrincipalId], objects: &RoaringBitmap, action: Action, left: &mut Left) {
        if objects.len() < people.len() as u64 {
            for object in objects.iter().filter(|&id| self.engine.supports(ObjectId(id), action)) {
                let audience = self.engine.audience(ObjectId(object), action);
                people.iter().for_each(|&person| left.add((person, object, action), audience[person.index()], 1));
            }
            return;
        }
        for &person in people {
            for run in self.engine.reach(person, action).runs() {
                if let Some(first) = objects.range(run.objects.clone()).next() {
                    left.add((person, first, action), run.outcome, objects.range_cardinality(run.objects.clone()));
                }
            }
        }
    }
}
