//! HTTP, sign-in and faults.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, TcpListener},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use grantmap_model::Snapshot;
use serde_json::json;
use tokio::sync::oneshot;

use crate::{
    CLIENT_ID, Seen, Settings, TOKEN,
    workspace::{Answer, Ask, Workspace, failure, mentions},
};

/// [`CLIENT_ID`] and [`crate::CLIENT_SECRET`], as HTTP Basic spells them.
const CLIENT_CREDENTIAL: &str = "Basic bWFkZS11cC1jbGllbnQ6bWFkZS11cC1jbGllbnQtc2VjcmV0";

struct Shared {
    workspace: Workspace,
    seen: Vec<Seen>,
    /// How often each token has been used.
    tokens: HashMap<String, u64>,
}

/// It serves on a thread of its own, until it is dropped.
pub struct StandIn {
    host: String,
    shared: Arc<Mutex<Shared>>,
    _stop: oneshot::Sender<()>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StandIn {
    pub fn start(snapshot: Snapshot, settings: Settings) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let host = format!("http://{}", listener.local_addr()?);
        let workspace = Workspace::new(snapshot, settings, host.clone());
        let shared =
            Arc::new(Mutex::new(Shared { workspace, seen: Vec::new(), tokens: [(TOKEN.to_owned(), 0)].into() }));
        let routes = Router::new().fallback(respond).with_state(shared.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            runtime.block_on(async {
                let listener =
                    tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
                tokio::select! {
                    served = axum::serve(listener, routes) => served,
                    _ = stopped => Ok(()),
                }
            })
        });
        Ok(Self { host, shared, _stop: stop })
    }

    /// `http://127.0.0.1:PORT`
    pub fn host(&self) -> &str {
        &self.host
    }

    /// What it serves: the snapshot that it was given, with the caller as metastore admin if that names none.
    pub fn snapshot(&self) -> Snapshot {
        lock(&self.shared).workspace.facts.clone()
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> Vec<Seen> {
        std::mem::take(&mut lock(&self.shared).seen)
    }

    pub fn change(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut lock(&self.shared).workspace.settings);
    }
}

async fn respond(
    State(shared): State<Arc<Mutex<Shared>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let (response, latency) = {
        let mut shared = lock(&shared);
        (shared.respond(&method, &uri, &headers, body), shared.workspace.settings.latency_millis)
    };
    if latency > 0 {
        tokio::time::sleep(Duration::from_millis(latency)).await;
    }
    response
}

impl Shared {
    fn respond(&mut self, method: &Method, uri: &Uri, headers: &HeaderMap, body: String) -> Response {
        let credential = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let ask = Ask::new(method == Method::POST, uri, &body);
        self.seen.push(Seen { path: uri.to_string(), body, had_credential: credential.is_some() });
        let settings = &self.workspace.settings;
        if let Some(address) = &settings.redirect_to {
            return (StatusCode::TEMPORARY_REDIRECT, [(header::LOCATION, address.clone())]).into_response();
        }
        if settings.is_rough && uri.path().starts_with("/api/") && self.seen.len().is_multiple_of(97) {
            let status = if self.seen.len().is_multiple_of(2) {
                StatusCode::TOO_MANY_REQUESTS
            } else {
                StatusCode::SERVICE_UNAVAILABLE
            };
            return (status, [(header::RETRY_AFTER, "0")], "REQUEST_LIMIT_EXCEEDED: slow down").into_response();
        }
        let (status, reply) = self.answer(&ask, uri, credential).map_or_else(|failed| failed, |reply| (200, reply));
        let status = StatusCode::from_u16(status).unwrap_or_default();
        (status, [(header::CONTENT_TYPE, "application/json")], reply.to_string()).into_response()
    }

    fn answer(&mut self, ask: &Ask, uri: &Uri, credential: Option<&str>) -> Answer {
        match ask.segments()[..] {
            [".well-known", "databricks-config"] => {
                return Ok(json!({ "oidc_endpoint": format!("{}/oidc", self.workspace.host) }));
            }
            ["oidc", ".well-known", "oauth-authorization-server"] => {
                let address = |name| format!("{}/oidc/v1/{name}", self.workspace.host);
                return Ok(
                    json!({ "authorization_endpoint": address("authorize"), "token_endpoint": address("token") }),
                );
            }
            ["oidc", "v1", "token"] if credential == Some(CLIENT_CREDENTIAL) => {
                let token = format!("{CLIENT_ID}-token-{}", self.tokens.len());
                self.tokens.insert(token.clone(), 0);
                return Ok(json!({ "access_token": token, "token_type": "Bearer", "expires_in": 3600 }));
            }
            ["oidc", ..] => return Err((401, json!({ "error": "invalid_client" }))),
            // Cloud storage refuses a signed address that comes with a second credential.
            ["results", id, index] if credential.is_none() => return self.workspace.linked_rows(id, index),
            [first, ..] if first != "api" => return Err(failure(404, "NOT_FOUND", "There is no such page.")),
            _ => {}
        }
        let settings = &self.workspace.settings;
        let uses = credential.and_then(|value| self.tokens.get_mut(value.strip_prefix("Bearer ")?));
        let uses = uses
            .ok_or_else(|| failure(401, "UNAUTHENTICATED", "Credential was not sent or was of an unsupported type."))?;
        *uses += 1;
        if settings.token_life.is_some_and(|life| *uses > life) {
            return Err(failure(403, "PERMISSION_DENIED", "Token is expired"));
        }
        if mentions(&settings.refused, &uri.to_string()) {
            return Err(failure(403, "PERMISSION_DENIED", "User does not have permission."));
        }
        if mentions(&settings.vanished, &uri.to_string()) {
            return Err(failure(404, "RESOURCE_DOES_NOT_EXIST", "It does not exist."));
        }
        self.workspace.answer(ask)
    }
}
