//! Flat lists of users, service principals, groups and memberships.

use foldhash::HashMap;
use grantmap_model::{Extent, Identity, IdentityKind, Membership, ObjectId, Origin, Sym, Topic};

use super::{Field, Recipe, Role, optional, required};
use crate::{
    error::Fault,
    facts::Facts,
    rows::Rows,
    spelling::{flag, identity_kind},
};

const DISPLAY_NAME: Field = optional("display_name", &["full_name", "name"]).telling();
const ACTIVE: Field = optional("active", &["is_active", "status", "account_user_status"]).telling();
const ID: Field = optional("id", &["user_id", "group_id", "principal_id"]);

pub const USERS: Recipe = Recipe {
    title: "users",
    fields: &[required("user_name", &["user", "email", "login", "user_email"]), DISPLAY_NAME, ACTIVE, ID],
    read: |rows, facts| list(IdentityKind::User, Topic::Users, rows, facts),
};

pub const SERVICE_PRINCIPALS: Recipe = Recipe {
    title: "service principals",
    fields: &[required("application_id", &[]).telling(), DISPLAY_NAME, ACTIVE, ID],
    read: |rows, facts| list(IdentityKind::ServicePrincipal, Topic::ServicePrincipals, rows, facts),
};

pub const GROUPS: Recipe = Recipe {
    title: "groups",
    fields: &[required("group", &["group_name"]), optional("display_name", &[]), optional("active", &[]), ID],
    read: |rows, facts| list(IdentityKind::Group, Topic::Groups, rows, facts),
};

fn list(kind: IdentityKind, topic: Topic, rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    facts.claim(ObjectId::METASTORE, topic);
    rows.each(facts, |facts, [name, display_name, active, id]| {
        let (display_name, id) = (facts.builder.text(display_name), facts.builder.text(id));
        let identity = facts.identity(kind, name);
        *identity = Identity { display_name, id, active: flag(active), ..*identity };
        Ok(())
    })
}

pub const MEMBERSHIPS: Recipe = Recipe {
    title: "group members",
    fields: &[
        required("group", &["group_name"]),
        required("member", &["member_name", "user", "user_name", "member_email", "user_email", "email", "principal"])
            .role(Role::Present)
            .telling(),
        optional("member_type", &["member_kind", "principal_type", "type"]),
    ],
    read: |rows, facts| {
        facts.claim(ObjectId::METASTORE, Topic::Memberships);
        let mut groups = Groups::default();
        rows.each(facts, |facts, [group, member, kind]| {
            groups.add(facts, group, member, identity_kind(kind), false);
            Ok(())
        })?;
        groups.finish(facts);
        Ok(())
    },
};

/// The groups that a membership list speaks for, each with the row that first names it.
#[derive(Default)]
pub struct Groups(HashMap<Sym, Origin>);

impl Groups {
    /// A row with no member stands for an empty group.
    pub fn add(&mut self, facts: &mut Facts, group: &str, member: &str, kind: Option<IdentityKind>, indirect: bool) {
        let (group, member, origin) = (facts.builder.principal(group), facts.builder.principal(member), facts.origin);
        self.0.entry(group).or_insert(origin);
        if !member.is_empty() {
            let membership = Membership { group, member, member_kind: kind, indirect, origin, ..Membership::default() };
            facts.builder.memberships().push(membership);
        }
    }

    pub fn finish(self, facts: &mut Facts) {
        let extent = facts.extent();
        self.finish_as(facts, extent);
    }

    pub fn finish_as(self, facts: &mut Facts, extent: Extent) {
        let group = |(name, origin)| Identity {
            name,
            kind: IdentityKind::Group,
            members: Some(extent),
            origin,
            ..Identity::default()
        };
        facts.builder.identities().extend(self.0.into_iter().map(group));
    }
}
