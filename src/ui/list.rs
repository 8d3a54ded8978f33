//! A table of any length: it asks the worker for the rows that are on screen.

use grantmap_session::{Paged, Request, Span};
use leptos::{ev, prelude::*};

use super::{Axis, scroller, words};
use crate::ask::ask_while_moving;

const ROW_PX: f64 = 34.0;

pub struct List {
    pub label: &'static str,
    /// What one row is, and what several are.
    pub noun: [&'static str; 2],
    /// Each column's heading and CSS grid width.
    pub columns: &'static [(&'static str, &'static str)],
    pub when_empty: &'static str,
}

struct Screenful {
    first: usize,
    rows: Vec<Vec<AnyView>>,
}

/// The row that a list's keys act on.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub place: RwSignal<usize>,
    rows: Axis,
}

impl Default for Cursor {
    fn default() -> Self {
        Self { place: RwSignal::new(0), rows: Axis::new(ROW_PX, ROW_PX) }
    }
}

impl Cursor {
    pub fn has_rows(self) -> bool {
        self.rows.count.get_untracked() > 0
    }

    pub fn go(self, place: usize) {
        let place = place.min(self.rows.count.get_untracked().saturating_sub(1));
        self.place.set(place);
        self.rows.reveal(place);
    }
}

impl List {
    /// Fills the rest of the page. `cells` gives one view for each column.
    pub fn view<T: Send + Sync + 'static, R: Request<Reply = Paged<T>>>(
        self,
        request: impl Fn(Span) -> R + Copy + Send + Sync + 'static,
        cells: impl Fn(&T) -> Vec<AnyView> + Send + Sync + 'static,
    ) -> AnyView {
        let rows = Axis::new(ROW_PX, ROW_PX);
        let filter = Memo::new(move |_| serde_json::to_string(&request(Span::default())).ok());
        Effect::new(move || filter.with(|_| rows.rewind()));
        self.on_axis(rows, None, request, cells)
    }

    /// The arrow keys move a cursor, which goes back to the top only when `filter` changes.
    pub fn view_with_cursor<T: Send + Sync + 'static, R: Request<Reply = Paged<T>>, F: Send + Sync + 'static>(
        self,
        cursor: Cursor,
        filter: Memo<F>,
        request: impl Fn(Span) -> R + Copy + Send + Sync + 'static,
        cells: impl Fn(&T) -> Vec<AnyView> + Send + Sync + 'static,
    ) -> AnyView {
        Effect::new(move || filter.with(|_| cursor.go(0)));
        self.on_axis(cursor.rows, Some(cursor), request, cells)
    }

    fn on_axis<T: Send + Sync + 'static, R: Request<Reply = Paged<T>>>(
        self,
        rows: Axis,
        cursor: Option<Cursor>,
        request: impl Fn(Span) -> R + Copy + Send + Sync + 'static,
        cells: impl Fn(&T) -> Vec<AnyView> + Send + Sync + 'static,
    ) -> AnyView {
        let span = rows.span();
        let answer = ask_while_moving(move || span.get().map(request));
        Effect::new(move || rows.count.set(answer.get().map_or(0, |page| page.total)));
        let screenful = move || match answer.failure() {
            Some(failure) => Some(Err(failure.to_string())),
            None => answer
                .get()
                .map(|page| Ok(Screenful { first: page.first, rows: page.items.iter().map(&cells).collect() })),
        };
        self.frame(rows, cursor, answer.is_busy, Box::new(screenful))
    }

    fn frame(
        self,
        rows: Axis,
        cursor: Option<Cursor>,
        is_busy: RwSignal<bool>,
        screenful: Box<dyn Fn() -> Option<Result<Screenful, String>> + Send + Sync>,
    ) -> AnyView {
        let Self { label, noun, columns, when_empty } = self;
        let widths: Vec<_> = columns.iter().map(|(_, width)| format!("minmax(0, {width})")).collect();
        let headings = columns.iter().map(|(heading, _)| view! { <div role="columnheader">{*heading}</div> });
        let body = move || match screenful() {
            None => only_cell(super::empty("Loading…")),
            Some(Err(failure)) => only_cell(super::problem(failure)),
            Some(Ok(Screenful { rows, .. })) if rows.is_empty() => only_cell(super::empty(when_empty)),
            Some(Ok(Screenful { first, rows })) => {
                (first..).zip(rows).map(|(place, cells)| row(place, cells, cursor)).collect_view().into_any()
            }
        };
        let on_key = move |event: ev::KeyboardEvent| {
            let page = rows.fitting() as f64;
            let step = match event.key().as_str() {
                "ArrowDown" => 1.0,
                "ArrowUp" => -1.0,
                "PageDown" => page,
                "PageUp" => -page,
                "End" => f64::INFINITY,
                "Home" => f64::NEG_INFINITY,
                _ => return,
            };
            event.prevent_default();
            match cursor {
                Some(cursor) => cursor.go((cursor.place.get_untracked() as f64 + step) as usize),
                None => rows.scroll_by(step * ROW_PX),
            }
        };
        let total = move || match rows.count.get() {
            0 if is_busy.get() => "Counting…".to_owned(),
            count => words::counted_as(count, noun),
        };
        let table = view! {
            <div
                role="table"
                tabindex="0"
                aria-label=label
                aria-rowcount=move || rows.count.get() + 1
                aria-busy=move || is_busy.get().to_string()
                style=("--columns", widths.join(" "))
                on:keydown=on_key
            >
                <div role="row" aria-rowindex="1">{headings.collect_view()}</div>
                {body}
            </div>
        };
        view! {
            <div class="card list">
                {scroller(rows, None, table.into_any())}
                <footer role="status">{total}</footer>
            </div>
        }
        .into_any()
    }
}

fn row(place: usize, cells: Vec<AnyView>, cursor: Option<Cursor>) -> AnyView {
    let cells = cells.into_iter().map(|cell| view! { <div role="cell">{cell}</div> }).collect_view();
    let is_current = move || (cursor?.place.get() == place).then_some("true");
    let choose = move |_| cursor.iter().for_each(|cursor| cursor.go(place));
    view! { <div role="row" aria-rowindex=place + 2 aria-current=is_current on:click=choose>{cells}</div> }.into_any()
}

fn only_cell(content: AnyView) -> AnyView {
    view! { <div role="row" class="only"><div role="cell">{content}</div></div> }.into_any()
}
