//! How much each principal reaches, and how many reach each object. It is the one question whose cost grows with
//! principals times objects, so it runs in steps between which a caller can do other work.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, Outcome, PrincipalId, Route, Truth, Verdict, WayKind,
    answer::Sieve,
    evaluate::{Batch, Sweep},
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
    is_counted: Vec<bool>,
    objects: Vec<ObjectId>,
    views: Vec<(ObjectId, Truth)>,
    sweep: Sweep,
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
        let mut is_counted = vec![false; principal_count];
        principals.iter().for_each(|principal| is_counted[principal.index()] = true);
        let follows_views = action == Action::Read && sieve.wants(Route::View) && principals.len() > FEW_PRINCIPALS;
        Self {
            reach: vec![0; principal_count],
            audience: vec![0; object_count],
            principals_with_any: FixedBitSet::with_capacity(principal_count),
            objects_with_any: FixedBitSet::with_capacity(object_count),
            action,
            sieve,
            principals,
            is_counted,
            views: if follows_views { engine.views_over(&objects) } else { Vec::new() },
            objects,
            sweep: Sweep::new(engine, action),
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
            for run in engine.wanted_reach(principal, self.action, self.sieve).runs() {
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
        let matches = |outcome| !self.sieve.keep(outcome).is_none();
        self.sweep.run(engine, chunk, |batch| {
            batch
                .by_principal(|principal, outcome, count| self.reach[principal] += count * i32::from(matches(outcome)));
            count_audiences(&batch, &self.is_counted, matches, |id, count| self.audience[id.index()] += count);
        });
        chunk.len()
    }

    fn is_wanted(&self, route: Route, truth: Truth) -> bool {
        !self.sieve.keep(Outcome::NONE.raised(route, Verdict::of(truth))).is_none()
    }

    /// Marks the counted members of a crowd whose verdict is wanted, and says whether there were any.
    fn mark(&mut self, route: Route, crowd: impl Iterator<Item = (PrincipalId, Truth)>) -> bool {
        let wanted: Vec<_> =
            crowd.filter(|&(id, truth)| self.is_counted[id.index()] && self.is_wanted(route, truth)).collect();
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
        let is_wanted = |truth| !self.sieve.keep(Outcome::NONE.raised(Route::View, Verdict::of(truth))).is_none();
        let readers = engine.readers_of_any(chunk);
        self.principals_with_any
            .extend(readers.iter().filter(|&(_, truth)| is_wanted(truth)).map(|(id, _)| id.index()));

        let mut read = [(Truth::Yes, Vec::new()), (Truth::Maybe, Vec::new())];
        let views: Vec<ObjectId> = chunk.iter().map(|&(view, _)| view).collect();
        self.sweep.run(engine, &views, |batch| {
            for (truth, views) in &mut read {
                let matches = |outcome: Outcome| Verdict::truth(outcome.on(Route::Direct)) == *truth;
                count_audiences(&batch, &self.is_counted, matches, |view, count| {
                    views.extend((count > 0).then_some(view))
                });
            }
        });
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

/// Tells, for each object of a batch, how many of the counted principals have an outcome that matches.
pub(crate) fn count_audiences(
    batch: &Batch,
    is_counted: &[bool],
    matches: impl Fn(Outcome) -> bool,
    mut found: impl FnMut(ObjectId, i32),
) {
    let one_if = |counted: bool, outcome: Outcome| i32::from(counted & matches(outcome));
    let shared: i32 = batch.shared.iter().zip(is_counted).map(|(&outcome, &counted)| one_if(counted, outcome)).sum();
    let mut exceptions = batch.exceptions.iter().peekable();
    for &id in batch.objects {
        let mut count = shared;
        while let Some(&(_, principal, outcome)) = exceptions.next_if(|exception| exception.0 == id) {
            let counted = is_counted[principal.index()];
            count += one_if(counted, outcome) - one_if(counted, batch.shared[principal.index()]);
        }
        found(id, count);
    }
}
