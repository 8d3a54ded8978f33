//! Users, service principals and groups: the account's if the workspace passes them on, and each workspace's own.

use futures_util::future::{try_join_all, try_join3};
use grantmap_model::{Topic, names};
use serde_json::{Value, json};

use super::{Crawl, record::Scope};
use crate::{
    Endpoint, Error, Part, Transport,
    client::{Ending, id, items, text},
};

pub(super) async fn collect<T: Transport>(crawls: &[Crawl<'_, T>]) -> Result<(), Error> {
    let asking = crawls.iter().filter(|crawl| crawl.plan.has(Part::Identities));
    let mut has_account = false;
    if let Some(crawl) = asking.clone().min_by_key(|crawl| !crawl.survey.is_workspace_admin()) {
        has_account = crawl.account_identities().await?;
    }
    try_join_all(asking.map(|crawl| crawl.workspace_identities(has_account))).await.map(drop)
}

impl<T: Transport> Crawl<'_, T> {
    async fn resources(
        &self,
        endpoint: Endpoint,
        topics: &[Topic],
        sees_all: bool,
    ) -> Result<(Vec<Value>, Ending), Error> {
        let mut found = Vec::new();
        let take = |page: &mut Value| {
            for resource in page["Resources"].as_array_mut().into_iter().flatten().filter(|it| it.is_object()) {
                mark(endpoint, resource, false);
                if !sees_all {
                    // The importer takes a list of these as whole.
                    resource
                        .as_object_mut()
                        .into_iter()
                        .for_each(|it| it.retain(|key, _| key != "entitlements" && key != "roles"));
                }
                found.push(resource.clone());
            }
        };
        let ending = self.get(endpoint, &[], (&Scope::metastore(sees_all), topics), take).await?;
        Ok((found, ending))
    }

    /// Lists leave members out, or time out on them, so each group is fetched by itself.
    async fn members(&self, endpoint: Endpoint, groups: Vec<&Value>) -> Result<(), Error> {
        self.each("Reading group members", groups, async |group| {
            let scope = Scope { name: text(group, "displayName").to_owned(), ..Scope::metastore(true) };
            self.get(endpoint, &[&id(group, "id")], (&scope, &[]), |group| mark(endpoint, group, true)).await.map(drop)
        })
        .await
    }

    /// Whether every account group was read with its members.
    async fn account_identities(&self) -> Result<bool, Error> {
        let list = |endpoint| self.resources(endpoint, &[], true);
        let ((users, _), (services, _), (groups, ending)) = try_join3(
            list(Endpoint::AccountUsers),
            list(Endpoint::AccountServicePrincipals),
            list(Endpoint::AccountGroups),
        )
        .await?;
        let is_admin = |found: &Value| {
            let name = ["userName", "applicationId", "displayName"]
                .map(|key| text(found, key))
                .into_iter()
                .find(|it| !it.is_empty());
            name.is_some_and(|name| self.survey.acts_as(name))
                && items(found, "roles").iter().any(|role| text(role, "value") == "account_admin")
        };
        // Anyone else may be given a group without its members, and with no error.
        let is_account_admin = users.iter().chain(&services).chain(&groups).any(is_admin);
        if is_account_admin {
            self.members(Endpoint::AccountGroup, groups.iter().collect()).await?;
        }
        if let Some(account) = &self.survey.workspace.account_id {
            let services = services.iter().map(|service| ("servicePrincipals", id(service, "applicationId")));
            let targets = groups.iter().map(|group| ("groups", id(group, "id"))).chain(services).collect();
            self.each("Reading who manages groups", targets, async |(kind, id): (&str, String)| {
                self.get(Endpoint::RuleSet, &[account, kind, &id], (&Scope::metastore(true), &[]), |_| ())
                    .await
                    .map(drop)
            })
            .await?;
        }
        Ok(is_account_admin && ending == Ending::Whole)
    }

    async fn workspace_identities(&self, has_account_groups: bool) -> Result<(), Error> {
        let is_admin = self.survey.is_workspace_admin();
        let (_, _, (groups, _)) = try_join3(
            self.resources(Endpoint::Users, &[Topic::Users], is_admin),
            self.resources(Endpoint::ServicePrincipals, &[Topic::ServicePrincipals], is_admin),
            self.resources(Endpoint::Groups, &[Topic::Groups], is_admin),
        )
        .await?;
        let is_wanted =
            |group: &&Value| is_admin && !(has_account_groups && text(&group["meta"], "resourceType") == "Group");
        self.members(Endpoint::Group, groups.iter().filter(is_wanted).collect()).await
    }
}

/// Adds what only the call knows: whose group it is, and whether it would have shown members if there were any.
fn mark(endpoint: Endpoint, resource: &mut Value, shows_members: bool) {
    let Some(fields) = resource.as_object_mut() else { return };
    let is_built_in =
        fields.get("displayName").is_some_and(|name| name == names::WORKSPACE_USERS || name == names::WORKSPACE_ADMINS);
    match endpoint {
        Endpoint::AccountGroups | Endpoint::AccountGroup => {
            fields.extend([("meta".to_owned(), json!({ "resourceType": "Group" }))])
        }
        Endpoint::Groups | Endpoint::Group if is_built_in => {
            fields.entry("meta").or_insert(json!({ "resourceType": "WorkspaceGroup" }));
        }
        _ => {}
    }
    // Seen from its members' side a group would look whole, even where the caller is shown only some of them.
    fields.remove("groups");
    if shows_members {
        fields.entry("members").or_insert(json!([]));
    } else {
        fields.remove("members");
    }
}
