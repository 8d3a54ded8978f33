//! Terraform state, as stored and as `terraform show -json` prints it. It holds secrets, so only named keys are read.

use grantmap_model::{GrantBasis, Identity, IdentityKind, ObjectId, ObjectKind, names};
use serde_json::Value;

use super::{Item, Reader, as_row, has_any, id_text, items, securables, text, texts};
use crate::{
    facts::{Facts, Outcome, Skip},
    settle::Reference,
    spelling::object_kind,
};

pub const STATE: Reader = Reader {
    title: "Terraform state",
    lists: &[],
    fits: |value| {
        (value["resources"].is_array() && has_any(value, &["terraform_version", "serial", "lineage", "version"]))
            || value["values"]["root_module"].is_object()
    },
    read: |Item { value, .. }, facts| {
        facts.partial("Terraform state holds only what Terraform manages, so other grants and members may exist.");
        module(value, facts);
        module(&value["values"]["root_module"], facts);
    },
};

fn module(value: &Value, facts: &mut Facts) {
    for resource in items(value, "resources") {
        let stored = items(resource, "instances").iter().map(|instance| &instance["attributes"]);
        for attributes in stored.chain(resource.get("values")) {
            instance(text(resource, "type").strip_prefix("databricks_").unwrap_or(""), attributes, facts);
        }
    }
    items(value, "child_modules").iter().for_each(|child| module(child, facts));
}

fn instance(kind: &str, attributes: &Value, facts: &mut Facts) {
    match kind {
        "grants" => grants(securable(attributes, facts), items(attributes, "grant"), facts),
        "grant" => grants(securable(attributes, facts), std::slice::from_ref(attributes), facts),
        "sql_permissions" => {
            grants(hive_securable(attributes, facts), items(attributes, "privilege_assignments"), facts)
        }
        _ => as_row(facts, |facts| match kind {
            "user" => identity(IdentityKind::User, "user_name", attributes, facts),
            "service_principal" => identity(IdentityKind::ServicePrincipal, "application_id", attributes, facts),
            "group" => identity(IdentityKind::Group, "display_name", attributes, facts),
            "group_member" => {
                let [group, member] = ["group_id", "member_id"].map(|key| Reference {
                    id: facts.builder.text(&id_text(&attributes[key])),
                    ..Reference::default()
                });
                facts.unsettled.directory.pairs.push((group, member, facts.origin));
                Ok(())
            }
            _ => {
                let kind = object_kind(kind.trim_start_matches("sql_")).filter(|&kind| kind != ObjectKind::Metastore);
                let kind = kind
                    .filter(|_| attributes["name"].is_string())
                    .ok_or(Skip::Needless("a resource that says nothing about access"))?;
                securables::record(kind, Item { value: attributes, is_listed: false, is_one_of_many: true }, facts)
                    .map(drop)
            }
        }),
    }
}

fn identity(kind: IdentityKind, key: &str, attributes: &Value, facts: &mut Facts) -> Outcome {
    let name = Some(text(attributes, key)).filter(|name| !name.is_empty()).ok_or(Skip::Blank("name"))?;
    let id = facts.builder.text(&id_text(&attributes["id"]));
    let display_name =
        facts.builder.text(if kind == IdentityKind::Group { "" } else { text(attributes, "display_name") });
    let identity = facts.identity(kind, name);
    *identity = Identity { id, display_name, active: attributes["active"].as_bool(), ..*identity };
    Ok(())
}

/// Every kind of object is a key, and all but one are null.
fn securable(attributes: &Value, facts: &mut Facts) -> Outcome<ObjectId> {
    let mut entries = attributes.as_object().into_iter().flatten();
    let by_key =
        entries.find_map(|(key, name)| Some((object_kind(key)?, name.as_str().filter(|name| !name.is_empty())?)));
    let by_id =
        || text(attributes, "id").split('/').next().and_then(object_kind).zip(text(attributes, "id").split('/').nth(1));
    let (kind, name) = by_key.or_else(by_id).ok_or(Skip::Lost("an object type that is not known"))?;
    facts.named(kind, name, "")
}

fn hive_securable(attributes: &Value, facts: &mut Facts) -> Outcome<ObjectId> {
    let database = Some(text(attributes, "database")).filter(|name| !name.is_empty());
    let table = [text(attributes, "table"), text(attributes, "view")].into_iter().find(|name| !name.is_empty());
    let kind = match (table, database) {
        (Some(_), _) => ObjectKind::Table,
        _ if attributes["any_file"] == true => ObjectKind::AnyFile,
        _ if attributes["anonymous_function"] == true => ObjectKind::AnonymousFunction,
        _ if attributes["catalog"] == true => ObjectKind::Catalog,
        _ => ObjectKind::Schema,
    };
    facts.object(kind, [names::HIVE_CATALOG, database.unwrap_or("default"), table.unwrap_or("")])
}

fn grants(object: Outcome<ObjectId>, holders: &[Value], facts: &mut Facts) {
    for holder in holders {
        for privilege in texts(holder, "privileges") {
            as_row(facts, |facts| {
                let id = object?;
                let principal =
                    Some(text(holder, "principal")).filter(|name| !name.is_empty()).ok_or(Skip::Blank("principal"))?;
                facts.claim(id, facts.builder[id].kind.grants_topic());
                facts.grant(id, principal, privilege, GrantBasis::Stated);
                Ok(())
            });
        }
    }
}
