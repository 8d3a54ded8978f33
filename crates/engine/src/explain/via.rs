//! The one-line form of an explanation, cheap enough for millions of rows.

use std::{cell::OnceCell, fmt::Write};

use grantmap_model::ObjectId;

use super::deciding_way;
use crate::{
    Answer, Engine, Route, Truth, Verdict,
    graph::Holding,
    rules::{Condition, Held, Rights},
    storage::{Need, Opening},
};

const USUAL_LENGTH: usize = 96;

/// A fact, with its words once they have been needed.
type Worded = (Holding, OnceCell<String>);

/// The facts that bear on one object.
#[derive(Default)]
struct Facts {
    object: Option<ObjectId>,
    own: Vec<Worded>,
    /// They stay while the next object is a sibling.
    above: Vec<Worded>,
}

impl Facts {
    fn turn_to(&mut self, engine: &Engine, object: ObjectId) {
        let last = self.object.replace(object);
        let parent = |id| engine.snapshot.lineal(id).nth(1);
        let unworded = |holding| (holding, OnceCell::new());
        if last != Some(object) {
            self.own.clear();
            self.own.extend(engine.graph.holdings_on(object).map(unworded));
        }
        if last.and_then(parent) != parent(object) {
            self.above.clear();
            self.above.extend(parent(object).into_iter().flat_map(|id| engine.holdings_at(id)).map(unworded));
        }
    }

    fn iter(&self) -> impl Iterator<Item = &Worded> {
        self.own.iter().chain(&self.above)
    }
}

impl Engine {
    /// The fact that gives the access and, if it is not allowed, what stops it or is missing.
    pub fn via(&self, answer: Answer) -> String {
        self.vias()(answer)
    }

    /// The same for many answers. Neighbours share the facts that they have in common.
    pub fn vias(&self) -> impl FnMut(Answer) -> String {
        let mut facts = Facts::default();
        move |answer| self.via_among(answer, &mut facts)
    }

    fn via_among(&self, answer: Answer, facts: &mut Facts) -> String {
        let Answer { principal, object, action, route, verdict } = answer;
        if route == Route::View {
            let view = self.best_view(principal, object);
            return view.map_or_else(String::new, |(view, _)| self.named(view).to_string());
        }
        if route == Route::Storage {
            let ways = self.ways_for(principal, object, action);
            return ways.first().map_or_else(String::new, |&(opening, truth)| self.via_files(answer, opening, truth));
        }
        facts.turn_to(self, object);
        let held = self.held_among(principal, object, facts.iter().map(|&(holding, _)| holding));
        if route == Route::Escalation && self.settings.of(object).shape.judge(action, held).on(route) < Some(verdict) {
            let chain = self.shortest_chain(principal, object, action, Verdict::truth(Some(verdict)));
            let leaps = chain.unwrap_or_else(|| self.useful_joins(principal, object, action));
            return leaps
                .iter()
                .map(|&(actor, leap)| self.state_leap(actor, leap).to_string())
                .collect::<Vec<_>>()
                .join("; ");
        }
        let Some(way) = deciding_way(self.settings.of(object).shape.ways(action, route), held) else {
            return String::new();
        };
        let mut text = String::with_capacity(USUAL_LENGTH);
        if way[0].truth(held) == Truth::Yes {
            self.write_cause(&mut text, answer, &way[0], held, facts);
        }
        let unmet = if verdict == Verdict::Blocked { Truth::No } else { Truth::Maybe };
        if let Some(condition) = way.iter().find(|condition| condition.truth(held) == unmet) {
            text += if text.is_empty() { "" } else { "; " };
            text += if verdict == Verdict::Blocked { "blocked: " } else { "unknown: " };
            self.write_cause(&mut text, answer, condition, held, facts);
        }
        text
    }

    fn via_files(&self, answer: Answer, opening: &Opening, truth: Truth) -> String {
        let text = self.state_opening(opening);
        let needs = self.storage.ways[opening.way].needs.iter();
        let unsure = needs.copied().find(|&need| self.meets(answer.principal, need, answer.action) == Truth::Maybe);
        match (opening.doubt, unsure) {
            _ if truth == Truth::Yes => text.to_string(),
            (Some(doubt), _) => format!("{text}; unknown: {}", doubt.missing()),
            (_, Some(Need::Access(object, action))) => {
                let need = Answer { object, action: action.unwrap_or(answer.action), route: Route::Direct, ..answer };
                format!("{text}; {}", self.via(need))
            }
            _ => format!("{text}; unknown: not all group members were loaded"),
        }
    }

    fn write_cause(
        &self,
        text: &mut String,
        Answer { principal, object, .. }: Answer,
        condition: &Condition,
        held: Held,
        facts: &Facts,
    ) {
        let truth = held.any(condition.rights);
        let proof = || {
            let proves = |it: &Holding| it.held.any(condition.rights) == truth && self.acts_as(principal, it.holder);
            facts.iter().find(|(holding, _)| proves(holding))
        };
        let circumstance = || self.circumstances_for(object, condition.rights, truth).pop();
        if truth == Truth::No {
            let _ = write!(text, "no {}", condition.label);
        } else if let Some((holding, words)) = proof() {
            *text += words.get_or_init(|| self.holding_in_words(*holding));
        } else if let Some((circumstance, level)) = circumstance() {
            let _ = write!(text, "{}", self.state_circumstance(circumstance, level));
        } else if let Some(holding) = self.doubtful_holdings(principal, object, condition.rights).next() {
            let group = self.graph.opened_by(holding.holder).unwrap_or(holding.holder);
            let _ = write!(text, "the members of {} were not loaded", self.principal_name(group));
        } else {
            *text += match condition.rights {
                Rights::DEACTIVATED => "deactivated",
                Rights::GUARDED => "a table with a mask or row filter cannot be shared",
                _ => "no access to the view's sources",
            };
        }
    }

    fn holding_in_words(&self, holding: Holding) -> String {
        let (mut text, after) = self.wording(holding);
        text.reserve(USUAL_LENGTH);
        if !self.snapshot[holding.object].name.is_empty() {
            text += &self.noun(holding.object);
            text.push(' ');
        }
        text.extend([&*self.snapshot.full_name(holding.object), after, &self.principal_name(holding.holder)]);
        text
    }
}
