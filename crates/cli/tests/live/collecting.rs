use grantmap_model::{AttributeKey, Extent, ObjectId, ObjectKind, Topic};
use grantmap_stand_in::SECRET;
use grantmap_testkit::estate::{Estate, Shape, Size};

use super::*;

const UNITY: &str = "--include identities,catalogs,governance,storage,lineage";

fn tiny(settings: Settings) -> StandIn {
    StandIn::start(imported(Estate { size: Size::Tiny, shape: Shape::Typical, views: true, seed: 7 }.files()), settings)
        .unwrap()
}

/// Columns, tags, masks, filters, policies, view text and last use, in Unity Catalog.
fn details(facts: &Snapshot, with_usage: bool) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for id in facts.object_ids().filter(|&id| !facts.is_hive(id)) {
        let (object, name) = (&facts[id], facts.full_name(id));
        let details = object.details();
        let columns = object.columns.iter().enumerate();
        all.extend(columns.map(|(at, it)| format!("{name} column {at} {} {}", &facts[it.name], &facts[it.data_type])));
        all.extend(
            details
                .tags
                .iter()
                .map(|it| format!("{name} tag {} {} {}", &facts[it.column], &facts[it.key], &facts[it.value])),
        );
        all.extend(
            details.guards.iter().map(|it| format!("{name} guard {} {}", &facts[it.column], &facts[it.function])),
        );
        all.extend(details.policies.iter().map(|it| format!("{name} policy {}", &facts[it.name])));
        all.extend(
            details
                .usage
                .iter()
                .filter(|_| with_usage)
                .map(|it| format!("{name} use {} {}", &facts[it.principal], &facts[it.day])),
        );
        all.extend(facts.is_view(id).then(|| format!("{name} as {}", facts.attribute(id, AttributeKey::Definition))));
    }
    all
}

#[test]
fn a_rough_workspace_gives_the_estates_answers_by_rest_and_by_warehouse() {
    let stand_in = tiny(Settings { is_rough: true, ..Settings::default() });
    let (home, truth) = (Home::of(&stand_in), stand_in.snapshot());
    for way in ["--no-warehouse", "--warehouse starter"] {
        let collected = home.collect(&format!("{UNITY} {way}"));
        assert_same(&details(&collected, false), &details(&truth, false));
        assert_same(&answers(collected), &answers(truth.clone()));
        let calls = stand_in.take_calls();
        assert_eq!(calls.iter().any(|call| call.path.contains("/permissions/table/")), way == "--no-warehouse");
        assert!(!calls.iter().any(|call| call.path.contains("samples") || call.body.contains("samples")));
    }
}

#[test]
fn the_demo_company_comes_back_whole_with_its_hive_and_no_secret() {
    let stand_in = StandIn::start(imported(grantmap_demo::files()), Settings::default()).unwrap();
    let (home, truth) = (Home::of(&stand_in), stand_in.snapshot());
    let collected =
        home.collect("--include identities,catalogs,governance,storage,lineage,secrets,compute,hive,table-details");
    assert_same(&details(&collected, true), &details(&truth, true));
    for kind in
        [ObjectKind::Cluster, ObjectKind::Warehouse, ObjectKind::Job, ObjectKind::Pipeline, ObjectKind::SecretScope]
    {
        let id = collected.object_ids().find(|&id| collected[id].kind == kind).unwrap();
        assert!(!collected[id].grants.is_empty() && collected.is_complete(id, Topic::Permissions), "{kind:?}");
    }
    assert!(collected.sources.iter().all(|source| source.notes.len() == 1), "{:#?}", collected.sources);
    assert_same(&answers(collected), &answers(truth.clone()));
    let text = fs::read_to_string(home.path("out.json")).unwrap();
    assert!(!text.contains(SECRET) && !text.contains(TOKEN));

    let by_rest = home.collect("--no-warehouse --include identities,catalogs,governance,table-details");
    assert_same(&details(&by_rest, false), &details(&truth, false));
}

#[test]
fn a_fact_names_its_call_and_the_call_its_caller() {
    let stand_in = serve(SHOP, Settings::default());
    let facts = Home::of(&stand_in).collect("");
    let source_of =
        |name| &facts.sources[facts[facts.find(ObjectKind::Table, name).unwrap()].grants[0].origin.0.0 as usize];
    assert_eq!(source_of(["shop", "sales", "orders"]).name, "local: system.information_schema.table_privileges");
    let source = source_of(["hive_metastore", "old", "orders"]);
    assert_eq!(source.name, "local: SHOW GRANTS ON TABLE {}.{}");
    let when = facts.taken_at.as_ref().unwrap();
    assert_eq!(
        source.notes,
        [format!("Collected by collector@example.com (metastore admin, workspace admin) at {when}.")]
    );
}

#[test]
fn what_is_refused_or_vanishes_is_unknown_and_the_rest_is_not() {
    let (refused, vanished) =
        (vec!["permissions/table/shop.sales.orders".to_owned()], vec!["table/shop.sales.gone".to_owned()]);
    let stand_in = serve(
        &format!("{SHOP}\ngrant SELECT on shop.sales.gone to bob"),
        Settings { refused, vanished, ..Settings::default() },
    );
    let facts = Home::of(&stand_in).collect("--no-warehouse");
    let orders = facts.find(ObjectKind::Table, ["shop", "sales", "orders"]).unwrap();
    assert_eq!(facts.covered(orders, Topic::TableGrants).unwrap().extent, Extent::Refused);
    let answers = answers(facts);
    let verdicts = ["shop.sales.orders", "shop.sales.gone", "shop.sales.returns", "hive_metastore"];
    assert_eq!(
        verdicts.map(|name| verdict(&answers, &format!("ana read {name}"))),
        ["unknown", "unknown", "none", "unknown"]
    );
}

#[test]
fn a_failed_or_truncated_statement_is_made_up_for_by_rest() {
    let stand_in = serve(SHOP, Settings::default());
    let (home, truth) = (Home::of(&stand_in), answers(stand_in.snapshot()));
    let faults: [fn(&mut Settings); 3] = [
        |it| it.refused = vec!["table_privileges".to_owned()],
        |it| (it.refused, it.truncated) = (Vec::new(), vec!["catalog_privileges".to_owned()]),
        |it| (it.truncated, it.gives_links) = (Vec::new(), false),
    ];
    for (fault, needs_rest) in faults.into_iter().zip([true, true, false]) {
        stand_in.change(fault);
        assert_same(&answers(home.collect("")), &truth);
        assert_eq!(stand_in.take_calls().iter().any(|call| call.path.contains("/permissions/table/")), needs_rest);
    }
}

#[test]
fn hive_grants_that_fail_or_come_short_are_unknown() {
    let failing = vec!["ON TABLE `old`.`orders`".to_owned()];
    for settings in [
        Settings { refused: failing.clone(), ..Settings::default() },
        Settings { truncated: failing, ..Settings::default() },
    ] {
        let answers = answers(Home::of(&serve(SHOP, settings)).collect(""));
        assert_eq!(verdict(&answers, "ana write hive_metastore.old.orders"), "unknown");
    }
}

#[test]
fn a_caller_without_rights_never_yields_a_false_no() {
    let sentences = format!(
        "{SHOP}\npeople cy@example.com\ncy@example.com owns mine\ngrant ALL_PRIVILEGES on mine to ana\ngrant SELECT on mine.s.t to ana"
    );
    let stand_in =
        serve(&sentences, Settings { is_admin: false, caller: "cy@example.com".to_owned(), ..Settings::default() });
    let home = Home::of(&stand_in);
    assert!(home.attempt("", &[]).1.contains("cy@example.com is not a metastore admin"));
    let collected = answers(home.collect(""));
    for answer in answers(stand_in.snapshot()).iter().filter(|it| it.starts_with("ana") || it.starts_with("bob")) {
        let question = answer.strip_suffix(" direct allowed");
        assert!(question.is_none_or(|it| ["allowed", "unknown"].contains(&&*verdict(&collected, it))), "{answer}");
    }
    assert_eq!(verdict(&collected, "ana read shop.sales.orders"), "unknown");
    assert_eq!(verdict(&collected, "ana read mine.s.t"), "allowed");
}

#[test]
fn an_account_admin_reads_groups_from_the_account() {
    let sentences = format!("{SHOP}\npeople cy@example.com\ncy@example.com is an account admin");
    let stand_in = serve(&sentences, Settings { caller: "cy@example.com".to_owned(), ..Settings::default() });
    assert_same(&answers(Home::of(&stand_in).collect("")), &answers(stand_in.snapshot()));
    let calls = stand_in.take_calls();
    let count = |part| calls.iter().filter(|call| call.path.contains(part)).count();
    assert_eq!([count("account/scim/v2/Groups/"), count("preview/scim/v2/Groups/")], [2, 1]);
}

#[test]
fn a_catalog_that_is_left_out_is_unknown_not_empty() {
    let stand_in = serve(&format!("{SHOP}\ngrant SELECT on lab.a.b to ana"), Settings::default());
    let home = Home::of(&stand_in);
    let answers = answers(home.collect("--catalog SHOP"));
    assert_eq!(["ana read shop.sales.orders", "ana read lab"].map(|it| verdict(&answers, it)), ["allowed", "unknown"]);
    assert!(!stand_in.take_calls().iter().any(|call| call.path.contains("lab") || call.body.contains("\"lab\"")));
    assert!(home.attempt("--catalog nowhere", &[]).1.contains("there is no catalog nowhere"));
}

#[test]
fn a_stopped_warehouse_is_started_only_on_request() {
    let stand_in = serve(SHOP, Settings { warehouse_is_running: false, ..Settings::default() });
    let home = Home::of(&stand_in);
    let ran_sql = || stand_in.take_calls().iter().any(|call| call.path.contains("/sql/statements"));
    assert!(home.collect("").is_complete(ObjectId::METASTORE, Topic::Catalogs));
    let (status, said) = home.attempt("--warehouse Starter", &[]);
    assert!(status == 2 && said.contains("is stopped"), "{said}");
    assert!(!ran_sql());
    home.collect("--start-warehouse");
    assert!(ran_sql());
}

#[test]
fn an_interrupted_run_keeps_the_old_snapshot_and_resumes() {
    let stand_in = tiny(Settings { token_life: Some(300), ..Settings::default() });
    let (home, options) = (Home::of(&stand_in), format!("{UNITY} --no-warehouse"));
    fs::write(home.path("out.json"), "the last good snapshot").unwrap();
    let (status, said) = home.attempt(&options, &[]);
    assert!(status == 2 && said.contains("resumes"), "{said}");
    assert_eq!(fs::read_to_string(home.path("out.json")).unwrap(), "the last good snapshot");
    // As if the process had been killed in the middle of a line.
    let journal = home.path("out.json.unfinished/replies");
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "half\t{\"a").unwrap();

    stand_in.change(|settings| settings.token_life = None);
    stand_in.take_calls();
    assert_same(&answers(home.collect(&options)), &answers(stand_in.snapshot()));
    let resumed = stand_in.take_calls().len();
    assert!(!home.path("out.json.unfinished").exists());
    home.collect(&options);
    assert!(resumed + 250 < stand_in.take_calls().len());
}
