//! Principals against the tree of objects.

mod cells;
mod cursor;
mod grid;
mod header;
mod rows;
mod tree;

use grantmap_engine::{Action, MatrixFilter, MatrixLayout, MatrixQuery, Verdict};
use grantmap_session::Export;
use leptos::prelude::*;

pub use self::grid::still;
use self::tree::Tree;
use crate::{
    address::Address,
    estate::estate,
    router::router,
    ui::{self, Icon, verdicts},
};

fn query_in(address: &Address) -> MatrixQuery {
    let Tree { depth, toggled } = Tree::in_address(address);
    MatrixQuery {
        filter: MatrixFilter {
            action: address.get("action").parse().unwrap_or(Action::Read),
            routes: address.get("route").parse().into_iter().collect(),
            verdicts: address.get("verdict").parse().into_iter().collect(),
            principal_types: address.get("type").parse().into_iter().collect(),
            principal_text: address.get("q").to_owned(),
            object_text: address.get("data").to_owned(),
        },
        layout: MatrixLayout {
            hide_empty_rows: !address.get("full-rows").is_empty(),
            hide_empty_columns: !address.get("full-columns").is_empty(),
            sort: address.get("sort").parse().ok(),
            depth,
            toggled,
        },
    }
}

pub fn page() -> AnyView {
    let (router, estate) = (router(), estate());
    let query = Memo::new(move |_| query_in(&router.address()));
    let export = move || estate.download(Export::Matrix(query.get().filter), "access.csv".to_owned());
    view! {
        <h1 class="unseen">"Matrix"</h1>
        <div class="toolbar matrix-tools">
            {ui::filter("q", "Filter principals")}
            {ui::filter("data", "Filter data")}
            {ui::choice("action", "Action", &[("", "Read"), ("write", "Write"), ("execute", "Execute"), ("manage", "Manage")])}
            {ui::choice("type", "Principal type", verdicts::PRINCIPAL_TYPES)}
            {ui::choice("verdict", "Verdict", verdicts::VERDICTS)}
            {ui::choice("route", "Route", verdicts::ROUTES)}
            <span class="push">{ui::button(Icon::DOWNLOAD, "Export CSV", export)}</span>
        </div>
        <div class="card matrix">{grid::grid(query, layout_controls, footer())}</div>
    }
    .into_any()
}

fn layout_controls() -> AnyView {
    let depths = &[("", "Open to fit"), ("0", "Show catalogs"), ("1", "Show schemas"), ("2", "Show tables")];
    (
        ui::choice("tree", "Open the tree", depths),
        ui::choice("sort", "Sort", &[("", "Sort by name"), ("reach", "Widest access first")]),
    )
        .into_any()
}

fn footer() -> AnyView {
    let key = |verdict: Verdict| view! { <span class="key">{verdicts::mark(Some(verdict))}{verdict.keyword()}</span> };
    view! {
        {ui::switch("full-rows", "Hide empty rows")}
        {ui::switch("full-columns", "Hide empty columns")}
        <span class="legend push">{[Verdict::Allowed, Verdict::Blocked, Verdict::Unknown].map(key)}<span class="key">"+ more by another route"</span></span>
    }
    .into_any()
}
