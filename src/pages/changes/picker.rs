//! A form that writes one statement, for those who would rather not type SQL.

use grantmap_engine::PrincipalRef;
use grantmap_session::{Compose, ObjectLine, Objects, Span, SuggestPrincipals, Verb};
use leptos::{ev, prelude::*, task::spawn_local};

use crate::{
    ask::ask,
    estate::estate,
    ui::{self, Icon},
};

const VERBS: [(Verb, &str); 5] = [
    (Verb::Grant, "Grant to"),
    (Verb::Revoke, "Revoke from"),
    (Verb::Join, "Add to a group"),
    (Verb::Leave, "Remove from a group"),
    (Verb::Own, "Make owner"),
];
const PRIVILEGES: [&str; 10] = [
    "SELECT",
    "MODIFY",
    "USE SCHEMA",
    "USE CATALOG",
    "USAGE",
    "EXECUTE",
    "READ VOLUME",
    "WRITE VOLUME",
    "MANAGE",
    "ALL PRIVILEGES",
];

pub fn picker(add: impl Fn(String) + Copy + 'static) -> AnyView {
    let (estate, verb) = (estate(), RwSignal::new(Verb::Grant));
    let [principal, privilege, target] = ["", PRIVILEGES[0], ""].map(|text| RwSignal::new(text.to_owned()));
    let is_about_group = move || matches!(verb.get(), Verb::Join | Verb::Leave);
    let people = ask(move || Some(SuggestPrincipals { text: principal.get() }));
    let groups = ask(move || is_about_group().then(|| SuggestPrincipals { text: target.get() }));
    let span = Span { first: 0, count: 12 };
    let objects = ask(move || (!is_about_group()).then(|| Objects { text: target.get(), within: None, span }));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let request =
            Compose { verb: verb.get(), principal: principal.get(), privilege: privilege.get(), target: target.get() };
        spawn_local(async move {
            match estate.ask_once(&request).await {
                Ok(statement) => add(statement),
                Err(failure) => estate.notices.problem("The change was not added", failure),
            }
        });
    };
    let choose = move |event| {
        let words = event_target_value(&event);
        VERBS.iter().filter(|it| it.1 == words).for_each(|it| verb.set(it.0));
    };
    let option = |value: &str| view! { <option value=value.to_owned()>{value.to_owned()}</option> }.into_any();
    let names = move |all: &[PrincipalRef]| all.iter().map(|it| option(&it.name)).collect_view().into_any();
    let keys = move |all: &[ObjectLine]| all.iter().map(|it| option(&it.object.key)).collect_view().into_any();
    let target_label = move || if is_about_group() { "Group" } else { "Catalog, schema or table" };
    view! {
        <form class="toolbar" aria-label="Pick a change" on:submit=submit>
            <select aria-label="Change to make" on:change=choose>{VERBS.map(|(_, words)| option(words))}</select>
            <input class="field" required list="picked-principal" aria-label="Principal" placeholder="User or group" spellcheck="false" on:input=move |event| principal.set(event_target_value(&event)) />
            <select aria-label="Privilege" hidden=move || !matches!(verb.get(), Verb::Grant | Verb::Revoke) on:change=move |event| privilege.set(event_target_value(&event))>
                {PRIVILEGES.map(option)}
            </select>
            <input class="field" required list="picked-target" aria-label=target_label placeholder=target_label spellcheck="false" on:input=move |event| target.set(event_target_value(&event)) />
            <datalist id="picked-principal">{ui::live(move || people.get().map(|all| names(&all)).into_any())}</datalist>
            <datalist id="picked-target">
                {ui::live(move || groups.get().map(|all| names(&all)).or_else(|| objects.get().map(|all| keys(&all.items))).into_any())}
            </datalist>
            <button class="button">{Icon::PLUS.view()}"Add and try"</button>
        </form>
    }
    .into_any()
}
