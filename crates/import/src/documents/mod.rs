//! What the JSON of APIs and tools means. A reader takes one item, which may stand alone, in an array, or in the
//! list of a reply.

mod cloud_roles;
pub mod collected;
mod compute;
mod described;
mod governance;
mod permissions;
mod scim;
mod securables;
mod terraform;
mod workspace_permissions;

use serde_json::Value;

use crate::{
    error::Fault,
    facts::{Facts, Outcome, Skip},
    formats::Json,
};
pub use described::table as described_table;

/// The first reader that fits a value reads it.
const READERS: &[&Reader] = &[
    &terraform::STATE,
    &scim::LIST,
    &scim::RESOURCE,
    &permissions::GRANTS,
    &permissions::RULE_SET,
    &workspace_permissions::ACCESS_CONTROL,
    &workspace_permissions::SECRET_ACLS,
    &workspace_permissions::SECRET_SCOPE,
    &compute::JOB,
    &compute::PIPELINE,
    &compute::CLUSTER,
    &compute::WAREHOUSE,
    &compute::WAREHOUSE_SETTINGS,
    &compute::INSTANCE_PROFILE,
    &cloud_roles::AZURE,
    &described::TABLE,
    &governance::POLICY,
    &governance::BINDINGS,
    &governance::TAG,
    &governance::LINEAGE,
    &securables::METASTORE,
    &securables::ASSIGNMENT,
    &securables::TABLE,
    &securables::VOLUME,
    &securables::FUNCTION,
    &securables::MODEL,
    &securables::SCHEMA,
    &securables::CATALOG,
    &securables::EXTERNAL_LOCATION,
    &securables::CREDENTIAL,
    &securables::CONNECTION,
    &securables::RECIPIENT,
    &securables::SHARE,
];

pub struct Reader {
    title: &'static str,
    /// The keys under which a reply lists such items.
    lists: &'static [&'static str],
    fits: fn(&Value) -> bool,
    /// Counts the rows that it uses and skips.
    read: fn(Item, &mut Facts),
}

#[derive(Clone, Copy)]
struct Item<'a> {
    value: &'a Value,
    /// It is in a list, which speaks for the item's container.
    is_listed: bool,
    /// Others stand before or after it in the file.
    is_one_of_many: bool,
}

/// The reader for a value, and the list in it if it is a reply that holds one.
fn reader_for(value: &Value) -> Option<(&'static Reader, Option<&[Value]>)> {
    READERS.iter().find_map(|&reader| {
        if (reader.fits)(value) {
            return Some((reader, None));
        }
        let is_reply = value.as_object()?.keys().filter(|key| !key.ends_with("page_token")).count() <= 2;
        let items = reader.lists.iter().find_map(|&key| value[key].as_array()).filter(|_| is_reply)?;
        items.iter().all(|item| item["name"].is_string() || (reader.fits)(item)).then_some((reader, Some(&items[..])))
    })
}

pub fn is_known(first: &Value) -> Result<bool, Fault> {
    if let Some(code) = first["error_code"].as_str() {
        let code: String = code.chars().filter(|char| char.is_ascii_uppercase() || *char == '_').take(60).collect();
        return Err(Fault::new(
            format!("It is an API's error reply ({code}), not data."),
            "Repeat the call with the rights that it needs.",
        ));
    }
    Ok(reader_for(first).is_some())
}

/// Reads the first value, which was peeked at, and all that follow.
pub fn read(first: Value, json: &mut Json, facts: &mut Facts) -> Result<(), Fault> {
    let mut titles = Vec::new();
    let mut next = Some((first, json.take_first()));
    while let Some((value, line)) = next {
        next = json.next_value()?;
        facts.origin.1 = line;
        let is_one_of_many = json.is_list() || next.is_some() || !titles.is_empty();
        let Some((reader, items)) = reader_for(&value) else {
            let is_empty = value.as_object().is_some_and(|object| object.is_empty());
            facts.count(Err(if is_empty {
                Skip::Needless("an empty reply")
            } else {
                Skip::Lost("JSON of no known shape")
            }));
            continue;
        };
        if next.is_none() && !text(&value, "next_page_token").is_empty() {
            facts.partial("It is one page of a longer reply.");
        }
        match items {
            Some(items) => items
                .iter()
                .for_each(|value| (reader.read)(Item { value, is_listed: true, is_one_of_many: true }, facts)),
            None => (reader.read)(Item { value: &value, is_listed: json.is_list(), is_one_of_many }, facts),
        }
        if !titles.contains(&reader.title) {
            titles.push(reader.title);
        }
    }
    facts.source().recipe = titles.join(", ");
    Ok(())
}

/// Counts an item as one row.
fn as_row(facts: &mut Facts, read: impl FnOnce(&mut Facts) -> Outcome) {
    let outcome = read(facts);
    facts.count(outcome);
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().map_or("", str::trim)
}

fn first_text<'a>(value: &'a Value, keys: &[&str]) -> &'a str {
    keys.iter().map(|key| text(value, key)).find(|found| !found.is_empty()).unwrap_or_default()
}

fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn texts<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    items(value, key).iter().filter_map(Value::as_str)
}

/// Ids come as strings and as numbers.
fn id_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

fn has_any(value: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|&key| value.get(key).is_some())
}
