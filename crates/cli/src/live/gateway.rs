//! Turns the collector's requests into HTTP calls, and takes the secrets out of the replies. `collect` calls it
//! directly, and the page through the proxy.

use std::{
    collections::HashMap,
    error::Error as _,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

use futures_util::future::join_all;
use grantmap_collect::{Call, Error, Reply, Request, Transport, Workspace, scrub};
use reqwest::{Client, Method, Url, header, redirect};
use serde_json::{Value, json};

use super::{
    profile::{Profile, is_loopback},
    sign_in::Tokens,
};

const STATEMENTS: &str = "/api/2.0/sql/statements";

pub struct Gateway(Vec<Connection>);

struct Connection {
    profile: Profile,
    http: Client,
    is_local: bool,
    tokens: Tokens,
    /// The statements that this process started, with their columns once they have ended. No other can be read.
    statements: Mutex<HashMap<String, Option<Vec<String>>>>,
}

/// An address can hold a signature, so only its host is named.
pub fn unreachable(error: reqwest::Error) -> Error {
    let host = error.url().and_then(Url::host_str).unwrap_or("the workspace");
    let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
    Error::Unreachable(format!("cannot reach {host}: {}", cause.map_or("no reply".to_owned(), ToString::to_string)))
}

impl Gateway {
    pub fn new(profiles: Vec<Profile>) -> anyhow::Result<Self> {
        let connect = |profile: Profile| {
            let host: Url = profile.workspace.host.parse()?;
            let is_local = is_loopback(&host);
            let http = Client::builder()
                .redirect(redirect::Policy::none())
                .connect_timeout(Duration::from_secs(20))
                .read_timeout(Duration::from_secs(60))
                .user_agent(concat!("grantmap/", env!("CARGO_PKG_VERSION")));
            // reqwest builds no client on a machine without certificates. Plain HTTP needs none, so it trusts none.
            let http = if host.scheme() == "http" { http.tls_certs_only([]) } else { http };
            let http = if is_local { http.no_proxy() } else { http.https_only(true) }.build()?;
            Ok(Connection { profile, http, is_local, tokens: Tokens::default(), statements: Mutex::default() })
        };
        profiles.into_iter().map(connect).collect::<anyhow::Result<_>>().map(Self)
    }

    pub fn workspaces(&self) -> Vec<Workspace> {
        self.0.iter().map(|connection| connection.profile.workspace.clone()).collect()
    }

    /// Runs `work` until it ends or Ctrl-C is pressed, and leaves no statement running.
    pub async fn interruptibly<T>(&self, work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
        let outcome = tokio::select! {
            outcome = work => outcome,
            _ = tokio::signal::ctrl_c() => Err(anyhow::anyhow!("interrupted")),
        };
        _ = tokio::time::timeout(Duration::from_secs(5), join_all(self.0.iter().map(Connection::cancel))).await;
        outcome
    }
}

impl Transport for Gateway {
    async fn send(&self, Call { workspace, request }: &Call) -> Result<Reply, Error> {
        let found = self.0.iter().find(|connection| connection.profile.workspace.name == *workspace);
        found.ok_or_else(|| Error::NotAllowed("that workspace is not configured".to_owned()))?.send(request).await
    }

    async fn sleep(&self, millis: u64) {
        tokio::time::sleep(Duration::from_millis(millis)).await;
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }
}

impl Connection {
    fn statements(&self) -> MutexGuard<'_, HashMap<String, Option<Vec<String>>>> {
        self.statements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn send(&self, request: &Request) -> Result<Reply, Error> {
        let own = |id: &str| {
            let known = self.statements().get(id).cloned();
            known.ok_or_else(|| Error::NotAllowed("that statement was not started here".to_owned()))
        };
        match request {
            Request::Get { endpoint, names, page } => {
                let mut reply = self.call(Method::GET, &endpoint.path(names, page.as_deref())?, None).await?;
                scrub::reply(*endpoint, &mut reply.body);
                Ok(reply)
            }
            Request::Run { warehouse, statement, inline } => {
                self.with_result(self.call(Method::POST, STATEMENTS, Some(statement.body(warehouse, *inline))).await?)
                    .await
            }
            Request::Poll { id } => {
                own(id)?;
                self.with_result(self.call(Method::GET, &format!("{STATEMENTS}/{id}"), None).await?).await
            }
            Request::Chunk { id, index } => {
                let columns = own(id)?.ok_or_else(|| Error::NotAllowed("that statement has not ended".to_owned()))?;
                let mut reply =
                    self.call(Method::GET, &format!("{STATEMENTS}/{id}/result/chunks/{index}"), None).await?;
                self.fill(&mut reply.body, &columns).await?;
                Ok(reply)
            }
            Request::Cancel => {
                self.cancel().await;
                Ok(Reply { status: 200, ..Reply::default() })
            }
        }
    }

    async fn cancel(&self) {
        let running: Vec<_> = self.statements().extract_if(|_, columns| columns.is_none()).map(|(id, _)| id).collect();
        join_all(
            running
                .iter()
                .map(async |id| self.call(Method::POST, &format!("{STATEMENTS}/{id}/cancel"), Some(json!({}))).await),
        )
        .await;
    }

    async fn with_result(&self, mut reply: Reply) -> Result<Reply, Error> {
        let Some(id) = reply.body["statement_id"].as_str().map(str::to_owned) else { return Ok(reply) };
        let is_running = matches!(reply.body["status"]["state"].as_str(), Some("PENDING" | "RUNNING"));
        let described = reply.body["manifest"]["schema"]["columns"].as_array().into_iter().flatten();
        let columns: Vec<_> = described.map(|column| column["name"].as_str().unwrap_or_default().to_owned()).collect();
        self.statements().insert(id, (!is_running).then(|| columns.clone()));
        self.fill(&mut reply.body["result"], &columns).await?;
        Ok(reply)
    }

    /// Puts a chunk's rows in place of the links to them.
    async fn fill(&self, chunk: &mut Value, columns: &[String]) -> Result<(), Error> {
        let Some(fields) = chunk.as_object_mut() else { return Ok(()) };
        if let Some(Value::Array(links)) = fields.remove("external_links") {
            let mut rows = Vec::new();
            for link in &links {
                rows.append(&mut self.download(link).await?);
            }
            fields.insert("data_array".to_owned(), rows.into());
        }
        fields.get_mut("data_array").into_iter().for_each(|rows| scrub::rows(columns, rows));
        Ok(())
    }

    /// A link leads to cloud storage and is signed, so it gets no credential. If storage refuses it, the result
    /// comes short, which the collector notices.
    async fn download(&self, link: &Value) -> Result<Vec<Value>, Error> {
        let url = link["external_link"].as_str().and_then(|link| Url::parse(link).ok());
        let url = url
            .filter(|url| if self.is_local { is_loopback(url) } else { url.scheme() == "https" && !is_loopback(url) });
        let Some(url) = url else { return Ok(Vec::new()) };
        let mut request = self.http.get(url);
        for (name, value) in link["http_headers"].as_object().into_iter().flatten() {
            request = request.header(name, value.as_str().unwrap_or_default());
        }
        let response = request.send().await.map_err(unreachable)?;
        Ok(serde_json::from_slice(&response.bytes().await.map_err(unreachable)?).unwrap_or_default())
    }

    async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Reply, Error> {
        let Profile { workspace: Workspace { host, .. }, workspace_id, method: sign_in } = &self.profile;
        let mut refused = None;
        for _ in 0..3 {
            let token = self.tokens.get(sign_in, &self.http, host, refused.as_deref()).await?;
            if refused.as_ref() == Some(&token) {
                break;
            }
            let mut request = self.http.request(method.clone(), format!("{host}{path}")).bearer_auth(&token);
            if let Some(id) = workspace_id {
                request = request.header("X-Databricks-Workspace-Id", id);
            }
            if let Some(body) = &body {
                request = request.header(header::CONTENT_TYPE, "application/json").body(body.to_string());
            }
            let response = request.send().await.map_err(unreachable)?;
            if response.status().is_redirection() {
                return Err(Error::SignIn(format!(
                    "{host} redirects elsewhere, as a private workspace does when it is called from outside"
                )));
            }
            let status = response.status().as_u16();
            let retry_after =
                response.headers().get(header::RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
            let text = response.text().await.map_err(unreachable)?;
            if !is_about_the_token(status, &text) {
                let text = if status == 200 { text } else { text.replace(&token, scrub::REMOVED) };
                return Ok(Reply { status, retry_after, body: serde_json::from_str(&text).unwrap_or_default() });
            }
            refused = Some(token);
        }
        Err(Error::SignIn(format!("{host} does not take the token; it may have expired")))
    }
}

/// A bad token can give 403 too. Taken for a refusal, it would turn all the rest of a run into unknowns.
fn is_about_the_token(status: u16, body: &str) -> bool {
    const PHRASES: [&str; 4] = ["invalid access token", "invalid token", "token is expired", "token expired"];
    status == 401 || (status == 403 && PHRASES.iter().any(|phrase| body.to_lowercase().contains(phrase)))
}
