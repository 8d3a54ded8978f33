//! One finding: its evidence and its fix.

use grantmap_engine::{
    Action, Evidence,
    findings::{Acceptance, FindingDetail, FindingRow, Fix},
};
use grantmap_session::AboutFinding;
use leptos::{ev, prelude::*};

use crate::{
    ask::ask,
    browser,
    estate::estate,
    router::router,
    ui::{self, Icon, names, severity, words},
};

pub fn detail() -> AnyView {
    let (estate, router) = (estate(), router());
    let place = router.parsed::<usize>("finding");
    let found = ask(move || Some(AboutFinding { checking: estate.checking(), rank: place.get()?.checked_sub(1)? }));
    let close = move || {
        browser::focus(".opener[aria-current]");
        router.set("finding", "");
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && !event.default_prevented() && place.get_untracked().is_some() {
            close();
        }
    });
    on_cleanup(move || escape.remove());
    ui::live(move || {
        let Some(found) = found.get() else { return ().into_any() };
        let Some(found) = &*found else { return ().into_any() };
        let row = &found.row;
        view! {
            <aside class="card finding" aria-label="Finding" tabindex="0">
                <div class="toolbar">
                    {severity(row.severity)}
                    {(!row.is_certain).then(|| view! { <span class="badge unknown">"Unknown"</span> })}
                    <code class="muted">{row.rule.keyword()}</code>
                    <span class="push">{ui::icon_button(Icon::CLOSE, "Close the finding", close)}</span>
                </div>
                <h2 aria-live="polite">{names::phrase(&row.message)}</h2>
                {reach(row)}
                {row.accepted.as_ref().map(acceptance)}
                <h3>"Fix"</h3>
                <p>{row.rule.advice()}</p>
                {evidence(found)}
                {(!found.fixes.is_empty()).then(|| view! { <h3>"SQL"</h3> })}
                {found.fixes.iter().map(fix).collect_view()}
            </aside>
        }
        .into_any()
    })
}

fn reach(row: &FindingRow) -> AnyView {
    let counts = [(row.people, ["account", "accounts"]), (row.objects, ["object", "objects"])];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let counts: Vec<_> = counts.map(|(count, noun)| words::counted_as(count, noun)).collect();
    let explain = row.principal.as_ref().zip(row.object.as_ref()).map(|(principal, object)| {
        let address = names::explaining(router().address().with("finding", ""), principal, object, Action::Read);
        names::inline(address, "Explain this access")
    });
    (!counts.is_empty())
        .then(|| view! { <p class="muted">{format!("Concerns {}. ", counts.join(" and "))}{explain}</p> })
        .into_any()
}

fn acceptance(Acceptance { reason, approved_by, expires }: &Acceptance) -> AnyView {
    let by = if approved_by.is_empty() { String::new() } else { format!(" by {approved_by}") };
    view! {
        <div class="callout allowed">{Icon::CHECK.view()}<div><strong>{format!("Accepted{by} until {expires}.")}</strong>" "{reason.clone()}</div></div>
    }
    .into_any()
}

fn evidence(found: &FindingDetail) -> AnyView {
    let fact = |fact: &Evidence| view! { <li><p>{names::phrase(&fact.text)}</p><span class="source">{fact.source.clone()}</span></li> };
    let more =
        (found.more > 0).then(|| view! { <li class="muted">{format!("and {} more", words::number(found.more))}</li> });
    (!found.evidence.is_empty())
        .then(|| view! { <h3>"Evidence"</h3><ul class="evidence">{found.evidence.iter().map(fact).collect_view()}{more}</ul> })
        .into_any()
}

fn fix(Fix { title, script }: &Fix) -> AnyView {
    let (notices, copied) = (estate().notices, script.sql.clone());
    let copy = move || {
        let written = wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(&copied));
        leptos::task::spawn_local(async move {
            match written.await {
                Ok(_) => notices.done("Copied the SQL."),
                Err(error) => notices.problem("The SQL was not copied", browser::describe(&error)),
            }
        });
    };
    view! {
        <div class="fix">
            <div class="toolbar"><strong>{title.clone()}</strong><span class="push">{ui::button(Icon::FILE, "Copy", copy)}</span></div>
            <pre tabindex="0">{script.sql.clone()}</pre>
            <details><summary>"To undo it"</summary><pre tabindex="0">{script.undo.clone()}</pre></details>
        </div>
    }
    .into_any()
}
