//! The files of a pack that all its answers come from.

use std::{fmt::Display, io};

use grantmap_engine::{
    Engine,
    findings::{Date, Policy},
};
use grantmap_import::{DateOrder, Input, Options, Roster};
use grantmap_model::Snapshot;
use grantmap_review::{Review, Scope};
use serde::{Deserialize, Serialize};

use crate::{Error, InputFile, Statement, file};

/// Raise this for any change that an earlier release would misread, and migrate the older versions on reading.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// How a pack came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    pub grantmap_pack: u32,
    /// "Grantmap 0.1.0"
    pub made_with: String,
    /// In RFC 3339 and UTC.
    pub made_at: String,
    pub scope: Scope,
    /// Of the whole estate with its real names, which is what a sign-off names.
    pub snapshot_sha256: String,
    pub has_pseudonyms: bool,
    /// How many of the policy's rules lost objects to the scope.
    pub rules_narrowed: usize,
    /// Findings on the scope that only the whole estate shows, as when the mask that is bypassed is in another view.
    pub findings_from_outside: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub statement: Statement,
    pub inputs: Vec<InputFile>,
}

impl About {
    /// The day on which leavers, exceptions and dormancy are judged: that stated for the collection, or else the pack's.
    pub fn day(&self) -> &str {
        self.statement.collected_at.get(..10).or(self.made_at.get(..10)).unwrap_or_default()
    }

    pub(crate) fn today(&self) -> Result<Date, Error> {
        self.day().parse().map_err(|_| Error::Time(self.made_at.clone()))
    }
}

pub struct Facts {
    pub about: About,
    pub snapshot: Snapshot,
    pub earlier: Option<Snapshot>,
    pub policy: Option<String>,
    pub review: Option<Review>,
    pub rosters: Vec<Roster>,
}

/// The same, ready for questions.
#[derive(Clone, Copy)]
pub(crate) struct Evidence<'a> {
    pub about: &'a About,
    pub engine: &'a Engine,
    pub earlier: Option<&'a Engine>,
    pub policy: Option<&'a str>,
    pub review: Option<&'a Review>,
    pub rosters: &'a [Roster],
}

fn unreadable<E: Display>(name: &'static str) -> impl Fn(E) -> Error {
    move |cause| Error::Unreadable(name, cause.to_string())
}

impl Facts {
    /// It takes the files by their names, and passes over the others.
    pub fn open(files: &[Input]) -> Result<Self, Error> {
        let find = |name| files.iter().find(|file| file.name == name);
        let text = |name| find(name).map(|file| file.text().map_err(unreadable(name))).transpose();
        let snapshot = |name| {
            let import = |file: &Input| grantmap_import::import([file.clone()], &Options::default());
            find(name).map(|file| import(file).map(|it| it.snapshot).map_err(unreadable(name))).transpose()
        };
        let missing = |name| unreadable(name)("it is missing");
        let about = text(file::ABOUT)?.ok_or_else(|| missing(file::ABOUT))?;
        let about: serde_json::Value = serde_json::from_str(&about).map_err(unreadable(file::ABOUT))?;
        if about["grantmap_pack"].as_u64() > Some(FORMAT_VERSION.into()) {
            return Err(unreadable(file::ABOUT)("it is from a newer Grantmap"));
        }
        let rosters = text(file::ROSTERS)?.map(|text| serde_json::from_str(&text)).transpose();
        Ok(Self {
            about: serde_json::from_value(about).map_err(unreadable(file::ABOUT))?,
            snapshot: snapshot(file::SNAPSHOT)?.ok_or_else(|| missing(file::SNAPSHOT))?,
            earlier: snapshot(file::EARLIER)?,
            policy: text(file::POLICY)?,
            review: text(file::DECISIONS)?
                .map(|text| Review::read(&text))
                .transpose()
                .map_err(unreadable(file::DECISIONS))?,
            rosters: rosters.map_err(unreadable(file::ROSTERS))?.unwrap_or_default(),
        })
    }

    pub(crate) fn with_evidence<T>(self, then: impl FnOnce(Evidence) -> Result<T, Error>) -> Result<T, Error> {
        let (mut engine, earlier) = (Engine::new(self.snapshot), self.earlier.map(Engine::new));
        follow(&mut engine, self.policy.as_deref())?;
        let (policy, review) = (self.policy.as_deref(), self.review.as_ref());
        then(Evidence {
            about: &self.about,
            engine: &engine,
            earlier: earlier.as_ref(),
            policy,
            review,
            rosters: &self.rosters,
        })
    }
}

/// Makes the engine go by the policy's sensitive tags and names.
pub(crate) fn follow(engine: &mut Engine, policy: Option<&str>) -> Result<(), Error> {
    let settings = policy.unwrap_or_default().parse::<Policy>()?.sensitive.unwrap_or_default();
    if *engine.sensitivity_settings() != settings {
        engine.set_sensitivity_settings(settings);
    }
    Ok(())
}

impl Evidence<'_> {
    /// In the order of [`file::FACTS`].
    pub fn files(&self) -> io::Result<Vec<(&'static str, Vec<u8>)>> {
        let saved = |engine: &Engine| {
            let mut bytes = Vec::new();
            grantmap_import::save(engine.snapshot(), &mut bytes, true).map(|()| bytes)
        };
        let contents = [
            Some(serde_json::to_vec_pretty(self.about)?),
            Some(saved(self.engine)?),
            self.earlier.map(saved).transpose()?,
            self.policy.map(Into::into),
            self.review.map(|review| review.write().into()),
            (!self.rosters.is_empty()).then(|| serde_json::to_vec(self.rosters)).transpose()?,
        ];
        Ok(file::FACTS.into_iter().zip(contents).filter_map(|(name, bytes)| Some((name, bytes?))).collect())
    }
}
