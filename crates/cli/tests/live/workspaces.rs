use super::*;

const SHARED: &str = "people ana bob cy dee
    group everyone holds ana bob cy dee
    grant USE_CATALOG USE_SCHEMA SELECT on shop to everyone
    grant SELECT on shop.sales.orders to ana
    grant USE_CATALOG USE_SCHEMA on secret to everyone
    grant SELECT on secret.s.t to cy
    the isolation of secret is ISOLATED
    secret is bound to 2 read-write
    grant USAGE on hive_metastore.old to users
    grant SELECT on hive_metastore.old.orders to users";

fn workspace(id: u64, user: &str, admin: &str) -> StandIn {
    let sentences = format!("{SHARED}\nlocal group users holds {user} {admin}\nlocal group admins holds {admin}");
    serve(&sentences, Settings { workspace_id: id, ..Settings::default() })
}

#[test]
fn each_workspace_keeps_its_own_hive_and_the_metastore_is_read_once() {
    let (prod, dev) = (workspace(1, "ana", "bob"), workspace(2, "cy", "dee"));
    let answers = answers(
        Home::new(&[("prod", &prod), ("dev", &dev)])
            .collect("-p prod -p dev --no-warehouse --include identities,catalogs"),
    );
    // Only the second workspace can see into this catalog.
    assert_eq!(verdict(&answers, "cy read secret.s.t"), "allowed");
    let calls = [prod.take_calls(), dev.take_calls()].concat();
    assert_eq!(calls.iter().filter(|call| call.path.contains("permissions/table/shop.sales.orders")).count(), 1);

    let answers = super::answers(Home::new(&[("prod", &prod), ("dev", &dev)]).collect("-p prod -p dev"));
    let row = |action, workspace| {
        ["ana", "bob", "cy", "dee"]
            .map(|who| verdict(&answers, &format!("{who} {action} hive_metastore/{workspace}.old.orders")))
    };
    assert_eq!(row("read", "prod"), ["allowed", "allowed", "none", "none"]);
    assert_eq!(row("write", "prod"), ["none", "allowed", "none", "none"]);
    assert_eq!(row("read", "dev"), ["none", "none", "allowed", "allowed"]);
    assert_eq!(row("write", "dev"), ["none", "none", "none", "allowed"]);
}

#[test]
fn a_workspace_whose_groups_are_refused_borrows_none_from_another() {
    let (prod, dev) = (workspace(1, "ana", "bob"), workspace(2, "cy", "dee"));
    dev.change(|it| it.refused = vec!["scim/v2/Groups".to_owned(), "clusters/list".to_owned()]);
    let facts = Home::new(&[("prod", &prod), ("dev", &dev)]).collect("-p prod -p dev");
    assert!(!facts.is_complete(grantmap_model::ObjectId::METASTORE, grantmap_model::Topic::Clusters));
    let answers = answers(facts);
    assert_eq!(
        ["bob", "dee"].map(|who| verdict(&answers, &format!("{who} write hive_metastore/dev.old.orders"))),
        ["unknown"; 2]
    );
}

#[test]
fn a_catalog_that_no_workspace_can_see_into_is_not_taken_as_empty() {
    let prod = workspace(1, "ana", "bob");
    let facts = Home::of(&prod).collect("");
    let secret =
        facts.child(grantmap_model::ObjectId::METASTORE, grantmap_model::ObjectKind::Catalog, "secret").unwrap();
    assert!(
        !facts.is_complete(secret, grantmap_model::Topic::Schemas)
            && !facts.is_complete(secret, grantmap_model::Topic::Tables)
    );
}

#[test]
fn workspaces_of_different_metastores_are_not_merged() {
    let (prod, dev) = (workspace(1, "ana", "bob"), workspace(2, "cy", "dee"));
    dev.change(|it| it.metastore_id = "another".to_owned());
    let (status, said) = Home::new(&[("prod", &prod), ("dev", &dev)]).attempt("-p prod -p dev", &[]);
    assert!(status == 2 && said.contains("different metastores"), "{said}");
}
