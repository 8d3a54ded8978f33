//! A review loses no decision, lets nobody decide their own access, and tells the truth about revocations.

use std::{assert_matches, collections::BTreeSet};

use fastrand::Rng;
use grantmap_engine::{Action, Aftermath, Engine, EntitlementKey, Truth, Verdict, rehearsal};
use grantmap_review::{
    AssignBy, Campaign, Choice, Context, FileError, Flag, ItemFilter, ItemRow, Plan, Review, Scope, Staff, Stamp,
    Status, Step, StepError, snapshot_sha256,
};
use grantmap_testkit::facts::{self, random};

use crate::{answers, imported, saved};

const SHOP: &str = "people ana@example.com bob@example.com cy@example.com dee@example.com
    group analysts holds ana@example.com bob@example.com
    group clerks holds cy@example.com
    dee@example.com owns shop.sales
    the comment of shop.sales.orders is kept
    grant USE_CATALOG on shop to `account users`
    grant USE_SCHEMA on shop.sales to `account users`
    grant SELECT on shop.sales to analysts
    grant SELECT on shop.sales.orders to ana@example.com
    grant SELECT on shop.sales.returns to cy@example.com
    grant SELECT on hr.core.pay to clerks";

fn engine(sentences: &str) -> Engine {
    Engine::new(facts::snapshot(sentences).unwrap())
}

fn without(line: &str) -> String {
    assert!(SHOP.contains(line));
    SHOP.replace(line, "")
}

/// One reviewer's copy, with a clock of its own.
struct Desk<'a> {
    engine: &'a Engine,
    campaign: Campaign,
    name: &'a str,
    seconds: u32,
}

impl<'a> Desk<'a> {
    fn start(engine: &'a Engine, earlier: Option<&Engine>, scope: &[&str]) -> Self {
        let scope = Scope::of(engine, &scope.iter().map(|&it| it.to_owned()).collect::<Vec<_>>()).unwrap();
        let plan = Plan { name: "Q1".to_owned(), scope, assign_by: AssignBy::Owner };
        let campaign = Campaign::start(Context { engine, earlier, staff: &Staff::default() }, plan, Stamp::default());
        Self { engine, campaign, name: "auditor", seconds: 0 }
    }

    fn open(engine: &'a Engine, file: &str, name: &'a str) -> Self {
        let context = Context { engine, earlier: None, staff: &Staff::default() };
        Self { engine, campaign: Campaign::open(context, Review::read(file).unwrap()), name, seconds: 0 }
    }

    fn copy(&self, name: &'a str) -> Self {
        Self::open(self.engine, &self.file(), name)
    }

    fn file(&self) -> String {
        self.campaign.review().write()
    }

    fn items(&mut self, text: &str) -> Vec<u32> {
        self.campaign.matching(self.engine, &ItemFilter { text: text.to_owned(), ..ItemFilter::default() })
    }

    fn rows(&mut self, text: &str) -> Vec<ItemRow> {
        self.items(text).into_iter().map(|item| self.campaign.row(self.engine, item)).collect()
    }

    fn row(&mut self, text: &str) -> ItemRow {
        let [row] = &self.rows(text)[..] else { panic!("{text}: {:?}", self.rows(text)) };
        row.clone()
    }

    fn take(&mut self, step: Step, items: &[u32]) -> Result<[u64; 2], StepError> {
        self.seconds += 1;
        let at = format!("2027-01-05T10:{:02}:{:02}.000Z", self.seconds / 60, self.seconds % 60);
        let stamp = Stamp { id: format!("{}-{}", self.name, self.seconds), by: self.name.to_owned(), at };
        self.campaign.take(self.engine, stamp, step, items).map(|recorded| [recorded.items, recorded.own])
    }

    fn decide(&mut self, choice: Choice, text: &str) -> Result<[u64; 2], StepError> {
        let items = self.items(text);
        self.take(decision(choice, "why"), &items)
    }

    fn merge(&mut self, other: &Self) -> usize {
        self.campaign.merge(self.engine, [Review::read(&other.file()).unwrap()]).unwrap()
    }
}

fn decision(choice: Choice, reason: &str) -> Step {
    Step::Decide { choice, reason: reason.to_owned(), ticket: "T-1".to_owned() }
}

#[test]
fn an_item_says_what_it_opens_and_goes_to_the_nearest_owner() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    let (grant, membership) = (desk.row("analysts SELECT"), desk.row("bob analysts"));
    assert_eq!((&*grant.opens.words(), grant.people, &*grant.reviewer), ("read 2", 2, "dee@example.com"));
    assert_eq!((&*membership.access.to_string(), &*membership.opens.words()), ("Member of analysts", "read 2"));
    assert_eq!(desk.row("USE_SCHEMA").opens.words(), "a gate to 2");
    let ownership = desk.row("dee");
    assert_eq!((&*ownership.reviewer, &ownership.flags[..]), ("stewards", &[Flag::Privileged][..]));
}

#[test]
fn a_scope_has_what_bears_on_it() {
    let shop = engine(SHOP);
    let rows = Desk::start(&shop, None, &["shop.sales.orders"]).rows("example.com");
    let mut listed: Vec<_> = rows.iter().map(|row| format!("{}: {}", row.holder.name, row.access)).collect();
    listed.sort();
    let expected = [
        "ana@example.com: Member of analysts",
        "ana@example.com: SELECT on shop.sales.orders",
        "bob@example.com: Member of analysts",
        "dee@example.com: Owner of shop.sales",
    ];
    assert_eq!(listed, expected);
}

#[test]
fn the_demos_riskiest_items_come_first_with_their_last_use() {
    let demo = Engine::new(imported(grantmap_demo::files()).unwrap());
    let mut desk = Desk::start(&demo, None, &[]);
    assert!(desk.rows("").is_sorted_by(|a, b| a.risk >= b.risk));
    assert!(desk.rows("")[0].flags.contains(&Flag::Admin));
    assert!(desk.row("lucja pii_readers").flags.contains(&Flag::Unmasks));
    assert!(desk.row("account newsletter_subscribers").flags.starts_with(&[Flag::Everyone, Flag::Sensitive]));
    assert!(desk.row("treasury bank_statements SELECT").last_use.as_str() > "2026-10");
    assert!(("2026-03".."2026-06").contains(&&*desk.row("ren.takahashi apac").last_use));
    assert_eq!(desk.row("growth-marketing silver.customers").last_use, "");
}

#[test]
fn an_item_is_new_only_if_the_earlier_snapshot_would_have_shown_it() {
    let (now, less) = (engine(SHOP), without("grant SELECT on shop.sales.orders to ana@example.com"));
    let is_new = |earlier: &str, text| Desk::start(&now, Some(&engine(earlier)), &[]).row(text).is_new;
    assert_eq!(is_new(&less, "ana orders"), Some(Truth::Yes));
    assert_eq!(is_new(&less, "cy returns"), Some(Truth::No));
    assert_eq!(is_new(&format!("{less}\ntable_grants are not loaded"), "ana orders"), Some(Truth::Maybe));
}

#[test]
fn nobody_decides_their_own_access_however_they_spell_their_name() {
    let demo = Engine::new(imported(grantmap_demo::files()).unwrap());
    let desk = Desk::start(&demo, None, &[]);
    for name in [
        "lucja.wojcik@example.com",
        "LUCJA.WOJCIK@EXAMPLE.COM",
        "Wojcik, Lucja",
        "Łucja Wójcik",
        "Łucja M. Wójcik, Support",
        "lucja.wojcik@example.org",
        "L <lucja.wojcik@example.com>",
    ] {
        let mut own = desk.copy(name);
        for text in ["lucja pii_readers", "pii_readers shop.gold SELECT"] {
            assert_eq!(own.decide(Choice::Keep, text), Err(StepError::Own(name.to_owned())));
        }
        assert_eq!(own.decide(Choice::Keep, "account newsletter_subscribers"), Ok([1, 0]));
    }
    let shop = engine(SHOP);
    let mut ana = Desk::start(&shop, None, &[]).copy("ana");
    assert_eq!(ana.decide(Choice::Keep, "SELECT shop"), Ok([1, 2]));
    let own = ana.items("cy returns");
    assert_eq!(ana.take(Step::Assign { reviewer: "cy".to_owned() }, &own), Err(StepError::Own("cy".to_owned())));
    // A file that was edited to say so counts for nothing.
    let mut edited = Desk::open(&shop, &ana.file().replace("\"ana\"", "\"cy\""), "auditor");
    assert_eq!(edited.row("cy returns").status, Status::Conflict);
    let revoking = Desk::open(&shop, &edited.file().replace("\"keep\"", "\"revoke\""), "auditor");
    assert_eq!(revoking.campaign.revocation_script(&shop).unwrap().sql, "");
}

#[test]
fn revoking_and_keeping_privileged_access_need_a_reason() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    let (plain, privileged) = (desk.items("cy returns"), desk.items("dee"));
    assert_eq!(desk.take(decision(Choice::Revoke, " "), &plain), Err(StepError::Unreasoned(Choice::Revoke)));
    assert_eq!(desk.take(decision(Choice::Keep, ""), &privileged), Err(StepError::Unreasoned(Choice::Keep)));
    assert_eq!(desk.take(decision(Choice::Keep, ""), &plain), Ok([1, 0]));
}

#[test]
fn undo_brings_back_the_decision_before() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    desk.decide(Choice::Keep, "SELECT").unwrap();
    desk.decide(Choice::Revoke, "cy returns").unwrap();
    for status in [Status::Keep, Status::Undecided] {
        desk.take(Step::Undo, &[]).unwrap();
        assert_eq!(desk.row("cy returns").status, status);
    }
    assert_eq!(desk.take(Step::Undo, &[]), Err(StepError::NothingToUndo("auditor".to_owned())));
}

#[test]
fn a_conflict_shows_both_decisions_and_blocks_the_sign_off_which_then_locks() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    let (mut other, mut slow) = (desk.copy("other"), desk.copy("slow"));
    desk.decide(Choice::Keep, "cy returns").unwrap();
    other.decide(Choice::Revoke, "cy returns").unwrap();
    assert_eq!([desk.merge(&other), desk.merge(&other)], [1, 0]);
    let row = desk.row("cy returns");
    assert_eq!((row.status, row.decisions.len()), (Status::Conflict, 2));
    assert_eq!(desk.take(Step::SignOff, &[]), Err(StepError::Conflicts(1)));

    desk.decide(Choice::Revoke, "cy returns").unwrap();
    desk.take(Step::SignOff, &[]).unwrap();
    assert_eq!(desk.campaign.review().sign_off().unwrap().snapshot_sha256, snapshot_sha256(shop.snapshot()));
    assert_eq!(desk.decide(Choice::Keep, "cy returns"), Err(StepError::Locked("auditor".to_owned())));
    slow.decide(Choice::Keep, "cy returns").unwrap();
    desk.merge(&slow);
    assert_eq!((desk.row("cy returns").status, desk.campaign.summary().late), (Status::Revoke, 1));
    assert!(desk.campaign.review().log().iter().any(|line| line.by == "slow" && line.void.is_some()));
}

#[test]
fn copies_that_have_met_agree_whatever_the_order() {
    let shop = engine(SHOP);
    for seed in 0..60 {
        let (mut rng, first) = (Rng::with_seed(seed), Desk::start(&shop, None, &[]));
        let (mut desks, mut taken) = (["one", "two", "three"].map(|name| first.copy(name)), 0);
        for _ in 0..25 {
            let desk = rng.usize(..3);
            let items: Vec<_> = desks[desk].items("").into_iter().filter(|_| rng.u8(..4) == 0).collect();
            let step = match rng.u8(..8) {
                0 | 1 => {
                    let other = desks[rng.usize(..3)].copy("courier");
                    desks[desk].merge(&other);
                    continue;
                }
                2 => Step::Undo,
                3 => Step::Assign { reviewer: format!("reviewer {}", rng.u8(..3)) },
                _ => decision(Choice::ALL[rng.usize(..3)], "why"),
            };
            taken += usize::from(desks[desk].take(step, &items).is_ok());
        }
        let copies = desks.each_ref().map(|desk| desk.copy("courier"));
        for desk in &mut desks {
            let mut order = [0, 1, 2];
            rng.shuffle(&mut order);
            order.iter().for_each(|&at| _ = desk.merge(&copies[at]));
        }
        let mut afresh = desks[0].copy("reader");
        for desk in &mut desks {
            assert_eq!((desk.campaign.review().entries.len(), desk.file()), (taken, afresh.file()), "seed {seed}");
            assert_eq!(desk.rows(""), afresh.rows(""), "seed {seed}");
        }
    }
}

#[test]
fn parts_come_back_as_the_whole() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    let stamp = Stamp { id: "split".to_owned(), by: "auditor".to_owned(), at: String::new() };
    for (reviewer, part) in desk.campaign.split(&shop, &stamp).unwrap() {
        let mut theirs = Desk::open(&shop, &part.write(), &reviewer);
        let items =
            theirs.campaign.matching(&shop, &ItemFilter { reviewer: Some(reviewer.clone()), ..ItemFilter::default() });
        theirs.take(decision(Choice::Keep, "why"), &items).unwrap();
        desk.campaign.merge(&shop, [theirs.campaign.review().clone()]).unwrap();
    }
    for row in desk.rows("") {
        assert_eq!(row.decisions.iter().map(|it| &*it.by).collect::<String>(), row.reviewer, "{row:?}");
    }
}

#[test]
fn a_bad_file_is_refused_by_its_cause_and_adds_nothing() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &[]);
    let blank = desk.campaign.review().clone();
    desk.decide(Choice::Keep, "cy returns").unwrap();
    let file = desk.file();
    assert_matches!(Review::read(&file[..file.len() - 9]), Err(FileError::Truncated));
    assert_matches!(Review::read(&file.replace("\"version\":1", "\"version\":2")), Err(FileError::Newer(2)));
    assert_matches!(Review::read("a,b\n"), Err(FileError::Foreign));
    for (from, to) in [("\"keep\"", "\"revoke\""), ("\"id\":\"\"", "\"id\":\"x\""), ("Q1", "Q2")] {
        let mut review = blank.clone();
        assert!(review.merge([&file, &file.replace(from, to)].map(|text| Review::read(text).unwrap())).is_err());
        assert_eq!(review, blank);
    }
}

#[test]
fn a_review_stored_in_format_version_1_opens_whole() {
    let (shop, file) = (engine(SHOP), include_str!("../fixtures/v1.review.json"));
    let mut desk = Desk::open(&shop, file, "reader");
    assert!(desk.campaign.is_of_this_snapshot());
    assert_eq!(desk.file(), file);
    let statuses = ["cy returns", "ana orders", "bob analysts"].map(|text| desk.row(text).status);
    assert_eq!(statuses, [Status::Revoke, Status::Undecided, Status::Keep]);
    assert_eq!((&*desk.row("ana orders").reviewer, &*desk.campaign.review().sign_off().unwrap().by), ("cy", "auditor"));
}

#[test]
fn a_narrower_scope_names_nothing_outside_it() {
    let shop = engine(SHOP);
    let mut desk = Desk::start(&shop, None, &["shop.sales", "hr"]);
    desk.decide(Choice::Keep, "").unwrap();
    let cut = desk.campaign.review().within(&Scope(vec!["shop.sales.orders".to_owned()])).unwrap().write();
    assert!(cut.contains("shop.sales.orders") && !cut.contains("returns") && !cut.contains("\"hr"), "{cut}");
    assert_eq!(desk.campaign.review().within(&Scope(vec!["other".to_owned()])), None);
}

#[test]
fn a_later_snapshot_shows_what_became_of_each_revocation() {
    let shop = engine(SHOP);
    let fate = |text, later: String, knows_reviewed: bool| {
        let mut desk = Desk::start(&shop, None, &[]);
        desk.decide(Choice::Revoke, text).unwrap();
        let [found] = &desk.campaign.review().follow_up(&engine(&later), knows_reviewed.then_some(&shop))[..] else {
            panic!("{text}")
        };
        (found.remains.aftermath, found.remains.example.as_ref().map_or_default(|it| it.principal.name.clone()))
    };
    let [none, ana] = [String::new(), "ana@example.com".to_owned()];
    let no_returns = without("grant SELECT on shop.sales.returns to cy@example.com");
    assert_eq!(fate("cy returns", SHOP.to_owned(), false), (Aftermath::Open, none.clone()));
    assert_eq!(fate("cy returns", no_returns.clone(), false), (Aftermath::Done, none.clone()));
    assert_eq!(
        fate("cy returns", no_returns + "\ntable_grants are not loaded", false),
        (Aftermath::Unknown, none.clone())
    );
    assert_eq!(
        fate("ana orders", without("grant SELECT on shop.sales.orders to ana@example.com"), false),
        (Aftermath::Reachable, ana.clone())
    );
    let unlisted = without("grant SELECT on shop.sales.returns to cy@example.com") + "\ntables are not loaded";
    assert_eq!(fate("cy returns", unlisted, true).0, Aftermath::Unknown);
    let only = |member: &str| SHOP.replace("holds ana@example.com bob@example.com", &format!("holds {member}"));
    assert_eq!(fate("bob analysts", only("ana@example.com"), false), (Aftermath::Done, none.clone()));
    assert_eq!(
        fate("bob analysts", only("ana@example.com inner\ngroup inner holds bob@example.com"), false).0,
        Aftermath::Reachable
    );
    let unnamed =
        without("grant SELECT on shop.sales.returns to cy@example.com").replace("cy@example.com", "zed@example.com");
    let kept = "\nthe comment of shop.sales.returns is kept";
    assert_eq!(fate("cy returns", format!("{unnamed}{kept}"), true).0, Aftermath::Done);
    assert_eq!(fate("cy returns", format!("{unnamed}{kept}\nusers are not loaded"), true).0, Aftermath::Unknown);
    let grantless =
        only("ana@example.com").replace("grant SELECT on shop.sales to analysts", "schema_grants are not loaded");
    assert_eq!(fate("bob analysts", grantless, false).0, Aftermath::Unknown);
    // The group is gone, and its people have the same access under another name.
    let renamed = SHOP.replace("analysts", "insights");
    assert_eq!(fate("analysts SELECT", renamed.clone(), true), (Aftermath::Reachable, ana));
    assert_eq!(fate("analysts SELECT", renamed, false), (Aftermath::Unknown, none));
}

#[test]
fn a_membership_is_still_open_when_its_group_has_gained_a_namesake() {
    let local = "people ana\nlocal group crew holds ana";
    let (before, after) = (engine(local), engine(&format!("{local}\naccount group crew holds nobody")));
    for [reviewed, later] in [[&before, &after], [&after, &before]] {
        let mut desk = Desk::start(reviewed, None, &[]);
        desk.decide(Choice::Revoke, "ana crew").unwrap();
        assert_eq!(desk.campaign.review().follow_up(later, None)[0].remains.aftermath, Aftermath::Open);
    }
}

#[test]
fn the_script_names_side_effects_and_its_comments_stay_comments() {
    let shop = engine(&format!(
        "{SHOP}\nview shop.sales.recent\nshop.sales.recent reads from shop.sales.returns\ncy@example.com owns shop.sales.recent"
    ));
    let mut desk = Desk::start(&shop, None, &[]);
    let items = desk.items("cy returns");
    desk.take(decision(Choice::Revoke, "gone\nDROP TABLE x; \\"), &items).unwrap();
    let script = desk.campaign.revocation_script(&shop).unwrap();
    let statements: Vec<_> = script.sql.lines().filter(|line| !line.is_empty() && !line.starts_with("--")).collect();
    assert_eq!(statements, ["REVOKE SELECT ON TABLE `shop`.`sales`.`returns` FROM `cy@example.com`;"]);
    assert!(!script.sql.contains("\\\n") && script.sql.contains("ticket T-1"));
    assert!(
        script.sql.contains("who else loses access: ana@example.com, analysts, bob@example.com."),
        "{}",
        script.sql
    );
}

/// The script takes away what was revoked and nothing else, and "done" is never said of an access that is left.
#[test]
fn running_the_script_settles_the_follow_up() {
    let mut judged = 0;
    let plain = |key: &EntitlementKey| EntitlementKey { holder: key.holder.replace(" (workspace)", ""), ..key.clone() };
    for seed in 0..150 {
        let (mut rng, before) = (Rng::with_seed(seed), engine(&random::sentences(seed).join("\n")));
        let keys = |engine: &Engine| -> BTreeSet<EntitlementKey> {
            engine
                .entitlements()
                .map(|it| plain(&engine.entitlement_key(it)))
                .filter(|key| key.kind.keyword() == "grant")
                .collect()
        };
        let mut desk = Desk::start(&before, None, &[]);
        let grants =
            desk.campaign.matching(&before, &ItemFilter { kind: "grant".parse().ok(), ..ItemFilter::default() });
        let chosen: Vec<_> =
            grants.into_iter().filter(|&item| rng.bool() && desk.campaign.trial_sql(&before, item).is_some()).collect();
        if desk.take(decision(Choice::Revoke, "why"), &chosen).is_err() {
            continue;
        }
        let review = desk.campaign.review();
        let sql = rehearsal(&desk.campaign.revocation_script(&before).unwrap().sql);
        let after =
            Engine::new(imported([("a.json", saved(before.snapshot())), ("b.sql", sql.clone().into_bytes())]).unwrap());
        let revoked: BTreeSet<_> = review.decided().into_iter().map(|it| plain(it.0)).collect();
        // In Hive, revoking one privilege beside ALL PRIVILEGES spells out the others, which adds nothing.
        let is_implied = |key: &&EntitlementKey| {
            before.snapshot().is_hive(before.object_named(&key.on).unwrap())
                && keys(&before).contains(&EntitlementKey { what: "ALL_PRIVILEGES".to_owned(), ..(*key).clone() })
        };
        let differing = &keys(&after) ^ &(&keys(&before) - &revoked);
        assert_eq!(
            differing.iter().find(|key| !is_implied(key) || revoked.contains(key) || keys(&before).contains(key)),
            None,
            "seed {seed}\n{sql}"
        );

        let left = answers(&after);
        for done in review
            .follow_up(&after, Some(&before))
            .into_iter()
            .filter(|it| it.remains.aftermath == Aftermath::Done && it.item.what == "SELECT")
        {
            let holder = before.principal_named(&done.item.holder).unwrap();
            let inside = before.snapshot().subtree(before.object_named(&done.item.on).unwrap());
            for ((person, object, action, route), verdict) in &left {
                let had_it = before
                    .principal_named(person)
                    .is_some_and(|id| before.is_individual(id) && before.acts_as(id, holder));
                let is_table = before
                    .object_named(object)
                    .is_some_and(|id| id.0 > 0 && inside.start > 0 && inside.contains(&id.0) && !object.contains(':'));
                assert!(
                    !(had_it && is_table && *action == Action::Read) || *verdict == Verdict::Blocked,
                    "seed {seed}: {person} {object} {route}"
                );
            }
            judged += 1;
        }
    }
    assert!(judged > 10, "{judged}");
}
