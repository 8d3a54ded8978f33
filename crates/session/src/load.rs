//! From files to a session.

use grantmap_engine::{Coverage, Engine, Matrix};
use grantmap_import::{ImportError, Imported, Input, Options, Problem, RecipeInfo};
use grantmap_pack::{About, Facts};
use grantmap_review::Pseudonyms;
use serde::{Deserialize, Serialize};

use crate::{Provenance, Refusal, Session};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Load {
    /// Read the demo, unless there are exports. A roster by itself replaces only the demo's own.
    pub demo: bool,
    /// The files are those of an evidence pack.
    pub pack: bool,
    pub options: Options,
    /// If there is one, people get the pseudonyms of this key.
    pub pseudonym_key: Option<String>,
}

/// What every screen shows about the estate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loaded {
    pub is_demo: bool,
    pub has_pseudonyms: bool,
    pub has_roster: bool,
    /// If it came out of an evidence pack.
    pub pack: Option<About>,
    /// Empty if no file names it.
    pub name: String,
    pub taken_at: Option<String>,
    pub sources: usize,
    pub questions: usize,
    pub disagreements: usize,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejected {
    pub problems: Vec<Problem>,
    /// What an unknown table can be mapped to.
    pub recipes: Vec<RecipeInfo>,
}

impl Session {
    pub fn load(load: &Load, mut files: Vec<Input>) -> Result<(Self, Loaded), Rejected> {
        let import = |files: &[Input]| grantmap_import::import(files.to_vec(), &load.options);
        let own = (!load.demo || !files.is_empty()).then(|| import(&files));
        let own = own.filter(|outcome| !(load.demo && outcome.as_ref().is_err_and(|error| error.is_only_a_roster)));
        let is_demo = own.is_none();
        let outcome = own.unwrap_or_else(|| {
            let has_roster = !files.is_empty();
            let demo = grantmap_demo::CURRENT.inputs().into_iter();
            files.extend(demo.filter(|input| !has_roster || input.name != grantmap_demo::ROSTER));
            import(&files)
        });
        let mut imported = outcome.map_err(|ImportError { mut problems, .. }| {
            let samples = problems.iter_mut().filter_map(|problem| problem.table.as_mut());
            samples.filter(|_| load.pseudonym_key.is_some()).for_each(|table| table.rows.clear());
            Rejected { problems, recipes: grantmap_import::recipes() }
        })?;
        if is_demo {
            grantmap_demo::CURRENT.label(&mut imported.snapshot);
        }
        Ok(Self::start(load, imported, Provenance { inputs: files, is_demo, ..Provenance::default() }))
    }

    fn open_pack(load: &Load, files: &[Input]) -> Result<(Self, Loaded), Refusal> {
        let Facts { about, snapshot, rosters, .. } = Facts::open(files)?;
        let imported = Imported { snapshot, questions: Vec::new(), rosters };
        Ok(Self::start(load, imported, Provenance { pack: Some(about), ..Provenance::default() }))
    }

    fn start(load: &Load, imported: Imported, provenance: Provenance) -> (Self, Loaded) {
        let Imported { mut snapshot, mut questions, mut rosters } = imported;
        let mut pseudonyms = load.pseudonym_key.as_deref().map(Pseudonyms::new);
        if let Some(pseudonyms) = &mut pseudonyms {
            snapshot = pseudonyms.hide_snapshot(snapshot, &mut rosters);
            // They quote files and names, and their answers would be of no use without those.
            questions.clear();
        }
        let engine = Engine::new(snapshot);
        let snapshot = engine.snapshot();
        let loaded = Loaded {
            is_demo: provenance.is_demo,
            has_pseudonyms: pseudonyms.is_some(),
            has_roster: !rosters.is_empty(),
            pack: provenance.pack.clone(),
            name: snapshot.name.clone(),
            taken_at: snapshot.taken_at.clone(),
            sources: snapshot.sources.len(),
            questions: questions.len(),
            disagreements: snapshot.disagreements.len(),
            coverage: engine.coverage(),
        };
        (
            Self {
                engine,
                provenance,
                questions,
                rosters,
                staff: Default::default(),
                reviewing: None,
                pseudonyms: pseudonyms.map(Into::into),
                matrix: Matrix::default(),
                checked: Default::default(),
                leaks: None,
                earlier: None,
                tried: None,
                widest: None,
                reaches: Default::default(),
                found_objects: None,
            },
            loaded,
        )
    }

    /// The session, if the files could be read, and a `Result<Loaded, Rejected>` for the page.
    pub fn load_json(json: &str, files: Vec<Input>) -> Result<(Option<Self>, String), Refusal> {
        let load: Load = serde_json::from_str(json)?;
        let outcome = if load.pack { Ok(Self::open_pack(&load, &files)?) } else { Self::load(&load, files) };
        let (session, reply) = match outcome {
            Ok((session, loaded)) => (Some(session), Ok(loaded)),
            Err(rejected) => (None, Err(rejected)),
        };
        Ok((session, serde_json::to_string(&reply)?))
    }
}
