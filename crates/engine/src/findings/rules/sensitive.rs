//! Sensitive data that everyone can read, that gets around its mask, or that the policy forbids raw.

use foldhash::{HashMap, HashSet};
use grantmap_model::{ObjectId, ObjectKind, Topic, names};

use crate::{
    Action, Basis, Engine, Evidence, Level, Phrase, PrincipalId, RawExposure, Route, Truth, Verdict,
    findings::{
        Rule, Scope, Severity,
        audit::{Audit, Case, Cause, Charge, Note},
        policy,
        report::Telling,
    },
    graph::Holding,
    rules::Rights,
    words::counted,
};

const MOST_TABLES: usize = 10;

/// Raw values in one column, before a rule has given them a severity.
struct Leak {
    table: ObjectId,
    reader: Option<PrincipalId>,
    is_certain: bool,
    note: Note,
}

pub(in crate::findings) fn find(audit: &mut Audit, scope: Scope) {
    let (engine, policy) = (audit.engine, audit.policy);
    // Each column reported so far, and whether it was excused. Another of the policy's rules may still object to that.
    let mut reported = HashMap::default();
    let mut report = |audit: &mut Audit, severity, Leak { table, reader, is_certain, note }| {
        let column = names::lower(note.column.as_deref().unwrap_or_default()).into_owned();
        let earlier = reported.get(&(table, column.clone()));
        if earlier.is_none_or(|&was_excused| was_excused && audit.excuses.running.is_some()) {
            let charge = Charge::new(Rule::RawSensitiveColumn, severity, reader).because(audit.note(note));
            reported.insert((table, column), audit.report(charge.certain(is_certain), Case::on(table)));
        }
    };
    for rule in &policy.no_raw {
        for object in policy::resolve(audit, &rule.name, &rule.objects, |name| engine.find_object(name)) {
            audit.excuses.running = None;
            check_inputs(audit, object);
            audit.excuses.running = Some(&rule.name);
            let found = leaks(engine, engine.raw_exposures(object), object, false);
            found.into_iter().for_each(|leak| report(audit, rule.severity, leak));
        }
    }
    audit.excuses.running = None;
    if scope == Scope::Everything {
        let found = leaks(engine, engine.exposures_around_masks().into_iter(), ObjectId::METASTORE, true);
        found.into_iter().for_each(|leak| report(audit, Severity::High, leak));
        open_to_everyone(audit);
        let inputs = [
            (Rule::SensitiveOpenToEveryone, Topic::Columns, "no list of columns was loaded"),
            (Rule::SensitiveOpenToEveryone, Topic::Tags, "no list of tags was loaded"),
            (Rule::RawSensitiveColumn, Topic::ColumnMasks, "no list of column masks was loaded"),
        ];
        for (rule, topic, reason) in inputs {
            let mut catalogs = engine.snapshot.children(ObjectId::METASTORE);
            if !catalogs.any(|id| engine.snapshot.covered(id, topic).is_some()) {
                audit.unchecked(rule, reason);
            }
        }
    }
}

fn check_inputs(audit: &mut Audit, object: ObjectId) {
    let (engine, snapshot) = (audit.engine, &audit.engine.snapshot);
    let name = snapshot.full_name(object);
    if !matches!(snapshot[object].kind, ObjectKind::Catalog | ObjectKind::Schema | ObjectKind::Table) {
        audit.remark(Rule::UnknownName, Severity::High, phrase![engine.named(object), " has no columns to check"]);
    } else if snapshot[object].kind != ObjectKind::Table && !snapshot.is_complete(object, Topic::Tables) {
        if engine.tables_in(object).next().is_none() {
            let message = phrase!["The tables of ", engine.named(object), " were not loaded, so it may hold raw data"];
            audit.remark(Rule::MissingInput, Severity::High, message);
        }
        audit.unchecked(Rule::RawSensitiveColumn, format!("no full list of the tables in {name} was loaded"));
    }
    if snapshot.covered(object, Topic::Tags).is_none() {
        audit.unchecked(Rule::RawSensitiveColumn, format!("no list of the tags in {name} was loaded"));
    }
}

/// By query and by the files, the certain ones first.
fn leaks(
    engine: &Engine,
    by_query: impl Iterator<Item = RawExposure>,
    scope: ObjectId,
    masked_only: bool,
) -> Vec<Leak> {
    let mut leaks: Vec<Leak> = by_query.filter_map(leak_by_query).collect();
    for table in engine.tables_in(scope) {
        for found in engine.exposures_by_files(table, masked_only) {
            let is_certain = found.certainty == Truth::Yes;
            let message = phrase![
                engine.principal_ref(found.reader),
                if is_certain { " can" } else { " may" },
                format!(" read raw values of {} ({}) in the files of ", found.column, found.sensitivity.why),
                engine.object_ref(table),
                ", where no mask applies"
            ];
            let ways = engine.ways_for(found.reader, table, Action::Read).into_iter();
            let evidence = ways.map(|(opening, _)| engine.state_opening(opening).into()).collect();
            let people = engine.storage_crowd(table, Action::Read).possible.len() as u32;
            let note = Note { message, evidence, column: Some(found.column), reach: Some([people, 1]) };
            leaks.push(Leak { table, reader: Some(found.reader), is_certain, note });
        }
    }
    leaks.sort_by_key(|leak| !leak.is_certain);
    leaks
}

fn leak_by_query(found: RawExposure) -> Option<Leak> {
    let RawExposure { column, certainty, readers, message, .. } = found;
    let is_certain = certainty == Truth::Yes;
    let verb = if is_certain { " gets raw values here" } else { " may get raw values here" };
    let evidence = readers.named.iter().map(|reader| phrase![reader.clone(), verb].into()).collect();
    let people = if is_certain { readers.sure } else { readers.possible } as u32;
    let note = Note { message, evidence, column: Some(column.column), reach: Some([people, 1]) };
    Some(Leak { table: column.table?.id, reader: readers.named.first().map(|reader| reader.id), is_certain, note })
}

/// The widest fact that lets a principal read a table.
fn opener(engine: &Engine, principal: PrincipalId, table: ObjectId) -> Option<Holding> {
    let rights = Rights::SELECT.or(Rights::MANAGE_LEAF).or(Rights::WORKSPACE_ADMIN);
    engine.holdings_for(table, rights).filter(|holding| engine.acts_as(principal, holding.holder)).last()
}

fn open_to_everyone(audit: &mut Audit) {
    let engine = audit.engine;
    let mut seen = HashSet::default();
    for all in audit.people.everyone.clone() {
        for (table, outcome) in engine.reach(all, Action::Read).objects() {
            let is_open = outcome.on(Route::Direct) == Some(Verdict::Allowed);
            if !is_open || engine.snapshot[table].kind != ObjectKind::Table || !seen.insert(table) {
                continue;
            }
            let columns =
                engine.unmasked_in(table).filter_map(|it| Some((it.level == Level::Unknown, it.sensitivity?.basis)));
            if let Some((is_unknown, basis)) = columns.min()
                && let Some(holding) = opener(engine, all, table)
            {
                let is_suspected = basis == Basis::Suspected;
                let severity = if is_suspected { Severity::High } else { Severity::Critical };
                let charge = Charge::new(Rule::SensitiveOpenToEveryone, severity, holding.holder).certain(!is_unknown);
                audit.report(charge.because(Cause::Open { level: holding.object, is_suspected }), Case::on(table));
            }
        }
    }
}

pub(in crate::findings) fn tell(telling: &Telling, is_suspected: bool) -> Phrase {
    let columns = if is_suspected { "columns suspected by their names" } else { "sensitive columns" };
    let doubt = if telling.finding.is_certain { "" } else { " that may not be masked" };
    phrase!["Everyone can read ", telling.places(), format!(", with {columns}{doubt}, through "), telling.who()]
}

/// The fact that opens them.
pub(in crate::findings) fn opening(telling: &Telling) -> Option<Holding> {
    opener(telling.engine, telling.finding.principal?, telling.finding.cases.first()?.object?)
}

pub(in crate::findings) fn evidence(telling: &Telling) -> Vec<Evidence> {
    let engine = telling.engine;
    let columns = |table: ObjectId| {
        let named = engine.unmasked_in(table).filter_map(|it| Some(format!("{} ({})", it.column, it.sensitivity?.why)));
        let named: Vec<_> = named.collect();
        phrase![engine.object_ref(table), format!(" has {}: {}", counted(named.len(), "such column"), named.join(", "))]
            .into()
    };
    let tables = telling.finding.cases.iter().filter_map(|case| case.object).take(MOST_TABLES);
    opening(telling).map(|holding| engine.state(holding)).into_iter().chain(tables.map(columns)).collect()
}
