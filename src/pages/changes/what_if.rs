//! Who would gain and who would lose by some SQL, which is typed, picked or proposed.

use grantmap_engine::{PrincipalRef, ShiftKind};
use grantmap_session::{Affected, Paged, Span, States, Tried, TrySql};
use leptos::{ev, prelude::*};

use super::{lists, picker::picker, proposals::proposals};
use crate::{
    ask::{Answer, ask},
    router::router,
    ui::{self, names, words},
};

const EXAMPLE: &str =
    "GRANT SELECT ON SCHEMA shop.gold TO `contractors`;\nALTER GROUP `analysts` DROP USER `someone@example.com`;";
const MOST_NAMED: usize = 6;

pub fn page() -> AnyView {
    let (router, sql) = (router(), router().param("sql"));
    let typed = RwSignal::new(String::new());
    Effect::new(move || typed.set(sql.get()));
    let try_out = move |sql: &str| router.go(untrack(|| router.address()).with("sql", sql.trim()).with("cause", ""));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        try_out(&typed.get());
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            try_out(&typed.get());
        }
    };
    let tried = ask(move || Some(TrySql { sql: sql.get() }).filter(|request| !request.sql.is_empty()));
    let has_result = Memo::new(move |_| tried.get().is_some());
    let undo = Signal::derive(move || tried.get().map_or_default(|tried| tried.undo.clone()));
    let is_proposing = Memo::new({
        let goal = router.param("goal");
        move |_| !goal.read().is_empty()
    });
    let start = move |is_proposing| match is_proposing {
        true => proposals(),
        false => picker(move |statement| try_out(&format!("{}\n{statement}", typed.get_untracked().trim()))),
    };
    let result = move |has_result| match has_result {
        true => result(tried, sql),
        false => ui::live(move || match tried.failure() {
            Some(failure) => ui::problem(failure.to_string()),
            None => ui::empty("Pick a change or type SQL to see who would gain and who would lose."),
        }),
    };
    view! {
        {ui::heading("What if", "Try a change before anyone runs it. Grantmap never changes a workspace itself.", ().into_any())}
        {ui::afresh(is_proposing, start)}
        <div class="pair scripts" aria-busy=move || tried.is_busy.get().to_string()>
            <form class="card" on:submit=submit>
                <header>
                    <h2>"SQL"</h2>
                    {ui::take_away(typed.into(), ["Copy the SQL", "Download the SQL"], "change.sql")}
                    <button class="button primary" title="Ctrl+Enter">"Try it"</button>
                </header>
                <textarea aria-label="SQL" placeholder=EXAMPLE spellcheck="false" prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) on:keydown=on_key></textarea>
            </form>
            <section class="card">
                <header><h2>"Undo"</h2>{ui::take_away(undo, ["Copy the undo script", "Download the undo script"], "undo.sql")}</header>
                <textarea aria-label="Undo script" readonly placeholder="The statements that put grants, owners and memberships back." prop:value=undo></textarea>
            </section>
        </div>
        {ui::afresh(has_result, result)}
    }
    .into_any()
}

fn result(tried: Answer<Tried>, sql: Memo<String>) -> AnyView {
    let states = Signal::derive(move || States::After(sql.get()));
    let verdict = tried.show(move |tried| match (tried.summary.causes, tried.summary.impact.rows()) {
        (0, _) => {
            ui::caution("This changes no grant, owner or membership that was loaded. Check the names in it.".to_owned())
        }
        (_, 0) => ui::caution(
            "Nobody gains or loses anything: the same access comes by other grants, or a gate still stops it."
                .to_owned(),
        ),
        _ => ().into_any(),
    });
    let affected = [ShiftKind::Gained, ShiftKind::Lost].map(|effect| {
        let who =
            ask(move || Some(Affected { states: states.get(), effect, span: Span { first: 0, count: MOST_NAMED } }));
        ui::live(move || who.get().filter(|who| who.total > 0).map(|who| named(effect, &who)).into_any())
    });
    (verdict, view! { <div class="affected">{affected.into_iter().collect_view()}</div> }, lists::access(states))
        .into_any()
}

fn named(effect: ShiftKind, who: &Paged<PrincipalRef>) -> AnyView {
    let count = words::counted(who.total, "principal");
    let label = format!("{count} would {}", if effect == ShiftKind::Gained { "gain" } else { "lose" });
    let rest = (who.total > who.items.len())
        .then(|| format!(" and {} more", words::number((who.total - who.items.len()) as u64)));
    view! { <p>{lists::effect_badge(effect, label)}" "{names::joined(&who.items, ", ")}{rest}</p> }.into_any()
}
