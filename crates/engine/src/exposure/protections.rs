//! All that decides what a table's readers get, in a form that two states can be compared by.

use grantmap_model::{AttributeKey, ObjectId, Policy};
use grantmap_sql::{ColumnName, Condition, Flow, Holds, ReaderTest};

use super::{audits::asks_who, guards::Guard, viewers::Viewer};
use crate::{Engine, PrincipalId, lineage::Node};

/// A mask or a row filter on one table.
pub(crate) struct Protection<'a> {
    /// Empty for a row filter.
    pub column: ColumnName,
    /// With the object that it stands on. `None` for a table's own.
    pub policy: Option<(ObjectId, &'a Policy)>,
    /// `None` if it is not loaded.
    pub function: Option<ObjectId>,
    pub tests: Tests,
}

/// What a protection asks about its reader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tests {
    pub applies: Condition,
    /// What decides the values or the rows, for those to whom it applies.
    pub decide: Vec<Condition>,
}

impl Tests {
    fn new<'a>(applies: Condition, flows: impl Iterator<Item = &'a Flow>, returned: &'a Condition) -> Self {
        let mut decide = Vec::new();
        for condition in flows.flat_map(|flow| [&flow.when, &flow.rows]).chain([returned]) {
            if condition.depends_on_reader() && !decide.contains(condition) {
                decide.push(condition.clone());
            }
        }
        Self { applies, decide }
    }

    pub fn each(&self) -> Vec<&ReaderTest> {
        let mut tests = Vec::new();
        self.decide.iter().chain([&self.applies]).for_each(|it| it.each_test(&mut |test, _| tests.push(test)));
        tests
    }
}

impl Engine {
    /// Whether the table has a mask or row filter, or stands under a policy.
    pub(crate) fn may_be_guarded(&self, table: ObjectId) -> bool {
        self.snapshot.lineal(table).any(|id| self.has_guards(id))
    }

    pub(crate) fn protections(&self, table: ObjectId) -> Vec<Protection<'_>> {
        if !self.may_be_guarded(table) {
            return Vec::new();
        }
        let (object, details) = (&self.snapshot[table], self.snapshot[table].details());
        let marked = details.tags.iter().map(|it| it.column).chain(details.guards.iter().map(|it| it.column));
        let names = object.columns.iter().map(|it| it.name).chain(marked).filter(|name| !name.is_empty());
        let nodes = names.map(|name| Node { table, column: self.snapshot[name].into() });
        let mut nodes: Vec<Node> = nodes.filter(|node| self.has_mask(node)).collect();
        nodes.push(Node { table, column: "".into() });
        nodes.sort();
        nodes.dedup();
        let of_node = |node: &Node| {
            let guards = self.guards_on(node).into_iter().filter(|guard| guard.is_mask != node.column.is_empty());
            guards.map(|guard| self.protection(node, guard)).collect::<Vec<_>>()
        };
        nodes.iter().flat_map(of_node).collect()
    }

    fn protection(&self, node: &Node, guard: Guard) -> Protection<'_> {
        let is_it = |policy: &&Policy| (policy.name, policy.origin) == (guard.policy, guard.origin);
        let on_level = |level: ObjectId| Some((level, self.snapshot[level].details().policies.iter().find(is_it)?));
        Protection {
            column: node.column.clone(),
            policy: self.snapshot.lineal(node.table).find_map(on_level),
            function: guard.function,
            tests: Tests::new(guard.applies, guard.returned.flows.iter(), &guard.returned.condition),
        }
    }

    /// What a view's query, with the functions that it calls, asks about its reader.
    pub(crate) fn tests_in_view(&self, view: ObjectId, called: &[ObjectId]) -> Tests {
        if !called.iter().chain([&view]).any(|&id| asks_who(self.snapshot.attribute(id, AttributeKey::Definition))) {
            return Tests::default();
        }
        let steps: Vec<_> = self.nodes_of(view).flat_map(|node| self.steps_into(&node)).collect();
        Tests::new(Condition::Always, steps.iter().map(|step| &step.edge.flow), &Condition::Always)
    }

    pub(crate) fn holds_for(&self, reader: PrincipalId, condition: &Condition) -> Holds {
        condition.holds(&|test| self.passes(Viewer::Principal(reader), test))
    }

    /// Readers with the same treatment get the same values.
    pub(crate) fn treatment(&self, reader: PrincipalId, tests: &Tests) -> Vec<Holds> {
        let applies = self.holds_for(reader, &tests.applies);
        let decide = tests.decide.iter().filter(|_| applies != Holds::Never);
        decide.map(|condition| self.holds_for(reader, condition)).chain([applies]).collect()
    }

    /// The tables and views whose readers may get other values when one of these functions is edited, or when
    /// one of these groups has other members.
    pub(crate) fn protected_by(&self, functions: &[ObjectId], groups: &dyn Fn(PrincipalId) -> bool) -> Vec<ObjectId> {
        let calls = |called: &[ObjectId]| called.iter().any(|id| functions.contains(id));
        let asks = |tests: &Tests| tests.each().into_iter().filter_map(|test| self.tested(test)).any(groups);
        let by_guard = |it: &Protection| {
            asks(&it.tests) || it.function.is_some_and(|id| calls(&[id]) || calls(&self.functions_called(id)))
        };
        let by_query = |view: ObjectId| {
            let called = self.functions_called(view);
            calls(&called) || asks(&self.tests_in_view(view, &called))
        };
        let is_protected = |&table: &ObjectId| {
            self.protections(table).iter().any(by_guard) || (self.is_live_view(table) && by_query(table))
        };
        self.tables_in(ObjectId::METASTORE).filter(is_protected).collect()
    }
}
