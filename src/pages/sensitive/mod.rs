//! Sensitive columns: where they are, where they leak, and what one person gets in them.

mod columns;
mod leaks;
pub mod marks;
pub mod settings;
mod view_as;

use grantmap_engine::{ColumnRef, Level};
use grantmap_session::Span;
use leptos::prelude::*;

use super::graph;
use crate::{
    address::Address,
    router::router,
    ui::{self, Icon, names, words},
};

const BASES: &[(&str, &str)] =
    &[("", "Any reason"), ("tagged", "Tagged"), ("masked", "Has a mask"), ("suspected", "Suspected by name")];

pub fn view_as_address(principal: &str, within: &str) -> Address {
    Address::to("sensitive").with("tab", "view-as").with("principal", principal).with("object", within)
}

pub fn page() -> AnyView {
    let scope = || ui::object_picker("object", "Catalog, schema or table", &["table", "column", "page"]);
    let bar = |controls: AnyView| view! { <div class="toolbar">{controls}</div> };
    let body = ui::afresh(router().param("tab"), move |tab| match &*tab {
        "leaks" => (bar(scope()), leaks::leaks()).into_any(),
        "view-as" => (bar((ui::principal_picker("principal", "View as", &[]), scope()).into_any()), view_as::view_as())
            .into_any(),
        "settings" => settings::form(),
        _ => {
            let controls = (scope(), ui::filter("q", "Filter columns"), ui::choice("basis", "Reason", BASES));
            (bar(controls.into_any()), columns::columns()).into_any()
        }
    });
    let tabs = vec![("", "Columns"), ("leaks", "Raw exposure"), ("view-as", "View as"), ("settings", "What counts")];
    let subtitle = "Columns that are tagged, masked or suspected by name, followed through every view and copy.";
    (ui::heading("Sensitive data", subtitle, ().into_any()), ui::tabs(tabs), body).into_any()
}

/// A column's full name, which leads to its lineage.
fn column_link(column: &ColumnRef) -> AnyView {
    match &column.table {
        Some(table) => {
            let address = graph::lineage_address(table, &column.column);
            names::link(address, Icon::GRAPH, &column.to_string(), format!("The lineage of {column}"))
        }
        None => ui::muted(column.to_string()),
    }
}

fn toned(tone: &str, text: String) -> AnyView {
    view! { <span class=format!("badge {tone}")><span class="mark"></span>{text}</span> }.into_any()
}

fn level_badge(level: Level) -> AnyView {
    let tone = match level {
        Level::Raw | Level::Filtered => "sensitive",
        Level::Masked => "masked",
        Level::Unknown => "unknown",
        Level::Fails => "blocked",
    };
    toned(tone, if level == Level::Fails { "Query fails".to_owned() } else { words::capital(level.keyword()) })
}

/// The span of the page that the address names, and links to the pages around it.
#[derive(Clone, Copy)]
struct Pager {
    size: usize,
    page: Memo<Option<usize>>,
}

impl Pager {
    fn new(size: usize) -> Self {
        Self { size, page: router().parsed("page") }
    }

    fn span(self) -> Span {
        Span { first: self.page.get().unwrap_or(0).saturating_mul(self.size), count: self.size }
    }

    fn links(self, total: usize) -> Option<AnyView> {
        let (page, first) = (self.page.get().unwrap_or(0), self.span().first);
        let link = |words: &'static str, page: usize| {
            view! { <a class="button" href=router().address().with("page", &page.to_string()).to_string()>{words}</a> }
        };
        let last = total.min(first.saturating_add(self.size));
        let place = [first.saturating_add(1).min(total), last, total].map(words::number);
        (total > self.size || page > 0).then(|| {
            view! {
                <nav class="toolbar" aria-label="Pages of this list">
                    {(page > 0).then(|| link("Previous", (page - 1).min(total / self.size)))}
                    {(last < total).then(|| link("Next", page + 1))}
                    <span class="muted">{format!("{} to {} of {}", place[0], place[1], place[2])}</span>
                </nav>
            }
            .into_any()
        })
    }
}
