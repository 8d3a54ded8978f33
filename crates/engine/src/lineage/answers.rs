//! Lineage as the page and the command line ask for it.

use std::fmt;

use foldhash::HashSet;
use grantmap_model::{ObjectId, ObjectKind, names};
use grantmap_sql::{Flow, Kept, Passage};
use serde::{Deserialize, Serialize};

use super::{LineageKind, Node, Step};
use crate::{Engine, LookupError, ObjectRef, Phrase, Sheet};

keywords! {
    Direction {
        Upstream = "upstream",
        Downstream = "downstream",
        Both = "both",
    }
}

keywords! {
    /// What a step does to a value, from least to most let through.
    Effect {
        /// None of it comes through.
        Counted = "counted",
        /// Hashed, compared, or cut to a few characters.
        Masked = "masked",
        /// Raw for some readers and masked for others.
        ByReader = "by_reader",
        Unknown = "unknown",
        Raw = "raw",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnRef {
    /// `None` if a definition names something that is not loaded; `column` is then that name.
    pub table: Option<ObjectRef>,
    /// `*` stands for columns that nothing lists.
    pub column: String,
}

/// `catalog.schema.table.column`
impl fmt::Display for ColumnRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.table {
            Some(table) => write!(formatter, "{}.{}", table.name, self.column),
            None => write!(formatter, "{} (not loaded)", if self.column == "*" { "something" } else { &self.column }),
        }
    }
}

impl From<ColumnRef> for Phrase {
    fn from(column: ColumnRef) -> Self {
        match column.table {
            Some(table) => phrase![table, format!(".{}", column.column)],
            None => column.to_string().into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableLink {
    pub source: ObjectId,
    pub target: ObjectId,
    pub kind: LineageKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnLink {
    pub source: ColumnRef,
    pub target: ColumnRef,
    pub kind: LineageKind,
    pub effect: Effect,
}

impl Engine {
    /// An object, or else a table and one of its columns, from a name as people type it.
    pub fn find_object_or_column(&self, typed: &str) -> Result<(ObjectId, Option<String>), LookupError> {
        let missing = match self.find_object(typed) {
            Err(missing @ LookupError::NotFound { .. }) => missing,
            found => return found.map(|id| (id, None)),
        };
        let mut parts = names::split(typed);
        let column = parts.pop().filter(|_| !parts.is_empty()).ok_or_else(|| missing.clone())?;
        let table = self.find_object(&parts.iter().map(|part| names::quote(part)).collect::<Vec<_>>().join("."));
        let table =
            table.map_err(|error| if let LookupError::NotFound { .. } = error { missing.clone() } else { error })?;
        let listed = self.column_names(table);
        match listed.iter().find(|name| name.is(&column)) {
            _ if self.snapshot[table].kind != ObjectKind::Table => Err(missing),
            Some(name) => Ok((table, Some(name.to_string()))),
            None if listed.iter().any(|name| name.is_rest()) => Ok((table, Some(column))),
            None => {
                let near = listed.iter().filter(|name| names::lower(name).contains(&*names::lower(&column)));
                let near = near.take(5).map(|name| format!("{}.{}", self.snapshot.full_name(table), &**name)).collect();
                Err(LookupError::NotFound { what: "column".to_owned(), name: typed.trim().to_owned(), near })
            }
        }
    }

    /// Every link on the way to or from the object, or anything in it, at any distance.
    pub fn table_lineage(&self, object: ObjectId, direction: Direction) -> Vec<TableLink> {
        let inside = self.snapshot.subtree(object);
        let mut links = Vec::new();
        for upwards in ways(direction) {
            let mut pending: Vec<ObjectId> = inside.clone().map(ObjectId).collect();
            let mut seen = HashSet::default();
            while let Some(near) = pending.pop() {
                for &(far, kind) in if upwards { self.lineage_sources(near) } else { self.lineage_targets(near) } {
                    let (source, target) = if upwards { (far, near) } else { (near, far) };
                    links.push(TableLink { source, target, kind });
                    pending.extend((!inside.contains(&far.0) && seen.insert(far)).then_some(far));
                }
            }
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    /// Every link on the way to or from one column, or with `None` any column in the object, at any distance.
    pub fn column_lineage(&self, object: ObjectId, column: Option<&str>, direction: Direction) -> Vec<ColumnLink> {
        let is_linked = |&table: &ObjectId| self.is_fed(table) || !self.lineage_targets(table).is_empty();
        let starts = match column {
            Some(column) => vec![self.node(object, column)],
            None => self.tables_in(object).filter(is_linked).flat_map(|table| self.nodes_of(table)).collect(),
        };
        let mut steps = Vec::new();
        for upwards in ways(direction) {
            let (walk, mut seen) = (if upwards { Self::walk_up } else { Self::walk_down }, HashSet::default());
            starts.iter().for_each(|start| steps.extend(walk(self, start, &mut seen, |_| true)));
        }
        self.links(steps)
    }

    /// The links that feed the columns of one table or view directly.
    pub fn column_links_into(&self, table: ObjectId) -> Vec<ColumnLink> {
        self.links(self.nodes_of(table).flat_map(|node| self.steps_into(&node)).collect())
    }

    /// Links between tables or, for a column or with `by_column`, between columns.
    pub fn lineage_sheet(
        &self,
        object: ObjectId,
        column: Option<&str>,
        direction: Direction,
        by_column: bool,
    ) -> Sheet<'_> {
        const HEADER: [&str; 4] = ["source", "target", "kind", "effect"];
        if column.is_none() && !by_column {
            let name = |id| self.snapshot.full_name(id).into();
            let links = self.table_lineage(object, direction).into_iter();
            return Sheet::new(
                &HEADER[..3],
                links.map(move |it| vec![name(it.source), name(it.target), it.kind.keyword().into()]),
            );
        }
        let cells = |link: ColumnLink| {
            vec![
                link.source.to_string().into(),
                link.target.to_string().into(),
                link.kind.keyword().into(),
                link.effect.keyword().into(),
            ]
        };
        Sheet::new(&HEADER, self.column_lineage(object, column, direction).into_iter().map(cells))
    }

    /// One link for each pair of columns, with the most that any branch lets through.
    fn links(&self, mut steps: Vec<Step>) -> Vec<ColumnLink> {
        steps.sort_by(|a, b| (&a.to, &a.from).cmp(&(&b.to, &b.from)));
        let link = |pair: &[Step]| ColumnLink {
            source: self.column_ref(&pair[0].from),
            target: self.column_ref(&pair[0].to),
            kind: pair[0].edge.kind,
            effect: pair.iter().map(effect).max().unwrap_or(Effect::Unknown),
        };
        steps.chunk_by(|a, b| a.to == b.to && a.from == b.from).map(link).collect()
    }

    pub(crate) fn tables_in(&self, scope: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.snapshot.subtree(scope).map(ObjectId).filter(|&id| self.snapshot[id].kind == ObjectKind::Table)
    }

    pub(crate) fn nodes_of(&self, table: ObjectId) -> impl Iterator<Item = Node> + use<> {
        self.column_names(table).into_iter().map(move |column| Node { table, column })
    }

    /// In the table's own spelling, if it lists the column.
    pub(crate) fn node(&self, table: ObjectId, column: &str) -> Node {
        self.nodes_of(table)
            .find(|node| node.column.is(column))
            .unwrap_or_else(|| Node { table, column: column.into() })
    }

    pub(crate) fn column_ref(&self, node: &Node) -> ColumnRef {
        let table = (node.table != Flow::UNLOADED).then(|| self.object_ref(node.table));
        ColumnRef { table, column: node.column.to_string() }
    }
}

/// True for upstream.
fn ways(direction: Direction) -> impl Iterator<Item = bool> {
    [(true, Direction::Downstream), (false, Direction::Upstream)]
        .into_iter()
        .filter(move |way| way.1 != direction)
        .map(|way| way.0)
}

fn effect(step: &Step) -> Effect {
    let flow = &step.edge.flow;
    match flow.passage.kept(crate::exposure::form_of(&flow.column)) {
        _ if step.edge.kind == LineageKind::Recorded => Effect::Unknown,
        _ if flow.passage == Passage::Counted => Effect::Counted,
        Kept::Little => Effect::Masked,
        Kept::Unclear => Effect::Unknown,
        Kept::All if flow.when.depends_on_reader() => Effect::ByReader,
        Kept::All => Effect::Raw,
    }
}
