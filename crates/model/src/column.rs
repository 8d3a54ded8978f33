//! Columns, and how several descriptions of one table become one.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Origin, SourceId, Strings, Sym, names};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column {
    pub name: Sym,
    /// In Spark's DDL spelling: `bigint`, `array<struct<sku:string>>`.
    pub data_type: Sym,
    pub comment: Sym,
    /// As recorded, from 0 or from 1, so good only for sorting.
    pub position: u16,
    pub flags: ColumnFlags,
    pub origin: Origin,
}

/// A sum of: 1 not null, 2 partition column, 4 bucket or clustering column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ColumnFlags(u8);

impl ColumnFlags {
    pub const NOT_NULL: Self = Self(1);
    pub const PARTITION: Self = Self(2);
    pub const CLUSTER: Self = Self(4);

    #[must_use]
    pub fn with(self, flag: Self, wanted: bool) -> Self {
        if wanted { Self(self.0 | flag.0) } else { self }
    }

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

/// Puts columns in table order, each once, and returns the pairs whose types cannot both be right.
pub(crate) fn merge(columns: &mut Vec<Column>, strings: &Strings) -> Vec<[Column; 2]> {
    let in_order = |pair: &[Column]| pair[0].origin.0 == pair[1].origin.0 && pair[0].position < pair[1].position;
    if columns.windows(2).all(in_order) {
        return Vec::new();
    }
    // Sources number columns differently, so the fullest one sets the order and the others add what it lacks.
    let mut sizes: HashMap<SourceId, usize> = HashMap::default();
    for column in columns.iter() {
        *sizes.entry(column.origin.0).or_default() += 1;
    }
    columns.sort_by_key(|column| (std::cmp::Reverse(sizes[&column.origin.0]), column.origin.0, column.position));

    let mut conflicts = Vec::new();
    let mut merged: Vec<Column> = Vec::new();
    let mut places = HashMap::default();
    for column in columns.drain(..) {
        let place = *places.entry(names::lower(&strings[column.name])).or_insert(merged.len());
        match merged.get_mut(place) {
            None => merged.push(column),
            Some(kept) => {
                let before = *kept;
                if !absorb(kept, &column, strings) {
                    conflicts.push([before, column]);
                }
            }
        }
    }
    for (position, column) in merged.iter_mut().enumerate() {
        column.position = u16::try_from(position).unwrap_or(u16::MAX);
    }
    *columns = merged;
    conflicts
}

/// Keeps the richer of each field. False if the types conflict.
fn absorb(kept: &mut Column, other: &Column, strings: &Strings) -> bool {
    if strings[other.name].chars().any(char::is_uppercase) && !strings[kept.name].chars().any(char::is_uppercase) {
        kept.name = other.name;
    }
    if strings[other.comment].len() > strings[kept.comment].len() {
        kept.comment = other.comment;
    }
    kept.flags = kept.flags.with(other.flags, true);
    if is_vaguer(&strings[kept.data_type], &strings[other.data_type]) {
        kept.data_type = other.data_type;
    }
    is_vaguer(&strings[other.data_type], &strings[kept.data_type])
}

/// Whether `vague` is what some export prints for a column whose type is `exact`.
pub fn is_vaguer(vague: &str, exact: &str) -> bool {
    if let Some((start, _)) = vague.split_once("... ") {
        return exact.starts_with(start);
    }
    let without_arguments = exact.split(['(', '<']).next().unwrap_or(exact);
    vague.is_empty()
        || vague.eq_ignore_ascii_case(exact)
        || vague.eq_ignore_ascii_case(without_arguments)
        || (vague == "string" && matches!(without_arguments, "varchar" | "char"))
}
