//! What is known about one principal or one object.

use std::ops::Range;

use grantmap_model::{AttributeKey, Grant, ObjectId};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Engine, Filter, ObjectRef, Outcome, Page, PrincipalId, PrincipalRef, PrincipalType,
    answer::allows,
    directory::Realm,
    export::basis_note,
    graph::{Holding, Relation},
    search::Terms,
};

/// A group that a principal is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupPath {
    pub group: PrincipalRef,
    /// The groups in between, from the principal outward. Empty for a direct membership.
    pub through: Vec<PrincipalRef>,
    /// A source says that the membership is indirect, without naming the groups in between.
    pub indirect: bool,
    /// `None` for `account users` and `users`, which need no membership row.
    pub source: Option<String>,
}

/// A recorded grant, or an ownership, whose privilege is `OWN`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrantRow {
    pub principal: PrincipalRef,
    pub privilege: String,
    pub object: ObjectRef,
    pub source: String,
    /// Empty, or what the source leaves open about it.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectProfile {
    pub object: ObjectRef,
    /// The catalog and schema above it.
    pub above: Vec<ObjectRef>,
    /// More than one means that sources disagree.
    pub owners: Vec<PrincipalRef>,
    /// Its comment, type, location, definition and so on, but not its owner.
    pub attributes: Vec<(AttributeKey, String)>,
    pub actions: Vec<Action>,
    pub children: u32,
    pub columns: u32,
}

/// An object on which two principals differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub object: ObjectRef,
    pub action: Action,
    pub outcomes: [Outcome; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// Pairs of object and action on which both have the same verdicts.
    pub alike: u64,
    pub differences: Page<Difference>,
    /// For each of the two, the groups that the other is not in.
    pub own_groups: [Vec<PrincipalRef>; 2],
}

impl Engine {
    /// The principals whose name or display name holds all the words, by name.
    pub fn principals_matching(&self, text: &str, types: &[PrincipalType]) -> Vec<PrincipalId> {
        let terms = Terms::new(text);
        self.principal_ids()
            .filter(|&id| allows(types, self.principal(id).kind) && terms.fit_principal(self, id))
            .collect()
    }

    /// Every group that a principal is in, nearest first, each by its shortest path.
    pub fn groups_of(&self, principal: PrincipalId) -> Vec<GroupPath> {
        let ancestry = self.graph.ancestry(principal);
        let path = |&group: &PrincipalId| {
            let mut through: Vec<_> =
                ancestry.steps_from(group).map(|(member, _)| self.principal_ref(member)).collect();
            through.pop();
            through.reverse();
            let last_step = ancestry.steps_from(group).next().filter(|(_, edge)| edge.relation == Relation::MemberOf);
            let fact = last_step.map(|(_, edge)| self.snapshot.memberships[edge.fact as usize]);
            let source = fact.map(|fact| self.snapshot.describe(fact.origin));
            GroupPath {
                group: self.principal_ref(group),
                through,
                indirect: fact.is_some_and(|fact| fact.indirect),
                source,
            }
        };
        ancestry.order[1..].iter().map(path).collect()
    }

    /// Everyone known to be in a group at any depth, by name, each with whether it is a direct member.
    pub fn members_of(&self, group: PrincipalId) -> impl Iterator<Item = (PrincipalId, bool)> {
        let direct: foldhash::HashSet<PrincipalId> =
            self.graph.direct_members(group).map(|(member, _)| member).collect();
        let all = self.graph.members(group).iter().map(PrincipalId).filter(move |&member| member != group);
        all.map(move |member| (member, direct.contains(&member)))
    }

    /// The grants and ownerships that name this very principal, in tree order.
    pub fn grants_to(&self, principal: PrincipalId, window: Range<usize>) -> Page<GrantRow> {
        let mut holdings: Vec<Holding> = self.graph.holdings_of(principal).filter(is_recorded).collect();
        holdings.reverse();
        Page::of(holdings, window, |holding| self.grant_row(holding))
    }

    /// The grants and ownerships on an object, then those on each level above it.
    pub fn grants_affecting(&self, object: ObjectId, window: Range<usize>) -> Page<GrantRow> {
        let hive = self.settings.of(object).shape.hive;
        let levels = self.snapshot.lineal(object).filter(|&level| !hive || level != ObjectId::METASTORE);
        let by_level = levels.flat_map(|level| {
            let mut holdings: Vec<Holding> = self.graph.holdings_on(level).filter(is_recorded).collect();
            holdings.sort_by_key(|&holding| (!self.is_ownership(holding), holding.holder, self.privilege_of(holding)));
            holdings
        });
        Page::of(by_level, window, |holding| self.grant_row(holding))
    }

    pub(crate) fn grant_row(&self, holding: Holding) -> GrantRow {
        let grant =
            self.privilege_of(holding).map(|_| self.snapshot[holding.object].grants[holding.edge.fact as usize]);
        GrantRow {
            principal: self.principal_ref(holding.holder),
            privilege: self.privilege_of(holding).unwrap_or(crate::rules::OWN).to_owned(),
            object: self.object_ref(holding.object),
            source: self.origin_of(holding).map_or_default(|origin| self.snapshot.describe(origin)),
            note: grant.map_or("", |grant| basis_note(grant.basis)).to_owned(),
        }
    }

    /// The recorded grants on this very object, by principal and privilege.
    pub(crate) fn grants_on(&self, object: ObjectId) -> impl Iterator<Item = Grant> + use<> {
        let mut grants = self.snapshot[object].grants.clone();
        grants.sort_by_key(|grant| (&self.snapshot[grant.principal], &self.snapshot[grant.privilege]));
        grants.into_iter()
    }

    pub fn owners(&self, object: ObjectId) -> Vec<PrincipalId> {
        let realm = Realm::of(self.settings.of(object).shape.hive);
        self.owner_names(object).into_iter().filter_map(|name| self.directory.grantee(name, realm)).collect()
    }

    pub fn object_profile(&self, id: ObjectId) -> ObjectProfile {
        let mut above: Vec<_> =
            self.snapshot.lineal(id).skip(1).filter(|&level| level != ObjectId::METASTORE).collect();
        above.reverse();
        let attributes = self.snapshot[id].attributes.iter().filter(|attribute| attribute.key != AttributeKey::Owner);
        ObjectProfile {
            object: self.object_ref(id),
            above: above.into_iter().map(|level| self.object_ref(level)).collect(),
            owners: self.owners(id).into_iter().map(|owner| self.principal_ref(owner)).collect(),
            attributes: attributes
                .map(|attribute| (attribute.key, self.snapshot[attribute.value].to_owned()))
                .collect(),
            actions: Action::ALL.iter().copied().filter(|&action| self.supports(id, action)).collect(),
            children: self.snapshot.children(id).count() as u32,
            columns: self.snapshot[id].columns.len() as u32,
        }
    }

    /// Where two principals differ: by action, then object.
    pub fn compare(&self, pair: [PrincipalId; 2], filter: &Filter, window: Range<usize>) -> Comparison {
        let rights = pair.map(|principal| self.held_rights(principal));
        let mut alike = 0;
        let mut differing = Vec::new();
        for action in filter.wanted_actions() {
            let [ours, theirs] = rights.each_ref().map(|own| self.wanted_reach(own, action, filter.sieve()));
            ours.zip(&theirs, |objects, ours, theirs| match ours == theirs {
                true => alike += if ours.is_none() { 0 } else { objects.len() as u64 },
                false => differing.push((objects, action, [ours, theirs])),
            });
        }
        let each = differing
            .into_iter()
            .flat_map(|(objects, action, outcomes)| objects.map(move |id| (ObjectId(id), action, outcomes)));
        let differences = Page::of(each, window, |(id, action, outcomes)| Difference {
            object: self.object_ref(id),
            action,
            outcomes,
        });
        let own_groups = [pair, [pair[1], pair[0]]].map(|[one, other]| {
            let groups = self.graph.ancestry(one).order.into_iter().skip(1);
            groups.filter(|&group| !self.acts_as(other, group)).map(|group| self.principal_ref(group)).collect()
        });
        Comparison { alike, differences, own_groups }
    }
}

fn is_recorded(holding: &Holding) -> bool {
    matches!(holding.edge.relation, Relation::Granted | Relation::Owns)
}
