//! Where each differing fact could matter, and to whom. Only those cells are judged.

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;
use roaring::RoaringBitmap;

use crate::rules::Held;

/// How a difference bears on an object and all beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    /// The principal or the object is in one state only.
    Existence,
    Rights(Held),
    /// Something that holds for everyone there.
    Setting,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub object: u32,
    pub bearing: Bearing,
    /// A position in [`Marks::crowds`].
    pub crowd: u32,
}

/// Principals, each with the cause that concerns it.
#[derive(Debug, Default)]
pub(super) struct Crowd {
    pub who: RoaringBitmap,
    cause: u32,
    /// Those with a cause other than the first.
    others: HashMap<u32, u32>,
}

impl Crowd {
    pub fn add(&mut self, who: &RoaringBitmap, cause: u32) {
        if self.who.is_empty() {
            self.cause = cause;
        } else {
            self.others.extend((who - &self.who).iter().map(|principal| (principal, cause)));
        }
        self.who |= who;
    }

    pub fn cause_of(&self, principal: u32) -> u32 {
        self.others.get(&principal).copied().unwrap_or(self.cause)
    }

    /// `who` must be part of the crowd.
    pub fn by_cause(&self, who: RoaringBitmap) -> BTreeMap<u32, RoaringBitmap> {
        if self.others.is_empty() {
            return [(self.cause, who)].into();
        }
        let mut parts: BTreeMap<u32, RoaringBitmap> = BTreeMap::new();
        who.iter().for_each(|principal| _ = parts.entry(self.cause_of(principal)).or_default().insert(principal));
        parts
    }

    pub fn concerned_by(&self, cause: u32) -> RoaringBitmap {
        if cause == self.cause {
            return &self.who - self.others.keys().collect::<RoaringBitmap>();
        }
        self.others.iter().filter(|&(_, &own)| own == cause).map(|(principal, _)| principal).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Marks {
    pub crowds: Vec<Crowd>,
    /// By object, once sorted.
    all: Vec<Mark>,
    /// For a view whose sources differ, or an object that is in one state only: the cause.
    pub rewired: HashMap<u32, u32>,
    /// Tables whose masks or row filter differ, each with the cause.
    pub guarded: Vec<(u32, u32)>,
    /// Tables whose files some way reaches, each with why those ways differ, if they do.
    pub stored: Vec<(u32, Option<u32>)>,
    /// For a group: the crowds that act as it in one state only.
    pub moves: HashMap<u32, Vec<u32>>,
    /// Principals who can act as other identities than before, each with the cause.
    pub leapers: BTreeMap<u32, u32>,
}

impl Marks {
    /// The crowds of which some may act as this principal in one state and not in the other.
    pub fn acting_as(&self, holder: u32) -> impl Iterator<Item = u32> {
        self.on(0).iter().map(|mark| mark.crowd).chain(self.moves.get(&holder).into_iter().flatten().copied())
    }

    pub fn crowd(&mut self) -> u32 {
        self.crowds.push(Crowd::default());
        self.crowds.len() as u32 - 1
    }

    pub fn mark(&mut self, object: u32, bearing: Bearing, crowd: u32) {
        self.all.push(Mark { object, bearing, crowd });
    }

    pub fn add(&mut self, object: u32, bearing: Bearing, who: &RoaringBitmap, cause: u32) {
        let crowd = self.crowd();
        self.crowds[crowd as usize].add(who, cause);
        self.mark(object, bearing, crowd);
    }

    pub fn sort(&mut self) {
        self.all.retain(|mark| !self.crowds[mark.crowd as usize].who.is_empty());
        self.all.sort_by_key(|mark| mark.object);
    }

    pub fn within(&self, objects: Range<u32>) -> &[Mark] {
        let from_first = &self.all[self.all.partition_point(|mark| mark.object < objects.start)..];
        &from_first[..from_first.partition_point(|mark| mark.object < objects.end)]
    }

    pub fn on(&self, object: u32) -> &[Mark] {
        self.within(object..object + 1)
    }
}
