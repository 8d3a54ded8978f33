//! The cell that the keyboard is on.

use grantmap_engine::{MatrixColumn, MatrixRow, Viewport};
use leptos::{ev, prelude::*};

use crate::ui::Axis;

/// Row 0 and column 0 are the headers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

/// The keyboard's cell, and the principal and object that the panel explains.
#[derive(PartialEq)]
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

pub enum Target<'a> {
    Principal(&'a MatrixRow),
    Column(&'a MatrixColumn),
    Cell(&'a MatrixRow, &'a MatrixColumn),
}

impl Place {
    pub fn id(self) -> String {
        format!("cell-{}-{}", self.row, self.column)
    }

    pub fn from_id(id: &str) -> Option<Self> {
        let (row, column) = id.strip_prefix("cell-")?.split_once('-')?;
        Some(Self { row: row.parse().ok()?, column: column.parse().ok()? })
    }

    /// What is here, if it is on screen.
    pub fn target(self, viewport: &Viewport) -> Option<Target<'_>> {
        let row = || viewport.rows.get(self.row.checked_sub(viewport.first_row as usize + 1)?);
        let column = || viewport.columns.get(self.column.checked_sub(viewport.first_column as usize + 1)?);
        Some(match (self.row, self.column) {
            (0, _) => Target::Column(column()?),
            (_, 0) => Target::Principal(row()?),
            _ => Target::Cell(row()?, column()?),
        })
    }

    /// Where a key leads, as the ARIA grid pattern has it.
    pub fn after(self, event: &ev::KeyboardEvent, rows: Axis, columns: Axis) -> Option<Self> {
        let Self { row, column } = self;
        let (last_row, last_column, is_far) =
            (rows.count.get(), columns.count.get(), event.ctrl_key() || event.meta_key());
        let (row, column) = match event.key().as_str() {
            // Alt with an arrow is the browser's Back and Forward.
            _ if event.alt_key() => return None,
            "ArrowUp" => (row.saturating_sub(1), column),
            "ArrowDown" => (row + 1, column),
            "ArrowLeft" => (row, column.saturating_sub(1)),
            "ArrowRight" => (row, column + 1),
            "PageUp" => (row.saturating_sub(rows.fitting()).max(1), column),
            "PageDown" => (row + rows.fitting(), column),
            "Home" => (if is_far { 1 } else { row }, 1),
            "End" => (if is_far { last_row } else { row }, last_column),
            _ => return None,
        };
        Some(if (row, column) == (0, 0) {
            self
        } else {
            Self { row: row.min(last_row), column: column.min(last_column) }
        })
    }

    pub fn reveal(self, rows: Axis, columns: Axis) {
        for (axis, at) in [(rows, self.row), (columns, self.column)] {
            if let Some(index) = at.checked_sub(1) {
                axis.reveal(index);
            }
        }
    }
}
