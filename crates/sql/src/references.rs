//! The tables and functions that a definition names, found in one pass over its tokens.

use std::ops::Range;

use crate::lexer::{Kind, Token, dotted_length, dotted_name, tokenize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The parts of the name, in lower case, for [`crate::resolve`].
    pub name: Vec<String>,
    /// Where it stands in the text, in bytes.
    pub span: Range<usize>,
}

/// Each mention in order, so a name may repeat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct References {
    /// Without the names that a `WITH` defines.
    pub tables: Vec<Reference>,
    /// Everything that is called. A one-part name that resolves to nothing is a built-in function.
    pub functions: Vec<Reference>,
    /// False if the text is not a well-formed query or computes a name, so that it may read more than is listed.
    pub complete: bool,
}

/// What a view's query reads.
pub fn references(query: &str) -> References {
    let tokens = tokenize(query);
    let mut found = scan(&tokens);
    if !tokens.first().is_some_and(starts_query) {
        found.complete = false;
        // A metric view is YAML, which names its tables as `source: a.b.c`.
        for at in (2..tokens.len()).filter(|&at| tokens[at - 2].is("source") && tokens[at - 1].is(":")) {
            found.tables.extend(reference(&tokens[at..]).filter(|(table, _)| table.name.len() > 1).map(|it| it.0));
        }
    }
    found
}

/// What a SQL function's body, an expression or a query, reads.
pub fn body_references(body: &str) -> References {
    scan(&tokenize(body))
}

pub(crate) fn starts_query(token: &Token) -> bool {
    token.is_any(&["select", "with", "(", "from", "values", "table"])
}

/// Files are read as `` format.`path` ``.
pub(crate) fn is_file(name: &[String]) -> bool {
    matches!(name, [_, path] if path.contains('/'))
}

fn reference(tokens: &[Token]) -> Option<(Reference, usize)> {
    let (name, length) = dotted_name(tokens)?;
    Some((Reference { name, span: tokens[0].start..tokens[length - 1].end() }, length))
}

/// What is known inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// A comma here starts another relation.
    in_from: bool,
    /// A bracket here starts a row of values.
    in_values: bool,
    /// `FROM` here separates arguments, as in `extract(year FROM day)`.
    from_is_argument: bool,
    /// A comma here starts another `WITH` name.
    in_with: bool,
    recursive: bool,
    /// The `WITH` name whose query is being read. Until that ends, the name still means a real table.
    defining: Option<String>,
    /// How many `WITH` names were visible outside.
    outer_names: usize,
}

const NOT_CALLS: &[&str] = &[
    "and", "any", "as", "by", "case", "cast", "else", "except", "exists", "filter", "in", "not", "on", "or", "over",
    "then", "union", "all", "using", "when", "where",
];

fn scan(tokens: &[Token]) -> References {
    let mut found = References { complete: !tokens.is_empty(), ..References::default() };
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let mut local_names: Vec<String> = Vec::new();
    let mut expects_table = false;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let before = |back: usize, texts: &[&str]| at >= back && tokens[at - back].is_any(texts);
        let after = |ahead: usize, text: &str| tokens.get(at + ahead).is_some_and(|token| token.is(text));
        let expected = std::mem::take(&mut expects_table);
        let mut length = dotted_length(&tokens[at..]).max(1);
        let is_keyword = |text: &str| length == 1 && token.is(text) && !before(1, &[".", ":"]);
        let starts_name = level.in_with && before(1, &["with", "recursive", ","]);

        if !token.is_name() {
            match token.text {
                "(" => {
                    expects_table = expected && !level.in_values;
                    let from_is_argument = before(1, &["extract", "trim", "substring", "substr", "overlay"]);
                    let outer_names = local_names.len();
                    let inner = Level { in_from: expects_table, from_is_argument, outer_names, ..Level::default() };
                    outer.push(std::mem::replace(&mut level, inner));
                }
                ")" => {
                    local_names.truncate(level.outer_names);
                    found.complete &= !outer.is_empty() && !expected;
                    level = outer.pop().unwrap_or_default();
                    if !after(1, "as") && !after(1, "(") {
                        local_names.extend(level.defining.take());
                        level.in_with &= after(1, ",");
                    }
                }
                "," => expects_table = level.in_from,
                "|>" => level.in_from = false,
                _ if matches!(token.kind, Kind::Placeholder | Kind::Unclosed) => found.complete = false,
                _ => found.complete &= !expected || level.in_values,
            }
        } else if starts_name && is_keyword("recursive") {
            level.recursive = true;
        } else if starts_name {
            level.defining = Some(token.value().to_lowercase());
            local_names.extend(level.defining.clone().filter(|_| level.recursive));
        } else if is_keyword("select") {
            (level.in_from, level.in_values, level.from_is_argument) = (false, false, false);
        } else if is_keyword("with") && (at == 0 || before(1, &["("])) {
            (level.in_with, level.in_from) = (true, false);
        } else if is_keyword("from") {
            let compares = before(1, &["distinct"]) && before(2, &["is", "not"]);
            expects_table = !level.from_is_argument && !compares;
            level.in_from |= expects_table;
        } else if is_keyword("join") && !before(1, &["as"]) {
            (expects_table, level.in_from, level.in_values) = (true, true, false);
        } else if is_keyword("values") && (expected || after(1, "(")) {
            level.in_values = true;
        } else if is_keyword("by")
            || (is_keyword("window") && after(2, "as"))
            || (token.is("view") && before(1, &["lateral"]))
        {
            level.in_from = false;
        } else if expected && (is_keyword("lateral") || is_keyword("stream")) {
            expects_table = true;
        } else if is_keyword("table") && !before(1, &["as", "select"]) && !after(1, "from") {
            expects_table = tokens.get(at + 1).is_some_and(|next| next.is_name() || next.is("("));
        } else if expected || (after(length, "(") && !token.is_any(NOT_CALLS)) {
            match reference(&tokens[at..]) {
                Some((call, taken)) if after(taken, "(") => {
                    found.functions.push(call);
                    length = taken;
                }
                Some((table, taken)) => {
                    if expected
                        && !is_file(&table.name)
                        && !matches!(&*table.name, [name] if local_names.contains(name))
                    {
                        found.tables.push(table);
                    }
                    length = taken;
                }
                None => found.complete = false,
            }
        }
        at += length;
    }
    found.complete &= outer.is_empty() && !expects_table;
    found
}
