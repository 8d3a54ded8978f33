//! The frame around every page.

mod intake;
mod mapping;
mod messages;
mod panel;
mod rehearsal;
mod rejection;
mod search;
mod top_bar;
mod welcome;

use leptos::prelude::*;

use crate::{
    address::Address,
    browser,
    connection::Connection,
    estate::Estate,
    packs,
    pages::{self, Page},
    present::Presenting,
    reviews::Reviews,
    router::{Router, router},
    ui,
};

pub fn app() -> AnyView {
    let router = Router::install();
    let estate = Estate::install(router);
    browser::console::install(estate);
    pages::sensitive::settings::install();
    Connection::install(router, estate);
    packs::open_embedded(estate, Reviews::install(estate));
    packs::Checking::install(estate);
    let presenting = Presenting::install(estate, router);
    keep_demo_in_address(router, estate);
    rehearsal::start_when_idle(estate);

    let is_loaded = Memo::new(move |_| estate.loaded().is_some());
    let needs_no_estate = Memo::new(move |_| matches!(&*router.address().page, "connect" | "evidence"));
    let until_loaded = move || match is_loaded.get() {
        true => ().into_any(),
        false if estate.is_read_only() => {
            view! { <main tabindex="-1">{ui::empty("Opening the evidence pack…")}</main> }.into_any()
        }
        false if needs_no_estate.get() => current_page(true.into()),
        false => welcome::welcome(),
    };
    let frame = move |is_there: bool| is_there.then(|| (side_bar(), current_page(is_loaded.into()))).into_any();
    view! {
        <div class="app" class:unloaded=move || !is_loaded.get() class:presenting=presenting.is_on class:switching=presenting.pseudonyms.is_switching>
            {top_bar::top_bar(is_loaded)}
            {until_loaded}
            {ui::afresh(has_frame(is_loaded), frame)}
            {move || is_loaded.get().then(panel::panel)}
            {move || presenting.is_on.get().then(|| presenting.bar())}
        </div>
        {presenting.dialog()}
        {messages::messages()}
        {rejection::rejection()}
        {(!estate.is_read_only()).then(intake::anywhere)}
    }
    .into_any()
}

/// The empty matrix waits unseen behind the first screen, so that a load leaves only the cells to draw.
fn has_frame(is_loaded: Memo<bool>) -> Memo<bool> {
    let (page, is_idle) = (router().page(), RwSignal::new(false));
    // It is gone for a moment after an estate is closed, and that estate's cells with it.
    Effect::new(move || match is_loaded.get() {
        true => is_idle.set(false),
        false => browser::after_paint(move || is_idle.set(!is_loaded.get_untracked())),
    });
    Memo::new(move |_| is_loaded.get() || (is_idle.get() && page.read().is_empty()))
}

/// An address with `demo` in it opens the demo, so that reloading and sharing work there.
fn keep_demo_in_address(router: Router, estate: Estate) {
    Effect::new(move || {
        let address = router.address();
        let is_named = !address.get("demo").is_empty() && !estate.is_read_only();
        match estate.loaded() {
            None if is_named && estate.progress.get_untracked().is_none() => estate.open_demo(),
            Some(loaded) if loaded.is_demo != is_named => router.amend("demo", if loaded.is_demo { "1" } else { "" }),
            _ => (),
        }
    });
}

fn side_bar() -> AnyView {
    let current = router().page();
    let link = move |page: &'static Page| {
        let is_current = move || pages::find(&current.read()).is_some_and(|shown| shown.section() == page.slug);
        Some(view! {
            <a href=Address::to(page.slug).to_string() title=page.title aria-current=move || is_current().then_some("page")>
                {page.icon()?.view()}
                <span>{page.title}</span>
            </a>
        })
    };
    view! { <nav class="side" aria-label="Pages">{pages::offered().filter_map(link).collect_view()}</nav> }.into_any()
}

fn current_page(is_shown: Signal<bool>) -> AnyView {
    let router = router();
    // Another `name` is another subject: it starts afresh, and never shows the last one's rows under its heading.
    let subject = Memo::new(move |_| {
        let address = router.address();
        (if is_shown.get() { address.page.clone() } else { "matrix".to_owned() }, address.get("name").to_owned())
    });
    Effect::new(move || {
        let (true, (slug, name)) = (is_shown.get(), subject.get()) else { return };
        let title = if name.is_empty() { pages::find(&slug).map_or("Not found", |page| page.title) } else { &name };
        document().set_title(&format!("{title} · Grantmap"));
        request_animation_frame(|| {
            if document().active_element().is_none_or(|focused| focused.tag_name() == "BODY") {
                browser::focus("main");
            }
        });
    });
    let page = |(slug, _): (String, String)| pages::find(&slug).map_or_else(not_found, |page| (page.view)());
    view! { <main tabindex="0">{ui::afresh(subject, page)}</main> }.into_any()
}

fn not_found() -> AnyView {
    view! { <h1>"There is no such page"</h1> }.into_any()
}
