//! The built-in rules: on cases, on the demo, and against the engine's own verdicts.

use std::collections::BTreeSet;

use grantmap_engine::{
    Action, Engine, Route, Truth, Verdict,
    findings::{Date, Findings, Policy, Role, Rule, Scope},
};
use grantmap_model::ObjectKind;
use grantmap_testkit::facts;

use crate::{imported, laws};

pub const TODAY: Date = Date::constant(2027, 1, 15);

pub fn engine(sentences: &str) -> Engine {
    Engine::new(facts::snapshot(sentences).unwrap())
}

fn found(engine: &Engine) -> Findings {
    engine.findings(&Policy::default(), Scope::Everything, TODAY)
}

/// `principal object` of each open finding of a rule, with `?` if it is not certain.
pub fn subjects(engine: &Engine, findings: &Findings, rule: Rule) -> Vec<String> {
    let subject = |finding: &grantmap_engine::findings::Finding| {
        let principal = finding.principal.map_or_default(|id| engine.principal_name(id));
        let doubt = if finding.is_certain { "" } else { " ?" };
        format!("{principal} {}{doubt}", findings.object_name(engine, finding)).trim().to_owned()
    };
    let mut all: Vec<_> = findings.open().filter(|finding| finding.rule == rule).map(subject).collect();
    all.sort();
    all
}

fn of(rule: Rule, sentences: &str) -> Vec<String> {
    let engine = engine(sentences);
    subjects(&engine, &found(&engine), rule)
}

fn fixes(rule: Rule, sentences: &str) -> Vec<String> {
    let engine = engine(sentences);
    let findings = found(&engine);
    let finding = findings.open().find(|finding| finding.rule == rule).unwrap();
    findings.detail(&engine, finding, 9).fixes.into_iter().map(|fix| fix.script.sql).collect()
}

fn demo() -> Engine {
    Engine::new(imported(grantmap_demo::files()).unwrap())
}

#[test]
fn the_demo_has_one_of_each_problem() {
    let engine = demo();
    let findings = engine.findings(&grantmap_demo::POLICY.parse().unwrap(), Scope::Everything, TODAY);
    let seen: BTreeSet<_> = findings.ranked.iter().map(|finding| finding.rule).collect();
    let unseen: Vec<_> = Rule::ALL.iter().filter(|rule| !seen.contains(rule)).collect();
    assert_eq!(unseen, [&Rule::UnknownName, &Rule::UnusedException]);
    assert!(findings.ranked.is_sorted_by(|a, b| a.severity >= b.severity));
    assert_eq!(findings.accepted().count(), 2);
    let open_to_all = subjects(&engine, &findings, Rule::SensitiveOpenToEveryone);
    assert!(open_to_all.contains(&"account users marketing.audiences.newsletter_subscribers".to_owned()));
    let unused = subjects(&engine, &findings, Rule::UnusedAccess);
    assert!(unused.contains(&"internal-audit people.core".to_owned()), "{unused:?}");
    assert!(!unused.iter().any(|subject| subject.starts_with("analysts")), "{unused:?}");
    for finding in &findings.ranked {
        assert!(findings.detail(&engine, finding, 5).row.message.to_string().len() > 20);
    }
}

#[test]
fn the_demo_lists_its_privileged_and_unusual_accounts() {
    let engine = demo();
    let holders = |role| -> Vec<_> {
        let all = engine.privileged().into_iter().filter(|held| held.role == role);
        all.map(|held| (engine.principal_name(held.principal).into_owned(), held.people)).collect()
    };
    assert_eq!(holders(Role::AccountAdmin), [("priya.raman@example.com".to_owned(), 1)]);
    assert_eq!(holders(Role::WorkspaceAdmin), [("admins".to_owned(), 2)]);
    assert_eq!(holders(Role::Manage), [("mateo.alvarez@example.com".to_owned(), 1)]);
    let traits = |days, name| {
        let id = engine.find_principal(name).unwrap();
        let account = engine.accounts(days, TODAY).into_iter().find(|account| account.principal == id).unwrap();
        (account.dormant, account.non_human, account.outside_provider)
    };
    assert_eq!(traits(90, "ana@example.com"), (Truth::No, false, Truth::No));
    assert_eq!(traits(90, "ren.takahashi@example.com").0, Truth::Yes);
    assert_eq!(traits(90, "victor.moreau@example.com").2, Truth::Yes);
    assert!(traits(90, "etl-prod").1);
}

#[test]
fn one_missing_gate_is_one_finding() {
    let facts = "people ana\ngroup g holds ana\ngrant USE_CATALOG on c to g
        grant SELECT on c.s.a to g\ngrant SELECT MODIFY on c.s.b to g";
    assert_eq!(of(Rule::BlockedGrant, facts), ["g c.s"]);
    assert_eq!(fixes(Rule::BlockedGrant, facts)[0], "GRANT USE SCHEMA ON SCHEMA `c`.`s` TO `g`;\n");
}

#[test]
fn a_group_is_blocked_only_if_a_member_is() {
    let facts =
        "people ana bob\ngroup g holds ana bob\ngrant SELECT on c.s.t to g\ngrant USE_CATALOG USE_SCHEMA on c to ana";
    assert_eq!(of(Rule::BlockedGrant, facts), ["g c.s.t"]);
    assert!(of(Rule::BlockedGrant, &format!("{facts}\ngrant USE_CATALOG USE_SCHEMA on c to bob")).is_empty());
    assert_eq!(of(Rule::BlockedGrant, "group g exists\ngrant SELECT on c.s.t to g"), ["g c.s.t ?"]);
}

#[test]
fn select_on_a_catalog_may_be_meant_for_some_schemas() {
    assert!(
        of(Rule::BlockedGrant, "people ana\ngrant USE_CATALOG SELECT on c to ana\ngrant USE_SCHEMA on c.s to ana")
            .is_empty()
    );
}

#[test]
fn of_two_groups_that_hold_each_other_neither_covers_the_other() {
    let facts =
        "people ana\ngroup g holds ana h\ngroup h holds g\ngrant SELECT on c.s.t to g\ngrant SELECT on c.s.t to h";
    assert!(of(Rule::RedundantGrant, facts).is_empty());
}

#[test]
fn all_privileges_covers_select_but_not_manage() {
    let facts = "people ana\ngrant ALL_PRIVILEGES SELECT MANAGE on c.s.t to ana";
    assert_eq!(fixes(Rule::RedundantGrant, facts), ["REVOKE SELECT ON TABLE `c`.`s`.`t` FROM `ana`;\n"]);
    let kept = "REVOKE ALL PRIVILEGES ON TABLE `c`.`s`.`t` FROM `ana`;\nGRANT SELECT ON TABLE `c`.`s`.`t` TO `ana`;\n";
    assert_eq!(fixes(Rule::AllPrivileges, facts), [kept]);
}

#[test]
fn a_deactivated_account_is_one_finding() {
    let engine = engine("people ana\nana is deactivated\ngrant SELECT ALL_PRIVILEGES on c.s.t to ana\nana owns c.s.u");
    let ana = engine.find_principal("ana").ok();
    let findings = found(&engine);
    let rules: Vec<_> =
        findings.open().filter(|finding| finding.principal == ana).map(|finding| finding.rule).collect();
    assert_eq!(rules, [Rule::DeactivatedPrincipal]);
}

#[test]
fn a_group_whose_members_are_unknown_is_not_empty() {
    let facts =
        "group g exists\ngroup h holds g\ngroup e holds nobody\ngrant SELECT on c.s.t to h\ngrant SELECT on c.s.t to e";
    assert_eq!(of(Rule::EmptyGroup, facts), ["e c.s.t", "stewards c"]);
    assert_eq!(of(Rule::MissingInput, facts).len(), 1);
}

#[test]
fn views_over_a_broken_view_share_its_finding() {
    let facts =
        "people ana\nview c.s.v\nview c.s.w\nana owns c.s.v\nana owns c.s.w\ngrant USE_CATALOG USE_SCHEMA on c to ana
        c.s.v reads from c.x.t\nc.s.w reads from c.s.v";
    assert_eq!(of(Rule::BrokenView, facts), ["ana c.s"]);
    assert_eq!(fixes(Rule::BrokenView, facts), ["GRANT SELECT ON TABLE `c`.`x`.`t` TO `ana`;\n"]);
}

#[test]
fn revoking_every_redundant_grant_changes_no_verdict() {
    laws::on_random_estates(150, |sentences| {
        let engine = laws::engine(sentences);
        let findings = found(&engine);
        let mut snapshot = engine.snapshot().clone();
        for finding in findings.open().filter(|finding| finding.rule == Rule::RedundantGrant) {
            for fact in findings.detail(&engine, finding, usize::MAX).evidence {
                let (text, object) = (fact.text.to_string(), fact.on.unwrap().id);
                let holder = engine.principal(finding.principal.unwrap()).name;
                snapshot.objects[object.index()].grants.retain(|grant| {
                    grant.principal != holder
                        || !text.starts_with(&format!("{} on ", &engine.snapshot()[grant.privilege]))
                });
            }
        }
        let (before, after) = (crate::answers(&engine), crate::answers(&Engine::new(snapshot)));
        let is_there = |name: &String| after.keys().any(|cell| cell.0 == *name);
        let changed = before.iter().find(|(cell, verdict)| {
            cell.3 == Route::Direct
                && **verdict == Verdict::Allowed
                && after.get(cell) != Some(verdict)
                && is_there(&cell.0)
        });
        changed.map_or(Ok(()), |cell| Err(format!("{cell:?} changed")))
    });
}

#[test]
fn a_grant_on_a_table_that_is_called_blocked_fails_someone() {
    laws::on_random_estates(200, |sentences| {
        let engine = laws::engine(sentences);
        for finding in found(&engine).open().filter(|finding| finding.rule == Rule::BlockedGrant && finding.is_certain)
        {
            let tables = finding.cases().filter_map(|(_, object)| object);
            for table in tables.filter(|&id| engine.snapshot()[id].kind == ObjectKind::Table) {
                let holder = finding.principal.unwrap();
                let is_blocked =
                    |id| Action::ALL.iter().any(|&action| engine.direct(id, table, action) == Some(Verdict::Blocked));
                if !engine
                    .principal_ids()
                    .any(|id| engine.is_individual(id) && engine.acts_as(id, holder) && is_blocked(id))
                {
                    return Err(format!("{} on {}", engine.principal_name(holder), engine.object_key(table)));
                }
            }
        }
        Ok(())
    });
}
