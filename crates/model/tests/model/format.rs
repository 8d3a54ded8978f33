use std::{assert_matches, env, fs, path::Path};

use grantmap_model::{AttributeKey, FORMAT_VERSION, FormatError, ObjectKind, Snapshot, json_schema};
use serde_json::{Value, json};

use crate::one_of_everything;

const VERSION_1: &[u8] = include_bytes!("../fixtures/snapshot-v1.json");

fn saved(snapshot: &Snapshot) -> Vec<u8> {
    let mut bytes = Vec::new();
    snapshot.write_json(&mut bytes).unwrap();
    bytes
}

fn refusal_after(edit: impl FnOnce(&mut Value)) -> FormatError {
    let mut json = serde_json::to_value(one_of_everything()).unwrap();
    edit(&mut json);
    Snapshot::from_json(json.to_string().as_bytes()).unwrap_err()
}

/// Whether every value in `old` is at the same place in `new`, which may have more keys.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), new) => old.iter().all(|(key, value)| is_kept(value, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_kept(a, b))
        }
        _ => old == new,
    }
}

/// With `REGENERATE` set, this first writes the schema and the current version's fixture.
#[test]
fn the_published_schema_is_current() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let schema = here.join("../../docs/snapshot.schema.json");
    let fixture = here.join(format!("tests/fixtures/snapshot-v{FORMAT_VERSION}.json"));
    if env::var_os("REGENERATE").is_some() {
        fs::write(&schema, json_schema()).unwrap();
        fs::write(&fixture, saved(&one_of_everything())).unwrap();
    }
    let advice = "run `REGENERATE=1 cargo test -p grantmap-model published`";
    assert!(fs::read_to_string(schema).unwrap() == json_schema(), "{advice}");
    assert!(fixture.exists(), "{advice}");
}

#[test]
fn a_version_1_snapshot_opens_whole() {
    let snapshot = Snapshot::from_json(VERSION_1).unwrap();
    assert!(is_kept(&serde_json::from_slice(VERSION_1).unwrap(), &serde_json::to_value(&snapshot).unwrap()));
    let table = snapshot.find(ObjectKind::Table, ["shop", "silver", "customers"]).unwrap();
    assert_eq!(snapshot.attribute(table, AttributeKey::Owner), "analysts");
    assert_eq!(&snapshot[snapshot[table].grants[0].privilege], "SELECT");
    assert_eq!(snapshot.full_name(snapshot[table].details().links[0].source), "hive_metastore.old.customers");
    assert_eq!(&snapshot[snapshot.identities[0].display_name], "Ana Żółć 田中");
}

#[test]
fn saving_gives_the_same_bytes_each_time_and_after_reopening() {
    let bytes = saved(&one_of_everything());
    assert!(bytes.starts_with(br#"{"format":"grantmap-snapshot""#));
    assert_eq!(saved(&one_of_everything()), bytes);
    let reopened = Snapshot::from_json(&bytes).unwrap();
    assert_eq!(reopened.objects, one_of_everything().objects);
    assert_eq!(saved(&reopened), bytes);
}

#[test]
fn a_snapshot_cut_anywhere_is_refused_as_truncated() {
    let bytes = saved(&one_of_everything());
    for end in 0..bytes.trim_ascii_end().len() {
        let result = Snapshot::from_json(&bytes[..end]);
        assert_matches!(result.err(), Some(FormatError::Truncated), "cut at {end}");
    }
}

#[test]
fn a_newer_version_is_refused_by_name_whatever_its_layout() {
    let newer = FORMAT_VERSION + 1;
    let same_layout = refusal_after(|json| json["version"] = json!(newer));
    let other_layout = refusal_after(|json| *json = json!({"version": newer, "objects": {"tree": []}}));
    for refusal in [same_layout, other_layout] {
        assert_matches!(refusal, FormatError::Newer(version) if version == newer);
    }
}

#[test]
fn damage_is_refused_with_its_cause() {
    let damage = [
        ("/format", json!("other"), "another format"),
        ("/identities/0/name", json!(9999), "not there"),
        ("/identities/0/origin/0", json!(9), "not there"),
        ("/objects/parent/1/0", json!(99), "not there"),
        ("/objects/parent/1/0", json!(2), "out of order"),
        ("/objects/kind/2/0", json!("table"), "out of order"),
        ("/objects/kind/2/0", json!("spaceship"), "spaceship"),
        ("/objects/kind/0/0", json!("catalog"), "not the metastore"),
        ("/objects/kind/0/1", json!(u32::MAX), "differ in length"),
        ("/objects/name", json!([]), "differ in length"),
        ("/objects/attributes/row", json!([]), "differ in length"),
        ("/objects/grants/count/0", json!(u32::MAX), "differ in length"),
        ("/objects/columns/places/0/3", json!(u32::MAX), "differ in length"),
        ("/objects/details/0/0", json!(99), "not there"),
        ("/strings/2", json!("ana@example.com"), "distinct strings"),
    ];
    for (place, value, cause) in damage {
        let refusal = refusal_after(|json| *json.pointer_mut(place).unwrap() = value);
        assert_matches!(&refusal, FormatError::Damaged(text) if text.contains(cause), "{place}");
    }
}

#[test]
fn whatever_opens_after_a_changed_digit_can_be_walked() {
    let bytes = saved(&one_of_everything());
    for at in (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()) {
        for digit in *b"0159" {
            let mut changed = bytes.clone();
            changed[at] = digit;
            let Ok(snapshot) = Snapshot::from_json(&changed) else { continue };
            for id in snapshot.object_ids().skip(1) {
                assert!(snapshot.children(snapshot[id].parent).any(|child| child == id), "byte {at}");
            }
        }
    }
}
