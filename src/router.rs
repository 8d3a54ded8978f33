//! Keeps the current [`Address`] and the browser's history in step. Links are plain `<a href="#/...">`.

use std::str::FromStr;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;

use crate::address::Address;

#[derive(Clone, Copy)]
pub struct Router(RwSignal<Address>);

pub fn router() -> Router {
    expect_context()
}

impl Router {
    pub fn install() -> Self {
        let shown = || Address::parse(&location().hash().unwrap_or_default());
        let router = Self(RwSignal::new(shown()));
        window_event_listener(ev::hashchange, move |_| router.0.set(shown()));
        provide_context(router);
        router
    }

    pub fn address(self) -> Address {
        self.0.get()
    }

    pub fn page(self) -> Memo<String> {
        Memo::new(move |_| self.0.read().page.clone())
    }

    pub fn param(self, key: &'static str) -> Memo<String> {
        Memo::new(move |_| self.0.read().get(key).to_owned())
    }

    /// `None` if the parameter is absent or makes no sense.
    pub fn parsed<T: FromStr + PartialEq + Send + Sync + 'static>(self, key: &'static str) -> Memo<Option<T>> {
        Memo::new(move |_| self.0.read().get(key).parse().ok())
    }

    /// Shows another view; Back returns to this one.
    pub fn go(self, address: Address) {
        if address != self.0.get_untracked() {
            // Browsers refuse history entries that come too fast; the view changes all the same.
            _ = window().history().and_then(|h| h.push_state_with_url(&JsValue::NULL, "", Some(&address.to_string())));
            self.0.set(address);
        }
    }

    /// Changes the view with no new history entry, as typing in a filter should.
    pub fn replace(self, address: Address) {
        _ = window().history().and_then(|h| h.replace_state_with_url(&JsValue::NULL, "", Some(&address.to_string())));
        self.0.set(address);
    }

    pub fn set(self, key: &str, value: &str) {
        self.go(self.0.get_untracked().with(key, value));
    }

    pub fn amend(self, key: &str, value: &str) {
        self.replace(self.0.get_untracked().with(key, value));
    }
}
