//! Why a file cannot be read, and what to do about it.

use std::{fmt, io};

use grantmap_model::FormatError;
use serde::{Deserialize, Serialize};

use crate::limits;

/// One problem for each file that could not be read. Nothing was imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct ImportError {
    pub problems: Vec<Problem>,
    /// All that is wrong is that an HR roster came without any export.
    pub is_only_a_roster: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Empty if the problem is with the whole batch.
    pub file: String,
    /// From 1, as an editor shows it.
    pub row: Option<u32>,
    /// A sentence.
    pub cause: String,
    /// A sentence.
    pub advice: String,
    /// Present when a [`Mapping`](crate::Mapping) would make the file readable.
    pub table: Option<UnknownTable>,
}

/// The start of a table that no recipe knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.row {
            _ if self.file.is_empty() => {}
            Some(row) => write!(formatter, "{}, row {row}: ", self.file)?,
            None => write!(formatter, "{}: ", self.file)?,
        }
        write!(formatter, "{} {}", self.cause, self.advice)
    }
}

/// A problem, before it is known in which file.
#[derive(Debug)]
pub(crate) struct Fault {
    problem: Box<Problem>,
    /// The file is not an export at all, as far as can be told.
    pub is_foreign: bool,
}

pub(crate) const EXPORT_AGAIN: &str = "Export or download it again.";

impl Fault {
    pub fn new(cause: impl Into<String>, advice: impl Into<String>) -> Self {
        let problem =
            Problem { file: String::new(), row: None, cause: cause.into(), advice: advice.into(), table: None };
        Self { problem: Box::new(problem), is_foreign: false }
    }

    pub fn foreign(cause: impl Into<String>) -> Self {
        let advice = "Leave it out, or export the metadata as CSV, JSON, Parquet or xlsx.";
        Self { is_foreign: true, ..Self::new(cause, advice) }
    }

    pub fn unknown_table(table: UnknownTable) -> Self {
        let shown: Vec<String> = table.header.iter().take(12).map(|name| name.chars().take(40).collect()).collect();
        let cause = format!("Its columns ({}) match no known export.", shown.join(", ").escape_debug());
        let mut fault = Self::new(cause, "Check that it has a header row, say which column is which, or leave it out.");
        fault.problem.table = Some(table);
        Self { is_foreign: true, ..fault }
    }

    pub fn truncated(how: &str) -> Self {
        Self::new(format!("The file is truncated: {how}."), EXPORT_AGAIN)
    }

    pub fn too_large(what: &str, limit: u64) -> Self {
        Self::new(format!("{what} is over the limit of {}.", limits::in_words(limit)), "Export it in smaller parts.")
    }

    pub fn too_wide() -> Self {
        Self::foreign(format!("It has more than the limit of {} columns.", limits::COLUMNS))
    }

    pub fn if_foreign(self, is_foreign: bool) -> Self {
        Self { is_foreign, ..self }
    }

    pub fn at(mut self, row: u32) -> Self {
        self.problem.row = self.problem.row.or((row > 0).then_some(row));
        self
    }

    pub fn in_file(self, file: &str) -> Problem {
        Problem { file: file.to_owned(), ..*self.problem }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::truncated("its data ends early"),
            io::ErrorKind::FileTooLarge => Self::too_large("What it unpacks to", limits::FILE_BYTES),
            io::ErrorKind::OutOfMemory => Self::new("Memory ran out.", "Export it in smaller parts, or as CSV."),
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
                Self::new(format!("The file is damaged: {error}."), EXPORT_AGAIN)
            }
            _ => Self::new(format!("It could not be read: {error}."), "Check that it is still there and may be read."),
        }
    }
}

impl From<FormatError> for Fault {
    fn from(error: FormatError) -> Self {
        let advice = match error {
            FormatError::Newer(_) => "Open it with the newer Grantmap.",
            _ => "Save or copy the snapshot again.",
        };
        Self::new(format!("{error}.").replacen("this", "This", 1), advice)
    }
}
