//! Finds where the ways around the grants differ: to a table's files, or to another identity.

use std::collections::BTreeMap;

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic};

use super::{
    NEW, OLD, SIDES,
    facts::{Fact, Finder},
    files::{way_key, ways_to},
    pairing::latest,
    set::Set,
};
use crate::Action;

const DECIDE_WAYS: [Topic; 5] =
    [Topic::Mounts, Topic::Clusters, Topic::SecretScopes, Topic::Permissions, Topic::CloudRoles];

impl Finder<'_> {
    pub(super) fn ways_to_files(&mut self) {
        let (engines, objects) = (self.engines, self.objects);
        let extents = engines
            .map(|it| DECIDE_WAYS.map(|topic| it.snapshot.covered(ObjectId::METASTORE, topic).map(|it| it.extent)));
        let lacks_identity = SIDES.iter().any(|&side| {
            let snapshot = &engines[side].snapshot;
            let mut all = snapshot.children(ObjectId::METASTORE);
            all.any(|id| snapshot[id].kind == ObjectKind::CloudIdentity && objects.number(side, id).is_none())
        });
        let covers_other_ways = lacks_identity || extents[OLD] != extents[NEW];
        let mut causes = BTreeMap::new();
        for (table, &ids) in (0..).zip(&objects.pairs) {
            let is_located = SIDES.map(|side| {
                ids[side].map(|id| !engines[side].snapshot[id].attribute(AttributeKey::Location).is_empty())
            });
            if !is_located.contains(&Some(true)) || (self.basis.is_recorded() && is_located.contains(&Some(false))) {
                continue;
            }
            let ways = SIDES.map(|side| {
                let all = [Action::Read, Action::Write].into_iter().flat_map(|action| {
                    let ways = ways_to(engines[side], ids[side], action).into_iter();
                    ways.map(move |(way, truth)| ((way_key(objects, engines[side], side, way), action, truth), way))
                });
                all.collect::<BTreeMap<_, _>>()
            });
            let only_in = |side: usize| ways[side].iter().find(|(key, _)| !ways[1 - side].contains_key(key));
            let differing =
                [NEW, OLD].into_iter().find_map(|side| only_in(side).map(|(key, &way)| (side, key.0.0, way)));
            let is_unseen = || covers_other_ways || ways.iter().flat_map(BTreeMap::keys).any(|key| key.0.0.is_none());
            let cause = match differing {
                None if ways[NEW].is_empty() => continue,
                None => None,
                Some(_) if self.basis.is_recorded() && is_unseen() => continue,
                Some((side, source, way)) => {
                    let arrival = [Some(table), source].into_iter().flatten().flat_map(|it| objects.lineal(it));
                    let arrival = arrival.filter_map(|level| self.marks.rewired.get(&level).copied()).next();
                    Some(arrival.unwrap_or_else(|| {
                        *causes.entry((side, way)).or_insert_with(|| self.cause(Fact::Way(side, way)))
                    }))
                }
            };
            self.marks.stored.push((table, cause));
        }
    }

    pub(super) fn ways_to_identities(&mut self) {
        let (engines, people) = (self.engines, self.people);
        let runs = |id: &ObjectId, side: usize| {
            matches!(engines[side].snapshot[*id].kind, ObjectKind::Job | ObjectKind::Pipeline)
        };
        let inputs = SIDES.map(|side| {
            let snapshot = &engines[side].snapshot;
            let mut jobs = snapshot.children(ObjectId::METASTORE).filter(|id| runs(id, side));
            let mut tops = snapshot.children(ObjectId::METASTORE);
            let states_run_as =
                tops.any(|id| runs(&id, side) && !snapshot[id].attribute(AttributeKey::RunAs).is_empty());
            ([snapshot.delegations.is_empty(), states_run_as], jobs.any(|id| self.objects.number(side, id).is_none()))
        });
        if self.basis.is_recorded() && (inputs[OLD].0 != inputs[NEW].0 || inputs[OLD].1 || inputs[NEW].1) {
            return;
        }
        let mut takers: BTreeMap<u32, [[Set; 3]; 2]> = BTreeMap::new();
        for side in SIDES {
            for it in engines[side].personas() {
                let crowds = [&it.takers.sure, &it.takers.possible, &it.joiners.sure];
                takers.entry(people.number(side, it.principal)).or_default()[side] =
                    crowds.map(|ids| people.renumbered(side, ids));
            }
        }
        for (persona, crowds) in takers {
            for side in SIDES {
                let ([sure, possible, joins], [other_sure, other_possible, other_joins]) =
                    (&crowds[side], &crowds[1 - side]);
                let who = match self.basis.is_recorded() {
                    true => sure - other_possible,
                    false => (sure - other_sure) | (possible - other_possible) | (joins - other_joins),
                };
                if let Some(first) = who.iter().next() {
                    let persona = latest(people.pairs[persona as usize]);
                    let cause = self.cause(Fact::Leap { side, persona, first, count: who.len() });
                    who.iter().for_each(|taker| _ = self.marks.leapers.entry(taker).or_insert(cause));
                }
            }
        }
    }
}
