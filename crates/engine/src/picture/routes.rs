//! Draws each route as its legs: through a view, a way to the files, or another identity.

use grantmap_model::ObjectId;

use super::{
    Ink,
    sketch::Sketch,
    trace::{Depth, Leg, Question},
};
use crate::{Action, Check, PrincipalId, Route, Truth, Verdict, storage::Need};

impl Route {
    pub(super) fn manner(self) -> &'static str {
        match self {
            Self::Direct => "directly",
            Self::View => "through a view",
            Self::Storage => "through its files",
            Self::Share => "through a share",
            Self::Escalation => "by escalation",
        }
    }

    pub(super) fn ink(self, verdict: Verdict) -> Ink {
        if self != Self::Direct && verdict == Verdict::Allowed { Ink::Detour } else { verdict.into() }
    }
}

impl Sketch<'_> {
    pub fn trace(&mut self, question: Question, route: Route, depth: Depth) {
        let verdict = self.engine.outcome(question.principal, question.object, question.action).on(route);
        let ink = verdict.map_or(Ink::Blocked, |verdict| route.ink(verdict));
        let own = self.engine.own_outcome(question.principal, question.object, question.action).on(route);
        self.chain(question.object);
        match verdict > own {
            true => self.as_others(Leg { question, route, ink, depth }, Verdict::truth(verdict)),
            false => self.as_itself(Leg { question, route, ink, depth }),
        }
    }

    fn as_itself(&mut self, leg: Leg) {
        let Question { principal, object, action } = leg.question;
        let (engine, target) = (self.engine, self.object(object));
        if leg.route == Route::View {
            if let Some((view, _)) = engine.best_view(principal, object) {
                let card = self.reach_directly(leg, view, None);
                self.wire(card, target, leg.ink, "reads from");
            }
        } else if leg.route == Route::Storage {
            if let Some(&(opening, _)) = engine.ways_for(principal, object, action).first() {
                let way = &engine.storage.ways[opening.way];
                let opener = if way.source == ObjectId::METASTORE { target } else { self.placed(way.source) };
                for &need in &way.needs {
                    let card = match need {
                        Need::Access(needed, action) => self.reach_directly(leg, needed, action),
                        Need::Acting(holder) => self.act_as(principal, holder, leg.ink),
                    };
                    if card != opener {
                        self.wire(card, opener, leg.ink, "leads to");
                    }
                }
                if opener != target {
                    self.wire(opener, target, leg.ink, "opens the files of");
                }
                self.fact(opener, engine.state_opening(opening).into());
            }
        } else {
            self.checks(leg, &engine.reason_as_itself(principal, object, action, leg.route).checks);
        }
    }

    /// The direct access to another object that a route needs. Gives that object's card.
    fn reach_directly(&mut self, leg: Leg, object: ObjectId, action: Option<Action>) -> usize {
        let question = Question { object, action: action.unwrap_or(leg.question.action), ..leg.question };
        self.as_itself(Leg { question, route: Route::Direct, ..leg });
        self.placed(object)
    }

    /// The memberships by which a principal acts as `holder`. Gives the holder's card.
    fn act_as(&mut self, principal: PrincipalId, holder: PrincipalId, ink: Ink) -> usize {
        let ancestry = self.engine.graph.ancestry(principal);
        let (from, to) = (self.principal(principal), self.principal(holder));
        match ancestry.includes(holder) {
            true => self.path_to(&ancestry, holder, ink),
            false => self.wire(from, to, ink, "may be in"),
        }
        to
    }

    fn as_others(&mut self, leg: Leg, truth: Truth) {
        let (engine, Question { principal, object, action }) = (self.engine, leg.question);
        let chain = engine.shortest_chain(principal, object, action, truth);
        for &(actor, leap) in chain.as_ref().unwrap_or(&engine.useful_joins(principal, object, action)) {
            let (from, verb, how) = match leap.need {
                Need::Acting(holder) if leap.joins => {
                    (self.act_as(actor, holder, leg.ink), "can join", "can be joined")
                }
                Need::Acting(holder) => (self.act_as(actor, holder, leg.ink), "can act as", "can be acted as"),
                Need::Access(..) => (self.principal(actor), "can edit what runs as", "runs a job open to edits"),
            };
            let to = self.principal(leap.target);
            self.wire(from, to, leg.ink, verb);
            self.note(to, leg.ink, how);
            self.fact(to, engine.state_leap(actor, leap).into());
        }
        if let Some((_, last)) = chain.as_ref().and_then(|chain| chain.last()) {
            let routes = engine.own_outcome(last.target, object, action).routes();
            let route = routes.min_by_key(|&(_, verdict)| std::cmp::Reverse(verdict)).map_or(Route::Direct, |it| it.0);
            let depth = if leg.depth == Depth::FromHolder { Depth::Brief } else { leg.depth };
            self.as_itself(Leg { question: Question { principal: last.target, ..leg.question }, route, depth, ..leg });
        } else {
            // The checks about the joining are drawn above. The rest are about the rights that it brings.
            let checks = engine.reason(principal, object, action, Route::Escalation).checks;
            let of_rights: Vec<Check> = checks.into_iter().filter(|check| check.rule != "UC-43").collect();
            self.checks(Leg { depth: Depth::Whole, ..leg }, &of_rights);
        }
    }
}
