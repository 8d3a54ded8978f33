//! Verdicts and routes, as shapes and words, and the choices that filter by them.

use grantmap_engine::{Outcome, Route, Verdict};
use leptos::prelude::*;

use super::words;

type Choices = &'static [(&'static str, &'static str)];

pub const VERDICTS: Choices =
    &[("", "Any verdict"), ("allowed", "Allowed"), ("blocked", "Blocked"), ("unknown", "Unknown")];
pub const ROUTES: Choices = &[
    ("", "Any route"),
    ("direct", "Direct"),
    ("view", "Through a view"),
    ("storage", "Through storage"),
    ("share", "Through a share"),
    ("escalation", "By escalation"),
];
pub const PRINCIPAL_TYPES: Choices = &[
    ("", "All principals"),
    ("user", "Users"),
    ("group", "Groups"),
    ("service_principal", "Service principals"),
    ("recipient", "Recipients"),
    ("unresolved", "Unresolved"),
];

/// The CSS class that gives a verdict its colour and shape.
pub fn tone(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("none", Verdict::keyword)
}

pub fn word(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("no access", Verdict::keyword)
}

pub fn route_words(route: Route) -> &'static str {
    ROUTES.iter().find(|(keyword, _)| *keyword == route.keyword()).map_or(route.keyword(), |(_, words)| words)
}

pub fn strongest(outcome: Outcome) -> Option<Verdict> {
    outcome.routes().map(|(_, verdict)| verdict).max()
}

/// `blocked, allowed through a view`
pub fn outcome_words(outcome: Outcome) -> String {
    let each = outcome.routes().map(|(route, verdict)| match route {
        Route::Direct => verdict.keyword().to_owned(),
        _ => format!("{verdict} {}", route_words(route).to_ascii_lowercase()),
    });
    if outcome.is_none() { word(None).to_owned() } else { each.collect::<Vec<_>>().join(", ") }
}

pub fn mark(verdict: Option<Verdict>) -> AnyView {
    view! { <span class=format!("mark {}", tone(verdict))></span> }.into_any()
}

pub fn badge(verdict: Option<Verdict>) -> AnyView {
    labelled(verdict, words::capital(word(verdict)))
}

pub fn labelled(verdict: Option<Verdict>, text: String) -> AnyView {
    view! { <span class=format!("badge {}", tone(verdict))><span class="mark"></span>{text}</span> }.into_any()
}
