//! How Databricks spells and compares names.

use std::borrow::Cow;

/// The legacy metastore, as Databricks names it.
pub const HIVE_CATALOG: &str = "hive_metastore";
/// The same catalog, as Apache Spark names it.
pub const SPARK_CATALOG: &str = "spark_catalog";
/// Everyone in the account (UC-34).
pub const ACCOUNT_USERS: &str = "account users";
/// Everyone in the workspace (HM-1).
pub const WORKSPACE_USERS: &str = "users";
/// The workspace's administrators (HM-9).
pub const WORKSPACE_ADMINS: &str = "admins";
/// The owner of what a script creates: one unnamed principal, who can read whatever its views read.
pub const SCRIPT_AUTHOR: &str = "(whoever ran the script)";
/// These are no part of `ALL PRIVILEGES`, so revoking that leaves them.
pub const OUTSIDE_ALL: [&str; 4] = ["OWN", "MANAGE", "EXTERNAL_USE_SCHEMA", "EXTERNAL_USE_LOCATION"];
/// The cluster policy whose use is the entitlement to create any cluster.
pub const UNRESTRICTED_POLICY: &str = "unrestricted";
/// As a credential: none is held.
pub const NO_CREDENTIAL: &str = "none";
/// Starts a credential that is kept in the secret scope whose name follows.
pub const FROM_SCOPE: &str = "scope:";

pub fn is_hive_catalog(name: &str) -> bool {
    name == HIVE_CATALOG || name == SPARK_CATALOG
}

/// What a snapshot of several workspaces calls something that each of them has for itself: `admins/prod`.
pub fn in_workspace(name: &str, workspace: &str) -> String {
    if workspace.is_empty() { name.to_owned() } else { format!("{name}/{workspace}") }
}

/// Undoes [`in_workspace`]. The workspace is empty if there is only one.
pub fn split_workspace(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or((name, ""))
}

/// Object names are stored in lower case (UC-39).
#[inline]
pub fn lower(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        Cow::Owned(name.to_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

/// Column names keep their case but match without it (UC-39).
pub fn same_column(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { a.to_lowercase() == b.to_lowercase() }
}

pub fn is_address(name: &str) -> bool {
    name.contains('@') && !name.contains(' ')
}

/// Grants name a service principal by its application id (UC-38).
pub fn is_application_id(name: &str) -> bool {
    name.len() == 36
        && name.bytes().enumerate().all(|(at, byte)| match at {
            8 | 13 | 18 | 23 => byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
}

/// Addresses and application ids match in any case; group names do not (UC-39).
#[inline]
pub fn principal(name: &str) -> Cow<'_, str> {
    if !name.is_ascii() && name.contains('\u{a0}') {
        // Text copied from a web page has no-break spaces.
        Cow::Owned(principal(&name.replace('\u{a0}', " ")).into_owned())
    } else if is_address(name) || is_application_id(name) {
        lower(name)
    } else if name.eq_ignore_ascii_case(ACCOUNT_USERS) {
        Cow::Borrowed(ACCOUNT_USERS)
    } else {
        Cow::Borrowed(name)
    }
}

/// Upper case with underscores (UC-7).
#[inline]
pub fn privilege(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.split_whitespace().collect::<Vec<_>>().join("_").to_uppercase())
    }
}

/// Splits `` a.`b.c`.d `` at the dots that are outside backticks.
pub fn split(full_name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut quoted = false;
    let mut chars = full_name.trim().chars().peekable();
    while let Some(char) = chars.next() {
        match char {
            '`' if quoted && chars.next_if_eq(&'`').is_some() => part.push('`'),
            '`' => quoted = !quoted,
            '.' if !quoted => parts.push(std::mem::take(&mut part)),
            _ => part.push(char),
        }
    }
    parts.push(part);
    parts
}

/// One name part, safe to write into a SQL statement.
pub fn quote(part: &str) -> String {
    format!("`{}`", part.replace('`', "``"))
}
