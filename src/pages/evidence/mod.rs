//! How complete the inputs are, and making and checking an evidence pack.

mod completeness;
mod making;
mod verifying;

use grantmap_pack::{About, Statement};
use leptos::prelude::*;

use crate::{
    estate::estate,
    ui::{self, words},
};

pub fn page() -> AnyView {
    let (estate, statement) = (estate(), RwSignal::new(Statement::default()));
    let heading = |subtitle| ui::heading("Evidence", subtitle, ().into_any());
    let Some(loaded) = estate.loaded() else {
        return (heading("Check a pack that you were sent. It stays on this machine."), verifying::card()).into_any();
    };
    let top = match &loaded.pack {
        Some(about) => (heading("What this pack holds, and where its facts came from."), pack(about)).into_any(),
        None => view! {
            {heading("Show that the lists are complete, and hand them to an auditor.")}
            <div class="pair evidence">{making::card(statement)}{verifying::card()}</div>
        }
        .into_any(),
    };
    (top, completeness::cards(statement)).into_any()
}

fn facts(lines: impl IntoIterator<Item = [String; 2]>) -> AnyView {
    let line = |[label, value]: [String; 2]| view! { <dt>{label}</dt><dd>{value}</dd> };
    view! { <dl class="statements">{lines.into_iter().map(line).collect_view()}</dl> }.into_any()
}

fn pack(about: &About) -> AnyView {
    let left_out = "Anything else that a route into the scope depends on has a name such as outside_1.";
    let scope = if about.scope.is_everything() {
        "The whole estate".to_owned()
    } else {
        format!("{}. {left_out}", about.scope)
    };
    let lines = [
        ("Scope", scope),
        ("Made", format!("{}, with {}", words::moment(&about.made_at), about.made_with)),
        ("People's names", if about.has_pseudonyms { "Replaced by pseudonyms" } else { "As recorded" }.to_owned()),
        ("Snapshot SHA-256", about.snapshot_sha256.clone()),
        ("To check it", "A page cannot vouch for itself. Run “grantmap verify” on the pack, or drop it on your own copy of Grantmap.".to_owned()),
    ];
    ui::card("This pack", "Read-only", facts(lines.map(|(label, value)| [label.to_owned(), value])))
}
