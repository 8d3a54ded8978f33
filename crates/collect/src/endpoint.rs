//! The API paths that may be read. The one that returns secret values is not among them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paging {
    /// By `next_page_token`, if the reply has one.
    Token,
    /// SCIM's `startIndex`.
    Index,
}

macro_rules! endpoints {
    ($($name:ident = $template:expr),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Endpoint {
            $($name),*
        }

        impl Endpoint {
            /// The path and query, with `{}` for each name.
            pub fn template(self) -> &'static str {
                match self {
                    $(Self::$name => $template),*
                }
            }
        }
    };
}

macro_rules! unity {
    ($rest:literal) => {
        concat!("/api/2.1/unity-catalog/", $rest)
    };
}

endpoints! {
    Me = "/api/2.0/preview/scim/v2/Me",
    Users = "/api/2.0/preview/scim/v2/Users?count=500&attributes=id,userName,displayName,active,externalId,emails,entitlements,roles",
    ServicePrincipals = "/api/2.0/preview/scim/v2/ServicePrincipals?count=500&attributes=id,applicationId,displayName,active,externalId,entitlements,roles",
    Groups = "/api/2.0/preview/scim/v2/Groups?count=500&attributes=id,displayName,externalId,meta,entitlements,roles",
    Group = "/api/2.0/preview/scim/v2/Groups/{}?attributes=id,displayName,externalId,meta,members",
    AccountUsers = "/api/2.0/account/scim/v2/Users?count=500&attributes=id,userName,displayName,active,externalId,emails,roles",
    AccountServicePrincipals = "/api/2.0/account/scim/v2/ServicePrincipals?count=500&attributes=id,applicationId,displayName,active,externalId,roles",
    AccountGroups = "/api/2.0/account/scim/v2/Groups?count=500&attributes=id,displayName,externalId,roles",
    AccountGroup = "/api/2.0/account/scim/v2/Groups/{}",
    RuleSet = "/api/2.0/preview/accounts/access-control/rule-sets?etag=&name=accounts/{}/{}/{}/ruleSets/default",

    Metastore = unity!("metastore_summary"),
    Assignment = unity!("current-metastore-assignment"),
    Catalogs = unity!("catalogs?max_results=0&include_browse=true&include_unbound=true"),
    Schemas = unity!("schemas?max_results=0&include_browse=true&catalog_name={}"),
    Tables = unity!("tables?max_results=0&include_browse=true&omit_properties=true&catalog_name={}&schema_name={}"),
    Table = unity!("tables/{}?include_browse=true"),
    Volumes = unity!("volumes?max_results=0&include_browse=true&catalog_name={}&schema_name={}"),
    Functions = unity!("functions?max_results=0&include_browse=true&catalog_name={}&schema_name={}"),
    Models = unity!("models?max_results=0&include_browse=true"),
    Grants = unity!("permissions/{}/{}?max_results=0"),
    Bindings = unity!("bindings/{}/{}?max_results=0"),
    Policies = unity!("policies/{}/{}?max_results=0"),
    Tags = unity!("entity-tag-assignments/{}/{}/tags"),
    ExternalLocations = unity!("external-locations?max_results=0&include_browse=true&include_unbound=true"),
    StorageCredentials = unity!("storage-credentials?max_results=0&include_unbound=true"),
    ServiceCredentials = unity!("credentials?max_results=0&purpose=SERVICE&include_unbound=true"),
    Connections = unity!("connections?max_results=0"),
    Shares = unity!("shares?max_results=0"),
    Share = unity!("shares/{}?include_shared_data=true"),
    ShareGrants = unity!("shares/{}/permissions?max_results=0"),
    Recipients = unity!("recipients?max_results=0"),

    SecretScopes = "/api/2.0/secrets/scopes/list",
    SecretAcls = "/api/2.0/secrets/acls/list?scope={}",
    Clusters = "/api/2.1/clusters/list?page_size=100",
    ClusterPolicies = "/api/2.0/policies/clusters/list",
    InstancePools = "/api/2.0/instance-pools/list",
    InstanceProfiles = "/api/2.0/instance-profiles/list",
    Warehouses = "/api/2.0/sql/warehouses",
    WarehouseSettings = "/api/2.0/sql/config/warehouses",
    Jobs = "/api/2.2/jobs/list?limit=100",
    Job = "/api/2.2/jobs/get?job_id={}",
    Pipelines = "/api/2.0/pipelines?max_results=100",
    ServingEndpoints = "/api/2.0/serving-endpoints",
    Dashboards = "/api/2.0/lakeview/dashboards?page_size=100",
    Permissions = "/api/2.0/permissions/{}/{}",
}

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// One segment of a path, or one value of a query.
fn escape(name: &str) -> Result<String, Error> {
    if matches!(name, "" | "." | "..") {
        return Err(Error::NotAllowed(format!("\"{name}\" is not a name")));
    }
    Ok(utf8_percent_encode(name, ESCAPED).to_string())
}

impl Endpoint {
    pub fn path(self, names: &[String], page: Option<&str>) -> Result<String, Error> {
        let mut pieces = self.template().split("{}");
        let mut path = pieces.next().unwrap_or_default().to_owned();
        if pieces.clone().count() != names.len() {
            return Err(Error::NotAllowed(format!("{} takes another number of names", self.template())));
        }
        for (name, piece) in names.iter().zip(pieces) {
            // A server that decodes before it routes would take a slash for the start of another path.
            if !path.contains('?') && name.contains(['/', '\\']) && name.split(['/', '\\']).any(|part| part == "..") {
                return Err(Error::NotAllowed(format!("\"{name}\" is not a name")));
            }
            path = path + &escape(name)? + piece;
        }
        if let Some(page) = page {
            let key = if self.paging() == Paging::Index { "startIndex" } else { "page_token" };
            path = format!("{path}{}{key}={}", if path.contains('?') { '&' } else { '?' }, escape(page)?);
        }
        Ok(path)
    }

    pub(crate) fn paging(self) -> Paging {
        if self.template().contains("?count=") { Paging::Index } else { Paging::Token }
    }

    /// Whether the reply is about one workspace, rather than its metastore or account.
    pub(crate) fn is_local(self) -> bool {
        !["/unity-catalog/", "/account/", "/accounts/"].iter().any(|shared| self.template().contains(shared))
    }
}
