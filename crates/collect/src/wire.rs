//! What the collector asks of the world. The page sends the same requests to the proxy, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Endpoint, Statement};

/// Carries the proxy's key for this run.
pub const KEY_HEADER: &str = "x-grantmap-key";

/// A workspace that is signed in to, without its credentials.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace {
    /// Lower-case letters, digits, `-` and `_`.
    pub name: String,
    pub host: String,
    pub account_id: Option<String>,
    pub warehouse_id: Option<String>,
}

/// All that can be asked. No request holds a path or SQL text, so this list is also the proxy's allow-list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Get {
        endpoint: Endpoint,
        names: Vec<String>,
        page: Option<String>,
    },
    Run {
        warehouse: String,
        statement: Statement,
        inline: bool,
    },
    Poll {
        id: String,
    },
    /// The reply has its rows in `data_array`, even where the workspace gave a link to them.
    Chunk {
        id: String,
        index: u64,
    },
    /// Stops the statements that are still running.
    Cancel,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub workspace: String,
    pub request: Request,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub status: u16,
    /// In seconds.
    pub retry_after: Option<u64>,
    pub body: Value,
}

/// What ends a run. A refusal does not: it goes in coverage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// Worth trying again.
    #[error("{0}")]
    Unreachable(String),
    #[error("cannot sign in: {0}")]
    SignIn(String),
    #[error("{0}")]
    NotAllowed(String),
    #[error("{0}")]
    Plan(String),
    #[error("cannot keep what was collected: {0}")]
    Store(String),
}

#[expect(async_fn_in_trait, reason = "a crawl runs on one thread, so its futures need not be Send")]
pub trait Transport {
    async fn send(&self, call: &Call) -> Result<Reply, Error>;
    async fn sleep(&self, millis: u64);
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub stage: String,
    pub done: u64,
    /// It grows as objects are found.
    pub found: u64,
}

pub trait Store {
    /// Adds a line to one of the collection's files.
    fn append(&self, file: &str, line: &str) -> Result<(), Error>;
    /// Keeps a reply, so that a later run with the same store need not ask again.
    fn remember(&self, key: &str, text: &str) -> Result<(), Error>;
    fn recall(&self, key: &str) -> Option<String>;
    fn report(&self, progress: &Progress);
}
