//! Writes the app as one file.

use std::{io::Write, path::PathBuf};

use clap::Args;

use crate::{output, site::Site};

/// Write the app as one HTML file that works from disk, with no network
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap bundle -o grantmap.html")]
pub struct Bundle {
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Bundle {
    pub fn run(self) -> anyhow::Result<()> {
        let html = Site::single_file(&[])?;
        output::replace_file(&self.output, |file| file.write_all(html.as_bytes()))
    }
}
