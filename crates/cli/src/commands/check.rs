//! Runs the rules, for people and for CI.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use clap::{Args, ValueEnum};
use grantmap_engine::{
    Engine, Sheet,
    findings::{Date, Finding, Findings, Policy, Scope, Severity},
};
use jiff::{Timestamp, tz::TimeZone};

use crate::{
    output::{self, Format, report},
    sarif,
    sources::Sources,
};

/// A table shows how the first few came about; the rest would bury it.
const MOST_EXPLAINED: usize = 10;
const MOST_FACTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Report {
    Table,
    Csv,
    Json,
    Sarif,
}

/// Find what is wrong, by the built-in rules and the company's own
#[derive(Args)]
#[command(after_help = "Exit status: 1 if an open finding is at least as severe as --fail-on.\n\n\
    Examples:\n  grantmap check --demo\n  grantmap check --from exports --policy policy.toml --format sarif\n  \
    grantmap check --from schema.sql --no-raw shop.gold")]
pub struct Check {
    /// A TOML file with the company's own rules and accepted exceptions
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Check that no sensitive column here is read raw, instead of running the built-in rules; may be repeated
    #[arg(long, value_name = "SCHEMA", value_delimiter = ',')]
    no_raw: Vec<String>,
    /// The lowest severity that fails the check: info, low, medium, high, critical or never
    #[arg(long, value_name = "SEVERITY", default_value = "medium", value_parser = threshold)]
    fail_on: Threshold,
    /// List the findings that exceptions excuse as well
    #[arg(long)]
    accepted: bool,
    /// The day on which exceptions are judged [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD")]
    today: Option<Date>,
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Report,
    #[command(flatten)]
    sources: Sources,
}

#[derive(Clone, Copy)]
struct Threshold(Option<Severity>);

fn threshold(word: &str) -> Result<Threshold, String> {
    if word.eq_ignore_ascii_case("never") {
        return Ok(Threshold(None));
    }
    word.parse().map(|severity| Threshold(Some(severity))).map_err(|hint| format!("{hint}, never"))
}

pub fn read_policy(path: &Path) -> anyhow::Result<Policy> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().with_context(|| format!("{} is not a valid policy", path.display()))
}

pub fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

impl Check {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let scope = if self.no_raw.is_empty() { Scope::Everything } else { Scope::PolicyOnly };
        let mut policy = match &self.policy {
            Some(path) => read_policy(path)?,
            None if self.sources.demo && scope == Scope::Everything => grantmap_demo::POLICY.parse()?,
            None => Policy::default(),
        };
        let engine = self.sources.adjustable_engine()?;
        policy.sensitive.iter().for_each(|settings| engine.set_sensitivity_settings(settings.clone()));
        for name in &self.no_raw {
            engine.find_object(name).context("--no-raw")?;
            policy.forbid_raw(name);
        }
        // Never freed, like the engine.
        let findings = Box::leak(Box::new(engine.findings(&policy, scope, self.today.unwrap_or_else(today))));
        // A reader such as `head` may leave early, but that must not turn a failure into a pass.
        match self.write(engine, findings) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        }
        for unchecked in &findings.unchecked {
            report(&format!("not checked in full: {}: {}", unchecked.rule, unchecked.reason));
        }
        let fails = |finding: &&Finding| self.fail_on.0.is_some_and(|least| finding.severity >= least);
        let failing = findings.open().filter(fails).count();
        report(&summary(findings, failing));
        Ok(ExitCode::from(u8::from(failing > 0)))
    }

    fn write(&self, engine: &Engine, findings: &Findings) -> io::Result<()> {
        let listed = || findings.open().chain(findings.accepted().filter(|_| self.accepted));
        let sheet = findings.sheet(engine, listed());
        match self.format {
            Report::Csv => output::write_sheet(Format::Csv, sheet).map(drop),
            Report::Json => output::write_sheet(Format::Json, sheet).map(drop),
            Report::Sarif => {
                let mut out = BufWriter::new(io::stdout().lock());
                sarif::write(engine, findings, self.policy.as_deref(), &self.sources.from, &mut out)?;
                out.flush()
            }
            Report::Table if listed().next().is_none() => Ok(()),
            Report::Table => {
                output::write_sheet(Format::Table, narrowed(sheet, listed()))?;
                let explained = findings.open().take(MOST_EXPLAINED);
                explained
                    .map(|finding| explanation(engine, findings, finding))
                    .try_for_each(|text| output::print(&text))
            }
        }
    }
}

/// The columns that fit a terminal. The message names the principal and the object.
fn narrowed<'a>(sheet: Sheet<'a>, findings: impl Iterator<Item = &'a Finding> + 'a) -> Sheet<'a> {
    let rows = sheet.rows.zip(findings).map(|(mut row, finding)| {
        let severity = match (finding.is_accepted(), finding.is_certain) {
            (true, _) => "accepted".into(),
            (_, false) => format!("{} (unknown)", finding.severity).into(),
            _ => finding.severity.keyword().into(),
        };
        vec![finding.rule.keyword().into(), severity, row.swap_remove(4)]
    });
    Sheet::new(&["rule", "severity", "message"], rows)
}

fn explanation(engine: &Engine, findings: &Findings, finding: &Finding) -> String {
    let detail = findings.detail(engine, finding, MOST_FACTS);
    let mut text = format!("\n{}: {}\n", finding.rule, detail.row.message);
    for fact in &detail.evidence {
        let source = fact.source.as_ref().map_or_else(String::new, |source| format!("  [{source}]"));
        text += &format!("  {}{source}\n", fact.text);
    }
    if detail.more > 0 {
        text += &format!("  and {} more\n", detail.more);
    }
    text + &format!("  Fix: {}\n", finding.rule.advice())
}

fn summary(findings: &Findings, failing: usize) -> String {
    let count = |&severity: &Severity| {
        let count = findings.open().filter(|finding| finding.severity == severity).count();
        (count > 0).then(|| format!("{count} {severity}"))
    };
    let open: Vec<_> = Severity::ALL.iter().rev().filter_map(count).collect();
    let open = if open.is_empty() { "none".to_owned() } else { open.join(", ") };
    let verdict = if failing > 0 { format!("failed on {failing}") } else { "passed".to_owned() };
    format!("check {verdict}; open findings: {open}; accepted: {}", findings.accepted().count())
}
