//! What is selected, the paths through it, and where the arrow keys lead from it.

use grantmap_engine::picture::{End, Picture, Wire};

/// A card or one of its columns, by name, so that it is found again when the picture grows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    card: String,
    column: Option<String>,
}

impl Mark {
    pub fn at(picture: &Picture, end: End) -> Option<Self> {
        let card = picture.cards.get(end.card)?;
        let column = end.row.and_then(|row| card.rows.get(row)).map(|row| row.name.clone());
        Some(Self { card: card.key.clone(), column })
    }

    pub fn find(&self, picture: &Picture) -> Option<End> {
        let card = picture.cards.iter().position(|card| card.key == self.card)?;
        Some(End { card, row: picture.cards[card].rows.iter().position(|row| Some(&row.name) == self.column.as_ref()) })
    }
}

/// Everything upstream and downstream of one end.
#[derive(Clone, PartialEq, Eq)]
pub struct Paths {
    pub wires: Vec<bool>,
    pub ends: Vec<End>,
}

impl Paths {
    pub fn through(picture: &Picture, start: End) -> Self {
        let mut paths = Self { wires: vec![false; picture.wires.len()], ends: Vec::new() };
        for is_downstream in [true, false] {
            let way = |wire: &Wire| if is_downstream { (wire.from, wire.to) } else { (wire.to, wire.from) };
            let (mut reached, mut next) = (vec![start], 0);
            while let Some(&end) = reached.get(next) {
                next += 1;
                for (is_lit, (near, far)) in paths.wires.iter_mut().zip(picture.wires.iter().map(way)) {
                    if near == end || (near.card == end.card && end.row.is_none()) {
                        *is_lit = true;
                        reached.extend((!reached.contains(&far)).then_some(far));
                    }
                }
            }
            paths.ends.extend(reached);
        }
        paths
    }
}

/// The nearest card or column to the left or right, along a wire if there is one.
pub fn beside(picture: &Picture, from: End, rightward: bool) -> Option<End> {
    let own = picture.cards[from.card].frame;
    let is_there = |end: &End| {
        let x = picture.cards[end.card].frame.x;
        if rightward { x > own.x } else { x < own.x }
    };
    let distance = |end: &End| {
        let frame = picture.cards[end.card].frame;
        ((frame.x - own.x).abs() as u32, (frame.y - own.y).abs() as u32)
    };
    let both_ways = picture.wires.iter().flat_map(|wire| [(wire.from, wire.to), (wire.to, wire.from)]);
    let wired = both_ways.filter(|(near, _)| *near == from || (near.card == from.card && from.row.is_none()));
    let along = wired.map(|(_, far)| if from.row.is_some() { far } else { far.card.into() });
    let any = (0..picture.cards.len()).map(End::from);
    along.filter(is_there).min_by_key(distance).or_else(|| any.filter(is_there).min_by_key(distance))
}

/// The next card or column above or below.
pub fn stacked(picture: &Picture, from: End, downward: bool) -> Option<End> {
    let cards = &picture.cards;
    let mut column: Vec<usize> = (0..cards.len()).filter(|&at| cards[at].frame.x == cards[from.card].frame.x).collect();
    column.sort_by_key(|&at| cards[at].frame.y as u32);
    let with_rows =
        |card: usize| [None].into_iter().chain((0..cards[card].rows.len()).map(Some)).map(move |row| End { card, row });
    let ends: Vec<End> = column.into_iter().flat_map(with_rows).collect();
    let at = ends.iter().position(|&end| end == from)?;
    ends.get(if downward { at + 1 } else { at.checked_sub(1)? }).copied()
}
