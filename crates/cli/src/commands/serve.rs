//! Serves the app that is built into the binary, to this machine only.

use std::net::Ipv4Addr;

use anyhow::{Context, ensure};
use axum::{
    Router,
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
    routing::get,
};
use clap::Args;
use rust_embed::Embed;
use tokio::net::TcpListener;

use crate::output;

#[derive(Embed)]
#[folder = "../../dist"]
#[allow_missing = true]
struct Site;

/// Serve the app on this machine, and print its address
#[derive(Args)]
#[command(after_help = "Example:\n  grantmap serve --port 0")]
pub struct Serve {
    /// 0 picks a free one
    #[arg(long, default_value_t = 8642)]
    port: u16,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(Site::get("index.html").is_some(), "this binary was built without the app; build it with ./x build");
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let taken = || format!("cannot listen on port {}; --port 0 picks a free one", self.port);
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).await.with_context(taken)?;
            output::print(&format!("http://{}/\n", listener.local_addr()?))?;
            output::report("Open that address in a browser. Ctrl-C stops the server.");
            Ok(axum::serve(listener, Router::new().fallback(get(site_file))).await?)
        })
    }
}

async fn site_file(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let Some(file) = Site::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    (headers, file.data).into_response()
}
