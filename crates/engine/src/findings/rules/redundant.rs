//! Grants that another grant already covers, on the same object or above, to the same principal or one of its groups.
//!
//! Privileges are compared by name, since they give more than the rights that verdicts need. Covering is a strict
//! order, so all that is reported can be revoked together.

use foldhash::HashMap;
use grantmap_model::{GrantBasis, ObjectId};

use super::levels::Levels;
use crate::{
    Engine, Evidence, Phrase, PrincipalId,
    findings::{
        Rule, Severity,
        audit::{Audit, Cause, Charge},
        report::Telling,
    },
    graph::{Holding, Relation},
    rules::{self, Held},
};

/// Those that flow down to what is in a container. `ALL_PRIVILEGES` stands for all that follow it.
const PRIVILEGES: [&str; 10] = [
    "MANAGE",
    "ALL_PRIVILEGES",
    "SELECT",
    "MODIFY",
    "EXECUTE",
    "READ_VOLUME",
    "WRITE_VOLUME",
    "USE_CATALOG",
    "USE_SCHEMA",
    "USAGE",
];

const ALL: u16 = u16::MAX << 1;

/// A bit for each of the privileges that a grant surely gives.
fn privileges(engine: &Engine, holding: Holding) -> u16 {
    let (Some(name), shape) = (engine.privilege_of(holding), engine.settings.of(holding.object).shape) else {
        return 0;
    };
    let is_sure =
        holding.held != holding.held.weakened() && holding.held == rules::confers(shape.hive, shape.kind, name);
    match PRIVILEGES.iter().position(|&known| known == name).filter(|_| is_sure) {
        Some(1) => ALL,
        Some(at) => 1 << at,
        None => 0,
    }
}

pub(super) fn find(audit: &mut Audit) {
    let engine = audit.engine;
    let mut levels = Levels::new(engine.principals().len());
    let mut known = HashMap::default();
    let mut groups: Vec<Option<Vec<PrincipalId>>> = vec![None; engine.principals().len()];
    let mut grants = Vec::new();
    for object in engine.snapshot.object_ids() {
        let (shape, recorded) = (engine.settings.of(object).shape, &engine.snapshot[object].grants);
        grants.clear();
        for holding in engine.graph.holdings_on(object) {
            if holding.edge.relation == Relation::Granted && holding.held != Held::NONE && shape.kind.is_securable() {
                let grant = recorded[holding.edge.fact as usize];
                let bits = known.entry((shape, grant.privilege)).or_insert_with(|| privileges(engine, holding));
                grants.push((holding, grant.basis, *bits));
            }
        }
        levels.enter(&engine.snapshot, object, grants.iter().map(|&(holding, _, bits)| (holding.holder, bits)));
        // A grant of another basis may be the very grant that seems to cover it.
        for &(holding, _, bits) in
            grants.iter().filter(|&&(_, basis, bits)| bits != 0 && basis <= GrantBasis::Inherited)
        {
            let holder = holding.holder;
            let above = groups[holder.index()].get_or_insert_with(|| wider_groups(engine, holder));
            let covers = |&(_, held): &(ObjectId, u16)| held & bits == bits;
            // On the same object, the holder's own bits include this grant; only ALL_PRIVILEGES can cover it there.
            let is_other = |&(level, held): &(ObjectId, u16)| {
                level != object || (held & ALL == ALL && bits & ALL != ALL && bits & ALL != 0)
            };
            let own = levels.of(holder).filter(covers).find(is_other).map(|(level, _)| (holder, level));
            let by_group = above.iter().filter_map(|&group| Some((group, levels.of(group).find(covers)?.0)));
            if let Some((by, level)) = own.into_iter().chain(by_group).min_by_key(|&(_, level)| level)
                && !audit.people.is_defunct(holder)
            {
                let charge = Charge::new(Rule::RedundantGrant, Severity::Low, holder);
                audit.report(charge.because(Cause::Cover(by, level)), holding);
            }
        }
    }
}

/// The groups that hold all who act as this principal, and that it does not hold in turn.
fn wider_groups(engine: &Engine, holder: PrincipalId) -> Vec<PrincipalId> {
    let ancestry = engine.graph.ancestry(holder);
    let holds_all = |group: PrincipalId| {
        // A group counts as one of a listed `users` even if its members do not.
        let mut steps = ancestry.steps_from(group);
        engine.principal(group).is_everyone || steps.all(|(_, edge)| edge.relation != Relation::CountsAs)
    };
    ancestry.order.iter().copied().filter(|&group| holds_all(group) && !engine.acts_as(group, holder)).collect()
}

pub(in crate::findings) fn tell(telling: &Telling, by: PrincipalId, level: ObjectId) -> Phrase {
    let engine = telling.engine;
    let source = if telling.finding.principal == Some(by) {
        phrase!["its own grant"]
    } else {
        phrase!["the grant to ", engine.principal_ref(by)]
    };
    phrase![telling.who(), " holds ", telling.holdings(), ", already covered by ", source, " on ", engine.named(level)]
}

/// The grants that do the covering.
pub(in crate::findings) fn covers(telling: &Telling, by: PrincipalId, level: ObjectId) -> Vec<Evidence> {
    let engine = telling.engine;
    let covered: Vec<_> = telling.held().map(|holding| (holding, privileges(engine, holding))).collect();
    let is_cover = |cover: &Holding| {
        let bits = privileges(engine, *cover);
        let is_itself = |holding: &Holding| holding.object == level && holding.edge.fact == cover.edge.fact;
        covered.iter().any(|(holding, wanted)| bits & wanted == *wanted && !is_itself(holding))
    };
    let found = engine.graph.holdings_on(level).filter(|cover| cover.holder == by).filter(is_cover);
    let state = |cover| {
        let evidence = engine.state(cover);
        Evidence { text: phrase!["Covered by ", evidence.text], ..evidence }
    };
    found.map(state).collect()
}
