//! A picture in the making: each card and wire once, and big fan-outs folded.

use foldhash::HashMap;
use grantmap_model::{ObjectId, ObjectKind};

use super::{Card, End, Handle, Ink, Note, Picture, Side, Subject, Wire, layout::lay_out};
use crate::{Engine, Evidence, PrincipalId, words::number};

/// How many more a fold shows each time it is opened.
const BATCH: usize = 20;
/// Past this nobody can follow a picture, and the lists on other pages serve better.
const MOST_CARDS: usize = 250;

/// Cards of an earlier band stand to the left of all cards of a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Band {
    Principals,
    Grants,
    Catalogs,
    Schemas,
    Leaves,
}

impl Band {
    pub fn of(kind: ObjectKind) -> Self {
        match kind {
            ObjectKind::Schema => Self::Schemas,
            _ if kind.container() == ObjectKind::Schema => Self::Leaves,
            _ => Self::Catalogs,
        }
    }
}

pub(super) struct Sketch<'a> {
    pub engine: &'a Engine,
    opened: &'a [String],
    pub picture: Picture,
    bands: Vec<Band>,
    cards: HashMap<String, usize>,
    wires: HashMap<(End, End), usize>,
}

impl<'a> Sketch<'a> {
    pub fn new(engine: &'a Engine, opened: &'a [String]) -> Self {
        let (cards, wires) = Default::default();
        Self { engine, opened, picture: Picture::default(), bands: Vec::new(), cards, wires }
    }

    pub fn finish(mut self) -> Picture {
        lay_out(&mut self.picture, &self.bands);
        self.picture
    }

    pub fn card(&mut self, key: String, band: Band, make: impl FnOnce() -> Card) -> usize {
        *self.cards.entry(key).or_insert_with_key(|key| {
            self.picture.cards.push(Card { key: key.clone(), ..make() });
            self.bands.push(band);
            self.bands.len() - 1
        })
    }

    pub fn principal(&mut self, id: PrincipalId) -> usize {
        let engine = self.engine;
        self.card(format!("p{}", id.0), Band::Principals, || {
            let principal = engine.principal_ref(id);
            let kind = principal.kind.keyword().replace('_', " ");
            let (title, subtitle) = match principal.name.split_once('@') {
                _ if !principal.members_known => (principal.name.clone(), "members unknown".to_owned()),
                _ if !principal.display_name.is_empty() && principal.display_name != principal.name => {
                    (principal.display_name.clone(), principal.name.clone())
                }
                Some((local, domain)) => (local.to_owned(), format!("@{domain}")),
                None => (principal.name.clone(), kind),
            };
            Card { title, subtitle, subject: Subject::Principal(principal), ..Card::default() }
        })
    }

    pub fn object(&mut self, id: ObjectId) -> usize {
        let engine = self.engine;
        self.card(format!("o{}", id.0), Band::of(engine.snapshot[id].kind), || {
            let object = engine.object_ref(id);
            let (title, subtitle) = (object.short_name.clone(), object.noun.clone());
            Card { title, subtitle, subject: Subject::Object(object), ..Card::default() }
        })
    }

    pub fn wire(&mut self, from: impl Into<End>, to: impl Into<End>, ink: Ink, verb: &str) {
        let (from, to, wires) = (from.into(), to.into(), &mut self.picture.wires);
        let at = *self.wires.entry((from, to)).or_insert_with(|| {
            wires.push(Wire { from, to, ink, verb: verb.to_owned(), path: String::new(), head: String::new() });
            wires.len() - 1
        });
        wires[at].ink = wires[at].ink.max(ink);
    }

    pub fn note(&mut self, card: usize, ink: Ink, text: impl Into<String>) {
        let (note, notes) = (Note { ink, text: text.into() }, &mut self.picture.cards[card].notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn fact(&mut self, card: usize, fact: Evidence) {
        let facts = &mut self.picture.cards[card].facts;
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }

    fn times_opened(&self, key: &str) -> usize {
        self.opened.iter().filter(|opened| *opened == key).count()
    }

    /// Gives a card a handle that shows and hides `what`, and tells whether that is shown.
    pub fn toggle(&mut self, card: usize, side: Side, what: &str, by_default: bool) -> bool {
        let key = format!("{}{}", self.picture.cards[card].key, side.suffix());
        let is_open = self.times_opened(&key) > 0;
        let is_shown = is_open != by_default;
        let label = format!("{} {what}", if is_shown { "Hide" } else { "Show" });
        if self.picture.cards[card].handle(side).is_none() {
            self.picture.cards[card].handles.push(Handle { key, side, label, is_open, is_shown });
        }
        is_shown
    }

    /// How many of `total` to show: `at_first`, and a batch more for each time that `key` was opened.
    pub fn quota(&self, key: &str, at_first: usize, total: usize) -> usize {
        let wanted = at_first + BATCH * self.times_opened(key);
        // A fold of one takes as much room as what it hides.
        if total <= wanted + 1 { total } else { wanted }
    }

    /// Draws the first few items, and gives a card that stands for the rest, if any are left.
    pub fn fan<T>(
        &mut self,
        fan: Fan,
        total: usize,
        items: impl IntoIterator<Item = T>,
        mut draw: impl FnMut(&mut Self, T),
    ) -> Option<usize> {
        let mut rest = total;
        for item in items.into_iter().take(self.quota(&fan.key, fan.at_first, total)) {
            self.picture.is_full |= self.bands.len() >= MOST_CARDS;
            if self.picture.is_full {
                break;
            }
            draw(self, item);
            rest -= 1;
        }
        let label = format!("Show {} more", rest.min(BATCH));
        let handle = Handle { key: fan.key.clone(), side: Side::More, label, is_open: false, is_shown: false };
        let handles = if self.picture.is_full { Vec::new() } else { vec![handle] };
        let title = format!("and {} more", number(rest));
        let make = || Card { title, subtitle: fan.what.to_owned(), handles, ..Card::default() };
        (rest > 0).then(|| self.card(fan.key.clone(), fan.band, make))
    }
}

pub(super) struct Fan<'a> {
    pub key: String,
    pub at_first: usize,
    /// "members"
    pub what: &'a str,
    pub band: Band,
}

impl Side {
    fn suffix(self) -> char {
        match self {
            Self::Left => 'l',
            Self::Right => 'r',
            Self::Inside => 'c',
            Self::More => 'm',
        }
    }
}
