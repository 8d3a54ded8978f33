use std::assert_matches;

use grantmap_import::Input;
use grantmap_pack::{Error, Naming, Pack, file, verify};
use sha2::{Digest, Sha256};

use crate::{Estate, bytes, checked};

fn small(grantee: &str) -> Pack {
    let script = format!(
        "CREATE TABLE a.b.c (x INT); GRANT USE CATALOG, USE SCHEMA, ALL PRIVILEGES ON CATALOG a TO `{grantee}`;"
    );
    Estate::of(vec![("a.sql", script.into())]).pack(&[], Naming::Real)
}

fn failures(pack: &Pack) -> Vec<String> {
    checked(pack).checks.into_iter().filter(|check| check.problem.is_some()).map(|check| check.claim).collect()
}

fn hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn a_zip_passes_with_its_own_hash_alone() {
    let pack = small("ana");
    let zip = [Input::from_bytes("sent.zip", pack.zip().unwrap())];
    assert_eq!(pack.manifest_sha256, hex(bytes(&pack, file::MANIFEST)));
    assert!(verify(&zip, Some(&pack.manifest_sha256.to_uppercase())).unwrap().has_passed());
    assert!(!verify(&zip, Some(&small("bob").manifest_sha256)).unwrap().has_passed());
    assert_matches!(
        verify(&[Input::from_bytes("a/b.csv", ""), Input::from_bytes("a/c.csv", "")], None),
        Err(Error::NoPack)
    );
}

#[test]
fn any_changed_missing_or_added_file_fails() {
    for at in 0..small("ana").files.len() {
        let (mut changed, mut lacking) = (small("ana"), small("ana"));
        changed.files[at].1[40] ^= 1;
        let (name, _) = lacking.files.remove(at);
        assert!(!failures(&changed).is_empty() && !failures(&lacking).is_empty(), "{name}");
    }
    let mut pack = small("ana");
    pack.files.push((".DS_Store", Vec::new()));
    assert_eq!(failures(&pack), [""; 0]);
    pack.files.push(("appendix.pdf", Vec::new()));
    assert_eq!(failures(&pack), ["The pack holds nothing else"]);
}

#[test]
fn a_swapped_file_fails_even_with_the_manifest_mended() {
    for (name, claim) in [
        (file::WORKBOOK, "review.xlsx follows from the packed facts"),
        (file::REPORT, "report.html follows from the packed facts"),
        (file::VIEWER, "review.html shows the packed facts"),
        (file::SNAPSHOT, "The snapshot has the hash that the pack states"),
    ] {
        let (mut pack, other) = (small("ana"), small("bob"));
        let manifest = str::from_utf8(bytes(&pack, file::MANIFEST))
            .unwrap()
            .replace(&hex(bytes(&pack, name)), &hex(bytes(&other, name)));
        for (file, content) in [(name, bytes(&other, name)), (file::MANIFEST, manifest.as_bytes())] {
            pack.files.iter_mut().find(|it| it.0 == file).unwrap().1 = content.to_vec();
        }
        let failures = failures(&pack);
        assert!(
            failures.iter().any(|it| it == claim) && failures.iter().all(|it| !it.contains("in the manifest")),
            "{failures:?}"
        );
    }
}

/// The fixture is 0.1.0's pack of the demo's `finance.ledger`, without the program in its viewer. Never remake it.
/// A change to what a pack says fails here, and needs a new version, so that `verify` names the one to check with.
#[test]
fn a_released_pack_passes() {
    let zip = [Input::from_bytes("pack.zip", include_bytes!("../fixtures/pack-v1.zip").to_vec())];
    let checks = verify(&zip, None).unwrap().checks;
    assert!(checks.iter().any(|check| check.claim == "review.xlsx follows from the packed facts"));
    assert_eq!(checks.into_iter().filter(|check| check.problem.is_some()).collect::<Vec<_>>(), []);
}
