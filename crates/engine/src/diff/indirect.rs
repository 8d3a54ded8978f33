//! The steps that depend on another object: through a view, on a view that checks its sources, or under a mask.

use std::{
    collections::{BTreeMap, hash_map::Entry},
    ops::Range,
    sync::Arc,
};

use foldhash::HashMap;
use grantmap_model::ObjectId;

use super::{
    DiffView, NEW, OLD, SIDES,
    blocks::{Block, Search, Step},
    classes::{Cells, Class},
    masks::Remasked,
    set::{Set, union},
};
use crate::{Action, Outcome, Route, Truth, Verdict, rules::Held};

/// Judging one cell costs about as much as this many principals' share of judging everyone.
const CELL_COST: usize = 200;

/// Principals who read an object alike.
struct Readers {
    who: Set,
    held: [Held; 2],
    verdicts: [Option<Verdict>; 2],
}

impl Readers {
    fn truths(&self) -> [Truth; 2] {
        self.verdicts.map(Verdict::truth)
    }
}

/// Those of `who` who are in one state's crowd more surely than in the other's, by how surely in each. A crowd is its
/// sure members, and all its possible ones.
pub(super) fn crossings(who: &Set, crowds: [[Set; 2]; 2]) -> Vec<([Truth; 2], Set)> {
    let [old, new] = crowds.map(|[sure, possible]| [who - &possible, &possible - &sure, sure]);
    let truths = [Truth::No, Truth::Maybe, Truth::Yes];
    let pairs = truths.iter().flat_map(|&it| truths.map(|other| [it, other])).filter(|it| it[OLD] != it[NEW]);
    pairs.filter_map(|it| Some((it, old[it[OLD] as usize].common(&new[it[NEW] as usize])?))).collect()
}

impl Search<'_> {
    pub(super) fn checks_reader(&self, object: u32) -> bool {
        let ids = self.view.diff.objects.ids(object);
        SIDES.iter().any(|&side| ids[side].is_some_and(|id| self.view.engines[side].settings.of(id).checks_reader))
    }

    pub(super) fn through_others(&self, family: Range<u32>) -> Vec<Block> {
        let diff = self.view.diff;
        let mut blocks = Vec::new();
        let first = diff.dependent.partition_point(|&object| object < family.start);
        for &object in diff.dependent[first..].iter().take_while(|&&object| object < family.end) {
            let mut found = Found::default();
            if self.checks_reader(object) {
                self.on_checking_view(object, &mut found);
            }
            self.through_views(object, &mut found);
            blocks.extend(found.blocks([object].into()));
        }
        blocks
    }

    /// A mask binds those who read its table through a view, too.
    pub(super) fn under_masks(&self, family: Range<u32>) -> Vec<Block> {
        let all = &self.view.diff.marks.remasked;
        let all = &all[all.partition_point(|it| it.table < family.start)..];
        let all = &all[..all.partition_point(|it| it.table < family.end)];
        let is_wanted = |it: &Remasked| self.only.is_none_or(|only| only == it.cause);
        let mut blocks = Vec::new();
        for of_table in all.chunk_by(|a, b| a.table == b.table).filter(|all| all.iter().any(is_wanted)) {
            let (table, mut found) = (of_table[0].table, Found::default());
            let who = union(of_table.iter().map(|it| &*it.who));
            for (route, mut readers) in self.constant_readers(table, &who) {
                for Remasked { cause, who, .. } in of_table {
                    let step = Step::new(Action::Read, route, [Some(Verdict::Allowed); 2]);
                    found.add_all(step, Some(*cause), &readers & &**who);
                    readers -= &**who;
                }
            }
            blocks.extend(found.blocks([table].into()));
        }
        blocks
    }

    /// Those of `who` who read the table in both states, by each route that masks apply to.
    fn constant_readers(&self, table: u32, who: &Set) -> [(Route, Set); 2] {
        let mut readers = [Route::Direct, Route::View].map(|route| (route, Set::default()));
        if self.view.diff.dependent.binary_search(&table).is_err() {
            let classes = self.readers_by_class(table, who).into_iter();
            readers[0].1 = union(classes.filter(|it| it.truths() == [Truth::Yes; 2]).map(|it| it.who));
            return readers;
        }
        for (principal, outcomes) in self.outcomes(table, Action::Read, who) {
            for (route, readers) in &mut readers {
                if outcomes.iter().all(|outcome| outcome.on(*route) == Some(Verdict::Allowed)) {
                    readers.insert(principal);
                }
            }
        }
        readers
    }

    /// How `who` read an object directly. A view that checks its reader sets each of them apart.
    fn readers_by_class(&self, object: u32, who: &Set) -> Vec<Readers> {
        let DiffView { engines, .. } = self.view;
        let readers = |who, cells: Cells| Readers {
            who,
            held: cells.map(|cell| cell.map_or(Held::NONE, |(_, held)| held)),
            verdicts: cells.map(|cell| cell.and_then(|(shape, held)| shape.verdict(Action::Read, Route::Direct, held))),
        };
        if !self.checks_reader(object) {
            let (classes, settings) = (self.classes_on(object, who), self.view.settings(object));
            let of_class = |class: Class| {
                let cells = self.view.cells(&class, settings);
                readers(class.who, cells)
            };
            return classes.into_iter().map(of_class).collect();
        }
        let mut alike: HashMap<Cells, Set> = HashMap::default();
        for principal in who.iter() {
            let cells = SIDES.map(|side| {
                let (principal, id) = self.cell(side, principal, object)?;
                Some((engines[side].settings.of(id).shape, engines[side].held(principal, id)))
            });
            alike.entry(cells).or_default().insert(principal);
        }
        alike.into_iter().map(|(cells, who)| readers(who, cells)).collect()
    }

    /// The view, and the sources on which it checks its reader.
    pub(super) fn with_needs(&self, view: u32) -> Vec<u32> {
        let DiffView { diff, engines } = self.view;
        let needed = SIDES.into_iter().flat_map(|side| {
            let needed = diff.objects.ids(view)[side].and_then(|id| engines[side].views.unshielded.get(&id));
            needed.into_iter().flatten().filter_map(move |&(base, _)| diff.objects.number(side, base))
        });
        std::iter::once(view).chain(needed).collect()
    }

    fn on_checking_view(&self, view: u32, found: &mut Found) {
        let needs = self.with_needs(view);
        let who = self.marked(needs.iter().flat_map(|&object| self.marks_over(object)));
        for &action in Action::ALL {
            for (principal, outcomes) in self.outcomes(view, action, &who) {
                for step in
                    Step::all(action, outcomes).filter(|step| !matches!(step.route, Route::View | Route::Storage))
                {
                    let by_source = || self.cause_of_direct(principal, &needs, Action::Read);
                    found.add(step, self.cause_on(principal, view, step).or_else(by_source), principal);
                }
            }
        }
    }

    fn through_views(&self, base: u32, found: &mut Found) {
        let DiffView { diff, engines } = self.view;
        let over = SIDES.into_iter().flat_map(|side| {
            let views = diff.objects.ids(base)[side].into_iter().flat_map(move |id| engines[side].views_over(&[id]));
            views.map(move |(view, truth)| Some((diff.objects.number(side, view)?, side, truth)))
        });
        // A view that only one state's sources cover may still give the access.
        let Some(over) = over.collect::<Option<Vec<_>>>() else { return };
        let mut views: Vec<u32> = over.iter().map(|&(view, ..)| view).collect();
        views.sort_unstable();
        views.dedup();
        let mut deciding: Vec<u32> = views.iter().flat_map(|&view| self.with_needs(view)).collect();
        let is_in_one_state = diff.objects.ids(base).contains(&None);
        deciding.extend(is_in_one_state.then_some(base));
        let mut who = self.marked(deciding.iter().flat_map(|&object| self.marks_over(object)));
        // A view between the reader's and the base opens it to those who cannot read that view themselves.
        let rewired = views
            .iter()
            .find_map(|&view| self.rewiring(view))
            .or_else(|| self.rewiring(base).filter(|_| is_in_one_state));
        if rewired.is_some_and(|cause| self.only.is_none_or(|only| only == cause)) {
            who = diff.people.everyone();
        }
        if who.is_empty() {
            return;
        }
        let mut read: HashMap<u32, Vec<Readers>> = HashMap::default();
        deciding.retain(|&object| match read.entry(object) {
            Entry::Vacant(entry) => !entry.insert(self.readers_by_class(object, &who)).is_empty(),
            Entry::Occupied(_) => false,
        });
        let mut reading: [[Set; 2]; 2] = Default::default();
        for &(view, side, cap) in &over {
            for readers in &read[&view] {
                let sets = reading[side].iter_mut().zip([Truth::Yes, Truth::Maybe]);
                let sets = sets.filter(|&(_, least)| cap & readers.truths()[side] >= least);
                sets.for_each(|(set, _)| *set |= &readers.who);
            }
        }
        for (truths, mut who) in crossings(&who, reading) {
            let step = Step::new(Action::Read, Route::View, truths.map(Verdict::of));
            for (&object, readers) in deciding.iter().flat_map(|it| read[it].iter().map(move |readers| (it, readers))) {
                let [before, after] = readers.truths();
                if let Some(part) = (before != after).then(|| who.common(&readers.who)).flatten() {
                    let direct = Step::new(Action::Read, Route::Direct, readers.verdicts);
                    self.causes(object, direct, readers.held, part, |cause, explained| {
                        who -= &explained;
                        found.add_all(step, Some(cause), explained);
                    });
                }
            }
            found.add_all(step, rewired, who);
        }
    }

    /// Why this view has other sources, or why an object is in one state only.
    fn rewiring(&self, object: u32) -> Option<u32> {
        let diff = self.view.diff;
        diff.objects.lineal(object).find_map(|level| diff.marks.rewired.get(&level).copied())
    }

    /// Why the principal reaches one of these objects directly in one state more surely than in the other.
    pub(super) fn cause_of_direct(&self, principal: u32, objects: &[u32], action: Action) -> Option<u32> {
        objects.iter().find_map(|&object| {
            let verdicts = SIDES.map(|side| {
                let (who, id) = self.cell(side, principal, object)?;
                self.view.engines[side].direct(who, id, action)
            });
            let step = Step::new(action, Route::Direct, verdicts);
            (Verdict::truth(verdicts[OLD]) != Verdict::truth(verdicts[NEW]))
                .then(|| self.cause_on(principal, object, step))?
        })
    }

    fn cause_on(&self, principal: u32, object: u32, step: Step) -> Option<u32> {
        let held = SIDES.map(|side| {
            self.cell(side, principal, object).map_or(Held::NONE, |(who, id)| self.view.engines[side].held(who, id))
        });
        self.first_cause(object, step, held, [principal].into())
    }

    pub(super) fn cell(&self, side: usize, principal: u32, object: u32) -> Option<(crate::PrincipalId, ObjectId)> {
        self.view.diff.people.judged_as(side, principal).zip(self.view.diff.objects.ids(object)[side])
    }

    pub(super) fn outcomes(&self, object: u32, action: Action, who: &Set) -> impl Iterator<Item = (u32, [Outcome; 2])> {
        let DiffView { diff, engines } = self.view;
        let is_many = who.len() * CELL_COST > diff.people.pairs.len();
        let audiences = SIDES.map(|side| {
            diff.objects.ids(object)[side].filter(|_| is_many).map(|id| engines[side].audience(id, action))
        });
        who.iter().map(move |principal| {
            let outcomes = SIDES.map(|side| match (self.cell(side, principal, object), &audiences[side]) {
                (None, _) => Outcome::NONE,
                (Some((who, _)), Some(audience)) => audience[who.index()],
                (Some((who, id)), None) => engines[side].outcome(who, id, action),
            });
            (principal, outcomes)
        })
    }
}

/// Principals by step and cause. A step without a cause comes of coverage, and is left out.
#[derive(Clone, Default)]
pub(super) struct Found(BTreeMap<(Step, u32), Set>);

impl Found {
    pub fn add(&mut self, step: Step, cause: Option<u32>, principal: u32) {
        if let Some(cause) = cause {
            self.0.entry((step, cause)).or_default().insert(principal);
        }
    }

    pub fn add_all(&mut self, step: Step, cause: Option<u32>, who: Set) {
        if let Some(cause) = cause.filter(|_| !who.is_empty()) {
            *self.0.entry((step, cause)).or_default() |= who;
        }
    }

    pub fn blocks(self, objects: Arc<[u32]>) -> impl Iterator<Item = Block> {
        self.0.into_iter().map(move |((step, cause), who)| Block { step, cause, who, objects: objects.clone() })
    }
}
