//! Column schemas, with nested types unfolded.

use grantmap_model::{AttributeKey, ColumnFlags, ObjectId, names};
use serde::{Deserialize, Serialize};

use crate::{Engine, ObjectRef};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnRow {
    pub table: ObjectRef,
    pub name: String,
    /// From 1.
    pub position: u32,
    pub data_type: String,
    pub comment: String,
    pub nullable: bool,
    pub partition: bool,
    pub cluster: bool,
    /// When the table's columns were read, if a source says.
    pub refreshed_at: String,
}

/// One line of a nested type: a struct's field, an array's `element`, or a map's `key` or `value`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NestedField {
    /// 1 for what is directly in the column.
    pub depth: u8,
    pub name: String,
    /// `struct`, `array` or `map` if more lines follow, else the whole type.
    pub data_type: String,
}

impl Engine {
    pub fn column_row(&self, table: ObjectId, at: usize) -> ColumnRow {
        let column = &self.snapshot[table].columns[at];
        ColumnRow {
            table: self.object_ref(table),
            name: self.snapshot[column.name].to_owned(),
            position: at as u32 + 1,
            data_type: self.snapshot[column.data_type].to_owned(),
            comment: self.snapshot[column.comment].to_owned(),
            nullable: !column.flags.has(ColumnFlags::NOT_NULL),
            partition: column.flags.has(ColumnFlags::PARTITION),
            cluster: column.flags.has(ColumnFlags::CLUSTER),
            refreshed_at: self.refreshed_at(table).to_owned(),
        }
    }

    pub(crate) fn refreshed_at(&self, table: ObjectId) -> &str {
        match self.snapshot.attribute(table, AttributeKey::RefreshedAt) {
            "" => self.snapshot.taken_at.as_deref().unwrap_or_default(),
            time => time,
        }
    }
}

/// Deeper levels stay folded, as text.
const DEEPEST: u8 = 32;

/// The lines beneath a column of this type. Empty for a plain type.
///
/// Exports cut long structs short with `... 5 more fields`, which no SQL parser accepts, so this only splits text.
pub fn unfold(data_type: &str) -> Vec<NestedField> {
    let mut fields = Vec::new();
    unfold_into(data_type, 1, &mut fields);
    fields
}

fn nested(data_type: &str) -> Option<(String, &str)> {
    let (outer, rest) = data_type.trim().split_once('<')?;
    let outer = outer.trim().to_lowercase();
    matches!(&*outer, "struct" | "array" | "map").then_some((outer, rest.rsplit_once('>')?.0))
}

fn unfold_into(data_type: &str, depth: u8, fields: &mut Vec<NestedField>) {
    let Some((outer, inner)) = nested(data_type) else { return };
    for (at, part) in
        split_outside_brackets(inner, ',').into_iter().map(str::trim).filter(|part| !part.is_empty()).enumerate()
    {
        let (name, inner_type) = match (&*outer, at) {
            ("array", _) => ("element".to_owned(), part),
            ("map", 0) => ("key".to_owned(), part),
            ("map", _) => ("value".to_owned(), part),
            _ => {
                let name = split_outside_brackets(part, ':')[0];
                let plain = if name.starts_with('`') { names::split(name).concat() } else { name.trim().to_owned() };
                (plain, part.get(name.len() + 1..).unwrap_or_default().trim())
            }
        };
        let opened = nested(inner_type).filter(|_| depth < DEEPEST).map(|(outer, _)| outer);
        fields.push(NestedField { depth, name, data_type: opened.clone().unwrap_or_else(|| inner_type.to_owned()) });
        if opened.is_some() {
            unfold_into(inner_type, depth + 1, fields);
        }
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote) = (0_i32, None);
    text.split(|char| {
        match (quote, char) {
            (Some(open), _) => quote = quote.filter(|_| char != open),
            (None, '`' | '\'') => quote = Some(char),
            (None, '<' | '(') => depth += 1,
            (None, '>' | ')') => depth -= 1,
            (None, _) => return char == separator && depth == 0,
        }
        false
    })
    .collect()
}
