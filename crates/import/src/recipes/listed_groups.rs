//! What `SHOW USERS` and `SHOW GROUPS` print, and the frames that are made of it.

use foldhash::HashMap;
use grantmap_model::{Extent, IdentityKind, ObjectId, Topic, names};

use super::{Recipe, Role, identities::Groups, optional, required};
use crate::{
    Missing,
    error::Fault,
    facts::{Facts, Skip, UNANSWERED},
    rows::Rows,
    spelling::flag,
};

/// `users_in_groups` and `all_users`: every group of every user, direct or not.
pub const USERS_IN_GROUPS: Recipe = Recipe {
    title: "users in groups",
    fields: &[
        required("group", &["group_name", "name"]).role(Role::Present),
        required("user", &["user_name", "email"]).role(Role::Present),
        required("is_direct_group", &["direct_group", "is_direct"]).role(Role::Present).telling(),
    ],
    read: users_in_groups,
};

pub const SHOW_NAMES: Recipe = Recipe {
    title: "SHOW USERS or GROUPS",
    fields: &[required("name", &[]), optional("direct_group", &[])],
    read: show_names,
};

fn users_in_groups(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    facts.claim(ObjectId::METASTORE, Topic::Memberships);
    let mut groups = Groups::default();
    let mut users = HashMap::default();
    rows.each(facts, |facts, [group, user, is_direct]| {
        let is_direct = flag(is_direct);
        if !user.is_empty() {
            users.entry(facts.builder.principal(user)).or_insert_with(|| {
                facts.identity(IdentityKind::User, user);
                facts.builder.identities().len() - 1
            });
        }
        match group {
            // Everyone is in `users` by rule. Recording these rows would shut out whoever the frame does not list.
            "user" | "users" if is_direct.is_none() => {
                if group == "user" {
                    facts.source().note("The frame's made-up group `user` was read as the built-in `users`.");
                }
                facts.claim(ObjectId::METASTORE, Topic::Users);
                facts.claim(ObjectId::METASTORE, Topic::Groups);
            }
            // A user who is in no group.
            "" if is_direct.is_none() && !user.is_empty() => {}
            "" => return Err(Skip::Blank("group")),
            _ => groups.add(facts, group, user, Some(IdentityKind::User), is_direct == Some(false)),
        }
        Ok(())
    })?;
    for place in users.into_values() {
        facts.builder.identities()[place].all_groups_listed = facts.extent() == Extent::Complete;
    }
    groups.finish(facts);
    Ok(())
}

fn show_names(rows: &mut Rows, facts: &mut Facts) -> Result<(), Fault> {
    let has_groups = rows.has("direct_group");
    let member = facts.answer.principal.clone();
    let mut listed = Vec::new();
    let mut groups = Groups::default();
    let mut is_about_member = false;
    rows.each(facts, |facts, [name, is_direct]| {
        let Some(is_direct) = flag(is_direct) else {
            listed.push((name.to_owned(), facts.origin));
            return Ok(());
        };
        let Some(member) = &member else {
            facts.ask(
                Missing::Principal,
                None,
                "Whose groups does this file list? It does not say.".into(),
                Vec::new(),
            );
            return Err(UNANSWERED);
        };
        is_about_member = true;
        groups.add(facts, name, member, None, !is_direct);
        Ok(())
    })?;
    // One member's groups say nothing of their other members.
    groups.finish_as(facts, Extent::Partial);
    if let Some(user) = member.filter(|member| is_about_member && names::is_address(member)) {
        facts.identity(IdentityKind::User, &user).all_groups_listed = true;
    }

    // JSON Lines drops the null column that would tell groups from users.
    let is_users = !has_groups && listed.iter().filter(|(name, _)| names::is_address(name)).count() * 2 >= listed.len();
    facts.source().recipe = if is_users { "SHOW USERS" } else { "SHOW GROUPS" }.to_owned();
    let is_surely_groups = has_groups
        || listed.iter().any(|(name, _)| [names::WORKSPACE_USERS, names::WORKSPACE_ADMINS].contains(&&**name));
    if !is_users && !is_surely_groups {
        return Err(Fault::new(
            "Its one column, `name`, does not show what it lists.",
            "Rename the header to user_name, group_name, catalog_name or the like.",
        ));
    }
    for (name, origin) in listed {
        facts.origin = origin;
        facts.claim(ObjectId::METASTORE, if is_users { Topic::Users } else { Topic::Groups });
        let kind = match is_users {
            true if names::is_application_id(&name) => IdentityKind::ServicePrincipal,
            true => IdentityKind::User,
            false => IdentityKind::Group,
        };
        facts.identity(kind, &name);
    }
    Ok(())
}
