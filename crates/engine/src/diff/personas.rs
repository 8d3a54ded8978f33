//! The steps of route `escalation` for those who can act as someone else. They follow from the other steps: the
//! principal's own, and those of the identities that it can take.

use std::collections::BTreeMap;

use foldhash::HashMap;
use grantmap_model::ObjectId;
use roaring::RoaringBitmap;

use super::{
    DiffView, NEW, OLD, SIDES,
    blocks::{Block, Search, Step},
    indirect::Found,
    pairing::People,
    set::Set,
};
use crate::{Action, Engine, Outcome, Reach, Route, rules::Held};

/// Who may be able to act as whom in either state, by pair number.
#[derive(Debug, Default)]
pub(super) struct Personas {
    takers_of: HashMap<u32, Set>,
    pub takers: Set,
    /// Takers, and those whom they can act as.
    involved: Set,
}

impl Personas {
    pub fn new(engines: [&Engine; 2], people: &People) -> Self {
        let mut all = Self::default();
        for side in SIDES {
            for persona in engines[side].personas() {
                let number = people.number(side, persona.principal);
                let takers = people.renumbered(side, &persona.takers.possible);
                all.takers |= &takers;
                all.involved.insert(number);
                *all.takers_of.entry(number).or_default() |= takers;
            }
        }
        all.involved |= &all.takers;
        all
    }

    /// The same step for those whose escalation it may change, if there are any.
    pub fn concerned(&self, block: &Block) -> Option<Block> {
        let involved = (block.step.verdicts[OLD] != block.step.verdicts[NEW]).then(|| &block.who & &self.involved)?;
        let of_personas = self.takers_of.iter().filter(|(persona, _)| involved.contains(**persona));
        let who = of_personas.fold(&involved & &self.takers, |all, (_, takers)| all | takers);
        (!who.is_empty()).then(|| Block { who, objects: block.objects.clone(), ..*block })
    }
}

type Judged = HashMap<(u32, Action), Set>;

impl Search<'_> {
    /// `leads` come from [`Personas::concerned`].
    pub(super) fn as_others(&self, leads: &[Block]) -> Vec<Block> {
        let (mut blocks, mut judged) = (Vec::new(), Judged::default());
        for &Block { step: Step { action, .. }, cause, ref who, ref objects } in leads {
            for &object in objects.iter() {
                let done = judged.entry((object, action)).or_default();
                let (who, mut found) = (who - &*done, Found::default());
                *done |= &who;
                for (principal, outcomes) in self.outcomes(object, action, &who) {
                    escalation(action, outcomes).into_iter().for_each(|step| found.add(step, Some(cause), principal));
                }
                blocks.extend(found.blocks([object].into()));
            }
        }
        let mut wanderers = self.joiners_concerned();
        wanderers.extend(self.view.diff.marks.leapers.iter().map(|(&taker, &cause)| (taker, Some(cause))));
        for &action in Action::ALL {
            for (&taker, &cause) in &wanderers {
                self.everywhere(taker, action, cause, &judged, &mut blocks);
            }
        }
        blocks
    }

    /// A joined group's rights add to one's own, so a change can matter to a joiner though it changes no other row.
    fn joiners_concerned(&self) -> BTreeMap<u32, Option<u32>> {
        let DiffView { diff, engines } = self.view;
        let mut concerned = BTreeMap::new();
        let marked = self.marked(diff.marks.all().iter().filter(|_| !diff.personas.takers.is_empty()));
        for side in SIDES {
            for persona in engines[side].personas() {
                let joiners = diff.people.renumbered(side, &persona.joiners.possible);
                let is_marked = marked.contains(diff.people.number(side, persona.principal));
                concerned.extend((if is_marked { joiners } else { &joiners & &marked }).iter().map(|who| (who, None)));
            }
        }
        concerned
    }

    /// `leap` is why the taker can act as other identities than before, if it can.
    fn everywhere(&self, taker: u32, action: Action, leap: Option<u32>, judged: &Judged, blocks: &mut Vec<Block>) {
        let DiffView { diff, engines } = self.view;
        let reaches = SIDES.map(|side| {
            diff.people.judged_as(side, taker).map_or_else(Reach::default, |who| engines[side].reach(who, action))
        });
        let escalated = SIDES.into_iter().flat_map(|side| {
            let runs = reaches[side].runs().iter().filter(|run| run.outcome.on(Route::Escalation).is_some());
            runs.flat_map(|run| run.objects.clone()).filter_map(move |id| diff.objects.number(side, ObjectId(id)))
        });
        let mut steps: BTreeMap<(Step, u32), Vec<u32>> = BTreeMap::new();
        for object in escalated.collect::<RoaringBitmap>() {
            let ids = diff.objects.ids(object);
            let outcomes = SIDES.map(|side| ids[side].map_or(Outcome::NONE, |id| reaches[side].at(id)));
            let is_new = |_: &Step| !judged.get(&(object, action)).is_some_and(|done| done.contains(taker));
            if let Some(step) = escalation(action, outcomes).filter(is_new)
                && let Some(cause) = leap.or_else(|| self.cause_after_joining(taker, object, step))
            {
                steps.entry((step, cause)).or_default().push(object);
            }
        }
        let block = |((step, cause), objects): (_, Vec<u32>)| Block {
            step,
            cause,
            who: [taker].into(),
            objects: objects.into(),
        };
        blocks.extend(steps.into_iter().map(block));
    }

    fn cause_after_joining(&self, taker: u32, object: u32, step: Step) -> Option<u32> {
        let DiffView { diff, engines } = self.view;
        let mut who: Set = [taker].into();
        let held = SIDES.map(|side| {
            let Some((principal, id)) = self.cell(side, taker, object) else { return Held::NONE };
            let groups = engines[side].joinable_by(principal);
            groups.iter().for_each(|&(group, _)| who.insert(diff.people.number(side, group)));
            engines[side].held_after_joining(principal, id, &groups)
        });
        self.first_cause(object, step, held, who)
    }
}

fn escalation(action: Action, outcomes: [Outcome; 2]) -> Option<Step> {
    Step::all(action, outcomes).find(|step| step.route == Route::Escalation)
}
