//! Tells a real mask from one that only looks like it, by running its text functions on made-up values.
//!
//! Each character remembers its place in the input, so the result shows which ones survive.

use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};
use foldhash::HashMap;

use crate::{Kept, Passage, passage::FORMS};

/// One for each [`crate::Form`]. What follows an `@` is not secret.
const INPUTS: [&str; FORMS] = [
    "jacquelyn.VOSBURGH42@example.com",
    "123-45-6789",
    "4111222233334444",
    "555-201-4567",
    "Jacquelyn Vosburgh-Whitfield of 1742 North Kingsbridge Road, Upper Maplewood, who asked to be called after six",
];
/// How many characters a mask may show at each end.
const SHOWN_AT_ENDS: usize = 4;
const MAX_LENGTH: usize = 1024;

/// A character, and where in the input it came from.
type Cell = (char, Option<u8>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Datum {
    Null,
    Int(i64),
    Text(Vec<Cell>),
    List(Vec<Self>),
}

impl Datum {
    pub fn literal(text: &str) -> Self {
        Self::Text(text.chars().map(|char| (char, None)).collect())
    }

    pub fn input(form: usize) -> Self {
        Self::Text(INPUTS[form].chars().zip((0..).map(Some)).collect())
    }

    pub fn string(&self) -> Option<String> {
        self.cells().map(plain)
    }

    fn cells(&self) -> Option<&[Cell]> {
        if let Self::Text(cells) = self { Some(cells) } else { None }
    }

    /// The places of the input that are still in it, as bits.
    fn survivors(&self) -> u128 {
        match self {
            Self::Text(cells) => cells.iter().filter_map(|cell| cell.1).fold(0, |bits, place| bits | 1 << place),
            Self::List(items) => items.iter().fold(0, |bits, item| bits | item.survivors()),
            Self::Null | Self::Int(_) => 0,
        }
    }
}

fn plain(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.0).collect()
}

/// What an expression did, given its result for each input.
pub(super) fn judge(results: &[Datum]) -> Passage {
    if results.iter().all(|result| matches!(result, Datum::Int(_))) {
        return Passage::Hidden;
    }
    Passage::Cut(std::array::from_fn(|form| {
        let survivors = results[form].survivors();
        let secret = INPUTS[form].char_indices().take_while(|it| it.1 != '@').filter(|it| it.1.is_alphanumeric());
        let kept: Vec<bool> = secret.map(|(place, _)| survivors >> place & 1 == 1).collect();
        let count = kept.iter().filter(|&&kept| kept).count();
        match kept[SHOWN_AT_ENDS..kept.len() - SHOWN_AT_ENDS].contains(&true) {
            _ if count == kept.len() => Kept::All,
            false if 2 * count <= kept.len() => Kept::Little,
            _ => Kept::Unclear,
        }
    }))
}

#[derive(Debug, Default)]
pub(super) struct Interpreter {
    patterns: HashMap<String, Option<Regex>>,
}

impl Interpreter {
    /// The built-in function's result, if it is one that can be run.
    pub fn call(&mut self, function: &str, arguments: &[&Datum]) -> Option<Datum> {
        let result = self.run(function, arguments);
        let is_null =
            || arguments.contains(&&Datum::Null) && !matches!(function, "mask" | "concat_ws" | "greatest" | "least");
        let fits = |result: &Datum| result.cells().is_none_or(|cells| cells.len() <= MAX_LENGTH);
        result.filter(fits).or_else(|| is_null().then_some(Datum::Null))
    }

    fn run(&mut self, function: &str, arguments: &[&Datum]) -> Option<Datum> {
        let text = |at: usize| arguments.get(at)?.cells();
        let int = |at: usize| match arguments.get(at)? {
            Datum::Int(number) => Some((*number).clamp(-(MAX_LENGTH as i64) - 1, MAX_LENGTH as i64 + 1)),
            _ => None,
        };
        let int_or = |at: usize, default: i64| if at < arguments.len() { int(at) } else { Some(default) };
        let size = |at: usize| int(at).map(|number| number.max(0) as usize);
        let position =
            |within: &[Cell], wanted: &[Cell]| find(within, wanted).first().map_or(0, |it| it.start as i64 + 1);
        let cells = match (function, arguments.len()) {
            ("+", 2) => return Some(Datum::Int(int(0)? + int(1)?)),
            ("-", 2) => return Some(Datum::Int(int(0)? - int(1)?)),
            ("greatest", 2) => return Some(Datum::Int(int(0)?.max(int(1)?))),
            ("least", 2) => return Some(Datum::Int(int(0)?.min(int(1)?))),
            ("length" | "len" | "char_length" | "character_length", 1) => {
                return Some(Datum::Int(text(0)?.len() as i64));
            }
            ("instr", 2) => return Some(Datum::Int(position(text(0)?, text(1)?))),
            ("locate" | "position" | "charindex", _) if int_or(2, 1)? == 1 => {
                return Some(Datum::Int(position(text(1)?, text(0)?)));
            }
            ("split", _) if int_or(2, 0)? <= 0 => {
                let matches = self.matches(text(0)?, text(1)?)?.into_iter().map(|groups| groups[0].clone());
                return Some(Datum::List(between(text(0)?, matches).map(|part| Datum::Text(part.to_vec())).collect()));
            }
            ("get" | "element_at" | "try_element_at", 2) => {
                let Datum::List(items) = arguments[0] else { return None };
                let place = if function == "get" { int(1)?.max(-1) + 1 } else { int(1)? };
                return Some(nth(items, place).cloned().unwrap_or(Datum::Null));
            }
            ("lower" | "lcase", 1) => text(0)?.iter().map(|cell| (cell.0.to_ascii_lowercase(), cell.1)).collect(),
            ("upper" | "ucase", 1) => text(0)?.iter().map(|cell| (cell.0.to_ascii_uppercase(), cell.1)).collect(),
            ("concat", _) => (0..arguments.len()).map(text).collect::<Option<Vec<_>>>()?.concat(),
            ("concat_ws", 1..) => {
                let given = (1..arguments.len()).filter(|&at| *arguments[at] != Datum::Null);
                given.map(text).collect::<Option<Vec<_>>>()?.join(text(0)?)
            }
            ("repeat", 2) => text(0)?.repeat(size(1)?.min(MAX_LENGTH / text(0)?.len().max(1) + 1)),
            ("left", 2) => substring(text(0)?, 1, int(1)?).to_vec(),
            ("right", 2) => text(0)?[text(0)?.len().saturating_sub(size(1)?)..].to_vec(),
            ("substring" | "substr", 2 | 3) => substring(text(0)?, int(1)?, int_or(2, i64::from(i32::MAX))?).to_vec(),
            ("lpad" | "rpad", 3) => {
                let value = substring(text(0)?, 1, int(1)?);
                let pad: Vec<Cell> = text(2)?.iter().cycle().take(size(1)? - value.len()).copied().collect();
                if function == "lpad" { [&pad, value] } else { [value, &pad] }.concat()
            }
            ("overlay", 3 | 4) => {
                let after = int(2)? + int_or(3, text(1)?.len() as i64).filter(|&length| length >= 0)?;
                [substring(text(0)?, 1, int(2)? - 1), text(1)?, substring(text(0)?, after, i64::from(i32::MAX))]
                    .concat()
            }
            ("split_part", 3) => {
                let parts: Vec<_> = between(text(0)?, find(text(0)?, text(1)?)).collect();
                nth(&parts, int(2)?).map_or(Vec::new(), |part| part.to_vec())
            }
            ("substring_index", 3) => match (nth(&find(text(0)?, text(1)?), int(2)?), int(2)?) {
                (_, 0) => Vec::new(),
                (None, _) => text(0)?.to_vec(),
                (Some(found), 1..) => text(0)?[..found.start].to_vec(),
                (Some(found), _) => text(0)?[found.end..].to_vec(),
            },
            ("replace", 2 | 3) => {
                let replacement = if arguments.len() == 3 { text(2)? } else { &[] };
                between(text(0)?, find(text(0)?, text(1)?)).collect::<Vec<_>>().join(replacement)
            }
            ("regexp_extract" | "regexp_substr", 2 | 3) => match self.matches(text(0)?, text(1)?)?.first() {
                Some(groups) => {
                    let group = int_or(2, i64::from(function == "regexp_extract"))?;
                    text(0)?[groups.get(usize::try_from(group).ok()?)?.clone()].to_vec()
                }
                None => Vec::new(),
            },
            ("regexp_replace", 3) => replace(text(0)?, &self.matches(text(0)?, text(1)?)?, text(2)?)?,
            ("mask", 1..=5) => text(0)?.iter().map(|&cell| masked(cell, arguments)).collect::<Option<_>>()?,
            _ => return None,
        };
        Some(Datum::Text(cells))
    }

    /// The groups of each match.
    fn matches(&mut self, text: &[Cell], pattern: &[Cell]) -> Option<Vec<Vec<Range<usize>>>> {
        let compile = |pattern: &String| {
            RegexBuilder::new(pattern).backtrack_limit(20_000).delegate_size_limit(1 << 20).build().ok()
        };
        let regex = self.patterns.entry(plain(pattern)).or_insert_with_key(compile).as_ref()?;
        // In ASCII, a byte's place is its character's.
        let text = Some(plain(text)).filter(|text| text.is_ascii())?;
        let groups =
            |found: fancy_regex::Captures<str>| found.iter().map(|group| group.map_or(0..0, |it| it.range())).collect();
        regex.captures_iter(text.as_str()).map(|found| found.ok().map(groups)).collect()
    }
}

/// Counts from 1, or from the end if negative.
fn nth<T>(items: &[T], place: i64) -> Option<&T> {
    items.get(usize::try_from(if place < 0 { items.len() as i64 + place } else { place - 1 }).ok()?)
}

fn substring(text: &[Cell], from: i64, length: i64) -> &[Cell] {
    let start = if from < 0 { text.len() as i64 + from } else { (from - 1).max(0) };
    let within = |place: i64| place.clamp(0, text.len() as i64) as usize;
    &text[within(start)..within(start + length.max(0))]
}

fn find(text: &[Cell], wanted: &[Cell]) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(window) = text.get(at..at + wanted.len()).filter(|window| !window.is_empty()) {
        let matches = window.iter().zip(wanted).all(|(a, b)| a.0 == b.0);
        found.extend(matches.then_some(at..at + wanted.len()));
        at += if matches { wanted.len() } else { 1 };
    }
    found
}

fn between(text: &[Cell], separators: impl IntoIterator<Item = Range<usize>>) -> impl Iterator<Item = &[Cell]> {
    let mut start = 0;
    let ends = separators.into_iter().chain(std::iter::once(text.len()..text.len()));
    ends.map(move |separator| {
        text.get(std::mem::replace(&mut start, separator.end)..separator.start).unwrap_or_default()
    })
}

/// As Java does it: `$1` is a group, and a backslash quotes.
fn replace(text: &[Cell], matches: &[Vec<Range<usize>>], template: &[Cell]) -> Option<Vec<Cell>> {
    let mut result = Vec::new();
    for (at, kept) in between(text, matches.iter().map(|groups| groups[0].clone())).enumerate() {
        result.extend(kept);
        let Some(groups) = matches.get(at).filter(|_| result.len() <= MAX_LENGTH) else { break };
        let mut template = template.iter();
        while let Some(cell) = template.next() {
            match cell.0 {
                '\\' => result.push(*template.next()?),
                '$' => result.extend(&text[groups.get(template.next()?.0.to_digit(10)? as usize)?.clone()]),
                _ => result.push(*cell),
            }
        }
    }
    Some(result)
}

/// The built-in `mask` keeps the characters of a class whose replacement is null.
fn masked(cell: Cell, arguments: &[&Datum]) -> Option<Cell> {
    let classes = [char::is_uppercase, char::is_lowercase, char::is_numeric];
    let class = classes.iter().position(|is_in| is_in(cell.0)).unwrap_or(3);
    match arguments.get(class + 1) {
        None => Some("Xxn".chars().nth(class).map_or(cell, |char| (char, None))),
        Some(Datum::Null) => Some(cell),
        Some(replacement) => replacement.cells()?.first().copied(),
    }
}
