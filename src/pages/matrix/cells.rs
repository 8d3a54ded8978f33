//! The rows of the grid.

use std::{ops::Range, sync::Arc};

use grantmap_engine::{Cell, MatrixRow, Outcome, Route, Tally, Verdict, Viewport};
use grantmap_session::Window;
use leptos::prelude::*;

use super::cursor::Place;
use crate::{
    browser,
    ui::{self, names, verdicts, words},
};

/// The keyboard's cell, and the principal and object that the panel explains.
#[derive(PartialEq)]
pub struct Highlights {
    pub cursor: Place,
    pub who: String,
    pub on: String,
}

pub fn classes(has_cursor: bool, is_explained: bool) -> &'static str {
    match (has_cursor, is_explained) {
        (true, true) => "cursor explained",
        (true, false) => "cursor",
        (false, true) => "explained",
        (false, false) => "",
    }
}

/// All that a row shows, so that it is drawn again only when this changes.
#[derive(PartialEq)]
struct Line {
    index: usize,
    row: MatrixRow,
    first_column: usize,
    /// For each column, how many objects it covers and whether its cell is the one explained.
    columns: Vec<(u32, bool)>,
    is_explained: bool,
    cursor: Option<Place>,
}

impl Line {
    fn at(index: usize, viewport: &Viewport, Highlights { cursor, who, on }: &Highlights) -> Option<Self> {
        let row = viewport.rows.get(index.checked_sub(viewport.first_row as usize + 1)?)?.clone();
        let is_explained = row.principal.name == *who;
        Some(Self {
            index,
            row,
            first_column: viewport.first_column as usize + 1,
            columns: viewport.columns.iter().map(|it| (it.covers, is_explained && it.object.key == *on)).collect(),
            is_explained,
            cursor: (cursor.row == index).then_some(*cursor),
        })
    }
}

/// How a cell is drawn and spoken.
struct Look {
    /// The verdict that tints it.
    tint: Option<Verdict>,
    label: String,
    content: AnyView,
}

fn single(outcome: Outcome) -> Look {
    let direct = outcome.on(Route::Direct);
    let beside = outcome.best_indirect().filter(|&(_, verdict)| Some(verdict) > direct).map(|(route, verdict)| {
        view! { <span class="indirect">{verdicts::mark(Some(verdict))}{if route == Route::Escalation { "can gain" } else { route.keyword() }}</span> }
    });
    let content = (direct.map(|_| verdicts::mark(direct)), beside).into_any();
    Look { tint: direct, label: verdicts::outcome_words(outcome), content }
}

/// A verdict's mark as a letter. Hundreds of these paint much faster than as many shapes.
fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allowed => "●",
        Verdict::Unknown => "◇",
        Verdict::Blocked => "✗",
    }
}

fn roll_up(Tally { allowed, blocked, unknown, indirect }: Tally, covers: u32) -> Look {
    let counts = [(Verdict::Allowed, allowed), (Verdict::Unknown, unknown), (Verdict::Blocked, blocked)];
    let mut present = counts.into_iter().filter(|&(_, count)| count > 0);
    let mut parts: Vec<_> = present.clone().map(|(verdict, count)| format!("{count} of {covers} {verdict}")).collect();
    parts.extend((indirect > 0).then(|| format!("{indirect} indirect, by another route")));
    let label = if parts.is_empty() { verdicts::word(None).to_owned() } else { parts.join(", ") };
    let Some((verdict, count)) = present.next() else {
        let content = (indirect > 0)
            .then(|| view! { <span class="indirect">{format!("{} indirect", words::brief(indirect.into()))}</span> });
        return Look { tint: None, label, content: content.into_any() };
    };
    let between = if covers < 100 { " of " } else { "/" };
    let others: Vec<_> = present.map(|(other, _)| view! { <span class=other.keyword()>{sign(other)}</span> }).collect();
    let also = (indirect > 0 || !others.is_empty())
        .then(|| view! { <span class="also">{others}{(indirect > 0).then_some("+")}</span> });
    let [count, covers] = [count, covers].map(|it| words::brief(it.into()));
    let content = (also, format!("{} {count}{between}{covers}", sign(verdict)));
    Look { tint: Some(verdict), label, content: content.into_any() }
}

fn cell(place: Place, cell: Cell, covers: u32, is_explained: bool, has_cursor: bool) -> AnyView {
    let (Look { tint, label, content }, kind) = match cell {
        Cell::Single(outcome) => (single(outcome), ""),
        Cell::RollUp(tally) if tally.allowed == covers => (roll_up(tally, covers), "roll-up"),
        Cell::RollUp(tally) => (roll_up(tally, covers), "roll-up partial"),
    };
    let title = label.clone();
    view! {
        <div
            role="gridcell"
            id=place.id()
            class=format!("{} {kind} {}", verdicts::tone(tint), classes(has_cursor, is_explained))
            aria-colindex=place.column + 1
            aria-selected=is_explained.then_some("true")
            aria-label=label
            title=title
        >
            {content}
        </div>
    }
    .into_any()
}

fn row(line: &Line) -> AnyView {
    let MatrixRow { principal, cells } = &line.row;
    let [label, other] = names::principal_labels(principal);
    let at = |column| Place { row: line.index, column };
    let has_cursor = |column| line.cursor == Some(at(column));
    let cells = (line.first_column..)
        .zip(cells)
        .zip(&line.columns)
        .map(|((column, &it), &(covers, is_explained))| cell(at(column), it, covers, is_explained, has_cursor(column)));
    view! {
        <div role="row" aria-rowindex=line.index + 1>
            <div role="rowheader" id=at(0).id() class=classes(has_cursor(0), line.is_explained) aria-colindex="1">
                <a class="name" tabindex="-1" href=names::principal_address(principal).to_string() title=format!("{label}\n{other}")>
                    {names::principal_icon(principal).view()}
                    <span class="clip">{label.to_owned()}</span>
                </a>
                {names::principal_remark(principal).map(ui::badge)}
            </div>
            {cells.collect_view()}
        </div>
    }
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
        let is_jump = first.abs_diff(self.indexes.start) * 2 > viewport.rows.len();
        let shift = if is_jump { self.shift.wrapping_add(self.indexes.start).wrapping_sub(first) } else { self.shift };
        Self { indexes: first..first + viewport.rows.len(), shift }
    }
}

pub fn rows(shown: RwSignal<Option<Arc<Window>>>, highlights: Memo<Highlights>) -> AnyView {
    let slots = Memo::new(move |last: Option<&Slots>| {
        shown.get().map(|window| last.cloned().unwrap_or_default().moved_to(&window.viewport)).unwrap_or_default()
    });
    let keys = move || {
        if shown.read().is_some() {
            queue_microtask(|| browser::mark("matrix"));
        }
        let Slots { indexes, shift } = slots.get();
        indexes.map(move |index| index.wrapping_add(shift))
    };
    let draw = move |key: usize| {
        let index = move || key.wrapping_sub(slots.read().shift);
        let line = Memo::new(move |_| Line::at(index(), &shown.get()?.viewport, &highlights.read()));
        move || line.read().as_ref().map(row)
    };
    view! { <For each=keys key=|&key| key children=draw /> }.into_any()
}
