use grantmap_model::{AttributeKey, Builder, Snapshot, Topic};
use grantmap_sql::{Script, is_script, run_scripts};

fn run(name: &str, texts: &[&str]) -> (Snapshot, Vec<u32>) {
    let scripts: Vec<Script> = texts.iter().map(|text| Script::new(name, text).unwrap()).collect();
    let mut builder = Builder::default();
    let refused = run_scripts(&mut builder, &scripts);
    (builder.finish(), refused.iter().map(|refusal| refusal.line).collect())
}

/// One line for each grant, column, guard, tag, policy, link and membership.
fn facts(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = Vec::new();
    for id in snapshot.object_ids() {
        let (object, details) = (&snapshot[id], snapshot[id].details());
        let mut add =
            |what: &str, parts: &[&str]| lines.push(format!("{} {what} {}", snapshot.full_name(id), parts.join(" ")));
        object.grants.iter().for_each(|it| add("grant", &[&snapshot[it.privilege], &snapshot[it.principal]]));
        object.columns.iter().for_each(|it| add("column", &[&snapshot[it.name], &snapshot[it.data_type]]));
        details.guards.iter().for_each(|it| add("guard", &[&snapshot[it.column], &snapshot[it.function]]));
        details.tags.iter().for_each(|it| add("tag", &[&snapshot[it.column], &snapshot[it.key], &snapshot[it.value]]));
        details
            .policies
            .iter()
            .for_each(|it| add("policy", &[&snapshot[it.name], &snapshot[it.match_columns[0].condition]]));
        details.links.iter().for_each(|it| add("holds", &[&snapshot.full_name(it.source)]));
    }
    lines.extend(snapshot.memberships.iter().map(|it| format!("{} in {}", &snapshot[it.member], &snapshot[it.group])));
    lines.sort();
    lines.iter().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

const EVERYTHING: &str = "
    CREATE CATALOG IF NOT EXISTS c COMMENT 'a; b'; USE CATALOG c; CREATE DATABASE s; USE s;
    create table old (Id long not null, a STRUCT<b: INT, C string COMMENT 'x'>, e string MASK f, gone int,
        CONSTRAINT k PRIMARY KEY (id)) USING delta PARTITIONED BY (day DATE) TBLPROPERTIES ('a' = 'b');
    CREATE SHARE out; ALTER SHARE out ADD TABLE old; GRANT SELECT ON SHARE out TO RECIPIENT Partner;
    ALTER TABLE old RENAME TO t; ALTER TABLE t DROP COLUMN gone; ALTER TABLE t RENAME COLUMN e TO mail;
    ALTER TABLE t SET ROW
      FILTER g ON (id); ALTER TABLE t ALTER COLUMN mail SET TAGS('pii'); SET TAG ON TABLE t k = v; ALTER TABLE t SET TAGS ('x' = 'y');
    ALTER TABLE t UNSET TAGS ('x'); INSERT INTO t VALUES (1, 'żółć; x'); SHOW GRANT ON t; COMMENT ON TABLE t IS 'fine';
    GRANT select, Modify ON t TO data-team; -- GRANT SELECT ON t TO nobody;
    REVOKE MODIFY ON TABLE t FROM `data-team`; REVOKE SELECT ON t FROM never;
    GRANT USE SCHEMA, CREATE TABLE ON SCHEMA s TO Ana@Example.com; REVOKE ALL PRIVILEGES ON SCHEMA s FROM `ana@example.com`;
    GRANT READ FILES ON EXTERNAL LOCATION `raw zone` TO `account users`; DENY SELECT ON hive_metastore.d.t TO x;
    CREATE GROUP g WITH USER `a@x.org`, `b@x.org`; ALTER GROUP g DROP USER `b@x.org`;
    CREATE OR REPLACE POLICY p ON SCHEMA s COMMENT 'to all' COLUMN MASK f TO g FOR TABLES MATCH COLUMNS hasTag('pii') AS m ON COLUMN m;
    CREATE SCHEMA tmp; CREATE TABLE tmp.t (a INT); GRANT SELECT ON tmp.t TO g; DROP SCHEMA tmp CASCADE";

#[test]
fn statements_apply_in_order_and_a_second_run_changes_nothing() {
    let expected = [
        "a@x.org in g",
        "c.s policy p hasTag('pii')",
        "c.s.t column Id bigint",
        "c.s.t column a struct<b:int,C:string>",
        "c.s.t column day date",
        "c.s.t column mail string",
        "c.s.t grant SELECT data-team",
        "c.s.t guard c.s.g",
        "c.s.t guard mail c.s.f",
        "c.s.t tag k v",
        "c.s.t tag mail pii",
        "hive_metastore.d.t grant DENIED_SELECT x",
        "out grant SELECT partner",
        "out holds c.s.t",
        "raw zone grant READ_FILES account users",
    ];
    for texts in [&[EVERYTHING][..], &[EVERYTHING; 2]] {
        let (snapshot, refused) = run("a.sql", texts);
        assert_eq!((facts(&snapshot), refused), (expected.map(str::to_owned).to_vec(), vec![]));
    }
}

#[test]
fn a_refused_statement_gives_its_line_and_changes_nothing() {
    let script = "REVOKE SELECT ON a.b.c TO x;
        GRANT SELECT ON a.b.c TO current_user();
        GRANT USAGE ON CATALOG a.b TO x;
        GRANT SELECT ON ${env}.b.c TO x;
        GRANT SELECT ON a.b.c TO `x;
        DENY SELECT ON a.b.c TO x;
        ALTER TABLE a.b.c SET TAGS ('k' = 'v', 'l' =);
        CREATE TABLE a.b.c (x INT) nonsense;
        CREATE VIEW a.b.v AS SELEC 1;
        FROBNICATE a";
    let (snapshot, refused) = run("a.sql", &[script]);
    assert_eq!((refused, snapshot.objects.len()), ((1..=10).collect(), 1));
    assert_eq!(snapshot.sources[0].skipped.len(), 10);
}

#[test]
fn a_refusal_repeats_nothing_in_quotes() {
    let (snapshot, refused) = run("a.sql", &["CREATE CONNECTION c 'hunter2'; CREATE USER u PASSWORD 'hunter2'"]);
    assert_eq!((refused.len(), format!("{snapshot:?}").contains("hunter2")), (2, false));
}

#[test]
fn no_piece_of_a_script_makes_it_panic() {
    for (end, _) in EVERYTHING.char_indices() {
        assert_eq!(run("a.sql", &[&EVERYTHING[..end], &EVERYTHING[end..]]).0.sources.len(), 2);
    }
}

#[test]
fn short_names_go_to_the_one_catalog_that_fits() {
    let estate = "CREATE TABLE a.s.t (x INT); CREATE TABLE b.s.u (x INT); CREATE SCHEMA b.only";
    for (name, full) in [("s.t", "a.s.t"), ("u", "b.s.u"), ("only.new", "b.only.new")] {
        let (snapshot, _) = run("a.sql", &[estate, &format!("GRANT SELECT ON {name} TO g")]);
        assert!(facts(&snapshot).contains(&format!("{full} grant SELECT g")), "{name}");
    }
    assert_eq!(run("a.sql", &[estate, "GRANT SELECT ON s.new TO g"]).1, [1]);
    assert_eq!(
        facts(&run("a.sql", &["GRANT SELECT ON s.t TO g; GRANT USAGE ON CATALOG later TO g"]).0)[1],
        "later.s.t grant SELECT g"
    );
}

#[test]
fn a_script_speaks_in_full_only_for_what_it_creates() {
    let known = |script: &str, table: &str| {
        let (snapshot, _) = run("a.sql", &[script]);
        let id = snapshot.find(grantmap_model::ObjectKind::Table, ["c", "s", table]).unwrap();
        (snapshot.is_complete(id, Topic::TableGrants), !snapshot.attribute(id, AttributeKey::Owner).is_empty())
    };
    let script = "CREATE VIEW c.s.v AS SELECT a FROM c.s.t";
    assert_eq!([known(script, "v"), known(script, "t")], [(true, true), (false, false)]);
    assert_eq!(known(&format!("{script}; GRANT SELECT ON c.s.v TO `${{who}}`"), "v"), (false, true));
}

#[test]
fn notebooks_give_their_live_sql_with_its_lines() {
    let python = "# Databricks notebook source\r\n# MAGIC %md Don't GRANT SELECT ON a.b.c TO prose\r\n\r\n# COMMAND ----------\r\n\
        # DBTITLE 1,It's live\r\n# MAGIC\r\n# MAGIC %sql GRANT SELECT ON a.b.c\r\n# MAGIC TO one\r\n# COMMAND ----------\r\n\
        # spark.sql('GRANT SELECT ON a.b.c TO comment')\r\nspark.sql(\"GRANT SELECT \" 'ON a.b.c TO two')\r\n\
        spark.sql(f\"GRANT SELECT ON a.b.c TO `{who}`\")";
    let sql = "-- Databricks notebook source\nGRANT SELECT ON a.b.c TO one\n-- COMMAND ----------\n-- MAGIC %python\n\
        -- MAGIC spark.sql('''GRANT SELECT ON a.b.c TO two''')\n-- COMMAND ----------\nGRANT";
    let scala = "// Databricks notebook source\nspark.sql(\"\"\"GRANT SELECT\n |ON a.b.c TO one\"\"\".stripMargin)\n\
        spark.sql(s\"GRANT SELECT ON a.b.c TO $who\")\n// COMMAND ----------\n// MAGIC %sql\n// MAGIC GRANT SELECT ON a.b.c TO two";
    let jupyter = r#"{"cells": [{"cell_type": "markdown", "source": "GRANT SELECT ON a.b.c TO prose"},
        {"cell_type": "code", "source": ["%sql\n",
            "GRANT SELECT ON a.b.c TO one;\n",
            "GRANT"]}, {"cell_type": "code", "source": "spark.sql('GRANT SELECT ON a.b.c TO two')"}]}"#;
    for (text, line) in [(python, 12), (sql, 7), (scala, 4), (jupyter, 4)] {
        assert!(is_script("export.txt", text));
        let (snapshot, refused) = run("export.txt", &[text]);
        assert_eq!(
            (facts(&snapshot).join(", "), refused),
            ("a.b.c grant SELECT one, a.b.c grant SELECT two".to_owned(), vec![line])
        );
    }
    assert!(
        !is_script("a.txt", "Grant report\nprincipal,privilege\n") && !is_script("a.txt", "SHOW GRANTS ON t;\n+--+\n")
    );
}
