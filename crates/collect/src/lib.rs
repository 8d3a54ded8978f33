//! Crawls Databricks workspaces for metadata. It does no I/O: a [`Transport`] carries its requests, and a [`Store`]
//! keeps the replies, as a [collection](grantmap_import::collection) that the importer reads.
//!
//! It looks into a reply only to learn what to ask next, and how far the caller's rights reach.

mod client;
mod crawl;
mod endpoint;
mod pace;
mod plan;
mod probe;
pub mod scrub;
mod sql;
mod statement;
mod survey;
mod wire;

pub use crawl::collect;
pub use endpoint::Endpoint;
pub use plan::{Part, Plan, WarehouseChoice};
pub use probe::{EMAIL_PATTERN, Matches, Probe, Probed, probe};
pub use statement::{Statement, SystemTable};
pub use survey::{Survey, Warehouse, survey};
pub use wire::{Call, Error, KEY_HEADER, Progress, Reply, Request, Store, Transport, Workspace};
