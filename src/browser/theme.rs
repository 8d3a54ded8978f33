//! Light or dark: the system's choice until the user makes another.

use leptos::prelude::*;

use super::storage;

const KEY: &str = "grantmap-theme";

fn apply(theme: &str) {
    if let Some(root) = document().document_element() {
        _ = root.set_attribute("data-theme", theme);
    }
}

pub fn restore() {
    if let Some(theme) = storage().and_then(|storage| storage.get_item(KEY).ok()?) {
        apply(&theme);
    }
}

pub fn toggle() {
    let system_is_dark =
        || window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|q| q.matches());
    let chosen = document().document_element().and_then(|root| root.get_attribute("data-theme"));
    let theme = if chosen.map_or_else(system_is_dark, |theme| theme == "dark") { "light" } else { "dark" };
    apply(theme);
    if let Some(storage) = storage() {
        _ = storage.set_item(KEY, theme);
    }
}
