//! Draws an explanation: the memberships and grants that open a way, and the place where it stops.

use grantmap_model::{ObjectId, ObjectKind};

use super::{
    Card, Ink, Note, Subject,
    sketch::{Band, Sketch},
};
use crate::{
    Action, Check, Engine, Evidence, PrincipalId, Route, Span, Truth,
    graph::{Ancestry, Holding, Relation},
    rules::{ACTIVE, Condition, Rights, Shape},
};

/// How much of an explanation is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Every fact of every condition.
    Whole,
    /// The privilege and whatever stops it.
    Brief,
    /// The same, from the privilege's holder on, in a picture that others share.
    FromHolder,
}

/// One principal, object and action.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub principal: PrincipalId,
    pub object: ObjectId,
    pub action: Action,
}

/// A stretch of a route that one principal covers, and how it is drawn.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub question: Question,
    pub route: Route,
    pub ink: Ink,
    pub depth: Depth,
}

impl Engine {
    /// The rights in the chosen conditions of an action on this object, or on anything that could be in it.
    pub(super) fn rights_in(
        &self,
        object: ObjectId,
        action: Action,
        route: Route,
        pick: impl Fn(usize, &Condition) -> bool,
    ) -> Rights {
        let own = self.settings.of(object).shape;
        let leaves = [ObjectKind::Table, ObjectKind::Volume, ObjectKind::Function];
        let inside = leaves.map(|kind| Shape { kind, has_rows: kind == ObjectKind::Table, ..own });
        let is_container = matches!(own.kind, ObjectKind::Metastore | ObjectKind::Catalog | ObjectKind::Schema);
        let ways = inside.into_iter().filter(|_| is_container).chain([own]).flat_map(|shape| shape.ways(action, route));
        let chosen = ways.flat_map(|way| way.iter().enumerate()).filter(|(at, condition)| pick(*at, condition));
        chosen.fold(Rights::NONE, |all, (_, condition)| all.or(condition.rights))
    }

    fn title_of(&self, holding: Holding) -> String {
        match (holding.edge.relation, self.privilege_of(holding)) {
            _ if self.is_ownership(holding) => "Owner".to_owned(),
            (_, Some(privilege)) => privilege.replace("DENIED_", "DENY ").replace('_', " "),
            (Relation::ByPolicy, _) => "Grant policy".to_owned(),
            (Relation::Unlocks, _) => "Shared".to_owned(),
            _ => "Admin".to_owned(),
        }
    }

    fn place(&self, object: ObjectId) -> String {
        match self.snapshot[object].kind {
            ObjectKind::Catalog | ObjectKind::Schema => {
                format!("on {} {}", self.noun(object), self.snapshot.short_name(object))
            }
            _ => format!("on {}", self.snapshot.short_name(object)),
        }
    }
}

impl Sketch<'_> {
    /// An object under its schema and catalog. Gives the levels with their cards, from the top down.
    pub fn chain(&mut self, object: ObjectId) -> Vec<(ObjectId, usize)> {
        let levels =
            self.engine.snapshot.lineal(object).filter(|&level| level != ObjectId::METASTORE || level == object);
        let mut chain: Vec<_> = levels.map(|level| (level, self.object(level))).collect();
        chain.reverse();
        chain.windows(2).for_each(|pair| self.wire(pair[0].1, pair[1].1, Ink::Plain, "contains"));
        chain
    }

    /// An object's card, with those above it drawn too.
    pub fn placed(&mut self, object: ObjectId) -> usize {
        self.chain(object);
        self.object(object)
    }

    /// Inks the way down from a level to an object in it.
    pub fn descend(&mut self, from: ObjectId, object: ObjectId, ink: Ink) {
        let chain = self.chain(object);
        let start = chain.iter().position(|&(level, _)| level == from);
        if start.is_none() {
            let metastore = self.object(from);
            self.wire(metastore, chain[0].1, ink, "contains");
        }
        chain[start.unwrap_or(0)..].windows(2).for_each(|pair| self.wire(pair[0].1, pair[1].1, ink, "contains"));
    }

    /// The memberships from a holder, which is first, down to a principal.
    pub fn memberships(&mut self, path: impl IntoIterator<Item = PrincipalId>, ink: Ink) {
        let cards: Vec<usize> = path.into_iter().map(|id| self.principal(id)).collect();
        cards.windows(2).for_each(|pair| self.wire(pair[1], pair[0], ink, "is in"));
    }

    /// The memberships from the principal whose ancestry this is up to one of its groups.
    pub fn path_to(&mut self, ancestry: &Ancestry, group: PrincipalId, ink: Ink) {
        self.memberships([group].into_iter().chain(ancestry.steps_from(group).map(|(member, _)| member)), ink);
    }

    /// What a principal holds on an object, as far as it bears on `rights`, wired to both.
    pub fn grant(&mut self, holder: PrincipalId, on: ObjectId, rights: Rights, ink: Ink) -> usize {
        let engine = self.engine;
        let bears = |holding: &Holding| holding.holder == holder && holding.held.any(rights) != Truth::No;
        let mut holdings: Vec<Holding> = engine.graph.holdings_on(on).filter(bears).collect();
        holdings.sort_by_cached_key(|&holding| {
            let title = engine.title_of(holding);
            // The privilege first, then ownership, then the gates.
            (title.starts_with("US"), engine.is_ownership(holding), title)
        });
        let mut titles = holdings.iter().map(|&holding| engine.title_of(holding));
        let title = titles.next().unwrap_or_else(|| "Access".to_owned());
        let key = format!("g{}-{}-{}", holder.0, on.0, title.replace(' ', "").to_lowercase());
        let is_denial = title.starts_with("DENY");
        let card = self.card(key, Band::Grants, || Card {
            subject: Subject::Grant,
            title,
            subtitle: engine.place(on),
            ink: if is_denial { Ink::Blocked } else { Ink::Plain },
            notes: titles.map(|title| Note { ink: Ink::Plain, text: format!("and {title}") }).collect(),
            facts: holdings.iter().map(|&holding| engine.state(holding)).collect(),
            ..Card::default()
        });
        let (holder, object) = (self.principal(holder), self.placed(on));
        self.wire(holder, card, ink, "holds");
        self.wire(card, object, ink, "applies to");
        card
    }

    /// Draws the conditions of one rule. The first is the privilege.
    pub fn checks(&mut self, Leg { question, route, ink, depth }: Leg, checks: &[Check]) {
        for (at, check) in checks.iter().enumerate() {
            let facts =
                check.evidence.iter().filter_map(|fact| Some((fact, fact.on.as_ref()?.id, fact.path.first()?.id)));
            let wanted = match (depth, check.met) {
                (Depth::Whole, _) => usize::MAX,
                (_, Truth::Yes) => usize::from(at == 0),
                _ => 1,
            };
            let ink = match check.met {
                Truth::Yes if at == 0 => ink,
                Truth::Yes => Ink::Plain,
                Truth::Maybe => Ink::Unknown,
                Truth::No => Ink::Blocked,
            };
            // A met condition is shown by what opens the way, and an unmet one by what stops it.
            let is_shown = |_, condition: &Condition| condition.stops == (check.met == Truth::No);
            let rights = self.engine.rights_in(question.object, question.action, route, is_shown);
            let mut is_drawn = false;
            for (fact, on, holder) in facts.take(wanted) {
                is_drawn = true;
                let grant = self.grant(holder, on, rights, ink);
                self.lead_to(question.principal, fact, ink, depth);
                if at == 0 {
                    self.descend(on, question.object, ink);
                    if route != Route::Direct {
                        self.note(grant, ink, route.manner());
                    }
                }
            }
            if check.met != Truth::Yes {
                self.stop(question, check, is_drawn, depth);
            }
        }
    }

    fn lead_to(&mut self, principal: PrincipalId, fact: &Evidence, ink: Ink, depth: Depth) {
        if depth == Depth::FromHolder && ink != Ink::Blocked {
            return;
        }
        self.memberships(fact.path.iter().map(|member| member.id), ink);
        if let Some(last) = fact.path.last().filter(|last| last.id != principal) {
            let (from, to) = (self.principal(principal), self.principal(last.id));
            self.wire(from, to, ink, "may be in");
        }
    }

    /// Marks the place where a condition fails. One that no recorded fact stands for gets a card of its own.
    fn stop(&mut self, question: Question, check: &Check, is_drawn: bool, depth: Depth) {
        let engine = self.engine;
        let named = check.evidence.iter().flat_map(|fact| &fact.text.0).find_map(|span| match span {
            Span::Object(named) => engine.snapshot.lineal(question.object).find(|&level| level == named.id),
            _ => None,
        });
        let place = named.unwrap_or(question.object);
        let (ink, state, mark) = match check.met {
            Truth::No => (Ink::Blocked, "not met", "Stops here"),
            _ => (Ink::Unknown, "not known", "Undecided here"),
        };
        let (principal, object) = (self.principal(question.principal), self.object(place));
        if check.label == ACTIVE.label {
            self.note(principal, ink, "Stops here: deactivated");
            self.picture.cards[principal].ink = ink;
            self.picture.cards[principal].facts.clone_from(&check.evidence);
            return;
        }
        if depth != Depth::FromHolder {
            self.note(object, ink, mark);
            self.picture.cards[object].ink = ink;
            self.descend(place, question.object, ink);
        }
        if !is_drawn {
            let label: String = check.label.chars().filter(char::is_ascii_alphabetic).collect();
            let gap = self.card(format!("x{}-{label}-{}", place.0, check.met as u8), Band::Grants, || Card {
                subject: Subject::Gap,
                title: check.label.clone(),
                subtitle: engine.place(place),
                ink,
                notes: vec![Note { ink, text: state.to_owned() }],
                ..Card::default()
            });
            check.evidence.iter().for_each(|fact| self.fact(gap, fact.clone()));
            self.wire(principal, gap, ink, "needs");
            self.wire(gap, object, ink, "applies to");
        }
    }
}
