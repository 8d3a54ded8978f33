//! The same facts come through every format, and no input panics a reader.
#![allow(clippy::unwrap_used)]

use grantmap_import::{Input, Options, import, save};
use grantmap_model::Snapshot;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::support::*;

const HEADER: [&str; 6] = ["table_catalog", "table_schema", "table_name", "column_name", "full_data_type", "comment"];

type Rows = Vec<Vec<String>>;

fn rows() -> impl Strategy<Value = Rows> {
    let row = ("[a-c]", "[a-c]", "[a-cż]{1,2}", "[A-Z名][a-z,;]{0,3}", "[a|\"',;\\\\\n\t 顧é]{0,8}");
    let cells = |(catalog, schema, table, column, comment)| {
        vec![catalog, schema, table, column, "int".into(), format!("({comment})")]
    };
    prop::collection::vec(row.prop_map(cells), 1..12)
        .prop_map(|rows| [vec![HEADER.map(String::from).into()], rows].concat())
}

fn lines(rows: &[Vec<String>], line: impl Fn(&Vec<String>) -> String) -> String {
    rows.iter().map(|row| line(row) + "\n").collect()
}

fn delimited(rows: &Rows, separator: &str, escape: fn(&str) -> String) -> String {
    let cell = |cell: &String| {
        if cell.contains(['"', '\n']) || cell.contains(separator) {
            format!("\"{}\"", escape(cell))
        } else {
            cell.clone()
        }
    };
    lines(rows, |row| row.iter().map(cell).collect::<Vec<_>>().join(separator))
}

fn shown(rows: &Rows) -> String {
    let cell = |cell: &String| {
        let text = cell.replace('\n', "\\n");
        let width = text.chars().count() + text.matches(['名', '顧']).count();
        format!("{text}{}|", " ".repeat(30 - width))
    };
    let line = |row: &Vec<String>| format!("|{}", row.iter().map(cell).collect::<String>());
    let border = format!("+{}\n", format!("{}+", "-".repeat(30)).repeat(HEADER.len()));
    [border.clone(), lines(&rows[..1], line), border.clone(), lines(&rows[1..], line), border].concat()
}

fn markdown(rows: &Rows) -> String {
    let cell = |cell: &String| format!(" {} |", cell.replace('\\', "\\\\").replace('|', "\\|").replace('\n', "<br>"));
    let line = |row: &Vec<String>| format!("|{}", row.iter().map(cell).collect::<String>());
    [lines(&rows[..1], line), "|---|\n".into(), lines(&rows[1..], line)].concat()
}

fn in_every_format(rows: &Rows) -> Vec<String> {
    let doubled = |cell: &str| cell.replace('"', "\"\"");
    let object = |row: &Vec<String>| serde_json::Value::from_iter(HEADER.into_iter().zip(row.clone())).to_string();
    // Doubled backslashes alone do not show Spark's dialect; an escaped quote does.
    let mut for_spark = rows.clone();
    for_spark.push(["samples", "s", "t", "c", "int", "a \"b\""].map(String::from).into());
    vec![
        lines(&rows[1..], object),
        serde_json::to_string_pretty(rows).unwrap(),
        delimited(rows, ",", doubled),
        delimited(rows, ";", doubled).replace('\n', "\r\n"),
        delimited(rows, "\t", doubled),
        delimited(&for_spark, ",", |cell| cell.replace('\\', "\\\\").replace('"', "\\\"")),
        shown(rows),
        markdown(rows),
    ]
}

/// Whatever is accepted must also be a snapshot that can be saved and read.
fn survives(bytes: Vec<u8>) {
    if let Ok(imported) = import([Input::from_bytes("file", bytes)], &Options::default()) {
        let mut saved = Vec::new();
        save(&imported.snapshot, &mut saved, false).unwrap();
        Snapshot::from_json(&saved).unwrap();
    }
}

fn sample_names() -> Vec<String> {
    let mut names: Vec<String> = ["estate", "formats", "spark"]
        .into_iter()
        .flat_map(samples)
        .filter(|input| (1..20_000).contains(&input.size))
        .map(|input| input.name)
        .collect();
    names.sort();
    names
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_format_gives_the_same_facts(rows in rows()) {
        let texts = in_every_format(&rows);
        let expected = facts(&load(&[&texts[0]]));
        for text in &texts[1..] {
            prop_assert_eq!(&facts(&load(&[text])), &expected, "{}", text);
        }
    }

    #[test]
    fn no_text_panics(text in "(catalog|name|col_name,data_type|[-+|,;\"\\\\{}\\[\\]:\n\r #é顧a1]){0,40}") {
        survives(text.into());
    }

    #[test]
    fn no_damaged_sample_panics(name in prop::sample::select(sample_names()), damage in prop::collection::vec(any::<(Index, u8)>(), 1..4), end: Option<Index>) {
        let mut bytes = sample_bytes(&name);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(end.map_or(usize::MAX, |end| end.index(bytes.len() * 2)));
        survives(bytes);
    }
}
