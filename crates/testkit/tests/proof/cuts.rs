//! A cut gives the whole estate's answers about its scope, and says nothing about anything else.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use grantmap_engine::{
    Cut, Diff, Engine, Filter, Level, Route, ShiftFilter,
    findings::{Policy, Rule, Scope},
};
use grantmap_model::{AttributeKey, ObjectId, ObjectKind};
use grantmap_testkit::facts::{self, random};

use crate::{Answers, answers, conformance, imported, saved};

/// Every way in which one object bears on another.
const TIES: &[&str] = &[
    "the location of shop.sales.orders is s3://lake/raw/orders\nthe type of shop.sales.orders is EXTERNAL",
    "the location of lab.trials.runs is s3://lake/raw/orders/trialfiles",
    "the location of hive_metastore.old.orders is dbfs:/mnt/doorway/orders",
    "the location of hive_metastore.old.events is s3://lake/raw",
    "the location of hive_metastore.old.logs is dbfs:/logs\ngrant SELECT on hive_metastore.old.logs to bob",
    "the location of lake is s3://lake/raw",
    "mount doorway\nthe display_name of doorway is /mnt/doorway\nthe location of doorway is s3://lake/raw",
    "mount attic\nthe display_name of attic is /mnt/attic\nthe location of attic is s3://elsewhere/attic",
    "clusters of metastore are complete\nmounts of metastore are complete\npermissions of metastore are complete",
    "cluster isolating\nthe type of isolating is STANDARD\ngrant CAN_ATTACH_TO on isolating to red",
    "cluster lawless\nthe type of lawless is NONE\ngrant CAN_ATTACH_TO on lawless to green",
    "cluster lending\nthe type of lending is NONE\nthe credential of lending is scope:vault\ngrant CAN_RESTART on lending to bob",
    "secret_scope vault\nthe credential of vault is arn:aws:iam::1:role/porter\ngrant READ on vault to blue",
    "secret_scope locker\nthe credential of locker is none\ngrant READ on locker to ana",
    "cloud_identity arn:aws:iam::1:role/porter\ncloud_roles of arn:aws:iam::1:role/porter are complete",
    "cluster_policy unrestricted\ngrant CAN_USE on unrestricted to eve",
    "job nightly\nthe run_as of nightly is ana\ngrant CAN_MANAGE on nightly to bob",
    "share outlet\noutlet includes shop.sales.orders\noutlet includes lab.trials\ngrant SELECT on outlet to acme",
    "ana is group_manager of red",
    "red is service_principal_user of 0a1b2c3d-0000-4000-8000-00000000000f",
    "view lab.trials.joined\nthe definition of lab.trials.joined is `SELECT orders.* FROM shop.sales.orders JOIN runs`\n\
     grant SELECT on lab.trials.joined to green\nred owns lab.trials.joined",
    "the definition of shop.tools.convert is `(SELECT max(x) FROM sales.returns)`",
    "view shop.bare.calling\nthe definition of shop.bare.calling is `SELECT tools.convert(1)`\ngrant SELECT on shop.bare.calling to blue",
    "view hive_metastore.bare.stacked\nthe definition of hive_metastore.bare.stacked is `SELECT * FROM old.recent`\n\
     grant OWN on hive_metastore.bare.stacked to red",
];

fn estate(seed: u64) -> Engine {
    let mut rng = Rng::with_seed(seed);
    let ties = TIES.iter().filter(|_| rng.bool()).map(|&it| it.to_owned());
    let sentences: Vec<String> = random::sentences(seed).into_iter().chain(ties).collect();
    Engine::new(facts::snapshot(&sentences.join("\n")).unwrap())
}

fn any_scope(engine: &Engine, rng: &mut Rng) -> Vec<ObjectId> {
    (0..rng.u32(1..3)).map(|_| ObjectId(rng.u32(1..engine.snapshot().objects.len() as u32))).collect()
}

/// The scope, what is in it, and what holds it.
fn shown(engine: &Engine, scope: &[ObjectId]) -> BTreeSet<ObjectId> {
    let snapshot = engine.snapshot();
    scope.iter().flat_map(|&root| snapshot.subtree(root).map(ObjectId).chain(snapshot.lineal(root))).collect()
}

/// As it would come out of a pack.
fn reopened(snapshot: &grantmap_model::Snapshot) -> Engine {
    Engine::new(imported([("cut.json", saved(snapshot))]).unwrap())
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|char: char| !char.is_alphanumeric() && !"_-".contains(char)).map(str::to_lowercase)
}

/// Every text in a snapshot, whatever field holds it, apart from what its sources were taken for.
fn texts(engine: &Engine) -> String {
    let snapshot = engine.snapshot();
    let sources = snapshot.sources.iter().map(|it| it.name.clone());
    let disagreements = snapshot.disagreements.iter().map(|it| format!("{} {:?}", it.subject, it.values));
    let strings = snapshot.strings.iter().map(|(_, text)| text.to_owned()).filter(|it| !it.starts_with("It stands in"));
    strings.chain(sources).chain(disagreements).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_cut(engine: &Engine, all: &Answers, scope: &[ObjectId], context: &str) -> Engine {
    let (snapshot, shown) = (engine.snapshot(), shown(engine, scope));
    let context = format!("{context}, cut to {:?}", scope.iter().map(|&id| engine.object_key(id)).collect::<Vec<_>>());
    let cut = reopened(&Cut::new(engine, None, scope).snapshot());
    let keys: BTreeSet<String> = shown.iter().map(|&id| engine.object_key(id)).collect();
    let named = cut.snapshot().object_ids().filter(|&id| !cut.is_stand_in(id)).map(|id| cut.object_key(id));
    assert_eq!(named.collect::<BTreeSet<_>>(), keys, "{context}");

    let ours = answers(&cut);
    let cells = all.keys().chain(ours.keys()).filter(|cell| keys.contains(&cell.1));
    let wrong: Vec<_> = cells.map(|it| (it, all.get(it), ours.get(it))).filter(|it| it.1 != it.2).take(4).collect();
    assert!(wrong.is_empty(), "(cell, whole, cut): {wrong:?}\n{context}");

    // What the scope says of itself may happen to be another object's name.
    let mut own = String::from("hive_metastore unrestricted users tables");
    for &id in &shown {
        let facts = snapshot[id]
            .attributes
            .iter()
            .filter(|it| !matches!(it.key, AttributeKey::Definition | AttributeKey::LoadedBy));
        let columns = snapshot[id].columns.iter().flat_map(|it| [it.name, it.comment, it.data_type]);
        let details = snapshot[id].details();
        let marks =
            details.tags.iter().flat_map(|it| [it.key, it.value]).chain(details.policies.iter().map(|it| it.name));
        let all = facts.map(|it| it.value).chain(columns).chain(marks).chain([snapshot[id].name]);
        all.for_each(|text| own.extend([" ", &snapshot[text]]));
    }
    engine.principals().iter().for_each(|it| own.extend([" ", &snapshot[it.name], " ", &snapshot[it.display_name]]));
    snapshot.sources.iter().for_each(|it| own.extend([" ", &it.recipe]));
    let (own, texts): (BTreeSet<String>, _) = (words(&own).collect(), texts(&cut));
    let said: BTreeSet<String> = words(&texts).collect();
    let is_behind_a_mount = shown.iter().any(|&id| snapshot.attribute(id, AttributeKey::Location).contains("/mnt/"));
    for id in snapshot.object_ids().filter(|id| !shown.contains(id) && !snapshot[snapshot[*id].name].is_empty()) {
        let name = &snapshot[snapshot[id].name];
        let is_in_an_address = is_behind_a_mount && texts.lines().any(|it| it.contains("://") && it.contains(name));
        assert!(!said.contains(name) || own.contains(name) || is_in_an_address, "{name} is told\n{context}");
        let has_full_name =
            snapshot[id].parent != ObjectId::METASTORE && !keys.iter().any(|key| key.contains(&snapshot.full_name(id)));
        assert!(!has_full_name || !texts.contains(&snapshot.full_name(id)), "{name} is told in full\n{context}");
        let query = snapshot.attribute(id, AttributeKey::Definition);
        assert!(
            query.is_empty() || snapshot[id].kind == ObjectKind::Function || !texts.contains(query),
            "{query}\n{context}"
        );
    }
    cut
}

#[test]
fn random_estates_answer_as_before_and_tell_nothing_else() {
    let mut routes_through_stand_ins = BTreeSet::new();
    for seed in 0..150 {
        let (engine, mut rng) = (estate(seed), Rng::with_seed(seed));
        let all = answers(&engine);
        for _ in 0..3 {
            let cut = assert_cut(&engine, &all, &any_scope(&engine, &mut rng), &format!("seed {seed}"));
            let filter = Filter::default();
            let inside = cut.access(&filter).filter(|it| it.route != Route::Direct && !cut.is_stand_in(it.object));
            routes_through_stand_ins.extend(inside.filter(|&it| cut.via(it).contains("outside_")).map(|it| it.route));
        }
    }
    assert_eq!(routes_through_stand_ins, [Route::View, Route::Storage, Route::Share, Route::Escalation].into());
}

#[test]
fn every_table_of_every_conformance_case_answers_as_before() {
    for (says, engine) in conformance::estates() {
        let (all, snapshot) = (answers(&engine), engine.snapshot());
        for table in snapshot.object_ids().filter(|&id| snapshot[id].kind == ObjectKind::Table) {
            assert_cut(&engine, &all, &[table], &says);
        }
    }
}

fn demo() -> Engine {
    Engine::new(imported(grantmap_demo::files()).unwrap())
}

#[test]
fn the_demo_answers_as_before_and_tells_nothing_else() {
    let engine = demo();
    let all = answers(&engine);
    for name in
        ["shop.gold", "shop.silver.customers", "people", "hive_metastore", "finance.ledger", "logistics", "marketing"]
    {
        let scope = [engine.find_object(name).unwrap()];
        let (texts, shown) = (texts(&assert_cut(&engine, &all, &scope, "the demo")), shown(&engine, &scope));
        let comments = |id: ObjectId| {
            let object = &engine.snapshot()[id];
            object.columns.iter().map(|it| it.comment).chain([object.attribute(AttributeKey::Comment)])
        };
        let own: BTreeSet<_> = shown.iter().flat_map(|&id| comments(id)).collect();
        for comment in engine.snapshot().object_ids().flat_map(comments).filter(|it| !own.contains(it)) {
            assert!(
                texts.lines().all(|text| *text != engine.snapshot()[comment]),
                "{name}: {}",
                &engine.snapshot()[comment]
            );
        }
    }
}

#[test]
fn a_mask_outside_the_scope_still_masks() {
    let engine = demo();
    let levels = |engine: &Engine, table: &str| -> BTreeMap<String, (Level, bool)> {
        let marks = engine.column_marks(engine.find_object(table).unwrap()).into_iter();
        marks.map(|mark| (mark.name, (mark.level, mark.sensitivity.is_some()))).collect()
    };
    for table in ["shop.gold.customer_contacts", "shop.silver.customers", "marketing.audiences.win_back"] {
        let cut = reopened(&Cut::new(&engine, None, &[engine.find_object(table).unwrap()]).snapshot());
        assert_eq!(levels(&cut, table), levels(&engine, table), "{table}");
        assert!(!texts(&cut).contains("mask_email") && !texts(&cut).contains("Stars out"), "{table}");
    }
}

#[test]
fn the_scope_has_the_same_findings_as_in_the_whole_estate() {
    let cases = |engine: &Engine, scope: &str| -> BTreeSet<_> {
        let inside = engine.snapshot().subtree(engine.find_object(scope).unwrap());
        let findings = engine.findings(&Policy::default(), Scope::Everything, "2027-01-04".parse().unwrap());
        let all = findings
            .ranked
            .iter()
            .flat_map(|it| it.cases().map(move |(who, what)| (it.rule, it.is_certain, who, what)));
        let named = |(rule, is_certain, who, what): (_, _, Option<_>, Option<ObjectId>)| {
            let key = engine.object_key(what.filter(|id| inside.contains(&id.0))?);
            Some((rule, is_certain, who.map(|id| engine.principal_name(id).into_owned()), key))
        };
        all.filter_map(named).collect()
    };
    let engine = demo();
    for name in ["shop.gold", "shop.silver", "marketing", "science", "people", "finance", "hive_metastore"] {
        let cut = reopened(&Cut::new(&engine, None, &[engine.find_object(name).unwrap()]).snapshot());
        let (whole, part) = (cases(&engine, name), cases(&cut, name));
        // That a mask is bypassed may show only in a view elsewhere. A pack names those findings apart.
        let lost: Vec<_> = whole.difference(&part).filter(|case| case.0 != Rule::RawSensitiveColumn).collect();
        assert!(
            !part.is_empty() && lost.is_empty() && part.is_subset(&whole),
            "{name}: {lost:?}, {:?}",
            &part - &whole
        );
    }
}

#[test]
fn names_are_taken_out_of_comments_queries_and_file_names() {
    let script = "CREATE TABLE firm.merger.falcon_bids (bidder STRING, offer_price INT) COMMENT 'Hush';
        CREATE TABLE firm.open.staff (id INT COMMENT 'Joins merger.falcon_bids.bidder') COMMENT 'Unlike falcon_bids';
        CREATE VIEW firm.open.totals AS /* from `firm`.`merger`.`falcon_bids` */
          SELECT sum(falcon_bids.offer_price) AS total FROM merger.falcon_bids WHERE bidder > '';
        CREATE VIEW firm.merger.insiders AS SELECT id FROM open.staff WHERE id = 31337;
        FROBNICATE firm.merger.unheard_of;";
    let engine = Engine::new(imported([("grants_merger.sql", script.into())]).unwrap());
    let cut = Cut::new(&engine, None, &[engine.find_object("firm.open").unwrap()]).snapshot();
    let bytes = String::from_utf8(saved(&cut)).unwrap();
    for secret in ["merger", "falcon", "bidder", "offer_price", "Hush", "insiders", "31337", "unheard_of"] {
        assert!(!bytes.contains(secret), "{secret} in {bytes}");
    }
    let cut = reopened(&cut);
    assert_eq!(cut.column_links_into(cut.find_object("firm.open.totals").unwrap()).len(), 1);
}

#[test]
fn nobody_looks_dormant_for_using_only_what_was_cut_away() {
    let (engine, today) = (demo(), "2027-01-04".parse().unwrap());
    let cut = reopened(&Cut::new(&engine, None, &[engine.find_object("people.payroll").unwrap()]).snapshot());
    let [whole, part] = [&engine, &cut].map(|engine| {
        let accounts = engine.accounts(90, today).into_iter();
        accounts
            .map(|it| (engine.principal_name(it.principal).into_owned(), it.dormant, it.last_activity))
            .collect::<Vec<_>>()
    });
    assert_eq!(part, whole);
}

#[test]
fn two_cuts_differ_as_the_estates_do_within_the_scope() {
    let shifts = |old: &Engine, new: &Engine| -> BTreeSet<_> {
        let diff = Diff::new(old, new);
        let shifts = diff.view(old, new).shifts(ShiftFilter::default());
        let told = |it: grantmap_engine::Shift| {
            (
                it.engine.object_key(it.answer.object),
                it.principal().name,
                it.answer.action,
                it.answer.route,
                it.before,
                it.after,
            )
        };
        shifts.map(told).collect()
    };
    let (old, new) = (Engine::new(imported(grantmap_demo::previous_quarter()).unwrap()), demo());
    let all = shifts(&old, &new);
    for name in ["shop.gold", "shop.silver", "people", "finance", "hive_metastore"] {
        let scope = [new.find_object(name).unwrap()];
        let cut = Cut::new(&new, Some(&old), &scope);
        let is_shown = |key: &str| {
            let key = key.rsplit(':').next().unwrap();
            key.is_empty()
                || key == name
                || key.starts_with(&format!("{name}."))
                || name.starts_with(&format!("{key}."))
        };
        let ours = shifts(&reopened(&cut.earlier_snapshot().unwrap()), &reopened(&cut.snapshot()));
        let wanted: BTreeSet<_> =
            all.iter().filter(|shift| is_shown(&shift.0) && !shift.0.starts_with("any_file")).cloned().collect();
        let wrong: Vec<_> = ours.symmetric_difference(&wanted).take(4).collect();
        assert!(wrong.is_empty(), "{name}: {wrong:?}");
    }
}
