//! Hands tokens to the query parser, after rewriting the Databricks forms that it lacks.

use sqlparser::{ast::Query, dialect::DatabricksDialect, parser::Parser, tokenizer::Token as Sql};

use crate::{
    lexer::{Kind, Token, bracketed, dotted_length, dotted_name, tokenize},
    references::starts_query,
};

/// Why a definition could not be followed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("it could not be parsed ({0})")]
    Syntax(String),
    #[error("it uses {0}")]
    Unsupported(&'static str),
    #[error("it is too large or too deeply nested")]
    TooComplex,
}

const MAX_TOKENS: usize = 200_000;
/// A chain of operators becomes a tree as deep as it is long, and dropping the tree recurses.
const MAX_OPERATORS: usize = 3_000;
const MAX_BRACKETS: usize = 32;

/// A query, or an expression as the query that selects it.
pub(crate) fn parse(text: &str, may_be_expression: bool) -> Result<Box<Query>, QueryError> {
    let mut tokens = tokenize(text);
    tokens.pop_if(|last| last.is(";"));
    check_size(&tokens)?;
    let mut converted = Vec::with_capacity(tokens.len() + 1);
    if may_be_expression && !tokens.first().is_some_and(|first| starts_query(first) && !first.is("(")) {
        converted.push(Sql::make_keyword("SELECT"));
    }
    let mut at = 0;
    while at < tokens.len() {
        at += convert(&tokens, at, &mut converted)?;
    }
    let mut parser = Parser::new(&DatabricksDialect {}).with_recursion_limit(64).with_tokens(converted);
    let query = parser.parse_query().and_then(|query| parser.expect_token(&Sql::EOF).map(|_| query));
    query.map_err(|error| QueryError::Syntax(error.to_string().replace("sql parser error: ", "")))
}

fn check_size(tokens: &[Token]) -> Result<(), QueryError> {
    let (mut depth, mut operators) = (0_usize, 0);
    for token in tokens {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            "," | "." | "=" => {}
            _ if token.kind == Kind::Symbol => operators += 1,
            _ => operators += usize::from(token.is_any(&["and", "or", "is", "union", "except", "intersect", "minus"])),
        }
        if depth > MAX_BRACKETS || operators > MAX_OPERATORS || tokens.len() > MAX_TOKENS {
            return Err(QueryError::TooComplex);
        }
    }
    let longest_run = tokens.split(|token| token.is_any(&[",", "when", "select"])).map(<[_]>::len).max();
    if longest_run > Some(4 * MAX_OPERATORS) { Err(QueryError::TooComplex) } else { Ok(()) }
}

/// Converts what starts at `at`, and returns how many tokens that took.
fn convert(tokens: &[Token], at: usize, out: &mut Vec<Sql>) -> Result<usize, QueryError> {
    let (token, rest) = (&tokens[at], &tokens[at + 1..]);
    let follows = |texts: &[&str]| at > 0 && tokens[at - 1].is_any(texts);
    let precedes = |text: &str| rest.first().is_some_and(|next| next.is(text));
    match token.kind {
        Kind::Word if token.is("identifier") && precedes("(") => {
            let (name, length) = dotted_name(&tokens[at..]).ok_or(QueryError::Unsupported("a computed name"))?;
            out.extend(name.iter().flat_map(|part| [Sql::Period, Sql::make_word(part, Some('`'))]).skip(1));
            return Ok(length);
        }
        Kind::Word if token.is("stream") && follows(&["from", "join"]) => {
            let name = bracketed(rest).filter(|inside| dotted_length(inside) == inside.len()).unwrap_or_default();
            (0..name.len()).try_for_each(|place| convert(name, place, out).map(drop))?;
            return Ok(if name.is_empty() { 1 } else { name.len() + 3 });
        }
        Kind::Word if token.is("table") && (at == 0 || follows(&["(", "union", "all"])) && dotted_length(rest) > 0 => {
            out.extend([Sql::make_keyword("SELECT"), Sql::Mul, Sql::make_keyword("FROM")]);
        }
        // The parser takes only plain names here, so a dotted one is passed as one name.
        Kind::Word if token.is("except") && follows(&["*"]) && precedes("(") => {
            let inside = bracketed(rest).unwrap_or_default();
            out.extend([Sql::make_keyword("EXCEPT"), Sql::LParen]);
            let fused = |name: &[Token]| Sql::make_word(&name.iter().map(Token::value).collect::<String>(), Some('`'));
            out.extend(inside.split(|token| token.is(",")).flat_map(|name| [Sql::Comma, fused(name)]).skip(1));
            return Ok(inside.len() + 2);
        }
        // What a value is cast to makes no difference to where it flows.
        Kind::Word if token.is_any(&["array", "map", "struct"]) && follows(&["as", "::"]) && precedes("<") => {
            let mut depth = 0;
            let closes = |token: &Token| {
                depth += i32::from(token.is("<")) - i32::from(token.is(">"));
                depth == 0
            };
            out.push(Sql::make_keyword("STRING"));
            return Ok(rest.iter().position(closes).map_or(1, |last| last + 2));
        }
        // The parser's own form of `struct` takes no star, and in quotes it is a call like any other.
        Kind::Word
            if token.is("struct") && bracketed(rest).is_some_and(|inside| inside.iter().any(|it| it.is("*"))) =>
        {
            out.push(Sql::make_word(token.text, Some('`')));
        }
        Kind::Word if token.is("div") && !follows(&[".", ",", "select", "as"]) => out.push(Sql::Div),
        Kind::Word => out.push(Sql::make_word(token.text, None)),
        Kind::Quoted => out.push(Sql::make_word(&token.value(), Some('`'))),
        Kind::String => match out.last_mut() {
            Some(Sql::SingleQuotedString(start)) => start.push_str(&token.value()),
            _ => out.push(Sql::SingleQuotedString(token.value().into_owned())),
        },
        Kind::Number => out.push(Sql::Number(token.text.trim_end_matches(char::is_alphabetic).to_owned(), false)),
        Kind::Symbol => out.push(symbol(token.text).ok_or_else(|| QueryError::Syntax(token.text.to_owned()))?),
        Kind::Placeholder => return Err(QueryError::Unsupported("a placeholder")),
        Kind::Code | Kind::Unclosed => return Err(QueryError::Syntax("an unclosed quote or comment".to_owned())),
    }
    Ok(1)
}

fn symbol(text: &str) -> Option<Sql> {
    Some(match text {
        "," => Sql::Comma,
        "." => Sql::Period,
        "(" => Sql::LParen,
        ")" => Sql::RParen,
        "[" => Sql::LBracket,
        "]" => Sql::RBracket,
        "=" | "==" => Sql::Eq,
        "<>" | "!=" => Sql::Neq,
        "<=>" => Sql::Spaceship,
        "<" => Sql::Lt,
        ">" => Sql::Gt,
        "<=" => Sql::LtEq,
        ">=" => Sql::GtEq,
        "+" => Sql::Plus,
        "-" => Sql::Minus,
        "*" => Sql::Mul,
        "/" => Sql::Div,
        "%" => Sql::Mod,
        "||" => Sql::StringConcat,
        "&" => Sql::Ampersand,
        "|" => Sql::Pipe,
        "^" => Sql::Caret,
        "~" => Sql::Tilde,
        "!" => Sql::make_keyword("NOT"),
        ":" => Sql::Colon,
        "::" => Sql::DoubleColon,
        "->" => Sql::Arrow,
        "=>" => Sql::RArrow,
        _ => return None,
    })
}
