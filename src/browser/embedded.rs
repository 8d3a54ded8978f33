//! The files that were put into this page along with the app, as in an evidence pack.

use super::{files::Given, site};

/// Empty in the app itself. Each call decodes them again.
pub fn files() -> Vec<Given> {
    site::embedded().into_iter().map(Given::from).collect()
}
