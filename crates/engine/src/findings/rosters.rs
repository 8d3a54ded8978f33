//! Two lists that auditors ask for whether or not anything is wrong: who is privileged, and which accounts are unusual.

use grantmap_model::{ObjectId, Sym, Topic, names};
use serde::{Deserialize, Serialize};

use super::{
    Date,
    people::People,
    rules::unused::{Period, user},
};
use crate::{
    Engine, PrincipalId, PrincipalType, Sheet, Truth,
    graph::{Holding, Relation},
};

keywords! {
    /// Mightiest first.
    Role {
        AccountAdmin = "account_admin",
        MetastoreAdmin = "metastore_admin",
        WorkspaceAdmin = "workspace_admin",
        Manage = "manage",
        AllPrivileges = "all_privileges",
        Owner = "owner",
    }
}

/// A role that a fact gives to this very principal. For a group, [`Engine::members_of`] tells who has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Privileged {
    pub principal: PrincipalId,
    pub role: Role,
    /// Where it holds the role, in tree order. The metastore, for an admin.
    pub objects: Vec<ObjectId>,
    /// How many users and service principals have the role this way.
    pub people: u32,
}

/// A user or a service principal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub principal: PrincipalId,
    /// `Maybe` if no record of use reaches back far enough.
    pub dormant: Truth,
    pub non_human: bool,
    pub outside_provider: Truth,
    /// Its last recorded use of any table, as `YYYY-MM-DD`.
    pub last_activity: Option<String>,
}

impl Account {
    /// It is known to be dormant, non-human or outside the identity provider.
    pub fn stands_out(&self) -> bool {
        self.dormant == Truth::Yes || self.non_human || self.outside_provider == Truth::Yes
    }
}

impl Engine {
    /// Admins, owners, and holders of `MANAGE` or `ALL PRIVILEGES`: by role, then principal.
    pub fn privileged(&self) -> Vec<Privileged> {
        let holdings =
            self.snapshot.object_ids().filter(|&id| !self.is_stand_in(id)).flat_map(|id| self.graph.holdings_on(id));
        let mut roles: Vec<_> =
            holdings.filter_map(|holding| Some((self.role(holding)?, holding.holder, holding.object))).collect();
        // The workspace's admins are privileged whether or not there are Hive tables for them to reach.
        let admins = self.principal_ids().filter(|&id| self.is_built_in(id, names::WORKSPACE_ADMINS));
        roles.extend(admins.map(|admins| (Role::WorkspaceAdmin, admins, ObjectId::METASTORE)));
        roles.sort_unstable();
        roles.dedup();
        let people = People::new(self);
        let gather = |same: &[(Role, PrincipalId, ObjectId)]| {
            let (role, principal, _) = same[0];
            Privileged {
                principal,
                role,
                objects: same.iter().map(|held| held.2).collect(),
                people: people.count(principal),
            }
        };
        roles.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(gather).collect()
    }

    pub(crate) fn role(&self, holding: Holding) -> Option<Role> {
        let on_metastore = holding.object == ObjectId::METASTORE;
        match self.privilege_of(holding) {
            _ if holding.edge.relation == Relation::Administers => on_metastore.then_some(Role::AccountAdmin),
            _ if !self.snapshot[holding.object].kind.is_securable() => None,
            _ if self.is_ownership(holding) => Some(if on_metastore { Role::MetastoreAdmin } else { Role::Owner }),
            Some("MANAGE") => Some(Role::Manage),
            Some("ALL_PRIVILEGES") => Some(Role::AllPrivileges),
            _ => None,
        }
    }

    /// One row for each role on each object.
    pub fn privileged_sheet<'a>(&'a self, roles: impl Iterator<Item = &'a Privileged> + 'a) -> Sheet<'a> {
        let rows = roles.flat_map(move |held| {
            let principal = self.principal(held.principal);
            held.objects.iter().map(move |&object| {
                let is_counted = self.graph.opened_by(held.principal).is_none();
                vec![
                    self.principal_name(held.principal),
                    principal.kind.keyword().into(),
                    held.role.keyword().into(),
                    self.snapshot.full_name(object).into(),
                    if is_counted { held.people.to_string().into() } else { "unknown".into() },
                    Truth::from(principal.active).word().into(),
                    self.snapshot[principal.display_name].into(),
                ]
            })
        });
        Sheet::new(&["principal", "principal_type", "role", "object", "people", "active", "display_name"], rows)
    }

    /// Every user and service principal, by name. Dormant means no use of any table in the last `days` on record.
    pub fn accounts(&self, days: u16, today: Date) -> Vec<Account> {
        let mut last = vec![Sym::EMPTY; self.principals().len()];
        for usage in self.snapshot.objects.iter().flat_map(|object| &object.details().usage) {
            if let Some(user) = user(self, usage)
                && self.snapshot[usage.day] > self.snapshot[last[user.index()]]
            {
                last[user.index()] = usage.day;
            }
        }
        let period = Period::of(self, days, today);
        let is_whole = self.snapshot.is_complete(ObjectId::METASTORE, Topic::Usage);
        let account = |id: PrincipalId| {
            let (principal, last) = (self.principal(id), &self.snapshot[last[id.index()]]);
            let non_human = principal.kind == PrincipalType::ServicePrincipal;
            Account {
                principal: id,
                dormant: match &period {
                    Some(period) if *last >= *period.since => Truth::No,
                    Some(period) if period.is_covered && is_whole => Truth::Yes,
                    _ => Truth::Maybe,
                },
                non_human,
                outside_provider: principal.from_provider.map_or(Truth::Maybe, |is_inside| (!is_inside).into()),
                last_activity: Some(last.to_owned()).filter(|day| !day.is_empty()),
            }
        };
        self.principal_ids().filter(|&id| self.is_individual(id)).map(account).collect()
    }

    pub fn accounts_sheet<'a>(&'a self, accounts: impl Iterator<Item = &'a Account> + 'a) -> Sheet<'a> {
        let rows = accounts.map(|account| {
            let principal = self.principal(account.principal);
            vec![
                self.principal_name(account.principal),
                principal.kind.keyword().into(),
                self.snapshot[principal.display_name].into(),
                Truth::from(principal.active).word().into(),
                account.dormant.word().into(),
                Truth::from(account.non_human).word().into(),
                account.outside_provider.word().into(),
                account.last_activity.as_deref().unwrap_or_default().into(),
            ]
        });
        let header = [
            "principal",
            "principal_type",
            "display_name",
            "active",
            "dormant",
            "non_human",
            "outside_identity_provider",
            "last_activity",
        ];
        Sheet::new(&header, rows)
    }
}
