//! What to collect.

use std::str::FromStr;

use grantmap_model::names::HIVE_CATALOG;

use crate::{Error, Survey, client::text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Identities,
    Catalogs,
    Governance,
    Storage,
    Lineage,
    Secrets,
    Compute,
    Hive,
    TableDetails,
}

impl Part {
    /// Each with its keyword and what it holds.
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::Identities, "identities", "Users, service principals and groups"),
        (Self::Catalogs, "catalogs", "Objects, columns, owners and grants"),
        (Self::Governance, "governance", "Tags, masks, filters, policies and view text"),
        (Self::Storage, "storage", "Locations, credentials, connections and shares"),
        (Self::Lineage, "lineage", "Lineage and last use"),
        (Self::Secrets, "secrets", "Secret scopes and who may use them"),
        (Self::Compute, "compute", "Clusters, warehouses, jobs and pipelines"),
        (Self::Hive, "hive", "The Hive metastore"),
        (Self::TableDetails, "table-details", "Policies and tags table by table (slow)"),
    ];

    /// All but the part that takes further calls for every table and column.
    pub fn usual() -> Vec<Self> {
        Self::ALL.iter().map(|part| part.0).filter(|&part| part != Self::TableDetails).collect()
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|part| part.1.eq_ignore_ascii_case(&word.trim().replace('_', "-")));
        found.map(|part| part.0).ok_or_else(|| format!("use one of: {}", Self::ALL.map(|part| part.1).join(", ")))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum WarehouseChoice {
    /// The profile's warehouse, or else any that is running.
    #[default]
    Automatic,
    /// By id or name.
    Named(String),
    None,
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// Empty means all.
    pub catalogs: Vec<String>,
    pub parts: Vec<Part>,
    pub warehouse: WarehouseChoice,
    /// A stopped warehouse may be used, which starts it.
    pub start_warehouse: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            catalogs: Vec::new(),
            parts: Part::usual(),
            warehouse: WarehouseChoice::Automatic,
            start_warehouse: false,
        }
    }
}

impl Plan {
    /// Whether these workspaces can go in one snapshot, and have the catalogs that are asked for.
    pub fn check(&self, surveys: &[Survey]) -> Result<(), Error> {
        let mut attached = surveys.iter().filter(|survey| survey.metastore.is_object());
        if let Some(one) = attached.next()
            && let Some(other) =
                attached.find(|other| text(&other.metastore, "metastore_id") != text(&one.metastore, "metastore_id"))
        {
            let [one, other] = [one, other].map(|survey| &survey.workspace.name);
            return Err(Error::Plan(format!(
                "{one} and {other} use different metastores; collect each into a snapshot of its own"
            )));
        }
        let exists = |name: &str| {
            name.eq_ignore_ascii_case(HIVE_CATALOG)
                || surveys.iter().flat_map(Survey::catalogs).any(|known| known.to_lowercase() == name.to_lowercase())
        };
        match self.catalogs.iter().find(|name| !exists(name)) {
            Some(name) => Err(Error::Plan(format!("there is no catalog {name} that you may see"))),
            None => Ok(()),
        }
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    pub(crate) fn wants(&self, catalog: &str) -> bool {
        self.catalogs.is_empty() || self.catalogs.iter().any(|wanted| wanted.to_lowercase() == catalog.to_lowercase())
    }
}
