//! Crawls live workspaces into a snapshot.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use futures_util::future::try_join_all;
use grantmap_collect::{Part, Plan, Survey, WarehouseChoice};
use grantmap_engine::Engine;
use grantmap_import::Options;

use super::facts::save;
use crate::{
    live::{self, Gateway, Journal, Profiles},
    output::report,
    sources::inputs_at,
};

/// Read live workspaces into one snapshot file
#[derive(Args)]
#[command(after_help = "An interrupted run resumes when the same command is given again within a day.\n\n\
    Examples:\n  grantmap collect --demo -o demo.json.gz\n  grantmap collect --profile prod --profile dev -o estate.json.gz")]
pub struct Collect {
    /// Where to write it: gzipped if the name ends in .gz
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    profiles: Profiles,
    /// Read a stand-in workspace with the made-up demo company
    #[arg(long, conflicts_with = "names")]
    demo: bool,
    /// Read only these catalogs
    #[arg(long = "catalog", value_name = "NAME", value_delimiter = ',')]
    catalogs: Vec<String>,
    /// Of identities, catalogs, governance, storage, lineage, secrets, compute, hive and table-details [default: all but the last]
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    include: Vec<Part>,
    #[command(flatten)]
    warehouse: WarehouseOptions,
    /// Use the REST API alone, which cannot read Hive or lineage
    #[arg(long, conflicts_with_all = ["warehouse", "start_warehouse"])]
    no_warehouse: bool,
    /// Forget an interrupted run
    #[arg(long)]
    fresh: bool,
    /// What the page and reports call this snapshot [default: the workspaces' names]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Args)]
pub struct WarehouseOptions {
    /// The SQL warehouse to use, by id or name [default: the profile's, or any that is running]
    #[arg(long, value_name = "NAME")]
    warehouse: Option<String>,
    /// Start the warehouse if it is stopped, which costs money
    #[arg(long)]
    start_warehouse: bool,
}

impl WarehouseOptions {
    pub fn plan(&self) -> Plan {
        let warehouse = self.warehouse.clone().map_or(WarehouseChoice::Automatic, WarehouseChoice::Named);
        Plan { warehouse, start_warehouse: self.start_warehouse, ..Plan::default() }
    }
}

impl Collect {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(self.output != Path::new("-") && !self.output.is_dir(), "name a file to write");
        let mut profiles = if self.demo { Vec::new() } else { self.profiles.or_default()? };
        let _stand_in = self.demo.then(|| live::start_demo(&mut profiles)).transpose()?;
        let gateway = Gateway::new(profiles)?;
        let workspaces = gateway.workspaces();
        let mut plan = Plan { catalogs: self.catalogs, ..self.warehouse.plan() };
        if !self.include.is_empty() {
            plan.parts = self.include;
        }
        if self.no_warehouse {
            plan.warehouse = WarehouseChoice::None;
        }

        let (journal, collection) = live::block_on(gateway.interruptibly(async {
            let surveys = try_join_all(workspaces.iter().map(|it| grantmap_collect::survey(&gateway, it))).await?;
            plan.check(&surveys)?;
            surveys.iter().try_for_each(|survey| introduce(survey, &plan))?;
            let journal = Journal::open(Journal::folder_for(&self.output), self.fresh)?;
            if journal.is_resumed() {
                report("Resuming the interrupted run.");
            }
            let outcome = grantmap_collect::collect(&gateway, &journal, &surveys, &plan).await;
            let collection = journal.close()?;
            outcome.map_err(|error| anyhow!("{error}\nNothing was overwritten. The same command resumes this run."))?;
            Ok((journal, collection))
        }))?;

        let imported = grantmap_import::import(inputs_at(&collection)?, &Options::default());
        let mut snapshot = imported.context("what was collected cannot be read")?.snapshot;
        snapshot.name = self.name.unwrap_or(snapshot.name);
        for source in &snapshot.sources {
            // The first note says who collected it.
            source.notes.iter().skip(1).for_each(|note| report(&format!("{}: {note}", source.name)));
        }
        save(&snapshot, &self.output)?;
        Engine::new(snapshot).coverage().to_string().lines().for_each(report);
        Ok(journal.remove()?)
    }
}

fn introduce(survey: &Survey, plan: &Plan) -> anyhow::Result<()> {
    let way = match survey.warehouse(plan)? {
        Some(warehouse) => format!("with the warehouse {}", warehouse.name),
        None if plan.warehouse == WarehouseChoice::None => "by REST".to_owned(),
        None => "by REST, since no warehouse is running (see --start-warehouse)".to_owned(),
    };
    report(&format!("Reading {} as {}, {way}.", survey.workspace.host, survey.caller));
    survey.warnings().iter().for_each(|warning| report(&format!("warning: {warning}")));
    Ok(())
}
