//! The evidence pack: some facts, what follows from them in three forms, and the hashes of it all. It does no I/O.
//!
//! | To | Use |
//! |---|---|
//! | Make one | [`Order::make`] |
//! | Check one | [`verify`] |
//! | Read its facts | [`Facts::open`] |
//! | Show that the inputs are complete | [`Completeness`] |

mod completeness;
mod contents;
mod facts;
mod lists;
mod make;
mod manifest;
mod policy;
mod report;
mod scoping;
mod summary;
mod verify;
mod xlsx;

use std::io;

use grantmap_engine::{LookupError, findings::PolicyError};

pub use crate::{
    completeness::{Completeness, InputFile, InputLine, Statement},
    facts::{About, Facts},
    make::{Naming, Order, Pack},
    manifest::listed_in,
    summary::WHAT_IT_PROVES,
    verify::{Check, Verification, is_clutter, verify},
};

/// The names of a pack's files.
pub mod file {
    pub const VIEWER: &str = "review.html";
    pub const WORKBOOK: &str = "review.xlsx";
    pub const REPORT: &str = "report.html";
    pub const MANIFEST: &str = "manifest.sha256";
    pub const ABOUT: &str = "about.json";
    pub const SNAPSHOT: &str = "snapshot.json.gz";
    pub const EARLIER: &str = "earlier.json.gz";
    pub const POLICY: &str = "policy.toml";
    pub const DECISIONS: &str = "decisions.json";
    pub const ROSTERS: &str = "roster.json";

    /// What the others are made from. A pack has the first two, and may have the rest.
    pub const FACTS: [&str; 6] = [ABOUT, SNAPSHOT, EARLIER, POLICY, DECISIONS, ROSTERS];

    pub fn is_of_a_pack(name: &str) -> bool {
        FACTS.contains(&name) || [VIEWER, WORKBOOK, REPORT, MANIFEST].contains(&name)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the scope is not valid: {0}")]
    Scope(#[from] LookupError),
    #[error("the policy is not valid: {0}")]
    Policy(#[from] PolicyError),
    #[error("{0}; say which way round the roster's dates are")]
    Dates(#[from] grantmap_import::DateQuestion),
    #[error("“{0}” is not a time, or could be read two ways; write it as 2027-03-31 or 2027-03-31T06:00Z")]
    Time(String),
    #[error("the review is about {0}, which is outside the scope")]
    OtherReview(String),
    #[error("{0} cannot be read: {1}")]
    Unreadable(&'static str, String),
    #[error("this is not an evidence pack: it has no {}", file::MANIFEST)]
    NoPack,
    #[error(transparent)]
    Viewer(#[from] grantmap_bundle::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
