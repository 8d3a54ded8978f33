//! Each column at which sensitive data starts, its copies, and who sees it raw.

use grantmap_engine::{Basis, ColumnCopy, Readers, SensitiveColumn, Sensitivity};
use grantmap_session::{Copies, SensitiveColumns};
use leptos::prelude::*;

use super::{column_link, level_badge, settings};
use crate::{
    ask::ask,
    router::router,
    ui::{self, Icon, List, names, words},
};

fn why(sensitivity: &Sensitivity) -> AnyView {
    match sensitivity.basis {
        Basis::Suspected => view! { <span class="badge unknown">"Suspected"</span>{ui::muted("by name")} }.into_any(),
        _ => ui::text(words::capital(&sensitivity.why)),
    }
}

/// `analysts, ana and 12 more`
fn readers(readers: &Readers, most: usize) -> AnyView {
    let named = &readers.named[..readers.named.len().min(most)];
    let (start, all) = if readers.sure > 0 { ("", readers.sure) } else { ("Perhaps ", readers.possible) };
    let others = all - named.len() as u64;
    let rest = (others > 0).then(|| format!(" and {} more", words::number(others)));
    let doubt =
        (readers.sure > 0 && readers.possible > 0).then(|| format!("; {} unknown", words::number(readers.possible)));
    match all {
        0 => ui::muted("No one who is loaded"),
        _ => view! { <span class="clip">{start}{names::joined(named, ", ")}{rest}{doubt}</span> }.into_any(),
    }
}

pub fn columns() -> AnyView {
    let (router, settings) = (router(), settings::chosen());
    let (within, text, basis) = (router.param("object"), router.param("q"), router.parsed("basis"));
    let list = List {
        label: "Sensitive columns",
        noun: ["sensitive column", "sensitive columns"],
        columns: &[
            ("Column", "5.5fr"),
            ("Why", "2fr"),
            ("Most readers get", "116px"),
            ("Downstream", "90px"),
            ("Who sees it raw, here or downstream", "3.5fr"),
        ],
        when_empty: "No column that was loaded is tagged, masked or suspected by its name.",
    };
    let cells = move |row: &SensitiveColumn| {
        let column = &row.sensitivity.source;
        let table = column.table.as_ref().map_or("", |table| &table.key);
        let details = router.address().with("table", table).with("column", &column.column);
        let copies = match row.copy_count {
            0 => ui::muted("None known"),
            count => names::inline(details.clone(), &words::counted_as(count, ["copy", "copies"])),
        };
        vec![
            names::link(details, Icon::COLUMNS, &column.to_string(), column.to_string()),
            why(&row.sensitivity),
            row.places.first().map(|own| level_badge(own.level)).into_any(),
            copies,
            readers(&row.raw_readers, 2),
        ]
    };
    let request = move |span| SensitiveColumns {
        within: within.get(),
        text: text.get(),
        basis: basis.get(),
        span,
        settings: settings.get(),
    };

    let (table, column) = (router.param("table"), router.param("column"));
    let is_chosen = Memo::new(move |_| !table.read().is_empty());
    let found = ask(move || {
        is_chosen.get().then(|| Copies { table: table.get(), column: column.get(), settings: settings.get() })
    });
    let details = move || {
        let content =
            || found.show(|found| found.as_ref().map_or_else(|| ui::empty("That column is not sensitive."), copies));
        is_chosen.get().then(|| view! { <section class="card copies" aria-label="Copies" aria-busy=move || found.is_busy.get().to_string()>{content()}</section> })
    };
    (list.view(request, cells), details).into_any()
}

fn copies(column: &SensitiveColumn) -> AnyView {
    let router = router();
    let place = |place: &ColumnCopy| {
        view! { <tr><td>{column_link(&place.column)}</td><td>{level_badge(place.level)}</td><td><div class="toolbar">{readers(&place.raw_readers, 4)}</div></td></tr> }
    };
    let exempt = (!column.exempt.is_empty()).then(|| format!("; its mask exempts {}", column.exempt.join(", ")));
    let shown = words::shown_of(column.places.len().saturating_sub(1), column.copy_count as usize);
    let close = move || router.go(router.address().with("table", "").with("column", ""));
    view! {
        <header>
            <h2>{column.sensitivity.source.to_string()}</h2>
            <span class="muted">{words::capital(&column.sensitivity.why)}{exempt}{format!(". Copies: {shown}.")}</span>
            <span class="push">{ui::icon_button(Icon::CLOSE, "Close the copies", close)}</span>
        </header>
        <table>
            <thead><tr><th>"The column and its copies"</th><th>"Most readers get"</th><th>"Who sees it raw"</th></tr></thead>
            <tbody>{column.places.iter().map(place).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
