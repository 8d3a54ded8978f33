//! Signing the review off, and the record of it.

use grantmap_review::{SignOff, Status, Step, Summary};
use leptos::{ev, prelude::*, task::spawn_local};

use super::{Open, deciding::take};
use crate::{
    estate::estate,
    reviews::reviews,
    ui::{self, Icon, words},
};

pub fn tab(open: Open) -> AnyView {
    let record = open.profile.show(|profile| record(&profile.summary));
    let content = (record, ui::afresh(open.can_change, move |can_change| can_change.then(|| form(open)).into_any()));
    view! { <section class="card signing">{content}</section> }.into_any()
}

fn record(Summary { review, tally, sign_off, is_of_this_snapshot, .. }: &Summary) -> AnyView {
    let mut facts = vec![
        ("Scope", review.scope.title()),
        ("Started", format!("by {}, {}", review.started.by, words::moment(&review.started.at))),
        (
            "Snapshot",
            format!(
                "{} {}",
                review.snapshot.name,
                review.snapshot.taken_at.as_deref().map_or("(undated)".to_owned(), words::moment)
            ),
        ),
    ];
    if *is_of_this_snapshot {
        let counts = [
            (Status::Keep, "kept"),
            (Status::Revoke, "revoked"),
            (Status::Change, "to change"),
            (Status::Conflict, "in conflict"),
            (Status::Undecided, "undecided"),
        ];
        facts.push((
            "Decisions",
            counts.map(|(status, word)| format!("{} {word}", words::number(tally.of(status)))).join(", "),
        ));
    }
    if let Some(SignOff { by, at, items, undecided, .. }) = sign_off {
        facts.push((
            "Signed off",
            format!(
                "by {by}, {}, with {} of {} items decided",
                words::moment(at),
                words::number(items.saturating_sub(*undecided)),
                words::number(*items)
            ),
        ));
    }
    let hash = sign_off.as_ref().map_or(&review.snapshot.sha256, |signed| &signed.snapshot_sha256).clone();
    view! {
        <h2>{if sign_off.is_some() { "This review is signed off and locked" } else { "This review is not signed off" }}</h2>
        <dl class="record">
            {facts.into_iter().map(|(term, value)| view! { <dt>{term}</dt><dd>{value}</dd> }).collect_view()}
            <dt>"Snapshot's SHA-256"</dt><dd class="code">{hash}</dd>
        </dl>
        <p class="muted">"Names are typed, not authenticated, and times come from each reviewer's own clock."</p>
    }
    .into_any()
}

fn form(open: Open) -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        spawn_local(async move {
            if let Some(Err(error)) = take(estate, reviews, Step::SignOff, None).await {
                estate.notices.problem("The review was not signed off", error);
            }
        });
    };
    let promise = move || match open.profile.get().map_or(0, |it| it.summary.tally.of(Status::Undecided)) {
        0 => "I understand that nothing can be changed afterwards".to_owned(),
        count => {
            format!("I understand that {} undecided for good", words::counted_as(count, ["item stays", "items stay"]))
        }
    };
    view! {
        <form class="toolbar" on:submit=submit>
            <label class="check"><input type="checkbox" required />{promise}</label>
            <button class="button primary push">{Icon::LOCK.view()}"Sign off and lock"</button>
        </form>
    }
    .into_any()
}
