use grantmap_model::{Builder, Extent, ObjectId, ObjectKind, Topic, names};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::source;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn look_ups_agree_with_a_scan(
        leaves in prop::collection::vec(
            (select(&[ObjectKind::Table, ObjectKind::Volume, ObjectKind::Function]), prop::array::uniform3(select(&["a", "B", "b", "ab", "ż"]))),
            0..30,
        )
    ) {
        let mut builder = Builder::default();
        builder.object(ObjectId::METASTORE, ObjectKind::Share, "a");
        for &(kind, name) in &leaves {
            builder.leaf(kind, name);
        }
        let snapshot = builder.finish();
        for &(kind, name) in &leaves {
            let found = snapshot.find(kind, name).map(|id| (snapshot[id].kind, snapshot.full_name(id)));
            prop_assert_eq!(found, Some((kind, name.join(".").to_lowercase())));
            prop_assert_eq!(snapshot.find(kind, [name[0], name[1], "absent"]), None);
        }
        for id in snapshot.object_ids() {
            let inside = snapshot.object_ids().filter(|&other| snapshot.lineal(other).any(|above| above == id));
            prop_assert!(snapshot.subtree(id).map(ObjectId).eq(inside));
            let children = snapshot.object_ids().skip(1).filter(|&other| snapshot[other].parent == id);
            prop_assert!(snapshot.children(id).eq(children));
        }
    }

    #[test]
    fn quoted_names_split_back(parts in prop::collection::vec("[a.` ż]{1,5}", 1..4)) {
        let quoted: Vec<_> = parts.iter().map(|part| names::quote(part)).collect();
        prop_assert_eq!(names::split(&quoted.join(".")), parts);
    }
}

#[test]
fn the_nearest_claim_counts_and_the_metastores_stops_at_hive() {
    let mut builder = Builder::default();
    let origin = source(&mut builder, "grants.csv");
    let tables = [["shop", "open", "t"], ["shop", "closed", "t"], ["hive_metastore", "old", "t"]];
    for table in tables {
        builder.leaf(ObjectKind::Table, table);
    }
    let closed = builder.schema("shop", "closed");
    builder.cover(ObjectId::METASTORE, Topic::TableGrants, Extent::Partial, origin);
    builder.cover(ObjectId::METASTORE, Topic::TableGrants, Extent::Complete, origin);
    builder.cover(closed, Topic::TableGrants, Extent::Refused, origin);
    let snapshot = builder.finish();
    let claim = |name| snapshot.covered(snapshot.find(ObjectKind::Table, name).unwrap(), Topic::TableGrants);
    let extents = tables.map(|name| claim(name).map(|claim| claim.extent));
    assert_eq!(extents, [Some(Extent::Complete), Some(Extent::Refused), None]);
}

#[test]
fn a_full_name_leaves_out_the_parts_that_no_source_names() {
    let mut builder = Builder::default();
    builder.leaf(ObjectKind::Table, ["", "sales", "orders"]);
    let snapshot = builder.finish();
    let names: Vec<_> = snapshot.object_ids().map(|id| snapshot.full_name(id)).collect();
    assert_eq!(names, ["metastore", "(unnamed catalog)", "sales", "sales.orders"]);
}
