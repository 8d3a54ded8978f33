//! Small random estates that use every feature of both access models.

use fastrand::Rng;

use crate::dice::{percent, pick};

const PEOPLE: &[&str] = &["ana", "bob", "eve", "0a1b2c3d-0000-4000-8000-00000000000f"];
/// Each group, and what a sentence calls its kind. `twins` is two groups of one name.
const GROUPS: &[(&str, &str)] = &[
    ("group", "red"),
    ("group", "green"),
    ("account group", "blue"),
    ("account group", "twins"),
    ("local group", "twins"),
    ("local group", "admins"),
];
const INNER_GROUPS: &[&str] = &["red", "green", "blue", "account:twins"];
const GRANTEES: &[&str] = &["ana", "bob", "eve", PEOPLE[3], "red", "green", "blue", "twins"];
const UNUSUAL_GRANTEES: &[&str] =
    &["users", "admins", "_workspace_admins_shop_1", "_workspace_users_shop_1", "gone@example.com", "strangers"];

const UNITY_CATALOG: &[&str] = &["USE_CATALOG", "USE_CATALOG", "USE_CATALOG", "USE_SCHEMA", "USAGE", "BROWSE"];
const UNITY_SCHEMA: &[&str] = &["USE_SCHEMA", "USE_SCHEMA", "USE_SCHEMA", "USE_SCHEMA", "USAGE", "USE_CATALOG"];
const UNITY_DATA: &[&str] = &[
    "SELECT",
    "SELECT",
    "MODIFY",
    "INSERT",
    "READ_VOLUME",
    "WRITE_VOLUME",
    "EXECUTE",
    "MANAGE",
    "ALL_PRIVILEGES",
    "FLY",
];
const HIVE_GATE: &[&str] = &["USAGE", "USAGE", "USAGE", "USE", "DENIED_USAGE"];
const HIVE_DATA: &[&str] =
    &["SELECT", "SELECT", "MODIFY", "ALL_PRIVILEGES", "OWN", "DENIED_SELECT", "DENIED_MODIFY", "READ_METADATA"];

/// Kind, name, and the privileges that are special to it.
const OBJECTS: &[(&str, &str, &[&str])] = &[
    ("catalog", "shop", UNITY_CATALOG),
    ("schema", "shop.sales", UNITY_SCHEMA),
    ("table", "shop.sales.orders", &[]),
    ("table", "shop.sales.returns", &[]),
    ("view", "shop.sales.recent", &[]),
    ("volume", "shop.sales.files", &[]),
    ("schema", "shop.tools", UNITY_SCHEMA),
    ("function", "shop.tools.convert", &[]),
    ("schema", "shop.bare", UNITY_SCHEMA),
    ("catalog", "lab", UNITY_CATALOG),
    ("schema", "lab.trials", UNITY_SCHEMA),
    ("table", "lab.trials.runs", &[]),
    ("catalog", "spare", UNITY_CATALOG),
    ("external_location", "lake", &["READ_FILES", "WRITE_FILES"]),
    ("catalog", "hive_metastore", HIVE_GATE),
    ("schema", "hive_metastore.old", HIVE_GATE),
    ("table", "hive_metastore.old.orders", &[]),
    ("view", "hive_metastore.old.recent", &[]),
    ("function", "hive_metastore.old.convert", &[]),
    ("schema", "hive_metastore.bare", HIVE_GATE),
    ("any_file", "`ANY FILE`", &[]),
    ("anonymous_function", "`ANONYMOUS FUNCTION`", &[]),
];

/// Each of these holds in about one estate of eight.
const ODDITIES: &[&str] = &[
    "bob is deactivated",
    "0a1b2c3d-0000-4000-8000-00000000000f is deactivated",
    "all groups of ana are listed",
    "eve is an account admin",
    "eve is in red",
    "local group users holds ana bob",
    "green owns metastore",
    "grant SELECT MANAGE USE_CATALOG on metastore to ana",
    "the privilege_model of metastore is 0.1",
    "the workspace of metastore is 1",
    "the type of shop.sales.returns is FOREIGN",
    "the type of lab is DELTASHARING_CATALOG",
    "the isolation of shop is ISOLATED",
    "the isolation of shop is ISOLATED\nshop is bound to 1 read-only",
    "the isolation of lab is ISOLATED\nlab is bound to 2 read-write",
    "shop is bound to 1 read-write",
    "a policy on shop grants EXECUTE to red",
    "a policy on shop.sales denies MANAGE to `account users`",
    "shop.sales.recent reads from shop.sales.orders",
    "shop.sales.recent reads from lab.trials.runs\nshop.tools.top reads from shop.sales.recent\nview shop.tools.top",
    "hive_metastore.old.recent reads from hive_metastore.old.orders",
    "hive_metastore.old.recent reads from hive_metastore.old.orders\ngrant OWN on hive_metastore.old.recent to red",
    // Among many people a group counts as small, which the engine handles in another way.
    "people a b c d e f g h i j k l m n o p q r s t u v w x y z",
    "bindings are not loaded",
    "tables are not loaded",
    "users are not loaded",
    "groups are not loaded",
];

/// The sentences of one estate.
pub fn sentences(seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    // Half of the estates have no gaps, since a gap turns so many answers into `unknown`.
    let gaps = if rng.bool() { 0 } else { rng.u32(1..12) };
    let mut sentences = vec![format!("people {}", PEOPLE.join(" "))];
    for (kind, name) in GROUPS {
        sentences.push(format!("{kind} {name} {}", members(rng, gaps)));
    }
    for &(kind, name, gates) in OBJECTS {
        let is_hive = name.starts_with("hive") || name.starts_with('`');
        sentences.push(format!("{kind} {name}"));
        let data = if is_hive { HIVE_DATA } else { UNITY_DATA };
        for privileges in [gates, data].into_iter().filter(|privileges| !privileges.is_empty()) {
            for _ in 0..rng.u32(..4) {
                sentences.push(format!("grant {} on {name} to {}", pick(rng, privileges), grantee(rng, gaps)));
            }
        }
        for chance in [30, gaps] {
            sentences.extend(percent(rng, chance).then(|| format!("{} owns {name}", grantee(rng, gaps))));
        }
        sentences.extend(percent(rng, gaps).then(|| format!("the owner of {name} is not recorded")));
        if percent(rng, gaps) {
            let topic = pick(rng, &["catalog", "schema", "table", "table", "volume", "function", "other"]);
            sentences.push(format!("{topic}_grants of {name} are {}", pick(rng, &["partial", "refused"])));
        }
    }
    sentences.extend(ODDITIES.iter().filter(|_| percent(rng, 12)).flat_map(|oddity| oddity.lines().map(String::from)));
    sentences
}

fn members(rng: &mut Rng, gaps: u32) -> String {
    let mut members: Vec<&str> = PEOPLE.iter().copied().filter(|_| percent(rng, 22)).collect();
    members.extend(INNER_GROUPS.iter().filter(|_| percent(rng, 12)));
    match members.join(" ") {
        _ if percent(rng, gaps) => "exists".to_owned(),
        members if members.is_empty() => "holds nobody".to_owned(),
        members if percent(rng, gaps) => format!("holds {members} and perhaps others"),
        members => format!("holds {members}"),
    }
}

fn grantee(rng: &mut Rng, gaps: u32) -> &'static str {
    match rng.u32(..100) {
        0..15 => "`account users`",
        15..25 if gaps > 0 => pick(rng, UNUSUAL_GRANTEES),
        15..20 => "users",
        _ => pick(rng, GRANTEES),
    }
}
