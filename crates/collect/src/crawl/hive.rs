//! The Hive metastore, which only SQL can read, object by object.

use futures_util::future::try_join3;
use grantmap_import::collection::Entry;
use grantmap_model::{
    ObjectKind, Topic,
    names::{self, HIVE_CATALOG, quote},
};

use super::{
    Crawl,
    record::{File, Scope},
};
use crate::{Error, Part, Statement, Transport, client::Ending};

impl<T: Transport> Crawl<'_, T> {
    pub(super) async fn hive(&self) -> Result<(), Error> {
        if !self.plan.has(Part::Hive) || !self.plan.wants(HIVE_CATALOG) {
            return Ok(());
        }
        let root = Scope::metastore(self.survey.is_workspace_admin());
        let catalog = root.child(ObjectKind::Catalog, HIVE_CATALOG);
        let Some(warehouse) = self.warehouse else {
            let ending = Ending::Refused("only a SQL warehouse can read it, and none was used".to_owned());
            let topics = [Topic::Schemas, Topic::CatalogGrants];
            return self.conclude(File::Sql(&Statement::HiveSchemas), &[catalog], &topics, &ending);
        };
        let ask = async |statement: Statement, scope: &Scope, topics: &[Topic], wanted: &[&str]| {
            let (rows, ending) = self.query(warehouse, &statement, wanted).await?;
            self.conclude(File::Sql(&statement), std::slice::from_ref(scope), topics, &ending).map(|()| rows)
        };
        let grants =
            async |statement, scope: &Scope| ask(statement, scope, &[scope.kind.grants_topic()], &[]).await.map(drop);

        let roots = vec![
            (Statement::HiveCatalogGrants, catalog.clone()),
            (Statement::AnyFileGrants, root.child(ObjectKind::AnyFile, "")),
            (Statement::AnonymousFunctionGrants, root.child(ObjectKind::AnonymousFunction, "")),
        ];
        self.each("Reading Hive", roots, async |(statement, scope)| grants(statement, &scope).await).await?;
        // Databricks and Spark name the one column differently.
        let schemas =
            ask(Statement::HiveSchemas, &catalog, &[Topic::Schemas, Topic::Tables], &["databaseName", "namespace"])
                .await?;
        self.each("Reading Hive", schemas, async |row: Vec<String>| {
            let schema = row.concat();
            let scope = catalog.child(ObjectKind::Schema, &quote(&schema));
            let list = Statement::HiveTables { schema: schema.clone() };
            let (tables, functions, ()) = try_join3(
                ask(list, &scope, &[Topic::Tables, Topic::Columns], &["tableName", "isTemporary"]),
                self.hive_functions(warehouse, &schema),
                grants(Statement::HiveSchemaGrants { schema: schema.clone() }, &scope),
            )
            .await?;
            let tables = tables
                .into_iter()
                .filter(|row| row[1] != "true")
                .map(|mut row| (ObjectKind::Table, row.swap_remove(0)));
            let leaves = tables.chain(functions.into_iter().map(|name| (ObjectKind::Function, name))).collect();
            self.each("Reading Hive grants", leaves, async |(kind, name): (ObjectKind, String)| {
                let (leaf, schema) = (scope.child(kind, &quote(&name)), schema.clone());
                let statement = match kind {
                    ObjectKind::Table => Statement::HiveTableGrants { schema, table: name },
                    _ => Statement::HiveFunctionGrants { schema, function: name },
                };
                grants(statement, &leaf).await
            })
            .await
        })
        .await
    }

    /// The list says nothing but their names, which their grants say again, so it is not recorded.
    async fn hive_functions(&self, warehouse: &str, schema: &str) -> Result<Vec<String>, Error> {
        let (statement, mut found) = (Statement::HiveFunctions { schema: schema.to_owned() }, Vec::new());
        let mut keep = |part: Entry| {
            let parts = part.rows.iter().filter_map(|row| row.first()?.as_deref()).map(names::split);
            // One without a schema is temporary.
            found.extend(parts.filter(|parts| parts.len() > 1).filter_map(|mut parts| parts.pop()));
            Ok(())
        };
        let ending = self.client.run(warehouse, &statement, &mut keep).await?;
        self.conclude(File::Sql(&statement), &[], &[], &ending).map(|()| found)
    }
}
