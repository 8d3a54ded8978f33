//! Lets the page, and only the page, use the gateway.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{Request, State},
    http::{HeaderName, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::post,
};
use grantmap_collect::{Call, KEY_HEADER, Transport};
use serde::Serialize;

use super::Gateway;

struct Proxy {
    gateway: Gateway,
    key: String,
    hosts: [String; 2],
}

/// Adds the proxy to the site. Also gives the fragment that carries this run's key, if there is a workspace.
pub fn with_proxy(site: Router, gateway: Gateway, port: u16) -> anyhow::Result<(Router, String)> {
    let mut random = [0_u8; 16];
    getrandom::fill(&mut random).map_err(|error| anyhow::anyhow!("cannot make a key: {error}"))?;
    let key = format!("{:032x}", u128::from_le_bytes(random));
    let fragment = if gateway.workspaces().is_empty() { String::new() } else { format!("#/connect?key={key}") };
    let proxy =
        Arc::new(Proxy { gateway, key, hosts: ["127.0.0.1", "localhost"].map(|name| format!("{name}:{port}")) });
    let routes = Router::new().route("/proxy/workspaces", post(workspaces)).route("/proxy/call", post(call));
    Ok((site.merge(routes.with_state(proxy.clone())).layer(middleware::from_fn_with_state(proxy, guard)), fragment))
}

async fn guard(State(proxy): State<Arc<Proxy>>, request: Request, next: Next) -> Response {
    match proxy.objection(&request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    }
}

impl Proxy {
    fn objection(&self, request: &Request) -> Option<&'static str> {
        let sent =
            |name: HeaderName| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let host = sent(header::HOST);
        // Another site can point its own name at 127.0.0.1, but it cannot send this Host.
        if !self.hosts.iter().any(|ours| ours == host || ours.strip_suffix(":80") == Some(host)) {
            return Some("Open the address that `grantmap serve` printed.");
        }
        if !request.uri().path().starts_with("/proxy/") {
            return None;
        }
        if sent(header::ORIGIN).strip_prefix("http://") != Some(host) {
            return Some("Only Grantmap's own page may use the proxy.");
        }
        // Every byte is compared, so that the time taken tells nothing.
        let key = sent(HeaderName::from_static(KEY_HEADER));
        let differences = key.bytes().zip(self.key.bytes()).fold(0, |all, (theirs, ours)| all | (theirs ^ ours));
        (differences != 0 || key.len() != self.key.len())
            .then_some("This page's key is from another run. Open the address that `grantmap serve` printed.")
    }
}

fn json(reply: &impl Serialize) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
    (headers, serde_json::to_vec(reply).unwrap_or_default()).into_response()
}

async fn workspaces(State(proxy): State<Arc<Proxy>>) -> Response {
    json(&proxy.gateway.workspaces())
}

async fn call(State(proxy): State<Arc<Proxy>>, body: Bytes) -> Response {
    let Ok(call) = serde_json::from_slice::<Call>(&body) else {
        return (StatusCode::FORBIDDEN, "That is not one of the requests that the proxy passes on.").into_response();
    };
    // It runs on if the page gives up, so that a statement's id is learnt and the statement can be cancelled.
    let outcome = tokio::spawn(async move { proxy.gateway.send(&call).await }).await;
    outcome.map_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response(), |outcome| json(&outcome))
}
