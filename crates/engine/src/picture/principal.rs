//! The access graph around a principal: what it reaches, and by which grants.

use std::{cmp::Reverse, ops::Range};

use grantmap_model::ObjectId;

use super::{
    Ink, Side, Subject,
    access::{ODDITIES, is_odd},
    sketch::{Band, Fan, Sketch},
    trace::{Depth, Question},
};
use crate::{Action, Outcome, PrincipalId, Reach, Route, Truth, Verdict};

impl Sketch<'_> {
    pub fn around_principal(&mut self, principal: PrincipalId, action: Action) {
        self.reach_within(principal, action, ObjectId::METASTORE);
        let (engine, card) = (self.engine, self.principal(principal));
        let ancestry = engine.graph.ancestry(principal);
        let groups = &ancestry.order[1..];
        if !groups.is_empty() && self.toggle(card, Side::Right, &format!("all groups ({})", groups.len()), false) {
            let fan = Fan { key: "groups".to_owned(), at_first: 20, what: "groups", band: Band::Principals };
            let rest =
                self.fan(fan, groups.len(), groups, |sketch, &group| sketch.path_to(&ancestry, group, Ink::Plain));
            rest.into_iter().for_each(|fold| self.wire(card, fold, Ink::Plain, "is in"));
        }
    }

    /// The grants by which a principal reaches things in `scope`, widest first, then whatever is out of the ordinary.
    pub fn reach_within(&mut self, principal: PrincipalId, action: Action, scope: ObjectId) {
        let (engine, card) = (self.engine, self.principal(principal));
        self.centre(card);
        let (reach, ancestry) = (engine.reach(principal, action), engine.graph.ancestry(principal));
        let bounds = engine.snapshot.subtree(scope);
        let clipped = |object| {
            let inside = engine.snapshot.subtree(object);
            inside.start.max(bounds.start)..inside.end.min(bounds.end)
        };
        let count = |range: Range<u32>, wanted: &dyn Fn(Outcome) -> bool| -> usize {
            reach.within(range).filter(|run| wanted(run.outcome)).map(|run| run.objects.len()).sum()
        };
        self.note_counts(card, reach.within(bounds.clone()).map(|run| (run.outcome, run.objects.len())));
        if reach.within(bounds.clone()).next().is_none() {
            self.note(card, Ink::Plain, format!("nothing to {action}"));
        }

        let mut privileges = foldhash::HashMap::default();
        let mut grants = Vec::new();
        for holding in ancestry.order.iter().flat_map(|&holder| engine.graph.holdings_of(holder)) {
            let rights = *privileges
                .entry(engine.settings.of(holding.object).shape)
                .or_insert_with(|| engine.rights_in(holding.object, action, Route::Direct, |at, _| at == 0));
            if holding.held.any(rights) == Truth::Yes {
                let range = Some(clipped(holding.object)).filter(|range| !range.is_empty());
                let opens =
                    range.map_or(0, |range| count(range, &|found| found.on(Route::Direct) == Some(Verdict::Allowed)));
                grants.extend((opens > 0).then_some((Reverse(opens), holding.object, holding.holder)));
            }
        }
        grants.sort_unstable();
        grants.dedup();
        let fan = Fan { key: "grants".to_owned(), at_first: 4, what: "grants", band: Band::Grants };
        let rest = self.fan(fan, grants.len(), grants, |sketch, (_, on, holder)| {
            sketch.path_to(&ancestry, holder, Ink::Allowed);
            let rights = engine.rights_in(on, action, Route::Direct, |_, condition| !condition.stops);
            sketch.grant(holder, on, rights, Ink::Allowed);
        });
        rest.into_iter().for_each(|fold| self.wire(card, fold, Ink::Allowed, "holds"));

        for (at, (route, verdict, what)) in ODDITIES.into_iter().enumerate() {
            let wanted = |outcome| is_odd(outcome, route, verdict);
            let objects = reach.within(bounds.clone()).filter(|run| wanted(run.outcome)).flat_map(|run| run.objects);
            let fan = Fan { key: format!("odd{at}"), at_first: 1, what, band: Band::Grants };
            let rest = self.fan(fan, count(bounds.clone(), &wanted), objects, |sketch, object| {
                sketch.trace(Question { principal, object: ObjectId(object), action }, route, Depth::Brief);
            });
            let ink = verdict.map_or(Ink::Detour, Ink::from);
            rest.into_iter().for_each(|fold| self.wire(card, fold, ink, "reaches"));
        }
        if scope != ObjectId::METASTORE {
            self.chain(scope);
        }
        self.describe_objects(principal, action, &reach, scope);
    }

    /// Gives each object in the picture its outcome, and opens the containers that were asked for.
    fn describe_objects(&mut self, principal: PrincipalId, action: Action, reach: &Reach, scope: ObjectId) {
        let snapshot = &self.engine.snapshot;
        let mut card = 0;
        while let Some(found) = self.picture.cards.get(card) {
            if let Subject::Object(object) = &found.subject {
                let (id, inside) = (object.id, snapshot.subtree(object.id));
                if inside.len() == 1 && !reach.at(id).is_none() {
                    self.note_outcome(card, reach.at(id));
                } else if inside.len() > 1 && id != ObjectId::METASTORE {
                    self.open_container(Question { principal, object: id, action }, reach, id == scope);
                }
            }
            card += 1;
        }
    }

    fn open_container(&mut self, question: Question, reach: &Reach, by_default: bool) {
        let (snapshot, id, card) = (&self.engine.snapshot, question.object, self.object(question.object));
        let runs = |id| reach.within(snapshot.subtree(id));
        self.note_counts(card, runs(id).map(|run| (run.outcome, run.objects.len())));
        if runs(id).next().is_none() || !self.toggle(card, Side::Right, "contents", by_default) {
            return;
        }
        let best = |child| runs(child).map(|run| run.outcome.on(Route::Direct)).max();
        let children: Vec<_> = snapshot.children(id).filter_map(|child| Some((child, best(child)?))).collect();
        let band = children.first().map_or(Band::Leaves, |&(child, _)| Band::of(snapshot[child].kind));
        let fan = Fan { key: format!("in{}", id.0), at_first: 6, what: "within reach", band };
        let rest = self.fan(fan, children.len(), children, |sketch, (child, verdict)| {
            sketch.descend(id, child, verdict.map_or(Ink::Detour, Ink::from));
            if sketch.engine.supports(child, question.action) && verdict < Some(Verdict::Allowed) {
                for (route, _) in reach.at(child).routes() {
                    sketch.trace(Question { object: child, ..question }, route, Depth::Brief);
                }
            }
        });
        rest.into_iter().for_each(|fold| self.wire(card, fold, Ink::Plain, "contains"));
    }
}
