//! Unity Catalog's REST API.

use std::collections::BTreeMap;

use grantmap_model::{AttributeKey::*, ColumnFlags, LinkKind, ObjectId, ObjectKind, Policy, PolicyKind, Sym, names};
use serde_json::{Value, json};

use crate::{
    SECRET,
    workspace::{Answer, Ask, Failure, Workspace, failure, not_found},
};

const ROOT: ObjectId = ObjectId::METASTORE;

impl Workspace {
    pub fn unity(&self, path: &[&str], ask: &Ask) -> Answer {
        let list = |key: &str, mut ids: Vec<ObjectId>| {
            ids.retain(|&id| self.is_reachable(id) && self.is_model(id) == (key == "registered_models"));
            self.page(ask, key, ids, |&id| self.object(id, false))
        };
        let in_root = |key, kind| list(key, self.children(ROOT, kind));
        let named = |kind, keys: &[&str]| {
            self.find(kind, &keys.iter().map(|key| ask.get(key).to_owned()).collect::<Vec<_>>()).ok_or_else(not_found)
        };
        let in_schema =
            |key, kind| list(key, self.children(named(ObjectKind::Schema, &["catalog_name", "schema_name"])?, kind));
        match *path {
            ["metastore_summary"] => Ok(json!({
                "metastore_id": self.settings.metastore_id,
                "name": self.facts.short_name(ROOT),
                "owner": self.text(ROOT, Owner),
                "privilege_model_version": self.text(ROOT, PrivilegeModel).unwrap_or("1.0"),
            })),
            ["current-metastore-assignment"] => {
                Ok(json!({ "workspace_id": self.settings.workspace_id, "metastore_id": self.settings.metastore_id }))
            }
            ["catalogs"] => {
                let mut page = in_root("catalogs", ObjectKind::Catalog)?;
                if let Some(all) = page["catalogs"].as_array_mut().filter(|_| ask.get("page_token").is_empty()) {
                    all.push(json!({ "name": "samples", "owner": "System user", "catalog_type": "SYSTEM_CATALOG" }));
                }
                Ok(page)
            }
            ["schemas"] => {
                list("schemas", self.children(named(ObjectKind::Catalog, &["catalog_name"])?, ObjectKind::Schema))
            }
            ["tables"] => in_schema("tables", ObjectKind::Table),
            ["volumes"] => in_schema("volumes", ObjectKind::Volume),
            ["functions"] => in_schema("functions", ObjectKind::Function),
            ["models"] => list("registered_models", self.facts.object_ids().filter(|&id| self.is_model(id)).collect()),
            ["external-locations"] => in_root("external_locations", ObjectKind::ExternalLocation),
            ["storage-credentials"] => in_root("storage_credentials", ObjectKind::StorageCredential),
            ["credentials"] => in_root("credentials", ObjectKind::ServiceCredential),
            ["connections"] => in_root("connections", ObjectKind::Connection),
            ["shares"] => in_root("shares", ObjectKind::Share),
            ["recipients"] => in_root("recipients", ObjectKind::Recipient),
            ["tables", name] => Ok(self.object(self.securable("table", name)?, true)),
            ["shares", name] => Ok(self.object(self.securable("share", name)?, true)),
            ["shares", name, "permissions"] => self.grants(self.securable("share", name)?, ask),
            ["permissions", kind, name] => self.grants(self.securable(kind, name)?, ask),
            ["bindings", kind, name] => {
                let bindings = self.facts[self.managed(kind, name)?].details().bindings.iter().map(|binding| {
                    let kind = if binding.read_only { "BINDING_TYPE_READ_ONLY" } else { "BINDING_TYPE_READ_WRITE" };
                    json!({ "workspace_id": self.facts[binding.workspace].parse::<u64>().ok(), "binding_type": kind })
                });
                Ok(json!({ "bindings": bindings.collect::<Value>() }))
            }
            ["policies", kind, name] => {
                let id = self.managed(kind, name)?;
                self.page(ask, "policies", self.facts[id].details().policies.iter().collect(), |policy| {
                    self.policy(id, policy)
                })
            }
            ["entity-tag-assignments", kind, name, "tags"] => {
                let (owner, column) =
                    if kind == "columns" { name.rsplit_once('.').ok_or_else(not_found)? } else { (name, "") };
                let id = self.securable(if kind == "columns" { "table" } else { kind.trim_end_matches('s') }, owner)?;
                let tags =
                    self.facts[id].details().tags.iter().filter(|tag| self.facts[tag.column] == *column).collect();
                self.page(ask, "tag_assignments", tags, |tag| {
                    json!({ "entity_type": kind, "entity_name": name, "tag_key": self.facts[tag.key], "tag_value": self.facts[tag.value] })
                })
            }
            _ => Err(not_found()),
        }
    }

    pub fn is_model(&self, id: ObjectId) -> bool {
        self.facts[id].kind == ObjectKind::Function && self.text(id, Type) == Some("MODEL")
    }

    fn securable(&self, kind: &str, name: &str) -> Result<ObjectId, Failure> {
        let found = grantmap_import::object_kind(kind).and_then(|kind| self.find(kind, &names::split(name)));
        found.filter(|&id| self.is_reachable(id)).ok_or_else(not_found)
    }

    fn managed(&self, kind: &str, name: &str) -> Result<ObjectId, Failure> {
        let id = self.securable(kind, name)?;
        if self.may_manage(id) { Ok(id) } else { Err(failure(403, "PERMISSION_DENIED", "User is not an owner.")) }
    }

    fn grants(&self, id: ObjectId, ask: &Ask) -> Answer {
        if matches!(ask.get("max_results").parse(), Ok(1..150_u32)) {
            return Err(failure(400, "INVALID_PARAMETER_VALUE", "max_results must be 0, or 150 or more."));
        }
        let mut holders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for grant in &self.facts[id].grants {
            holders.entry(&self.facts[grant.principal]).or_default().push(&self.facts[grant.privilege]);
        }
        holders.retain(|&principal, _| principal == self.settings.caller || self.may_manage(id));
        self.page(
            ask,
            "privilege_assignments",
            holders.into_iter().collect(),
            |(principal, privileges)| json!({ "principal": principal, "privileges": privileges }),
        )
    }

    fn texts(&self, syms: &[Sym]) -> Value {
        syms.iter().map(|&sym| &self.facts[sym]).collect()
    }

    fn policy(&self, id: ObjectId, policy: &Policy) -> Value {
        let facts = &self.facts;
        let key = match policy.kind {
            PolicyKind::ColumnMask => "column_mask",
            PolicyKind::RowFilter => "row_filter",
            PolicyKind::Grant => "grant",
            PolicyKind::Deny => "deny",
        };
        let matches =
            policy.match_columns.iter().map(|it| json!({ "alias": facts[it.alias], "condition": facts[it.condition] }));
        json!({
            "name": facts[policy.name],
            "policy_type": format!("POLICY_TYPE_{}", key.to_uppercase()),
            "on_securable_type": facts[id].kind.keyword(),
            "on_securable_fullname": facts.full_name(id),
            "to_principals": self.texts(&policy.to),
            "except_principals": self.texts(&policy.except),
            "when_condition": facts[policy.when],
            "match_columns": matches.collect::<Value>(),
            key: {
                "function_name": facts[policy.function],
                "on_column": facts[policy.on_column],
                "using": policy.arguments.iter().map(|&alias| json!({ "alias": facts[alias] })).collect::<Value>(),
                "privileges": self.texts(&policy.privileges),
            },
        })
    }

    /// A list leaves out what only a call for the object itself gives.
    fn object(&self, id: ObjectId, is_alone: bool) -> Value {
        let (facts, text) = (&self.facts, |key| self.text(id, key));
        let links = |kind| {
            facts[id].details().links.iter().filter(move |link| is_alone && link.kind == kind).map(|link| link.source)
        };
        let mut object = match facts[id].kind {
            ObjectKind::Catalog => {
                json!({ "catalog_type": text(Type).unwrap_or("MANAGED_CATALOG"), "storage_root": text(Location) })
            }
            ObjectKind::Schema => json!({ "storage_root": text(Location) }),
            ObjectKind::Table => {
                // A workspace resolves a view's names when it is created, and reports the result.
                let query = text(Definition).filter(|_| is_alone && facts.is_view(id));
                let named = query.into_iter().flat_map(|query| grantmap_sql::references(query).tables);
                let resolved = named.filter_map(|it| grantmap_sql::resolve(facts, id, ObjectKind::Table, &it.name));
                let sources = links(LinkKind::Dependency).chain(resolved).map(|source| match facts[source].kind {
                    ObjectKind::Table => json!({ "table": { "table_full_name": facts.full_name(source) } }),
                    _ => json!({ "function": { "function_full_name": facts.full_name(source) } }),
                });
                json!({
                    "table_type": text(Type).unwrap_or("MANAGED"),
                    "data_source_format": text(Format),
                    "storage_location": text(Location),
                    "view_definition": text(Definition).filter(|_| facts.is_view(id)),
                    "view_dependencies": is_alone.then(|| json!({ "dependencies": sources.collect::<Value>() })),
                    "columns": self.columns(id),
                    "row_filter": self.guard(id, "", "input_column_names"),
                    "properties": is_alone.then(|| json!({ "jdbc.password": SECRET })),
                })
            }
            ObjectKind::Volume => {
                json!({ "volume_type": text(Type).unwrap_or("MANAGED"), "storage_location": text(Location) })
            }
            ObjectKind::Function => {
                let parameters =
                    text(Parameters).into_iter().flat_map(|all| all.split(',')).map(|name| json!({ "name": name }));
                json!({
                    "routine_body": if text(Language).is_some() { "EXTERNAL" } else { "SQL" },
                    "external_language": text(Language),
                    "routine_definition": text(Language).map_or(text(Definition), |_| Some(SECRET)),
                    "input_params": { "parameters": parameters.collect::<Value>() },
                })
            }
            ObjectKind::ExternalLocation => json!({ "url": text(Location).unwrap_or(""), "credential_id": "1" }),
            ObjectKind::StorageCredential => json!({ "azure_service_principal": { "client_secret": SECRET } }),
            ObjectKind::ServiceCredential => {
                json!({ "azure_service_principal": { "client_secret": SECRET }, "purpose": "SERVICE" })
            }
            ObjectKind::Connection => {
                json!({ "connection_type": text(Type).unwrap_or("MYSQL"), "options": { "password": SECRET } })
            }
            ObjectKind::Recipient => {
                json!({ "authentication_type": text(Type).unwrap_or("TOKEN"), "activation_url": SECRET })
            }
            _ => {
                let shared = links(LinkKind::Shared)
                    .map(|it| json!({ "name": facts.full_name(it), "data_object_type": facts[it].kind.keyword() }));
                json!({ "objects": is_alone.then(|| shared.collect::<Value>()) })
            }
        };
        let path = facts.path(id);
        for (key, name) in ["catalog_name", "schema_name"].into_iter().zip(&path[..path.len() - 1]) {
            object[key] = (*name).into();
        }
        object["name"] = self.name(id).into();
        object["full_name"] = facts.full_name(id).into();
        for (key, attribute) in [("owner", Owner), ("comment", Comment), ("isolation_mode", Isolation)] {
            object[key] = text(attribute).into();
        }
        object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        object
    }

    fn columns(&self, table: ObjectId) -> Value {
        let facts = &self.facts;
        let columns = facts[table].columns.iter().enumerate().map(|(position, column)| {
            let mut described = json!({
                "name": facts[column.name],
                "type_text": facts[column.data_type],
                "position": position,
                "nullable": !column.flags.has(ColumnFlags::NOT_NULL),
                "comment": facts[column.comment],
            });
            if column.flags.has(ColumnFlags::PARTITION) {
                described["partition_index"] = 0.into();
            }
            if let Some(mask) = self.guard(table, &facts[column.name], "using_column_names") {
                described["mask"] = mask;
            }
            described
        });
        columns.collect()
    }

    fn guard(&self, table: ObjectId, column: &str, arguments: &str) -> Option<Value> {
        let guard = self.facts[table]
            .details()
            .guards
            .iter()
            .find(|guard| names::same_column(&self.facts[guard.column], column))?;
        Some(json!({ "function_name": self.facts[guard.function], arguments: self.texts(&guard.arguments) }))
    }
}
