//! Storage addresses. What leads to the scope's files stays, and every other folder gets an alias.

use foldhash::HashSet;
use grantmap_model::{AttributeKey, ObjectId};

use super::{Aliases, Role, Roles};
use crate::{
    Engine,
    storage::address::{self, AZURE, DBFS, UNLISTED_MOUNTS},
};

pub(super) struct Places {
    /// Where the scope's files are, both as written and behind any mount.
    own: HashSet<String>,
    /// Those, and every place above them.
    known: HashSet<String>,
}

impl Places {
    pub fn new(states: &[Roles]) -> Self {
        let mut own = HashSet::default();
        for state in states {
            for id in state.at_least(Role::Inside) {
                let written = address::place(state.engine.snapshot.attribute(id, AttributeKey::Location));
                own.extend(written.into_iter().chain(state.engine.files_of(id)));
            }
        }
        let known = own.iter().flat_map(|place: &String| address::lineal(place)).map(str::to_owned).collect();
        Self { own, known }
    }

    pub fn is_known(&self, written: &str) -> bool {
        address::place(written).is_some_and(|place| self.known.contains(&place))
    }

    /// Whether some of the scope's files are there.
    pub fn leads_in(&self, written: &str) -> bool {
        let is_inside = |place: String| address::lineal(&place).any(|above| self.own.contains(above));
        self.is_known(written) || address::place(written).is_some_and(is_inside)
    }

    /// Takes an Azure storage account's resource id.
    pub fn holds_files(&self, account: &str) -> bool {
        self.known.contains(&format!("{AZURE}/{}", account.rsplit('/').next().unwrap_or_default()))
    }

    pub fn disguised(&self, written: &str, aliases: &Aliases) -> String {
        let Some(place) = address::place(written) else { return String::new() };
        let is_root = |place: &str| {
            place == UNLISTED_MOUNTS || place.matches('/').count() == usize::from(!place.starts_with(DBFS))
        };
        let open = address::lineal(&place).find(|&above| self.known.contains(above) || is_root(above));
        match open.unwrap_or_default() {
            open if open == place => written.to_owned(),
            open => {
                let folders = place[open.len()..].split('/').skip(1).map(|folder| format!("/{}", aliases.of(folder)));
                address::display(&folders.fold(open.to_owned(), |place, folder| place + &folder))
            }
        }
    }
}

impl Engine {
    /// Where a table's or volume's files are behind any mount, as a place that names no workspace.
    pub(super) fn files_of(&self, id: ObjectId) -> Option<String> {
        let place = self.stored_place(id)?;
        let path = place.find('/').map_or("", |at| &place[at..]);
        Some(if place.starts_with(DBFS) { format!("{DBFS}{path}") } else { place.to_owned() })
    }
}
