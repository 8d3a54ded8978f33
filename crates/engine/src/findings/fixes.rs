//! The SQL that would settle a finding. Grantmap never runs it.

use serde::{Deserialize, Serialize};

use super::report::Telling;

/// One way to settle a finding. Several are alternatives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub sql: String,
}

pub(super) fn of(_telling: &Telling) -> Vec<Fix> {
    Vec::new()
}
