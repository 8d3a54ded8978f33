//! What each holder has at each level above the object in hand, during a walk in tree order.
//!
//! Asking what a principal holds then costs one step for each of its groups, however many grants the levels have.

use std::ops::BitOrAssign;

use grantmap_model::{ObjectId, Snapshot};

use crate::PrincipalId;

/// Metastore, catalog, schema, table.
const DEPTHS: usize = 4;

pub(super) struct Levels<T> {
    by_holder: Vec<[T; DEPTHS]>,
    /// The object at each depth, and who holds something on it.
    path: Vec<(ObjectId, Vec<PrincipalId>)>,
    spare: Vec<Vec<PrincipalId>>,
}

impl<T: Copy + Default + BitOrAssign> Levels<T> {
    pub fn new(principals: usize) -> Self {
        Self { by_holder: vec![[T::default(); DEPTHS]; principals], path: Vec::new(), spare: Vec::new() }
    }

    /// Call for every object, in tree order.
    pub fn enter(&mut self, snapshot: &Snapshot, object: ObjectId, held: impl Iterator<Item = (PrincipalId, T)>) {
        while let Some((_, mut holders)) = self.path.pop_if(|(level, _)| *level != snapshot[object].parent) {
            holders.drain(..).for_each(|holder| self.by_holder[holder.index()][self.path.len()] = T::default());
            self.spare.push(holders);
        }
        let mut holders = self.spare.pop().unwrap_or_default();
        for (holder, held) in held {
            self.by_holder[holder.index()][self.path.len()] |= held;
            holders.push(holder);
        }
        self.path.push((object, holders));
    }

    /// What this very principal holds at each level, from the top down to the object in hand.
    #[inline]
    pub fn of(&self, holder: PrincipalId) -> impl Iterator<Item = (ObjectId, T)> {
        self.path.iter().zip(self.by_holder[holder.index()]).map(|((level, _), held)| (*level, held))
    }
}
