//! Why a cell has its verdict, or why it has none: the rule's own conditions, each with the facts that decide it.

mod causes;
mod evidence;
mod indirect;
mod via;

use std::fmt;

use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, ObjectRef, Phrase, PrincipalId, PrincipalRef, Route, Truth, Verdict,
    graph::Ancestry,
    rules::{Condition, Held, Way, way_verdict},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    pub principal: PrincipalRef,
    pub object: ObjectRef,
    pub action: Action,
    /// Route `direct` first, even where it gives nothing, since that answers "why not?". Then each other route that
    /// has a verdict.
    pub routes: Vec<Reasoning>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reasoning {
    pub route: Route,
    /// `None` is no access.
    pub verdict: Option<Verdict>,
    /// "ana@example.com can read shop.gold.customers"
    pub headline: Phrase,
    /// What the rule asks for. Possible obstacles that do not apply are left out.
    pub checks: Vec<Check>,
    /// Unconfirmed rules that decide this answer, and limits of the sources behind it.
    pub caveats: Vec<String>,
}

/// One condition of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// "USE SCHEMA"
    pub label: String,
    /// "UC-10"
    pub rule: String,
    pub met: Truth,
    /// If met, the facts that meet it, plainest first. If not, what stops it. If unknown, what is missing.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// "SELECT on schema shop.gold, granted to analysts ← emea-analysts ← ana@example.com"
    pub text: Phrase,
    /// "schema_privileges.csv, row 12"
    pub source: Option<String>,
    /// For a fact that a principal holds: where it holds it.
    pub on: Option<ObjectRef>,
    /// And the way from its holder down to the principal asked about, both included.
    pub path: Vec<PrincipalRef>,
}

impl From<Phrase> for Evidence {
    fn from(text: Phrase) -> Self {
        Self { text, source: None, on: None, path: Vec::new() }
    }
}

/// One cell under examination.
struct Inquiry<'a> {
    engine: &'a Engine,
    principal: PrincipalId,
    object: ObjectId,
    ancestry: Ancestry,
    held: Held,
    caveats: Vec<String>,
}

/// The way that decides the verdict or, where none gives one, the way that comes closest.
fn deciding_way(ways: &[Way], held: Held) -> Option<Way> {
    let closeness = |way: &Way| {
        let unmet = way.iter().filter(|condition| condition.truth(held) != Truth::Yes).count();
        let privilege = way[0].truth(held);
        (way_verdict(way, held), privilege, std::cmp::Reverse(if privilege == Truth::No { 0 } else { unmet }))
    };
    ways.iter().rev().copied().max_by_key(closeness)
}

impl Engine {
    pub fn explain(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Explanation {
        let others = self.outcome(principal, object, action).routes().map(|(route, _)| route);
        let routes = std::iter::once(Route::Direct).chain(others.filter(|&route| route != Route::Direct));
        Explanation {
            principal: self.principal_ref(principal),
            object: self.object_ref(object),
            action,
            routes: routes.map(|route| self.reason(principal, object, action, route)).collect(),
        }
    }

    pub(crate) fn reason(&self, principal: PrincipalId, object: ObjectId, action: Action, route: Route) -> Reasoning {
        let gained = (route == Route::Escalation).then(|| self.outcome(principal, object, action).on(route)).flatten();
        if gained > self.own_outcome(principal, object, action).on(route) {
            return self.reason_as_others(principal, object, action, gained);
        }
        self.reason_as_itself(principal, object, action, route)
    }

    pub(crate) fn reason_as_itself(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
        route: Route,
    ) -> Reasoning {
        let indirect = match route {
            Route::View => self
                .best_view(principal, object)
                .map(|(view, truth)| self.reason_through_view(principal, object, view, truth)),
            Route::Storage => self.reason_through_files(principal, object, action),
            _ => None,
        };
        indirect.unwrap_or_else(|| {
            self.reason_by_rights(principal, object, action, route, self.held(principal, object), &[])
        })
    }

    fn reason_by_rights(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
        route: Route,
        held: Held,
        joined: &[(PrincipalId, Truth)],
    ) -> Reasoning {
        let ancestry = self.graph.ancestry_after_joining(principal, joined.iter().map(|&(group, _)| group));
        let mut inquiry = Inquiry { engine: self, principal, object, ancestry, held, caveats: Vec::new() };
        let way = deciding_way(self.settings.of(object).shape.ways(action, route), held);
        let verdict = way.and_then(|way| way_verdict(way, held));
        let is_shown = |condition: &&Condition| !condition.stops || condition.truth(held) != Truth::Yes;
        let mut checks: Vec<Check> =
            way.into_iter().flatten().filter(is_shown).map(|condition| inquiry.check(condition)).collect();
        match way {
            Some(way) => inquiry.note_rule(way, verdict),
            None => checks.push(inquiry.inapplicable(action)),
        }
        let headline = self.headline(principal, object, action, route, verdict);
        Reasoning { route, verdict, headline, checks, caveats: inquiry.caveats }
    }

    fn reason_through_view(&self, principal: PrincipalId, base: ObjectId, view: ObjectId, truth: Truth) -> Reasoning {
        let mut reasoning = self.reason(principal, view, Action::Read, Route::Direct);
        let hive = self.settings.of(view).shape.hive;
        let fed = self.bases_under([(view, Truth::Yes)].into_iter()).into_iter().find(|&(found, _)| found == base);
        let met = fed.map_or(Truth::No, |(_, truth)| truth);
        let is_nested = self.graph.bases_of(view).all(|(found, _)| found != base);
        let text = phrase![
            self.object_ref(view),
            " reads from ",
            self.object_ref(base),
            if is_nested { " through other views" } else { "" },
            match (met, hive) {
                (Truth::Yes, true) => ", and one principal owns both",
                (Truth::Yes, false) => ", with its owner's rights",
                (_, true) => ", but its query or the owners of the two were not loaded",
                (_, false) => ", but its query, its owner or its owner's rights on the sources were not all loaded",
            }
        ];
        let rule = if hive { "HM-13" } else { "UC-50" };
        reasoning.checks.insert(
            0,
            Check { label: "A view on it".to_owned(), rule: rule.to_owned(), met, evidence: vec![text.into()] },
        );
        reasoning.caveats.push("A view may show only some of its source's rows and columns.".to_owned());
        let verdict = Verdict::of(truth);
        let headline = self.headline(principal, base, Action::Read, Route::View, verdict).then(self.named(view));
        Reasoning { route: Route::View, verdict, headline, ..reasoning }
    }

    fn headline(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        action: Action,
        route: Route,
        verdict: Option<Verdict>,
    ) -> Phrase {
        let (who, what) = (self.principal_ref(principal), self.object_ref(object));
        let verb = match route {
            Route::Escalation => format!("gain the right to {action}"),
            _ => action.to_string(),
        };
        let how = match route {
            Route::View => " through ",
            Route::Storage => " through its files",
            Route::Share => " through a share",
            Route::Direct | Route::Escalation => "",
        };
        match verdict {
            Some(Verdict::Allowed) => phrase![who, format!(" can {verb} "), what, how],
            Some(Verdict::Unknown) => phrase!["It is unknown whether ", who, format!(" can {verb} "), what, how],
            Some(Verdict::Blocked) => phrase![who, format!(" is granted {action} on "), what, how, " but is blocked"],
            None => phrase![who, format!(" cannot {verb} "), what, " directly"],
        }
    }

    /// "schema shop.gold"
    pub(crate) fn named(&self, object: ObjectId) -> Phrase {
        let found = self.object_ref(object);
        if self.snapshot[object].name.is_empty() { found.into() } else { phrase![format!("{} ", found.noun), found] }
    }
}

impl Inquiry<'_> {
    fn check(&mut self, condition: &Condition) -> Check {
        let evidence = match self.held.any(condition.rights) {
            Truth::Yes => self.proofs(condition),
            Truth::Maybe => self.doubts(condition),
            Truth::No => vec![self.absence(condition).into()],
        };
        Check {
            label: condition.label.to_owned(),
            rule: condition.rule.to_owned(),
            met: condition.truth(self.held),
            evidence,
        }
    }

    fn caveat(&mut self, text: &str) {
        if !self.caveats.iter().any(|known| known == text) {
            self.caveats.push(text.to_owned());
        }
    }
}

impl fmt::Display for Reasoning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verdict = self.verdict.map_or("no access", Verdict::keyword);
        writeln!(out, "{} [{}: {verdict}]", self.headline, self.route)?;
        for check in &self.checks {
            let mark = match check.met {
                Truth::Yes => "yes",
                Truth::Maybe => "  ?",
                Truth::No => " NO",
            };
            writeln!(out, "  {mark}  {} ({})", check.label, check.rule)?;
            for evidence in &check.evidence {
                let source = evidence.source.as_ref().map_or_else(String::new, |source| format!("  [{source}]"));
                writeln!(out, "         {}{source}", evidence.text)?;
            }
        }
        self.caveats.iter().try_for_each(|caveat| writeln!(out, "  Note: {caveat}"))
    }
}
