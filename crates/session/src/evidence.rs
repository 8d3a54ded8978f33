//! How complete the inputs are, and making and checking an evidence pack.

use std::{io::Read, rc::Rc};

use grantmap_import::{DateOrder, Input};
use grantmap_pack::{About, Completeness, InputFile, InputLine, Naming, Order, Statement};
use grantmap_review::Pseudonyms;
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, PolicyChoice, Refusal, Session, Span, last::Last};

/// Where the loaded facts came from.
#[derive(Default)]
pub(crate) struct Provenance {
    pub inputs: Vec<Input>,
    pub is_demo: bool,
    /// If the inputs are an evidence pack's.
    pub pack: Option<About>,
    /// Hashing reads every file again, so it waits until someone asks.
    pub hashed: Last<(), Vec<InputFile>>,
    pub last_manifest: String,
}

impl From<grantmap_pack::Error> for Refusal {
    fn from(error: grantmap_pack::Error) -> Self {
        Self::Explained(error.to_string())
    }
}

impl Session {
    fn input_files(&self) -> Result<Rc<Vec<InputFile>>, Refusal> {
        self.provenance.hashed.get(&(), || {
            let hashed = || InputFile::all(&self.provenance.inputs).map_err(grantmap_pack::Error::from);
            let mut files = self.provenance.pack.as_ref().map_or_else(hashed, |pack| Ok(pack.inputs.clone()))?;
            files.iter_mut().for_each(|file| file.name = self.shown(&file.name));
            Ok(files)
        })
    }

    fn statement(&self, typed: Statement) -> Statement {
        let Statement { collected_by, rights, collected_at } = match &self.provenance.pack {
            Some(pack) => pack.statement.clone(),
            None if self.provenance.is_demo && typed == Statement::default() => {
                Statement::of(grantmap_demo::COLLECTED_BY)
            }
            None => typed,
        };
        Statement { collected_by: self.shown(&collected_by), rights: self.shown(&rights), collected_at }
    }

    /// Takes a [`MakePack`] and the site's files, and gives a zip.
    pub fn pack_json(&mut self, json: &str, site: &[Input]) -> Result<Vec<u8>, Refusal> {
        let MakePack { scope, policy, date_order, pseudonyms, statement, made_at } = serde_json::from_str(json)?;
        let policy = policy.text().map(|text| self.shown(text));
        let naming = match self.pseudonyms {
            Some(_) => Naming::Hidden,
            None if pseudonyms => Naming::Hide(Pseudonyms::for_snapshot(self.engine.snapshot()).into()),
            None => Naming::Real,
        };
        let (inputs, statement) = (self.input_files()?.to_vec(), self.statement(statement));
        let review = self.review().map(|campaign| campaign.review().clone());
        let order = Order {
            engine: &mut self.engine,
            earlier: self.earlier.as_ref().map(|earlier| &earlier.engine),
            policy: policy.as_deref(),
            review: review.as_ref(),
            rosters: &self.rosters,
            date_order,
            scope: &scope,
            naming,
            inputs,
            statement,
            made_at: &made_at,
        };
        let pack = order.make(|name| {
            let mut bytes = Vec::new();
            site.iter().find(|file| file.name == name)?.open().ok()?.read_to_end(&mut bytes).ok().map(|_| bytes)
        })?;
        self.provenance.last_manifest.clone_from(&pack.manifest_sha256);
        Ok(pack.zip()?)
    }

    /// Takes the hash that was kept, or empty text, and a pack's files. It gives a `Verification`, and needs no estate.
    pub fn verify_json(json: &str, files: &[Input]) -> Result<String, Refusal> {
        let kept: String = serde_json::from_str(json)?;
        Ok(serde_json::to_string(&grantmap_pack::verify(files, Some(kept.trim()).filter(|kept| !kept.is_empty()))?)?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MakePack {
    /// As typed.
    pub scope: Vec<String>,
    pub policy: PolicyChoice,
    pub date_order: Option<DateOrder>,
    pub pseudonyms: bool,
    pub statement: Statement,
    /// In RFC 3339.
    pub made_at: String,
}

/// The SHA-256 of the manifest of the pack that was made last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ManifestHash;

impl Answer for ManifestHash {
    type Reply = String;

    fn answer(self, session: &mut Session) -> Result<String, Refusal> {
        Ok(session.provenance.last_manifest.clone())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutInputs {
    pub statement: Statement,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct InputsProfile {
    /// A label and a value each.
    pub collection: Vec<[String; 2]>,
    pub lines: Paged<InputLine>,
    /// Used and skipped, in all.
    pub rows: [u64; 2],
}

impl Answer for AboutInputs {
    type Reply = InputsProfile;

    fn answer(self, session: &mut Session) -> Result<InputsProfile, Refusal> {
        let (files, statement) = (session.input_files()?, session.statement(self.statement));
        let all = Completeness::new(session.engine.snapshot(), &session.rosters, &files, &statement);
        Ok(InputsProfile {
            lines: self.span.page(&all.lines, InputLine::clone),
            rows: all.rows(),
            collection: all.collection,
        })
    }
}
