//! The importer, from bytes to snapshot.

mod api_replies;
mod batches;
mod coverage;
mod formats;
mod identities;
#[cfg(not(target_family = "wasm"))]
mod properties;
mod questions;
mod recipes;
mod samples;
mod support;
