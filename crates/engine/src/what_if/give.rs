//! Ways to open an access: grant just what is missing, or join a group that has it.

use grantmap_model::{GroupScope, ObjectKind};

use super::proposal::{Cell, Tactic};
use crate::{
    Change, Engine, PrincipalId, PrincipalType, Route, Truth, Verdict,
    rules::{self, Condition, Rights},
};

pub(super) const TACTICS: &[Tactic] = &[grant_what_is_missing, join_a_group];

/// The narrowest first.
const PRIVILEGES: [&str; 11] = [
    "USE_CATALOG",
    "USE_SCHEMA",
    "USAGE",
    "SELECT",
    "MODIFY",
    "EXECUTE",
    "READ_VOLUME",
    "WRITE_VOLUME",
    "READ_FILES",
    "WRITE_FILES",
    "MANAGE",
];

fn grant_what_is_missing(cell: Cell) -> Vec<Change> {
    let Cell { engine, principal, object, action } = cell;
    let (shape, who) = (engine.settings.of(object).shape, engine.principal(principal));
    // No grant reaches a recipient, and none in Unity Catalog a workspace's own group (UC-35).
    if who.kind == PrincipalType::Recipient || (!shape.hive && who.scope == GroupScope::Workspace) {
        return Vec::new();
    }
    let held = engine.held(principal, object);
    let plans = shape.ways(action, Route::Direct).iter().filter_map(|way| {
        let unmet = way.iter().filter(|condition| condition.truth(held) != Truth::Yes);
        let steps =
            unmet.map(|it| if it.stops { Some(lift(cell, it)) } else { grant(cell, it).map(|change| vec![change]) });
        steps.collect::<Option<Vec<_>>>()
    });
    plans.into_iter().next().unwrap_or_default().concat()
}

/// On the lowest object where some privilege meets the condition.
fn grant(Cell { engine, principal, object, .. }: Cell, condition: &Condition) -> Option<Change> {
    let hive = engine.settings.of(object).shape.hive;
    engine.snapshot.lineal(object).find_map(|level| {
        let meets =
            |name: &&str| rules::confers(hive, engine.snapshot[level].kind, name).any(condition.rights) == Truth::Yes;
        let name = &engine.snapshot[engine.principal(principal).name];
        Some(Change::Grant(engine.privilege(name, PRIVILEGES.into_iter().find(meets)?, level)))
    })
}

/// Removes what stops the access. A doubt cannot be removed, and stays in the proposal as an obstacle.
fn lift(cell: Cell, condition: &Condition) -> Vec<Change> {
    let Cell { engine, principal, object, .. } = cell;
    let name = engine.principal_name(principal);
    let manual = |step: String, undo: String| vec![Change::Manual { step, undo }];
    let top = engine.snapshot.lineal(object).take_while(|&id| engine.snapshot[id].kind != ObjectKind::Metastore).last();
    match condition.rights {
        Rights::BASE_REFUSED => {
            let lacking = engine.lacking_bases(principal, object).filter(|&(_, lacking)| lacking == Truth::Yes);
            lacking.flat_map(|(base, _)| grant_what_is_missing(Cell { object: base, ..cell })).collect()
        }
        _ if condition.truth(engine.held(principal, object)) == Truth::Maybe => Vec::new(),
        Rights::DEACTIVATED => manual(format!("Reactivate {name}"), format!("Deactivate {name}")),
        Rights::UNBOUND | Rights::READ_ONLY => {
            let place = engine.securable(top.unwrap_or(object));
            manual(format!("Bind {place} to this workspace"), format!("Put back the earlier binding of {place}"))
        }
        rights => {
            let denials = engine.holdings_for(object, rights).filter(|it| engine.acts_as(principal, it.holder));
            let lifted = denials.filter_map(|it| {
                let holder = &engine.snapshot[engine.principal(it.holder).name];
                Some(Change::Revoke(engine.privilege(holder, engine.privilege_of(it)?, it.object)))
            });
            lifted.collect()
        }
    }
}

/// Of the groups that are granted the privilege and can use it, the one that holds the least.
fn join_a_group(Cell { engine, principal, object, action }: Cell) -> Vec<Change> {
    let Some(way) = engine.settings.of(object).shape.ways(action, Route::Direct).first() else { return Vec::new() };
    let is_fit = |&group: &PrincipalId| {
        engine.principal(group).kind == PrincipalType::Group
            && engine.principal(group).members_known
            && !engine.has_namesake(group)
            && !engine.acts_as(principal, group)
            && engine.direct(group, object, action) == Some(Verdict::Allowed)
    };
    let is_person = matches!(engine.principal(principal).kind, PrincipalType::User | PrincipalType::ServicePrincipal);
    let grants = engine.holdings_for(object, way[0].rights).filter(|&it| is_person && !engine.is_ownership(it));
    let least = grants.map(|it| it.holder).filter(is_fit).min_by_key(|&group| breadth(engine, group));
    least.map(|group| Change::AddMember(engine.member(principal, group))).into_iter().collect()
}

fn breadth(engine: &Engine, group: PrincipalId) -> usize {
    let holdings = engine.graph.ancestry(group).order.into_iter().flat_map(|holder| engine.graph.holdings_of(holder));
    holdings.map(|holding| engine.snapshot.subtree(holding.object).len()).sum()
}
