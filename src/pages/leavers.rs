//! Accounts against HR's roster: leavers, movers, and those whom HR does not know.

use grantmap_engine::Truth;
use grantmap_import::{DateOrder, DateQuestion};
use grantmap_model::Source;
use grantmap_review::{ConcernRow, Standing};
use grantmap_session::{AboutRoster, Concerns, Export, RosterCounts, RosterProfile, Span, Worry};
use leptos::prelude::*;

use crate::{
    ask::ask,
    estate::estate,
    reviews::reviews,
    router::router,
    ui::{self, Icon, List, names, words},
};

/// By [`Worry`]: its word in the address, and its label.
const WORRIES: [(&str, &str); Worry::ALL.len()] = [
    ("left", "Left, not deactivated"),
    ("used", "Used after the last day"),
    ("owners", "Left, still an owner"),
    ("deactivated", "Deactivated, still granted"),
    ("moved", "Moved"),
    ("unmatched", "Not on the roster"),
];

pub fn page() -> AnyView {
    let (estate, reviews) = (estate(), reviews());
    let profile = ask(move || Some(AboutRoster(reviews.staffing())));
    let top = profile.show(|RosterProfile { rosters, matched }| match matched {
        Err(question) => ask_about(question),
        Ok(_) if rosters.is_empty() => ui::caution("No HR roster is loaded, so it is unknown who has left. Drop one as CSV or xlsx, with an email or name and a last day or employment status for each person.".to_owned()),
        Ok(counts) => (figures(counts), remarks(rosters, counts)).into_any(),
    });
    let is_read = Memo::new(move |_| profile.get().is_some_and(|it| it.matched.is_ok()));
    let add = (!estate.is_read_only())
        .then(|| ui::file_picker(Icon::UPLOAD, "Add a roster", "", move |files| estate.add(files)));
    (
        ui::heading(
            "Leavers",
            "Accounts matched against the HR roster, which is never saved in a snapshot.",
            add.into_any(),
        ),
        top,
        ui::afresh(is_read, |is_read| is_read.then(list).into_any()),
    )
        .into_any()
}

fn ask_about(DateQuestion { file, row, text, day_first, month_first }: &DateQuestion) -> AnyView {
    let order = reviews().date_order;
    let answer = |chosen, day: &str| view! { <button type="button" class="button" on:click=move |_| order.set(Some(chosen))>{day.to_owned()}</button> };
    view! {
        <section class="drop invitation">
            {Icon::QUESTION.view()}
            <h2>{format!("Which day is {text}?")}</h2>
            <p class="muted">{format!("It is in {file}, row {row}, and the file's other dates do not settle which way round they are.")}</p>
            <div class="toolbar">{answer(DateOrder::DayFirst, day_first)}{answer(DateOrder::MonthFirst, month_first)}</div>
        </section>
    }
    .into_any()
}

fn figures(counts: &RosterCounts) -> AnyView {
    let address = router().address();
    let figure = |(worry, (word, label)): (Worry, (&'static str, &'static str))| {
        let (count, is_chosen) = (counts.worries[worry as usize], address.get("show") == word);
        let number = if worry == Worry::UsedAfter && count == 0 && !counts.knows_use {
            "Unknown".to_owned()
        } else {
            words::number(count)
        };
        let href = address.clone().with("show", if is_chosen { "" } else { word }).to_string();
        view! { <a href=href aria-current=is_chosen.then_some("true")><strong>{number}</strong>{label}</a> }
    };
    view! { <nav class="card figures" aria-label="Counts">{Worry::ALL.into_iter().zip(WORRIES).map(figure).collect_view()}</nav> }.into_any()
}

fn remarks(rosters: &[Source], counts: &RosterCounts) -> AnyView {
    let order = reviews().date_order;
    let file = |source: &Source| {
        let skipped = source
            .skipped
            .iter()
            .map(|it| format!("; {} skipped from row {} on: {}", it.rows, it.first_row, it.reason));
        format!(
            "{}: {}{}. ",
            source.name,
            words::counted_as(source.rows_used, ["person", "people"]),
            skipped.collect::<String>()
        )
    };
    let dates = counts.date_order.map(|read| {
        let (words, other) =
            if read == DateOrder::DayFirst { ("day", DateOrder::MonthFirst) } else { ("month", DateOrder::DayFirst) };
        (
            ui::muted(format!("Dates are read {words} first.")),
            ui::button(Icon::CHANGES, "Read them the other way", move || order.set(Some(other))),
        )
    });
    let cleared = words::counted_as(counts.cleared, ["other leaver has", "other leavers have"]);
    view! { <div class="toolbar"><p class="muted">{rosters.iter().map(file).collect::<String>()}{(counts.cleared > 0).then(|| format!("{cleared} nothing left."))}</p>{dates}</div> }.into_any()
}

fn list() -> AnyView {
    let (estate, reviews, text, show) = (estate(), reviews(), router().param("q"), router().param("show"));
    let request = move |span| {
        let worry = Worry::ALL.into_iter().find(|&worry| WORRIES[worry as usize].0 == *show.read());
        Concerns { staffing: reviews.staffing(), worry, text: text.get(), span }
    };
    let list = List {
        label: "Leavers, movers and unmatched accounts",
        noun: ["account", "accounts"],
        columns: &[
            ("Account", "5fr"),
            ("By the roster", "4fr"),
            ("Last day", "88px"),
            ("Last use", "144px"),
            ("Can read", "84px"),
            ("Holds", "44px"),
            ("Owns", "3fr"),
        ],
        when_empty: "No account fits.",
    };
    let export =
        move || estate.download(Export::Concerns(untrack(|| request(Span::default()))), "leavers.csv".to_owned());
    view! {
        <div class="toolbar">{ui::filter("q", "Filter accounts")}<span class="push">{ui::button(Icon::DOWNLOAD, "Export CSV", export)}</span></div>
        {list.view(request, cells)}
    }
    .into_any()
}

fn cells(row: &ConcernRow) -> Vec<AnyView> {
    let (class, standing) = match row.standing {
        Standing::Left => ("badge blocked", "Left"),
        Standing::Unclear => ("badge unknown", "May have left"),
        Standing::Unmatched => ("badge unknown", "Not on it"),
        Standing::Deactivated => ("badge", "Not known to have left"),
        Standing::Moved => ("badge gained", "Mover"),
        Standing::Leaving => ("badge", "Leaving"),
    };
    let or_dash = |text: &str| if text.is_empty() { ui::muted("–") } else { ui::text(text) };
    let after = (row.used_after_last_day == Truth::Yes)
        .then(|| view! { <span class="badge blocked" title="After the last day">"after"</span> });
    let reads = match row.reads {
        [sure, 0] => words::number(sure),
        [sure, maybe] => format!("{} to {}", words::brief(sure), words::brief(sure + maybe)),
    };
    let more = (row.owns > 1).then(|| ui::badge(format!("+{}", words::number(row.owns - 1))));
    vec![
        names::principal(&row.principal),
        (view! { <span class=class title=row.source.clone()>{standing}</span> }, ui::muted(&row.note)).into_any(),
        or_dash(&row.last_day),
        (or_dash(&row.last_use), after).into_any(),
        ui::text(reads),
        ui::text(words::number(row.holds)),
        row.first_owned.as_ref().map_or_else(|| or_dash(""), |object| (names::object(object), more).into_any()),
    ]
}
