//! The proxy of `grantmap serve`, which holds the credentials that the page never sees.

use std::time::Duration;

use gloo_net::http::Request;
use grantmap_collect::{Call, Error, KEY_HEADER, Reply, Transport, Workspace};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use web_sys::ReferrerPolicy;

/// Kept for this tab alone, so that a reload works and a shared address holds no key.
const KEPT_KEY: &str = "grantmap-proxy-key";

#[derive(Clone)]
pub struct Proxy {
    key: String,
}

impl Proxy {
    /// `given` is the key in the address, if there is one. A page that never had one is on a static host.
    pub fn find(given: &str) -> Option<Self> {
        let storage = window().session_storage().ok().flatten();
        if given.is_empty() {
            return Some(Self { key: storage?.get_item(KEPT_KEY).ok()?? });
        }
        _ = storage.map(|storage| storage.set_item(KEPT_KEY, given));
        Some(Self { key: given.to_owned() })
    }

    pub async fn workspaces(&self) -> Result<Vec<Workspace>, Error> {
        self.post("proxy/workspaces", String::new()).await
    }

    async fn post<T: DeserializeOwned>(&self, path: &str, body: String) -> Result<T, Error> {
        let gone = |_| Error::Unreachable("The proxy does not answer. Is `grantmap serve` still running?".to_owned());
        // With the page's own policy some browsers would send no Origin, which the proxy checks.
        let request = Request::post(path).header(KEY_HEADER, &self.key).referrer_policy(ReferrerPolicy::SameOrigin);
        let response = request.body(body).map_err(gone)?.send().await.map_err(gone)?;
        let text = response.text().await.map_err(gone)?;
        if response.ok() {
            serde_json::from_str(&text).map_err(|error| Error::NotAllowed(error.to_string()))
        } else {
            Err(Error::NotAllowed(text))
        }
    }
}

impl Transport for Proxy {
    async fn send(&self, call: &Call) -> Result<Reply, Error> {
        self.post("proxy/call", serde_json::to_string(call).unwrap_or_default()).await?
    }

    async fn sleep(&self, millis: u64) {
        let (wake, woken) = futures_channel::oneshot::channel();
        set_timeout(move || _ = wake.send(()), Duration::from_millis(millis));
        _ = woken.await;
    }

    fn now(&self) -> u64 {
        js_sys::Date::now() as u64
    }
}
