//! Answers as rows: all of them in a stream, or a screenful with the total.

use std::ops::Range;

use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Answer, Engine, Filter, ObjectRef, Outcome, PrincipalId, PrincipalRef, Route, Verdict, answer::allows,
    evaluate::Sweep,
};

/// Part of a long list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T> {
    pub total: u64,
    pub rows: Vec<T>,
}

impl<T> Page<T> {
    /// Counts all the items, and spells out only those in the window.
    pub fn of<Item>(
        items: impl IntoIterator<Item = Item>,
        window: Range<usize>,
        mut row: impl FnMut(Item) -> T,
    ) -> Self {
        let mut page = Self { total: 0, rows: Vec::new() };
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
        let mut sweeps = self.sweeps(filter);
        self.snapshot.subtree(object).flat_map(move |object| {
            let mut found = Vec::new();
            self.each_answer_on(ObjectId(object), filter, &mut sweeps, |answer| found.push(answer));
            found
        })
    }

    fn sweeps(&self, filter: &Filter) -> Vec<(Action, Sweep)> {
        filter.wanted_actions().map(|action| (action, Sweep::new(self, action))).collect()
    }

    fn each_answer_on(
        &self,
        object: ObjectId,
        filter: &Filter,
        sweeps: &mut [(Action, Sweep)],
        mut visit: impl FnMut(Answer),
    ) {
        let sieve = filter.sieve();
        for (action, sweep) in sweeps.iter_mut().filter(|(action, _)| self.supports(object, *action)) {
            let audience = if sieve.wants_indirect() {
                self.audience_in(sweep, object, *action)
            } else {
                self.audience_by_rights(sweep, object)
            };
            let audience = self.principal_ids().zip(audience);
            for (principal, outcome) in audience.filter(|&(_, outcome)| !sieve.keep(outcome).is_none()) {
                if filter.principal_types.is_empty() || filter.principal_types.contains(&self.principal(principal).kind)
                {
                    answers(principal, object, *action, sieve.keep(outcome)).for_each(&mut visit);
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
        filter.wanted_actions().filter(move |_| is_wanted).flat_map(move |action| {
            let reach = self.wanted_reach(principal, action, filter.sieve());
            reach.into_runs().map(move |run| (action, run.objects, run.outcome))
        })
    }

    /// Every answer: by principal, then action, then object.
    pub fn access(&self, filter: &Filter) -> impl Iterator<Item = Answer> {
        self.principal_ids().flat_map(move |principal| self.what_can(principal, filter))
    }

    /// Who can reach this very object, not what is in it.
    pub fn who_can_page(&self, object: ObjectId, filter: &Filter, window: Range<usize>) -> Page<AnswerRow> {
        let (mut total, mut shown) = (0, Vec::new());
        self.each_answer_on(object, filter, &mut self.sweeps(filter), |answer| {
            shown.extend(window.contains(&total).then_some(answer));
            total += 1;
        });
        let named = self.object_ref(object);
        let rows = shown.into_iter().map(|answer| self.describe_on(named.clone(), answer));
        Page { total: total as u64, rows: rows.collect() }
    }

    pub fn what_can_page(&self, principal: PrincipalId, filter: &Filter, window: Range<usize>) -> Page<AnswerRow> {
        let (mut total, mut rows) = (0, Vec::new());
        for (action, objects, outcome) in self.wanted_runs(principal, filter) {
            let count = objects.len() * outcome.routes().count();
            if total < window.end && total + count > window.start {
                let all = objects.flat_map(|object| answers(principal, ObjectId(object), action, outcome));
                let shown = all.take(window.end - total).skip(window.start.saturating_sub(total));
                rows.extend(shown.map(|answer| self.describe(answer)));
            }
            total += count;
        }
        Page { total: total as u64, rows }
    }

    pub fn describe(&self, answer: Answer) -> AnswerRow {
        self.describe_on(self.object_ref(answer.object), answer)
    }

    fn describe_on(&self, object: ObjectRef, answer: Answer) -> AnswerRow {
        AnswerRow {
            principal: self.principal_ref(answer.principal),
            object,
            action: answer.action,
            route: answer.route,
            verdict: answer.verdict,
            via: self.via(answer),
        }
    }
}
