//! Choosing what goes into a pack, and downloading it.

use grantmap_pack::Statement;
use grantmap_session::{Changes, MakePack, ManifestHash, file_stem, wire};
use leptos::{ev, prelude::*, task::spawn_local};

use crate::{
    ask::ask,
    browser::{self, clock, files, site},
    estate::{Estate, estate},
    packs::ZIP_ENDING,
    reviews::reviews,
    ui::{self, Icon, ScopeField, words},
};

/// Gives the manifest's hash.
async fn download(estate: Estate, order: MakePack) -> Result<String, String> {
    let name =
        untrack(|| estate.loaded()).map(|loaded| loaded.name.clone()).filter(|_| !order.pseudonyms).unwrap_or_default();
    let site = site::files().await.map_err(|error| browser::describe(&error))?;
    let zip = estate.ask_with(wire::PACK, &serde_json::to_string(&order).unwrap_or_default(), &site).await;
    let naming = if order.pseudonyms || untrack(|| estate.has_pseudonyms()) { "-pseudonyms" } else { "" };
    let file =
        files::named(&(file_stem(&name, "access") + naming + ZIP_ENDING), &zip.map_err(|failure| failure.to_string())?);
    file.and_then(|file| files::download(&file)).map_err(|error| browser::describe(&error))?;
    estate.ask_once(&ManifestHash).await.map_err(|failure| failure.to_string())
}

pub fn card(statement: RwSignal<Statement>) -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    // A stored review's scope has real names in it.
    let reviewed = untrack(|| reviews.heading().filter(|_| !estate.has_pseudonyms()));
    let scope = ScopeField::of(reviewed.map_or_default(|review| review.scope.0));
    let (pseudonyms, is_making, hash) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(None));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let order = MakePack {
            scope: scope.chosen(),
            policy: estate.checking().policy,
            date_order: reviews.date_order.get(),
            pseudonyms: pseudonyms.get(),
            statement: statement.get(),
            made_at: clock::now(),
        };
        is_making.set(true);
        hash.set(None);
        estate.notices.clear();
        spawn_local(async move {
            match download(estate, order).await {
                Ok(made) => _ = hash.try_set(Some(made)),
                Err(cause) => estate.notices.problem("The pack was not made", words::capital(&cause)),
            }
            browser::mark("packed");
            is_making.try_set(false);
        });
    };
    let stated = move |label: &'static str, kind: &'static str, field: fn(&mut Statement) -> &mut String| {
        let on_change = move |event| statement.update(|statement| *field(statement) = event_target_value(&event));
        view! { <label>{label}<input class="field" type=kind placeholder="If the inputs do not say" on:change=on_change /></label> }
    };
    let kept = move || {
        hash.get().map(|hash| {
            view! {
                <div class="callout allowed" role="status">
                    {Icon::CHECK.view()}
                    <div>"Downloaded. Keep this hash of its manifest somewhere else:"<span class="hash">{hash}</span></div>
                </div>
            }
        })
    };
    let form = view! {
        <form class="mapping form" on:submit=submit>
            {scope.view()}
            {stated("Collected by", "text", |it| &mut it.collected_by)}
            {stated("With the rights of", "text", |it| &mut it.rights)}
            {stated("Collected at (UTC)", "datetime-local", |it| &mut it.collected_at)}
            <span>"Includes"</span>
            <span class="muted">{contents()}</span>
            <span></span>
            <div class="toolbar">
                <button class="button primary" disabled=is_making>
                    {Icon::DOWNLOAD.view()}{move || if is_making.get() { "Making the pack…" } else { "Download the pack" }}
                </button>
                <span class="check" hidden=move || estate.has_pseudonyms()>
                    <input id="pack-pseudonyms" type="checkbox" on:change=move |event| pseudonyms.set(event_target_checked(&event)) />
                    <label for="pack-pseudonyms">"Replace people's names"</label>
                </span>
            </div>
        </form>
        <div class="remarks">{kept}</div>
    };
    ui::card("Make a pack", "This app read-only, a workbook and a printable report", form.into_any())
}

/// What else is open, and so goes in.
fn contents() -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let changed = ask(move || Some(Changes { attempt: estate.earlier.attempt.get() }));
    ui::live(move || {
        let has_policy = estate.checking().policy != Default::default();
        let parts = [
            ("#/review", reviews.open.get().is_some(), ["the open review", "no review"]),
            (
                "#/changes",
                changed.get().is_some_and(|it| it.is_some()),
                ["the earlier snapshot", "no earlier snapshot"],
            ),
            ("#/leavers", estate.loaded().is_some_and(|it| it.has_roster), ["the HR roster", "no HR roster"]),
            ("#/findings", has_policy, ["the policy", "no policy"]),
        ];
        let part = |(at, (href, is_there, [with, without])): (usize, (&'static str, bool, [&'static str; 2]))| {
            view! { {(at > 0).then_some(", ")}<a class="part" href=href>{if is_there { with } else { without }}</a> }
        };
        parts.into_iter().enumerate().map(part).collect_view().into_any()
    })
}
