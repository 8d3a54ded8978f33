//! Takes other objects out of SQL, in such a way that it still reads the same columns.

use foldhash::{HashMap, HashSet};
use grantmap_model::{ObjectId, ObjectKind, names};
use grantmap_sql::{Piece, Reference, body_references, references, resolve, reword};

use super::{Cut, Roles, prose::replace_words};

/// Shorter words and numbers give nothing away, and masks need them: `[a-z]`, `right(phone, 3)`.
const LONGEST_HARMLESS: usize = 2;

pub(super) fn dotted(parts: &[String]) -> String {
    let is_plain = |part: &str| part.chars().all(|char| char.is_ascii_alphanumeric() || char == '_');
    let each = parts.iter().map(|part| if is_plain(part) { part.clone() } else { names::quote(part) });
    each.collect::<Vec<_>>().join(".")
}

impl Cut<'_> {
    /// What a name in the definition of `within` becomes. It keeps its number of parts.
    pub(super) fn renamed(&self, state: &Roles, within: ObjectId, kind: ObjectKind, name: &[String]) -> Vec<String> {
        match resolve(&state.engine.snapshot, within, kind, name) {
            Some(found) => {
                let mut path = self.aliases.path(state, found);
                path.drain(..path.len().saturating_sub(name.len()));
                path
            }
            None if kind == ObjectKind::Function && name.len() == 1 => name.to_vec(),
            None => {
                let is_open = |part: &str| self.aliases.is_open(part) || ["system", "builtin"].contains(&part);
                name.iter().map(|part| if is_open(part) { part.clone() } else { self.aliases.of(part) }).collect()
            }
        }
    }

    /// An object in scope keeps its own words. Of a function that stands in, only the structure is left.
    pub(super) fn definition(&self, state: &Roles, id: ObjectId, text: &str) -> String {
        let (engine, snapshot) = (state.engine, &state.engine.snapshot);
        let found = if snapshot[id].kind == ObjectKind::Function { body_references(text) } else { references(text) };
        let (mut qualifiers, mut their_columns) = (HashMap::default(), HashSet::default());
        for Reference { name, .. } in &found.tables {
            let renamed = self.renamed(state, id, ObjectKind::Table, name);
            qualifiers
                .extend(name.iter().zip(renamed).filter(|(old, new)| *old != new).map(|(old, new)| (&**old, new)));
            if let Some(table) = resolve(snapshot, id, ObjectKind::Table, name).filter(|&it| !state.is_shown(it)) {
                their_columns.extend(engine.column_names(table).iter().map(|name| name.to_lowercase()));
            }
        }
        let is_own = state.is_shown(id);
        let rename = |kind, name: &[String], written: &str| match self.renamed(state, id, kind, name) {
            renamed if renamed == name => written.to_owned(),
            renamed => dotted(&renamed),
        };
        reword(text, &found, |piece, written| match piece {
            Piece::Table(name) => rename(ObjectKind::Table, name, written),
            Piece::Function(name) => rename(ObjectKind::Function, name, written),
            Piece::Word { word, is_qualifier: true } if qualifiers.contains_key(word) => qualifiers[word].clone(),
            Piece::Word { word, .. } if !is_own || their_columns.contains(word) || qualifiers.contains_key(word) => {
                let bare = written.trim_matches('`');
                Some(self.aliases.unless_open(bare)).filter(|alias| alias != bare).unwrap_or_else(|| written.to_owned())
            }
            Piece::Symbol => written.to_owned(),
            Piece::Text(value) if self.aliases.is_principal(value) => written.to_owned(),
            _ if is_own => self.prose(written),
            Piece::Gap => " ".to_owned(),
            Piece::Other if written.starts_with(|char: char| char.is_ascii_digit()) => {
                if written.len() > LONGEST_HARMLESS + 1 { "1000" } else { written }.to_owned()
            }
            _ => replace_words(written, |word| match word.chars().count() {
                ..=LONGEST_HARMLESS => word.to_owned(),
                _ => self.aliases.of(&word.to_lowercase()),
            }),
        })
    }

    /// `catalog.schema`, as a definition's recorded scope.
    pub(super) fn definition_scope(&self, state: &Roles, scope: &str) -> String {
        let mut level = Some(ObjectId::METASTORE);
        let each =
            names::split(scope).into_iter().zip([ObjectKind::Catalog, ObjectKind::Schema]).map(|(part, kind)| {
                level = level.and_then(|above| state.engine.snapshot.child(above, kind, &part));
                level.map_or_else(|| self.aliases.of(&part.to_lowercase()), |id| self.aliases.object(state, id))
            });
        dotted(&each.collect::<Vec<_>>())
    }
}
