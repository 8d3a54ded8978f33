//! Everyone who can reach one object.

use grantmap_model::ObjectId;

use super::{Able, Crowd, Sets};
use crate::{Action, Engine, Outcome, Route, Truth, Verdict, answer::Sieve};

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

    /// What is wanted of the routes that rights on the object itself decide.
    pub(crate) fn audience_by_rights(
        &self,
        sets: &mut Sets,
        object: ObjectId,
        action: Action,
        sieve: Sieve,
    ) -> Vec<Outcome> {
        let mut audience = vec![Outcome::NONE; self.principals().len()];
        sets.each_verdict(object, action, sieve, |route, verdict, set| {
            set.ones().for_each(|at| audience[at] = audience[at].raised(route, Some(verdict)));
        });
        audience
    }

    /// Those who directly read one of these objects, each of which counts only as much as its truth.
    pub(crate) fn readers_of_any(&self, objects: &[(ObjectId, Truth)]) -> Crowd {
        let (mut sets, mut all) = (Sets::new(self), Able::default());
        for &(object, cap) in objects {
            let readers = sets.able(object, Action::Read, &[Route::Direct]);
            all.add(&readers.sure, cap);
            readers.possible.iter().for_each(|possible| all.add(possible, cap & Truth::Maybe));
        }
        all.into()
    }
}
