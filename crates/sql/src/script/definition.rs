//! Makes a query stand alone: it must mean the same when it is read later, without the script around it.

use std::ops::Range;

use grantmap_model::{AttributeKey, ObjectId, ObjectKind};

use super::{
    Run,
    cursor::{Cursor, Fault, Result},
    naming::{Path, quoted},
};
use crate::{body_references, references::starts_query};

/// Temporary views that each use two earlier ones would double in length at every step.
const MAX_LENGTH: usize = 1 << 20;

/// A query or function body, with what each of its names means.
pub(super) struct Definition {
    text: String,
    names: Vec<(Range<usize>, Vec<String>, Path)>,
    /// `name AS (query)` for each temporary view that it reads.
    temporary: Vec<String>,
}

impl Definition {
    pub fn reads(&self, table: &Path) -> bool {
        self.names.iter().any(|name| name.2 == *table)
    }

    /// Spells out the names that would not mean the same in `scope`, a catalog and schema. With none, all of them.
    pub fn written(&self, scope: &[String]) -> String {
        let (mut text, mut end) = (String::new(), 0);
        for (span, given, path) in &self.names {
            let omitted = path.parts.len().saturating_sub(given.len());
            if scope.get(..omitted).is_none_or(|above| [above, given].concat() != path.parts) {
                text.extend([&self.text[end..span.start], &path.quoted()]);
                end = span.end;
            }
        }
        text.push_str(&self.text[end..]);
        if self.temporary.is_empty() {
            text
        } else {
            format!("WITH {}\nSELECT * FROM (\n{text}\n)", self.temporary.join(",\n"))
        }
    }
}

/// The query, with other names for its columns.
pub(super) fn with_column_names(query: &str, columns: &[String]) -> String {
    if columns.is_empty() {
        query.to_owned()
    } else {
        format!("SELECT * FROM (\n{query}\n) AS renamed ({})", column_list(columns))
    }
}

pub(super) fn column_list(columns: &[String]) -> String {
    columns.iter().map(|name| quoted(std::slice::from_ref(name))).collect::<Vec<_>>().join(", ")
}

impl Run<'_> {
    /// The rest of the statement, as a query.
    pub(super) fn query(&mut self, cursor: Cursor) -> Result<Definition> {
        match cursor.tokens {
            [first, .., last] if starts_query(first) && !last.is_any(&["from", "join", "where", ","]) => {
                self.definition(cursor.text())
            }
            _ => Err(cursor.expected("a whole query")),
        }
    }

    pub(super) fn definition(&mut self, text: &str) -> Result<Definition> {
        let found = body_references(text);
        let mut definition = Definition { text: text.to_owned(), names: Vec::new(), temporary: Vec::new() };
        for table in found.tables {
            // Pipelines write `LIVE.orders` for a table of their own schema.
            let short = match &table.name[..] {
                [prefix, name] if prefix == "live" || prefix == "global_temp" => vec![name.clone()],
                name => name.to_vec(),
            };
            let path = match self.temporary_views.get(&short[0]).filter(|_| short.len() == 1) {
                Some(query) => {
                    let named = format!("{} AS (\n{query}\n)", quoted(&short));
                    definition.temporary.extend((!definition.temporary.contains(&named)).then_some(named));
                    Path { kind: ObjectKind::Metastore, parts: short }
                }
                None => self.complete(ObjectKind::Table, short)?,
            };
            definition.names.push((table.span, table.name, path));
        }
        for call in found.functions {
            // A short name that matches no function is a built-in one.
            let is_builtin = matches!(&call.name[..], [name] if crate::analysis::is_builtin(name));
            let inferred = self.place.inferred.clone();
            let path = (!is_builtin).then(|| self.complete(ObjectKind::Function, call.name.clone()).ok()).flatten();
            match path.filter(|path| call.name.len() > 1 || self.find(path).is_some()) {
                Some(path) => definition.names.push((call.span, call.name, path)),
                None => self.place.inferred = inferred,
            }
        }
        if definition.temporary.iter().map(String::len).sum::<usize>() > MAX_LENGTH {
            return Err(Fault::Invalid("the temporary views that it reads come to over 1 MB of text".to_owned()));
        }
        definition.names.sort_by_key(|name| name.0.start);
        Ok(definition)
    }

    /// What a query reads exists, though nothing more may be known of it.
    pub(super) fn mention_sources(&mut self, definition: &Definition) {
        for (_, _, path) in definition.names.iter().filter(|name| name.2.kind == ObjectKind::Table) {
            self.mention(path);
        }
    }

    /// Records the definition of a view, table or function, and returns its text.
    pub(super) fn define(&mut self, id: ObjectId, definition: &Definition) -> String {
        self.mention_sources(definition);
        let own = self.parts_of(id);
        let scope = [(&self.place.catalog, &own[0]), (&self.place.schema, &own[1])]
            .map(|(used, own)| used.as_ref().unwrap_or(own).clone());
        let text = definition.written(&scope);
        self.set(id, AttributeKey::DefinitionScope, &quoted(&scope));
        self.set(id, AttributeKey::Definition, &text);
        text
    }
}
