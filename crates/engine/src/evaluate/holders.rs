//! Who holds a right at an object, as a set. What is held above the object is worked out once for all beneath it.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use grantmap_model::ObjectId;

use crate::{
    Engine, PrincipalId, Truth,
    rules::{Condition, Held, Rights},
    setting::Standing,
};

/// All the principals who are alike before any fact names them.
#[derive(Debug)]
pub(crate) struct Cohort {
    standing: Standing,
    innate: Held,
    members: FixedBitSet,
}

/// How surely someone must meet a condition to be in its set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Surety {
    Surely,
    Possibly,
}

impl Surety {
    fn admits(self, truth: Truth) -> bool {
        truth >= if self == Self::Surely { Truth::Yes } else { Truth::Maybe }
    }

    /// To be surely free of something is to not even possibly have it.
    pub fn of_holding(self, condition: &Condition) -> Self {
        if condition.stops == (self == Self::Surely) { Self::Possibly } else { Self::Surely }
    }
}

/// Who holds some rights on a container or above it.
#[derive(Default)]
struct Level {
    container: ObjectId,
    holders: HashMap<(Rights, Surety), FixedBitSet>,
}

/// Who lacks the sources of one Hive view. That is slow to tell, so it is asked once, and only of those it matters for.
#[derive(Default)]
struct Refusals {
    view: ObjectId,
    asked: FixedBitSet,
    refused: [FixedBitSet; 2],
}

impl Refusals {
    fn among(&mut self, engine: &Engine, view: ObjectId, readers: &FixedBitSet, surety: Surety) -> &FixedBitSet {
        if self.view != view {
            *self = Self { view, asked: engine.nobody(), refused: [engine.nobody(), engine.nobody()] };
        }
        for reader in readers.difference(&self.asked) {
            let truth = engine.refused_bases(PrincipalId(reader as u32), view).any(Rights::BASE_REFUSED);
            for surety in [Surety::Surely, Surety::Possibly] {
                self.refused[surety as usize].set(reader, surety.admits(truth));
            }
        }
        self.asked.union_with(readers);
        &self.refused[surety as usize]
    }
}

pub(super) struct Holders<'a> {
    engine: &'a Engine,
    /// By depth, the containers last asked about.
    levels: [Level; 3],
    parent: ObjectId,
    /// For the children of `parent`, by their setting.
    inherited: HashMap<(u32, Rights, Surety), FixedBitSet>,
    refusals: Refusals,
}

impl<'a> Holders<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let (levels, parent, inherited, refusals) = Default::default();
        Self { engine, levels, parent, inherited, refusals }
    }

    /// It is sure to be right only about those in `among`.
    pub fn at(&mut self, object: ObjectId, rights: Rights, surety: Surety, among: &FixedBitSet) -> FixedBitSet {
        let mut holders = self.inheriting(object, rights, surety).clone();
        self.engine.add_holders(&mut holders, object, rights, surety);
        if rights == Rights::BASE_REFUSED {
            holders.union_with(self.refusals.among(self.engine, object, among, surety));
        }
        holders
    }

    /// Those who hold the rights at an object without any fact that names it.
    pub fn inheriting(&mut self, object: ObjectId, rights: Rights, surety: Surety) -> &FixedBitSet {
        let parent = self.engine.snapshot[object].parent;
        if self.parent != parent {
            (self.parent, self.inherited) = (parent, HashMap::default());
        }
        let key = (self.engine.settings.number_of(object), rights, surety);
        if !self.inherited.contains_key(&key) {
            let mut holders = self.holding_within(parent, rights, surety);
            let ambient = self.engine.settings.of(object).ambient;
            for Cohort { standing, innate, members } in self.engine.cohorts() {
                if surety.admits((ambient[*standing as usize] | *innate).any(rights)) {
                    holders.union_with(members);
                }
            }
            self.inherited.insert(key, holders);
        }
        &self.inherited[&key]
    }

    fn holding_within(&mut self, container: ObjectId, rights: Rights, surety: Surety) -> FixedBitSet {
        let (engine, depth) = (self.engine, self.engine.snapshot.lineal(container).count() - 1);
        if self.levels[depth].container != container {
            self.levels[depth] = Level { container, holders: HashMap::default() };
        }
        if let Some(known) = self.levels[depth].holders.get(&(rights, surety)) {
            return known.clone();
        }
        let mut holders = if depth == 0 {
            engine.nobody()
        } else {
            self.holding_within(engine.snapshot[container].parent, rights, surety)
        };
        engine.add_holders(&mut holders, container, rights, surety);
        self.levels[depth].holders.insert((rights, surety), holders.clone());
        holders
    }
}

impl Engine {
    fn cohorts(&self) -> &[Cohort] {
        self.cohorts.get_or_init(|| {
            let mut cohorts: HashMap<_, FixedBitSet> = HashMap::default();
            for id in self.principal_ids() {
                cohorts.entry((self.standing(id), self.innate(id))).or_insert_with(|| self.nobody()).insert(id.index());
            }
            cohorts.into_iter().map(|((standing, innate), members)| Cohort { standing, innate, members }).collect()
        })
    }

    fn add_holders(&self, holders: &mut FixedBitSet, object: ObjectId, rights: Rights, surety: Surety) {
        for holding in self.graph.holdings_on(object).filter(|holding| surety.admits(holding.held.any(rights))) {
            match self.principal(holding.holder).is_group {
                true => self.graph.closure(holding.holder).add_to(holders),
                false => holders.insert(holding.holder.index()),
            }
        }
    }
}
