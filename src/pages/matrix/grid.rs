//! The grid: what it asks for, and what clicks and keys do.

use std::sync::Arc;

use grantmap_engine::{MatrixQuery, Progress, Viewport};
use grantmap_session::{MatrixWindow, Window};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

use super::{
    cursor::{Highlights, Place, Target},
    header, rows,
    tree::Tree,
};
use crate::{
    ask::ask_while_moving,
    browser,
    router::{Router, router},
    ui::{self, Axis, names, words},
};

// These sizes are also in style/matrix.css.
const ROW_PX: f64 = 30.0;
const HEADER_PX: f64 = 118.0;
const COLUMN_PX: f64 = 84.0;
const NAMES_PX: f64 = 256.0;

const FIRST_CELL: Place = Place { row: 1, column: 1 };

#[derive(Clone, Copy)]
struct Grid {
    router: Router,
    query: Memo<MatrixQuery>,
    rows: Axis,
    columns: Axis,
    /// The last finished window, which stays on screen while a long count runs.
    shown: RwSignal<Option<Arc<Window>>>,
    cursor: RwSignal<Place>,
    /// The open panel should follow the cursor, as soon as its cell arrives.
    is_leading: RwSignal<bool>,
}

pub fn grid(query: Memo<MatrixQuery>, corner: fn() -> AnyView, footer: AnyView) -> AnyView {
    let (rows, columns) = (Axis::new(ROW_PX, HEADER_PX), Axis::new(COLUMN_PX, NAMES_PX));
    let (shown, cursor) = (RwSignal::new(None), RwSignal::new(FIRST_CELL));
    let grid = Grid { router: router(), query, rows, columns, shown, cursor, is_leading: RwSignal::new(false) };
    let (row_span, column_span) = (rows.span(), columns.span());
    let answer = ask_while_moving(move || {
        Some(MatrixWindow { query: query.get(), rows: row_span.get()?, columns: column_span.get()? })
    });
    Effect::new(move || {
        if let Some(Progress::Done(window)) = answer.get().as_deref() {
            rows.count.set(window.viewport.row_count as usize);
            columns.count.set(window.viewport.column_count as usize);
            shown.set(Some(Arc::new(window.clone())));
        }
    });
    grid.rewind_on_change();
    Effect::new(move || grid.lead_panel());

    let (who, on) = (grid.router.param("who"), grid.router.param("on"));
    let highlights = Memo::new(move |_| Highlights { cursor: cursor.get(), who: who.get(), on: on.get() });
    let head = move || shown.get().map(|window| header::header(&window, &highlights.read()));
    let (body, is_behind) = rows::rows(shown, highlights);
    // The rows are drawn in the same round of effects, so the mark comes after them.
    Effect::new(move || {
        if shown.read().is_some() {
            queue_microtask(|| browser::mark("matrix"));
        }
    });
    let table = view! {
        <div
            role="grid"
            tabindex="0"
            aria-label=move || format!("Who can {} what", query.read().filter.action)
            aria-readonly="true"
            aria-rowcount=move || rows.count.get() + 1
            aria-colcount=move || columns.count.get() + 1
            aria-busy=move || (answer.is_busy.get() || is_behind.get()).to_string()
            aria-activedescendant=move || shown.get().and_then(|it| cursor.get().target(&it.viewport).map(|_| cursor.get().id()))
            on:click=move |event| grid.on_click(&event)
            on:keydown=move |event| grid.on_key(&event)
        >
            {head}
            {body}
        </div>
    };
    let overlay = move || match (answer.failure(), answer.get().as_deref()) {
        (Some(failure), _) => Some(ui::problem(failure.to_string())),
        (_, Some(&Progress::Working(share))) => Some(ui::working("Counting access", share)),
        (_, Some(Progress::Done(Window { viewport, .. }))) if viewport.row_count == 0 || viewport.column_count == 0 => {
            Some(ui::empty("Nothing that is loaded fits these filters."))
        }
        _ => None,
    };
    let size = move || {
        shown.read().as_ref()?;
        Some(format!(
            "{}, {}",
            words::counted(rows.count.get(), "principal"),
            words::counted(columns.count.get(), "column")
        ))
    };
    view! {
        <div class="corner">{corner()}</div>
        {ui::scroller(rows, Some(columns), table.into_any())}
        {move || overlay().map(|content| view! { <div class="overlay">{content}</div> })}
        <footer><span role="status">{size}</span>{footer}</footer>
    }
    .into_any()
}

/// One window's headers and cells, which ask for nothing and do not move.
pub fn still(window: Window) -> AnyView {
    let highlights = Memo::new(|_| Highlights { cursor: FIRST_CELL, who: String::new(), on: String::new() });
    let head = header::header(&window, &highlights.read_untracked());
    let (body, _) = rows::rows(RwSignal::new(Some(Arc::new(window))), highlights);
    view! { <div class="matrix">{head}{body}</div> }.into_any()
}

impl Grid {
    /// Other rows start from the top, and other columns from the left. Opening a column moves nothing.
    fn rewind_on_change(self) {
        Effect::new(move |last: Option<MatrixQuery>| {
            let query = self.query.get();
            let (now, last) = (&query, last.as_ref().unwrap_or(&query));
            let rows_of = |it: &MatrixQuery| {
                (
                    it.filter.principal_text.clone(),
                    it.filter.principal_types.clone(),
                    it.layout.sort,
                    it.layout.hide_empty_rows,
                )
            };
            if rows_of(now) != rows_of(last) {
                self.rows.rewind();
                self.cursor.update(|cursor| cursor.row = 1);
            }
            if now.filter.object_text != last.filter.object_text {
                self.columns.rewind();
                self.cursor.update(|cursor| cursor.column = 1);
            }
            query
        });
    }

    fn lead_panel(self) {
        let Some(window) = self.shown.get().filter(|_| self.is_leading.get()) else { return };
        if let Some(Target::Cell(row, column)) = self.cursor.get().target(&window.viewport) {
            self.is_leading.set(false);
            let (address, action) = untrack(|| (self.router.address(), self.query.read().filter.action));
            self.router.replace(names::explaining(address, &row.principal, &column.object, action));
        }
    }

    fn on_click(self, event: &ev::MouseEvent) {
        let Some(clicked) = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok()) else {
            return;
        };
        let around = |selector| clicked.closest(selector).ok().flatten();
        let Some(window) = self.shown.get().filter(|_| around("a").is_none()) else { return };
        if let Some(key) = around("[data-closes]").and_then(|band| band.get_attribute("data-closes")) {
            self.close_band(&window, &key);
        } else if let Some(place) = around("[id^=cell-]").and_then(|cell| Place::from_id(&cell.id())) {
            self.cursor.set(place);
            self.activate(&window.viewport, false);
        }
    }

    /// Closes a catalog or schema, and brings its own column back if that had scrolled away.
    fn close_band(self, window: &Window, key: &str) {
        Tree::toggle(self.router, window.viewport.depth, key);
        if let Some((_, index)) = window.above.iter().find(|(object, _)| object.key == key) {
            self.columns.reveal(*index);
        }
    }

    fn on_key(self, event: &ev::KeyboardEvent) {
        if let Some(place) = self.cursor.get().after(event, self.rows, self.columns) {
            self.cursor.set(place);
            self.is_leading.set(!self.router.address().get("who").is_empty());
            place.reveal(self.rows, self.columns);
        } else if let ("Enter" | " ", Some(window)) = (event.key().as_str(), self.shown.get()) {
            self.activate(&window.viewport, event.shift_key());
        } else {
            return;
        }
        event.prevent_default();
    }

    fn activate(self, viewport: &Viewport, wants_page: bool) {
        let action = self.query.read().filter.action;
        match self.cursor.get().target(viewport) {
            Some(Target::Cell(row, column)) => {
                self.router.go(names::explaining(self.router.address(), &row.principal, &column.object, action));
                // The panel narrows the grid, which may cover the cell.
                request_animation_frame(move || {
                    request_animation_frame(move || {
                        _ = self.cursor.try_get_untracked().map(|at| at.reveal(self.rows, self.columns))
                    });
                });
            }
            Some(Target::Column(column)) if column.open.is_some() && !wants_page => {
                Tree::toggle(self.router, viewport.depth, &column.object.key);
            }
            Some(Target::Column(column)) => self.router.go(names::object_address(&column.object)),
            Some(Target::Principal(row)) => self.router.go(names::principal_address(&row.principal)),
            None => (),
        }
    }
}
