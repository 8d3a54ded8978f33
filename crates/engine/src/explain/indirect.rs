//! Explains the routes that pass through another object or another identity.

use std::collections::VecDeque;

use foldhash::HashMap;
use grantmap_model::{AttributeKey, DelegationKind, ObjectId, ObjectKind};

use super::{Check, Evidence, Reasoning};
use crate::{
    Action, Engine, Phrase, PrincipalId, Route, Truth, Verdict,
    escalation::Leap,
    storage::{Need, Opening, WayKind},
};

const MOST_OTHER_WAYS: usize = 8;

/// Who takes each leap, and the leap.
pub(crate) type Chain<'a> = Vec<(PrincipalId, &'a Leap)>;

impl Engine {
    pub(super) fn reason_through_files(
        &self,
        principal: PrincipalId,
        table: ObjectId,
        action: Action,
    ) -> Option<Reasoning> {
        let ways = self.ways_for(principal, table, action);
        let (&(opening, truth), others) = ways.split_first()?;
        let way = &self.storage.ways[opening.way];
        let files = phrase![
            "The files of ",
            self.object_ref(table),
            format!(" are at {}", self.snapshot.attribute(table, AttributeKey::Location))
        ];
        let origin = self.snapshot[table].attributes_of(AttributeKey::Location).next().map(|location| location.origin);
        let mut evidence = vec![
            self.opening_evidence(opening),
            Evidence { source: origin.map(|origin| self.snapshot.describe(origin)), ..files.into() },
        ];
        evidence.extend(opening.doubt.map(|doubt| Phrase::from(doubt.missing()).into()));

        let verdict = Verdict::of(truth);
        let mut reasoning = Reasoning {
            route: Route::Storage,
            verdict,
            headline: self.headline(principal, table, action, Route::Storage, verdict),
            checks: vec![check(way.kind.title(), way.kind.rule(), opening.certainty(action), evidence)],
            caveats: Vec::new(),
        };
        way.needs.iter().for_each(|&need| self.add_need(&mut reasoning, principal, need, action, way.kind.rule()));
        if let Some(&(_, best)) = others.first() {
            let listed = others.iter().take(MOST_OTHER_WAYS).map(|(other, _)| self.opening_evidence(other));
            reasoning.checks.push(check(
                &format!("Other ways to the same files ({})", others.len()),
                "FA-13",
                best,
                listed.collect(),
            ));
        }
        if way.kind == WayKind::SessionCredential
            && self.snapshot.attribute(way.source, AttributeKey::Type) == "AZURE_KEYVAULT"
        {
            reasoning.caveats.push("This scope exposes every secret in its key vault (FA-11).".to_owned());
        }
        reasoning.caveats.push(format!("Safer: {}", way.kind.safer()));
        Some(reasoning)
    }

    fn opening_evidence(&self, opening: &Opening) -> Evidence {
        let source = self.storage.ways[opening.way].source;
        let is_named = source != ObjectId::METASTORE;
        let origin = self.snapshot[source].attributes.first().filter(|_| is_named).map(|attribute| attribute.origin);
        Evidence {
            source: origin.map(|origin| self.snapshot.describe(origin)),
            on: is_named.then(|| self.object_ref(source)),
            ..self.state_opening(opening).into()
        }
    }

    fn add_need(&self, reasoning: &mut Reasoning, principal: PrincipalId, need: Need, asked: Action, rule: &str) {
        match need {
            Need::Access(object, action) => {
                reasoning.absorb(self.reason(principal, object, action.unwrap_or(asked), Route::Direct))
            }
            Need::Acting(holder) if holder == principal => {}
            Need::Acting(holder) => {
                let met = self.meets(principal, need, asked);
                let ancestry = self.graph.ancestry(principal);
                let path: Vec<_> = [holder]
                    .into_iter()
                    .chain(ancestry.steps_from(holder).map(|(member, _)| member))
                    .map(|id| self.principal_ref(id))
                    .collect();
                let text = match self.graph.opened_by(holder).filter(|_| met == Truth::Maybe) {
                    Some(group) => phrase!["The members of ", self.principal_ref(group), " were not loaded"],
                    None => path[1..]
                        .iter()
                        .fold(path[0].clone().into(), |text: Phrase, member| phrase![text, " ← ", member.clone()]),
                };
                reasoning.checks.push(check(
                    &format!("Member of {}", path[0].name),
                    rule,
                    met,
                    vec![Evidence { path, ..text.into() }],
                ));
            }
        }
    }

    /// The fewest leaps to an identity that gets there at least as surely as `truth`.
    pub(crate) fn shortest_chain(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
        truth: Truth,
    ) -> Option<Chain<'_>> {
        let mut reached: HashMap<PrincipalId, (PrincipalId, &Leap)> = HashMap::default();
        let mut pending = VecDeque::from([principal]);
        while let Some(actor) = pending.pop_front() {
            for leap in &self.escalation.leaps {
                let target = leap.target;
                if target == principal
                    || reached.contains_key(&target)
                    || leap.certainty & self.meets(actor, leap.need, action) < truth
                {
                    continue;
                }
                reached.insert(target, (actor, leap));
                if !self.acts_as(principal, target) && self.own_outcome(target, object, action).truth() >= truth {
                    let mut chain: Chain =
                        std::iter::successors(reached.get(&target), |(actor, _)| reached.get(actor)).copied().collect();
                    chain.reverse();
                    return Some(chain);
                }
                pending.push_back(target);
            }
        }
        None
    }

    /// The leaps into those groups that a principal manages and whose rights matter here.
    pub(crate) fn useful_joins(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Chain<'_> {
        let mut groups = self.joinable_by(principal);
        let gained = |groups: &Vec<_>| {
            self.settings.of(object).shape.judge(action, self.held_after_joining(principal, object, groups)).truth()
        };
        let best = gained(&groups);
        for at in (0..groups.len()).rev() {
            let group = groups.remove(at);
            if gained(&groups) < best {
                groups.insert(at, group);
            }
        }
        let leap_into = |group| {
            let joins = self.graph.leaps_to(group).map(|at| &self.escalation.leaps[at]).filter(|leap| leap.joins);
            joins.max_by_key(|leap| self.meets(principal, leap.need, action))
        };
        groups.into_iter().filter_map(|(group, _)| Some((principal, leap_into(group)?))).collect()
    }

    pub(super) fn reason_as_others(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
        verdict: Option<Verdict>,
    ) -> Reasoning {
        let headline = self.headline(principal, object, action, Route::Escalation, verdict);
        let mut reasoning =
            Reasoning { route: Route::Escalation, verdict, headline, checks: Vec::new(), caveats: Vec::new() };
        let chain = self.shortest_chain(principal, object, action, Verdict::truth(verdict));
        let leaps = chain.clone().unwrap_or_else(|| self.useful_joins(principal, object, action));
        for &(actor, leap) in &leaps {
            let origin = leap.role.map(|at| self.snapshot.delegations[at].origin);
            let on = if let Need::Access(job, _) = leap.need { Some(self.object_ref(job)) } else { None };
            let evidence = Evidence {
                source: origin.map(|origin| self.snapshot.describe(origin)),
                on,
                ..self.state_leap(actor, leap).into()
            };
            reasoning.checks.push(check("Acting as another identity", "UC-43", leap.certainty, vec![evidence]));
            self.add_need(&mut reasoning, actor, leap.need, action, "UC-43");
        }
        let strongest = |outcome: crate::Outcome| {
            outcome
                .routes()
                .min_by_key(|&(_, verdict)| std::cmp::Reverse(verdict))
                .map_or(Route::Direct, |(route, _)| route)
        };
        reasoning.absorb(match chain.as_ref().and_then(|chain| chain.last()) {
            Some(&(_, &Leap { target, .. })) => {
                self.reason_as_itself(target, object, action, strongest(self.own_outcome(target, object, action)))
            }
            None => {
                let groups: Vec<_> =
                    leaps.iter().map(|&(_, leap)| (leap.target, self.meets(principal, leap.need, action))).collect();
                let held = self.held_after_joining(principal, object, &groups);
                let route = strongest(self.settings.of(object).shape.judge(action, held));
                self.reason_by_rights(principal, object, action, route, held, &groups)
            }
        });
        reasoning.caveats.push(
            "Unverified: what roles on groups and service principals, and editing a job, allow (UC-43).".to_owned(),
        );
        reasoning
    }

    pub(crate) fn state_leap(&self, actor: PrincipalId, leap: &Leap) -> Phrase {
        let (actor, target) = (self.principal_ref(actor), self.principal_ref(leap.target));
        match (leap.need, leap.role.map(|at| self.snapshot.delegations[at].kind)) {
            (Need::Access(job, _), _) => {
                let noun = if self.snapshot[job].kind == ObjectKind::Job { "job" } else { "pipeline" };
                let runs = if leap.certainty == Truth::Yes {
                    ", which runs as ".to_owned()
                } else {
                    format!(". Whom the {noun} runs as was not loaded; its owner is ")
                };
                phrase![actor, " can edit ", self.named(job), runs, target]
            }
            (_, Some(DelegationKind::GroupManager)) => phrase![actor, " manages group ", target, ", so can join it"],
            (_, Some(DelegationKind::GroupAssumer)) => phrase![actor, " may act as group ", target],
            (_, Some(DelegationKind::ServicePrincipalManager)) => phrase![actor, " manages service principal ", target],
            _ => phrase![actor, " may run jobs as service principal ", target],
        }
    }
}

fn check(label: &str, rule: &str, met: Truth, evidence: Vec<Evidence>) -> Check {
    Check { label: label.to_owned(), rule: rule.to_owned(), met, evidence }
}

impl Reasoning {
    /// Continues with the steps of another.
    fn absorb(&mut self, next: Self) {
        self.checks.extend(next.checks);
        let new: Vec<String> = next.caveats.into_iter().filter(|caveat| !self.caveats.contains(caveat)).collect();
        self.caveats.extend(new);
    }
}
