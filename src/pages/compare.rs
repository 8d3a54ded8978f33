//! Where two principals differ.

use grantmap_engine::{Difference, PrincipalRef};
use grantmap_session::{Compare, Compared, Differences, Paged, SuggestPrincipals};
use leptos::{ev, prelude::*};

use crate::{
    ask::ask,
    router::router,
    ui::{self, List, names, verdicts, words},
};

pub fn compare(name: StoredValue<String>) -> AnyView {
    let (router, other) = (router(), router().param("with"));
    let typed = RwSignal::new(other.get_untracked());
    let suggestions = ask(move || Some(SuggestPrincipals { text: typed.get() }));
    let option = |it: &PrincipalRef| view! { <option value=it.name.clone()>{it.display_name.clone()}</option> };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        router.set("with", typed.read().trim());
    };
    let result = move |other: String| match other.is_empty() {
        true => ui::empty("Name another user or group to see where the two differ."),
        false => result(StoredValue::new([name.get_value(), other])),
    };
    view! {
        <form class="toolbar" on:submit=submit>
            <input class="field" list="others" aria-label="Compare with" placeholder="Compare with" prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) />
            <datalist id="others">{move || suggestions.get().map(|all| all.iter().map(option).collect_view())}</datalist>
            <button class="button">"Compare"</button>
        </form>
        {ui::afresh(other, result)}
    }
    .into_any()
}

fn result(pair: StoredValue<[String; 2]>) -> AnyView {
    let (router, compared) = (router(), ask(move || Some(Compare { names: pair.get_value() })));
    let cells = move |difference: &Difference| {
        let side = |at: usize| {
            let Some(compared) = compared.get() else { return ().into_any() };
            let outcome = difference.outcomes[at];
            let why = names::explaining(router.address(), &compared.sides[at].0, &difference.object, difference.action);
            let badge =
                verdicts::labelled(verdicts::strongest(outcome), words::capital(&verdicts::outcome_words(outcome)));
            view! { <a class="clip" href=why.to_string()>{badge}</a> }.into_any()
        };
        vec![names::object(&difference.object), ui::text(words::capital(difference.action.keyword())), side(0), side(1)]
    };
    let list = ui::afresh(Memo::new(move |_| compared.get().is_some()), move |is_known| {
        let list = List {
            label: "Differences",
            noun: ["difference", "differences"],
            columns: &[("Object", "3fr"), ("Action", "70px"), ("This principal", "2fr"), ("The other", "2fr")],
            when_empty: "The two have the same access.",
        };
        is_known.then(|| list.view(move |span| Differences { names: pair.get_value(), span }, cells)).into_any()
    });
    (compared.show(summary), list).into_any()
}

fn summary(compared: &Compared) -> AnyView {
    let side = |(principal, groups): &(PrincipalRef, Paged<PrincipalRef>)| {
        let rest = match groups.total - groups.items.len() {
            _ if groups.total == 0 => "no group".to_owned(),
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        view! { <p>"Only "{names::inline_principal(principal)}" is in: "{names::joined(&groups.items, ", ")}{rest}</p> }
    };
    let alike = format!("{} the same for both.", words::counted_as(compared.alike, ["answer is", "answers are"]));
    view! { <div>{compared.sides.iter().map(side).collect_view()}<p class="muted">{alike}</p></div> }.into_any()
}
