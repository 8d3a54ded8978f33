//! SCIM.

use std::collections::HashMap;

use grantmap_model::{AttributeKey, GroupScope, Identity, IdentityKind, ObjectId, Snapshot, Sym, names};
use serde_json::{Value, json};

use crate::workspace::{Answer, Ask, Workspace, not_found};

/// Every principal, with its direct members. Its SCIM id follows from its name, so that workspaces agree on it.
#[derive(Default)]
pub struct Directory {
    entries: Vec<(Identity, Vec<usize>)>,
    places: HashMap<(Sym, bool, bool), usize>,
}

impl Directory {
    pub fn new(facts: &Snapshot) -> Self {
        let mut directory = Self::default();
        for &identity in &facts.identities {
            directory.place(facts, identity);
        }
        for fact in facts.memberships.iter().filter(|fact| !fact.indirect) {
            let by_shape = match &facts[fact.member] {
                _ if directory.places.contains_key(&(fact.member, false, false)) => IdentityKind::User,
                name if names::is_address(name) => IdentityKind::User,
                name if names::is_application_id(name) => IdentityKind::ServicePrincipal,
                _ => IdentityKind::Group,
            };
            let ends = [
                (fact.group, IdentityKind::Group, fact.group_scope),
                (fact.member, fact.member_kind.unwrap_or(by_shape), fact.member_scope),
            ];
            let [group, member] = ends.map(|(name, kind, scope)| {
                directory.place(facts, Identity { name, kind, scope, ..Identity::default() })
            });
            directory.entries[group].1.push(member);
        }
        directory
    }

    fn place(&mut self, facts: &Snapshot, mut identity: Identity) -> usize {
        let is_built_in = [names::WORKSPACE_USERS, names::WORKSPACE_ADMINS].contains(&&facts[identity.name]);
        if identity.scope == GroupScope::Unstated && is_built_in {
            identity.scope = GroupScope::Workspace;
        }
        let key = (identity.name, identity.kind == IdentityKind::Group, identity.scope == GroupScope::Workspace);
        *self.places.entry(key).or_insert_with(|| {
            self.entries.push((identity, Vec::new()));
            self.entries.len() - 1
        })
    }
}

fn collection(kind: IdentityKind) -> &'static str {
    match kind {
        IdentityKind::User => "Users",
        IdentityKind::ServicePrincipal => "ServicePrincipals",
        IdentityKind::Group => "Groups",
    }
}

impl Workspace {
    pub fn scim(&self, is_account: bool, path: &[&str], ask: &Ask) -> Answer {
        let entries =
            || self.directory.entries.iter().filter(|(it, _)| !is_account || it.scope != GroupScope::Workspace);
        match *path {
            ["Me"] => {
                let owner = self.facts.attribute(ObjectId::METASTORE, AttributeKey::Owner);
                let groups = [names::WORKSPACE_ADMINS, owner].map(|name| json!({ "display": name }));
                Ok(
                    json!({ "id": "1", "userName": self.settings.caller, "groups": &groups[..if self.settings.is_admin { 2 } else { 0 }] }),
                )
            }
            ["Groups", id] => {
                let (group, members) = entries()
                    .find(|(it, _)| it.kind == IdentityKind::Group && self.scim_id(it) == id)
                    .ok_or_else(not_found)?;
                let is_account_admin =
                    || entries().any(|(it, _)| it.account_admin && self.facts[it.name] == self.settings.caller);
                let mut resource = self.resource(group, is_account);
                if !members.is_empty() && if is_account { is_account_admin() } else { self.settings.is_admin } {
                    resource["members"] =
                        members.iter().map(|&at| self.reference(&self.directory.entries[at].0)).collect();
                }
                Ok(resource)
            }
            [name] => {
                let all: Vec<_> = entries().filter(|(it, _)| collection(it.kind) == name).collect();
                let start = ask.get("startIndex").parse().unwrap_or(1_usize).max(1);
                let count = ask.get("count").parse().unwrap_or(100).min(if self.settings.is_rough { 37 } else { 500 });
                let page: Vec<_> =
                    all.iter().skip(start - 1).take(count).map(|(it, _)| self.resource(it, is_account)).collect();
                Ok(json!({
                    "schemas": ["urn:ietf:params:scim:api:messages:2.0:ListResponse"],
                    "totalResults": all.len(),
                    "startIndex": start,
                    "itemsPerPage": page.len(),
                    "Resources": page,
                }))
            }
            _ => Err(not_found()),
        }
    }

    fn scim_id(&self, identity: &Identity) -> String {
        let seed =
            if identity.scope == GroupScope::Workspace { self.settings.workspace_id } else { identity.kind as u64 };
        let hash = self.facts[identity.name]
            .bytes()
            .fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        (hash >> 1).to_string()
    }

    fn reference(&self, member: &Identity) -> Value {
        let id = self.scim_id(member);
        let label = if member.display_name.is_empty() { member.name } else { member.display_name };
        json!({ "value": id, "display": self.facts[label], "$ref": format!("{}/{id}", collection(member.kind)) })
    }

    fn resource(&self, identity: &Identity, is_account: bool) -> Value {
        let (id, name) = (self.scim_id(identity), &self.facts[identity.name]);
        let (label, active) = (&self.facts[identity.display_name], identity.active != Some(false));
        let mut resource = match identity.kind {
            IdentityKind::User => json!({ "id": id, "userName": name, "displayName": label, "active": active }),
            IdentityKind::ServicePrincipal => {
                json!({ "id": id, "applicationId": name, "displayName": label, "active": active })
            }
            IdentityKind::Group if is_account => json!({ "id": id, "displayName": name }),
            IdentityKind::Group => {
                let kind = if identity.scope == GroupScope::Workspace { "WorkspaceGroup" } else { "Group" };
                json!({ "id": id, "displayName": name, "meta": { "resourceType": kind } })
            }
        };
        if identity.from_provider == Some(true) {
            resource["externalId"] = format!("idp-{id}").into();
        }
        if identity.account_admin && is_account {
            resource["roles"] = json!([{ "value": "account_admin" }]);
        }
        resource
    }
}
