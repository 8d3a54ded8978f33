//! Finds an entitlement by its names, and tells "it is gone" from "this snapshot would not show it".

use grantmap_model::{ObjectId, ObjectKind, Topic, names};

use super::{Entitlement, EntitlementKey, EntitlementKind, Tie};
use crate::{
    Engine, Truth,
    graph::Relation,
    lookup::split_key,
    setting::{Circumstance, circumstances},
};

impl Engine {
    pub fn entitlement(&self, key: &EntitlementKey) -> Option<Entitlement> {
        let holder = self.principal_named(&key.holder)?;
        let is_it =
            |&found: &Entitlement| found.holder == holder && self.kind_and_what(found) == (key.kind, &*key.what);
        match key.kind {
            EntitlementKind::Membership => {
                let group = self.principal_named(&key.on)?;
                let mut groups = self.graph.groups_of(holder);
                let (_, edge) = groups.find(|(id, edge)| *id == group && edge.relation == Relation::MemberOf)?;
                Some(Entitlement { holder, tie: Tie::Member(group, edge.fact) })
            }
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
        let Some((kind, parts)) = split_key(&key.on) else { return false };
        let found = self.at_path(kind, &parts);
        let mut above = std::iter::successors(Some((kind, &parts[..])), |&(kind, parts)| {
            Some((kind.container(), parts.split_last()?.1))
        });
        let nearest = above.find_map(|(kind, parts)| self.at_path(kind, parts)).unwrap_or_default();
        // What is said of the metastore says nothing of Hive or the workspace.
        let is_hive = kind.is_of_workspace() || names::is_hive_catalog(names::split_workspace(&parts[0]).0);
        let covers = |topic| self.snapshot.is_complete(nearest, topic) && is_hive == self.snapshot.is_hive(nearest);
        match (key.kind, found, kind) {
            (EntitlementKind::Grant, ..) => covers(kind.grants_topic()),
            (EntitlementKind::Policy, ..) => covers(Topic::Policies),
            (_, Some(ObjectId::METASTORE), _) => !self.owner_names(ObjectId::METASTORE).is_empty(),
            (_, Some(object), _) => {
                let mut is_known = true;
                circumstances(&self.snapshot, object, is_hive, |it, _| is_known &= it != Circumstance::OwnerMissing);
                is_known
            }
            (_, None, ObjectKind::Catalog) => covers(Topic::Catalogs),
            (_, None, ObjectKind::Schema) => covers(Topic::Schemas),
            (_, None, ObjectKind::Table) => covers(Topic::Tables),
            (_, None, _) => false,
        }
    }
}
