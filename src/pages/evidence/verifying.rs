//! Checking a pack.

use grantmap_engine::Verdict;
use grantmap_pack::{Check, Verification, WHAT_IT_PROVES};
use leptos::prelude::*;

use crate::{
    packs::Checking,
    ui::{self, Icon, verdicts, words},
};

pub fn card() -> AnyView {
    let Checking { files, kept_hash, outcome } = expect_context();
    let result = ui::live(move || match outcome.get() {
        _ if files.read().is_empty() => ().into_any(),
        None => {
            view! { <p class="muted">"Checking… "<progress aria-label="Checking the pack"></progress></p> }.into_any()
        }
        Some(Ok(verification)) => verdict(&verification),
        Some(Err(cause)) => ui::problem(cause),
    });
    let content = view! {
        <div class="verifying">
            <div class="toolbar">
                {ui::file_picker(Icon::FILE, "Choose a pack's zip", ".zip", move |given| files.set(given))}
                {ui::folder_picker("Choose a pack's folder", move |given| files.set(given))}
            </div>
            <input class="field" spellcheck="false" aria-label="The manifest's hash, as it was kept" placeholder="The manifest's hash, as it was kept (optional)"
                prop:value=kept_hash on:input=move |event| kept_hash.set(event_target_value(&event)) />
            {result}
            <p class="muted">{WHAT_IT_PROVES.join(" ")}</p>
        </div>
    };
    ui::card("Check a pack", "Drop it on this page", content.into_any())
}

fn verdict(verification: &Verification) -> AnyView {
    let line = |Check { claim, problem }: &Check| match problem {
        None => {
            view! { <li>{verdicts::labelled(Some(Verdict::Allowed), "Passed".to_owned())}<span>{claim.clone()}</span></li> }
        }
        Some(problem) => {
            view! { <li>{verdicts::labelled(Some(Verdict::Blocked), "Failed".to_owned())}<span>{format!("{claim}: {problem}")}</span></li> }
        }
    };
    let (failed, passed): (Vec<_>, Vec<_>) = verification.checks.iter().partition(|check| check.problem.is_some());
    let (class, icon, words) = match failed.len() {
        0 => ("callout allowed", Icon::CHECK, "The pack passed every check.".to_owned()),
        count => ("callout blocked", Icon::WARNING, format!("The pack failed {}.", words::counted(count, "check"))),
    };
    let hash = verification
        .manifest_sha256
        .clone()
        .map(|hash| view! { " Its manifest's SHA-256 is"<span class="hash">{hash}</span> });
    view! {
        <div class=class role="status">{icon.view()}<div><strong>{words}</strong>{hash}</div></div>
        {(!failed.is_empty()).then(|| view! { <ul class="checks">{failed.into_iter().map(line).collect_view()}</ul> })}
        <details>
            <summary>{words::counted(passed.len(), "check")}" passed"</summary>
            <ul class="checks">{passed.into_iter().map(line).collect_view()}</ul>
        </details>
    }
    .into_any()
}
