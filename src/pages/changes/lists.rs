//! The figures and lists of what differs between two states.

use grantmap_engine::{Cause, CauseId, ColumnChange, DiffSummary, ShiftFilter, ShiftKind, ShiftRow};
use grantmap_session::{AboutCause, Causes, ChangedColumns, ChangesSheet, Export, Shifts, States};
use leptos::prelude::*;

use crate::{
    address::Address,
    ask::ask,
    estate::estate,
    router::router,
    ui::{self, Icon, List, names, verdicts, words},
};

const EFFECTS: &[(&str, &str)] = &[("", "Any change"), ("gained", "Gained"), ("lost", "Lost"), ("changed", "Changed")];
const KINDS: &[(&str, &str)] = &[
    ("", "Any cause"),
    ("grant", "Grants"),
    ("membership", "Memberships"),
    ("owner", "Owners"),
    ("mask", "Masks and row filters"),
    ("principal", "Principals"),
    ("object", "Objects"),
    ("view", "Views"),
    ("setting", "Settings"),
    ("route", "Ways around the grants"),
];
const PRINCIPALS: [&str; 2] = ["principal", "principals"];
const ANSWERS: [&str; 2] = ["answer", "answers"];

fn access_address(effect: ShiftKind, cause: Option<CauseId>) -> Address {
    let cause = cause.map_or_default(|cause| cause.0.to_string());
    router().address().with("tab", "access").with("change", effect.keyword()).with("cause", &cause)
}

fn sign(effect: ShiftKind) -> &'static str {
    match effect {
        ShiftKind::Gained => "+",
        ShiftKind::Lost => "−",
        ShiftKind::Changed => "~",
    }
}

pub fn effect_badge(effect: ShiftKind, text: String) -> AnyView {
    view! { <span class=format!("badge {effect}")><span aria-hidden="true">{sign(effect)}</span>{text}</span> }
        .into_any()
}

pub fn figures(summary: &DiffSummary) -> AnyView {
    let figure = |&effect: &ShiftKind| {
        let spread = summary.impact.of(effect);
        let label = match effect {
            ShiftKind::Gained => "gained access",
            ShiftKind::Lost => "lost access",
            ShiftKind::Changed => "changed in another way",
        };
        view! {
            <a class=effect.keyword() href=move || access_address(effect, None).to_string()>
                <strong>{words::counted_as(spread.principals, PRINCIPALS)}</strong>
                {format!("{label} · {}", words::counted_as(spread.rows, ANSWERS))}
            </a>
        }
    };
    view! { <nav class="card figures effects" aria-label="Totals">{ShiftKind::ALL.iter().map(figure).collect_view()}</nav> }.into_any()
}

pub fn toolbar(controls: AnyView, states: Signal<States>, sheet: impl Fn() -> ChangesSheet + 'static) -> AnyView {
    let estate = estate();
    let export = move || {
        let name = match sheet() {
            ChangesSheet::Access(_) => "changed-access.csv",
            ChangesSheet::Causes => "causes.csv",
            ChangesSheet::Columns => "changed-columns.csv",
        };
        estate.download(Export::Changes(states.get(), sheet()), name.to_owned());
    };
    view! { <div class="toolbar">{controls}<span class="push">{ui::button(Icon::DOWNLOAD, "Export CSV", export)}</span></div> }
        .into_any()
}

pub fn causes(states: Signal<States>) -> AnyView {
    let kind = router().parsed("kind");
    let list = List {
        label: "Causes",
        noun: ["fact differs", "facts differ"],
        columns: &[("Kind", "90px"), ("What differs", "1fr"), ("Effect on principals", "290px")],
        when_empty: "No such fact differs.",
    };
    let cells = |cause: &Cause| {
        let link = |&effect: &ShiftKind| {
            let spread = cause.impact.of(effect);
            let badge = effect_badge(effect, format!("{} {effect}", words::number(spread.principals)));
            let title = format!(
                "{}, {}",
                words::counted_as(spread.principals, PRINCIPALS),
                words::counted_as(spread.rows, ANSWERS)
            );
            (spread.rows > 0)
                .then(|| view! { <a href=access_address(effect, Some(cause.id)).to_string() title=title>{badge}</a> })
        };
        let title = cause.source.as_ref().map_or(cause.text.to_string(), |source| format!("{}\n{source}", cause.text));
        vec![
            ui::muted(words::capital(cause.kind.keyword())),
            view! { <span class="clip" title=title>{names::phrase(&cause.text)}</span> }.into_any(),
            match cause.impact.rows() {
                0 => ui::muted("None by itself"),
                _ => ShiftKind::ALL.iter().map(link).collect_view().into_any(),
            },
        ]
    };
    let request = move |span| Causes { states: states.get(), kind: kind.get(), span };
    (toolbar(ui::choice("kind", "Kind of cause", KINDS), states, || ChangesSheet::Causes), list.view(request, cells))
        .into_any()
}

pub fn access(states: Signal<States>) -> AnyView {
    let (router, effect, cause) = (router(), router().parsed("change"), router().parsed("cause"));
    let filter = move || ShiftFilter { cause: cause.get().map(CauseId), effect: effect.get() };
    let about = ask(move || Some(AboutCause { states: states.get(), cause: filter().cause? }));
    let chosen = ui::live(move || {
        let chip = |cause: &Cause| {
            view! {
                <span class="chosen-cause">
                    <span class="clip">{names::phrase(&cause.text)}</span>
                    {ui::icon_button(Icon::CLOSE, "Show every cause", move || router.set("cause", ""))}
                </span>
            }
        };
        about.get().and_then(|cause| cause.as_ref().as_ref().map(chip)).into_any()
    });
    let list = List {
        label: "Changed access",
        noun: ANSWERS,
        columns: &[
            ("Change", "84px"),
            ("Principal", "3.6fr"),
            ("Object", "3.6fr"),
            ("Action", "56px"),
            ("Route", "104px"),
            ("Verdict", "150px"),
            ("Cause", "3fr"),
        ],
        when_empty: "Nobody's access differs in this way.",
    };
    let cells = move |row: &ShiftRow| {
        let verdict = match row.before == row.after {
            true => "sees other data".to_owned(),
            false => format!("{} → {}", verdicts::word(row.before), verdicts::word(row.after)),
        };
        let why = names::explaining(router.address(), &row.answer.principal, &row.answer.object, row.answer.action);
        let title = format!("{}\nOpens the explanation for what is loaded now.", row.answer.via);
        vec![
            effect_badge(row.effect, words::capital(row.effect.keyword())),
            names::principal(&row.answer.principal),
            names::object(&row.answer.object),
            ui::text(words::capital(row.answer.action.keyword())),
            ui::muted(verdicts::route_words(row.answer.route)),
            view! { <a class="clip" href=why.to_string() title=title>{verdict}</a> }.into_any(),
            ui::muted(row.cause.clone()),
        ]
    };
    let controls = (ui::choice("change", "Change", EFFECTS), chosen).into_any();
    let request = move |span| Shifts { states: states.get(), filter: filter(), span };
    (toolbar(controls, states, move || ChangesSheet::Access(filter())), list.view(request, cells)).into_any()
}

pub fn columns(states: Signal<States>) -> AnyView {
    let list = List {
        label: "Changed columns",
        noun: ["column", "columns"],
        columns: &[
            ("Change", "84px"),
            ("Table", "3fr"),
            ("Column", "2fr"),
            ("Type before", "2fr"),
            ("Type now", "2fr"),
        ],
        when_empty: "No column was added, dropped or retyped in a table that both snapshots describe.",
    };
    let cells = |change: &ColumnChange| {
        vec![
            ui::badge(words::capital(change.effect.keyword())),
            names::object(&change.table),
            ui::code(&change.column),
            ui::code(&change.before),
            ui::code(&change.after),
        ]
    };
    list.view(move |span| ChangedColumns { states: states.get(), span }, cells)
}
