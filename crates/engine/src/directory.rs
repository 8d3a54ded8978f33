//! Joins the bare names in grants and member lists into principals.

use foldhash::{HashMap, HashSet};
use grantmap_model::{
    AttributeKey, Extent, GroupScope, Identity, IdentityKind, Membership, ObjectId, ObjectKind, Origin, Snapshot, Sym,
    Topic, names,
};
use serde::{Deserialize, Serialize};

use crate::PrincipalType;

/// A position in the list of principals, which is sorted by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PrincipalId(pub u32);

impl PrincipalId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a name was met, which decides what it can mean (UC-35, UC-70).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Realm {
    Account,
    Workspace,
    Sharing,
}

impl Realm {
    pub fn of(hive: bool) -> Self {
        if hive { Self::Workspace } else { Self::Account }
    }

    pub fn of_grants(hive: bool, kind: ObjectKind) -> Self {
        if kind == ObjectKind::Share { Self::Sharing } else { Self::of(hive) }
    }
}

#[derive(Clone, Debug)]
pub struct Principal {
    /// The name that grants use.
    pub name: Sym,
    pub display_name: Sym,
    pub kind: PrincipalType,
    /// A group, or an unresolved name that may be one.
    pub is_group: bool,
    pub scope: GroupScope,
    pub active: bool,
    pub account_admin: bool,
    pub from_provider: Option<bool>,
    pub members_known: bool,
    pub all_groups_listed: bool,
    /// `account users`, or `users` where no source lists it in full.
    pub is_everyone: bool,
    /// Where a source lists it, if one does.
    pub origin: Option<Origin>,
    /// An account principal has the same name, so this one's name is shown with its kind.
    pub(crate) shadowed: bool,
    stated_members: Option<Extent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    Individual,
    Group(GroupScope),
    Recipient,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Directory {
    pub principals: Vec<Principal>,
    slots: HashMap<(Sym, Slot), PrincipalId>,
    /// Logins that are not addresses, in lower case: they too match in any case.
    logins: HashMap<String, PrincipalId>,
    grantees: HashMap<(Sym, Realm), PrincipalId>,
    /// `(member, group)` for each of the snapshot's memberships.
    pub memberships: Vec<(PrincipalId, PrincipalId)>,
}

impl Directory {
    pub fn new(snapshot: &Snapshot, more_mentions: Vec<(Sym, Realm)>) -> Self {
        let mut directory = Self::default();
        directory.add_listed(snapshot);
        directory.memberships = snapshot.memberships.iter().map(|fact| directory.join(snapshot, fact)).collect();
        for (name, realm) in mentions(snapshot).into_iter().chain(more_mentions) {
            let id = directory.resolve_or_add(snapshot, name, realm);
            directory.grantees.insert((name, realm), id);
        }
        directory.settle_members(snapshot);
        directory.sort(snapshot);
        directory
    }

    /// The principal that a grant, an owner field or a policy means by this name.
    #[inline]
    pub fn grantee(&self, name: Sym, realm: Realm) -> Option<PrincipalId> {
        self.grantees.get(&(name, realm)).copied()
    }

    /// The names that hold something and that no source lists, in a fixed order.
    pub fn unlisted(&self) -> impl Iterator<Item = (Sym, Realm)> {
        let unlisted = self.grantees.iter().filter(|(_, id)| self.principals[id.index()].origin.is_none());
        unlisted.map(|(&mention, _)| mention).collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    pub fn lookup(&self, snapshot: &Snapshot, name: &str, realm: Realm) -> Option<PrincipalId> {
        self.resolve(snapshot, snapshot.strings.find(name)?, realm)
    }

    /// For the names of cloud identities, which are stored in lower case.
    pub fn find_in_any_case(&self, snapshot: &Snapshot, lower: &str) -> Option<PrincipalId> {
        let first = self.principals.partition_point(|other| *names::lower(&snapshot[other.name]) < *lower);
        self.principals
            .get(first)
            .filter(|found| names::lower(&snapshot[found.name]) == lower)
            .map(|_| PrincipalId(first as u32))
    }

    fn add_listed(&mut self, snapshot: &Snapshot) {
        // Groups of a stated scope come first, so that a mention without one can find them.
        for stated in [true, false] {
            let in_this_pass = |scope| (scope != GroupScope::Unstated) == stated;
            for identity in snapshot.identities.iter().filter(|identity| in_this_pass(identity.scope)) {
                let id = self.listed(snapshot, identity.name, identity.kind, identity.scope);
                self.principals[id.index()].absorb(identity);
            }
            for fact in snapshot.memberships.iter().filter(|fact| in_this_pass(fact.group_scope)) {
                self.listed(snapshot, fact.group, IdentityKind::Group, fact.group_scope);
            }
        }
    }

    fn join(&mut self, snapshot: &Snapshot, fact: &Membership) -> (PrincipalId, PrincipalId) {
        let group = self.listed(snapshot, fact.group, IdentityKind::Group, fact.group_scope);
        let known = self.resolve(snapshot, fact.member, Realm::Workspace);
        let member = match (fact.member_kind, known) {
            (None, Some(known)) => known,
            (kind, _) => {
                let kind = kind.unwrap_or_else(|| kind_by_shape(&snapshot[fact.member]));
                self.listed(snapshot, fact.member, kind, fact.member_scope)
            }
        };
        (member, group)
    }

    /// Finds or adds a principal whose kind a source states.
    fn listed(&mut self, snapshot: &Snapshot, name: Sym, kind: IdentityKind, scope: GroupScope) -> PrincipalId {
        let text = &snapshot[name];
        let find = |scope| self.slots.get(&(name, Slot::Group(scope))).copied();
        let scope = match text {
            names::ACCOUNT_USERS => GroupScope::Account,
            names::WORKSPACE_USERS if scope == GroupScope::Unstated => GroupScope::Workspace,
            _ => scope,
        };
        let found = match (kind, scope) {
            (IdentityKind::Group, GroupScope::Unstated) => {
                find(GroupScope::Account).or_else(|| find(GroupScope::Workspace)).or_else(|| find(scope))
            }
            (IdentityKind::Group, _) => find(scope),
            _ => self.individual(snapshot, name),
        };
        found.unwrap_or_else(|| match kind {
            IdentityKind::Group => self.add(name, Slot::Group(scope), PrincipalType::Group),
            _ if kind == IdentityKind::ServicePrincipal || names::is_application_id(text) => {
                self.add(name, Slot::Individual, PrincipalType::ServicePrincipal)
            }
            _ => {
                let id = self.add(name, Slot::Individual, PrincipalType::User);
                if !names::is_address(text) {
                    self.logins.insert(text.to_lowercase(), id);
                }
                id
            }
        })
    }

    fn individual(&self, snapshot: &Snapshot, name: Sym) -> Option<PrincipalId> {
        self.slots.get(&(name, Slot::Individual)).or_else(|| self.logins.get(&*names::lower(&snapshot[name]))).copied()
    }

    fn resolve(&self, snapshot: &Snapshot, name: Sym, realm: Realm) -> Option<PrincipalId> {
        let scopes: &[GroupScope] = match realm {
            Realm::Sharing => return self.slots.get(&(name, Slot::Recipient)).copied(),
            Realm::Account => &[GroupScope::Account, GroupScope::Unstated],
            Realm::Workspace => &[GroupScope::Workspace, GroupScope::Unstated, GroupScope::Account],
        };
        let group = scopes.iter().find_map(|&scope| self.slots.get(&(name, Slot::Group(scope))).copied());
        group.or_else(|| self.individual(snapshot, name))
    }

    fn resolve_or_add(&mut self, snapshot: &Snapshot, name: Sym, realm: Realm) -> PrincipalId {
        let text = &snapshot[name];
        if text == names::ACCOUNT_USERS || (text == names::WORKSPACE_USERS && realm == Realm::Workspace) {
            return self.listed(snapshot, name, IdentityKind::Group, GroupScope::Unstated);
        }
        if let Some(id) = self.resolve(snapshot, name, realm) {
            return id;
        }
        if realm == Realm::Sharing {
            return self.add(name, Slot::Recipient, PrincipalType::Recipient);
        }
        let is_local =
            text == names::WORKSPACE_USERS || self.slots.contains_key(&(name, Slot::Group(GroupScope::Workspace)));
        let group = Slot::Group(if is_local { GroupScope::Account } else { GroupScope::Unstated });
        let (slot, kind, lists): (_, _, &[Topic]) = match kind_by_shape(text) {
            IdentityKind::User => (Slot::Individual, PrincipalType::User, &[Topic::Users]),
            IdentityKind::ServicePrincipal => {
                (Slot::Individual, PrincipalType::ServicePrincipal, &[Topic::ServicePrincipals])
            }
            IdentityKind::Group if generated_for(text).is_some() => (group, PrincipalType::Group, &[]),
            IdentityKind::Group => (group, PrincipalType::Group, &[Topic::Groups, Topic::Memberships]),
        };
        let should_be_listed = lists.iter().any(|&topic| snapshot.is_complete(ObjectId::METASTORE, topic));
        self.add(name, slot, if should_be_listed { PrincipalType::Unresolved } else { kind })
    }

    fn add(&mut self, name: Sym, slot: Slot, kind: PrincipalType) -> PrincipalId {
        let id = PrincipalId(self.principals.len() as u32);
        self.slots.insert((name, slot), id);
        self.principals.push(Principal {
            name,
            display_name: Sym::EMPTY,
            kind,
            is_group: matches!(slot, Slot::Group(_)),
            scope: if let Slot::Group(scope) = slot { scope } else { GroupScope::Unstated },
            active: true,
            account_admin: false,
            from_provider: None,
            members_known: true,
            all_groups_listed: false,
            is_everyone: false,
            origin: None,
            shadowed: false,
            stated_members: None,
        });
        id
    }

    fn settle_members(&mut self, snapshot: &Snapshot) {
        let has_rows: HashSet<PrincipalId> = self.memberships.iter().map(|&(_, group)| group).collect();
        let lists = snapshot.covered(ObjectId::METASTORE, Topic::Memberships);
        // With several, the name of a generated group does not tell whose `admins` or `users` it holds.
        let has_one_workspace = snapshot[ObjectId::METASTORE].attributes_of(AttributeKey::Workspace).count() <= 1;
        let rows_are_whole = lists.is_none_or(|claim| claim.extent == Extent::Complete);
        for (id, group) in (0..).map(PrincipalId).zip(&mut self.principals).filter(|(_, found)| found.is_group) {
            let name = &snapshot[group.name];
            let listed_in_full = group.stated_members == Some(Extent::Complete);
            let is_built_in_users = name == names::WORKSPACE_USERS && group.scope == GroupScope::Workspace;
            group.is_everyone = name == names::ACCOUNT_USERS || (is_built_in_users && !listed_in_full);
            group.members_known = listed_in_full
                || group.is_everyone
                || (generated_for(name).is_some() && has_one_workspace)
                || (group.stated_members.is_none() && rows_are_whole && has_rows.contains(&id));
        }
    }

    fn sort(&mut self, snapshot: &Snapshot) {
        let mut numbered: Vec<_> = self.principals.drain(..).enumerate().collect();
        numbered.sort_by_cached_key(|(_, principal)| {
            let name = &snapshot[principal.name];
            let rank = (principal.kind == PrincipalType::Recipient, principal.scope == GroupScope::Workspace);
            (names::lower(name), name, rank, principal.is_group)
        });
        let mut new_ids = vec![PrincipalId::default(); numbered.len()];
        for (old, mut principal) in numbered {
            new_ids[old] = PrincipalId(self.principals.len() as u32);
            principal.shadowed = self.principals.last().is_some_and(|before| before.name == principal.name);
            self.principals.push(principal);
        }
        let pairs = self.memberships.iter_mut().flat_map(|(member, group)| [member, group]);
        for id in pairs.chain(self.slots.values_mut()).chain(self.logins.values_mut()).chain(self.grantees.values_mut())
        {
            *id = new_ids[id.index()];
        }
    }
}

impl Principal {
    fn absorb(&mut self, identity: &Identity) {
        self.display_name = self.display_name.max(identity.display_name);
        self.active &= identity.active != Some(false);
        self.account_admin |= identity.account_admin;
        self.from_provider = self.from_provider.max(identity.from_provider);
        self.all_groups_listed |= identity.all_groups_listed;
        self.stated_members = self.stated_members.max(identity.members);
        self.origin.get_or_insert(identity.origin);
    }
}

fn kind_by_shape(name: &str) -> IdentityKind {
    if names::is_address(name) {
        IdentityKind::User
    } else if names::is_application_id(name) {
        IdentityKind::ServicePrincipal
    } else {
        IdentityKind::Group
    }
}

/// The workspace group that a generated name stands for (UC-33).
pub(crate) fn generated_for(name: &str) -> Option<&'static str> {
    let rest = name.strip_prefix("_workspace_")?;
    [names::WORKSPACE_ADMINS, names::WORKSPACE_USERS].into_iter().find(|group| rest.starts_with(&format!("{group}_")))
}

/// Every name that holds something, once, in an order that does not depend on hashing.
fn mentions(snapshot: &Snapshot) -> Vec<(Sym, Realm)> {
    let mut found = HashSet::default();
    let mut has_mounts = snapshot.covered(ObjectId::METASTORE, Topic::Mounts).is_some();
    for id in snapshot.object_ids() {
        let (object, hive) = (&snapshot[id], snapshot.is_hive(id));
        found.extend(object.grants.iter().map(|grant| (grant.principal, Realm::of_grants(hive, object.kind))));
        found.extend(object.attributes_of(AttributeKey::Owner).map(|owner| (owner.value, Realm::of(hive))));
        let named_by_policies =
            object.details().policies.iter().flat_map(|policy| policy.to.iter().chain(&policy.except));
        found.extend(named_by_policies.map(|&name| (name, Realm::Account)));
        found.extend(object.attributes_of(AttributeKey::RunAs).map(|run_as| (run_as.value, Realm::Workspace)));
        has_mounts |= matches!(object.kind, ObjectKind::Mount | ObjectKind::Cluster)
            || snapshot.attribute(id, AttributeKey::Location).starts_with("dbfs:/mnt/");
        if object.kind == ObjectKind::Recipient {
            found.insert((object.name, Realm::Sharing));
        }
    }
    found.extend(
        snapshot.delegations.iter().flat_map(|role| [role.holder, role.target]).map(|name| (name, Realm::Account)),
    );
    for (key, realm) in
        [(AttributeKey::NamedInAccount, Realm::Account), (AttributeKey::NamedInWorkspace, Realm::Workspace)]
    {
        found.extend(snapshot[ObjectId::METASTORE].attributes_of(key).map(|named| (named.value, realm)));
    }
    let generated = found.iter().filter_map(|&(name, _)| generated_for(&snapshot[name]));
    // Mounts are open to the workspace's users, whether or not a fact names that group (FA-1).
    let stood_for: Vec<_> = generated.chain(has_mounts.then_some(names::WORKSPACE_USERS)).collect();
    found.extend(
        stood_for.into_iter().filter_map(|name| snapshot.strings.find(name)).map(|name| (name, Realm::Workspace)),
    );

    let mut found: Vec<_> = found.into_iter().filter(|&(name, _)| !is_nobody(&snapshot[name])).collect();
    found.sort_unstable();
    found
}

/// Owners that are not principals: Databricks itself (UC-33), and whoever ran a script.
pub(crate) fn is_nobody(name: &str) -> bool {
    name == "System user" || name == names::SCRIPT_AUTHOR
}
