//! Commands that give verdicts.

use clap::Args;
use grantmap_engine::{
    ANSWER_HEADER, Action, Answer, Engine, Explanation, Filter, PrincipalType, Route, Sheet, Verdict,
};

use crate::{
    output::{self, Format, Output},
    sources::Sources,
};

#[derive(Args)]
#[command(next_help_heading = "Filters (repeat one, or separate values with commas, to allow several)")]
pub struct Filters {
    /// read, write, execute or manage
    #[arg(long, value_delimiter = ',')]
    action: Vec<Action>,
    /// direct, view, storage, share or escalation
    #[arg(long, value_delimiter = ',')]
    route: Vec<Route>,
    /// allowed, blocked or unknown
    #[arg(long, value_delimiter = ',')]
    verdict: Vec<Verdict>,
    /// user, service_principal, group, recipient or unresolved
    #[arg(long, value_delimiter = ',', value_name = "TYPE")]
    principal_type: Vec<PrincipalType>,
}

impl From<Filters> for Filter {
    fn from(Filters { action, route, verdict, principal_type }: Filters) -> Self {
        Self { actions: action, routes: route, verdicts: verdict, principal_types: principal_type }
    }
}

fn list(output: &Output, engine: &Engine, answers: impl Iterator<Item = Answer>) -> anyhow::Result<()> {
    if output.write(engine.answers_sheet(answers))? == 0 {
        output::report("no such access, by anything that was loaded");
    }
    Ok(())
}

/// List who can reach an object, or anything in a catalog or schema
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap who-can shop.silver.customers --action read --demo")]
pub struct WhoCan {
    /// catalog.schema.table, or the last parts of that if only one object fits
    object: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    sources: Sources,
}

impl WhoCan {
    pub fn run(mut self) -> anyhow::Result<()> {
        let engine = self.sources.engine_without_columns()?;
        list(&self.output, engine, engine.who_can(engine.find_object(&self.object)?, &self.filters.into()))
    }
}

/// List what a user, service principal or group can reach
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap what-can ana@example.com --verdict blocked --demo")]
pub struct WhatCan {
    /// An address, application id or group name, or a display name if only one principal has it
    principal: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    sources: Sources,
}

impl WhatCan {
    pub fn run(mut self) -> anyhow::Result<()> {
        let engine = self.sources.engine_without_columns()?;
        list(&self.output, engine, engine.what_can(engine.find_principal(&self.principal)?, &self.filters.into()))
    }
}

/// List every principal's access to every object
#[derive(Args)]
#[command(
    after_help = "Example:\n  grantmap access --action write --verdict allowed --format csv --demo > writers.csv"
)]
pub struct Access {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    sources: Sources,
}

impl Access {
    pub fn run(mut self) -> anyhow::Result<()> {
        let engine = self.sources.engine_without_columns()?;
        list(&self.output, engine, engine.access(&self.filters.into()))
    }
}

/// Show why a principal can or cannot reach an object
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap explain ana@example.com shop.silver.customers --demo")]
pub struct Explain {
    principal: String,
    object: String,
    /// read, write, execute or manage [default: the object's first action, and each other that has a verdict]
    #[arg(long, value_delimiter = ',')]
    action: Vec<Action>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Explain {
    pub fn run(mut self) -> anyhow::Result<()> {
        let engine = self.sources.engine_without_columns()?;
        let (principal, object) = (engine.find_principal(&self.principal)?, engine.find_object(&self.object)?);
        if self.action.is_empty() {
            let possible = Action::ALL.iter().copied().filter(|&action| engine.supports(object, action)).enumerate();
            let telling =
                possible.filter(|&(at, action)| at == 0 || !engine.outcome(principal, object, action).is_none());
            self.action = telling.map(|(_, action)| action).collect();
        }
        let explanations: Vec<_> =
            self.action.iter().map(|&action| engine.explain(principal, object, action)).collect();
        if self.output.format == Format::Table {
            let routes = explanations.iter().flat_map(|explanation| &explanation.routes);
            output::print(&routes.map(ToString::to_string).collect::<Vec<_>>().join("\n"))?;
        } else {
            self.output.write(chain(&explanations))?;
        }
        Ok(())
    }
}

/// One row for each fact or caveat.
fn chain(explanations: &[Explanation]) -> Sheet<'_> {
    let mut rows = Vec::new();
    for Explanation { principal, object, action, routes } in explanations {
        for reasoning in routes {
            let verdict = reasoning.verdict.map_or("none", Verdict::keyword);
            let cell = [
                &*principal.name,
                principal.kind.keyword(),
                &object.name,
                action.keyword(),
                reasoning.route.keyword(),
                verdict,
            ];
            let mut add =
                |rest: [&str; 5]| rows.push(cell.iter().chain(&rest).map(|&text| text.to_owned().into()).collect());
            for check in &reasoning.checks {
                let met = ["no", "unknown", "yes"][check.met as usize];
                for fact in &check.evidence {
                    add([
                        &fact.text.to_string(),
                        &check.label,
                        &check.rule,
                        met,
                        fact.source.as_deref().unwrap_or_default(),
                    ]);
                }
            }
            reasoning.caveats.iter().for_each(|caveat| add([caveat, "note", "", "", ""]));
        }
    }
    Sheet::new(&[&ANSWER_HEADER[..], &["condition", "rule", "met", "source"]].concat(), rows.into_iter())
}
