//! Where the tables of `Shape::ExternalStorage` lie, and the mounts and secret scopes that lead there.

use fastrand::Rng;

use super::{Principals, Sheet};

/// The folder of a schema or table, given as CSV cells. Each catalog has a container.
pub fn folder(key: &str) -> String {
    let (catalog, rest) = key.split_once(',').unwrap_or((key, ""));
    format!("abfss://{}@lake.dfs.core.windows.net/{}", catalog.replace('_', "-"), rest.replace(',', "/"))
}

/// One schema in fifty is mounted, and one in five is open to the identity in a secret scope.
pub fn sheets(schemas: &[String], principals: &Principals, rng: &mut Rng) -> [Sheet; 3] {
    let mut mounts = Sheet::new("mounts.csv", "mountPoint,source");
    let mut readers = Sheet::new("secret_acls.csv", "scope,principal,permission");
    let mut identities = Sheet::new("storage_identities.csv", "scope,identity,location,access");
    for (number, schema) in schemas.iter().enumerate() {
        if number % 50 == 1 {
            writeln!(mounts, "/mnt/data{number},{}", folder(schema));
        }
        if number % 5 == 0 {
            writeln!(readers, "scope{number},{},READ", principals.group(rng));
            writeln!(identities, "scope{number},00000000-0000-0000-0000-{number:012},{},write", folder(schema));
        }
    }
    [mounts, readers, identities]
}
