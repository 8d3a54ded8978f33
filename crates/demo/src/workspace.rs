//! Mounts, clusters, secret scopes, jobs and shares: the ways around the grants.

use crate::File;

macro_rules! included {
    ($($name:literal),*) => {
        vec![$(($name, include_bytes!(concat!("../files/", $name)).to_vec())),*]
    };
}

pub fn files() -> Vec<File> {
    included![
        "mounts.csv",
        "clusters.json",
        "jobs.jsonl",
        "permissions.jsonl",
        "secret_acls.csv",
        "storage_identities.csv",
        "identity_roles.jsonl",
        "shares.jsonl"
    ]
}
