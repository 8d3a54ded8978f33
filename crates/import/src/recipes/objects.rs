//! Lists of objects: `information_schema`, and `SHOW CATALOGS`, `DATABASES` and `TABLES`.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic};

use super::{CATALOG, COMMENT, Recipe, Role, SCHEMA, TABLE, optional};
use crate::{facts::Skip, spelling::flag};

pub const TEMPORARY: Skip = Skip::Needless("a temporary view");

pub const CATALOGS: Recipe = Recipe {
    title: "catalogs",
    fields: &[CATALOG.role(Role::Required), optional("owner", &["catalog_owner"]).telling(), COMMENT],
    read: |rows, facts| {
        facts.claim(ObjectId::METASTORE, Topic::Catalogs);
        rows.each(facts, |facts, [catalog, owner, comment]| {
            let id = facts.object(ObjectKind::Catalog, [catalog, "", ""])?;
            facts.set(id, AttributeKey::Owner, owner);
            facts.set(id, AttributeKey::Comment, comment);
            Ok(())
        })
    },
};

pub const SCHEMAS: Recipe = Recipe {
    title: "schemas",
    fields: &[SCHEMA.role(Role::Required), CATALOG, optional("owner", &["schema_owner"]).telling(), COMMENT],
    read: |rows, facts| {
        if rows.has("catalog") && rows.has("owner") {
            facts.claim(ObjectId::METASTORE, Topic::Schemas);
        }
        rows.each(facts, |facts, [schema, catalog, owner, comment]| {
            let id = facts.object(ObjectKind::Schema, [catalog, schema, ""])?;
            facts.claim(facts.builder[id].parent, Topic::Schemas);
            facts.set(id, AttributeKey::Owner, owner);
            facts.set(id, AttributeKey::Comment, comment);
            Ok(())
        })
    },
};

pub const TABLES: Recipe = Recipe {
    title: "tables",
    fields: &[
        TABLE,
        SCHEMA,
        CATALOG,
        optional("type", &["table_type"]).telling(),
        optional("owner", &["table_owner"]).telling(),
        optional("is_temporary", &[]).telling(),
        COMMENT,
        optional("format", &["data_source_format", "provider"]),
        optional("location", &["storage_path", "storage_location"]),
    ],
    read: |rows, facts| {
        // `SHOW TABLES` speaks only for the schemas that it was run on.
        let is_whole = rows.has("catalog") && rows.has("schema") && !rows.has("is_temporary");
        if is_whole {
            facts.claim(ObjectId::METASTORE, Topic::Tables);
        }
        rows.each(facts, |facts, [table, schema, catalog, kind, owner, is_temporary, comment, format, location]| {
            if flag(is_temporary) == Some(true) {
                return Err(TEMPORARY);
            }
            let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
            if !is_whole {
                facts.claim(facts.builder[id].parent, Topic::Tables);
            }
            facts.set(id, AttributeKey::Type, kind);
            facts.set(id, AttributeKey::Owner, owner);
            facts.set(id, AttributeKey::Comment, comment);
            facts.set(id, AttributeKey::Format, format);
            facts.set(id, AttributeKey::Location, location);
            Ok(())
        })
    },
};
