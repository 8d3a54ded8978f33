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
use tokio::net::TcpListener;
use tower_http::compression::{CompressionLayer, predicate::NotForContentType};

use crate::{
    live::{self, Gateway, Profiles},
    output,
    site::{NOT_BUILT, Site},
};

/// Serve the app on this machine, and print its address
#[derive(Args)]
#[command(after_help = "Examples:\n  grantmap serve --port 0\n  grantmap serve --profile prod")]
pub struct Serve {
    /// 0 picks a free one
    #[arg(long, default_value_t = 8642)]
    port: u16,
    /// Also offer a stand-in workspace with the made-up demo company
    #[arg(long)]
    demo: bool,
    #[command(flatten)]
    profiles: Profiles,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        let mut profiles = self.profiles.asked_for()?;
        let _stand_in = self.demo.then(|| live::start_demo(&mut profiles)).transpose()?;
        if !Site::is_built() {
            ensure!(!profiles.is_empty(), NOT_BUILT);
            output::report(&format!("warning: only the proxy is served: {NOT_BUILT}"));
        }
        let gateway = Gateway::new(profiles)?;
        live::block_on(async {
            let taken = || format!("cannot listen on port {}; --port 0 picks a free one", self.port);
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).await.with_context(taken)?;
            let address = listener.local_addr()?;
            let (routes, fragment) = live::with_proxy(site_routes(), gateway, address.port())?;
            output::print(&format!("http://{address}/{fragment}\n"))?;
            output::report("Open that address in a browser. Ctrl-C stops the server.");
            Ok(axum::serve(listener, routes).await?)
        })
    }
}

fn site_routes() -> Router {
    // The WebAssembly programs are gzipped already.
    let compression = CompressionLayer::new().compress_when(NotForContentType::const_new("application/octet-stream"));
    Router::new().fallback(get(site_file).layer(compression))
}

async fn site_file(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let Some(file) = Site::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    // The app's folder is named after what it holds, so nothing in it ever changes.
    let keep = if name.contains('/') { "max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, keep),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    (headers, file.data).into_response()
}
