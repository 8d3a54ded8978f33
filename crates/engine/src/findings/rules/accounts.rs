//! Principals that should be asked why they hold anything at all.

use grantmap_model::{ObjectId, Topic, names};

use super::grants::is_denial;
use crate::{
    Engine, Phrase, PrincipalId, PrincipalType,
    directory::generated_for,
    findings::{
        Rule, Severity,
        audit::{Audit, Case, Charge, Fact},
        report::Telling,
    },
    graph::{Holding, Relation},
    words::counted,
};

pub(super) fn find(audit: &mut Audit) {
    let engine = audit.engine;
    let holds: Vec<bool> = engine.principal_ids().map(|id| openings(engine, id).next().is_some()).collect();
    for id in engine.principal_ids() {
        let principal = engine.principal(id);
        let name = &engine.snapshot[principal.name];
        let is_built_in = principal.is_everyone
            || generated_for(name).is_some()
            || [names::WORKSPACE_ADMINS, names::WORKSPACE_USERS].iter().any(|name| engine.is_built_in(id, name));
        // The severity of what it holds itself, and of what it has through a group.
        let (rule, own, inherited) = match principal.kind {
            _ if is_built_in => continue,
            _ if !principal.active => (Rule::DeactivatedPrincipal, Severity::High, Severity::Medium),
            PrincipalType::Unresolved => (Rule::UnresolvedPrincipal, Severity::Medium, Severity::Medium),
            PrincipalType::ServicePrincipal => (Rule::NonHuman, Severity::Info, Severity::Info),
            _ if audit.people.is_empty_group(id) => (Rule::EmptyGroup, Severity::Low, Severity::Low),
            _ if principal.from_provider != Some(false) => continue,
            PrincipalType::User => (Rule::OutsideProvider, Severity::Medium, Severity::Medium),
            _ => (Rule::OutsideProvider, Severity::Low, Severity::Low),
        };
        let gives_access = |group| audit.people.ancestry(group).iter().any(|above| holds[above.index()]);
        let groups = engine.graph.groups_of(id).filter(|&(group, edge)| {
            edge.relation == Relation::MemberOf && !audit.people.everyone.contains(&group) && gives_access(group)
        });
        let memberships =
            groups.map(|(group, edge)| (inherited, Case { object: None, fact: Fact::Member(group, edge) }));
        let mut cases: Vec<_> = openings(engine, id).map(|holding| (own, holding.into())).chain(memberships).collect();
        if cases.is_empty() && rule == Rule::EmptyGroup {
            cases.push((Severity::Info, Case::PLAIN));
        }
        for (severity, case) in cases.into_iter().rev() {
            audit.report(Charge::new(rule, severity, id), case);
        }
    }

    if !engine.snapshot.identities.iter().any(|identity| identity.active.is_some()) {
        audit.unchecked(Rule::DeactivatedPrincipal, "no list of users says who is active");
    }
    if !engine.snapshot.is_complete(ObjectId::METASTORE, Topic::Users) {
        audit.unchecked(Rule::UnresolvedPrincipal, "no full list of users was loaded");
    }
    let is_unsaid = |id: &PrincipalId| {
        engine.principal(*id).kind == PrincipalType::User && engine.principal(*id).from_provider.is_none()
    };
    let unsaid = engine.principal_ids().filter(is_unsaid).count();
    if unsaid > 0 {
        let users = counted(unsaid, "user");
        audit.unchecked(Rule::OutsideProvider, format!("no source says where {users} came from; load SCIM users"));
    }
}

/// What this very principal holds, apart from denials.
fn openings(engine: &Engine, id: PrincipalId) -> impl Iterator<Item = Holding> {
    engine.graph.holdings_of(id).filter(|&holding| !is_denial(engine.privilege_of(holding)))
}

pub(in crate::findings) fn tell(telling: &Telling) -> Phrase {
    let cases = &telling.finding.cases;
    let groups: Vec<_> = (cases.iter())
        .filter_map(|case| if let Fact::Member(group, _) = case.fact { Some(group) } else { None })
        .collect();
    let held = telling.held().next().map(|_| phrase!["holds ", telling.holdings()]);
    let joined = match groups[..] {
        [] => None,
        [group] => Some(phrase!["is in ", telling.engine.principal_ref(group)]),
        _ => Some(phrase!["is in ", counted(groups.len(), "group"), " with access"]),
    };
    let Some(access) = held.into_iter().chain(joined).reduce(|held, joined| phrase![held, ", and ", joined]) else {
        return phrase![telling.who(), " has no members"];
    };
    let state = match telling.finding.rule {
        Rule::DeactivatedPrincipal => " is deactivated, but still ",
        Rule::UnresolvedPrincipal => " is in no list of users, service principals or groups, but ",
        Rule::NonHuman => " is not a person, and ",
        Rule::EmptyGroup => " has no members, but ",
        _ => " does not come from the identity provider, and ",
    };
    phrase![telling.who(), state, access]
}
