//! The access review: starting one, and the open one with its tabs.

mod deciding;
mod items;
mod outcome;
mod reviewers;
mod sign_off;
mod start;

use grantmap_review::{Status, Tally};
use grantmap_session::{AboutReview, Export, ReviewExport, ReviewProfile, file_stem};
use leptos::prelude::*;

use crate::{
    address::Address,
    ask::{Answer, ask},
    estate::estate,
    reviews::{Saving, reviews},
    router::router,
    ui::{self, Icon, words},
};

pub fn page() -> AnyView {
    let (reviews, router) = (reviews(), router());
    // The address names the open review, so that a reload or a second tab comes back to it.
    let named = router.param("review");
    Effect::new(move || {
        if !named.read().is_empty() && reviews.open.get_untracked() != Some(named.get()) {
            reviews.open.set(Some(named.get()));
        }
    });
    Effect::new(move |had_run: Option<()>| {
        let open = reviews.open.get();
        if open.is_some() || had_run.is_some() {
            router.amend("review", &open.unwrap_or_default());
        }
    });
    let state = Memo::new(move |_| {
        let readiness = reviews.readiness().map(|outcome| outcome.map_err(|failure| failure.to_string()));
        (reviews.open.get(), readiness)
    });
    let content = |state: (Option<String>, Option<Result<(), String>>)| {
        match state {
        (None, _) => start::page(),
        (_, None) => view! { <p class="empty">"Opening the review…"<br /><progress aria-label="Opening the review"></progress></p> }.into_any(),
        (_, Some(Err(failure))) => (ui::problem(failure), start::page()).into_any(),
        (_, Some(Ok(()))) => open(),
    }
    };
    ui::afresh(state, content)
}

/// The open review, as every tab needs it.
#[derive(Clone, Copy)]
struct Open {
    profile: Answer<ReviewProfile>,
    /// It is unsigned, of this snapshot, and shown with real names in a page that may change it.
    can_change: Memo<bool>,
}

impl Open {
    fn download(self, part: ReviewExport, ending: &str) {
        let name = untrack(|| self.profile.get()).map_or_default(|it| it.summary.review.name.clone());
        estate().download(Export::Review(part), format!("{}{ending}", file_stem(&name, "access")));
    }

    fn export(self, label: &'static str, part: fn() -> ReviewExport, ending: &'static str) -> AnyView {
        let owner = Owner::current().unwrap_or_default();
        ui::button(Icon::DOWNLOAD, label, move || owner.with(|| self.download(part(), ending)))
    }
}

fn open() -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let profile = ask(move || Some(AboutReview { revision: reviews.revision.get() }));
    let can_change = Memo::new(move |_| {
        let is_open = profile.get().is_some_and(|it| it.summary.is_of_this_snapshot && it.summary.sign_off.is_none());
        is_open && !estate.has_pseudonyms() && !estate.is_read_only()
    });
    let open = Open { profile, can_change };
    let title = profile.show(|profile| {
        let review = &profile.summary.review;
        let taken = review.snapshot.taken_at.as_deref().map(|time| format!(", as of {}", words::moment(time)));
        view! {
            <h1>{review.name.clone()}{profile.summary.sign_off.is_some().then(|| view! { <span class="badge allowed">{Icon::LOCK.view()}"Signed off"</span> })}</h1>
            <p class="muted clip">{review.scope.title()}{taken}</p>
        }
        .into_any()
    });
    let actions = (!estate.is_read_only()).then(|| {
        (
            ui::live(move || can_change.get().then(reviewer_field).into_any()),
            ui::file_picker(Icon::UPLOAD, "Merge files", ".json", move |files| reviews.import(files)),
            open.export("Export", || ReviewExport::File, ".review.json"),
            ui::icon_button(Icon::CLOSE, "Close the review", move || reviews.open.set(None)),
        )
    });
    let tabs = vec![
        ("", "Items"),
        ("reviewers", "Reviewers"),
        ("sign-off", "Sign-off"),
        ("revocations", "Revocations"),
        ("follow-up", "Follow-up"),
        ("log", "Log"),
    ];
    let tab = move |tab: String| match &*tab {
        "reviewers" => reviewers::tab(open),
        "sign-off" => sign_off::tab(open),
        "revocations" => outcome::revocations(),
        "follow-up" => outcome::follow_up(open),
        "log" => outcome::log(),
        _ => items::tab(open),
    };
    let standing = ui::live(move || {
        let decided = profile.get().filter(|it| it.summary.is_of_this_snapshot).map(|it| progress(it.summary.tally));
        (can_change.get().then(saved), decided).into_any()
    });
    view! {
        <header class="heading"><div>{title}</div><div class="toolbar">{actions}</div></header>
        {ui::live(move || cautions(open))}
        <div class="tab-row">{ui::tabs(tabs)}{standing}</div>
        {ui::afresh(router().param("tab"), tab)}
    }
    .into_any()
}

fn reviewer_field() -> AnyView {
    let reviewer = reviews().reviewer;
    view! {
        <input id="reviewer" class="field" required aria-label="Your name or email" placeholder="Your name or email" autocomplete="email" spellcheck="false"
            prop:value=reviewer on:input=move |event| reviewer.set(event_target_value(&event)) />
    }
    .into_any()
}

fn saved() -> AnyView {
    let saving = reviews().saving;
    let words = move || match *saving.read() {
        Saving::Done => "Saved in this browser",
        Saving::UnderWay => "Saving…",
        Saving::Refused(_) => "Not saved",
    };
    view! { <span class="muted saved">{words}</span> }.into_any()
}

fn progress(tally: Tally) -> AnyView {
    let share = format!("{}%", tally.decided() * 100 / tally.all().max(1));
    let conflicts = (tally.of(Status::Conflict) > 0).then(|| {
        let href = Address::to("review").with("status", Status::Conflict.keyword()).to_string();
        view! { <a class="badge blocked" href=href>{words::counted(tally.of(Status::Conflict), "conflict")}</a> }
    });
    view! {
        <span class="decided">
            <span class="bar"><span style:width=share></span></span>
            {format!("{} of {} decided", words::number(tally.decided()), words::number(tally.all()))}
            {conflicts}
        </span>
    }
    .into_any()
}

fn cautions(open: Open) -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let Some(profile) = open.profile.get() else { return ().into_any() };
    let unsaved = if let Saving::Refused(cause) = reviews.saving.get() { Some(cause) } else { None };
    let unsaved = unsaved.map(|cause| {
        view! {
            <div class="callout blocked acting" role="alert">
                {Icon::WARNING.view()}
                <div><strong>"Your decisions are not saved: "</strong>{cause}". Export the review before you close this tab."</div>
                {ui::button(Icon::CHANGES, "Try again", move || reviews.save())}
            </div>
        }
    });
    let late = words::counted_as(profile.summary.late, ["entry was", "entries were"]);
    let is_elsewhere = !profile.summary.is_of_this_snapshot && !estate.is_read_only() && !estate.has_pseudonyms();
    let notes = [
        (is_elsewhere && router().address().get("tab") != "follow-up").then(|| "This review is of another snapshot, so it is read-only here. Follow-up shows what became of its revocations.".to_owned()),
        (profile.summary.late > 0).then(|| format!("{late} merged in after the sign-off. The log has them, but they do not count.")),
        profile.lacks_roster.then(|| "The roster's dates can be read two ways, so leavers and managers are left out. Answer on the Leavers page.".to_owned()),
    ];
    (unsaved, notes.into_iter().flatten().map(ui::caution).collect_view()).into_any()
}

/// A shape as well as a colour.
fn status_badge(status: Status) -> AnyView {
    let (class, icon) = match status {
        Status::Undecided => return ui::muted("–"),
        Status::Conflict => ("badge conflict", Icon::WARNING),
        Status::Keep => ("badge allowed", Icon::CHECK),
        Status::Revoke => ("badge blocked", Icon::CLOSE),
        Status::Change => ("badge unknown", Icon::CHANGES),
    };
    view! { <span class=class>{icon.view()}{words::capital(status.keyword())}</span> }.into_any()
}
