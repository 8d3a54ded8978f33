//! Each export proves just so much absent.

use grantmap_model::{Extent, Topic};

use crate::support::*;

const TABLE_PRIVILEGES: &str = "grantee,table_catalog,table_schema,table_name,privilege_type,inherited_from\n";

#[test]
fn a_header_alone_is_a_complete_list() {
    assert_eq!(listed(&load(&[TABLE_PRIVILEGES]), "covered"), ["metastore: TableGrants Complete"]);
}

#[test]
fn inherited_rows_are_filed_once_and_prove_nothing_of_their_level() {
    let rows = "a,shop,gold,t1,SELECT,SCHEMA\na,shop,gold,t2,SELECT,SCHEMA\nb,shop,gold,t1,MODIFY,CATALOG\nc,samples,x,y,SELECT,NONE\n";
    let snapshot = load(&[&format!("{TABLE_PRIVILEGES}{rows}")]);
    assert_eq!(listed(&snapshot, "grant"), ["shop.gold: a SELECT Inherited", "shop: b MODIFY Inherited"]);
    assert_eq!(listed(&snapshot, "covered"), ["metastore: TableGrants Complete"]);
    assert_eq!(snapshot.sources[0].skipped[0].first_row, 5);
}

#[test]
fn without_a_catalog_column_only_the_named_objects_are_complete() {
    let snapshot = load(&["grantee,table_schema,table_name,privilege_type\na,gold,orders,SELECT\n"]);
    assert_eq!(listed(&snapshot, "covered"), ["gold.orders: TableGrants Complete"]);
    assert_eq!(listed(&snapshot, "grant"), ["gold.orders: a SELECT LevelUnknown"]);
}

#[test]
fn a_display_limit_or_a_lost_row_makes_a_list_partial() {
    let with_rows = |count: usize, last: &str| {
        let rows: String = (0..count).map(|at| format!("a,shop,gold,t{at},SELECT,NONE\n")).collect();
        extent(&load(&[&format!("{TABLE_PRIVILEGES}{rows}{last}")]), "shop.gold.t0", Topic::TableGrants)
    };
    assert_eq!(with_rows(999, ""), Some(Extent::Complete));
    assert_eq!(with_rows(1_000, ""), Some(Extent::Partial));
    assert_eq!(with_rows(1_000, "(1000 rows)\n"), Some(Extent::Partial));
    assert_eq!(with_rows(10_000, ""), Some(Extent::Partial));
    assert_eq!(with_rows(2, ",shop,gold,t0,SELECT,NONE\n"), Some(Extent::Partial));
}

#[test]
fn a_whole_part_does_not_make_up_for_a_cut_one() {
    let cut: String = (0..1_000).map(|at| format!("a,shop,gold,t{at},SELECT,NONE\n")).collect();
    let parts = [format!("{TABLE_PRIVILEGES}{cut}"), format!("{TABLE_PRIVILEGES}a,lab,ml,runs,SELECT,NONE\n")];
    assert_eq!(extent(&load(&[&parts[0], &parts[1]]), "shop.gold.t0", Topic::TableGrants), Some(Extent::Partial));
}

#[test]
fn a_cut_list_of_members_leaves_its_groups_partial() {
    let rows: String = (0..1_000).map(|at| format!("team,u{at}@example.com\n")).collect();
    assert_eq!(
        listed(&load(&[&format!("group_name,member_name\n{rows}")]), "identity"),
        ["Group team: Unstated None Some(Partial)"]
    );
}

#[test]
fn show_grants_proves_an_object_and_its_ancestors_but_not_its_children() {
    let snapshot =
        load(&["Principal,ActionType,ObjectType,ObjectKey\na,USE SCHEMA,SCHEMA,shop.gold\nb,OWN,SCHEMA,shop.gold\n"]);
    let claims =
        ["metastore: MetastoreGrants Complete", "shop.gold: SchemaGrants Complete", "shop: CatalogGrants Complete"];
    assert_eq!(listed(&snapshot, "covered"), claims);
    assert_eq!(listed(&snapshot, "grant"), ["shop.gold: a USE_SCHEMA Stated"]);
    assert_eq!(listed(&snapshot, "Owner"), ["shop.gold: b"]);
}

#[test]
fn a_failure_row_is_a_refusal() {
    let snapshot = load(&[
        r#"{"Database":"db","Principal":"team","ActionTypes":["SELECT","DENIED_MODIFY"],"ObjectType":"TABLE","ObjectKey":"`db`.`a`"}
{"Database":"db","Principal":"ERROR_!!!","ActionTypes":["no such table"],"ObjectType":"TABLE","ObjectKey":"`db`.`b`"}"#,
    ]);
    assert_eq!(
        listed(&snapshot, "grant"),
        ["hive_metastore.db.a: team DENIED_MODIFY Stated", "hive_metastore.db.a: team SELECT Stated"]
    );
    assert_eq!(extent(&snapshot, "hive_metastore.db.a", Topic::TableGrants), Some(Extent::Complete));
    assert_eq!(extent(&snapshot, "hive_metastore.db.b", Topic::TableGrants), Some(Extent::Refused));
    assert_eq!(extent(&snapshot, "hive_metastore", Topic::CatalogGrants), None);
}

#[test]
fn terraform_state_is_partial_and_hides_no_complete_list() {
    let state = r#"{"version":4,"resources":[
        {"type":"databricks_grants","instances":[{"attributes":{"catalog":null,"table":"shop.gold.orders","id":"table/shop.gold.orders",
            "grant":[{"principal":"team","privileges":["SELECT"]}]}}]},
        {"type":"databricks_sql_permissions","instances":[{"attributes":{"any_file":true,"privilege_assignments":[{"principal":"team","privileges":["SELECT"]}]}}]},
        {"type":"databricks_group","instances":[{"attributes":{"id":"1","display_name":"team"}}]},
        {"type":"databricks_user","instances":[{"attributes":{"id":"2","user_name":"ana@example.com"}}]},
        {"type":"databricks_group_member","instances":[{"attributes":{"group_id":"1","member_id":"2"}}]},
        {"type":"databricks_token","instances":[{"attributes":{"name":"t","token_value":"hush"}}]}]}"#;
    let snapshot = load(&[state]);
    assert_eq!(listed(&snapshot, "grant"), ["ANY FILE: team SELECT Stated", "shop.gold.orders: team SELECT Stated"]);
    assert_eq!(listed(&snapshot, "member"), ["team: ana@example.com"]);
    assert_eq!(listed(&snapshot, "identity Group"), ["team: Unstated None Some(Partial)"]);
    assert_eq!(snapshot.strings.find("hush"), None);
    assert_eq!(extent(&snapshot, "shop.gold.orders", Topic::TableGrants), Some(Extent::Partial));
    assert_eq!(
        extent(&load(&[state, TABLE_PRIVILEGES]), "shop.gold.orders", Topic::TableGrants),
        Some(Extent::Complete)
    );
}
