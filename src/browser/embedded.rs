//! The files that were put into this page along with the app, as in an evidence pack.

use leptos::prelude::document;

use super::{files::Given, site};

/// Empty in the app itself. Each call decodes them again.
pub fn files() -> Vec<Given> {
    site::embedded().into_iter().map(Given::from).collect()
}

pub fn is_present() -> bool {
    thread_local!(static IS_PRESENT: bool = matches!(document().query_selector("script[data-embedded]"), Ok(Some(_))));
    IS_PRESENT.with(|&is_present| is_present)
}
