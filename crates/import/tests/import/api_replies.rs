//! REST replies and the Databricks CLI's JSON. All names are made up.

use grantmap_import::{Answer, Options};
use grantmap_model::{Extent, PolicyKind, Topic};

use crate::support::*;

const TABLE: &str = r#"{"name":"t","catalog_name":"c","schema_name":"s","full_name":"c.s.t","table_type":"VIEW","owner":"team",
    "view_definition":"SELECT 1","properties":{"password":"hush"},
    "view_dependencies":{"dependencies":[{"table":{"table_full_name":"c.s.base"}}]},
    "row_filter":{"function_name":"c.s.f","input_column_names":["id"]},
    "columns":[{"name":"id","type_text":"bigint","type_name":"LONG","position":0,"nullable":false,"mask":{"function_name":"c.s.m"}}]}"#;

fn about(object: &str) -> Options {
    Options { answers: vec![Answer { object: Some(object.into()), ..Answer::default() }], ..Options::default() }
}

#[test]
fn a_table_gives_its_columns_guards_and_dependencies() {
    let snapshot = load(&[TABLE]);
    assert_eq!(listed(&snapshot, "column"), ["c.s.t: 0 id bigint \"\" ColumnFlags(1)"]);
    assert_eq!(listed(&snapshot, "guard"), ["c.s.t(): c.s.f(id)", "c.s.t(id): c.s.m()"]);
    assert_eq!(listed(&snapshot, "link"), ["Dependency c.s.base() -> c.s.t()"]);
    assert_eq!(snapshot.strings.find("hush"), None);
}

#[test]
fn only_a_whole_list_speaks_for_its_schema() {
    let tables = |text: String| extent(&load(&[&text]), "c.s", Topic::Tables);
    assert_eq!(tables(TABLE.into()), None);
    assert_eq!(tables(format!("[{TABLE}]")), Some(Extent::Complete));
    assert_eq!(tables(format!(r#"{{"tables":[{TABLE}]}}"#)), Some(Extent::Complete));
    assert_eq!(tables(format!(r#"{{"tables":[{TABLE}],"next_page_token":"x"}}"#)), Some(Extent::Partial));
    assert_eq!(tables(format!("{TABLE}\n{TABLE}")), None);
}

#[test]
fn each_reply_gives_its_fact() {
    let cases = [
        (r#"{"catalogs":[{"name":"c","isolation_mode":"ISOLATED"}]}"#, "Isolation c: ISOLATED"),
        (r#"[{"name":"s","catalog_name":"c","full_name":"c.s","owner":"t"}]"#, "Owner c.s: t"),
        (r#"{"name":"v","full_name":"c.s.v","volume_type":"EXTERNAL"}"#, "object VOLUME c.s.v"),
        (
            r#"{"name":"f","full_name":"c.s.f","routine_body":"SQL","input_params":{"parameters":[{"name":"a"}]}}"#,
            "Parameters c.s.f: a",
        ),
        (r#"{"registered_models":[{"name":"m","full_name":"c.s.m"}]}"#, "Type c.s.m: MODEL"),
        (
            r#"{"name":"l","url":"s3://b","credential_name":"k","isolation_mode":"ISOLATION_MODE_OPEN"}"#,
            "Isolation l: OPEN",
        ),
        (r#"{"name":"k","aws_iam_role":{},"purpose":"SERVICE"}"#, "object SERVICE_CREDENTIAL k"),
        (r#"{"name":"feed","objects":[{"name":"c.s","data_object_type":"SCHEMA"}]}"#, "link Shared c.s() -> feed()"),
        (r#"{"name":"eu","owner":"t","privilege_model_version":"1.0"}"#, "PrivilegeModel eu: 1.0"),
        (r#"{"workspace_id":9007199254740993,"metastore_id":"m"}"#, "Workspace metastore: 9007199254740993"),
        (
            r#"{"tag_assignments":[{"entity_type":"columns","entity_name":"c.s.t.id","tag_key":"k"}]}"#,
            "tag c.s.t(id): k=",
        ),
        (
            r#"{"securable_type":"catalog","full_name":"c","bindings":[{"workspace_id":7,"binding_type":"BINDING_TYPE_READ_ONLY"}]}"#,
            "bound c: 7 true",
        ),
    ];
    for (text, fact) in cases {
        let found = facts(&load(&[text]));
        assert!(found.contains(fact), "{fact} is not in {found:#?}");
    }
}

#[test]
fn effective_grants_go_to_their_own_level() {
    let reply = r#"{"privilege_assignments":[{"principal":"t","privileges":[{"privilege":"SELECT"},
        {"privilege":"SELECT","inherited_from_type":"SCHEMA","inherited_from_name":"c.s"}]}]}"#;
    let snapshot = load_with(&[reply], &about("c.s.t")).snapshot;
    assert_eq!(listed(&snapshot, "grant"), ["c.s.t: t SELECT Stated", "c.s: t SELECT Inherited"]);
    assert_eq!(listed(&snapshot, "covered"), ["c.s.t: TableGrants Complete"]);
}

#[test]
fn a_lineage_reply_links_both_ways() {
    let table = |name: &str| {
        format!(r#"[{{"tableInfo":{{"catalog_name":"c","schema_name":"s","name":"{name}"}}}},{{"jobInfos":[]}}]"#)
    };
    let reply = format!(r#"{{"upstreams":{},"downstreams":{}}}"#, table("a"), table("z"));
    let links = ["Lineage c.s.a() -> c.s.t()", "Lineage c.s.t() -> c.s.z()"];
    assert_eq!(listed(&load_with(&[&reply], &about("c.s.t")).snapshot, "link"), links);
}

#[test]
fn a_policy_keeps_its_parts() {
    let snapshot = load(&[
        r#"{"policies":[{"name":"p","policy_type":"POLICY_TYPE_COLUMN_MASK","on_securable_type":"SCHEMA",
        "on_securable_fullname":"c.s","to_principals":["account users"],"except_principals":["hr"],
        "match_columns":[{"alias":"x","condition":"has_tag('pii')"}],"column_mask":{"function_name":"C.s.m","on_column":"x"}}]}"#,
    ]);
    let policy = &snapshot[object(&snapshot, "c.s")].details().policies[0];
    assert_eq!(policy.kind, PolicyKind::ColumnMask);
    let parts = [policy.function, policy.to[0], policy.except[0], policy.on_column, policy.match_columns[0].condition];
    assert_eq!(parts.map(|sym| &snapshot[sym]), ["c.s.m", "account users", "hr", "x", "has_tag('pii')"]);
}
