use std::collections::BTreeSet;

use calamine::Reader;
use grantmap_engine::Filter;
use grantmap_import::{Input, Options, import};
use grantmap_model::AttributeKey;
use grantmap_pack::{Naming, file};
use grantmap_review::{Pseudonyms, Scope};

use crate::{Estate, bytes, checked, decoded, sheet, summary, workbook};

#[test]
fn a_scoped_workbook_has_the_whole_estates_answers() {
    let mut demo = Estate::demo();
    let pack = demo.pack(&["shop.silver.customers"], Naming::Real);
    let first = ["Summary", "Completeness", "Access", "Privileged", "Findings", "Changes"];
    assert_eq!(workbook(&pack).sheet_names()[..6], first);

    let table = demo.engine.find_object("shop.silver.customers").unwrap();
    let everything = Filter::default();
    let wanted = demo.engine.answers_sheet(demo.engine.who_can(table, &everything));
    let wanted = wanted.rows.map(|row| row[..6].join(" ")).collect();
    let rows = sheet(&pack, "Access").into_iter().filter(|row| row["object"] == "shop.silver.customers");
    let listed: BTreeSet<_> =
        rows.map(|row| grantmap_engine::ANSWER_HEADER.map(|name| &*row[name])[..6].join(" ")).collect();
    assert_eq!(listed, wanted);
    assert!(listed.iter().any(|row| row.ends_with("read view allowed")));

    assert!(summary(&pack, "Snapshot signed").ends_with("the snapshot that this pack was made from"));
    assert!(summary(&pack, "Pack made").starts_with("2027-01-04 11:00:00 UTC"));
    assert!(
        sheet(&pack, "Decisions").iter().any(|row| row["on"] == "shop.silver.customers" && row["status"] == "keep")
    );
    assert!(
        sheet(&pack, "Findings").iter().all(|row| !row["object"].contains("outside_") || row["rule"] == "open-mount")
    );
    // The mask that this column goes around is in a view elsewhere.
    let lost = summary(&pack, "Also open, on facts outside the scope");
    assert_eq!(lost, "Sensitive column readable raw: shop.silver.customers.email");
    assert!(checked(&pack).has_passed(), "{:?}", checked(&pack));
}

#[test]
fn no_byte_of_a_scoped_pack_is_about_another_object() {
    let mut demo = Estate::demo();
    for scope in ["shop.gold", "people", "hive_metastore"] {
        let text = decoded(&demo.pack(&[scope], Naming::Real).zip().unwrap());
        let words: BTreeSet<&str> = text.split(|char: char| !char.is_alphanumeric() && !"_-".contains(char)).collect();
        let (snapshot, root) = (demo.engine.snapshot(), demo.engine.find_object(scope).unwrap());
        let (own, others): (Vec<_>, Vec<_>) = snapshot
            .object_ids()
            .partition(|&id| snapshot.subtree(root).contains(&id.0) || snapshot.lineal(root).any(|it| it == id));
        let said = |&id: &grantmap_model::ObjectId| {
            let columns = snapshot[id].columns.iter().flat_map(|column| [column.name, column.comment]);
            let keys =
                [AttributeKey::Comment, AttributeKey::Definition, AttributeKey::DisplayName, AttributeKey::Location];
            columns
                .chain(keys.map(|key| snapshot[id].attribute(key)))
                .chain([snapshot[id].name])
                .map(|it| &snapshot[it])
                .collect::<Vec<_>>()
        };
        let principals =
            demo.engine.principals().iter().flat_map(|it| [&snapshot[it.name], &snapshot[it.display_name]]);
        let own_text = own.iter().flat_map(said).chain(principals).collect::<Vec<_>>().join("\n");
        // The mount says where the Hive tables' own files are.
        let is_own = |name: &str| name == "hive_metastore" || (name == "/mnt/archive" && own_text.contains(name));
        for id in others.into_iter().filter(|&id| !is_own(&snapshot.full_name(id))) {
            let name = snapshot.full_name(id);
            let starts_a_word = |(at, _): (usize, &str)| !text[..at].ends_with('_');
            assert!(!name.contains('.') || !text.match_indices(&name).any(starts_a_word), "{scope} tells of {name}");
            // A plain word may also be English, or a header.
            for told in said(&id).into_iter().filter(|it| it.contains([' ', '_', '-', '/']) && !own_text.contains(it)) {
                let is_there = if told.contains([' ', '/']) { text.contains(told) } else { words.contains(told) };
                let is_a_header = ["display_name", "last_day", "first_day", "started_at", "decided_at"].contains(&told);
                assert!(!is_there || is_a_header, "{scope} tells “{told}” of {name}");
            }
        }
    }
}

#[test]
fn a_policy_keeps_the_rules_about_the_scope() {
    let pack = Estate::demo().pack(&["people.payroll"], Naming::Real);
    let policy = str::from_utf8(bytes(&pack, file::POLICY)).unwrap();
    assert!(policy.contains("Pay is for payroll and audit") && policy.contains("on-call rota"), "{policy}");
    assert!(!policy.contains("bank details") && !policy.contains("migration"), "{policy}");
    assert!(summary(&pack, "Exclusions").contains("not checked for 3 rules of the policy"));
}

#[test]
fn pseudonyms_leave_no_name_anywhere() {
    let mut demo = Estate::demo();
    let pack = demo.pack(&["shop.gold"], Naming::Hide(Pseudonyms::new("key").into()));
    let (text, snapshot) = (decoded(&pack.zip().unwrap()), demo.engine.snapshot());
    for person in demo.engine.principals().iter().filter(|it| snapshot[it.name].contains('@')) {
        for name in [&snapshot[person.name], &snapshot[person.display_name]].into_iter().filter(|name| !name.is_empty())
        {
            let is_whole = |(at, _): (usize, &str)| !text[..at].ends_with(char::is_alphanumeric);
            assert!(!text.match_indices(name).any(is_whole), "{name}");
        }
    }
    assert!(!text.contains("An Auditor"));
    assert!(sheet(&pack, "Decisions")[0].contains_key("risk"), "the review is still of this snapshot");
}

#[test]
fn too_many_answers_are_rolled_up_and_the_summary_says_so() {
    let members: String = (0..700).map(|user| format!("staff,user{user}@example.com\n")).collect();
    let tables: String = (0..300).map(|table| format!("CREATE TABLE a.b.t{table} (x INT);")).collect();
    let script = format!(
        "{tables} CREATE VIEW a.b.v AS SELECT x FROM a.b.t0; GRANT USE CATALOG, USE SCHEMA, SELECT ON CATALOG a TO staff;"
    );
    let mut estate =
        Estate::of(vec![("members.csv", format!("group,member\n{members}").into()), ("a.sql", script.into())]);
    let pack = estate.pack(&[], Naming::Real);
    assert!(summary(&pack, "Access").starts_with("301 rows. Rolled up"));
    assert!(summary(&pack, "Changes").starts_with("No earlier snapshot"));
    let first = &sheet(&pack, "Access")[0];
    assert_eq!([&first["object"], &first["can_read"], &first["other_routes"]], ["a.b.t0", "700", "view: 1 view"]);
}

#[test]
fn markup_in_names_stays_text_in_the_report() {
    let script = "CREATE TABLE a.b.`<script>alert(1)</script>` (x INT); GRANT ALL PRIVILEGES ON a.b.`<script>alert(1)</script>` TO `<img src=x>`;";
    let pack = Estate::of(vec![("<b>.sql", script.into())]).pack(&[], Naming::Real);
    let report = str::from_utf8(bytes(&pack, file::REPORT)).unwrap();
    assert!(
        report.contains("&lt;script&gt;") && ["<script", "<img", "<b>"].iter().all(|markup| !report.contains(markup))
    );
}

#[test]
fn a_collection_says_who_asked_what_and_what_was_refused() {
    let collection = r#"{"grantmap_collection":1,"asked":"SHOW GRANTS ON CATALOG {}","workspace":"prod","collected_by":"ana@example.com","rights":["metastore admin"],"collected_at":"2027-01-03T08:00:00+01:00"}
{"problem":"The grants of merger were refused.","covers":[{"kind":"catalog","name":"merger","topics":["catalog_grants"],"extent":"refused"}]}"#;
    let script = "CREATE TABLE shop.gold.sales (x INT);";
    let mut estate = Estate::of(vec![("grants.jsonl", collection.into()), ("a.sql", script.into())]);
    let pack = estate.pack(&[], Naming::Real);
    assert!(summary(&pack, "Collected by").starts_with("ana@example.com"));
    assert!(summary(&pack, "With the rights of").starts_with("metastore admin"));
    assert_eq!(summary(&pack, "Collected at"), "2027-01-03 07:00:00 UTC");
    let rows = sheet(&pack, "Completeness");
    let named = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap();
    assert_eq!(named("prod: SHOW GRANTS ON CATALOG {}")["detail"], "The grants of merger were refused.");
    assert_eq!((named("grants.jsonl")["sha256"].len(), &*named("Catalog grants")["state"]), (64, "refused"));

    let text = decoded(&estate.pack(&["shop"], Naming::Real).zip().unwrap());
    assert!(text.contains("were refused") && !text.contains("merger"));
}

#[test]
fn a_pack_says_what_was_reviewed_and_who_has_left_and_is_not_read_as_exports() {
    let mut demo = Estate::demo();
    demo.review = demo.review.unwrap().within(&Scope(vec!["shop.gold".to_owned()]));
    let pack = demo.pack(&[], Naming::Real);
    assert_eq!([summary(&pack, "Reviewed"), summary(&pack, "Objects reviewed")], ["Only shop.gold", "shop.gold"]);
    let report = String::from_utf8_lossy(bytes(&pack, file::REPORT));
    assert!(report.split_once("Leavers with access").unwrap().1.contains("owen.hughes@example.com"));

    let refusal = import([Input::from_bytes("p.zip", pack.zip().unwrap())], &Options::default()).unwrap_err();
    assert!(refusal.to_string().contains("part of an evidence pack"), "{refusal}");
}
