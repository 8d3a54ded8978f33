//! The rules `restrict` and `separate`, which both ask who can do something anywhere in a set of objects.

use grantmap_model::ObjectId;

use super::{file::Duty, objects, principal, resolve};
use crate::{
    Action, Engine, Evidence, Filter, Phrase, PrincipalId, Route, Truth, Verdict,
    answer::Sieve,
    evaluate::{Able, Crowd, Sets},
    findings::{
        Rule, Severity,
        audit::{Audit, Case, Cause, Charge, Fact},
        report::Telling,
    },
    words::counted,
};

fn sieve(routes: &[Route]) -> Sieve {
    Filter { routes: routes.to_vec(), ..Filter::default() }.sieve()
}

pub(super) fn find(audit: &mut Audit) {
    let (engine, policy) = (audit.engine, audit.policy);
    for (at, rule) in (0..).zip(&policy.restrict) {
        let allowed = resolve(audit, &rule.name, &rule.only, |name| principal(engine, name));
        let allowed = members(engine, &allowed);
        audit.excuses.running = Some(&rule.name);
        for object in resolve(audit, &rule.name, &rule.objects, |name| engine.find_object(name)) {
            let able = able(audit, &rule.name, object, rule.action, &rule.routes);
            let guilt: Vec<_> = able.into_iter().zip(&allowed).map(|(able, &allowed)| able & !allowed).collect();
            let charge = Charge::new(Rule::RestrictedAccess, rule.severity, None).because(Cause::Clause(at));
            report(audit, charge, Some(object), &guilt);
        }
    }
    for (at, rule) in (0..).zip(&policy.separate) {
        let [first, second] = [&rule.first, &rule.second].map(|duty| holders(audit, &rule.name, duty));
        let guilt: Vec<_> = first.into_iter().zip(second).map(|(first, second)| first & second).collect();
        audit.excuses.running = Some(&rule.name);
        let charge = Charge::new(Rule::ConflictingDuties, rule.severity, None).because(Cause::Clause(at));
        report(audit, charge, None, &guilt);
    }
    audit.excuses.running = None;
}

/// By principal: whether it is, or is in, any of these.
fn members(engine: &Engine, groups: &[PrincipalId]) -> Vec<Truth> {
    let is_in = |id| groups.iter().map(|&group| engine.is_member(id, group)).max().unwrap_or_default();
    engine.principal_ids().map(is_in).collect()
}

fn holders(audit: &mut Audit, rule: &str, duty: &Duty) -> Vec<Truth> {
    let engine = audit.engine;
    let mut holders = members(engine, &resolve(audit, rule, &duty.groups, |name| principal(engine, name)));
    for object in resolve(audit, rule, &duty.objects, |name| engine.find_object(name)) {
        let able = able(audit, rule, object, duty.action, &duty.routes);
        holders.iter_mut().zip(able).for_each(|(holds, able)| *holds = *holds | able);
    }
    holders
}

/// By principal: whether it can do this to the object or to anything in it.
fn able(audit: &mut Audit, rule: &str, object: ObjectId, action: Action, routes: &[Route]) -> Vec<Truth> {
    let engine = audit.engine;
    let inside = engine.snapshot.subtree(object).map(ObjectId);
    let inside: Vec<_> = inside.filter(|&id| engine.supports(id, action)).collect();
    if inside.is_empty() {
        let message =
            phrase![format!("In policy rule “{rule}”: there is nothing to {action} in "), engine.named(object)];
        audit.remark(Rule::UnknownName, Severity::High, message);
    }
    engine.able_anywhere(&inside, action, sieve(routes))
}

impl Engine {
    fn able_anywhere(&self, objects: &[ObjectId], action: Action, sieve: Sieve) -> Vec<Truth> {
        let (mut able, mut sets) = (vec![Truth::No; self.principals().len()], Sets::new(self));
        if sieve.wants(Route::Escalation) && !self.personas().is_empty() {
            // What others' identities add is known only object by object.
            for &object in objects {
                let audience = self.audience_in(&mut sets, object, action);
                able.iter_mut().zip(audience).for_each(|(able, outcome)| *able = *able | sieve.keep(outcome).truth());
            }
            return able;
        }
        let mut by_rights = Able::default();
        for &object in objects {
            sets.each_verdict(object, action, sieve, |_, verdict, set| {
                by_rights.add(set, Verdict::truth(Some(verdict)))
            });
        }
        let mut all = Crowd::from(by_rights);
        if action == Action::Read && sieve.wants(Route::View) {
            all.add(&self.readers_of_any(&self.views_over(objects)), Truth::Yes);
        }
        for &object in objects.iter().filter(|_| sieve.wants(Route::Storage)) {
            all.add(&self.storage_crowd(object, action), Truth::Yes);
        }
        all.iter().for_each(|(id, truth)| able[id.index()] = truth);
        able
    }
}

/// Whoever breaks a rule just by being in a group is put down to the widest such group. Those in doubt go together.
fn report(audit: &mut Audit, charge: Charge, object: Option<ObjectId>, guilt: &[Truth]) {
    let engine = audit.engine;
    for (id, &truth) in engine.principal_ids().zip(guilt).filter(|&(_, &truth)| truth != Truth::No) {
        let principal = engine.principal(id);
        // A group stands here only for members who are not known. The others speak for themselves.
        if principal.active && !(principal.is_group && principal.members_known) {
            let guilty = audit.people.ancestry(id).iter().filter(|group| guilt[group.index()] == Truth::Yes);
            let widest = guilty.max_by_key(|&&group| audit.people.count(group)).filter(|_| truth == Truth::Yes);
            let charge = Charge { principal: widest.copied(), ..charge }.certain(truth == Truth::Yes);
            audit.report(charge, Case { object, fact: Fact::Person(id) });
        }
    }
}

pub(in crate::findings) fn tell(telling: &Telling, clause: u32) -> Phrase {
    let Telling { engine, findings, finding } = *telling;
    let who = match (finding.principal, finding.people as usize) {
        (Some(id), _) if !engine.principal(id).is_group => telling.who(),
        (Some(_), 0) => phrase!["Members of ", telling.who()],
        (Some(_), count) => phrase![counted(count, "member"), " of ", telling.who()],
        (None, 0) => "Members of some groups".into(),
        (None, count) => counted(count, "account").into(),
    };
    let may = if finding.is_certain { " can" } else { " may be able to" };
    let doubt = if finding.is_certain { "" } else { "; an input that would decide it is missing" };
    if finding.rule == Rule::RestrictedAccess {
        let rule = &findings.policy.restrict[clause as usize];
        return phrase![
            who,
            format!("{may} {} ", rule.action),
            telling.places(),
            format!(", against “{}”{doubt}", rule.name)
        ];
    }
    let rule = &findings.policy.separate[clause as usize];
    let [first, second] = [&rule.first, &rule.second].map(|duty| {
        let joined = (!duty.groups.is_empty()).then(|| format!("act as {}", duty.groups.join(" or ")));
        let able = (!duty.objects.is_empty()).then(|| format!("{} {}", duty.action, duty.objects.join(" or ")));
        joined.into_iter().chain(able).collect::<Vec<_>>().join(" or ")
    });
    phrase![who, format!("{may} both {first} and {second}, against “{}”{doubt}", rule.name)]
}

/// How the first of those concerned comes by it.
pub(in crate::findings) fn evidence(telling: &Telling, clause: u32) -> Vec<Evidence> {
    let Telling { engine, findings, finding } = *telling;
    let Some(person) = finding.cases.first().and_then(Case::person) else { return Vec::new() };
    if finding.rule == Rule::RestrictedAccess {
        let rule = &findings.policy.restrict[clause as usize];
        let scopes: Vec<_> =
            finding.cases.iter().filter(|case| case.person() == Some(person)).filter_map(|case| case.object).collect();
        let mut evidence = example(engine, person, &scopes, rule.action, &rule.routes);
        let allowed: Vec<_> = rule.only.iter().filter_map(|name| principal(engine, name).ok()).collect();
        evidence.extend(memberships(engine, person, &allowed));
        return evidence;
    }
    let rule = &findings.policy.separate[clause as usize];
    let proof = |duty: &Duty| {
        let groups: Vec<_> = duty.groups.iter().filter_map(|name| principal(engine, name).ok()).collect();
        let mut evidence = memberships(engine, person, &groups);
        evidence.extend(example(engine, person, &objects(engine, &duty.objects), duty.action, &duty.routes));
        evidence
    };
    [&rule.first, &rule.second].into_iter().flat_map(proof).collect()
}

fn memberships(engine: &Engine, person: PrincipalId, groups: &[PrincipalId]) -> Vec<Evidence> {
    let state = |&group: &PrincipalId| {
        let (who, group, truth) =
            (engine.principal_ref(person), engine.principal_ref(group), engine.is_member(person, group));
        match truth {
            Truth::Yes => Some(phrase![who, " is in ", group].into()),
            Truth::Maybe => Some(phrase![who, " may be in ", group, ", whose members were not all loaded"].into()),
            Truth::No => None,
        }
    };
    groups.iter().filter_map(state).collect()
}

/// The surest access that a principal has in these objects, explained.
fn example(
    engine: &Engine,
    person: PrincipalId,
    scopes: &[ObjectId],
    action: Action,
    routes: &[Route],
) -> Vec<Evidence> {
    let reach = engine.wanted_reach(&engine.held_rights(person), action, sieve(routes));
    let runs = scopes.iter().flat_map(|&scope| reach.within(engine.snapshot.subtree(scope)));
    let Some(run) = runs.min_by_key(|run| !run.outcome.truth()).filter(|run| run.outcome.truth() != Truth::No) else {
        return Vec::new();
    };
    let reasons = engine.explain(person, ObjectId(run.objects.start), action).routes.into_iter();
    let mut reasons = reasons.filter(|reason| routes.contains(&reason.route));
    let reason = reasons.find(|reason| Verdict::truth(reason.verdict) == run.outcome.truth());
    let facts = reason.map(|reason| {
        let firsts = reason.checks.into_iter().filter_map(|check| check.evidence.into_iter().next());
        std::iter::once(reason.headline.into()).chain(firsts).collect()
    });
    facts.unwrap_or_default()
}
