//! The binary against stand-in workspaces on loopback.
#![allow(clippy::unwrap_used, reason = "the helpers of tests")]

mod collecting;
mod proxy;
mod signing_in;
mod workspaces;

use std::{collections::BTreeSet, fs, path::PathBuf, process::Command};

use grantmap_engine::{Engine, Filter, Route};
use grantmap_import::{Input, Options};
use grantmap_model::Snapshot;
use grantmap_stand_in::{Settings, StandIn, TOKEN};
use tempfile::TempDir;

fn imported(files: Vec<(&str, Vec<u8>)>) -> Snapshot {
    let inputs = files.into_iter().map(|(name, bytes)| Input::from_bytes(name, bytes));
    grantmap_import::import(inputs, &Options::default()).unwrap().snapshot
}

fn serve(sentences: &str, settings: Settings) -> StandIn {
    StandIn::start(grantmap_testkit::facts::snapshot(sentences).unwrap(), settings).unwrap()
}

const SHOP: &str = "people ana bob
    group analysts holds ana
    local group admins holds bob
    grant USE_CATALOG USE_SCHEMA on shop to analysts
    grant SELECT on shop.sales.orders to analysts
    grant SELECT on shop.sales.returns to bob
    grant USAGE on hive_metastore.old to analysts
    grant SELECT on hive_metastore.old.orders to analysts";

/// A home folder whose profiles are the given stand-ins.
struct Home(TempDir);

impl Home {
    fn with_config(text: &str) -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::write(home.path(".databrickscfg"), text).unwrap();
        home
    }

    fn new(profiles: &[(&str, &StandIn)]) -> Self {
        let section = |(name, it): &(&str, &StandIn)| format!("[{name}]\nhost = {}\ntoken = {TOKEN}\n", it.host());
        Self::with_config(&profiles.iter().map(section).collect::<String>())
    }

    fn of(stand_in: &StandIn) -> Self {
        Self::new(&[("DEFAULT", stand_in)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grantmap"));
        command.args(arguments.split_whitespace()).env_clear().env("HOME", self.0.path()).current_dir(self.0.path());
        command
    }

    /// The exit status, and what was said on stderr.
    fn attempt(&self, options: &str, variables: &[(&str, &str)]) -> (i32, String) {
        let output =
            self.command(&format!("collect -o out.json {options}")).envs(variables.iter().copied()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn collect(&self, options: &str) -> Snapshot {
        let (status, said) = self.attempt(options, &[]);
        assert_eq!(status, 0, "{said}");
        Snapshot::from_json(&fs::read(self.path("out.json")).unwrap()).unwrap()
    }
}

/// `principal action object route verdict`, for the routes that the stand-in's made-up compute does not bear on.
fn answers(snapshot: Snapshot) -> BTreeSet<String> {
    let engine = Engine::new(snapshot);
    let filter = Filter { routes: vec![Route::Direct, Route::View, Route::Share], ..Filter::default() };
    let facts = engine.snapshot();
    let on_data = engine.access(&filter).filter(|it| facts[it.object].kind < grantmap_model::ObjectKind::AnyFile);
    on_data
        .map(|it| {
            let (principal, object) = (engine.principal_name(it.principal), facts.full_name(it.object));
            format!("{principal} {} {object} {} {}", it.action, it.route, it.verdict)
        })
        .collect()
}

/// The verdict of a question such as `ana read shop.sales.orders`, by the direct route.
fn verdict(answers: &BTreeSet<String>, question: &str) -> String {
    let found = answers.iter().find_map(|answer| answer.strip_prefix(&format!("{question} direct ")));
    found.unwrap_or("none").to_owned()
}

#[track_caller]
fn assert_same(collected: &BTreeSet<String>, truth: &BTreeSet<String>) {
    let first = |a: &BTreeSet<String>, b| a.difference(b).take(5).cloned().collect::<Vec<_>>();
    assert!(!truth.is_empty());
    assert!(collected == truth, "lost: {:#?}\ngained: {:#?}", first(truth, collected), first(collected, truth));
}
