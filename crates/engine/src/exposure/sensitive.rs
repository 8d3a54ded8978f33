//! The list of sensitive columns, with their copies and who sees them raw.

use std::ops::Range;

use foldhash::HashMap;
use grantmap_model::{ObjectId, names};
use serde::{Deserialize, Serialize};

use super::{
    Basis, Level, Readers, Sensitivity,
    outcome::Sight,
    readers::{Census, Tally, raw_by_class},
    sources::Source,
    spread::{Spread, names_of},
    viewers::Viewer,
};
use crate::{ColumnRef, Engine, Page, Truth, answer::allows, evaluate::Crowd, lineage::Node};

/// How many copies of one column are listed.
const LISTED_COPIES: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SensitiveColumn {
    /// Its `source` is the column itself.
    pub sensitivity: Sensitivity,
    pub data_type: String,
    /// The groups and logins that its mask lets through.
    pub exempt: Vec<String>,
    /// Who sees it raw, in the column itself or in any copy. Exempt readers count.
    pub raw_readers: Readers,
    /// The column itself, and then its copies: those with the most raw readers first.
    pub places: Vec<ColumnCopy>,
    /// Without the column itself. There may be more than are listed.
    pub copy_count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnCopy {
    pub column: ColumnRef,
    /// What a reader who is in no special group gets there.
    pub level: Level,
    pub raw_readers: Readers,
}

/// What a card in the lineage graph shows of a column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnMark {
    pub name: String,
    pub data_type: String,
    /// Present if it is sensitive itself, or is made from a column that is.
    pub sensitivity: Option<Sensitivity>,
    /// What a reader who is in no special group gets.
    pub level: Level,
}

impl Engine {
    /// The columns in `scope` at which sensitive data starts and whose full name holds `text`, in tree order.
    /// An empty `bases` allows every basis.
    pub fn sensitive_columns(
        &self,
        scope: ObjectId,
        text: &str,
        bases: &[Basis],
        window: Range<usize>,
    ) -> Page<SensitiveColumn> {
        let (inside, text) = (self.snapshot.subtree(scope), names::lower(text.trim()));
        let is_named = |node: &Node| {
            format!("{}.{}", self.snapshot.full_name(node.table), names::lower(&node.column)).contains(&*text)
        };
        let wanted = self.all_sources().iter().filter(|source| {
            inside.contains(&source.node.table.0)
                && allows(bases, source.basis)
                && (text.is_empty() || is_named(&source.node))
        });
        let page = Page::of(wanted, window, |source| (source, Spread::of(self, source)));

        let mut tables: Vec<ObjectId> =
            page.rows.iter().flat_map(|row| row.1.copies()).map(|it| it.1.node.table).collect();
        tables.sort_unstable();
        tables.dedup();
        let mut audiences = HashMap::default();
        self.each_audience(&tables, |table, audience| _ = audiences.insert(table, audience.clone()));
        let mut census = Census::new(self);
        let rows =
            page.rows.iter().map(|(source, spread)| self.sensitive_column(source, spread, &audiences, &mut census));
        Page { total: page.total, rows: rows.collect() }
    }

    fn sensitive_column(
        &self,
        source: &Source,
        spread: &Spread,
        audiences: &HashMap<ObjectId, Crowd>,
        census: &mut Census,
    ) -> SensitiveColumn {
        let classes = census.classes(spread.tests());
        let outcome = spread.run(classes.iter().map(|class| class.0), &[]);
        let (mut anywhere, mut places) = (Crowd::default(), Vec::new());
        for (at, place) in spread.copies() {
            let Some((seen, audience)) = outcome.seen(at, 0).zip(audiences.get(&place.node.table)) else { continue };
            let raw = audience.seeing_raw(&classes, &raw_by_class(&outcome, at, &classes));
            anywhere.add(&raw, Truth::Yes);
            places.push((&place.node, seen.sight, census.tally(&raw)));
        }
        places.sort_by_key(|(node, sight, tally)| {
            (**node != source.node, std::cmp::Reverse((tally.sure, tally.possible, *sight)))
        });
        let copy = |(node, sight, tally): &(&Node, Sight, Tally)| ColumnCopy {
            column: self.column_ref(node),
            level: Level::of(*sight),
            raw_readers: self.readers(tally),
        };
        SensitiveColumn {
            sensitivity: self.sensitivity(source),
            data_type: self.data_type(&source.node).to_owned(),
            exempt: names_of(&spread.exempt()),
            raw_readers: self.readers(&census.tally(&anywhere)),
            places: places.iter().take(1 + LISTED_COPIES).map(copy).collect(),
            copy_count: places.len().saturating_sub(1) as u64,
        }
    }

    /// Every column of a table or view, in order, those that only its definition gives included.
    pub fn column_marks(&self, table: ObjectId) -> Vec<ColumnMark> {
        let mark = |node: Node| {
            let exposure = self.expose(Viewer::Stranger, &node);
            let data_type = self.data_type(&node).to_owned();
            ColumnMark { name: exposure.column, data_type, sensitivity: exposure.sensitivity, level: exposure.level }
        };
        self.nodes_of(table).map(mark).collect()
    }
}
