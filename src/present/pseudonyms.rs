//! The switch that replaces people's names. The worker rewords the facts; addresses are reworded here to match.

use grantmap_session::Reword;
use leptos::{ev, prelude::*, task::spawn_local};

use crate::{
    address::Address,
    browser::{self, clock},
    estate::Estate,
    router::Router,
};

const KEY: &str = "grantmap-pseudonym-key";

#[derive(Clone, Copy)]
pub struct Pseudonyms {
    estate: Estate,
    router: Router,
    key: StoredValue<Option<String>>,
    /// The view's address and the loaded facts may not agree on names yet, so the view is hidden.
    pub is_switching: RwSignal<bool>,
}

impl Pseudonyms {
    pub fn install(estate: Estate, router: Router) -> Self {
        let pseudonyms = Self { estate, router, key: StoredValue::new(None), is_switching: RwSignal::new(false) };
        // Back may lead to an address from before the switch.
        window_event_listener(ev::hashchange, move |_| {
            if untrack(|| estate.has_pseudonyms()) {
                spawn_local(async move {
                    let address = untrack(|| router.address());
                    let hidden = pseudonyms.reworded(address.clone(), Reword::Hide).await;
                    if hidden != address && address == untrack(|| router.address()) {
                        router.replace(hidden);
                    }
                });
            }
        });
        pseudonyms
    }

    /// Made once for this browser, so that a person keeps their pseudonym from one quarter to the next.
    fn key(self) -> String {
        let stored = browser::storage().and_then(|storage| storage.get_item(KEY).ok()?);
        let key = stored.or(self.key.get_value()).unwrap_or_else(clock::random_id);
        _ = browser::storage().map(|storage| storage.set_item(KEY, &key));
        self.key.set_value(Some(key.clone()));
        key
    }

    /// If the worker does not answer, the texts come back empty rather than as they were.
    pub async fn texts(self, texts: Vec<String>, way: fn(Vec<String>) -> Reword) -> Vec<String> {
        let count = texts.len();
        self.estate.ask_once(&way(texts)).await.unwrap_or_else(|_| vec![String::new(); count])
    }

    pub async fn reworded(self, address: Address, way: fn(Vec<String>) -> Reword) -> Address {
        let values = self.texts(address.params().map(|(_, value)| value.to_owned()).collect(), way).await;
        address.params().zip(values).fold(Address::to(&address.page), |new, ((key, _), value)| new.with(key, &value))
    }

    pub fn set(self, is_on: bool) {
        self.is_switching.set(true);
        spawn_local(async move {
            let real = self.reworded(untrack(|| self.router.address()), Reword::Reveal).await;
            let mut inputs = untrack(|| self.estate.inputs());
            inputs.load.pseudonym_key = is_on.then(|| self.key());
            self.estate.reload(inputs).await;
            self.router.replace(self.reworded(real, Reword::Hide).await);
            self.is_switching.set(false);
        });
    }

    pub fn switch(self) -> AnyView {
        let is_on = move || self.estate.has_pseudonyms() != self.is_switching.get();
        view! {
            <label class="check">
                <input type="checkbox" role="switch" prop:checked=is_on on:change=move |event| self.set(event_target_checked(&event)) />
                "Pseudonyms"
            </label>
        }
        .into_any()
    }
}
