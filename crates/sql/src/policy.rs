//! The tag conditions of attribute-based policies (UC-57).

use crate::lexer::{Kind, Token, bracketed, split, tokenize};

/// Whether a `WHEN` or `MATCH COLUMNS` condition holds, or `None` if it cannot be read. An empty one holds.
///
/// `has_tag` is given a key and, for `has_tag_value`, a value.
pub fn tag_condition(text: &str, has_tag: &dyn Fn(&str, Option<&str>) -> bool) -> Option<bool> {
    let tokens = tokenize(text);
    if tokens.is_empty() { Some(true) } else { any(&tokens, has_tag, 0) }
}

const MAX_DEPTH: usize = 16;

fn any(tokens: &[Token], has_tag: &dyn Fn(&str, Option<&str>) -> bool, depth: usize) -> Option<bool> {
    let all = |tokens| split(tokens, "and").try_fold(true, |all, part| Some(one(part, has_tag, depth)? && all));
    split(tokens, "or").try_fold(false, |any, part| Some(all(part)? || any))
}

fn one(tokens: &[Token], has_tag: &dyn Fn(&str, Option<&str>) -> bool, depth: usize) -> Option<bool> {
    let is_call = |name: &Token, spellings: &[&str], open: &Token| name.is_any(spellings) && open.is("(");
    let string = |token: &Token| (token.kind == Kind::String).then(|| token.value().into_owned());
    match tokens {
        _ if depth > MAX_DEPTH => None,
        [not, rest @ ..] if not.is_any(&["not", "!"]) => one(rest, has_tag, depth + 1).map(|holds| !holds),
        [only] if only.is_any(&["true", "false"]) => Some(only.is("true")),
        [name, open, key, _] if is_call(name, &["has_tag", "hastag"], open) => Some(has_tag(&string(key)?, None)),
        [name, open, key, _, value, _] if is_call(name, &["has_tag_value", "hastagvalue"], open) => {
            Some(has_tag(&string(key)?, Some(&string(value)?)))
        }
        _ => any(bracketed(tokens).filter(|inside| inside.len() + 2 == tokens.len())?, has_tag, depth + 1),
    }
}
