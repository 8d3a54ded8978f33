//! How much is read before a file is refused. docs/inputs.md states the same figures.

const MB: u64 = 1_000_000;

/// One file, or what one gzip or zip file unpacks to.
pub const FILE_BYTES: u64 = 2_000 * MB;
/// A file that must be held in memory whole: a snapshot, zip, Parquet or xlsx file.
pub const HELD_BYTES: u64 = 1_000 * MB;
/// One JSON value, or a text with drawn tables in it.
pub const DOCUMENT_BYTES: u64 = 128 * MB;
pub const SCRIPT_BYTES: u64 = 50 * MB;
pub const ROW_BYTES: u64 = 16 * MB;
pub const COLUMNS: usize = 2_000;
/// Archives within archives.
pub const NESTING: u8 = 3;
/// How far down a table its header may stand.
pub const TITLE_ROWS: usize = 30;
/// The numbers of rows at which a notebook stops showing a result.
pub const DISPLAY_ROWS: [u64; 2] = [1_000, 10_000];

pub fn in_words(bytes: u64) -> String {
    if bytes >= 1_000 * MB { format!("{} GB", bytes / (1_000 * MB)) } else { format!("{} MB", bytes / MB) }
}
