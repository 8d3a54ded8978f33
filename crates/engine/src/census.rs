//! How much each principal reaches, and how many reach each object. It is the one question whose cost grows with
//! principals times objects, so it runs in steps between which a caller can do other work.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, PrincipalId, Route, Truth, WayKind, answer::Sieve, evaluate::Sets, set_counter::SetCounter,
};

/// The result of a job that runs in steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Progress<T> {
    /// Ask again to go on. The number is the share done, from 0 to 1.
    Working(f32),
    Done(T),
}

const OBJECTS_PER_STEP: usize = 2048;
const PRINCIPALS_PER_STEP: usize = 32;
/// Up to this many principals, asking each what it reaches is the shorter way.
const FEW_PRINCIPALS: usize = 512;

/// Counts leave out what is reached only through a view, storage or another identity. The two sets include it, and
/// may then hold a little too much, so that hiding what is empty never hides an access.
pub(crate) struct Census {
    /// By principal: how many of the objects it reaches.
    pub reach: Vec<i32>,
    /// By object: how many of the principals reach it.
    pub audience: Vec<i32>,
    pub principals_with_any: FixedBitSet,
    pub objects_with_any: FixedBitSet,
    action: Action,
    sieve: Sieve,
    principals: Vec<PrincipalId>,
    counted: FixedBitSet,
    objects: Vec<ObjectId>,
    views: Vec<(ObjectId, Truth)>,
    /// Of the objects so far. It ends up in `reach`.
    reached: SetCounter,
    done: usize,
}

impl Census {
    /// `objects` must be in tree order.
    pub fn new(
        engine: &Engine,
        action: Action,
        sieve: Sieve,
        principals: Vec<PrincipalId>,
        objects: Vec<ObjectId>,
    ) -> Self {
        let (principal_count, object_count) = (engine.principals().len(), engine.snapshot.objects.len());
        let follows_views = action == Action::Read && sieve.wants(Route::View) && principals.len() > FEW_PRINCIPALS;
        Self {
            reach: vec![0; principal_count],
            audience: vec![0; object_count],
            principals_with_any: FixedBitSet::with_capacity(principal_count),
            objects_with_any: FixedBitSet::with_capacity(object_count),
            action,
            sieve,
            counted: engine.set_of(principals.iter().copied()),
            principals,
            views: if follows_views { engine.views_over(&objects) } else { Vec::new() },
            objects,
            reached: SetCounter::default(),
            done: 0,
        }
    }

    pub fn step(&mut self, engine: &Engine) -> Progress<()> {
        let by_principal = self.principals.len() <= FEW_PRINCIPALS;
        let total = if by_principal { self.principals.len() } else { self.objects.len() + self.views.len() };
        if self.done == total {
            return Progress::Done(());
        }
        self.done += if by_principal {
            self.count_principals(engine)
        } else if self.done < self.objects.len() {
            self.count_objects(engine)
        } else {
            self.mark_view_readers(engine)
        };
        if self.done < total {
            return Progress::Working(self.done as f32 / total as f32);
        }
        if !by_principal {
            self.reached.add_to(&mut self.reach);
            self.mark_storage(engine);
            self.mark_personas(engine);
        }
        self.principals_with_any
            .extend(self.reach.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(at, _)| at));
        self.objects_with_any
            .extend(self.audience.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(at, _)| at));
        Progress::Done(())
    }

    fn count_principals(&mut self, engine: &Engine) -> usize {
        let chunk = next(&self.principals, self.done, PRINCIPALS_PER_STEP);
        for &principal in chunk {
            for run in engine.wanted_reach(&engine.held_rights(principal), self.action, self.sieve).runs() {
                let counts = run.outcome.routes().any(|(route, _)| !matches!(route, Route::View | Route::Storage));
                let from = self.objects.partition_point(|id| id.0 < run.objects.start);
                for id in self.objects[from..].iter().take_while(|id| id.0 < run.objects.end) {
                    self.reach[principal.index()] += i32::from(counts);
                    self.audience[id.index()] += i32::from(counts);
                    self.principals_with_any.insert(principal.index());
                    self.objects_with_any.insert(id.index());
                }
            }
        }
        chunk.len()
    }

    fn count_objects(&mut self, engine: &Engine) -> usize {
        let chunk = next(&self.objects, self.done, OBJECTS_PER_STEP);
        let mut sets = Sets::new(engine);
        for &id in chunk {
            let mut reaching = engine.nobody();
            sets.each_verdict(id, self.action, self.sieve, |_, _, set| reaching.union_with(set));
            self.audience[id.index()] = reaching.intersection_count(&self.counted) as i32;
            self.reached.count(reaching);
        }
        chunk.len()
    }

    /// Marks the counted members of a crowd whose verdict is wanted, and says whether there were any.
    fn mark(&mut self, route: Route, crowd: impl Iterator<Item = (PrincipalId, Truth)>) -> bool {
        let wanted: Vec<_> =
            crowd.filter(|&(id, truth)| self.counted[id.index()] && self.sieve.lets_truth(route, truth)).collect();
        self.principals_with_any.extend(wanted.iter().map(|(id, _)| id.index()));
        !wanted.is_empty()
    }

    fn mark_storage(&mut self, engine: &Engine) {
        let mut marked: HashMap<(usize, Truth), bool> = HashMap::default();
        let mut sharing = Vec::new();
        for at in (0..self.objects.len()).filter(|_| !engine.storage.ways.is_empty()) {
            for (opening, cap) in engine.openings_to(self.objects[at], self.action) {
                let way = &engine.storage.ways[opening.way];
                let has_any = if way.kind == WayKind::ExternalTable {
                    sharing.push((way.source, cap));
                    self.sieve.wants(Route::Storage)
                } else {
                    *marked.entry((opening.way, cap)).or_insert_with(|| {
                        self.mark(
                            Route::Storage,
                            engine.crowd_of(way, self.action).iter().map(|(id, truth)| (id, truth & cap)),
                        )
                    })
                };
                self.objects_with_any.extend(has_any.then_some(self.objects[at].index()));
            }
        }
        sharing.sort_unstable();
        sharing.dedup();
        self.mark(Route::Storage, engine.readers_of_any(&sharing).iter());
    }

    fn mark_personas(&mut self, engine: &Engine) {
        for persona in engine.personas() {
            let mut reached = [Vec::new(), Vec::new()];
            for run in engine.own_reach(persona.principal, self.action).runs() {
                let from = self.objects.partition_point(|id| id.0 < run.objects.start);
                let selected = self.objects[from..].iter().take_while(|id| id.0 < run.objects.end);
                // Even a blocked grant may work once it is joined with the taker's own gates.
                reached[usize::from(run.outcome.truth() != Truth::Maybe)].extend(selected.map(|id| id.index()));
            }
            for (objects, cap) in
                reached.into_iter().zip([Truth::Maybe, Truth::Yes]).filter(|(objects, _)| !objects.is_empty())
            {
                if self.mark(Route::Escalation, persona.takers.iter().map(|(id, truth)| (id, truth & cap))) {
                    self.objects_with_any.extend(objects);
                }
            }
        }
    }

    fn mark_view_readers(&mut self, engine: &Engine) -> usize {
        let chunk = next(&self.views, self.done - self.objects.len(), OBJECTS_PER_STEP);
        let sieve = self.sieve;
        let is_wanted = |truth| sieve.lets_truth(Route::View, truth);
        let readers = engine.readers_of_any(chunk);
        self.principals_with_any
            .extend(readers.iter().filter(|&(_, truth)| is_wanted(truth)).map(|(id, _)| id.index()));

        let (mut sets, mut read) = (Sets::new(engine), [(Truth::Yes, Vec::new()), (Truth::Maybe, Vec::new())]);
        for &(view, _) in chunk {
            let readers = sets.able(view, Action::Read, &[Route::Direct]);
            for ((_, views), set) in read.iter_mut().zip([&readers.sure, &readers.in_doubt()]) {
                views.extend((!set.is_disjoint(&self.counted)).then_some(view));
            }
        }
        for (truth, views) in read {
            let bases = engine.bases_under(views.into_iter().map(|view| (view, truth)));
            self.objects_with_any
                .extend(bases.into_iter().filter(|&(_, truth)| is_wanted(truth)).map(|(base, _)| base.index()));
        }
        chunk.len()
    }
}

fn next<T>(items: &[T], from: usize, most: usize) -> &[T] {
    &items[from..items.len().min(from + most)]
}
