//! Serves a snapshot over HTTP, on loopback, as a Databricks workspace would: with its paging, its silent filtering and,
//! on request, its latency and faults. It shares no code with the collector.

mod compute;
mod directory;
mod hive;
mod information_schema;
mod server;
mod statements;
mod unity;
mod workspace;

pub use server::StandIn;

/// The access token that it takes. It also issues tokens to [`CLIENT_ID`] with [`CLIENT_SECRET`].
pub const TOKEN: &str = "made-up-access-token";
pub const CLIENT_ID: &str = "made-up-client";
pub const CLIENT_SECRET: &str = "made-up-client-secret";
/// It stands wherever a real workspace may give out a secret.
pub const SECRET: &str = "made-up-secret-value";
pub const WAREHOUSE_ID: &str = "5ea1ed0000000001";

#[derive(Clone, Debug)]
pub struct Settings {
    pub latency_millis: u64,
    pub workspace_id: u64,
    pub metastore_id: String,
    pub caller: String,
    /// The caller is a workspace admin and a metastore admin. Otherwise it is shown only what is its own.
    pub is_admin: bool,
    pub warehouse_is_running: bool,
    /// Results may be fetched by link.
    pub gives_links: bool,
    /// Tiny and empty pages, small chunks, slow statements, and now and then a 429 or 503.
    pub is_rough: bool,
    /// Any path or statement that holds one of these texts is refused.
    pub refused: Vec<String>,
    /// The same, but answered with 404.
    pub vanished: Vec<String>,
    /// The same, but the result loses half of its rows.
    pub truncated: Vec<String>,
    /// After this many calls, a token has expired.
    pub token_life: Option<u64>,
    /// Every call is redirected to this address.
    pub redirect_to: Option<String>,
    /// Result links lead here instead of to the stand-in itself.
    pub links_to: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            latency_millis: 0,
            // Past what a JavaScript number holds.
            workspace_id: 9_007_199_254_740_993,
            metastore_id: "5ea1ed00-0000-4000-8000-000000000001".to_owned(),
            caller: "collector@example.com".to_owned(),
            is_admin: true,
            warehouse_is_running: true,
            gives_links: true,
            is_rough: false,
            refused: Vec::new(),
            vanished: Vec::new(),
            truncated: Vec::new(),
            token_life: None,
            redirect_to: None,
            links_to: None,
        }
    }
}

/// A call that reached the stand-in.
#[derive(Clone, Debug)]
pub struct Seen {
    /// With its query.
    pub path: String,
    pub body: String,
    pub had_credential: bool,
}
