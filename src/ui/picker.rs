//! Fields that put a principal's or an object's name in the address, with suggestions.

use grantmap_session::{Objects, Span, SuggestPrincipals};
use leptos::prelude::*;

use crate::{ask::ask, router::router};

pub fn principal_picker(key: &'static str, label: &'static str, resets: &'static [&'static str]) -> AnyView {
    let typed = RwSignal::new(None);
    let found = ask(move || Some(SuggestPrincipals { text: typed.get()? }));
    let names = move || Some(found.get()?.iter().map(|it| [it.name.clone(), it.display_name.clone()]).collect());
    picker(key, label, resets, typed, Box::new(names))
}

pub fn object_picker(key: &'static str, label: &'static str, resets: &'static [&'static str]) -> AnyView {
    let typed = RwSignal::new(None);
    let found = ask(move || Some(Objects { text: typed.get()?, within: None, span: Span { first: 0, count: 12 } }));
    let names =
        move || Some(found.get()?.items.iter().map(|it| [it.object.key.clone(), it.object.noun.clone()]).collect());
    picker(key, label, resets, typed, Box::new(names))
}

/// `resets` are the parameters that mean nothing once this one has changed.
fn picker(
    key: &'static str,
    label: &'static str,
    resets: &'static [&'static str],
    typed: RwSignal<Option<String>>,
    suggestions: Box<dyn Fn() -> Option<Vec<[String; 2]>> + Send + Sync>,
) -> AnyView {
    let (router, list) = (router(), format!("{key}-suggestions"));
    let choose = move |name: String| {
        let address = router.address();
        if address.get(key) != name.trim() {
            router.go(resets.iter().fold(address.with(key, name.trim()), |address, other| address.with(other, "")));
        }
    };
    let on_input = move |event| {
        let text = event_target_value(&event);
        if text.is_empty() {
            choose(String::new());
        }
        typed.set(Some(text));
    };
    let option = |[name, remark]: [String; 2]| view! { <option value=name>{remark}</option> };
    view! {
        <input
            class="field"
            type="search"
            list=list.clone()
            aria-label=label
            placeholder=label
            spellcheck="false"
            autocomplete="off"
            prop:value=router.param(key)
            on:input=on_input
            on:change=move |event| choose(event_target_value(&event))
        />
        <datalist id=list>{move || suggestions().map(|all| all.into_iter().map(option).collect_view())}</datalist>
    }
    .into_any()
}
