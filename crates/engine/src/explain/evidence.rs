//! The facts that settle a condition, put into words.

use grantmap_model::{GrantBasis, ObjectId, ObjectKind, Origin, names};

use super::{Check, Evidence, Inquiry};
use crate::{
    Action, Engine, Phrase, PrincipalId, PrincipalType, Truth, Verdict,
    graph::{Holding, Relation},
    rules::{self, Condition, Rights, Way},
    words::counted,
};

/// More would bury the answer; the object's page lists them all.
const MOST_FACTS: usize = 4;

impl Engine {
    /// The facts on an object and above it that bear on these rights, nearest first.
    pub(crate) fn holdings_for(&self, object: ObjectId, rights: Rights) -> impl Iterator<Item = Holding> {
        self.holdings_at(object).filter(move |holding| holding.held.any(rights) != Truth::No)
    }

    /// The privilege's name, if the holding is a recorded grant.
    pub(crate) fn privilege_of(&self, holding: Holding) -> Option<&str> {
        let grant = || self.snapshot[holding.object].grants[holding.edge.fact as usize];
        (holding.edge.relation == Relation::Granted).then(|| &self.snapshot[grant().privilege])
    }

    pub(crate) fn is_ownership(&self, holding: Holding) -> bool {
        holding.edge.relation == Relation::Owns || self.privilege_of(holding) == Some(rules::OWN)
    }

    /// The words before and after the name of the object, in a sentence that ends with the holder's name.
    pub(super) fn wording(&self, holding: Holding) -> (String, &'static str) {
        let fact = holding.edge.fact as usize;
        match (holding.edge.relation, self.privilege_of(holding)) {
            _ if self.is_ownership(holding) => ("Ownership of ".to_owned(), ", held by "),
            (_, Some(privilege)) => match privilege.strip_prefix("DENIED_") {
                Some(denied) => (format!("DENY {denied} on "), ", set for "),
                None => (format!("{privilege} on "), ", granted to "),
            },
            (Relation::ByPolicy, _) => {
                let policy = &self.snapshot[holding.object].details().policies[fact];
                (format!("Grant policy {} on ", &self.snapshot[policy.name]), ", for ")
            }
            (Relation::Unlocks, _) => {
                (format!("Share {} includes ", self.snapshot.short_name(ObjectId(fact as u32))), ", and is granted to ")
            }
            _ if holding.object == ObjectId::METASTORE => {
                ("The right to appoint the admin of ".to_owned(), ", held by account admin ")
            }
            _ => ("Every right on ".to_owned(), ", held by "),
        }
    }

    pub(crate) fn origin_of(&self, holding: Holding) -> Option<Origin> {
        let (object, fact) = (&self.snapshot[holding.object], holding.edge.fact as usize);
        match holding.edge.relation {
            Relation::Granted => Some(object.grants[fact].origin),
            Relation::Owns => Some(object.attributes[fact].origin),
            Relation::ByPolicy => Some(object.details().policies[fact].origin),
            _ => self.principal(holding.holder).origin,
        }
    }

    /// "SELECT on schema shop.gold, granted to analysts"
    pub(crate) fn state(&self, holding: Holding) -> Evidence {
        let (before, after) = self.wording(holding);
        Evidence {
            text: phrase![before, self.named(holding.object), after, self.principal_ref(holding.holder)],
            source: self.origin_of(holding).map(|origin| self.snapshot.describe(origin)),
            on: Some(self.object_ref(holding.object)),
            path: vec![self.principal_ref(holding.holder)],
        }
    }
}

impl Inquiry<'_> {
    pub(super) fn proofs(&mut self, condition: &Condition) -> Vec<Evidence> {
        let engine = self.engine;
        let is_proof = |holding: &Holding| {
            holding.held.any(condition.rights) == Truth::Yes && self.ancestry.includes(holding.holder)
        };
        let mut found: Vec<Holding> = engine.holdings_for(self.object, condition.rights).filter(is_proof).collect();
        found.sort_by_cached_key(|&holding| {
            (self.unconfirmed(holding).len(), self.ancestry.steps_from(holding.holder).count())
        });
        // Only the plainest fact's caveats count: where a confirmed one suffices, no unconfirmed rule decides.
        for caveat in found.first().map_or_default(|&first| self.unconfirmed(first)) {
            self.caveat(caveat);
        }
        let mut evidence: Vec<Evidence> = found.iter().take(MOST_FACTS).map(|&holding| self.trace(holding)).collect();
        if found.len() > MOST_FACTS {
            evidence.push(phrase!["and ", counted(found.len() - MOST_FACTS, "more fact")].into());
        }
        evidence.extend(self.obstacles(condition, Truth::Yes));
        evidence
    }

    /// A fact, with the memberships that lead from its holder to the principal.
    pub(super) fn trace(&self, holding: Holding) -> Evidence {
        let mut evidence = self.engine.state(holding);
        for (member, edge) in self.ancestry.steps_from(holding.holder) {
            let is_indirect =
                edge.relation == Relation::MemberOf && self.engine.snapshot.memberships[edge.fact as usize].indirect;
            let member = self.engine.principal_ref(member);
            evidence.text = evidence.text.then(if is_indirect { " ← … ← " } else { " ← " }).then(member.clone());
            evidence.path.push(member);
        }
        evidence
    }

    /// What is unconfirmed or lost in the way that this fact reaches the principal.
    fn unconfirmed(&self, holding: Holding) -> Vec<&'static str> {
        let engine = self.engine;
        let steps: Vec<(PrincipalId, _)> = self.ancestry.steps_from(holding.holder).collect();
        let through = |relation| steps.iter().any(|(_, edge)| edge.relation == relation);
        let basis = engine
            .privilege_of(holding)
            .map(|_| engine.snapshot[holding.object].grants[holding.edge.fact as usize].basis);
        let is_unity = !engine.settings.of(holding.object).shape.hive;
        let is_service = engine.principal(self.principal).kind == PrincipalType::ServicePrincipal;
        let candidates = [
            (
                engine.is_ownership(holding) && is_unity && !steps.is_empty() && holding.object != ObjectId::METASTORE,
                "Unverified: that every member of an owning group acts as owner (UC-26).",
            ),
            (
                is_service && engine.principal_name(holding.holder) == names::ACCOUNT_USERS,
                "Unverified: that service principals count as members of account users (UC-34).",
            ),
            (
                through(Relation::StandsFor),
                "Unverified: that this generated name stands for the workspace's group (UC-33).",
            ),
            (
                holding.edge.relation == Relation::Unlocks
                    && engine.snapshot[holding.object].kind == ObjectKind::Schema,
                "Unverified: that a shared schema includes objects added to it later (UC-70).",
            ),
            (
                basis == Some(GrantBasis::GroupLost),
                "The export lists people one by one and lost the group that gave the access, so this may be a grant to one of their groups.",
            ),
            (
                basis == Some(GrantBasis::LevelUnknown),
                "The export does not say whether this was granted here or on a parent.",
            ),
        ];
        candidates.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    pub(super) fn absence(&self, condition: &Condition) -> Phrase {
        let engine = self.engine;
        let hive = engine.settings.of(self.object).shape.hive;
        let level = |kind| engine.snapshot.lineal(self.object).find(|&id| engine.snapshot[id].kind == kind);
        let place = match condition.rights {
            Rights::USE_CATALOG => level(ObjectKind::Catalog),
            Rights::USE_SCHEMA => level(ObjectKind::Schema),
            _ => None,
        };
        let place = place.unwrap_or(self.object);
        let above = if engine.snapshot[place].parent == ObjectId::METASTORE { "" } else { " or above it" };
        let nor = if hive { ", and is not an admin" } else { "" };
        phrase![
            engine.principal_ref(self.principal),
            format!(" does not hold {} on ", condition.label),
            engine.named(place),
            format!("{above}, itself or through a group{nor}")
        ]
    }

    /// Caveats about the rule as a whole.
    pub(super) fn note_rule(&mut self, way: Way, verdict: Option<Verdict>) {
        let is_denied =
            self.held.any(Rights::DENIED_SELECT.or(Rights::DENIED_MODIFY).or(Rights::DENIED_USAGE)) == Truth::Yes;
        let by_ownership =
            way.iter().any(|part| part.rights == Rights::MANAGE_LEAF || part.rights == Rights::MANAGE_SCHEMA);
        let shape = self.engine.settings.of(self.object).shape;
        if shape.kind == ObjectKind::SecretScope && way[0].rights == Rights::WORKSPACE_ADMIN {
            self.caveat("Unverified: that workspace admins can read every secret (FA-10).");
        }
        let mut levels = self.engine.snapshot.lineal(self.object);
        if way[0].rights == Rights::SHARED && levels.any(|id| !self.engine.snapshot[id].details().policies.is_empty()) {
            self.caveat("Mask and filter policies do not apply to a recipient, who gets the raw data (UC-71).");
        }
        if shape.hive && shape.kind.is_securable() {
            match (way[0].rights, verdict) {
                (Rights::WORKSPACE_ADMIN, _) if is_denied => {
                    self.caveat("Unverified: that denials do not bind admins (HM-9).")
                }
                (_, Some(Verdict::Allowed)) if is_denied && by_ownership => {
                    self.caveat("Unverified: that ownership wins over a denial (HM-10).");
                }
                (_, Some(Verdict::Blocked) | None) => {
                    self.caveat("Table ACLs bind only on SQL warehouses and on clusters that enforce them (HM-2).");
                }
                _ => {}
            }
        }
    }

    pub(super) fn inapplicable(&self, action: Action) -> Check {
        let engine = self.engine;
        let shape = engine.settings.of(self.object).shape;
        let (rule, why) = match shape.kind {
            _ if action == Action::Write && shape.read_only => {
                ("UC-14", " is read-only, whatever is granted".to_owned())
            }
            ObjectKind::Metastore | ObjectKind::Catalog | ObjectKind::Schema => {
                ("UC-4", " holds no data itself: ask about what is in it".to_owned())
            }
            _ => ("UC-8", format!(" is not something that one can {action}")),
        };
        let evidence = vec![engine.named(self.object).then(why).into()];
        Check { label: format!("Something to {action}"), rule: rule.to_owned(), met: Truth::No, evidence }
    }
}
