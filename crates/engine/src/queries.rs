//! Answers as rows: all of them in a stream, or a screenful with the total.

use std::ops::Range;

use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Answer, Engine, Filter, ObjectRef, Outcome, PrincipalId, PrincipalRef, Route, Verdict, answer::allows,
    evaluate::Sets,
};

/// Part of a long list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T> {
    pub total: u64,
    pub rows: Vec<T>,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { total: 0, rows: Vec::new() }
    }
}

impl<T> Page<T> {
    /// Counts more rows, and makes them only if some are in the window.
    #[inline]
    fn add<Rows: Iterator<Item = T>>(&mut self, count: usize, window: &Range<usize>, rows: impl FnOnce() -> Rows) {
        let before = self.total as usize;
        if before < window.end && before + count > window.start {
            self.rows.extend(rows().take(window.end - before).skip(window.start.saturating_sub(before)));
        }
        self.total += count as u64;
    }

    /// Counts all the items, and spells out only those in the window.
    pub fn of<Item>(
        items: impl IntoIterator<Item = Item>,
        window: Range<usize>,
        mut row: impl FnMut(Item) -> T,
    ) -> Self {
        let mut page = Self::default();
        for (at, item) in items.into_iter().enumerate() {
            page.total += 1;
            if window.contains(&at) {
                page.rows.push(row(item));
            }
        }
        page
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnswerRow {
    pub principal: PrincipalRef,
    pub object: ObjectRef,
    pub action: Action,
    pub route: Route,
    pub verdict: Verdict,
    /// The fact that gives the access and, if it is not allowed, what stops it or is missing.
    pub via: String,
}

pub(crate) fn answers(
    principal: PrincipalId,
    object: ObjectId,
    action: Action,
    outcome: Outcome,
) -> impl Iterator<Item = Answer> {
    outcome.routes().map(move |(route, verdict)| Answer { principal, object, action, route, verdict })
}

impl Engine {
    /// Who can reach an object and everything in it: by object, then action, then principal.
    pub fn who_can(&self, object: ObjectId, filter: &Filter) -> impl Iterator<Item = Answer> {
        let mut sets = Sets::new(self);
        self.snapshot.subtree(object).map(ObjectId).flat_map(move |object| {
            let mut found = Vec::new();
            self.each_outcome_on(object, filter, &mut sets, |principal, action, outcome| {
                found.extend(answers(principal, object, action, outcome));
            });
            found
        })
    }

    fn each_outcome_on(
        &self,
        object: ObjectId,
        filter: &Filter,
        sets: &mut Sets,
        mut visit: impl FnMut(PrincipalId, Action, Outcome),
    ) {
        let sieve = filter.sieve();
        for action in filter.wanted_actions().filter(|&action| self.supports(object, action)) {
            let audience = if sieve.wants_indirect() {
                self.audience_in(sets, object, action)
            } else {
                self.audience_by_rights(sets, object, action, sieve)
            };
            let audience = self.principal_ids().zip(audience);
            for (principal, outcome) in audience.filter(|&(_, outcome)| !sieve.keep(outcome).is_none()) {
                if filter.principal_types.is_empty() || filter.principal_types.contains(&self.principal(principal).kind)
                {
                    visit(principal, action, sieve.keep(outcome));
                }
            }
        }
    }

    /// What a principal can reach: by action, then object.
    pub fn what_can(&self, principal: PrincipalId, filter: &Filter) -> impl Iterator<Item = Answer> {
        self.wanted_runs(principal, filter).flat_map(move |(action, objects, outcome)| {
            objects.flat_map(move |object| answers(principal, ObjectId(object), action, outcome))
        })
    }

    fn wanted_runs(
        &self,
        principal: PrincipalId,
        filter: &Filter,
    ) -> impl Iterator<Item = (Action, Range<u32>, Outcome)> {
        let is_wanted = allows(&filter.principal_types, self.principal(principal).kind);
        is_wanted.then(|| self.held_rights(principal)).into_iter().flat_map(move |rights| {
            filter.wanted_actions().flat_map(move |action| {
                let reach = self.wanted_reach(&rights, action, filter.sieve());
                reach.into_runs().map(move |run| (action, run.objects, run.outcome))
            })
        })
    }

    /// Every answer: by principal, then action, then object.
    pub fn access(&self, filter: &Filter) -> impl Iterator<Item = Answer> {
        self.principal_ids().flat_map(move |principal| self.what_can(principal, filter))
    }

    /// Who can reach this very object, not what is in it.
    pub fn who_can_page(&self, object: ObjectId, filter: &Filter, window: Range<usize>) -> Page<Answer> {
        let mut page = Page::default();
        self.each_outcome_on(object, filter, &mut Sets::new(self), |principal, action, outcome| {
            page.add(outcome.route_count(), &window, || answers(principal, object, action, outcome));
        });
        page
    }

    pub fn what_can_page(&self, principal: PrincipalId, filter: &Filter, window: Range<usize>) -> Page<Answer> {
        let mut page = Page::default();
        for (action, objects, outcome) in self.wanted_runs(principal, filter) {
            page.add(objects.len() * outcome.route_count(), &window, || {
                objects.flat_map(move |object| answers(principal, ObjectId(object), action, outcome))
            });
        }
        page
    }

    pub fn describe(&self, answer: Answer) -> AnswerRow {
        AnswerRow {
            principal: self.principal_ref(answer.principal),
            object: self.object_ref(answer.object),
            action: answer.action,
            route: answer.route,
            verdict: answer.verdict,
            via: self.via(answer),
        }
    }
}
