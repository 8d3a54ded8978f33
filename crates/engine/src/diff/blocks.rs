//! Judges the marked cells in both states, many at a time: principals who hold the same rights share their verdicts.

use std::{borrow::Cow, cell::RefCell, collections::BTreeMap, ops::Range, sync::Arc};

use roaring::RoaringBitmap;

use super::{
    DiffView, NEW, OLD, SIDES, ShiftKind,
    files::Approach,
    indirect::Found,
    marks::{Bearing, Mark},
    pairing::{People, latest},
};
use crate::{
    Action, Engine, Outcome, Route, Truth, Verdict,
    rules::{Held, Rights},
    setting::Standing,
};

/// What happens to the verdict of one route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub action: Action,
    pub route: Route,
    pub verdicts: [Option<Verdict>; 2],
    /// The row comes or goes only because the direct route makes it needless.
    is_stand_by: bool,
}

impl Step {
    pub fn new(action: Action, route: Route, verdicts: [Option<Verdict>; 2]) -> Self {
        Self { action, route, verdicts, is_stand_by: false }
    }

    pub fn all(action: Action, outcomes: [Outcome; 2]) -> impl Iterator<Item = Self> {
        let routes = Route::ALL.iter().filter(move |_| outcomes[OLD] != outcomes[NEW]);
        let is_direct = outcomes.iter().any(|it| it.on(Route::Direct) == Some(Verdict::Allowed));
        let steps = routes.map(move |&route| Self {
            is_stand_by: is_direct && route == Route::Escalation,
            ..Self::new(action, route, outcomes.map(|it| it.on(route)))
        });
        steps.filter(|step| step.verdicts[OLD] != step.verdicts[NEW])
    }

    pub fn effect(self) -> ShiftKind {
        match self.verdicts.map(Verdict::truth) {
            _ if self.is_stand_by => ShiftKind::Changed,
            [Truth::No, Truth::Yes] => ShiftKind::Gained,
            [Truth::Yes, Truth::No] => ShiftKind::Lost,
            _ => ShiftKind::Changed,
        }
    }
}

/// One step, for each of these principals on each of these objects.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub step: Step,
    pub cause: u32,
    pub who: RoaringBitmap,
    pub objects: Arc<[u32]>,
}

impl Block {
    pub fn rows(&self) -> u64 {
        self.who.len() * self.objects.len() as u64
    }
}

/// Principals who are alike in each state. There is no standing in a state that lacks them.
#[derive(Clone, Debug)]
pub(super) struct Class {
    who: RoaringBitmap,
    held: [Held; 2],
    standing: [Option<Standing>; 2],
}

pub(super) fn classes(engines: [&Engine; 2], people: &People) -> Vec<Class> {
    let mut classes: Vec<Class> = Vec::new();
    for (number, &pair) in (0..).zip(&people.pairs) {
        let known = SIDES.map(|side| pair[side].map_or(latest(pair), |id| (side, id)));
        let held = known.map(|(side, id)| engines[side].innate(id));
        let standing =
            SIDES.map(|side| people.exists(side, number).then(|| engines[known[side].0].standing(known[side].1)));
        match classes.iter_mut().find(|class| class.held == held && class.standing == standing) {
            Some(class) => _ = class.who.insert(number),
            None => classes.push(Class { who: [number].into(), held, standing }),
        }
    }
    classes
}

fn among(classes: &[Class], who: &RoaringBitmap) -> Vec<Class> {
    let narrowed = classes.iter().map(|class| Class { who: &class.who & who, ..*class });
    narrowed.filter(|class| !class.who.is_empty()).collect()
}

/// A search for the steps of one cause, or of all.
pub(super) struct Search<'a> {
    pub view: DiffView<'a>,
    pub only: Option<u32>,
    /// The part of each crowd that is searched.
    crowds: Vec<Cow<'a, RoaringBitmap>>,
    pub approaches: RefCell<BTreeMap<Approach, Found>>,
}

impl<'a> Search<'a> {
    pub fn new(view: DiffView<'a>, only: Option<u32>) -> Self {
        let crowds = view.diff.marks.crowds.iter();
        let crowds = crowds.map(|it| only.map_or(Cow::Borrowed(&it.who), |cause| Cow::Owned(it.concerned_by(cause))));
        Self { view, only, crowds: crowds.collect(), approaches: RefCell::default() }
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> + 'a {
        let (diff, only) = (self.view.diff, self.only);
        let blocks = diff.objects.families.iter().flat_map(move |family| {
            self.in_family(family.clone()).into_iter().map(|block| self.without_takers(block)).collect::<Vec<_>>()
        });
        let is_wanted = move |block: &Block| only.is_none_or(|cause| cause == block.cause);
        blocks.filter(is_wanted).chain(diff.as_others.iter().filter(move |block| is_wanted(block)).cloned())
    }

    /// The steps of principals as themselves.
    pub fn in_family(&self, family: Range<u32>) -> Vec<Block> {
        let mut blocks = self.by_rights(family.clone());
        blocks.extend(self.through_others(family.clone()));
        blocks.extend(self.through_files(family));
        self.without_stand_ins(blocks)
    }

    /// Too little of a stand-in is there to say who reaches it.
    pub fn without_stand_ins(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let stand_ins = &self.view.diff.objects.stand_ins;
        for block in blocks.iter_mut().filter(|_| !stand_ins.is_empty()) {
            block.objects = block.objects.iter().copied().filter(|&object| !stand_ins.contains(object)).collect();
        }
        blocks.retain(|block| !block.objects.is_empty());
        blocks
    }

    /// For whoever can act as someone else, rights alone do not decide route `escalation`.
    pub fn without_takers(&self, mut block: Block) -> Block {
        if block.step.route == Route::Escalation {
            block.who -= &self.view.diff.personas.takers;
        }
        block
    }

    pub fn marked(&self, marks: impl IntoIterator<Item = &'a Mark>) -> RoaringBitmap {
        marks.into_iter().fold(RoaringBitmap::new(), |all, mark| all | &*self.crowds[mark.crowd as usize])
    }

    pub fn marks_over(&self, object: u32) -> impl Iterator<Item = &'a Mark> + Clone + use<'a> {
        let diff = self.view.diff;
        diff.objects.lineal(object).flat_map(|level| diff.marks.on(level))
    }

    /// The routes that rights on the object itself decide.
    fn by_rights(&self, family: Range<u32>) -> Vec<Block> {
        let DiffView { diff, engines } = self.view;
        let above = diff.objects.lineal(family.start).skip(1);
        let inherited = self.marked(above.clone().flat_map(|level| diff.marks.on(level)));
        let concerned = self.marked(diff.marks.within(family.clone())) | &inherited;
        if concerned.is_empty() {
            return Vec::new();
        }
        let mut classes = among(&diff.classes, &concerned);
        self.confer(&mut classes, above, &concerned);

        // Without a mark of its own, an object tells apart only those who differ above it.
        let mut differing = among(&classes, &inherited);
        let above = diff.objects.lineal(family.start).nth(1).unwrap_or_default();
        if self.marks_over(above).all(|mark| self.is_about_rights(mark, &inherited)) {
            differing.retain(|class| class.held[OLD] != class.held[NEW]);
        }
        let who_differs = differing.iter().fold(RoaringBitmap::new(), |all, class| all | &class.who);

        let mut blocks = Vec::new();
        let mut alike: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for object in family {
            let (ids, marks) = (diff.objects.ids(object), diff.marks.on(object));
            if (marks.is_empty() && who_differs.is_empty()) || self.checks_reader(object) {
                continue;
            }
            if !marks.is_empty() {
                let who = self.marked(marks) | &inherited;
                self.judge(among(&classes, &who), &who, [object].into(), &mut blocks);
                continue;
            }
            let likeness = SIDES.map(|side| {
                let engine = engines[side];
                let holdings = ids[side].into_iter().flat_map(|id| engine.graph.holdings_on(id));
                let holdings =
                    holdings.filter(|it| !diff.people.members(engine, side, it.holder).is_disjoint(&who_differs));
                (
                    ids[side].map(|id| engine.settings.number_of(id)),
                    holdings.map(|it| (it.holder, it.held)).collect::<Vec<_>>(),
                )
            });
            alike.entry(likeness).or_default().push(object);
        }
        for objects in alike.into_values() {
            self.judge(differing.clone(), &who_differs, objects.into(), &mut blocks);
        }
        blocks.sort_by_key(|block| block.objects[0]);
        blocks
    }

    fn is_about_rights(&self, mark: &Mark, who: &RoaringBitmap) -> bool {
        let crowd = &self.crowds[mark.crowd as usize];
        // A doubt about who is in a group reaches everyone through the setting, not through what they hold.
        let is_everyone = crowd.len() == self.view.diff.people.pairs.len() as u64;
        crowd.is_disjoint(who) || (matches!(mark.bearing, Bearing::Rights(_)) && !is_everyone)
    }

    /// Splits the classes by what the facts on these objects give to whom.
    fn confer(&self, classes: &mut Vec<Class>, objects: impl Iterator<Item = u32> + Clone, who: &RoaringBitmap) {
        let DiffView { diff, engines } = self.view;
        for side in SIDES {
            let mut holders: BTreeMap<Held, RoaringBitmap> = BTreeMap::new();
            let ids = objects.clone().filter_map(|object| diff.objects.ids(object)[side]);
            for holding in ids.flat_map(|id| engines[side].graph.holdings_on(id)).filter(|it| it.held != Held::NONE) {
                let members = diff.people.members(engines[side], side, holding.holder) & who;
                if !members.is_empty() {
                    *holders.entry(holding.held).or_default() |= members;
                }
            }
            for (held, members) in holders {
                for at in 0..classes.len() {
                    let class = &mut classes[at];
                    let mut raised = class.held;
                    raised[side] |= held;
                    if raised != class.held && !class.who.is_disjoint(&members) {
                        let part = Class { who: &class.who & &members, held: raised, standing: class.standing };
                        class.who -= &part.who;
                        classes.push(part);
                    }
                }
                classes.retain(|class| !class.who.is_empty());
            }
        }
    }

    /// `objects` are alike, so the first speaks for all.
    fn judge(&self, mut classes: Vec<Class>, who: &RoaringBitmap, objects: Arc<[u32]>, blocks: &mut Vec<Block>) {
        let DiffView { diff, engines } = self.view;
        self.confer(&mut classes, [objects[0]].into_iter(), who);
        let ids = diff.objects.ids(objects[0]);
        for class in classes {
            let cells = SIDES.map(|side| {
                let setting = engines[side].settings.of(ids[side]?);
                Some((setting.shape, class.held[side] | setting.ambient[class.standing[side]? as usize]))
            });
            let held = cells.map(|cell| cell.map_or(Held::NONE, |(_, held)| held));
            for &action in Action::ALL.iter().filter(|_| cells[OLD] != cells[NEW]) {
                let outcomes = cells.map(|cell| cell.map_or(Outcome::NONE, |(shape, held)| shape.judge(action, held)));
                for step in Step::all(action, outcomes) {
                    let causes = self.blame(objects[0], step, held, class.who.clone());
                    blocks.extend(causes.map(|(cause, who)| Block { step, cause, who, objects: objects.clone() }));
                }
            }
        }
    }

    /// Gives each principal to the nearest mark that explains the step. A step that none explains comes of coverage.
    pub fn blame(
        &self,
        object: u32,
        step: Step,
        held: [Held; 2],
        mut who: RoaringBitmap,
    ) -> impl Iterator<Item = (u32, RoaringBitmap)> + use<> {
        let (side, id) = latest(self.view.diff.objects.ids(object));
        let shape = self.view.engines[side].settings.of(id).shape;
        // Escalation is shown only where the direct route gives less, so that route's conditions decide it too.
        let routes = [step.route, if step.route == Route::Escalation { Route::Direct } else { step.route }];
        let conditions = routes.into_iter().flat_map(|route| shape.ways(step.action, route)).copied().flatten();
        let turned = conditions.filter(|condition| condition.truth(held[OLD]) != condition.truth(held[NEW]));
        let turned = turned.fold(Rights::NONE, |all, condition| all.or(condition.rights));
        let ranks: [&dyn Fn(Bearing) -> bool; 3] = [
            &|bearing| bearing == Bearing::Existence,
            &|bearing| matches!(bearing, Bearing::Rights(held) if held.any(turned) != Truth::No),
            &|bearing| bearing == Bearing::Setting,
        ];
        let mut causes = Vec::new();
        let marks = self.marks_over(object);
        for mark in ranks.iter().flat_map(|explains| marks.clone().filter(|mark| explains(mark.bearing))) {
            let crowd = &self.view.diff.marks.crowds[mark.crowd as usize];
            if who.is_subset(&crowd.who) {
                causes.extend(crowd.by_cause(who));
                break;
            }
            if !who.is_disjoint(&crowd.who) {
                causes.extend(crowd.by_cause(&who & &crowd.who));
                who -= &crowd.who;
            }
        }
        causes.into_iter()
    }
}
