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

/// What to call the demo's snapshot.
pub const NAME: &str = "Larkspur Outfitters (made-up demo)";
pub const PREVIOUS_NAME: &str = "Larkspur Outfitters, previous quarter (made-up demo)";
/// When the demo's exports were made, and those of the quarter before.
pub const TAKEN_AT: &str = "2026-12-31T06:00:00Z";
pub const PREVIOUS_TAKEN_AT: &str = "2026-09-30T06:00:00Z";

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
