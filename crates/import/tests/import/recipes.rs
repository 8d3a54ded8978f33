//! What the columns of each kind of table mean. All names are made up.

use grantmap_model::AttributeKey;

use crate::support::*;

#[test]
fn legacy_grants_are_in_the_hive_catalog() {
    let rows = "t\tOWN\tDATABASE\tbooks\nt\tUSE\tCATALOG$\tNone\nt\tDENIED_SELECT\tTABLE\t`books`.`a.b`\nt\tSELECT\tANY_FILE\t\n";
    let snapshot = load(&[&format!("Principal\tActionType\tObjectType\tObjectKey\n{rows}")]);
    let grants = [
        "ANY FILE: t SELECT",
        "hive_metastore.books.a.b: t DENIED_SELECT",
        "hive_metastore.books: t OWN",
        "hive_metastore: t USAGE",
    ];
    assert_eq!(listed(&snapshot, "grant"), grants.map(|grant| format!("{grant} Stated")));
}

#[test]
fn masks_and_filters_read_alike_in_both_layouts() {
    let queried = load(&[
        "table_catalog,table_schema,table_name,column_name,mask_name,using_columns\nc,s,t,email,c.ops.Hide,region\n",
        "table_catalog,table_schema,table_name,filter_name,target_columns\nc,s,t,c.ops.mine,\"a, b\"\n",
    ]);
    let documented = load(&[
        "catalog_name,schema_name,table_name,column_name,mask_catalog,mask_schema,mask_name,mask_col_usage\nc,s,t,email,c,ops,hide,region\n",
        "catalog_name,schema_name,table_name,filter_catalog,filter_schema,filter_name,filter_col_usage\nc,s,t,c,ops,mine,\"a,b\"\n",
    ]);
    assert_eq!(listed(&queried, "guard"), ["c.s.t(): c.ops.mine(a,b)", "c.s.t(email): c.ops.hide(region)"]);
    assert_eq!(facts(&queried), facts(&documented));
}

#[test]
fn each_table_of_information_schema_gives_its_fact() {
    let cases = [
        (
            "grantee,volume_catalog,volume_schema,volume_name,privilege_type,inherited_from\nt,c,s,v,READ_VOLUME,NONE",
            "grant c.s.v: t READ_VOLUME Stated",
        ),
        (
            "grantee,specific_catalog,specific_schema,specific_name,routine_catalog,routine_schema,routine_name,privilege_type\nt,c,s,f,c,s,f,EXECUTE",
            "object FUNCTION c.s.f",
        ),
        (
            "grantor,grantee,metastore_id,privilege_type,is_grantable\nx,t,1,CREATE CATALOG,NO",
            "grant metastore: t CREATE_CATALOG Stated",
        ),
        ("grantee,external_location_name,privilege_type\nt,lake,READ_FILES", "object EXTERNAL_LOCATION lake"),
        (
            "grantor,recipient_name,share_name,privilege_type\nx,partner,feed,SELECT",
            "grant feed: partner SELECT Stated",
        ),
        (
            "catalog_name,schema_name,table_name,share_name,shared_as_table\nc,s,t,feed,x",
            "link Shared c.s.t() -> feed()",
        ),
        ("table_catalog,table_schema,table_name,view_definition\nc,s,v,SELECT 1", "Definition c.s.v: SELECT 1"),
        (
            "volume_catalog,volume_schema,volume_name,volume_owner,storage_location\nc,s,v,t,s3://b/v",
            "Location c.s.v: s3://b/v",
        ),
        ("routine_catalog,routine_schema,routine_name,routine_definition\nc,s,f,x > 1", "Definition c.s.f: x > 1"),
        (
            "specific_catalog,specific_schema,specific_name,ordinal_position,parameter_name,data_type\nc,s,f,1,b,INT\nc,s,f,0,a,INT",
            "Parameters c.s.f: a,b",
        ),
        (
            "external_location_name,external_location_owner,url,storage_credential_name\nlake,t,s3://key:se/cret@b/x?sig=1,k",
            "Location lake: s3://b/x",
        ),
        ("metastore_id,metastore_name,metastore_owner\n1,eu,t", "Owner eu: t"),
        ("catalog_name,tag_name,tag_value\nc,k,v", "tag c(): k=v"),
        ("catalog_name,schema_name,tag_name,tag_value\nc,s,k,", "tag c.s(): k="),
        (
            "table_catalog,table_schema,table_name,column_name,data_type,partition_index,is_nullable\nc,s,t,null,LONG,0,NO",
            "column c.s.t: 0 null bigint \"\" ColumnFlags(3)",
        ),
    ];
    for (text, fact) in cases {
        let found = facts(&load(&[text]));
        assert!(found.contains(fact), "{fact} is not in {found:#?}");
    }
}

#[test]
fn lineage_gives_links_and_the_last_day_of_use() {
    let snapshot = load(&["source_table_full_name,target_table_full_name,created_by,event_date,direct_access
c.s.a,c.s.b,ana@example.com,2026-01-05,true
c.s.a,null,ana@example.com,2026-02-01T23:30:00-02:00,true
c.s.a,,ana@example.com,2026-03-01,false
c.s.a,,ben@example.com,25/01/2026,true
c.s.a,,cy@example.com,01/02/2026,true
"]);
    assert_eq!(listed(&snapshot, "link"), ["Lineage c.s.a() -> c.s.b()"]);
    assert_eq!(listed(&snapshot, "used c.s.a:"), ["ana@example.com 2026-02-02", "ben@example.com 2026-01-25"]);
    assert!(snapshot.sources[0].skipped[0].reason.contains("ambiguous"));
}

#[test]
fn only_a_successful_call_in_the_audit_log_is_a_use() {
    let call = |who: &str, status: u16| {
        format!(
            r#"{{"user_identity":{{"email":"{who}"}},"action_name":"getTable","request_params":{{"full_name_arg":"c.s.t"}},"response":{{"status_code":{status}}},"event_date":"2026-01-05"}}"#
        )
    };
    assert_eq!(
        listed(&load(&[&(call("a@x.com", 200) + &call("b@x.com", 403))]), "used"),
        ["c.s.t: a@x.com 2026-01-05"]
    );
}

#[test]
fn describe_keeps_columns_apart_from_details() {
    let snapshot = load(&["col_name,data_type,comment
Owner,string,
# of items,int,
day,date,
,,
# Partitioning,,
Part 0,day,
,,
# Detailed Table Information,,
Name,hive_metastore.db.t,
Owner,root,
Table Properties,[password=hush],
"]);
    let columns = [
        "0 Owner string \"\" ColumnFlags(0)",
        "1 # of items int \"\" ColumnFlags(0)",
        "2 day date \"\" ColumnFlags(2)",
    ];
    assert_eq!(listed(&snapshot, "column hive_metastore.db.t:"), columns);
    assert_eq!(snapshot[object(&snapshot, "hive_metastore.db.t")].attributes, []);
    assert!(snapshot.strings.iter().all(|(_, text)| !text.contains("hush")));
}

#[test]
fn a_comment_cannot_pose_as_a_key() {
    let information = "Catalog: c\nOwner: ana\nComment: one\nOwner: ben\nLocation: nowhere\nLocation: s3://b\nSchema: root\n |-- id: long (nullable = false)";
    let snapshot = load(&[&format!("database,tableName,information\ns,t,\"{information}\"\n")]);
    let values = [AttributeKey::Owner, AttributeKey::Comment, AttributeKey::Location]
        .map(|key| snapshot.attribute(object(&snapshot, "c.s.t"), key));
    assert_eq!(values, ["ana", "one\nOwner: ben\nLocation: nowhere", "s3://b"]);
}

#[test]
fn brickhound_gives_its_latest_run() {
    let snapshot = load(&[
        "run_id,id,node_type,name,owner\n2,u:1,AccountUser,ana@example.com,\n2,g:2,AccountGroup,team,\n2,c.s.t,Table,c.s.t,team\n2,j,Job,nightly,\n1,c.s.old,Table,c.s.old,\n",
        "run_id,src,dst,relationship,permission_level\n2,u:1,g:2,MemberOf,\n2,team,c.s.t,SELECT,SELECT\n2,u:1,j,CanManage,CAN_MANAGE\n1,team,c.s.t,MODIFY,MODIFY\n",
    ]);
    assert_eq!(listed(&snapshot, "object TABLE"), ["c.s.t"]);
    assert_eq!(listed(&snapshot, "grant"), ["c.s.t: team SELECT Stated"]);
    assert_eq!(listed(&snapshot, "member"), ["team: ana@example.com"]);
    assert_eq!(listed(&snapshot, "covered"), ["metastore: Memberships Partial", "metastore: TableGrants Partial"]);
}
