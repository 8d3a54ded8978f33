//! What follows from the decisions: their SQL, what became of it, and the log.

use grantmap_engine::Aftermath;
use grantmap_review::{FollowUp, LogLine};
use grantmap_session::{FollowUps, ReviewExport, ReviewLog, Revocations};
use leptos::prelude::*;

use super::Open;
use crate::{
    ask::ask,
    estate::estate,
    reviews::reviews,
    router::router,
    ui::{self, Icon, List, names, words},
};

pub fn revocations() -> AnyView {
    let revision = reviews().revision;
    ask(move || Some(Revocations { revision: revision.get() })).show(|script| {
        if script.sql.is_empty() {
            return ui::empty("No decision to revoke is waiting to be carried out in this snapshot.");
        }
        let card = |title: &'static str, text: &str, labels, file_name| {
            view! {
                <section class="card">
                    <header><h2>{title}</h2>{ui::take_away(Signal::stored(text.to_owned()), labels, file_name)}</header>
                    <textarea aria-label=title readonly prop:value=text.to_owned()></textarea>
                </section>
            }
        };
        view! {
            <p class="muted">"Grantmap changes nothing in Databricks. Run this yourself, then check a later snapshot under Follow-up."</p>
            <div class="scripts revoking">
                {card("SQL, with its side effects", &script.sql, ["Copy the SQL", "Download the SQL"], "revocations.sql")}
                {card("Undo", &script.undo, ["Copy the undo script", "Download the undo script"], "undo.sql")}
            </div>
        }
        .into_any()
    })
}

pub fn follow_up(open: Open) -> AnyView {
    let (estate, router, revision) = (estate(), router(), reviews().revision);
    let aftermath = router.parsed("outcome");
    let list = List {
        label: "Revocations",
        noun: ["revocation", "revocations"],
        columns: &[
            ("Outcome", "130px"),
            ("Who", "2fr"),
            ("Access", "3fr"),
            ("Ticket", "80px"),
            ("What the loaded snapshot shows", "6fr"),
        ],
        when_empty: "No revocation fits.",
    };
    let hint = open.profile.show(move |profile| match (profile.summary.is_of_this_snapshot, profile.has_earlier) {
        _ if estate.is_read_only() => ().into_any(),
        (true, _) => ui::file_picker(Icon::FILE, "Check a later snapshot", "", move |files| estate.move_on_to(files)),
        (false, false) => view! { <p class="muted">"To count those who have since left a group, add the reviewed snapshot under "<a href="#/changes">"Changes"</a>"."</p> }.into_any(),
        (false, true) => ().into_any(),
    });
    view! {
        <div class="toolbar">
            {ui::choice("outcome", "Outcome", &[("", "Any outcome"), ("still_open", "Still open"), ("still_reachable", "Still reachable"), ("unknown", "Unknown"), ("done", "Done")])}
            {hint}
            <span class="push">{open.export("Export CSV", || ReviewExport::FollowUp, "-follow-up.csv")}</span>
        </div>
        {list.view(move |span| FollowUps { revision: revision.get(), aftermath: aftermath.get(), span }, move |FollowUp { item, decision, remains }| {
            let (class, icon) = match remains.aftermath {
                Aftermath::Open => ("badge blocked", Icon::CLOSE),
                Aftermath::Reachable => ("badge unknown", Icon::WARNING),
                Aftermath::Unknown => ("badge", Icon::QUESTION),
                Aftermath::Done => ("badge allowed", Icon::CHECK),
            };
            let example = remains.example.as_ref().map(|it| {
                let address = names::explaining(router.address(), &it.principal, &it.object, it.action);
                view! { <a class="unshrunk" href=address.to_string()>{format!("By route {}", it.route)}</a> }
            });
            vec![
                view! { <span class=class>{icon.view()}{words::sentence(remains.aftermath.keyword())}</span> }.into_any(),
                ui::text(&item.holder),
                ui::text(item.words()),
                ui::text(&decision.ticket),
                (ui::muted(&remains.note), example).into_any(),
            ]
        })}
    }
    .into_any()
}

pub fn log() -> AnyView {
    let revision = reviews().revision;
    let list = List {
        label: "Log",
        noun: ["entry", "entries"],
        columns: &[("When", "160px"), ("Who", "2fr"), ("What", "5fr"), ("Why", "4fr")],
        when_empty: "Nothing has been decided yet.",
    };
    let cells = |line: &LogLine| {
        let what = (ui::text(words::capital(&line.what)), line.void.as_ref().map(ui::badge));
        vec![ui::muted(words::moment(&line.at)), ui::text(&line.by), what.into_any(), ui::muted(&line.reason)]
    };
    list.view(move |span| ReviewLog { revision: revision.get(), span }, cells)
}
