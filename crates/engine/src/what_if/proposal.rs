//! Searches for a small change that closes or opens one access. Each candidate is tried before it is offered.

use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use super::{Rehearsal, Trial, WhatIfError, give, remove};
use crate::{Action, Answer, Change, Engine, Impact, PrincipalId, Route, Script, Truth, Verdict};

keywords! {
    Goal {
        /// Close every route.
        Remove = "remove",
        /// Open the direct route.
        Give = "give",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub changes: Vec<Change>,
    pub script: Script,
    pub impact: Impact,
    /// How many other principals gain or lose something.
    pub others: u64,
    /// What would still stand in the way, apart from the effect of steps that cannot be tried.
    pub remaining: Vec<String>,
}

/// One access, in one state.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub engine: &'a Engine,
    pub principal: PrincipalId,
    pub object: ObjectId,
    pub action: Action,
}

/// Gives the next changes to make, or none when it has nothing to add.
pub(super) type Tactic = fn(Cell) -> Vec<Change>;

/// Closing one route can uncover another, so a tactic is asked again.
const MOST_ROUNDS: usize = 6;
/// Past this many changes, it costs too much to try leaving out each.
const MOST_PRUNED: usize = 8;

impl Cell<'_> {
    /// What keeps the goal from being met.
    fn obstacles(self, goal: Goal) -> Vec<(Route, Option<Verdict>)> {
        let outcome = self.engine.outcome(self.principal, self.object, self.action);
        let routes = Route::ALL.iter().map(|&route| (route, outcome.on(route)));
        let is_obstacle = |&(route, verdict): &(Route, Option<Verdict>)| match goal {
            Goal::Remove => Verdict::truth(verdict) != Truth::No,
            Goal::Give => route == Route::Direct && verdict != Some(Verdict::Allowed),
        };
        routes.filter(is_obstacle).collect()
    }

    fn after(self, rehearsal: &Rehearsal) -> Result<Cell<'_>, WhatIfError> {
        let engine = &rehearsal.after;
        let lost = |error: crate::LookupError| WhatIfError::Unreadable(error.to_string());
        let principal = engine.find_principal(&self.engine.principal_name(self.principal)).map_err(lost)?;
        let object = engine.find_object(&self.engine.object_key(self.object)).map_err(lost)?;
        Ok(Cell { engine, principal, object, action: self.action })
    }

    fn rehearse(self, changes: &[Change]) -> Result<Rehearsal, WhatIfError> {
        self.engine.rehearse(&[Trial::of(changes)], Some(self.object))
    }

    fn pursue(self, goal: Goal, tactic: Tactic, known: &[Proposal]) -> Result<Option<Proposal>, WhatIfError> {
        let mut changes: Vec<Change> = Vec::new();
        let mut state: Option<Rehearsal> = None;
        for _ in 0..MOST_ROUNDS {
            let cell = state.as_ref().map_or(Ok(self), |state| self.after(state))?;
            let count = changes.len();
            for change in if cell.obstacles(goal).is_empty() { Vec::new() } else { tactic(cell) } {
                changes.extend(Some(change).filter(|change| !changes.contains(change)));
            }
            if known.iter().any(|proposal| proposal.changes == changes) {
                return Ok(None);
            }
            if changes.len() == count {
                break;
            }
            state = Some(self.rehearse(&changes)?);
        }
        let Some(mut state) = state else { return Ok(None) };

        let obstacles = self.after(&state)?.obstacles(goal);
        for at in (0..changes.len()).rev() {
            if (2..=MOST_PRUNED).contains(&changes.len()) && obstacles.is_empty() {
                let fewer = [&changes[..at], &changes[at + 1..]].concat();
                let trial = self.rehearse(&fewer)?;
                if self.after(&trial)?.obstacles(goal).is_empty() {
                    (changes, state) = (fewer, trial);
                }
            }
        }
        if known.iter().any(|proposal| proposal.changes == changes) {
            return Ok(None);
        }
        let cell = self.after(&state)?;
        let remaining = obstacles.into_iter().map(|(route, verdict)| cell.describe(route, verdict)).collect();
        let diff = self.engine.compare_with(state).diff;
        let (impact, others) = (diff.summary().impact, diff.affected_besides(self.principal));
        Ok(Some(Proposal { script: Script::of(&changes), changes, impact, others, remaining }))
    }

    fn describe(self, route: Route, verdict: Option<Verdict>) -> String {
        let Self { engine, principal, object, action } = self;
        let Some(verdict) = verdict else { return format!("Route {route} still gives no access") };
        format!(
            "Route {route} is still {verdict}: {}",
            engine.via(Answer { principal, object, action, route, verdict })
        )
    }
}

impl Engine {
    /// Ways to meet the goal, best first: one that meets it in full, then one that leaves others alone, then the
    /// smallest. There are none if it is met already, or if only missing input stands in the way.
    pub fn propose(
        &self,
        goal: Goal,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
    ) -> Result<Vec<Proposal>, WhatIfError> {
        let cell = Cell { engine: self, principal, object, action };
        let mut proposals = Vec::new();
        for &tactic in if goal == Goal::Remove { remove::TACTICS } else { give::TACTICS } {
            proposals.extend(cell.pursue(goal, tactic, &proposals)?);
        }
        proposals.sort_by_key(|it| {
            (it.remaining.len(), it.others, it.impact.gained.rows + it.impact.lost.rows, it.changes.len())
        });
        let best = proposals.first().map_or(0, |best| best.remaining.len());
        proposals.retain(|proposal| proposal.remaining.len() == best);
        Ok(proposals)
    }
}
