//! The readers of many tables, as sets. Each condition of a rule is a set of principals, and a way is their
//! intersection, so a table costs a few passes over bits where judging each principal would cost one over everyone.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use grantmap_model::ObjectId;
use roaring::RoaringBitmap;

use super::{Crowd, Sweep};
use crate::{
    Action, Engine, Outcome, PrincipalId, Route, Truth, Verdict,
    rules::{Rights, Way},
};

const ROUTES: [Route; 2] = [Route::Direct, Route::Share];

/// Adding one member to a set takes about as long as merging this many bits into it.
const BITS_PER_MEMBER: u64 = 256;

/// A [`Crowd`] with one bit for each principal: those who are sure, and those who are at least possible.
#[derive(Clone)]
struct Bits([FixedBitSet; 2]);

impl Bits {
    fn nobody(engine: &Engine) -> Self {
        Self([(); 2].map(|()| FixedBitSet::with_capacity(engine.principals().len())))
    }

    /// The sets that someone who is in it as surely as `truth` belongs to.
    fn sets(&mut self, truth: Truth) -> &mut [FixedBitSet] {
        &mut self.0[Truth::Yes as usize - truth as usize..]
    }

    fn crowd(&self) -> Crowd {
        let packed = |set: &FixedBitSet| {
            let words: Vec<_> = set.as_slice().iter().map(|word| word.to_le_bytes()).collect();
            RoaringBitmap::from_lsb0_bytes(0, words.as_flattened())
        };
        let ([sure, possible], packed_sure) = (&self.0, packed(&self.0[0]));
        let is_all_sure = sure.as_slice() == possible.as_slice();
        Crowd { possible: if is_all_sure { packed_sure.clone() } else { packed(possible) }, sure: packed_sure }
    }
}

/// It is quickest when asked in tree order.
pub(crate) struct ReaderSets<'a> {
    engine: &'a Engine,
    by_standing: [FixedBitSet; 3],
    /// By depth, for the containers last asked about: who holds some rights there or above.
    levels: [(ObjectId, HashMap<Rights, Bits>); 3],
    large_groups: HashMap<PrincipalId, FixedBitSet>,
}

impl<'a> ReaderSets<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let mut by_standing = [(); 3].map(|()| FixedBitSet::with_capacity(engine.principals().len()));
        engine.principal_ids().for_each(|id| by_standing[engine.standing(id) as usize].insert(id.index()));
        Self { engine, by_standing, levels: Default::default(), large_groups: HashMap::default() }
    }

    /// Those who can query a table themselves, or are shared it.
    pub fn of(&mut self, table: ObjectId) -> Crowd {
        let (engine, setting) = (self.engine, self.engine.settings.of(table));
        if setting.checks_reader {
            let reads = |outcome: Outcome| Verdict::truth(ROUTES.iter().filter_map(|&route| outcome.on(route)).max());
            let audience = engine.audience_by_rights(&mut Sweep::new(engine, Action::Read), table);
            return Crowd::of(audience.into_iter().map(reads));
        }
        let mut readers = Bits::nobody(engine);
        for &way in ROUTES.iter().flat_map(|&route| setting.shape.ways(Action::Read, route)) {
            let meeting = self.meeting(table, way);
            readers.0.iter_mut().zip(&meeting.0).for_each(|(all, some)| all.union_with(some));
        }
        readers.crowd()
    }

    fn meeting(&mut self, table: ObjectId, way: Way) -> Bits {
        let Bits([mut sure, mut possible]) = self.holding(table, way[0].rights);
        for condition in &way[1..] {
            if possible.is_clear() {
                break;
            }
            let Bits([surely_holds, may_hold]) = self.holding(table, condition.rights);
            if condition.stops {
                sure.difference_with(&may_hold);
                possible.difference_with(&surely_holds);
            } else {
                sure.intersect_with(&surely_holds);
                possible.intersect_with(&may_hold);
            }
        }
        Bits([sure, possible])
    }

    fn holding(&mut self, table: ObjectId, rights: Rights) -> Bits {
        let mut holders = self.holding_within(self.engine.snapshot[table].parent, rights);
        self.add_holders(&mut holders, table, rights);
        for (held, alike) in self.engine.settings.of(table).ambient.iter().zip(&self.by_standing) {
            holders.sets(held.any(rights)).iter_mut().for_each(|set| set.union_with(alike));
        }
        holders
    }

    fn add_holders(&mut self, holders: &mut Bits, object: ObjectId, rights: Rights) {
        let engine = self.engine;
        for holding in engine.graph.holdings_on(object) {
            for set in holders.sets(holding.held.any(rights)) {
                let add_to = |set: &mut FixedBitSet| engine.for_each_member(holding.holder, |it| set.insert(it));
                if engine.audience_size(holding.holder) * BITS_PER_MEMBER < set.len() as u64 {
                    add_to(set);
                    continue;
                }
                set.union_with(self.large_groups.entry(holding.holder).or_insert_with(|| {
                    let mut members = FixedBitSet::with_capacity(engine.principals().len());
                    add_to(&mut members);
                    members
                }));
            }
        }
    }

    fn holding_within(&mut self, container: ObjectId, rights: Rights) -> Bits {
        let (engine, depth) = (self.engine, self.engine.snapshot.lineal(container).count() - 1);
        if self.levels[depth].0 != container {
            self.levels[depth] = (container, HashMap::default());
        }
        if let Some(known) = self.levels[depth].1.get(&rights) {
            return known.clone();
        }
        let mut holders = if depth == 0 {
            let mut holders = Bits::nobody(engine);
            for id in engine.principal_ids() {
                holders.sets(engine.innate(id).any(rights)).iter_mut().for_each(|set| set.insert(id.index()));
            }
            holders
        } else {
            self.holding_within(engine.snapshot[container].parent, rights)
        };
        self.add_holders(&mut holders, container, rights);
        self.levels[depth].1.insert(rights, holders.clone());
        holders
    }
}
