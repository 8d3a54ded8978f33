//! The access graph: principal → groups → grant → catalog → schema → table.

use grantmap_model::ObjectId;

use super::{
    Ink, Picture,
    sketch::Sketch,
    trace::{Depth, Question},
};
use crate::{Action, Engine, Outcome, PrincipalId, Route, Tally, Truth, Verdict, words::number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Centre {
    Principal(PrincipalId),
    Object(ObjectId),
    Cell(PrincipalId, ObjectId),
}

impl Engine {
    /// `opened` holds the keys of the handles that have been used.
    pub fn access_picture(&self, centre: Centre, action: Action, opened: &[String]) -> Picture {
        let mut sketch = Sketch::new(self, opened);
        match centre {
            Centre::Principal(principal) => sketch.around_principal(principal, action),
            Centre::Object(object) => sketch.around_object(object, action),
            Centre::Cell(principal, object) if self.supports(object, action) => {
                sketch.around_cell(Question { principal, object, action });
            }
            // A cell of a catalog or schema stands for all that is in it.
            Centre::Cell(principal, object) => {
                sketch.reach_within(principal, action, object);
                let card = sketch.object(object);
                sketch.centre(card);
            }
        }
        sketch.finish()
    }
}

/// The routes and verdicts that a picture must show even where no working grant leads to them.
pub(super) const ODDITIES: [(Route, Option<Verdict>, &str); 6] = [
    (Route::Direct, Some(Verdict::Blocked), "blocked"),
    (Route::Direct, Some(Verdict::Unknown), "unknown"),
    (Route::View, None, "through a view"),
    (Route::Storage, None, "through files"),
    (Route::Share, None, "through a share"),
    (Route::Escalation, None, "by escalation"),
];

/// Another route counts only where `direct` does not already give the access.
pub(super) fn is_odd(outcome: Outcome, route: Route, verdict: Option<Verdict>) -> bool {
    match verdict {
        Some(_) => outcome.on(route) == verdict,
        None => outcome.on(route) > Some(Verdict::Blocked) && outcome.on(Route::Direct) != Some(Verdict::Allowed),
    }
}

impl Sketch<'_> {
    pub fn centre(&mut self, card: usize) {
        self.picture.cards[card].is_centre = true;
    }

    fn around_cell(&mut self, question: Question) {
        for card in [self.principal(question.principal), self.object(question.object)] {
            self.centre(card);
        }
        let outcome = self.engine.outcome(question.principal, question.object, question.action);
        // Where another route gives access, all that the direct one lacks would only bury it.
        let why_not = (outcome.truth() == Truth::No && outcome.on(Route::Direct).is_none()).then_some(Route::Direct);
        for route in why_not.into_iter().chain(outcome.routes().map(|(route, _)| route)) {
            self.trace(question, route, Depth::Whole);
        }
        let target = self.object(question.object);
        self.note_outcome(target, outcome);
    }

    pub fn note_outcome(&mut self, card: usize, outcome: Outcome) {
        if outcome.is_none() {
            self.note(card, Ink::Plain, "no access");
        }
        for (route, verdict) in outcome
            .routes()
            .filter(|&(route, _)| route == Route::Direct || outcome.on(Route::Direct) != Some(Verdict::Allowed))
        {
            let text = match (route, verdict) {
                (Route::Direct, _) => verdict.to_string(),
                (_, Verdict::Allowed) => route.manner().to_owned(),
                _ => format!("{verdict} {}", route.manner()),
            };
            self.note(card, route.ink(verdict), text);
        }
    }

    /// Notes how many of the outcomes are allowed, blocked, and so on.
    pub fn note_counts(&mut self, card: usize, outcomes: impl Iterator<Item = (Outcome, usize)>) {
        let mut tally = Tally::default();
        outcomes.for_each(|(outcome, count)| tally.add(outcome, count as u32));
        let counts = [
            (tally.allowed, Ink::Allowed, "allowed"),
            (tally.blocked, Ink::Blocked, "blocked"),
            (tally.unknown, Ink::Unknown, "unknown"),
            (tally.indirect, Ink::Detour, "indirect"),
        ];
        for (count, ink, word) in counts.into_iter().filter(|&(count, ..)| count > 0) {
            self.note(card, ink, format!("{} {word}", number(count)));
        }
    }
}
