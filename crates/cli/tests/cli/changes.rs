//! `diff`, `what-if` and `--with`.

use std::fs;

use crate::{folder, path, records, refusal, rows, run, sample, stdout};

#[test]
fn diff_exits_with_one_only_if_something_differs() {
    let estate = sample("estate");
    assert_eq!(rows(&["diff", &estate, &estate]), []);
    let output = run(&["diff", "--demo", "--format", "csv", "--change", "lost"]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text.starts_with("change,principal,principal_type,object,action,route,verdict,via,"));
    assert!(records(&text).iter().any(|row| row["cause"] == "tom.becker@example.com was deactivated"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("coverage differs: "));
}

#[test]
fn a_proposal_given_to_with_does_what_it_says_and_its_undo_takes_it_back() {
    let (files, person) = (folder(&[]), "owen.hughes@example.com");
    let (change, undo) = (path(&files, "change.sql"), path(&files, "undo.sql"));
    fs::write(&change, stdout(&["what-if", "--give", person, "shop.silver.customers", "--undo", &undo, "--demo"]))
        .unwrap();
    let verdict = |scripts: &[&str]| {
        let asked = ["explain", person, "shop.silver.customers", "--action", "read", "--demo"];
        rows(&[&asked, scripts].concat())[0]["verdict"].clone()
    };
    assert_eq!(verdict(&["--with", &change]), "allowed");
    assert_eq!(verdict(&["--with", &change, "--with", &undo]), "blocked");
    let gained = rows(&["what-if", "--with", &change, "--demo"]);
    assert_eq!(gained.iter().map(|row| [&*row["change"], &row["principal"]]).collect::<Vec<_>>(), [["gained", person]]);
}

#[test]
fn a_statement_that_is_not_understood_is_an_error_with_its_line() {
    let files = folder(&[("change.sql", "SELECT 1;\nREVOK SELECT ON CATALOG shop FROM x;")]);
    for command in ["grants", "what-if"] {
        assert!(refusal(&[command, "--demo", "--with", &path(&files, "change.sql")]).contains("change.sql, line 2"));
    }
}
