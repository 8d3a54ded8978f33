//! Matches the principals and objects of two states by name, and gives each pair one number.

use std::{hash::Hash, ops::Range, sync::OnceLock};

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, GroupScope, ObjectId, ObjectKind, Topic, names};
use roaring::RoaringBitmap;

use super::{Basis, NEW, OLD, SIDES, set::Set};
use crate::{Engine, Principal, PrincipalId, PrincipalType};

/// What something is in the old state and in the new.
pub(super) type Pair<T> = [Option<T>; 2];

/// The old items in their order, and then those that are only new.
pub(super) fn pair_up<K: Hash + Eq, T: Copy>(sides: [impl Iterator<Item = (K, T)>; 2]) -> Vec<Pair<T>> {
    let [old, new] = sides;
    let mut pairs = Vec::new();
    let mut places = HashMap::with_capacity_and_hasher(old.size_hint().0, Default::default());
    for (key, item) in old {
        places.insert(key, pairs.len());
        pairs.push([Some(item), None]);
    }
    for (key, item) in new {
        match places.remove(&key) {
            Some(at) => pairs[at][NEW] = Some(item),
            None => pairs.push([None, Some(item)]),
        }
    }
    pairs
}

/// The newest state that has it.
pub(super) fn latest<T: Copy + Default>(pair: Pair<T>) -> (usize, T) {
    pair[NEW].map_or((OLD, pair[OLD].unwrap_or_default()), |item| (NEW, item))
}

#[derive(Debug)]
pub(super) struct People {
    pub pairs: Vec<Pair<PrincipalId>>,
    numbers: [Vec<u32>; 2],
    /// Those that a state does not mention, though nothing says that they are not there.
    unmentioned: [Set; 2],
    /// A group of everyone, whose own row shows what such a principal has.
    stand_in: Pair<PrincipalId>,
    everyone: Set,
    members: [Vec<OnceLock<Box<Set>>>; 2],
    turnovers: Vec<OnceLock<Box<[Set; 3]>>>,
}

impl People {
    pub fn new(engines: [&Engine; 2], basis: Basis) -> Self {
        let shared_names = engines
            .iter()
            .flat_map(|engine| engine.principals().iter().filter(|it| it.shadowed).map(|it| &engine.snapshot[it.name]));
        let shared_names: &HashSet<&str> = &shared_names.collect();
        let pairs = pair_up(engines.map(|engine| {
            engine.principal_ids().map(move |id| {
                let (it, name) = (engine.principal(id), &engine.snapshot[engine.principal(id).name]);
                // Exports differ in whether they state a group's scope, so it counts only where the name won't do.
                let sort = shared_names.contains(name).then_some((it.is_group, it.scope == GroupScope::Workspace));
                ((name, it.kind == PrincipalType::Recipient, sort), id)
            })
        }));
        let mut numbers = engines.map(|engine| vec![0; engine.principals().len()]);
        let mut unmentioned: [Set; 2] = Default::default();
        for (number, &pair) in (0..).zip(&pairs) {
            for side in SIDES {
                match pair[side] {
                    Some(id) => numbers[side][id.index()] = number,
                    None => {
                        let (known, id) = latest(pair);
                        let principal = engines[known].principal(id);
                        let is_gone = basis.is_recorded() && would_list(engines[side], principal);
                        if !is_gone && principal.kind != PrincipalType::Recipient {
                            unmentioned[side].insert(number);
                        }
                    }
                }
            }
        }
        Self {
            everyone: (0..pairs.len() as u32).collect(),
            stand_in: engines.map(|engine| engine.principal_ids().find(|&id| engine.principal(id).is_everyone)),
            members: engines.map(|engine| vec![OnceLock::new(); engine.principals().len()]),
            turnovers: vec![OnceLock::new(); pairs.len()],
            pairs,
            numbers,
            unmentioned,
        }
    }

    pub fn number(&self, side: usize, id: PrincipalId) -> u32 {
        self.numbers[side][id.index()]
    }

    pub fn everyone(&self) -> Set {
        self.everyone.clone()
    }

    pub fn exists(&self, side: usize, number: u32) -> bool {
        self.pairs[number as usize][side].is_some() || self.unmentioned[side].contains(number)
    }

    /// Whom to ask a state's engine about.
    pub fn judged_as(&self, side: usize, number: u32) -> Option<PrincipalId> {
        self.pairs[number as usize][side].or(self.stand_in[side].filter(|_| self.exists(side, number)))
    }

    /// Everyone who acts as `holder` in one state, by pair number.
    pub fn members<'a>(&'a self, engine: &'a Engine, side: usize, holder: PrincipalId) -> &'a Set {
        self.members[side][holder.index()].get_or_init(|| Box::new(self.renumbered(side, engine.graph.members(holder))))
    }

    /// Those who act as a principal in both states, in the old one only, and in the new one only.
    pub fn turnover(&self, engines: [&Engine; 2], holder: u32) -> &[Set; 3] {
        self.turnovers[holder as usize].get_or_init(|| {
            let (ids, nobody) = (self.pairs[holder as usize], Set::default());
            let [old, new] = SIDES.map(|side| ids[side].map_or(&nobody, |id| self.members(engines[side], side, id)));
            Box::new([old & new, old - new, new - old])
        })
    }

    /// From one state's ids to pair numbers.
    pub fn renumbered(&self, side: usize, ids: &RoaringBitmap) -> Set {
        let numbers: Set = ids.iter().map(|id| self.numbers[side][id as usize]).collect();
        let takes_unmentioned = self.stand_in[side].is_some_and(|id| ids.contains(id.0));
        if takes_unmentioned { numbers | &self.unmentioned[side] } else { numbers }
    }
}

fn would_list(engine: &Engine, principal: &Principal) -> bool {
    let topic = match principal.kind {
        PrincipalType::User => Topic::Users,
        PrincipalType::ServicePrincipal => Topic::ServicePrincipals,
        PrincipalType::Group => Topic::Groups,
        PrincipalType::Recipient | PrincipalType::Unresolved => return false,
    };
    principal.origin.is_some() && engine.snapshot.is_complete(ObjectId::METASTORE, topic)
}

const UNPAIRED: u32 = u32::MAX;

/// The objects to compare, breadth first.
#[derive(Debug)]
pub(super) struct Objects {
    pub pairs: Vec<Pair<ObjectId>>,
    parents: Vec<u32>,
    numbers: [Vec<u32>; 2],
    /// Runs of siblings. The first is the metastore alone.
    pub families: Vec<Range<u32>>,
    /// How many objects each state has that the other's sources would not have shown.
    pub unseen: [usize; 2],
    /// In snapshots that were cut to a scope, what is outside it.
    pub stand_ins: RoaringBitmap,
    /// The kinds of which a state has an object with an owner, which only a list of them tells.
    listed: [HashSet<ObjectKind>; 2],
}

impl Objects {
    pub fn new(engines: [&Engine; 2], basis: Basis) -> Self {
        let mut objects = Self {
            pairs: Vec::new(),
            parents: Vec::new(),
            numbers: engines.map(|engine| vec![UNPAIRED; engine.snapshot.objects.len()]),
            families: Vec::new(),
            unseen: [0; 2],
            stand_ins: RoaringBitmap::new(),
            listed: engines.map(|engine| {
                let unlisted = engine.snapshot.objects.iter().filter(|it| has_no_list_topic(it.kind));
                unlisted.filter(|it| !it.attribute(AttributeKey::Owner).is_empty()).map(|it| it.kind).collect()
            }),
        };
        objects.add_family(0, vec![[Some(ObjectId::METASTORE); 2]]);
        let mut next = 0;
        while let Some(&parent) = objects.pairs.get(next) {
            let (side, id) = latest(parent);
            objects.stand_ins.extend(engines[side].is_stand_in(id).then_some(next as u32));
            if matches!(
                engines[side].snapshot[id].kind,
                ObjectKind::Metastore | ObjectKind::Catalog | ObjectKind::Schema
            ) {
                let mut children = pair_up(SIDES.map(|side| children(engines[side], parent[side])));
                children.retain(|&child| objects.is_compared(engines, basis, parent, child));
                objects.add_family(next as u32, children);
            }
            next += 1;
        }
        objects
    }

    fn is_compared(
        &mut self,
        engines: [&Engine; 2],
        basis: Basis,
        parent: Pair<ObjectId>,
        child: Pair<ObjectId>,
    ) -> bool {
        if let Basis::Rehearsed(judged) = basis {
            return child[OLD].is_none_or(|id| judged.contains(id.0));
        }
        let (side, id) = latest(child);
        let (None, Some(above)) = (child[1 - side], parent[1 - side]) else { return true };
        let (has, lacks) = (&engines[side].snapshot, &engines[1 - side].snapshot);
        // No list of catalogs includes Hive's.
        let is_compared = lacks.is_complete(above, has[id].kind.list_topic())
            && (!has_no_list_topic(has[id].kind) || self.listed[1 - side].contains(&has[id].kind))
            && !(has[id].kind == ObjectKind::Catalog && has.is_hive(id));
        self.unseen[side] += if is_compared { 0 } else { has.subtree(id).len() };
        is_compared
    }

    fn add_family(&mut self, parent: u32, children: Vec<Pair<ObjectId>>) {
        let start = self.pairs.len() as u32;
        for (number, pair) in (start..).zip(&children) {
            for (numbers, id) in self.numbers.iter_mut().zip(pair) {
                id.inspect(|id| numbers[id.index()] = number);
            }
        }
        self.pairs.extend(children);
        self.parents.resize(self.pairs.len(), parent);
        self.families.extend(Some(start..self.pairs.len() as u32).filter(|family| !family.is_empty()));
    }

    pub fn number(&self, side: usize, id: ObjectId) -> Option<u32> {
        Some(self.numbers[side][id.index()]).filter(|&number| number != UNPAIRED)
    }

    pub fn ids(&self, number: u32) -> Pair<ObjectId> {
        self.pairs[number as usize]
    }

    /// The object, its parent, and so on up to the metastore.
    pub fn lineal(&self, number: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(Some(number), |&number| (number != 0).then(|| self.parents[number as usize]))
    }
}

fn has_no_list_topic(kind: ObjectKind) -> bool {
    matches!(kind, ObjectKind::Volume | ObjectKind::Function)
}

fn children(engine: &Engine, parent: Option<ObjectId>) -> impl Iterator<Item = ((ObjectKind, &str), ObjectId)> {
    let snapshot = &engine.snapshot;
    let ids: Vec<ObjectId> = parent.into_iter().flat_map(|parent| snapshot.children(parent)).collect();
    ids.into_iter().map(move |id| match (snapshot[id].kind, &snapshot[snapshot[id].name]) {
        (ObjectKind::Catalog, names::SPARK_CATALOG) => ((ObjectKind::Catalog, names::HIVE_CATALOG), id),
        key => (key, id),
    })
}
