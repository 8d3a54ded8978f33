//! The columns that the values of one source reach, with the steps between them and the guards on them.

use foldhash::{HashMap, HashSet};
use grantmap_model::ObjectId;
use grantmap_sql::{Flow, Form, Kept, ReaderTest};

use super::{Basis, guards::Guard, sources::Source, viewers::is_everyone};
use crate::{
    Engine,
    lineage::{Node, Step, carries},
};

pub(super) struct Place {
    pub node: Node,
    pub guards: Vec<Guard>,
    /// Each step out, and the place that it leads to.
    pub exits: Vec<(usize, usize)>,
}

pub(super) struct Spread<'a> {
    pub engine: &'a Engine,
    /// The source comes first.
    pub places: Vec<Place>,
    pub steps: Vec<Step<'a>>,
    /// The places at which values start.
    pub starts: Vec<usize>,
    pub form: Option<Form>,
    /// `None` for a column that is not sensitive.
    pub basis: Option<Basis>,
    /// The places before this one, but for the source, only lead up to it.
    first_copy: usize,
}

impl<'a> Spread<'a> {
    /// Everything downstream of a source.
    pub fn of(engine: &'a Engine, source: &Source) -> Self {
        Self::along(engine, source, engine.walk_down(&source.node, &mut HashSet::default(), carries))
    }

    /// A source, and those of the steps that it reaches.
    pub fn along(engine: &'a Engine, source: &Source, mut steps: Vec<Step<'a>>) -> Self {
        steps.retain(|step| !engine.picks_harmless_field(source, step));
        let mut inflow = Vec::new();
        if source.is_computed {
            inflow = engine.walk_up(&source.node, &mut HashSet::default(), carries);
            inflow.retain(|step| {
                source.basis != Basis::Unknown || (step.to == source.node && step.from.table == Flow::UNLOADED)
            });
        }
        Self { form: source.form, basis: Some(source.basis), ..Self::new(engine, &source.node, inflow, steps) }
    }

    /// Values start where `inflow` does or, with none, at `node`.
    pub fn new(engine: &'a Engine, node: &Node, inflow: Vec<Step<'a>>, onward: Vec<Step<'a>>) -> Self {
        let place = |node: &Node| Place { node: node.clone(), guards: engine.guards_on(node), exits: Vec::new() };
        let (mut places, mut numbers) = (vec![place(node)], HashMap::default());
        let (mut fed, mut starts, mut first_copy) = (HashSet::default(), Vec::new(), 1);
        for (at, step) in inflow.iter().chain(&onward).enumerate() {
            let [from, to] = [&step.from, &step.to].map(|end| {
                let add = || {
                    places.push(place(end));
                    places.len() - 1
                };
                if end == node { 0 } else { *numbers.entry(end).or_insert_with(add) }
            });
            places[from].exits.push((at, to));
            if at < inflow.len() {
                first_copy = places.len();
                fed.insert(to);
                starts.push(from);
            }
        }
        starts.retain(|start| !fed.contains(start));
        if starts.is_empty() {
            starts.push(0);
        }
        let steps = inflow.into_iter().chain(onward).collect();
        Self { engine, places, steps, starts, form: None, basis: None, first_copy }
    }

    /// The source and the places downstream of it, with their positions.
    pub fn copies(&self) -> impl Iterator<Item = (usize, &Place)> {
        self.places.iter().enumerate().filter(|&(at, _)| at == 0 || at >= self.first_copy)
    }

    pub fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.places.iter().flat_map(|place| &place.guards)
    }

    /// Every test that a condition on the way makes, once each.
    pub fn tests(&self) -> Vec<ReaderTest> {
        let flows =
            self.steps.iter().map(|step| &step.edge.flow).chain(self.guards().flat_map(|guard| &guard.returned.flows));
        let conditions = flows
            .flat_map(|flow| [&flow.when, &flow.rows])
            .chain(self.guards().flat_map(|it| [&it.applies, &it.returned.condition]));
        let mut tests = Vec::new();
        conditions.for_each(|condition| condition.each_test(&mut |test, _| tests.push(test)));
        distinct(tests)
    }

    /// Whom the source's mask lets through.
    ///
    /// Only the most official mask counts, so that a view cannot exempt its own readers: a column's own mask or a policy,
    /// else a function in the source's schema, else any function, else a test written into a view.
    pub fn exempt(&self) -> Vec<ReaderTest> {
        const DECLARED: u8 = 3;
        let home = self.engine.snapshot[self.places[0].node.table].parent;
        let rank =
            |function: Option<ObjectId>| function.map_or(0, |id| 1 + u8::from(self.engine.snapshot[id].parent == home));
        let shows = |flow: &&Flow| flow.passage.kept(self.form) != Kept::Little;
        let mut ranked = Vec::new();
        for flow in self.steps.iter().map(|step| &step.edge.flow).filter(shows) {
            flow.when.each_test(&mut |test, helps| ranked.extend(helps.then_some((rank(test.function), test))));
        }
        for mask in self.guards().filter(|guard| guard.is_mask) {
            mask.applies.each_test(&mut |test, helps| ranked.extend((!helps).then_some((DECLARED, test))));
            for flow in mask.returned.flows.iter().filter(shows) {
                flow.when.each_test(&mut |test, helps| ranked.extend(helps.then_some((DECLARED, test))));
            }
        }
        ranked.retain(|(_, test)| !is_everyone(test));
        let highest = ranked.iter().map(|it| it.0).max();
        distinct(ranked.into_iter().filter(|it| Some(it.0) == highest).map(|it| it.1).collect())
    }
}

fn distinct(mut tests: Vec<&ReaderTest>) -> Vec<ReaderTest> {
    tests.sort_by_key(|&test| (&test.name, test.kind as u8));
    tests.dedup_by(|a, b| a.name == b.name && a.kind == b.kind);
    tests.into_iter().map(|test| ReaderTest { function: None, ..test.clone() }).collect()
}

pub(super) fn names_of(tests: &[ReaderTest]) -> Vec<String> {
    tests.chunk_by(|a, b| a.name == b.name).map(|alike| alike[0].name.clone()).collect()
}
