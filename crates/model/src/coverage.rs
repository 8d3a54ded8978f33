//! Where facts came from, and how much of the estate those sources speak for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A position in the snapshot's list of sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct SourceId(pub u32);

/// `[source, row]`: where a fact was recorded. Rows count from 1, as an editor shows them; 0 means the whole source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Origin(pub SourceId, pub u32);

/// One file, or one table within a file, and what became of its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Source {
    /// The name as dropped, without the folders above it.
    pub name: String,
    pub bytes: u64,
    /// How it was encoded, such as "CSV".
    pub format: String,
    /// What it was taken for, such as "table privileges".
    pub recipe: String,
    pub rows_used: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    /// What a reader of the answers should know about this source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Source {
    /// Starts the note that says who read the source from a workspace, with which rights, and when.
    pub const COLLECTED_BY: &str = "Collected by ";

    pub fn collector(&self) -> Option<&String> {
        self.notes.first().filter(|note| note.starts_with(Self::COLLECTED_BY))
    }

    pub fn skip(&mut self, row: u32, reason: &str) {
        match self.skipped.iter_mut().find(|skipped| skipped.reason == reason) {
            Some(skipped) => skipped.rows += 1,
            None => self.skipped.push(Skipped { reason: reason.to_owned(), rows: 1, first_row: row }),
        }
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }
}

/// Rows that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub reason: String,
    pub rows: u64,
    pub first_row: u32,
}

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Users,
    ServicePrincipals,
    Groups,
    Memberships,
    Catalogs,
    Schemas,
    Tables,
    Columns,
    MetastoreGrants,
    CatalogGrants,
    SchemaGrants,
    TableGrants,
    VolumeGrants,
    FunctionGrants,
    /// Grants on what stands outside any catalog: locations, credentials, connections, shares.
    OtherGrants,
    Bindings,
    Tags,
    ColumnMasks,
    RowFilters,
    Policies,
    Lineage,
    Usage,
    Mounts,
    Clusters,
    SecretScopes,
    Jobs,
    /// Who may use or manage a cluster, warehouse, secret scope, job or the like.
    Permissions,
    /// What a cloud identity may do on storage.
    CloudRoles,
}

/// How much of a topic a source holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// It was asked for and the workspace refused.
    Refused,
    /// Some of it: cut short, filtered, or only what one tool manages.
    Partial,
    /// All of it, so a fact that is absent is false.
    Complete,
}

/// A source's claim about a topic, for the object that holds this record and all beneath it.
///
/// The nearest claim counts, and of several on one object the fullest. Claims on the metastore do not reach the
/// Hive catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Covered {
    pub topic: Topic,
    pub extent: Extent,
    pub origin: Origin,
}

/// Two sources that cannot both be right. Where only one value can be kept, it is the first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Disagreement {
    /// The object, column or principal.
    pub subject: String,
    pub field: String,
    pub values: [(String, Origin); 2],
}
