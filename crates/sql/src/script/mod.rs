//! Applies governance scripts to the facts.
//!
//! Each statement is read to its end, and its names are completed, before anything is changed.

mod alter;
mod cells;
mod columns;
mod create;
mod cursor;
mod definition;
mod embedded;
mod grants;
mod groups;
mod guards;
mod loads;
mod naming;
mod tables;

use std::fmt;

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, Builder, Extent, ObjectId, ObjectKind, Origin, Source, SourceId, Sym};

pub use self::cells::{NotebookError, is_script};
use self::{
    cells::{Cells, Lines},
    cursor::{Cursor, Fault, Result},
    naming::Place,
};
use crate::lexer::{Kind, Token, tokenize};

/// The `recipe` of a script's [`Source`].
pub const SCRIPT_RECIPE: &str = "SQL script";

/// Past this many, a script's refused statements are only counted on its source.
const LISTED_REFUSALS: usize = 200;

/// Statements that change neither who has access nor where data comes from.
const HARMLESS: &[&str] = &[
    "select",
    "(",
    "values",
    "table",
    "show",
    "describe",
    "desc",
    "explain",
    "set",
    "reset",
    "declare",
    "delete",
    "truncate",
    "optimize",
    "vacuum",
    "analyze",
    "refresh",
    "cache",
    "uncache",
    "clear",
    "copy",
    "msck",
    "repair",
    "fsck",
    "list",
    "restore",
    "convert",
    "reorg",
    "generate",
    "create widget",
    "remove widget",
    "create bloomfilter",
    "drop bloomfilter",
    "drop temporary variable",
    "drop temporary function",
    "create governed tag",
    "alter governed tag",
];

#[derive(Clone, Debug)]
pub struct Script {
    source: Source,
    cells: Cells,
}

impl Script {
    /// `text` is SQL, notebook source, Python or Scala code, or a Jupyter notebook.
    pub fn new(name: &str, text: &str) -> std::result::Result<Self, NotebookError> {
        let cells = Cells::read(name, text)?;
        let (format, recipe) = (cells.format.to_owned(), SCRIPT_RECIPE.to_owned());
        let source = Source { name: name.to_owned(), bytes: text.len() as u64, format, recipe, ..Source::default() };
        Ok(Self { source, cells })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Whether it holds any statement at all.
    pub fn has_statements(&self) -> bool {
        self.cells.sql.iter().any(|cell| !tokenize(&cell.text).is_empty())
    }
}

/// A statement that was not applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub file: String,
    pub line: u32,
    /// Its first words, and why.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, line {}: {}", self.file, self.line, self.reason)
    }
}

/// Applies the scripts in order, each as a new source. What is refused is returned, and is recorded on that source too.
pub fn run_scripts(builder: &mut Builder, scripts: &[Script]) -> Vec<Refusal> {
    builder.settle_columns();
    let is_container = |id: &ObjectId| matches!(builder[*id].kind, ObjectKind::Catalog | ObjectKind::Schema);
    let mut run = Run {
        containers: builder.object_ids().filter(is_container).collect(),
        known_groups: groups::known_groups(builder),
        builder,
        origin: Origin(SourceId(0), 0),
        only_mentioned: HashSet::default(),
        place: Place::default(),
        temporary_views: HashMap::default(),
        created: Vec::new(),
    };
    scripts.iter().flat_map(|script| run.script(script)).collect()
}

struct Run<'a> {
    builder: &'a mut Builder,
    /// The statement being applied.
    origin: Origin,
    /// Every catalog and schema.
    containers: Vec<ObjectId>,
    /// Objects that a script has named and nothing has described.
    only_mentioned: HashSet<ObjectId>,
    /// Groups whose members some source has spoken of.
    known_groups: HashSet<Sym>,
    // The rest starts afresh with each script.
    place: Place,
    /// Each one's query, with full names.
    temporary_views: HashMap<String, String>,
    created: Vec<ObjectId>,
}

impl Run<'_> {
    fn script(&mut self, script: &Script) -> Vec<Refusal> {
        let source = self.builder.add_source(script.source.clone());
        (self.place, self.temporary_views, self.created) = Default::default();
        let cells: Vec<_> = script.cells.sql.iter().map(|cell| (cell, tokenize(&cell.text))).collect();
        cells.iter().flat_map(|(_, tokens)| statements(tokens)).for_each(|tokens| self.place.notice(tokens));

        let (mut refusals, mut lost_a_grant) = (Vec::new(), false);
        for (cell, tokens) in &cells {
            let mut lines = Lines::new(&cell.text, cell.line);
            for tokens in statements(tokens) {
                let (cursor, line) = (Cursor::new(&cell.text, tokens), lines.at(tokens[0].start));
                self.origin = Origin(source, line);
                let Err(fault) = self.statement(cursor) else {
                    self.builder.source_mut(source).rows_used += 1;
                    continue;
                };
                lost_a_grant |= cursor.sees("grant") && matches!(fault, Fault::Placeholder | Fault::Ambiguous { .. });
                let start = cursor.opening();
                let reason = format!("{fault} (line {line}: {start})");
                let listed =
                    if refusals.len() < LISTED_REFUSALS { &reason } else { "more statements that were not understood" };
                self.builder.source_mut(source).skip(line, listed);
                let reason = format!("{fault} ({start})");
                refusals.push(Refusal { file: script.source.name.clone(), line, reason });
            }
        }

        self.origin = Origin(source, 0);
        if lost_a_grant {
            self.builder
                .source_mut(source)
                .note("A grant could not be placed, so what this script creates may have others.");
            for &id in &self.created {
                self.builder.replace_cover(id, self.builder[id].kind.grants_topic(), Extent::Partial, self.origin);
            }
        }
        if script.cells.runs_another_notebook {
            self.builder
                .source_mut(source)
                .note("It runs another notebook, which is not followed. Add that one before it.");
        }
        refusals
    }

    fn statement(&mut self, mut cursor: Cursor) -> Result {
        let count = |text| cursor.tokens.iter().filter(|token| token.is(text)).count();
        if cursor.tokens.iter().any(|token| token.kind == Kind::Unclosed) || count("(") != count(")") {
            return Err(Fault::Unclosed);
        }
        if cursor.sees("set catalog") && !cursor.sees("set catalog =") {
            cursor.take(1);
            return self.use_statement(cursor);
        }
        if let Some(verb) = cursor.eat_any(&["set tag on", "unset tag on"]) {
            return self.tag_statement(verb == "set tag on", cursor);
        }
        if cursor.sees_any(HARMLESS) {
            return Ok(());
        }
        if cursor.sees_any(&["insert", "with", "from"]) {
            return self.insert(cursor);
        }
        let verbs =
            ["use", "create", "replace", "alter", "drop", "grant", "revoke", "deny", "comment on", "merge", "update"];
        match cursor.eat_any(&verbs) {
            Some("use") => self.use_statement(cursor),
            Some("create" | "replace") => self.create(cursor),
            Some("alter") => self.alter(cursor),
            Some("drop") => self.drop(cursor),
            Some("comment on") => self.comment(cursor),
            Some("merge") => self.merge(cursor),
            Some("update") => self.update(cursor),
            Some(verb) => self.privileges(verb, cursor),
            None => Err(cursor.expected("a statement that Grantmap knows")),
        }
    }

    fn set(&mut self, id: ObjectId, key: AttributeKey, value: &str) {
        self.builder.replace_attribute(id, key, value, self.origin);
    }

    /// Says something of the statement being applied.
    fn note(&mut self, text: &str) {
        let source = self.builder.source_mut(self.origin.0);
        if source.notes.len() < LISTED_REFUSALS {
            source.note(&format!("Line {}: {text}", self.origin.1));
        }
    }
}

fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| token.is(";")).filter(|statement| !statement.is_empty())
}
