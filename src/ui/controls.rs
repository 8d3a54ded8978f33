//! Controls whose state is a parameter of the address, so that Back and reload keep it.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::Icon;
use crate::{
    address::Address,
    browser::files::{self, Given},
    router::router,
};

pub fn filter(key: &'static str, label: &'static str) -> AnyView {
    let router = router();
    let value = router.param(key);
    let on_input = move |event| router.amend(key, &event_target_value(&event));
    view! { <input class="field" type="search" aria-label=label placeholder=label spellcheck="false" prop:value=value on:input=on_input /> }
        .into_any()
}

/// `options` are values with their words; the empty value is the default. Only the parameter's first line counts.
pub fn choice(key: &'static str, label: &'static str, options: &'static [(&'static str, &'static str)]) -> AnyView {
    let router = router();
    let chosen = router.param(key);
    let option = move |&(value, words): &(&'static str, &'static str)| {
        view! { <option value=value prop:selected=move || chosen.read().split('\n').next() == Some(value)>{words}</option> }
    };
    let on_change = move |event| router.set(key, &event_target_value(&event));
    view! { <select aria-label=label title=label on:change=on_change>{options.iter().map(option).collect_view()}</select> }.into_any()
}

/// The parameter is `1` when it is on.
pub fn switch(key: &'static str, label: &'static str) -> AnyView {
    let router = router();
    let value = router.param(key);
    let on_change = move |event| router.set(key, if event_target_checked(&event) { "1" } else { "" });
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=move || !value.read().is_empty() on:change=on_change />
            {label}
        </label>
    }
    .into_any()
}

/// Links that set the parameter `tab`; the empty value is the default. Each tab starts with no text filter.
pub fn tabs(tabs: Vec<(&'static str, &'static str)>) -> AnyView {
    let router = router();
    let chosen = router.param("tab");
    let tab = move |(value, words): (&'static str, &'static str)| {
        let href = move || router.address().with("tab", value).with("q", "").to_string();
        view! { <a href=href aria-current=move || (*chosen.read() == value).then_some("true")>{words}</a> }
    };
    view! { <nav class="tabs" aria-label="Sections">{tabs.into_iter().map(tab).collect_view()}</nav> }.into_any()
}

pub fn button(icon: Icon, label: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    let on_click: Box<dyn Fn()> = Box::new(on_click);
    view! { <button type="button" class="button" on:click=move |_| on_click()>{icon.view()}{label}</button> }.into_any()
}

/// A real file input, dressed as a button. `accept` lists file endings, and may be empty.
pub fn file_picker(
    icon: Icon,
    label: &'static str,
    accept: &'static str,
    on_pick: impl Fn(Vec<Given>) + 'static,
) -> AnyView {
    picker(icon, label, Some(accept), Box::new(on_pick))
}

pub fn folder_picker(label: &'static str, on_pick: impl Fn(Vec<Given>) + 'static) -> AnyView {
    picker(Icon::FOLDER, label, None, Box::new(on_pick))
}

fn picker(icon: Icon, label: &'static str, accept: Option<&'static str>, on_pick: Box<dyn Fn(Vec<Given>)>) -> AnyView {
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let given = files::listed(input.files());
        input.set_value("");
        if !given.is_empty() {
            on_pick(given);
        }
    };
    view! {
        <label class="button">
            {icon.view()}
            {label}
            <input class="unseen" type="file" multiple accept=accept prop:webkitdirectory=accept.is_none() on:change=on_change />
        </label>
    }
    .into_any()
}

pub fn link_button(icon: Icon, label: &'static str, address: Address) -> AnyView {
    view! { <a class="button" href=address.to_string()>{icon.view()}{label}</a> }.into_any()
}

pub fn icon_button(icon: Icon, label: impl Into<String>, on_click: impl Fn() + 'static) -> AnyView {
    let (label, on_click): (String, Box<dyn Fn()>) = (label.into(), Box::new(on_click));
    view! {
        <button type="button" class="button quiet" aria-label=label.clone() title=label on:click=move |_| on_click()>{icon.view()}</button>
    }
    .into_any()
}

/// Links that step the parameter `first` through a list, if it is longer than what is shown.
pub fn pager<T>(shown: &grantmap_session::Paged<T>, rows: usize) -> AnyView {
    let (router, end) = (router(), shown.first + shown.items.len());
    let step = |label, first: usize| view! { <a class="button" href=router.address().with("first", &first.to_string()).to_string()>{label}</a> };
    let links = (shown.items.len() < shown.total).then(|| {
        view! {
            <p class="toolbar">
                {format!("{} to {end} of {}", shown.first + 1, shown.total)}
                {(shown.first > 0).then(|| step("Previous", shown.first.saturating_sub(rows)))}
                {(end < shown.total).then(|| step("Next", end))}
            </p>
        }
    });
    links.into_any()
}
