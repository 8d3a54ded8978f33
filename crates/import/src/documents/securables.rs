//! Objects as the Unity Catalog API and the Databricks CLI print them. Properties and options are never read.

use grantmap_model::{AttributeKey, ColumnFlags, Guard, LinkKind, ObjectId, ObjectKind, Topic};
use serde_json::Value;

use super::{Item, Reader, as_row, first_text, has_any, id_text, items, text, texts};
use crate::{
    facts::{Facts, Outcome, Skip},
    spelling::{function_name, object_kind},
    table_info,
};

fn is_named_with(value: &Value, keys: &[&str]) -> bool {
    value["name"].is_string() && has_any(value, keys)
}

fn is_in_schema(value: &Value) -> bool {
    is_named_with(value, &["schema_name"]) && has_any(value, &["full_name", "owner"])
}

macro_rules! plain {
    ($title:literal, $lists:expr, $kind:ident, $fits:expr) => {
        Reader {
            title: $title,
            lists: $lists,
            fits: $fits,
            read: |item, facts| as_row(facts, |facts| record(ObjectKind::$kind, item, facts).map(drop)),
        }
    };
}

pub const CATALOG: Reader = plain!("catalogs (API)", &["catalogs"], Catalog, |value| {
    is_named_with(value, &["catalog_type"]) || (value["name"].is_string() && text(value, "securable_type") == "CATALOG")
});
pub const SCHEMA: Reader = plain!("schemas (API)", &["schemas"], Schema, |value| {
    is_named_with(value, &["catalog_name"])
        && has_any(value, &["full_name", "owner"])
        && value.get("schema_name").is_none()
});
pub const VOLUME: Reader =
    plain!("volumes (API)", &["volumes"], Volume, |value| is_named_with(value, &["volume_type"]));
pub const EXTERNAL_LOCATION: Reader =
    plain!("external locations (API)", &["external_locations"], ExternalLocation, |value| {
        is_named_with(value, &["url"]) && has_any(value, &["credential_name", "credential_id"])
    });
pub const CONNECTION: Reader =
    plain!("connections (API)", &["connections"], Connection, |value| is_named_with(value, &["connection_type"]));
pub const RECIPIENT: Reader =
    plain!("recipients (API)", &["recipients"], Recipient, |value| is_named_with(value, &["authentication_type"]));

pub const CREDENTIAL: Reader = Reader {
    title: "credentials (API)",
    lists: &["storage_credentials", "credentials"],
    fits: |value| {
        is_named_with(
            value,
            &["aws_iam_role", "azure_managed_identity", "azure_service_principal", "databricks_gcp_service_account"],
        )
    },
    read: |item, facts| {
        let is_service = text(item.value, "purpose") == "SERVICE";
        let kind = if is_service { ObjectKind::ServiceCredential } else { ObjectKind::StorageCredential };
        as_row(facts, |facts| {
            let id = record(kind, item, facts)?;
            facts.set(id, AttributeKey::Credential, text(&item.value["aws_iam_role"], "role_arn"));
            facts.set(id, AttributeKey::Credential, text(&item.value["azure_service_principal"], "application_id"));
            facts.set(id, AttributeKey::Credential, text(&item.value["azure_managed_identity"], "access_connector_id"));
            facts.set(id, AttributeKey::Credential, text(&item.value["databricks_gcp_service_account"], "email"));
            Ok(())
        });
    },
};

pub const TABLE: Reader = Reader {
    title: "tables (API)",
    lists: &["tables"],
    fits: |value| is_named_with(value, &["table_type", "columns"]) && has_any(value, &["catalog_name", "full_name"]),
    read: |item, facts| as_row(facts, |facts| table(item, facts)),
};

pub const FUNCTION: Reader = Reader {
    title: "functions (API)",
    lists: &["functions"],
    fits: |value| is_named_with(value, &["routine_body", "routine_definition", "function_id"]),
    read: |item @ Item { value, .. }, facts| {
        as_row(facts, |facts| {
            let id = record(ObjectKind::Function, item, facts)?;
            facts.set_body(id, text(value, "external_language"), text(value, "routine_definition"));
            let parameters: Vec<_> =
                items(&value["input_params"], "parameters").iter().map(|it| text(it, "name")).collect();
            facts.set(id, AttributeKey::Parameters, &parameters.join(","));
            dependencies(&value["routine_dependencies"], id, facts);
            Ok(())
        });
    },
};

pub const MODEL: Reader = Reader {
    title: "models (API)",
    lists: &["registered_models"],
    fits: is_in_schema,
    read: |item, facts| {
        as_row(facts, |facts| {
            record(ObjectKind::Function, item, facts).map(|id| facts.set(id, AttributeKey::Type, "MODEL"))
        });
    },
};

pub const SHARE: Reader = Reader {
    title: "shares (API)",
    lists: &["shares"],
    fits: |value| {
        is_named_with(value, &["objects"]) || (value["name"].is_string() && text(value, "securable_type") == "SHARE")
    },
    read: |item, facts| {
        as_row(facts, |facts| {
            let share = record(ObjectKind::Share, item, facts)?;
            for shared in items(item.value, "objects") {
                let kind = object_kind(text(shared, "data_object_type"));
                if let Some(Ok(source)) = kind.map(|kind| facts.named(kind, text(shared, "name"), "")) {
                    facts.link(LinkKind::Shared, source, share);
                }
            }
            Ok(())
        });
    },
};

pub const METASTORE: Reader = Reader {
    title: "metastore (API)",
    lists: &[],
    fits: |value| is_named_with(value, &["privilege_model_version", "global_metastore_id", "delta_sharing_scope"]),
    read: |Item { value, .. }, facts| {
        facts.set(ObjectId::METASTORE, AttributeKey::DisplayName, text(value, "name"));
        facts.set(ObjectId::METASTORE, AttributeKey::Owner, text(value, "owner"));
        facts.set(ObjectId::METASTORE, AttributeKey::PrivilegeModel, text(value, "privilege_model_version"));
        facts.count(Ok(()));
    },
};

pub const ASSIGNMENT: Reader = Reader {
    title: "metastore assignment (API)",
    lists: &[],
    fits: |value| {
        value
            .as_object()
            .is_some_and(|it| it.len() <= 3 && it.contains_key("workspace_id") && it.contains_key("metastore_id"))
    },
    read: |Item { value, .. }, facts| {
        facts.set(ObjectId::METASTORE, AttributeKey::Workspace, &id_text(&value["workspace_id"]));
        facts.count(Ok(()));
    },
};

/// What objects of every kind have.
pub(super) fn record(kind: ObjectKind, Item { value, is_listed, .. }: Item, facts: &mut Facts) -> Outcome<ObjectId> {
    let (name, catalog) = (text(value, "name"), text(value, "catalog_name"));
    let id = match (kind, text(value, "full_name")) {
        _ if name.is_empty() => Err(Skip::Blank("name")),
        (_, full_name) if catalog.is_empty() && !full_name.is_empty() => facts.named(kind, full_name, ""),
        (ObjectKind::Schema, _) => facts.upwards(kind, [name, catalog, ""]),
        _ => facts.upwards(kind, [name, text(value, "schema_name"), catalog]),
    }?;
    facts.set(id, AttributeKey::Owner, text(value, "owner"));
    facts.set(id, AttributeKey::Comment, text(value, "comment"));
    facts.set(id, AttributeKey::Format, text(value, "data_source_format"));
    facts.set(id, AttributeKey::Definition, text(value, "view_definition"));
    facts.set(id, AttributeKey::Isolation, text(value, "isolation_mode").trim_start_matches("ISOLATION_MODE_"));
    let (types, locations, topic): (&[&str], &[&str], _) = match kind {
        ObjectKind::Catalog => (&["catalog_type"], &["storage_root"], Some(Topic::Catalogs)),
        ObjectKind::Schema => (&[], &["storage_root"], Some(Topic::Schemas)),
        ObjectKind::Table => (&["table_type"], &["storage_location"], Some(Topic::Tables)),
        ObjectKind::ExternalLocation => (&[], &["url"], None),
        _ => (&["volume_type", "connection_type", "authentication_type"], &["storage_location"], None),
    };
    facts.set(id, AttributeKey::Type, first_text(value, types));
    facts.set(id, AttributeKey::Location, first_text(value, locations));
    if value["read_only"] == true {
        facts.set(id, AttributeKey::Type, "READ_ONLY");
    }
    if let Some(topic) = topic.filter(|_| is_listed) {
        facts.claim(facts.builder[id].parent, topic);
    }
    Ok(id)
}

fn table(item @ Item { value, .. }: Item, facts: &mut Facts) -> Outcome {
    let id = record(ObjectKind::Table, item, facts)?;
    let columns = items(value, "columns");
    for (at, described) in columns.iter().enumerate() {
        let kind =
            Some(text(described, "type_text")).filter(|kind| !kind.is_empty()).unwrap_or(text(described, "type_name"));
        let (name, position) = (text(described, "name"), described["position"].as_u64().map_or(at, |at| at as usize));
        let mut column = table_info::column(
            facts,
            [name, kind, text(described, "comment")],
            position,
            described["nullable"] != false,
        );
        column.flags = column.flags.with(ColumnFlags::PARTITION, described["partition_index"].is_u64());
        facts.builder.column(id, column);
        guard(&described["mask"], name, "using_column_names", id, facts);
    }
    guard(&value["row_filter"], "", "input_column_names", id, facts);
    if !columns.is_empty() && value["browse_only"] != true {
        [Topic::Columns, Topic::ColumnMasks, Topic::RowFilters].into_iter().for_each(|topic| facts.claim(id, topic));
    }
    dependencies(&value["view_dependencies"], id, facts);
    Ok(())
}

fn guard(value: &Value, column: &str, arguments: &str, table: ObjectId, facts: &mut Facts) {
    if let Some(function) = value["function_name"].as_str() {
        let guard = Guard {
            column: facts.builder.text(column),
            function: facts.builder.text(&function_name(["", "", function])),
            arguments: texts(value, arguments).map(|argument| facts.builder.text(argument)).collect(),
            origin: facts.origin,
        };
        facts.builder[table].details_mut().guards.push(guard);
    }
}

fn dependencies(list: &Value, dependent: ObjectId, facts: &mut Facts) {
    for dependency in items(list, "dependencies") {
        let table = (ObjectKind::Table, text(&dependency["table"], "table_full_name"));
        let function = (ObjectKind::Function, text(&dependency["function"], "function_full_name"));
        for (kind, name) in [table, function] {
            if let Ok(source) = facts.named(kind, name, "") {
                facts.link(LinkKind::Dependency, source, dependent);
            }
        }
    }
}
