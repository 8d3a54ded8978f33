//! The list of all columns, filtered as one types.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use grantmap_model::ObjectId;

use super::{Terms, index::Use};
use crate::{ColumnRow, Engine, Page};

impl Engine {
    /// The columns, in tree order, for which each word is in the column's name, its comment, or its table's full name.
    /// An item is a table and a position in its columns.
    pub fn columns_matching(&self, text: &str) -> Box<dyn Iterator<Item = (ObjectId, usize)> + '_> {
        if Terms::new(text).words().is_empty() {
            let tables = self.snapshot.object_ids();
            return Box::new(
                tables.flat_map(|table| (0..self.snapshot[table].columns.len()).map(move |at| (table, at))),
            );
        }
        Box::new(self.column_places(text).into_ones().filter_map(|place| self.column_at(place)))
    }

    pub fn columns_page(&self, text: &str, window: Range<usize>) -> Page<ColumnRow> {
        let places = self.column_places(text);
        let shown = places.ones().skip(window.start).take(window.len()).filter_map(|place| self.column_at(place));
        Page {
            total: places.count_ones(..) as u64,
            rows: shown.map(|(table, at)| self.column_row(table, at)).collect(),
        }
    }

    fn column_at(&self, place: usize) -> Option<(ObjectId, usize)> {
        match self.search_index().use_at(place as u32) {
            Use::Column(table, at) => Some((table, at)),
            Use::Principal(_) | Use::Object(_) => None,
        }
    }

    fn column_places(&self, text: &str) -> FixedBitSet {
        let index = self.search_index();
        let all = index.columns_in(self.snapshot.subtree(ObjectId::METASTORE));
        let mut kept = FixedBitSet::with_capacity(all.end);
        kept.insert_range(all.clone());
        for word in Terms::new(text).words() {
            let mut found = FixedBitSet::with_capacity(all.end);
            for (sym, _) in index.matches(word) {
                for &place in index.places_of(sym) {
                    if place as usize >= all.start {
                        found.insert(place as usize);
                    } else if let Use::Object(id) = index.use_at(place)
                        && self.snapshot[id].name == sym
                    {
                        found.insert_range(index.columns_in(self.snapshot.subtree(id)));
                    }
                }
            }
            kept.intersect_with(&found);
        }
        kept
    }
}
