//! Files to download. They stream, so they are not sized by the screen.

use std::io::Write;

use grantmap_engine::{MatrixFilter, Sheet};
use serde::{Deserialize, Serialize};

use crate::{Access, ChangesSheet, Concerns, FindingsExport, Refusal, ReviewExport, Session, States};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Export {
    /// Gzipped JSON. The others are CSV.
    Snapshot,
    Matrix(MatrixFilter),
    /// Every row of the list, whatever its span.
    Access(Access),
    /// The columns that fit this text.
    Columns(String),
    Grants,
    Storage,
    Findings(FindingsExport),
    Changes(States, ChangesSheet),
    Concerns(Concerns),
    Review(ReviewExport),
}

impl Session {
    pub fn export(&self, export: &Export, out: &mut dyn Write) -> Result<(), Refusal> {
        let engine = &self.engine;
        let filter;
        let sheet = match export {
            Export::Snapshot => return Ok(grantmap_import::save(engine.snapshot(), out, true)?),
            Export::Matrix(filter) => engine.answers_sheet(engine.matrix_answers(filter)),
            Export::Access(access) => {
                filter = access.filter();
                engine.answers_sheet(access.all(engine, &filter)?)
            }
            Export::Columns(text) => engine.columns_sheet(engine.columns_matching(text)),
            Export::Storage => engine.storage_sheet(),
            Export::Changes(states, sheet) => self.changes_sheet(states, *sheet)?,
            Export::Grants => engine.grants_sheet(),
            Export::Findings(list) => return list.write(self, out),
            Export::Concerns(list) => return list.write(self, out),
            Export::Review(part) => return part.write(self, out),
        };
        write_csv(sheet, out)
    }

    pub fn export_json(&self, json: &str, out: &mut dyn Write) -> Result<(), Refusal> {
        self.export(&serde_json::from_str(json)?, out)
    }
}

/// The words of a name, fit for a file's.
pub fn file_stem(name: &str, otherwise: &str) -> String {
    let words: Vec<_> = name.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { otherwise.to_owned() } else { words.join("-") }
}

pub(crate) fn write_csv(sheet: Sheet, out: &mut dyn Write) -> Result<(), Refusal> {
    // Without a byte-order mark, Excel garbles every name that is not ASCII.
    out.write_all("\u{feff}".as_bytes())?;
    sheet.write_csv(out)?;
    Ok(())
}
