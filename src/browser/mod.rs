//! The browser's own services, one to a file.

pub mod clock;
pub mod console;
pub mod embedded;
pub mod files;
mod folder_handles;
pub mod kept;
pub mod proxy;
pub mod site;
pub mod store;
pub mod theme;
pub mod worker;

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

/// The words of a JavaScript exception.
pub fn describe(error: &JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into()).ok().and_then(|message| message.as_string());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "the browser gave no reason".to_owned())
}

/// Leaves a User Timing mark named `grantmap:<name>`, for profilers and the benchmark.
pub fn mark(name: &str) {
    if let Some(performance) = window().performance() {
        let name = format!("grantmap:{name}");
        performance.clear_marks_with_mark_name(&name);
        _ = performance.mark(&name);
    }
}

/// Runs once the next frame has been painted.
pub fn after_paint(work: impl FnOnce() + 'static) {
    request_animation_frame(move || set_timeout(work, Duration::ZERO));
}

/// Where small preferences are kept, if anywhere.
pub fn storage() -> Option<web_sys::Storage> {
    store::is_possible().then(|| window().local_storage().ok()?)?
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
