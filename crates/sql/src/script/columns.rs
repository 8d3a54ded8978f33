//! Column definitions, as in `CREATE TABLE` and `ADD COLUMN`.

use grantmap_model::{Column, ColumnFlags, ObjectId, names};

use super::{
    Run,
    cursor::{Cursor, Result},
    guards::GuardClause,
};
use crate::lexer::Token;

const OPTIONS: &[&str] = &[
    "not null",
    "null",
    "comment",
    "mask",
    "generated",
    "default",
    "primary",
    "foreign",
    "references",
    "constraint",
    "collate",
    "first",
    "after",
    "unique",
    "check",
];

#[derive(Clone, Debug, Default)]
pub(super) struct ColumnSpec {
    pub name: String,
    pub data_type: String,
    pub comment: String,
    pub flags: ColumnFlags,
    pub mask: Option<GuardClause>,
    /// The expression over other columns that fills it.
    pub generated: Option<String>,
}

/// Cuts at the commas outside brackets, the angle brackets of a type included.
pub(super) fn column_items(mut list: Cursor) -> impl Iterator<Item = Cursor> {
    std::iter::from_fn(move || {
        let length = outermost(list.tokens).find(|&at| list.tokens[at].is(",")).unwrap_or(list.tokens.len());
        let item = (!list.is_done()).then(|| list.take(length));
        list.eat(",");
        item
    })
}

/// The places of the tokens that are inside no bracket.
fn outermost<'a>(tokens: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
    let (mut round, mut angle) = (0, 0);
    (0..tokens.len()).filter(move |&at| {
        match tokens[at].text {
            "(" => round += 1,
            ")" => round -= 1,
            "<" if round == 0 => angle += 1,
            ">" if round == 0 && angle > 0 => angle -= 1,
            _ => {}
        }
        round == 0 && angle == 0
    })
}

/// In Spark's spelling: lower case but for field names, and without spaces, comments or constraints.
pub(super) fn data_type(cursor: &mut Cursor) -> String {
    let starts_option = |&at: &usize| Cursor::new("", &cursor.tokens[at..]).sees_any(OPTIONS);
    let length = outermost(cursor.tokens).find(starts_option).unwrap_or(cursor.tokens.len());
    let (mut rest, mut text, mut in_struct) = (cursor.take(length), String::new(), Vec::new());
    while let Some(token) = rest.tokens.first() {
        let is_field = in_struct.last() == Some(&true) && text.ends_with(['<', ',']) && token.is_name();
        if !is_field && rest.sees_any(&["not null", "comment"]) {
            rest.take(2);
            continue;
        }
        match token.text {
            "<" | "(" => in_struct.push(text.ends_with("struct")),
            ">" | ")" => _ = in_struct.pop(),
            _ if token.is_name() && text.ends_with(char::is_alphanumeric) => text.push(' '),
            _ => {}
        }
        match &*token.text.to_lowercase() {
            _ if is_field => text.extend([&token.value(), ":"]),
            ":" => {}
            "integer" => text.push_str("int"),
            "long" => text.push_str("bigint"),
            other => text.push_str(other),
        }
        rest.take(1);
    }
    text
}

impl Run<'_> {
    pub(super) fn column_specs(&mut self, list: Cursor) -> Result<Vec<ColumnSpec>> {
        let is_column =
            |item: &Cursor| !item.sees_any(&["constraint", "primary key", "foreign key", "unique (", "check ("]);
        column_items(list).filter(is_column).map(|item| self.column_spec(item)).collect()
    }

    fn column_spec(&mut self, mut cursor: Cursor) -> Result<ColumnSpec> {
        let mut column = ColumnSpec { name: cursor.word()?, ..ColumnSpec::default() };
        column.data_type = data_type(&mut cursor);
        while let Some(option) = cursor.eat_any(OPTIONS) {
            match option {
                "not null" => column.flags = ColumnFlags::NOT_NULL,
                "comment" => column.comment = cursor.string()?,
                "mask" => column.mask = Some(self.mask_clause(&mut cursor)?),
                "generated" if cursor.sees("always as (") => {
                    cursor.take(2);
                    column.generated = Some(cursor.brackets()?.text().to_owned());
                }
                _ => _ = cursor.until(OPTIONS),
            }
        }
        cursor.end().map(|()| column)
    }

    pub(super) fn column_place(&self, table: ObjectId, name: &str) -> Option<usize> {
        self.builder[table].columns.iter().position(|column| names::same_column(&self.builder[column.name], name))
    }

    pub(super) fn column_names(&self, table: ObjectId) -> Vec<String> {
        self.builder[table].columns.iter().map(|column| self.builder[column.name].to_owned()).collect()
    }

    pub(super) fn append_column(&mut self, table: ObjectId, spec: &ColumnSpec) {
        let last = self.builder[table].columns.last();
        let position = last.map_or(0, |last| last.position.saturating_add(1));
        let [name, data_type, comment] =
            [&spec.name, &spec.data_type, &spec.comment].map(|text| self.builder.text(text));
        self.builder
            .column(table, Column { name, data_type, comment, position, flags: spec.flags, origin: self.origin });
    }

    /// Records what a column's definition says besides its name and type.
    pub(super) fn guard_and_fill(&mut self, table: ObjectId, spec: &ColumnSpec) {
        if let Some(mask) = &spec.mask {
            self.set_guard(table, &spec.name, Some(mask));
        }
        if let Some(expression) = &spec.generated {
            let source = super::naming::quoted(&self.parts_of(table));
            self.record_load(table, &format!("SELECT {expression} AS {} FROM {source}", names::quote(&spec.name)));
        }
    }
}
