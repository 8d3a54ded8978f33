//! Checks the values in a schema, by counts alone.

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, bail, ensure};
use clap::Args;
use grantmap_collect::{EMAIL_PATTERN, Matches};
use grantmap_engine::Sheet;
use grantmap_model::names;

use super::collect::WarehouseOptions;
use crate::{
    live::{self, Gateway, Profiles},
    output::{self, Output, report},
};

/// Have a warehouse count, in each text column of a schema, the values that are whole email addresses
#[derive(Args)]
#[command(
    after_help = "Only counts are fetched. They are of what the caller sees, so sign in as someone whom the masks \
    should stop.\n\nExample:\n  grantmap probe shop.gold --profile analyst"
)]
pub struct Probe {
    /// catalog.schema
    schema: String,
    /// Count the values in which this Java regular expression is found, instead
    #[arg(long, value_name = "REGEX")]
    pattern: Option<String>,
    /// Also write the matches to a file that loads beside a snapshot, as tags on their columns
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    profiles: Profiles,
    #[command(flatten)]
    warehouse: WarehouseOptions,
    #[command(flatten)]
    findings: Output,
}

impl Probe {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let [catalog, schema] = &names::split(&names::lower(&self.schema))[..] else {
            bail!("write the schema as catalog.schema")
        };
        let gateway = Gateway::new(self.profiles.or_default()?)?;
        let [workspace] = &gateway.workspaces()[..] else { bail!("probe one workspace at a time") };
        let (label, pattern, what) = match &self.pattern {
            Some(pattern) => ("pattern", &**pattern, format!("match {pattern}")),
            None => ("email", EMAIL_PATTERN, "hold a whole email address".to_owned()),
        };
        let probed = live::block_on(gateway.interruptibly(async {
            let survey = grantmap_collect::survey(&gateway, workspace).await?;
            let warehouse =
                survey.warehouse(&self.warehouse.plan())?.context("no warehouse is running; see --start-warehouse")?;
            let probe = grantmap_collect::Probe { warehouse: &warehouse.id, catalog, schema, pattern, label };
            Ok(grantmap_collect::probe(&gateway, &survey, &probe).await?)
        }))?;

        let (caller, when) = (&probed.heading.collected_by, &probed.heading.collected_at);
        let finding = |Matches { table, column, matches, rows }: &Matches| {
            let object = format!("{}.{column}", table.join("."));
            let message = format!("{matches} of {rows} rows {what}, as seen by {caller}");
            let cells = [
                "raw-values".to_owned(),
                "high".to_owned(),
                caller.clone(),
                object,
                message,
                matches.to_string(),
                when.clone(),
            ];
            cells.into_iter().map(Into::into).collect()
        };
        let header = ["rule", "severity", "principal", "object", "message", "matches", "counted_at"];
        let found =
            self.findings.write(Sheet::new(&header, probed.counts.iter().filter(|it| it.matches > 0).map(finding)))?;
        if let Some(path) = &self.output {
            let lines = [serde_json::to_string(&probed.heading)?, serde_json::to_string(&probed.entry())?];
            output::replace_file(path, |file| writeln!(file, "{}", lines.join("\n")))?;
        }
        report(&format!("Counted {} text columns as {caller}; {found} have matches.", probed.counts.len()));
        probed.failures.iter().for_each(|(table, why)| report(&format!("not counted: {table}: {why}")));
        ensure!(
            found > 0 || probed.failures.is_empty(),
            "some tables could not be counted, so the schema is not shown to be clean"
        );
        Ok(ExitCode::from(u8::from(found > 0)))
    }
}
