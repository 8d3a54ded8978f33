//! CSV and TSV, with any common separator and either way of escaping a quote.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{
    record::{Dialect, Split, Stop},
    text::Text,
};
use crate::{
    error::{EXPORT_AGAIN, Fault},
    limits,
    table::{Batch, Table},
};

pub struct Delimited<'a> {
    text: Text<'a>,
    dialect: Dialect,
    /// Until a backslash inside quotes shows the dialect, both read the same.
    is_dialect_known: bool,
    /// The usual number of cells in a row.
    width: usize,
    unescaped: String,
}

impl<'a> Delimited<'a> {
    pub fn new(text: Text<'a>) -> Self {
        let head = &text.pending[..text.pending.floor_char_boundary(1 << 15)];
        let is_all = text.is_at_end && head.len() == text.pending.len();
        let dialects =
            b"|\t;,".iter().flat_map(|&separator| [true, false].map(|backslash| Dialect { separator, backslash }));
        let scored = dialects.map(|dialect| (fit(dialect, head, is_all), dialect.separator));
        let ((_, _, width), separator) = scored.max_by_key(|&(score, _)| score).unwrap_or(((false, 0, 1), b','));
        let dialect = Dialect { separator, backslash: false };
        Self { text, dialect, is_dialect_known: false, width, unescaped: String::new() }
    }

    pub fn format(&self) -> &'static str {
        if self.dialect.separator == b'\t' { "TSV" } else { "CSV" }
    }

    pub fn into_text(self) -> Text<'a> {
        self.text
    }

    /// Whether a line near the start continues a quoted cell.
    pub fn is_inside_cell(&self, line: u32) -> bool {
        [false, true].into_iter().any(|backslash| {
            let mut batch = Batch::default();
            let split =
                Dialect { backslash, ..self.dialect }.split(&self.text.pending, 1, self.text.is_at_end, &mut batch);
            split.stop == Stop::End && batch.rows.iter().all(|&(_, first_line)| first_line != line)
        })
    }

    /// Takes the dialect in which more of the pending text makes sense.
    fn choose_escape(&mut self, scratch: &mut Batch) {
        let text = &self.text.pending;
        let [standard, spark] = [false, true].map(|backslash| {
            scratch.clear();
            let split = Dialect { backslash, ..self.dialect }.split(text, 0, self.text.is_at_end, scratch);
            let too_wide = (0..scratch.rows.len()).filter(|&row| scratch.row(row).width() > self.width).count();
            (if split.stop == Stop::End { usize::MAX } else { split.length }, Reverse(too_wide))
        });
        self.is_dialect_known = standard != spark;
        // Of the writers that quote only where they must, Spark alone quotes the empty string.
        let quotes_empty = || !text.starts_with('"') && (text.contains(",\"\",") || text.contains(",\"\"\n"));
        self.dialect.backslash = spark > standard || (spark == standard && quotes_empty());
    }

    fn check(&self, split: &Split, batch: &Batch) -> Result<(), Fault> {
        let last = batch.rows.len().checked_sub(1).map(|last| batch.row(last));
        let ends_mid_line = self.text.is_at_end && !self.text.pending.ends_with(['\n', '\r']);
        let before_last = batch.rows.len().checked_sub(2).map(|before| batch.row(before));
        let fault = match split.stop {
            Stop::OpenQuote => Fault::truncated("a quoted cell that starts in this row never ends"),
            Stop::StrayQuote => {
                Fault::new("A quote in this row is neither doubled nor at the end of its cell.", EXPORT_AGAIN)
            }
            Stop::End if self.text.pending.len() - split.length > limits::ROW_BYTES as usize => {
                Fault::too_large("This row", limits::ROW_BYTES)
            }
            Stop::End => {
                let follows_full_row = before_last.is_some_and(|row| row.width() == self.width && row.filled() > 0);
                return match last.filter(|row| ends_mid_line && follows_full_row && row.width() < self.width) {
                    Some(row) if row.filled() > 0 => Err(Fault::truncated("its last row stops early").at(row.number)),
                    _ => Ok(()),
                };
            }
        };
        Err(fault.at(split.next_line).if_foreign(self.text.line == 1))
    }
}

impl Table for Delimited<'_> {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        let split = loop {
            self.text.read_more()?;
            if !self.is_dialect_known && self.text.pending.contains('\\') {
                self.choose_escape(batch);
            }
            batch.clear();
            let split = self.dialect.split(&self.text.pending, self.text.line, self.text.is_at_end, batch);
            if !batch.rows.is_empty() || self.text.is_at_end || split.stop != Stop::End {
                break split;
            }
            self.check(&split, batch)?;
        };
        batch.text.push_str(&self.text.pending);
        // The rows before a fault come first, so that a file that is no table at all is reported as such.
        if split.stop == Stop::End || batch.rows.is_empty() {
            self.check(&split, batch)?;
        }
        self.text.pending.drain(..split.length);
        self.text.line = split.next_line;

        self.unescaped.clear();
        for index in split.escaped {
            let (start, end) = batch.cells[index];
            let from = batch.text.len() + self.unescaped.len();
            self.dialect.unescape(&batch.text[start as usize..end as usize], &mut self.unescaped);
            batch.cells[index] = (from as u32, (batch.text.len() + self.unescaped.len()) as u32);
        }
        batch.text.push_str(&self.unescaped);
        Ok(!batch.rows.is_empty())
    }
}

/// How well a dialect explains the start of a file: whether several rows have one number of cells above one, how
/// much text those rows hold, and that number.
fn fit(dialect: Dialect, head: &str, is_all: bool) -> (bool, usize, usize) {
    let mut batch = Batch::default();
    dialect.split(head, 0, is_all, &mut batch);
    let mut by_width: HashMap<usize, (usize, usize)> = HashMap::default();
    for row in (0..batch.rows.len()).map(|row| batch.row(row)).filter(|row| row.width() > 1) {
        let (rows, bytes) = by_width.entry(row.width()).or_default();
        (*rows, *bytes) = (*rows + 1, *bytes + row.length());
    }
    by_width.into_iter().map(|(width, (rows, bytes))| (rows > 1, bytes, width)).max().unwrap_or((false, 0, 1))
}
