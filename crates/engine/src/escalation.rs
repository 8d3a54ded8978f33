//! Route `escalation` through another identity: joining a group that one manages, using a service principal, or
//! editing what runs as someone else (UC-43). Granting oneself access is an ordinary rule, and is not here.

use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;
use grantmap_model::{AttributeKey, DelegationKind, ObjectId, ObjectKind};
use roaring::RoaringBitmap;

use crate::{
    Action, Engine, Outcome, PrincipalId, Reach, Route, Truth, Verdict,
    directory::Realm,
    evaluate::{Crowd, Judge},
    rules::Held,
    storage::Need,
};

/// One step to acting as `target`, for whoever meets `need`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leap {
    pub need: Need,
    pub target: PrincipalId,
    pub certainty: Truth,
    /// A position in the snapshot's delegations, if it is a role.
    pub role: Option<usize>,
    /// The target is a group that one can join, so its rights add to one's own.
    pub joins: bool,
}

/// A principal that others can come to act as.
#[derive(Debug)]
pub(crate) struct Persona {
    pub principal: PrincipalId,
    /// By any number of leaps.
    pub takers: Crowd,
    /// Those who can make themselves members.
    pub joiners: Crowd,
}

type Personas = Vec<(PrincipalId, Truth)>;

#[derive(Debug, Default)]
pub(crate) struct Escalation {
    pub leaps: Vec<Leap>,
    personas: OnceLock<Vec<Persona>>,
    /// All admins share one long list of personas, so what the last such list reaches is kept.
    recent: Mutex<Option<(Personas, Action, Reach)>>,
}

/// Adds what another identity gives, where that is more than the principal has directly.
pub(crate) fn escalated(own: Outcome, gained: Truth) -> Outcome {
    own.raised(Route::Escalation, Verdict::of(gained).filter(|_| gained > Verdict::truth(own.on(Route::Direct))))
}

impl Engine {
    pub(crate) fn connect_escalation(&mut self) {
        let account = |name| self.directory.grantee(name, Realm::Account);
        let mut leaps = Vec::new();
        for (at, role) in self.snapshot.delegations.iter().enumerate() {
            leaps.extend(account(role.holder).zip(account(role.target)).map(|(holder, target)| Leap {
                need: Need::Acting(holder),
                target,
                certainty: Truth::Yes,
                role: Some(at),
                joins: role.kind == DelegationKind::GroupManager,
            }));
        }
        let runs = |&id: &ObjectId| matches!(self.snapshot[id].kind, ObjectKind::Job | ObjectKind::Pipeline);
        for id in self.snapshot.children(ObjectId::METASTORE).filter(runs) {
            let stated: Vec<_> =
                self.snapshot[id].attributes_of(AttributeKey::RunAs).map(|run_as| (run_as.value, Truth::Yes)).collect();
            // It runs as its owner unless told otherwise, which a list of jobs may not show.
            let owners = self.snapshot[id]
                .grants
                .iter()
                .filter(|grant| stated.is_empty() && self.snapshot[grant.privilege] == *"IS_OWNER");
            for (name, certainty) in stated.iter().copied().chain(owners.map(|grant| (grant.principal, Truth::Maybe))) {
                let (need, target) =
                    (Need::Access(id, Some(Action::Manage)), self.directory.grantee(name, Realm::Workspace));
                leaps.extend(target.map(|target| Leap { need, target, certainty, role: None, joins: false }));
            }
        }
        for (at, leap) in leaps.iter().enumerate() {
            self.graph.add_leap(leap.need, leap.target, at);
        }
        self.escalation.leaps = leaps;
    }

    pub(crate) fn personas(&self) -> &[Persona] {
        self.escalation.personas.get_or_init(|| {
            let targets: RoaringBitmap = self.escalation.leaps.iter().map(|leap| leap.target.0).collect();
            let mut personas: Vec<Persona> =
                targets.iter().map(|target| self.one_leap_from(PrincipalId(target))).collect();
            let direct: HashMap<u32, Crowd> =
                personas.iter().map(|persona| (persona.principal.0, persona.takers.clone())).collect();
            for Persona { takers, .. } in &mut personas {
                close(&mut takers.sure, &targets, |target| &direct[&target].sure);
                close(&mut takers.possible, &targets, |target| &direct[&target].possible);
            }
            personas
        })
    }

    fn one_leap_from(&self, principal: PrincipalId) -> Persona {
        let mut persona = Persona { principal, takers: Crowd::default(), joiners: Crowd::default() };
        for leap in self.graph.leaps_to(principal).map(|at| &self.escalation.leaps[at]) {
            let crowd = self.crowd_meeting(leap.need, Action::Manage);
            persona.takers.add(&crowd, leap.certainty);
            persona.joiners.add(&crowd, leap.certainty & leap.joins.into());
        }
        persona
    }

    /// Whom else a principal can act as.
    pub(crate) fn personas_of(&self, principal: PrincipalId) -> Personas {
        let all = self.personas().iter().map(|persona| (persona.principal, persona.takers.truth(principal)));
        all.filter(|&(other, truth)| truth != Truth::No && !self.acts_as(principal, other)).collect()
    }

    pub(crate) fn joinable_by(&self, principal: PrincipalId) -> Personas {
        let all = self.personas().iter().map(|persona| (persona.principal, persona.joiners.truth(principal)));
        all.filter(|&(_, truth)| truth != Truth::No).collect()
    }

    /// What a principal would hold after joining every group that it manages.
    pub(crate) fn held_after_joining(&self, principal: PrincipalId, object: ObjectId, joinable: &Personas) -> Held {
        joinable.iter().fold(self.held(principal, object), |held, &(group, truth)| {
            held | self.by_facts(group, object).capped(truth)
        })
    }

    /// How surely a principal gets there as someone else.
    pub(crate) fn gained_as_others(&self, principal: PrincipalId, object: ObjectId, action: Action) -> Truth {
        let personas = self.personas_of(principal).into_iter();
        let as_others = personas.map(|(other, truth)| truth & self.own_outcome(other, object, action).truth()).max();
        let joinable = self.joinable_by(principal);
        let joined = (!joinable.is_empty()).then(|| {
            self.settings.of(object).shape.judge(action, self.held_after_joining(principal, object, &joinable))
        });
        as_others.unwrap_or_default() | joined.map_or(Truth::No, Outcome::truth)
    }

    /// `own` is each principal's outcome as itself.
    pub(crate) fn escalate_audience(&self, own: &mut [Outcome], object: ObjectId, action: Action) {
        let mut gained = vec![Truth::No; if self.personas().is_empty() { 0 } else { own.len() }];
        let mut joined: HashMap<PrincipalId, Held> = HashMap::default();
        let mut takers = Crowd::default();
        for persona in self.personas() {
            let truth = own[persona.principal.index()].truth();
            if truth != Truth::No {
                let mut others = persona.takers.clone();
                others.sure -= self.graph.members(persona.principal);
                others.possible -= self.graph.members(persona.principal);
                takers.add(&others, truth);
            }
            if !persona.joiners.possible.is_empty() {
                let held = self.by_facts(persona.principal, object);
                persona
                    .joiners
                    .iter()
                    .for_each(|(joiner, truth)| *joined.entry(joiner).or_default() |= held.capped(truth));
            }
        }
        takers.iter().for_each(|(taker, truth)| gained[taker.index()] = truth);
        let mut judge = Judge::new(action);
        let mut outcome_of = judge.of(self.settings.of(object).shape);
        for (joiner, held) in joined {
            gained[joiner.index()] = gained[joiner.index()] | outcome_of(self.held(joiner, object) | held).truth();
        }
        own.iter_mut().zip(gained).for_each(|(outcome, gained)| *outcome = escalated(*outcome, gained));
    }

    pub(crate) fn escalate_reach(&self, own: Reach, principal: PrincipalId, action: Action) -> Reach {
        let (personas, joinable) = (self.personas_of(principal), self.joinable_by(principal));
        let add = |own: &Reach, other: &Reach, cap: Truth| {
            own.merged(other, |own, other| escalated(own, cap & other.truth()))
        };
        let own = if joinable.is_empty() {
            own
        } else {
            add(&own, &self.reach_by_rights(&self.held_rights_after_joining(principal, &joinable), action), Truth::Yes)
        };
        if personas.is_empty() {
            return own;
        }
        let mut recent = self.escalation.recent.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        recent.take_if(|(known, known_action, _)| *known != personas || *known_action != action);
        let (_, _, as_others) = recent.get_or_insert_with(|| {
            let all = personas
                .iter()
                .fold(Reach::default(), |all, &(other, truth)| add(&all, &self.own_reach(other, action), truth));
            (personas, action, all)
        });
        add(&own, as_others, Truth::Yes)
    }
}

/// Adds to a set those who can act as a target that is in it, and so on.
fn close<'a>(takers: &mut RoaringBitmap, targets: &RoaringBitmap, takers_of: impl Fn(u32) -> &'a RoaringBitmap) {
    let mut pending = targets.clone();
    loop {
        let reached = &*takers & &pending;
        if reached.is_empty() {
            return;
        }
        pending -= &reached;
        reached.iter().for_each(|target| *takers |= takers_of(target));
    }
}
