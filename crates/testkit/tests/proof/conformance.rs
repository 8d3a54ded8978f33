//! Runs the cases in `tests/conformance`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use grantmap_engine::{Engine, Reasoning, Route, Verdict};
use grantmap_testkit::facts;
use serde::Deserialize;

use crate::{
    agreement::{Finding, all_ways_agree, the_reference_agrees},
    imported, saved,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CaseFile {
    facts: String,
    case: Vec<Case>,
    decides_nothing: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    rules: Vec<String>,
    says: String,
    #[serde(default)]
    facts: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    expect: String,
}

fn case_files() -> Vec<CaseFile> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| toml::from_str(&fs::read_to_string(path).unwrap());
    let paths = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    paths.map(|path| read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))).collect()
}

fn engine_for(file: &CaseFile, case: &Case) -> Result<Engine, String> {
    let snapshot = facts::snapshot(&format!("{}{}", file.facts, case.facts)).map_err(|error| error.to_string())?;
    if case.files.is_empty() {
        return Ok(Engine::new(snapshot));
    }
    let files = case.files.iter().map(|(name, text)| (name.as_str(), text.clone().into_bytes()));
    imported(files.chain([("facts.json", saved(&snapshot))])).map(Engine::new)
}

/// Each case's estate, with what the case says.
pub fn estates() -> Vec<(String, Engine)> {
    let of_file = |file: &CaseFile| -> Vec<_> {
        file.case.iter().map(|case| (case.says.clone(), engine_for(file, case).unwrap())).collect()
    };
    case_files().iter().flat_map(of_file).collect()
}

fn faults(file: &CaseFile, case: &Case) -> Vec<String> {
    let engine = match engine_for(file, case) {
        Ok(engine) => engine,
        Err(fault) => return vec![fault],
    };
    let findings = case.expect.lines().map(|expectation| check(&engine, expectation));
    findings.chain([all_ways_agree(&engine), the_reference_agrees(&engine)]).filter_map(Result::err).collect()
}

/// All that an explanation says, with privileges in one spelling.
fn wording(reasoning: &Reasoning) -> String {
    let checks = reasoning.checks.iter().map(|check| {
        let evidence: Vec<_> = check.evidence.iter().map(|evidence| evidence.text.to_string()).collect();
        format!("{} ({}): {}", check.label, check.rule, evidence.join(" "))
    });
    let lines = [reasoning.headline.to_string()].into_iter().chain(checks).chain(reasoning.caveats.iter().cloned());
    lines.collect::<Vec<_>>().join("\n").replace('_', " ")
}

fn check(engine: &Engine, expectation: &str) -> Finding {
    let malformed = || format!("not an expectation: {expectation}");
    let (question, answer) = expectation.rsplit_once(": ").ok_or_else(malformed)?;
    let (verdict, named) = answer.split_once(", naming ").unwrap_or((answer, ""));
    if let [principal, "sees", column] = facts::words(question)[..] {
        return check_sight(engine, principal, column, verdict, named)
            .map_err(|found| format!("expected {expectation}\n{found}"));
    }
    let (principal, action, object, route) = match facts::words(question)[..] {
        [principal, action, object] => (principal, action, object, Route::Direct),
        [principal, action, object, "by", route] => (principal, action, object, route.parse()?),
        _ => return Err(malformed()),
    };
    let principal = engine.find_principal(principal).map_err(|error| error.to_string())?;
    let object = engine.find_object(object).map_err(|error| error.to_string())?;
    let explanation = engine.explain(principal, object, action.parse()?);
    let reasoning = explanation.routes.iter().find(|reasoning| reasoning.route == route);
    let found = reasoning.and_then(|reasoning| reasoning.verdict).map_or("none", Verdict::keyword);
    let wording = reasoning.map_or_default(wording);
    if found == verdict && named.split_whitespace().all(|word| wording.contains(&word.replace('_', " "))) {
        return Ok(());
    }
    Err(format!("expected {expectation}\nfound {found}: {wording}"))
}

fn check_sight(engine: &Engine, principal: &str, column: &str, level: &str, named: &str) -> Finding {
    let principal = engine.find_principal(principal).map_err(|error| error.to_string())?;
    let (table, column) = engine.find_object_or_column(column).map_err(|error| error.to_string())?;
    let exposure = engine.exposure(principal, table, &column.unwrap_or_default());
    let reason = exposure.reason.to_string();
    let holds = exposure.level.keyword() == level && named.split_whitespace().all(|word| reason.contains(word));
    holds.then_some(()).ok_or_else(|| format!("found {}: {reason}", exposure.level))
}

#[test]
fn every_case_holds_by_every_way_of_asking() {
    let mut failures = Vec::new();
    for file in case_files() {
        for case in &file.case {
            assert!(!case.expect.trim().is_empty() && !case.rules.is_empty(), "{} checks nothing", case.says);
            failures.extend(faults(&file, case).iter().map(|fault| format!("{:?} {}\n{fault}", case.rules, case.says)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_rule_is_cited_or_said_to_decide_nothing() {
    let unity =
        [1..=8, 10..=18, 20..=27, 30..=43, 45..=47, 50..=61].into_iter().flatten().map(|number| format!("UC-{number}"));
    let hive = (1..=18).map(|number| format!("HM-{number}"));
    let files = case_files();
    let cited: BTreeSet<_> = files.iter().flat_map(|file| &file.case).flat_map(|case| &case.rules).collect();
    let excused: BTreeSet<_> = files.iter().flat_map(|file| file.decides_nothing.keys()).collect();
    let wrong: Vec<_> = unity.chain(hive).filter(|rule| cited.contains(rule) == excused.contains(rule)).collect();
    assert!(wrong.is_empty(), "cited nowhere, or both cited and excused: {wrong:?}");
}
