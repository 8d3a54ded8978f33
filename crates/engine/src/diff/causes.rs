//! The facts that differ, put into words.

use std::ops::Range;

use grantmap_model::{ObjectId, Origin};
use serde::{Deserialize, Serialize};

use super::{DiffView, Impact, NEW, OLD, SIDES, facts::Fact, pairing::latest, structure::guards};
use crate::{
    Page, Phrase, PrincipalId, Sheet,
    graph::{Holding, Relation},
    words::counted,
};

keywords! {
    CauseKind {
        Grant = "grant",
        Membership = "membership",
        Owner = "owner",
        /// A column mask or a row filter.
        Mask = "mask",
        Principal = "principal",
        Object = "object",
        View = "view",
        Setting = "setting",
        /// A way to files or to another identity.
        Route = "route",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CauseId(pub u32);

/// A fact that differs, and what it does to access.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    pub id: CauseId,
    pub kind: CauseKind,
    /// "SELECT on schema shop.gold was granted to analysts"
    pub text: Phrase,
    /// Where the state that has the fact records it.
    pub source: Option<String>,
    pub impact: Impact,
}

impl Fact {
    fn kind(self) -> CauseKind {
        match self {
            Self::Holding(..) => CauseKind::Grant,
            Self::Owner(_) => CauseKind::Owner,
            Self::Membership(..) => CauseKind::Membership,
            Self::Principal(..) | Self::Status(_) => CauseKind::Principal,
            Self::Object(..) => CauseKind::Object,
            Self::Guards(_) | Self::Mask(_) => CauseKind::Mask,
            Self::View(_) => CauseKind::View,
            Self::Setting(_) => CauseKind::Setting,
            Self::Way(..) | Self::Leap { .. } => CauseKind::Route,
        }
    }
}

impl<'a> DiffView<'a> {
    /// Those that give or take the most come first. Facts that change nobody's access come last.
    pub fn causes(self) -> impl Iterator<Item = Cause> + 'a {
        self.diff.ranked.iter().map(move |&id| self.cause(id))
    }

    pub fn causes_page(self, kind: Option<CauseKind>, window: Range<usize>) -> Page<Cause> {
        let is_wanted = |id: &&u32| kind.is_none_or(|kind| self.diff.facts[**id as usize].kind() == kind);
        Page::of(self.diff.ranked.iter().filter(is_wanted), window, |&id| self.cause(id))
    }

    pub fn causes_sheet(self) -> Sheet<'a> {
        let rows = self.causes().map(|Cause { kind, text, source, impact, .. }| {
            let counts = [impact.gained, impact.lost, impact.changed].map(|count| count.rows.to_string().into());
            let words = [kind.keyword().into(), text.to_string().into()];
            words.into_iter().chain(counts).chain([source.unwrap_or_default().into()]).collect()
        });
        Sheet::new(&["kind", "cause", "gained", "lost", "changed", "source"], rows)
    }

    pub fn find_cause(self, id: CauseId) -> Option<Cause> {
        self.diff.tally(Some(id)).map(|_| self.cause(id.0))
    }

    pub(super) fn cause_text(self, id: CauseId) -> String {
        self.words(self.diff.facts[id.0 as usize]).to_string()
    }

    fn cause(self, id: u32) -> Cause {
        let fact = self.diff.facts[id as usize];
        let source = self.origin(fact).map(|(side, origin)| self.engines[side].snapshot.describe(origin));
        Cause {
            id: CauseId(id),
            kind: fact.kind(),
            text: self.words(fact),
            source,
            impact: self.diff.tallies[id as usize].impact(),
        }
    }

    fn origin(self, fact: Fact) -> Option<(usize, Origin)> {
        match fact {
            Fact::Holding(side, holding) => Some((side, self.engines[side].origin_of(holding)?)),
            Fact::Principal(side, id) => Some((side, self.engines[side].principal(id).origin?)),
            Fact::Membership(side, member, group) => {
                let engine = self.engines[side];
                let is_it = |&(found, edge): &(PrincipalId, crate::graph::Edge)| {
                    found == group && edge.relation == Relation::MemberOf
                };
                let (_, edge) = engine.graph.groups_of(member).find(is_it)?;
                Some((side, engine.snapshot.memberships[edge.fact as usize].origin))
            }
            _ => None,
        }
    }

    pub(super) fn words(self, fact: Fact) -> Phrase {
        let either = |side: usize, old: &'static str, new: &'static str| if side == OLD { old } else { new };
        let ids = |object: u32| self.diff.objects.ids(object).map(Option::unwrap_or_default);
        let named = |object: u32| self.engines[NEW].named(ids(object)[NEW]);
        match fact {
            Fact::Holding(side, holding) => self.holding_words(side, holding),
            Fact::Owner(object) => {
                let [old, new] = SIDES.map(|side| self.owners(side, ids(object)[side]));
                phrase!["The owner of ", named(object), " changed from ", old, " to ", new]
            }
            Fact::Membership(side, member, group) => {
                let [member, group] = [member, group].map(|id| self.engines[side].principal_ref(id));
                phrase![member, either(side, " left ", " joined "), group]
            }
            Fact::Principal(side, id) => {
                phrase![self.engines[side].principal_ref(id), either(side, " was removed", " is new")]
            }
            Fact::Status(number) => {
                let (side, id) = latest(self.diff.people.pairs[number as usize]);
                let principal = self.engines[side].principal_ref(id);
                let verb = if principal.active { " was reactivated" } else { " was deactivated" };
                phrase![principal, verb]
            }
            Fact::Object(side, id) => phrase![either(side, "Dropped: ", "New: "), self.engines[side].named(id)],
            Fact::Guards(table) => {
                let changes = guards(self.engines, ids(table), self.diff.is_recorded).map(|(column, functions)| {
                    let what =
                        if column.is_empty() { "the row filter".to_owned() } else { format!("the mask on {column}") };
                    match functions {
                        [Some(old), Some(new)] => format!("{what} changed from {old} to {new}"),
                        [Some(old), None] => format!("{what} ({old}) was removed"),
                        [None, new] => format!("{what} ({}) was added", new.unwrap_or_default()),
                    }
                });
                phrase!["In ", named(table), ", ", changes.collect::<Vec<_>>().join("; ")]
            }
            Fact::Mask(at) => self.diff.marks.mask_words[at].clone(),
            Fact::View(view) => match SIDES.map(|side| self.engines[side].views.broken.get(&ids(view)[side])) {
                [None, Some(&base)] => {
                    phrase!["The owner of ", named(view), " can no longer read ", self.engines[NEW].named(base)]
                }
                [Some(_), None] => phrase!["The owner of ", named(view), " can read its sources again"],
                _ => phrase!["What ", named(view), " opens of its sources changed"],
            },
            Fact::Way(side, way) => {
                let engine = self.engines[side];
                let opening = engine.storage.openings.iter().find(|opening| opening.way == way);
                phrase![either(side, "Gone: ", "New: "), opening.map_or_default(|it| engine.state_opening(it))]
            }
            Fact::Leap { side, persona: (naming, persona), first, count } => {
                let (known, first) = latest(self.diff.people.pairs[first as usize]);
                let others = if count > 1 { format!(" and {}", counted(count - 1, "other")) } else { String::new() };
                let verb = either(side, " can no longer act as ", " can now act as ");
                phrase![
                    self.engines[known].principal_ref(first),
                    others,
                    verb,
                    self.engines[naming].principal_ref(persona)
                ]
            }
            Fact::Setting(object) if self.diff.is_recorded => {
                phrase!["The type or workspace bindings of ", named(object), " changed"]
            }
            Fact::Setting(object) => phrase!["What is known about ", named(object), " changed"],
        }
    }

    fn holding_words(self, side: usize, holding: Holding) -> Phrase {
        let engine = self.engines[side];
        let Some(privilege) = engine.privilege_of(holding) else {
            return phrase![if side == OLD { "Gone: " } else { "New: " }, engine.state(holding).text];
        };
        let (privilege, verb) = match (privilege.strip_prefix("DENIED_"), side) {
            (Some(denied), OLD) => (denied, " is no longer denied to "),
            (Some(denied), _) => (denied, " was denied to "),
            (None, OLD) => (privilege, " was revoked from "),
            (None, _) => (privilege, " was granted to "),
        };
        phrase![format!("{privilege} on "), engine.named(holding.object), verb, engine.principal_ref(holding.holder)]
    }

    fn owners(self, side: usize, id: ObjectId) -> String {
        let engine = self.engines[side];
        let names: Vec<&str> = engine.owner_names(id).into_iter().map(|name| &engine.snapshot[name]).collect();
        if names.is_empty() { "nobody on record".to_owned() } else { names.join(" or ") }
    }
}
