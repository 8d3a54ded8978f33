//! A CSV file in the making.

use crate::File;

pub struct Sheet {
    name: &'static str,
    writer: csv::Writer<Vec<u8>>,
}

impl Sheet {
    /// `header` holds the column names, joined by commas.
    pub fn new(name: &'static str, header: &str) -> Self {
        let mut sheet = Self { name, writer: csv::Writer::from_writer(Vec::new()) };
        sheet.row(&[&header.split(',').collect::<Vec<_>>()]);
        sheet
    }

    /// Adds one row, made of several runs of cells.
    pub fn row(&mut self, runs: &[&[&str]]) {
        let written = self.writer.write_record(runs.concat());
        debug_assert!(written.is_ok(), "{}: {written:?}", self.name);
    }

    pub fn finish(self) -> File {
        // Writing to memory does not fail.
        (self.name, self.writer.into_inner().unwrap_or_default())
    }
}
