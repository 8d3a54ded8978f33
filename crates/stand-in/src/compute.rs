//! One made-up warehouse, cluster, job, pipeline and secret scope, whatever the snapshot holds.

use serde_json::json;

use crate::{
    SECRET, WAREHOUSE_ID,
    workspace::{Answer, Workspace, not_found},
};

impl Workspace {
    pub fn compute(&self, path: &[&str]) -> Answer {
        let caller = &self.settings.caller;
        Ok(match *path {
            ["sql", "warehouses"] => {
                let state = if self.settings.warehouse_is_running { "RUNNING" } else { "STOPPED" };
                json!({ "warehouses": [{ "id": WAREHOUSE_ID, "name": "Starter", "state": state, "warehouse_type": "PRO" }] })
            }
            ["sql", "config", "warehouses"] => {
                json!({ "data_access_config": [{ "key": "spark.hadoop.javax.jdo.option.ConnectionPassword", "value": SECRET }] })
            }
            ["clusters", "list"] => json!({ "clusters": [{
                "cluster_id": "0101-000000-madeup01",
                "cluster_name": "Shared analysis",
                "data_security_mode": "USER_ISOLATION",
                "spark_conf": { "spark.mail.password": SECRET, "spark.mail.user": "{{secrets/mail/user}}" },
                "spark_env_vars": { "MAIL_KEY": SECRET },
                "docker_image": { "basic_auth": { "password": SECRET } },
            }] }),
            ["jobs", "list"] => json!({ "jobs": [{ "job_id": 7, "settings": { "name": "Nightly load" } }] }),
            ["jobs", "get"] => json!({
                "job_id": 7,
                "run_as_user_name": caller,
                "settings": { "name": "Nightly load", "tasks": [{ "notebook_task": { "base_parameters": { "key": SECRET } } }] },
            }),
            ["pipelines"] => {
                json!({ "statuses": [{ "pipeline_id": "p1", "name": "Clicks", "run_as_user_name": caller }] })
            }
            ["permissions", kind, id] => json!({
                "object_id": format!("/{kind}/{id}"),
                "object_type": kind.trim_end_matches('s'),
                "access_control_list": [{ "group_name": "admins", "all_permissions": [{ "permission_level": "CAN_MANAGE" }] }],
            }),
            ["secrets", "scopes", "list"] => json!({ "scopes": [{ "name": "mail", "backend_type": "DATABRICKS" }] }),
            ["secrets", "acls", "list"] => json!({ "items": [{ "principal": "admins", "permission": "MANAGE" }] }),
            ["secrets", "get"] => json!({ "key": "user", "value": SECRET }),
            ["policies", "clusters", "list"]
            | ["instance-pools" | "instance-profiles", "list"]
            | ["serving-endpoints"]
            | ["lakeview", "dashboards"] => json!({}),
            _ => return Err(not_found()),
        })
    }
}
