//! Replies are sized by the screen, never by the estate.

use std::ops::Range;

use grantmap_engine::Page;
use serde::{Deserialize, Serialize};

/// More rows than any screen shows.
const LONGEST_SPAN: usize = 500;

/// The part of a list that is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub first: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paged<T> {
    pub total: usize,
    pub first: usize,
    pub items: Vec<T>,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.first..self.first.saturating_add(self.count.min(LONGEST_SPAN))
    }

    /// Describes the wanted part of a list.
    pub fn page<T, U>(self, all: &[T], describe: impl FnMut(&T) -> U) -> Paged<U> {
        let wanted = all.iter().skip(self.first).take(self.range().len());
        Paged { total: all.len(), first: self.first, items: wanted.map(describe).collect() }
    }

    /// Takes a page that the engine made for [`Span::range`].
    pub fn paged<T>(self, page: Page<T>) -> Paged<T> {
        Paged { total: usize::try_from(page.total).unwrap_or(usize::MAX), first: self.first, items: page.rows }
    }
}
