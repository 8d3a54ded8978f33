//! The benchmarks' estates are what they claim to be.

use grantmap_engine::{Engine, Filter, Route, Verdict};
use grantmap_model::ObjectKind;
use grantmap_testkit::estate::{Estate, SHAPES, Shape, Size};

use crate::{agreement::queries_agree, imported};

const TINY: Estate = Estate { size: Size::Tiny, shape: Shape::Typical, views: false, seed: 1 };

#[test]
fn the_seed_decides_the_bytes() {
    assert!(TINY.files() == TINY.files());
    assert!(TINY.files() != Estate { seed: 2, ..TINY }.files());
}

#[test]
fn every_shape_imports_whole_and_leaves_nothing_unknown() {
    for &(name, shape) in SHAPES {
        let engine = Engine::new(imported(Estate { shape, views: true, ..TINY }.files()).unwrap());
        let snapshot = engine.snapshot();
        let tables = snapshot.objects.iter().filter(|object| object.kind == ObjectKind::Table).count();
        let views = snapshot.object_ids().filter(|&id| snapshot.is_view(id)).count();
        assert_eq!(tables, if shape == Shape::OneSchema { 1000 } else { 500 }, "{name}");
        // The first table of a catalog has nothing to select from.
        assert!((tables / 10 - 1..=tables / 10).contains(&views), "{name}: {views} views");
        assert!(snapshot.sources.iter().all(|source| source.rows_used > 0), "{name}");
        let unknown = Filter { routes: vec![Route::Direct], verdicts: vec![Verdict::Unknown], ..Filter::default() };
        assert_eq!(engine.access(&unknown).next().map(|answer| engine.describe(answer)), None, "{name}");
    }
}

#[test]
fn who_can_and_what_can_agree_on_a_generated_estate() {
    let engine = Engine::new(imported(Estate { views: true, ..TINY }.files()).unwrap());
    assert_eq!(queries_agree(&engine), Ok(()));
}
