//! Follows a source's values through masks, filters, views and copies, for several viewers at once.

use grantmap_model::{AttributeKey, Origin};
use grantmap_sql::{Condition, Flow, Holds, Kept, Passage, ReaderTest};

use super::{
    Basis,
    guards::Guard,
    spread::{Place, Spread},
    viewers::Viewer,
};
use crate::{
    LineageKind, Truth,
    directory::Realm,
    lineage::{Node, Step},
};

/// What a viewer gets, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    /// Two masks or two filters apply, so the query fails (UC-59).
    Fails,
    NoRows,
    Masked,
    Unknown,
    /// Raw, in any rows that a filter of unknown outcome lets through.
    RowsUnknown,
    SomeRows,
    Raw,
}

impl Sight {
    pub fn is_raw(self) -> Truth {
        match self {
            Self::Fails | Self::NoRows | Self::Masked => Truth::No,
            Self::Unknown | Self::RowsUnknown => Truth::Maybe,
            Self::SomeRows | Self::Raw => Truth::Yes,
        }
    }
}

/// What last took something away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// A position in the steps.
    Step(usize),
    /// A place, and a position in its guards.
    Guard(usize, usize),
}

/// The state of a value on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct State {
    passage: Passage,
    is_sure: bool,
    rows: Holds,
    fails: bool,
    /// A mask put it here, so that mask is not applied to it again.
    is_past_mask: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    state: State,
    pub sight: Sight,
    pub cause: Option<Cause>,
    /// The arrival that it comes from.
    arrival: usize,
}

/// A value in a column, before that column's own guards.
struct Arrival {
    place: usize,
    eye: usize,
    seen: Seen,
}

/// A viewer, and the guards that came too late for it: those from this origin on.
type Eye = (Viewer, Option<Origin>);

/// What arrived where, for each viewer.
pub(super) struct Outcome<'a> {
    spread: &'a Spread<'a>,
    /// The readers, and then the makers of copies.
    eyes: Vec<Eye>,
    readers: usize,
    /// Tests that a reader fails unless it is known to pass them.
    strict: &'a [ReaderTest],
    arrivals: Vec<Arrival>,
    /// By place and then by eye.
    arrived: Vec<Vec<usize>>,
}

impl<'a> Spread<'a> {
    /// A stored copy holds what its maker saw when it was made, whoever reads it (UC-52).
    fn maker(&self, step: &Step, guard_origins: &[Origin]) -> Option<Eye> {
        let (engine, table) = (self.engine, &self.engine.snapshot[step.to.table]);
        if step.edge.kind == LineageKind::Mask || engine.is_live_view(step.to.table) {
            return None;
        }
        if engine.snapshot.is_view(step.to.table) {
            let owner = engine.directory.grantee(table.attribute(AttributeKey::Owner), Realm::Account);
            return Some((owner.map_or(Viewer::Anyone, Viewer::Principal), None));
        }
        let made = table.queries().map(|query| query.origin).min().filter(|_| step.edge.kind == LineageKind::Copy);
        Some((Viewer::Anyone, guard_origins.iter().copied().find(|&origin| made.is_none_or(|made| origin > made))))
    }

    pub fn run(&'a self, viewers: impl Iterator<Item = Viewer>, strict: &'a [ReaderTest]) -> Outcome<'a> {
        let mut eyes: Vec<Eye> = viewers.map(|viewer| (viewer, None)).collect();
        let readers = eyes.len();
        let mut origins: Vec<Origin> = self.guards().map(|guard| guard.origin).collect();
        origins.sort_unstable();
        let mut eye_of = |maker: Eye| {
            eyes[readers..].iter().position(|&eye| eye == maker).map(|at| readers + at).unwrap_or_else(|| {
                eyes.push(maker);
                eyes.len() - 1
            })
        };
        let makers: Vec<Option<usize>> =
            self.steps.iter().map(|step| self.maker(step, &origins).map(&mut eye_of)).collect();

        let arrived = vec![Vec::new(); self.places.len() * eyes.len()];
        let mut outcome = Outcome { spread: self, eyes, readers, strict, arrivals: Vec::new(), arrived };
        let is_sure = self.basis != Some(Basis::Unknown);
        let state = State { passage: Passage::Same, is_sure, rows: Holds::Always, fails: false, is_past_mask: false };
        let first = Seen { state, sight: self.sight(state), cause: None, arrival: usize::MAX };
        for &start in &self.starts {
            (0..outcome.eyes.len()).for_each(|eye| outcome.arrive(start, eye, first));
        }
        let mut next = 0;
        while let Some(&Arrival { place, eye, seen }) = outcome.arrivals.get(next) {
            let guarded = if self.places[place].exits.is_empty() { Vec::new() } else { outcome.through_guards(next) };
            for &(at, to) in
                self.places[place].exits.iter().filter(|exit| makers[exit.0].is_none_or(|maker| maker == eye))
            {
                let is_past_mask = self.steps[at].edge.kind == LineageKind::Mask;
                let unguarded = [Seen { arrival: next, ..seen }];
                for &seen in if is_past_mask { &unguarded[..] } else { &guarded } {
                    let mut seen = outcome.through(seen, &self.steps[at].edge.flow, eye, Cause::Step(at));
                    seen.state.is_past_mask = is_past_mask;
                    let eyes = if makers[at].is_some() { 0..outcome.eyes.len() } else { eye..eye + 1 };
                    eyes.for_each(|eye| outcome.arrive(to, eye, seen));
                }
            }
            next += 1;
        }
        outcome
    }

    fn sight(&self, state: State) -> Sight {
        // What is computed from a plain column is simply its value.
        let kept = state.passage.kept(self.form);
        match (if self.basis.is_none() && kept == Kept::Unclear { Kept::All } else { kept }, state.rows) {
            _ if state.fails => Sight::Fails,
            (_, Holds::Never) => Sight::NoRows,
            (Kept::Little, _) => Sight::Masked,
            (Kept::Unclear, _) => Sight::Unknown,
            _ if !state.is_sure => Sight::Unknown,
            (_, Holds::Unknown) => Sight::RowsUnknown,
            (_, Holds::ForSomeRows) => Sight::SomeRows,
            (_, Holds::Always) => Sight::Raw,
        }
    }
}

impl Outcome<'_> {
    /// The most that the viewer at this position gets in a place, if anything arrives there.
    pub fn seen(&self, place: usize, viewer: usize) -> Option<Seen> {
        let all =
            self.arrived[place * self.eyes.len() + viewer].iter().flat_map(|&arrival| self.through_guards(arrival));
        all.rev().max_by_key(|seen| seen.sight)
    }

    /// The columns that a value went through, first to last.
    pub fn path(&self, seen: &Seen) -> Vec<Node> {
        let arrivals = std::iter::successors(self.arrivals.get(seen.arrival), |it| self.arrivals.get(it.seen.arrival));
        let mut path: Vec<Node> = arrivals.map(|arrival| self.spread.places[arrival.place].node.clone()).collect();
        path.reverse();
        path
    }

    fn arrive(&mut self, place: usize, eye: usize, seen: Seen) {
        let earlier = &mut self.arrived[place * self.eyes.len() + eye];
        if !earlier.iter().any(|&arrival| self.arrivals[arrival].seen.state == seen.state) {
            earlier.push(self.arrivals.len());
            self.arrivals.push(Arrival { place, eye, seen });
        }
    }

    fn holds(&self, condition: &Condition, eye: usize) -> Holds {
        let is_strict = |test: &ReaderTest| eye < self.readers && self.strict.iter().any(|it| it.name == test.name);
        condition.holds(&|test| {
            self.spread.engine.passes(self.eyes[eye].0, test).or_else(|| is_strict(test).then_some(false))
        })
    }

    fn changed(&self, seen: Seen, state: State, cause: Cause) -> Seen {
        let sight = self.spread.sight(state);
        Seen { state, sight, cause: if sight == seen.sight { seen.cause } else { Some(cause) }, arrival: seen.arrival }
    }

    fn through(&self, seen: Seen, flow: &Flow, eye: usize, cause: Cause) -> Seen {
        let taken = self.holds(&flow.when, eye);
        let state = State {
            passage: if taken == Holds::Never { Passage::Hidden } else { seen.state.passage.then(flow.passage) },
            is_sure: seen.state.is_sure && taken != Holds::Unknown,
            rows: seen.state.rows.min(self.holds(&flow.rows, eye)),
            ..seen.state
        };
        self.changed(seen, state, cause)
    }

    /// What can come out of a column, given what is in it.
    fn through_guards(&self, arrival: usize) -> Vec<Seen> {
        let Arrival { place, eye, seen } = self.arrivals[arrival];
        let Place { node, guards, .. } = &self.spread.places[place];
        let mut results = vec![Seen { arrival, ..seen }];
        for of_masks in
            [false, true].into_iter().filter(|&of_masks| !(guards.is_empty() || of_masks && seen.state.is_past_mask))
        {
            let in_time = |guard: &Guard| {
                guard.is_mask == of_masks && self.eyes[eye].1.is_none_or(|too_late| guard.origin < too_late)
            };
            let all = guards.iter().enumerate().filter(|it| in_time(it.1));
            let all = all.map(|(at, guard)| (Cause::Guard(place, at), guard, self.holds(&guard.applies, eye)));
            let applying: Vec<_> = all.filter(|it| it.2 != Holds::Never).collect();
            let sure = applying.iter().find(|it| it.2 == Holds::Always);
            let differs = |a: &Guard, b: &Guard| (a.function, &a.arguments) != (b.function, &b.arguments);
            if let Some(second) =
                sure.and_then(|first| applying.iter().find(|it| it.2 == Holds::Always && differs(first.1, it.1)))
            {
                return vec![self.changed(results[0], State { fails: true, ..seen.state }, second.0)];
            }
            for before in std::mem::take(&mut results) {
                match (sure, applying.first()) {
                    (Some(&(cause, guard, _)), _) if of_masks => {
                        results.push(self.changed(before, State { passage: Passage::Hidden, ..before.state }, cause));
                        let own = guard
                            .returned
                            .flows
                            .iter()
                            .filter(|flow| flow.table == node.table && flow.column == node.column);
                        results.extend(own.map(|flow| self.through(before, flow, eye, cause)));
                        // It may look the value up, or anything else.
                        let looks_up = |flow: &Flow| {
                            flow.table != node.table && flow.passage.kept(self.spread.form) != Kept::Little
                        };
                        let unknown = |flow: &Flow| Flow { passage: Passage::Unknown, ..flow.clone() };
                        let others = guard.returned.flows.iter().filter(|flow| looks_up(flow));
                        results.extend(others.map(|flow| self.through(before, &unknown(flow), eye, cause)));
                    }
                    (Some(&(cause, guard, _)), _) => {
                        let rows = before.state.rows.min(self.holds(&guard.returned.condition, eye));
                        results.push(self.changed(before, State { rows, ..before.state }, cause));
                    }
                    (None, Some(&(cause, ..))) => {
                        results.push(self.changed(before, State { is_sure: false, ..before.state }, cause))
                    }
                    (None, None) => results.push(before),
                }
            }
        }
        results
    }
}
