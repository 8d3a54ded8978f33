//! Stand-ins for the catalog and schema that one source does not name.

use std::collections::BTreeSet;

use grantmap_model::{Builder, ObjectId, ObjectKind, Origin, names};

use crate::Answer;

pub struct Draft {
    pub origin: Origin,
    /// The source is spelt as only Hive's table ACLs are.
    pub implies_hive: bool,
    /// Catalogs that the source mentions in passing.
    pub hints: BTreeSet<String>,
    /// Holds the schemas that are named.
    pub(super) catalog: Option<ObjectId>,
    /// A stand-in schema for each named catalog, and one for `None`.
    pub(super) schemas: Vec<(Option<ObjectId>, ObjectId)>,
    /// All that is in the stand-ins, and they themselves, parents first.
    pub(super) objects: Vec<ObjectId>,
    first: Option<ObjectId>,
    given_catalog: String,
    given_schema: String,
}

impl Draft {
    pub fn new(origin: Origin, answer: &Answer) -> Self {
        let mut parts = answer.schema.as_deref().map_or_default(names::split);
        let given_schema = parts.pop().unwrap_or_default();
        let given_catalog = parts.pop().or_else(|| Some(answer.catalog.as_ref()?.trim_matches('`').to_owned()));
        Self {
            origin,
            implies_hive: false,
            hints: BTreeSet::new(),
            catalog: None,
            schemas: Vec::new(),
            objects: Vec::new(),
            first: None,
            given_catalog: given_catalog.unwrap_or_default(),
            given_schema,
        }
    }

    /// The schema with these names, either of which may be missing.
    #[inline]
    pub fn schema(&mut self, builder: &mut Builder, catalog: &str, schema: &str) -> ObjectId {
        let catalog = if catalog.is_empty() { &self.given_catalog } else { catalog };
        let schema = if schema.is_empty() { &self.given_schema } else { schema };
        let catalog = (!catalog.is_empty()).then(|| builder.catalog(catalog));
        let mut stand_in = |builder: &mut Builder, parent, kind| {
            let id = builder.draft(parent, kind);
            self.first.get_or_insert(id);
            id
        };
        if !schema.is_empty() {
            let new_catalog = || stand_in(builder, ObjectId::METASTORE, ObjectKind::Catalog);
            let catalog = catalog.unwrap_or_else(|| *self.catalog.get_or_insert_with(new_catalog));
            return builder.object(catalog, ObjectKind::Schema, schema);
        }
        if let Some(&(_, id)) = self.schemas.iter().find(|&&(parent, _)| parent == catalog) {
            return id;
        }
        let parent = catalog.unwrap_or_else(|| stand_in(builder, ObjectId::METASTORE, ObjectKind::Catalog));
        let id = stand_in(builder, parent, ObjectKind::Schema);
        self.schemas.push((catalog, id));
        id
    }

    /// Whether the object is a stand-in or inside one.
    pub fn holds(&self, builder: &Builder, id: ObjectId) -> bool {
        let is_stand_in = |id: ObjectId| {
            matches!(builder[id].kind, ObjectKind::Catalog | ObjectKind::Schema) && builder[id].name.is_empty()
        };
        self.first.is_some_and(|first| builder.lineal(id).any(|id| id >= first && is_stand_in(id)))
    }

    /// Once its source has been read. `None` if that named everything.
    pub(super) fn closed(mut self, builder: &Builder) -> Option<Self> {
        let newer = builder.object_ids().skip(self.first?.index());
        self.objects = newer.filter(|&id| self.holds(builder, id)).collect();
        Some(self)
    }
}
