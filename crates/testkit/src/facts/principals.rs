//! Sentences about users, service principals and groups.

use grantmap_model::{Delegation, Extent, GroupScope, Identity, IdentityKind, Membership, names};

use super::{Reader, named};

impl Reader<'_> {
    pub(super) fn about_principals(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            ["people", ref names @ ..] => names.iter().for_each(|name| self.person(name, Identity::default())),
            [name, "is", "deactivated"] => self.person(name, Identity { active: Some(false), ..Identity::default() }),
            [name, "is", "an", "account", "admin"] => {
                self.person(name, Identity { account_admin: true, ..Identity::default() });
            }
            ["all", "groups", "of", name, "are", "listed"] => {
                self.person(name, Identity { all_groups_listed: true, ..Identity::default() });
            }
            ["group", name, ref rest @ ..] => self.group(name, GroupScope::Unstated, rest)?,
            ["account", "group", name, ref rest @ ..] => self.group(name, GroupScope::Account, rest)?,
            ["local", "group", name, ref rest @ ..] => self.group(name, GroupScope::Workspace, rest)?,
            [member, "is", "in", group] => self.membership(group, GroupScope::Unstated, member),
            [holder, "is", role, "of", target] => {
                let (holder, target) = (self.builder.principal(holder), self.builder.principal(target));
                let delegation = Delegation { holder, kind: named(role)?, target, origin: self.origin };
                self.builder.delegations().push(delegation);
            }
            _ => return None,
        }
        Some(())
    }

    fn person(&mut self, name: &str, identity: Identity) {
        let kind = if names::is_application_id(name) { IdentityKind::ServicePrincipal } else { IdentityKind::User };
        self.identity(name, Identity { kind, ..identity });
    }

    fn identity(&mut self, name: &str, identity: Identity) {
        let identity = Identity { name: self.builder.principal(name), origin: self.origin, ..identity };
        self.builder.identities().push(identity);
    }

    fn group(&mut self, name: &str, scope: GroupScope, rest: &[&str]) -> Option<()> {
        let (extent, members): (_, &[&str]) = match rest {
            ["exists"] => (None, &[]),
            ["holds", "nobody"] => (Some(Extent::Complete), &[]),
            ["holds", members @ .., "and", "perhaps", "others"] => (Some(Extent::Partial), members),
            ["holds", members @ ..] => (Some(Extent::Complete), members),
            _ => return None,
        };
        self.identity(name, Identity { kind: IdentityKind::Group, scope, members: extent, ..Identity::default() });
        members.iter().for_each(|member| self.membership(name, scope, member));
        Some(())
    }

    fn membership(&mut self, group: &str, group_scope: GroupScope, member: &str) {
        let (member_scope, member) = match member.split_once(':') {
            Some(("local", name)) => (GroupScope::Workspace, name),
            Some(("account", name)) => (GroupScope::Account, name),
            _ => (GroupScope::Unstated, member),
        };
        let (group, member, origin) = (self.builder.principal(group), self.builder.principal(member), self.origin);
        let member_kind = (member_scope != GroupScope::Unstated).then_some(IdentityKind::Group);
        let membership =
            Membership { group, group_scope, member, member_kind, member_scope, origin, ..Membership::default() };
        self.builder.memberships().push(membership);
    }
}
