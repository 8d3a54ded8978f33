//! Replies that list who holds what: grants, effective grants, and the roles on a group or service principal.

use grantmap_model::{Delegation, DelegationKind, GrantBasis, ObjectId, ObjectKind, names};
use serde_json::Value;

use super::{Item, Reader, as_row, items, text, texts};
use crate::{
    facts::{Facts, Outcome, Skip},
    spelling::object_kind,
};

pub const GRANTS: Reader =
    Reader { title: "grants (API)", lists: &[], fits: |value| value["privilege_assignments"].is_array(), read: grants };

/// The object of a reply that does not name it. Whoever saved the reply may have added `securable_type` and `full_name`.
pub fn subject(reply: &Value, likely: Option<ObjectKind>, facts: &mut Facts) -> Outcome<ObjectId> {
    match (object_kind(text(reply, "securable_type")), text(reply, "full_name")) {
        (Some(kind), name) if !name.is_empty() => facts.named(kind, name, ""),
        _ => facts.subject(likely, Vec::new()),
    }
}

fn grants(Item { value: reply, .. }: Item, facts: &mut Facts) {
    let assignments = items(reply, "privilege_assignments");
    let held =
        || assignments.iter().flat_map(|holder| items(holder, "privileges").iter().map(move |held| (holder, held)));
    let name_of = |held: &'_ Value| held.as_str().unwrap_or_else(|| text(held, "privilege")).to_owned();
    // Three name parts mean a table, unless the privileges are those of something else.
    let is_leaf = facts.answer.object.as_deref().is_some_and(|name| names::split(name).len() == 3);
    let likely = held().filter(|_| is_leaf).find_map(|(_, held)| match &*name_of(held) {
        "EXECUTE" => Some(ObjectKind::Function),
        "READ_VOLUME" | "WRITE_VOLUME" => Some(ObjectKind::Volume),
        _ => None,
    });
    let subject = subject(reply, likely, facts);
    if let Ok(id) = subject {
        // Effective grants show only the parents' privileges that apply here, so they prove nothing of the parents.
        facts.claim(id, facts.builder[id].kind.grants_topic());
    }
    for (holder, held) in held() {
        as_row(facts, |facts| {
            let id = subject?;
            let (id, basis) = match object_kind(text(held, "inherited_from_type")) {
                Some(kind) => (facts.named(kind, text(held, "inherited_from_name"), "")?, GrantBasis::Inherited),
                None => (id, GrantBasis::Stated),
            };
            match (text(holder, "principal"), &*name_of(held)) {
                ("", _) => return Err(Skip::Blank("principal")),
                (_, "") => return Err(Skip::Blank("privilege")),
                (principal, privilege) => facts.grant(id, principal, privilege, basis),
            }
            Ok(())
        });
    }
}

pub const RULE_SET: Reader = Reader {
    title: "group and service principal roles",
    lists: &[],
    fits: |value| text(value, "name").contains("/ruleSets/"),
    read: |Item { value, .. }, facts| {
        let mut path = text(value, "name").rsplit('/').skip(2);
        let (target, collection) = (path.next().unwrap_or(""), path.next().unwrap_or(""));
        for rule in items(value, "grant_rules") {
            as_row(facts, |facts| {
                let kind = match text(rule, "role").trim_start_matches("roles/") {
                    "group.manager" => DelegationKind::GroupManager,
                    "group.assumer" => DelegationKind::GroupAssumer,
                    "servicePrincipal.user" => DelegationKind::ServicePrincipalUser,
                    "servicePrincipal.manager" => DelegationKind::ServicePrincipalManager,
                    _ => return Err(Skip::Needless("a role that gives no access to data")),
                };
                if !matches!(collection, "groups" | "servicePrincipals") {
                    return Err(Skip::Lost("a role on the whole account"));
                }
                let target = facts.builder.principal(target);
                for holder in texts(rule, "principals").filter_map(|path| path.split_once('/')) {
                    let delegation =
                        Delegation { holder: facts.builder.principal(holder.1), kind, target, origin: facts.origin };
                    match collection {
                        "groups" => facts.unsettled.directory.group_roles.push(delegation),
                        _ => facts.builder.delegations().push(delegation),
                    }
                }
                Ok(())
            });
        }
    },
};
