//! Progress and notices, at the foot of the screen.

use std::time::Duration;

use leptos::prelude::*;

use crate::{
    estate::{Progress, estate},
    notices::Notice,
    ui::{self, Icon, words},
};

/// A load that is over sooner shows no progress, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(150);

pub fn messages() -> AnyView {
    let estate = estate();
    let is_loading = Memo::new(move |_| estate.progress.read().is_some());
    let notice = move || {
        estate.notices.0.get().map(|notice| match notice {
            Notice::Done(text) => {
                view! { <div class="callout allowed">{Icon::CHECK.view()}<div>{text}</div></div> }.into_any()
            }
            Notice::Problem { title, detail } => view! {
                <div class="callout blocked" role="alert">
                    {Icon::WARNING.view()}
                    <div><strong>{title}</strong><p>{detail}</p></div>
                    {ui::icon_button(Icon::CLOSE, "Dismiss", move || estate.notices.clear())}
                </div>
            }
            .into_any(),
        })
    };
    view! {
        <section class="notices" aria-label="Notices">
            {move || is_loading.get().then(progress)}
            <div role="status">{notice}</div>
        </section>
    }
    .into_any()
}

pub fn progress() -> AnyView {
    let (estate, is_noticeable) = (estate(), RwSignal::new(false));
    set_timeout(move || _ = is_noticeable.try_set(true), NOTICEABLE);
    let reading = move || estate.progress.get().filter(|progress| progress.read_bytes < progress.total_bytes);
    let text = move || match reading() {
        Some(Progress { read_bytes, total_bytes }) => {
            format!("Reading {} of {}", words::bytes(read_bytes as u64), words::bytes(total_bytes as u64))
        }
        None => "Working out who can reach what".to_owned(),
    };
    view! {
        <div class="callout working" hidden=move || !is_noticeable.get()>
            <div>
                {text}
                <progress aria-label="Loading" value=move || reading().map(|at| at.read_bytes / at.total_bytes)></progress>
            </div>
            {ui::button(Icon::CLOSE, "Cancel", move || estate.cancel())}
        </div>
    }
    .into_any()
}
