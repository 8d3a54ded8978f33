//! The facts of some objects alone, which give the same answers about them as the whole estate does.
//!
//! Another object is left out, unless an answer depends on it: a view over a table in scope, the cluster that opens its
//! files, a mask function. That one becomes a stand-in, with a name that says nothing and only the facts that decide.
//!
//! | Module | Job |
//! |---|---|
//! | `roles` | Which objects stay, and why |
//! | `aliases`, `places` | The names and storage addresses that stand in for others |
//! | `prose`, `definitions` | Takes other objects out of free text and out of SQL |
//! | `copy`, `details` | Writes the new snapshot, naming each fact that goes in |

mod aliases;
mod copy;
mod definitions;
mod details;
mod places;
mod prose;
mod roles;

use grantmap_model::{AttributeKey, ObjectId, Snapshot};

use self::{
    aliases::Aliases,
    places::Places,
    prose::Secrets,
    roles::{Role, Roles},
};
use crate::Engine;

/// One scope, in an estate and perhaps in an earlier state of it. A stand-in has the same name in both.
pub struct Cut<'a> {
    /// The estate comes first.
    states: Vec<Roles<'a>>,
    roots: Vec<ObjectId>,
    aliases: Aliases<'a>,
    places: Places,
    secrets: Secrets<'a>,
}

impl<'a> Cut<'a> {
    /// `scope` are objects of `engine`, each with all that is in it.
    pub fn new(engine: &'a Engine, earlier: Option<&'a Engine>, scope: &[ObjectId]) -> Self {
        let mut roots = scope.to_vec();
        roots.sort_unstable();
        roots.dedup_by(|inner, outer| engine.snapshot.subtree(*outer).contains(&inner.0));
        let mut states: Vec<_> =
            [engine].into_iter().chain(earlier).map(|state| Roles::of_scope(state, engine, &roots)).collect();
        let places = Places::new(&states);
        states.iter_mut().for_each(|state| state.add_stand_ins(&places));
        // One that only one state needs would otherwise seem to have been created or dropped.
        if let [now, earlier] = &mut states[..] {
            now.match_with(earlier);
            earlier.match_with(now);
            now.match_with(earlier);
        }
        Self { aliases: Aliases::new(&states), secrets: Secrets::new(&states), places, roots, states }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.copy(&self.states[0])
    }

    pub fn earlier_snapshot(&self) -> Option<Snapshot> {
        self.states.get(1).map(|earlier| self.copy(earlier))
    }

    /// The parts of the scope that are this object of the estate or are in it.
    pub fn within(&self, object: ObjectId) -> Vec<ObjectId> {
        if self.states[0].of(object) == Role::Inside {
            return vec![object];
        }
        let inside = self.states[0].engine.snapshot.subtree(object);
        self.roots.iter().copied().filter(|root| inside.contains(&root.0)).collect()
    }
}

impl Engine {
    /// Whether the snapshot was cut to a scope.
    pub fn is_cut(&self) -> bool {
        self.snapshot[ObjectId::METASTORE].attributes_of(AttributeKey::Scope).next().is_some()
    }

    /// It is outside that scope, and too little of it is there to say who reaches it.
    pub fn is_stand_in(&self, id: ObjectId) -> bool {
        self.snapshot[id].attributes_of(AttributeKey::StandIn).next().is_some()
    }
}
