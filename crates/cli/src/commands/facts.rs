//! Commands that list or save facts as recorded.

use std::{
    io,
    path::{Path, PathBuf},
};

use clap::Args;
use grantmap_model::Snapshot;

use crate::{
    output::{self, Output},
    sources::Sources,
};

/// List the grants as recorded, each once
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap grants --format csv --demo")]
pub struct Grants {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Grants {
    pub fn run(mut self) -> anyhow::Result<()> {
        self.output.write(self.sources.engine_without_columns()?.grants_sheet())?;
        Ok(())
    }
}

/// List the columns of every table
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap columns email --demo")]
pub struct Columns {
    /// Words that the column's name, its comment or its table's name must hold
    words: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Columns {
    pub fn run(self) -> anyhow::Result<()> {
        let engine = self.sources.engine()?;
        self.output.write(engine.columns_sheet(engine.columns_matching(&self.words.join(" "))))?;
        Ok(())
    }
}

/// List each storage location and the ways into it that go around the grants
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap storage --demo")]
pub struct Storage {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Storage {
    pub fn run(self) -> anyhow::Result<()> {
        self.output.write(self.sources.engine()?.storage_sheet())?;
        Ok(())
    }
}

/// Merge exports into one snapshot file
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap import --demo -o demo.json.gz")]
pub struct Import {
    /// Where to write it: gzipped if the name ends in .gz, and - is standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What the page and reports call this snapshot
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    sources: Sources,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let mut snapshot = self.sources.snapshot()?;
        snapshot.name = self.name.unwrap_or(snapshot.name);
        save(self.sources.start(snapshot).snapshot(), &self.output)
    }
}

pub fn save(snapshot: &Snapshot, path: &Path) -> anyhow::Result<()> {
    if path == Path::new("-") {
        return Ok(grantmap_import::save(snapshot, io::stdout().lock(), false)?);
    }
    let gzip = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
    output::replace_file(path, |file| grantmap_import::save(snapshot, file, gzip))?;
    output::report(&format!("wrote {}", path.display()));
    Ok(())
}
