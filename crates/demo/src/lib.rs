//! The exports of Larkspur Outfitters, a made-up retailer with made-up people.
//!
//! They go through the importer like anyone's files. The modules of [`company`] say what the company has, and the
//! others write it out as Databricks would.

mod company;
mod hive;
mod information_schema;
mod previous;
pub mod review;
mod roster;
mod scim;
mod sheet;
mod usage;
mod workspace;

use grantmap_import::{ImportError, Input, Options};
use grantmap_model::Snapshot;

/// The company's exports of one day.
#[derive(Clone, Copy)]
pub struct Quarter {
    files: fn() -> Vec<File>,
    pub name: &'static str,
    taken_at: &'static str,
}

pub const CURRENT: Quarter =
    Quarter { files, name: "Larkspur Outfitters (made-up demo)", taken_at: "2026-12-31T06:00:00Z" };
pub const PREVIOUS: Quarter = Quarter {
    files: previous_quarter,
    name: "Larkspur Outfitters, previous quarter (made-up demo)",
    taken_at: "2026-09-30T06:00:00Z",
};

impl Quarter {
    pub fn inputs(self) -> Vec<Input> {
        (self.files)().into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes)).collect()
    }

    pub fn snapshot(self) -> Result<Snapshot, ImportError> {
        let mut snapshot = grantmap_import::import(self.inputs(), &Options::default())?.snapshot;
        self.label(&mut snapshot);
        Ok(snapshot)
    }

    /// Exports hold neither a name nor a date.
    pub fn label(self, snapshot: &mut Snapshot) {
        (snapshot.name, snapshot.taken_at) = (self.name.to_owned(), Some(self.taken_at.to_owned()));
    }
}

/// Who made them, and with which rights.
pub const COLLECTED_BY: [&str; 2] = ["priya.raman@example.com", "account admin, workspace admin"];

/// The name of the HR roster among its files.
pub const ROSTER: &str = "hr_roster.csv";

/// The company's policy file.
pub const POLICY: &str = include_str!("policy.toml");

type File = (&'static str, Vec<u8>);

/// Each file's name and content, the same on every call.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = scim::files();
    files.extend(information_schema::files());
    files.extend(hive::files());
    files.extend(workspace::files());
    files.push(("governance.sql", include_bytes!("governance.sql").to_vec()));
    files.push(usage::file());
    files.push(roster::file());
    files
}

/// The same company's exports, as they were a quarter earlier.
pub fn previous_quarter() -> Vec<(&'static str, Vec<u8>)> {
    previous::files(files())
}
