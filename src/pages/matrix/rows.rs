//! The rows of the grid, and which of them keep their elements as it scrolls.

use std::{ops::Range, sync::Arc};

use grantmap_engine::{PrincipalRef, Viewport};
use grantmap_model::ObjectId;
use grantmap_session::Window;
use leptos::prelude::*;
use web_sys::Element;

use super::{
    cells,
    cursor::{Highlights, Place},
};
use crate::{
    browser,
    ui::{self, names},
};

/// All that a row shows, so that it is drawn again only when this changes.
#[derive(Clone, PartialEq)]
struct Line {
    index: usize,
    principal: PrincipalRef,
    header_classes: &'static str,
    columns: Arc<[ObjectId]>,
    cells: Vec<cells::Shown>,
}

impl Line {
    fn at(index: usize, viewport: &Viewport, columns: Arc<[ObjectId]>, highlights: &Highlights) -> Option<Self> {
        let row = viewport.rows.get(index.checked_sub(viewport.first_row as usize + 1)?)?;
        let is_explained = row.principal.name == highlights.who;
        let places = (viewport.first_column as usize + 1..).map(|column| Place { row: index, column });
        let cells = places.zip(&viewport.columns).zip(&row.cells).map(|((place, column), &cell)| {
            let is_explained = is_explained && column.object.key == highlights.on;
            cells::Shown {
                place,
                cell,
                covers: column.covers,
                is_explained,
                classes: highlights.classes(place, is_explained),
            }
        });
        let header_classes = highlights.classes(Place { row: index, column: 0 }, is_explained);
        Some(Self { index, principal: row.principal.clone(), header_classes, columns, cells: cells.collect() })
    }

    /// Whether it may stand in `next`'s place for a frame: under the right headers, and not beside its own twin.
    fn can_linger(&self, next: &Self, on_screen: &Range<usize>) -> bool {
        self.columns == next.columns && !on_screen.contains(&self.index)
    }
}

fn row_header((index, principal, classes): &(usize, PrincipalRef, &'static str)) -> AnyView {
    let [label, other] = names::principal_labels(principal);
    view! {
        <div role="rowheader" id=Place { row: *index, column: 0 }.id() class=*classes aria-colindex="1">
            <a class="name" tabindex="-1" href=names::principal_address(principal).to_string() title=format!("{label}\n{other}")>
                {names::principal_icon(principal).view()}
                <span class="clip">{label.to_owned()}</span>
            </a>
            {names::principal_remark(principal).map(ui::badge)}
        </div>
    }
    .into_any()
}

fn row(line: Memo<Option<Line>>) -> AnyView {
    let heading =
        Memo::new(move |_| line.read().as_ref().map(|it| (it.index, it.principal.clone(), it.header_classes)));
    let fill = move |row: Element| {
        let mut header = (move || heading.read().as_ref().map(row_header)).into_any().build();
        header.mount(&row, None);
        let cells = RenderEffect::new(move |drawn: Option<cells::Drawn>| {
            let mut drawn = drawn.unwrap_or_default();
            drawn.show(&row, line.read().as_ref().map_or(&[], |line| &line.cells));
            drawn
        });
        StoredValue::new_local((header, cells));
    };
    view! { <div role="row" aria-rowindex=move || heading.read().as_ref().map(|(index, ..)| index + 1) use:fill /> }
        .into_any()
}

/// The rows on screen. A row's elements go by its index plus `shift`.
#[derive(Clone, Default, PartialEq)]
struct Slots {
    indexes: Range<usize>,
    shift: usize,
}

impl Slots {
    /// After a short scroll, the rows that stay keep their elements. After a jump, the new rows take over the old ones',
    /// which is quicker than making them all.
    fn moved_to(&self, viewport: &Viewport) -> Self {
        let first = viewport.first_row as usize + 1;
        let is_jump = cells::is_jump(self.indexes.start, first, viewport.rows.len());
        let shift = if is_jump { self.shift.wrapping_add(self.indexes.start).wrapping_sub(first) } else { self.shift };
        Self { indexes: first..first + viewport.rows.len(), shift }
    }
}

/// With whether some are still to be drawn.
pub fn rows(shown: RwSignal<Option<Arc<Window>>>, highlights: Memo<Highlights>) -> (AnyView, Signal<bool>) {
    let slots = Memo::new(move |last: Option<&Slots>| {
        shown.get().map_or_default(|window| last.cloned().unwrap_or_default().moved_to(&window.viewport))
    });
    let columns = Memo::new(move |_| {
        shown.read().iter().flat_map(|window| &window.viewport.columns).map(|column| column.object.id).collect()
    });
    let keys = move || {
        let Slots { indexes, shift } = slots.get();
        indexes.map(move |index| index.wrapping_add(shift))
    };
    // A whole screen is too much for one frame, so after a jump the lower half keeps its old rows until the next.
    let lower_shift = RwSignal::new(0);
    let is_behind = Signal::derive(move || slots.read().shift != lower_shift.get());
    Effect::new(move || {
        if is_behind.get() {
            browser::after_paint(move || _ = slots.try_get_untracked().map(|slots| lower_shift.try_set(slots.shift)));
        }
    });
    let draw = move |key: usize| {
        row(Memo::new(move |last: Option<&Option<Line>>| {
            let Slots { indexes, shift } = slots.get();
            let index = key.wrapping_sub(shift);
            let next = Line::at(index, &shown.get()?.viewport, columns.get(), &highlights.read())?;
            let must_wait = index > indexes.start.midpoint(indexes.end) && is_behind.get();
            Some(
                last.and_then(Option::as_ref)
                    .filter(|last| must_wait && last.can_linger(&next, &indexes))
                    .cloned()
                    .unwrap_or(next),
            )
        }))
    };
    (view! { <For each=keys key=|&key| key children=draw /> }.into_any(), is_behind)
}
