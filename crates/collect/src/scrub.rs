//! Takes secrets out of replies, before they reach the page or a file.

use grantmap_import::without_secrets;
use grantmap_model::names;
use serde_json::{Map, Value};

use crate::Endpoint;

/// What stands in for a setting's value.
pub const REMOVED: &str = "(removed)";

const SECRET_FIELDS: &[&str] = &[
    "properties",
    "properties_kvpairs",
    "options",
    "activation_url",
    "tokens",
    "sharing_code",
    "client_secret",
    "cloudflare_api_token",
    "private_key",
    "external_links",
];
const ADDRESSES: &[&str] = &["url", "storage_location", "storage_root", "storage_path"];

/// Jobs, clusters and the like have free text in too many places to list, so of them only these fields are kept.
const WORKSPACE_FIELDS: &str = "next_page_token error_code message id name display_name state owner creator \
    creator_name creator_user_name user_name group_name service_principal_name run_as run_as_user_name \
    clusters cluster_id cluster_name cluster_source data_security_mode single_user_name policy_id instance_pool_id \
    spark_conf spark_env_vars aws_attributes instance_profile_arn gcp_attributes google_service_account \
    policies instance_pools instance_pool_name instance_profiles iam_role_arn \
    warehouses warehouse_type warehouse_id security_policy data_access_config \
    jobs job_id settings job_clusters new_cluster tasks existing_cluster_id \
    statuses pipeline_id endpoints dashboards dashboard_id";

pub fn reply(endpoint: Endpoint, body: &mut Value) {
    use Endpoint::*;
    let is_free_form = matches!(
        endpoint,
        Clusters
            | ClusterPolicies
            | InstancePools
            | InstanceProfiles
            | Warehouses
            | WarehouseSettings
            | Jobs
            | Job
            | Pipelines
            | ServingEndpoints
            | Dashboards
    );
    if is_free_form { keep_known(body) } else { drop_secrets(body) }
}

fn keep_known(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(keep_known),
        Value::Object(fields) => {
            fields.retain(|key, _| WORKSPACE_FIELDS.split(' ').any(|known| known == key));
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("spark_conf" | "spark_env_vars", Value::Object(settings)) => {
                        settings.iter_mut().for_each(|(key, value)| setting(key, value));
                    }
                    ("data_access_config", Value::Array(pairs)) => {
                        for pair in pairs.iter_mut().filter(|pair| pair.is_object()) {
                            let key = pair["key"].as_str().unwrap_or_default().to_owned();
                            setting(&key, &mut pair["value"]);
                        }
                    }
                    (_, field) => keep_known(field),
                }
            }
        }
        _ => {}
    }
}

/// Keeps what says whose credential a cluster uses: a reference to a secret, a switch, a client's id.
fn setting(key: &str, value: &mut Value) {
    let text = value.as_str().unwrap_or_default();
    let reference = text.strip_circumfix("{{secrets/", "}}");
    let is_harmless = reference.is_some_and(|path| !path.contains(['{', '}', ' ']))
        || value.is_boolean()
        || (key.ends_with("service.account.email") && names::is_address(text))
        || value == ""
        || ["true", "false", "OAuth", "SAS", "SharedKey"].contains(&text)
        || (key.contains("oauth2.client.id") && names::is_application_id(text));
    if !is_harmless {
        *value = REMOVED.into();
    }
}

pub fn drop_secrets(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_secrets),
        Value::Object(fields) => {
            fields.retain(|key, _| !SECRET_FIELDS.contains(&key.as_str()));
            drop_foreign_code(fields);
            for (key, field) in fields {
                match field {
                    Value::String(address) if ADDRESSES.contains(&key.as_str()) => *address = without_secrets(address),
                    _ => drop_secrets(field),
                }
            }
        }
        _ => {}
    }
}

/// A function in another language than SQL is not analysed, and may hold keys.
fn is_foreign(language: &Value) -> bool {
    language.as_str().is_some_and(|language| !language.is_empty() && !language.eq_ignore_ascii_case("sql"))
}

fn drop_foreign_code(fields: &mut Map<String, Value>) {
    if fields.get("external_language").is_some_and(is_foreign) {
        fields.remove("routine_definition");
    }
}

/// The `data_array` of a result with these columns.
pub fn rows(columns: &[String], rows: &mut Value) {
    let place = |wanted: &str| columns.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let addresses: Vec<usize> = ADDRESSES.iter().filter_map(|name| place(name)).collect();
    let (information, code) = (place("information"), place("external_language").zip(place("routine_definition")));
    for row in rows.as_array_mut().into_iter().flatten().filter_map(Value::as_array_mut) {
        let foreign = code.filter(|&(language, _)| row.get(language).is_some_and(is_foreign)).map(|(_, body)| body);
        for (at, cell) in row.iter_mut().enumerate() {
            match cell {
                _ if foreign == Some(at) => *cell = Value::Null,
                Value::String(text) if addresses.contains(&at) => *text = without_secrets(text),
                Value::String(text) if information == Some(at) => *text = without_properties(text),
                _ => {}
            }
        }
    }
}

/// The details of `SHOW TABLE EXTENDED`. Properties are in brackets, and may run over several lines.
fn without_properties(details: &str) -> String {
    let mut kept = String::new();
    let mut is_inside = false;
    for line in details.lines() {
        is_inside |= line.starts_with("Table Properties: [") || line.starts_with("Storage Properties: [");
        match line.strip_prefix("Location: ") {
            _ if is_inside => is_inside = !line.ends_with(']'),
            Some(address) => kept = kept + "Location: " + &without_secrets(address) + "\n",
            None => kept = kept + line + "\n",
        }
    }
    kept
}
