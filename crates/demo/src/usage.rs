//! When people last used each table, as a summary of the audit log would list it.

use crate::{
    File,
    company::{
        grants::UNITY_GRANTS,
        people::{self, DEACTIVATED, GROUPS, login},
        unity::{SCHEMAS, VIEWS},
    },
    sheet::Sheet,
};

/// Grants that nobody has used since the spring.
const IDLE: &[(&str, &str)] = &[("people.core", "internal-audit"), ("shop.silver.returns", "customer-support")];
/// Accounts that have done nothing since then.
const DORMANT: &[&str] = &["ren.takahashi", "yui.tanaka", "crm-sync"];
/// Grants that do not work, so that no use can be recorded.
const BLOCKED: &[(&str, &str)] = &[
    ("shop.silver.customers", "growth-marketing"),
    ("finance.reporting", "amer-analysts"),
    ("logistics.partners.supplier_audits", "blazej.krol"),
];

pub fn file() -> File {
    let people = people::everyone();
    let tables =
        SCHEMAS.iter().flat_map(|schema| schema.tables().map(|table| format!("{}.{}", schema.name, table.name)));
    let tables: Vec<_> = tables.chain(VIEWS.iter().map(|view| view.name.to_owned())).collect();
    let mut sheet = Sheet::new("last_use.csv", "principal,table_full_name,last_used");
    let mut turn = 0;
    for &(object, holder, privileges) in UNITY_GRANTS {
        let is_for_tables = ["SELECT", "MODIFY", "ALL_PRIVILEGES"].iter().any(|name| privileges.contains(name));
        let inside: Vec<_> =
            tables.iter().filter(|table| format!("{table}.").starts_with(&format!("{object}."))).collect();
        if !is_for_tables || inside.is_empty() || BLOCKED.contains(&(object, holder)) {
            continue;
        }
        for user in members(holder, &people) {
            turn += 1;
            let is_old = IDLE.contains(&(object, holder)) || DORMANT.contains(&user) || DEACTIVATED.contains(&user);
            let day = format!("2026-{:02}-{:02}", if is_old { 3 + turn % 3 } else { 10 + turn % 3 }, 1 + turn % 28);
            sheet.row(&[&[&login(user), inside[turn % inside.len()], &day]]);
        }
    }
    sheet.finish()
}

/// The people and service principals that a name stands for. Of everyone, the first few will do.
fn members<'a>(name: &'a str, people: &'a [people::Person]) -> Vec<&'a str> {
    if let Some((_, inner)) = GROUPS.iter().find(|(group, _)| *group == name) {
        return inner.split_whitespace().flat_map(|member| members(member, people)).collect();
    }
    let is_meant = |&(at, person): &(usize, &people::Person)| {
        person.team == name || person.handle == name || (name == "account users" && at < 5)
    };
    let services = people::SERVICE_PRINCIPALS.iter().map(|service| service.0).filter(|&service| service == name);
    people.iter().enumerate().filter(is_meant).map(|(_, person)| &*person.handle).chain(services).collect()
}
