//! Where someone outside a mask's exempt groups gets raw values.

use grantmap_engine::{Basis, RawExposure, Truth};
use grantmap_session::Leaks;
use leptos::prelude::*;

use super::{Pager, column_link, settings, toned};
use crate::{
    ask::ask,
    router::router,
    ui::{self, Icon, names, words},
};

const UNSCOPED: &str =
    "This leaves out columns of which nothing at all is known. Name a catalog or schema to have those reported too.";

pub fn leaks() -> AnyView {
    let (within, settings, pager) = (router().param("object"), settings::chosen(), Pager::new(50));
    let found = ask(move || Some(Leaks { within: within.get(), span: pager.span(), settings: settings.get() }));
    let content = found.show(move |page| {
        let place = Some(within.get_untracked()).filter(|name| !name.is_empty()).unwrap_or("what is loaded".to_owned());
        let (tone, icon, verdict, summary) = match page.total as u64 {
            0 => ("allowed", Icon::CHECK, "The check passes.", format!("No one outside a mask’s exempt groups gets raw sensitive values in {place}.")),
            total => {
                let columns = words::counted(total, "column");
                ("blocked", Icon::WARNING, "The check fails.", format!("Raw sensitive values get out, or may, through {columns} in {place}."))
            }
        };
        view! {
            <div class=format!("callout {tone}") role="status">{icon.view()}<div><strong>{verdict}</strong>" "{summary}</div></div>
            {within.get_untracked().is_empty().then(|| view! { <p class="muted">{UNSCOPED}</p> })}
            {(page.total > 0).then(|| view! { <ul class="card leaks" aria-label="Raw exposures">{page.items.iter().map(leak).collect_view()}</ul> })}
            {pager.links(page.total)}
        }
        .into_any()
    });
    view! { <div class="pile" aria-busy=move || found.is_busy.get().to_string()>{content}</div> }.into_any()
}

fn leak(leak: &RawExposure) -> AnyView {
    let certainty = match leak.certainty {
        Truth::Yes => toned("sensitive", "Raw".to_owned()),
        _ => toned("unknown", "May be raw".to_owned()),
    };
    let suspected = (leak.sensitivity.basis == Basis::Suspected).then(|| ui::badge("Suspected by name"));
    view! {
        <li>
            <div class="toolbar"><strong>{column_link(&leak.column)}</strong>{certainty}{suspected}</div>
            <p class="muted">{names::phrase(&leak.message)}</p>
        </li>
    }
    .into_any()
}
