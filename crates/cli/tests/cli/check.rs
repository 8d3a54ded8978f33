//! `grantmap check`.

use serde_json::Value;

use crate::{Record, folder, path, records, refusal, run, sample};

/// The exit status, the rows, and what was said on stderr.
fn check(arguments: &[&str]) -> (i32, Vec<Record>, String) {
    let output = run(&[&["check", "--format", "csv", "--quiet"], arguments].concat());
    let [rows, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(rows.starts_with("rule,severity,principal,object,message,"), "{said}");
    (output.status.code().unwrap(), records(&rows), said)
}

/// The status, and the columns reported, after the shop's first scripts and any others.
fn raw_in_gold(steps: usize, more: &[&str]) -> (i32, Vec<String>) {
    let scripts =
        ["1-shop", "2-mailing-list", "3-set-mask", "4-break-mask"].map(|name| sample(&format!("shop/{name}.sql")));
    let from = scripts[..steps].iter().flat_map(|script| ["--from", script]);
    let (status, rows, _) =
        check(&from.chain(["--no-raw", "shop.gold"]).chain(more.iter().copied()).collect::<Vec<_>>());
    assert!(rows.iter().all(|row| row["rule"] == "raw-sensitive-column"), "{rows:?}");
    let mut columns: Vec<_> = rows.iter().map(|row| format!("{} {}", row["object"], row["certainty"])).collect();
    columns.sort();
    (status, columns)
}

#[test]
fn the_shop_passes_fails_passes_and_fails() {
    let [list, contacts] = ["mailing_list", "customer_contacts"].map(|view| format!("shop.gold.{view}.email certain"));
    assert_eq!(raw_in_gold(1, &[]), (0, vec![]));
    assert_eq!(raw_in_gold(2, &[]), (1, vec![list.clone()]));
    assert_eq!(raw_in_gold(3, &[]), (0, vec![]));
    assert_eq!(raw_in_gold(4, &[]), (1, vec![contacts, list]));
}

#[test]
fn an_exposure_that_cannot_be_judged_fails() {
    let files =
        folder(&[("9.sql", "CREATE VIEW shop.gold.odd AS SELECT mystery(email) AS x FROM shop.silver.customers;")]);
    assert_eq!(raw_in_gold(1, &["--from", &path(&files, "9.sql")]), (1, vec!["shop.gold.odd.x unknown".to_owned()]));
}

#[test]
fn an_exception_for_one_column_lapses_on_its_day() {
    let exception = "[[exception]]\nrule = 'raw-sensitive-column'\nobject = 'shop.gold.mailing_list.Email'\n\
        reason = 'Consent is on file'\nexpires = 2027-03-31";
    let files = folder(&[("policy.toml", exception)]);
    let policy = path(&files, "policy.toml");
    assert_eq!(raw_in_gold(2, &["--policy", &policy, "--today", "2027-03-31"]), (0, vec![]));
    assert_eq!(raw_in_gold(4, &["--policy", &policy, "--today", "2027-03-31"]).1.len(), 1);
    let [shop, list] = ["shop/1-shop.sql", "shop/2-mailing-list.sql"].map(sample);
    let arguments =
        ["--from", &shop, "--from", &list, "--no-raw", "gold", "--policy", &policy, "--today", "2027-04-01"];
    let (status, rows, _) = check(&arguments);
    assert_eq!((status, &*rows[0]["rule"], &*rows[1]["rule"]), (1, "raw-sensitive-column", "expired-exception"));
}

#[test]
fn the_policy_says_which_names_are_sensitive() {
    let files = folder(&[("policy.toml", "[sensitive]\nname_patterns = ['name']")]);
    let (status, columns) = raw_in_gold(1, &["--policy", &path(&files, "policy.toml")]);
    assert_eq!((status, columns), (1, vec!["shop.gold.customer_contacts.name certain".to_owned()]));
}

#[test]
fn the_threshold_decides_the_status_and_hides_nothing() {
    let (status, all, _) = check(&["--demo"]);
    let (lenient, same, _) = check(&["--demo", "--fail-on", "never"]);
    assert_eq!((status, lenient, &all), (1, 0, &same));
    assert!(all.iter().all(|row| row["status"] == "open"));
    assert_eq!(check(&["--demo", "--accepted"]).1.len(), all.len() + 2);
}

#[test]
fn missing_input_fails_or_is_named() {
    let (status, rows, said) = check(&["--from", &sample("estate/table_privileges.csv")]);
    assert_eq!(status, 1);
    assert!(rows.iter().any(|row| row["rule"] == "missing-input" && row["message"].contains("Catalog grants")));
    assert!(said.contains("not checked in full: unused-access"), "{said}");
}

#[test]
fn a_misspelt_schema_or_key_is_refused() {
    assert!(refusal(&["check", "--demo", "--no-raw", "shop.gol"]).contains("shop.gold"));
    let files = folder(&[("policy.toml", "unused_after_day = 30")]);
    assert!(refusal(&["check", "--demo", "--policy", &path(&files, "policy.toml")]).contains("unused_after_days"));
}

#[test]
fn sarif_points_at_the_row_and_suppresses_what_is_accepted() {
    let results = |arguments: &[&str]| {
        let output = run(&[&["check", "--format", "sarif"], arguments].concat());
        let log: Value = serde_json::from_slice(&output.stdout).unwrap();
        log["runs"][0]["results"].as_array().unwrap().clone()
    };
    let suppressed =
        results(&["--demo"]).into_iter().filter(|result| result["suppressions"][0]["status"] == "accepted");
    assert_eq!(suppressed.count(), 2);

    let grants = "grantee,catalog_name,privilege_type\nteam,shop,USE_CATALOG\nana@example.com,shop,MANAGE\n";
    let files = folder(&[("catalog privileges.csv", grants)]);
    let found = results(&["--from", &path(&files, "")]);
    let place = &found.iter().find(|result| result["ruleId"] == "manage-privilege").unwrap()["locations"][0]["physicalLocation"];
    assert!(place["artifactLocation"]["uri"].as_str().unwrap().ends_with("/catalog%20privileges.csv"));
    assert_eq!(place["region"]["startLine"], 3);
}
