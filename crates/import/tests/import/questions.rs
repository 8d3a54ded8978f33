//! Files that lack a catalog, schema or object.

use grantmap_import::{Imported, Missing, Options};
use grantmap_model::{Extent, Topic};

use crate::support::*;

const GRANTS: &str = "grantee,table_schema,table_name,privilege_type\nteam,gold,orders,SELECT\n";
const TAGS: &str = "table_name,column_name,tag_name,tag_value\norders,email,pii,yes\n";

fn with_tables(names: &[&str], other: &str) -> Imported {
    let rows: String = names.iter().map(|name| name.replace('.', ",") + "\n").collect();
    load_with(&[other, &format!("table_catalog,table_schema,table_name\n{rows}")], &Options::default())
}

#[test]
fn the_only_reading_that_fits_is_taken() {
    let imported = with_tables(&["dev.gold.other", "shop.gold.orders"], GRANTS);
    assert_eq!(imported.questions, []);
    assert_eq!(listed(&imported.snapshot, "grant"), ["shop.gold.orders: team SELECT LevelUnknown"]);
    assert_eq!(listed(&imported.snapshot, "object CATALOG"), ["dev", "shop"]);
    assert_eq!(
        listed(&with_tables(&["dev.gold.other", "shop.gold.orders"], TAGS).snapshot, "tag"),
        ["shop.gold.orders(email): pii=yes"]
    );
}

#[test]
fn of_two_readings_neither_is_guessed() {
    let imported = with_tables(&["dev.gold.orders", "shop.gold.orders"], GRANTS);
    let question = &imported.questions[0];
    assert_eq!((question.missing, question.blocking), (Missing::Catalog, false));
    assert_eq!(question.candidates, ["dev", "shop"]);
    assert_eq!(listed(&imported.snapshot, "grant"), ["gold.orders: team SELECT LevelUnknown"]);
    assert_eq!(extent(&imported.snapshot, "dev.gold.orders", Topic::TableGrants), Some(Extent::Partial));
    assert_eq!(
        with_tables(&["shop.gold.orders", "shop.raw.orders"], TAGS).questions[0].candidates,
        ["shop.gold", "shop.raw"]
    );
}

#[test]
fn one_shared_table_name_does_not_place_a_file() {
    let imported = with_tables(&["shop.hr.orders"], "name,dataType,tableName\nid,int,orders\nid,int,clicks\n");
    assert_eq!(imported.questions[0].missing, Missing::Schema);
    assert_eq!(listed(&imported.snapshot, "object TABLE"), ["clicks", "orders", "shop.hr.orders"]);
}

#[test]
fn a_complete_list_does_not_speak_for_the_unnamed_catalog() {
    let snapshot = load(&[GRANTS, "grantee,catalog_name,privilege_type\n"]);
    assert_eq!(extent(&snapshot, "gold.orders", Topic::CatalogGrants), Some(Extent::Partial));
}

#[test]
fn an_answer_settles_its_question() {
    let cases = [
        (GRANTS, "shop", "grant shop.gold.orders: team SELECT LevelUnknown"),
        (TAGS, "shop.gold", "tag shop.gold.orders(email): pii=yes"),
        ("grantee,privilege_type\nteam,USE_SCHEMA\n", "shop.gold", "grant shop.gold: team USE_SCHEMA LevelUnknown"),
        ("col_name,data_type,comment\nid,int,\n", "shop.gold.orders", "object TABLE shop.gold.orders"),
        ("name,directGroup\nteam,false\n", "ana@example.com", "member team: ana@example.com indirectly"),
        (
            r#"{"privilege_assignments":[{"principal":"team","privileges":["EXECUTE"]}]}"#,
            "lab.ml.m",
            "object FUNCTION lab.ml.m",
        ),
    ];
    for (text, name, fact) in cases {
        let Imported { snapshot, questions, .. } = load_with(&[text], &Options::default());
        assert_eq!(questions[0].blocking, snapshot.sources[0].rows_used == 0, "{text}");
        let answered = load_with(&[text], &Options { answers: vec![questions[0].answer(name)], ..Options::default() });
        assert_eq!(answered.questions, []);
        assert!(facts(&answered.snapshot).contains(fact), "{fact}");
    }
}

#[test]
fn lineage_between_unplaced_tables_follows_them() {
    let imported =
        with_tables(&["shop.gold.a", "shop.gold.b"], "source_table_full_name,target_table_full_name\ngold.a,gold.b\n");
    assert_eq!(listed(&imported.snapshot, "link"), ["Lineage shop.gold.a() -> shop.gold.b()"]);
}
