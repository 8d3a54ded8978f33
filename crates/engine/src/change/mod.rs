//! Changes that someone could make in Databricks, each with its SQL and its undo. Grantmap never makes one itself.

mod removal;
mod sql;

use std::fmt;

use grantmap_model::{GroupScope, ObjectId, ObjectKind, names};
use serde::{Deserialize, Serialize};

pub use self::sql::{Script, rehearsal};
use crate::{Engine, PrincipalId, rules::OWN};

const ALL: &str = "ALL_PRIVILEGES";
const DENIED: &str = "DENIED_";

/// It holds names rather than ids, so it can be saved, and tried on another snapshot. `Display` says it in words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Grant(Privilege),
    /// In Hive this lifts a denial too (HM-7).
    Revoke(Privilege),
    Deny(Privilege),
    AddMember(Member),
    RemoveMember(Member),
    SetOwner {
        object: Securable,
        owner: String,
        previous: Option<String>,
    },
    /// What SQL cannot do, and how to take it back, each as a sentence without its full stop.
    Manual {
        step: String,
        undo: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Securable {
    pub kind: ObjectKind,
    /// "table", "materialized view", ...
    pub noun: String,
    /// From the catalog down, without the parts that no source names.
    pub path: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Privilege {
    pub principal: String,
    /// In upper case with underscores.
    pub privilege: String,
    pub object: Securable,
    /// The principal's recorded grants and denials here that a `REVOKE` of this privilege takes away. An undo puts
    /// them back.
    pub recorded: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    pub group: String,
    pub member: String,
    pub member_is_group: bool,
    /// `ALTER GROUP` works only on workspace-local groups. For any other, the change is a manual step.
    pub local: bool,
}

impl Change {
    /// The changes that take this one back, in order.
    pub fn undo(&self) -> Vec<Self> {
        match self {
            Self::Grant(given) | Self::Deny(given) => {
                std::iter::once(Self::Revoke(given.clone())).chain(given.restored()).collect()
            }
            Self::Revoke(taken) => taken.restored().collect(),
            Self::AddMember(member) => vec![Self::RemoveMember(member.clone())],
            Self::RemoveMember(member) => vec![Self::AddMember(member.clone())],
            Self::SetOwner { object, owner, previous: Some(previous) } => {
                vec![Self::SetOwner { object: object.clone(), owner: previous.clone(), previous: Some(owner.clone()) }]
            }
            Self::SetOwner { object, previous: None, .. } => vec![Self::Manual {
                step: format!("Give {object} back to its earlier owner, which was not recorded"),
                undo: self.to_string(),
            }],
            Self::Manual { step, undo } => vec![Self::Manual { step: undo.clone(), undo: step.clone() }],
        }
    }
}

impl Privilege {
    fn restored(&self) -> impl Iterator<Item = Change> {
        self.recorded.iter().map(|name| {
            let of = |privilege: &str| Self { privilege: privilege.to_owned(), recorded: Vec::new(), ..self.clone() };
            name.strip_prefix(DENIED).map_or_else(|| Change::Grant(of(name)), |denied| Change::Deny(of(denied)))
        })
    }
}

impl fmt::Display for Securable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            ObjectKind::Metastore => out.write_str("the metastore"),
            _ if self.path.is_empty() => out.write_str(&self.noun.to_uppercase()),
            _ => write!(out, "{} {}", self.noun, self.path.join(".")),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Grant(it) => write!(out, "Grant {} on {} to {}", it.privilege, it.object, it.principal),
            Self::Revoke(it) => write!(out, "Revoke {} on {} from {}", it.privilege, it.object, it.principal),
            Self::Deny(it) => write!(out, "Deny {} on {} to {}", it.privilege, it.object, it.principal),
            Self::AddMember(it) => write!(out, "Add {} to group {}", it.member, it.group),
            Self::RemoveMember(it) => write!(out, "Remove {} from group {}", it.member, it.group),
            Self::SetOwner { object, owner, .. } => write!(out, "Make {owner} the owner of {object}"),
            Self::Manual { step, .. } => out.write_str(step),
        }
    }
}

impl Engine {
    pub fn securable(&self, object: ObjectId) -> Securable {
        let kind = self.snapshot[object].kind;
        let mut path = self.snapshot.path(object);
        if self.snapshot.is_hive(object) && path.first() == Some(&names::SPARK_CATALOG) {
            path[0] = names::HIVE_CATALOG;
        }
        let path = path.into_iter().filter(|part| !part.is_empty()).map(str::to_owned).collect();
        Securable { kind, noun: self.noun(object), path }
    }

    /// For [`Change::Grant`], [`Change::Revoke`] or [`Change::Deny`]. `principal` is the name that grants use, and
    /// `DENIED_SELECT` is read as `SELECT`.
    pub fn privilege(&self, principal: &str, privilege: &str, object: ObjectId) -> Privilege {
        let (principal, privilege) = (names::principal(principal), names::privilege(privilege));
        let privilege = privilege.trim_start_matches(DENIED);
        let hive = self.snapshot.is_hive(object);
        let goes_with_it = |held: &str| match held.trim_start_matches(DENIED) {
            held if held == privilege => true,
            ALL => hive,
            held => privilege == ALL && !names::OUTSIDE_ALL.contains(&held),
        };
        let own = self.snapshot[object].grants.iter().filter(|grant| self.snapshot[grant.principal] == *principal);
        let recorded = own.map(|grant| &self.snapshot[grant.privilege]).filter(|held| *held != OWN);
        Privilege {
            recorded: recorded.filter(|held| goes_with_it(held)).map(str::to_owned).collect(),
            principal: principal.into_owned(),
            privilege: privilege.to_owned(),
            object: self.securable(object),
        }
    }

    /// For [`Change::AddMember`] or [`Change::RemoveMember`].
    pub fn member(&self, member: PrincipalId, group: PrincipalId) -> Member {
        let (member, group) = (self.principal(member), self.principal(group));
        Member {
            group: self.snapshot[group.name].to_owned(),
            member: self.snapshot[member.name].to_owned(),
            member_is_group: member.is_group,
            local: group.scope == GroupScope::Workspace,
        }
    }

    /// Whether another principal has the same name, so that a statement could not tell them apart.
    pub(crate) fn has_namesake(&self, id: PrincipalId) -> bool {
        self.principals()[id.index()..].iter().take(2).any(|principal| principal.shadowed)
    }

    pub fn set_owner(&self, object: ObjectId, owner: &str) -> Change {
        let previous = self.owner_names(object).first().map(|&name| self.snapshot[name].to_owned());
        Change::SetOwner { object: self.securable(object), owner: owner.to_owned(), previous }
    }
}
