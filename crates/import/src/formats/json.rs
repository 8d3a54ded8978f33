//! JSON and JSON Lines, one value at a time. The items of an outer array count as values.

use std::{borrow::Cow, fmt, ops::Range};

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, value::RawValue};

use super::{
    json_shapes,
    text::{Text, line_breaks},
};
use crate::{
    error::{EXPORT_AGAIN, Fault},
    limits,
    spelling::CODE_FENCE,
    table::{Batch, Table},
};

/// Whether a text starts as JSON does, rather than as a title in brackets.
pub fn starts(text: &str) -> bool {
    let mut chars = text
        .lines()
        .skip_while(|line| line.trim().is_empty() || is_remark(line))
        .flat_map(str::chars)
        .filter(|char| !char.is_whitespace());
    matches!(
        (chars.next(), chars.next()),
        (Some('{'), Some('"' | '}') | None) | (Some('['), Some('{' | '[' | ']') | None)
    )
}

const FIRST_ROWS: usize = 5_000;

fn is_remark(line: &str) -> bool {
    [CODE_FENCE, "//", "#"].iter().any(|mark| line.starts_with(mark))
}

pub struct Json<'a> {
    text: Text<'a>,
    /// How much of the pending text has been read.
    at: usize,
    is_in_array: bool,
    has_array: bool,
    /// The value that was peeked at.
    first: Option<(Range<usize>, u32)>,
}

impl<'a> Json<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, at: 0, is_in_array: false, has_array: false, first: None }
    }

    /// Whether the values are the items of an array.
    pub fn is_list(&self) -> bool {
        self.has_array
    }

    /// The first value that is not an empty object, without taking it.
    pub fn peek(&mut self) -> Result<Option<Value>, Fault> {
        loop {
            let Some((range, line)) = self.next_range()? else { return Ok(None) };
            let value = self.parse(range.clone(), line)?;
            if value.as_object().is_none_or(|object| !object.is_empty()) {
                self.first = Some((range, line));
                return Ok(Some(value));
            }
        }
    }

    /// Takes the value that was peeked at, and gives its line.
    pub fn take_first(&mut self) -> u32 {
        self.first.take().map_or(0, |(_, line)| line)
    }

    pub fn next_value(&mut self) -> Result<Option<(Value, u32)>, Fault> {
        let Some((range, line)) = self.next_range()? else { return Ok(None) };
        Ok(Some((self.parse(range, line)?, line)))
    }

    fn parse(&self, range: Range<usize>, line: u32) -> Result<Value, Fault> {
        serde_json::from_str(&self.text.pending[range]).map_err(|error| malformed(&error, line))
    }

    /// Reads the values as the rows of a table or, if the first one wraps a table, that table.
    pub fn read_as_table(
        mut self,
        first: Value,
        read: impl FnOnce(&mut dyn Table) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let wrapped = if self.has_array { None } else { json_shapes::wrapped_table(&first)? };
        let Some(mut table) = wrapped else {
            return read(&mut Records { json: self, columns: HashMap::default(), is_started: false });
        };
        self.take_first();
        if let Some((_, line)) = self.next_range()? {
            return Err(Fault::new("A second result follows the first.", "Save each in a file of its own.").at(line));
        }
        read(&mut table)
    }

    fn next_range(&mut self) -> Result<Option<(Range<usize>, u32)>, Fault> {
        if self.first.is_some() {
            return Ok(self.first.take());
        }
        loop {
            let rest = &self.text.pending[self.at..];
            match (rest.as_bytes().first(), self.is_in_array) {
                (Some(b'\n'), _) => self.text.line = self.text.line.saturating_add(1),
                (Some(b' ' | b'\t' | b'\r' | b','), _) => {}
                (Some(_), false) if is_remark(rest) => self.at += rest.find('\n').unwrap_or(rest.len()) - 1,
                (Some(b'['), false) => (self.is_in_array, self.has_array) = (true, true),
                (Some(b']'), true) => self.is_in_array = false,
                (None, false) if self.text.is_at_end => return Ok(None),
                _ => {
                    match <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(rest)).map(RawValue::get) {
                        Ok(value) => {
                            let found = (self.at..self.at + value.len(), self.text.line);
                            self.text.line = self.text.line.saturating_add(line_breaks(value));
                            self.at += value.len();
                            return Ok(Some(found));
                        }
                        // A piece may end inside a number, which is not reported as an early end.
                        Err(error)
                            if !self.text.is_at_end
                                && (error.is_eof() || rest.ends_with(['-', '+', '.', 'e', 'E'])) =>
                        {
                            self.refill()?
                        }
                        Err(error) => return Err(malformed(&error, self.text.line)),
                    }
                    continue;
                }
            }
            self.at += 1;
        }
    }

    fn refill(&mut self) -> Result<(), Fault> {
        self.text.pending.drain(..std::mem::take(&mut self.at));
        if self.text.pending.len() as u64 > limits::DOCUMENT_BYTES {
            return Err(Fault::too_large("This JSON value", limits::DOCUMENT_BYTES).at(self.text.line));
        }
        self.text.read_more()
    }
}

fn malformed(error: &serde_json::Error, first_line: u32) -> Fault {
    let message = error.to_string();
    let what = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
    let fault = if error.is_eof() {
        Fault::truncated("its JSON ends in the middle of a value")
    } else {
        Fault::new(format!("It is not valid JSON: {what}."), EXPORT_AGAIN)
    };
    fault.at(first_line.saturating_add(error.line().saturating_sub(1) as u32))
}

/// Objects as rows. Spark leaves null keys out, so a new column can appear in any row.
struct Records<'a> {
    json: Json<'a>,
    columns: HashMap<String, usize>,
    is_started: bool,
}

impl Table for Records<'_> {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        batch.clear();
        // The recipe is chosen by the keys of the first batch, so that one is long.
        while !batch.is_full() || (!self.is_started && batch.rows.len() < FIRST_ROWS && batch.text.len() < 1 << 24) {
            let Some((range, line)) = self.json.next_range()? else { break };
            let row = RowVisitor { start: batch.cells.len(), batch, columns: &mut self.columns };
            let mut parser = serde_json::Deserializer::from_str(&self.json.text.pending[range]);
            parser
                .deserialize_any(row)
                .map_err(|_| Fault::foreign("This JSON value is not a row of a table.").at(line))?;
            if self.columns.len() > limits::COLUMNS {
                return Err(Fault::too_wide());
            }
            batch.cells.resize(
                batch.cells.len().max(batch.rows.last().map_or(0, |row| row.0 as usize) + self.columns.len()),
                (0, 0),
            );
            batch.end_row(line);
        }
        if !std::mem::replace(&mut self.is_started, true) && !batch.new_columns.is_empty() {
            let header: Vec<_> = std::mem::take(&mut batch.new_columns).iter().map(|name| batch.store(name)).collect();
            batch.rows.insert(0, (0, 0));
            batch.rows.iter_mut().for_each(|(end, _)| *end += header.len() as u32);
            batch.cells.splice(..0, header);
        }
        Ok(!batch.rows.is_empty())
    }
}

struct RowVisitor<'a> {
    start: usize,
    batch: &'a mut Batch,
    columns: &'a mut HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

/// A list or an object stays JSON text.
fn cell(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    match value.get() {
        "null" => Ok("".into()),
        text if text.starts_with('"') => serde_json::from_str(text).map(|Borrowed(text)| text),
        text => Ok(text.into()),
    }
}

impl<'de> de::Visitor<'de> for RowVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a row")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((Borrowed(key), value)) = entries.next_entry()? {
            let column = self.columns.get(&*key).copied().unwrap_or_else(|| {
                self.batch.new_columns.push(key.to_string());
                self.columns.insert(key.to_string(), self.columns.len());
                self.columns.len() - 1
            });
            let place = self.start + column;
            self.batch.cells.resize(self.batch.cells.len().max(place + 1), (0, 0));
            self.batch.cells[place] = self.batch.store(&cell(value).map_err(de::Error::custom)?);
        }
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(value) = items.next_element()? {
            self.batch.push(&cell(value).map_err(de::Error::custom)?);
        }
        Ok(())
    }
}
