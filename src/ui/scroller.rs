//! Scrolling over more rows or columns than a browser could lay out.
//!
//! The content stays in place and shows the items from [`Axis::first`] on; an empty element gives the scrollbars their
//! range. Past the size that browsers allow an element, a pixel of scrollbar stands for more than a pixel of items.

use grantmap_session::Span;
use leptos::{ev, html::Div, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::ResizeObserver;

/// Half of what Chromium allows on a 2× display.
const LONGEST_RANGE: f64 = 8_000_000.0;

#[derive(Clone, Copy)]
pub struct Axis {
    pub count: RwSignal<usize>,
    item_px: f64,
    /// What the headers take, which do not scroll.
    fixed_px: f64,
    client_px: RwSignal<f64>,
    /// With the room of a scrollbar, so that its coming does not change what is asked for.
    outer_px: RwSignal<f64>,
    /// In items, with the fraction that small wheel steps add up in.
    position: RwSignal<f64>,
}

impl Axis {
    pub fn new(item_px: f64, fixed_px: f64) -> Self {
        let (count, client_px, outer_px, position) = Default::default();
        Self { count, item_px, fixed_px, client_px, outer_px, position }
    }

    /// How many items fit whole.
    pub fn fitting(self) -> usize {
        self.fitting_in(self.client_px.get())
    }

    fn fitting_in(self, px: f64) -> usize {
        (((px - self.fixed_px) / self.item_px) as usize).max(1)
    }

    fn last_position(self) -> f64 {
        self.count.get().saturating_sub(self.fitting()) as f64
    }

    fn first(self) -> usize {
        self.position.get().min(self.last_position()).round() as usize
    }

    /// The items on screen, or nothing until the screen is measured.
    pub fn span(self) -> Memo<Option<Span>> {
        Memo::new(move |_| {
            let outer_px = self.outer_px.get();
            (outer_px > 0.0).then(|| Span { first: self.first(), count: self.fitting_in(outer_px) + 1 })
        })
    }

    pub fn rewind(self) {
        self.position.set(0.0);
    }

    /// Scrolls as little as brings the item into view.
    pub fn reveal(self, index: usize) {
        let first = untrack(|| self.first().clamp((index + 1).saturating_sub(self.fitting()), index));
        self.position.set(first as f64);
    }

    fn range_px(self) -> f64 {
        (self.last_position() * self.item_px).min(LONGEST_RANGE)
    }

    fn offset_px(self) -> f64 {
        (self.position.get() / self.last_position().max(1.0)).min(1.0) * self.range_px()
    }

    fn follow_scrollbar(self, offset_px: i32) {
        // An event that only echoes our own scrolling would round the position to the scrollbar's coarser steps.
        let (offset_px, range_px) = (f64::from(offset_px), self.range_px());
        let at_an_end = offset_px == 0.0 || offset_px >= range_px;
        if at_an_end || (offset_px - self.offset_px()).abs() > 1.0 {
            self.position.set(offset_px / range_px.max(1.0) * self.last_position());
        }
    }

    fn is_scaled(self) -> bool {
        self.range_px() >= LONGEST_RANGE
    }

    pub fn scroll_by(self, px: f64) {
        self.position.set((self.position.get() + px / self.item_px).clamp(0.0, self.last_position()));
    }
}

/// Fills its parent. Its content draws the items in the axes' spans.
pub fn scroller(rows: Axis, columns: Option<Axis>, content: AnyView) -> AnyView {
    let columns = columns.unwrap_or_else(|| Axis::new(1.0, 0.0));
    let node = NodeRef::<Div>::new();
    let observer = StoredValue::new_local(None);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = move || {
            rows.client_px.try_set(measured.client_height().into());
            columns.client_px.try_set(measured.client_width().into());
            rows.outer_px.try_set(measured.offset_height().into());
            columns.outer_px.try_set(measured.offset_width().into());
        };
        // The observer's first report comes only with the next frame.
        measure();
        let measure = Closure::<dyn Fn()>::new(measure);
        if let Ok(created) = ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            created.observe(&element);
            observer.set_value(Some(Observer { observer: created, _callback: measure }));
        }
    });
    Effect::new(move || {
        let (left, top) = (columns.offset_px(), rows.offset_px());
        let is_off = |shown: i32, wanted: f64| (f64::from(shown) - wanted).abs() > 1.0;
        if let Some(element) = node.get().filter(|e| is_off(e.scroll_left(), left) || is_off(e.scroll_top(), top)) {
            element.scroll_to_with_x_and_y(left, top);
        }
    });
    let on_scroll = move |event: ev::Event| {
        let element: web_sys::Element = event_target(&event);
        rows.follow_scrollbar(element.scroll_top());
        columns.follow_scrollbar(element.scroll_left());
    };
    // On a scaled scrollbar the browser's own wheel step would jump over items.
    let on_wheel = move |event: ev::WheelEvent| {
        if (rows.is_scaled() || columns.is_scaled()) && !event.ctrl_key() {
            event.prevent_default();
            let (x, y) = (event.delta_x(), event.delta_y());
            let (x, y) = if event.shift_key() && x == 0.0 { (y, x) } else { (x, y) };
            columns.scroll_by(x);
            rows.scroll_by(y);
        }
    };
    let whole = |axis: Axis| move || format!("calc(100% + {}px)", axis.range_px());
    let client = |axis: Axis| move || format!("{}px", axis.client_px.get());
    view! {
        <div class="scroller" node_ref=node on:scroll=on_scroll on:wheel=on_wheel>
            <div style:height=whole(rows) style:width=whole(columns)>
                <div class="scroller-view" style:height=client(rows) style:width=client(columns)>{content}</div>
            </div>
        </div>
    }
    .into_any()
}

struct Observer {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
