//! The one search box: a combobox over principals, objects, columns and comments.

use grantmap_engine::{Found, Hit};
use grantmap_session::Search;
use leptos::{ev, prelude::*};

use crate::{
    address::Address,
    ask::ask,
    browser,
    router::router,
    ui::{self, Icon, names},
};

fn address_of(hit: &Hit) -> Address {
    match &hit.found {
        Found::Principal(principal) => names::principal_address(principal),
        Found::Object(object) => names::object_address(object),
        Found::Column(column) => names::column_address(column),
    }
}

fn summary(hit: &Hit) -> AnyView {
    let (icon, name, context, kind) = match &hit.found {
        Found::Principal(principal) => {
            let [name, other] = names::principal_labels(principal);
            (names::principal_icon(principal), name, other, principal.kind.keyword().replace('_', " "))
        }
        Found::Object(object) => (names::object_icon(object), &*object.name, "", object.noun.clone()),
        Found::Column(column) => (Icon::COLUMNS, &*column.name, &*column.table.name, "column".to_owned()),
    };
    let context = hit.comment.as_ref().map_or(context.to_owned(), |comment| format!("{context} “{comment}”"));
    (icon.view(), ui::text(name), ui::muted(context), ui::badge(kind)).into_any()
}

pub fn search_box() -> AnyView {
    let router = router();
    let (text, has_focus, active) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(0_usize));
    let hits = ask(move || has_focus.get().then(|| Search { text: text.get() }));
    let count = move || hits.get().map_or(0, |hits| hits.len());
    let is_open = move || has_focus.get() && !text.read().trim().is_empty();
    let open = move |at: usize| {
        if let Some(address) = hits.get().and_then(|hits| hits.get(at).map(address_of)) {
            text.set(String::new());
            router.go(address);
            browser::focus("main");
        }
    };
    // Enter may come before the hits for what was just typed.
    let is_entered = RwSignal::new(false);
    Effect::new(move || {
        if is_entered.get() && !hits.is_busy.get() {
            is_entered.set(false);
            untrack(|| open(active.get()));
        }
    });
    let shortcut = window_event_listener(ev::keydown, |event| {
        if (event.ctrl_key() || event.meta_key()) && event.key() == "k" {
            event.prevent_default();
            browser::focus("#search");
        }
    });
    on_cleanup(move || shortcut.remove());

    let on_key = move |event: ev::KeyboardEvent| {
        let count = count().max(1);
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => active.update(|at| *at = (*at + 1) % count),
            "ArrowUp" => active.update(|at| *at = (*at + count - 1) % count),
            "Enter" => is_entered.set(true),
            "Escape" if is_open() => text.set(String::new()),
            "Escape" => browser::focus("main"),
            _ => return,
        }
        event.prevent_default();
    };
    let on_input = move |event| {
        active.set(0);
        text.set(event_target_value(&event));
    };
    let option = move |(at, hit): (usize, &Hit)| {
        let is_active = move || (active.get() == at).to_string();
        view! { <div role="option" id=format!("hit-{at}") aria-selected=is_active on:click=move |_| open(at)>{summary(hit)}</div> }
    };
    let nothing =
        move || if hits.is_busy.get() { "Searching…" } else { "Nothing that is loaded has such a name or comment." };
    view! {
        <div class="search" role="search">
            {Icon::SEARCH.view()}
            <input
                id="search"
                class="field"
                role="combobox"
                aria-label="Search"
                aria-controls="hits"
                aria-autocomplete="list"
                aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || (is_open() && count() > 0).then(|| format!("hit-{}", active.get()))
                placeholder="Search people, tables and columns"
                autocomplete="off"
                spellcheck="false"
                prop:value=text
                on:input=on_input
                on:keydown=on_key
                on:focus=move |_| has_focus.set(true)
                on:blur=move |_| _ = has_focus.try_set(false)
            />
            <kbd aria-hidden="true">"Ctrl K"</kbd>
            <div class="results" hidden=move || !is_open() on:mousedown=|event| event.prevent_default()>
                <div id="hits" role="listbox" aria-label="Results" aria-busy=move || hits.is_busy.get().to_string() hidden=move || count() == 0>
                    {move || hits.get().map(|hits| hits.iter().enumerate().map(option).collect_view())}
                </div>
                {move || (count() == 0).then(|| view! { <p class="empty" role="status">{nothing}</p> })}
            </div>
        </div>
    }
    .into_any()
}
