//! Checks a pack's hashes, and works its answers out again from its facts.

use std::{
    collections::BTreeMap,
    io::{self, Cursor, Read},
};

use grantmap_import::Input;
use grantmap_review::snapshot_sha256;
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use crate::{
    About, Error, Facts, contents, file,
    manifest::{self, sha256, sha256_of},
};

/// For all of a pack's files together, and for a workbook once it is unpacked.
const MOST_BYTES: u64 = 2 << 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// "review.xlsx has the hash in the manifest"
    pub claim: String,
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verification {
    pub checks: Vec<Check>,
    pub manifest_sha256: Option<String>,
}

type Files = BTreeMap<String, Vec<u8>>;

impl Verification {
    pub fn has_passed(&self) -> bool {
        self.checks.iter().all(|check| check.problem.is_none())
    }

    fn check(&mut self, claim: impl Into<String>, holds: bool, problem: impl Into<String>) {
        self.checks.push(Check { claim: claim.into(), problem: (!holds).then(|| problem.into()) });
    }

    fn check_hashes(&mut self, files: &Files, kept_hash: Option<&str>) {
        let Some(bytes) = files.get(file::MANIFEST) else {
            return self.check("The manifest is there", false, format!("{} is missing", file::MANIFEST));
        };
        let hash = sha256(bytes);
        if let Some(kept) = kept_hash {
            let problem = "it has another, so this is not the pack whose hash was kept";
            self.check("The manifest has the hash that was kept", kept.trim().eq_ignore_ascii_case(&hash), problem);
        }
        self.manifest_sha256 = Some(hash);
        let Some(listed) = manifest::read(bytes) else {
            return self.check("The manifest can be read", false, "a line is not a hash and a name");
        };
        for &(hash, name) in &listed {
            let found = files.get(name).map(|bytes| sha256(bytes));
            let problem = if found.is_some() { "it was changed" } else { "it is missing" };
            self.check(format!("{name} has the hash in the manifest"), found.as_deref() == Some(hash), problem);
        }
        let is_listed = |name: &&String| *name == file::MANIFEST || listed.iter().any(|it| it.1 == *name);
        let unlisted: Vec<&str> = files.keys().filter(|name| !is_listed(name)).map(String::as_str).collect();
        self.check(
            "The pack holds nothing else",
            unlisted.is_empty(),
            format!("the manifest lacks {}", unlisted.join(", ")),
        );
    }

    fn check_answers(&mut self, mut files: Files) -> Result<(), Error> {
        let [viewer, workbook, report] =
            [file::VIEWER, file::WORKBOOK, file::REPORT].map(|name| files.remove(name).unwrap_or_default());
        let embedded: Vec<_> = file::FACTS.iter().filter_map(|&name| Some((name, &**files.get(name)?))).collect();
        let holds_them =
            embedded_part(&viewer) == embedded_part(grantmap_bundle::single_file(|_| Some(b""), &embedded)?.as_bytes());
        self.check(format!("{} shows the packed facts", file::VIEWER), holds_them, "it holds other facts");
        drop(viewer);

        let inputs: Vec<Input> = files.into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes)).collect();
        Facts::open(&inputs)?.with_evidence(|evidence| {
            let About { scope, has_pseudonyms, made_with, .. } = evidence.about;
            if scope.is_everything() && !has_pseudonyms {
                let is_same = snapshot_sha256(evidence.engine.snapshot()) == evidence.about.snapshot_sha256;
                self.check("The snapshot has the hash that the pack states", is_same, "it has another");
            }
            let mut problem = "they give something else".to_owned();
            if *made_with != crate::make::PROGRAM {
                problem += &format!("; check it with {made_with}, which made it");
            }
            let (again, given) = contents::write(evidence, || parts(&workbook))?;
            let is_same = given.ok() == Some(parts(&again.workbook)?);
            self.check(format!("{} follows from the packed facts", file::WORKBOOK), is_same, &problem);
            self.check(
                format!("{} follows from the packed facts", file::REPORT),
                report == again.report.as_bytes(),
                &problem,
            );
            Ok(())
        })
    }
}

/// `inputs` are a pack's files, or its zip. `kept_hash` is the manifest's, from wherever it was kept.
pub fn verify(inputs: &[Input], kept_hash: Option<&str>) -> Result<Verification, Error> {
    let files = files_in(inputs)?;
    if ![file::MANIFEST, file::VIEWER, file::WORKBOOK].iter().any(|&name| files.contains_key(name)) {
        return Err(Error::NoPack);
    }
    let mut verification = Verification::default();
    verification.check_hashes(&files, kept_hash);
    if let Err(error) = verification.check_answers(files) {
        verification.check("The answers can be worked out again", false, error.to_string());
    }
    Ok(verification)
}

/// What operating systems and spreadsheets leave beside a file that was opened.
pub fn is_clutter(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with('.') || name.starts_with("~$") || matches!(name, "" | "Thumbs.db" | "desktop.ini")
}

/// By their names within the pack, whatever folder holds it.
fn files_in(inputs: &[Input]) -> io::Result<Files> {
    let mut left = MOST_BYTES;
    let mut read = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(left + 1).read_to_end(&mut bytes)?;
        left = left.checked_sub(bytes.len() as u64).ok_or_else(|| io::Error::other("a pack can be 2 GB at most"))?;
        io::Result::Ok(bytes)
    };
    let mut files = Vec::new();
    match inputs {
        [only] if !file::is_of_a_pack(only.name.rsplit('/').next().unwrap_or_default()) => {
            let Ok(mut zip) = ZipArchive::new(Cursor::new(read(&mut only.open()?)?)) else {
                return Err(io::Error::other(format!("{} is neither a pack's folder nor a whole zip", only.name)));
            };
            for at in 0..zip.len() {
                let mut member = zip.by_index(at)?;
                let name = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
                // A file that cannot be unpacked was changed, which the check of its hash will say.
                files.push((
                    name,
                    read(&mut member).or_else(|error| {
                        if error.kind() == io::ErrorKind::Other { Err(error) } else { Ok(Vec::new()) }
                    })?,
                ));
            }
        }
        _ => {
            for input in inputs {
                let is_read = file::is_of_a_pack(input.name.rsplit('/').next().unwrap_or_default());
                files.push((input.name.clone(), if is_read { read(&mut input.open()?)? } else { Vec::new() }));
            }
        }
    }
    files.retain(|(path, _)| !is_clutter(path));
    let own = [file::MANIFEST, file::VIEWER].into_iter().find_map(|name| {
        files.iter().filter_map(|(path, _)| path.strip_suffix(name)).min_by_key(|folder| folder.len())
    });
    let folder = own.unwrap_or_default().to_owned();
    Ok(files.into_iter().map(|(path, bytes)| (path.trim_prefix(&folder).to_owned(), bytes)).collect())
}

/// From the first embedded file on. What comes before is the app, which differs from one release to the next.
fn embedded_part(html: &[u8]) -> Option<&str> {
    let html = str::from_utf8(html).ok()?;
    Some(&html[html.find("\n<script type=\"application/octet-stream\" data-embedded=")?..])
}

/// The hash of each part of a workbook. Its packed bytes differ from one machine to another.
fn parts(workbook: &[u8]) -> io::Result<Vec<(Vec<u8>, String)>> {
    let mut zip = ZipArchive::new(Cursor::new(workbook))?;
    if zip.decompressed_size().is_none_or(|size| size > MOST_BYTES.into()) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let count = zip.len();
    let part = |at| {
        let member = zip.by_index(at)?;
        Ok((member.name_raw().to_vec(), sha256_of(member.take(MOST_BYTES))?))
    };
    (0..count).map(part).collect()
}
