//! Who gains and who loses between two states, and why.
//!
//! It starts from the facts that differ, marks where each could matter, and judges only those cells, by the same rules
//! as any other answer.

mod blocks;
mod causes;
mod changes;
mod classes;
mod facts;
mod files;
mod indirect;
mod marks;
mod masks;
mod pairing;
mod personas;
mod routes;
mod rows;
mod set;
mod structure;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use self::{
    blocks::{Block, Search},
    classes::{Class, first_classes},
    facts::{Fact, Finder},
    marks::Marks,
    pairing::{Objects, People},
    personas::Personas,
    set::Set,
    structure::ChangedColumn,
};
pub use self::{
    causes::{Cause, CauseId, CauseKind},
    rows::{Shift, ShiftFilter, ShiftRow},
    structure::{ColumnChange, ColumnEffect, CoverageChange},
};
use crate::{Engine, graph::Holding};

const OLD: usize = 0;
const NEW: usize = 1;
const SIDES: [usize; 2] = [OLD, NEW];

keywords! {
    ShiftKind {
        /// It surely did not work, and surely does.
        Gained = "gained",
        /// It surely worked, and surely does not.
        Lost = "lost",
        /// Any other change of verdict, or other masking or row filtering of what is still read.
        Changed = "changed",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    /// One for each principal, object, action and route.
    pub rows: u64,
    pub principals: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Impact {
    pub gained: Spread,
    pub lost: Spread,
    pub changed: Spread,
}

impl Impact {
    pub fn of(&self, effect: ShiftKind) -> Spread {
        [self.gained, self.lost, self.changed][effect as usize]
    }

    pub fn rows(&self) -> u64 {
        self.gained.rows + self.lost.rows + self.changed.rows
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffSummary {
    pub impact: Impact,
    pub causes: u64,
    pub columns: u64,
    /// Nothing in here is counted as gained or lost.
    pub coverage: Vec<CoverageChange>,
}

impl DiffSummary {
    pub fn has_differences(&self) -> bool {
        self.causes + self.columns > 0 || !self.coverage.is_empty()
    }
}

/// By [`ShiftKind`].
#[derive(Clone, Debug, Default)]
struct Tally {
    rows: [u64; 3],
    who: [Set; 3],
}

impl Tally {
    fn add(&mut self, block: &Block) {
        self.rows[block.step.effect() as usize] += block.rows();
        self.who[block.step.effect() as usize] |= &block.who;
    }

    fn rows(&self, effect: Option<ShiftKind>) -> u64 {
        effect.map_or(self.rows.iter().sum(), |effect| self.rows[effect as usize])
    }

    fn impact(&self) -> Impact {
        let [gained, lost, changed] =
            [0, 1, 2].map(|at| Spread { rows: self.rows[at], principals: self.who[at].len() as u64 });
        Impact { gained, lost, changed }
    }
}

/// Where the new state came from.
#[derive(Clone, Copy)]
pub(crate) enum Basis<'a> {
    /// From sources of its own, which may cover more or less.
    Recorded,
    /// From changes to the old one. It is right only about these objects of the old one, and about new ones.
    Rehearsed(&'a RoaringBitmap),
}

impl Basis<'_> {
    fn is_recorded(self) -> bool {
        matches!(self, Self::Recorded)
    }
}

/// The differences between two states, matched by name. It borrows neither, so it can be kept beside them:
/// [`Diff::view`] reads it.
#[derive(Debug)]
pub struct Diff {
    is_recorded: bool,
    people: People,
    objects: Objects,
    classes: Vec<Class>,
    /// By cause.
    facts: Vec<Fact>,
    tallies: Vec<Tally>,
    total: Tally,
    ranked: Vec<u32>,
    marks: Marks,
    /// Objects that are read through a view, and views that check their reader on their sources.
    dependent: Vec<u32>,
    personas: Personas,
    /// Kept, since they follow from all the other steps.
    as_others: Vec<Block>,
    columns: Vec<ChangedColumn>,
    coverage: Vec<CoverageChange>,
}

#[derive(Clone, Copy)]
pub struct DiffView<'a> {
    diff: &'a Diff,
    engines: [&'a Engine; 2],
}

impl Diff {
    pub fn new(old: &Engine, new: &Engine) -> Self {
        Self::on(Basis::Recorded, [old, new])
    }

    pub(crate) fn on(basis: Basis, engines: [&Engine; 2]) -> Self {
        let (people, objects) = (People::new(engines, basis), Objects::new(engines, basis));
        let Finder { facts, marks, unseen, .. } = Finder::run(engines, basis, &people, &objects);
        let depends = |side: usize, id| {
            engines[side].settings.of(id).checks_reader || engines[side].graph.views_on(id).next().is_some()
        };
        let is_dependent =
            |&object: &u32| SIDES.iter().any(|&side| objects.ids(object)[side].is_some_and(|id| depends(side, id)));
        let is_recorded = basis.is_recorded();
        let mut diff = Self {
            is_recorded,
            classes: first_classes(engines, &people),
            dependent: (0..objects.pairs.len() as u32).filter(is_dependent).collect(),
            columns: structure::changed_columns(engines, &objects),
            coverage: if is_recorded {
                structure::changed_coverage(engines, objects.unseen, unseen)
            } else {
                Vec::new()
            },
            personas: Personas::new(engines, &people),
            as_others: Vec::new(),
            tallies: Vec::new(),
            total: Tally::default(),
            ranked: Vec::new(),
            people,
            objects,
            facts,
            marks,
        };
        diff.count(engines);
        diff
    }

    fn count(&mut self, engines: [&Engine; 2]) {
        let mut tallies = vec![Tally::default(); self.facts.len()];
        let (search, mut leads) = (Search::new(DiffView { diff: self, engines }, None), Vec::new());
        for block in self.objects.families.iter().flat_map(|family| search.in_family(family.clone())) {
            leads.extend(self.personas.concerned(&block));
            tallies[block.cause as usize].add(&search.without_takers(block));
        }
        self.as_others = search.without_stand_ins(search.as_others(&leads));
        self.as_others.iter().for_each(|block| tallies[block.cause as usize].add(block));
        for tally in &tallies {
            for effect in 0..ShiftKind::ALL.len() {
                self.total.rows[effect] += tally.rows[effect];
                self.total.who[effect] |= &tally.who[effect];
            }
        }
        // What follows from other facts, or is about a stand-in, is worth naming only where it explains a row.
        let is_telling = |&id: &u32| {
            let stands_alone = match self.facts[id as usize] {
                Fact::Setting(_) | Fact::Way(..) | Fact::Leap { .. } => false,
                Fact::Holding(side, Holding { object, .. }) | Fact::Object(side, object) => {
                    !engines[side].is_stand_in(object)
                }
                Fact::Owner(object) | Fact::Guards(object) | Fact::View(object) => {
                    !self.objects.stand_ins.contains(object)
                }
                Fact::Mask(_) => self.objects.stand_ins.is_empty(),
                Fact::Membership(..) | Fact::Principal(..) | Fact::Status(_) => true,
            };
            stands_alone || tallies[id as usize].rows(None) > 0
        };
        self.ranked = (0..self.facts.len() as u32).filter(is_telling).collect();
        self.ranked.sort_by_key(|&id| {
            let [gained, lost, changed] = tallies[id as usize].rows;
            std::cmp::Reverse((gained + lost, changed))
        });
        self.tallies = tallies;
    }

    fn tally(&self, cause: Option<CauseId>) -> Option<&Tally> {
        cause.map_or(Some(&self.total), |cause| self.tallies.get(cause.0 as usize))
    }

    /// `old` and `new` must be the two that it was made from.
    pub fn view<'a>(&'a self, old: &'a Engine, new: &'a Engine) -> DiffView<'a> {
        DiffView { diff: self, engines: [old, new] }
    }

    pub fn summary(&self) -> DiffSummary {
        DiffSummary {
            impact: self.total.impact(),
            causes: self.ranked.len() as u64,
            columns: self.columns.len() as u64,
            coverage: self.coverage.clone(),
        }
    }

    /// How many principals gain or lose anything, apart from this one of the old state.
    pub(crate) fn affected_besides(&self, principal: crate::PrincipalId) -> u64 {
        let [gained, lost, _] = &self.total.who;
        let affected = gained.clone() | lost;
        affected.len() as u64 - u64::from(affected.contains(self.people.number(OLD, principal)))
    }
}
