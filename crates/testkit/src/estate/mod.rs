//! A seeded generator of Unity Catalog estates, as `information_schema` CSV exports.

mod objects;
mod principals;
mod storage;
mod words;

use std::{fmt, str::FromStr};

use fastrand::Rng;

use principals::Principals;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// 50 users and 500 tables.
    Tiny,
    /// 5,000 users, 500 groups, 50,000 tables, about 500,000 columns and 120,000 grants.
    Usual,
    /// Ten times the usual.
    Large,
}

impl Size {
    fn users(self) -> usize {
        match self {
            Self::Tiny => 50,
            Self::Usual => 5_000,
            Self::Large => 50_000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Typical,
    /// All tables in one schema, and twice as many: 100,000 at the usual size.
    OneSchema,
    /// Groups in chains of 50.
    DeepGroups,
    /// Everything is granted to everyone, at every level.
    AllToAll,
    /// Every user has a grant of their own.
    UniqueUsers,
    /// Grants on catalogs and schemas are repeated on every table, as Databricks lists them.
    InheritedRows,
    /// No column name comes twice.
    DistinctColumns,
    /// Every table is external, and mounts and secret scopes lead to some of their files.
    ExternalStorage,
}

const SIZES: &[(&str, Size)] = &[("tiny", Size::Tiny), ("usual", Size::Usual), ("large", Size::Large)];

pub const SHAPES: &[(&str, Shape)] = &[
    ("typical", Shape::Typical),
    ("one-schema", Shape::OneSchema),
    ("deep-groups", Shape::DeepGroups),
    ("all-to-all", Shape::AllToAll),
    ("unique-users", Shape::UniqueUsers),
    ("inherited-rows", Shape::InheritedRows),
    ("distinct-columns", Shape::DistinctColumns),
    ("external-storage", Shape::ExternalStorage),
];

#[derive(Debug, thiserror::Error)]
#[error("choose one of {}", .0.join(", "))]
pub struct UnknownChoice(Vec<&'static str>);

fn choose<T: Copy>(choices: &[(&'static str, T)], word: &str) -> Result<T, UnknownChoice> {
    let found = choices.iter().find(|choice| choice.0 == word);
    found.map(|choice| choice.1).ok_or_else(|| UnknownChoice(choices.iter().map(|choice| choice.0).collect()))
}

impl FromStr for Size {
    type Err = UnknownChoice;

    fn from_str(word: &str) -> Result<Self, UnknownChoice> {
        choose(SIZES, word)
    }
}

impl FromStr for Shape {
    type Err = UnknownChoice;

    fn from_str(word: &str) -> Result<Self, UnknownChoice> {
        choose(SHAPES, word)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Estate {
    pub size: Size,
    pub shape: Shape,
    /// Makes a tenth of the tables views, and adds `views.csv`.
    pub views: bool,
    pub seed: u64,
}

impl Estate {
    /// Each file's name and content. The same estate always gives the same bytes.
    pub fn files(self) -> Vec<(&'static str, Vec<u8>)> {
        let mut rng = Rng::with_seed(self.seed);
        let principals = Principals::new(self, &mut rng);
        let sheets = principals.sheets(&mut rng).into_iter().chain(objects::sheets(self, &principals, rng));
        sheets.map(|sheet| (sheet.name, sheet.text.into_bytes())).collect()
    }
}

/// A CSV file whose cells come already quoted.
struct Sheet {
    name: &'static str,
    text: String,
}

impl Sheet {
    fn new(name: &'static str, header: &str) -> Self {
        Self { name, text: format!("{header}\n") }
    }

    /// Lets `writeln!` add a row, with no error to handle.
    fn write_fmt(&mut self, row: fmt::Arguments) {
        let _ = fmt::write(&mut self.text, row);
    }
}
