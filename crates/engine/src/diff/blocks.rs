//! Judges the marked cells in both states, many at a time: principals who hold the same rights share their verdicts.

use std::{borrow::Cow, cell::RefCell, collections::BTreeMap, ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{
    DiffView, NEW, OLD, SIDES, ShiftKind,
    classes::{Cells, Class, among},
    files::Approach,
    indirect::Found,
    marks::{Bearing, Mark},
    pairing::{Pair, latest},
    set::{Set, union},
};
use crate::{
    Action, Outcome, Route, Truth, Verdict,
    rules::{Held, Rights, Shape},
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

    /// The rights of the conditions that hold in one state more surely than in the other.
    fn turned(self, shape: Shape, held: [Held; 2]) -> Rights {
        // Escalation is shown only where the direct route gives less, so that route's conditions decide it too.
        let routes = [self.route, if self.route == Route::Escalation { Route::Direct } else { self.route }];
        let conditions = routes.into_iter().flat_map(|route| shape.ways(self.action, route)).copied().flatten();
        let turned = conditions.filter(|condition| condition.truth(held[OLD]) != condition.truth(held[NEW]));
        turned.fold(Rights::NONE, |all, condition| all.or(condition.rights))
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
    pub who: Set,
    pub objects: Arc<[u32]>,
}

impl Block {
    pub fn rows(&self) -> u64 {
        self.who.len() as u64 * self.objects.len() as u64
    }
}

/// Each step between two cells, with the rights that turned it.
fn steps(cells: Cells, shape: Shape) -> Vec<(Step, Rights)> {
    let held = cells.map(|cell| cell.map_or(Held::NONE, |(_, held)| held));
    let of_action = |&action: &Action| {
        Step::all(action, cells.map(|cell| cell.map_or(Outcome::NONE, |(shape, held)| shape.judge(action, held))))
    };
    Action::ALL.iter().flat_map(of_action).map(|step| (step, step.turned(shape, held))).collect()
}

type KnownSteps = HashMap<(Cells, Shape), Vec<(Step, Rights)>>;

/// What tells the objects of a family apart: their settings, and the rights that facts on them confer.
type Variety = (Vec<Pair<u32>>, Vec<Held>);

/// By all of a class but who is in it.
type Telling = HashMap<([Held; 2], Pair<Standing>), bool>;

/// With more kinds of rights in a family, trying each combination of them would cost more than it saves.
const MOST_COMBINED: usize = 8;

/// Bounds the memory that a very large family takes.
const MOST_KEPT: usize = 256;

/// A search for the steps of one cause, or of all.
pub(super) struct Search<'a> {
    pub view: DiffView<'a>,
    pub only: Option<u32>,
    /// The part of each crowd that is searched.
    crowds: Vec<Cow<'a, Set>>,
    pub approaches: RefCell<BTreeMap<Approach, Found>>,
    steps: RefCell<KnownSteps>,
    telling: RefCell<HashMap<Variety, Telling>>,
    /// Everyone's classes in the catalog that was last asked about.
    catalog: RefCell<Option<(u32, Vec<Class>)>>,
}

impl<'a> Search<'a> {
    pub fn new(view: DiffView<'a>, only: Option<u32>) -> Self {
        let crowds = view.diff.marks.crowds.iter();
        let crowds = crowds.map(|it| only.map_or(Cow::Borrowed(&it.who), |cause| Cow::Owned(it.concerned_by(cause))));
        let (approaches, steps, telling, catalog) = Default::default();
        Self { view, only, crowds: crowds.collect(), approaches, steps, telling, catalog }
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
        blocks.extend(self.under_masks(family.clone()));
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

    pub fn marked(&self, marks: impl IntoIterator<Item = &'a Mark>) -> Set {
        let mut crowds: Vec<u32> = marks.into_iter().map(|mark| mark.crowd).collect();
        crowds.sort_unstable();
        crowds.dedup();
        let mut crowds: Vec<&Set> = crowds.into_iter().map(|crowd| &*self.crowds[crowd as usize]).collect();
        crowds.sort_by_key(|crowd| crowd.len());
        union(crowds)
    }

    /// These principals, by all that facts give them on an object.
    pub fn classes_on(&self, object: u32, who: &Set) -> Vec<Class> {
        let DiffView { diff, .. } = self.view;
        let levels: Vec<u32> = diff.objects.lineal(object).collect();
        let (below, top) = levels.split_at(levels.len().saturating_sub(2));
        let mut catalog = self.catalog.borrow_mut();
        catalog.take_if(|(known, _)| *known != top[0]);
        let (_, all) = catalog.get_or_insert_with(|| {
            let (mut classes, everyone) = (diff.classes.clone(), diff.people.everyone());
            top.iter().for_each(|&level| self.view.confer(&mut classes, level, &everyone));
            (top[0], classes)
        });
        let mut classes = among(all, who);
        below.iter().for_each(|&level| self.view.confer(&mut classes, level, who));
        classes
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
        let parent = above.clone().next();
        let classes = parent.map_or_else(|| among(&diff.classes, &concerned), |it| self.classes_on(it, &concerned));

        // Without a mark of its own, an object tells apart only those who differ above it.
        let mut differing = among(&classes, &inherited);
        if self.marks_over(parent.unwrap_or_default()).all(|mark| self.is_about_rights(mark, &inherited)) {
            differing.retain(|class| class.held[OLD] != class.held[NEW]);
        }
        self.keep_telling(&mut differing, family.clone());
        let who_differs = union(differing.iter().map(|class| &class.who));

        let mut blocks = Vec::new();
        let mut alike: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        let mut by_crowds = HashMap::default();
        let mut concerns: [HashMap<_, bool>; 2] = Default::default();
        for object in family {
            let (ids, marks) = (diff.objects.ids(object), diff.marks.on(object));
            if (marks.is_empty() && who_differs.is_empty()) || self.checks_reader(object) {
                continue;
            }
            let mut is_apart = true;
            if !marks.is_empty() {
                let mut crowds: Vec<u32> = marks.iter().map(|mark| mark.crowd).collect();
                crowds.dedup();
                let (apart, who, classes) = by_crowds.entry(crowds).or_insert_with_key(|crowds| {
                    // Most marks concern other people than those above do, who can then be judged with the siblings.
                    let is_apart = !crowds.iter().any(|&it| diff.marks.crowds[it as usize].who.overlaps(&inherited));
                    let who = if is_apart { self.marked(marks) } else { self.marked(marks) | &inherited };
                    let classes = among(&classes, &who);
                    (is_apart, who, classes)
                });
                is_apart = *apart;
                self.judge(classes.clone(), who, [object].into(), &mut blocks);
                if by_crowds.len() > MOST_KEPT {
                    by_crowds.clear();
                }
            }
            if !is_apart || who_differs.is_empty() {
                continue;
            }
            let likeness = SIDES.map(|side| {
                let engine = engines[side];
                let holdings = ids[side].into_iter().flat_map(|id| engine.graph.holdings_on(id)).filter(|it| {
                    let members = || diff.people.members(engine, side, it.holder);
                    *concerns[side].entry(it.holder).or_insert_with(|| members().overlaps(&who_differs))
                });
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

    /// Drops the classes whose verdicts stay the same whatever they hold in the family, such as those who gain one gate
    /// and lack the next.
    fn keep_telling(&self, classes: &mut Vec<Class>, family: Range<u32>) {
        let DiffView { diff, engines } = self.view;
        let (mut settings, mut rights) = Variety::default();
        for object in family.filter(|_| !classes.is_empty()) {
            let own = self.view.settings(object);
            settings.extend((!settings.contains(&own)).then_some(own));
            let ids = SIDES.into_iter().filter_map(|side| Some((side, diff.objects.ids(object)[side]?)));
            for holding in ids.flat_map(|(side, id)| engines[side].graph.holdings_on(id)) {
                rights.extend((!rights.contains(&holding.held)).then_some(holding.held));
            }
        }
        if rights.len() > MOST_COMBINED {
            return;
        }
        settings.sort_unstable();
        rights.sort_unstable();
        let combinations = rights.iter().fold(vec![Held::NONE], |mut all, &more| {
            all.extend(all.clone().into_iter().map(|held| held | more));
            all.sort_unstable();
            all.dedup();
            all
        });
        let has_step = |cells: Cells| {
            let outcomes = |action| cells.map(|cell| cell.map_or(Outcome::NONE, |it| it.0.judge(action, it.1)));
            Action::ALL.iter().map(|&action| outcomes(action)).any(|[old, new]| old != new)
        };
        let mut telling = self.telling.borrow_mut();
        let known = telling.entry((settings.clone(), rights)).or_default();
        classes.retain(|class| {
            *known.entry((class.held, class.standing)).or_insert_with(|| {
                settings.iter().map(|&settings| self.view.cells(class, settings)).any(|cells| {
                    let with = |more: Held| cells.map(|cell| cell.map(|(shape, held)| (shape, held | more)));
                    combinations.iter().any(|&more| has_step(with(more)))
                })
            })
        });
    }

    fn is_about_rights(&self, mark: &Mark, who: &Set) -> bool {
        let crowd = &self.crowds[mark.crowd as usize];
        // A doubt about who is in a group reaches everyone through the setting, not through what they hold.
        let is_everyone = crowd.len() == self.view.diff.people.pairs.len();
        !crowd.overlaps(who) || (matches!(mark.bearing, Bearing::Rights(_)) && !is_everyone)
    }

    /// `objects` are alike, so the first speaks for all.
    fn judge(&self, mut classes: Vec<Class>, who: &Set, objects: Arc<[u32]>, blocks: &mut Vec<Block>) {
        let (object, mut known) = (objects[0], self.steps.borrow_mut());
        self.view.confer(&mut classes, object, who);
        let (shape, settings) = (self.shape(object), self.view.settings(object));
        for class in classes {
            let cells = self.view.cells(&class, settings);
            for &(step, turned) in known.entry((cells, shape)).or_insert_with(|| steps(cells, shape)).iter() {
                self.blame(object, turned, class.who.clone(), |cause, who| {
                    blocks.push(Block { step, cause, who, objects: objects.clone() });
                });
            }
        }
    }

    fn shape(&self, object: u32) -> Shape {
        let (side, id) = latest(self.view.diff.objects.ids(object));
        self.view.engines[side].settings.of(id).shape
    }

    /// Gives each of these principals, who hold `held`, to the cause of its step.
    pub fn causes(&self, object: u32, step: Step, held: [Held; 2], who: Set, give: impl FnMut(u32, Set)) {
        self.blame(object, step.turned(self.shape(object), held), who, give);
    }

    /// The first cause of a step for any of these principals, who hold `held`.
    pub fn first_cause(&self, object: u32, step: Step, held: [Held; 2], who: Set) -> Option<u32> {
        let mut first = None;
        self.causes(object, step, held, who, |cause, _| _ = first.get_or_insert(cause));
        first
    }

    /// Gives each principal to the nearest mark that explains the step. A step that none explains comes of coverage.
    fn blame(&self, object: u32, turned: Rights, mut who: Set, mut give: impl FnMut(u32, Set)) {
        let ranks: [&dyn Fn(Bearing) -> bool; 3] = [
            &|bearing| bearing == Bearing::Existence,
            &|bearing| matches!(bearing, Bearing::Rights(held) if held.any(turned) != Truth::No),
            &|bearing| bearing == Bearing::Setting,
        ];
        let marks = self.marks_over(object);
        for mark in ranks.iter().flat_map(|explains| marks.clone().filter(|mark| explains(mark.bearing))) {
            self.view.diff.marks.crowds[mark.crowd as usize].claim(&mut who, &mut give);
            if who.is_empty() {
                return;
            }
        }
    }
}
