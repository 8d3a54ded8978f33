//! Where each differing fact could matter, and to whom. Only those cells are judged.

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;

use super::{masks::Remasked, set::Set};
use crate::{Phrase, rules::Held};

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
    pub who: Set,
    /// Those of the causes that concern many, as when one group joins another.
    parts: Vec<(u32, Set)>,
    singles: HashMap<u32, u32>,
    /// The keys of `singles`.
    with_own_cause: Set,
}

const MOST_SINGLES: usize = 16;

impl Crowd {
    pub fn add(&mut self, who: &Set, cause: u32) {
        let added = who - &self.who;
        self.who |= &added;
        if added.len() > MOST_SINGLES {
            self.parts.push((cause, added));
        } else {
            self.singles.extend(added.iter().map(|principal| (principal, cause)));
            self.with_own_cause |= added;
        }
    }

    /// The principal must be part of the crowd.
    pub fn cause_of(&self, principal: u32) -> u32 {
        let of_part = || self.parts.iter().find(|(_, part)| part.contains(principal)).map(|&(cause, _)| cause);
        self.singles.get(&principal).copied().or_else(of_part).unwrap_or_default()
    }

    /// Takes its own out of `who`, and gives them to their causes.
    pub fn claim(&self, who: &mut Set, mut give: impl FnMut(u32, Set)) {
        if let Some(named) = who.take(&self.with_own_cause) {
            let mut singles: Vec<_> = named.iter().map(|principal| (self.cause_of(principal), principal)).collect();
            singles.sort_unstable();
            for alike in singles.chunk_by(|a, b| a.0 == b.0) {
                give(alike[0].0, alike.iter().map(|&(_, principal)| principal).collect());
            }
        }
        for (cause, part) in &self.parts {
            who.take(part).into_iter().for_each(|part| give(*cause, part));
        }
    }

    pub fn concerned_by(&self, cause: u32) -> Set {
        let singles = self.singles.iter().filter(|&(_, &own)| own == cause).map(|(&principal, _)| principal).collect();
        self.parts.iter().filter(|part| part.0 == cause).fold(singles, |all: Set, part| all | &part.1)
    }
}

#[derive(Debug, Default)]
pub(super) struct Marks {
    pub crowds: Vec<Crowd>,
    /// By object, once sorted.
    all: Vec<Mark>,
    /// Where each object's marks start, and then where the last one's end.
    starts: Vec<u32>,
    /// For a view whose sources differ, or an object that is in one state only: the cause.
    pub rewired: HashMap<u32, u32>,
    /// By table.
    pub remasked: Vec<Remasked>,
    /// Each change to a mask's function or policy.
    pub mask_words: Vec<Phrase>,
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

    pub fn add(&mut self, object: u32, bearing: Bearing, who: &Set, cause: u32) {
        let crowd = self.crowd();
        self.crowds[crowd as usize].add(who, cause);
        self.mark(object, bearing, crowd);
    }

    pub fn sort(&mut self, objects: usize) {
        self.all.retain(|mark| !self.crowds[mark.crowd as usize].who.is_empty());
        self.all.sort_by_key(|mark| mark.object);
        for (at, mark) in (0..).zip(&self.all) {
            self.starts.resize(mark.object as usize + 1, at);
        }
        self.starts.resize(objects + 1, self.all.len() as u32);
    }

    pub fn all(&self) -> &[Mark] {
        &self.all
    }

    pub fn within(&self, objects: Range<u32>) -> &[Mark] {
        &self.all[self.starts[objects.start as usize] as usize..self.starts[objects.end as usize] as usize]
    }

    pub fn on(&self, object: u32) -> &[Mark] {
        self.within(object..object + 1)
    }
}
