//! Takes the names of other objects out of free text.

use foldhash::HashSet;
use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Source};

use super::{Cut, Roles, roles::base_name};

/// The names of the objects outside the scope.
pub(super) struct Secrets<'a> {
    names: HashSet<String>,
    /// Each one's name, after that of what holds it.
    pairs: HashSet<[&'a str; 2]>,
    /// What the sources were taken for. A file is called `users.csv` whether or not a table is.
    recipe_words: HashSet<&'a str>,
}

impl<'a> Secrets<'a> {
    pub fn new(states: &[Roles<'a>]) -> Self {
        let (mut names, mut pairs, mut open_pairs) = (HashSet::default(), HashSet::default(), HashSet::default());
        let mut recipe_words = HashSet::default();
        for state in states {
            let snapshot = &state.engine.snapshot;
            recipe_words.extend(snapshot.sources.iter().flat_map(|source| words(&source.recipe)));
            // Every catalog has the same views in this schema, and exports are named after them.
            let is_own = |&id: &ObjectId| !snapshot.path(id).contains(&"information_schema");
            for id in snapshot.object_ids().skip(1).filter(is_own) {
                let pair = [snapshot[id].parent, id].map(|id| base_name(snapshot, id));
                if state.is_shown(id) {
                    open_pairs.insert(pair);
                } else if !(snapshot[id].kind == ObjectKind::Catalog && snapshot.is_hive(id)) {
                    pairs.insert(pair);
                    names
                        .extend([pair[1].to_owned(), snapshot.attribute(id, AttributeKey::DisplayName).to_lowercase()]);
                }
            }
        }
        pairs.retain(|pair| !open_pairs.contains(pair));
        names.remove("");
        Self { names, pairs, recipe_words }
    }
}

fn is_word_part(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char| !is_word_part(char)).filter(|word| !word.is_empty())
}

pub(super) fn replace_words(text: &str, replace: impl FnMut(&str) -> String) -> String {
    replace_runs(text, is_word_part, replace)
}

fn replace_runs(text: &str, belongs: impl Fn(char) -> bool, mut replace: impl FnMut(&str) -> String) -> String {
    let mut replaced = String::with_capacity(text.len());
    for piece in text.split_inclusive(|char| !belongs(char)) {
        let run = piece.trim_end_matches(|char| !belongs(char));
        if !run.is_empty() {
            replaced += &replace(run);
        }
        replaced += &piece[run.len()..];
    }
    replaced
}

impl Cut<'_> {
    fn is_secret(&self, lower: &str) -> bool {
        self.secrets.names.contains(lower) && !self.aliases.is_open(lower) && !self.aliases.is_principal(lower)
    }

    /// For what people wrote. It replaces dotted names, and single names that are no words, such as `pay_runs`.
    pub fn prose(&self, text: &str) -> String {
        replace_runs(text, |char| is_word_part(char) || ".`-".contains(char), |name| self.dotted(name))
    }

    fn dotted(&self, name: &str) -> String {
        let written: Vec<&str> = name.split('.').collect();
        let parts: Vec<String> = written.iter().map(|part| part.trim_matches(['`', '-']).to_lowercase()).collect();
        let pair = parts.windows(2).position(|pair| self.secrets.pairs.contains(&[&*pair[0], &*pair[1]]));
        let first = pair.map_or(parts.len(), |at| at + usize::from(!self.is_secret(&parts[at])));
        let is_no_word = |part: &str| part.contains(char::is_alphabetic) && !part.chars().all(char::is_alphabetic);
        let each = written.iter().zip(&parts).enumerate().map(|(at, (&written, part))| {
            let is_other = (at >= first && !part.is_empty()) || (is_no_word(part) && self.is_secret(part));
            if is_other { self.aliases.of(part) } else { written.to_owned() }
        });
        each.collect::<Vec<_>>().join(".")
    }

    /// For file names and the workspace's messages, where a name may be joined to anything. It replaces them all.
    pub fn label(&self, text: &str) -> String {
        let text = self.prose(text);
        let is_edge = |at: &usize| {
            !(text[..*at].ends_with(char::is_alphanumeric) && text[*at..].starts_with(char::is_alphanumeric))
        };
        let edges: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).filter(is_edge).collect();
        let (mut label, mut at) = (String::new(), 0);
        while at + 1 < edges.len() {
            const MOST_EDGES: usize = 24;
            let name_to = |end: usize| text[edges[at]..edges[end]].to_lowercase();
            let is_name = |name: String| self.is_secret(&name) && !self.secrets.recipe_words.contains(&*name);
            let end = (at + 1..edges.len().min(at + MOST_EDGES)).rfind(|&end| is_name(name_to(end)));
            label +=
                &end.map_or_else(|| text[edges[at]..edges[at + 1]].to_owned(), |end| self.aliases.of(&name_to(end)));
            at = end.unwrap_or(at + 1);
        }
        label
    }

    /// Its counts stay those of the whole file, since they show that it was read whole.
    pub(super) fn source(&self, source: &Source) -> Source {
        const ABOUT_A_STATEMENT: &str = "A remark on a statement was left out, as it may name other objects.";
        let is_script = source.recipe == grantmap_sql::SCRIPT_RECIPE;
        let quotes_others = source.collector().is_some() || source.rows_used == 0;
        let mut cut = Source { name: self.label(&source.name), notes: Vec::new(), ..source.clone() };
        for skipped in &mut cut.skipped {
            skipped.reason =
                if is_script { "a statement that was not understood".to_owned() } else { self.prose(&skipped.reason) };
        }
        for note in &source.notes {
            cut.note(&match note {
                _ if source.collector() == Some(note) => note.clone(),
                _ if is_script && note.starts_with("Line ") => ABOUT_A_STATEMENT.to_owned(),
                _ if quotes_others => self.label(note),
                _ => self.prose(note),
            });
        }
        cut
    }
}
