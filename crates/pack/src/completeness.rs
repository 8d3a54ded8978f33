//! What shows that the lists are complete: who collected what, when, and all that could not be read.

use std::{collections::BTreeMap, io};

use grantmap_engine::{Coverage, Sheet};
use grantmap_import::{Input, Roster};
use grantmap_model::{Snapshot, Source};
use serde::{Deserialize, Serialize};

use crate::manifest::sha256_of;

/// An input as it was given, before anything was unpacked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputFile {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl InputFile {
    pub fn all(inputs: &[Input]) -> io::Result<Vec<Self>> {
        let hashed = |input: &Input| {
            let sha256 = input.open().and_then(sha256_of);
            let sha256 = sha256.map_err(|error| io::Error::other(format!("{}: {error}", input.name)))?;
            Ok(Self { name: input.name.clone(), bytes: input.size, sha256 })
        };
        let mut files = inputs.iter().map(hashed).collect::<io::Result<Vec<_>>>()?;
        files.sort_by(|a, b| (&a.name, &a.sha256).cmp(&(&b.name, &b.sha256)));
        Ok(files)
    }
}

/// What someone says of exports that do not record it themselves. Any part may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statement {
    pub collected_by: String,
    pub rights: String,
    pub collected_at: String,
}

impl Statement {
    pub fn of([collected_by, rights]: [&str; 2]) -> Self {
        Self { collected_by: collected_by.to_owned(), rights: rights.to_owned(), collected_at: String::new() }
    }
}

/// A file, or a query or a table within one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputLine {
    pub name: String,
    /// What it was taken for. Empty for a file that only holds others.
    pub taken_for: String,
    /// Used and skipped.
    pub rows: Option<[u64; 2]>,
    pub file: Option<InputFile>,
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completeness {
    /// Who collected it, with what rights, and when: a label and a value each.
    pub collection: Vec<[String; 2]>,
    pub lines: Vec<InputLine>,
}

/// `2026-12-31 06:00:00 UTC`, from RFC 3339 in UTC.
pub(crate) fn moment(time: &str) -> String {
    if time.is_empty() { String::new() } else { format!("{} UTC", time.get(..19).unwrap_or(time).replace('T', " ")) }
}

fn line(source: &Source, file: Option<&InputFile>) -> InputLine {
    let skipped =
        source.skipped.iter().map(|it| format!("{} skipped, first at row {}: {}.", it.rows, it.first_row, it.reason));
    let notes = source.notes.iter().filter(|&note| source.collector() != Some(note));
    InputLine {
        name: source.name.clone(),
        taken_for: source.recipe.clone(),
        rows: Some([source.rows_used, source.skipped.iter().map(|it| it.rows).sum()]),
        file: file.cloned(),
        remarks: skipped.chain(notes.cloned()).collect(),
    }
}

impl Completeness {
    pub fn new(snapshot: &Snapshot, rosters: &[Roster], files: &[InputFile], statement: &Statement) -> Self {
        let mut unmatched: BTreeMap<(&str, u64), Vec<&InputFile>> = BTreeMap::new();
        files.iter().for_each(|file| unmatched.entry((&file.name, file.bytes)).or_default().push(file));
        let rosters: Vec<Source> =
            rosters.iter().map(|it| Source { rows_used: it.employees.len() as u64, ..it.source.clone() }).collect();
        let sources = snapshot.sources.iter().chain(&rosters);
        // Of two files with one name and size, nothing tells which is which.
        let sources = sources.map(|source| {
            let found = unmatched.get_mut(&(&*source.name, source.bytes)).filter(|namesakes| namesakes.len() == 1);
            line(source, found.and_then(Vec::pop))
        });
        let sources: Vec<InputLine> = sources.collect();
        let holder =
            |file: &InputFile| InputLine { name: file.name.clone(), file: Some(file.clone()), ..InputLine::default() };
        let lines = unmatched.into_values().flatten().map(holder).chain(sources).collect();
        Self { collection: collection(snapshot, statement), lines }
    }

    /// Used and skipped, in all.
    pub fn rows(&self) -> [u64; 2] {
        [0, 1].map(|at| self.lines.iter().filter_map(|line| line.rows).map(|rows| rows[at]).sum())
    }

    pub(crate) fn sheet<'a>(&'a self, snapshot: &'a Snapshot, coverage: &'a Coverage) -> Sheet<'a> {
        let plain = |about: &str, name: &str, state: String, detail: String| {
            let mut row: [String; 8] = Default::default();
            row[..4].clone_from_slice(&[about.to_owned(), name.to_owned(), state, detail]);
            row
        };
        let collection =
            self.collection.iter().map(move |[label, value]| plain("collection", label, String::new(), value.clone()));
        let inputs = self.lines.iter().map(|InputLine { name, taken_for, rows, file, remarks }| {
            let [used, skipped] = rows.map_or_default(|rows| rows.map(|count| count.to_string()));
            let (bytes, sha256) = file.as_ref().map_or_default(|it| (it.bytes.to_string(), it.sha256.clone()));
            ["input".to_owned(), name.clone(), taken_for.clone(), remarks.join(" "), sha256, used, skipped, bytes]
        });
        let coverage = coverage
            .items
            .iter()
            .map(move |it| plain("coverage", &it.title, it.state.keyword().to_owned(), it.detail.clone()));
        let disagreements = snapshot.disagreements.iter().map(move |it| {
            let says = it.values.each_ref().map(|(value, origin)| format!("{value} ({})", snapshot.describe(*origin)));
            plain("disagreement", &it.subject, it.field.clone(), says.join(" or "))
        });
        let rows =
            collection.chain(inputs).chain(coverage).chain(disagreements).map(|row| row.map(Into::into).to_vec());
        Sheet::new(&["about", "name", "state", "detail", "sha256", "rows_used", "rows_skipped", "bytes"], rows)
    }
}

fn collection(snapshot: &Snapshot, statement: &Statement) -> Vec<[String; 2]> {
    // "ana@example.com (metastore admin) at 2026-12-31T06:00:00Z."
    let notes = snapshot.sources.iter().filter_map(|source| source.collector()?.strip_prefix(Source::COLLECTED_BY));
    let collectors: Vec<_> = notes.filter_map(|note| note.rsplit_once(") at ")?.0.split_once(" (")).collect();
    let distinct = |mut values: Vec<&str>| {
        values.sort_unstable();
        values.dedup();
        values.join("; ")
    };
    let recorded = [
        distinct(collectors.iter().map(|it| it.0).collect()),
        distinct(collectors.iter().map(|it| it.1).collect()),
        snapshot.taken_at.as_deref().map_or_default(moment),
    ];
    let stated = [statement.collected_by.clone(), statement.rights.clone(), moment(&statement.collected_at)];
    let each = ["Collected by", "With the rights of", "Collected at"].into_iter().zip(recorded).zip(stated);
    each.map(|((label, recorded), stated)| {
        let value = match (&*recorded, stated.trim()) {
            ("", "") => "Not recorded".to_owned(),
            (_, "") => recorded,
            ("", stated) => format!("{stated} (as stated, not recorded)"),
            (_, stated) => format!("{recorded}; also stated: {stated}"),
        };
        [label.to_owned(), value]
    })
    .collect()
}
