//! The `*_privileges` tables of `information_schema`.

use grantmap_model::{GrantBasis, ObjectId, ObjectKind};

use super::{Field, Recipe, Role, optional, required};
use crate::{
    error::Fault,
    facts::{Facts, Skip},
    rows::Rows,
    spelling::{is_word, object_kind},
};

pub const PRINCIPAL: Field = required("principal", &["grantee", "recipient", "recipient_name", "principal_name"]);
pub const PRIVILEGE: Field =
    required("privilege", &["privilege_type", "action_type", "action_types", "privileges", "action", "permission"])
        .telling();
const INHERITED: Field = optional("inherited_from", &["inherited_from_type"]);

macro_rules! privileges {
    ($title:literal, $kind:ident, $($name:expr),+) => {
        Recipe {
            title: $title,
            fields: &[PRINCIPAL, PRIVILEGE, INHERITED, $($name),+],
            read: |rows, facts| read(ObjectKind::$kind, rows, facts),
        }
    };
}

pub const TABLE: Recipe = privileges!("table privileges", Table, super::TABLE, super::SCHEMA, super::CATALOG);
pub const VOLUME: Recipe =
    privileges!("volume privileges", Volume, required("volume", &["volume_name"]), super::SCHEMA, super::CATALOG);
pub const ROUTINE: Recipe = privileges!(
    "routine privileges",
    Function,
    required("routine", &["routine_name", "specific_name", "function_name"]),
    super::SCHEMA,
    super::CATALOG
);
pub const SCHEMA: Recipe = privileges!("schema privileges", Schema, super::SCHEMA.role(Role::Required), super::CATALOG);
pub const CATALOG: Recipe = privileges!("catalog privileges", Catalog, super::CATALOG.role(Role::Required));
pub const METASTORE: Recipe =
    privileges!("metastore privileges", Metastore, required("metastore", &["metastore_id", "metastore_name"]));
pub const EXTERNAL_LOCATION: Recipe = privileges!(
    "external location privileges",
    ExternalLocation,
    required("external_location", &["external_location_name"])
);
pub const STORAGE_CREDENTIAL: Recipe = privileges!(
    "storage credential privileges",
    StorageCredential,
    required("storage_credential", &["storage_credential_name"])
);
pub const CREDENTIAL: Recipe =
    privileges!("credential privileges", ServiceCredential, required("credential", &["credential_name"]));
pub const CONNECTION: Recipe =
    privileges!("connection privileges", Connection, required("connection", &["connection_name"]));
pub const SHARE: Recipe = privileges!("share privileges", Share, required("share", &["share_name"]));

fn read(kind: ObjectKind, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let in_catalog = kind.container() != ObjectKind::Metastore;
    let plain = if in_catalog && !rows.has("inherited_from") { GrantBasis::LevelUnknown } else { GrantBasis::Stated };
    // Without its catalog column the export was filtered. The kinds outside catalogs share one topic, so a table of
    // one of them cannot speak for the metastore either.
    let is_whole = matches!(kind, ObjectKind::Metastore) || rows.has("catalog");
    if is_whole {
        facts.claim(ObjectId::METASTORE, kind.grants_topic());
    }
    if plain == GrantBasis::LevelUnknown {
        facts.source().note("It has no inherited_from column, so a grant may really be on a catalog or schema above.");
    }
    rows.each(facts, |facts, [principal, privilege, inherited_from, name, parent, grandparent]| {
        let id = facts.upwards(kind, [name, parent, grandparent])?;
        if !is_whole {
            facts.claim(id, kind.grants_topic());
        }
        let (id, basis) = level(facts, id, inherited_from, plain)?;
        facts.grant(id, principal, privilege, basis);
        Ok(())
    })
}

/// The object that a row's grant is really on.
#[inline]
fn level(facts: &Facts, id: ObjectId, inherited_from: &str, plain: GrantBasis) -> Result<(ObjectId, GrantBasis), Skip> {
    if matches!(inherited_from, "" | "NONE") || is_word(inherited_from, "none") {
        return Ok((id, plain));
    }
    let Some(kind) = object_kind(inherited_from) else { return Ok((id, GrantBasis::LevelUnknown)) };
    let mut above = facts.builder.lineal(id);
    let found = above.find(|&id| facts.builder[id].kind == kind).ok_or(Skip::Lost("inherited from no parent"))?;
    Ok((found, if found == id { plain } else { GrantBasis::Inherited }))
}

/// The object was in the query's `WHERE` clause.
pub const UNNAMED: Recipe = Recipe {
    title: "privileges on one object",
    fields: &[PRINCIPAL, Field { is_telling: false, ..PRIVILEGE }, INHERITED],
    read: |rows, facts| {
        let subject = facts.subject(None, Vec::new());
        let is_level_known = rows.has("inherited_from")
            || subject.is_ok_and(|id| facts.builder[id].kind.container() == ObjectKind::Metastore);
        let plain = if is_level_known { GrantBasis::Stated } else { GrantBasis::LevelUnknown };
        if let Ok(id) = subject {
            facts.claim(id, facts.builder[id].kind.grants_topic());
        }
        rows.each(facts, |facts, [principal, privilege, inherited_from]| {
            let (id, basis) = level(facts, subject?, inherited_from, plain)?;
            facts.grant(id, principal, privilege, basis);
            Ok(())
        })
    },
};
