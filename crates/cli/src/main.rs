//! The `grantmap` command. Results go to stdout; progress, diagnostics and coverage to stderr.

mod commands;
mod live;
mod output;
mod sarif;
mod site;
mod sources;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{answers, changes, check, facts, lineage, serve};

/// Shows who can reach which data in Databricks, by which route, and why.
#[derive(Parser)]
#[command(name = "grantmap", version)]
#[command(
    after_help = "Exit status: 0 done; 1 findings, differences or a failed verification; 2 bad usage or input.\n\n\
    Example:\n  grantmap who-can shop.silver.customers --demo"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Bundle(commands::bundle::Bundle),
    WhoCan(answers::WhoCan),
    WhatCan(answers::WhatCan),
    Access(answers::Access),
    Explain(answers::Explain),
    Grants(facts::Grants),
    Columns(facts::Columns),
    Lineage(lineage::Lineage),
    Storage(facts::Storage),
    Check(check::Check),
    Diff(changes::Diff),
    WhatIf(changes::WhatIf),
    Leavers(commands::review::Leavers),
    Review(commands::review::Review),
    Report(commands::evidence::Report),
    Verify(commands::evidence::Verify),
    Import(facts::Import),
    Collect(commands::collect::Collect),
    Probe(commands::probe::Probe),
    Export(commands::export::Export),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(grantmap completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(command) => command.run()?,
            Self::Bundle(command) => command.run()?,
            Self::WhoCan(command) => command.run()?,
            Self::WhatCan(command) => command.run()?,
            Self::Access(command) => command.run()?,
            Self::Explain(command) => command.run()?,
            Self::Grants(command) => command.run()?,
            Self::Columns(command) => command.run()?,
            Self::Lineage(command) => command.run()?,
            Self::Storage(command) => command.run()?,
            Self::Check(command) => return command.run(),
            Self::Diff(command) => return command.run(),
            Self::WhatIf(command) => command.run()?,
            Self::Leavers(command) => return command.run(),
            Self::Review(command) => return command.run(),
            Self::Report(command) => command.run()?,
            Self::Verify(command) => return command.run(),
            Self::Import(command) => command.run()?,
            Self::Collect(command) => command.run()?,
            Self::Probe(command) => return command.run(),
            Self::Export(command) => command.run()?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "grantmap", &mut script);
                output::print(&String::from_utf8_lossy(&script))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        // A reader such as `head` has seen all that it wants.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        output::report(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
