//! Unity Catalog's privilege model.

use grantmap_model::ObjectKind::{
    self, Catalog, ExternalLocation, Function, Metastore, Schema, StorageCredential, Table, Volume,
};

use super::{ACTIVE, Condition, Held, OWN, Rights, Shape, Way, needs, unless};
use crate::Action;

const SELECT: Condition = needs(Rights::SELECT, "SELECT", "UC-10");
const USE_CATALOG: Condition = needs(Rights::USE_CATALOG, "USE CATALOG", "UC-10");
const USE_SCHEMA: Condition = needs(Rights::USE_SCHEMA, "USE SCHEMA", "UC-10");
const READ_FILES: Condition = needs(Rights::READ_FILES, "READ FILES", "UC-63");
const BOUND: Condition = unless(Rights::UNBOUND, "Workspace binding", "UC-45");
const WRITABLE: Condition = unless(Rights::READ_ONLY, "Writing allowed here", "UC-46");
const NO_DENY_POLICY: Condition = unless(Rights::DENIED_MANAGE, "No deny policy", "UC-60");
const VIEW_WORKS: Condition = unless(Rights::BASE_REFUSED, "The view's owner can read its sources", "UC-51");

const METASTORE_ADMIN: Way = &[needs(Rights::METASTORE_ADMIN, "Metastore admin", "UC-30"), ACTIVE];
const ACCOUNT_ADMIN: Way = &[needs(Rights::ACCOUNT_ADMIN, "Account admin", "UC-31"), ACTIVE];
const MANAGE_TOP: Way = &[needs(Rights::MANAGE_TOP, "MANAGE or ownership", "UC-16"), NO_DENY_POLICY, ACTIVE];
const MANAGE_SCHEMA: Condition = needs(Rights::MANAGE_SCHEMA, "MANAGE or ownership", "UC-17");
const MANAGE_LEAF: Condition = needs(Rights::MANAGE_LEAF, "MANAGE or ownership", "UC-17");

const READ_ROWS: &[Way] = &[&[SELECT, USE_SCHEMA, USE_CATALOG, BOUND, VIEW_WORKS, ACTIVE]];
const WRITE_ROWS: &[Way] =
    &[&[needs(Rights::MODIFY, "MODIFY", "UC-14"), SELECT, USE_SCHEMA, USE_CATALOG, BOUND, WRITABLE, ACTIVE]];
const READ_VOLUME: &[Way] =
    &[&[needs(Rights::READ_FILES, "READ VOLUME", "UC-13"), USE_SCHEMA, USE_CATALOG, BOUND, ACTIVE]];
const WRITE_VOLUME: &[Way] =
    &[&[needs(Rights::WRITE_FILES, "WRITE VOLUME", "UC-13"), USE_SCHEMA, USE_CATALOG, BOUND, WRITABLE, ACTIVE]];
const EXECUTE: &[Way] = &[&[needs(Rights::EXECUTE, "EXECUTE", "UC-13"), USE_SCHEMA, USE_CATALOG, BOUND, ACTIVE]];
const READ_PATH: &[Way] = &[&[READ_FILES, BOUND, ACTIVE]];
const WRITE_PATH: &[Way] =
    &[&[needs(Rights::WRITE_FILES, "WRITE FILES", "UC-65"), READ_FILES, BOUND, WRITABLE, ACTIVE]];
const MANAGE: &[Way] = &[
    &[MANAGE_LEAF, USE_SCHEMA, USE_CATALOG, NO_DENY_POLICY, ACTIVE],
    &[MANAGE_SCHEMA, USE_CATALOG, NO_DENY_POLICY, ACTIVE],
    MANAGE_TOP,
    METASTORE_ADMIN,
];

/// Whoever manages the catalog can change its bindings too; those further down cannot.
const GRANT_ITSELF: &[Way] = &[
    &[MANAGE_LEAF, USE_SCHEMA, USE_CATALOG, BOUND, NO_DENY_POLICY, ACTIVE],
    &[MANAGE_SCHEMA, USE_CATALOG, BOUND, NO_DENY_POLICY, ACTIVE],
    MANAGE_TOP,
    METASTORE_ADMIN,
    ACCOUNT_ADMIN,
];

pub(super) const SHARE: &[Way] = &[&[
    needs(Rights::SHARED, "Shared with this recipient", "UC-70"),
    unless(Rights::GUARDED, "No mask or row filter", "UC-71"),
]];

pub(super) fn direct(shape: Shape, action: Action) -> &'static [Way] {
    match (action, shape.kind) {
        (Action::Manage, _) => MANAGE,
        (Action::Write, _) if shape.read_only => &[],
        (Action::Read, _) if shape.has_rows => READ_ROWS,
        (Action::Write, _) if shape.has_rows => WRITE_ROWS,
        (Action::Read, Volume) => READ_VOLUME,
        (Action::Write, Volume) => WRITE_VOLUME,
        (Action::Read, ExternalLocation | StorageCredential) => READ_PATH,
        (Action::Write, ExternalLocation | StorageCredential) => WRITE_PATH,
        (Action::Execute, Function) => EXECUTE,
        _ => &[],
    }
}

pub(super) fn escalation(action: Action) -> &'static [Way] {
    if action == Action::Manage { &[ACCOUNT_ADMIN] } else { GRANT_ITSELF }
}

pub(super) fn confers(kind: ObjectKind, privilege: &str) -> Held {
    let data = Rights::SELECT.or(Rights::MODIFY).or(Rights::READ_FILES).or(Rights::WRITE_FILES).or(Rights::EXECUTE);
    let is_path = matches!(kind, ExternalLocation | StorageCredential);
    let (gate, manage) = match kind {
        Metastore => return Held::sure(if privilege == OWN { Rights::METASTORE_ADMIN } else { Rights::NONE }),
        Catalog => (Rights::USE_CATALOG, Rights::MANAGE_TOP),
        Schema => (Rights::USE_SCHEMA, Rights::MANAGE_SCHEMA),
        Table | Volume | Function => (Rights::NONE, Rights::MANAGE_LEAF),
        _ => (Rights::NONE, Rights::MANAGE_TOP),
    };
    Held::sure(match (privilege, kind) {
        (OWN, Catalog | Schema) => gate.or(manage),
        (OWN, _) => data.or(manage),
        ("ALL_PRIVILEGES", Catalog) => data.or(gate).or(Rights::USE_SCHEMA),
        ("ALL_PRIVILEGES", _) => data.or(gate),
        ("MANAGE", _) => manage,
        ("USE_CATALOG", Catalog) => gate,
        ("USE_SCHEMA", Catalog | Schema) => Rights::USE_SCHEMA,
        ("SELECT", _) => Rights::SELECT,
        ("MODIFY", _) => Rights::MODIFY,
        ("EXECUTE", _) => Rights::EXECUTE,
        ("READ_VOLUME", _) if !is_path => Rights::READ_FILES,
        ("WRITE_VOLUME", _) if !is_path => Rights::WRITE_FILES,
        ("READ_FILES", _) if is_path => Rights::READ_FILES,
        ("WRITE_FILES", _) if is_path => Rights::WRITE_FILES,
        ("INSERT" | "UPDATE" | "DELETE", _) => return Held::maybe(Rights::MODIFY),
        ("USAGE", _) => return Held::maybe(gate),
        _ => Rights::NONE,
    })
}
