//! The files that the collector and the export notebook write: one for each API call or statement, in JSON Lines. The
//! first line is a [`Heading`] and every other an [`Entry`].

use grantmap_model::{Extent, ObjectKind, Topic};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Heading {
    #[serde(rename = "grantmap_collection")]
    pub version: u32,
    /// The API call or statement, with `{}` where an object's name goes.
    pub asked: String,
    pub workspace: String,
    /// It holds what belongs to this workspace alone, in a collection of several.
    pub is_one_of_several: bool,
    /// The catalog of results that name none.
    pub catalog: Option<String>,
    pub collected_by: String,
    /// Such as "metastore admin".
    pub rights: Vec<String>,
    /// RFC 3339.
    pub collected_at: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// A page of an API's reply.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub reply: Value,
    /// With `rows`, a part of a statement's result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<Option<String>>>,
    /// What this entry and those before it speak for. Nothing else is taken as complete.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<Cover>,
    /// Why something is missing.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub problem: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cover {
    pub kind: ObjectKind,
    /// The full name; empty for the metastore.
    #[serde(default)]
    pub name: String,
    pub topics: Vec<Topic>,
    pub extent: Extent,
}
