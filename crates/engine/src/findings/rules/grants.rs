//! Grants that are too wide, and grants and ownership that name one person.

use grantmap_model::{GrantBasis, ObjectId, ObjectKind};

use crate::{
    Phrase, PrincipalType,
    findings::{
        Rule, Severity,
        audit::{Audit, Charge},
        report::Telling,
    },
    graph::{Holding, Relation},
    rules::Held,
};

pub(super) fn find(audit: &mut Audit) {
    let engine = audit.engine;
    for holding in engine.snapshot.object_ids().flat_map(|id| engine.graph.holdings_on(id)) {
        if let Some(charge) = judge(audit, holding) {
            audit.report(charge, holding);
        }
    }
}

fn judge(audit: &Audit, holding: Holding) -> Option<Charge> {
    let (engine, holder) = (audit.engine, holding.holder);
    let kind = engine.snapshot[holding.object].kind;
    let is_person = engine.principal(holder).kind == PrincipalType::User;
    let is_recorded = matches!(holding.edge.relation, Relation::Granted | Relation::Owns);
    if !is_recorded || !kind.is_securable() || !engine.principal(holder).active {
        return None;
    }
    let charge = |rule, severity| Some(Charge::new(rule, severity, holder));
    let breadth = || match (kind, audit.people.is_everyone(holder)) {
        (ObjectKind::Catalog | ObjectKind::Schema | ObjectKind::AnyFile, true) => Severity::Critical,
        (ObjectKind::AnyFile, _) | (_, true) => Severity::High,
        (ObjectKind::Table | ObjectKind::Volume | ObjectKind::Function, _) => Severity::Medium,
        _ if is_person => Severity::High,
        _ => Severity::Medium,
    };
    if kind == ObjectKind::AnyFile && holding.held != Held::NONE && !is_denial(engine.privilege_of(holding)) {
        return charge(Rule::AnyFile, breadth());
    }
    if engine.is_ownership(holding) {
        let is_leaf = kind.container() == ObjectKind::Schema;
        return charge(Rule::IndividualOwner, if is_leaf { Severity::Low } else { Severity::Medium })
            .filter(|_| is_person);
    }
    match engine.privilege_of(holding) {
        Some("ALL_PRIVILEGES") => charge(Rule::AllPrivileges, breadth()),
        Some("MANAGE") => charge(Rule::Manage, breadth()),
        privilege if is_person && !is_denial(privilege) => {
            let basis = engine.snapshot[holding.object].grants[holding.edge.fact as usize].basis;
            Some(charge(Rule::IndividualGrant, Severity::Low)?.certain(basis != GrantBasis::GroupLost))
        }
        _ => None,
    }
}

pub(super) fn is_denial(privilege: Option<&str>) -> bool {
    privilege.is_some_and(|name| name.starts_with("DENIED_"))
}

pub(in crate::findings) fn tell(telling: &Telling) -> Phrase {
    let (who, finding) = (telling.who(), telling.finding);
    match finding.rule {
        Rule::AnyFile => {
            phrase![who, " can reach the files behind Hive tables through ANY FILE, whatever their grants"]
        }
        Rule::AllPrivileges => phrase![who, " holds ALL PRIVILEGES on ", telling.places()],
        Rule::Manage => phrase![who, " holds MANAGE on ", telling.places(), ", and so can give anyone access"],
        Rule::IndividualOwner if finding.object == Some(ObjectId::METASTORE) && finding.cases.len() == 1 => {
            phrase![who, " alone is the metastore's admin"]
        }
        Rule::IndividualOwner => phrase![who, " personally owns ", telling.places()],
        _ if finding.is_certain => phrase![who, " personally holds ", telling.holdings()],
        _ => phrase![who, " holds ", telling.holdings(), ", and the export does not say whether through a group"],
    }
}
