//! Grants on tables that nobody has used through them for a while.

use foldhash::HashSet;
use grantmap_model::{Extent, ObjectId, ObjectKind, Topic, Usage};
use jiff::ToSpan;

use crate::{
    Engine, Phrase, PrincipalId, Truth,
    directory::Realm,
    findings::{
        Date, Rule, Severity,
        audit::{Audit, Case, Charge, Fact},
        report::Telling,
    },
    graph::Relation,
    rules::Rights,
};

/// The days that recorded use speaks for.
pub(in crate::findings) struct Period {
    /// Use before this day is too old to count. It is text, as the snapshot's days are.
    pub since: String,
    /// Whether the records reach back that far. If not, silence proves nothing.
    pub is_covered: bool,
}

impl Period {
    /// It ends with the last recorded day, so that an old export does not make everything look unused.
    pub fn of(engine: &Engine, days: u16, today: Date) -> Option<Self> {
        let used = || engine.snapshot.objects.iter().flat_map(|object| &object.details().usage);
        let days_used = || used().map(|usage| &engine.snapshot[usage.day]);
        let end = days_used().max()?.parse().map_or(today, |last: Date| last.min(today));
        let since = end.saturating_sub(i32::from(days).days()).to_string();
        Some(Self { is_covered: days_used().any(|day| day <= &*since), since })
    }
}

pub(crate) fn user(engine: &Engine, usage: &Usage) -> Option<PrincipalId> {
    engine.directory.lookup(&engine.snapshot, &engine.snapshot[usage.principal], Realm::Account)
}

pub(super) fn find(audit: &mut Audit) {
    let (engine, snapshot) = (audit.engine, &audit.engine.snapshot);
    let Some(period) = Period::of(engine, audit.policy.unused_days(), audit.today) else {
        if audit.policy.unused_after_days.is_some() {
            let message = "The policy sets unused_after_days, but no record of use was loaded";
            audit.remark(Rule::MissingInput, Severity::High, message.into());
        }
        return audit.unchecked(Rule::UnusedAccess, "no record of use was loaded");
    };
    if !period.is_covered {
        audit.unchecked(Rule::UnusedAccess, format!("the records of use do not reach back to {}", period.since));
    }
    let is_grant = |case: &Case| if let Fact::Held(edge) = case.fact { Some((case.object?, edge.fact)) } else { None };
    let blocked: HashSet<_> = audit.cases_of(Rule::BlockedGrant).filter_map(is_grant).collect();
    // The last object on or in which each principal, or a member of it, was seen at work.
    let mut busy_in = vec![ObjectId::METASTORE; engine.principals().len()];
    for object in snapshot.object_ids() {
        let has_tables = matches!(snapshot[object].kind, ObjectKind::Catalog | ObjectKind::Schema | ObjectKind::Table);
        let Some(claim) = snapshot.covered(object, Topic::Usage).filter(|_| has_tables) else { continue };
        let uses = snapshot.subtree(object).flat_map(|id| &snapshot[ObjectId(id)].details().usage);
        for user in uses.filter(|usage| snapshot[usage.day] >= *period.since).filter_map(|usage| user(engine, usage)) {
            audit.people.ancestry(user).iter().for_each(|holder| busy_in[holder.index()] = object);
        }
        for holding in engine.graph.holdings_on(object) {
            let holder = holding.holder;
            if holding.edge.relation == Relation::Granted
                && holding.held.any(Rights::SELECT.or(Rights::MODIFY)) == Truth::Yes
                && busy_in[holder.index()] != object
                && !blocked.contains(&(object, holding.edge.fact))
                && !audit.people.is_defunct(holder)
            {
                let is_certain =
                    period.is_covered && claim.extent == Extent::Complete && engine.graph.opened_by(holder).is_none();
                audit.report(Charge::new(Rule::UnusedAccess, Severity::Low, holder).certain(is_certain), holding);
            }
        }
    }
}

pub(in crate::findings) fn tell(telling: &Telling) -> Phrase {
    let days = telling.findings.policy.unused_days();
    let doubt = if telling.finding.is_certain { "" } else { ", though the records or member lists are incomplete" };
    phrase![
        telling.who(),
        " holds ",
        telling.holdings(),
        format!(", with no use in the last {days} days on record{doubt}")
    ]
}
