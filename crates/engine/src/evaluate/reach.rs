//! Everything that one principal can reach, as runs of objects.

use std::{array, ops::Range};

use grantmap_model::ObjectId;

use super::Judge;
use crate::{
    Action, Engine, Outcome, PrincipalId, Route, Tally, Truth, Verdict,
    answer::Sieve,
    rules::{Held, Shape},
    setting::Stretch,
};

/// Consecutive objects with one outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub objects: Range<u32>,
    pub outcome: Outcome,
}

/// One principal's outcomes for one action, in tree order. Objects that it cannot reach are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach(Vec<Run>);

impl Reach {
    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    pub(crate) fn into_runs(self) -> impl Iterator<Item = Run> {
        self.0.into_iter()
    }

    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, Outcome)> {
        self.0.iter().flat_map(|run| run.objects.clone().map(|id| (ObjectId(id), run.outcome)))
    }

    /// The runs that touch a range, cut to fit it.
    pub fn within(&self, range: Range<u32>) -> impl Iterator<Item = Run> {
        let first = self.0.partition_point(|run| run.objects.end <= range.start);
        self.0[first..].iter().take_while(move |run| run.objects.start < range.end).map(move |run| Run {
            objects: run.objects.start.max(range.start)..run.objects.end.min(range.end),
            outcome: run.outcome,
        })
    }

    pub fn at(&self, object: ObjectId) -> Outcome {
        self.within(object.0..object.0 + 1).next().map_or(Outcome::NONE, |run| run.outcome)
    }

    #[inline]
    fn push(&mut self, objects: Range<u32>, outcome: Outcome) {
        match self.0.last_mut() {
            _ if outcome.is_none() || objects.is_empty() => {}
            Some(last) if last.objects.end == objects.start && last.outcome == outcome => {
                last.objects.end = objects.end
            }
            _ => self.0.push(Run { objects, outcome }),
        }
    }

    /// Combines two reaches, stretch by stretch.
    pub(crate) fn zip(&self, other: &Self, mut visit: impl FnMut(Range<u32>, Outcome, Outcome)) {
        let mut sides = [self, other].map(|reach| reach.0.iter().peekable());
        let mut at = 0;
        loop {
            let [(ours, our_end), (theirs, their_end)] = sides.each_mut().map(|runs| {
                runs.next_if(|run| run.objects.end <= at);
                match runs.peek() {
                    Some(run) if run.objects.start <= at => (run.outcome, run.objects.end),
                    Some(run) => (Outcome::NONE, run.objects.start),
                    None => (Outcome::NONE, u32::MAX),
                }
            });
            let end = our_end.min(their_end);
            if end == u32::MAX {
                return;
            }
            visit(at..end, ours, theirs);
            at = end;
        }
    }

    pub(crate) fn merged(&self, other: &Self, combine: impl Fn(Outcome, Outcome) -> Outcome) -> Self {
        let mut merged = Self::default();
        self.zip(other, |objects, ours, theirs| merged.push(objects, combine(ours, theirs)));
        merged
    }

    /// Adds a route to some objects, which are in tree order.
    fn with(self, route: Route, objects: Vec<(ObjectId, Truth)>) -> Self {
        if objects.is_empty() {
            return self;
        }
        let mut added = Self::default();
        objects
            .into_iter()
            .for_each(|(id, truth)| added.push(id.0..id.0 + 1, Outcome::NONE.raised(route, Verdict::of(truth))));
        self.merged(&added, |outcome, added| outcome.raised(route, added.on(route)))
    }

    pub(crate) fn sifted(&self, sieve: Sieve) -> Self {
        self.merged(&Self::default(), |outcome, _| sieve.keep(outcome))
    }
}

/// What a principal holds, itself or through groups.
pub(crate) struct HeldRights {
    principal: PrincipalId,
    /// By object, in tree order.
    facts: Vec<(u32, Held)>,
}

impl Engine {
    /// Everything that a principal can reach by any route.
    pub fn reach(&self, principal: PrincipalId, action: Action) -> Reach {
        self.reach_of(&self.held_rights(principal), action)
    }

    /// The same for every action, which is quicker than asking for each.
    pub fn reaches(&self, principal: PrincipalId) -> impl Iterator<Item = (Action, Reach)> {
        let rights = self.held_rights(principal);
        Action::ALL.iter().map(move |&action| (action, self.reach_of(&rights, action)))
    }

    fn reach_of(&self, rights: &HeldRights, action: Action) -> Reach {
        self.escalate_reach(self.own_reach_of(rights, action), rights.principal, action)
    }

    pub(crate) fn wanted_reach(&self, rights: &HeldRights, action: Action, sieve: Sieve) -> Reach {
        let reach =
            if sieve.wants_indirect() { self.reach_of(rights, action) } else { self.reach_by_rights(rights, action) };
        reach.sifted(sieve)
    }

    /// Every route but that through another identity.
    pub(crate) fn own_reach(&self, principal: PrincipalId, action: Action) -> Reach {
        self.own_reach_of(&self.held_rights(principal), action)
    }

    fn own_reach_of(&self, rights: &HeldRights, action: Action) -> Reach {
        let (principal, by_rights) = (rights.principal, self.reach_by_rights(rights, action));
        let bases = if action == Action::Read && !self.views.is_empty() {
            self.bases_read_through(&by_rights)
        } else {
            Vec::new()
        };
        let stored = self.tables_reached_by_files(principal, action, &by_rights);
        by_rights.with(Route::View, bases).with(Route::Storage, stored)
    }

    /// The routes that rights on the object itself decide. The cost follows the principal's facts, not the estate.
    pub(crate) fn reach_by_rights(&self, rights: &HeldRights, action: Action) -> Reach {
        let (mut judge, mut reach) = (Judge::new(action), Reach::default());
        let outcome_of = |shape, held| judge.of(shape)(held);
        self.walk_tree(rights, outcome_of, |objects, outcome| reach.push(objects, outcome));
        reach
    }

    /// How many objects a principal reaches on route `direct`, for each action.
    pub fn reach_tallies(&self, principal: PrincipalId) -> Vec<(Action, Tally)> {
        const ACTIONS: usize = Action::ALL.len();
        let mut judges: [_; ACTIONS] = array::from_fn(|at| Judge::new(Action::ALL[at]));
        let verdicts_of = |shape, held| judges.each_mut().map(|judge| judge.of(shape)(held).on(Route::Direct));
        let mut tallies = [Tally::default(); ACTIONS];
        self.walk_tree(&self.held_rights(principal), verdicts_of, |objects, verdicts| {
            for (tally, verdict) in tallies.iter_mut().zip(verdicts) {
                tally.add_direct(verdict, objects.len() as u32);
            }
        });
        Action::ALL.iter().copied().zip(tallies).collect()
    }

    pub(crate) fn held_rights(&self, principal: PrincipalId) -> HeldRights {
        self.held_rights_after_joining(principal, &[])
    }

    pub(crate) fn held_rights_after_joining(
        &self,
        principal: PrincipalId,
        joined: &[(PrincipalId, Truth)],
    ) -> HeldRights {
        let mut facts: Vec<(u32, Held)> = Vec::new();
        for &(member, truth) in [(principal, Truth::Yes)].iter().chain(joined) {
            for holder in self.graph.ancestry(member).order {
                facts.extend(self.graph.rights_of(holder).iter().map(|&(object, held)| (object, held.capped(truth))));
            }
        }
        // Each holder's facts are in order, so a stable sort only has to merge them.
        facts.sort_by_key(|&(object, _)| object);
        let by_object = facts.chunk_by(|a, b| a.0 == b.0);
        let united = by_object.map(|same| (same[0].0, same.iter().fold(Held::NONE, |all, &(_, held)| all | held)));
        HeldRights { principal, facts: united.collect() }
    }

    /// Visits all objects in order, in ranges over which `judge` makes the same of what the principal holds.
    fn walk_tree<T: Copy + PartialEq>(
        &self,
        rights: &HeldRights,
        mut judge: impl FnMut(Shape, Held) -> T,
        mut visit: impl FnMut(Range<u32>, T),
    ) {
        let (principal, mut facts) = (rights.principal, rights.facts.iter().copied().peekable());
        let standing = self.standing(principal) as usize;
        // What is held above an object at each depth.
        let mut above = [self.innate(principal); 4];
        // By setting. A schema's tables and views take turns, under the same rights.
        let mut last_judged: Vec<Option<(Held, T)>> = vec![None; self.settings.distinct_count()];
        let mut at = 0;
        let mut stretches = self.settings.stretches().iter();
        while let Some(&Stretch { mut end, setting: number, depth, checks_reader, ref rest }) = stretches.next() {
            let depth = usize::from(depth);
            let refused = if checks_reader { self.refused_bases(principal, ObjectId(at)) } else { Held::NONE };
            let shared = above[depth] | refused;
            let mut judge_plain = |number: u32| match &mut last_judged[number as usize] {
                Some((held, judged)) if *held == shared => *judged,
                last => {
                    let setting = self.settings.numbered(number);
                    last.insert((shared, judge(setting.shape, shared | setting.ambient[standing]))).1
                }
            };
            let plain = judge_plain(number);
            if let Some(rest) = rest
                && rest.settings.iter().all(|&other| judge_plain(other) == plain)
            {
                end = stretches.nth(rest.stretches - 1).map_or(end, |last| last.end);
            }
            let mut own = Held::NONE;
            while let Some((object, held)) = facts.next_if(|&(object, _)| object < end) {
                let setting = self.settings.of(ObjectId(object));
                visit(at..object, plain);
                visit(object..object + 1, judge(setting.shape, shared | setting.ambient[standing] | held));
                (at, own) = (object + 1, held);
            }
            visit(at..end, plain);
            at = end;
            if depth < 3 {
                above[depth + 1] = above[depth] | own;
            }
        }
    }
}
