//! `column_masks` and `row_filters`, in both of their layouts.

use grantmap_model::{Guard, ObjectId, ObjectKind, Topic, names};

use super::{CATALOG, COLUMN, Recipe, SCHEMA, TABLE, optional, required};
use crate::{
    error::Fault,
    facts::Facts,
    rows::Rows,
    spelling::{function_name, list},
};

pub const COLUMN_MASKS: Recipe = Recipe {
    title: "column masks",
    fields: &[
        TABLE,
        SCHEMA,
        CATALOG,
        required("mask", &["mask_name", "mask_function"]).telling(),
        optional("mask_schema", &[]),
        optional("mask_catalog", &[]),
        optional("using_columns", &["mask_col_usage"]),
        COLUMN,
    ],
    read: |rows, facts| read(Topic::ColumnMasks, rows, facts),
};

pub const ROW_FILTERS: Recipe = Recipe {
    title: "row filters",
    fields: &[
        TABLE,
        SCHEMA,
        CATALOG,
        required("filter", &["filter_name", "filter_function"]).telling(),
        optional("filter_schema", &[]),
        optional("filter_catalog", &[]),
        optional("target_columns", &["filter_col_usage"]),
    ],
    read: |rows, facts| read(Topic::RowFilters, rows, facts),
};

fn read(topic: Topic, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let is_whole = rows.has("catalog");
    if is_whole {
        facts.claim(ObjectId::METASTORE, topic);
    }
    rows.each(facts, |facts, [table, schema, catalog, name, its_schema, its_catalog, arguments, column]| {
        let id = facts.object(ObjectKind::Table, [catalog, schema, table])?;
        let function = function_name([its_catalog, its_schema, name]);
        if !is_whole {
            facts.claim(id, topic);
            if let [catalog, _, _] = &names::split(&function)[..] {
                facts.draft.hints.insert(catalog.clone());
            }
        }
        let guard = Guard {
            column: facts.builder.text(column),
            function: facts.builder.text(&function),
            arguments: list(arguments).map(|argument| facts.builder.text(argument)).collect(),
            origin: facts.origin,
        };
        facts.builder[id].details_mut().guards.push(guard);
        Ok(())
    })
}
