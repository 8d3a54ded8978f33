//! Clusters, warehouses, jobs and pipelines. Of their settings only the names of identities are kept, never a secret.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic, names};
use serde_json::Value;

use super::{Item, Reader, as_row, first_text, has_any, id_text, items, text};
use crate::facts::{Facts, Outcome};

fn record(kind: ObjectKind, id: &Value, name: &str, facts: &mut Facts) -> Outcome<ObjectId> {
    let id = facts.workspace_object(kind, &id_text(id))?;
    facts.set(id, AttributeKey::DisplayName, name);
    Ok(id)
}

pub const CLUSTER: Reader = Reader {
    title: "clusters (API)",
    lists: &["clusters"],
    fits: |value| {
        value["cluster_id"].is_string()
            && has_any(value, &["cluster_name", "spark_version", "spark_conf", "data_security_mode"])
    },
    read: |Item { value, is_listed, .. }, facts| {
        as_row(facts, |facts| {
            let id = record(ObjectKind::Cluster, &value["cluster_id"], text(value, "cluster_name"), facts)?;
            let mode = access_mode(value);
            facts.set(id, AttributeKey::Type, mode);
            if mode == "DEDICATED" {
                facts.set(id, AttributeKey::RunAs, text(value, "single_user_name"));
            }
            if is_listed {
                facts.claim(ObjectId::METASTORE, Topic::Clusters);
            }
            if mode == "STANDARD" {
                // It decides who reaches files from here (FA-2), so its grants must show as missing if they are.
                facts.object(ObjectKind::AnyFile, [""; 3])?;
            }
            cluster_settings(value, id, facts)
        });
    },
};

/// FA-6
fn access_mode(cluster: &Value) -> &'static str {
    let is_on = |key: &str| {
        text(&cluster["spark_conf"], key).eq_ignore_ascii_case("true") || cluster["spark_conf"][key] == true
    };
    let has_one_user = !text(cluster, "single_user_name").is_empty();
    match text(cluster, "data_security_mode").to_uppercase().trim_start_matches("DATA_SECURITY_MODE_") {
        "USER_ISOLATION" | "STANDARD" | "LEGACY_TABLE_ACL" => "STANDARD",
        "SINGLE_USER" | "DEDICATED" | "AUTO" | "LEGACY_SINGLE_USER_STANDARD" if has_one_user => "DEDICATED",
        "AUTO" => "STANDARD",
        "LEGACY_PASSTHROUGH" => "PASSTHROUGH",
        "" if is_on("spark.databricks.acl.dfAclsEnabled") => "STANDARD",
        "" if is_on("spark.databricks.passthrough.enabled") => "PASSTHROUGH",
        _ => "NO_ISOLATION",
    }
}

fn cluster_settings(cluster: &Value, id: ObjectId, facts: &mut Facts) -> Outcome {
    facts.set(id, AttributeKey::Credential, text(&cluster["aws_attributes"], "instance_profile_arn"));
    facts.set(id, AttributeKey::Credential, text(&cluster["gcp_attributes"], "google_service_account"));
    let maps = ["spark_conf", "spark_env_vars"].into_iter().filter_map(|key| cluster[key].as_object());
    maps.flatten().try_for_each(|(key, value)| setting(key, value.as_str().unwrap_or_default().trim(), id, facts))
}

/// FA-4, FA-5
fn setting(key: &str, value: &str, id: ObjectId, facts: &mut Facts) -> Outcome {
    let lower = key.to_lowercase();
    let name = lower.trim_start_matches("spark.hadoop.");
    let scope = value.strip_prefix("{{secrets/").and_then(|rest| rest.split_once('/')).map(|(scope, _)| scope);
    if scope.is_none() && !value.is_empty() && is_secret(name) {
        facts.set(id, AttributeKey::PlainSecret, key);
    }
    let on_account = |prefix: &str| name.strip_prefix(prefix).filter(|host| host.contains(".core."));
    let held_here = format!("the credentials in {key} of {}", facts.builder.full_name(id));
    let identity = if let Some(host) = on_account("fs.azure.account.key.") {
        facts.cloud_role(&held_here, &format!("https://{host}"), true, true)?;
        held_here
    } else if let Some(host) = on_account("fs.azure.sas.fixed.token.") {
        facts.cloud_role(&held_here, &format!("https://{host}"), true, false)?;
        held_here
    } else if let Some((container, host)) =
        on_account("fs.azure.sas.").filter(|_| !name.contains(".provider.")).and_then(|rest| rest.split_once('.'))
    {
        facts.cloud_role(&held_here, &format!("wasbs://{container}@{host}"), true, false)?;
        held_here
    } else if name.starts_with("fs.azure.account.oauth2.client.id") || name == "fs.gs.auth.service.account.email" {
        match scope {
            Some(scope) => format!("{}{scope}", names::FROM_SCOPE),
            // Anything else in this place could be a secret that was pasted into the wrong setting.
            None if names::is_application_id(value) || names::is_address(value) => value.to_owned(),
            None => held_here,
        }
    } else if name == "fs.azure.account.key"
        || name == "aws_access_key_id"
        || (name.starts_with("fs.s3") && name.ends_with("access.key"))
    {
        scope.map_or(held_here, |scope| format!("{}{scope}", names::FROM_SCOPE))
    } else {
        return Ok(());
    };
    facts.set(id, AttributeKey::Credential, &identity);
    Ok(())
}

fn is_secret(setting: &str) -> bool {
    let words: Vec<&str> = setting.split(['.', '_', '-']).collect();
    let has = |word: &str| words.contains(&word);
    let is_about_one = ["provider", "endpoint", "enabled", "type", "scope", "url", "uri", "id", "name", "path", "file"]
        .into_iter()
        .any(has);
    let is_key = has("key") && ["account", "private", "api"].into_iter().any(has);
    let is_named_so = ["secret", "password", "passwd", "pwd", "token", "sas", "apikey"].into_iter().any(has)
        || words.iter().any(|word| word.ends_with("password"));
    (is_key || is_named_so) && !is_about_one
}

pub const WAREHOUSE: Reader = Reader {
    title: "warehouses (API)",
    lists: &["warehouses"],
    fits: |value| value["id"].is_string() && has_any(value, &["warehouse_type", "cluster_size"]),
    read: |Item { value, .. }, facts| {
        as_row(facts, |facts| record(ObjectKind::Warehouse, &value["id"], text(value, "name"), facts).map(drop));
    },
};

/// What every warehouse of the workspace reaches storage with (FA-7).
pub const WAREHOUSE_SETTINGS: Reader = Reader {
    title: "warehouse settings (API)",
    lists: &[],
    fits: |value| has_any(value, &["data_access_config", "security_policy"]),
    read: |Item { value, .. }, facts| {
        as_row(facts, |facts| {
            let id = facts.workspace_object(ObjectKind::WorkspaceItem, "warehouse-settings")?;
            facts.claim(id, Topic::Permissions);
            facts.object(ObjectKind::AnyFile, [""; 3])?;
            facts.set(id, AttributeKey::Credential, text(value, "instance_profile_arn"));
            facts.set(id, AttributeKey::Credential, text(value, "google_service_account"));
            items(value, "data_access_config")
                .iter()
                .try_for_each(|pair| setting(text(pair, "key"), text(pair, "value"), id, facts))
        });
    },
};

pub const INSTANCE_PROFILE: Reader = Reader {
    title: "instance profiles (API)",
    lists: &["instance_profiles"],
    fits: |value| value["instance_profile_arn"].is_string(),
    read: |Item { value, .. }, facts| {
        as_row(facts, |facts| {
            let id = facts.workspace_object(ObjectKind::InstanceProfile, text(value, "instance_profile_arn"))?;
            facts.set(id, AttributeKey::Credential, text(value, "iam_role_arn"));
            Ok(())
        });
    },
};

pub const JOB: Reader = Reader {
    title: "jobs (API)",
    lists: &["jobs"],
    fits: |value| {
        value.get("job_id").is_some() && has_any(value, &["settings", "run_as_user_name", "creator_user_name"])
    },
    read: |item, facts| as_row(facts, |facts| automation(ObjectKind::Job, "job_id", "settings", item, facts)),
};

pub const PIPELINE: Reader = Reader {
    title: "pipelines (API)",
    lists: &["statuses"],
    fits: |value| {
        value["pipeline_id"].is_string() && has_any(value, &["spec", "run_as_user_name", "creator_user_name"])
    },
    read: |item, facts| as_row(facts, |facts| automation(ObjectKind::Pipeline, "pipeline_id", "spec", item, facts)),
};

fn automation(
    kind: ObjectKind,
    id_key: &str,
    spec_key: &str,
    Item { value, is_listed, .. }: Item,
    facts: &mut Facts,
) -> Outcome {
    let spec = &value[spec_key];
    let name = [text(value, "name"), text(spec, "name")].into_iter().max().unwrap_or_default();
    let id = record(kind, &value[id_key], name, facts)?;
    let stated = [&spec["run_as"], &value["run_as"]]
        .map(|run_as| first_text(run_as, &["user_name", "service_principal_name", "group_name"]));
    let runs_as = [text(value, "run_as_user_name")].into_iter().chain(stated).find(|name| !name.is_empty());
    facts.set(id, AttributeKey::RunAs, runs_as.unwrap_or_default());
    if is_listed {
        facts.claim(ObjectId::METASTORE, Topic::Jobs);
    }
    let task_clusters =
        ["job_clusters", "tasks"].into_iter().flat_map(|key| items(spec, key)).map(|task| &task["new_cluster"]);
    task_clusters.chain(items(spec, "clusters")).try_for_each(|cluster| cluster_settings(cluster, id, facts))
}
