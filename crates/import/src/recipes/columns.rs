//! Column inventories: `information_schema.columns`, `user_tab_columns` and `listColumns` frames.

use grantmap_model::{Column, ColumnFlags, ObjectId, ObjectKind, Topic};

use super::{CATALOG, COMMENT, Recipe, Role, SCHEMA, TABLE, optional, required};
use crate::spelling::{data_type, flag, position};

pub const COLUMNS: Recipe = Recipe {
    title: "columns",
    fields: &[
        required("column", &["column_name", "col_name", "name"]).role(Role::Verbatim),
        TABLE,
        SCHEMA,
        CATALOG,
        optional("full_data_type", &["data_type", "column_type", "type"]).telling(),
        optional("position", &["ordinal_position"]),
        COMMENT,
        optional("nullable", &["is_nullable"]),
    ],
    read: |rows, facts| {
        facts.claim(ObjectId::METASTORE, Topic::Columns);
        rows.each(facts, |facts, [name, table, schema, catalog, kind, place, comment, nullable]| {
            let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
            let column = Column {
                name: facts.builder.text(name),
                data_type: facts.builder.text(&data_type(kind)),
                comment: facts.builder.text(comment),
                position: position(place).unwrap_or(facts.builder[id].columns.len() as u16),
                flags: ColumnFlags::default().with(ColumnFlags::NOT_NULL, flag(nullable) == Some(false)),
                origin: facts.origin,
            };
            facts.builder.column(id, column);
            Ok(())
        })
    },
};
