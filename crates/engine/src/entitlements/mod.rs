//! The things that someone could revoke: grants, ownerships, memberships, grant policies and roles.

mod lookup;
mod opens;
mod remains;
mod usage;

use grantmap_model::{DelegationKind, ObjectId, ObjectKind, Sym};
use serde::{Deserialize, Serialize};

pub use self::{
    opens::Opens,
    remains::{Aftermath, Remains},
};
use self::{opens::Survey, usage::LastUse};
use crate::{
    Change, Engine, Phrase, PrincipalId,
    directory::Realm,
    findings::{Role, people::People},
    graph::{Edge, Holding, Relation},
};

keywords! {
    EntitlementKind {
        Membership = "membership",
        Grant = "grant",
        Ownership = "ownership",
        Policy = "policy",
        Role = "role",
    }
}

const ACCOUNT_ADMIN: &str = "account admin";

/// An entitlement by its names, which mean the same in every snapshot. Review files hold these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntitlementKey {
    pub kind: EntitlementKind,
    pub holder: String,
    /// The privilege, the policy's name or the role.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub what: String,
    /// An object's key or, for a membership or role, a principal's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub on: String,
}

impl EntitlementKey {
    pub fn object(&self) -> Option<&str> {
        (!matches!(self.kind, EntitlementKind::Membership | EntitlementKind::Role)).then_some(&self.on)
    }

    /// The words before `on`: "SELECT on ", "Member of ".
    fn lead(&self) -> String {
        match self.kind {
            EntitlementKind::Membership => "Member of ".to_owned(),
            EntitlementKind::Grant => format!("{} on ", self.what),
            EntitlementKind::Ownership => "Owner of ".to_owned(),
            EntitlementKind::Policy => format!("Grant policy {} on ", self.what),
            EntitlementKind::Role if self.on.is_empty() => format!("Role {}", self.what),
            EntitlementKind::Role => format!("Role {} on ", self.what),
        }
    }

    /// "SELECT on shop.gold"
    pub fn words(&self) -> String {
        self.lead() + self.on.trim_end_matches(':')
    }
}

/// It serves the engine that listed it.
#[derive(Clone, Copy, Debug)]
pub struct Entitlement {
    pub holder: PrincipalId,
    tie: Tie,
}

#[derive(Clone, Copy, Debug)]
enum Tie {
    Held(ObjectId, Edge),
    /// The group, and a position in the snapshot's memberships.
    Member(PrincipalId, u32),
    /// The group or service principal, and a position in the snapshot's delegations.
    Delegated(PrincipalId, u32),
}

/// An entitlement, with what a reviewer weighs it by.
#[derive(Clone, Copy, Debug)]
pub struct Weighed {
    pub entitlement: Entitlement,
    pub opens: Opens,
    /// How many users and service principals are known to have it.
    pub people: u32,
    pub is_for_everyone: bool,
    /// It makes an admin.
    pub is_admin: bool,
    /// It is one of the roles that [`Engine::privileged`] lists, or leads to an admin's.
    pub is_privileged: bool,
    /// The last day on which anyone who has it used something that it opens.
    pub last_use: Sym,
}

fn role_name(kind: DelegationKind) -> &'static str {
    match kind {
        DelegationKind::GroupManager => "group manager",
        DelegationKind::GroupAssumer => "group assumer",
        DelegationKind::ServicePrincipalUser => "service principal user",
        DelegationKind::ServicePrincipalManager => "service principal manager",
    }
}

impl Engine {
    /// Denials are left out, since revoking one opens access. So is membership of a group of everyone.
    pub fn entitlements(&self) -> impl Iterator<Item = Entitlement> {
        let held = self.snapshot.object_ids().flat_map(|id| self.entitlements_on(id));
        let memberships = (0..).zip(&self.directory.memberships);
        let memberships = memberships.filter(|(_, (_, group))| !self.principal(*group).is_everyone);
        let members = memberships.map(|(fact, &(holder, group))| Entitlement { holder, tie: Tie::Member(group, fact) });
        held.chain(members).chain(self.delegations())
    }

    fn entitlements_on(&self, object: ObjectId) -> impl Iterator<Item = Entitlement> {
        let is_revocable = |&holding: &Holding| match holding.edge.relation {
            Relation::Granted => self.privilege_of(holding).is_some_and(|name| !name.starts_with("DENIED_")),
            Relation::ByPolicy => {
                let policy = &self.snapshot[holding.object].details().policies[holding.edge.fact as usize];
                policy.kind == grantmap_model::PolicyKind::Grant
            }
            Relation::Administers => holding.object == ObjectId::METASTORE,
            relation => relation == Relation::Owns,
        };
        let holdings = self.graph.holdings_on(object).filter(is_revocable).filter(move |_| !self.is_stand_in(object));
        holdings.map(|holding| Entitlement { holder: holding.holder, tie: Tie::Held(holding.object, holding.edge) })
    }

    fn delegations(&self) -> impl Iterator<Item = Entitlement> {
        (0..).zip(&self.snapshot.delegations).filter_map(|(fact, role)| {
            let [holder, target] = [role.holder, role.target].map(|name| self.directory.grantee(name, Realm::Account));
            Some(Entitlement { holder: holder?, tie: Tie::Delegated(target?, fact) })
        })
    }

    fn holding_of(&self, Entitlement { holder, tie }: Entitlement) -> Option<Holding> {
        if let Tie::Held(object, edge) = tie { Some(self.graph.holding(holder, object, edge)) } else { None }
    }

    /// Those that bear on these objects and all in them. With none, all that the estate has.
    pub fn weighed_entitlements(&self, scope: &[ObjectId]) -> Vec<Weighed> {
        let (mut survey, people, last_use) = (Survey::new(self, scope), People::new(self), LastUse::new(self));
        let weigh = |entitlement: Entitlement| {
            let role = self.holding_of(entitlement).and_then(|holding| self.role(holding));
            let (opens, is_admin, is_near) = match entitlement.tie {
                Tie::Held(object, edge) => {
                    let is_near = survey.is_near(object);
                    if !is_near && self.snapshot[object].kind != ObjectKind::Share {
                        return None;
                    }
                    let opens = survey.of_holding(self.graph.holding(entitlement.holder, object, edge));
                    (opens, role.is_some_and(|role| role <= Role::WorkspaceAdmin), is_near)
                }
                Tie::Member(target, _) | Tie::Delegated(target, _) => {
                    let (opens, is_admin) = survey.of_principal(target);
                    (opens, is_admin, scope.is_empty())
                }
            };
            (is_near || opens != Opens::default()).then(|| Weighed {
                entitlement,
                opens,
                people: people.count(entitlement.holder),
                is_for_everyone: people.is_everyone(entitlement.holder),
                is_admin,
                is_privileged: is_admin || role.is_some(),
                last_use: last_use.of(entitlement),
            })
        };
        self.entitlements().filter_map(weigh).collect()
    }

    pub fn entitlement_key(&self, entitlement: Entitlement) -> EntitlementKey {
        let (kind, what) = self.kind_and_what(entitlement);
        let on = match entitlement.tie {
            Tie::Held(..) if kind == EntitlementKind::Role => String::new(),
            Tie::Held(object, _) => self.object_key(object),
            Tie::Member(target, _) | Tie::Delegated(target, _) => self.principal_name(target).into_owned(),
        };
        EntitlementKey { kind, holder: self.principal_name(entitlement.holder).into_owned(), what: what.to_owned(), on }
    }

    pub fn kind_and_what(&self, entitlement: Entitlement) -> (EntitlementKind, &str) {
        let holding = match entitlement.tie {
            Tie::Member(..) => return (EntitlementKind::Membership, ""),
            Tie::Delegated(_, fact) => {
                return (EntitlementKind::Role, role_name(self.snapshot.delegations[fact as usize].kind));
            }
            Tie::Held(object, edge) => self.graph.holding(entitlement.holder, object, edge),
        };
        match (holding.edge.relation, self.privilege_of(holding)) {
            _ if self.is_ownership(holding) => (EntitlementKind::Ownership, ""),
            (_, Some(privilege)) => (EntitlementKind::Grant, privilege),
            (Relation::ByPolicy, _) => {
                let policy = &self.snapshot[holding.object].details().policies[holding.edge.fact as usize];
                (EntitlementKind::Policy, &self.snapshot[policy.name])
            }
            _ => (EntitlementKind::Role, ACCOUNT_ADMIN),
        }
    }

    /// [`EntitlementKey::words`], with the name as a link.
    pub fn entitlement_phrase(&self, entitlement: Entitlement) -> Phrase {
        let key = self.entitlement_key(entitlement);
        match entitlement.tie {
            _ if key.on.is_empty() => key.lead().into(),
            Tie::Held(object, _) => phrase![key.lead(), self.object_ref(object)],
            Tie::Member(target, _) | Tie::Delegated(target, _) => phrase![key.lead(), self.principal_ref(target)],
        }
    }

    /// The file and row that record it.
    pub fn entitlement_source(&self, entitlement: Entitlement) -> String {
        let origin = match entitlement.tie {
            Tie::Held(..) => self.holding_of(entitlement).and_then(|holding| self.origin_of(holding)),
            Tie::Member(_, fact) => Some(self.snapshot.memberships[fact as usize].origin),
            Tie::Delegated(_, fact) => Some(self.snapshot.delegations[fact as usize].origin),
        };
        origin.map_or_default(|origin| self.snapshot.describe(origin))
    }

    /// Who answers for it, nearest first: the owners of an object and of all above it, or the managers of a group and
    /// then the owners of the first thing that the group holds.
    pub fn stewards(&self, subject: Subject) -> Vec<PrincipalId> {
        let owners = |object| self.snapshot.lineal(object).flat_map(|level| self.owners(level));
        match subject {
            Subject::Object(object) => owners(object).collect(),
            Subject::Principal(target) => {
                let manages =
                    |role: &Entitlement| role.subject() == subject && self.kind_and_what(*role).1.ends_with("manager");
                let holders = self.graph.ancestry(target).order.into_iter();
                let held = holders
                    .filter(|&id| !self.principal(id).is_everyone)
                    .find_map(|holder| self.graph.holdings_of(holder).map(|holding| holding.object).min());
                let managers = self.delegations().filter(manages).map(|role| role.holder);
                managers.chain(owners(held.unwrap_or(ObjectId::METASTORE))).collect()
            }
        }
    }

    /// The changes that take these away, and nothing else.
    pub fn revocation(&self, entitlements: &[Entitlement]) -> Vec<Change> {
        let (mut held, mut others) = (Vec::new(), Vec::new());
        for &entitlement in entitlements {
            match (self.kind_and_what(entitlement).0, entitlement.tie) {
                (EntitlementKind::Grant | EntitlementKind::Ownership, _) => held.extend(self.holding_of(entitlement)),
                (_, Tie::Member(group, fact)) if !self.snapshot.memberships[fact as usize].indirect => {
                    others.push(Change::RemoveMember(self.member(entitlement.holder, group)));
                }
                _ => {
                    let key = self.entitlement_key(entitlement);
                    others.push(Change::Manual {
                        step: format!("Take this from {}: {}", key.holder, key.words()),
                        undo: format!("Give this back to {}: {}", key.holder, key.words()),
                    });
                }
            }
        }
        held.sort_by_key(|holding| (holding.holder, holding.object));
        held.chunk_by(|a, b| a.holder == b.holder).flat_map(|own| self.removals(own)).chain(others).collect()
    }
}

/// What an entitlement is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Object(ObjectId),
    Principal(PrincipalId),
}

impl Entitlement {
    pub fn subject(self) -> Subject {
        match self.tie {
            Tie::Held(object, _) => Subject::Object(object),
            Tie::Member(target, _) | Tie::Delegated(target, _) => Subject::Principal(target),
        }
    }
}
