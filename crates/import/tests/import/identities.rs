//! SCIM, and other lists of principals.

use grantmap_model::{Extent, Topic};

use crate::support::*;

const USERS: &str = r#"{"totalResults":2,"Resources":[
    {"id":"1","userName":"Ana@example.com","displayName":"Ana","active":true,"roles":[{"value":"account_admin"}]},
    {"id":"2","userName":"ben","active":false}]}"#;
const GROUPS: &str = r#"{"Resources":[
    {"id":"7","displayName":"team","meta":{"resourceType":"WorkspaceGroup"},
     "members":[{"value":"1","display":"Ana","$ref":"Users/1"},{"value":"8","$ref":"Groups/8"}]},
    {"id":"8","displayName":"unlisted","meta":{"resourceType":"Group"}},
    {"id":"9","displayName":"empty","members":[]}]}"#;

#[test]
fn members_are_joined_by_id_across_files() {
    let snapshot = load(&[GROUPS, USERS]);
    assert_eq!(listed(&snapshot, "member"), ["team: ana@example.com", "team: unlisted"]);
    assert_eq!(
        listed(&snapshot, "identity"),
        [
            "Group empty: Unstated None Some(Complete)",
            "Group team: Workspace None Some(Complete)",
            "Group unlisted: Account None None",
            "User ana@example.com: Unstated Some(true) None",
            "User ben: Unstated Some(false) None",
        ]
    );
    assert_eq!(snapshot.identities.iter().filter(|identity| identity.account_admin).count(), 1);
}

#[test]
fn a_member_that_cannot_be_joined_leaves_its_group_partial() {
    assert_eq!(listed(&load(&[GROUPS]), "identity Group team:"), ["Workspace None Some(Partial)"]);
}

#[test]
fn a_page_is_partial_until_the_others_are_there() {
    let page = |id: u8| format!(r#"{{"totalResults":2,"Resources":[{{"id":"{id}","userName":"u{id}@example.com"}}]}}"#);
    let users = |pages: &[&str]| extent(&load(pages), "metastore", Topic::Users);
    assert_eq!(users(&[&page(1)]), Some(Extent::Partial));
    assert_eq!(users(&[&page(1), &page(1)]), Some(Extent::Partial));
    assert_eq!(users(&[&page(1), &page(2)]), Some(Extent::Complete));
}

#[test]
fn a_group_seen_only_from_its_members_is_whole_once_everyone_is_listed() {
    let users = r#"{"id":"1","userName":"ana@example.com","groups":[{"value":"7","display":"team","type":"indirect"}]}
                   {"id":"2","userName":"ben@example.com"}"#;
    let robots = r#"[{"id":"3","applicationId":"00000000-0000-0000-0000-000000000003"}]"#;
    assert_eq!(listed(&load(&[users]), "member"), ["team: ana@example.com indirectly"]);
    assert_eq!(listed(&load(&[users]), "identity Group"), ["team: Unstated None Some(Partial)"]);
    assert_eq!(listed(&load(&[users, robots]), "identity Group"), ["team: Unstated None Some(Complete)"]);
}

#[test]
fn show_users_and_show_groups_are_told_apart() {
    assert_eq!(listed(&load(&["name\nana@example.com\n"]), "identity"), ["User ana@example.com: Unstated None None"]);
    for groups in ["name,directGroup\nadmins,\n", r#"{"name":"admins"}"#] {
        assert_eq!(listed(&load(&[groups]), "identity"), ["Group admins: Unstated None None"]);
    }
    assert!(refusal("name\norders\n").cause.contains("does not show"));
}

#[test]
fn roles_on_a_group_name_it_by_id() {
    let rules = r#"{"name":"accounts/a/groups/7/ruleSets/default","grant_rules":[{"role":"roles/group.manager","principals":["users/ben"]}]}"#;
    let snapshot = load(&[GROUPS, rules]);
    let roles: Vec<_> =
        snapshot.delegations.iter().map(|role| (&snapshot[role.holder], &snapshot[role.target])).collect();
    assert_eq!(roles, [("ben", "team")]);
}

#[test]
fn a_no_break_space_in_a_pasted_name_is_a_space() {
    let snapshot = load(&["grantee,catalog_name,privilege_type\naccount\u{a0}users,shop,USE\u{a0}CATALOG\n"]);
    assert_eq!(listed(&snapshot, "grant"), ["shop: account users USE_CATALOG Stated"]);
}
