//! The names that stand in for others. One word always gets one alias, so whatever matched before still does.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use grantmap_model::{ObjectId, ObjectKind, names};

use super::{Role, Roles, prose::words, roles::base_name};
use crate::Engine;

pub(super) struct Aliases<'a> {
    engines: Vec<&'a Engine>,
    /// In lower case: the names of the scope's objects and columns, and of all principals.
    open: HashSet<String>,
    /// The names of what stands outside the catalogs and is in scope.
    open_tops: HashSet<&'a str>,
    principals: HashSet<String>,
    /// The numbers given so far, and the last.
    numbers: RefCell<(HashMap<String, usize>, usize)>,
}

fn alias(number: usize) -> String {
    format!("outside_{number}")
}

impl<'a> Aliases<'a> {
    pub fn new(states: &[Roles<'a>]) -> Self {
        let (mut open, mut open_tops, mut principals) = (HashSet::default(), HashSet::default(), HashSet::default());
        for state in states {
            let snapshot = &state.engine.snapshot;
            principals.extend(state.engine.principals().iter().map(|it| snapshot[it.name].to_lowercase()));
            for id in state.at_least(Role::Above) {
                open.insert(base_name(snapshot, id).to_owned());
                open_tops.extend((snapshot[id].parent == ObjectId::METASTORE).then(|| base_name(snapshot, id)));
                for column in &snapshot[id].columns {
                    open.insert(snapshot[column.name].to_lowercase());
                    open.extend(words(&snapshot[column.data_type]).map(str::to_lowercase));
                }
                if snapshot[id].columns.is_empty() && snapshot[id].kind == ObjectKind::Table {
                    open.extend(state.engine.column_names(id).iter().map(|name| name.to_lowercase()));
                }
            }
        }
        let engines = states.iter().map(|state| state.engine).collect();
        Self { engines, open, open_tops, principals, numbers: RefCell::default() }
    }

    pub fn is_principal(&self, name: &str) -> bool {
        self.principals.contains(&*names::lower(name))
    }

    /// The scope itself uses this word, which is in lower case.
    pub fn is_open(&self, word: &str) -> bool {
        self.open.contains(word)
    }

    fn number(&self, word: &str) -> usize {
        let (given, last) = &mut *self.numbers.borrow_mut();
        *given.entry(word.to_owned()).or_insert_with(|| {
            let is_taken = |number| self.engines.iter().any(|it| it.snapshot.strings.find(&alias(number)).is_some());
            *last += 1;
            while is_taken(*last) {
                *last += 1;
            }
            *last
        })
    }

    pub fn of(&self, word: &str) -> String {
        alias(self.number(word))
    }

    /// For a column or the like: the word itself if it gives nothing away. An alias keeps what made the name suspect.
    pub fn unless_open(&self, word: &str) -> String {
        let lower = word.to_lowercase();
        if self.is_open(&lower) || grantmap_sql::is_sql_word(&lower) || !word.contains(char::is_alphabetic) {
            return word.to_owned();
        }
        let hint = self.engines[0].sensitivity_settings().pattern_of(word).unwrap_or_default();
        let parts: Vec<String> = [self.of(&lower)].into_iter().chain(words(hint).map(str::to_lowercase)).collect();
        parts.join("_")
    }

    /// The last part of an object's name in the cut.
    pub fn object(&self, state: &Roles, id: ObjectId) -> String {
        let snapshot = &state.engine.snapshot;
        let (name, base) = (&snapshot[snapshot[id].name], base_name(snapshot, id));
        let alias = match snapshot[id].kind {
            _ if state.is_shown(id) || name.is_empty() => return name.to_owned(),
            // These are the same in every estate, and the rules go by them.
            ObjectKind::AnyFile | ObjectKind::AnonymousFunction => return name.to_owned(),
            ObjectKind::Catalog if names::is_hive_catalog(base) => return name.to_owned(),
            ObjectKind::ClusterPolicy if base == names::UNRESTRICTED_POLICY => return name.to_owned(),
            ObjectKind::InstanceProfile | ObjectKind::CloudIdentity => self.identity(base),
            ObjectKind::SecretScope => self.top(base),
            _ => self.of(base),
        };
        alias + &name[base.len()..]
    }

    /// From the catalog down.
    pub fn path(&self, state: &Roles, id: ObjectId) -> Vec<String> {
        let levels = state.engine.snapshot.lineal(id).take_while(|&level| level != ObjectId::METASTORE);
        let mut parts: Vec<String> = levels.map(|level| self.object(state, level)).collect();
        parts.reverse();
        parts
    }

    fn top(&self, name: &str) -> String {
        let lower = name.to_lowercase();
        if self.open_tops.contains(&*lower) { name.to_owned() } else { self.of(&lower) }
    }

    /// The shape of an identity's name tells which cloud it may reach.
    fn identity(&self, name: &str) -> String {
        let lower = name.to_lowercase();
        match name {
            _ if self.open_tops.contains(&*lower) || self.is_principal(name) => name.to_owned(),
            _ if name.starts_with("arn:") => format!("arn:{}", self.of(&lower)),
            _ if names::is_application_id(name) => format!("00000000-0000-0000-0000-{:012}", self.number(&lower)),
            _ => self.of(&lower),
        }
    }

    pub fn credential(&self, held: &str) -> String {
        match held.strip_prefix(names::FROM_SCOPE) {
            Some(scope) => format!("{}{}", names::FROM_SCOPE, self.top(scope)),
            None if held == names::NO_CREDENTIAL => held.to_owned(),
            None => self.identity(held),
        }
    }
}
