//! Everyone who can reach one object.

use grantmap_model::ObjectId;

use super::Sweep;
use crate::{Action, Engine, Outcome, Route, Truth, Verdict};

impl Engine {
    /// Each principal's outcome on an object by every route, indexed by principal id.
    pub fn audience(&self, object: ObjectId, action: Action) -> Vec<Outcome> {
        self.audience_in(&mut Sweep::new(self, action), object, action)
    }

    /// The same, reusing the work done for the object's siblings.
    pub(crate) fn audience_in(&self, sweep: &mut Sweep, object: ObjectId, action: Action) -> Vec<Outcome> {
        let mut audience = self.audience_by_rights(sweep, object);
        if action == Action::Read {
            let views = self.views_over(&[object]);
            if !views.is_empty() {
                for (outcome, truth) in audience.iter_mut().zip(self.readers_of_any(sweep, &views)) {
                    *outcome = outcome.raised(Route::View, Verdict::of(truth));
                }
            }
        }
        for (principal, truth) in self.storage_crowd(object, action).iter() {
            audience[principal.index()] = audience[principal.index()].raised(Route::Storage, Verdict::of(truth));
        }
        self.escalate_audience(&mut audience, object, action);
        audience
    }

    /// The routes that rights on the object itself decide.
    pub(crate) fn audience_by_rights(&self, sweep: &mut Sweep, object: ObjectId) -> Vec<Outcome> {
        let mut audience = Vec::new();
        sweep.run(self, &[object], |batch| {
            audience = batch.shared.to_vec();
            for &(_, principal, outcome) in batch.exceptions {
                audience[principal.index()] = outcome;
            }
        });
        audience
    }

    /// How surely each principal directly reads one of these objects, each of which counts only as much as its truth.
    pub(crate) fn readers_of_any(&self, sweep: &mut Sweep, objects: &[(ObjectId, Truth)]) -> Vec<Truth> {
        let mut readers = vec![Truth::No; self.principals().len()];
        for cap in [Truth::Maybe, Truth::Yes] {
            let capped: Vec<_> = objects.iter().filter(|&&(_, truth)| truth == cap).map(|&(id, _)| id).collect();
            let mut counts = vec![[0_i32; 3]; if capped.is_empty() { 0 } else { readers.len() }];
            sweep.run(self, &capped, |batch| {
                batch.by_principal(|principal, outcome, count| {
                    counts[principal][Verdict::truth(outcome.on(Route::Direct)) as usize] += count;
                });
            });
            for (reader, [_, maybe, yes]) in readers.iter_mut().zip(counts) {
                *reader = *reader | (cap & (Truth::from(yes > 0) | (Truth::Maybe & (maybe > 0).into())));
            }
        }
        readers
    }
}
