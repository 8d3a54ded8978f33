//! `DESCRIBE TABLE`, plain, `EXTENDED` and `AS JSON`.

use grantmap_model::{ColumnFlags, ObjectKind};

use super::{COMMENT, Recipe, Role, required};
use crate::{
    documents,
    error::Fault,
    facts::{Facts, Skip},
    rows::Rows,
    spelling::{is_word, squash},
    table_info::{self, Details},
};

pub const HEADING: Skip = Skip::Needless("a heading or remark of DESCRIBE, not a column");
pub const REPEAT: Skip = Skip::Needless("a partition or clustering column, listed again");

pub const DESCRIBE: Recipe = Recipe {
    title: "DESCRIBE TABLE",
    fields: &[
        required("col_name", &["column_name"]).role(Role::Verbatim),
        required("data_type", &[]).role(Role::Present).telling(),
        COMMENT,
    ],
    read,
};

pub const AS_JSON: Recipe = Recipe {
    title: "DESCRIBE TABLE AS JSON",
    fields: &[required("json_metadata", &[])],
    read: |rows, facts| {
        rows.each(facts, |facts, [text]| {
            documents::described_table(&serde_json::from_str(text).map_err(|_| Skip::Lost("not valid JSON"))?, facts)
        })
    },
};

/// A real column may start with `#`, but it has a type.
pub fn is_heading(name: &str, kind: &str) -> bool {
    name.starts_with('#') && (kind.is_empty() || is_word(kind, "data_type"))
}

/// What being listed under this heading says of a column.
pub fn section_flag(heading: &str, before: Option<ColumnFlags>) -> Option<ColumnFlags> {
    match &*squash(heading) {
        "colname" => before,
        "partitioninformation" | "partitioning" => Some(ColumnFlags::PARTITION),
        "clusteringinformation" => Some(ColumnFlags::CLUSTER),
        _ => None,
    }
}

/// Delta tables list `Part 0` and then the column; others the column and then its type.
pub fn repeated_name<'a>(name: &'a str, kind: &'a str) -> &'a str {
    let is_numbered = name.split_once(' ').is_some_and(|(word, n)| is_word(word, "part") && n.parse::<u16>().is_ok());
    if is_numbered { kind } else { name }
}

enum Section {
    Columns,
    Details,
    Other(Option<ColumnFlags>),
}

fn read(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let mut columns = Vec::new();
    let mut details = Details::default();
    let mut section = Section::Columns;
    let mut second_table = None;
    rows.each(facts, |facts, [name, kind, comment]| {
        if is_heading(name, kind) {
            section = match section {
                _ if is_word(name, "Detailed Table Information") || is_word(name, "Detailed View Information") => {
                    second_table = second_table.or((!details.get("Type").is_empty()).then_some(facts.origin.1));
                    Section::Details
                }
                _ if is_word(name, "View Information") || is_word(name, "Storage Information") => Section::Details,
                Section::Other(before) => Section::Other(section_flag(name, before)),
                _ => Section::Other(section_flag(name, None)),
            };
            return Err(HEADING);
        }
        let repeated = repeated_name(name, kind);
        match section {
            _ if name.is_empty() => return Err(HEADING),
            Section::Details => details.0.push((name.to_owned(), kind.to_owned())),
            Section::Columns => columns.push(table_info::column(facts, [name, kind, comment], columns.len(), true)),
            Section::Other(Some(flag)) if table_info::set_flag(facts, &mut columns, repeated, flag) => {
                return Err(REPEAT);
            }
            // Hive itself lists a partition column only here.
            Section::Other(Some(flag)) if repeated == name && !kind.is_empty() => {
                columns.push(table_info::column(facts, [name, kind, comment], columns.len(), true));
                table_info::set_flag(facts, &mut columns, name, flag);
            }
            Section::Other(_) => return Err(HEADING),
        }
        Ok(())
    })?;
    if let Some(row) = second_table {
        return Err(Fault::new("It describes a second table here.", "Save each DESCRIBE result by itself.").at(row));
    }
    facts.origin.1 = 0;
    let catalog = details.get("Catalog");
    let table = match (details.get("Table"), details.get("Name")) {
        ("", "") if facts.answer.object.is_none() => {
            facts.unsettled.add_nameless_table(facts.origin, columns);
            return Ok(());
        }
        ("", "") => facts.subject(Some(ObjectKind::Table), Vec::new()),
        ("", full_name) => facts.named(ObjectKind::Table, full_name, catalog),
        _ if details.get("Database").is_empty() && is_word(details.get("Type"), "view") => {
            Err(super::objects::TEMPORARY)
        }
        (table, _) => facts.object(ObjectKind::Table, [catalog, details.get("Database"), table]),
    };
    match table {
        Ok(id) => details.record(facts, id, columns),
        Err(skip) => facts.skip_all(skip),
    }
    Ok(())
}
