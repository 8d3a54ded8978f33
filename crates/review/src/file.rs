//! The review file: a heading and a log. Entries are only ever added, so copies merge without losing any.

use std::collections::BTreeSet;

use foldhash::HashMap;
use grantmap_engine::{EntitlementKey, keywords};
use serde::{Deserialize, Serialize};

use crate::Scope;

/// The value of the `format` key, which is written first.
pub const FORMAT_NAME: &str = "grantmap-review";
/// Raise this for any change that an earlier release would misread, and migrate the older versions on reading.
const FORMAT_VERSION: u32 = 1;

keywords! {
    Choice {
        Keep = "keep",
        Revoke = "revoke",
        Change = "change",
    }
}

keywords! {
    /// Who reviews an item that nobody has assigned by hand.
    AssignBy {
        Owner = "owner",
        Manager = "manager",
        Hand = "hand",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Random, so that no two copies of a review ever make the same.
    pub id: String,
    /// As typed: nothing authenticates it.
    pub by: String,
    /// In RFC 3339 and UTC.
    pub at: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SnapshotId {
    pub name: String,
    pub taken_at: Option<String>,
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    format: String,
    version: u32,
    pub name: String,
    /// Its id is the review's.
    pub started: Stamp,
    pub scope: Scope,
    pub assign_by: AssignBy,
    pub snapshot: SnapshotId,
    /// Tells whether a snapshot has these very items, however its files were named.
    pub items_digest: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub stamp: Stamp,
    pub act: Act,
    /// The earlier entries on its items that its author had; for a sign-off, all that its author had. Two decisions
    /// conflict only if neither had seen the other.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub seen: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<EntitlementKey>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Decide { choice: Choice, reason: String, ticket: String },
    Assign { reviewer: String },
    Undo { entry: String },
    SignOff { snapshot_sha256: String, items: u64, undecided: u64 },
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it is not a Grantmap review file")]
    Foreign,
    #[error("it has format version {0}, from a newer Grantmap; this one reads version {FORMAT_VERSION}")]
    Newer(u32),
    #[error("it is truncated: it ends before its last entry")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it belongs to another review, “{0}”")]
    Other(String),
    #[error("it holds another version of {0}, so one of the two copies was edited or cut to a scope")]
    Edited(String),
}

impl Review {
    pub(crate) fn new(name: String, started: Stamp, scope: Scope, assign_by: AssignBy, snapshot: SnapshotId) -> Self {
        let (format, items_digest, entries) = (FORMAT_NAME.to_owned(), String::new(), Vec::new());
        Self { format, version: FORMAT_VERSION, name, started, scope, assign_by, snapshot, items_digest, entries }
    }

    pub fn read(text: &str) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Heading {
            format: String,
            version: u32,
        }
        match serde_json::from_str(text) {
            Ok(Heading { format, .. }) if format != FORMAT_NAME => Err(FileError::Foreign),
            Ok(Heading { version, .. }) if version > FORMAT_VERSION => Err(FileError::Newer(version)),
            Err(_) if !text.contains(FORMAT_NAME) => Err(FileError::Foreign),
            Err(error) if error.is_eof() => Err(FileError::Truncated),
            _ => serde_json::from_str(text).map_err(|error| FileError::Damaged(error.to_string())),
        }
    }

    /// The same entries give the same bytes, in whatever order they were merged.
    pub fn write(&self) -> String {
        let mut entries = self.entries.clone();
        entries.sort_by(|a, b| a.order().cmp(&b.order()));
        serde_json::to_string(&self.with(entries)).unwrap_or_default() + "\n"
    }

    /// The same heading over other entries.
    #[must_use]
    pub fn with(&self, entries: Vec<Entry>) -> Self {
        let Self { name, started, scope, assign_by, snapshot, items_digest, .. } = self;
        let blank = Self::new(name.clone(), started.clone(), scope.clone(), *assign_by, snapshot.clone());
        Self { items_digest: items_digest.clone(), entries, ..blank }
    }

    /// Adds the entries that only the copies have, and says how many. On an error it adds none.
    pub fn merge(&mut self, copies: impl IntoIterator<Item = Self>) -> Result<usize, FileError> {
        let (heading, mut offered) = (self.with(Vec::new()), Vec::new());
        for mut copy in copies {
            offered.append(&mut copy.entries);
            if copy.started.id != heading.started.id {
                return Err(FileError::Other(copy.name));
            } else if copy != heading {
                return Err(FileError::Edited("the heading".to_owned()));
            }
        }
        let mut known: HashMap<&str, &Entry> = self.entries.iter().map(|entry| (&*entry.stamp.id, entry)).collect();
        let mut is_new = Vec::new();
        for entry in &offered {
            match known.insert(&entry.stamp.id, entry) {
                Some(own) if own != entry => {
                    return Err(FileError::Edited(format!("{}’s entry of {}", own.stamp.by, own.stamp.at)));
                }
                own => is_new.push(own.is_none()),
            }
        }
        let before = self.entries.len();
        self.entries.extend(offered.into_iter().zip(is_new).filter_map(|(entry, is_new)| is_new.then_some(entry)));
        Ok(self.entries.len() - before)
    }

    /// Without the items on objects outside a scope. `None` if the review is about other objects altogether.
    pub fn within(&self, scope: &Scope) -> Option<Self> {
        let scope = self.scope.shared_with(scope)?;
        if scope == self.scope {
            return Some(self.clone());
        }
        let cut = |entry: &Entry| {
            let mut cut = entry.clone();
            cut.items.retain(|item| item.object().is_none_or(|key| scope.touches(key)));
            (entry.items.is_empty() || !cut.items.is_empty()).then_some(cut)
        };
        let entries = self.entries.iter().filter_map(cut).collect();
        Some(Self { scope, ..self.with(entries) })
    }

    /// Every text that may name someone.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.name, &mut self.started.by, &mut self.snapshot.name];
        texts.extend(&mut self.scope.0);
        for Entry { stamp, act, items, .. } in &mut self.entries {
            texts.push(&mut stamp.by);
            texts.extend(items.iter_mut().flat_map(|item| [&mut item.holder, &mut item.what, &mut item.on]));
            match act {
                Act::Decide { reason, ticket, .. } => texts.extend([reason, ticket]),
                Act::Assign { reviewer } => texts.push(reviewer),
                Act::Undo { .. } | Act::SignOff { .. } => (),
            }
        }
        texts
    }
}

impl Entry {
    pub(crate) fn order(&self) -> (&str, &str) {
        (&self.stamp.at, &self.stamp.id)
    }
}
