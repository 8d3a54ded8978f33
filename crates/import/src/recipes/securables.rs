//! The lists of `information_schema` for everything but catalogs, schemas and tables.

use std::collections::BTreeMap;

use grantmap_model::{AttributeKey, LinkKind, ObjectId, ObjectKind};

use super::{CATALOG, COMMENT, Field, Recipe, Role, SCHEMA, TABLE, optional, required};
use crate::{
    error::Fault,
    facts::Facts,
    rows::Rows,
    spelling::{is_word, position},
};

const ROUTINE: Field = required("routine", &["routine_name", "specific_name", "function_name"]);
const SHARE: Field = required("share", &["share_name"]);

pub const VOLUMES: Recipe = Recipe {
    title: "volumes",
    fields: &[
        required("volume", &["volume_name"]),
        optional("owner", &["volume_owner"]).telling(),
        COMMENT,
        optional("type", &["volume_type"]).telling(),
        optional("location", &["storage_location"]),
        SCHEMA,
        CATALOG,
    ],
    read: |rows, facts| list(ObjectKind::Volume, rows, facts),
};

/// A kind that stands outside catalogs, with the fields that follow its comment.
macro_rules! outside_catalogs {
    ($title:literal, $kind:ident, $noun:literal $(, $more:expr)*) => {
        Recipe {
            title: $title,
            fields: &[
                required($noun, &[concat!($noun, "_name")]),
                optional("owner", &[concat!($noun, "_owner")]).telling(),
                COMMENT,
                $($more),*
            ],
            read: |rows, facts| list(ObjectKind::$kind, rows, facts),
        }
    };
}

pub const EXTERNAL_LOCATIONS: Recipe = outside_catalogs!(
    "external locations",
    ExternalLocation,
    "external_location",
    optional("type", &[]),
    optional("url", &[]).telling()
);
pub const STORAGE_CREDENTIALS: Recipe =
    outside_catalogs!("storage credentials", StorageCredential, "storage_credential");
pub const CREDENTIALS: Recipe =
    outside_catalogs!("credentials", ServiceCredential, "credential", optional("purpose", &["credential_purpose"]));
pub const CONNECTIONS: Recipe =
    outside_catalogs!("connections", Connection, "connection", optional("type", &["connection_type"]));
pub const SHARES: Recipe = outside_catalogs!("shares", Share, "share");
pub const RECIPIENTS: Recipe =
    outside_catalogs!("recipients", Recipient, "recipient", optional("type", &["authentication_type"]));

fn list(kind: ObjectKind, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    rows.each(facts, |facts, [name, owner, comment, its_type, location, schema, catalog]| {
        let is_for_storage = kind == ObjectKind::ServiceCredential && is_word(its_type, "storage");
        let id = facts
            .upwards(if is_for_storage { ObjectKind::StorageCredential } else { kind }, [name, schema, catalog])?;
        facts.set(id, AttributeKey::Owner, owner);
        facts.set(id, AttributeKey::Comment, comment);
        facts.set(id, AttributeKey::Type, its_type);
        facts.set(id, AttributeKey::Location, location);
        Ok(())
    })
}

pub const METASTORES: Recipe = Recipe {
    title: "metastores",
    fields: &[
        required("metastore_name", &[]),
        optional("owner", &["metastore_owner"]).telling(),
        optional("privilege_model_version", &[]).telling(),
    ],
    read: |rows, facts| {
        rows.each(facts, |facts, [name, owner, model]| {
            facts.set(ObjectId::METASTORE, AttributeKey::DisplayName, name);
            facts.set(ObjectId::METASTORE, AttributeKey::Owner, owner);
            // A spreadsheet takes the version for a number.
            facts.set(
                ObjectId::METASTORE,
                AttributeKey::PrivilegeModel,
                if position(model) == Some(1) { "1.0" } else { model },
            );
            Ok(())
        })
    },
};

pub const ROUTINES: Recipe = Recipe {
    title: "routines",
    fields: &[
        ROUTINE,
        SCHEMA,
        CATALOG,
        optional("owner", &["routine_owner"]).telling(),
        optional("definition", &["routine_definition"]).telling(),
        optional("type", &["routine_type"]).telling(),
        optional("language", &["external_language"]),
        COMMENT,
    ],
    read: |rows, facts| {
        rows.each(facts, |facts, [name, schema, catalog, owner, definition, kind, language, comment]| {
            let id = facts.object(ObjectKind::Function, [catalog, schema, name])?;
            facts.set(id, AttributeKey::Owner, owner);
            facts.set(id, AttributeKey::Type, kind);
            facts.set(id, AttributeKey::Comment, comment);
            facts.set_body(id, language, definition);
            Ok(())
        })
    },
};

pub const PARAMETERS: Recipe = Recipe {
    title: "routine parameters",
    fields: &[
        ROUTINE,
        SCHEMA,
        CATALOG,
        required("parameter", &["parameter_name"]).telling(),
        optional("position", &["ordinal_position"]),
    ],
    read: |rows, facts| {
        let mut lists: BTreeMap<ObjectId, BTreeMap<_, String>> = BTreeMap::new();
        rows.each(facts, |facts, [name, schema, catalog, parameter, place]| {
            let id = facts.object(ObjectKind::Function, [catalog, schema, name])?;
            let list = lists.entry(id).or_default();
            list.insert(position(place).map_or(list.len(), usize::from), parameter.to_owned());
            Ok(())
        })?;
        facts.origin.1 = 0;
        for (id, list) in lists {
            facts.set(id, AttributeKey::Parameters, &list.into_values().collect::<Vec<_>>().join(","));
        }
        Ok(())
    },
};

pub const SHARED_TABLES: Recipe = Recipe {
    title: "shared tables",
    fields: &[SHARE.telling(), TABLE, SCHEMA, CATALOG],
    read: |rows, facts| shared(ObjectKind::Table, rows, facts),
};

pub const SHARED_SCHEMAS: Recipe = Recipe {
    title: "shared schemas",
    fields: &[SHARE.telling(), SCHEMA.role(Role::Required), CATALOG],
    read: |rows, facts| shared(ObjectKind::Schema, rows, facts),
};

fn shared(kind: ObjectKind, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    rows.each(facts, |facts, [share, name, parent, grandparent]| {
        let source = facts.upwards(kind, [name, parent, grandparent])?;
        let share = facts.upwards(ObjectKind::Share, [share, "", ""])?;
        facts.link(LinkKind::Shared, source, share);
        Ok(())
    })
}
