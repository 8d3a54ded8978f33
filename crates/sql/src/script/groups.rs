//! `CREATE GROUP`, `ALTER GROUP` and `DROP GROUP`.

use foldhash::HashSet;
use grantmap_model::{Builder, Extent, Identity, IdentityKind, Membership, ObjectId, Sym, Topic, names};

use super::{
    Run,
    cursor::{Cursor, Result},
};

type Members = Vec<(IdentityKind, String)>;

pub(super) fn known_groups(builder: &mut Builder) -> HashSet<Sym> {
    let mut known: HashSet<Sym> = builder.memberships().iter().map(|fact| fact.group).collect();
    known.extend(builder.identities().iter().filter(|it| it.members.is_some()).map(|identity| identity.name));
    known
}

impl Run<'_> {
    pub(super) fn create_group(&mut self, mut cursor: Cursor) -> Result {
        cursor.eat("if not exists");
        let group = cursor.principal()?;
        cursor.eat("with");
        let members = members(cursor)?;
        self.add_members(&group, members, Extent::Complete);
        Ok(())
    }

    pub(super) fn alter_group(&mut self, mut cursor: Cursor) -> Result {
        let group = cursor.principal()?;
        let verb = cursor.eat_any(&["add", "drop", "remove"]).ok_or_else(|| cursor.expected("ADD or DROP"))?;
        let members =
            Some(members(cursor)?).filter(|all| !all.is_empty()).ok_or_else(|| cursor.expected("USER or GROUP"))?;
        if verb == "add" {
            self.add_members(&group, members, Extent::Partial);
        } else {
            let group = self.builder.principal(&group);
            let leaving: Vec<Sym> = members.iter().map(|(_, name)| self.builder.principal(name)).collect();
            let leaves = |fact: &mut Membership| fact.group == group && leaving.contains(&fact.member);
            if let Some(left) = self.builder.memberships().extract_if(.., leaves).last() {
                self.keep_known(left);
            }
        }
        Ok(())
    }

    /// A group whose members were known from its rows alone is empty when the last one leaves, not unknown.
    fn keep_known(&mut self, Membership { group: name, group_scope: scope, .. }: Membership) {
        let claim = self.builder.covered(ObjectId::METASTORE, Topic::Memberships);
        if claim.is_none_or(|claim| claim.extent == Extent::Complete)
            && self.builder[name] != *names::WORKSPACE_USERS
            && !self.builder.memberships().iter().any(|fact| fact.group == name)
            && !self.builder.identities().iter().any(|it| it.name == name && it.members.is_some())
        {
            let (kind, members, origin) = (IdentityKind::Group, Some(Extent::Complete), self.origin);
            self.builder.identities().push(Identity { name, kind, scope, members, origin, ..Identity::default() });
        }
    }

    pub(super) fn drop_group(&mut self, mut cursor: Cursor) -> Result {
        cursor.eat("if exists");
        let group = cursor.principal()?;
        cursor.end()?;
        self.builder.drop_group(&group);
        self.known_groups.remove(&self.builder.principal(&group));
        Ok(())
    }

    /// `listed` is how much of the group the script speaks for, if nothing else has.
    fn add_members(&mut self, group: &str, members: Members, listed: Extent) {
        let (group, origin) = (self.builder.principal(group), self.origin);
        if self.known_groups.insert(group) {
            // A group that an export lists was there before, with members of its own.
            let existing =
                self.builder.identities().iter_mut().find(|it| it.name == group && it.kind == IdentityKind::Group);
            match existing {
                Some(identity) => identity.members = Some(Extent::Partial),
                None => {
                    let identity = Identity {
                        name: group,
                        kind: IdentityKind::Group,
                        members: Some(listed),
                        origin,
                        ..Identity::default()
                    };
                    self.builder.identities().push(identity);
                }
            }
        }
        for (kind, name) in members {
            let kind = if names::is_application_id(&name) { IdentityKind::ServicePrincipal } else { kind };
            let member = self.builder.principal(&name);
            self.builder.memberships().push(Membership {
                group,
                member,
                member_kind: Some(kind),
                origin,
                ..Membership::default()
            });
        }
    }
}

/// `USER a, b GROUP c`
fn members(mut cursor: Cursor) -> Result<Members> {
    let mut members = Vec::new();
    while let Some(word) = cursor.eat_any(&["user", "group"]) {
        let kind = if word == "user" { IdentityKind::User } else { IdentityKind::Group };
        members.extend(cursor.principals()?.into_iter().map(|name| (kind, name)));
    }
    cursor.end().map(|()| members)
}
