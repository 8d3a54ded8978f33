//! Secret scopes, compute and the other workspace objects, each with its permissions.

use grantmap_model::{ObjectKind, Topic};
use serde_json::{Value, json};

use super::{
    Crawl,
    record::{File, Scope},
};
use crate::{
    Endpoint, Error, Part, Transport,
    client::{id, items, text},
};

struct Listing {
    endpoint: Endpoint,
    /// The keys of its items, and of an item's id.
    keys: [&'static str; 2],
    /// The type by which permissions are asked for.
    api_type: &'static str,
    kind: ObjectKind,
}

const fn listing(endpoint: Endpoint, keys: [&'static str; 2], api_type: &'static str, kind: ObjectKind) -> Listing {
    Listing { endpoint, keys, api_type, kind }
}

const LISTINGS: [Listing; 8] = [
    listing(Endpoint::Clusters, ["clusters", "cluster_id"], "clusters", ObjectKind::Cluster),
    listing(Endpoint::ClusterPolicies, ["policies", "policy_id"], "cluster-policies", ObjectKind::ClusterPolicy),
    listing(Endpoint::Warehouses, ["warehouses", "id"], "warehouses", ObjectKind::Warehouse),
    listing(Endpoint::Jobs, ["jobs", "job_id"], "jobs", ObjectKind::Job),
    listing(Endpoint::Pipelines, ["statuses", "pipeline_id"], "pipelines", ObjectKind::Pipeline),
    listing(
        Endpoint::InstancePools,
        ["instance_pools", "instance_pool_id"],
        "instance-pools",
        ObjectKind::WorkspaceItem,
    ),
    listing(Endpoint::ServingEndpoints, ["endpoints", "id"], "serving-endpoints", ObjectKind::WorkspaceItem),
    listing(Endpoint::Dashboards, ["dashboards", "dashboard_id"], "dashboards", ObjectKind::WorkspaceItem),
];

impl<T: Transport> Crawl<'_, T> {
    pub(super) async fn workspace_objects(&self) -> Result<(), Error> {
        let workspace = Scope::metastore(self.survey.is_workspace_admin());
        if self.plan.has(Part::Secrets) {
            let (scopes, _) =
                self.list(Endpoint::SecretScopes, &[], "scopes", (&workspace, &[Topic::SecretScopes])).await?;
            self.each("Reading secret scopes", scopes, async |listed| {
                let name = text(&listed, "name");
                let scope = workspace.child(ObjectKind::SecretScope, name);
                let name_it = |reply: &mut Value| reply["scope"] = name.into();
                self.get(Endpoint::SecretAcls, &[name], (&scope, &[Topic::Permissions]), name_it).await.map(drop)
            })
            .await?;
        }
        if !self.plan.has(Part::Compute) {
            return Ok(());
        }
        self.get(Endpoint::InstanceProfiles, &[], (&workspace, &[]), |_| ()).await?;
        let settings = workspace.child(ObjectKind::WorkspaceItem, "warehouse-settings");
        let with_list = |reply: &mut Value| reply["data_access_config"] = json!(items(reply, "data_access_config"));
        self.get(Endpoint::WarehouseSettings, &[], (&settings, &[Topic::Permissions]), with_list).await?;
        self.each("Reading compute", LISTINGS.into(), async |listing| self.with_permissions(&listing, &workspace).await)
            .await
    }

    async fn with_permissions(&self, listing: &Listing, workspace: &Scope) -> Result<(), Error> {
        let &Listing { endpoint, keys: [key, id_key], api_type, kind } = listing;
        let topics: &[Topic] = match kind {
            ObjectKind::Cluster => &[Topic::Clusters],
            ObjectKind::Job => &[Topic::Jobs],
            _ => &[],
        };
        let (pages, ending) = self.client.all_pages(endpoint, &[]).await?;
        let ids = pages.iter().flat_map(|page| items(page, key)).map(|listed| id(listed, id_key)).collect();
        // Of the others, nothing but their permissions bears on access.
        if !matches!(kind, ObjectKind::WorkspaceItem | ObjectKind::ClusterPolicy) {
            pages.into_iter().try_for_each(|page| self.write_reply(endpoint, page))?;
        }
        self.conclude(File::Api(endpoint), std::slice::from_ref(workspace), topics, &ending)?;
        self.each("Reading permissions", ids, async |id: String| {
            let path = format!("{api_type}/{id}");
            let scope = workspace.child(kind, if kind == ObjectKind::WorkspaceItem { &path } else { &id });
            // The list says neither whom a job runs as nor what its clusters hold.
            if kind == ObjectKind::Job {
                self.get(Endpoint::Job, &[&id], (&scope, &[]), |_| ()).await?;
            }
            let name_it = |reply: &mut Value| reply["object_id"] = path.as_str().into();
            self.get(Endpoint::Permissions, &[api_type, &id], (&scope, &[Topic::Permissions]), name_it).await.map(drop)
        })
        .await
    }
}
