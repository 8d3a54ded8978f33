//! What stops an access, and which missing input leaves it unknown.

use grantmap_model::{Extent, ObjectId, PolicyKind};

use super::{Evidence, Inquiry};
use crate::{
    Engine, Phrase, PrincipalId, PrincipalType, Truth,
    graph::{Holding, Relation},
    rules::{self, Condition, Rights},
    setting::{Circumstance, circumstances},
};

const MOST_DOUBTS: usize = 6;

impl Engine {
    /// The circumstances at and above an object that make these rights exactly as true as `truth`.
    pub(super) fn circumstances_for(
        &self,
        object: ObjectId,
        rights: Rights,
        truth: Truth,
    ) -> Vec<(Circumstance, ObjectId)> {
        let hive = self.settings.of(object).shape.hive;
        let mut found = Vec::new();
        for level in self.snapshot.lineal(object) {
            circumstances(&self.snapshot, level, hive, |circumstance, held| {
                found.extend((held.any(rights) == truth).then_some((circumstance, level)));
            });
        }
        found
    }

    pub(super) fn state_circumstance(&self, circumstance: Circumstance, level: ObjectId) -> Phrase {
        let place = self.named(level);
        match circumstance {
            Circumstance::GrantsMissing => {
                let topic = self.snapshot[level].kind.grants_topic();
                let state = match self.snapshot.covered(level, topic) {
                    Some(claim) if claim.extent == Extent::Refused => {
                        format!(" could not be read ({})", self.snapshot.describe(claim.origin))
                    }
                    Some(claim) => format!(" may be incomplete ({})", self.snapshot.describe(claim.origin)),
                    None => format!(
                        " were not loaded: add {}",
                        crate::coverage::remedy(topic, self.settings.of(level).shape.hive)
                    ),
                };
                phrase!["The grants on ", place, state]
            }
            Circumstance::OwnerMissing => phrase!["The owner of ", place, " was not loaded"],
            Circumstance::BindingsMissing => phrase!["The workspace bindings of isolated ", place, " were not loaded"],
            Circumstance::Unbound => phrase!["Isolated ", place, " is not bound to this workspace"],
            Circumstance::BoundReadOnly => phrase!["Isolated ", place, " is bound read-only to this workspace"],
            Circumstance::DenyPolicy => {
                let policies =
                    self.snapshot[level].details().policies.iter().filter(|policy| policy.kind == PolicyKind::Deny);
                let names: Vec<&str> = policies.map(|policy| &self.snapshot[policy.name]).collect();
                phrase![format!("Deny policy {} on ", names.join(", ")), place, " may apply; its effect is unverified"]
            }
        }
    }

    /// The facts that might give these rights: doubtful in themselves, or held by a group that might hold the principal.
    pub(super) fn doubtful_holdings(
        &self,
        principal: PrincipalId,
        object: ObjectId,
        rights: Rights,
    ) -> impl Iterator<Item = Holding> {
        self.holdings_for(object, rights).filter(move |holding| self.is_member(principal, holding.holder) != Truth::No)
    }
}

impl Inquiry<'_> {
    pub(super) fn doubts(&mut self, condition: &Condition) -> Vec<Evidence> {
        let engine = self.engine;
        let mut evidence = self.obstacles(condition, Truth::Maybe);
        for holding in engine.doubtful_holdings(self.principal, self.object, condition.rights).take(MOST_DOUBTS) {
            let mut fact = self.trace(holding);
            match engine.graph.opened_by(holding.holder) {
                Some(group) if !self.ancestry.includes(holding.holder) => {
                    fact.text =
                        phrase![fact.text, "; the members of ", engine.principal_ref(group), " were not loaded"];
                }
                _ => self.caveat(match (holding.edge.relation, engine.privilege_of(holding)) {
                    (Relation::ByPolicy, _) => {
                        "Grant policies are not evaluated, so one that may apply leaves the answer open (UC-60)."
                    }
                    (Relation::Owns, _) if engine.owner_names(holding.object).len() > 1 => {
                        "Sources disagree about the owner."
                    }
                    (_, privilege) => {
                        rules::doubt_about(engine.settings.of(holding.object).shape.hive, privilege.unwrap_or_default())
                    }
                }),
            }
            evidence.push(fact);
        }
        evidence
    }

    /// The causes that are not facts held by a principal.
    pub(super) fn obstacles(&mut self, condition: &Condition, truth: Truth) -> Vec<Evidence> {
        let engine = self.engine;
        let found = engine.circumstances_for(self.object, condition.rights, truth);
        let mut texts: Vec<Phrase> =
            found.into_iter().map(|(found, level)| engine.state_circumstance(found, level)).collect();
        if condition.rights == Rights::DEACTIVATED {
            let principal = engine.principal(self.principal);
            if principal.kind == PrincipalType::User {
                self.caveat("Unverified for users: that deactivation stops all access (UC-41).");
            }
            let text = phrase![
                engine.principal_ref(self.principal),
                " is deactivated; its grants return if it is reactivated"
            ];
            return vec![Evidence {
                source: principal.origin.map(|origin| engine.snapshot.describe(origin)),
                ..text.into()
            }];
        }
        if condition.rights == Rights::GUARDED {
            texts.push(phrase![engine.object_ref(self.object), " has a mask or row filter, so it cannot be shared"]);
        }
        if condition.rights == Rights::BASE_REFUSED {
            if let Some(&base) = engine.views.broken.get(&self.object) {
                texts.push(phrase![
                    "The view's owner cannot read ",
                    engine.named(base),
                    ", so the view fails for everyone"
                ]);
            }
            for (base, _) in engine.lacking_bases(self.principal, self.object).filter(|&(_, lacking)| lacking == truth)
            {
                self.caveat(
                    "Unverified: that a view's reader is checked on sources that its owner does not own (HM-13).",
                );
                let doubt = if truth == Truth::Yes {
                    ", which it cannot read"
                } else {
                    ": its grants or its owner were not all loaded"
                };
                texts.push(phrase![engine.principal_ref(self.principal), " also needs ", engine.named(base), doubt]);
            }
        }
        texts.into_iter().map(Evidence::from).collect()
    }
}
