//! The masks and row filters on a column: its table's own, and those of policies (UC-54, UC-57, UC-58).

use std::sync::Arc;

use grantmap_model::{ObjectId, ObjectKind, Origin, Policy, PolicyKind, Sym, names};
use grantmap_sql::{ColumnName, Condition, Flow, Passage, ReaderTest, Returned, TestKind, resolve, tag_condition};

use crate::{Engine, lineage::Node};

/// A mask or a row filter, and whom it is for.
#[derive(Debug)]
pub(super) struct Guard {
    pub is_mask: bool,
    pub function_name: Sym,
    /// `None` if it is not loaded.
    pub function: Option<ObjectId>,
    pub arguments: Vec<String>,
    /// Empty for a table's own.
    pub policy: Sym,
    pub applies: Condition,
    pub returned: Returned,
    pub origin: Origin,
}

impl Engine {
    pub(super) fn has_mask(&self, node: &Node) -> bool {
        let mut own = self.snapshot[node.table].details().guards.iter();
        own.any(|guard| node.column.is(&self.snapshot[guard.column]))
            || self
                .policies_over(node.table)
                .any(|it| it.kind == PolicyKind::ColumnMask && self.policy_call(it, node).is_some())
    }

    pub(super) fn guards_on(&self, node: &Node) -> Vec<Guard> {
        let mut guards = Vec::new();
        for own in &self.snapshot[node.table].details().guards {
            if own.column.is_empty() || node.column.is(&self.snapshot[own.column]) {
                let arguments = own.arguments.iter().map(|&name| self.snapshot[name].to_owned()).collect();
                guards.push(self.guard(node, !own.column.is_empty(), own.function, arguments, own.origin));
            }
        }
        for policy in self.policies_over(node.table) {
            if let Some((matches, arguments)) = self.policy_call(policy, node) {
                let is_mask = policy.kind == PolicyKind::ColumnMask;
                let applies = matches.and(self.any_of(&policy.to)).and(!self.any_of(&policy.except));
                let guard = self.guard(node, is_mask, policy.function, arguments, policy.origin);
                guards.push(Guard { policy: policy.name, applies, ..guard });
            }
        }
        guards
    }

    fn guard(&self, node: &Node, is_mask: bool, function_name: Sym, arguments: Vec<String>, origin: Origin) -> Guard {
        let function =
            resolve(&self.snapshot, node.table, ObjectKind::Function, &names::split(&self.snapshot[function_name]));
        let passed: Vec<&str> =
            is_mask.then_some(&*node.column).into_iter().chain(arguments.iter().map(|it| &**it)).collect();
        let returned = match function {
            Some(function) => {
                self.with_analyzer(|analyzer| analyzer.call(&self.snapshot, function, node.table, &passed))
            }
            None => Returned {
                flows: vec![Flow::new(node.table, node.column.clone(), Passage::Unknown)],
                condition: Condition::Unknown,
            },
        };
        Guard {
            is_mask,
            function_name,
            function,
            arguments,
            policy: Sym::EMPTY,
            applies: Condition::Always,
            returned,
            origin,
        }
    }

    /// The values of other columns that the table's masks return, each with the masked column.
    pub(crate) fn mask_inputs(&self, table: ObjectId) -> Vec<(ColumnName, Flow)> {
        let mut inputs = Vec::new();
        for own in
            self.snapshot[table].details().guards.iter().filter(|it| !it.column.is_empty() && !it.arguments.is_empty())
        {
            let node = Node { table, column: self.snapshot[own.column].into() };
            let flows =
                self.guards_on(&node).into_iter().filter(|guard| guard.is_mask).flat_map(|guard| guard.returned.flows);
            let is_other = |flow: &Flow| flow.table == table && flow.column != node.column;
            let shown =
                flows.filter(|flow| is_other(flow) && !matches!(flow.passage, Passage::Hidden | Passage::Counted));
            inputs.extend(shown.map(|flow| (node.column.clone(), flow)));
        }
        inputs
    }

    fn policies_over(&self, table: ObjectId) -> impl Iterator<Item = &Policy> {
        let policies = self.snapshot.lineal(table).flat_map(|level| &self.snapshot[level].details().policies);
        policies.filter(move |policy| {
            matches!(policy.kind, PolicyKind::ColumnMask | PolicyKind::RowFilter)
                && !self.is_live_view(table)
                && !self.snapshot.is_hive(table)
        })
    }

    /// If the policy may cover the column: whether it surely does, and the arguments that its function gets.
    fn policy_call(&self, policy: &Policy, node: &Node) -> Option<(Condition, Vec<String>)> {
        let mut is_sure = true;
        let mut holds = |condition: Sym, column: &str| {
            let holds =
                tag_condition(&self.snapshot[condition], &|key, value| self.has_tag(node.table, column, key, value));
            is_sure &= holds.is_some();
            holds.unwrap_or(true)
        };
        if !holds(policy.when, "") {
            return None;
        }
        let tagged = self.snapshot[node.table].details().tags.iter().map(|tag| &self.snapshot[tag.column]);
        let listed = self.snapshot[node.table].columns.iter().map(|column| &self.snapshot[column.name]);
        let mut arguments: Vec<String> = policy.arguments.iter().map(|&it| self.snapshot[it].to_owned()).collect();
        let mut covers_column = policy.kind == PolicyKind::RowFilter;
        for wanted in &policy.match_columns {
            let is_alias = |name: &str| names::same_column(name, &self.snapshot[wanted.alias]);
            let is_masked = policy.kind == PolicyKind::ColumnMask && is_alias(&self.snapshot[policy.on_column]);
            let column = if is_masked {
                Some(&*node.column).filter(|column| holds(wanted.condition, column))?
            } else {
                tagged.clone().chain(listed.clone()).find(|it| !it.is_empty() && holds(wanted.condition, it))?
            };
            covers_column |= is_masked;
            arguments.iter_mut().filter(|argument| is_alias(argument)).for_each(|argument| column.clone_into(argument));
        }
        covers_column.then_some((if is_sure { Condition::Always } else { Condition::Unknown }, arguments))
    }

    /// A table inherits tags, and the nearest counts. A column inherits none.
    fn has_tag(&self, table: ObjectId, column: &str, key: &str, value: Option<&str>) -> bool {
        let levels = self.snapshot.lineal(table).take(if column.is_empty() { 3 } else { 1 });
        let mut tags = levels.flat_map(|level| &self.snapshot[level].details().tags);
        let nearest =
            tags.find(|tag| self.snapshot[tag.key] == *key && names::same_column(&self.snapshot[tag.column], column));
        nearest.is_some_and(|tag| value.is_none_or(|value| self.snapshot[tag.value] == *value))
    }

    fn any_of(&self, principals: &[Sym]) -> Condition {
        let test = |name: Sym| ReaderTest {
            kind: TestKind::AccountGroup,
            name: self.snapshot[name].to_owned(),
            function: None,
        };
        principals.iter().fold(Condition::Never, |any, &name| any.or(Condition::Test(Arc::new(test(name)))))
    }
}
