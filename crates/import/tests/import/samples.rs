//! The sample exports give the answers that are documented for them.
#![allow(clippy::unwrap_used)]

use grantmap_model::{AttributeKey, ColumnFlags, Extent, Snapshot, Topic};
use serde_json::Value;

use crate::support::*;

const ENDINGS: [&str; 5] = ["spark.csv", "pandas.csv", "jsonl", "parquet", "show.txt"];

fn expected() -> Value {
    serde_json::from_slice(&sample_bytes("spark/expected.json")).unwrap()
}

fn spark(name: &str) -> Snapshot {
    load_inputs(samples(&format!("spark/{name}"))).snapshot
}

#[test]
fn every_frame_gives_the_same_facts_in_every_format() {
    for (frame, rows) in expected()["rows_per_frame"].as_object().unwrap() {
        let names = ENDINGS.iter().map(|ending| format!("{frame}.{ending}"));
        let snapshots: Vec<_> = names
            .filter(|name| sample_path(&format!("spark/{name}")).exists())
            .map(|name| (spark(&name), name))
            .collect();
        for (snapshot, name) in &snapshots {
            assert_eq!(facts(snapshot), facts(&snapshots[0].0), "{name}");
            // The empty row of `DESCRIBE EXTENDED` is not counted.
            let source = &snapshot.sources[0];
            let counted = source.rows_used + source.skipped.iter().map(|skipped| skipped.rows).sum::<u64>();
            assert_eq!(counted + u64::from(frame.starts_with("describe_extended")), rows.as_u64().unwrap(), "{name}");
        }
    }
}

#[test]
fn the_whole_folder_gives_the_tables_of_the_ddl() {
    let imported = load_inputs(samples("spark"));
    let snapshot = &imported.snapshot;
    assert_eq!(imported.questions, []);
    assert_eq!(snapshot.disagreements, []);
    let truth = expected();
    let tables = truth["tables"].as_array().unwrap();
    assert_eq!(listed(snapshot, "object TABLE").len(), tables.len());
    assert_eq!(
        listed(snapshot, "object SCHEMA"),
        ["default", "hr", "sales", "scratch"].map(|it| format!("spark_catalog.{it}"))
    );
    for table in tables {
        let text = |key: &str| table[key].as_str().unwrap_or("");
        let id = object(snapshot, &format!("spark_catalog.{}.{}", text("database"), text("name")));
        assert_eq!(snapshot.attribute(id, AttributeKey::Owner), truth["owner_of_every_table"]);
        assert_eq!(snapshot.attribute(id, AttributeKey::Type), text("kind"));
        assert_eq!(snapshot[id].attributes_of(AttributeKey::Comment).count(), usize::from(!text("comment").is_empty()));
        assert_eq!(snapshot.attribute(id, AttributeKey::Comment), text("comment"));
        assert_eq!(snapshot.attribute(id, AttributeKey::Definition), text("view_text"));
        assert_eq!(snapshot[id].columns.len(), table["columns"].as_array().unwrap().len());
        for (column, truth) in snapshot[id].columns.iter().zip(table["columns"].as_array().unwrap()) {
            assert_eq!(snapshot[column.name], truth["name"]);
            assert_eq!(snapshot[column.data_type], truth["type"]);
            if text("kind") != "VIEW" {
                assert_eq!(&snapshot[column.comment], truth["comment"].as_str().unwrap_or(""));
            }
            let is_in = |key: &str| table[key].as_array().is_some_and(|names| names.contains(&truth["name"]));
            assert_eq!(column.flags.has(ColumnFlags::PARTITION), is_in("partition_columns"));
            assert_eq!(column.flags.has(ColumnFlags::CLUSTER), is_in("bucket_columns"));
        }
    }
}

#[test]
fn a_frame_made_from_describe_loses_its_junk_rows() {
    for name in ["user_tab_columns.spark.csv", "user_tab_columns_folder"] {
        let snapshot = spark(name);
        assert_eq!(listed(&snapshot, "column").len(), 31);
        assert_eq!(
            snapshot.attribute(object(&snapshot, "sales.orders"), AttributeKey::RefreshedAt),
            "2027-01-02T15:23:47Z"
        );
    }
}

#[test]
fn a_per_user_frame_files_each_grant_once_on_its_own_level() {
    let snapshot = spark("df_final.pandas.csv");
    assert_eq!(
        listed(&snapshot, "grant"),
        [
            "spark_catalog.hr.employees: chen.li@example.com SELECT GroupLost",
            "spark_catalog.hr.employees: dana.ortiz@example.com OWN GroupLost",
            "spark_catalog.hr.orders: users READ_METADATA Stated",
            "spark_catalog.hr: chen.li@example.com USAGE GroupLost",
            "spark_catalog.sales.customer_spend: Contractors SELECT Stated",
            "spark_catalog.sales.customers: ana.silva@example.com DENIED_SELECT GroupLost",
            "spark_catalog.sales.orders: ben.byrne@example.com MODIFY GroupLost",
            "spark_catalog.sales.orders: ben.byrne@example.com SELECT GroupLost",
            "spark_catalog.sales: ana.silva@example.com SELECT GroupLost",
            "spark_catalog.sales: ana.silva@example.com USAGE GroupLost",
            "spark_catalog.sales: ben.byrne@example.com SELECT GroupLost",
            "spark_catalog.sales: ben.byrne@example.com USAGE GroupLost",
            "spark_catalog: users USAGE Stated",
        ]
    );
    assert_eq!(listed(&snapshot, "identity"), ["Group Contractors: Unstated None Some(Complete)"]);
    for topic in [Topic::TableGrants, Topic::SchemaGrants, Topic::CatalogGrants] {
        assert_eq!(extent(&snapshot, "spark_catalog.sales.clicks", topic), Some(Extent::Complete));
    }
    assert_eq!(extent(&snapshot, "spark_catalog.sales", Topic::TableGrants), None);
}

#[test]
fn the_made_up_user_group_is_mended() {
    let snapshot = spark("all_users.spark.csv");
    assert_eq!(listed(&snapshot, "identity User").len(), 5);
    assert_eq!(listed(&snapshot, "member"), listed(&spark("users_in_groups.pandas.csv"), "member"));
    assert!(listed(&snapshot, "member").contains(&"Analysts: ben.byrne@example.com indirectly".to_owned()));
    let groups = ["Analysts", "Contractors", "HR_Employees", "Managers", "admins"];
    assert_eq!(listed(&snapshot, "identity Group"), groups.map(|name| format!("{name}: Unstated None Some(Complete)")));
}

#[test]
fn the_estate_is_used_in_full() {
    let imported = load_inputs(samples("estate"));
    assert_eq!(imported.questions, []);
    for source in &imported.snapshot.sources {
        let lines = sample_bytes(&source.name).iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(source.rows_used, lines as u64 - 1, "{}", source.name);
    }
    let topics = "CatalogGrants Catalogs Columns Memberships SchemaGrants Schemas TableGrants Tables Users".split(' ');
    let claims: Vec<_> = topics.map(|topic| format!("metastore: {topic} Complete")).collect();
    assert_eq!(listed(&imported.snapshot, "covered"), claims);
}
