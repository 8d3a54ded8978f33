//! Gets access tokens, and new ones when they expire.

use std::{
    process::Stdio,
    time::{Duration, SystemTime},
};

use grantmap_collect::Error;
use reqwest::Client;
use serde::Deserialize;
use tokio::{process::Command, sync::Mutex};

use super::gateway::unreachable;

/// A token counts as expired this long before it is, as in the official SDK.
const MARGIN: Duration = Duration::from_secs(40);

/// It has no `Debug`, so that it cannot reach a log.
pub enum Method {
    Token(String),
    /// OAuth machine-to-machine.
    Client {
        id: String,
        secret: String,
    },
    /// `databricks auth token`
    Cli {
        program: String,
        choice: [String; 2],
    },
}

#[derive(Deserialize)]
struct Issued {
    access_token: String,
    expires_in: Option<u32>,
    expiry: Option<String>,
}

#[derive(Default)]
pub struct Tokens(Mutex<Option<(String, Option<SystemTime>)>>);

impl Tokens {
    /// `refused` is a token that the workspace has just turned down. Calls that meet this together renew it once.
    pub async fn get(
        &self,
        method: &Method,
        http: &Client,
        host: &str,
        refused: Option<&str>,
    ) -> Result<String, Error> {
        let mut held = self.0.lock().await;
        if let Some((token, expiry)) = &*held
            && refused != Some(token)
            && expiry.is_none_or(|expiry| SystemTime::now() + MARGIN < expiry)
        {
            return Ok(token.clone());
        }
        let reply = match method {
            Method::Token(token) => return Ok(token.clone()),
            Method::Client { id, secret } => from_client(http, host, id, secret).await?,
            Method::Cli { program, choice } => from_cli(program, choice).await?,
        };
        let issued: Issued =
            serde_json::from_slice(&reply).map_err(|_| Error::SignIn("no access token came back".to_owned()))?;
        let stated = issued.expiry.and_then(|time| time.parse::<jiff::Timestamp>().ok());
        let stated = stated.map(|time| SystemTime::UNIX_EPOCH + Duration::from_secs(time.as_second().max(0) as u64));
        let expiry =
            issued.expires_in.map(|seconds| SystemTime::now() + Duration::from_secs(seconds.into())).or(stated);
        Ok(held.insert((issued.access_token, expiry)).0.clone())
    }
}

/// The secret goes to the configured host itself, never to an address that a reply names.
async fn from_client(http: &Client, host: &str, id: &str, secret: &str) -> Result<Vec<u8>, Error> {
    let form = [("grant_type", "client_credentials"), ("scope", "all-apis")];
    let request = http.post(format!("{host}/oidc/v1/token")).basic_auth(id, Some(secret)).form(&form);
    let response = request.send().await.map_err(unreachable)?;
    match response.status().as_u16() {
        200 => Ok(response.bytes().await.map_err(unreachable)?.into()),
        status @ (429 | 500..) => Err(Error::Unreachable(format!("{host} gave no token (status {status})"))),
        status => Err(Error::SignIn(format!("{host} refused the client id and secret (status {status})"))),
    }
}

async fn from_cli(program: &str, choice: &[String; 2]) -> Result<Vec<u8>, Error> {
    let run = Command::new(program).args(["auth", "token"]).args(choice).stdin(Stdio::null()).output().await;
    let output = run.map_err(|error| {
        Error::SignIn(format!(
            "there is no token or client secret, and the Databricks CLI ({program}) did not start: {error}"
        ))
    })?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error::SignIn(format!("the Databricks CLI has no token; run `databricks auth login {}`", choice.join(" "))))
    }
}
