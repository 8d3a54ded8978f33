//! Everyone who can reach one object.

use grantmap_model::ObjectId;

use super::{Able, Crowd, Sets};
use crate::{Action, Engine, Outcome, Route, Truth, Verdict, answer::Sieve, rules::Shape};

impl Engine {
    /// Each principal's outcome on an object by every route, indexed by principal id.
    pub fn audience(&self, object: ObjectId, action: Action) -> Vec<Outcome> {
        self.audience_in(&mut Sets::new(self), object, action)
    }

    /// The same, reusing the work done for the object's siblings.
    pub(crate) fn audience_in(&self, sets: &mut Sets, object: ObjectId, action: Action) -> Vec<Outcome> {
        let mut audience = self.audience_by_rights(sets, object, action, Sieve::ALL);
        let views = if action == Action::Read { self.views_over(&[object]) } else { Vec::new() };
        if !views.is_empty() {
            for (principal, truth) in self.readers_of_any(&views).iter() {
                audience[principal.index()] = audience[principal.index()].raised(Route::View, Verdict::of(truth));
            }
        }
        for (principal, truth) in self.storage_crowd(object, action).iter() {
            audience[principal.index()] = audience[principal.index()].raised(Route::Storage, Verdict::of(truth));
        }
        self.escalate_audience(&mut audience, object, action);
        audience
    }

    /// The wanted routes that rights on the object itself decide. Escalation needs `direct` to be wanted too.
    pub(crate) fn audience_by_rights(
        &self,
        sets: &mut Sets,
        object: ObjectId,
        action: Action,
        sieve: Sieve,
    ) -> Vec<Outcome> {
        let mut audience = vec![Outcome::NONE; self.principals().len()];
        for route in Shape::ROUTES.into_iter().filter(|&route| sieve.wants(route)) {
            let able = sets.able(object, action, &[route]);
            let blocked = sets.blocked(object, action, route, &able);
            let mut give = |at: usize, verdict| audience[at] = audience[at].by_rights(route, Some(verdict));
            able.sure.ones().for_each(|at| give(at, Verdict::Allowed));
            able.possible.iter().flat_map(|it| it.difference(&able.sure)).for_each(|at| give(at, Verdict::Unknown));
            blocked.ones().for_each(|at| give(at, Verdict::Blocked));
        }
        audience
    }

    /// Those who directly read one of these objects, each of which counts only as much as its truth.
    pub(crate) fn readers_of_any(&self, objects: &[(ObjectId, Truth)]) -> Crowd {
        let (mut sets, mut sure, mut possible) = (Sets::new(self), self.nobody(), self.nobody());
        for &(object, cap) in objects.iter().filter(|&&(_, cap)| cap != Truth::No) {
            let readers = sets.able(object, Action::Read, &[Route::Direct]);
            possible.union_with(readers.at_least_possible());
            if cap == Truth::Yes {
                sure.union_with(&readers.sure);
            }
        }
        Able { sure, possible: Some(possible) }.into()
    }
}
