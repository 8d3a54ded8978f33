use grantmap_model::{AttributeKey, Builder, GrantBasis, Identity, ObjectKind, Origin, Snapshot};

use crate::{add_columns, one_of_everything, source};

const ORDERS: [&str; 3] = ["shop", "gold", "orders"];

fn disputes(snapshot: &Snapshot) -> Vec<String> {
    let disagreements = snapshot.disagreements.iter();
    disagreements.map(|d| format!("{} {}: {} or {}", d.subject, d.field, d.values[0].0, d.values[1].0)).collect()
}

#[test]
fn spellings_of_one_grant_become_one_with_its_plainest_source() {
    let mut builder = Builder::default();
    let Origin(file, _) = source(&mut builder, "grants.csv");
    for row in 1..100 {
        let schema = builder.schema("Shop", "GOLD");
        builder.grant(schema, "Ana@Example.com", "use schema", GrantBasis::Inherited, Origin(file, row));
    }
    let schema = builder.schema("shop", "gold");
    builder.grant(schema, "ana@example.com", "USE_SCHEMA", GrantBasis::Stated, Origin(file, 100));
    let snapshot = builder.finish();
    let [grant] = snapshot.objects[2].grants[..] else { panic!("{:?}", snapshot.objects) };
    assert_eq!((&snapshot[grant.principal], &snapshot[grant.privilege]), ("ana@example.com", "USE_SCHEMA"));
    assert_eq!(snapshot.describe(grant.origin), "grants.csv, row 100");
}

#[test]
fn groups_that_differ_in_case_stay_apart() {
    let mut builder = Builder::default();
    assert_ne!(builder.principal("Admins"), builder.principal("admins"));
    assert_eq!(builder.principal("Account Users"), builder.principal("account users"));
}

#[test]
fn both_names_of_the_hive_catalog_are_one_catalog() {
    let mut builder = Builder::default();
    let table = builder.leaf(ObjectKind::Table, ["spark_catalog", "sales", "orders"]);
    assert_eq!(builder.leaf(ObjectKind::Table, ["hive_metastore", "sales", "orders"]), table);
    let mut reopened = Builder::from(builder.finish());
    reopened.schema("hive_metastore", "sales");
    assert_eq!(reopened.finish().objects.len(), 4);
}

#[test]
fn the_fullest_source_orders_columns_and_the_most_exact_type_wins() {
    let mut builder = Builder::default();
    let table = builder.leaf(ObjectKind::Table, ORDERS);
    let [short, full] = ["short.csv", "full.csv"].map(|name| source(&mut builder, name));
    add_columns(&mut builder, table, short, &[("Code", "varchar(4)"), ("extra", "int"), ("id", "date")]);
    add_columns(&mut builder, table, full, &[("id", "bigint"), ("code", "string"), ("a", "int"), ("b", "int")]);
    let snapshot = builder.finish();
    let columns = snapshot.objects[3].columns.iter();
    let columns: Vec<_> =
        columns.map(|column| format!("{} {}", &snapshot[column.name], &snapshot[column.data_type])).collect();
    assert_eq!(columns, ["id bigint", "Code varchar(4)", "a int", "b int", "extra int"]);
    assert_eq!(disputes(&snapshot), ["shop.gold.orders.id type: bigint or date"]);
}

#[test]
fn two_owners_are_a_dispute_but_two_layouts_of_a_query_are_not() {
    let mut builder = Builder::default();
    let table = builder.leaf(ObjectKind::Table, ORDERS);
    for (owner, query) in [("sales", "SELECT 1"), ("finance", "SELECT\n  1")] {
        let origin = source(&mut builder, "tables.csv");
        builder.attribute(table, AttributeKey::Owner, owner, origin);
        builder.attribute(table, AttributeKey::Definition, query, origin);
    }
    assert_eq!(disputes(&builder.finish()), ["shop.gold.orders owner: sales or finance"]);
}

#[test]
fn an_account_is_active_if_any_source_says_so() {
    for statuses in [[true, false], [false, true]] {
        let mut builder = Builder::default();
        for active in statuses {
            let (name, origin) = (builder.principal("ana@example.com"), source(&mut builder, "users.csv"));
            builder.identities().push(Identity { name, active: Some(active), origin, ..Identity::default() });
        }
        let snapshot = builder.finish();
        assert_eq!(snapshot.identities.iter().map(|identity| identity.active).collect::<Vec<_>>(), [Some(true)]);
        assert_eq!(disputes(&snapshot), ["ana@example.com status: active or deactivated"]);
    }
}

#[test]
fn absorbed_facts_keep_their_names_links_and_sources_and_come_once() {
    let mut builder = Builder::default();
    source(&mut builder, "earlier.csv");
    builder.leaf(ObjectKind::Table, ["archive", "old", "orders"]);
    builder.absorb(one_of_everything());
    builder.absorb(one_of_everything());
    let snapshot = builder.finish();
    let table = &snapshot[snapshot.find(ObjectKind::Table, ["shop", "silver", "customers"]).unwrap()];
    let ([grant], [link]) = (&table.grants[..], &table.details().links[..]) else { panic!("{table:?}") };
    assert_eq!((&snapshot[grant.principal], &*snapshot.describe(grant.origin)), ("analysts", "first.csv, row 2"));
    assert_eq!(snapshot.full_name(link.source), "hive_metastore.old.customers");
    assert_eq!((table.columns.len(), snapshot.identities.len(), snapshot.memberships.len()), (1, 2, 1));
    assert_eq!(disputes(&snapshot), ["shop.silver.customers owner: analysts or ana@example.com"]);
    assert_eq!(snapshot.name, "Made-up estate");
}
