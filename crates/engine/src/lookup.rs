//! From what people type to ids, and from ids to what people read.

use std::borrow::Cow;

use grantmap_model::{AttributeKey, GroupScope, ObjectId, ObjectKind, names};
use serde::{
    Deserialize, Serialize,
    de::value::{Error, StrDeserializer},
};

use crate::{Engine, PrincipalId, PrincipalType};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrincipalRef {
    pub id: PrincipalId,
    /// Unique, so it serves in an address: [`Engine::find_principal`] takes it back.
    pub name: String,
    /// May be empty.
    pub display_name: String,
    pub kind: PrincipalType,
    pub active: bool,
    /// False for a group, or a name that may be one, with no membership data.
    pub members_known: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectRef {
    pub id: ObjectId,
    /// `catalog.schema.table`
    pub name: String,
    pub short_name: String,
    /// Unique, so it serves in an address: [`Engine::find_object`] takes it back. For catalogs, schemas and tables it
    /// is nearly always the name; other kinds carry a prefix, as in `volume:shop.raw.landing`.
    pub key: String,
    pub kind: ObjectKind,
    /// "table", "view", "external location", ...
    pub noun: String,
    pub hive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum LookupError {
    #[error("no {what} called \"{name}\" is in what was loaded, so nothing is known about it{}", offer("; did you mean ", .near, "?"))]
    NotFound { what: String, name: String, near: Vec<String> },
    #[error("\"{name}\" could mean more than one thing{}", offer(": ", .candidates, ""))]
    Ambiguous { name: String, candidates: Vec<String> },
}

fn offer(before: &str, names: &[String], after: &str) -> String {
    if names.is_empty() { String::new() } else { format!("{before}{}{after}", names.join(" or ")) }
}

pub(crate) const OF_WORKSPACE: &str = " (workspace)";
const MOST_OFFERED: usize = 5;

fn only<T: Copy>(name: &str, found: &[T], key: impl Fn(T) -> String) -> Result<T, LookupError> {
    match found {
        [one] => Ok(*one),
        _ => Err(LookupError::Ambiguous {
            name: name.to_owned(),
            candidates: found.iter().take(MOST_OFFERED).copied().map(key).collect(),
        }),
    }
}

fn with_kind(key: &str) -> Option<(ObjectKind, &str)> {
    let (prefix, rest) = key.split_once(':')?;
    Some((ObjectKind::deserialize(StrDeserializer::<Error>::new(prefix)).ok()?, rest))
}

/// Takes [`Engine::object_key`] apart: the kind, and the names from the catalog down.
pub fn split_key(key: &str) -> Option<(ObjectKind, Vec<String>)> {
    if let Some((kind, rest)) = with_kind(key) {
        return Some((kind, names::split(rest)));
    }
    let parts = names::split(key);
    Some((*[ObjectKind::Catalog, ObjectKind::Schema, ObjectKind::Table].get(parts.len() - 1)?, parts))
}

impl Engine {
    /// The name in results.
    pub fn principal_name(&self, id: PrincipalId) -> Cow<'_, str> {
        let principal = self.principal(id);
        let name = &self.snapshot[principal.name];
        match (principal.shadowed, principal.kind, principal.scope) {
            (false, ..) => Cow::Borrowed(name),
            (_, PrincipalType::Recipient, _) => format!("{name} (recipient)").into(),
            (_, _, GroupScope::Workspace) => format!("{name}{OF_WORKSPACE}").into(),
            _ => format!("{name} (group)").into(),
        }
    }

    /// The name that grants use.
    pub fn recorded_name(&self, id: PrincipalId) -> &str {
        &self.snapshot[self.principal(id).name]
    }

    pub fn principal_ref(&self, id: PrincipalId) -> PrincipalRef {
        let principal = self.principal(id);
        PrincipalRef {
            id,
            name: self.principal_name(id).into_owned(),
            display_name: self.snapshot[principal.display_name].to_owned(),
            kind: principal.kind,
            active: principal.active,
            members_known: principal.members_known,
        }
    }

    pub fn object_ref(&self, id: ObjectId) -> ObjectRef {
        ObjectRef {
            id,
            name: self.snapshot.full_name(id),
            short_name: self.snapshot.short_name(id).to_owned(),
            key: self.object_key(id),
            kind: self.snapshot[id].kind,
            noun: self.noun(id),
            hive: self.settings.of(id).shape.hive,
        }
    }

    pub fn object_key(&self, id: ObjectId) -> String {
        let is_plain = |part: &str| !part.bytes().any(|byte| b".`:".contains(&byte));
        let written = |part| if is_plain(part) { Cow::Borrowed(part) } else { names::quote(part).into() };
        let path = self.snapshot.path(id).into_iter().map(written).collect::<Vec<_>>().join(".");
        match self.snapshot[id].kind {
            ObjectKind::Catalog | ObjectKind::Schema | ObjectKind::Table if !path.is_empty() => path,
            kind => format!("{}:{path}", kind.keyword().to_lowercase()),
        }
    }

    pub(crate) fn noun(&self, id: ObjectId) -> String {
        let stated = self.snapshot.attribute(id, AttributeKey::Type);
        let is_telling = self.snapshot.is_view(id) || matches!(stated, "MODEL" | "STREAMING_TABLE");
        let keyword = if is_telling { stated } else { self.snapshot[id].kind.keyword() };
        keyword.chars().map(|char| if char == '_' { ' ' } else { char.to_ascii_lowercase() }).collect()
    }

    /// By the very name that results give it.
    pub fn principal_named(&self, name: &str) -> Option<PrincipalId> {
        let lower = name.to_lowercase();
        let bare = lower.rsplit_once(" (").map_or(&*lower, |(bare, _)| bare);
        [&*lower, bare].into_iter().find_map(|spelling| {
            let first =
                self.principals().partition_point(|other| *names::lower(&self.snapshot[other.name]) < *spelling);
            let later = (first as u32..self.principals().len() as u32).map(PrincipalId);
            let mut alike = later.take_while(|&id| names::lower(self.recorded_name(id)) == spelling);
            alike.find(|&id| self.principal_name(id) == name)
        })
    }

    /// By its very key.
    pub fn object_named(&self, key: &str) -> Option<ObjectId> {
        split_key(key).and_then(|(kind, parts)| self.at_path(kind, &parts))
    }

    /// By exact name; else, if only one fits, in another letter case, by display name, or by the part before `@`.
    pub fn find_principal(&self, typed: &str) -> Result<PrincipalId, LookupError> {
        let name = typed.trim().trim_matches('`');
        if let Some(id) = self.principal_named(name) {
            return Ok(id);
        }
        let lower = name.to_lowercase();
        let folded = |id: PrincipalId| names::lower(self.recorded_name(id));
        let tests: [&dyn Fn(PrincipalId) -> bool; 3] = [
            &|id| folded(id) == lower,
            &|id| names::lower(&self.snapshot[self.principal(id).display_name]) == lower,
            &|id| folded(id).split_once('@').is_some_and(|(local, _)| local == lower),
        ];
        let key = |id| self.principal_name(id).into_owned();
        for test in tests.into_iter().filter(|_| !name.is_empty()) {
            let found: Vec<_> = self.principal_ids().filter(|&id| test(id)).collect();
            if !found.is_empty() {
                return only(name, &found, key);
            }
        }
        let near = self.principal_ids().filter(|&id| folded(id).contains(&lower)).take(MOST_OFFERED).map(key);
        Err(LookupError::NotFound { what: "principal".to_owned(), name: name.to_owned(), near: near.collect() })
    }

    /// By key or full name in any case; else, if only one fits, by the last parts of its name.
    pub fn find_object(&self, typed: &str) -> Result<ObjectId, LookupError> {
        let lower = typed.trim().to_lowercase();
        if let Some(id) = self.object_named(&lower) {
            return Ok(id);
        }
        let prefixed = with_kind(&lower);
        let parts = names::split(prefixed.map_or(&lower, |(_, rest)| rest));
        let last = parts.last().map_or("", String::as_str);
        let of_kind = |&id: &ObjectId| prefixed.is_none_or(|(kind, _)| self.snapshot[id].kind == kind);
        let is_named = |id: ObjectId, name: &str| {
            let own = self.snapshot.short_name(id);
            own.eq_ignore_ascii_case(name) || (names::is_hive_catalog(own) && names::is_hive_catalog(name))
        };
        let ends_so = |&id: &ObjectId| {
            let mut upward = self.snapshot.lineal(id);
            is_named(id, &lower)
                || parts.iter().rev().all(|part| upward.next().is_some_and(|level| is_named(level, part)))
        };
        let found: Vec<_> = self.snapshot.object_ids().filter(of_kind).filter(ends_so).collect();
        if !found.is_empty() {
            return only(typed, &found, |id| self.object_key(id));
        }
        let near = self.snapshot.object_ids().filter(|&id| self.snapshot.short_name(id).contains(last));
        let mut near: Vec<_> = near.map(|id| self.object_key(id)).collect();
        near.sort_by_key(|key| (!key.starts_with(&lower), key.len()));
        near.truncate(MOST_OFFERED);
        Err(LookupError::NotFound { what: "object".to_owned(), name: typed.trim().to_owned(), near })
    }

    pub(crate) fn at_path(&self, kind: ObjectKind, parts: &[String]) -> Option<ObjectId> {
        match parts.split_last() {
            _ if kind == ObjectKind::Metastore => parts.iter().all(String::is_empty).then_some(ObjectId::METASTORE),
            Some((name, above)) => self.snapshot.child(self.at_path(kind.container(), above)?, kind, name),
            None => None,
        }
    }
}
