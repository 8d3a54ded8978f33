//! Starting a review, or opening one again.

use grantmap_review::{AssignBy, Review};
use grantmap_session::{DemoReview, StartReview};
use leptos::{ev, prelude::*, task::spawn_local};

use super::reviewer_field;
use crate::{
    browser::clock,
    estate::estate,
    reviews::reviews,
    ui::{self, Icon, words},
};

pub fn page() -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let heading =
        |actions| ui::heading("Review", "Decide what stays, sign it off, and show that the rest has gone.", actions);
    if estate.is_read_only() {
        return (heading(().into_any()), ui::empty("This evidence pack holds no review.")).into_any();
    }
    reviews.refresh();
    let open_demo = move || {
        spawn_local(async move {
            match estate.ask_once(&DemoReview).await {
                Ok(text) => reviews.import_texts(vec![("The demo's review".to_owned(), text)]).await,
                Err(failure) => estate.notices.problem("The demo's review was not opened", failure),
            }
        });
    };
    let demo = estate
        .loaded()
        .filter(|it| it.is_demo)
        .map(|_| ui::button(Icon::CHANGES, "Open last quarter's review", open_demo));
    let actions =
        (demo, ui::file_picker(Icon::UPLOAD, "Open review files", ".json", move |files| reviews.import(files)));
    let stored = ui::live(move || match reviews.headings() {
        // Their names and authors come from storage, not from the reworded facts.
        _ if estate.has_pseudonyms() => ui::empty("Turn pseudonyms off to open a review."),
        all if all.is_empty() => ui::empty("None yet. Each decision is stored here as it is made."),
        all => view! { <ul class="questions">{all.into_iter().map(stored).collect_view()}</ul> }.into_any(),
    });
    let new = if estate.has_pseudonyms() { ui::empty("Turn pseudonyms off to start a review.") } else { form() };
    view! {
        {heading(actions.into_any())}
        <div class="pair starting">{ui::card("Start a review", "", new)}{ui::card("In this browser", "", stored)}</div>
    }
    .into_any()
}

fn stored(review: Review) -> AnyView {
    let (reviews, id, is_asking) = (reviews(), StoredValue::new(review.started.id), RwSignal::new(false));
    let buttons = ui::live(move || match is_asking.get() {
        false => (
            ui::button(Icon::FILE, "Open", move || reviews.open.set(Some(id.get_value()))),
            ui::button(Icon::CLOSE, "Forget…", move || is_asking.set(true)),
        )
            .into_any(),
        true => (
            ui::button(Icon::WARNING, "Delete its decisions", move || reviews.forget(id.get_value())),
            ui::button(Icon::CLOSE, "Cancel", move || is_asking.set(false)),
        )
            .into_any(),
    });
    let facts = format!("Of {}. Started by {}, {}", review.scope, review.started.by, words::moment(&review.started.at));
    view! { <li><div><strong>{review.name}</strong><span class="source">{facts}</span></div><span class="toolbar">{buttons}</span></li> }.into_any()
}

fn form() -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let (name, scope) = (RwSignal::new(format!("Access review {}", clock::today())), ui::ScopeField::default());
    let (assign_by, is_starting) = (RwSignal::new(AssignBy::Owner), RwSignal::new(false));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let request = StartReview {
            name: name.get(),
            scope: scope.chosen(),
            assign_by: assign_by.get(),
            stamp: reviews.stamp(),
            staffing: reviews.staffing(),
        };
        is_starting.set(true);
        spawn_local(async move {
            match estate.ask_once(&request).await {
                Ok(file) => reviews.open.set(reviews.keep(&file)),
                Err(failure) => {
                    estate.notices.problem("The review was not started", words::capital(&failure.to_string()))
                }
            }
            is_starting.try_set(false);
        });
    };
    view! {
        <form class="mapping form" on:submit=submit>
            <label>"Name"<input class="field" required prop:value=name on:input=move |event| name.set(event_target_value(&event)) /></label>
            <label>"Started by"{reviewer_field()}</label>
            {scope.view()}
            <label>
                "Reviewers"
                <select on:change=move |event| assign_by.set(event_target_value(&event).parse().unwrap_or(AssignBy::Owner))>
                    <option value="owner">"The object's owner"</option>
                    <option value="manager">"The person's manager, from the HR roster"</option>
                    <option value="hand">"Assigned by hand"</option>
                </select>
            </label>
            <span></span>
            <span><button class="button primary" disabled=is_starting>{move || if is_starting.get() { "Listing the items…" } else { "Start the review" }}</button></span>
        </form>
    }
    .into_any()
}
