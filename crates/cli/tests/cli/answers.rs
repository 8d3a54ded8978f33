use std::{collections::BTreeSet, fs};

use crate::{Record, records, refusal, rows, sample, stdout};

fn pairs(rows: Vec<Record>) -> BTreeSet<[String; 2]> {
    rows.into_iter().map(|row| [row["principal"].clone(), row["object"].clone()]).collect()
}

const READERS: [&str; 8] =
    ["--action", "read", "--route", "direct", "--verdict", "allowed", "--principal-type", "user"];

#[test]
fn the_sample_estate_gives_exactly_its_readers() {
    let expected = pairs(records(&fs::read_to_string(sample("estate-answers/readers.csv")).unwrap()));
    let estate = sample("estate");
    assert_eq!(pairs(rows(&[&["access", "--from", &estate], &READERS[..]].concat())), expected);
    let by_catalog = ["events_0", "ORDERS_1"]
        .map(|catalog| rows(&[&["who-can", catalog, "--from", &estate], &READERS[..]].concat()));
    assert_eq!(pairs(by_catalog.concat()), expected);
    assert!(rows(&["access", "--from", &estate, "--verdict", "unknown"]).is_empty());
}

#[test]
fn table_grants_alone_are_unknown_and_say_what_is_missing() {
    let found = rows(&["access", "--from", &sample("estate/table_privileges.csv"), "--action", "read"]);
    assert!(!found.is_empty());
    assert!(found.iter().all(|row| row["verdict"] == "unknown" && row["via"].contains("not loaded")));
}

#[test]
fn a_denial_blocks_one_table_of_a_per_user_frame() {
    let files = ["spark/df_final.pandas.csv", "spark/users_in_groups.pandas.csv"].map(sample);
    let from = ["--from", &files[0], "--from", &files[1]];
    let found =
        rows(&[&["what-can", "Ana.Silva@example.com", "--action", "read", "--route", "direct"], &from[..]].concat());
    let verdict = |table: &str| found.iter().find(|row| row["object"].ends_with(table)).map(|row| &*row["verdict"]);
    assert_eq!(
        [verdict("sales.orders"), verdict("sales.customers"), verdict("hr.orders")],
        [Some("allowed"), Some("blocked"), None]
    );
    assert!(
        stdout(&[&["explain", "ana.silva", "sales.customers"], &from[..]].concat()).contains("DENY SELECT on table")
    );
}

#[test]
fn an_empty_cell_is_explained() {
    let text = stdout(&["explain", "ana@example.com", "people.payroll.bonuses", "--demo"]);
    assert!(text.contains("no access") && text.contains("does not hold USE CATALOG on catalog people"), "{text}");
}

#[test]
fn an_unknown_name_is_an_error_and_not_no_access() {
    assert!(refusal(&["who-can", "shop.silver.customer", "--demo"]).contains("shop.silver.customers"));
    assert!(refusal(&["what-can", "nobody@example.com", "--demo"]).contains("nothing is known"));
    assert!(refusal(&["who-can", "orders", "--demo"]).contains("more than one"));
}
