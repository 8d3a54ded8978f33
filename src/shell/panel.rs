//! The panel that explains the cell named by the address's `who`, `on` and `can`, on any page.

use grantmap_engine::{Action, AnswerRow, Check, Evidence, Exposure, Goal, Outcome, Reasoning, Route, Truth, Verdict};
use grantmap_session::{Explain, Explained, Paged};
use leptos::{ev, prelude::*};

use crate::{
    address::Address,
    ask::ask,
    browser,
    pages::{graph, sensitive},
    router::router,
    ui::{self, Icon, names, verdicts, words},
};

pub fn panel() -> AnyView {
    let (who, on) = (router().param("who"), router().param("on"));
    let is_open = Memo::new(move |_| !who.read().is_empty() && !on.read().is_empty());
    ui::live(move || is_open.get().then(|| open_panel(who, on)).into_any())
}

fn open_panel(who: Memo<String>, on: Memo<String>) -> AnyView {
    let (router, action) = (router(), router().parsed("can"));
    let explained = ask(move || {
        Some(Explain { principal: who.get(), object: on.get(), action: action.get().unwrap_or(Action::Read) })
    });
    let close = move || {
        if document()
            .active_element()
            .is_some_and(|focused| focused.closest(".panel").is_ok_and(|panel| panel.is_some()))
        {
            browser::focus("main");
            browser::focus("main :is([role=grid], [role=table])");
        }
        router.go(router.address().with("who", "").with("on", "").with("can", ""));
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && !event.default_prevented() {
            close();
        }
    });
    on_cleanup(move || escape.remove());
    view! {
        <aside class="panel" aria-label="Explanation" aria-busy=move || explained.is_busy.get().to_string()>
            <header>
                {move || explained.get().map(|explained| actions(&explained))}
                <span class="push">{ui::icon_button(Icon::CLOSE, "Close the explanation", close)}</span>
            </header>
            {explained.show(content)}
        </aside>
    }
    .into_any()
}

fn actions(explained: &Explained) -> AnyView {
    let tab = |&(action, outcome): &(Action, Option<Outcome>)| {
        let href = router().address().with("can", action.keyword()).to_string();
        view! {
            <a href=href aria-current=(action == explained.action).then_some("true") title=outcome.map(verdicts::outcome_words)>
                {outcome.map(|outcome| verdicts::mark(verdicts::strongest(outcome)))}
                {words::capital(action.keyword())}
            </a>
        }
    };
    view! { <nav class="tabs" aria-label="Action">{explained.actions.iter().map(tab).collect_view()}</nav> }.into_any()
}

fn content(explained: &Explained) -> AnyView {
    let mut routes: Vec<_> = explained.own.iter().flat_map(|own| &own.routes).collect();
    // A way in must not stand below the fold, under a heading that says "cannot".
    routes.sort_by_key(|reasoning| reasoning.verdict.is_none());
    let inside = explained.inside.as_ref().map(|rows| inside(explained, rows));
    let graph = graph::access_address(Some(&explained.principal), Some(&explained.object), explained.action);
    let graph = view! { <div class="toolbar">{ui::link_button(Icon::GRAPH, "Show as a graph", graph)}</div> };
    let sections = routes
        .iter()
        .enumerate()
        .map(|(at, it)| reasoning(it, if at == 0 { &routes[1..] } else { &[] }, &explained.withheld));
    (sections.collect_view(), proposals(explained), inside, graph).into_any()
}

/// Links to the smallest change that would close the access, or open it.
fn proposals(Explained { principal, object, action, own, .. }: &Explained) -> Option<AnyView> {
    let routes = &own.as_ref().filter(|_| crate::pages::find("what-if").is_some())?.routes;
    let link = |icon, label, goal: Goal| {
        let address = Address::to("what-if").with("goal", goal.keyword()).with("action", action.keyword());
        ui::link_button(icon, label, address.with("for", &principal.name).with("to", &object.key))
    };
    let is_open = routes.iter().any(|it| Verdict::truth(it.verdict) != Truth::No);
    let is_given = routes.iter().any(|it| it.route == Route::Direct && it.verdict == Some(Verdict::Allowed));
    let remove = is_open.then(|| link(Icon::MINUS, "Remove this access", Goal::Remove));
    let give = (!is_given).then(|| link(Icon::PLUS, "Give this access", Goal::Give));
    Some(view! { <div class="toolbar">{remove}{give}</div> }.into_any())
}

/// `below` are the routes that follow, which are announced at the top.
fn reasoning(reasoning: &Reasoning, below: &[&Reasoning], withheld: &[Exposure]) -> AnyView {
    let withheld = sensitive::marks::withheld(withheld).filter(|_| reasoning.route == Route::Direct);
    let also = below.iter().filter(|other| other.verdict.is_some()).map(|other| {
        let route = verdicts::route_words(other.route).to_ascii_lowercase();
        verdicts::labelled(other.verdict, format!("Also {} {route}", verdicts::word(other.verdict)))
    });
    let route = (reasoning.route != Route::Direct).then(|| ui::badge(verdicts::route_words(reasoning.route)));
    view! {
        <section>
            <div class="toolbar">{verdicts::badge(reasoning.verdict)}{route}{also.collect_view()}</div>
            <h2 aria-live="polite">{names::phrase(&reasoning.headline)}{withheld.map(|text| view! { " "<span class="withheld">{text}</span> })}</h2>
            <ol class="chain">{reasoning.checks.iter().map(check).collect_view()}</ol>
            {reasoning.caveats.iter().cloned().map(ui::caution).collect_view()}
        </section>
    }
    .into_any()
}

fn check(check: &Check) -> AnyView {
    let (verdict, state) = match check.met {
        Truth::Yes => (Verdict::Allowed, "Met: "),
        Truth::Maybe => (Verdict::Unknown, "Unknown: "),
        Truth::No => (Verdict::Blocked, "Not met: "),
    };
    let fact =
        |fact: &Evidence| view! { <p>{names::phrase(&fact.text)}<span class="source">{fact.source.clone()}</span></p> };
    view! {
        <li>
            {verdicts::mark(Some(verdict))}
            <div class="step"><strong><span class="unseen">{state}</span>{check.label.clone()}</strong><span class="source">{check.rule.clone()}</span></div>
            {check.evidence.iter().map(fact).collect_view()}
        </li>
    }
    .into_any()
}

fn inside(explained: &Explained, rows: &Paged<AnswerRow>) -> AnyView {
    let Explained { principal, object, action, .. } = explained;
    let row = |row: &AnswerRow| {
        let name =
            row.object.name.strip_prefix(&object.name).map_or(&*row.object.name, |rest| rest.trim_start_matches('.'));
        let route = if row.route == Route::Direct { "" } else { verdicts::route_words(row.route) };
        view! {
            <li>
                {verdicts::mark(Some(row.verdict))}
                <div class="step">
                    <strong>{names::inline(names::explaining(router().address(), principal, &row.object, *action), name)}</strong>
                    <span class="source">{format!("{} {}", row.verdict, route.to_ascii_lowercase())}</span>
                </div>
                <p class="muted">{row.via.clone()}</p>
            </li>
        }
    };
    let matrix = Address::to("matrix").with("q", &principal.name).with("data", &object.name).with("tree", "2");
    let summary = match rows.total {
        0 => "Nothing that was loaded gives this access to anything inside. Each empty cell says why not.".to_owned(),
        total => format!("Answers for what is inside: {}.", words::shown_of(rows.items.len(), total)),
    };
    view! {
        <section>
            <h2>"What "{names::inline_principal(principal)}{format!(" can {action} in ")}{names::inline(names::object_address(object), &object.name)}</h2>
            <p class="muted">{summary}" "{names::inline(matrix.with("action", action.keyword()), "Show every cell")}</p>
            <ol class="chain">{rows.items.iter().map(row).collect_view()}</ol>
        </section>
    }
    .into_any()
}
