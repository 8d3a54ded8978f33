use crate::{folder, path, rows, run, stdout};

const COLUMNS: &str = "table_catalog,table_schema,table_name,column_name,ordinal_position,full_data_type,comment\n\
    a,b,c,=cmd(),0,string, @sum(1)\na,b,c,plain,1,string,\u{1b}[2Jwiped\n";

#[test]
fn csv_never_starts_a_formula_and_json_keeps_the_text() {
    let files = folder(&[("columns.csv", COLUMNS)]);
    let command = ["columns", "--from", &path(&files, "columns.csv")];
    let first = &rows(&command)[0];
    assert_eq!((&*first["column"], &*first["position"]), ("'=cmd()", "1"));
    assert!(first["comment"].starts_with('\''));
    let json: serde_json::Value =
        serde_json::from_str(&stdout(&[&command[..], &["--format", "json"]].concat())).unwrap();
    assert_eq!(json[0]["column"], "=cmd()");
}

#[test]
fn a_table_cannot_steer_the_terminal() {
    let files = folder(&[("columns.csv", COLUMNS)]);
    let table = stdout(&["columns", "--from", &path(&files, "columns.csv")]);
    assert!(table.contains("wiped") && !table.contains('\u{1b}'));
}

#[test]
fn coverage_goes_to_stderr() {
    let output = run(&["grants", "--demo", "--format", "csv"]);
    assert!(output.stdout.starts_with(b"principal,privilege,object_type,object"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("coverage: "));
}

#[test]
fn every_command_has_an_example() {
    let help = stdout(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.contains(&"who-can"));
    commands.into_iter().for_each(|command| assert!(stdout(&[command, "--help"]).contains("Example"), "{command}"));
}
