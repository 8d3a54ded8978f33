//! The workspace's SCIM replies.

use serde_json::{Value, json};

use crate::{
    File,
    company::people::{self, ACCOUNT_ADMIN, DEACTIVATED, GROUPS, Person, SERVICE_PRINCIPALS, TEAMS},
};

const FIRST_USER_ID: usize = 410_000;
const FIRST_SERVICE_ID: usize = 520_000;
const FIRST_GROUP_ID: usize = 630_000;

pub fn files() -> Vec<File> {
    let people = people::everyone();
    vec![
        ("scim_users.json", list(people.iter().zip(FIRST_USER_ID..).map(user).collect())),
        ("scim_service_principals.json", list(service_principals())),
        ("scim_groups.json", list(groups(&people))),
    ]
}

fn list(resources: Vec<Value>) -> Vec<u8> {
    let reply = json!({
        "schemas": ["urn:ietf:params:scim:api:messages:2.0:ListResponse"],
        "totalResults": resources.len(),
        "startIndex": 1,
        "itemsPerPage": resources.len(),
        "Resources": resources,
    });
    format!("{reply:#}\n").into_bytes()
}

fn user((person, id): (&Person, usize)) -> Value {
    let mut user = json!({
        "id": id.to_string(),
        "userName": people::login(&person.handle),
        "displayName": person.name,
        "emails": [{ "value": people::login(&person.handle), "primary": true }],
        "active": !DEACTIVATED.contains(&&*person.handle),
    });
    // The contractors were added by hand, not by the identity provider.
    if person.team != "contractors" {
        user["externalId"] = format!("idp-{id}").into();
    }
    if person.handle == ACCOUNT_ADMIN {
        user["roles"] = json!([{ "value": "account_admin" }]);
    }
    user
}

fn service_principals() -> Vec<Value> {
    let resource = |(&(name, application), id): (&(&str, &str), usize)| json!({ "id": id.to_string(), "applicationId": application, "displayName": name, "active": true });
    SERVICE_PRINCIPALS.iter().zip(FIRST_SERVICE_ID..).map(resource).collect()
}

fn groups(people: &[Person]) -> Vec<Value> {
    let teams = TEAMS.iter().map(|&(team, _)| {
        (team, people.iter().filter(|person| person.team == team).map(|person| &*person.handle).collect())
    });
    let others = GROUPS.iter().map(|&(group, members)| (group, members.split_whitespace().collect()));
    let groups: Vec<(&str, Vec<&str>)> = teams.chain(others).collect();

    let member = |name: &&str| {
        let user = people.iter().position(|person| person.handle == *name);
        let service = SERVICE_PRINCIPALS.iter().position(|(service, _)| service == name);
        let group = groups.iter().position(|(group, _)| group == name);
        let (kind, id, display) = (user.map(|at| ("Users", FIRST_USER_ID + at, &*people[at].name)))
            .or(service.map(|at| ("ServicePrincipals", FIRST_SERVICE_ID + at, *name)))
            .or(group.map(|at| ("Groups", FIRST_GROUP_ID + at, *name)))?;
        Some(json!({ "value": id.to_string(), "display": display, "$ref": format!("{kind}/{id}") }))
    };
    let resource = |((name, members), id): (&(&str, Vec<&str>), usize)| {
        let is_local = *name == "admins";
        let mut group = json!({
            "id": id.to_string(),
            "displayName": name,
            "meta": { "resourceType": if is_local { "WorkspaceGroup" } else { "Group" } },
            "members": members.iter().filter_map(member).collect::<Vec<_>>(),
        });
        if *name == "data-platform" {
            group["entitlements"] = json!([{ "value": "allow-cluster-create" }]);
        }
        if !is_local && *name != "contractors" {
            group["externalId"] = format!("idp-{id}").into();
        }
        group
    };
    groups.iter().zip(FIRST_GROUP_ID..).map(resource).collect()
}
