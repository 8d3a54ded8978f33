//! The statements that Python or Scala code passes to `spark.sql`.

use super::cells::{Cell, Lines};
use crate::lexer::{Backslash, unescape};

/// Whatever the code computes becomes a placeholder, so that the statement is refused where that matters.
const COMPUTED: &str = "${}";

pub(super) fn statements(code: &str, first_line: u32, comment: &str) -> Vec<Cell> {
    let (mut cells, mut lines) = (Vec::new(), Lines::new(code, first_line));
    let mut rest = skip_blank(code, comment);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|char: char| !char.is_alphanumeric() && char != '_').unwrap_or(rest.len());
        let call = (&rest[..word] == "sql").then(|| rest[word..].trim_start().strip_prefix('(')).flatten();
        rest = match (call, literal(rest)) {
            (Some(arguments), _) => {
                let arguments = skip_blank(arguments, comment);
                let (text, after) = argument(arguments, comment);
                cells.push(Cell { line: lines.at(code.len() - arguments.len()), text });
                after
            }
            (None, Some((_, after))) => after,
            (None, None) => &rest[word.max(first.len_utf8())..],
        };
        rest = skip_blank(rest, comment);
    }
    cells
}

fn skip_blank<'a>(mut code: &'a str, comment: &str) -> &'a str {
    loop {
        code = code.trim_start_matches(|char: char| char.is_whitespace() || char == '\\');
        let end = match code {
            _ if code.starts_with(comment) => "\n",
            _ if comment == "//" && code.starts_with("/*") => "*/",
            _ => return code,
        };
        code = code.split_once(end).map_or("", |parts| parts.1);
    }
}

/// Literals that stand side by side or are joined by `+`.
fn argument<'a>(mut code: &'a str, comment: &str) -> (String, &'a str) {
    let mut text = String::new();
    while let Some((part, after)) = literal(code) {
        text.push_str(&part);
        code = skip_blank(after, comment);
        code = code
            .strip_prefix('+')
            .map(|next| skip_blank(next, comment))
            .filter(|next| literal(next).is_some())
            .unwrap_or(code);
    }
    if code.starts_with(".stripMargin") {
        text = text.lines().map(|line| line.trim_start().trim_start_matches('|')).collect::<Vec<_>>().join("\n");
    } else if code.starts_with(".format") || code.starts_with(',') {
        text = text.replace('{', "${");
    } else if code.starts_with('%') {
        text = text.replace("%s", COMPUTED);
    } else if !code.starts_with(')') && !code.starts_with(".strip") {
        text.push_str(COMPUTED);
    }
    (text, code)
}

/// The value of the string that starts the code, and what follows it.
fn literal(code: &str) -> Option<(String, &str)> {
    let length = code.bytes().take(3).position(|byte| byte == b'"' || byte == b'\'')?;
    let prefix = code[..length].to_ascii_lowercase();
    let quoted = matches!(&*prefix, "" | "f" | "r" | "s" | "u" | "fr" | "rf").then_some(&code[length..])?;
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| quoted.starts_with(quote))?;
    let inside = &quoted[quote.len()..];
    let mut end = 0;
    while !inside.as_bytes().get(end..)?.starts_with(quote.as_bytes()) {
        end += match inside.as_bytes().get(end)? {
            b'\n' if quote.len() == 1 => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
    let text = if prefix.contains('r') { inside[..end].to_owned() } else { unescape(&inside[..end], Backslash::Kept) };
    let text = match &*prefix {
        "s" => text.replace('$', "${"),
        _ if prefix.contains('f') => {
            text.split("{{").map(|part| part.replace('{', "${")).collect::<Vec<_>>().join("{").replace("}}", "}")
        }
        _ => text,
    };
    Some((text, &inside[end + quote.len()..]))
}
