//! Walks through nested groups, which may form cycles (UC-36).

use std::{collections::hash_map::Entry, sync::atomic::Ordering::Relaxed};

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use petgraph::{Direction::Incoming, visit::EdgeRef};
use roaring::RoaringBitmap;

use super::{Edge, Graph, Relation};
use crate::{PrincipalId, directory::Directory};

/// A principal and every group that it acts as, nearest first.
pub(crate) struct Ancestry {
    pub order: Vec<PrincipalId>,
    /// The member through which each group was first reached.
    reached_from: HashMap<PrincipalId, Option<(PrincipalId, Edge)>>,
}

impl Ancestry {
    pub fn includes(&self, principal: PrincipalId) -> bool {
        self.reached_from.contains_key(&principal)
    }

    /// The shortest chain of memberships, from `group` down to the principal: each group with its edge to the next.
    pub fn steps_from(&self, group: PrincipalId) -> impl Iterator<Item = (PrincipalId, Edge)> {
        let step = |group: PrincipalId| self.reached_from.get(&group).copied().flatten();
        std::iter::successors(step(group), move |&(member, _)| step(member))
    }
}

/// Adding one member to a set takes about as long as merging this many bits into it.
const BITS_PER_MEMBER: u64 = 256;
/// Of all closures together: 8 MB.
const MOST_BITS: usize = 1 << 26;

pub(crate) fn packed(set: &FixedBitSet) -> RoaringBitmap {
    let words: Vec<_> = set.as_slice().iter().map(|word| word.to_le_bytes()).collect();
    RoaringBitmap::from_lsb0_bytes(0, words.as_flattened())
}

/// Everyone who acts as one principal, itself included.
#[derive(Clone, Debug)]
pub(crate) struct Closure {
    ids: RoaringBitmap,
    /// The same with one bit for each principal, where they are many.
    bits: Option<FixedBitSet>,
}

impl Closure {
    #[inline]
    pub fn contains(&self, principal: PrincipalId) -> bool {
        self.bits.as_ref().map_or_else(|| self.ids.contains(principal.0), |bits| bits.contains(principal.index()))
    }

    pub fn add_to(&self, set: &mut FixedBitSet) {
        match &self.bits {
            Some(bits) => set.union_with(bits),
            None => self.ids.iter().for_each(|id| set.insert(id as usize)),
        }
    }
}

impl Graph {
    /// The groups that hold this principal directly.
    pub fn groups_of(&self, member: PrincipalId) -> impl Iterator<Item = (PrincipalId, Edge)> {
        let edges = self.edges.edges(self.node(member)).filter(|edge| edge.weight().relation != Relation::LeadsTo);
        edges.map_while(|edge| Some((self.principal_at(edge.target())?, *edge.weight())))
    }

    pub fn direct_members(&self, group: PrincipalId) -> impl Iterator<Item = (PrincipalId, Edge)> {
        let incoming = self
            .edges
            .edges_directed(self.node(group), Incoming)
            .filter(|edge| edge.weight().relation != Relation::LeadsTo);
        incoming.filter_map(|edge| Some((self.principal_at(edge.source())?, *edge.weight())))
    }

    pub fn ancestry(&self, principal: PrincipalId) -> Ancestry {
        self.ancestry_after_joining(principal, [])
    }

    pub fn ancestry_after_joining(
        &self,
        principal: PrincipalId,
        groups: impl IntoIterator<Item = PrincipalId>,
    ) -> Ancestry {
        let mut joined: Vec<_> =
            groups.into_iter().map(|group| (group, Edge { relation: Relation::LeadsTo, rights: 0, fact: 0 })).collect();
        let mut ancestry = Ancestry { order: vec![principal], reached_from: [(principal, None)].into_iter().collect() };
        let mut next = 0;
        while let Some(&member) = ancestry.order.get(next) {
            next += 1;
            for (group, edge) in self.groups_of(member).chain(joined.drain(..)) {
                if (edge.relation != Relation::CountsAs || member == principal)
                    && let Entry::Vacant(entry) = ancestry.reached_from.entry(group)
                {
                    entry.insert(Some((member, edge)));
                    ancestry.order.push(group);
                }
            }
        }
        ancestry
    }

    /// Everyone who acts as `holder`, itself included.
    pub fn members(&self, holder: PrincipalId) -> &RoaringBitmap {
        &self.closure(holder).ids
    }

    pub fn closure(&self, holder: PrincipalId) -> &Closure {
        self.members[holder.index()].get_or_init(|| {
            if self.direct_members(holder).next().is_none() {
                return Box::new(Closure { ids: [holder.0].into(), bits: None });
            }
            let mut found = FixedBitSet::with_capacity(self.members.len());
            let mut opened = found.clone();
            let mut pending = vec![holder];
            found.insert(holder.index());
            opened.insert(holder.index());
            while let Some(group) = pending.pop() {
                for (member, edge) in self.direct_members(group) {
                    found.insert(member.index());
                    if self.groups.contains(member.index())
                        && edge.relation != Relation::CountsAs
                        && !opened.put(member.index())
                    {
                        pending.push(member);
                    }
                }
            }
            let ids = packed(&found);
            let is_large = ids.len() * BITS_PER_MEMBER >= found.len() as u64;
            let keeps_bits = is_large && self.closures_as_bits.fetch_add(1, Relaxed) < MOST_BITS / found.len();
            Box::new(Closure { ids, bits: keeps_bits.then_some(found) })
        })
    }

    /// If anyone might be in `group`: the group at or beneath it whose members are unknown.
    #[inline]
    pub fn opened_by(&self, group: PrincipalId) -> Option<PrincipalId> {
        self.open.get(&group).copied()
    }

    pub fn open_groups(&self) -> impl Iterator<Item = PrincipalId> {
        self.open.keys().copied()
    }

    pub(super) fn mark_open_groups(&mut self, directory: &Directory) {
        let unknown = (0..).map(PrincipalId).zip(&directory.principals).filter(|(_, group)| !group.members_known);
        let mut pending: Vec<PrincipalId> = unknown.map(|(id, _)| id).collect();
        let mut open: HashMap<PrincipalId, PrincipalId> = pending.iter().map(|&id| (id, id)).collect();
        while let Some(member) = pending.pop() {
            let cause = open[&member];
            for (group, _) in self.groups_of(member).filter(|(_, edge)| edge.relation != Relation::CountsAs) {
                if let Entry::Vacant(entry) = open.entry(group) {
                    entry.insert(cause);
                    pending.push(group);
                }
            }
        }
        self.open = open;
    }
}
