//! The ways to remove or give the access that the address names. The best is tried at once.

use grantmap_engine::{Action, Goal, Proposal};
use grantmap_session::{Propose, Proposed};
use leptos::prelude::*;

use crate::{
    ask::ask,
    router::router,
    ui::{self, names, words},
};

pub fn proposals() -> AnyView {
    let router = router();
    let (goal, principal, object) = (router.parsed("goal"), router.param("for"), router.param("to"));
    let action = router.parsed("action");
    let proposed = ask(move || {
        Some(Propose {
            goal: goal.get()?,
            principal: principal.get(),
            object: object.get(),
            action: action.get().unwrap_or(Action::Read),
        })
    });
    let sql = router.param("sql");
    Effect::new(move || {
        let best = proposed.get().filter(|_| !proposed.is_busy.get()).and_then(|it| it.proposals.first().cloned());
        if let Some(best) = best.filter(|_| sql.read_untracked().is_empty()) {
            router.amend("sql", best.script.sql.trim());
        }
    });
    view! { <section class="proposals" aria-label="Proposals" aria-busy=move || proposed.is_busy.get().to_string()>{proposed.show(move |it| choices(it, sql))}</section> }
        .into_any()
}

fn choices(Proposed { goal, principal, object, action, proposals }: &Proposed, sql: Memo<String>) -> AnyView {
    let (before, after) = match goal {
        Goal::Remove => ("To stop ", format!(" being able to {action} ")),
        Goal::Give => ("To let ", format!(" {action} ")),
    };
    let none = "There is no change to propose: either it is so already, or an input that would decide it is missing.";
    let obstacles = proposals.iter().find(|it| it.script.sql.trim() == *sql.read()).map(|it| it.remaining.clone());
    let obstacles = obstacles
        .into_iter()
        .flatten()
        .map(|text| ui::caution(format!("After the steps that can be tried here: {text}")));
    view! {
        <h2>{before}{names::inline_principal(principal)}{after}{names::inline(names::object_address(object), &object.name)}</h2>
        {proposals.is_empty().then(|| ui::caution(none.to_owned()))}
        <ul>{proposals.iter().map(|proposal| choice(proposal, sql)).collect_view()}</ul>
        {obstacles.collect_view()}
    }
    .into_any()
}

fn choice(proposal: &Proposal, sql: Memo<String>) -> AnyView {
    let own = proposal.script.sql.trim();
    let href = router().address().with("sql", own).with("cause", "").to_string();
    let step = |change: &grantmap_engine::Change| {
        view! { <span>{change.to_string()}" "{change.is_manual().then(|| ui::badge("by hand"))}</span> }
    };
    let others = match proposal.others {
        0 => "Nobody else is affected".to_owned(),
        count => words::counted_as(count, ["other principal is affected", "other principals are affected"]),
    };
    let answers = words::counted_as(proposal.impact.rows(), ["answer changes", "answers change"]);
    view! {
        <li>
            <a class="card" href=href aria-current=(*sql.read() == own).then_some("true")>
                {proposal.changes.iter().map(step).collect_view()}
                <span class="muted">{format!("{others} · {answers}")}</span>
            </a>
        </li>
    }
    .into_any()
}
