//! Many files at once: order, clutter, mappings and saved snapshots.
#![allow(clippy::unwrap_used)]

use grantmap_import::{Input, Mapping, NOT_USED, Options, import, recipes, save};
use grantmap_model::Snapshot;

use crate::support::*;

fn saved(snapshot: &Snapshot, gzip: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    save(snapshot, &mut bytes, gzip).unwrap();
    bytes
}

#[test]
fn any_order_gives_the_same_bytes() {
    let pasted = ["catalog\naa\n", "catalog\nbb\n"].map(|text| Input::from_bytes("pasted", text));
    let mut inputs = [samples("estate"), samples("spark"), pasted.into()].concat();
    let first = saved(&load_inputs(inputs.clone()).snapshot, true);
    inputs.reverse();
    assert!(saved(&load_inputs(inputs).snapshot, true) == first);
}

#[test]
fn a_snapshot_comes_back_as_it_was_and_takes_more_files() {
    let estate = load_inputs(samples("estate")).snapshot;
    let together = facts(&load_inputs([samples("estate"), samples("spark")].concat()).snapshot);
    for (name, gzip) in [("a.json", false), ("z.json.gz", true)] {
        let file = vec![Input::from_bytes(name, saved(&estate, gzip))];
        assert!(saved(&load_inputs(file.clone()).snapshot, false) == saved(&estate, false));
        assert_eq!(facts(&load_inputs([file, samples("spark")].concat()).snapshot), together);
    }
}

#[test]
fn clutter_is_passed_over_and_unrelated_files_are_listed() {
    let files: [(&str, &[u8]); 6] = [
        ("out/catalogs.csv", b"catalog\nshop\n"),
        ("out/_SUCCESS", b""),
        ("out/.git/config", b"[core]"),
        ("__MACOSX/out/x", b"\0"),
        ("out/README.md", b"# Exports\n\"Made\" on Monday."),
        ("out/logo.png", b"\x89PNG\0"),
    ];
    let loose = files.map(|(name, bytes)| Input::from_bytes(name, bytes)).into();
    for inputs in [loose, vec![Input::from_bytes("all.zip", zip(&files))]] {
        let sources = load_inputs(inputs).snapshot.sources;
        assert_eq!(sources.iter().map(|source| &*source.recipe).collect::<Vec<_>>(), ["catalogs", NOT_USED, NOT_USED]);
    }
}

#[test]
fn every_bad_file_is_reported() {
    let files = [("in/a.csv", "x,y\n1,2\n"), ("in/b.csv", "catalog\nshop\n"), ("in/c.json", "{\"catalog\":")];
    let error = import(files.map(|(name, text)| Input::from_bytes(name, text)), &Options::default()).unwrap_err();
    assert_eq!(error.problems.iter().map(|problem| &*problem.file).collect::<Vec<_>>(), ["in/a.csv", "in/c.json"]);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let input = Input::new("huge.csv", 3_000_000_000, || Err::<std::io::Empty, _>(std::io::ErrorKind::Other.into()));
    assert!(import([input], &Options::default()).unwrap_err().to_string().contains("over the limit of 2 GB"));
}

#[test]
fn an_unknown_table_can_be_mapped() {
    let text = "Who has what\nwho,may,catalog,db,tbl\nana@example.com,select,shop,gold,orders\n";
    let table = refusal(text).table.unwrap();
    assert_eq!(table.header, ["who", "may", "catalog", "db", "tbl"]);
    assert_eq!(table.rows.len(), 1);

    let recipe = recipes().into_iter().find(|recipe| recipe.title == "table privileges").unwrap().id;
    let columns = [("principal", "who"), ("privilege", "may"), ("table", "tbl")]
        .map(|(field, column)| (field.into(), column.into()));
    let options = Options {
        mappings: vec![Mapping { file: "file0".into(), recipe, columns: columns.into() }],
        ..Options::default()
    };
    assert_eq!(
        listed(&load_with(&[text], &options).snapshot, "grant"),
        ["shop.gold.orders: ana@example.com SELECT LevelUnknown"]
    );
}

#[test]
fn a_table_is_not_taken_for_one_that_it_only_resembles() {
    let headers = [
        "grantee,privilege_type,catalog_name,schema_name,tbl",
        "constraint_name,table_catalog,table_schema,table_name,constraint_type",
        "constraint_name,table_catalog,table_schema,table_name,column_name,ordinal_position",
        "principal,object,action,route,verdict",
    ];
    for header in headers {
        assert!(refusal(format!("{header}\n")).table.is_some(), "{header}");
    }
}
