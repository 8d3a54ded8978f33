//! Turns exported metadata into a snapshot.
//!
//! `formats` turn bytes into tables of cells or JSON values, `recipes` say what the columns of a table mean, `documents`
//! read the JSON of APIs, and `settle` does what needs every file. `session` runs them in turn.

pub mod collection;
mod documents;
mod error;
mod facts;
mod formats;
mod input;
mod limits;
mod options;
mod read_ahead;
mod recipes;
mod roster;
mod rows;
mod session;
mod settle;
mod spelling;
mod table;
mod table_info;
mod time;

use std::io::{self, BufWriter, Write};

use flate2::{Compression, write::GzEncoder};
use grantmap_model::Snapshot;
use serde::{Deserialize, Serialize};

pub use error::{ImportError, Problem, UnknownTable};
pub use input::Input;
pub use options::{Answer, Mapping, Missing, Options, Question};
pub use recipes::{FieldInfo, RecipeInfo, recipes};
pub use roster::{Calendar, DateQuestion, Employee, Roster};
pub use spelling::{object_kind, without_secrets};
pub use time::{DateOrder, typed_instant};

/// The `recipe` of a source that was listed but gave no facts, such as a README in a folder.
pub const NOT_USED: &str = "not used";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Imported {
    pub snapshot: Snapshot,
    /// What the files leave open. Put the answers in [`Options`] and import again.
    pub questions: Vec<Question>,
    pub rosters: Vec<Roster>,
}

/// Merges the files into one snapshot, whatever their order; scripts then run in the order given.
/// If any cannot be read, every such file is reported.
pub fn import(inputs: impl IntoIterator<Item = Input>, options: &Options) -> Result<Imported, ImportError> {
    let mut session = session::Session::new(options);
    let inputs: Vec<Input> = inputs.into_iter().collect();
    for input in input::in_order(inputs.clone()) {
        session.read_input(&input);
        if options.needs_no_columns && session.needs_columns() {
            drop(session);
            return import(inputs, &Options { needs_no_columns: false, ..options.clone() });
        }
    }
    session.finish()
}

/// Writes a snapshot that [`import`] reads back. The same snapshot always gives the same bytes.
pub fn save(snapshot: &Snapshot, mut out: impl Write, gzip: bool) -> io::Result<()> {
    const BUFFER: usize = 1 << 16;
    if !gzip {
        return snapshot.write_json(BufWriter::with_capacity(BUFFER, out));
    }
    let mut packer = GzEncoder::new(&mut out, Compression::new(2));
    snapshot.write_json(BufWriter::with_capacity(BUFFER, &mut packer))?;
    packer.finish()?.flush()
}
