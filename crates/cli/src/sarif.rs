//! Findings as SARIF 2.1.0, for code scanning.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use grantmap_engine::{
    Engine,
    findings::{Finding, Findings, Rule, Severity},
};
use grantmap_model::Origin;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// `inputs` are the paths that were read. Results are written one by one, since there may be very many.
pub fn write(
    engine: &Engine,
    findings: &Findings,
    policy: Option<&Path>,
    inputs: &[PathBuf],
    out: &mut impl Write,
) -> io::Result<()> {
    let rule = |rule: &Rule| json!({ "id": rule, "shortDescription": { "text": rule.title() }, "help": { "text": rule.advice() } });
    let rules: Vec<_> = Rule::ALL.iter().map(rule).collect();
    let tool = json!({ "driver": { "name": "Grantmap", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    let notices = findings.unchecked.iter().map(|unchecked| {
        let text = format!("Not checked in full: {}", unchecked.reason);
        json!({ "level": "warning", "associatedRule": { "id": unchecked.rule }, "message": { "text": text } })
    });
    let invocation = json!({ "executionSuccessful": true, "toolExecutionNotifications": notices.collect::<Vec<_>>() });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    write!(
        out,
        r#"{{"$schema":"{schema}","version":"2.1.0","runs":[{{"tool":{tool},"invocations":[{invocation}],"results":["#
    )?;

    let files: Vec<_> = engine.snapshot().sources.iter().map(|source| uri(&file_of(&source.name, inputs))).collect();
    // Code scanning refuses a result that is in no file.
    let elsewhere = policy.or(inputs.first().map(PathBuf::as_path)).map(uri).or(files.first().cloned());
    for (at, finding) in findings.ranked.iter().enumerate() {
        let place = match findings.origin(engine, finding) {
            Some(Origin(source, row)) => files.get(source.0 as usize).map(|file| (file, row)),
            None => elsewhere.as_ref().map(|file| (file, 0)),
        };
        out.write_all(if at == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &result(engine, findings, finding, place))?;
    }
    out.write_all(b"\n]}]}\n")
}

fn result(engine: &Engine, findings: &Findings, finding: &Finding, place: Option<(&String, u32)>) -> Value {
    let (row, object) = (findings.row(engine, finding), findings.object_name(engine, finding));
    let principal = row.principal.map(|principal| principal.name);
    let mut location = json!({});
    if let Some((file, line)) = place {
        location["physicalLocation"] =
            json!({ "artifactLocation": { "uri": file }, "region": { "startLine": line.max(1) } });
    }
    if let Some(name) = Some(&object).filter(|name| !name.is_empty()).or(principal.as_ref()) {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": name }]);
    }
    let suppression = row.accepted.map(|accepted| {
        let justification = format!("{} (until {})", accepted.reason, accepted.expires);
        json!({ "kind": "external", "status": "accepted", "justification": justification })
    });
    // Square brackets would make a name a link.
    let text = row.message.to_string().replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.rule,
        "level": match finding.severity {
            Severity::Critical | Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low | Severity::Info => "note",
        },
        "message": { "text": text },
        "locations": [location],
        "suppressions": suppression.as_slice(),
        "properties": {
            "severity": finding.severity,
            "certain": finding.is_certain,
            "principal": principal,
            "object": object,
            "people": finding.people,
            "objects": finding.objects,
        },
    })
}

/// A source is named from the last part of its input's path on. This puts the folders back.
fn file_of(source: &str, inputs: &[PathBuf]) -> PathBuf {
    let (first, rest) = source.split_once('/').unwrap_or((source, ""));
    match inputs.iter().find(|input| crate::sources::last_part(input) == first) {
        Some(input) if input.is_dir() => input.join(rest),
        Some(input) => input.clone(),
        None => source.into(),
    }
}

fn uri(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(".").or(path.strip_prefix(here)).unwrap_or(path);
    utf8_percent_encode(&path.to_string_lossy().replace('\\', "/"), ESCAPED).to_string()
}
