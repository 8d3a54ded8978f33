//! The lineage graph: tables and views as cards that open to their columns.

use std::collections::{BTreeMap, VecDeque};

use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use grantmap_model::{ObjectId, ObjectKind, names};

use super::{
    Card, End, Handle, Ink, Note, Picture, Row, Side, Subject,
    sketch::{Band, Fan, Sketch},
};
use crate::{
    Action, Basis, ColumnLink, ColumnMark, ColumnRef, Direction, Effect, Engine, Level, Route, Verdict,
    evaluate::Sets,
    words::{counted, number},
};

/// About how many cards are shown on each side of the centre before any is opened.
const ROOM: usize = 12;
const NEIGHBOURS: usize = 6;
const COLUMNS: usize = 8;

/// A table in the picture.
struct Drawn {
    card: usize,
    marks: Vec<ColumnMark>,
}

struct Lineage<'a> {
    sketch: Sketch<'a>,
    /// With a column to follow: the links on its way, and nothing else is drawn.
    followed: Option<Vec<ColumnLink>>,
    tables: BTreeMap<ObjectId, Drawn>,
    /// Tables whose neighbours on one side are still to be drawn, each with the room left for those.
    pending: VecDeque<(ObjectId, Side, usize)>,
}

impl Engine {
    /// Around a table, one of its columns, or the tables of a schema or catalog.
    pub fn lineage_picture(&self, object: ObjectId, column: Option<&str>, opened: &[String]) -> Picture {
        let followed = column.map(|column| self.column_lineage(object, Some(column), Direction::Both));
        let sketch = Sketch::new(self, opened);
        let mut lineage = Lineage { sketch, followed, tables: BTreeMap::new(), pending: VecDeque::new() };
        lineage.start(object);
        while let Some((table, side, room)) = lineage.pending.pop_front() {
            lineage.hop(table, side, room);
        }
        let has_few = self.lineage_sources(object).len() + self.lineage_targets(object).len() <= 4;
        let is_beside =
            |table| self.lineage_sources(object).iter().chain(self.lineage_targets(object)).any(|it| it.0 == table);
        let tables: Vec<ObjectId> = lineage.tables.keys().copied().collect();
        let mut sets = Sets::new(self);
        for &table in &tables {
            lineage.count_readers(table, &mut sets);
            let shows_columns = column.is_some() || table == object || (has_few && is_beside(table));
            lineage.add_columns(table, shows_columns, column.filter(|_| table == object));
        }
        tables.into_iter().for_each(|table| lineage.wire_into(table));
        lineage.sketch.finish()
    }
}

fn table_of(column: &ColumnRef) -> Option<ObjectId> {
    column.table.as_ref().map(|table| table.id)
}

impl ColumnMark {
    /// What is special about the column, if anything.
    pub fn remark(&self) -> Option<Note> {
        let (ink, text) = match (self.level, self.sensitivity.as_ref().map(|it| it.basis)) {
            (Level::Masked, _) => (Ink::Masked, "masked"),
            (Level::Fails, _) => (Ink::Blocked, "query fails"),
            (Level::Unknown, Some(_)) | (_, Some(Basis::Unknown)) => (Ink::Unknown, "may be raw"),
            (_, Some(Basis::Suspected)) => (Ink::Sensitive, "suspected"),
            (_, Some(_)) => (Ink::Sensitive, "sensitive"),
            (_, None) => return None,
        };
        Some(Note { ink, text: text.to_owned() })
    }

    fn ink(&self) -> Ink {
        self.remark().map_or(Ink::Plain, |remark| remark.ink)
    }
}

impl Lineage<'_> {
    fn start(&mut self, object: ObjectId) {
        let engine = self.sketch.engine;
        let is_linked = |&table: &ObjectId| engine.is_fed(table) || !engine.lineage_targets(table).is_empty();
        let linked: Vec<ObjectId> = engine.tables_in(object).filter(is_linked).collect();
        if engine.snapshot[object].kind == ObjectKind::Table {
            let card = add(&mut self.sketch, &mut self.tables, object);
            self.sketch.centre(card);
            self.pending.extend([Side::Left, Side::Right].map(|side| (object, side, ROOM)));
        } else {
            let fan = Fan { key: "tables".to_owned(), at_first: NEIGHBOURS, what: "with lineage", band: Band::Leaves };
            self.sketch.fan(fan, linked.len(), &linked, |sketch, &table| {
                add(sketch, &mut self.tables, table);
                self.pending.extend([Side::Left, Side::Right].map(|side| (table, side, 2)));
            });
        }
        if linked.is_empty() || self.followed.as_ref().is_some_and(Vec::is_empty) {
            let card = self.sketch.object(object);
            self.sketch.note(card, Ink::Plain, "no lineage is known");
        }
    }

    fn neighbours(&self, table: ObjectId, side: Side) -> Vec<ObjectId> {
        let (engine, is_upward) = (self.sketch.engine, side == Side::Left);
        let mut found: Vec<ObjectId> = match &self.followed {
            Some(links) => {
                let ends = links.iter().map(|link| [&link.source, &link.target].map(table_of));
                let ends = ends.map(|[source, target]| if is_upward { (target, source) } else { (source, target) });
                ends.filter(|&(near, _)| near == Some(table)).filter_map(|(_, far)| far).collect()
            }
            None if is_upward => engine.lineage_sources(table).iter().map(|link| link.0).collect(),
            None => engine.lineage_targets(table).iter().map(|link| link.0).collect(),
        };
        found.sort_unstable();
        found.dedup();
        found.retain(|&other| other != table);
        found
    }

    fn hop(&mut self, table: ObjectId, side: Side, room: usize) {
        let (card, neighbours) = (self.tables[&table].card, self.neighbours(table, side));
        let (noun, what) = if side == Side::Left { ("source", "sources") } else { ("target", "downstream") };
        let is_followed = self.followed.is_some();
        // With no room, a handle is worth having only if it would add something.
        let is_idle = room == 0 && !is_followed && neighbours.iter().all(|other| self.tables.contains_key(other));
        if neighbours.is_empty()
            || is_idle
            || !self.sketch.toggle(card, side, &counted(neighbours.len(), noun), room > 1)
        {
            return;
        }
        let onward = if is_followed { room * 5 / 6 } else { room * 2 / 3 } / neighbours.len().min(NEIGHBOURS);
        let (back, way) = if side == Side::Left { (Side::Right, "up") } else { (Side::Left, "down") };
        let fan = Fan { key: format!("{way}{}", table.0), at_first: NEIGHBOURS, what, band: Band::Leaves };
        let rest = self.sketch.fan(fan, neighbours.len(), neighbours, |sketch, other| {
            if !self.tables.contains_key(&other) {
                add(sketch, &mut self.tables, other);
                self.pending.push_back((other, side, onward.max(1)));
                self.pending.extend((!is_followed).then_some((other, back, 0)));
            }
        });
        match (rest, side) {
            (Some(fold), Side::Left) => self.sketch.wire(fold, card, Ink::Plain, "feed"),
            (Some(fold), _) => self.sketch.wire(card, fold, Ink::Plain, "feeds"),
            (None, _) => {}
        }
    }

    /// People, service principals and recipients who can query the table itself.
    fn count_readers(&mut self, table: ObjectId, sets: &mut Sets) {
        let (engine, card) = (self.sketch.engine, self.tables[&table].card);
        let readers = sets.able(table, Action::Read, &[Route::Direct, Route::Share]);
        let count = |set: &FixedBitSet| set.ones().filter(|&at| !engine.principals()[at].is_group).count();
        let sure = count(&readers.sure);
        let possible = count(readers.at_least_possible()) - sure;
        // Grants or members that were not loaded may add readers whom nothing names.
        let is_open = |group| engine.direct(group, table, Action::Read) > Some(Verdict::Blocked);
        let holders = engine.holdings_at(table).map(|it| it.holder);
        let has_unnamed = engine.stranger_may_read(table)
            || holders.filter(|&holder| engine.graph.opened_by(holder).is_some()).any(is_open);
        let (ink, text) = match (sure, possible) {
            (0, _) if has_unnamed => (Ink::Unknown, "readers unknown".to_owned()),
            _ if has_unnamed => (Ink::Unknown, format!("at least {}", counted(sure, "direct reader"))),
            (_, 0) => (Ink::Plain, counted(sure, "direct reader")),
            _ => (Ink::Unknown, format!("{} to {}", number(sure), counted(sure + possible, "direct reader"))),
        };
        self.sketch.note(card, ink, text);
        if engine.lineage_problem(table).is_some() {
            self.sketch.note(card, Ink::Unknown, "query not understood");
        }
        if engine.snapshot[table].details().guards.iter().any(|guard| guard.column.is_empty()) {
            self.sketch.note(card, Ink::Masked, "row filter");
        }
    }

    /// Rows for the columns, the sensitive ones first to be picked. A shut card counts those instead.
    fn add_columns(&mut self, table: ObjectId, by_default: bool, followed: Option<&str>) {
        let Drawn { card, ref marks } = self.tables[&table];
        let on_the_way: Option<HashSet<_>> = self.followed.as_ref().map(|links| {
            let ends = links.iter().flat_map(|link| [&link.source, &link.target]);
            let own = ends.filter(|end| table_of(end) == Some(table)).map(|end| &*end.column);
            own.chain(followed).map(names::lower).collect()
        });
        let is_wanted =
            |mark: &&ColumnMark| on_the_way.as_ref().is_none_or(|all| all.contains(&names::lower(&mark.name)));
        let mut wanted: Vec<_> = marks.iter().filter(is_wanted).enumerate().collect();
        if wanted.is_empty() || !self.sketch.toggle(card, Side::Inside, "columns", by_default) {
            let mut counts: BTreeMap<_, usize> = BTreeMap::new();
            for remark in wanted.iter().filter_map(|(_, mark)| mark.remark()) {
                *counts.entry((remark.ink, remark.text)).or_default() += 1;
            }
            counts
                .into_iter()
                .rev()
                .for_each(|((ink, word), count)| self.sketch.note(card, ink, format!("{count} {word}")));
            return;
        }
        let (key, total) = (format!("columns{}", table.0), wanted.len());
        wanted.sort_by_key(|(_, mark)| mark.ink() == Ink::Plain);
        wanted.truncate(self.sketch.quota(&key, COLUMNS, total));
        wanted.sort_by_key(|&(at, _)| at);
        let label = format!("and {} more", number(total - wanted.len()));
        let more =
            (wanted.len() < total).then_some(Handle { key, side: Side::More, label, is_open: false, is_shown: false });
        let row = |(_, mark): (usize, &ColumnMark)| Row {
            name: mark.name.clone(),
            remark: mark.remark().unwrap_or_else(|| Note { ink: Ink::Plain, text: bare_type(&mark.data_type) }),
        };
        let card = &mut self.sketch.picture.cards[card];
        card.handles.extend(more);
        card.rows = wanted.into_iter().map(row).collect();
    }

    /// Where a column's wires end, and how it is marked.
    fn end(&self, column: &ColumnRef) -> Option<(End, Ink)> {
        let Drawn { card, marks } = self.tables.get(&table_of(column)?)?;
        let row =
            self.sketch.picture.cards[*card].rows.iter().position(|row| names::same_column(&row.name, &column.column));
        let mark = marks.iter().find(|mark| names::same_column(&mark.name, &column.column));
        Some((End { card: *card, row }, mark.map_or(Ink::Plain, ColumnMark::ink)))
    }

    fn wire_into(&mut self, table: ObjectId) {
        let (engine, card) = (self.sketch.engine, self.tables[&table].card);
        let links = match &self.followed {
            Some(links) => links.iter().filter(|link| table_of(&link.target) == Some(table)).cloned().collect(),
            None => engine.column_links_into(table),
        };
        let mut joined = HashSet::default();
        for link in &links {
            let Some((to, arrives)) = self.end(&link.target) else { continue };
            if link.source.table.is_none() {
                let source = self.sketch.card(format!("missing{}", table.0), Band::Leaves, || Card {
                    subject: Subject::Gap,
                    title: "A source".to_owned(),
                    subtitle: "that is not loaded".to_owned(),
                    ink: Ink::Unknown,
                    ..Card::default()
                });
                self.sketch.wire(source, to, Ink::Unknown, "feeds");
            }
            let Some((from, leaves)) = self.end(&link.source) else { continue };
            let ink = match (link.effect, leaves) {
                (Effect::Counted, _) | (_, Ink::Plain) => Ink::Plain,
                (Effect::Masked, _) => Ink::Masked,
                _ => arrives,
            };
            // A column that is folded away would send its wire to the card's head, which misleads.
            let is_folded = |end: End| end.row.is_none() && !self.sketch.picture.cards[end.card].rows.is_empty();
            if ink != Ink::Plain || !(is_folded(from) || is_folded(to)) {
                joined.insert(from.card);
                self.sketch.wire(from, to, ink, "feeds");
            }
        }
        for (source, _) in engine.lineage_sources(table).iter().filter(|_| self.followed.is_none()) {
            if let Some(source) = self.tables.get(source).filter(|source| !joined.contains(&source.card)) {
                self.sketch.wire(source.card, card, Ink::Plain, "feeds");
            }
        }
    }
}

fn add(sketch: &mut Sketch, tables: &mut BTreeMap<ObjectId, Drawn>, table: ObjectId) -> usize {
    let (engine, card) = (sketch.engine, sketch.object(table));
    sketch.picture.cards[card].subtitle = engine.snapshot.full_name(engine.snapshot[table].parent);
    tables.insert(table, Drawn { card, marks: engine.column_marks(table) });
    card
}

/// `struct`, from `struct<a:int>`.
fn bare_type(data_type: &str) -> String {
    data_type.split(['<', '(']).take(1).collect()
}
