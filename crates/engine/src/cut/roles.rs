//! Which objects of one state stay, and why.

use grantmap_model::{AttributeKey, LinkKind, ObjectId, ObjectKind, Snapshot, Sym, names};

use super::Places;
use crate::{Action, Engine, storage::Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Gone,
    /// A stand-in on which a route into the scope depends.
    Route,
    /// A stand-in from which values come into the scope, or which masks them.
    Feeds,
    /// It holds part of the scope, so its name and grants belong to that.
    Above,
    Inside,
}

pub(super) struct Roles<'a> {
    pub engine: &'a Engine,
    roles: Vec<Role>,
}

/// The object of the same kind and full name.
fn twin(from: &Snapshot, id: ObjectId, to: &Snapshot) -> Option<ObjectId> {
    if id == ObjectId::METASTORE {
        return Some(id);
    }
    to.child(twin(from, from[id].parent, to)?, from[id].kind, &from[from[id].name])
}

impl<'a> Roles<'a> {
    /// `roots` are objects of `naming`.
    pub fn of_scope(engine: &'a Engine, naming: &Engine, roots: &[ObjectId]) -> Self {
        let mut roles = vec![Role::Gone; engine.snapshot.objects.len()];
        let here = |id| twin(&naming.snapshot, id, &engine.snapshot);
        for id in roots.iter().flat_map(|&root| naming.snapshot.lineal(root)).filter_map(here) {
            roles[id.index()] = Role::Above;
        }
        for id in roots.iter().copied().filter_map(here).flat_map(|root| engine.snapshot.subtree(root)) {
            roles[id as usize] = Role::Inside;
        }
        Self { engine, roles }
    }

    pub fn of(&self, id: ObjectId) -> Role {
        self.roles.get(id.index()).copied().unwrap_or(Role::Gone)
    }

    /// It keeps its name.
    pub fn is_shown(&self, id: ObjectId) -> bool {
        self.of(id) >= Role::Above
    }

    /// In tree order.
    pub fn at_least(&self, least: Role) -> impl Iterator<Item = ObjectId> {
        self.engine.snapshot.object_ids().filter(move |&id| self.of(id) >= least)
    }

    pub fn add_stand_ins(&mut self, places: &Places) {
        let (engine, snapshot) = (self.engine, &self.engine.snapshot);
        let shown: Vec<ObjectId> = self.at_least(Role::Above).collect();
        let mut routes: Vec<ObjectId> = engine.views_over(&shown).into_iter().map(|(view, _)| view).collect();
        let mut is_taken = vec![false; engine.storage.ways.len()];
        for (opening, _) in shown.iter().flat_map(|&id| engine.openings_to(id, Action::Read)) {
            is_taken[opening.way] = true;
        }
        let ways = || engine.storage.ways.iter().zip(&is_taken).filter(|(_, is_taken)| **is_taken).map(|it| it.0);
        routes.extend(ways().map(|way| way.source));
        let needs = ways().flat_map(|way| &way.needs).chain(engine.escalation.leaps.iter().map(|leap| &leap.need));
        routes.extend(needs.filter_map(|&need| if let Need::Access(id, _) = need { Some(id) } else { None }));

        let has_files = shown.iter().any(|&id| engine.stored_place(id).is_some());
        let mut with_standard_cluster = Vec::new();
        for id in snapshot.children(ObjectId::METASTORE) {
            let value = |key| snapshot.attribute(id, key);
            let is_needed = match snapshot[id].kind {
                ObjectKind::Share => snapshot[id].details().links.iter().any(|link| self.is_shown(link.source)),
                ObjectKind::Mount => {
                    places.leads_in(value(AttributeKey::Location)) || places.is_known(value(AttributeKey::DisplayName))
                }
                // These two decide by being there whether mounts are open to everyone.
                ObjectKind::ClusterPolicy => has_files && base_name(snapshot, id) == names::UNRESTRICTED_POLICY,
                ObjectKind::Cluster if has_files && value(AttributeKey::Type) == "STANDARD" => {
                    let is_first = !with_standard_cluster.contains(&snapshot.workspace_of(id));
                    with_standard_cluster.extend(is_first.then(|| snapshot.workspace_of(id)));
                    is_first
                }
                _ => false,
            };
            routes.extend(is_needed.then_some(id));
        }
        // Any view of unknown sources may read the scope. One is enough for coverage to say so.
        let is_opaque =
            |&id: &ObjectId| snapshot.is_view(id) && !engine.has_query(id) && engine.sources_of(id).next().is_none();
        routes.extend(snapshot.object_ids().find(is_opaque));

        let needed = shown.iter().flat_map(|&id| self.needed_by(id, Role::Feeds));
        self.keep(needed.chain(routes.into_iter().map(|id| (id, Role::Route))).collect());
    }

    /// Keeps what the other state keeps.
    pub fn match_with(&mut self, other: &Self) {
        let kept = other.at_least(Role::Route).filter_map(|id| twin(&other.engine.snapshot, id, &self.engine.snapshot));
        self.keep(kept.map(|id| (id, Role::Route)).collect());
    }

    fn keep(&mut self, mut pending: Vec<(ObjectId, Role)>) {
        while let Some((id, role)) = pending.pop() {
            if self.of(id) < role {
                self.roles[id.index()] = role;
                pending.extend(self.needed_by(id, role));
            }
        }
    }

    fn needed_by(&self, id: ObjectId, role: Role) -> Vec<(ObjectId, Role)> {
        let (engine, snapshot) = (self.engine, &self.engine.snapshot);
        let (details, mut needed) = (snapshot[id].details(), vec![snapshot[id].parent]);
        if role == Role::Feeds || snapshot.is_view(id) || snapshot[id].kind == ObjectKind::Function {
            needed.extend(engine.named_sources(id));
        }
        if role == Role::Feeds {
            needed.extend(details.links.iter().filter(|it| it.kind == LinkKind::Lineage).map(|link| link.source));
            let called =
                details.guards.iter().map(|it| it.function).chain(details.policies.iter().map(|it| it.function));
            needed.extend(called.filter_map(|name| engine.function_named(id, name)));
        }
        let held = snapshot[id].attributes_of(AttributeKey::Credential).map(|held| &snapshot[held.value]);
        let own = (snapshot[id].kind == ObjectKind::InstanceProfile).then(|| base_name(snapshot, id));
        let identities = held.chain(own).flat_map(|name| holders_named(snapshot, name));
        needed.into_iter().map(|id| (id, role)).chain(identities.map(|id| (id, Role::Route))).collect()
    }
}

/// The secret scope, instance profile or cloud identity that a credential names, in any workspace.
fn holders_named<'a>(snapshot: &'a Snapshot, credential: &str) -> impl Iterator<Item = ObjectId> + use<'a> {
    let (kinds, name): (&[ObjectKind], _) = match credential.strip_prefix(names::FROM_SCOPE) {
        Some(scope) => (&[ObjectKind::SecretScope], scope.to_lowercase()),
        None => (&[ObjectKind::InstanceProfile, ObjectKind::CloudIdentity], credential.to_lowercase()),
    };
    let tops = snapshot.children(ObjectId::METASTORE);
    tops.filter(move |&id| kinds.contains(&snapshot[id].kind) && base_name(snapshot, id) == name)
}

/// An object's own name, without that of the workspace that has it for itself.
pub(super) fn base_name(snapshot: &Snapshot, id: ObjectId) -> &str {
    let name = &snapshot[snapshot[id].name];
    if snapshot.attribute(id, AttributeKey::LocalTo).is_empty() { name } else { names::split_workspace(name).0 }
}

impl Engine {
    /// The tables and functions that an object's own queries and recorded dependencies name.
    pub(super) fn named_sources(&self, id: ObjectId) -> Vec<ObjectId> {
        let (mut tables, mut functions) = (Vec::new(), Vec::new());
        self.direct_sources(id, &mut tables, &mut functions);
        [tables, functions].concat()
    }

    pub(super) fn function_named(&self, within: ObjectId, name: Sym) -> Option<ObjectId> {
        grantmap_sql::resolve(&self.snapshot, within, ObjectKind::Function, &names::split(&self.snapshot[name]))
    }
}
