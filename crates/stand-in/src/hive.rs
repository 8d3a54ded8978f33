//! `SHOW` statements on the Hive metastore.

use grantmap_model::{AttributeKey::*, ObjectId, ObjectKind, names};

use crate::{
    SECRET,
    statements::{Table, row},
    workspace::Workspace,
};

impl Workspace {
    /// `text` is what follows `SHOW`.
    pub fn show(&self, text: &str) -> Option<Table> {
        let find =
            |kind, name: &str| self.find(kind, &[vec![names::HIVE_CATALOG.to_owned()], names::split(name)].concat());
        let catalog = self.facts.child(ObjectId::METASTORE, ObjectKind::Catalog, names::HIVE_CATALOG);
        let list = |header: &str, ids: Vec<ObjectId>, cells: &dyn Fn(ObjectId) -> Vec<String>| {
            (header.to_owned(), ids.into_iter().map(|id| cells(id).into_iter().map(Some).collect()).collect())
        };
        if text.starts_with("DATABASES") {
            let schemas = catalog.map_or_default(|catalog| self.children(catalog, ObjectKind::Schema));
            return Some(list("databaseName", schemas, &|id| vec![self.name(id).to_owned()]));
        }
        if let Some(schema) = text.strip_prefix("USER FUNCTIONS IN ") {
            let functions = self.children(find(ObjectKind::Schema, schema)?, ObjectKind::Function);
            return Some(list("function", functions, &|id| vec![self.facts.full_name(id)]));
        }
        if let Some(rest) = text.strip_prefix("TABLE EXTENDED IN ") {
            let schema = find(ObjectKind::Schema, rest.strip_suffix(" LIKE '*'")?)?;
            let cells = |id| {
                vec![self.name(schema).to_owned(), self.name(id).to_owned(), "false".to_owned(), self.information(id)]
            };
            return Some(list(
                "database tableName isTemporary information",
                self.children(schema, ObjectKind::Table),
                &cells,
            ));
        }
        let object = match text.strip_prefix("GRANTS ON ")?.split_once(' ')? {
            ("CATALOG", _) => catalog,
            ("ANY", _) => self.children(ObjectId::METASTORE, ObjectKind::AnyFile).pop(),
            ("ANONYMOUS", _) => self.children(ObjectId::METASTORE, ObjectKind::AnonymousFunction).pop(),
            (kind, name) => Some(find(grantmap_import::object_kind(kind)?, name)?),
        };
        Some(self.hive_grants(object))
    }

    /// With the rows of the object's schema and catalog, as Databricks prints them.
    fn hive_grants(&self, object: Option<ObjectId>) -> Table {
        let mut rows = Vec::new();
        for id in object.into_iter().flat_map(|id| self.facts.lineal(id)).filter(|&id| id != ObjectId::METASTORE) {
            let quoted =
                || self.facts.path(id)[1..].iter().map(|part| names::quote(part)).collect::<Vec<_>>().join(".");
            let (kind, key) = match self.facts[id].kind {
                ObjectKind::Catalog => ("CATALOG$", String::new()),
                ObjectKind::Schema => ("DATABASE", self.name(id).to_owned()),
                kind => (kind.keyword(), quoted()),
            };
            for grant in &self.facts[id].grants {
                if self.settings.is_admin || self.facts[grant.principal] == self.settings.caller {
                    rows.push(row([&self.facts[grant.principal], &self.facts[grant.privilege], kind, &key]));
                }
            }
        }
        ("Principal ActionType ObjectType ObjectKey".to_owned(), rows)
    }

    fn information(&self, table: ObjectId) -> String {
        let schema = self.name(self.facts[table].parent);
        let mut text = format!("Catalog: {}\nDatabase: {schema}\nTable: {}\n", names::HIVE_CATALOG, self.name(table));
        let keys = [
            ("Owner", Owner),
            ("Type", Type),
            ("Provider", Format),
            ("Comment", Comment),
            ("View Text", Definition),
            ("Location", Location),
        ];
        for (key, value) in keys.into_iter().filter_map(|(key, attribute)| Some((key, self.text(table, attribute)?))) {
            text += &format!("{key}: {value}\n");
        }
        text += &format!("Storage Properties: [url=jdbc:mysql://db.example.com/?key={SECRET}]\nSchema: root\n");
        for column in &self.facts[table].columns {
            text +=
                &format!(" |-- {}: {} (nullable = true)\n", &self.facts[column.name], &self.facts[column.data_type]);
        }
        text
    }
}
