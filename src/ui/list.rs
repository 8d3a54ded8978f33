//! A table of any length: it asks the worker for the rows that are on screen.

use grantmap_session::{Paged, Request, Span};
use leptos::{ev, prelude::*};

use super::{Axis, scroller, words};
use crate::ask::ask;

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

impl List {
    /// Fills the rest of the page. `cells` gives one view for each column.
    pub fn view<T: Send + Sync + 'static, R: Request<Reply = Paged<T>>>(
        self,
        request: impl Fn(Span) -> R + Copy + Send + Sync + 'static,
        cells: impl Fn(&T) -> Vec<AnyView> + Send + Sync + 'static,
    ) -> AnyView {
        let rows = Axis::new(ROW_PX, ROW_PX);
        let span = rows.span();
        let answer = ask(move || span.get().map(request));
        let filter = Memo::new(move |_| serde_json::to_string(&request(Span::default())).ok());
        Effect::new(move || filter.with(|_| rows.rewind()));
        Effect::new(move || rows.count.set(answer.get().map_or(0, |page| page.total)));
        let screenful = move || match answer.failure() {
            Some(failure) => Some(Err(failure.to_string())),
            None => answer
                .get()
                .map(|page| Ok(Screenful { first: page.first, rows: page.items.iter().map(&cells).collect() })),
        };
        self.frame(rows, answer.is_busy, Box::new(screenful))
    }

    fn frame(
        self,
        rows: Axis,
        is_busy: RwSignal<bool>,
        screenful: Box<dyn Fn() -> Option<Result<Screenful, String>> + Send + Sync>,
    ) -> AnyView {
        let Self { label, noun, columns, when_empty } = self;
        let widths: Vec<_> = columns.iter().map(|(_, width)| format!("minmax(0, {width})")).collect();
        let headings = columns.iter().map(|(heading, _)| view! { <div role="columnheader">{*heading}</div> });
        let body = move || match screenful() {
            None => ().into_any(),
            Some(Err(failure)) => only_cell(super::problem(failure)),
            Some(Ok(Screenful { rows, .. })) if rows.is_empty() => only_cell(super::empty(when_empty)),
            Some(Ok(Screenful { first, rows })) => (first + 2..).zip(rows).map(row).collect_view().into_any(),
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
            rows.scroll_by(step * ROW_PX);
        };
        let total = move || match rows.count.get() {
            0 if is_busy.get() => "Loading…".to_owned(),
            count => words::counted(count as u64, noun),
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

fn row((index, cells): (usize, Vec<AnyView>)) -> AnyView {
    let cells = cells.into_iter().map(|cell| view! { <div role="cell">{cell}</div> }).collect_view();
    view! { <div role="row" aria-rowindex=index>{cells}</div> }.into_any()
}

fn only_cell(content: AnyView) -> AnyView {
    view! { <div role="row" class="only"><div role="cell">{content}</div></div> }.into_any()
}
