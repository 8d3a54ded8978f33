//! `docs/access-rules.md`, written out as plainly as possible for route `direct`.
//!
//! It shares no code with the engine, builds no index, and works out each answer from nothing. Tests compare the two.

mod hive;
mod principals;
mod unity;

use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Snapshot, Topic};

use principals::{Model, Viewer};
pub use principals::{Principal, principals};

/// Ordered so that "and" is `min` and "or" is `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

use Truth::{Maybe, No, Yes};

impl Truth {
    fn of(fact: bool) -> Self {
        if fact { Yes } else { No }
    }

    fn maybe_if(fact: bool) -> Self {
        if fact { Maybe } else { No }
    }

    fn and(self, other: Self) -> Self {
        self.min(other)
    }

    fn or(self, other: Self) -> Self {
        self.max(other)
    }

    fn not(self) -> Self {
        match self {
            No => Yes,
            Maybe => Maybe,
            Yes => No,
        }
    }
}

fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
    truths.into_iter().max().unwrap_or(No)
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Read,
    Write,
    Execute,
    Manage,
}

const ACTIONS: [(Action, &str); 4] =
    [(Action::Read, "read"), (Action::Write, "write"), (Action::Execute, "execute"), (Action::Manage, "manage")];

struct Judgement {
    /// Whether the principal holds the privilege itself.
    privilege: Truth,
    /// Whether it holds that and all else that the action takes.
    everything: Truth,
}

/// One principal looking at one object.
struct Question<'a> {
    facts: &'a Snapshot,
    viewer: &'a Viewer<'a>,
    object: ObjectId,
}

/// Every row of one principal: object, action and verdict.
pub fn rows(facts: &Snapshot, principal: &Principal) -> Vec<(ObjectId, &'static str, &'static str)> {
    let viewer = &Viewer::new(facts, principal);
    let mut rows = Vec::new();
    for object in facts.object_ids() {
        for (action, name) in ACTIONS {
            rows.extend(Question { facts, viewer, object }.verdict(action).map(|verdict| (object, name, verdict)));
        }
    }
    rows
}

impl Question<'_> {
    fn verdict(&self, action: Action) -> Option<&'static str> {
        let judgement = if self.facts.is_hive(self.object) { self.hive(action) } else { self.unity(action) }?;
        match (judgement.privilege, judgement.everything.and(self.viewer.active)) {
            (_, Yes) => Some("allowed"),
            (_, Maybe) => Some("unknown"),
            (Yes, No) => Some("blocked"),
            (_, No) => None,
        }
    }

    fn kind(&self, id: ObjectId) -> ObjectKind {
        self.facts[id].kind
    }

    /// The object and what holds it, short of the metastore.
    fn levels(&self) -> impl Iterator<Item = ObjectId> {
        self.facts.lineal(self.object).filter(|&id| id != ObjectId::METASTORE)
    }

    fn level(&self, kind: ObjectKind) -> Option<ObjectId> {
        self.levels().find(|&id| self.kind(id) == kind)
    }

    /// A table, or a container that stands in for the tables that nobody listed.
    fn is_table_like(&self) -> bool {
        let is_bare = self.facts.children(self.object).next().is_none();
        match self.kind(self.object) {
            ObjectKind::Catalog | ObjectKind::Schema => is_bare && !self.facts.is_complete(self.object, Topic::Tables),
            kind => kind == ObjectKind::Table,
        }
    }

    /// Whether a recorded grant on `id` gives the principal one of these.
    fn recorded(&self, model: Model, id: ObjectId, privileges: &[&str]) -> Truth {
        let grants = self.facts[id].grants.iter().filter(|grant| privileges.contains(&&self.facts[grant.privilege]));
        any(grants.map(|grant| self.viewer.acts_as(model, &self.facts[grant.principal])))
    }

    /// Whether `id` has grants that were not loaded.
    fn unseen_grants(&self, id: ObjectId) -> Truth {
        Truth::maybe_if(!self.facts.is_complete(id, self.kind(id).grants_topic()))
    }

    /// Whether the principal is the recorded owner, if one is recorded.
    fn recorded_owner(&self, model: Model, id: ObjectId) -> Option<Truth> {
        let owners = self.facts[id].attributes_of(AttributeKey::Owner);
        let owners: Vec<Truth> = owners.map(|owner| self.viewer.acts_as(model, &self.facts[owner.value])).collect();
        match owners[..] {
            [] => None,
            [only] => Some(only),
            _ => Some(any(owners).and(Maybe)),
        }
    }
}
