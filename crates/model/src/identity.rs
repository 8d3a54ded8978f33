//! Users, service principals and groups, by the names that grants use. The engine joins the names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Extent, Origin, Sym};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum IdentityKind {
    #[default]
    User,
    ServicePrincipal,
    Group,
}

/// A workspace-local group cannot receive Unity Catalog grants, and may share its name with an account group (UC-35).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupScope {
    #[default]
    Unstated,
    Account,
    Workspace,
}

/// A principal that a source lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Identity {
    /// The login, application id or group name.
    pub name: Sym,
    pub kind: IdentityKind,
    #[serde(skip_serializing_if = "is_default")]
    pub scope: GroupScope,
    #[serde(skip_serializing_if = "is_default")]
    pub display_name: Sym,
    /// The SCIM id, by which member lists refer to it.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Sym,
    /// Whether it comes from the identity provider, if the source could tell.
    #[serde(skip_serializing_if = "is_default")]
    pub from_provider: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub account_admin: bool,
    /// For a group: how much of its member list was read, where the source says so. `complete` with no memberships
    /// is an empty group. When absent, a group with memberships counts as fully listed and one without as unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub members: Option<Extent>,
    /// Every group that it belongs to is recorded, so it is in no group whose members are otherwise unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub all_groups_listed: bool,
    pub origin: Origin,
}

/// `member` belongs to `group`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Membership {
    pub group: Sym,
    #[serde(skip_serializing_if = "is_default")]
    pub group_scope: GroupScope,
    pub member: Sym,
    #[serde(skip_serializing_if = "is_default")]
    pub member_kind: Option<IdentityKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub member_scope: GroupScope,
    /// It belongs through other groups, which the source does not name.
    #[serde(skip_serializing_if = "is_default")]
    pub indirect: bool,
    pub origin: Origin,
}

/// A role on a group or a service principal (UC-43).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Delegation {
    pub holder: Sym,
    pub kind: DelegationKind,
    pub target: Sym,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DelegationKind {
    GroupManager,
    GroupAssumer,
    ServicePrincipalUser,
    ServicePrincipalManager,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
