//! Replaces the names and literals of a definition, and leaves its structure.

use sqlparser::keywords::ALL_KEYWORDS;

use crate::{
    References,
    analysis::is_builtin,
    lexer::{Kind, tokenize},
};

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    /// The parts of its name, in lower case.
    Table(&'a [String]),
    Function(&'a [String]),
    /// Any other word, in lower case. A qualifier stands before a dot.
    Word {
        word: &'a str,
        is_qualifier: bool,
    },
    /// A string, and what it says without its quotes.
    Text(&'a str),
    /// Space and comments.
    Gap,
    Symbol,
    /// A number, or what could not be understood.
    Other,
}

/// `found` are the text's references. `replace` gets each piece as it is written, and gives what stands in its place.
pub fn reword(text: &str, found: &References, mut replace: impl FnMut(Piece, &str) -> String) -> String {
    let tables = found.tables.iter().map(|table| (&table.span, Piece::Table(&table.name)));
    let mut named: Vec<_> =
        tables.chain(found.functions.iter().map(|it| (&it.span, Piece::Function(&it.name)))).collect();
    named.sort_by_key(|(span, _)| span.start);
    let (tokens, mut reworded, mut done) = (tokenize(text), String::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if token.start < done {
            continue;
        }
        let (value, lower) = (token.value(), token.value().to_lowercase());
        let is_qualifier = tokens.get(at + 1).is_some_and(|next| next.is("."));
        let (end, piece) = match (named.binary_search_by_key(&token.start, |(span, _)| span.start), token.kind) {
            (Ok(place), _) => (named[place].0.end, named[place].1),
            (_, Kind::Word | Kind::Quoted) => (token.end(), Piece::Word { word: &lower, is_qualifier }),
            (_, Kind::String) => (token.end(), Piece::Text(&value)),
            (_, Kind::Symbol) => (token.end(), Piece::Symbol),
            _ => (token.end(), Piece::Other),
        };
        if done < token.start {
            reworded += &replace(Piece::Gap, &text[done..token.start]);
        }
        reworded += &replace(piece, &text[token.start..end]);
        done = end;
    }
    if done < text.len() {
        reworded += &replace(Piece::Gap, &text[done..]);
    }
    reworded
}

/// A keyword or a built-in function, in lower case.
pub fn is_sql_word(word: &str) -> bool {
    is_builtin(word) || ALL_KEYWORDS.binary_search(&&*word.to_uppercase()).is_ok()
}
