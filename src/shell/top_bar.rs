//! The name, the search box, and what is loaded.

use grantmap_engine::{CoverageState, Verdict};
use grantmap_session::Loaded;
use leptos::prelude::*;

use super::search::search_box;
use crate::{
    browser::{self, theme},
    estate::estate,
    present::presenting,
    ui::{self, Icon, verdicts, words},
};

pub fn top_bar(is_loaded: Memo<bool>) -> AnyView {
    let estate = estate();
    view! {
        <header class="top">
            <button class="button skip" on:click=|_| browser::focus("main")>"Skip to the page"</button>
            <a class="brand" href="#/">"Grantmap"</a>
            {move || is_loaded.get().then(search_box)}
            <span class="push"></span>
            {move || estate.loaded().map(|loaded| status(&loaded))}
            {move || is_loaded.get().then(|| presenting().button())}
            {ui::icon_button(Icon::THEME, "Switch between light and dark", theme::toggle)}
        </header>
    }
    .into_any()
}

pub fn status(loaded: &Loaded) -> AnyView {
    let name = if loaded.name.is_empty() { words::counted(loaded.sources, "file") } else { loaded.name.clone() };
    let (estate, coverage) = (estate(), &loaded.coverage);
    let present = coverage.items.iter().filter(|item| item.state == CoverageState::Loaded).count();
    let badge = match coverage.gaps().count() {
        0 => verdicts::labelled(
            Some(Verdict::Allowed),
            format!("Coverage: {present} of {} inputs", coverage.items.len()),
        ),
        gaps => verdicts::labelled(Some(Verdict::Unknown), format!("Coverage: {}", words::counted(gaps, "gap"))),
    };
    let open = if estate.is_read_only() { 0 } else { (loaded.questions + loaded.disagreements) as u64 };
    let last = match &loaded.pack {
        Some(pack) => {
            view! { <a href="#/evidence" class="badge pack">{Icon::LOCK.view()}{ui::text(format!("Read-only pack of {}", pack.scope))}</a> }.into_any()
        }
        None => {
            ui::file_picker(Icon::PLUS, if loaded.is_demo { "Open files" } else { "Add files" }, "", move |files| {
                estate.add(files)
            })
        }
    };
    view! {
        <div class="estate">
            <strong class="clip" title=name.clone()>{name.clone()}</strong>
            <span class="muted">{loaded.taken_at.as_deref().map_or("undated".to_owned(), words::moment)}</span>
        </div>
        {(open > 0).then(|| view! { <a href="#/import" class="badge unknown">{Icon::WARNING.view()}{format!("{open} to check")}</a> })}
        <a href="#/coverage">{badge}</a>
        {last}
    }
    .into_any()
}
