//! Commands for an access review. Decisions themselves are made in the page.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context as _, anyhow, bail};
use clap::{Args, ValueEnum};
use grantmap_engine::{Aftermath, Engine};
use grantmap_import::{DateOrder, Roster};
use grantmap_review::{AssignBy, Campaign, Concern, Context, Plan, Scope, Staff, Standing, follow_up_sheet};

use super::check::today;
use crate::{
    output::{self, Output, report},
    sources::{Sources, inputs_at},
};

#[derive(Args)]
pub struct Dates {
    /// How to read a roster's dates such as 03/04/2026, if its other dates do not tell
    #[arg(long, value_name = "day-first|month-first", value_parser = date_order)]
    pub dates: Option<DateOrder>,
}

fn date_order(text: &str) -> Result<DateOrder, String> {
    serde_json::from_value(text.into()).map_err(|_| "use day-first or month-first".to_owned())
}

impl Dates {
    pub fn staff(&self, engine: &Engine, rosters: &[Roster]) -> anyhow::Result<Staff> {
        let staff = Staff::new(engine, rosters, self.dates, today());
        let staff =
            staff.map_err(|question| anyhow!("{question}. Answer with --dates day-first or --dates month-first."))?;
        if let Some(order) = staff.date_order.filter(|_| self.dates.is_none()) {
            let first = if order == DateOrder::DayFirst { "day" } else { "month" };
            report(&format!("the roster's dates are read {first} first, since some can be read no other way"));
        }
        Ok(staff)
    }
}

/// List leavers and movers who have access, and accounts that an HR roster lacks
#[derive(Args)]
#[command(
    after_help = "Give the roster with --from, beside the exports. Exits with 1 if anyone who has left, or may have, is listed.\n\n\
    Example:\n  grantmap leavers --from exports/ --from roster.xlsx"
)]
pub struct Leavers {
    #[command(flatten)]
    dates: Dates,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

impl Leavers {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (engine, rosters) = self.sources.engine_and_rosters()?;
        if rosters.is_empty() {
            bail!(
                "no HR roster is among the inputs. One needs a column of emails or names, and one of last days or employment status"
            );
        }
        let staff = self.dates.staff(engine, &rosters)?;
        self.output.write(Concern::sheet(engine, staff.concerns.iter()))?;
        Ok(ExitCode::from(u8::from(staff.concerns.iter().any(|concern| concern.standing <= Standing::Unclear))))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum List {
    /// Each thing that could be revoked, riskiest first, with its decision
    Items,
    /// The SQL that carries out the revocations, with its side effects
    Sql,
    /// Each revocation, as the loaded snapshot shows it
    FollowUp,
}

/// List a review's items and decisions, merge its files, or check that its revocations happened
#[derive(Args)]
#[command(after_help = "With --list follow-up, exits with 1 unless every revocation is done.\n\n\
    Examples:\n  grantmap review --demo --scope shop.silver\n  \
    grantmap review q3.review.json --list follow-up --from december/ --earlier september.json.gz")]
pub struct Review {
    /// Copies of one review, which are merged. With none, the items of a review that has not begun
    #[arg(value_name = "FILE", required_if_eq_any = [("list", "sql"), ("list", "follow-up")], value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "items", ignore_case = true)]
    list: List,
    /// A catalog, schema or table to list the items of; may be repeated
    #[arg(long, value_name = "OBJECT", conflicts_with = "files")]
    scope: Vec<String>,
    /// An earlier snapshot: it tells which items are new or, as the reviewed one, whom a revocation concerned
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    earlier: Option<PathBuf>,
    /// Write the merged review here
    #[arg(long = "output", short = 'o', id = "merged", value_name = "FILE", requires = "files", value_hint = clap::ValueHint::FilePath)]
    merged: Option<PathBuf>,
    #[command(flatten)]
    dates: Dates,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    sources: Sources,
}

/// The merged review, if there is any file.
pub fn read_review(paths: &[impl AsRef<Path>]) -> anyhow::Result<Option<grantmap_review::Review>> {
    let mut merged: Option<grantmap_review::Review> = None;
    for input in paths.iter().map(|path| inputs_at(path.as_ref())).collect::<anyhow::Result<Vec<_>>>()?.concat() {
        let unusable = || format!("cannot use {}", input.name);
        let copy = grantmap_review::Review::read(&input.text()?).with_context(unusable)?;
        merged.get_or_insert_with(|| copy.with(Vec::new())).merge([copy]).with_context(unusable)?;
    }
    Ok(merged)
}

impl Review {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let review = read_review(&self.files)?;
        let (engine, rosters) = self.sources.engine_and_rosters()?;
        let earlier = self.earlier.as_deref().map(|path| self.sources.engine_at(path)).transpose()?;
        if let Some((path, review)) = self.merged.as_ref().zip(review.as_ref()) {
            output::replace_file(path, |file| file.write_all(review.write().as_bytes()))?;
        }
        match (self.list, review) {
            (List::FollowUp, Some(review)) => {
                let found = review.follow_up(engine, earlier);
                let is_done = found.iter().all(|it| it.remains.aftermath == Aftermath::Done);
                self.output.write(follow_up_sheet(found))?;
                return Ok(ExitCode::from(u8::from(!is_done)));
            }
            (_, review) => {
                let context = Context { engine, earlier, staff: &self.dates.staff(engine, &rosters)? };
                let campaign = match review {
                    Some(review) => Campaign::open(context, review),
                    None => {
                        let plan = Plan {
                            name: String::new(),
                            scope: Scope::of(engine, &self.scope)?,
                            assign_by: AssignBy::Owner,
                        };
                        Campaign::preview(context, plan)
                    }
                };
                if self.list == List::Sql {
                    output::print(&campaign.revocation_script(engine)?.sql)?;
                } else if campaign.is_of_this_snapshot() {
                    self.output.write(campaign.sheet(engine))?;
                } else {
                    report("the review is of another snapshot, so only its decisions are listed");
                    self.output.write(campaign.review().decisions_sheet())?;
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
