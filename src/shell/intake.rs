//! The ways in: drop anywhere, or paste anywhere.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::{
    browser::{self, files},
    estate::{Estate, estate},
};

pub fn anywhere() -> AnyView {
    let (estate, page) = (estate(), crate::router::router().page());
    let is_comparing = move || *page.read() == "changes" && estate.loaded().is_some();
    // Entering one element comes before leaving the last, so the drag is over the page while this is above zero.
    let depth = RwSignal::new(0_u32);
    let files_of =
        |event: &ev::DragEvent| event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragenter, move |event| {
        if files_of(&event).is_some() {
            depth.update(|depth| *depth += 1);
        }
    });
    window_event_listener(ev::dragleave, move |_| depth.update(|depth| *depth = depth.saturating_sub(1)));
    window_event_listener(ev::dragover, move |event| {
        if files_of(&event).is_some() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        depth.set(0);
        let Some(data) = files_of(&event) else { return };
        event.prevent_default();
        browser::mark("drop");
        let dropped = files::dropped(&data);
        spawn_local(async move {
            match dropped.await {
                Ok(files) if files.is_empty() => {
                    estate.notices.problem("Nothing was loaded", "What you dropped holds no files.")
                }
                Ok(files) if *page.read_untracked() == "evidence" => estate.pack_files.set(files),
                Ok(files) if untrack(is_comparing) => estate.compare_with(files),
                Ok(files) => estate.add(files),
                Err(error) => estate.notices.problem("The folder could not be read", browser::describe(&error)),
            }
        });
    });
    window_event_listener(ev::paste, move |event| paste(estate, event.unchecked_ref()));
    let words = move || {
        if *page.read() == "evidence" {
            "Drop a pack to check it"
        } else if is_comparing() {
            "Drop to compare with what is loaded"
        } else if estate.loaded().is_some_and(|loaded| !loaded.is_demo) {
            "Drop to add these files"
        } else {
            "Drop to load"
        }
    };
    view! { <div class="veil" hidden=move || depth.get() == 0>{words}</div> }.into_any()
}

fn paste(estate: Estate, event: &web_sys::ClipboardEvent) {
    let field = event.target().and_then(|target| target.dyn_into::<Element>().ok()?.closest("input, textarea").ok()?);
    let Some(data) = event.clipboard_data().filter(|_| field.is_none()) else { return };
    // Spreadsheets put a picture of the cells on the clipboard beside their text, so text comes first.
    let (text, copied) = (data.get_data("text/plain").unwrap_or_default(), files::listed(data.files()));
    let is_table = text.trim().contains('\n') || text.trim_start().starts_with(['{', '[']);
    if !copied.is_empty() && (!is_table || copied.iter().any(|given| !given.file.type_().starts_with("image/"))) {
        estate.add(copied);
    } else if !text.trim().is_empty() {
        let taken = untrack(|| estate.inputs().files);
        let mut names = (1..=taken.len() + 1).map(|number| format!("Pasted text {number}"));
        let name = names.find(|name| taken.iter().all(|given| given.path != *name)).unwrap_or_default();
        match files::named(&name, &text.into()) {
            Ok(file) => estate.add(vec![file.into()]),
            Err(error) => estate.notices.problem("The text could not be pasted", browser::describe(&error)),
        }
    }
}
