//! Hands a recipe the rows of a table, with the cells in the order of its fields.

use crate::{
    error::Fault,
    facts::{Facts, Outcome, Skip},
    recipes::{Field, Layout},
    spelling::CODE_FENCE,
    table::{Batch, Row, Table},
};

pub struct Rows<'a> {
    table: &'a mut dyn Table,
    batch: Batch,
    layout: Layout,
}

impl<'a> Rows<'a> {
    /// `batch` is the one in which the header was found.
    pub fn new(table: &'a mut dyn Table, batch: Batch, layout: Layout) -> Self {
        Self { table, batch, layout }
    }

    /// Whether the table has a column for this field.
    pub fn has(&self, field: &str) -> bool {
        self.header_of(field).is_some()
    }

    pub fn header_of(&self, field: &str) -> Option<&str> {
        self.layout.header_of(field)
    }

    /// Calls `read` for each row, and counts it as used or skipped. A null, and a field with no column, is empty.
    #[inline]
    pub fn each<const N: usize>(
        &mut self,
        facts: &mut Facts,
        mut read: impl FnMut(&mut Facts, [&str; N]) -> Outcome,
    ) -> Result<(), Fault> {
        let mut first = self.layout.header_row + 1;
        loop {
            self.each_in_batch(first, facts, &mut read)?;
            first = 0;
            if !self.table.fill(&mut self.batch)? {
                break;
            }
        }
        facts.suspect_display_limit();
        Ok(())
    }

    // Browsers optimise a hot WebAssembly function only for its next call, so one call must not read a whole file.
    #[inline(never)]
    fn each_in_batch<const N: usize>(
        &mut self,
        first: usize,
        facts: &mut Facts,
        read: &mut impl FnMut(&mut Facts, [&str; N]) -> Outcome,
    ) -> Result<(), Fault> {
        let fields = self.layout.recipe.fields;
        self.layout.extend(&self.batch.new_columns);
        if let Some(why) = self.batch.shortfall {
            facts.partial(why);
        }
        let columns: [usize; N] =
            std::array::from_fn(|at| self.layout.columns.get(at).copied().flatten().unwrap_or(usize::MAX));
        let needed: Vec<usize> = (0..N.min(fields.len())).filter(|&at| fields[at].needs_value()).collect();
        let keeps_null: [bool; N] = std::array::from_fn(|at| fields.get(at).is_some_and(Field::is_verbatim));
        let header = &self.layout.header;
        let probe = columns.iter().position(|&column| column < header.len()).unwrap_or(0);
        let probe_header = header.get(columns[probe]).map_or("", String::as_str);

        for index in first..self.batch.rows.len() {
            let row = self.batch.row(index);
            let mut cells = [""; N];
            for at in 0..N {
                let cell = row.cell(columns[at]);
                if keeps_null[at] || !matches!(cell, "null" | "NULL") {
                    cells[at] = cell;
                }
            }
            let lacks = needed.iter().find(|&&at| cells[at].is_empty());
            let looks_odd = lacks.is_some()
                || row.width() != header.len()
                || cells[probe].is_empty()
                || cells[probe] == probe_header
                || (header.len() == 1 && row.cell(0).starts_with(CODE_FENCE));
            if looks_odd && !is_data(row, header)? {
                continue;
            }
            facts.origin.1 = row.number;
            let outcome = match lacks {
                _ if looks_odd && is_note(row, header, lacks.is_some()) => {
                    facts.source().skip(row.number, "a note, not a row of the table");
                    continue;
                }
                None => read(facts, cells),
                Some(&at) => Err(Skip::Blank(fields[at].name)),
            };
            facts.count(outcome);
        }
        Ok(())
    }
}

/// False for an empty row, and for the header again where files were joined.
fn is_data(row: Row, header: &[String]) -> Result<bool, Fault> {
    if row.cells().skip(header.len()).any(|cell| !cell.is_empty()) && row.filled() > 1 {
        let cause = format!("This row has {} cells, but the header has {}.", row.width(), header.len());
        return Err(
            Fault::new(cause, "Put quotes around cells that hold the separator, or export it again.").at(row.number)
        );
    }
    let repeats_header = header.iter().enumerate().all(|(at, name)| row.cell(at) == name);
    let has_index = header[0].is_empty() && row.cell(0).parse::<u64>().is_ok();
    Ok(row.filled() > usize::from(has_index) && !repeats_header && !row.cell(0).starts_with(CODE_FENCE))
}

/// A total or a remark in the first cell. `DESCRIBE`'s headings are for its recipe to read.
fn is_note(row: Row, header: &[String], lacks_field: bool) -> bool {
    let text = row.cell(0);
    let is_bare_sentence = row.width() == 1 && header.len() > 1 && text.contains(' ') && !text.starts_with('#');
    row.filled() == 1 && !text.is_empty() && (lacks_field || is_bare_sentence || header[0].is_empty())
}
