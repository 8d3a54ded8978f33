//! API replies about policies, workspace bindings, tags and lineage.

use grantmap_model::{
    AttributeKey, Binding, ColumnMatch, Extent, LinkKind, ObjectId, ObjectKind, Policy, PolicyKind, Tag, Topic, names,
};
use serde_json::Value;

use super::{Item, Reader, as_row, has_any, id_text, items, permissions::subject, text, texts};
use crate::{
    facts::{Facts, Outcome, Skip},
    spelling::{function_name, object_kind},
};

pub const POLICY: Reader = Reader {
    title: "policies (API)",
    lists: &["policies"],
    fits: |value| value["policy_type"].is_string() && value["on_securable_type"].is_string(),
    read: |item, facts| as_row(facts, |facts| policy(item, facts)),
};

fn policy(Item { value, is_listed, .. }: Item, facts: &mut Facts) -> Outcome {
    let (kind, body) = match text(value, "policy_type").trim_start_matches("POLICY_TYPE_") {
        "COLUMN_MASK" => (PolicyKind::ColumnMask, &value["column_mask"]),
        "ROW_FILTER" => (PolicyKind::RowFilter, &value["row_filter"]),
        "GRANT" => (PolicyKind::Grant, &value["grant"]),
        "DENY" => (PolicyKind::Deny, &value["deny"]),
        _ => return Err(Skip::Needless("not a policy on data")),
    };
    let on = object_kind(text(value, "on_securable_type")).ok_or(Skip::Lost("an object type that is not known"))?;
    let id = facts.named(on, text(value, "on_securable_fullname"), "")?;
    if is_listed && on == ObjectKind::Table {
        facts.claim(id, Topic::Policies);
    } else {
        // What is inside a catalog or schema can have policies of its own.
        facts.builder.cover(ObjectId::METASTORE, Topic::Policies, Extent::Partial, facts.origin);
    }
    let builder = &mut *facts.builder;
    let argument = |it| [text(it, "alias"), text(it, "constant")].into_iter().find(|found| !found.is_empty());
    let policy = Policy {
        name: builder.text(text(value, "name")),
        kind,
        function: builder.text(&function_name(["", "", text(body, "function_name")])),
        privileges: texts(body, "privileges").map(|name| builder.privilege(name)).collect(),
        to: texts(value, "to_principals").map(|name| builder.principal(name)).collect(),
        except: texts(value, "except_principals").map(|name| builder.principal(name)).collect(),
        when: builder.text(text(value, "when_condition")),
        match_columns: (items(value, "match_columns").iter())
            .map(|it| ColumnMatch {
                alias: builder.text(text(it, "alias")),
                condition: builder.text(text(it, "condition")),
            })
            .collect(),
        on_column: builder.text(text(body, "on_column")),
        arguments: items(body, "using").iter().filter_map(argument).map(|name| builder.text(name)).collect(),
        origin: facts.origin,
    };
    builder[id].details_mut().policies.push(policy);
    Ok(())
}

pub const BINDINGS: Reader = Reader {
    title: "workspace bindings (API)",
    lists: &[],
    fits: |value| {
        let is_binding = |binding: &Value| binding.get("workspace_id").is_some();
        value["bindings"].as_array().is_some_and(|bindings| bindings.iter().all(is_binding))
            || (is_binding(value) && value["binding_type"].is_string())
    },
    read: |Item { value, .. }, facts| {
        let subject = subject(value, Some(ObjectKind::Catalog), facts);
        if let Ok(id) = subject {
            facts.claim(id, Topic::Bindings);
        }
        for binding in value["bindings"].as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            as_row(facts, |facts| {
                let id = subject?;
                let workspace = facts.builder.text(&id_text(&binding["workspace_id"]));
                let read_only = text(binding, "binding_type").ends_with("READ_ONLY");
                facts.builder[id].details_mut().bindings.push(Binding { workspace, read_only, origin: facts.origin });
                Ok(())
            });
        }
    },
};

pub const TAG: Reader = Reader {
    title: "tags (API)",
    lists: &["tag_assignments"],
    fits: |value| value["entity_name"].is_string() && value["tag_key"].is_string(),
    read: |Item { value, .. }, facts| {
        as_row(facts, |facts| {
            let (word, name) = (text(value, "entity_type").trim_end_matches('s'), text(value, "entity_name"));
            let parts = names::split(name);
            let (id, column) = match (object_kind(word), &parts[..]) {
                (None, [catalog, schema, table, column]) => {
                    (facts.object(ObjectKind::Table, [catalog, schema, table])?, &**column)
                }
                (Some(kind), _) => (facts.named(kind, name, "")?, ""),
                _ => return Err(Skip::Lost("an object type that is not known")),
            };
            let [column, key, value] =
                [column, text(value, "tag_key"), text(value, "tag_value")].map(|it| facts.builder.text(it));
            facts.builder[id].details_mut().tags.push(Tag { column, key, value, origin: facts.origin });
            Ok(())
        });
    },
};

pub const LINEAGE: Reader = Reader {
    title: "table lineage (API)",
    lists: &[],
    fits: |value| has_any(value, &["upstreams", "downstreams"]),
    read: |Item { value, .. }, facts| {
        let subject = subject(value, Some(ObjectKind::Table), facts);
        for key in ["upstreams", "downstreams"] {
            for table in items(value, key).iter().map(|neighbour| &neighbour["tableInfo"]) {
                as_row(facts, |facts| {
                    let subject = subject?;
                    if text(table, "name").is_empty() {
                        return Err(Skip::Needless("a notebook, job or file, not a table"));
                    }
                    let other = facts.object(
                        ObjectKind::Table,
                        ["catalog_name", "schema_name", "name"].map(|key| text(table, key)),
                    )?;
                    let kind = text(table, "table_type").trim_start_matches("PERSISTED_");
                    facts.set(other, AttributeKey::Type, if kind.ends_with("VIEW") { kind } else { "" });
                    let (source, target) = if key == "upstreams" { (other, subject) } else { (subject, other) };
                    facts.link(LinkKind::Lineage, source, target);
                    facts.claim(subject, Topic::Lineage);
                    Ok(())
                });
            }
        }
    },
};
