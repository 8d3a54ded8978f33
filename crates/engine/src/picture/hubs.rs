//! Where a graph is worth starting.

use std::cmp::Reverse;

use grantmap_model::ObjectKind;

use crate::{Engine, ObjectRef, PrincipalRef};

impl Engine {
    /// The principals that are in the most groups, and the tables with the most views and grants on them.
    pub fn hubs(&self, most: usize) -> (Vec<PrincipalRef>, Vec<ObjectRef>) {
        let people = top(most, self.principal_ids().map(|id| (Reverse(self.graph.groups_of(id).count()), id)));
        let tables = self.snapshot.object_ids().filter(|&id| self.snapshot[id].kind == ObjectKind::Table);
        let wires = |id| (self.graph.views_on(id).count(), self.snapshot[id].grants.len());
        let tables = top(most, tables.map(|id| (Reverse(wires(id)), id)));
        (people.map(|id| self.principal_ref(id)).collect(), tables.map(|id| self.object_ref(id)).collect())
    }
}

fn top<Rank: Ord, Id: Ord>(most: usize, ranked: impl Iterator<Item = (Rank, Id)>) -> impl Iterator<Item = Id> {
    let mut best = std::collections::BinaryHeap::new();
    for item in ranked {
        best.push(item);
        if best.len() > most {
            best.pop();
        }
    }
    best.into_sorted_vec().into_iter().map(|(_, id)| id)
}
