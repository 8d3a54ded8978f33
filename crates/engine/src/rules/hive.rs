//! Legacy table ACLs: one gate, denials that beat grants, and admins who are bound by neither.

use grantmap_model::ObjectKind::{self, AnonymousFunction, AnyFile, Catalog, Function, Schema};

use super::{ACTIVE, Condition, Held, OWN, Rights, Shape, Way, needs, unless};
use crate::Action;

const ADMIN: Way = &[needs(Rights::WORKSPACE_ADMIN, "Workspace admin", "HM-9"), ACTIVE];

const OWNER: Condition = needs(Rights::MANAGE_LEAF, "Ownership", "HM-11");
const MANAGER: Condition = needs(Rights::MANAGE_LEAF.or(Rights::OWNS_ABOVE), "Ownership", "HM-11");
const SELECT: Condition = needs(Rights::SELECT.or(Rights::OWNS_ABOVE), "SELECT", "HM-4");
const MODIFY: Condition = needs(Rights::MODIFY.or(Rights::OWNS_ABOVE), "MODIFY", "HM-14");
const SELECT_NOT_DENIED: Condition = unless(Rights::DENIED_SELECT, "No denial of SELECT", "HM-7");
const MODIFY_NOT_DENIED: Condition = unless(Rights::DENIED_MODIFY, "No denial of MODIFY", "HM-7");
const USAGE: Condition = needs(Rights::USE_SCHEMA, "USAGE", "HM-6");
const USAGE_NOT_DENIED: Condition = unless(Rights::DENIED_USAGE, "No denial of USAGE", "HM-8");
const OWNS_SCHEMA: Condition = needs(Rights::MANAGE_SCHEMA, "USAGE, by owning the schema", "HM-6");
const BASES: Condition = unless(Rights::BASE_REFUSED, "Access to sources that the view's owner does not own", "HM-13");

const READ: &[Way] = &[
    &[SELECT, SELECT_NOT_DENIED, USAGE, USAGE_NOT_DENIED, BASES, ACTIVE],
    &[SELECT, SELECT_NOT_DENIED, OWNS_SCHEMA, BASES, ACTIVE],
    &[OWNER, USAGE, USAGE_NOT_DENIED, BASES, ACTIVE],
    &[OWNER, OWNS_SCHEMA, BASES, ACTIVE],
    ADMIN,
];
const WRITE: &[Way] = &[
    &[MODIFY, MODIFY_NOT_DENIED, USAGE, USAGE_NOT_DENIED, ACTIVE],
    &[MODIFY, MODIFY_NOT_DENIED, OWNS_SCHEMA, ACTIVE],
    &[OWNER, USAGE, USAGE_NOT_DENIED, ACTIVE],
    &[OWNER, OWNS_SCHEMA, ACTIVE],
    ADMIN,
];
const MANAGE_LEAF: &[Way] = &[&[MANAGER, USAGE, USAGE_NOT_DENIED, ACTIVE], &[MANAGER, OWNS_SCHEMA, ACTIVE], ADMIN];
const MANAGE_SCHEMA: &[Way] =
    &[&[needs(Rights::MANAGE_SCHEMA.or(Rights::OWNS_ABOVE), "Ownership", "HM-11"), ACTIVE], ADMIN];
const MANAGE_CATALOG: &[Way] = &[&[needs(Rights::MANAGE_TOP, "Ownership", "HM-11"), ACTIVE], ADMIN];

// ANY FILE and ANONYMOUS FUNCTION stand outside every schema, so they have no gate.
const READ_ALONE: &[Way] = &[&[SELECT, SELECT_NOT_DENIED, ACTIVE], &[OWNER, ACTIVE], ADMIN];
const WRITE_ALONE: &[Way] = &[&[MODIFY, MODIFY_NOT_DENIED, ACTIVE], &[OWNER, ACTIVE], ADMIN];
const MANAGE_ALONE: &[Way] = &[&[OWNER, ACTIVE], ADMIN];

pub(super) fn direct(shape: Shape, action: Action) -> &'static [Way] {
    match (action, shape.kind) {
        (Action::Read, AnyFile) | (Action::Execute, AnonymousFunction) => READ_ALONE,
        (Action::Write, AnyFile) => WRITE_ALONE,
        (Action::Manage, AnyFile | AnonymousFunction) => MANAGE_ALONE,
        (Action::Manage, Catalog) => MANAGE_CATALOG,
        (Action::Manage, Schema) => MANAGE_SCHEMA,
        (Action::Manage, _) => MANAGE_LEAF,
        (Action::Execute, Function) => READ,
        (Action::Read, _) if shape.has_rows => READ,
        (Action::Write, _) if shape.has_rows && !shape.read_only => WRITE,
        _ => &[],
    }
}

/// Owners and admins hold every privilege already, so only the doubtful reach of a parent's owner is left (HM-12).
pub(super) fn escalation(shape: Shape, action: Action) -> &'static [Way] {
    const ABOVE: Condition = needs(Rights::OWNS_ABOVE, "Ownership of the schema or catalog", "HM-12");
    const GRANT_ITSELF: &[Way] = &[&[ABOVE, USAGE, USAGE_NOT_DENIED, ACTIVE], &[ABOVE, OWNS_SCHEMA, ACTIVE]];
    if action == Action::Manage || shape.kind.container() != Schema { &[] } else { GRANT_ITSELF }
}

pub(super) fn confers(kind: ObjectKind, privilege: &str) -> Held {
    let above = Held::maybe(Rights::OWNS_ABOVE);
    // USAGE means something only on a schema or the catalog (HM-6).
    let (usage, denied_usage) =
        if matches!(kind, Catalog | Schema) { (Rights::USE_SCHEMA, Rights::DENIED_USAGE) } else { Default::default() };
    Held::sure(match (privilege, kind) {
        (OWN, Catalog) => return Held::sure(Rights::MANAGE_TOP) | above | Held::maybe(usage),
        (OWN, Schema) => return Held::sure(Rights::MANAGE_SCHEMA) | above,
        (OWN, _) => Rights::MANAGE_LEAF,
        ("SELECT", _) => Rights::SELECT,
        ("MODIFY", _) => Rights::MODIFY,
        ("USAGE" | "USE", _) => usage,
        ("ALL_PRIVILEGES", _) => Rights::SELECT.or(Rights::MODIFY).or(usage),
        ("DENIED_SELECT", _) => Rights::DENIED_SELECT,
        ("DENIED_MODIFY", _) => Rights::DENIED_MODIFY,
        ("DENIED_USAGE" | "DENIED_USE", _) => denied_usage,
        ("DENIED_ALL_PRIVILEGES", _) => Rights::DENIED_SELECT.or(Rights::DENIED_MODIFY).or(denied_usage),
        _ => Rights::NONE,
    })
}
