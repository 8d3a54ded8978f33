//! The access graph and the lineage graph as pictures: a screenful of cards and wires, laid out from left to right.

mod access;
mod hubs;
mod layout;
mod lineage;
mod object;
mod principal;
mod routes;
mod sketch;
mod text;
mod trace;

use serde::{Deserialize, Serialize};

pub use self::{access::Centre, text::Font};
use crate::{Evidence, ObjectRef, PrincipalRef, Verdict};

/// The height of a card's title and subtitle. Its notes follow, then its columns.
pub const HEAD: f64 = 48.0;
pub const NOTE: f64 = 19.0;
pub const ROW: f64 = 24.0;
/// The space left and right of a card's text.
pub const MARGINS: [f64; 2] = [31.0, 12.0];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub width: f64,
    pub height: f64,
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    /// It holds as many cards as a picture may, so some folds stay shut.
    pub is_full: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// Unique in the picture, and the same when more of it is opened.
    pub key: String,
    pub subject: Subject,
    pub title: String,
    pub subtitle: String,
    pub ink: Ink,
    pub is_centre: bool,
    pub notes: Vec<Note>,
    pub rows: Vec<Row>,
    /// The facts that it stands for.
    pub facts: Vec<Evidence>,
    pub handles: Vec<Handle>,
    pub frame: Frame,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Principal(PrincipalRef),
    Object(ObjectRef),
    /// What one principal holds on one object.
    Grant,
    /// A condition that is not met, or not known to be.
    Gap,
    /// "and 4,812 more"
    #[default]
    Fold,
}

/// Where paths share a wire, the later ink wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ink {
    #[default]
    Plain,
    Blocked,
    Masked,
    Unknown,
    /// Access by a route other than `direct`.
    Detour,
    Allowed,
    Sensitive,
}

impl From<Verdict> for Ink {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Allowed => Self::Allowed,
            Verdict::Blocked => Self::Blocked,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub ink: Ink,
    pub text: String,
}

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    /// Its type, or what is special about it.
    pub remark: Note,
}

/// Something that opens. A picture is asked for with the keys of all that is open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handle {
    pub key: String,
    pub side: Side,
    /// "Show 12 members"
    pub label: String,
    /// Using it takes its key off the list. Otherwise using it adds the key, each time for one more batch.
    pub is_open: bool,
    /// What it stands for is in the picture. Some things are until their key is listed.
    pub is_shown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Left,
    Right,
    /// The card's columns.
    Inside,
    /// The rest of a fold, or of a card's columns.
    More,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A card, or one of its rows, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct End {
    pub card: usize,
    pub row: Option<usize>,
}

impl From<usize> for End {
    fn from(card: usize) -> Self {
        Self { card, row: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wire {
    pub from: End,
    pub to: End,
    pub ink: Ink,
    /// What `from` is to `to`: "is in", "contains".
    pub verb: String,
    /// SVG path data for the line, and for the arrow at its end.
    pub path: String,
    pub head: String,
}

impl Card {
    /// How far below the card's top a row starts.
    pub fn row_top(&self, row: usize) -> f64 {
        let notes = if self.notes.is_empty() { 0.0 } else { self.notes.len() as f64 * NOTE + 4.0 };
        HEAD + notes + row as f64 * ROW
    }

    pub fn handle(&self, side: Side) -> Option<&Handle> {
        self.handles.iter().find(|handle| handle.side == side)
    }

    /// "shop.gold.orders", "SELECT on schema gold"
    pub fn name(&self) -> String {
        match &self.subject {
            Subject::Principal(principal) => principal.name.clone(),
            Subject::Object(object) => object.name.clone(),
            Subject::Grant | Subject::Gap | Subject::Fold => format!("{} {}", self.title, self.subtitle),
        }
    }
}
