//! The first look at a workspace: who the caller is, what it may see, and what there is to choose from.

use futures_util::future::try_join4;
use grantmap_model::names;
use serde_json::Value;

use crate::{
    Endpoint, Error, Plan, Transport, WarehouseChoice, Workspace,
    client::{Client, Ending, id, items, text},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warehouse {
    pub id: String,
    pub name: String,
    pub is_running: bool,
}

#[derive(Clone, Debug)]
pub struct Survey {
    pub workspace: Workspace,
    pub caller: String,
    pub warehouses: Vec<Warehouse>,
    groups: Vec<Value>,
    pub(crate) metastore: Value,
    pub(crate) metastore_ending: Ending,
    pub(crate) catalog_pages: Vec<Value>,
    pub(crate) catalogs_ending: Ending,
}

pub async fn survey(transport: &impl Transport, workspace: &Workspace) -> Result<Survey, Error> {
    let client = Client::new(transport, workspace);
    let get = |endpoint| client.all_pages(endpoint, &[]);
    let ((mut me, ending), (mut metastore, metastore_ending), (catalog_pages, catalogs_ending), (warehouses, _)) =
        try_join4(get(Endpoint::Me), get(Endpoint::Metastore), get(Endpoint::Catalogs), get(Endpoint::Warehouses))
            .await?;
    let Some(me) = me.pop().filter(|me| me["userName"].is_string()) else {
        return Err(Error::SignIn(format!("{} does not say who is calling: {}", workspace.host, ending.problem())));
    };
    let warehouse = |found: &Value| Warehouse {
        id: id(found, "id"),
        name: text(found, "name").to_owned(),
        is_running: text(found, "state") == "RUNNING",
    };
    Ok(Survey {
        workspace: workspace.clone(),
        caller: text(&me, "userName").to_owned(),
        warehouses: warehouses.iter().flat_map(|page| items(page, "warehouses")).map(warehouse).collect(),
        groups: items(&me, "groups").to_vec(),
        metastore: metastore.pop().unwrap_or_default(),
        metastore_ending,
        catalog_pages,
        catalogs_ending,
    })
}

/// Databricks' own catalogs. `samples` refuses questions about grants, and Hive is not served by Unity Catalog's API.
fn is_built_in(catalog: &str) -> bool {
    ["samples", "__databricks_internal", names::HIVE_CATALOG].contains(&catalog)
}

impl Survey {
    /// Whether the caller is this principal, or is in it.
    pub(crate) fn acts_as(&self, principal: &str) -> bool {
        !principal.is_empty()
            && (names::principal(principal) == names::principal(&self.caller)
                || principal == names::ACCOUNT_USERS
                || self.groups.iter().any(|group| text(group, "display") == principal))
    }

    pub fn is_workspace_admin(&self) -> bool {
        self.acts_as(names::WORKSPACE_ADMINS)
    }

    pub fn is_metastore_admin(&self) -> bool {
        self.acts_as(text(&self.metastore, "owner"))
    }

    pub fn rights(&self) -> Vec<String> {
        let rights = [(self.is_metastore_admin(), "metastore admin"), (self.is_workspace_admin(), "workspace admin")];
        rights.iter().filter(|right| right.0).map(|right| right.1.to_owned()).collect()
    }

    /// What the caller's rights will leave unknown.
    pub fn warnings(&self) -> Vec<String> {
        let lacks = [
            (!self.is_metastore_admin(), "a metastore admin, so grants on what it does not own will be unknown"),
            (!self.is_workspace_admin(), "a workspace admin, so group members and Hive grants will be unknown"),
        ];
        lacks.iter().filter(|lack| lack.0).map(|lack| format!("{} is not {}.", self.caller, lack.1)).collect()
    }

    pub(crate) fn catalog_items(&self) -> impl Iterator<Item = &Value> {
        let all = self.catalog_pages.iter().flat_map(|page| items(page, "catalogs"));
        all.filter(|catalog| !is_built_in(text(catalog, "name")))
    }

    pub fn catalogs(&self) -> impl Iterator<Item = &str> {
        self.catalog_items().map(|catalog| text(catalog, "name"))
    }

    /// The warehouse that the plan would use here.
    pub fn warehouse(&self, plan: &Plan) -> Result<Option<&Warehouse>, Error> {
        let find = |name: &str| self.warehouses.iter().find(|it| it.id == name || it.name.eq_ignore_ascii_case(name));
        let is_usable = |warehouse: &&Warehouse| warehouse.is_running || plan.start_warehouse;
        match &plan.warehouse {
            WarehouseChoice::None => Ok(None),
            WarehouseChoice::Automatic => Ok(match &self.workspace.warehouse_id {
                Some(id) => find(id).filter(is_usable),
                None => self.warehouses.iter().filter(is_usable).min_by_key(|warehouse| !warehouse.is_running),
            }),
            WarehouseChoice::Named(name) => match find(name) {
                Some(warehouse) if is_usable(&warehouse) => Ok(Some(warehouse)),
                Some(warehouse) => Err(Error::Plan(format!(
                    "the warehouse {} is stopped, and starting it costs money; allow that, or choose another",
                    warehouse.name
                ))),
                None => Err(Error::Plan(format!("{} has no warehouse {name} that you may use", self.workspace.name))),
            },
        }
    }
}
