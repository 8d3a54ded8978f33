//! The columns at which sensitive data starts. A column that lineage explains is a copy and not a source.

use std::sync::OnceLock;

use foldhash::HashSet;
use grantmap_model::{AttributeKey, Column, ObjectId, Sym};
use grantmap_sql::{Flow, Form, Kept};
use serde::{Deserialize, Serialize};

use super::form_of;
use crate::{
    ColumnRef, Engine, LineageKind,
    lineage::{Node, Step, carries},
    unfold,
};

keywords! {
    /// Why a column counts as sensitive, surest first.
    Basis {
        Tagged = "tagged",
        /// Someone gave it a mask.
        Masked = "masked",
        /// Only its name suggests it.
        Suspected = "suspected",
        /// Nothing is known of it, so it cannot be called safe.
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sensitivity {
    pub basis: Basis,
    /// "tagged pii = email", "suspected by its name"
    pub why: String,
    /// The column itself, or the one upstream that it comes from.
    pub source: ColumnRef,
}

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub node: Node,
    pub basis: Basis,
    pub form: Option<Form>,
    /// It is computed from columns that are not sensitive, so masks on the way into it count.
    pub is_computed: bool,
}

impl Engine {
    pub(super) fn all_sources(&self) -> &[Source] {
        self.exposures.sources.get_or_init(|| {
            let candidates = self.tables_in(ObjectId::METASTORE).flat_map(|table| self.candidates(table));
            candidates
                .filter_map(|node| self.source_at(&node))
                .filter(|source| source.basis != Basis::Unknown)
                .collect()
        })
    }

    /// The sources in the scope and upstream of it. Short of the whole estate, those of unknown content are included.
    pub(super) fn sources_reaching(&self, scope: ObjectId) -> Vec<Source> {
        if scope == ObjectId::METASTORE {
            return self.all_sources().to_vec();
        }
        let (mut nodes, mut walked) = (Vec::new(), HashSet::default());
        for table in self.tables_in(scope) {
            nodes.extend(self.candidates(table));
            if self.snapshot[table].columns.is_empty() || self.snapshot.is_view(table) || self.is_fed(table) {
                for node in self.nodes_of(table) {
                    nodes.extend(self.walk_up(&node, &mut walked, carries).into_iter().map(|step| step.from));
                    nodes.push(node);
                }
            }
        }
        let mut seen = HashSet::default();
        nodes.iter().filter(|&node| seen.insert(node)).filter_map(|node| self.source_at(node)).collect()
    }

    /// The columns worth a closer look.
    pub(super) fn candidates(&self, table: ObjectId) -> Vec<Node> {
        let object = &self.snapshot[table];
        let named = object.columns.iter().filter(|column| self.is_suspect(column)).map(|column| column.name);
        let marked = object
            .details()
            .tags
            .iter()
            .map(|tag| tag.column)
            .chain(object.details().guards.iter().map(|it| it.column));
        let names = named.chain(marked).filter(|name| !name.is_empty());
        let mut nodes: Vec<Node> = names.map(|name| Node { table, column: self.snapshot[name].into() }).collect();
        if object.columns.is_empty() {
            nodes.extend(self.has_query(table).then(|| self.nodes_of(table)).into_iter().flatten());
            // What reads the table may name columns that nothing lists.
            let read = self.lineage_targets(table).iter().flat_map(|target| self.nodes_of(target.0));
            nodes.extend(
                read.flat_map(|node| self.steps_into(&node)).map(|step| step.from).filter(|it| it.table == table),
            );
        }
        nodes.sort();
        nodes.dedup();
        nodes
    }

    /// By its own name, or by that of a field in it.
    fn is_suspect(&self, column: &Column) -> bool {
        let verdicts = self.exposures.suspects.get_or_init(|| vec![OnceLock::new(); self.snapshot.strings.count()]);
        let suspects = |name: &str| self.exposures.settings.suspects(name);
        let judge = |text: &str| {
            if text.contains('<') { unfold(text).iter().any(|field| suspects(&field.name)) } else { suspects(text) }
        };
        let verdict = |text: Sym| *verdicts[text.index()].get_or_init(|| judge(&self.snapshot[text]));
        (verdict(column.name) || verdict(column.data_type)) && self.snapshot[column.data_type] != *"boolean"
    }

    fn recorded_column(&self, node: &Node) -> Option<&Column> {
        self.snapshot[node.table].columns.iter().find(|column| node.column.is(&self.snapshot[column.name]))
    }

    pub(super) fn data_type(&self, node: &Node) -> &str {
        self.recorded_column(node).map_or("", |column| &self.snapshot[column.data_type])
    }

    /// The column's own tags that speak of sensitivity: whether it is sensitive, the key and the value.
    fn telling_tags(&self, node: &Node) -> impl Iterator<Item = (bool, &str, &str)> {
        let tags = self.snapshot[node.table].details().tags.iter();
        tags.filter(|tag| node.column.is(&self.snapshot[tag.column])).filter_map(|tag| {
            let (key, value) = (&self.snapshot[tag.key], &self.snapshot[tag.value]);
            Some((self.exposures.settings.tag_says(key, value)?, key, value))
        })
    }

    /// What the column's own tags, mask and name say.
    fn basis_of(&self, node: &Node) -> Option<Basis> {
        let by_name = || self.exposures.settings.suspects(&node.column);
        match self.telling_tags(node).map(|tag| tag.0).max() {
            Some(true) => Some(Basis::Tagged),
            _ if self.has_mask(node) => Some(Basis::Masked),
            None if self.recorded_column(node).map_or_else(by_name, |column| self.is_suspect(column)) => {
                Some(Basis::Suspected)
            }
            _ => None,
        }
    }

    pub(super) fn source_at(&self, node: &Node) -> Option<Source> {
        if node.table == Flow::UNLOADED {
            return None;
        }
        let source = |basis, is_computed| {
            let hinted = || self.telling_tags(node).find_map(|(_, key, value)| form_of(value).or(form_of(key)));
            Some(Source { node: node.clone(), basis, form: form_of(&node.column).or_else(hinted), is_computed })
        };
        let mut inflow = self.steps_into(node);
        inflow.retain(|step| matches!(step.edge.kind, LineageKind::View | LineageKind::Copy));
        let reads_unloaded = inflow.iter().any(|step| step.from.table == Flow::UNLOADED && carries(step));
        let doubt =
            || if reads_unloaded || self.is_undescribed(node) { source(Basis::Unknown, reads_unloaded) } else { None };
        let Some(basis) = self.basis_of(node) else { return doubt() };

        let is_view = self.snapshot.is_view(node.table);
        if basis == Basis::Masked || (basis == Basis::Tagged && !is_view) {
            return source(basis, false);
        }
        if inflow.is_empty() {
            let is_constant = is_view && self.has_query(node.table) && !self.lineage_sources(node.table).is_empty();
            return if is_constant { None } else { source(basis, false) };
        }
        // The nearest columns nearly always settle it.
        let is_marked =
            |step: &Step| carries(step) && step.from.table != Flow::UNLOADED && self.basis_of(&step.from).is_some();
        if inflow.iter().any(|step| !self.is_fed(step.from.table) && is_marked(step)) {
            return doubt();
        }
        let upstream = self.walk_up(node, &mut HashSet::default(), carries);
        if upstream.iter().any(|step| step.from == *node) {
            return source(basis, false);
        }
        let holds_values = inflow.iter().any(|step| step.edge.flow.passage.kept(form_of(&node.column)) != Kept::Little);
        if holds_values && !upstream.iter().any(is_marked) { source(basis, true) } else { doubt() }
    }

    /// A column of a table that is only mentioned or of a view with no query, or the columns that a table does not list.
    fn is_undescribed(&self, node: &Node) -> bool {
        let table = &self.snapshot[node.table];
        if self.has_query(node.table) {
            return node.column.is_rest() && self.steps_into(node).is_empty();
        }
        let is_only_mentioned = table.columns.is_empty() && table.attribute(AttributeKey::Type).is_empty();
        node.column.is_rest() || is_only_mentioned || self.snapshot.is_view(node.table)
    }

    /// Whether a step out of a struct takes only a plain field that is not what made the struct suspect.
    pub(super) fn picks_harmless_field(&self, source: &Source, step: &Step) -> bool {
        let settings = &self.exposures.settings;
        let Some(field) = step.edge.flow.field.as_ref().filter(|_| step.from == source.node) else { return false };
        let holds_others =
            |data_type: &str| ["struct", "array", "map"].iter().any(|start| data_type.starts_with(start));
        let fields = unfold(self.data_type(&source.node));
        source.basis == Basis::Suspected
            && !settings.suspects(&source.node.column)
            && !settings.suspects(field)
            && fields.iter().filter(|it| field.is(&it.name)).map(|it| holds_others(&it.data_type)).max() == Some(false)
    }

    pub(super) fn sensitivity(&self, source: &Source) -> Sensitivity {
        let why = match (source.basis, self.telling_tags(&source.node).find(|tag| tag.0)) {
            (Basis::Unknown, _) => "of unknown content".to_owned(),
            (_, Some((_, key, ""))) => format!("tagged {key}"),
            (_, Some((_, key, value))) => format!("tagged {key} = {value}"),
            (Basis::Masked, _) => "given a mask".to_owned(),
            _ => "suspected by its name".to_owned(),
        };
        Sensitivity { basis: source.basis, why, source: self.column_ref(&source.node) }
    }
}
