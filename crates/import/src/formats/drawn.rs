//! Tables drawn in text, with anything between them: Markdown's, and those of Spark's `show()`.

use std::iter::Peekable;

use super::{Content, Part, Visit};
use crate::{error::Fault, table::Batch};

/// The width to which `show()` cuts cells unless told not to.
const SHOW_WIDTH: usize = 20;

/// `|---|:--:|` or `+---+---+`
fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.bytes().all(|byte| b"|+-: ".contains(&byte))
        && line.contains('-')
        && (line.contains('|') || line.contains("-+"))
}

fn is_border(line: &str) -> bool {
    line.trim_start().starts_with('+') && is_rule(line)
}

/// The number of the first line that rules off a header.
pub fn first_rule(text: &str) -> Option<u32> {
    (1..).zip(lines(text)).find(|(_, line)| is_rule(line)).map(|(number, _)| number)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

pub fn read(text: &str, visit: &mut Visit) -> Result<(), Fault> {
    let mut lines = (1..).zip(lines(text)).peekable();
    let mut tables = Vec::new();
    let mut heading = "";
    while let Some((number, line)) = lines.next() {
        let table = if is_border(line) {
            ("show() table", shown(line.trim(), &mut lines)?)
        } else if line.contains('|') && lines.next_if(|(_, next)| is_rule(next)).is_some() {
            ("Markdown", markdown((number, line), &mut lines)?)
        } else {
            if line.starts_with('#') {
                heading = line.trim_matches(['#', ' ']);
            }
            continue;
        };
        tables.push((std::mem::take(&mut heading), table));
    }
    let count = tables.len();
    if count == 0 {
        return Err(Fault::foreign("It holds no table."));
    }
    for (place, (heading, (format, mut batch))) in (1..).zip(tables) {
        let label = (count > 1).then(|| format!("{place} {heading}").trim_end().to_owned());
        visit(Part { format: format.to_owned(), label }, Content::Table(&mut batch))?;
    }
    Ok(())
}

fn markdown<'a>(
    header: (u32, &str),
    lines: &mut Peekable<impl Iterator<Item = (u32, &'a str)>>,
) -> Result<Batch, Fault> {
    let mut batch = Batch::default();
    let is_fenced = header.1.trim_end().ends_with('|');
    markdown_row(header, &mut batch);
    while let Some(row) = lines.next_if(|(_, line)| line.contains('|')) {
        if is_fenced && !row.1.trim_end().ends_with('|') && lines.peek().is_none() {
            return Err(Fault::truncated("its last row stops early").at(row.0));
        }
        if !is_rule(row.1) {
            markdown_row(row, &mut batch);
        }
    }
    Ok(batch)
}

fn markdown_row((number, line): (u32, &str), batch: &mut Batch) {
    let line = line.trim();
    let mut chars = line.trim_prefix('|').chars().peekable();
    let mut cell = String::new();
    while chars.peek().is_some() {
        cell.clear();
        while let Some(char) = chars.next().filter(|&char| char != '|') {
            let escaped = chars.next_if(|&next| char == '\\' && "|_*\\".contains(next));
            cell.push(escaped.unwrap_or(char));
        }
        let inside = |mark| cell.trim().strip_circumfix(mark, mark).filter(|inside| !inside.contains(mark));
        batch.push(&inside("`").or_else(|| inside("**")).unwrap_or(&cell).replace("<br>", "\n"));
    }
    batch.end_row(number);
}

fn shown<'a>(border: &str, lines: &mut Peekable<impl Iterator<Item = (u32, &'a str)>>) -> Result<Batch, Fault> {
    let widths: Vec<usize> = border.trim_matches('+').split('+').map(str::len).collect();
    let mut batch = Batch::default();
    let (mut borders, mut last) = (1, 0);
    while borders < 3 {
        let Some((number, line)) =
            lines.next_if(|(_, line)| line.trim().is_empty() || line.trim_start().starts_with(['|', '+']))
        else {
            let cause = "a table has no closing border";
            return Err(if batch.rows.is_empty() {
                Fault::foreign("It holds no table.")
            } else {
                Fault::truncated(cause).at(last)
            });
        };
        last = number;
        if is_border(line) {
            borders += 1;
        } else if !line.trim().is_empty() {
            shown_row(line.trim(), &widths, &mut batch).map_err(|fault| fault.at(number))?;
            batch.end_row(number);
        }
    }
    while lines.next_if(|(_, line)| line.trim().is_empty()).is_some() {}
    if lines.next_if(|(_, line)| line.trim().to_lowercase().starts_with("only showing top")).is_some() {
        batch.shortfall = Some("show() printed only the first rows.");
    }
    Ok(batch)
}

/// `show()` does not escape a bar in a cell, so a row with too many is cut at the widths of the border.
fn shown_row(line: &str, widths: &[usize], batch: &mut Batch) -> Result<(), Fault> {
    let misfit = || Fault::new("This row does not fit the table's border.", "Copy the table again, spaces included.");
    let has_extra_bars = line.matches('|').count() > widths.len() + 1;
    let mut rest = line.strip_prefix('|').ok_or_else(misfit)?;
    for &width in widths {
        let mut used = 0;
        let is_end = |char: char| {
            let is_full = used >= width;
            used += display_width(char);
            char == '|' && (is_full || !has_extra_bars)
        };
        let (cell, after) = rest.split_once(is_end).ok_or_else(misfit)?;
        if cell.ends_with("...") && cell.trim_start().chars().count() == SHOW_WIDTH && width <= 2 * SHOW_WIDTH {
            return Err(Fault::new(
                "show() cut the cells of this row to 20 characters.",
                "Print it with truncate=False.",
            ));
        }
        batch.push(&cell.replace("\\r\\n", "\n").replace("\\n", "\n"));
        rest = after;
    }
    if rest.is_empty() { Ok(()) } else { Err(misfit()) }
}

/// As Spark counts it: in UTF-16 units, with East Asian characters twice.
fn display_width(char: char) -> usize {
    match u32::from(char) {
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff => 2,
        0xfe10..=0xfe19 | 0xfe30..=0xfe6f | 0xff00..=0xff60 | 0xffe0..=0xffe6 => 2,
        _ => char.len_utf16(),
    }
}
