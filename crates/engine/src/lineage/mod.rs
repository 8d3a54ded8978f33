//! Where data comes from: definitions merged with recorded lineage.
//!
//! Links between tables are found for the whole estate on first use. A table's columns are traced only when asked for.

mod answers;
mod columns;

use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;
use grantmap_model::{AttributeKey, LinkKind, ObjectId, ObjectKind};
use grantmap_sql::Analyzer;

pub use self::answers::{ColumnLink, ColumnRef, Direction, Effect, TableLink};
pub(crate) use self::columns::{Node, Step, carries};
use crate::Engine;

keywords! {
    LineageKind {
        /// A view's query, run each time that the view is read.
        View = "view",
        /// The query that made or filled a table or a materialized view.
        Copy = "copy",
        /// The workspace saw data flow.
        Recorded = "recorded",
        /// A mask returns the value of another column.
        Mask = "mask",
    }
}

#[derive(Debug, Default)]
pub(crate) struct Lineage {
    fed: HashMap<ObjectId, Fed>,
    targets: HashMap<ObjectId, Vec<(ObjectId, LineageKind)>>,
    analyzer: Mutex<Analyzer>,
}

/// A table or view into which data flows.
#[derive(Debug)]
struct Fed {
    sources: Vec<(ObjectId, LineageKind)>,
    columns: OnceLock<Box<columns::Traced>>,
}

impl Engine {
    fn lineage(&self) -> &Lineage {
        self.lineage.get_or_init(|| {
            let mut lineage = Lineage::default();
            for id in self.snapshot.object_ids().filter(|&id| self.is_fed(id)) {
                let sources = self.find_sources(id);
                sources.iter().for_each(|&(source, kind)| lineage.targets.entry(source).or_default().push((id, kind)));
                lineage.fed.insert(id, Fed { sources, columns: OnceLock::new() });
            }
            lineage
        })
    }

    pub(crate) fn is_fed(&self, id: ObjectId) -> bool {
        let object = &self.snapshot[id];
        object.kind == ObjectKind::Table
            && (self.has_query(id)
                || !object.details().links.is_empty()
                || object.details().guards.iter().any(|guard| !guard.column.is_empty() && !guard.arguments.is_empty()))
    }

    pub(crate) fn has_query(&self, id: ObjectId) -> bool {
        self.snapshot[id].queries().next().is_some()
    }

    /// A view that stores nothing.
    pub(crate) fn is_live_view(&self, id: ObjectId) -> bool {
        self.snapshot.is_view(id) && self.snapshot.attribute(id, AttributeKey::Type) != "MATERIALIZED_VIEW"
    }

    fn query_kind(&self, id: ObjectId) -> LineageKind {
        if self.is_live_view(id) { LineageKind::View } else { LineageKind::Copy }
    }

    fn find_sources(&self, id: ObjectId) -> Vec<(ObjectId, LineageKind)> {
        let links = self.snapshot[id].details().links.iter().filter(|link| link.kind == LinkKind::Lineage);
        let mut sources: Vec<_> = links.map(|link| (link.source, LineageKind::Recorded)).collect();
        let read = self.sources(id);
        let through_functions = read.possible.into_iter().filter(|_| self.has_query(id));
        sources.extend(read.named.into_iter().chain(through_functions).map(|source| (source, self.query_kind(id))));
        sources.sort_unstable();
        sources.dedup_by_key(|source| source.0);
        sources
    }

    /// What feeds a table or view directly, in tree order.
    pub fn lineage_sources(&self, table: ObjectId) -> &[(ObjectId, LineageKind)] {
        self.lineage().fed.get(&table).map_or(&[], |fed| &fed.sources)
    }

    /// What a table or view feeds directly, in tree order.
    pub fn lineage_targets(&self, table: ObjectId) -> &[(ObjectId, LineageKind)] {
        self.lineage().targets.get(&table).map_or(&[], |targets| targets)
    }

    pub(crate) fn with_analyzer<T>(&self, work: impl FnOnce(&mut Analyzer) -> T) -> T {
        work(&mut self.lineage().analyzer.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}
