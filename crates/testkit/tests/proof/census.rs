//! With many principals, the matrix and the overview count object by object. They must still agree with the export.

use std::{cmp::Reverse, collections::BTreeSet};

use grantmap_engine::{
    Action, Answer, Engine, Matrix, MatrixFilter, MatrixLayout, MatrixQuery, MatrixSort, Progress, Route, Verdict,
    Viewport, WidestSearch,
};
use grantmap_model::ObjectId;

use crate::{
    agreement::Finding,
    laws::{engine, on_random_estates},
};

/// More than are counted one by one.
const BYSTANDERS: usize = 520;

fn crowded(sentences: &[String]) -> Engine {
    let people: String = (0..BYSTANDERS).map(|number| format!(" bystander{number}@example.com")).collect();
    engine(&[sentences, &[format!("people{people}")]].concat())
}

fn finished<T>(mut step: impl FnMut() -> Progress<T>) -> T {
    loop {
        if let Progress::Done(result) = step() {
            return result;
        }
    }
}

fn widest_first_without_empty_lines(engine: &Engine, filter: &MatrixFilter) -> Viewport {
    let sort = Some(MatrixSort::Reach);
    let layout =
        MatrixLayout { depth: Some(2), hide_empty_rows: true, hide_empty_columns: true, sort, toggled: vec![] };
    let (mut matrix, query) = (Matrix::default(), MatrixQuery { filter: filter.clone(), layout });
    finished(|| matrix.viewport(engine, &query, 0..1000, 0..1000))
}

fn the_layout_agrees(engine: &Engine, filter: &MatrixFilter) -> Finding {
    let answers: Vec<Answer> = engine.matrix_answers(filter).collect();
    let viewport = widest_first_without_empty_lines(engine, filter);
    let rows: Vec<_> = viewport.rows.iter().map(|row| row.principal.id).collect();
    let leaves = viewport.columns.iter().filter(|column| column.open.is_none());
    let columns: BTreeSet<_> = leaves.map(|column| column.object.id).collect();
    if let Some(&lost) = answers.iter().find(|it| !rows.contains(&it.principal) || !columns.contains(&it.object)) {
        return Err(format!("{filter:?} hides {:?}", engine.describe(lost)));
    }
    // The other routes may keep a line too many, and do not count for the order.
    if filter.routes != [Route::Direct] {
        return Ok(());
    }
    let mut expected: Vec<_> = answers.chunk_by(|a, b| a.principal == b.principal).collect();
    expected.sort_by_key(|own| Reverse(own.len()));
    let is_same =
        expected.iter().map(|own| own[0].principal).eq(rows) && columns == answers.iter().map(|it| it.object).collect();
    if is_same { Ok(()) } else { Err(format!("{filter:?} has other rows or columns than its export")) }
}

#[test]
fn sorting_and_hiding_agree_with_the_export() {
    let filters = [
        (Action::Read, vec![], vec![]),
        (Action::Read, vec![Route::Direct], vec![]),
        (Action::Read, vec![Route::Direct], vec![Verdict::Unknown]),
        (Action::Write, vec![Route::Direct], vec![Verdict::Blocked]),
        (Action::Write, vec![Route::Escalation], vec![]),
    ];
    let filters =
        filters.map(|(action, routes, verdicts)| MatrixFilter { action, routes, verdicts, ..Default::default() });
    on_random_estates(12, |sentences| {
        let engine = crowded(sentences);
        filters.iter().try_for_each(|filter| the_layout_agrees(&engine, filter))
    });
}

#[test]
fn the_widest_access_is_counted_as_the_export_has_it() {
    let filter = MatrixFilter { routes: vec![Route::Direct], verdicts: vec![Verdict::Allowed], ..Default::default() };
    on_random_estates(30, |sentences| {
        let engine = crowded(sentences);
        let mut search = WidestSearch::new(&engine, ObjectId::METASTORE);
        let widest = finished(|| search.step(&engine, usize::MAX));
        let answers: Vec<_> = engine.matrix_answers(&filter).filter(|it| engine.is_individual(it.principal)).collect();
        let count = |is_its: &dyn Fn(&&Answer) -> bool| answers.iter().filter(is_its).count() as u64;
        let of_principals = widest.principals.iter().map(|(who, found)| (*found, count(&|it| it.principal == who.id)));
        let of_objects = widest.objects.iter().map(|(what, found)| (*found, count(&|it| it.object == what.id)));
        for counts in [of_principals.collect::<Vec<_>>(), of_objects.collect()] {
            let total: u64 = counts.iter().map(|(found, _)| found).sum();
            if total != answers.len() as u64 || counts.iter().any(|(found, expected)| found != expected) {
                return Err(format!("counted, and in the export: {counts:?}"));
            }
        }
        Ok(())
    });
}
