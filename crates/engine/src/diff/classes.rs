//! Principals who hold the same rights in each state, and so share their verdicts.

use super::{
    DiffView, NEW, OLD, SIDES,
    pairing::{Pair, People, latest},
    set::Set,
};
use crate::{
    Engine,
    rules::{Held, Shape},
    setting::Standing,
};

/// There is no standing in a state that lacks them.
#[derive(Clone, Debug)]
pub(super) struct Class {
    pub who: Set,
    pub held: [Held; 2],
    pub standing: Pair<Standing>,
}

/// The rules and the rights that decide a verdict, in each state that has the principal and the object.
pub(super) type Cells = Pair<(Shape, Held)>;

/// Everyone, before any fact is counted.
pub(super) fn first_classes(engines: [&Engine; 2], people: &People) -> Vec<Class> {
    let mut classes: Vec<Class> = Vec::new();
    for (number, &pair) in (0..).zip(&people.pairs) {
        let known = SIDES.map(|side| pair[side].map_or(latest(pair), |id| (side, id)));
        let held = known.map(|(side, id)| engines[side].innate(id));
        let standing =
            SIDES.map(|side| people.exists(side, number).then(|| engines[known[side].0].standing(known[side].1)));
        match classes.iter_mut().find(|class| class.held == held && class.standing == standing) {
            Some(class) => class.who.insert(number),
            None => classes.push(Class { who: [number].into(), held, standing }),
        }
    }
    classes
}

pub(super) fn among(classes: &[Class], who: &Set) -> Vec<Class> {
    classes.iter().filter_map(|class| Some(Class { who: class.who.common(who)?, ..*class })).collect()
}

impl DiffView<'_> {
    /// Splits the classes, which together are `who`, by what the facts on an object give to whom.
    pub(super) fn confer(self, classes: &mut Vec<Class>, object: u32, who: &Set) {
        let Self { diff, engines } = self;
        let mut holdings = Vec::new();
        for (side, id) in SIDES.into_iter().filter_map(|side| Some((side, diff.objects.ids(object)[side]?))) {
            let all = engines[side].graph.holdings_on(id).filter(|it| it.held != Held::NONE);
            holdings.extend(all.map(|it| (diff.people.number(side, it.holder), side, it.held)));
        }
        holdings.sort_unstable();
        for of_holder in holdings.chunk_by(|a, b| a.0 == b.0) {
            let mut held = [Held::NONE; 2];
            of_holder.iter().for_each(|&(_, side, more)| held[side] |= more);
            // Nearly all members are the same in both states, so they are looked for once.
            let [stayers, leavers, joiners] = diff.people.turnover(engines, of_holder[0].0);
            let gains = [(stayers, held), (leavers, [held[OLD], Held::NONE]), (joiners, [Held::NONE, held[NEW]])];
            for (members, gained) in gains.into_iter().filter(|(members, _)| !members.is_empty()) {
                let is_news = |class: &Class| SIDES.iter().any(|&it| class.held[it] | gained[it] != class.held[it]);
                if let Some(members) = classes.iter().any(is_news).then(|| members.common(who)).flatten() {
                    raise(classes, &members, gained);
                }
            }
        }
    }

    /// By state: the number of the object's setting.
    pub(super) fn settings(self, object: u32) -> Pair<u32> {
        SIDES.map(|side| Some(self.engines[side].settings.number_of(self.diff.objects.ids(object)[side]?)))
    }

    /// For a class that has been given all that is held on an object with these settings.
    pub(super) fn cells(self, class: &Class, settings: Pair<u32>) -> Cells {
        SIDES.map(|side| {
            let setting = self.engines[side].settings.numbered(settings[side]?);
            Some((setting.shape, class.held[side] | setting.ambient[class.standing[side]? as usize]))
        })
    }
}

/// No two classes are left alike, or there would come to be one for each principal.
fn raise(classes: &mut Vec<Class>, members: &Set, gained: [Held; 2]) {
    let mut left = members.len();
    for at in (0..classes.len()).rev() {
        let Class { held, standing, .. } = classes[at];
        let held = SIDES.map(|side| held[side] | gained[side]);
        if left == 0 || held == classes[at].held {
            continue;
        }
        let Some(part) = classes[at].who.take(members) else { continue };
        left -= part.len();
        match classes.iter_mut().find(|class| class.held == held && class.standing == standing) {
            Some(twin) => twin.who |= part,
            None => classes.push(Class { who: part, held, standing }),
        }
        if classes[at].who.is_empty() {
            classes.swap_remove(at);
        }
    }
}
