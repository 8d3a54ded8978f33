//! Finds an entitlement by its names, and tells "it is gone" from "this snapshot would not show it".

use grantmap_model::{ObjectId, ObjectKind, Topic, names};

use super::{Entitlement, EntitlementKey, EntitlementKind, Tie};
use crate::{
    Engine, PrincipalId, Truth,
    graph::Relation,
    lookup::{OF_WORKSPACE, split_key},
    setting::{Circumstance, circumstances},
};

impl Engine {
    pub fn entitlement(&self, key: &EntitlementKey) -> Option<Entitlement> {
        self.once_named(&key.holder).find_map(|holder| self.entitlement_of(holder, key))
    }

    /// A workspace's group is `NAME (workspace)` only while it has a namesake, which may have come or gone since.
    fn once_named(&self, name: &str) -> impl Iterator<Item = PrincipalId> + use<> {
        let exact = self.principal_named(name);
        let other = match name.strip_suffix(OF_WORKSPACE) {
            Some(bare) => self.principal_named(bare).filter(|_| exact.is_none()),
            None => self.principal_named(&format!("{name}{OF_WORKSPACE}")),
        };
        exact.into_iter().chain(other)
    }

    fn entitlement_of(&self, holder: PrincipalId, key: &EntitlementKey) -> Option<Entitlement> {
        let is_it =
            |&found: &Entitlement| found.holder == holder && self.kind_and_what(found) == (key.kind, &*key.what);
        match key.kind {
            EntitlementKind::Membership => self.once_named(&key.on).find_map(|group| {
                let mut groups = self.graph.groups_of(holder);
                let (_, edge) = groups.find(|(id, edge)| *id == group && edge.relation == Relation::MemberOf)?;
                Some(Entitlement { holder, tie: Tie::Member(group, edge.fact) })
            }),
            EntitlementKind::Role => {
                let mut roles = self.entitlements_on(ObjectId::METASTORE).chain(self.delegations());
                roles.find(|role| is_it(role) && self.entitlement_key(*role).on == key.on)
            }
            _ => self.entitlements_on(self.object_named(&key.on)?).find(is_it),
        }
    }

    /// For an entitlement that is not here: `No` if the sources would have shown it, else `Maybe`.
    pub fn might_hold(&self, key: &EntitlementKey) -> Truth {
        let is_listed = |topic| self.snapshot.is_complete(ObjectId::METASTORE, topic);
        let would_show = match key.kind {
            EntitlementKind::Membership => match self.principal_named(&key.on) {
                Some(group) => self.principal(group).members_known || is_listed(Topic::Memberships),
                None => is_listed(Topic::Groups) || is_listed(Topic::Memberships),
            },
            EntitlementKind::Role if key.on.is_empty() => self.principals().iter().any(|it| it.account_admin),
            EntitlementKind::Role => !self.snapshot.delegations.is_empty(),
            _ => self.would_show_on_object(key),
        };
        if would_show { Truth::No } else { Truth::Maybe }
    }

    fn would_show_on_object(&self, key: &EntitlementKey) -> bool {
        match (key.kind, self.object_named(&key.on)) {
            (EntitlementKind::Grant, _) => self.covers_object(&key.on, ObjectKind::grants_topic),
            (EntitlementKind::Policy, _) => self.covers_object(&key.on, |_| Topic::Policies),
            (_, None) => self.would_list(&key.on),
            (_, Some(ObjectId::METASTORE)) => !self.owner_names(ObjectId::METASTORE).is_empty(),
            (_, Some(object)) => {
                let (mut is_known, hive) = (true, self.snapshot.is_hive(object));
                circumstances(&self.snapshot, object, hive, |it, _| is_known &= it != Circumstance::OwnerMissing);
                is_known
            }
        }
    }

    /// Whether the object with this key would be here if it still existed.
    pub(super) fn would_list(&self, key: &str) -> bool {
        self.covers_object(key, ObjectKind::list_topic)
    }

    /// Whether an input is complete where this object is, or would be.
    fn covers_object(&self, key: &str, topic: fn(ObjectKind) -> Topic) -> bool {
        let Some((kind, parts)) = split_key(key) else { return false };
        let mut above = std::iter::successors(Some((kind, &parts[..])), |&(kind, parts)| {
            Some((kind.container(), parts.split_last()?.1))
        });
        let nearest = above.find_map(|(kind, parts)| self.at_path(kind, parts)).unwrap_or_default();
        // What is said of the metastore says nothing of Hive or the workspace.
        let is_hive = kind.is_of_workspace() || names::is_hive_catalog(names::split_workspace(&parts[0]).0);
        self.snapshot.is_complete(nearest, topic(kind)) && is_hive == self.snapshot.is_hive(nearest)
    }
}
