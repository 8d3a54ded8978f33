//! The column headers, under bands that name the open catalogs and schemas.

use grantmap_engine::{MatrixColumn, ObjectRef};
use grantmap_session::Window;
use leptos::prelude::*;

use super::cursor::{Highlights, Place};
use crate::ui::{Icon, names, words};

/// An open catalog or schema, over the columns on screen that belong to it.
struct Band<'a> {
    object: &'a ObjectRef,
    depth: u8,
    start: usize,
    width: usize,
}

fn bands(window: &Window) -> Vec<Band<'_>> {
    let columns = &window.viewport.columns;
    let inside = |from: usize, depth| columns[from..].iter().take_while(|column| column.depth > depth).count();
    let scrolled =
        (0..).zip(&window.above).map(|(depth, (object, _))| Band { object, depth, start: 0, width: inside(0, depth) });
    let open = columns.iter().enumerate().filter(|(_, column)| column.open == Some(true));
    let starting = open.map(|(start, MatrixColumn { object, depth, .. })| Band {
        object,
        depth: *depth,
        start,
        width: 1 + inside(start + 1, *depth),
    });
    scrolled.chain(starting).collect()
}

fn band(Band { object, depth, start, width }: Band) -> AnyView {
    view! {
        <div
            class=format!("band depth-{depth}")
            style=("--start", start.to_string())
            style=("--width", width.to_string())
            title=format!("Close {}", object.name)
            data-closes=object.key.clone()
        >
            {Icon::CHEVRON.view()}
            <a class="clip" tabindex="-1" title=object.name.clone() href=names::object_address(object).to_string()>{object.short_name.clone()}</a>
        </div>
    }
    .into_any()
}

fn column(place: Place, column: &MatrixColumn, highlights: &Highlights) -> AnyView {
    let MatrixColumn { object, depth, open, covers } = column;
    let content = match open {
        None => {
            let href = names::object_address(object).to_string();
            view! { <a class="label" tabindex="-1" href=href>{names::breakable(&object.short_name)}</a> }.into_any()
        }
        Some(false) => view! { <span class="label">{names::breakable(&object.short_name)}</span> }.into_any(),
        Some(true) => view! { <span class="label muted">{format!("All {}", words::number(*covers))}</span> }.into_any(),
    };
    let icon = match open {
        None => Some(names::object_icon(object)),
        Some(false) => Some(Icon::UNFOLD),
        Some(true) => None,
    };
    let hint = open.map_or("", |open| if open { "\nClick to close" } else { "\nClick to open" });
    view! {
        <div
            role="columnheader"
            id=place.id()
            class=format!("depth-{depth} {}", highlights.classes(place, object.key == highlights.on))
            aria-colindex=place.column + 1
            aria-expanded=open.map(|open| open.to_string())
            aria-label=object.name.clone()
            title=format!("{} {}{hint}", object.noun, object.name)
        >
            {content}
            {icon.map(Icon::view)}
        </div>
    }
    .into_any()
}

pub fn header(window: &Window, highlights: &Highlights) -> AnyView {
    let places = (window.viewport.first_column as usize + 1..).map(|column| Place { row: 0, column });
    let columns = places.zip(&window.viewport.columns).map(|(place, it)| column(place, it, highlights));
    view! {
        <div role="row" class="head" aria-rowindex="1">
            <div role="columnheader" aria-colindex="1"><span class="unseen">"Principal"</span></div>
            {columns.collect_view()}
        </div>
        <div class="bands" aria-hidden="true">{bands(window).into_iter().map(band).collect_view()}</div>
    }
    .into_any()
}
