//! Writes results as a table, CSV or JSON, and files so that a failure never damages the old one.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use clap::{Args, ValueEnum};
use grantmap_engine::{Row, Sheet};
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

#[derive(Args)]
pub struct Output {
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    pub format: Format,
}

/// A table's columns are sized to fit this many rows, so that the rest can stream.
const MEASURED_ROWS: usize = 2000;
const WIDEST_COLUMN: usize = 60;

impl Output {
    /// Returns the number of rows.
    pub fn write(&self, sheet: Sheet) -> io::Result<u64> {
        write_sheet(self.format, sheet)
    }
}

pub fn write_sheet(format: Format, sheet: Sheet) -> io::Result<u64> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let count = match format {
        Format::Table => write_table(sheet, &mut out),
        Format::Csv => sheet.write_csv(&mut out),
        Format::Json => write_json(sheet, &mut out),
    }?;
    out.flush().map(|()| count)
}

fn write_table(Sheet { header, mut rows }: Sheet, out: &mut impl Write) -> io::Result<u64> {
    let header: Row = header.into_iter().map(Cow::from).collect();
    let measured: Vec<Row> = std::iter::once(header).chain(rows.by_ref().take(MEASURED_ROWS)).collect();
    let width =
        |at: usize| measured.iter().map(|row| visible(&row[at], false).width()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let widths: Vec<usize> = (0..measured[0].len()).map(width).collect();
    let mut lines = 0;
    let mut line = String::new();
    for row in measured.into_iter().chain(rows) {
        line.clear();
        for (cell, width) in row.iter().map(|cell| visible(cell, false)).zip(&widths) {
            line += &cell;
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
        }
        writeln!(out, "{}", line.trim_end())?;
        lines += 1;
    }
    Ok(lines - 1)
}

struct Record<'a>(&'a [&'a str], &'a Row<'a>);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

fn write_json(sheet: Sheet, out: &mut impl Write) -> io::Result<u64> {
    let mut count = 0;
    out.write_all(b"[")?;
    for row in sheet.rows {
        out.write_all(if count == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &Record(&sheet.header, &row))?;
        count += 1;
    }
    out.write_all(b"\n]\n").map(|()| count)
}

/// Names and comments come from files, and must not be able to steer a terminal.
fn visible(text: &str, keep_lines: bool) -> Cow<'_, str> {
    let is_escaped = |char: char| char.is_control() && !(keep_lines && char == '\n');
    if !text.contains(is_escaped) {
        return text.into();
    }
    text.chars().map(|char| if is_escaped(char) { char.escape_debug().collect() } else { char.to_string() }).collect()
}

/// Prose on stdout.
pub fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(visible(text, true).as_bytes())
}

/// A message on stderr. If nobody is listening there, the result still counts.
pub fn report(text: &str) {
    let _ = writeln!(io::stderr(), "{}", visible(text.trim_end(), true));
}

/// Puts the file in place only once it is whole.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let replace = || {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        write(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
