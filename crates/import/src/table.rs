//! Rows of text cells: what every tabular format gives and every recipe takes.

use crate::error::Fault;

/// Some rows of a table. All their text is in one reused buffer, so that no row allocates.
#[derive(Default)]
pub struct Batch {
    pub text: String,
    /// Start and end in `text`.
    pub cells: Vec<(u32, u32)>,
    /// For each row: where its cells end, and its number in the file.
    pub rows: Vec<(u32, u32)>,
    /// Columns that the header did not show, which these rows and later ones have at their end.
    pub new_columns: Vec<String>,
    /// Why the format knows that the table is not whole.
    pub shortfall: Option<&'static str>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.rows.clear();
        self.new_columns.clear();
    }

    /// Whether a format that builds rows one by one should hand these over.
    pub fn is_full(&self) -> bool {
        self.text.len() + 8 * (self.cells.len() + self.rows.len()) > 1 << 18
    }

    pub fn push(&mut self, cell: &str) {
        let span = self.store(cell);
        self.cells.push(span);
    }

    pub fn store(&mut self, cell: &str) -> (u32, u32) {
        let start = self.text.len() as u32;
        self.text.push_str(cell);
        (start, self.text.len() as u32)
    }

    #[inline]
    pub fn end_row(&mut self, number: u32) {
        self.rows.push((self.cells.len() as u32, number));
    }

    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.rows[before].0);
        let (end, number) = self.rows[index];
        Row { text: &self.text, cells: &self.cells[start as usize..end as usize], number }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    text: &'a str,
    cells: &'a [(u32, u32)],
    pub number: u32,
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.cells.len()
    }

    /// The bytes from its first cell to its last.
    pub fn length(self) -> usize {
        self.cells.first().zip(self.cells.last()).map_or(0, |(first, last)| last.1.saturating_sub(first.0) as usize)
    }

    /// Without space at its ends. Empty past the end of the row.
    #[inline(always)]
    pub fn cell(self, index: usize) -> &'a str {
        let Some(&(start, end)) = self.cells.get(index) else { return "" };
        let cell = &self.text[start as usize..end as usize];
        match cell.as_bytes() {
            [] | [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
            _ => trim(cell),
        }
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |index| self.cell(index))
    }

    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

#[cold]
fn trim(cell: &str) -> &str {
    cell.trim_matches(|char: char| char.is_whitespace() || matches!(char, '\u{feff}' | '\u{200b}'))
}

/// A table that is read from top to bottom, title rows and header included.
pub trait Table {
    /// Replaces the contents of `batch` with the next rows. False when there are none left.
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault>;
}

/// A table that is already in memory.
impl Table for Batch {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        *batch = std::mem::take(self);
        Ok(!batch.rows.is_empty())
    }
}
