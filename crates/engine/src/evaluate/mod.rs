//! Verdicts for one cell, one principal, or one object. All three gather rights and hand them to the same rules.

mod able;
mod audience;
mod crowd;
mod holders;
mod reach;
mod sets;

use grantmap_model::ObjectId;

pub use self::reach::{Reach, Run};
pub(crate) use self::{able::Able, crowd::Crowd, holders::Cohort, sets::Sets};
use crate::{
    Action, Engine, Outcome, PrincipalId, Route, Truth, Verdict,
    escalation::escalated,
    graph::Holding,
    rules::{Held, Rights, Shape},
    setting::Standing,
};

/// Indexed by [`Held::slot`].
type Recent = [(Held, Outcome); 256];

/// Remembers recent verdicts: millions of cells share a few hundred combinations of rights.
pub(crate) struct Judge {
    action: Action,
    shapes: Vec<(Shape, Box<Recent>)>,
}

impl Judge {
    pub fn new(action: Action) -> Self {
        Self { action, shapes: Vec::new() }
    }

    #[inline]
    pub fn of(&mut self, shape: Shape) -> impl FnMut(Held) -> Outcome {
        let action = self.action;
        let at = self.shapes.iter().position(|&(known, _)| known == shape).unwrap_or_else(|| {
            // INVARIANT: no rights give no access, so the blank entries are true.
            self.shapes.push((shape, Box::new([(Held::NONE, Outcome::NONE); 256])));
            self.shapes.len() - 1
        });
        let recent = &mut self.shapes[at].1;
        move |held| {
            let entry = &mut recent[held.slot()];
            if entry.0 != held {
                *entry = (held, shape.judge(action, held));
            }
            entry.1
        }
    }
}

impl Engine {
    /// What a principal holds wherever it goes.
    pub(crate) fn innate(&self, principal: PrincipalId) -> Held {
        Held::sure(Rights::DEACTIVATED).capped((!self.principal(principal).active).into())
    }

    pub(crate) fn standing(&self, principal: PrincipalId) -> Standing {
        Standing::of(self.principal(principal))
    }

    /// What anyone holds on an object, then on each level above it.
    pub(crate) fn holdings_at(&self, object: ObjectId) -> impl Iterator<Item = Holding> {
        self.snapshot.lineal(object).flat_map(|level| self.graph.holdings_on(level))
    }

    /// What the facts that a principal holds, itself or through groups, confer at an object.
    pub(crate) fn by_facts(&self, principal: PrincipalId, object: ObjectId) -> Held {
        self.by_holdings(principal, self.holdings_at(object))
    }

    fn by_holdings(&self, principal: PrincipalId, holdings: impl Iterator<Item = Holding>) -> Held {
        holdings.fold(Held::NONE, |held, holding| {
            let more = held | holding.held;
            // Most holdings add nothing, which is cheaper to see than a membership.
            if more != held && self.acts_as(principal, holding.holder) { more } else { held }
        })
    }

    fn ambient(&self, principal: PrincipalId, object: ObjectId) -> Held {
        self.settings.of(object).ambient[self.standing(principal) as usize]
    }

    /// What facts and circumstances confer on a principal at an object, apart from its own state.
    pub(crate) fn conferred(&self, principal: PrincipalId, object: ObjectId) -> Held {
        self.ambient(principal, object) | self.by_facts(principal, object)
    }

    pub(crate) fn held(&self, principal: PrincipalId, object: ObjectId) -> Held {
        self.held_among(principal, object, self.holdings_at(object))
    }

    /// For a caller that has the object's holdings at hand.
    pub(crate) fn held_among(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        holdings: impl Iterator<Item = Holding>,
    ) -> Held {
        let own_state = self.innate(principal) | self.refused_bases(principal, object);
        self.by_holdings(principal, holdings) | self.ambient(principal, object) | own_state
    }

    /// Whether the principal is `holder`, or known to be in it at any depth.
    #[inline]
    pub fn acts_as(&self, principal: PrincipalId, holder: PrincipalId) -> bool {
        principal == holder || (self.principal(holder).is_group && self.graph.closure(holder).contains(principal))
    }

    /// Like [`Engine::acts_as`], but `Maybe` where member lists are missing.
    pub fn is_member(&self, principal: PrincipalId, group: PrincipalId) -> Truth {
        let might = self.graph.opened_by(group).is_some() && self.standing(principal) == Standing::Open;
        Truth::from(self.acts_as(principal, group)) | if might { Truth::Maybe } else { Truth::No }
    }

    /// The verdict of route `direct`.
    pub fn direct(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Option<Verdict> {
        self.settings.of(object).shape.verdict(action, Route::Direct, self.held(principal, object))
    }

    /// The verdict of every route, for one cell.
    pub fn outcome(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Outcome {
        escalated(self.own_outcome(principal, object, action), self.gained_as_others(principal, object, action))
    }

    /// Every route but that through another identity.
    pub(crate) fn own_outcome(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Outcome {
        let through_files = self.ways_for(principal, object, action).first().and_then(|&(_, truth)| Verdict::of(truth));
        let outcome = self.settings.of(object).shape.judge(action, self.held(principal, object));
        let through_view = self.best_view(principal, object).filter(|_| action == Action::Read);
        outcome
            .raised(Route::View, through_view.and_then(|(_, truth)| Verdict::of(truth)))
            .raised(Route::Storage, through_files)
    }

    /// Whether the action means anything for this object.
    pub fn supports(&self, object: ObjectId, action: Action) -> bool {
        self.settings.of(object).shape.supports(action)
    }
}
