#![cfg(test)]

mod agreement;
mod census;
mod changes;
mod conformance;
mod cuts;
mod demo;
mod exposure;
mod findings;
mod generated;
mod laws;
mod leavers;
mod pictures;
mod policies;
mod pseudonyms;
mod remasking;
mod reviews;

use std::collections::BTreeMap;

use grantmap_engine::{Action, Engine, Filter, Route, Verdict};
use grantmap_import::{Input, Options, import};
use grantmap_model::Snapshot;

/// Every verdict, by principal, object, action and route.
type Answers = BTreeMap<(String, String, Action, Route), Verdict>;

fn answers(engine: &Engine) -> Answers {
    let filter = Filter::default();
    let rows = engine.access(&filter).map(|answer| {
        let principal = engine.principal_name(answer.principal).into_owned();
        ((principal, engine.object_key(answer.object), answer.action, answer.route), answer.verdict)
    });
    rows.collect()
}

/// Imports files that must leave no question open.
fn imported<'a>(files: impl IntoIterator<Item = (&'a str, Vec<u8>)>) -> Result<Snapshot, String> {
    let inputs = files.into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes));
    let imported = import(inputs, &Options::default()).map_err(|error| error.to_string())?;
    imported.questions.first().map_or(Ok(imported.snapshot), |question| Err(question.text.clone()))
}

fn saved(snapshot: &Snapshot) -> Vec<u8> {
    let mut bytes = Vec::new();
    snapshot.write_json(&mut bytes).unwrap();
    bytes
}
