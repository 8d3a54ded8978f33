//! Who there is, and whom each of them acts as.

use std::collections::BTreeSet;

use grantmap_model::{
    AttributeKey, Extent, GroupScope, Identity, IdentityKind, Membership, Snapshot,
    names::{self, ACCOUNT_USERS, WORKSPACE_ADMINS, WORKSPACE_USERS},
};

use super::{Maybe, No, Truth, Yes};

const ADMINS_PREFIX: &str = "_workspace_admins_";
const USERS_PREFIX: &str = "_workspace_users_";

#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    Unity,
    Hive,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Principal {
    pub name: String,
    /// A workspace-local group.
    pub is_local: bool,
}

/// Everyone whom a fact names.
pub fn principals(facts: &Snapshot) -> BTreeSet<Principal> {
    let mut all = BTreeSet::new();
    all.extend(facts.identities.iter().flat_map(|it| meant(facts, &facts[it.name], it.scope)));
    all.extend(facts.memberships.iter().flat_map(|it| [groups(facts, it), members(facts, it)].concat()));
    for id in facts.object_ids() {
        let model = if facts.is_hive(id) { Model::Hive } else { Model::Unity };
        let owners = facts[id].attributes_of(AttributeKey::Owner).map(|owner| owner.value);
        let by_policies = facts[id].details().policies.iter().flat_map(|policy| policy.to.iter().copied());
        let named = facts[id].grants.iter().map(|grant| grant.principal).chain(owners).chain(by_policies);
        all.extend(named.map(|name| grantee(facts, model, &facts[name])));
    }
    all.retain(|principal| principal.name != names::SCRIPT_AUTHOR);
    if all.iter().any(|principal| principal.name.starts_with(ADMINS_PREFIX)) {
        all.insert(grantee(facts, Model::Hive, WORKSPACE_ADMINS));
    }
    all
}

fn has_scope(facts: &Snapshot, name: &str, scope: GroupScope) -> bool {
    let listed = facts.identities.iter().map(|it| (it.name, it.scope));
    let joined = facts.memberships.iter().flat_map(|it| [(it.group, it.group_scope), (it.member, it.member_scope)]);
    listed.chain(joined).any(|(other, its_scope)| &facts[other] == name && its_scope == scope)
}

fn has_local_group(facts: &Snapshot, name: &str) -> bool {
    name == WORKSPACE_USERS || has_scope(facts, name, GroupScope::Workspace)
}

/// Whom a list means by a name. If it does not say which of two namesakes, it means both.
fn meant(facts: &Snapshot, name: &str, scope: GroupScope) -> Vec<Principal> {
    let has_local = has_local_group(facts, name);
    let kinds: &[bool] = match scope {
        GroupScope::Workspace => &[true],
        GroupScope::Unstated if has_local && has_scope(facts, name, GroupScope::Account) => &[true, false],
        GroupScope::Unstated if has_local => &[true],
        _ => &[false],
    };
    kinds.iter().map(|&is_local| Principal { name: name.to_owned(), is_local }).collect()
}

fn groups(facts: &Snapshot, membership: &Membership) -> Vec<Principal> {
    meant(facts, &facts[membership.group], membership.group_scope)
}

fn members(facts: &Snapshot, membership: &Membership) -> Vec<Principal> {
    meant(facts, &facts[membership.member], membership.member_scope)
}

/// Whom a grant means by a name. In Unity Catalog that is never a local group, even if no list has another.
fn grantee(facts: &Snapshot, model: Model, name: &str) -> Principal {
    Principal { name: name.to_owned(), is_local: model == Model::Hive && has_local_group(facts, name) }
}

impl Principal {
    fn listings<'a>(&'a self, facts: &'a Snapshot) -> impl Iterator<Item = &'a Identity> {
        facts
            .identities
            .iter()
            .filter(|it| facts[it.name] == self.name && meant(facts, &self.name, it.scope).contains(self))
    }

    fn is_group(&self, facts: &Snapshot) -> bool {
        match self.listings(facts).next() {
            Some(identity) => identity.kind == IdentityKind::Group,
            None => !names::is_address(&self.name) && !names::is_application_id(&self.name),
        }
    }

    fn listed_members(&self, facts: &Snapshot) -> Option<Extent> {
        self.listings(facts).filter_map(|identity| identity.members).max()
    }

    fn has_unknown_members(&self, facts: &Snapshot) -> bool {
        let is_computed = self.name == ACCOUNT_USERS
            || (self.name == WORKSPACE_USERS && self.is_local)
            || [ADMINS_PREFIX, USERS_PREFIX].iter().any(|prefix| self.name.starts_with(prefix));
        let has_rows = || facts.memberships.iter().any(|it| groups(facts, it).contains(self));
        let are_known = self.listed_members(facts).map_or_else(has_rows, |extent| extent == Extent::Complete);
        self.is_group(facts) && !is_computed && !are_known
    }

    fn holds_directly(&self, facts: &Snapshot, member: &Self) -> bool {
        let is_listed = |it: &Membership| {
            facts[it.group] == self.name
                && facts[it.member] == member.name
                && groups(facts, it).contains(self)
                && members(facts, it).contains(member)
        };
        facts.memberships.iter().any(is_listed)
            || match &*self.name {
                name if name.starts_with(ADMINS_PREFIX) => *member == grantee(facts, Model::Hive, WORKSPACE_ADMINS),
                name if name.starts_with(USERS_PREFIX) => *member == grantee(facts, Model::Hive, WORKSPACE_USERS),
                _ => false,
            }
    }
}

/// One principal, with all its groups.
pub struct Viewer<'a> {
    facts: &'a Snapshot,
    surely: BTreeSet<Principal>,
    perhaps: BTreeSet<Principal>,
    pub(super) active: Truth,
}

impl<'a> Viewer<'a> {
    pub fn new(facts: &'a Snapshot, principal: &Principal) -> Self {
        let everyone = principals(facts);
        let mut itself = BTreeSet::from([principal.clone(), grantee(facts, Model::Unity, ACCOUNT_USERS)]);
        let users = grantee(facts, Model::Hive, WORKSPACE_USERS);
        if principal.is_group(facts) || users.listed_members(facts) != Some(Extent::Complete) {
            itself.insert(users);
        }
        let with_holders = |mut found: BTreeSet<Principal>| {
            let mut pending: Vec<Principal> = found.iter().cloned().collect();
            while let Some(member) = pending.pop() {
                let holders = everyone.iter().filter(|group| group.holds_directly(facts, &member));
                pending.extend(holders.filter(|&group| found.insert(group.clone())).cloned());
            }
            found
        };
        let all_listed = principal.listings(facts).any(|identity| identity.all_groups_listed);
        let open_groups = everyone.iter().filter(|group| !all_listed && group.has_unknown_members(facts));
        Self {
            facts,
            surely: with_holders(itself),
            perhaps: with_holders(open_groups.cloned().collect()),
            active: Truth::of(principal.listings(facts).all(|identity| identity.active != Some(false))),
        }
    }

    pub(super) fn acts_as(&self, model: Model, name: &str) -> Truth {
        match &grantee(self.facts, model, name) {
            grantee if self.surely.contains(grantee) => Yes,
            grantee if self.perhaps.contains(grantee) => Maybe,
            _ => No,
        }
    }
}
