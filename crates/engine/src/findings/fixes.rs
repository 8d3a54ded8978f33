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
    graph::Holding,
    words::counted,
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
                ("If it should not", engine.removals(&held)),
            ]
        }
        (Rule::SensitiveOpenToEveryone, _) => {
            vec![("Once those who need it have a grant", engine.removals(sensitive::opening(telling).as_slice()))]
        }
        (Rule::BrokenView, Cause::Source(source)) => {
            let needed =
                finding.principal.into_iter().flat_map(|owner| blocked::missing_to_read(engine, owner, source));
            vec![("Let the owner read the source", grants(engine, finding.principal, needed))]
        }
        (Rule::IndividualOwner, _) => vec![("Hand it to a group", engine.removals(&held))],
        (Rule::IndividualGrant | Rule::AllPrivileges, _) => {
            vec![("Once what is needed is granted", engine.removals(&held))]
        }
        _ => {
            let groups = finding.cases.iter().take(MOST_CASES).filter_map(|case| match case.fact {
                Fact::Member(group, _) => Some(Change::RemoveMember(engine.member(finding.principal?, group))),
                _ => None,
            });
            vec![("Take it away", groups.chain(engine.removals(&held)).collect())]
        }
    };
    let part = match finding.cases.len() {
        all if all > MOST_CASES => format!(" (the first {MOST_CASES} of {})", counted(all, "case")),
        _ => String::new(),
    };
    let options = options.into_iter().filter(|(_, changes)| !changes.is_empty());
    options.map(|(title, changes)| Fix { title: format!("{title}{part}"), script: Script::of(&changes) }).collect()
}

fn grants(
    engine: &Engine,
    to: Option<PrincipalId>,
    wanted: impl Iterator<Item = (&'static str, ObjectId)>,
) -> Vec<Change> {
    let mut seen = HashSet::default();
    let grant =
        |(privilege, object)| Some(Change::Grant(engine.privilege(engine.recorded_name(to?), privilege, object)));
    wanted.filter(|&wanted| seen.insert(wanted)).filter_map(grant).collect()
}
