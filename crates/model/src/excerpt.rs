//! A copy of part of a snapshot, for work that need not pay for all of it.

use crate::{Object, ObjectId, Snapshot, Strings};

/// How much of an object an excerpt holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Name,
    /// All but its columns.
    Governance,
    Whole,
}

impl Snapshot {
    /// `objects` must be in tree order, and hold the parent of each. Links to any other object are left out.
    /// It goes into a [`crate::Builder`], since its lists of facts are no longer in their order.
    pub fn excerpt(&self, objects: &[(ObjectId, Depth)], with_people: bool) -> crate::Builder {
        let copy = |&(id, depth): &(ObjectId, Depth)| {
            let object = &self[id];
            let mut copy = Object { parent: object.parent, kind: object.kind, name: object.name, ..Object::default() };
            if depth >= Depth::Governance {
                copy.attributes.clone_from(&object.attributes);
                copy.grants.clone_from(&object.grants);
                copy.details.clone_from(&object.details);
            }
            if depth == Depth::Whole {
                copy.columns.clone_from(&object.columns);
            }
            if let Some(details) = &mut copy.details {
                details.links.retain(|link| place(objects, link.source).is_some());
            }
            copy
        };
        let mut excerpt = Self {
            format: self.format.clone(),
            version: self.version,
            name: self.name.clone(),
            taken_at: self.taken_at.clone(),
            sources: self.sources.clone(),
            disagreements: Vec::new(),
            strings: Strings::default(),
            identities: if with_people { self.identities.clone() } else { Vec::new() },
            memberships: if with_people { self.memberships.clone() } else { Vec::new() },
            delegations: if with_people { self.delegations.clone() } else { Vec::new() },
            objects: objects.iter().map(copy).collect(),
        };
        excerpt.retell(&self.strings, |to, text| to.intern(text), |id| place(objects, id).unwrap_or_default());
        excerpt.into()
    }
}

fn place(objects: &[(ObjectId, Depth)], id: ObjectId) -> Option<ObjectId> {
    objects.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| ObjectId(at as u32))
}
