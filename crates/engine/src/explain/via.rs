//! The one-line form of an explanation, cheap enough for millions of rows.

use std::fmt::Write;

use super::deciding_way;
use crate::{
    Answer, Engine, Route, Truth, Verdict,
    graph::Holding,
    rules::{Condition, Held, Rights},
};

impl Engine {
    /// The fact that gives the access and, if it is not allowed, what stops it or is missing.
    pub fn via(&self, answer: Answer) -> String {
        let Answer { principal, object, action, route, verdict } = answer;
        if route == Route::View {
            let view = self.best_view(principal, object);
            return view.map_or_else(String::new, |(view, _)| self.named(view).to_string());
        }
        let held = self.held(principal, object);
        let Some(way) = deciding_way(self.settings.of(object).shape.ways(action, route), held) else {
            return String::new();
        };
        let mut text = String::new();
        if way[0].truth(held) == Truth::Yes {
            self.write_cause(&mut text, answer, &way[0], held);
        }
        let unmet = if verdict == Verdict::Blocked { Truth::No } else { Truth::Maybe };
        if let Some(condition) = way.iter().find(|condition| condition.truth(held) == unmet) {
            text += if text.is_empty() { "" } else { "; " };
            text += if verdict == Verdict::Blocked { "blocked: " } else { "unknown: " };
            self.write_cause(&mut text, answer, condition, held);
        }
        text
    }

    fn write_cause(
        &self,
        text: &mut String,
        Answer { principal, object, .. }: Answer,
        condition: &Condition,
        held: Held,
    ) {
        let truth = held.any(condition.rights);
        let proof = || {
            let mut holdings = self.holdings_for(object, condition.rights);
            holdings
                .find(|holding| holding.held.any(condition.rights) == truth && self.acts_as(principal, holding.holder))
        };
        let circumstance = || self.circumstances_for(object, condition.rights, truth).pop();
        if truth == Truth::No {
            let _ = write!(text, "no {}", condition.label);
        } else if let Some(holding) = proof() {
            self.write_holding(text, holding);
        } else if let Some((circumstance, level)) = circumstance() {
            let _ = write!(text, "{}", self.state_circumstance(circumstance, level));
        } else if let Some(holding) = self.doubtful_holdings(principal, object, condition.rights).next() {
            let group = self.graph.opened_by(holding.holder).unwrap_or(holding.holder);
            let _ = write!(text, "the members of {} were not loaded", self.principal_name(group));
        } else {
            *text +=
                if condition.rights == Rights::DEACTIVATED { "deactivated" } else { "no access to the view's sources" };
        }
    }

    fn write_holding(&self, text: &mut String, holding: Holding) {
        let (before, after) = self.wording(holding);
        *text += &before;
        if !self.snapshot[holding.object].name.is_empty() {
            *text += &self.noun(holding.object);
            text.push(' ');
        }
        text.extend([&*self.snapshot.full_name(holding.object), after, &self.principal_name(holding.holder)]);
    }
}
