//! Requests as the page sends them: JSON in, JSON out.

#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use std::assert_matches;

use grantmap_engine::{Action, AnswerRow, MatrixLayout, MatrixQuery, Progress};
use grantmap_import::Input;
use grantmap_session::*;

const ALL: Span = Span { first: 0, count: 500 };

fn demo() -> Session {
    Session::load(&Load { demo: true, ..Load::default() }, Vec::new()).unwrap().0
}

fn ask<R: Request>(session: &mut Session, request: &R) -> R::Reply {
    loop {
        let json = session.answer_json(R::NAME, &serde_json::to_string(request).unwrap()).unwrap();
        let reply = serde_json::from_str(&json).unwrap();
        if R::is_final(&reply) {
            return reply;
        }
    }
}

fn exported(session: &Session, export: &Export) -> Vec<u8> {
    let mut bytes = Vec::new();
    session.export_json(&serde_json::to_string(export).unwrap(), &mut bytes).unwrap();
    bytes
}

fn access(subject: Subject, text: &str, span: Span) -> Access {
    Access { subject, action: None, route: None, verdict: None, text: text.to_owned(), span }
}

#[test]
fn a_list_gives_the_same_rows_in_parts_filtered_and_exported() {
    let mut session = demo();
    for (subject, text) in
        [(Subject::Principal("ana@example.com".into()), "gold"), (Subject::Object("shop.silver".into()), "@")]
    {
        let whole = ask(&mut session, &access(subject.clone(), "", ALL));
        let part = ask(&mut session, &access(subject.clone(), "", Span { first: 2, count: 3 }));
        assert_eq!((part.total, part.first, &*part.items), (whole.items.len(), 2, &whole.items[2..5]));

        let request = access(subject, text, ALL);
        let mut fitting = whole.items;
        fitting.retain(|row| match &row.other {
            Other::Principal(principal) => principal.name.contains(text),
            Other::Object(object) => object.name.contains(text),
        });
        assert_eq!(ask(&mut session, &request).items, fitting);
        let csv = String::from_utf8(exported(&session, &Export::Access(request))).unwrap();
        assert_eq!(csv.lines().count(), fitting.len() + 1);
    }
}

#[test]
fn a_list_of_readers_has_the_reasons_that_its_export_has() {
    let mut session = demo();
    let request = access(Subject::Object("shop.silver.customers".into()), "", ALL);
    let listed = ask(&mut session, &request);
    let csv = exported(&session, &Export::Access(request));
    let exported: Vec<_> = csv::Reader::from_reader(&*csv).records().map(|row| row.unwrap()[6].to_owned()).collect();
    assert!(listed.total == exported.len() && listed.total > 20);
    assert!(listed.items.iter().zip(exported).all(|(row, via)| row.via == via));
}

#[test]
fn a_reply_is_never_longer_than_a_screen() {
    let mut session = demo();
    let page = ask(&mut session, &Columns { text: String::new(), span: Span { first: 0, count: usize::MAX } });
    assert!(page.total > 1000 && page.items.len() == 500);
    let beyond = ask(&mut session, &Columns { text: String::new(), span: Span { first: usize::MAX, count: 10 } });
    assert_eq!((beyond.total, beyond.items.len()), (page.total, 0));
}

#[test]
fn a_scrolled_window_finds_the_columns_of_its_catalog_and_schema() {
    let mut session = demo();
    let query =
        MatrixQuery { layout: MatrixLayout { depth: Some(2), ..MatrixLayout::default() }, ..MatrixQuery::default() };
    let mut window =
        |columns| match ask(&mut session, &MatrixWindow { query: query.clone(), rows: Span::default(), columns }) {
            Progress::Done(window) => window,
            Progress::Working(_) => unreachable!(),
        };
    let all = window(ALL).viewport.columns;
    for (first, column) in all.iter().enumerate() {
        let above = window(Span { first, count: 1 }).above;
        assert_eq!(above.len(), usize::from(column.depth));
        assert!(above.iter().all(|(object, index)| all[*index].object == *object));
    }
}

#[test]
fn a_roll_up_is_explained_by_the_answers_inside_it() {
    let mut session = demo();
    let explain = Explain { principal: "ana@example.com".into(), object: "shop.gold".into(), action: Action::Read };
    let inside = ask(&mut session, &explain).inside.unwrap();
    assert!(inside.total > 0 && inside.items.iter().all(|row| row.principal.name == explain.principal));
    let listed =
        Access { action: Some(Action::Read), ..access(Subject::Principal(explain.principal), "shop.gold.", ALL) };
    let as_listed = |AnswerRow { object, action, route, verdict, via, .. }| AccessRow {
        other: Other::Object(object),
        action,
        route,
        verdict,
        via,
    };
    assert_eq!(inside.items.into_iter().map(as_listed).collect::<Vec<_>>(), ask(&mut session, &listed).items);
}

#[test]
fn a_saved_snapshot_loads_with_the_same_counts() {
    let mut session = demo();
    let saved = Input::from_bytes("saved", exported(&session, &Export::Snapshot));
    let (mut reopened, loaded) = Session::load(&Load::default(), vec![saved]).unwrap();
    assert_eq!(loaded.name, grantmap_demo::CURRENT.name);
    assert_eq!(ask(&mut reopened, &Overview {}), ask(&mut session, &Overview {}));
}

#[test]
fn bad_requests_and_files_are_refused_by_name() {
    let mut session = demo();
    assert_matches!(session.answer_json("Nothing", "{}"), Err(Refusal::UnknownRequest(_)));
    assert_matches!(session.answer_json("Search", "{}"), Err(Refusal::Malformed(_)));
    assert_matches!(session.answer_json("AboutObject", r#"{"key":"a.b.c"}"#), Err(Refusal::Lookup(_)));
    let rejected = Session::load(&Load::default(), vec![Input::from_bytes("odd.csv", "wer,was\na,b\n")]).err().unwrap();
    assert_eq!(rejected.problems[0].file, "odd.csv");
    assert!(rejected.problems[0].table.is_some() && !rejected.recipes.is_empty());
}
