//! What has changed since an earlier snapshot, and what a script would change. Both show the same lists.

mod lists;
mod picker;
mod proposals;
pub mod what_if;

use grantmap_engine::CoverageChange;
use grantmap_session::{Changed, Changes, ChangesSheet, States};
use leptos::prelude::*;

use crate::{
    ask::ask,
    estate::estate,
    router::router,
    ui::{self, Icon, words},
};

pub fn page() -> AnyView {
    let (estate, earlier) = (estate(), estate().earlier);
    let changed = ask(move || Some(Changes { attempt: earlier.attempt.get() }));
    let wants_demo = router().param("earlier");
    let is_demo = move || estate.loaded().is_some_and(|loaded| loaded.is_demo);
    // The address names the demo's previous quarter, so that reloading and sharing work there.
    Effect::new(move |has_tried: Option<bool>| {
        let is_missing = changed.get().is_some_and(|changed| changed.is_none());
        let is_due = has_tried != Some(true) && is_missing && is_demo() && !wants_demo.read().is_empty();
        if is_due {
            estate.compare_with(Vec::new());
        }
        is_due || (is_missing && has_tried == Some(true))
    });
    let state = Memo::new(move |_| {
        let is_known = changed.get().filter(|_| !changed.is_busy.get()).map(|changed| changed.is_some());
        (earlier.is_loading.get(), is_known, earlier.attempt.get())
    });
    let content = move |state: (bool, Option<bool>, u32)| match state {
        (true, ..) => {
            view! { <p class="empty">"Comparing…"<br /><progress aria-label="Comparing"></progress></p> }.into_any()
        }
        (_, Some(false), _) if estate.is_read_only() => ui::empty("This evidence pack holds no earlier snapshot."),
        (_, Some(false), _) => invitation(is_demo()),
        (_, Some(true), _) => comparison(changed),
        _ => changed.show(|_| ().into_any()),
    };
    let actions = ui::live(move || {
        (state.get().1 == Some(true) && !estate.is_read_only()).then(|| pick("Another earlier snapshot")).into_any()
    });
    (
        ui::heading("Changes", "Who gained or lost access since an earlier snapshot, and why.", actions),
        ui::afresh(state, content),
    )
        .into_any()
}

fn pick(label: &'static str) -> AnyView {
    let estate = estate();
    ui::file_picker(Icon::FILE, label, "", move |files| estate.compare_with(files))
}

fn invitation(is_demo: bool) -> AnyView {
    let (estate, router) = (estate(), router());
    let demo = is_demo.then(|| {
        view! { <button type="button" class="button primary" on:click=move |_| router.amend("earlier", "demo")>"Compare with the previous quarter"</button> }
    });
    view! {
        <section class="drop invitation">
            {Icon::CHANGES.view()}
            <h2>"Drop the earlier snapshot here"</h2>
            <p class="muted">"A saved snapshot, or that time's exports. It is compared by name with what is loaded now, and stays on this machine."</p>
            <div class="toolbar">{demo}{pick("Choose earlier files")}{ui::folder_picker("Choose an earlier folder", move |files| estate.compare_with(files))}</div>
        </section>
    }
    .into_any()
}

fn comparison(changed: crate::ask::Answer<Option<Changed>>) -> AnyView {
    let (estate, states) = (estate(), Signal::stored(States::SinceEarlier));
    let top = changed.show(move |changed| {
        let Some(Changed { earlier_name, earlier_taken_at, summary }) = changed else { return ().into_any() };
        let now = estate.loaded().and_then(|loaded| loaded.taken_at.clone());
        let is_reversed = earlier_taken_at.as_ref().zip(now.as_ref()).is_some_and(|(earlier, now)| earlier > now);
        let when = earlier_taken_at.as_deref().map(|time| format!(", {}", words::moment(time)));
        let titles: Vec<_> = summary.coverage.iter().map(|change| change.title.to_lowercase()).collect();
        let coverage = format!("The two were loaded from different inputs ({}). That is not counted as gained or lost: see Coverage.", titles.join("; "));
        view! {
            <dl class="facts"><div><dt>"Compared with"</dt><dd>{earlier_name.clone()}{when}</dd></div></dl>
            {is_reversed.then(|| ui::caution("This snapshot is newer than the loaded one, so gains and losses are the other way round.".to_owned()))}
            {lists::figures(summary)}
            {(!titles.is_empty()).then(|| ui::caution(coverage))}
        }
        .into_any()
    });
    let tab = move |tab: String| match &*tab {
        "access" => lists::access(states),
        "columns" => {
            (lists::toolbar(().into_any(), states, || ChangesSheet::Columns), lists::columns(states)).into_any()
        }
        "coverage" => changed.show(|changed| coverage(changed.as_ref().map_or(&[], |it| &it.summary.coverage))),
        _ => lists::causes(states),
    };
    let tabs = vec![("", "By cause"), ("access", "Access"), ("columns", "Columns"), ("coverage", "Coverage")];
    (top, ui::tabs(tabs), ui::afresh(router().param("tab"), tab)).into_any()
}

fn coverage(changes: &[CoverageChange]) -> AnyView {
    if changes.is_empty() {
        return ui::empty("Both snapshots cover the same inputs.");
    }
    let row =
        |change: &CoverageChange| view! { <tr><td>{change.title.clone()}</td><td>{change.detail.clone()}</td></tr> };
    view! {
        <div class="card">
            <table><thead><tr><th>"Input"</th><th>"What differs"</th></tr></thead><tbody>{changes.iter().map(row).collect_view()}</tbody></table>
        </div>
    }
    .into_any()
}
