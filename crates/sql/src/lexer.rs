//! Cuts SQL into tokens that borrow from the text and know their place in it.
//!
//! The parser's own tokenizer allocates for each word and gives up on a whole file at one unclosed quote.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// A name in backticks.
    Quoted,
    String,
    Number,
    Symbol,
    /// `$$ … $$`
    Code,
    /// `${name}`, `$name` or `{name}`: filled in when the script runs.
    Placeholder,
    /// A quote or comment that is never closed.
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is this keyword or symbol.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    /// The name or string, without its quotes and escapes.
    pub fn value(&self) -> Cow<'a, str> {
        let inside = |skip: usize, trim: usize| &self.text[skip..self.text.len() - trim];
        match self.kind {
            Kind::Quoted => inside(1, 1).replace("``", "`").into(),
            Kind::String if self.text.starts_with(['r', 'R']) => inside(2, 1).into(),
            Kind::String => unescape(inside(1, 1), Backslash::Dropped).into(),
            Kind::Code => inside(2, 2).into(),
            _ => self.text.into(),
        }
    }
}

/// What becomes of a backslash that starts no known escape: SQL drops it and Python keeps it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Backslash {
    Dropped,
    Kept,
}

pub(crate) fn unescape(text: &str, backslash: Backslash) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(char) = chars.next() {
        match (char == '\\').then(|| chars.next()).flatten() {
            None => plain.push(char),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some(other) if backslash == Backslash::Dropped || "\\'\"\n".contains(other) => plain.push(other),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}

pub(crate) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity((text.len() / 4).min(4096));
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = next(rest);
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: &rest[..length], start });
        }
        start += length;
    }
    tokens
}

/// The kind and length of what `rest` starts with. Space and comments have no kind.
fn next(rest: &str) -> (Option<Kind>, usize) {
    let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
    let closed = |kind, length: Option<usize>| length.map_or((Some(Kind::Unclosed), rest.len()), |end| (kind, end));
    match rest.as_bytes() {
        [b' ' | b'\n' | b'\t' | b'\r', ..] => (None, 1),
        [b'-', b'-', ..] => (None, line()),
        [b'/', b'*', ..] => closed(None, comment_end(rest.as_bytes())),
        [b'\'' | b'"', ..] => closed(Some(Kind::String), string_end(rest.as_bytes())),
        [b'r' | b'R', quote @ (b'\'' | b'"'), ..] => {
            closed(Some(Kind::String), rest[2..].find(char::from(*quote)).map(|at| at + 3))
        }
        [b'`', ..] => quoted_name(rest),
        [b'$', b'$', ..] => closed(Some(Kind::Code), rest[2..].find("$$").map(|at| at + 4)),
        [b'$', b'{', ..] | [b'{', ..] => (Some(Kind::Placeholder), 1),
        [b'$', ..] => (Some(Kind::Placeholder), 1 + word_end(&rest[1..])),
        [b'0'..=b'9', ..] => number(rest),
        [b'<', b'=', b'>', ..] => (Some(Kind::Symbol), 3),
        [b'<' | b'>' | b'!' | b'=', b'=', ..] | [b'<' | b'-' | b'=', b'>', ..] => (Some(Kind::Symbol), 2),
        [b'|', b'|' | b'>', ..] | [b':', b':', ..] => (Some(Kind::Symbol), 2),
        _ => match (word_end(rest), rest.chars().next()) {
            (0, Some(char)) if char.is_whitespace() || char == '\u{feff}' => (None, char.len_utf8()),
            (0, char) => (Some(Kind::Symbol), char.map_or(1, char::len_utf8)),
            (length, _) => (Some(Kind::Word), length),
        },
    }
}

fn word_end(text: &str) -> usize {
    text.find(|char: char| !char.is_alphanumeric() && char != '_').unwrap_or(text.len())
}

/// Names may start with digits, as in `2024_sales`.
fn number(rest: &str) -> (Option<Kind>, usize) {
    let whole = word_end(rest);
    let suffix = rest[..whole].trim_start_matches(|char: char| char.is_ascii_digit());
    let is_exponent = suffix.strip_prefix(['e', 'E']).is_some_and(|power| power.parse::<u16>().is_ok());
    match &rest.as_bytes()[whole..] {
        [b'.', b'0'..=b'9', ..] if suffix.is_empty() => (Some(Kind::Number), whole + 1 + word_end(&rest[whole + 1..])),
        _ if is_exponent || ["", "l", "s", "y", "d", "f", "bd"].iter().any(|end| suffix.eq_ignore_ascii_case(end)) => {
            (Some(Kind::Number), whole)
        }
        _ => (Some(Kind::Word), whole),
    }
}

/// A name never spans lines, so an unclosed backtick spoils only its own statement.
fn quoted_name(rest: &str) -> (Option<Kind>, usize) {
    let mut at = 1;
    while let Some(found) = rest[at..].find(['`', '\n']).filter(|found| rest[at + found..].starts_with('`')) {
        at += found + 1;
        if !rest[at..].starts_with('`') {
            return (Some(if rest[..at].contains("${") { Kind::Placeholder } else { Kind::Quoted }), at);
        }
        at += 1;
    }
    (Some(Kind::Unclosed), 1)
}

fn string_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Comments nest.
fn comment_end(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match bytes.get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// The dotted name that starts the tokens, in lower case, and how many tokens it takes. `IDENTIFIER('a.b')` is one too.
pub(crate) fn dotted_name(tokens: &[Token]) -> Option<(Vec<String>, usize)> {
    if let [clause, open, rest @ ..] = tokens
        && clause.is("identifier")
        && open.is("(")
    {
        let length = rest.iter().position(|token| token.kind != Kind::String && !token.is("||"))?;
        let text: String = rest[..length].iter().filter(|token| !token.is("||")).map(Token::value).collect();
        let is_literal = length > 0 && rest[length].is(")") && !text.contains(['{', '$']);
        return is_literal.then(|| (grantmap_model::names::split(&text.to_lowercase()), length + 3));
    }
    let length = dotted_length(tokens);
    (length > 0).then(|| (tokens[..length].iter().step_by(2).map(|part| part.value().to_lowercase()).collect(), length))
}

pub(crate) fn dotted_length(tokens: &[Token]) -> usize {
    match tokens {
        [first, rest @ ..] if first.is_name() => {
            1 + 2 * rest.as_chunks().0.iter().take_while(|[dot, part]| dot.is(".") && part.is_name()).count()
        }
        _ => 0,
    }
}

/// What lies between the bracket that starts the tokens and its partner.
pub(crate) fn bracketed<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth <= 0
    };
    tokens.iter().position(closes).filter(|&end| end > 0).map(|end| &tokens[1..end])
}

/// Splits at a keyword or symbol, outside any brackets.
pub(crate) fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: &'t str) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += i32::from(token.is_any(&["(", "["])) - i32::from(token.is_any(&[")", "]"]));
        depth == 0 && token.is(separator)
    })
}
