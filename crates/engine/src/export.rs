//! Results as tables of text, the same for the page and the command line.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use grantmap_model::{GrantBasis, ObjectId};

use crate::{Answer, Engine};

pub type Row<'a> = Vec<Cow<'a, str>>;

/// A header and a stream of rows.
pub struct Sheet<'a> {
    pub header: Vec<&'static str>,
    pub rows: Box<dyn Iterator<Item = Row<'a>> + 'a>,
}

impl<'a> Sheet<'a> {
    pub fn new(header: &[&'static str], rows: impl Iterator<Item = Row<'a>> + 'a) -> Self {
        Self { header: header.to_vec(), rows: Box::new(rows) }
    }

    /// Writes CSV in which no cell starts a formula, and returns the number of rows.
    pub fn write_csv(self, out: impl Write) -> io::Result<u64> {
        let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        let mut count = 0;
        let failed = |error: csv::Error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        };
        writer.write_record(&self.header).map_err(failed)?;
        for mut row in self.rows {
            row.iter_mut().filter(|cell| starts_formula(cell)).for_each(|cell| cell.to_mut().insert(0, '\''));
            writer.write_record(row.iter().map(|cell| cell.as_bytes())).map_err(failed)?;
            count += 1;
        }
        writer.flush().map(|()| count)
    }
}

/// Spreadsheets skip leading space before they look for a formula, and some take the full-width signs too.
fn starts_formula(cell: &str) -> bool {
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub const ANSWER_HEADER: [&str; 7] = ["principal", "principal_type", "object", "action", "route", "verdict", "via"];

impl Engine {
    pub(crate) fn answer_cells(&self, answer: Answer, via: String) -> Row<'_> {
        vec![
            self.principal_name(answer.principal),
            self.principal(answer.principal).kind.keyword().into(),
            self.snapshot.full_name(answer.object).into(),
            answer.action.keyword().into(),
            answer.route.keyword().into(),
            answer.verdict.keyword().into(),
            via.into(),
        ]
    }

    pub fn answers_sheet<'a>(&'a self, answers: impl Iterator<Item = Answer> + 'a) -> Sheet<'a> {
        let mut via = self.vias();
        Sheet::new(&ANSWER_HEADER, answers.map(move |answer| self.answer_cells(answer, via(answer))))
    }

    /// Grants as recorded, each once, in tree order.
    pub fn grants_sheet(&self) -> Sheet<'_> {
        let rows = self.snapshot.object_ids().filter(|&id| !self.is_stand_in(id)).flat_map(move |id| {
            self.grants_on(id).map(move |grant| {
                vec![
                    self.snapshot[grant.principal].into(),
                    self.snapshot[grant.privilege].into(),
                    self.snapshot[id].kind.keyword().into(),
                    self.snapshot.full_name(id).into(),
                    self.snapshot.describe(grant.origin).into(),
                    basis_note(grant.basis).into(),
                ]
            })
        });
        Sheet::new(&["principal", "privilege", "object_type", "object", "source", "note"], rows)
    }

    /// Takes the items of [`Engine::columns_matching`].
    pub fn columns_sheet<'a>(&'a self, columns: impl Iterator<Item = (ObjectId, usize)> + 'a) -> Sheet<'a> {
        let rows = columns.map(|(table, at)| {
            let column = &self.snapshot[table].columns[at];
            let mut row: Row = self.snapshot.path(table).into_iter().map(Cow::from).collect();
            row.resize(3, Cow::from(""));
            row.extend([
                self.snapshot[column.name].into(),
                (at + 1).to_string().into(),
                self.snapshot[column.data_type].into(),
                self.snapshot[column.comment].into(),
                column.flags.has(grantmap_model::ColumnFlags::PARTITION).to_string().into(),
                self.refreshed_at(table).into(),
            ]);
            row
        });
        Sheet::new(
            &["catalog", "schema", "table", "column", "position", "type", "comment", "partition", "refreshed_at"],
            rows,
        )
    }
}

pub(crate) fn basis_note(basis: GrantBasis) -> &'static str {
    match basis {
        GrantBasis::Stated | GrantBasis::Inherited => "",
        GrantBasis::LevelUnknown => "may have been granted on a parent",
        GrantBasis::GroupLost => "may be a grant to a group that the export lost",
    }
}
