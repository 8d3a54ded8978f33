//! Where data comes from and where it goes.

use clap::Args;
use grantmap_engine::Direction;

use crate::{output::Output, sources::Sources};

/// List what feeds a table or column and what it feeds, at any distance
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap lineage shop.silver.customers.email --demo")]
pub struct Lineage {
    /// A column, a table or view, or a schema or catalog for all that it holds
    #[arg(value_name = "OBJECT_OR_COLUMN")]
    name: String,
    /// upstream, downstream or both
    #[arg(long, default_value = "both")]
    direction: Direction,
    /// For an object, list the links between columns instead of those between tables
    #[arg(long)]
    columns: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Lineage {
    pub fn run(self) -> anyhow::Result<()> {
        let engine = self.sources.engine()?;
        let (object, column) = engine.find_object_or_column(&self.name)?;
        self.output.write(engine.lineage_sheet(object, column.as_deref(), self.direction, self.columns))?;
        Ok(())
    }
}
