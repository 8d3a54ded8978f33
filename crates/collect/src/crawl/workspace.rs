//! Secret scopes, compute and the other workspace objects, each with its permissions.

use super::{Crawl, record::Scope};
use crate::{
    Endpoint, Error, Part, Transport,
    client::{id, text},
};

/// The list, the key of its items, the key of an item's id, and the type by which its permissions are asked for.
const OBJECTS: [(Endpoint, &str, &str, &str); 8] = [
    (Endpoint::Clusters, "clusters", "cluster_id", "clusters"),
    (Endpoint::ClusterPolicies, "policies", "policy_id", "cluster-policies"),
    (Endpoint::InstancePools, "instance_pools", "instance_pool_id", "instance-pools"),
    (Endpoint::Warehouses, "warehouses", "id", "warehouses"),
    (Endpoint::Jobs, "jobs", "job_id", "jobs"),
    (Endpoint::Pipelines, "statuses", "pipeline_id", "pipelines"),
    (Endpoint::ServingEndpoints, "endpoints", "id", "serving-endpoints"),
    (Endpoint::Dashboards, "dashboards", "dashboard_id", "dashboards"),
];

impl<T: Transport> Crawl<'_, T> {
    pub(super) async fn workspace_objects(&self) -> Result<(), Error> {
        let workspace = Scope::metastore(self.survey.is_workspace_admin());
        let named = |name: &str| Scope { name: name.to_owned(), ..workspace.clone() };
        if self.plan.has(Part::Secrets) {
            let (scopes, _) = self.list(Endpoint::SecretScopes, &[], "scopes", (&workspace, &[])).await?;
            self.each("Reading secret scopes", scopes, async |scope| {
                let name = text(&scope, "name");
                self.get(Endpoint::SecretAcls, &[name], (&named(name), &[]), |reply| reply["scope"] = name.into())
                    .await
                    .map(drop)
            })
            .await?;
        }
        if !self.plan.has(Part::Compute) {
            return Ok(());
        }
        for endpoint in [Endpoint::InstanceProfiles, Endpoint::WarehouseSettings] {
            self.get(endpoint, &[], (&workspace, &[]), |_| ()).await?;
        }
        self.each("Reading compute", OBJECTS.into(), async |(endpoint, key, id_key, kind)| {
            let (all, _) = self.list(endpoint, &[], key, (&workspace, &[])).await?;
            self.each("Reading permissions", all, async |listed| {
                let id = id(&listed, id_key);
                let scope = named(&format!("{kind}/{id}"));
                // The list does not say whom a job runs as.
                if endpoint == Endpoint::Jobs {
                    self.get(Endpoint::Job, &[&id], (&scope, &[]), |_| ()).await?;
                }
                self.get(Endpoint::Permissions, &[kind, &id], (&scope, &[]), |_| ()).await.map(drop)
            })
            .await
        })
        .await
    }
}
