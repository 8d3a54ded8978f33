//! Files as people save them, and files that cannot be read.

use grantmap_import::{Input, NOT_USED};
use grantmap_model::{Extent, Topic};

use crate::support::*;

const CLEAN: &str = "catalog_name,catalog_owner,comment\nshop,ana@example.com,\"Sales, all\"\nhr,People,\n";

#[test]
fn resaved_text_reads_as_the_clean_file() {
    let clean = facts(&load(&[CLEAN]));
    let variants = [
        "```csv\ncatalog_name,catalog_owner,comment,Remarks\nshop,ana@example.com,\"Sales, all\",checked\nhr,People\n2 rows selected\n```\n",
        "// saved by hand\n{\"catalog_name\":\"hr\",\"catalog_owner\":\"People\"}\n{\"catalog_name\":\"shop\",\"catalog_owner\":\"ana@example.com\",\"comment\":\"Sales, all\"}",
        "\u{feff}Catalog Name;CATALOG_OWNER;Comment\r\nshop;Ana@example.com;Sales, all\r\nhr;People;",
        "sep=;\ncatalog_name;catalog_owner;comment\nshop;ana@example.com;Sales, all\n;;\nhr;People;\n",
        "Catalog\nExported Monday, by Ana\n\ncatalog_name\tcatalog_owner\tcomment\n\nshop\tana@example.com\tSales, all\nhr\tPeople\tnull\n",
        ",catalog_name,catalog_owner,comment\r0, shop , ana@example.com, \"Sales, all\"\r1,hr,People,\r",
        "comment,catalog_name,catalog_owner\n\"Sales, all\",shop,ana@example.com\ncomment,catalog_name,catalog_owner\n,hr,People\n",
        "Some prose.\n\ncatalog_name | catalog_owner | comment\n--- | --- | ---\n`shop` | ana@example.com | Sales, all\nhr | People | null\n",
        r#"[{"catalog_name":"hr","catalog_owner":"People"},{"comment":"Sales, all","catalog_name":"shop","catalog_owner":"ana@example.com"}]"#,
        r#"{"catalog_name":{"0":"shop","1":"hr"},"catalog_owner":{"0":"ana@example.com","1":"People"},"comment":{"0":"Sales, all","1":null}}"#,
        r#"{"columns":["catalog_name","catalog_owner","comment"],"index":[0,1],"data":[["shop","ana@example.com","Sales, all"],["hr","People",null]]}"#,
        r#"{"statement_id":"1","status":{"state":"SUCCEEDED"},"manifest":{"schema":{"columns":[{"name":"catalog_name"},{"name":"catalog_owner"},{"name":"comment"}]}},
            "result":{"data_array":[["shop","ana@example.com","Sales, all"],["hr","People",null]]}}"#,
    ];
    for variant in variants {
        assert_eq!(facts(&load(&[variant])), clean, "{variant}");
    }
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, gzip(CLEAN.as_bytes()), zip(&[("a/b.csv.gz", &gzip(CLEAN.as_bytes()))])] {
        assert_eq!(facts(&load_inputs(vec![Input::from_bytes("file", bytes)]).snapshot), clean);
    }
}

#[test]
fn sparks_quoting_is_noticed_far_into_a_file() {
    let plain: String = (0..40_000).map(|at| format!("c{at},owner,\"a, b\"\n")).collect();
    for (printed, meant) in
        [(r#""say \"hi\", D:\\""#, r#"say "hi", D:\"#), (r#""say ""hi"", D:\""#, r#"say "hi", D:\"#)]
    {
        let snapshot = load(&[&format!("catalog_name,catalog_owner,comment\n{plain}last,owner,{printed}\n{plain}")]);
        assert_eq!(snapshot.sources[0].rows_used, 80_001);
        assert_eq!(listed(&snapshot, "Comment last:"), [meant]);
    }
}

#[test]
fn a_json_key_may_first_appear_far_into_a_file() {
    let bare: String = (0..40_000).map(|at| format!("{{\"catalog_name\":\"c{at}\"}}\n")).collect();
    let snapshot = load(&[&format!("{bare}{{\"catalog_name\":\"last\",\"comment\":\"late\"}}")]);
    assert_eq!(listed(&snapshot, "Comment"), ["last: late"]);
}

#[test]
fn a_markdown_table_in_a_csv_cell_is_text() {
    let snapshot = load(&["catalog_name,comment\nshop,\"a | b\n--|--\n1 | 2\"\n"]);
    assert_eq!(listed(&snapshot, "Comment"), ["shop: a | b\n--|--\n1 | 2"]);
}

#[test]
fn each_table_of_a_report_is_a_source() {
    let snapshot =
        load(&["# Catalogs\n| catalog |\n|---|\n| shop |\n\n## Costs\n| month | euros |\n|-|-|\n| May | 3 |\n"]);
    let sources: Vec<_> = snapshot.sources.iter().map(|source| (&*source.name, &*source.recipe)).collect();
    assert_eq!(sources, [("file0#1 Catalogs", "catalogs"), ("file0#2 Costs", NOT_USED)]);
}

#[test]
fn show_with_rows_left_out_is_partial() {
    let snapshot = load(&["+-------+\n|catalog|\n+-------+\n|   shop|\n+-------+\nonly showing top 1 row\n"]);
    assert_eq!(extent(&snapshot, "shop", Topic::Catalogs), Some(Extent::Partial));
}

#[test]
fn parquet_and_xlsx_read_as_csv_does() {
    let estate = facts(&load_inputs(samples("estate")).snapshot);
    assert_eq!(facts(&load_inputs(samples("formats/estate.xlsx")).snapshot), estate);
    let columns = facts(&load_inputs(samples("estate/columns.csv")).snapshot);
    for name in ["columns.gzip.parquet", "columns.zstd.parquet", "columns.zstd-v2.parquet"] {
        assert_eq!(facts(&load_inputs(samples(&format!("formats/{name}"))).snapshot), columns, "{name}");
    }
}

#[test]
fn a_parquet_page_with_fewer_texts_than_it_claims_is_refused() {
    assert!(refusal(sample_bytes("damaged/too-few-texts.parquet")).cause.contains("damaged"));
}

#[test]
fn parquet_structs_maps_and_lists_are_read() {
    let snapshot = load_inputs([samples("formats/audit.parquet"), samples("formats/acls.parquet")].concat()).snapshot;
    assert_eq!(listed(&snapshot, "used"), ["shop.gold.orders: ana@example.com 2026-03-02"]);
    assert_eq!(
        listed(&snapshot, "grant"),
        ["hive_metastore.db: team SELECT Stated", "hive_metastore.db: team USAGE Stated"]
    );
}

#[test]
fn a_file_that_cannot_be_read_is_refused_by_its_cause() {
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let nested = (0..4).fold(CLEAN.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    let long_row = format!("catalog_name,comment\nshop,{}\n", "x".repeat(40_000_000));
    let cases: Vec<(Vec<u8>, &str, Option<u32>)> = vec![
        (b"".into(), "empty", None),
        (b"\x89PNG\r\n\x1a\n\0\0".into(), "binary", None),
        (b"catalog_name,comment\nshop,\"never ends\n".into(), "truncated", Some(2)),
        (b"catalog_name,catalog_owner,comment\nshop,ana,x\nhr,be".into(), "truncated", Some(3)),
        (b"catalog_name,comment\nshop,a\nhr,a,b\n".into(), "3 cells", Some(3)),
        (b"catalog_name,comment\nshop,\"a\"b\n".into(), "quote", Some(2)),
        (b"catalog_name,comment\nshop,caf\xe9\n".into(), "UTF-8", Some(2)),
        (b"{\"catalog_name\":\"a\"}\n{\"catalog_name\":".into(), "truncated", Some(2)),
        (b"[{\"catalog_name\":\"a\"},".into(), "truncated", Some(1)),
        (b"{\"catalog_name\":\"a\"}\n{catalog}".into(), "not valid JSON", Some(2)),
        (br#"{"error_code":"PERMISSION_DENIED","message":"no"}"#.into(), "PERMISSION_DENIED", None),
        (b"+--------------------+\n|catalog|\n+--+\n|a_very_long_catal...|\n+--+\n".into(), "20 characters", Some(4)),
        (br#"{"format":"grantmap-snapshot","version":99}"#.into(), "newer", None),
        (br#"{"format":"grantmap-snapshot","version":1,"sour"#.into(), "truncated", None),
        (half(gzip(&sample_bytes("estate/columns.csv"))), "truncated", None),
        (half(sample_bytes("spark/df_final.parquet")), "truncated", None),
        (half(sample_bytes("formats/estate.xlsx")), "truncated", None),
        (nested, "nested", None),
        (long_row.into(), "16 MB", Some(2)),
    ];
    for (bytes, cause, row) in cases {
        let problem = refusal(bytes);
        assert!(problem.cause.contains(cause) && problem.row == row, "{cause}: {problem}");
    }
}
