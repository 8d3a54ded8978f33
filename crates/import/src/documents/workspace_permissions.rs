//! Who may use the workspace's own objects: permission lists, secret scopes, and what SCIM entitles people to.

use grantmap_model::{AttributeKey, Extent, GrantBasis, ObjectId, ObjectKind, Topic, names};
use serde_json::Value;

use super::{Item, Reader, as_row, first_text, has_any, items, text};
use crate::{
    facts::{Facts, Outcome, Skip},
    spelling::object_kind,
};

pub const ACCESS_CONTROL: Reader = Reader {
    title: "workspace permissions (API)",
    lists: &[],
    fits: |value| value["access_control_list"].is_array() && value["object_id"].is_string(),
    read: |Item { value, .. }, facts| {
        let path = text(value, "object_id").trim_matches('/');
        let mut upwards = path.rsplit('/');
        let (name, collection) = (upwards.next().unwrap_or_default(), upwards.next().unwrap_or_default());
        let kind = [text(value, "object_type"), collection]
            .into_iter()
            .find_map(object_kind)
            .filter(|kind| kind.has_permissions());
        let object =
            facts.workspace_object(kind.unwrap_or(ObjectKind::WorkspaceItem), if kind.is_some() { name } else { path });
        if let Ok(id) = object {
            facts.claim(id, Topic::Permissions);
        }
        for entry in items(value, "access_control_list") {
            let holder = first_text(entry, &["user_name", "group_name", "service_principal_name"]);
            // A request's entry holds its level itself, and a reply's a list of them.
            for permission in entry["all_permissions"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice) {
                as_row(facts, |facts| permit(object?, holder, text(permission, "permission_level"), facts));
            }
        }
    },
};

fn permit(id: ObjectId, holder: &str, level: &str, facts: &mut Facts) -> Outcome {
    match (holder, level) {
        ("", _) => return Err(Skip::Blank("principal")),
        (_, "") => return Err(Skip::Blank("permission")),
        _ => facts.grant(id, holder, level, GrantBasis::Stated),
    }
    Ok(())
}

fn is_secret_acl(value: &Value) -> bool {
    value["principal"].is_string() && matches!(text(value, "permission"), "READ" | "WRITE" | "MANAGE")
}

pub const SECRET_ACLS: Reader = Reader {
    title: "secret scope permissions (API)",
    lists: &[],
    fits: |value| is_secret_acl(value) || acl_entries(value).first().is_some_and(is_secret_acl),
    read: |Item { value, .. }, facts| {
        let scope = match first_text(value, &["scope", "scope_name", "name"]) {
            "" if facts.answer.object.is_none() => Ok(nameless_scope(facts)),
            "" => facts.subject(Some(ObjectKind::SecretScope), Vec::new()),
            name => facts.workspace_object(ObjectKind::SecretScope, name),
        };
        if let Ok(id) = scope {
            facts.claim(id, Topic::Permissions);
        }
        for entry in if is_secret_acl(value) { std::slice::from_ref(value) } else { acl_entries(value) } {
            as_row(facts, |facts| permit(scope?, text(entry, "principal"), text(entry, "permission"), facts));
        }
    },
};

fn acl_entries(value: &Value) -> &[Value] {
    items(value, if value.get("acls").is_some() { "acls" } else { "items" })
}

fn nameless_scope(facts: &mut Facts) -> ObjectId {
    let (source, drafts) = (facts.origin.0, &mut facts.unsettled.nameless_scopes);
    match drafts.last() {
        Some(&(last, draft)) if last == source => draft,
        _ => drafts.push_mut((source, facts.builder.draft(ObjectId::METASTORE, ObjectKind::SecretScope))).1,
    }
}

pub const SECRET_SCOPE: Reader = Reader {
    title: "secret scopes (API)",
    lists: &["scopes"],
    fits: |value| value["name"].is_string() && has_any(value, &["backend_type", "keyvault_metadata"]),
    read: |Item { value, is_listed, .. }, facts| {
        as_row(facts, |facts| {
            let id = facts.workspace_object(ObjectKind::SecretScope, text(value, "name"))?;
            facts.set(id, AttributeKey::Type, text(value, "backend_type"));
            if is_listed {
                facts.claim(ObjectId::METASTORE, Topic::SecretScopes);
            }
            Ok(())
        });
    },
};

/// Records that a SCIM resource may create clusters, and its instance profiles (FA-7).
pub(super) fn entitlements(resource: &Value, name: &str, facts: &mut Facts) {
    let values = |key| items(resource, key).iter().map(|item| text(item, "value"));
    let mut list = |kind, object: &str, is_held: bool| {
        let id = facts.builder.object(ObjectId::METASTORE, kind, object);
        facts.builder.cover(id, Topic::Permissions, Extent::Complete, facts.origin);
        if is_held {
            facts.grant(id, name, "CAN_USE", GrantBasis::Stated);
        }
    };
    if resource["entitlements"].is_array() {
        let may_create = values("entitlements").any(|entitlement| entitlement == "allow-cluster-create");
        list(ObjectKind::ClusterPolicy, names::UNRESTRICTED_POLICY, may_create);
    }
    values("roles")
        .filter(|role| role.starts_with("arn:"))
        .for_each(|arn| list(ObjectKind::InstanceProfile, arn, true));
}
