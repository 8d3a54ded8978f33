//! Finds the live SQL in a file: plain, Databricks notebook source, or a Jupyter notebook.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::embedded;
use crate::lexer::{Token, tokenize};

/// SQL text, and the line of the file on which it starts.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    pub format: &'static str,
    pub sql: Vec<Cell>,
    pub runs_another_notebook: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("The notebook is not valid JSON: {0}.")]
pub struct NotebookError(#[from] serde_json::Error);

const HEADER: &str = "Databricks notebook source";

/// Whether a file is a script, by how its text starts or else by its name.
pub fn is_script(name: &str, text: &str) -> bool {
    let head = text[..text.floor_char_boundary(16_384)].trim_start_matches('\u{feff}').trim_start();
    let ending = ending(name);
    let is_code = matches!(&*ending, "py" | "scala" | "");
    head.lines().next().is_some_and(|first| first.trim_end().ends_with(HEADER))
        || (head.starts_with('{') && head.contains("\"cell_type\""))
        || matches!(&*ending, "sql" | "ipynb")
        || (is_code && head.contains("spark.sql("))
        || matches!(&*ending, "py" | "scala")
        || is_governance_sql(head)
}

fn ending(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |parts| parts.1).to_owned()
}

/// An export may have a query, or a title such as "Grant report", above its header.
fn is_governance_sql(head: &str) -> bool {
    let tokens = tokenize(head);
    let governs = |statement: &[Token]| match statement {
        [verb, rest @ ..] if verb.is_any(&["grant", "revoke", "deny"]) => {
            let mut rest = rest.iter().take(60);
            rest.any(|token| token.is("on")) && rest.any(|token| token.is_any(&["to", "from"]))
        }
        [verb, noun, ..] if verb.is_any(&["create", "alter", "drop", "use"]) => noun
            .is_any(&["or", "catalog", "schema", "database", "table", "view", "function", "group", "policy", "share"]),
        _ => false,
    };
    let starts = ["grant", "revoke", "deny", "create", "alter", "drop", "use", "set", "select", "show", "insert"];
    tokens.first().is_some_and(|first| first.is_any(&starts)) && tokens.split(|token| token.is(";")).any(governs)
}

impl Cells {
    pub fn read(name: &str, text: &str) -> Result<Self, NotebookError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut cells = Self::default();
        if ending(name) == "ipynb" || (text.trim_start().starts_with('{') && text.contains("\"cell_type\"")) {
            cells.format = "Jupyter notebook";
            cells.read_jupyter(&text)?;
            return Ok(cells);
        }
        let header = text.trim_start().lines().next().and_then(|first| first.trim_end().strip_suffix(HEADER));
        let (comment, language, format) = match (header.map(str::trim), &*ending(name)) {
            (Some("#"), _) | (None, "py") => ("#", "python", "Python"),
            (Some("//"), _) | (None, "scala") => ("//", "scala", "Scala"),
            (None, "") if text.contains("spark.sql(") && !is_governance_sql(&text) => ("#", "python", "Python"),
            _ => ("--", "sql", "SQL"),
        };
        cells.format = if header.is_some() { "Databricks notebook" } else { format };
        cells.read_source(&text, comment, language);
        Ok(cells)
    }

    fn read_source(&mut self, text: &str, comment: &str, language: &str) {
        let marked = |line: &'_ str, mark: &str| {
            let rest = line.trim_start().strip_prefix(comment)?.trim_start().strip_prefix(mark)?;
            (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim_prefix(' ').to_owned())
        };
        let is_divider = |line: &&str| marked(line, "COMMAND").is_some_and(|rest| rest.starts_with("---"));
        let lines: Vec<&str> = text.lines().collect();
        let mut first_line = 1;
        for cell in lines.split(is_divider) {
            // Each half keeps the other's lines as blanks, so that line numbers stay right.
            let (mut magic, mut plain) = (String::new(), String::new());
            for line in cell {
                match marked(line, "MAGIC") {
                    Some(rest) => magic.push_str(&rest),
                    None if marked(line, "DBTITLE").is_some() || line.trim_end().ends_with(HEADER) => {}
                    None => plain.push_str(line),
                }
                magic.push('\n');
                plain.push('\n');
            }
            self.add(first_line, &magic, "md");
            self.add(first_line, &plain, language);
            first_line += cell.len() as u32 + 1;
        }
    }

    fn read_jupyter(&mut self, text: &str) -> Result<(), NotebookError> {
        #[derive(Deserialize)]
        struct Notebook<'a> {
            #[serde(borrow)]
            cells: Vec<Entry<'a>>,
            #[serde(default)]
            metadata: Value,
        }
        #[derive(Deserialize)]
        struct Entry<'a> {
            cell_type: String,
            #[serde(borrow)]
            source: &'a RawValue,
        }
        let notebook: Notebook = serde_json::from_str(text)?;
        let places =
            ["/application~1vnd.databricks.v1+notebook/language", "/language_info/name", "/kernelspec/language"];
        let language = places.iter().find_map(|place| notebook.metadata.pointer(place)?.as_str()).unwrap_or("python");
        let mut lines = Lines::new(text, 1);
        for entry in notebook.cells.iter().filter(|entry| entry.cell_type == "code") {
            let raw = entry.source.get();
            let source = serde_json::from_str(raw)
                .or_else(|_| serde_json::from_str::<Vec<String>>(raw).map(|it| it.concat()))?;
            let offset = text.substr_range(raw).map_or_default(|place| place.start) + raw.find('"').unwrap_or(0);
            self.add(lines.at(offset), &source, &language.to_lowercase());
        }
        Ok(())
    }

    /// A cell may name its own language, as in `%sql`.
    fn add(&mut self, line: u32, text: &str, language: &str) {
        let start = text.trim_start();
        let (language, code) = match start.starts_with('%').then(|| start.trim_start_matches('%')) {
            Some(named) => named.split_at(named.find(char::is_whitespace).unwrap_or(named.len())),
            None => (language, start),
        };
        let line = Lines::new(text, line).at(text.len() - code.len());
        match &*language.to_lowercase() {
            "sql" => self.sql.push(Cell { line, text: code.to_owned() }),
            "python" | "py" => self.sql.extend(embedded::statements(code, line, "#")),
            "scala" => self.sql.extend(embedded::statements(code, line, "//")),
            other => self.runs_another_notebook |= other == "run",
        }
    }
}

/// Line numbers for offsets that only grow.
pub(super) struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, first: u32) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: first }
    }

    pub fn at(&mut self, offset: usize) -> u32 {
        self.line += self.text[self.offset..offset].iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.offset = offset;
        self.line
    }
}
