//! Grants whose rows say what kind of object they are on: `SHOW GRANTS`, table ACL exports and per-user frames.

use foldhash::HashSet;
use grantmap_model::{AttributeKey, Extent, GrantBasis, ObjectId, ObjectKind, names};

use super::{
    CATALOG, Field, Recipe, Role, SCHEMA, TABLE,
    identities::Groups,
    objects::TEMPORARY,
    optional,
    privileges::{PRINCIPAL, PRIVILEGE},
    required,
};
use crate::{
    error::Fault,
    facts::{Facts, Outcome, Skip},
    rows::Rows,
    spelling::{flag, is_word, list, object_kind},
    table_info,
};

const KIND: Field = required("object_type", &["securable_type", "object_kind"]);
const KEY: Field =
    required("object_key", &["object", "object_name", "securable_name", "securable", "full_name", "object_full_name"])
        .role(Role::Present);

pub const SHOW_GRANTS: Recipe = Recipe {
    title: "SHOW GRANTS",
    fields: &[PRINCIPAL, PRIVILEGE.role(Role::Present), KIND, KEY.role(Role::Optional), CATALOG],
    read: show_grants,
};

/// `df_final`: `SHOW GRANTS` for every table, with each group replaced by its members.
pub const PER_USER: Recipe = Recipe {
    title: "permissions per user",
    fields: &[
        PRINCIPAL.role(Role::Present),
        PRIVILEGE.role(Role::Present),
        KIND.role(Role::Present),
        KEY,
        TABLE,
        SCHEMA,
        CATALOG,
        optional("is_temporary", &[]),
        optional("information", &[]),
        optional("owner", &[]),
        optional("type", &["table_type"]),
    ],
    read: per_user,
};

/// What the table ACL export puts in place of a principal when a statement failed.
const FAILURE: &str = "ERROR_!!!";

fn show_grants(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    // Unity Catalog prints a key in full, so one without its catalog is Hive's.
    let is_printed = rows.header_of("object_key").is_some_and(|header| is_word(header, "object_key"));
    // The table ACL export asks for the catalog's grants only when it is given no list of databases.
    let omits_catalog = rows.header_of("privilege").is_some_and(|header| is_word(header, "action_types"));
    rows.each(facts, |facts, [principal, privileges, kind, key, catalog]| {
        if principal == FAILURE {
            let id = securable(facts, kind.trim_start_matches("ERROR_"), key, names::HIVE_CATALOG, true)
                .map_err(|_| Skip::Lost(FAILED))?;
            facts.refuse(id, facts.builder[id].kind.grants_topic());
            return Err(Skip::Needless(FAILED));
        }
        if list(privileges).next().is_none() {
            return Err(Skip::Blank("privilege"));
        }
        let id = securable(facts, kind, key, catalog, is_printed)?;
        record(facts, id, principal, privileges, GrantBasis::Stated);
        claim_upwards(facts, id, if omits_catalog { ObjectKind::Schema } else { ObjectKind::Metastore });
        Ok(())
    })
}

const FAILED: &str = "the export failed for this object";

fn per_user(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let mut tables = HashSet::default();
    let mut groups = Groups::default();
    // The frame of the published recipe is known by its columns. Any other is `SHOW GRANTS` for each table, as printed.
    let is_expanded = ["information", "is_temporary", "owner"].iter().any(|field| rows.has(field));
    if is_expanded {
        facts
            .source()
            .note("This frame replaces each group by its members, so it cannot tell which group gave an access.");
    }
    rows.each(facts, |facts, [principal, privileges, kind, key, table, schema, catalog, is_temporary, information, owner, table_type]| {
        if flag(is_temporary) == Some(true) {
            return Err(TEMPORARY);
        }
        let mut table_id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
        if tables.insert(table_id) {
            if !information.is_empty() {
                table_id = table_info::read(facts, [catalog, schema, table], information)?;
            } else if ["managed", "external", "view"].iter().any(|known| is_word(table_type, known)) {
                // Both are picked by line number: a sound type shows that the owner is sound too.
                facts.set(table_id, AttributeKey::Type, table_type);
                facts.set(table_id, AttributeKey::Owner, owner);
            }
            claim_upwards(facts, table_id, ObjectKind::Metastore);
        }
        match [principal, privileges, kind] {
            ["", "", ""] => return Ok(()),
            ["", ..] => return Err(Skip::Blank("principal")),
            [_, "", _] => return Err(Skip::Blank("privilege")),
            _ => {}
        }
        let id = securable(facts, kind, key, catalog, true)?;
        let is_person = names::is_address(principal) || names::is_application_id(principal);
        record(facts, id, principal, privileges, if is_person && is_expanded { GrantBasis::GroupLost } else { GrantBasis::Stated });
        let is_everyone = [names::WORKSPACE_USERS, names::ACCOUNT_USERS].iter().any(|all| principal.eq_ignore_ascii_case(all));
        if is_expanded && !is_person && !is_everyone {
            groups.add(facts, principal, "", None, false);
        }
        Ok(())
    })?;
    groups.finish_as(facts, Extent::Complete);
    Ok(())
}

/// The object of a row, in either spelling (HM-18).
fn securable(facts: &mut Facts, word: &str, key: &str, catalog: &str, is_printed: bool) -> Outcome<ObjectId> {
    let kind = object_kind(word).ok_or(Skip::Lost("an object type that is not known"))?;
    let is_keyless = matches!(key, "" | "None" | "nan" | "NaN" | "``");
    let is_legacy = match kind {
        ObjectKind::Catalog if word.ends_with('$') || is_keyless => {
            facts.draft.implies_hive = true;
            return facts.object(kind, [names::HIVE_CATALOG, "", ""]);
        }
        ObjectKind::AnyFile | ObjectKind::AnonymousFunction => true,
        ObjectKind::Metastore => false,
        _ if key.is_empty() => return Err(Skip::Blank("object key")),
        ObjectKind::Schema => is_word(word, "database") && names::split(key).len() == 1,
        ObjectKind::Table | ObjectKind::Function => (is_printed || key.contains('`')) && names::split(key).len() == 2,
        _ => false,
    };
    facts.draft.implies_hive |= is_legacy;
    facts.named(
        kind,
        key,
        if is_legacy && catalog.is_empty() && facts.answer.catalog.is_none() { names::HIVE_CATALOG } else { catalog },
    )
}

fn record(facts: &mut Facts, id: ObjectId, principal: &str, privileges: &str, basis: GrantBasis) {
    let is_in_unity_catalog = !facts.builder.is_hive(id) && !facts.draft.holds(facts.builder, id);
    for privilege in list(privileges) {
        let is_own = is_word(privilege, "own");
        facts.draft.implies_hive |=
            !is_in_unity_catalog && (is_own || names::privilege(privilege).starts_with("DENIED_"));
        if is_own && is_in_unity_catalog {
            facts.set(id, AttributeKey::Owner, principal);
        } else {
            facts.grant(id, principal, privilege, basis);
        }
    }
}

/// `SHOW GRANTS` on an object prints the rows of its ancestors too.
fn claim_upwards(facts: &mut Facts, id: ObjectId, highest: ObjectKind) {
    let is_under_metastore = !facts.builder.is_hive(id) && !facts.draft.holds(facts.builder, id);
    let mut scope = id;
    loop {
        let kind = facts.builder[scope].kind;
        facts.claim(scope, kind.grants_topic());
        scope = facts.builder[scope].parent;
        if kind == highest || kind == ObjectKind::Metastore || (scope == ObjectId::METASTORE && !is_under_metastore) {
            break;
        }
    }
}
