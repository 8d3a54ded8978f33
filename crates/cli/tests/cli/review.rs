use crate::{folder, path, records, refusal, rows, run, sample};

const SIGNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/tests/fixtures/v1.review.json");

#[test]
fn leavers_are_listed_and_an_unclear_date_is_asked_about() {
    let output = run(&["leavers", "--demo", "--format", "csv"]);
    let first = &records(&String::from_utf8(output.stdout).unwrap())[0];
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        [&first["principal"], &first["standing"], &first["used_after_last_day"]],
        ["owen.hughes@example.com", "left", "yes"]
    );

    let files = folder(&[("hr.csv", "Email;Last day\nnobody@example.com;03/04/2026\n")]);
    let arguments = ["leavers", "--from", &sample("estate"), "--from", &path(&files, "hr.csv")];
    assert!(
        refusal(&arguments)
            .contains("hr.csv, row 2: 03/04/2026 may be 3 April 2026 or 4 March 2026. Answer with --dates")
    );
    assert_eq!(rows(&[&arguments[..], &["--dates", "day-first"]].concat()), []);
    assert!(refusal(&arguments[..3]).contains("no HR roster"));
}

#[test]
fn a_scopes_items_are_listed_riskiest_first() {
    let items = rows(&["review", "--demo", "--scope", "people.payroll"]);
    assert_eq!([&items[0]["risk"], &items[0]["status"]], ["high", "undecided"]);
    assert!(items.iter().any(|it| it["principal"] == "tom.becker@example.com"
        && it["on"] == "people.payroll"
        && it["flags"].contains("deactivated")));
    assert!(items.iter().all(|it| !it["on"].starts_with("shop")));
}

#[test]
fn a_revocation_gives_sql_until_it_is_done() {
    let grant =
        "grantee,table_catalog,table_schema,table_name,privilege_type\ncy@example.com,shop,sales,returns,SELECT\n";
    let files = folder(&[("before.csv", grant), ("other.json", "{}")]);
    let before = ["review", SIGNED, "--from", &path(&files, "before.csv"), "--list"];
    let sql = crate::stdout(&[&before[..], &["sql", "-o", &path(&files, "merged.json")]].concat());
    assert!(sql.ends_with("REVOKE SELECT ON TABLE `shop`.`sales`.`returns` FROM `cy@example.com`;\n"), "{sql}");
    assert_eq!(std::fs::read(path(&files, "merged.json")).unwrap(), std::fs::read(SIGNED).unwrap());

    let open = run(&[&before[..], &["follow-up", "--format", "csv"]].concat());
    assert_eq!(
        (open.status.code(), &*records(&String::from_utf8(open.stdout).unwrap())[0]["outcome"]),
        (Some(1), "still_open")
    );
    assert_eq!(rows(&["review", SIGNED, "--demo", "--list", "follow-up"])[0]["outcome"], "done");
    assert!(refusal(&["review", &path(&files, "other.json"), "--demo"]).contains("not a Grantmap review file"));
}
