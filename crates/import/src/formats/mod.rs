//! Bytes to tables of cells or JSON values. Nothing here knows what a column means.

mod archive;
mod delimited;
mod drawn;
mod json;
mod json_shapes;
#[cfg(feature = "parquet-and-xlsx")]
mod parquet;
#[cfg(feature = "parquet-and-xlsx")]
mod parquet_pages;
mod record;
mod text;
#[cfg(feature = "parquet-and-xlsx")]
mod xlsx;

use std::io::Read;

use flate2::read::MultiGzDecoder;
use grantmap_model::{FORMAT_NAME, Snapshot};

use crate::{error::Fault, limits, table::Table};
pub use archive::Nesting;
use delimited::Delimited;
pub use json::Json;
pub use text::Text;

pub enum Content<'a> {
    Snapshot(Box<Snapshot>),
    Table(&'a mut dyn Table),
    Json(Json<'a>),
    /// A file in a zip archive, to be [`read`] in its turn.
    Member {
        path: &'a str,
        bytes: u64,
        reader: &'a mut dyn Read,
        nesting: Nesting<'a>,
    },
    /// SQL, a notebook, or code that runs SQL.
    Script(String),
}

/// How some content was stored.
pub struct Part {
    pub format: String,
    /// The sheet or heading, in a file that has several tables.
    pub label: Option<String>,
}

impl Part {
    fn whole(format: &str) -> Self {
        Self { format: format.to_owned(), label: None }
    }
}

pub type Visit<'a> = dyn FnMut(Part, Content) -> Result<(), Fault> + 'a;

/// Tells the format by the first bytes, and passes on the content.
pub fn read(name: &str, reader: &mut dyn Read, nesting: Nesting, visit: &mut Visit) -> Result<(), Fault> {
    let mut head = Vec::new();
    reader.take(4096).read_to_end(&mut head)?;
    let mut reader = head.chain(reader);
    match head.as_slice() {
        [0x1f, 0x8b, ..] => {
            let nesting = nesting.deeper()?;
            read(name, &mut nesting.counted(MultiGzDecoder::new(reader)), nesting, &mut |part, content| {
                visit(Part { format: format!("{}, gzip", part.format), ..part }, content)
            })
        }
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => archive::read(hold(&mut reader)?, nesting.deeper()?, visit),
        #[cfg(feature = "parquet-and-xlsx")]
        [b'P', b'A', b'R', b'1', ..] => {
            visit(Part::whole("Parquet"), Content::Table(&mut parquet::Parquet::open(hold(&mut reader)?)?))
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            let cause = "It is an old Office file (xls), or one with a password.";
            Err(Fault::new(cause, "Save it as xlsx or CSV, without a password.").if_foreign(true))
        }
        _ if is_snapshot(&head) => {
            let bytes = hold(&mut reader)?;
            let snapshot = Snapshot::from_json(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))?;
            visit(Part::whole("snapshot"), Content::Snapshot(Box::new(snapshot)))
        }
        _ => read_text(name, Text::open(&mut reader)?, visit),
    }
}

fn read_text(name: &str, text: Text, visit: &mut Visit) -> Result<(), Fault> {
    if grantmap_sql::is_script(name, &text.pending) {
        return visit(Part::whole("SQL"), Content::Script(text.read_all()?));
    }
    if json::starts(&text.pending) {
        return visit(Part::whole("JSON"), Content::Json(Json::new(text)));
    }
    let rule = drawn::first_rule(&text.pending);
    let mut table = Delimited::new(text);
    // A comment in a CSV file may itself hold a Markdown table.
    if rule.is_some_and(|line| !table.is_inside_cell(line)) {
        return drawn::read(&table.into_text().read_all()?, visit);
    }
    visit(Part::whole(table.format()), Content::Table(&mut table))
}

fn is_snapshot(head: &[u8]) -> bool {
    let squeezed: String = String::from_utf8_lossy(head).split_whitespace().collect();
    squeezed.trim_start_matches('\u{feff}').starts_with('{')
        && squeezed.contains(&format!("\"format\":\"{FORMAT_NAME}\""))
}

/// All the bytes, for a format that cannot be streamed.
fn hold(reader: &mut dyn Read) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    // In pieces, because each call to an unpacking reader first clears all the room that it is offered.
    while reader.take(1 << 18).read_to_end(&mut bytes)? > 0 {
        if bytes.len() as u64 > limits::HELD_BYTES {
            return Err(Fault::too_large("A file of this format", limits::HELD_BYTES));
        }
    }
    Ok(bytes)
}

/// Whether the name promises data, so that not understanding the file is an error even inside a folder.
pub fn is_named_as_table(name: &str) -> bool {
    let name = name.to_lowercase();
    let endings = [".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls"];
    endings.iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending))
}
