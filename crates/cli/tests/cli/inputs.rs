use std::fs;

use crate::{folder, path, refusal, rows, sample, stdout};

#[test]
fn a_snapshot_has_the_same_bytes_in_any_order_and_answers_as_its_files_do() {
    let out = folder(&[]);
    let mut files: Vec<String> =
        fs::read_dir(sample("estate")).unwrap().map(|file| file.unwrap().path().display().to_string()).collect();
    let mut save = |name: &str| {
        files.reverse();
        let target = path(&out, name);
        stdout(
            &["import", "-o", &target]
                .into_iter()
                .chain(files.iter().flat_map(|file| ["--from", file]))
                .collect::<Vec<_>>(),
        );
        fs::read(target).unwrap()
    };
    assert_eq!(save("a.json.gz"), save("b.json.gz"));
    assert_eq!(rows(&["access", "--from", &path(&out, "a.json.gz")]), rows(&["access", "--from", &sample("estate")]));
}

#[test]
fn a_failed_import_leaves_the_old_snapshot() {
    let files = folder(&[("old.json", "precious"), ("odd.csv", "colour,size\nred,3\n")]);
    let message = refusal(&["import", "--from", &path(&files, "odd.csv"), "-o", &path(&files, "old.json")]);
    assert!(message.contains("odd.csv") && message.contains("--map"), "{message}");
    assert_eq!(fs::read_to_string(path(&files, "old.json")).unwrap(), "precious");
}

#[test]
fn a_file_that_names_no_object_is_asked_about() {
    let files = folder(&[("grants.csv", "grantee,privilege_type\nana@example.com,USE_SCHEMA\n")]);
    let file = path(&files, "grants.csv");
    assert!(refusal(&["grants", "--from", &file]).contains("--object"));
    let found = rows(&["grants", "--from", &file, "--object", &format!("{file}=shop.gold")]);
    assert_eq!([&*found[0]["object_type"], &*found[0]["object"]], ["SCHEMA", "shop.gold"]);
}

#[test]
fn an_unknown_header_can_be_mapped() {
    let files = folder(&[("staff.csv", "Team,Who\nanalysts,ana@example.com\n")]);
    let saved = stdout(&[
        "import",
        "-o",
        "-",
        "--from",
        &path(&files, "staff.csv"),
        "--map",
        "group_members:group=Team,member=Who",
    ]);
    assert!(saved.contains("ana@example.com"));
}

#[test]
fn no_secret_in_a_cluster_or_a_mount_reaches_a_snapshot() {
    let cluster = r#"{"cluster_id": "c1", "cluster_name": "etl", "spark_env_vars": {"DB_PASSWORD": "hunter2", "NOTE": "hunter2"},
        "spark_conf": {"fs.azure.account.key.lake.dfs.core.windows.net": "hunter2", "fs.azure.account.oauth2.client.id": "hunter2"}}"#;
    let mounts = "mountPoint,source\n/mnt/a,s3a://key:hunter2@bucket/a\n/mnt/b,wasbs://c@lake.blob.core.windows.net/b?sig=hunter2\n";
    let files = folder(&[("cluster.json", cluster), ("mounts.csv", mounts)]);
    let saved = stdout(&["import", "-o", "-", "--from", &path(&files, "")]);
    assert!(saved.contains("DB_PASSWORD") && saved.contains("s3a://bucket/a") && !saved.contains("hunter2"), "{saved}");
}

#[test]
fn a_script_still_sees_the_columns_when_the_command_does_not_ask_about_them() {
    let script = "ALTER TABLE events_0.silver_0.rates_0 RENAME COLUMN email_3 TO contact;";
    let files = folder(&[("rename.sql", script)]);
    let from = ["--from", &sample("estate"), "--from", &path(&files, "rename.sql")];
    let [lean, full] = ["grants", "columns"].map(|command| crate::run(&[&[command], &from[..]].concat()).stderr);
    assert_eq!(String::from_utf8(lean), String::from_utf8(full));
}
