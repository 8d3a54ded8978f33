//! What is wrong, what has been accepted, who is privileged, and which accounts stand out.

mod detail;
mod list;
mod rosters;

use grantmap_session::{Export, FindingsExport};
use leptos::prelude::*;

use crate::{
    estate::estate,
    router::router,
    ui::{self, Icon},
};

pub fn page() -> AnyView {
    let tabs = vec![("", "Open"), ("accepted", "Accepted"), ("privileged", "Privileged"), ("accounts", "Accounts")];
    let content = |tab: String| match &*tab {
        "privileged" => rosters::privileged(),
        "accounts" => rosters::accounts(),
        tab => list::findings(tab == "accepted"),
    };
    (
        ui::heading("Findings", "One line for each cause, the gravest and widest first.", policy()),
        from_outside(),
        ui::tabs(tabs),
        ui::afresh(router().param("tab"), content),
    )
        .into_any()
}

/// What an evidence pack knows to be wrong in its scope, but lacks the facts to show.
fn from_outside() -> Option<AnyView> {
    let all = estate().loaded()?.pack.as_ref()?.findings_from_outside.join("; ");
    (!all.is_empty()).then(|| ui::caution(format!("Also open, on facts outside this pack's scope: {all}.")))
}

fn policy() -> AnyView {
    let estate = estate();
    let in_use = move || match estate.policy.get() {
        Some(_) if estate.is_read_only() => ui::muted("The pack's policy"),
        Some((name, _)) => {
            (ui::text(name), ui::icon_button(Icon::CLOSE, "Remove the policy", move || estate.policy.set(None)))
                .into_any()
        }
        None if estate.loaded().is_some_and(|loaded| loaded.is_demo) => ui::muted("The demo's policy"),
        None => ui::muted("Built-in rules only"),
    };
    let choose = || ui::file_picker(Icon::UPLOAD, "Choose a policy", ".toml", move |files| estate.use_policy(files));
    (ui::live(in_use), (!estate.is_read_only()).then(choose)).into_any()
}

fn export(name: &'static str, list: impl Fn() -> FindingsExport + 'static) -> AnyView {
    let estate = estate();
    let button = ui::button(Icon::DOWNLOAD, "Export CSV", move || {
        estate.download(Export::Findings(untrack(&list)), format!("{name}.csv"));
    });
    view! { <span class="push">{button}</span> }.into_any()
}
