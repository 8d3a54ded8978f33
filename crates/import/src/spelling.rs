//! The many ways in which exports spell one thing.

use std::borrow::Cow;

use grantmap_model::{IdentityKind, ObjectKind, names};

/// What stands above and below text that was copied from a chat or a Markdown page.
pub const CODE_FENCE: &str = "```";

/// Lower case, letters and digits only: how headers and keywords are compared.
pub fn squash(text: &str) -> String {
    text.chars().filter(|char| char.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `text` squashes to the same as `word`, which is ASCII.
pub fn is_word(text: &str, word: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|char| char.is_alphanumeric()).map(|char| char.to_ascii_lowercase())
    }
    letters(text).eq(letters(word))
}

/// The kind that a word such as `DATABASE`, `view` or `external location` stands for.
pub fn object_kind(word: &str) -> Option<ObjectKind> {
    use ObjectKind::*;
    const KINDS: &[(ObjectKind, &[&str])] = &[
        (Table, &["table", "view", "materializedview", "streamingtable", "metricview", "foreigntable"]),
        (Schema, &["schema", "database"]),
        (Catalog, &["catalog"]),
        (Metastore, &["metastore"]),
        (Volume, &["volume"]),
        (Function, &["function", "model", "registeredmodel", "procedure", "routine"]),
        (ExternalLocation, &["externallocation"]),
        (StorageCredential, &["storagecredential"]),
        (ServiceCredential, &["servicecredential", "credential"]),
        (Connection, &["connection", "foreignconnection"]),
        (Share, &["share"]),
        (Recipient, &["recipient"]),
        (Provider, &["provider"]),
        (CleanRoom, &["cleanroom"]),
        (ExternalMetadata, &["externalmetadata"]),
        (AnyFile, &["anyfile"]),
        (AnonymousFunction, &["anonymousfunction"]),
        (Cluster, &["cluster", "clusters"]),
        (Warehouse, &["warehouse", "warehouses"]),
        (ClusterPolicy, &["clusterpolicy", "clusterpolicies"]),
        (SecretScope, &["secretscope", "scope"]),
        (Job, &["job", "jobs"]),
        (Pipeline, &["pipeline", "pipelines"]),
    ];
    KINDS.iter().find(|(_, words)| words.iter().any(|known| is_word(word, known))).map(|&(kind, _)| kind)
}

pub fn identity_kind(word: &str) -> Option<IdentityKind> {
    use IdentityKind::*;
    [(User, "user"), (Group, "group"), (ServicePrincipal, "serviceprincipal"), (ServicePrincipal, "sp")]
        .into_iter()
        .find(|(_, known)| is_word(word.trim_end_matches(['s', 'S']), known))
        .map(|(kind, _)| kind)
}

/// True and false as databases print them, and as Excel does in the commonest languages.
#[inline]
pub fn flag(text: &str) -> Option<bool> {
    const YES: &[&str] = &[
        "YES",
        "true",
        "1",
        "y",
        "t",
        "1.0",
        "active",
        "wahr",
        "vrai",
        "verdadero",
        "vero",
        "prawda",
        "waar",
        "verdadeiro",
    ];
    const NO: &[&str] = &[
        "NO",
        "false",
        "0",
        "n",
        "f",
        "0.0",
        "inactive",
        "deactivated",
        "disabled",
        "falsch",
        "faux",
        "falso",
        "fałsz",
        "FAŁSZ",
        "onwaar",
    ];
    let is_in = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match text {
        "" => None,
        "YES" | "true" => Some(true),
        "NO" | "false" => Some(false),
        _ => is_in(YES).then_some(true).or_else(|| is_in(NO).then_some(false)),
    }
}

/// A whole number, which pandas and Excel may have given a fraction of zero.
#[inline]
pub fn position(text: &str) -> Option<u16> {
    text.parse().ok().or_else(|| {
        let (whole, fraction) = text.split_once(['.', ','])?;
        whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
    })
}

/// The items of `a, b`, `["a","b"]` or `['a' 'b']`.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    let items = text.split([',', ';', '[', ']', '"', '\'', '\n']);
    items.map(|item| item.trim().trim_matches('`')).filter(|item| !item.is_empty())
}

/// A type as Spark's DDL spells it, given the spelling of the API or of a schema tree.
#[inline]
pub fn data_type(text: &str) -> Cow<'_, str> {
    match text {
        "long" => "bigint".into(),
        "integer" => "int".into(),
        "short" => "smallint".into(),
        "byte" => "tinyint".into(),
        "timestamp_ltz" => "timestamp".into(),
        // The names of a struct's fields keep their case.
        _ if text.starts_with(|char: char| char.is_ascii_uppercase()) && !text.contains(':') => {
            data_type(&text.to_ascii_lowercase()).into_owned().into()
        }
        _ => text.into(),
    }
}

/// A storage address without the password or signature that some carry.
pub fn without_secrets(address: &str) -> String {
    let address = address.split(['?', ';']).next().unwrap_or(address);
    let Some((scheme, rest)) = address.split_once("://") else { return address.to_owned() };
    match rest.split_once('@') {
        // `container@account` names a place. `key:secret@bucket` does not, and a secret may hold a slash.
        Some((login, place)) if login.split('/').next().is_some_and(|start| start.contains(':')) => {
            format!("{scheme}://{place}")
        }
        _ => address.to_owned(),
    }
}

/// A function's full name as guards and policies record it.
pub fn function_name(parts: [&str; 3]) -> String {
    let own = names::split(parts[2]);
    let given = parts[..3usize.saturating_sub(own.len())].iter().copied().filter(|part| !part.is_empty());
    given.chain(own.iter().map(String::as_str)).collect::<Vec<_>>().join(".").to_lowercase()
}
