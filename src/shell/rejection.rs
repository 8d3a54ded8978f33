//! The dialog for files that could not be read: why, and the ways on.

use std::sync::Arc;

use grantmap_import::Problem;
use grantmap_session::Rejected;
use leptos::{html::Dialog, prelude::*};

use super::mapping::mapping_form;
use crate::{
    estate::estate,
    ui::{self, Icon, words},
};

const MOST_PROBLEMS: usize = 20;

pub fn rejection() -> AnyView {
    let estate = estate();
    let node = NodeRef::<Dialog>::new();
    let mapped = RwSignal::new(None::<Problem>);
    Effect::new(move || {
        mapped.set(None);
        match (node.get(), estate.rejected.read().is_some()) {
            (Some(dialog), true) => _ = dialog.show_modal(),
            (Some(dialog), false) => dialog.close(),
            (None, _) => (),
        }
    });
    let content = move || match (estate.rejected.get(), mapped.get()) {
        (None, _) => ().into_any(),
        (Some(rejected), None) => problems(rejected, mapped),
        (Some(rejected), Some(problem)) => mapping_form(rejected, problem, move || mapped.set(None)),
    };
    view! {
        <dialog node_ref=node aria-labelledby="dialog-title" on:cancel=move |_: leptos::ev::Event| estate.rejected.set(None)>{content}</dialog>
    }
    .into_any()
}

fn problems(rejected: Arc<Rejected>, mapped: RwSignal<Option<Problem>>) -> AnyView {
    let estate = estate();
    let item = move |problem: &Problem| {
        let place = problem.row.map_or(problem.file.clone(), |row| format!("{}, row {row}", problem.file));
        let chosen = problem.clone();
        let map = move || mapped.set(Some(chosen.clone()));
        view! {
            <li class="callout blocked">
                {Icon::WARNING.view()}
                <div><strong>{place}</strong><p>{problem.cause.clone()}" "{problem.advice.clone()}</p></div>
                {problem.table.is_some().then(|| ui::button(Icon::COLUMNS, "Map columns", map))}
            </li>
        }
    };
    let files: Vec<String> = rejected.problems.iter().map(|it| it.file.clone()).filter(|it| !it.is_empty()).collect();
    let title = match files.len() {
        0 => "Nothing could be read".to_owned(),
        count => format!("{} could not be read", words::counted(count, "file")),
    };
    let has_others = !files.is_empty()
        && estate
            .attempted()
            .files
            .iter()
            .any(|new| !files.contains(&new.path) && !untrack(|| estate.inputs().files.contains(new)));
    let leave_out = move || estate.retry(|options| options.ignore.extend(files.clone()));
    let kept = untrack(|| estate.loaded()).map_or("Nothing was loaded.", |_| "What was loaded before is still here.");
    let more = rejected.problems.len().saturating_sub(MOST_PROBLEMS);
    view! {
        <div class="dialog-body">
            <header><h2 id="dialog-title">{title}</h2><p class="muted">{kept}</p></header>
            <ul class="problems">{rejected.problems.iter().take(MOST_PROBLEMS).map(item).collect_view()}</ul>
            {(more > 0).then(|| ui::muted(format!("and {more} more")))}
            <footer class="toolbar">
                {has_others.then(|| ui::button(Icon::CHECK, "Load the rest", leave_out))}
                {ui::button(Icon::CLOSE, "Close", move || estate.rejected.set(None))}
            </footer>
        </div>
    }
    .into_any()
}
