//! Imports text, and prints a snapshot's facts as lines that are easy to compare.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::{
    collections::BTreeSet,
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use grantmap_import::{Imported, Input, Options, Problem, import};
use grantmap_model::{Extent, ObjectId, Snapshot, Topic};

pub fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples").join(name)
}

pub fn sample_bytes(name: &str) -> Vec<u8> {
    fs::read(sample_path(name)).unwrap()
}

/// A sample file, or every file in a sample folder.
pub fn samples(name: &str) -> Vec<Input> {
    match fs::read_dir(sample_path(name)) {
        Ok(entries) => {
            entries.flat_map(|entry| samples(&format!("{name}/{}", entry.unwrap().file_name().display()))).collect()
        }
        Err(_) => vec![Input::from_bytes(name, sample_bytes(name))],
    }
}

pub fn load_inputs(inputs: Vec<Input>) -> Imported {
    import(inputs, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn load_with(texts: &[&str], options: &Options) -> Imported {
    let inputs = texts.iter().enumerate().map(|(at, text)| Input::from_bytes(format!("file{at}"), *text));
    import(inputs, options).unwrap_or_else(|error| panic!("{error}"))
}

pub fn load(texts: &[&str]) -> Snapshot {
    load_with(texts, &Options::default()).snapshot
}

pub fn refusal(bytes: impl Into<Vec<u8>>) -> Problem {
    import([Input::from_bytes("file", bytes)], &Options::default()).unwrap_err().problems.remove(0)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn object(snapshot: &Snapshot, name: &str) -> ObjectId {
    let found = snapshot.object_ids().find(|&id| snapshot.full_name(id) == name);
    found.unwrap_or_else(|| panic!("no {name} in {:#?}", facts(snapshot)))
}

pub fn extent(snapshot: &Snapshot, name: &str, topic: Topic) -> Option<Extent> {
    snapshot.covered(object(snapshot, name), topic).map(|claim| claim.extent)
}

/// Every fact, without where it was recorded.
pub fn facts(snapshot: &Snapshot) -> BTreeSet<String> {
    let s = snapshot;
    let mut lines = BTreeSet::new();
    for id in s.object_ids() {
        let (object, details, name) = (&s[id], s[id].details(), s.full_name(id));
        lines.insert(format!("object {} {name}", object.kind.keyword()));
        lines.extend(object.attributes.iter().map(|it| format!("{:?} {name}: {}", it.key, &s[it.value])));
        lines.extend(
            object
                .grants
                .iter()
                .map(|it| format!("grant {name}: {} {} {:?}", &s[it.principal], &s[it.privilege], it.basis)),
        );
        for (at, it) in object.columns.iter().enumerate() {
            lines.insert(format!(
                "column {name}: {at} {} {} {:?} {:?}",
                &s[it.name], &s[it.data_type], &s[it.comment], it.flags
            ));
        }
        lines.extend(details.covered.iter().map(|it| format!("covered {name}: {:?} {:?}", it.topic, it.extent)));
        lines.extend(
            details.tags.iter().map(|it| format!("tag {name}({}): {}={}", &s[it.column], &s[it.key], &s[it.value])),
        );
        lines.extend(details.usage.iter().map(|it| format!("used {name}: {} {}", &s[it.principal], &s[it.day])));
        lines.extend(details.bindings.iter().map(|it| format!("bound {name}: {} {}", &s[it.workspace], it.read_only)));
        for it in &details.guards {
            let arguments: Vec<_> = it.arguments.iter().map(|&argument| &s[argument]).collect();
            lines.insert(format!("guard {name}({}): {}({})", &s[it.column], &s[it.function], arguments.join(",")));
        }
        for it in &details.links {
            lines.insert(format!(
                "link {:?} {}({}) -> {name}({})",
                it.kind,
                s.full_name(it.source),
                &s[it.source_column],
                &s[it.column]
            ));
        }
    }
    for it in &s.identities {
        lines
            .insert(format!("identity {:?} {}: {:?} {:?} {:?}", it.kind, &s[it.name], it.scope, it.active, it.members));
    }
    let way = |indirect| if indirect { " indirectly" } else { "" };
    lines.extend(
        s.memberships.iter().map(|it| format!("member {}: {}{}", &s[it.group], &s[it.member], way(it.indirect))),
    );
    lines
}

/// The facts of one kind, without the word for it.
pub fn listed(snapshot: &Snapshot, kind: &str) -> Vec<String> {
    facts(snapshot).iter().filter_map(|line| line.strip_prefix(kind)?.strip_prefix(' ')).map(str::to_owned).collect()
}
