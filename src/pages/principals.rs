//! Every principal, with how much it reaches.

use grantmap_engine::Action;
use grantmap_session::{PrincipalFacts, Principals};
use leptos::prelude::*;

use crate::{
    router::router,
    ui::{self, List, names, verdicts, words},
};

pub fn page() -> AnyView {
    let (text, kind) = (router().param("q"), router().parsed("type"));
    let list = List {
        label: "Principals",
        noun: ["principal", "principals"],
        columns: &[
            ("Name", "4fr"),
            ("Also known as", "3fr"),
            ("Type", "130px"),
            ("Reads", "1fr"),
            ("Writes", "1fr"),
            ("Manages", "1fr"),
        ],
        when_empty: "No principal fits these filters.",
    };
    let tools = (ui::filter("q", "Filter principals"), ui::choice("type", "Principal type", verdicts::PRINCIPAL_TYPES));
    (
        ui::heading(
            "Principals",
            "Users, groups and service principals, with the number of objects open to each directly.",
            tools.into_any(),
        ),
        list.view(move |span| Principals { text: text.get(), kind: kind.get(), span }, cells),
    )
        .into_any()
}

fn cells(facts: &PrincipalFacts) -> Vec<AnyView> {
    let count = |wanted| {
        let tally = facts.reach.iter().find(|(action, _)| *action == wanted).map_or_default(|(_, tally)| *tally);
        let [allowed, unknown] = [tally.allowed, tally.unknown].map(u64::from);
        match (allowed, unknown) {
            (0, 0) => ui::muted("0"),
            (_, 0) => ui::text(words::number(allowed)),
            _ => ui::text(format!("{} to {}", words::number(allowed), words::number(allowed + unknown))),
        }
    };
    vec![
        (names::principal(&facts.principal), facts.account_admin.then(|| ui::badge("account admin"))).into_any(),
        ui::muted(names::principal_labels(&facts.principal)[1]),
        ui::muted(words::sentence(facts.principal.kind.keyword())),
        count(Action::Read),
        count(Action::Write),
        count(Action::Manage),
    ]
}
