//! Checks that every way of asking gives the same answers, and that the reference evaluator does too.

use std::collections::BTreeSet;

use grantmap_engine::{
    Action, Answer, Cell, Engine, Filter, Matrix, MatrixFilter, MatrixLayout, MatrixQuery, PrincipalId, PrincipalType,
    Progress, Route, Verdict,
};
use grantmap_model::{AttributeKey, GroupScope, ObjectId, ObjectKind};
use grantmap_testkit::reference;

/// What differs, if anything does.
pub type Finding = Result<(), String>;

fn spelt(engine: &Engine, answer: &Answer) -> String {
    let (principal, object) = (engine.principal_name(answer.principal), engine.object_key(answer.object));
    format!("{principal} {} {object} by {}: {}", answer.action, answer.route, answer.verdict)
}

fn compare(engine: &Engine, export: &[Answer], way: &str, answers: impl IntoIterator<Item = Answer>) -> Finding {
    let mut answers: Vec<_> = answers.into_iter().collect();
    answers.sort();
    if answers == export {
        return Ok(());
    }
    let only = |these: &[Answer], those: &[Answer]| -> Vec<String> {
        these.iter().filter(|it| those.binary_search(it).is_err()).take(4).map(|it| spelt(engine, it)).collect()
    };
    Err(format!("only in the export: {:#?}\nonly in {way}: {:#?}", only(export, &answers), only(&answers, export)))
}

fn export(engine: &Engine, filter: &Filter) -> Vec<Answer> {
    let mut export: Vec<_> = engine.access(filter).collect();
    export.sort();
    export
}

pub fn queries_agree(engine: &Engine) -> Finding {
    let all = &Filter::default();
    let export = &export(engine, all);
    let objects = || engine.snapshot().object_ids();
    compare(engine, export, "who-can", engine.who_can(ObjectId::METASTORE, all))?;
    let one_by_one = objects().flat_map(|id| engine.who_can(id, all).filter(move |answer| answer.object == id));
    compare(engine, export, "who-can of one object", one_by_one)?;
    compare(engine, export, "what-can", engine.principal_ids().flat_map(|id| engine.what_can(id, all)))
}

pub fn all_ways_agree(engine: &Engine) -> Finding {
    queries_agree(engine)?;
    let objects = || engine.snapshot().object_ids();
    let cells = engine.principal_ids().flat_map(|principal| objects().map(move |object| (principal, object)));
    let cells =
        cells.flat_map(|(principal, object)| Action::ALL.iter().map(move |&action| (principal, object, action)));
    let explained = cells.flat_map(|(principal, object, action)| {
        let routes = engine.explain(principal, object, action).routes.into_iter();
        routes.filter_map(move |it| Some(Answer { principal, object, action, route: it.route, verdict: it.verdict? }))
    });
    compare(engine, &export(engine, &Filter::default()), "explain", explained)?;
    head_counts_agree(engine)?;
    Action::ALL.iter().try_for_each(|&action| the_matrix_agrees(engine, action))
}

fn head_counts_agree(engine: &Engine) -> Finding {
    let facts = engine.snapshot();
    let listed = facts.object_ids().filter(|&id| facts[id].kind.container() == ObjectKind::Schema);
    for (id, row) in listed.zip(engine.head_counts().sheet(engine).rows) {
        let count = |(action, verdict)| {
            let has_it =
                |&who: &PrincipalId| engine.is_individual(who) && engine.direct(who, id, action) == Some(verdict);
            engine.principal_ids().filter(has_it).count().to_string()
        };
        let main = if engine.supports(id, Action::Read) { Action::Read } else { Action::Execute };
        let allowed = [Action::Read, Action::Write, Action::Execute].map(|action| (action, Verdict::Allowed));
        let wanted = allowed.into_iter().chain([(main, Verdict::Unknown), (main, Verdict::Blocked)]);
        let expected: Vec<_> = [facts.full_name(id)].into_iter().chain(wanted.map(count)).collect();
        if row[..6] != expected[..] {
            return Err(format!("the head count is {row:?}, not {expected:?}"));
        }
    }
    Ok(())
}

/// Opens the whole tree and hides what is empty, so that a line hidden by mistake shows as lost answers.
fn the_matrix_agrees(engine: &Engine, action: Action) -> Finding {
    let facts = engine.snapshot();
    let layout = MatrixLayout { depth: Some(2), hide_empty_rows: true, hide_empty_columns: true, ..Default::default() };
    let query = MatrixQuery { filter: MatrixFilter { action, ..MatrixFilter::default() }, layout };
    let mut matrix = Matrix::default();
    let viewport = loop {
        if let Progress::Done(viewport) = matrix.viewport(engine, &query, 0..1000, 0..1000) {
            break viewport;
        }
    };
    let mut export = export(engine, &Filter { actions: vec![action], ..Filter::default() });
    // A container with something in it shows a roll-up of that, in place of its own answers.
    export.retain(|answer| facts.subtree(answer.object).len() == 1);
    compare(engine, &export, "the matrix's export", engine.matrix_answers(&query.filter))?;
    let mut shown = Vec::new();
    for row in &viewport.rows {
        for (cell, column) in row.cells.iter().zip(&viewport.columns) {
            let (principal, object) = (row.principal.id, column.object.id);
            let inside = |it: &&Answer| it.principal == principal && facts.subtree(object).contains(&it.object.0);
            let count = |verdict| {
                export.iter().filter(inside).filter(|it| it.route == Route::Direct && it.verdict == verdict).count()
                    as u32
            };
            match cell {
                Cell::Single(outcome) => {
                    shown.extend(outcome.routes().map(|(route, verdict)| Answer {
                        principal,
                        object,
                        action,
                        route,
                        verdict,
                    }));
                }
                Cell::RollUp(tally) => {
                    let expected = [Verdict::Allowed, Verdict::Blocked, Verdict::Unknown].map(count);
                    if [tally.allowed, tally.blocked, tally.unknown] != expected {
                        return Err(format!(
                            "{} {action} {}: {tally:?}, not {expected:?}",
                            row.principal.name, column.object.name
                        ));
                    }
                }
            }
        }
    }
    compare(engine, &export, "the matrix", shown)
}

pub fn the_reference_agrees(engine: &Engine) -> Finding {
    let facts = engine.snapshot();
    let twin = |id: PrincipalId| {
        let principal = engine.principal(id);
        reference::Principal {
            name: facts[principal.name].to_owned(),
            is_local: principal.scope == GroupScope::Workspace,
        }
    };
    let known: BTreeSet<_> = engine.principal_ids().map(twin).collect();
    if let Some(missing) = reference::principals(facts).difference(&known).next() {
        return Err(format!("the engine lacks {missing:?}"));
    }
    // A recipient is outside the account, so it has no direct access for the reference to find.
    let inside = engine.principal_ids().filter(|&id| engine.principal(id).kind != PrincipalType::Recipient);
    let expected = inside.flat_map(|principal| {
        reference::rows(facts, &twin(principal)).into_iter().map(move |(object, action, verdict)| {
            let (action, verdict) = (action.parse().unwrap(), verdict.parse().unwrap());
            Answer { principal, object, action, route: Route::Direct, verdict }
        })
    });
    let direct = Filter { routes: vec![Route::Direct], ..Filter::default() };
    // Reading a view with known sources also depends on those, which the reference leaves to the conformance cases,
    // as it does the permissions on clusters, secret scopes and jobs.
    let has_sources = |id: ObjectId| {
        !facts[id].details().links.is_empty() || !facts[id].attribute(AttributeKey::Definition).is_empty()
    };
    let is_compared = |answer: &Answer| {
        facts[answer.object].kind.is_securable()
            && !(answer.action == Action::Read && facts.is_view(answer.object) && has_sources(answer.object))
    };
    let export: Vec<_> = export(engine, &direct).into_iter().filter(is_compared).collect();
    compare(engine, &export, "the reference", expected.filter(is_compared))
}
