//! The access graph around an object: who reaches it, and by which grants.

use std::cmp::Reverse;

use grantmap_model::ObjectId;

use super::{
    Ink, Side, Subject,
    access::{ODDITIES, is_odd},
    sketch::{Band, Fan, Sketch},
    trace::{Depth, Question},
};
use crate::{Action, Engine, Outcome, PrincipalId, Route, Truth, graph::Relation, words::counted};

impl Sketch<'_> {
    pub fn around_object(&mut self, object: ObjectId, action: Action) {
        let (engine, card) = (self.engine, self.object(object));
        self.centre(card);
        self.chain(object);
        let audience = if engine.supports(object, action) { engine.audience(object, action) } else { Vec::new() };
        self.grants_into(object, engine.snapshot.lineal(object), action, &audience);
        self.note_counts(card, individuals(engine, &audience, engine.principal_ids()));

        for (at, (route, verdict, what)) in ODDITIES.into_iter().enumerate().filter(|_| !audience.is_empty()) {
            // A group speaks for those of its members who fare the same. In a ring of groups, the first does.
            let is_so = |id: PrincipalId| is_odd(audience[id.index()], route, verdict);
            let speaks_for = |group, id| is_so(group) && (group < id || !engine.acts_as(group, id));
            let is_first =
                |&id: &PrincipalId| is_so(id) && !engine.graph.groups_of(id).any(|(group, _)| speaks_for(group, id));
            // An oddity of a group that none of its people share says nothing about anyone.
            let matters = |&id: &PrincipalId| {
                let members = engine.graph.members(id).iter().map(PrincipalId);
                let mut people = members.filter(|&member| !engine.principal(member).is_group).peekable();
                people.peek().is_none() || engine.graph.opened_by(id).is_some() || people.any(is_so)
            };
            let mut firsts: Vec<_> = engine.principal_ids().filter(is_first).filter(matters).collect();
            firsts.sort_by_key(|&id| !engine.principal(id).is_group);
            let fan = Fan { key: format!("odd{at}"), at_first: 1, what, band: Band::Principals };
            let rest = self.fan(fan, firsts.len(), firsts, |sketch, principal| {
                sketch.trace(Question { principal, object, action }, route, Depth::FromHolder);
            });
            let ink = verdict.map_or(Ink::Detour, Ink::from);
            rest.into_iter().for_each(|fold| self.wire(fold, card, ink, "reach"));
        }
        self.open_below(object, action, true);
        self.describe_principals(&audience);
    }

    /// The grants on these levels that carry the action's privilege to `object`, those to the most people first.
    fn grants_into(
        &mut self,
        object: ObjectId,
        levels: impl Iterator<Item = ObjectId>,
        action: Action,
        audience: &[Outcome],
    ) {
        let engine = self.engine;
        let privilege = engine.rights_in(object, action, Route::Direct, |at, _| at == 0);
        let holdings = levels.flat_map(|level| engine.graph.holdings_on(level));
        let size = |id| if engine.principal(id).is_group { engine.graph.members(id).len() } else { 0 };
        let mut grants: Vec<_> = holdings
            .filter(|holding| holding.held.any(privilege) != Truth::No)
            .map(|holding| (Reverse(size(holding.holder)), holding.holder, holding.object))
            .collect();
        grants.sort_unstable();
        grants.dedup();
        let rights = engine.rights_in(object, action, Route::Direct, |_, condition| !condition.stops);
        let fan = Fan { key: format!("grants{}", object.0), at_first: 5, what: "grants", band: Band::Grants };
        let rest = self.fan(fan, grants.len(), grants, |sketch, (_, holder, on)| {
            let members = engine.graph.members(holder).iter().filter_map(|member| audience.get(member as usize));
            let ink = members.filter_map(|outcome| outcome.on(Route::Direct)).max().map_or(Ink::Plain, Ink::from);
            sketch.grant(holder, on, rights, ink);
            sketch.descend(on, object, ink);
        });
        let card = self.object(object);
        rest.into_iter().for_each(|fold| self.wire(fold, card, Ink::Plain, "apply to"));
    }

    /// What a catalog or schema holds, each with a handle for the grants on it.
    fn open_below(&mut self, object: ObjectId, action: Action, by_default: bool) {
        let (snapshot, card) = (&self.engine.snapshot, self.object(object));
        let Some(first) = snapshot.children(object).next() else { return };
        if !self.toggle(card, Side::Right, "contents", by_default) {
            return;
        }
        let fan =
            Fan { key: format!("in{}", object.0), at_first: 6, what: "inside", band: Band::of(snapshot[first].kind) };
        let rest = self.fan(fan, snapshot.children(object).count(), snapshot.children(object), |sketch, child| {
            let inner = sketch.object(child);
            sketch.wire(card, inner, Ink::Plain, "contains");
            let privilege = sketch.engine.rights_in(child, action, Route::Direct, |at, _| at == 0);
            let has_own =
                sketch.engine.graph.holdings_on(child).any(|holding| holding.held.any(privilege) != Truth::No);
            if has_own && sketch.toggle(inner, Side::Left, "the grants on it", false) {
                sketch.grants_into(child, [child].into_iter(), action, &[]);
            }
            sketch.open_below(child, action, false);
        });
        rest.into_iter().for_each(|fold| self.wire(card, fold, Ink::Plain, "contains"));
    }

    /// Gives each principal in the picture its outcome, and opens the groups that were asked for.
    fn describe_principals(&mut self, audience: &[Outcome]) {
        let engine = self.engine;
        let mut card = 0;
        while let Some(found) = self.picture.cards.get(card) {
            if let Subject::Principal(principal) = &found.subject {
                let id = principal.id;
                let mut people =
                    individuals(engine, audience, engine.graph.members(id).iter().map(PrincipalId)).peekable();
                if engine.principal(id).is_group && people.peek().is_some() {
                    self.note_counts(card, people);
                } else if let Some(&outcome) = audience.get(id.index()) {
                    self.note_outcome(card, outcome);
                }
                self.open_group(id, audience);
            }
            card += 1;
        }
    }

    fn open_group(&mut self, group: PrincipalId, audience: &[Outcome]) {
        let (engine, card) = (self.engine, self.principal(group));
        let is_listed = |id, relation| relation != Relation::CountsAs || !engine.principal(id).is_group;
        let members = engine.graph.direct_members(group).filter(|(id, edge)| is_listed(*id, edge.relation));
        let mut members: Vec<_> = members.map(|(id, _)| (!engine.principal(id).is_group, id)).collect();
        members.sort_unstable();
        members.dedup();
        if members.is_empty() || !self.toggle(card, Side::Left, &counted(members.len(), "member"), false) {
            return;
        }
        let fan = Fan { key: format!("of{}", group.0), at_first: 6, what: "members", band: Band::Principals };
        let rest = self.fan(fan, members.len(), members, |sketch, (_, member)| {
            let best = audience
                .get(member.index())
                .and_then(|outcome| outcome.routes().map(|(route, verdict)| route.ink(verdict)).max());
            sketch.memberships([group, member], best.unwrap_or_default());
        });
        rest.into_iter().for_each(|fold| self.wire(fold, card, Ink::Plain, "are in"));
    }
}

/// The outcomes of those who are not groups.
fn individuals(
    engine: &Engine,
    audience: &[Outcome],
    principals: impl Iterator<Item = PrincipalId>,
) -> impl Iterator<Item = (Outcome, usize)> {
    principals.filter(|&id| !engine.principal(id).is_group).filter_map(|id| Some((*audience.get(id.index())?, 1)))
}
