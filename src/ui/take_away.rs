//! Buttons that copy a script, or download it.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use super::{Icon, icon_button};
use crate::{
    browser::{self, files},
    estate::{Estate, estate},
};

pub fn take_away(
    text: Signal<String>,
    [copy_label, download_label]: [&'static str; 2],
    file_name: &'static str,
) -> AnyView {
    let estate = estate();
    let whole = move || format!("{}\n", text.get_untracked().trim_end());
    let download = move || {
        if let Err(error) = files::named(file_name, &whole().into()).and_then(|file| files::download(&file)) {
            estate.notices.problem(&format!("{file_name} was not written"), browser::describe(&error));
        }
    };
    view! {
        <span class="push" class:unready=move || text.read().trim().is_empty()>
            {icon_button(Icon::COPY, copy_label, move || copy(estate, whole()))}
            {icon_button(Icon::DOWNLOAD, download_label, download)}
        </span>
    }
    .into_any()
}

fn copy(estate: Estate, text: String) {
    if !window().is_secure_context() {
        return estate
            .notices
            .problem("Nothing was copied", "Browsers allow that only over HTTPS. Select the text and copy it.");
    }
    spawn_local(async move {
        match JsFuture::from(window().navigator().clipboard().write_text(&text)).await {
            Ok(_) => estate.notices.done("Copied."),
            Err(error) => estate.notices.problem("Nothing was copied", browser::describe(&error)),
        }
    });
}
