//! What was loaded, what was refused or cut short, and what was never supplied.

use grantmap_engine::{CoverageItem, CoverageState, Verdict};
use leptos::prelude::*;

use crate::{
    estate::estate,
    ui::{self, verdicts, words},
};

pub fn state(item: &CoverageItem) -> AnyView {
    let verdict = match item.state {
        CoverageState::Loaded => Some(Verdict::Allowed),
        CoverageState::Refused => Some(Verdict::Blocked),
        CoverageState::NotSupplied if !item.decides_verdicts => None,
        CoverageState::NotSupplied | CoverageState::Partial => Some(Verdict::Unknown),
    };
    verdicts::labelled(verdict, words::sentence(item.state.keyword()))
}

pub fn summary() -> AnyView {
    let estate = estate();
    ui::live(move || {
        let Some(loaded) = estate.loaded() else { return ().into_any() };
        let gap = |gap: &CoverageItem| ui::caution(format!("{}: {}.", gap.title, gap.detail));
        let item = |item: &CoverageItem| view! { <li>{ui::text(&item.title)}{state(item)}</li> };
        let content = view! {
            <div class="remarks">{loaded.coverage.gaps().map(gap).collect_view()}</div>
            <ul class="coverage">{loaded.coverage.items.iter().map(item).collect_view()}</ul>
        };
        ui::card("Coverage", "An empty cell means no access by anything that was loaded", content.into_any())
    })
}

pub fn page() -> AnyView {
    let estate = estate();
    let table = move |title, aside: &'static str, decides| {
        ui::live(move || {
            let Some(loaded) = estate.loaded() else { return ().into_any() };
            let rows = loaded.coverage.items.iter().filter(|item| item.decides_verdicts == decides).map(|item| view! {
                <tr><td>{item.title.clone()}</td><td>{state(item)}</td><td>{words::capital(&item.detail)}</td><td class="muted">{item.sources.join(", ")}</td></tr>
            });
            let table = view! {
                <table class="files inputs">
                    <thead><tr><th>"Input"</th><th>"State"</th><th>"What is missing"</th><th>"Sources"</th></tr></thead>
                    <tbody>{rows.collect_view()}</tbody>
                </table>
            };
            ui::card(title, aside, table.into_any())
        })
    };
    (
        ui::heading(
            "Coverage",
            "An empty cell means no access by anything that was loaded, so check here what was left out.",
            ().into_any(),
        ),
        table("Inputs that decide verdicts", "Where one is missing, the answer is unknown", true),
        table("Other inputs", "They add routes and detail", false),
    )
        .into_any()
}
