//! The same company a quarter earlier, as edits to today's exports.

use serde_json::Value;

use crate::File;

/// Rows that were not there yet: file, and what each row holds.
const NOT_YET: &[(&str, &str)] = &[
    ("schema_privileges.csv", "victor.moreau@example.com,shop,silver,"),
    ("schema_privileges.csv", "contractors,science,scratch,"),
    ("catalog_privileges.csv", "mateo.alvarez@example.com,people,"),
    ("table_privileges.csv", "account users,marketing,audiences,newsletter_subscribers,"),
    ("table_privileges.csv", "yui.tanaka@example.com,shop,gold,sales_daily,"),
    ("column_masks.csv", "employees,pesel,"),
    ("tables.csv", "science,scratch,customers_copy,"),
    ("columns.csv", "science,scratch,customers_copy,"),
    ("column_tags.csv", "science,scratch,customers_copy,"),
    ("last_use.csv", "customers_copy"),
    ("columns.csv", "people,core,employees,pesel,"),
    ("column_tags.csv", "people,core,employees,pesel,"),
];

/// Rows that have gone since.
const GONE: &[(&str, &str)] = &[
    ("table_privileges.csv", "priya.raman@example.com,brand-marketing,marketing,audiences,leads,MODIFY,NO,NONE"),
    ("schema_privileges.csv", "priya.raman@example.com,customer-support,shop,gold,USE_SCHEMA,NO,NONE"),
    ("schema_privileges.csv", "priya.raman@example.com,customer-support,shop,gold,SELECT,NO,NONE"),
    ("columns.csv", "shop,silver,customers,fax_number,99,YES,string,,"),
];

/// File, what the row holds, today's text in it, and the earlier text.
const REWORDED: &[(&str, &str, &str, &str)] = &[
    ("tables.csv", "marketing,audiences,leads,", "owen.hughes@example.com", "marketing"),
    ("columns.csv", "shop,silver,orders,order_id,", "bigint", "int"),
];

/// Who has moved since: today's group, the member, and the group that it was in instead, if any.
const MOVED: &[(&str, &str, &str)] =
    &[("pii_readers", "Łucja Wójcik", ""), ("data-scientists", "Noor Haddad", "financial-planning")];

const THEN_ACTIVE: &str = "tom.becker@example.com";
const NOT_EXPORTED: &str = "mounts.csv";

pub fn files(today: Vec<File>) -> Vec<File> {
    let earlier = |(name, bytes): File| match name {
        "scim_groups.json" => (name, edit_resources(&bytes, move_back)),
        "scim_users.json" => (name, edit_resources(&bytes, reactivate)),
        _ if name.ends_with(".csv") => (name, edit_rows(name, &String::from_utf8_lossy(&bytes))),
        _ => (name, bytes),
    };
    today.into_iter().filter(|(name, _)| *name != NOT_EXPORTED).map(earlier).collect()
}

fn edit_rows(file: &str, text: &str) -> Vec<u8> {
    let kept = text.lines().filter(|row| !NOT_YET.iter().any(|&(name, part)| name == file && row.contains(part)));
    let reworded = kept.map(|row| match REWORDED.iter().find(|edit| edit.0 == file && row.contains(edit.1)) {
        Some(&(.., today, earlier)) => row.replace(today, earlier),
        None => row.to_owned(),
    });
    let gone = GONE.iter().filter(|(name, _)| *name == file).map(|&(_, row)| row.to_owned());
    reworded.chain(gone).flat_map(|row| (row + "\n").into_bytes()).collect()
}

fn edit_resources(json: &[u8], edit: fn(&mut [Value])) -> Vec<u8> {
    let mut reply: Value = serde_json::from_slice(json).unwrap_or_default();
    reply["Resources"].as_array_mut().into_iter().for_each(|resources| edit(resources));
    format!("{reply:#}\n").into_bytes()
}

fn reactivate(users: &mut [Value]) {
    users.iter_mut().filter(|user| user["userName"] == THEN_ACTIVE).for_each(|user| user["active"] = true.into());
}

fn move_back(groups: &mut [Value]) {
    for &(today, member, earlier) in MOVED {
        let leaving = members(groups, today).map(|all| all.extract_if(.., |it| it["display"] == member).collect());
        let leaving: Vec<Value> = leaving.unwrap_or_default();
        if let Some(all) = members(groups, earlier) {
            all.extend(leaving);
        }
    }
}

fn members<'a>(groups: &'a mut [Value], name: &str) -> Option<&'a mut Vec<Value>> {
    groups.iter_mut().find(|group| group["displayName"] == name)?["members"].as_array_mut()
}
