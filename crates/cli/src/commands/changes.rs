//! Commands that tell who gains and who loses.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::bail;
use clap::{ArgGroup, Args, ValueEnum};
use grantmap_engine::{Action, DiffSummary, DiffView, Engine, Goal, Script, ShiftFilter, ShiftKind, Trial};

use super::answers::Filters;
use crate::{
    output::{self, Output, report},
    sources::{Hints, Sources, inputs_at},
};

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// Each answer that differs, with its cause
    Access,
    /// Each fact that differs, with how many answers it changes
    Causes,
    /// Columns that were added, dropped or retyped
    Columns,
}

#[derive(Args)]
struct Listing {
    /// What to list
    #[arg(long, value_enum, default_value = "access", ignore_case = true)]
    list: List,
    /// Only what is gained, lost or changed
    #[arg(long)]
    change: Option<ShiftKind>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    filters: Filters,
}

impl Listing {
    fn write(self, view: DiffView, summary: &DiffSummary) -> anyhow::Result<()> {
        for change in &summary.coverage {
            report(&format!("coverage differs: {}: {}", change.title.to_lowercase(), change.detail));
        }
        let each = ShiftKind::ALL.iter().map(|&effect| {
            let spread = summary.impact.of(effect);
            format!("{effect}: {} (principals: {})", spread.rows, spread.principals)
        });
        let answers = each.collect::<Vec<_>>().join(", ");
        report(&format!("answers {answers}; facts that differ: {}; columns: {}", summary.causes, summary.columns));
        self.output.write(match self.list {
            List::Access => view.shifts_sheet(ShiftFilter { cause: None, effect: self.change }, self.filters.into()),
            List::Causes => view.causes_sheet(),
            List::Columns => view.columns_sheet(),
        })?;
        Ok(())
    }
}

/// List who gained and who lost access between two snapshots, and why
#[derive(Args)]
#[command(after_help = "Exits with 1 if anything differs.\n\n\
    Example:\n  grantmap diff march.json.gz exports/ --change gained --format csv")]
pub struct Diff {
    /// The earlier snapshot, or a file, folder or zip of exports, or - for standard input
    #[arg(required_unless_present = "demo", value_hint = clap::ValueHint::AnyPath)]
    old: Option<PathBuf>,
    /// The later one
    #[arg(required_unless_present = "demo", value_hint = clap::ValueHint::AnyPath)]
    new: Option<PathBuf>,
    /// Compare the made-up demo company with its previous quarter
    #[arg(long, conflicts_with_all = ["old", "new"])]
    demo: bool,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten, next_help_heading = "Input")]
    hints: Hints,
}

impl Diff {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let load = |path: Option<&Path>, demo: grantmap_demo::Quarter| {
            let demo = || Ok(demo.inputs());
            anyhow::Ok(self.hints.start(self.hints.import(path.map_or_else(demo, inputs_at)?)?.snapshot))
        };
        let old = load(self.old.as_deref(), grantmap_demo::PREVIOUS)?;
        let new = load(self.new.as_deref(), grantmap_demo::CURRENT)?;
        let diff = grantmap_engine::Diff::new(old, new);
        let summary = diff.summary();
        self.listing.write(diff.view(old, new), &summary)?;
        Ok(ExitCode::from(u8::from(summary.has_differences())))
    }
}

/// List who would gain and lose by a script, or propose one that removes or gives an access
#[derive(Args)]
#[command(
    group(ArgGroup::new("question").required(true).args(["with", "remove", "give"])),
    after_help = "Nothing in Databricks is changed.\n\nExamples:\n  grantmap what-if --with change.sql --demo\n  \
    grantmap what-if --remove ana@example.com shop.gold.sales_daily --demo > change.sql"
)]
pub struct WhatIf {
    /// Print the SQL that closes every route from a principal to an object
    #[arg(long, num_args = 2, value_names = ["PRINCIPAL", "OBJECT"], action = clap::ArgAction::Set)]
    remove: Vec<String>,
    /// Print the least SQL that opens the direct route
    #[arg(long, num_args = 2, value_names = ["PRINCIPAL", "OBJECT"], action = clap::ArgAction::Set)]
    give: Vec<String>,
    /// The action to remove or give: read, write, execute or manage [default: the object's first]
    #[arg(long, conflicts_with = "with", value_name = "ACTION")]
    to: Option<Action>,
    /// Which of the proposals to print
    #[arg(long, conflicts_with = "with", default_value = "1", value_name = "N")]
    proposal: std::num::NonZeroUsize,
    /// Also write the script that takes the change back
    #[arg(long, value_name = "FILE")]
    undo: Option<PathBuf>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    sources: Sources,
}

/// More of a proposal's side effects are listed by running it with `--with`.
const MOST_NAMED: usize = 10;

impl WhatIf {
    pub fn run(self) -> anyhow::Result<()> {
        let trials = self.sources.trials()?;
        let engine = self.sources.start(self.sources.recorded()?.snapshot);
        match (&self.remove[..], &self.give[..]) {
            ([principal, object], _) => self.propose(engine, Goal::Remove, principal, object),
            (_, [principal, object]) => self.propose(engine, Goal::Give, principal, object),
            _ => {
                let what_if = engine.what_if(&trials)?;
                self.write_undo(|| Script::of(&what_if.view(engine).changes()).undo)?;
                self.listing.write(what_if.view(engine), &what_if.diff.summary())
            }
        }
    }

    fn write_undo(&self, sql: impl FnOnce() -> String) -> anyhow::Result<()> {
        let Some(path) = &self.undo else { return Ok(()) };
        output::replace_file(path, |file| std::io::Write::write_all(file, sql().as_bytes()))
    }

    fn propose(&self, engine: &Engine, goal: Goal, principal: &str, object: &str) -> anyhow::Result<()> {
        let (principal, object) = (engine.find_principal(principal)?, engine.find_object(object)?);
        let first = Action::ALL.iter().copied().find(|&action| engine.supports(object, action));
        let action = self.to.or(first).unwrap_or(Action::Read);
        let proposals = engine.propose(goal, principal, object, action)?;
        if proposals.is_empty() {
            let routes = engine.explain(principal, object, action).routes;
            routes.iter().for_each(|reasoning| report(&reasoning.to_string()));
            report("there is no change to propose");
            return Ok(());
        }
        for (number, proposal) in (1..).zip(&proposals) {
            let steps: Vec<String> = proposal.changes.iter().map(ToString::to_string).collect();
            report(&format!("proposal {number}: {}; others affected: {}", steps.join("; "), proposal.others));
        }
        let Some(chosen) = proposals.get(self.proposal.get() - 1) else {
            bail!("there is no proposal {}", self.proposal)
        };
        chosen.remaining.iter().for_each(|obstacle| report(&format!("warning: {obstacle}")));
        let what_if = engine.what_if(&[Trial::of(&chosen.changes)])?;
        for effect in
            [ShiftKind::Gained, ShiftKind::Lost].into_iter().filter(|&effect| chosen.impact.of(effect).rows > 0)
        {
            let page = what_if.view(engine).principals_page(effect, 0..MOST_NAMED);
            let names: Vec<&str> = page.rows.iter().map(|principal| &*principal.name).collect();
            let more =
                if page.total > names.len() as u64 { format!(", ... ({} in all)", page.total) } else { String::new() };
            report(&format!("answers {effect}: {}, by {}{more}", chosen.impact.of(effect).rows, names.join(", ")));
        }
        self.write_undo(|| chosen.script.undo.clone())?;
        Ok(output::print(&chosen.script.sql)?)
    }
}
