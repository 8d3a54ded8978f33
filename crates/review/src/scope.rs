//! The catalogs, schemas and tables that a review or an evidence pack is about.

use grantmap_engine::{Engine, LookupError, split_key};
use grantmap_model::{ObjectId, ObjectKind};
use serde::{Deserialize, Serialize};

/// Objects' keys. With none, it is the whole estate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scope(pub Vec<String>);

/// Whether the first key names the second's object, or something above it.
fn holds(outer: &str, inner: &str) -> bool {
    split_key(outer).zip(split_key(inner)).is_some_and(|((kind, path), (inner_kind, inner_path))| match kind {
        ObjectKind::Metastore => true,
        ObjectKind::Catalog | ObjectKind::Schema => {
            [inner_kind, inner_kind.container(), inner_kind.container().container()].contains(&kind)
                && inner_path.starts_with(&path)
        }
        _ => outer == inner,
    })
}

impl Scope {
    /// From names as people type them.
    pub fn of(engine: &Engine, typed: &[String]) -> Result<Self, LookupError> {
        let mut ids = typed.iter().map(|name| engine.find_object(name)).collect::<Result<Vec<_>, _>>()?;
        ids.sort_unstable();
        ids.dedup_by(|later, earlier| engine.snapshot().subtree(*earlier).contains(&later.0));
        Ok(Self(ids.into_iter().filter(|&id| id != ObjectId::METASTORE).map(|id| engine.object_key(id)).collect()))
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    /// For the start of a line. Objects' names keep their case.
    pub fn title(&self) -> String {
        if self.is_everything() { "The whole estate".to_owned() } else { self.to_string() }
    }

    /// Those that the snapshot has.
    pub fn ids(&self, engine: &Engine) -> Vec<ObjectId> {
        self.0.iter().filter_map(|key| engine.object_named(key)).collect()
    }

    /// Whether the object is in the scope, or holds a part of it.
    pub fn touches(&self, key: &str) -> bool {
        self.is_everything() || self.0.iter().any(|own| holds(own, key) || holds(key, own))
    }

    /// What both cover, if anything.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        let inside = |these: &Self, those: &Self| -> Vec<String> {
            let is_inside = |key: &&String| those.is_everything() || those.0.iter().any(|outer| holds(outer, key));
            these.0.iter().filter(is_inside).cloned().collect()
        };
        let mut keys = [inside(self, other), inside(other, self)].concat();
        keys.sort();
        keys.dedup();
        (!keys.is_empty() || (self.is_everything() && other.is_everything())).then_some(Self(keys))
    }
}

impl std::fmt::Display for Scope {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&if self.is_everything() { "the whole estate".to_owned() } else { self.0.join(", ") })
    }
}
