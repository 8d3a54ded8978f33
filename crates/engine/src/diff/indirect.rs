//! The steps that depend on another object: through a view, on a view that checks its sources, or under a mask.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use grantmap_model::ObjectId;
use roaring::RoaringBitmap;

use super::{
    DiffView, NEW, OLD, SIDES,
    blocks::{Block, Search, Step},
};
use crate::{Action, Outcome, Route, Verdict, rules::Held};

/// Judging one cell costs about as much as this many principals' share of judging everyone.
const CELL_COST: u64 = 200;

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
        let first = diff.marks.guarded.partition_point(|&(table, _)| table < family.start);
        for &(table, cause) in diff.marks.guarded[first..].iter().take_while(|&&(table, _)| table < family.end) {
            let step = Step::new(Action::Read, Route::Direct, [Some(Verdict::Allowed); 2]);
            let everyone = if self.only.is_none_or(|only| only == cause) { diff.people.everyone() } else { continue };
            let readers = self.outcomes(table, Action::Read, &everyone);
            let readers = readers.filter(|(_, outcomes)| outcomes.map(|it| it.on(Route::Direct)) == step.verdicts);
            blocks.push(Block { step, cause, who: readers.map(|(who, _)| who).collect(), objects: [table].into() });
        }
        blocks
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
        let views = SIDES.into_iter().flat_map(|side| {
            let views = diff.objects.ids(base)[side].into_iter().flat_map(move |id| engines[side].views_over(&[id]));
            views.map(move |(view, _)| diff.objects.number(side, view))
        });
        // A view that only one state's sources cover may still give the access.
        let Some(mut views) = views.collect::<Option<Vec<u32>>>() else { return };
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
        for (principal, outcomes) in self.outcomes(base, Action::Read, &who) {
            for step in Step::all(Action::Read, outcomes).filter(|step| step.route == Route::View) {
                found.add(step, self.cause_of_direct(principal, &deciding, Action::Read).or(rewired), principal);
            }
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
        self.blame(object, step, held, [principal].into()).next().map(|(cause, _)| cause)
    }

    pub(super) fn cell(&self, side: usize, principal: u32, object: u32) -> Option<(crate::PrincipalId, ObjectId)> {
        self.view.diff.people.judged_as(side, principal).zip(self.view.diff.objects.ids(object)[side])
    }

    pub(super) fn outcomes(
        &self,
        object: u32,
        action: Action,
        who: &RoaringBitmap,
    ) -> impl Iterator<Item = (u32, [Outcome; 2])> {
        let DiffView { diff, engines } = self.view;
        let is_many = who.len() * CELL_COST > diff.people.pairs.len() as u64;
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
pub(super) struct Found(BTreeMap<(Step, u32), RoaringBitmap>);

impl Found {
    pub fn add(&mut self, step: Step, cause: Option<u32>, principal: u32) {
        if let Some(cause) = cause {
            self.0.entry((step, cause)).or_default().insert(principal);
        }
    }

    pub fn add_all(&mut self, step: Step, cause: Option<u32>, who: RoaringBitmap) {
        if let Some(cause) = cause.filter(|_| !who.is_empty()) {
            *self.0.entry((step, cause)).or_default() |= who;
        }
    }

    pub fn blocks(self, objects: Arc<[u32]>) -> impl Iterator<Item = Block> {
        self.0.into_iter().map(move |((step, cause), who)| Block { step, cause, who, objects: objects.clone() })
    }
}
