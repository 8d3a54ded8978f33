//! The rows of the grid.

use grantmap_engine::{Cell, MatrixColumn, MatrixRow, Outcome, Route, Tally, Verdict, Viewport};
use leptos::prelude::*;

use super::cursor::Place;
use crate::ui::{self, names, verdicts, words};

/// The keyboard's cell, and the principal and object that the panel explains.
pub struct Highlights {
    pub cursor: Place,
    pub who: String,
    pub on: String,
}

impl Highlights {
    pub fn classes(&self, place: Place, is_explained: bool) -> &'static str {
        match (place == self.cursor, is_explained) {
            (true, true) => "cursor explained",
            (true, false) => "cursor",
            (false, true) => "explained",
            (false, false) => "",
        }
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
    let content = view! {
        {verdicts::mark(Some(verdict))}
        {format!("{}{between}{}", words::brief(count.into()), words::brief(covers.into()))}
        <span class="also">{present.map(|(other, _)| verdicts::mark(Some(other))).collect_view()}{(indirect > 0).then_some("+")}</span>
    };
    Look { tint: Some(verdict), label, content: content.into_any() }
}

fn cell(place: Place, cell: Cell, column: &MatrixColumn, is_explained: bool, highlights: &Highlights) -> AnyView {
    let (Look { tint, label, content }, kind) = match cell {
        Cell::Single(outcome) => (single(outcome), ""),
        Cell::RollUp(tally) if tally.allowed == column.covers => (roll_up(tally, column.covers), "roll-up"),
        Cell::RollUp(tally) => (roll_up(tally, column.covers), "roll-up partial"),
    };
    let title = label.clone();
    view! {
        <div
            role="gridcell"
            id=place.id()
            class=format!("{} {kind} {}", verdicts::tone(tint), highlights.classes(place, is_explained))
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

fn row(
    index: usize,
    MatrixRow { principal, cells }: &MatrixRow,
    viewport: &Viewport,
    highlights: &Highlights,
) -> AnyView {
    let (is_explained, [label, other]) = (principal.name == highlights.who, names::principal_labels(principal));
    let at = |column| Place { row: index, column };
    let columns = (viewport.first_column as usize + 1..).zip(&viewport.columns);
    let cells = columns.zip(cells).map(|((number, column), &it)| {
        cell(at(number), it, column, is_explained && column.object.key == highlights.on, highlights)
    });
    view! {
        <div role="row" aria-rowindex=index + 1>
            <div role="rowheader" id=at(0).id() class=highlights.classes(at(0), is_explained) aria-colindex="1">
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

pub fn rows(viewport: &Viewport, highlights: &Highlights) -> AnyView {
    let rows = (viewport.first_row as usize + 1..).zip(&viewport.rows);
    rows.map(|(index, it)| row(index, it, viewport, highlights)).collect_view().into_any()
}
