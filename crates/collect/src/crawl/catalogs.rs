//! Unity Catalog: which workspace reads each catalog, and the crawl by REST.

use std::cell::RefCell;

use futures_util::future::{try_join_all, try_join3};
use grantmap_model::{ObjectKind, Topic};
use serde_json::Value;

use super::{
    Crawl,
    record::{File, Scope},
};
use crate::{
    Endpoint, Error, Part, Transport,
    client::{Ending, id, items, text},
};

pub(super) async fn collect<T: Transport>(crawls: &[Crawl<'_, T>]) -> Result<(), Error> {
    let Some(first) = crawls.first().filter(|crawl| crawl.plan.has(Part::Catalogs)) else { return Ok(()) };
    let workspace_ids = try_join_all(crawls.iter().map(Crawl::assignment)).await?;
    first.metastore().await?;

    let mut listed: Vec<(&Crawl<T>, &Value)> = Vec::new();
    for crawl in crawls {
        let is_new = |catalog: &&Value| listed.iter().all(|(_, known)| known["name"] != catalog["name"]);
        let new: Vec<_> = crawl.survey.catalog_items().filter(is_new).collect();
        if !new.is_empty() {
            crawl.write_reply(Endpoint::Catalogs, serde_json::json!({ "catalogs": new }))?;
        }
        listed.extend(new.into_iter().map(|catalog| (crawl, catalog)));
    }
    first.conclude(
        File::Api(Endpoint::Catalogs),
        &[first.root()],
        &[Topic::Catalogs],
        &first.survey.catalogs_ending,
    )?;

    let shares = RefCell::new(vec![Vec::new(); crawls.len()]);
    listed.retain(|(_, catalog)| first.plan.wants(text(catalog, "name")));
    first
        .each("Reading catalogs", listed, async |(lister, catalog)| {
            let scope_for = |crawl: &Crawl<T>| crawl.scope_of(&crawl.root(), ObjectKind::Catalog, catalog);
            let bindings = lister.bindings(&scope_for(lister), catalog).await?;
            // From a workspace that it is not bound to, a catalog looks empty even to its owner (UC-47).
            let is_bound = |at: usize| {
                bindings
                    .as_ref()
                    .is_none_or(|all| all.iter().any(|binding| id(binding, "workspace_id") == workspace_ids[at]))
            };
            let reader =
                (0..crawls.len()).min_by_key(|&at| (!is_bound(at), !scope_for(&crawls[at]).sees_all)).unwrap_or(0);
            let mut scope = scope_for(&crawls[reader]);
            scope.sees_all &= is_bound(reader);
            shares.borrow_mut()[reader].push(scope);
            Ok(())
        })
        .await?;
    try_join_all(crawls.iter().zip(shares.take()).map(|(crawl, catalogs)| crawl.catalogs(catalogs))).await.map(drop)
}

impl<T: Transport> Crawl<'_, T> {
    pub(super) fn root(&self) -> Scope {
        Scope::metastore(self.survey.is_metastore_admin())
    }

    /// Gives the workspace's id.
    async fn assignment(&self) -> Result<String, Error> {
        let mut found = String::new();
        self.get(Endpoint::Assignment, &[], (&Scope::metastore(true), &[]), |reply| found = id(reply, "workspace_id"))
            .await?;
        Ok(found)
    }

    async fn metastore(&self) -> Result<(), Error> {
        self.write_reply(Endpoint::Metastore, self.survey.metastore.clone())?;
        self.conclude(File::Api(Endpoint::Metastore), &[], &[], &self.survey.metastore_ending)?;
        if self.survey.metastore_ending == Ending::Whole {
            self.grants(&self.root()).await?;
            self.policies(&self.root()).await?;
        }
        Ok(())
    }

    async fn catalogs(&self, mut catalogs: Vec<Scope>) -> Result<(), Error> {
        if catalogs.is_empty() {
            return Ok(());
        }
        catalogs.sort_by(|a, b| a.name.cmp(&b.name));
        let objects = async {
            let left = self.in_bulk(&catalogs).await?;
            self.each("Reading catalogs", left, async |catalog| self.catalog(&catalog).await).await
        };
        try_join3(objects, self.models(&catalogs), self.lineage(&catalogs)).await.map(drop)
    }

    /// They are not in `information_schema`.
    async fn models(&self, catalogs: &[Scope]) -> Result<(), Error> {
        let mut models = Vec::new();
        let keep_ours = |page: &mut Value| {
            page["registered_models"].as_array_mut().into_iter().for_each(|all| {
                all.retain(|model| {
                    let Some(catalog) = catalogs.iter().find(|it| it.name == text(model, "catalog_name")) else {
                        return false;
                    };
                    let schema = catalog.child(ObjectKind::Schema, text(model, "schema_name"));
                    models.push(self.scope_of(&schema, ObjectKind::Function, model));
                    true
                });
            });
        };
        self.get(Endpoint::Models, &[], (&self.root(), &[]), keep_ours).await?;
        self.each("Reading grants", models, async |model| self.grants(&model).await).await
    }

    async fn catalog(&self, catalog: &Scope) -> Result<(), Error> {
        let names = [&*catalog.name];
        let list = self.list(Endpoint::Schemas, &names, "schemas", (catalog, &[Topic::Schemas, Topic::Tables]));
        let ((mut schemas, _), ..) = try_join3(list, self.grants(catalog), self.governance(catalog, true)).await?;
        schemas.retain(|schema| text(schema, "name") != "information_schema");
        self.each("Reading schemas", schemas, async |listed| {
            let schema = self.scope_of(catalog, ObjectKind::Schema, &listed);
            let names = [&*catalog.name, text(&listed, "name")];
            try_join3(self.contents(&schema, &names), self.grants(&schema), self.governance(&schema, true))
                .await
                .map(drop)
        })
        .await
    }

    async fn contents(&self, schema: &Scope, names: &[&str]) -> Result<(), Error> {
        const OF_TABLES: &[Topic] = &[Topic::Tables, Topic::Columns, Topic::ColumnMasks, Topic::RowFilters];
        let lists = [
            (Endpoint::Tables, "tables", ObjectKind::Table, OF_TABLES),
            (Endpoint::Volumes, "volumes", ObjectKind::Volume, &[]),
            (Endpoint::Functions, "functions", ObjectKind::Function, &[]),
        ];
        let found = try_join_all(lists.map(async |(endpoint, key, kind, topics)| {
            let mut leaves = Vec::new();
            let leaf = |listed: &Value| Leaf {
                scope: self.scope_of(schema, kind, listed),
                is_view: text(listed, "table_type").ends_with("VIEW"),
                columns: (items(listed, "columns").iter().filter(|_| self.plan.has(Part::TableDetails)))
                    .map(|column| text(column, "name").to_owned())
                    .collect(),
            };
            self.get(endpoint, names, (schema, topics), |page| leaves.extend(items(page, key).iter().map(leaf)))
                .await?;
            Ok::<_, Error>(leaves)
        }))
        .await?;
        self.each("Reading grants", found.into_iter().flatten().collect(), async |leaf: Leaf| {
            self.grants(&leaf.scope).await?;
            self.details(&leaf, true).await
        })
        .await
    }

    /// What takes calls of its own for each table.
    pub(super) async fn details(&self, leaf: &Leaf, with_tags: bool) -> Result<(), Error> {
        // Only this call tells what a view reads from, and `information_schema` shows its text to its owner alone.
        if leaf.is_view && self.plan.has(Part::Governance) {
            self.get(Endpoint::Table, &[&leaf.scope.name], (&leaf.scope, &[]), |_| ()).await?;
        }
        if self.plan.has(Part::TableDetails) && leaf.scope.kind != ObjectKind::Function {
            self.governance(&leaf.scope, with_tags).await?;
            for column in leaf.columns.iter().filter(|_| with_tags) {
                self.tags("columns", &format!("{}.{column}", leaf.scope.name), &leaf.scope).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn governance(&self, scope: &Scope, with_tags: bool) -> Result<(), Error> {
        if with_tags {
            self.tags(&format!("{}s", scope.api_type()), &scope.name, scope).await?;
        }
        if scope.kind == ObjectKind::Volume { Ok(()) } else { self.policies(scope).await }
    }

    async fn tags(&self, entity: &str, name: &str, scope: &Scope) -> Result<(), Error> {
        self.attached(Endpoint::Tags, &[entity, name], scope, Topic::Tags).await
    }

    async fn policies(&self, scope: &Scope) -> Result<(), Error> {
        self.attached(Endpoint::Policies, &[scope.kind.keyword(), self.api_name(scope)], scope, Topic::Policies).await
    }

    async fn attached(&self, endpoint: Endpoint, names: &[&str], scope: &Scope, topic: Topic) -> Result<(), Error> {
        if !self.plan.has(Part::Governance) && !self.plan.has(Part::TableDetails) {
            return Ok(());
        }
        let ending = self.get(endpoint, names, (scope, &[]), |_| ()).await?;
        let ending = match ending {
            Ending::Whole if !self.plan.has(Part::TableDetails) => Ending::Short(String::new()),
            _ => ending,
        };
        // The reply is about this object alone. What is beneath it is whole only if that is asked as well.
        let entry =
            grantmap_import::collection::Entry { covers: vec![scope.cover(&[topic], &ending)], ..Default::default() };
        self.write(File::Api(endpoint), &entry)
    }
}

/// A table, volume or function.
pub(super) struct Leaf {
    pub scope: Scope,
    pub is_view: bool,
    pub columns: Vec<String>,
}
