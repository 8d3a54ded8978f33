//! Reads one statement from left to right.

use grantmap_model::ObjectKind;

use crate::lexer::{Kind, Token, bracketed, dotted_name, split};

/// Why a statement was not applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("expected {wanted}, found {found}")]
    Expected { wanted: String, found: String },
    #[error("part of it is filled in only when it runs")]
    Placeholder,
    #[error("a quote, bracket or comment is never closed")]
    Unclosed,
    #[error("{name} could be in {}; name it in full or add a USE statement", places.join(" or "))]
    Ambiguous { name: String, places: Vec<String> },
    #[error("{0}")]
    Invalid(String),
}

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// Longer spellings first.
const KINDS: &[(&str, ObjectKind)] = &[
    ("catalog", ObjectKind::Catalog),
    ("schema", ObjectKind::Schema),
    ("database", ObjectKind::Schema),
    ("table", ObjectKind::Table),
    ("view", ObjectKind::Table),
    ("materialized view", ObjectKind::Table),
    ("streaming table", ObjectKind::Table),
    ("volume", ObjectKind::Volume),
    ("function", ObjectKind::Function),
    ("procedure", ObjectKind::Function),
    ("model", ObjectKind::Function),
    ("external location", ObjectKind::ExternalLocation),
    ("external metadata", ObjectKind::ExternalMetadata),
    ("storage credential", ObjectKind::StorageCredential),
    ("service credential", ObjectKind::ServiceCredential),
    ("credential", ObjectKind::ServiceCredential),
    ("connection", ObjectKind::Connection),
    ("foreign connection", ObjectKind::Connection),
    ("server", ObjectKind::Connection),
    ("share", ObjectKind::Share),
    ("recipient", ObjectKind::Recipient),
    ("provider", ObjectKind::Provider),
    ("clean room", ObjectKind::CleanRoom),
    ("metastore", ObjectKind::Metastore),
    ("any file", ObjectKind::AnyFile),
    ("anonymous function", ObjectKind::AnonymousFunction),
];

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The cell that the tokens point into.
    source: &'a str,
    pub tokens: &'a [Token<'a>],
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Self { source, tokens }
    }

    pub fn is_done(&self) -> bool {
        self.tokens.is_empty()
    }

    /// What is left, as written.
    pub fn text(&self) -> &'a str {
        self.tokens.first().zip(self.tokens.last()).map_or("", |(first, last)| &self.source[first.start..last.end()])
    }

    /// The first words, stopping short of anything in quotes, which may be a secret.
    pub fn opening(mut self) -> String {
        let plain =
            self.tokens.iter().take_while(|token| !matches!(token.kind, Kind::String | Kind::Code | Kind::Unclosed));
        let words = self.take(plain.take(24).count()).text().split_whitespace();
        words.collect::<Vec<_>>().join(" ").chars().take(60).collect()
    }

    pub fn take(&mut self, count: usize) -> Self {
        let (taken, rest) = self.tokens.split_at(count.min(self.tokens.len()));
        self.tokens = rest;
        Self::new(self.source, taken)
    }

    /// Whether these words come next.
    pub fn sees(&self, words: &str) -> bool {
        let mut tokens = self.tokens.iter();
        words.split(' ').all(|word| tokens.next().is_some_and(|token| token.is(word)))
    }

    pub fn sees_any(&self, choices: &[&str]) -> bool {
        choices.iter().any(|words| self.sees(words))
    }

    pub fn eat(&mut self, words: &str) -> bool {
        let found = self.sees(words);
        self.take(if found { words.split(' ').count() } else { 0 });
        found
    }

    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|words| self.eat(words))
    }

    pub fn expect(&mut self, words: &str) -> Result {
        if self.eat(words) { Ok(()) } else { Err(self.expected(&words.to_uppercase())) }
    }

    pub fn end(&self) -> Result {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the statement")) }
    }

    pub fn expected(&self, wanted: &str) -> Fault {
        let is_computed = |token: &Token| token.kind == Kind::Placeholder || token.is_any(&["identifier", ":"]);
        match self.tokens.first() {
            _ if self.tokens.iter().take(2).any(is_computed) => Fault::Placeholder,
            Some(token) if token.kind == Kind::String => {
                Fault::Expected { wanted: wanted.to_owned(), found: "text in quotes".to_owned() }
            }
            Some(token) => Fault::Expected { wanted: wanted.to_owned(), found: token.text.chars().take(40).collect() },
            None => Fault::Expected { wanted: wanted.to_owned(), found: "nothing".to_owned() },
        }
    }

    /// Everything up to one of these, outside any brackets.
    pub fn until(&mut self, stops: &[&str]) -> Self {
        let start = *self;
        while !self.is_done() && !self.sees_any(stops) {
            self.take(bracketed(self.tokens).map_or(1, |inside| inside.len() + 2));
        }
        Self::new(self.source, &start.tokens[..start.tokens.len() - self.tokens.len()])
    }

    pub fn brackets(&mut self) -> Result<Self> {
        let inside = bracketed(self.tokens).ok_or_else(|| self.expected("a list in brackets"))?;
        self.take(inside.len() + 2);
        Ok(Self::new(self.source, inside))
    }

    /// What is left, cut at its commas.
    pub fn items(self) -> impl Iterator<Item = Self> {
        split(self.tokens, ",").filter(|item| !item.is_empty()).map(move |item| Self::new(self.source, item))
    }

    pub fn kind(&mut self) -> Option<ObjectKind> {
        // In `catalog.sales.orders`, the first word is a name.
        let starts_name = self.tokens.get(1).is_some_and(|next| next.is("."));
        KINDS.iter().find(|(words, _)| !starts_name && self.eat(words)).map(|&(_, kind)| kind)
    }

    /// A dotted name, in lower case.
    pub fn name(&mut self) -> Result<Vec<String>> {
        let (name, length) = dotted_name(self.tokens).ok_or_else(|| self.expected("a name"))?;
        let end = self.tokens[length - 1].end();
        self.take(length);
        match self.tokens.first() {
            Some(next) if next.start == end && (next.kind == Kind::Placeholder || next.is_any(&[".", "-"])) => {
                Err(self.expected("a name, with backticks around any part that needs them"))
            }
            _ => Ok(name),
        }
    }

    /// One name, in its own letter case.
    pub fn word(&mut self) -> Result<String> {
        self.single(Token::is_name, "a name")
    }

    pub fn string(&mut self) -> Result<String> {
        let mut text = self.single(|token| token.kind == Kind::String, "text in quotes")?;
        while let Ok(more) = self.single(|token| token.kind == Kind::String, "") {
            text.push_str(&more);
        }
        Ok(text)
    }

    /// A tag's key or value, in any kind of quotes or none.
    pub fn label(&mut self) -> Result<String> {
        let label =
            self.single(|token| token.is_name() || matches!(token.kind, Kind::String | Kind::Number), "a name")?;
        if label.contains("${") { Err(Fault::Placeholder) } else { Ok(label) }
    }

    fn single(&mut self, fits: impl Fn(&Token<'a>) -> bool, wanted: &str) -> Result<String> {
        let token = self.tokens.first().filter(|token| fits(token)).ok_or_else(|| self.expected(wanted))?;
        self.take(1);
        Ok(token.value().into_owned())
    }

    /// In quotes, or bare with `-`, `.` and `@` inside.
    pub fn principal(&mut self) -> Result<String> {
        if self.eat("account users") {
            return Ok(grantmap_model::names::ACCOUNT_USERS.to_owned());
        }
        let is_bare =
            |token: &Token| matches!(token.kind, Kind::Word | Kind::Number) || token.is_any(&["-", ".", "@", "+"]);
        let touches = |pair: &&[Token]| pair[0].end() == pair[1].start && pair.iter().all(is_bare);
        let name = match self.tokens.windows(2).take_while(touches).count() {
            0 => self.label()?,
            more => self.take(more + 1).text().to_owned(),
        };
        if self.sees("(") || name.is_empty() {
            return Err(Fault::Invalid("a principal must be a name".to_owned()));
        }
        Ok(name)
    }

    pub fn principals(&mut self) -> Result<Vec<String>> {
        let mut names = vec![self.principal()?];
        while self.eat(",") {
            names.push(self.principal()?);
        }
        Ok(names)
    }
}
