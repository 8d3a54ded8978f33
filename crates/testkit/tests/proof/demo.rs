//! The demo shows what it was made to show.

use std::collections::BTreeSet;

use grantmap_engine::{Action, Engine, Filter, PrincipalType, Route, Verdict};
use grantmap_import::NOT_USED;
use grantmap_model::ObjectKind;

use crate::imported;

fn demo() -> Engine {
    Engine::new(imported(grantmap_demo::files()).unwrap())
}

#[test]
fn every_file_is_understood_and_none_contradicts_another() {
    let engine = demo();
    let snapshot = engine.snapshot();
    for source in &snapshot.sources {
        assert!(source.recipe != NOT_USED && source.skipped.is_empty(), "{source:?}");
    }
    assert_eq!(snapshot.disagreements, []);
    assert_eq!(engine.principals().iter().filter(|principal| principal.kind == PrincipalType::User).count(), 200);
    let tables: Vec<_> = snapshot.objects.iter().filter(|object| object.kind == ObjectKind::Table).collect();
    assert!((250..350).contains(&tables.len()), "{} tables", tables.len());
    assert!(tables.iter().all(|table| !table.columns.is_empty()), "a grant names a table that is not listed");
    let unresolved = engine.principal_ids().filter(|&id| engine.principal(id).kind == PrincipalType::Unresolved);
    let unresolved: Vec<_> = unresolved.map(|id| engine.principal_name(id)).collect();
    assert_eq!(unresolved, ["freight-consultants", "jonas.berg@example.com"]);
}

#[test]
fn its_problems_are_there_to_be_found() {
    let engine = demo();
    let cells = [
        ("ana", "shop.gold.sales_daily", Some(Verdict::Allowed)),
        ("ana", "shop.silver.customers", None),
        ("ana", "marketing.audiences.newsletter_subscribers", Some(Verdict::Allowed)),
        ("ana", "hive_metastore.old_shop.customers", Some(Verdict::Blocked)),
        ("ana", "hive_metastore.old_shop.customers_backup", Some(Verdict::Allowed)),
        ("owen.hughes", "shop.silver.customers", Some(Verdict::Blocked)),
        ("tom.becker", "people.payroll.payslips", Some(Verdict::Blocked)),
        ("victor.moreau", "shop.silver.customers", Some(Verdict::Allowed)),
    ];
    for (person, table, verdict) in cells {
        let principal = engine.find_principal(&format!("{person}@example.com")).unwrap();
        assert_eq!(
            engine.direct(principal, engine.find_object(table).unwrap(), Action::Read),
            verdict,
            "{person} {table}"
        );
    }
}

#[test]
fn only_one_table_has_unknown_readers() {
    let engine = demo();
    let unknown = Filter { routes: vec![Route::Direct], verdicts: vec![Verdict::Unknown], ..Filter::default() };
    let unknown =
        engine.access(&unknown).filter(|answer| engine.principal(answer.principal).kind == PrincipalType::User);
    let objects: BTreeSet<_> = unknown.map(|answer| engine.snapshot().full_name(answer.object)).collect();
    assert_eq!(Vec::from_iter(objects), ["logistics.partners.carrier_rates"]);
}
