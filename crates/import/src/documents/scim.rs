//! SCIM users, service principals and groups: replies, arrays, and one to a line.

use grantmap_model::{GroupScope, Identity, IdentityKind, Sym};
use serde_json::Value;

use super::{Item, Reader, has_any, id_text, items, text};
use crate::{
    facts::{Facts, Outcome, Skip},
    settle::{Page, Reference},
    spelling::{flag, identity_kind},
};

pub const LIST: Reader = Reader {
    title: "SCIM list",
    lists: &[],
    fits: |value| value["Resources"].is_array() || (value.get("totalResults").is_some() && value["schemas"].is_array()),
    read: |Item { value, .. }, facts| {
        let total = id_text(&value["totalResults"]).parse().ok();
        items(value, "Resources").iter().for_each(|resource| list(resource, Some(total), facts));
    },
};

pub const RESOURCE: Reader = Reader {
    title: "SCIM list",
    lists: &["users", "groups", "service_principals"],
    fits: |value| kind_of(value).is_some() && has_any(value, &["id", "schemas", "members", "groups"]),
    read: |Item { value, is_one_of_many, .. }, facts| list(value, is_one_of_many.then_some(None), facts),
};

fn kind_of(resource: &Value) -> Option<(IdentityKind, &str)> {
    use IdentityKind::*;
    let named = [(ServicePrincipal, "applicationId"), (User, "userName"), (Group, "displayName")];
    let (kind, name) =
        named.into_iter().map(|(kind, key)| (kind, text(resource, key))).find(|(_, name)| !name.is_empty())?;
    // A reply that was asked for only some attributes may hold a person's label and no login.
    (kind != Group || !has_any(resource, &["emails", "active", "name"])).then_some((kind, name))
}

/// `total` is absent for a resource that stands alone, and holds the length of its list if that is stated.
fn list(resource: &Value, total: Option<Option<u64>>, facts: &mut Facts) {
    let read = record(resource, facts);
    if let (Ok((kind, entry)), Some(total)) = (read, total) {
        let (origin, pages) = (facts.origin, &mut facts.unsettled.directory.pages);
        match pages
            .iter_mut()
            .rev()
            .take(3)
            .find(|page| (page.kind, page.total, page.origin.0) == (kind, total, origin.0))
        {
            Some(page) => page.entries.push(entry),
            None => pages.push(Page { kind, total, entries: vec![entry], origin }),
        }
    }
    facts.count(read.map(drop));
}

fn record(resource: &Value, facts: &mut Facts) -> Outcome<(IdentityKind, Sym)> {
    let (kind, name) = kind_of(resource).ok_or(Skip::Blank("userName"))?;
    let id = facts.builder.text(&id_text(&resource["id"]));
    let display_name = facts.builder.text(if kind == IdentityKind::Group { "" } else { text(resource, "displayName") });
    let scope = match text(&resource["meta"], "resourceType") {
        "WorkspaceGroup" => GroupScope::Workspace,
        "Group" => GroupScope::Account,
        _ => GroupScope::Unstated,
    };
    let is_external = !text(resource, "externalId").is_empty();
    let identity = facts.identity(kind, name);
    *identity = Identity {
        id,
        display_name,
        scope,
        active: resource["active"].as_bool().or_else(|| flag(text(resource, "active"))),
        // A reply can leave the attribute out; one with a group's members or a person's addresses has them all.
        from_provider: (is_external || has_any(resource, &["members", "emails"])).then_some(is_external),
        account_admin: items(resource, "roles").iter().any(|role| text(role, "value") == "account_admin"),
        ..*identity
    };
    let entry = if id.is_empty() { identity.name } else { id };

    super::workspace_permissions::entitlements(resource, name, facts);

    let place = facts.builder.identities().len() - 1;
    if let Some(members) = resource["members"].as_array() {
        let members = members.iter().map(|member| reference(member, facts)).collect();
        facts.unsettled.directory.members.push((place, members));
    } else if kind == IdentityKind::Group && !facts.states_coverage {
        facts.source().note("Some groups come without `members`, so this file does not say who is in them.");
    }
    for group in items(resource, "groups") {
        let is_indirect = text(group, "type") == "indirect";
        let group = Reference { kind: Some(IdentityKind::Group), ..reference(group, facts) };
        facts.unsettled.directory.groups.push((place, group, is_indirect));
    }
    Ok((kind, entry))
}

fn reference(member: &Value, facts: &mut Facts) -> Reference {
    let by_address = text(member, "$ref").rsplit('/').nth(1).and_then(identity_kind);
    Reference {
        id: facts.builder.text(&id_text(&member["value"])),
        kind: by_address.or_else(|| identity_kind(text(member, "type"))),
        display: facts.builder.text(text(member, "display")),
    }
}
