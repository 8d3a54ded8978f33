//! Facts about principals that rules ask for again and again.

use std::cell::OnceCell;

use grantmap_model::{GroupScope, names};
use roaring::RoaringBitmap;

use crate::{Engine, PrincipalId, PrincipalType};

pub(crate) struct People<'a> {
    engine: &'a Engine,
    pub individuals: RoaringBitmap,
    /// `account users` and `users`, where a fact names them.
    pub everyone: Vec<PrincipalId>,
    counts: Vec<OnceCell<u32>>,
    ancestries: Vec<OnceCell<Box<[PrincipalId]>>>,
}

impl<'a> People<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let count = engine.principals().len();
        let is_all =
            |&id: &PrincipalId| engine.principal(id).is_everyone || engine.is_built_in(id, names::WORKSPACE_USERS);
        Self {
            engine,
            everyone: engine.principal_ids().filter(is_all).collect(),
            individuals: engine.principal_ids().filter(|&id| engine.is_individual(id)).map(|id| id.0).collect(),
            counts: vec![OnceCell::new(); count],
            ancestries: vec![OnceCell::new(); count],
        }
    }

    /// How many users and service principals are known to act as this principal.
    pub fn count(&self, holder: PrincipalId) -> u32 {
        if !self.engine.principal(holder).is_group {
            return u32::from(self.individuals.contains(holder.0));
        }
        let count = || self.engine.graph.members(holder).intersection_len(&self.individuals) as u32;
        *self.counts[holder.index()].get_or_init(count)
    }

    /// The principal and every group that it acts as, nearest first.
    #[inline]
    pub fn ancestry(&self, principal: PrincipalId) -> &[PrincipalId] {
        self.ancestries[principal.index()].get_or_init(|| self.engine.graph.ancestry(principal).order.into())
    }

    /// A group that is known to hold nobody.
    pub fn is_empty_group(&self, id: PrincipalId) -> bool {
        let principal = self.engine.principal(id);
        principal.is_group && !principal.is_everyone && self.engine.graph.opened_by(id).is_none() && self.count(id) == 0
    }

    /// A built-in group of everyone, or a group that holds one.
    pub fn is_everyone(&self, id: PrincipalId) -> bool {
        self.everyone.iter().any(|&all| self.engine.acts_as(all, id))
    }

    /// Whatever is wrong with its grants, the cause is that it should hold none, and another rule says so.
    pub fn is_defunct(&self, id: PrincipalId) -> bool {
        let principal = self.engine.principal(id);
        !principal.active || principal.kind == PrincipalType::Unresolved || self.is_empty_group(id)
    }
}

impl Engine {
    /// Whether this is a workspace's own `admins` or `users`.
    pub(crate) fn is_built_in(&self, id: PrincipalId, name: &str) -> bool {
        let group = self.principal(id);
        group.is_group
            && group.scope != GroupScope::Account
            && names::split_workspace(&self.snapshot[group.name]).0 == name
    }
}
