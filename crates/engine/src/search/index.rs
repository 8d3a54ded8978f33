//! Every distinct name and comment, folded, in one buffer, with the places where each is used.

use std::{cmp::Reverse, collections::BinaryHeap};

use grantmap_model::{AttributeKey, ObjectId, Sym};
use memchr::memmem::Finder;

use super::terms::fold_into;
use crate::{Engine, PrincipalId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    Principal(PrincipalId),
    Object(ObjectId),
    Column(ObjectId, usize),
}

/// What a text is, at best. The order is the order of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Name,
    ColumnName,
    Comment,
    Unused,
}

/// Greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(Reverse<(u8, u32, Sym)>);

impl Rank {
    pub fn sym(&self) -> Sym {
        self.0.0.2
    }
}

#[derive(Debug)]
pub(crate) struct SearchIndex {
    /// The texts in the order of `syms`, each followed by a NUL so that no match spans two.
    text: String,
    syms: Vec<Sym>,
    /// By string: where its text starts, and then the end of the last.
    starts: Vec<u32>,
    roles: Vec<Role>,
    /// By string: where its places start, and then the end of the last.
    first_place: Vec<u32>,
    /// Principals, objects and columns are numbered in one sequence, in that order.
    places: Vec<u32>,
    principal_count: u32,
    /// By object: the number of its first column, and then the end of the last.
    first_column: Vec<u32>,
}

impl SearchIndex {
    pub fn new(engine: &Engine) -> Self {
        let strings = &engine.snapshot.strings;
        let mut roles = vec![Role::Unused; strings.count()];
        let mut first_place = vec![0_u32; strings.count() + 2];
        for_each_use(engine, |sym, role, _| {
            roles[sym.index()] = roles[sym.index()].min(role);
            first_place[sym.index() + 2] += 1;
        });
        for at in 1..first_place.len() {
            first_place[at] += first_place[at - 1];
        }
        let mut places = vec![0; first_place.pop().unwrap_or(0) as usize];
        for_each_use(engine, |sym, _, place| {
            let next = &mut first_place[sym.index() + 1];
            places[*next as usize] = place;
            *next += 1;
        });

        let used = || strings.iter().map(|(sym, text)| if roles[sym.index()] == Role::Unused { "" } else { text });
        let mut text = String::with_capacity(used().map(|text| text.len() + 1).sum());
        let mut starts = Vec::with_capacity(strings.count() + 1);
        for original in used() {
            starts.push(text.len() as u32);
            fold_into(&mut text, original);
            text.push('\0');
        }
        starts.push(text.len() as u32);

        let principal_count = engine.principals().len() as u32;
        let mut first_column = vec![principal_count + engine.snapshot.objects.len() as u32];
        for object in &engine.snapshot.objects {
            first_column.push(first_column[first_column.len() - 1] + object.columns.len() as u32);
        }
        let syms = strings.iter().map(|(sym, _)| sym).collect();
        Self { text, syms, starts, roles, first_place, places, principal_count, first_column }
    }

    pub(super) fn folded(&self, sym: Sym) -> &str {
        &self.text[self.starts[sym.index()] as usize..self.starts[sym.index() + 1] as usize - 1]
    }

    /// Each text that holds the needle, with where the needle first stands in it.
    pub(super) fn matches(&self, needle: &str) -> impl Iterator<Item = (Sym, usize)> {
        let finder = Finder::new(needle.as_bytes());
        let mut next = if needle.is_empty() || needle.contains('\0') { self.syms.len() } else { 0 };
        std::iter::from_fn(move || {
            let from = self.starts[next] as usize;
            let at = from + finder.find(&self.text.as_bytes()[from..])?;
            // Hits come in order and are often close, so gallop from the last one.
            let mut reach = 16;
            while self.starts.get(next + reach).is_some_and(|&start| start as usize <= at) {
                (next, reach) = (next + reach, reach * 2);
            }
            next +=
                self.starts[next..self.starts.len().min(next + reach)].partition_point(|&start| start as usize <= at);
            Some((self.syms[next - 1], at - self.starts[next - 1] as usize))
        })
    }

    pub(super) fn ranked(&self, needle: &str) -> BinaryHeap<Rank> {
        let rank = |(sym, at): (Sym, usize)| {
            let text = self.folded(sym);
            let fit = match text.as_bytes()[..at].last() {
                None if text.len() == needle.len() => 0,
                None => 1,
                Some(before) if !before.is_ascii_alphanumeric() => 2,
                Some(_) => 3,
            };
            let tier = match self.roles[sym.index()] {
                Role::Name => fit * 2,
                Role::ColumnName => fit * 2 + 3,
                Role::Comment | Role::Unused => fit + 10,
            };
            Rank(Reverse((tier, text.len() as u32, sym)))
        };
        self.matches(needle).map(rank).collect()
    }

    pub(super) fn places_of(&self, sym: Sym) -> &[u32] {
        &self.places[self.first_place[sym.index()] as usize..self.first_place[sym.index() + 1] as usize]
    }

    pub(super) fn uses_of(&self, sym: Sym) -> impl Iterator<Item = Use> {
        self.places_of(sym).iter().map(|&place| self.use_at(place))
    }

    pub(super) fn use_at(&self, place: u32) -> Use {
        if place < self.principal_count {
            Use::Principal(PrincipalId(place))
        } else if place < self.first_column[0] {
            Use::Object(ObjectId(place - self.principal_count))
        } else {
            let table = self.first_column.partition_point(|&first| first <= place) - 1;
            Use::Column(ObjectId(table as u32), (place - self.first_column[table]) as usize)
        }
    }

    /// The places of the columns in these objects.
    pub(super) fn columns_in(&self, objects: std::ops::Range<u32>) -> std::ops::Range<usize> {
        self.first_column[objects.start as usize] as usize..self.first_column[objects.end as usize] as usize
    }
}

fn for_each_use(engine: &Engine, mut visit: impl FnMut(Sym, Role, u32)) {
    let mut place = 0;
    let mut next = |texts: [(Sym, Role); 2]| {
        texts.into_iter().filter(|(sym, _)| !sym.is_empty()).for_each(|(sym, role)| visit(sym, role, place));
        place += 1;
    };
    let objects = &engine.snapshot.objects;
    engine
        .principals()
        .iter()
        .for_each(|principal| next([(principal.name, Role::Name), (principal.display_name, Role::Name)]));
    objects
        .iter()
        .for_each(|object| next([(object.name, Role::Name), (object.attribute(AttributeKey::Comment), Role::Comment)]));
    let columns = objects.iter().flat_map(|object| &object.columns);
    columns.for_each(|column| next([(column.name, Role::ColumnName), (column.comment, Role::Comment)]));
}
