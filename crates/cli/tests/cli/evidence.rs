use std::fs;

use crate::{folder, path, refusal, run, sample, stdout};

fn names_in(folder: &str) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_pack_verifies_until_a_file_is_changed() {
    let scratch = folder(&[]);
    let pack = path(&scratch, "new/evidence");
    let hash = stdout(&["report", "--demo", "--scope", "people.payroll", "-o", &pack]);
    assert!(
        stdout(&["verify", &pack, "--hash", hash.trim()]).contains("ok      review.xlsx follows from the packed facts")
    );
    assert_eq!(run(&["verify", &pack, "--hash", &"0".repeat(64)]).status.code(), Some(1));

    fs::write(format!("{pack}/report.html"), "All is well").unwrap();
    let output = run(&["verify", &pack]);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("FAILED  report.html has the hash in the manifest: it was changed")
    );
    assert!(refusal(&["verify", &sample("estate")]).contains("not an evidence pack"));
}

#[test]
fn a_pack_replaces_only_an_earlier_pack_and_only_once_it_is_whole() {
    for name in ["notes.txt", "policy.toml"] {
        let mine = folder(&[(name, "mine")]);
        assert!(refusal(&["report", "--demo", "-o", &path(&mine, "")]).contains("no part of an evidence pack"));
        assert_eq!(fs::read_to_string(path(&mine, name)).unwrap(), "mine");
    }

    let exports = folder(&[("a.sql", "CREATE TABLE a.b.c (x INT)")]);
    assert!(
        refusal(&["report", "--from", &path(&exports, ""), "-o", &path(&exports, "pack")]).contains("read as input")
    );

    let scratch = folder(&[]);
    let pack = path(&scratch, "");
    let hash = stdout(&["report", "--demo", "--scope", "people.payroll", "-o", &pack]);
    assert!(refusal(&["report", "--demo", "--scope", "nowhere", "-o", &pack]).contains("no object called \"nowhere\""));
    stdout(&["verify", &pack, "--hash", hash.trim()]);

    stdout(&["report", "--from", &sample("estate"), "-o", &pack]);
    assert_eq!(
        names_in(&pack),
        ["about.json", "manifest.sha256", "report.html", "review.html", "review.xlsx", "snapshot.json.gz"]
    );
}
