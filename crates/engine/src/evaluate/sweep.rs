//! Judges every principal on many objects, without paying for every principal on each of them.
//!
//! Siblings mostly share their outcomes: they differ only for the few whom their own grants name. So a batch of
//! siblings is judged once for everyone, and then each object adds its exceptions.

use std::collections::BTreeMap;

use foldhash::HashMap;
use grantmap_model::ObjectId;

use super::Judge;
use crate::{Action, Engine, Outcome, PrincipalId, graph::Holding, rules::Held, setting::Standing};

/// The routes that rights on the object itself decide, for objects that are alike.
pub(crate) struct Batch<'a> {
    pub objects: &'a [ObjectId],
    /// By principal.
    pub shared: &'a [Outcome],
    /// Where an object differs from `shared`, in the order of `objects`.
    pub exceptions: &'a [(ObjectId, PrincipalId, Outcome)],
}

impl Batch<'_> {
    /// Tells how many of the batch's objects give each principal each outcome. A count may be negative: it then
    /// corrects the one given for the shared outcome.
    #[inline]
    pub fn by_principal(&self, mut visit: impl FnMut(usize, Outcome, i32)) {
        for (principal, &outcome) in self.shared.iter().enumerate() {
            visit(principal, outcome, self.objects.len() as i32);
        }
        for &(_, principal, outcome) in self.exceptions {
            visit(principal.index(), self.shared[principal.index()], -1);
            visit(principal.index(), outcome, 1);
        }
    }
}

/// Bounds the memory that a batch takes.
const MOST_EXCEPTIONS: usize = 1 << 18;

pub(crate) struct Sweep {
    judge: Judge,
    standings: Vec<Standing>,
    /// What each principal holds above the objects in hand, and above their parent.
    levels: [(Option<ObjectId>, Vec<Held>); 2],
    held: Vec<Held>,
    shared: Vec<Outcome>,
    extra: Vec<Held>,
}

impl Sweep {
    pub fn new(engine: &Engine, action: Action) -> Self {
        Self {
            judge: Judge::new(action),
            standings: engine.principals().iter().map(Standing::of).collect(),
            levels: Default::default(),
            held: Vec::new(),
            shared: Vec::new(),
            extra: vec![Held::NONE; engine.principals().len()],
        }
    }

    /// `objects` must be in tree order.
    pub fn run(&mut self, engine: &Engine, objects: &[ObjectId], mut visit: impl FnMut(Batch)) {
        let parent = |id: ObjectId| (id != ObjectId::METASTORE).then(|| engine.snapshot[id].parent);
        let everyone = engine.principals().len() as u64;
        for siblings in objects.chunk_by(|&a, &b| parent(a) == parent(b)) {
            self.descend(engine, parent(siblings[0]));
            // A large holder is shared out, rather than excepted, once its exceptions would cost more than judging everyone.
            let mut costs: HashMap<PrincipalId, u64> = HashMap::default();
            for holding in siblings.iter().flat_map(|&id| engine.graph.holdings_on(id)) {
                let size = engine.audience_size(holding.holder);
                if size * 8 > everyone {
                    *costs.entry(holding.holder).or_default() += size;
                }
            }
            // So is every holder on a view that checks its reader, because only the shared outcome takes that check.
            let is_wide = |holding: &Holding| {
                costs.get(&holding.holder).is_some_and(|&cost| cost * 2 > everyone)
                    || engine.settings.of(holding.object).checks_reader
            };
            let mut alike: BTreeMap<_, Vec<ObjectId>> = BTreeMap::new();
            for &id in siblings {
                let wide = engine.graph.holdings_on(id).filter(is_wide).map(|holding| (holding.holder, holding.held));
                let mut wide: Vec<_> = wide.collect();
                wide.sort_unstable();
                let alone = engine.settings.of(id).checks_reader.then_some(id);
                alike.entry((engine.settings.number_of(id), alone, wide)).or_default().push(id);
            }
            for ((_, _, wide), objects) in alike {
                self.judge_shared(engine, objects[0], &wide);
                let mut exceptions = Vec::new();
                let mut start = 0;
                for (at, &id) in objects.iter().enumerate() {
                    let narrow = engine.graph.holdings_on(id).filter(|holding| !is_wide(holding));
                    self.find_exceptions(engine, id, narrow, &mut exceptions);
                    if exceptions.len() > MOST_EXCEPTIONS || at + 1 == objects.len() {
                        visit(Batch { objects: &objects[start..=at], shared: &self.shared, exceptions: &exceptions });
                        exceptions.clear();
                        start = at + 1;
                    }
                }
            }
        }
    }

    fn descend(&mut self, engine: &Engine, parent: Option<ObjectId>) {
        let grandparent = parent.and_then(|parent| engine.snapshot.lineal(parent).nth(1));
        let [near, far] = &mut self.levels;
        if far.1.is_empty() || far.0 != grandparent {
            *far = (grandparent, engine.principal_ids().map(|principal| engine.innate(principal)).collect());
            for level in grandparent.into_iter().flat_map(|id| engine.snapshot.lineal(id)) {
                engine
                    .graph
                    .holdings_on(level)
                    .for_each(|holding| engine.confer(holding.holder, holding.held, &mut far.1));
            }
        }
        if near.1.is_empty() || near.0 != parent {
            near.0 = parent;
            near.1.clone_from(&far.1);
            for holding in parent.into_iter().flat_map(|parent| engine.graph.holdings_on(parent)) {
                engine.confer(holding.holder, holding.held, &mut near.1);
            }
        }
    }

    fn judge_shared(&mut self, engine: &Engine, sample: ObjectId, wide: &[(PrincipalId, Held)]) {
        let setting = engine.settings.of(sample);
        self.held.clear();
        let inherited = self.levels[0].1.iter().zip(&self.standings);
        self.held.extend(inherited.map(|(&held, &standing)| held | setting.ambient[standing as usize]));
        for &(holder, held) in wide {
            engine.confer(holder, held, &mut self.held);
        }
        if setting.checks_reader {
            engine.refuse_bases(sample, &mut self.held);
        }
        self.shared.clear();
        self.shared.extend(self.held.iter().copied().map(self.judge.of(setting.shape)));
    }

    fn find_exceptions(
        &mut self,
        engine: &Engine,
        object: ObjectId,
        holdings: impl Iterator<Item = Holding>,
        exceptions: &mut Vec<(ObjectId, PrincipalId, Outcome)>,
    ) {
        let mut named = Vec::new();
        for holding in holdings.filter(|holding| holding.held != Held::NONE) {
            engine.for_each_member(holding.holder, |member| {
                if self.extra[member] == Held::NONE {
                    named.push(member);
                }
                self.extra[member] |= holding.held;
            });
        }
        let mut outcome_of = self.judge.of(engine.settings.of(object).shape);
        for member in named {
            let outcome = outcome_of(self.held[member] | std::mem::take(&mut self.extra[member]));
            if outcome != self.shared[member] {
                exceptions.push((object, PrincipalId(member as u32), outcome));
            }
        }
    }
}

impl Engine {
    fn audience_size(&self, holder: PrincipalId) -> u64 {
        if self.principal(holder).is_group { self.graph.members(holder).len() } else { 0 }
    }

    #[inline]
    fn for_each_member(&self, holder: PrincipalId, mut visit: impl FnMut(usize)) {
        if self.principal(holder).is_group {
            self.graph.members(holder).iter().for_each(|member| visit(member as usize));
        } else {
            visit(holder.index());
        }
    }

    fn confer(&self, holder: PrincipalId, held: Held, by_principal: &mut [Held]) {
        if held != Held::NONE {
            self.for_each_member(holder, |member| by_principal[member] |= held);
        }
    }
}
