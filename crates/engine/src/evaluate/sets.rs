//! Who can reach each of many objects, as sets. Each condition of a rule is a set of principals, and a way is their
//! intersection, so an object costs a few passes over bits where judging each principal would cost one over everyone.

use std::{borrow::Cow, cell::OnceCell};

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use grantmap_model::ObjectId;

use super::{
    Able,
    holders::{Holders, Surety},
};
use crate::{
    Action, Engine, Route, Truth, Verdict,
    answer::Sieve,
    rules::{Condition, Held, Rights, Way},
};

/// What siblings with one setting have in common.
#[derive(Default)]
struct Siblings {
    parent: ObjectId,
    /// Whether a fact on the parent or above it confers something only as `Maybe`.
    has_doubt: OnceCell<bool>,
    /// By setting, way, and a bit for each condition that is left out. An empty set is absent.
    meeting: HashMap<(u32, *const [Condition], u32, Surety), Option<FixedBitSet>>,
}

/// It is quickest when asked in tree order.
pub(crate) struct Sets<'a> {
    engine: &'a Engine,
    holders: Holders<'a>,
    siblings: Siblings,
}

impl<'a> Sets<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, holders: Holders::new(engine), siblings: Siblings::default() }
    }

    /// By any of these routes, as far as rights on the object itself decide.
    pub fn able(&mut self, object: ObjectId, action: Action, routes: &[Route]) -> Able {
        let setting = self.engine.settings.of(object);
        let ways = || routes.iter().flat_map(|&route| setting.shape.ways(action, route)).copied();
        let possible = self.has_doubt(object).then(|| self.meeting_any(object, ways(), Surety::Possibly));
        Able { sure: self.meeting_any(object, ways(), Surety::Surely), possible }
    }

    /// Visits each wanted verdict that rights on the object itself decide, with those who have it.
    pub fn each_verdict(
        &mut self,
        object: ObjectId,
        action: Action,
        sieve: Sieve,
        mut visit: impl FnMut(Route, Verdict, &FixedBitSet),
    ) {
        let mut direct = Able::default();
        let is_needed = |route| sieve.wants(route) || (route == Route::Direct && sieve.wants(Route::Escalation));
        for route in [Route::Direct, Route::Share, Route::Escalation].into_iter().filter(|&route| is_needed(route)) {
            let mut able = self.able(object, action, &[route]);
            let mut unknown = able.in_doubt();
            // Granting oneself access is a route only where it would add something.
            if route == Route::Escalation {
                able.sure.difference_with(&direct.sure);
                unknown.difference_with(direct.at_least_possible());
            } else if sieve.lets(route, Verdict::Blocked) {
                visit(route, Verdict::Blocked, &self.blocked(object, action, route, &able));
            }
            for (verdict, set) in [(Verdict::Allowed, &able.sure), (Verdict::Unknown, &unknown)] {
                if sieve.lets(route, verdict) {
                    visit(route, verdict, set);
                }
            }
            if route == Route::Direct {
                direct = able;
            }
        }
    }

    pub fn surely_able(&mut self, object: ObjectId, action: Action, route: Route) -> FixedBitSet {
        let ways = self.engine.settings.of(object).shape.ways(action, route);
        self.meeting_any(object, ways.iter().copied(), Surety::Surely)
    }

    /// Those who have the privilege itself, and yet are not `able`.
    pub fn blocked(&mut self, object: ObjectId, action: Action, route: Route, able: &Able) -> FixedBitSet {
        let ways = self.engine.settings.of(object).shape.ways(action, route);
        let mut blocked = self.meeting_any(object, ways.iter().map(|way| &way[..1]), Surety::Surely);
        blocked.difference_with(able.at_least_possible());
        blocked
    }

    fn turn_to(&mut self, object: ObjectId) {
        let parent = self.engine.snapshot[object].parent;
        if self.siblings.parent != parent {
            self.siblings = Siblings { parent, ..Siblings::default() };
        }
    }

    /// What is innate to a principal is never in doubt.
    fn has_doubt(&mut self, object: ObjectId) -> bool {
        self.turn_to(object);
        let (engine, setting) = (self.engine, self.engine.settings.of(object));
        let above = || engine.holdings_at(self.siblings.parent).any(|holding| holding.held.has_doubt());
        let mut here = engine.graph.holdings_on(object).map(|holding| holding.held).chain(setting.ambient);
        setting.checks_reader || *self.siblings.has_doubt.get_or_init(above) || here.any(Held::has_doubt)
    }

    fn meeting_any(&mut self, object: ObjectId, ways: impl Iterator<Item = Way>, surety: Surety) -> FixedBitSet {
        self.turn_to(object);
        let engine = self.engine;
        let checked = Held::maybe(Rights::BASE_REFUSED).capped(engine.settings.of(object).checks_reader.into());
        let own = engine.graph.holdings_on(object).fold(checked, |own, holding| own | holding.held);
        let mut all = FixedBitSet::new();
        for way in ways {
            match self.meeting(object, own, way, surety) {
                Some(meeting) if all.is_empty() => all = meeting.into_owned(),
                Some(meeting) => all.union_with(&meeting),
                None => {}
            }
        }
        all
    }

    /// Only the conditions that the object's `own` rights bear on are worked out for it. The rest are its siblings' too.
    fn meeting(&mut self, object: ObjectId, own: Held, way: Way, surety: Surety) -> Option<Cow<'_, FixedBitSet>> {
        let engine = self.engine;
        let is_own = |condition: &&Condition| own.any(condition.rights) != Truth::No;
        let left_out = way.iter().fold(0, |bits, condition| bits << 1 | u32::from(is_own(&condition)));
        let key = (engine.settings.number_of(object), std::ptr::from_ref(way), left_out, surety);
        if !self.siblings.meeting.contains_key(&key) {
            let meeting =
                self.meeting_by_inheritance(object, way.iter().filter(|condition| !is_own(condition)), surety);
            self.siblings.meeting.insert(key, meeting);
        }
        if left_out == 0 {
            return self.siblings.meeting[&key].as_ref().map(Cow::Borrowed);
        }
        let mut meeting = self.siblings.meeting[&key].clone()?;
        for condition in way.iter().filter(is_own) {
            let holders = self.holders.at(object, condition.rights, surety.of_holding(condition), &meeting);
            narrow(&mut meeting, condition, &holders);
        }
        Some(Cow::Owned(meeting))
    }

    fn meeting_by_inheritance(
        &mut self,
        object: ObjectId,
        conditions: impl Iterator<Item = &'a Condition>,
        surety: Surety,
    ) -> Option<FixedBitSet> {
        let mut meeting = self.engine.nobody();
        meeting.insert_range(..);
        for condition in conditions {
            narrow(
                &mut meeting,
                condition,
                self.holders.inheriting(object, condition.rights, surety.of_holding(condition)),
            );
            if meeting.is_clear() {
                return None;
            }
        }
        Some(meeting)
    }
}

fn narrow(meeting: &mut FixedBitSet, condition: &Condition, holders: &FixedBitSet) {
    if condition.stops { meeting.difference_with(holders) } else { meeting.intersect_with(holders) }
}
