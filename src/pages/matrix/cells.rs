//! The cells of one row. A screen has some 600, so each is one element with one run of text.

use grantmap_engine::{Cell, Outcome, Route, Tally, Verdict};
use leptos::prelude::document;
use web_sys::{Element, Text};

use super::cursor::Place;
use crate::ui::{verdicts, words};

#[derive(Clone, Copy, PartialEq)]
pub struct Shown {
    pub place: Place,
    pub cell: Cell,
    /// How many objects its column stands for.
    pub covers: u32,
    pub is_explained: bool,
    pub classes: &'static str,
}

/// How a cell is drawn and spoken.
#[derive(Default)]
struct Look {
    classes: String,
    label: String,
    text: String,
    /// Faint words after the text.
    aside: String,
    /// The signs of what else a roll-up holds.
    corner: String,
}

/// A verdict's mark as a letter, which paints much faster than a shape.
fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allowed => "●",
        Verdict::Unknown => "◇",
        Verdict::Blocked => "✗",
    }
}

fn single(outcome: Outcome) -> Look {
    let direct = outcome.on(Route::Direct);
    let (classes, label) = (format!("single {}", verdicts::tone(direct)), verdicts::outcome_words(outcome));
    let Some((route, verdict)) = outcome.best_indirect().filter(|&(_, verdict)| Some(verdict) > direct) else {
        return Look { classes, label, ..Look::default() };
    };
    let aside = if route == Route::Escalation { "can gain" } else { route.keyword() }.to_owned();
    Look {
        classes: format!("{classes} also-{verdict}"),
        label,
        text: sign(verdict).to_owned(),
        aside,
        ..Look::default()
    }
}

fn roll_up(Tally { allowed, blocked, unknown, indirect }: Tally, covers: u32) -> Look {
    let counts = [(Verdict::Allowed, allowed), (Verdict::Unknown, unknown), (Verdict::Blocked, blocked)];
    let mut present = counts.into_iter().filter(|&(_, count)| count > 0);
    let mut parts: Vec<_> = present.clone().map(|(verdict, count)| format!("{count} of {covers} {verdict}")).collect();
    parts.extend((indirect > 0).then(|| format!("{indirect} indirect, by another route")));
    let label = if parts.is_empty() { verdicts::word(None).to_owned() } else { parts.join(", ") };
    let Some((verdict, count)) = present.next() else {
        let aside = if indirect > 0 { format!("{} indirect", words::brief(indirect)) } else { String::new() };
        return Look { classes: "roll-up none".to_owned(), label, aside, ..Look::default() };
    };
    let also = present.clone().next().map_or_default(|(other, _)| format!(" also-{other}"));
    let classes = format!("roll-up {verdict}{}{also}", if allowed == covers { "" } else { " partial" });
    let corner = present.map(|(other, _)| sign(other)).chain((indirect > 0).then_some("+")).collect();
    let between = if covers < 100 { " of " } else { "/" };
    let [count, covers] = [count, covers].map(words::brief);
    Look { classes, label, text: format!("{} {count}{between}{covers}", sign(verdict)), corner, ..Look::default() }
}

const ATTRIBUTES: [&str; 9] =
    ["role", "id", "aria-colindex", "aria-selected", "class", "aria-label", "title", "data-aside", "data-corner"];

struct DrawnCell {
    element: Element,
    text: Text,
    shown: Option<Shown>,
    words: String,
    /// Of `ATTRIBUTES`. An empty one is absent.
    values: [String; ATTRIBUTES.len()],
}

impl DrawnCell {
    fn append_to(row: &Element) -> Option<Self> {
        let (element, text) = (document().create_element("div").ok()?, document().create_text_node(""));
        element.append_child(&text).and_then(|_| row.append_child(&element)).ok()?;
        Some(Self { element, text, shown: None, words: String::new(), values: Default::default() })
    }

    fn show(&mut self, shown: Shown) {
        if self.shown.replace(shown) == Some(shown) {
            return;
        }
        let Shown { place, cell, covers, is_explained, classes: highlights } = shown;
        let Look { classes, label, text, aside, corner } = match cell {
            Cell::Single(outcome) => single(outcome),
            Cell::RollUp(tally) => roll_up(tally, covers),
        };
        let (column, selected) = ((place.column + 1).to_string(), if is_explained { "true" } else { "" }.to_owned());
        let classes = format!("{classes} {highlights}");
        let values =
            ["gridcell".to_owned(), place.id(), column, selected, classes, label.clone(), label, aside, corner];
        for ((name, new), _) in ATTRIBUTES.iter().zip(&values).zip(&self.values).filter(|((_, new), old)| new != old) {
            _ = if new.is_empty() {
                self.element.remove_attribute(name)
            } else {
                self.element.set_attribute(name, new)
            };
        }
        self.values = values;
        if self.words != text {
            self.text.set_data(&text);
            self.words = text;
        }
    }
}

/// Whether a scroll leaves less than half of the lines on screen.
pub fn is_jump(from: usize, to: usize, on_screen: usize) -> bool {
    from.abs_diff(to) * 2 > on_screen
}

/// Leptos would remove and set every attribute of every cell on each scroll. This touches only those that differ.
#[derive(Default)]
pub struct Drawn(Vec<DrawnCell>);

impl Drawn {
    pub fn show(&mut self, row: &Element, cells: &[Shown]) {
        if let Some(first) = cells.first() {
            self.scroll_to(row, first.place.column);
        }
        self.0.drain(cells.len().min(self.0.len())..).for_each(|spare| spare.element.remove());
        self.0.extend((self.0.len()..cells.len()).filter_map(|_| DrawnCell::append_to(row)));
        self.0.iter_mut().zip(cells).for_each(|(drawn, &cell)| drawn.show(cell));
    }

    /// After a short scroll along the row, the cells that stay keep their elements. Those that left go to the other end.
    fn scroll_to(&mut self, row: &Element, column: usize) {
        let Some(DrawnCell { element: first, shown: Some(was), .. }) = self.0.first() else { return };
        let (first, steps) = (first.clone(), column.abs_diff(was.place.column));
        if is_jump(was.place.column, column, self.0.len()) {
            return;
        }
        if column > was.place.column {
            self.0[..steps].iter().for_each(|left| _ = row.append_child(&left.element));
            self.0.rotate_left(steps);
        } else {
            self.0.rotate_right(steps);
            self.0[..steps].iter().for_each(|left| _ = row.insert_before(&left.element, Some(&first)));
        }
    }
}
