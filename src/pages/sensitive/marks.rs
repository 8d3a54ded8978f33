//! Masks, filters and tags, as other pages show them.

use grantmap_engine::{Exposure, Level};
use grantmap_model::names::same_column;
use grantmap_session::{Mark, Marks};
use leptos::prelude::*;

use super::settings;
use crate::{
    ask::{Answer, ask},
    pages::graph,
    ui,
};

pub fn of(key: StoredValue<String>) -> Answer<Vec<Mark>> {
    let settings = settings::chosen();
    ask(move || Some(Marks { key: key.get_value(), settings: settings.get() }))
}

/// Those of one column or, for the empty name, of the object itself.
pub fn badges(marks: Answer<Vec<Mark>>, column: &str) -> AnyView {
    let column = column.to_owned();
    let badge =
        |mark: &Mark| view! { <span class="contents" title=mark.detail.clone()>{graph::badge(&mark.note)}</span> };
    ui::live(move || {
        let own = |all: &[Mark]| all.iter().filter(|mark| same_column(&mark.column, &column)).map(badge).collect_view();
        marks.get().map(|all| own(&all)).into_any()
    })
}

/// "(email is masked for them)", of the columns that a reader does not get raw.
pub fn withheld(columns: &[Exposure]) -> Option<String> {
    let clause = |level, [one, many]: [&str; 2]| {
        let names: Vec<&str> = columns.iter().filter(|it| it.level == level).map(|it| &*it.column).collect();
        match &*names {
            [] => None,
            [only] => Some(format!("{only} {one}")),
            [first @ .., last] if first.len() < 4 => Some(format!("{} and {last} {many}", first.join(", "))),
            _ => Some(format!("{} and {} more columns {many}", names[..3].join(", "), names.len() - 3)),
        }
    };
    let clauses = [
        clause(Level::Fails, ["fails for them", "fail for them"]),
        clause(Level::Masked, ["is masked for them", "are masked for them"]),
        clause(Level::Unknown, ["may be masked for them", "may be masked for them"]),
        columns.iter().any(|it| it.level == Level::Filtered).then(|| "rows are filtered for them".to_owned()),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    (!clauses.is_empty()).then(|| format!("({})", clauses.join("; ")))
}
