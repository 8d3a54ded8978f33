//! Ways to close an access. Each cuts the facts that meet one condition of every rule that works.

use grantmap_model::{ObjectId, ObjectKind, names};

use super::proposal::{Cell, Tactic};
use crate::{
    Action, Change, Phrase, PrincipalId, Route, Truth, Verdict,
    directory::Realm,
    graph::{Holding, Relation},
    rules::{Condition, Rights, Way, way_verdict},
    storage::Need,
};

pub(super) const TACTICS: &[Tactic] = &[
    |cell| cut_all(cell, |cell, way| take(cell, &way[0], true)),
    |cell| cut_all(cell, |cell, way| take(cell, &way[0], false)),
    |cell| cut_all(cell, |cell, way| take(cell, gate(way), false)),
    |cell| cut_all(cell, |cell, way| deny(cell, way).unwrap_or_else(|| take(cell, &way[0], true))),
];

fn gate(way: Way) -> &'static Condition {
    way.iter().find(|condition| condition.rights == Rights::USE_SCHEMA).unwrap_or(&way[0])
}

type Cut = fn(Cell, Way) -> Vec<Change>;

fn cut_all(cell: Cell, cut: Cut) -> Vec<Change> {
    let Cell { engine, principal, object, action } = cell;
    let mut changes: Vec<Change> = Route::ALL.iter().flat_map(|&route| cut_route(cell, route, cut)).collect();
    for (view, _) in engine.views_over(&[object]).into_iter().filter(|_| action == Action::Read) {
        changes.extend(cut_route(Cell { object: view, ..cell }, Route::Direct, cut));
    }
    // A way that is only suspected calls for the missing input, not for a change.
    for (opening, _) in engine.ways_for(principal, object, action).into_iter().filter(|(it, _)| it.doubt.is_none()) {
        let need = engine.storage.ways[opening.way].needs[0];
        changes.extend(cut_need(cell, need, cut, engine.state_opening(opening)));
    }
    let joins = engine.useful_joins(principal, object, action);
    for leap in engine.escalation.leaps.iter().filter(|leap| engine.meets(principal, leap.need, action) == Truth::Yes) {
        let gets_there =
            !engine.acts_as(principal, leap.target) && engine.outcome(leap.target, object, action).truth() != Truth::No;
        if gets_there || joins.iter().any(|(_, join)| join.target == leap.target) {
            changes.extend(cut_need(cell, leap.need, cut, engine.state_leap(principal, leap)));
        }
    }
    changes
}

fn cut_route(cell: Cell, route: Route, cut: Cut) -> Vec<Change> {
    let held = cell.engine.held(cell.principal, cell.object);
    let ways = cell.engine.settings.of(cell.object).shape.ways(cell.action, route).iter();
    ways.filter(|way| Verdict::truth(way_verdict(way, held)) != Truth::No).flat_map(|way| cut(cell, way)).collect()
}

/// `way_in` says what meeting the need opens.
fn cut_need(cell: Cell, need: Need, cut: Cut, way_in: Phrase) -> Vec<Change> {
    let changes = match need {
        Need::Access(object, action) => {
            cut_route(Cell { object, action: action.unwrap_or(cell.action), ..cell }, Route::Direct, cut)
        }
        Need::Acting(holder) => leave(cell, holder),
    };
    if changes.is_empty() {
        return vec![Change::Manual {
            step: format!("Close this way in: {way_in}"),
            undo: format!("Open again: {way_in}"),
        }];
    }
    changes
}

fn deny(Cell { engine, principal, object, .. }: Cell, way: Way) -> Option<Vec<Change>> {
    let privilege = way.iter().find_map(|condition| match condition.rights {
        Rights::DENIED_SELECT => Some("SELECT"),
        Rights::DENIED_MODIFY => Some("MODIFY"),
        _ => None,
    })?;
    let name = &engine.snapshot[engine.principal(principal).name];
    Some(vec![Change::Deny(engine.privilege(name, privilege, object))])
}

/// Takes away every fact that meets the condition: from its holder or, if `by_leaving`, from this principal alone.
fn take(cell: Cell, condition: &Condition, by_leaving: bool) -> Vec<Change> {
    let Cell { engine, principal, object, .. } = cell;
    let holdings = engine.holdings_for(object, condition.rights).filter(|it| engine.acts_as(principal, it.holder));
    let cut = |holding: Holding| {
        let (left, revoked) = (leave(cell, holding.holder), revoke(cell, holding));
        if !left.is_empty() && (by_leaving || !revoked.can_be_tried()) { left } else { vec![revoked] }
    };
    holdings.flat_map(cut).collect()
}

/// Leaves every group that leads to the holder, if all of them can be left.
fn leave(Cell { engine, principal, .. }: Cell, holder: PrincipalId) -> Vec<Change> {
    let first_steps = engine.graph.groups_of(principal).filter(|&(group, _)| engine.acts_as(group, holder));
    let changes = first_steps.filter(|_| principal != holder).map(|(group, edge)| {
        // Leaving `users` would be leaving the workspace.
        let is_recorded = engine.snapshot[engine.principal(group).name] != *names::WORKSPACE_USERS
            && edge.relation == Relation::MemberOf
            && !engine.snapshot.memberships[edge.fact as usize].indirect;
        (is_recorded && !engine.has_namesake(group) && !engine.has_namesake(principal))
            .then(|| Change::RemoveMember(engine.member(principal, group)))
    });
    changes.collect::<Option<_>>().unwrap_or_default()
}

fn revoke(cell: Cell, holding: Holding) -> Change {
    let engine = cell.engine;
    let holder = &engine.snapshot[engine.principal(holding.holder).name];
    let place = engine.securable(holding.object);
    let manual = |step: String, undo: String| Change::Manual { step, undo };
    match (holding.edge.relation, engine.privilege_of(holding)) {
        _ if engine.is_ownership(holding) => match heir(cell, holding.object) {
            Some(heir) => engine.set_owner(holding.object, heir),
            None => manual(
                format!("Give {place} an owner other than {holder}"),
                format!("Make {holder} the owner of {place}"),
            ),
        },
        (_, Some(privilege)) => Change::Revoke(engine.privilege(holder, privilege, holding.object)),
        (Relation::Unlocks, _) if engine.snapshot[ObjectId(holding.edge.fact)].kind == ObjectKind::Share => {
            Change::Revoke(engine.privilege(holder, "SELECT", ObjectId(holding.edge.fact)))
        }
        _ => {
            let fact = engine.state(holding).text;
            manual(format!("Take away: {fact}"), format!("Put back: {fact}"))
        }
    }
}

/// The nearest owner further up who is not the principal, nor one of its groups.
fn heir<'a>(Cell { engine, principal, .. }: Cell<'a>, object: ObjectId) -> Option<&'a str> {
    let realm = Realm::of(engine.snapshot.is_hive(object));
    let mut owners = engine.snapshot.lineal(object).skip(1).flat_map(|level| engine.owner_names(level));
    let is_fit = |owner| engine.principal(owner).active && engine.is_member(principal, owner) == Truth::No;
    owners.find(|&name| engine.directory.grantee(name, realm).is_some_and(is_fit)).map(|name| &engine.snapshot[name])
}
