//! Lists of objects: `information_schema`, and `SHOW CATALOGS`, `DATABASES` and `TABLES`.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Topic};

use super::{CATALOG, COMMENT, Recipe, Role, SCHEMA, TABLE, optional, required};
use crate::{
    facts::Skip,
    spelling::{flag, is_word},
    table_info,
};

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
        let is_whole = rows.has("catalog") && rows.has("owner");
        if is_whole {
            facts.claim(ObjectId::METASTORE, Topic::Schemas);
        }
        rows.each(facts, |facts, [schema, catalog, owner, comment]| {
            let id = facts.object(ObjectKind::Schema, [catalog, schema, ""])?;
            if !is_whole {
                facts.claim(facts.builder[id].parent, Topic::Schemas);
            }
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

/// Also `tables_with_more_info`. Its `owner` and `type` are picked by line number, so they are read again by key.
pub const TABLE_EXTENDED: Recipe = Recipe {
    title: "SHOW TABLE EXTENDED",
    fields: &[
        TABLE,
        SCHEMA,
        CATALOG,
        optional("is_temporary", &[]),
        required("information", &[]).role(Role::Present).telling(),
    ],
    read: |rows, facts| {
        // `SHOW TABLE EXTENDED` takes a pattern; the frame with a catalog column lists whole schemas.
        let lists_schemas = rows.has("catalog");
        rows.each(facts, |facts, [table, schema, catalog, is_temporary, information]| {
            if flag(is_temporary) == Some(true) {
                if lists_schemas && !matches!(schema, "" | "global_temp") {
                    facts.object(ObjectKind::Schema, [catalog, schema, ""])?;
                }
                return Err(TEMPORARY);
            }
            let id = table_info::read(facts, [catalog, schema, table], information)?;
            if lists_schemas {
                facts.claim(facts.builder[id].parent, Topic::Tables);
            }
            Ok(())
        })
    },
};

pub const VIEWS: Recipe = Recipe {
    title: "views",
    fields: &[
        TABLE,
        SCHEMA,
        CATALOG,
        // JSON Lines has no key for a column that is null throughout, as the text is for all but the owner.
        required("view_definition", &["view_text", "check_option"]).role(Role::Present).telling(),
        optional("is_materialized", &[]),
    ],
    read: |rows, facts| {
        let has_text = rows.header_of("view_definition").is_some_and(|header| !is_word(header, "check_option"));
        rows.each(facts, |facts, [table, schema, catalog, text, is_materialized]| {
            let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
            // The list of tables knows the kinds of view apart.
            if facts.builder[id].attribute(AttributeKey::Type).is_empty() {
                let is_materialized = flag(is_materialized) == Some(true);
                facts.set(id, AttributeKey::Type, if is_materialized { "MATERIALIZED_VIEW" } else { "VIEW" });
            }
            if has_text && !text.is_empty() {
                facts.set(id, AttributeKey::Definition, text);
            } else {
                facts.source().note("Some views have no text: information_schema shows it only to a view's owner.");
            }
            Ok(())
        })
    },
};
