//! The size of an estate, and where access is widest.

use grantmap_model::{ObjectId, ObjectKind};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, Filter, ObjectRef, PrincipalId, PrincipalRef, PrincipalType, Progress, Route, Verdict,
    census::Census,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub users: u64,
    pub service_principals: u64,
    pub groups: u64,
    pub recipients: u64,
    pub unresolved: u64,
    pub deactivated: u64,
    pub catalogs: u64,
    pub schemas: u64,
    pub tables: u64,
    pub views: u64,
    pub volumes: u64,
    pub functions: u64,
    pub columns: u64,
    pub grants: u64,
}

/// The widest `read` access on route `direct`, among users and service principals, widest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Widest {
    /// Each with the number of objects that it can read.
    pub principals: Vec<(PrincipalRef, u64)>,
    pub object_count: u64,
    /// Each with its number of readers.
    pub objects: Vec<(ObjectRef, u64)>,
    pub principal_count: u64,
}

/// Finds the widest access in steps. It serves one engine.
pub struct WidestSearch {
    census: Census,
    principals: Vec<PrincipalId>,
    objects: Vec<ObjectId>,
}

impl WidestSearch {
    /// Among an object and all in it: the metastore for the whole estate.
    pub fn new(engine: &Engine, within: ObjectId) -> Self {
        let principals: Vec<_> = engine.principal_ids().filter(|&id| engine.is_individual(id)).collect();
        let objects: Vec<_> = engine.leaves(engine.snapshot.subtree(within), Action::Read).collect();
        let sieve =
            Filter { routes: vec![Route::Direct], verdicts: vec![Verdict::Allowed], ..Filter::default() }.sieve();
        Self {
            census: Census::new(engine, Action::Read, sieve, principals.clone(), objects.clone()),
            principals,
            objects,
        }
    }

    pub fn step(&mut self, engine: &Engine, most: usize) -> Progress<Widest> {
        if let Progress::Working(share) = self.census.step(engine) {
            return Progress::Working(share);
        }
        Progress::Done(Widest {
            principals: top(&self.principals, most, |id| self.census.reach[id.index()], |id| engine.principal_ref(id)),
            object_count: self.objects.len() as u64,
            objects: top(&self.objects, most, |id| self.census.audience[id.index()], |id| engine.object_ref(id)),
            principal_count: self.principals.len() as u64,
        })
    }
}

fn top<Id: Copy + Ord, Ref>(
    ids: &[Id],
    most: usize,
    count: impl Fn(Id) -> i32,
    name: impl Fn(Id) -> Ref,
) -> Vec<(Ref, u64)> {
    let counted = ids.iter().map(|&id| (count(id), std::cmp::Reverse(id))).filter(|&(count, _)| count > 0);
    let mut heap: std::collections::BinaryHeap<_> = counted.collect();
    std::iter::from_fn(|| heap.pop()).take(most).map(|(count, id)| (name(id.0), count as u64)).collect()
}

impl Engine {
    /// A user or a service principal, listed or not.
    pub fn is_individual(&self, id: PrincipalId) -> bool {
        !self.principal(id).is_group && self.principal(id).kind != PrincipalType::Recipient
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for principal in self.principals() {
            counts.deactivated += u64::from(!principal.active);
            *match principal.kind {
                PrincipalType::User => &mut counts.users,
                PrincipalType::ServicePrincipal => &mut counts.service_principals,
                PrincipalType::Group => &mut counts.groups,
                PrincipalType::Recipient => &mut counts.recipients,
                PrincipalType::Unresolved => &mut counts.unresolved,
            } += 1;
        }
        for id in self.snapshot.object_ids() {
            let object = &self.snapshot[id];
            counts.columns += object.columns.len() as u64;
            counts.grants += object.grants.len() as u64;
            *match object.kind {
                ObjectKind::Catalog => &mut counts.catalogs,
                ObjectKind::Schema => &mut counts.schemas,
                ObjectKind::Table if self.settings.of(id).shape.read_only && self.snapshot.is_view(id) => {
                    &mut counts.views
                }
                ObjectKind::Table => &mut counts.tables,
                ObjectKind::Volume => &mut counts.volumes,
                ObjectKind::Function => &mut counts.functions,
                _ => continue,
            } += 1;
        }
        counts
    }
}
