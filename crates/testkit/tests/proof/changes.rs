//! Diffs and what-ifs say exactly what listing every answer in both states says.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use grantmap_engine::{
    Action, CauseKind, Change, ColumnEffect, Diff, DiffView, Engine, Filter, Goal, PrincipalId, Route, Script,
    ShiftFilter, ShiftKind, Trial, Truth, Verdict, WhatIfError, rehearsal,
};
use grantmap_model::ObjectId;
use grantmap_testkit::facts::{self, random};

use crate::{Answers, answers, imported, saved};

type Shifts = BTreeMap<(String, String, Action, Route), [Option<Verdict>; 2]>;

fn engine(sentences: &str) -> Engine {
    Engine::new(facts::snapshot(sentences).unwrap())
}

/// What gives a random estate ways through storage and other identities.
const DETOURS: &[&str] = &[
    "the location of shop.sales.orders is s3://lake/raw/orders\nthe type of shop.sales.orders is EXTERNAL",
    "the location of hive_metastore.old.orders is s3://lake/raw/orders",
    "the location of hive_metastore.old.events is s3://lake/raw/events",
    "the location of hive_metastore.old.logs is dbfs:/logs",
    "the location of lake is s3://lake/raw",
    "ana is group_manager of red",
    "green is group_manager of blue",
    "red is service_principal_user of 0a1b2c3d-0000-4000-8000-00000000000f",
    "bob is group_assumer of green",
];

fn sentences(seed: u64) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let detours = DETOURS.iter().filter(|_| seed.is_multiple_of(2) && rng.bool()).map(|&it| it.to_owned());
    random::sentences(seed).into_iter().chain(detours).collect()
}

fn demo() -> Engine {
    Engine::new(imported(grantmap_demo::files()).unwrap())
}

/// Through the importer, as if the script were one more input.
fn after(engine: &Engine, sql: &str) -> Engine {
    let script = rehearsal(sql) + "\nSELECT 1;";
    let snapshot = imported([("a.json", saved(engine.snapshot())), ("change.sql", script.into_bytes())]).unwrap();
    assert_eq!(snapshot.sources.last().unwrap().skipped, [], "{sql}");
    Engine::new(snapshot)
}

/// A name that only a grant mentions comes and goes with that grant, so only one state has rows for it.
fn named_in_both(engines: [&Engine; 2]) -> BTreeSet<String> {
    let [old, new] =
        engines.map(|it| it.principal_ids().map(|id| it.principal_name(id).into_owned()).collect::<BTreeSet<_>>());
    // When it is the namesake of a workspace's group, the plain name passes from one to the other.
    let renamed: BTreeSet<_> = (&old ^ &new).iter().map(|name| name.replace(" (workspace)", "")).collect();
    &(&old & &new) - &renamed
}

fn differences(old: &Answers, new: &Answers) -> Shifts {
    let all = old.keys().chain(new.keys()).map(|key| (key.clone(), [old, new].map(|side| side.get(key).copied())));
    all.filter(|(_, [before, after])| before != after).collect()
}

fn told(view: DiffView) -> Shifts {
    let mut shifts = Shifts::new();
    for shift in view.shifts(ShiftFilter::default()).filter(|shift| shift.before != shift.after) {
        let key = (
            shift.principal().name,
            shift.engine.object_key(shift.answer.object),
            shift.answer.action,
            shift.answer.route,
        );
        // Each state may have another principal of these names.
        let is_told_once = shifts.insert(key.clone(), [shift.before, shift.after]).is_none();
        assert!(is_told_once || ["users", "admins"].contains(&&*key.0), "{key:?} is told twice");
    }
    shifts
}

#[track_caller]
fn assert_same(told: &Shifts, listed: &Shifts, among: &BTreeSet<String>, context: &str) {
    let keys = told.keys().chain(listed.keys()).filter(|key| among.contains(&key.0));
    let wrong: Vec<_> =
        keys.map(|key| (key, told.get(key), listed.get(key))).filter(|it| it.1 != it.2).take(4).collect();
    assert!(wrong.is_empty(), "(cell, told, listed): {wrong:?}\n{context}");
}

#[track_caller]
fn assert_predicted(engine: &Engine, script: &Script, context: &str) -> Engine {
    let context = format!("{context}\n{}", script.sql);
    let what_if = engine.what_if(&[Trial::new("change.sql", &script.sql)]).unwrap();
    let (before, changed) = (answers(engine), after(engine, &script.sql));
    let among = named_in_both([engine, &changed]);
    assert_same(&told(what_if.view(engine)), &differences(&before, &answers(&changed)), &among, &context);

    let changes = what_if.view(engine).changes();
    // An owner that was unknown or disputed cannot be put back.
    let is_settled = |change: &Change| !matches!(change, Change::SetOwner { previous: None, .. });
    if changes.iter().all(is_settled) && engine.snapshot().disagreements.is_empty() {
        for undo in [&script.undo, &Script::of(&changes).undo] {
            let undone = after(&changed, undo);
            let left = differences(&before, &answers(&undone));
            assert_same(&Shifts::new(), &left, &named_in_both([engine, &undone]), &format!("{context}undo:\n{undo}"));
        }
    }
    changed
}

fn any_cell(engine: &Engine, rng: &mut Rng) -> (PrincipalId, ObjectId) {
    (
        PrincipalId(rng.u32(..engine.principals().len() as u32)),
        ObjectId(rng.u32(1..engine.snapshot().objects.len() as u32)),
    )
}

/// Returns how many proposals met their goal.
fn check_proposals(engine: &Engine, rng: &mut Rng, context: &str) -> usize {
    let filter = Filter { verdicts: vec![Verdict::Allowed], ..Filter::default() };
    let allowed = rng.choice(engine.access(&filter).collect::<Vec<_>>());
    let (principal, object) = any_cell(engine, rng);
    let action = rng.choice(Action::ALL.iter().copied().filter(|&it| engine.supports(object, it)).collect::<Vec<_>>());
    let removal = allowed.map(|it| (Goal::Remove, it.principal, it.object, it.action));
    let mut met = 0;
    for (goal, principal, object, action) in
        removal.into_iter().chain(action.map(|it| (Goal::Give, principal, object, it)))
    {
        for proposal in engine.propose(goal, principal, object, action).unwrap() {
            let changed = assert_predicted(engine, &proposal.script, context);
            let Ok(who) = changed.find_principal(&engine.principal_name(principal)) else { continue };
            let outcome = changed.outcome(who, changed.find_object(&engine.object_key(object)).unwrap(), action);
            let is_met = match goal {
                Goal::Remove => outcome.truth() == Truth::No,
                Goal::Give => outcome.on(Route::Direct) == Some(Verdict::Allowed),
            };
            assert_eq!(is_met, proposal.remaining.is_empty(), "{goal} {proposal:?}\n{context}");
            met += usize::from(is_met);
        }
    }
    met
}

#[test]
fn a_proposal_has_exactly_the_predicted_effect_and_its_undo_restores_every_answer() {
    let met = (0..120).map(|seed| {
        check_proposals(&engine(&sentences(seed).join("\n")), &mut Rng::with_seed(seed), &format!("seed {seed}"))
    });
    assert!(met.sum::<usize>() > 100);
}

#[test]
fn proposals_hold_on_the_demo() {
    assert!(check_proposals(&demo(), &mut Rng::with_seed(0), "demo") > 0);
}

#[test]
fn any_change_has_exactly_the_predicted_effect() {
    for seed in 0..250 {
        let (engine, rng) = (engine(&sentences(seed).join("\n")), &mut Rng::with_seed(seed));
        let (principal, object) = any_cell(&engine, rng);
        let name = &engine.snapshot()[engine.principal(principal).name];
        let privilege =
            rng.choice(["SELECT", "MODIFY", "USE_SCHEMA", "USE_CATALOG", "USAGE", "MANAGE", "ALL_PRIVILEGES"]).unwrap();
        let group = engine.find_principal(rng.choice(["red", "green", "blue", "admins (workspace)"]).unwrap());
        let group = group.or_else(|_| engine.find_principal("admins")).unwrap();
        let can_join = !engine.acts_as(principal, group) && !engine.principal(principal).is_group;
        let held = rng
            .choice(&engine.snapshot()[object].grants)
            .map(|it| [it.principal, it.privilege].map(|sym| &engine.snapshot()[sym]));
        let change = match (rng.u8(..5), held) {
            (0, _) => engine.set_owner(object, name),
            (1, _) if can_join => Change::AddMember(engine.member(principal, group)),
            (2, _) if engine.snapshot().is_hive(object) => Change::Deny(engine.privilege(name, privilege, object)),
            (3, Some([holder, held])) => Change::Revoke(engine.privilege(holder, held, object)),
            _ => Change::Grant(engine.privilege(name, privilege, object)),
        };
        // A gate on the wrong kind of object is refused.
        let refusal = engine.what_if(&[Trial::of(std::slice::from_ref(&change))]).err();
        if refusal.is_some_and(|refusal| refusal.to_string().contains("USE CATALOG and USE SCHEMA take")) {
            continue;
        }
        assert_predicted(&engine, &Script::of(&[change]), &format!("seed {seed}"));
    }
}

#[test]
fn a_diff_tells_every_gain_and_loss_and_nothing_untrue() {
    let mut compared = 0;
    for seed in 0..250 {
        let (sentences, rng) = (sentences(seed), &mut Rng::with_seed(seed));
        let is_optional = |it: &str| it.starts_with("grant ") || it == "eve is in red";
        let mut version = || {
            let kept = sentences.iter().filter(|it| !is_optional(it) || rng.u8(..10) > 0).map(String::as_str);
            engine(&kept.collect::<Vec<_>>().join("\n"))
        };
        let (old, new) = (version(), version());
        let diff = Diff::new(&old, &new);
        let (view, among) = (diff.view(&old, &new), named_in_both([&old, &new]));
        let (told, mut listed) = (told(view), differences(&answers(&old), &answers(&new)));
        // A verdict that is unknown on one side may be put down to coverage.
        listed.retain(|key, verdicts| !verdicts.contains(&Some(Verdict::Unknown)) || told.contains_key(key));
        if old.coverage().gaps().chain(new.coverage().gaps()).next().is_some() {
            listed.retain(|key, _| told.contains_key(key));
        }
        assert_same(&told, &listed, &among, &format!("seed {seed}"));
        compared += listed.len();

        assert_eq!(diff.summary().impact.rows(), view.shifts(ShiftFilter::default()).count() as u64, "seed {seed}");
        for cause in view.causes() {
            let filter = ShiftFilter { cause: Some(cause.id), effect: None };
            assert_eq!(view.shifts(filter).count() as u64, cause.impact.rows(), "seed {seed}: {}", cause.text);
        }
        let all = view.shifts(ShiftFilter::default()).skip(7).take(9).map(|shift| view.describe(shift));
        assert_eq!(view.shifts_page(ShiftFilter::default(), 7..16).rows, all.collect::<Vec<_>>(), "seed {seed}");
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn leaving_out_any_export_is_never_a_gain_or_a_loss() {
    let whole = demo();
    assert!(!Diff::new(&whole, &demo()).summary().has_differences());
    let mut faults = Vec::new();
    // What only a script creates is missing from a complete list of tables, so without the script it is gone.
    for (left_out, _) in grantmap_demo::files().into_iter().filter(|(name, _)| !name.ends_with(".sql")) {
        let Ok(part) = imported(grantmap_demo::files().into_iter().filter(|(name, _)| *name != left_out)) else {
            continue;
        };
        let part = Engine::new(part);
        for [old, new] in [[&whole, &part], [&part, &whole]] {
            let diff = Diff::new(old, new);
            let causes = diff.view(old, new).causes().filter(|it| it.impact.gained.rows + it.impact.lost.rows > 0);
            faults.extend(causes.take(3).map(|cause| format!("without {left_out}: {}", cause.text)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_demos_previous_quarter_differs_in_every_way() {
    let (old, new) = (Engine::new(imported(grantmap_demo::previous_quarter()).unwrap()), demo());
    let diff = Diff::new(&old, &new);
    let view = diff.view(&old, &new);
    let effect_of = |text: &str| {
        let cause = view.causes().find(|cause| cause.text.to_string().contains(text)).expect(text);
        (cause.kind, ShiftKind::ALL.iter().copied().find(|&effect| cause.impact.of(effect).rows > 0))
    };
    assert_eq!(effect_of("shop.silver was granted to victor.moreau"), (CauseKind::Grant, Some(ShiftKind::Gained)));
    assert_eq!(
        effect_of("SELECT on schema shop.gold was revoked from customer-support"),
        (CauseKind::Grant, Some(ShiftKind::Lost))
    );
    assert_eq!(effect_of("sales_daily was granted to yui.tanaka"), (CauseKind::Grant, None));
    assert_eq!(
        effect_of("lucja.wojcik@example.com joined pii_readers"),
        (CauseKind::Membership, Some(ShiftKind::Gained))
    );
    assert_eq!(effect_of("tom.becker@example.com was deactivated"), (CauseKind::Principal, Some(ShiftKind::Lost)));
    assert_eq!(effect_of("the mask on pesel"), (CauseKind::Mask, Some(ShiftKind::Changed)));
    assert_eq!(effect_of("New: table science.scratch.customers_copy"), (CauseKind::Object, Some(ShiftKind::Gained)));
    assert_eq!(effect_of("changed from marketing to owen.hughes").0, CauseKind::Owner);
    let opened = view.causes().find(|it| it.text.to_string().contains("newsletter_subscribers was granted")).unwrap();
    assert_eq!(opened.impact.lost.rows, 0);
    let columns: Vec<_> = view.columns_page(0..9).rows.into_iter().map(|it| (it.effect, it.column)).collect();
    let expected =
        [(ColumnEffect::Added, "pesel"), (ColumnEffect::Dropped, "fax_number"), (ColumnEffect::Retyped, "order_id")];
    assert_eq!(columns, expected.map(|(effect, name)| (effect, name.to_owned())));
    let coverage: Vec<_> = diff.summary().coverage.into_iter().map(|change| change.title).collect();
    assert!(coverage.iter().any(|title| title.to_lowercase().contains("mount")), "{coverage:?}");
    assert!(view.causes().all(|cause| !cause.text.to_string().contains("/mnt/")));
}

#[test]
fn a_name_cannot_escape_its_quotes_or_its_comment() {
    let odd = "x`; GRANT SELECT ON CATALOG shop TO ana; -- DROP CATALOG shop;";
    let base = engine("people ana\ngroup red holds ana\ntable shop.sales.orders");
    let orders = base.find_object("orders").unwrap();
    let mut member = base.member(base.find_principal("ana").unwrap(), base.find_principal("red").unwrap());
    member.member = odd.to_owned();
    let joining = Change::AddMember(member).sql();
    let broken = Change::Grant(base.privilege("x\nDROP CATALOG shop;\rDROP CATALOG shop;", "SELECT", orders)).sql();
    assert!([&joining, &broken].iter().flat_map(|it| it.split(['\n', '\r'])).all(|line| line.starts_with("--")));
    let sql = Change::Grant(base.privilege(odd, "SELECT", orders)).sql() + "\n" + &joining;
    let changed = after(&base, &sql);
    let grants: Vec<_> = changed.grants_sheet().rows.map(|row| [0, 3].map(|at| row[at].to_string())).collect();
    assert_eq!(grants, [[odd, "shop.sales.orders"]]);
    assert!(Change::Grant(base.privilege("ana", "SELECT ON CATALOG shop TO ana;", orders)).is_manual());
}

#[test]
fn a_what_if_refuses_what_it_cannot_judge() {
    let base = engine("people ana\ntable shop.sales.orders");
    let refusal = |sql| base.what_if(&[Trial::new("change.sql", sql)]).unwrap_err();
    assert_eq!(
        refusal("GRANT SELECT ON shop.sales.ordres TO ana"),
        WhatIfError::NotLoaded("shop.sales.ordres".to_owned())
    );
    assert!(refusal("SELECT 1;\nGRNAT SELECT ON orders TO ana").to_string().starts_with("change.sql, line 2"));
}

#[test]
fn a_new_view_opens_its_source() {
    let base = engine(
        "people ana bob\ntable shop.sales.orders\nschema shop.open\ngrant USE_CATALOG USE_SCHEMA on shop to ana",
    );
    let sql = "CREATE VIEW shop.open.all AS SELECT * FROM shop.sales.orders; GRANT SELECT ON shop.open.all TO ana;";
    let what_if = base.what_if(&[Trial::new("change.sql", sql)]).unwrap();
    let key = ("ana".to_owned(), "shop.sales.orders".to_owned(), Action::Read, Route::View);
    assert_eq!(told(what_if.view(&base))[&key], [None, Some(Verdict::Allowed)]);
}

#[test]
fn a_group_is_empty_when_its_last_member_leaves() {
    let files = [("group_members.csv", b"group_name,member_name\nred,ana@example.com\n".to_vec())];
    let changed = after(&Engine::new(imported(files).unwrap()), "ALTER GROUP red DROP USER `ana@example.com`;");
    assert!(changed.principal(changed.find_principal("red").unwrap()).members_known);
}
