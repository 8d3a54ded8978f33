//! Differences in what is in a table and what covers it, and in what was loaded.

use grantmap_model::{ObjectId, Topic, is_vaguer, names};
use serde::{Deserialize, Serialize};

use super::{
    DiffView, NEW, OLD, SIDES,
    facts::covers_as_much,
    pairing::{Objects, Pair, latest, pair_up},
};
use crate::{CoverageState, Engine, ObjectRef, Page, Sheet, words::counted};

keywords! {
    ColumnEffect {
        Added = "added",
        Dropped = "dropped",
        Retyped = "retyped",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnChange {
    pub effect: ColumnEffect,
    pub table: ObjectRef,
    pub column: String,
    /// Types. Empty where the column is not there.
    pub before: String,
    pub after: String,
}

/// One state's sources show something that the other's do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageChange {
    /// "Table grants"
    pub title: String,
    /// "Was loaded, and is now not supplied."
    pub detail: String,
}

/// A table's number, and a column's place in it.
pub(super) type ChangedColumn = (u32, Pair<usize>);

pub(super) fn changed_columns(engines: [&Engine; 2], objects: &Objects) -> Vec<ChangedColumn> {
    let mut changed = Vec::new();
    for (number, &pair) in (0..).zip(&objects.pairs) {
        let ([Some(old), Some(new)], false) = (pair, objects.stand_ins.contains(number)) else { continue };
        let ids = [old, new];
        let columns = SIDES.map(|side| &engines[side].snapshot[ids[side]].columns);
        let name = |side: usize, at: usize| &engines[side].snapshot[columns[side][at].name];
        let data_type = |side: usize, at: usize| &engines[side].snapshot[columns[side][at].data_type];
        let is_same = |at| name(OLD, at) == name(NEW, at) && data_type(OLD, at) == data_type(NEW, at);
        let is_alike = columns[OLD].len() == columns[NEW].len() && (0..columns[OLD].len()).all(is_same);
        // Every table has a column, so none means that they were not loaded.
        if is_alike || columns.iter().any(|columns| columns.is_empty()) {
            continue;
        }
        let keyed = SIDES.map(|side| (0..columns[side].len()).map(move |at| (names::lower(name(side, at)), at)));
        let differs = |places: &Pair<usize>| match *places {
            [Some(old), Some(new)] => {
                let (old, new) = (data_type(OLD, old), data_type(NEW, new));
                !is_vaguer(old, new) && !is_vaguer(new, old)
            }
            _ => covers_as_much(engines, ids, 1 - latest(*places).0, Topic::Columns),
        };
        changed.extend(pair_up(keyed).into_iter().filter(differs).map(|places| (number, places)));
    }
    changed
}

/// The masks and row filters that differ: the column, which is empty for a filter, and the function in each state.
pub(super) fn guards(
    engines: [&Engine; 2],
    ids: [ObjectId; 2],
    mind_coverage: bool,
) -> impl Iterator<Item = (&str, Pair<&str>)> {
    let keyed = SIDES.map(|side| {
        let snapshot = &engines[side].snapshot;
        let guards = snapshot[ids[side]].details().guards.iter();
        guards.map(|it| (names::lower(&snapshot[it.column]), (&snapshot[it.column], &snapshot[it.function])))
    });
    pair_up(keyed).into_iter().filter_map(move |pair| {
        let (side, (column, _)) = latest(pair);
        let functions = pair.map(|guard| guard.map(|(_, function)| function));
        let topic = if column.is_empty() { Topic::RowFilters } else { Topic::ColumnMasks };
        let is_shown = !mind_coverage || !pair.contains(&None) || covers_as_much(engines, ids, 1 - side, topic);
        (functions[OLD] != functions[NEW] && is_shown).then_some((column, functions))
    })
}

pub(super) fn changed_coverage(engines: [&Engine; 2], objects: [usize; 2], facts: [usize; 2]) -> Vec<CoverageChange> {
    let coverage = engines.map(Engine::coverage);
    let items = pair_up(coverage.each_ref().map(|coverage| coverage.items.iter().map(|item| (&item.title, item))));
    let words = |state| match state {
        CoverageState::Loaded => "loaded",
        CoverageState::Partial => "partly loaded",
        CoverageState::Refused => "refused",
        CoverageState::NotSupplied => "not supplied",
    };
    let mut changes = Vec::new();
    for pair in items {
        let [old, new] = pair.map(|item| item.map_or(CoverageState::NotSupplied, |item| item.state));
        changes.extend(pair[NEW].or(pair[OLD]).filter(|_| old != new).map(|item| CoverageChange {
            title: item.title.clone(),
            detail: format!("Earlier {}, now {}.", words(old), words(new)),
        }));
    }
    for (side, [has, lacks]) in SIDES.into_iter().zip([["earlier", "later"], ["later", "earlier"]]) {
        for (count, noun) in [(objects[side], "object"), (facts[side], "grant, owner or membership record")] {
            changes.extend((count > 0).then(|| CoverageChange {
                title: format!("Only in the {has} snapshot"),
                detail: format!("{} that the {lacks} sources do not cover. Not compared.", counted(count, noun)),
            }));
        }
    }
    changes
}

impl<'a> DiffView<'a> {
    fn column_change(self, &(table, places): &ChangedColumn) -> ColumnChange {
        let ids = self.diff.objects.ids(table).map(Option::unwrap_or_default);
        let column = |side: usize, at: usize| &self.engines[side].snapshot[ids[side]].columns[at];
        let [before, after] =
            SIDES.map(|side| places[side].map_or("", |at| &self.engines[side].snapshot[column(side, at).data_type]));
        let (side, at) = latest(places);
        ColumnChange {
            effect: match places {
                [None, _] => ColumnEffect::Added,
                [_, None] => ColumnEffect::Dropped,
                _ => ColumnEffect::Retyped,
            },
            table: self.engines[NEW].object_ref(ids[NEW]),
            column: self.engines[side].snapshot[column(side, at).name].to_owned(),
            before: before.to_owned(),
            after: after.to_owned(),
        }
    }

    /// In tables that both states have.
    pub fn columns_page(self, window: std::ops::Range<usize>) -> Page<ColumnChange> {
        Page::of(&self.diff.columns, window, |changed| self.column_change(changed))
    }

    pub fn columns_sheet(self) -> Sheet<'a> {
        let rows = self.diff.columns.iter().map(move |changed| {
            let ColumnChange { effect, table, column, before, after } = self.column_change(changed);
            vec![effect.keyword().into(), table.name.into(), column.into(), before.into(), after.into()]
        });
        Sheet::new(&["change", "table", "column", "type_before", "type_after"], rows)
    }
}
