//! Splits delimited text into cells, without copying.
//!
//! The `csv` crate accepts any quoting, so it can neither tell Spark's dialect from the standard one nor notice that a
//! file ends inside a cell.

use crate::table::Batch;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// Spark's: inside quotes, `\"` is a quote and `\\` a backslash. Otherwise a quote is doubled.
    pub backslash: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// At the end of the text, or of its last whole row.
    End,
    OpenQuote,
    StrayQuote,
}

/// How far the text was split, and the cells whose text is not yet what it stands for.
pub struct Split {
    pub stop: Stop,
    pub length: usize,
    pub next_line: u32,
    pub escaped: Vec<usize>,
}

impl Dialect {
    /// Adds the whole rows of `text` to `batch`, as positions in `text`.
    pub fn split(self, text: &str, first_line: u32, is_all: bool, batch: &mut Batch) -> Split {
        let mut split = Split { stop: Stop::End, length: 0, next_line: first_line, escaped: Vec::new() };
        while split.length < text.len() {
            let (cells, escaped, line) = (batch.cells.len(), split.escaped.len(), split.next_line);
            if let Err(stop) = self.row(text.as_bytes(), is_all, &mut split, &mut batch.cells) {
                batch.cells.truncate(cells);
                split.escaped.truncate(escaped);
                return Split { stop, next_line: line, ..split };
            }
            batch.end_row(line);
        }
        split
    }

    #[inline(always)]
    fn row(self, bytes: &[u8], is_all: bool, split: &mut Split, cells: &mut Vec<(u32, u32)>) -> Result<(), Stop> {
        let past_spaces = |at: usize| at + bytes[at..].iter().take_while(|&&byte| byte == b' ').count();
        let mut at = split.length;
        loop {
            if bytes.get(at) == Some(&b' ') {
                at = past_spaces(at);
            }
            let end = if bytes.get(at) == Some(&b'"') {
                let (close, is_escaped) = match self.closing_quote(bytes, at + 1, &mut split.next_line) {
                    Err(Stop::OpenQuote) if !is_all => return Err(Stop::End),
                    found => found?,
                };
                if is_escaped {
                    split.escaped.push(cells.len());
                }
                cells.push((at as u32 + 1, close as u32));
                past_spaces(close + 1)
            } else {
                let end = find(bytes, at, [self.separator, b'\n', b'\r']);
                cells.push((at as u32, end as u32));
                end
            };
            split.length = match bytes[end..] {
                [byte, ..] if byte == self.separator => {
                    at = end + 1;
                    continue;
                }
                [] | [b'\r'] if !is_all => return Err(Stop::End),
                [] => end,
                [b'\r', b'\n', ..] => end + 2,
                [b'\n' | b'\r', ..] => end + 1,
                _ => return Err(Stop::StrayQuote),
            };
            split.next_line = split.next_line.saturating_add(1);
            return Ok(());
        }
    }

    fn closing_quote(self, bytes: &[u8], mut at: usize, line: &mut u32) -> Result<(usize, bool), Stop> {
        let mut is_escaped = false;
        loop {
            at = find(bytes, at, *b"\"\\\n\r");
            let (step, escapes) = match (&bytes[at..], self.backslash) {
                ([], _) | ([b'\\'], true) => return Err(Stop::OpenQuote),
                ([b'"', b'"', ..], false) | ([b'\\', b'"' | b'\\', ..], true) => (2, true),
                ([b'"', ..], _) => return Ok((at, is_escaped)),
                ([b'\\', ..], true) => return Err(Stop::StrayQuote),
                ([b'\\', ..], false) => (1, false),
                ([b'\r', b'\n', ..], _) => (1, true),
                ([byte, ..], _) => {
                    *line = line.saturating_add(1);
                    (1, *byte == b'\r')
                }
            };
            at += step;
            is_escaped |= escapes;
        }
    }

    /// Appends what the inside of a quoted cell stands for.
    pub fn unescape(self, cell: &str, out: &mut String) {
        let escape = if self.backslash { '\\' } else { '"' };
        let mut chars = cell.chars().peekable();
        while let Some(char) = chars.next() {
            match char {
                '\r' if chars.peek() == Some(&'\n') => {}
                '\r' => out.push('\n'),
                _ if char == escape => out.extend(chars.next()),
                _ => out.push(char),
            }
        }
    }
}

/// The place of the first of `needles` from `at`, or the end. It looks at eight bytes at a time: cells are too short
/// for `memchr` to repay its set-up.
#[inline(always)]
fn find<const N: usize>(bytes: &[u8], mut at: usize, needles: [u8; N]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        let zero_bytes = |word: u64| word.wrapping_sub(ONES) & !word;
        let hits = needles.iter().fold(0, |hits, &needle| hits | zero_bytes(word ^ (ONES * u64::from(needle))));
        if hits & (ONES << 7) != 0 {
            return at + (hits & (ONES << 7)).trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|byte| !needles.contains(byte)).count()
}
