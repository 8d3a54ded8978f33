//! The facts that only some objects have.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Covered, ObjectId, Origin, Sym};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<Covered>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Binding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Tag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<Policy>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub usage: Vec<Usage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cloud_roles: Vec<CloudRole>,
}

impl Details {
    pub(crate) const NONE: &Self = &Self {
        covered: Vec::new(),
        bindings: Vec::new(),
        tags: Vec::new(),
        guards: Vec::new(),
        policies: Vec::new(),
        links: Vec::new(),
        usage: Vec::new(),
        cloud_roles: Vec::new(),
    };

    pub(crate) fn append(&mut self, other: Self) {
        let Self { covered, bindings, tags, guards, policies, links, usage, cloud_roles } = other;
        self.covered.extend(covered);
        self.bindings.extend(bindings);
        self.tags.extend(tags);
        self.guards.extend(guards);
        self.policies.extend(policies);
        self.links.extend(links);
        self.usage.extend(usage);
        self.cloud_roles.extend(cloud_roles);
    }
}

/// The object may be used from this workspace (UC-45, UC-46).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Binding {
    /// Text, because ids can exceed what a JavaScript number holds.
    pub workspace: Sym,
    pub read_only: bool,
    pub origin: Origin,
}

/// A tag on the object or, if `column` is set, on that column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tag {
    pub column: Sym,
    pub key: Sym,
    pub value: Sym,
    pub origin: Origin,
}

/// A mask on `column` or, if `column` is empty, the table's row filter (UC-54).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Guard {
    pub column: Sym,
    /// The function's full name, in lower case.
    pub function: Sym,
    /// The columns passed to a filter, or to a mask after the masked one.
    pub arguments: Vec<Sym>,
    pub origin: Origin,
}

/// An attribute-based policy on the object and all beneath it (UC-57, UC-60).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Policy {
    pub name: Sym,
    pub kind: PolicyKind,
    /// The mask or filter function's full name, in lower case.
    pub function: Sym,
    /// What a grant or deny policy gives or takes.
    pub privileges: Vec<Sym>,
    pub to: Vec<Sym>,
    pub except: Vec<Sym>,
    /// SQL text; empty means always.
    pub when: Sym,
    pub match_columns: Vec<ColumnMatch>,
    /// The alias of the columns that a mask covers.
    pub on_column: Sym,
    pub arguments: Vec<Sym>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PolicyKind {
    #[default]
    ColumnMask,
    RowFilter,
    Grant,
    Deny,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ColumnMatch {
    pub alias: Sym,
    /// SQL text, such as `has_tag('pii')`.
    pub condition: Sym,
}

/// Data comes into the object that holds this record from `source`. Both columns are empty for a table-level link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub kind: LinkKind,
    pub source: ObjectId,
    #[serde(default, skip_serializing_if = "Sym::is_empty")]
    pub source_column: Sym,
    #[serde(default, skip_serializing_if = "Sym::is_empty")]
    pub column: Sym,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// The view or function names the source, by the workspace's own account.
    Dependency,
    /// The workspace saw data flow.
    Lineage,
    /// The share includes the source (UC-70).
    Shared,
}

/// When a principal last used the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub principal: Sym,
    /// `YYYY-MM-DD`, in UTC.
    pub day: Sym,
    pub origin: Origin,
}

/// The cloud identity that holds this record can read the files at and beneath a place (FA-12).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CloudRole {
    /// A storage address, or the id of an Azure resource group, subscription or management group.
    pub place: Sym,
    pub writes: bool,
    /// False where a condition, a custom role or the terms of a signature may narrow it.
    pub certain: bool,
    pub origin: Origin,
}
