//! Links between columns, and walks along them.

use foldhash::HashSet;
use grantmap_model::{LinkKind, ObjectId};
use grantmap_sql::{ColumnName, Derivation, Flow, Passage, QueryError};

use super::LineageKind;
use crate::Engine;

/// A column. Its table need not list it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node {
    pub table: ObjectId,
    pub column: ColumnName,
}

#[derive(Debug)]
pub(crate) struct Edge {
    /// The column that is fed.
    column: ColumnName,
    pub flow: Flow,
    pub kind: LineageKind,
}

/// An edge between two columns. Where the edge stands for columns that are not listed, the step names one of them.
#[derive(Clone, Debug)]
pub(crate) struct Step<'a> {
    pub from: Node,
    pub to: Node,
    pub edge: &'a Edge,
}

/// All that flows into one table.
#[derive(Debug)]
pub(super) struct Traced {
    names: Vec<ColumnName>,
    /// Sorted by the column that is fed.
    edges: Box<[Edge]>,
    /// Positions in `edges`, sorted by source.
    by_source: Box<[u32]>,
    problem: Option<QueryError>,
}

impl Edge {
    /// The column at one end. `SELECT *` over columns that are not listed passes on whichever one is `asked` for.
    fn end(&self, table: ObjectId, own: &ColumnName, asked: &Node) -> Node {
        let passes_any = self.column.is_rest() && self.flow.column.is_rest() && self.flow.passage == Passage::Same;
        Node { table, column: if passes_any { &asked.column } else { own }.clone() }
    }
}

impl Traced {
    fn feeding(&self, column: &ColumnName) -> &[Edge] {
        let rest = &self.edges[self.edges.partition_point(|edge| edge.column < *column)..];
        &rest[..rest.iter().take_while(|edge| edge.column == *column).count()]
    }

    /// The edges from one column of a table, or from all of them.
    fn fed_by(&self, table: ObjectId, column: Option<ColumnName>) -> impl Iterator<Item = &Edge> {
        let source = |at: &u32| (self.edges[*at as usize].flow.table, Some(&self.edges[*at as usize].flow.column));
        let start = self.by_source.partition_point(|at| source(at) < (table, column.as_ref()));
        let edges = self.by_source[start..].iter().map(|&at| &self.edges[at as usize]);
        edges.take_while(move |edge| {
            edge.flow.table == table && column.as_ref().is_none_or(|it| edge.flow.column == *it)
        })
    }
}

impl Engine {
    fn traced(&self, table: ObjectId) -> Option<&Traced> {
        Some(self.lineage().fed.get(&table)?.columns.get_or_init(|| Box::new(self.trace(table))))
    }

    fn trace(&self, table: ObjectId) -> Traced {
        let Derivation { columns, problem } = self.with_analyzer(|analyzer| analyzer.object(&self.snapshot, table));
        let mut names: Vec<ColumnName> = columns.iter().map(|column| column.0.clone()).collect();
        if names.is_empty() {
            names = self.with_analyzer(|analyzer| analyzer.columns(&self.snapshot, table));
        }
        let kind = self.query_kind(table);
        let mut edges = Vec::with_capacity(columns.iter().map(|column| column.1.len()).sum());
        for (column, flows) in columns {
            edges.extend(flows.into_iter().map(|flow| Edge { column: column.clone(), flow, kind }));
        }

        // A record does not say what was done to the value, and a view's own query is the better witness.
        let is_explained = self.snapshot.is_view(table) && self.has_query(table) && problem.is_none();
        let passage = if is_explained { Passage::Counted } else { Passage::Unknown };
        let links = self.snapshot[table].details().links.iter();
        let mut known: Option<HashSet<_>> = None;
        for link in
            links.filter(|it| it.kind == LinkKind::Lineage && !it.column.is_empty() && !it.source_column.is_empty())
        {
            let [column, source] = [link.column, link.source_column].map(|name| ColumnName::from(&self.snapshot[name]));
            let key = |edge: &Edge| (edge.column.clone(), edge.flow.table, edge.flow.column.clone());
            let edge = Edge { column, flow: Flow::new(link.source, source, passage), kind: LineageKind::Recorded };
            if known.get_or_insert_with(|| edges.iter().map(key).collect()).insert(key(&edge)) {
                edges.push(edge);
            }
        }
        for (column, flow) in self.mask_inputs(table) {
            edges.push(Edge { column, flow, kind: LineageKind::Mask });
        }

        edges.sort_by(|a, b| a.column.cmp(&b.column));
        let mut by_source: Box<[u32]> = (0..edges.len() as u32).collect();
        by_source.sort_by_key(|&at| (edges[at as usize].flow.table, &edges[at as usize].flow.column));
        Traced { names, edges: edges.into(), by_source, problem }
    }

    /// In table order. [`ColumnName::rest`] stands for any that cannot be listed.
    pub(crate) fn column_names(&self, table: ObjectId) -> Vec<ColumnName> {
        match self.traced(table) {
            Some(traced) => traced.names.clone(),
            None => self.with_analyzer(|analyzer| analyzer.columns(&self.snapshot, table)),
        }
    }

    /// Why the queries behind a table or view could not be followed, if they could not.
    pub fn lineage_problem(&self, table: ObjectId) -> Option<String> {
        Some(self.traced(table)?.problem.as_ref()?.to_string())
    }

    fn is_unlisted(&self, table: ObjectId, column: &ColumnName) -> bool {
        self.snapshot[table].columns.is_empty()
            && !column.is_rest()
            && self.traced(table).is_none_or(|traced| !traced.names.contains(column))
    }

    pub(crate) fn steps_into(&self, node: &Node) -> Vec<Step<'_>> {
        let Some(traced) = self.traced(node.table) else { return Vec::new() };
        let unlisted =
            if self.is_unlisted(node.table, &node.column) { traced.feeding(&ColumnName::rest()) } else { &[] };
        let edges = traced.feeding(&node.column).iter().chain(unlisted);
        edges
            .map(|edge| Step { from: edge.end(edge.flow.table, &edge.flow.column, node), to: node.clone(), edge })
            .collect()
    }

    fn steps_out_of(&self, node: &Node) -> Vec<Step<'_>> {
        let targets = self.lineage_targets(node.table).iter().map(|target| target.0).filter(|&it| it != node.table);
        let is_unlisted = self.is_unlisted(node.table, &node.column);
        let is_derived_rest = node.column.is_rest() && self.has_query(node.table);
        let mut steps = Vec::new();
        for (table, traced) in targets.chain([node.table]).filter_map(|table| Some((table, self.traced(table)?))) {
            let step = |edge| Step { from: node.clone(), to: Edge::end(edge, table, &edge.column, node), edge };
            steps.extend(traced.fed_by(node.table, Some(node.column.clone())).map(step));
            if is_unlisted {
                steps.extend(traced.fed_by(node.table, Some(ColumnName::rest())).map(step));
            } else if is_derived_rest {
                let may_be_it = |edge: &&Edge| self.is_unlisted(node.table, &edge.flow.column);
                steps.extend(traced.fed_by(node.table, None).filter(may_be_it).map(step));
            }
        }
        steps
    }

    /// Every wanted step that leads to the column, nearest first. Nodes in `seen` are not walked again.
    pub(crate) fn walk_up<'a>(
        &'a self,
        start: &Node,
        seen: &mut HashSet<Node>,
        wanted: fn(&Step) -> bool,
    ) -> Vec<Step<'a>> {
        walk(start, seen, wanted, |node| self.steps_into(node), |step| step.from.clone())
    }

    pub(crate) fn walk_down<'a>(
        &'a self,
        start: &Node,
        seen: &mut HashSet<Node>,
        wanted: fn(&Step) -> bool,
    ) -> Vec<Step<'a>> {
        walk(start, seen, wanted, |node| self.steps_out_of(node), |step| step.to.clone())
    }
}

fn walk<'a>(
    start: &Node,
    seen: &mut HashSet<Node>,
    wanted: fn(&Step) -> bool,
    next: impl Fn(&Node) -> Vec<Step<'a>>,
    far_end: fn(&Step) -> Node,
) -> Vec<Step<'a>> {
    let (mut steps, mut done) = (Vec::new(), 0);
    let mut node = Some(start.clone());
    while let Some(current) = node {
        let onward = if seen.contains(&current) { Vec::new() } else { next(&current) };
        // Most columns lead nowhere, and need not be remembered.
        if !onward.is_empty() {
            seen.insert(current);
            steps.extend(onward.into_iter().filter(wanted));
        }
        node = steps.get(done).map(far_end);
        done += 1;
    }
    steps
}

/// Whether anything of the value comes through.
pub(crate) fn carries(step: &Step) -> bool {
    step.edge.flow.passage != Passage::Counted
}
