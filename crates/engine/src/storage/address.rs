//! One spelling for each place in storage, so that paths compare by whole segments (UC-62).

use foldhash::HashMap;

/// Every place in a cloud is beneath this one.
pub(super) const CLOUD: &str = "cloud";
pub(crate) const AZURE: &str = "cloud/azure";
/// The workspace's own storage, and whatever is mounted where no loaded mount explains it.
pub(crate) const DBFS: &str = "dbfs";
pub(crate) const UNLISTED_MOUNTS: &str = "dbfs/mnt";

/// `cloud/azure/ACCOUNT/CONTAINER/…`, `cloud/s3/BUCKET/…`, `cloud/gs/BUCKET/…` or `dbfs/…`.
pub(crate) fn place(address: &str) -> Option<String> {
    let address = address.trim().replace("%20", " ");
    let (scheme, rest) = address.split_once(':').unwrap_or(("dbfs", address.trim_prefix("/dbfs/")));
    let (host, path) = rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_once('/').unwrap_or((rest, "")));
    let host = host.to_lowercase();
    let account = |host: &str| host.split('.').next().unwrap_or_default().to_owned();
    let root = match (&*scheme.to_lowercase(), host.split_once('@')) {
        _ if address.is_empty() => return None,
        (root, _) if root.starts_with(DBFS) => return Some(joined(root.to_owned(), rest)),
        _ if host.is_empty() => return None,
        ("abfs" | "abfss" | "wasb" | "wasbs", Some((container, host))) => {
            format!("{AZURE}/{}/{container}", account(host))
        }
        (_, None) if host.contains(".core.") => format!("{AZURE}/{}", account(&host)),
        ("s3" | "s3a" | "s3n", _) => format!("{CLOUD}/s3/{host}"),
        ("gs" | "gcs", _) => format!("{CLOUD}/gs/{host}"),
        (scheme, _) => format!("{CLOUD}/{scheme}/{host}"),
    };
    Some(joined(root, path))
}

fn joined(mut place: String, path: &str) -> String {
    for segment in path.split('/').filter(|segment| !matches!(*segment, "" | "." | "*")) {
        place.extend(["/", segment]);
    }
    place
}

/// The place itself, then each one above it.
pub(crate) fn lineal(place: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(place), |place| Some(place.rsplit_once('/')?.0))
}

/// Where a place under a mount point really is (FA-13). The longest mount point counts.
pub(super) fn through_mounts(place: String, mounts: &HashMap<String, String>) -> String {
    let mounted = lineal(&place).find_map(|point| Some(format!("{}{}", mounts.get(point)?, &place[point.len()..])));
    mounted.unwrap_or(place)
}

/// The container or bucket that holds a place.
pub(super) fn container(place: &str) -> &str {
    let depth = match place {
        _ if place.starts_with(UNLISTED_MOUNTS) => 3,
        _ if place.starts_with(DBFS) => 1,
        _ if place.starts_with(AZURE) => 4,
        _ => 3,
    };
    place.match_indices('/').nth(depth - 1).map_or(place, |(end, _)| &place[..end])
}

/// An address that people know it by.
pub(crate) fn display(place: &str) -> String {
    match place.split('/').collect::<Vec<_>>()[..] {
        [root, ref path @ ..] if root.starts_with(DBFS) => format!("{root}:/{}", path.join("/")),
        [_, "azure"] => "any Azure storage".to_owned(),
        [_, "azure", account] => format!("https://{account}.dfs.core.windows.net"),
        [_, "azure", account, container, ref path @ ..] => {
            joined(format!("abfss://{container}@{account}.dfs.core.windows.net"), &path.join("/"))
        }
        [_, scheme, ref path @ ..] => format!("{scheme}://{}", path.join("/")),
        _ => "any cloud storage".to_owned(),
    }
}
