//! The policy file: what it refuses, its rules, and its exceptions.

use grantmap_engine::findings::{Policy, Rule, Scope};

use crate::findings::{TODAY, engine, subjects};

const PAY: &str = "people ana bob eve
    group payroll holds ana
    group staff holds ana bob eve
    grant USE_CATALOG USE_SCHEMA on hr to staff
    grant SELECT on hr.pay.slips to staff
    grant SELECT MODIFY on hr.pay.rates to payroll";

const RESTRICT: &str = "[[restrict]]\nname = 'Pay'\nobjects = 'hr.pay'\nonly = ['payroll']\n";

/// `rule: principal object (people)` of each open finding.
fn open(facts: &str, policy: &str) -> Vec<String> {
    let engine = engine(facts);
    let findings = engine.findings(&policy.parse().unwrap(), Scope::PolicyOnly, TODAY);
    let line = |&rule: &Rule| {
        let people: u32 = findings.open().filter(|finding| finding.rule == rule).map(|finding| finding.people).sum();
        subjects(&engine, &findings, rule).into_iter().map(move |subject| format!("{rule}: {subject} ({people})"))
    };
    Rule::ALL.iter().flat_map(line).collect()
}

fn excusing(principal: &str, expires: &str) -> String {
    format!("{RESTRICT}[[exception]]\nrule = 'Pay'\nprincipal = '{principal}'\nreason = 'Cover'\nexpires = {expires}")
}

#[test]
fn those_who_break_a_rule_through_one_group_are_one_finding() {
    assert_eq!(open(PAY, RESTRICT), ["restricted-access: staff hr.pay (2)"]);
    assert!(open(PAY, &RESTRICT.replace("payroll", "staff")).is_empty());
    assert!(open(PAY, &format!("{RESTRICT}action = 'WRITE'")).is_empty());
}

#[test]
fn a_view_is_a_way_in() {
    let facts = "people ana bob\ngroup payroll holds ana\nana owns hr.pay.slips\nview hr.open.v\nana owns hr.open.v
        hr.open.v reads from hr.pay.slips\ngrant USE_CATALOG USE_SCHEMA on hr to ana
        grant USE_CATALOG on hr to bob\ngrant USE_SCHEMA SELECT on hr.open to bob";
    assert_eq!(open(facts, RESTRICT), ["restricted-access: bob hr.pay (1)"]);
    assert!(open(facts, &format!("{RESTRICT}routes = ['direct']")).is_empty());
}

#[test]
fn missing_grants_leave_a_rule_unknown_rather_than_kept() {
    let facts =
        "people ana bob\ngroup payroll holds ana\nana owns hr.pay.slips\ngrant USE_CATALOG USE_SCHEMA on hr to bob
        table_grants are not loaded";
    assert_eq!(open(facts, RESTRICT), ["restricted-access: hr.pay ? (1)"]);
}

#[test]
fn an_exception_excuses_only_whom_it_names_and_only_until_it_expires() {
    assert_eq!(open(PAY, &excusing("bob", "2027-01-15")), ["restricted-access: staff hr.pay (1)"]);
    assert!(open(PAY, &excusing("staff", "'2027-01-15'")).is_empty());
    let expired = open(PAY, &excusing("staff", "2027-01-14"));
    assert_eq!(expired, ["restricted-access: staff hr.pay (2)", "expired-exception:  (0)"]);
    assert!(open(PAY, &excusing("ana", "2027-01-15")).contains(&"unused-exception:  (0)".to_owned()));
}

#[test]
fn a_name_that_matches_nothing_is_a_finding() {
    for policy in
        [RESTRICT.replace("hr.pay", "hr.pya"), RESTRICT.replace("payroll", "payrol"), excusing("bbo", "2030-01-01")]
    {
        assert!(open(PAY, &policy).contains(&"unknown-policy-name:  (0)".to_owned()), "{policy}");
    }
}

#[test]
fn nobody_may_hold_both_duties() {
    let policy = "[[separate]]\nname = 'Two'\nfirst = { groups = ['staff'] }\nsecond = { action = 'write', objects = ['hr.pay'] }";
    assert_eq!(open(PAY, policy), ["conflicting-duties: ana (1)"]);
}

#[test]
fn a_faulty_policy_is_refused_with_the_cause() {
    let exception = "[[exception]]\nrule = 'any-file'\nreason = 'Why'\nexpires = 2030-01-01\n";
    let cases = [
        (RESTRICT.replace("only", "olny"), "olny"),
        (RESTRICT.replace("[[restrict]]", "[[restricted]]"), "restricted"),
        (RESTRICT.replace("'hr.pay'", "[]"), "at least one"),
        (format!("{RESTRICT}action = 'select'"), "read, write"),
        (RESTRICT.repeat(2), "more than one rule"),
        ("[severity]\nany-files = 'low'".to_owned(), "any-files"),
        ("[severity]\nunknown-policy-name = 'info'".to_owned(), "fault in the policy"),
        ("[sensitive]\ntags = []".to_owned(), "tag_keys"),
        ("[[separate]]\nname = 'Two'\nfirst = {}\nsecond = { groups = 'g' }".to_owned(), "neither groups nor objects"),
        (exception.replace("any-file", "anyfile"), "anyfile"),
        (exception.replace("'Why'", "' '"), "blank"),
        (exception.replace("2030-01-01", "'01/02/2030'"), "year-month-day"),
        (exception.replace("expires = 2030-01-01", ""), "expires"),
        (exception.replace("any-file", "raw-sensitive-column") + "principal = 'ana'", "name the object"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Policy>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn a_policy_saved_on_windows_is_the_same() {
    assert_eq!(open(PAY, &format!("\u{feff}{}", RESTRICT.replace('\n', "\r\n"))), open(PAY, RESTRICT));
}
