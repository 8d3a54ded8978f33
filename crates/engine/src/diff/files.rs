//! The steps of route `storage`. Tables that the same ways reach share them.

use std::{collections::BTreeMap, ops::Range};

use grantmap_model::ObjectId;

use super::{
    DiffView, NEW, OLD, SIDES,
    blocks::{Block, Search, Step},
    indirect::{Found, crossings},
    set::Set,
};
use crate::{
    Action, Engine, Route, Truth, Verdict,
    storage::{Need, WayKind},
};

/// What makes a way the same in both states.
pub(super) type WayKey<'a> = (Option<u32>, WayKind, &'a str);

pub(super) fn way_key<'a>(objects: &super::Objects, engine: &'a Engine, side: usize, way: usize) -> WayKey<'a> {
    let way = &engine.storage.ways[way];
    (objects.number(side, way.source), way.kind, &way.identity)
}

/// Each way to a table's files, once, with how surely it reaches them.
pub(super) fn ways_to(engine: &Engine, table: Option<ObjectId>, action: Action) -> Vec<(usize, Truth)> {
    let openings = table.into_iter().flat_map(|table| engine.openings_to(table, action));
    let mut ways: Vec<_> = openings.map(|(opening, truth)| (opening.way, truth)).collect();
    ways.sort_unstable_by_key(|&(way, truth)| (way, std::cmp::Reverse(truth)));
    ways.dedup_by_key(|&mut (way, _)| way);
    ways
}

/// The ways to some files in each state, and why they differ, if they do.
pub(super) type Approach = (Action, [Vec<(usize, Truth)>; 2], Option<u32>);

impl Search<'_> {
    pub(super) fn through_files(&self, family: Range<u32>) -> Vec<Block> {
        let DiffView { diff, engines } = self.view;
        let stored = &diff.marks.stored[diff.marks.stored.partition_point(|&(table, _)| table < family.start)..];
        let mut alike: BTreeMap<Approach, Vec<u32>> = BTreeMap::new();
        for &(table, cause) in stored.iter().take_while(|&&(table, _)| table < family.end) {
            for action in [Action::Read, Action::Write] {
                let ways = SIDES.map(|side| ways_to(engines[side], diff.objects.ids(table)[side], action));
                alike.entry((action, ways, cause)).or_default().push(table);
            }
        }
        let (mut blocks, mut known) = (Vec::new(), self.approaches.borrow_mut());
        for (approach, tables) in alike {
            let found = known.entry(approach).or_insert_with_key(|approach| self.on_approach(tables[0], approach));
            blocks.extend(found.clone().blocks(tables.into()));
        }
        blocks
    }

    fn on_approach(&self, table: u32, &(action, ref ways, rerouted): &Approach) -> Found {
        let DiffView { diff, engines } = self.view;
        let crowds = SIDES.map(|side| {
            let crowd = diff.objects.ids(table)[side].map(|id| engines[side].storage_crowd(id, action));
            let crowd = crowd.unwrap_or_default();
            [crowd.sure, crowd.possible].map(|ids| diff.people.renumbered(side, &ids))
        });
        let mut found = Found::default();
        for ([before, after], mut who) in crossings(&diff.people.everyone(), crowds) {
            let step = Step::new(action, Route::Storage, [before, after].map(Verdict::of));
            let side = if before > after { OLD } else { NEW };
            let needs = ways[side].iter().flat_map(|&(way, _)| &engines[side].storage.ways[way].needs);
            for &need in needs {
                for principal in (&who & self.concerned_by(side, need)).iter() {
                    if let Some(cause) = self.cause_of_meeting(principal, side, need, action) {
                        found.add(step, Some(cause), principal);
                        who -= Set::from([principal]);
                    }
                }
            }
            found.add_all(step, rerouted, who);
        }
        found
    }

    /// Those for whom the need may be met differently.
    fn concerned_by(&self, side: usize, need: Need) -> Set {
        let diff = self.view.diff;
        let crowds: Vec<u32> = match need {
            Need::Access(object, _) => {
                let needs = diff.objects.number(side, object).into_iter().flat_map(|object| self.with_needs(object));
                needs.flat_map(|object| self.marks_over(object)).map(|mark| mark.crowd).collect()
            }
            Need::Acting(holder) => diff.marks.acting_as(diff.people.number(side, holder)).collect(),
        };
        crowds.into_iter().fold(Set::default(), |all, crowd| all | &diff.marks.crowds[crowd as usize].who)
    }

    fn cause_of_meeting(&self, principal: u32, side: usize, need: Need, asked: Action) -> Option<u32> {
        let DiffView { diff, engines } = self.view;
        match need {
            Need::Access(object, action) => {
                let needs = self.with_needs(diff.objects.number(side, object)?);
                self.cause_of_direct(principal, &needs, action.unwrap_or(asked))
            }
            Need::Acting(holder) => {
                let holder = diff.people.number(side, holder);
                let acts = SIDES.map(|side| {
                    let pair = diff.people.judged_as(side, principal).zip(diff.people.pairs[holder as usize][side]);
                    pair.map_or(Truth::No, |(who, holder)| engines[side].acts_now_as(who, holder))
                });
                let mut crowds = diff.marks.acting_as(holder).map(|crowd| &diff.marks.crowds[crowd as usize]);
                let crowd = crowds.find(|crowd| acts[OLD] != acts[NEW] && crowd.who.contains(principal))?;
                Some(crowd.cause_of(principal))
            }
        }
    }
}
