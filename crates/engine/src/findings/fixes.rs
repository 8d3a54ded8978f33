//! The SQL that would settle a finding. Grantmap never runs it.

use foldhash::HashSet;
use grantmap_model::ObjectId;
use serde::{Deserialize, Serialize};

use super::{
    Rule,
    audit::{Cause, Fact},
    report::Telling,
    rules::{blocked, sensitive},
};
use crate::{
    Engine, PrincipalId,
    change::{Change, Script},
    directory::Realm,
    graph::{Holding, Relation},
    phrase::counted,
};

/// Past this many cases, a script is for the first ones, and its title says so.
const MOST_CASES: usize = 2000;

/// One way to settle a finding. Several are alternatives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub script: Script,
}

pub(super) fn of(telling: &Telling) -> Vec<Fix> {
    let Telling { engine, finding, .. } = *telling;
    let held: Vec<Holding> = telling.held().take(MOST_CASES).collect();
    let options = match (finding.rule, finding.cause) {
        (Rule::NonHuman | Rule::OutsideProvider, _) => Vec::new(),
        (Rule::BlockedGrant, _) => {
            let gates = held.iter().flat_map(|&holding| blocked::missing_gates(engine, holding));
            vec![
                ("If it should work", grants(engine, finding.principal, gates)),
                ("If it should not", removals(engine, &held)),
            ]
        }
        (Rule::SensitiveOpenToEveryone, _) => {
            vec![("Once those who need it have a grant", removals(engine, sensitive::opening(telling).as_slice()))]
        }
        (Rule::BrokenView, Cause::Source(source)) => {
            let needed =
                finding.principal.into_iter().flat_map(|owner| blocked::missing_to_read(engine, owner, source));
            vec![("Let the owner read the source", grants(engine, finding.principal, needed))]
        }
        (Rule::IndividualOwner, _) => vec![("Hand it to a group", removals(engine, &held))],
        (Rule::IndividualGrant | Rule::AllPrivileges, _) => {
            vec![("Once what is needed is granted", removals(engine, &held))]
        }
        _ => {
            let groups = finding.cases.iter().take(MOST_CASES).filter_map(|case| match case.fact {
                Fact::Member(group, _) => Some(Change::RemoveMember(engine.member(finding.principal?, group))),
                _ => None,
            });
            vec![("Take it away", groups.chain(removals(engine, &held)).collect())]
        }
    };
    let part = match finding.cases.len() {
        all if all > MOST_CASES => format!(" (the first {MOST_CASES} of {})", counted(all, "case")),
        _ => String::new(),
    };
    let options = options.into_iter().filter(|(_, changes)| !changes.is_empty());
    options.map(|(title, changes)| Fix { title: format!("{title}{part}"), script: Script::of(&changes) }).collect()
}

fn name(engine: &Engine, principal: PrincipalId) -> &str {
    &engine.snapshot[engine.principal(principal).name]
}

fn grants(
    engine: &Engine,
    to: Option<PrincipalId>,
    wanted: impl Iterator<Item = (&'static str, ObjectId)>,
) -> Vec<Change> {
    let mut seen = HashSet::default();
    let grant = |(privilege, object)| Some(Change::Grant(engine.privilege(name(engine, to?), privilege, object)));
    wanted.filter(|&wanted| seen.insert(wanted)).filter_map(grant).collect()
}

/// Takes these holdings away, and nothing else. They are one principal's, in tree order.
fn removals(engine: &Engine, held: &[Holding]) -> Vec<Change> {
    let mut changes = Vec::new();
    for together in held.chunk_by(|a, b| a.object == b.object) {
        let Holding { holder, object, .. } = together[0];
        let (owned, granted): (Vec<Holding>, Vec<Holding>) = together.iter().partition(|&&it| engine.is_ownership(it));
        let granted = granted.into_iter().filter(|holding| holding.edge.relation == Relation::Granted);
        let privileges: Vec<&str> = granted.filter_map(|holding| engine.privilege_of(holding)).collect();
        let mut bystanders = Vec::new();
        for privilege in &privileges {
            let mut taken = engine.privilege(name(engine, holder), privilege, object);
            changes.push(Change::Revoke(taken.clone()));
            // REVOKE ALL PRIVILEGES takes single grants with it, and in Hive any REVOKE lifts a denial.
            taken.recorded.retain(|other| !privileges.contains(&&**other));
            bystanders.extend(Change::Revoke(taken).undo());
        }
        changes.extend(bystanders);
        changes.extend((!owned.is_empty()).then(|| handover(engine, object)));
    }
    changes
}

/// To the nearest group that owns something above it.
fn handover(engine: &Engine, object: ObjectId) -> Change {
    let realm = Realm::of(engine.settings.of(object).shape.hive);
    let above = engine.snapshot.lineal(object).skip(1).filter(|&level| level != ObjectId::METASTORE);
    let mut owners =
        above.flat_map(|level| engine.owner_names(level)).filter_map(|name| engine.directory.grantee(name, realm));
    let is_fit = |&id: &PrincipalId| {
        engine.principal(id).kind == crate::PrincipalType::Group && !engine.principal(id).is_everyone
    };
    match owners.find(is_fit) {
        Some(group) => engine.set_owner(object, name(engine, group)),
        None => {
            let object = engine.securable(object);
            Change::Manual {
                step: format!("Choose a group to own {object}"),
                undo: format!("Give {object} back to its earlier owner"),
            }
        }
    }
}
