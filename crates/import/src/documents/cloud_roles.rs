//! What `az role assignment list` says about storage (FA-12).

use grantmap_model::{AttributeKey, ObjectId};
use serde_json::Value;

use super::{Item, Reader, as_row, text};
use crate::facts::{Facts, Outcome, Skip};

pub const AZURE: Reader = Reader {
    title: "Azure role assignments",
    lists: &[],
    fits: |value| value["roleDefinitionName"].is_string() && value["scope"].is_string(),
    read: |Item { value, .. }, facts| as_row(facts, |facts| assignment(value, facts)),
};

fn assignment(value: &Value, facts: &mut Facts) -> Outcome {
    let scope = text(value, "scope").trim_end_matches('/').to_lowercase();
    let parts: Vec<&str> = scope.split('/').collect();
    let after = |key: &str| parts.iter().position(|part| *part == key).and_then(|at| parts.get(at + 1));
    let account = after("storageaccounts");
    if let Some(account) = account {
        let group = scope.split("/providers/").next().unwrap_or_default();
        facts.set(ObjectId::METASTORE, AttributeKey::StorageAccount, &format!("{group}/{account}"));
    }
    let is_above_resources = after("providers").is_none_or(|provider| *provider == "microsoft.management");
    let is_other_service =
        ["fileservices", "queueservices", "tableservices"].iter().any(|service| parts.contains(service));
    let place = match (account, after("containers")) {
        _ if is_other_service => None,
        (Some(account), Some(container)) => Some(format!("abfss://{container}@{account}.dfs.core.windows.net")),
        (Some(account), None) => Some(format!("https://{account}.dfs.core.windows.net")),
        (None, _) => is_above_resources.then(|| format!("{scope}/")),
    };
    let role = text(value, "roleDefinitionName").to_lowercase();
    let is_plain = text(value, "condition").is_empty();
    let reach = match &*role {
        "storage blob data reader" => Some((false, is_plain)),
        "storage blob data contributor" | "storage blob data owner" => Some((true, is_plain)),
        // These can fetch the account's key, which opens everything unless the account has keys turned off.
        "owner"
        | "contributor"
        | "storage account contributor"
        | "storage account key operator service role"
        | "reader and data access" => Some((true, false)),
        "reader" | "storage blob delegator" => None,
        _ if role.starts_with("storage queue")
            || role.starts_with("storage table")
            || role.starts_with("storage file") =>
        {
            None
        }
        // A custom role's actions are not in the list.
        _ => account.map(|_| (true, false)),
    };

    // Clusters name an identity by its application id, and people may write down its object id.
    let names = [text(value, "principalName"), text(value, "principalId")];
    if names == ["", ""] {
        return Err(Skip::Blank("principalId"));
    }
    let (place, (writes, certain)) = place.zip(reach).unwrap_or_default();
    names
        .into_iter()
        .filter(|name| !name.is_empty())
        .try_for_each(|name| facts.cloud_role(name, &place, writes, certain))
}
