//! What differs from an earlier snapshot, and the lists that it shares with a what-if.

use grantmap_engine::{
    Cause, CauseId, CauseKind, ColumnChange, Diff, DiffSummary, DiffView, Engine, Filter, PrincipalRef, Sheet,
    ShiftFilter, ShiftKind, ShiftRow,
};
use grantmap_import::{ImportError, Input, Options};
use grantmap_model::Snapshot;
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Reviewing, Session, Span};

pub(crate) struct Earlier {
    pub engine: Engine,
    diff: Diff,
}

/// Comes with files, as a load does. Until it succeeds, the earlier snapshot that was there stays.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadEarlier {
    /// Read the demo's previous quarter, and no files.
    pub demo: bool,
}

/// No files means the demo's previous quarter.
pub(crate) fn import_earlier(files: Option<Vec<Input>>) -> Result<Snapshot, Refusal> {
    let explained = |error: ImportError| Refusal::Explained(error.to_string());
    let Some(files) = files else { return grantmap_demo::PREVIOUS.snapshot().map_err(explained) };
    let imported = grantmap_import::import(files, &Options::default()).map_err(explained)?;
    if let Some(question) = imported.questions.iter().find(|question| question.blocking) {
        let remedy = "Load these files by themselves, answer there, save a snapshot, and compare with that.";
        return Err(Refusal::Explained(format!("{}: {} {remedy}", question.file, question.text)));
    }
    Ok(imported.snapshot)
}

impl Session {
    pub fn load_earlier_json(&mut self, json: &str, files: Vec<Input>) -> Result<(), Refusal> {
        let LoadEarlier { demo } = serde_json::from_str(json)?;
        let mut snapshot = import_earlier((!demo).then_some(files))?;
        if let Some(pseudonyms) = &mut self.pseudonyms {
            snapshot = pseudonyms.get_mut().hide_snapshot(snapshot, &mut []);
        }
        self.earlier = None;
        let engine = Engine::new(snapshot);
        self.earlier = Some(Earlier { diff: Diff::new(&engine, &self.engine), engine });
        self.reviewing.iter_mut().for_each(Reviewing::weigh_again);
        Ok(())
    }

    pub fn earlier_engine(&self) -> Option<&Engine> {
        self.earlier.as_ref().map(|earlier| &earlier.engine)
    }

    /// From the earlier snapshot to the loaded one, if there is an earlier one.
    pub fn since_earlier(&self) -> Option<DiffView<'_>> {
        self.earlier.as_ref().map(|earlier| earlier.diff.view(&earlier.engine, &self.engine))
    }

    fn between(&mut self, states: &States) -> Result<DiffView<'_>, Refusal> {
        match states {
            States::SinceEarlier => self.since_earlier().ok_or(Refusal::NothingLoaded),
            States::After(sql) => self.try_out(sql).map(|(view, _)| view),
        }
    }

    pub(crate) fn changes_sheet(&self, states: &States, sheet: ChangesSheet) -> Result<Sheet<'_>, Refusal> {
        let view = match (states, &self.tried) {
            (States::SinceEarlier, _) => self.since_earlier().ok_or(Refusal::NothingLoaded)?,
            (States::After(sql), Some((tried, what_if))) if sql == tried => what_if.view(&self.engine),
            (States::After(_), _) => return Err(Refusal::Explained("Try the SQL first.".to_owned())),
        };
        Ok(match sheet {
            ChangesSheet::Access(wanted) => view.shifts_sheet(wanted, Filter::default()),
            ChangesSheet::Causes => view.causes_sheet(),
            ChangesSheet::Columns => view.columns_sheet(),
        })
    }
}

/// Which two states are compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum States {
    SinceEarlier,
    /// What is loaded, and what it would be after this SQL.
    After(String),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum ChangesSheet {
    Access(ShiftFilter),
    Causes,
    Columns,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Changes {
    /// Tells one earlier snapshot from the next, so that the page asks again.
    pub attempt: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Changed {
    pub earlier_name: String,
    pub earlier_taken_at: Option<String>,
    pub summary: DiffSummary,
}

impl Answer for Changes {
    type Reply = Option<Changed>;

    fn answer(self, session: &mut Session) -> Result<Option<Changed>, Refusal> {
        Ok(session.earlier.as_ref().map(|Earlier { engine, diff }| {
            let snapshot = engine.snapshot();
            let first_source = snapshot.sources.first().map(|source| &source.name).filter(|_| snapshot.name.is_empty());
            Changed {
                earlier_name: first_source.unwrap_or(&snapshot.name).clone(),
                earlier_taken_at: snapshot.taken_at.clone(),
                summary: diff.summary(),
            }
        }))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Causes {
    pub states: States,
    pub kind: Option<CauseKind>,
    pub span: Span,
}

impl Answer for Causes {
    type Reply = Paged<Cause>;

    fn answer(self, session: &mut Session) -> Result<Paged<Cause>, Refusal> {
        Ok(self.span.paged(session.between(&self.states)?.causes_page(self.kind, self.span.range())))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutCause {
    pub states: States,
    pub cause: CauseId,
}

impl Answer for AboutCause {
    type Reply = Option<Cause>;

    fn answer(self, session: &mut Session) -> Result<Option<Cause>, Refusal> {
        Ok(session.between(&self.states)?.find_cause(self.cause))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shifts {
    pub states: States,
    pub filter: ShiftFilter,
    pub span: Span,
}

impl Answer for Shifts {
    type Reply = Paged<ShiftRow>;

    fn answer(self, session: &mut Session) -> Result<Paged<ShiftRow>, Refusal> {
        Ok(self.span.paged(session.between(&self.states)?.shifts_page(self.filter, self.span.range())))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Affected {
    pub states: States,
    pub effect: ShiftKind,
    pub span: Span,
}

impl Answer for Affected {
    type Reply = Paged<PrincipalRef>;

    fn answer(self, session: &mut Session) -> Result<Paged<PrincipalRef>, Refusal> {
        Ok(self.span.paged(session.between(&self.states)?.principals_page(self.effect, self.span.range())))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedColumns {
    pub states: States,
    pub span: Span,
}

impl Answer for ChangedColumns {
    type Reply = Paged<ColumnChange>;

    fn answer(self, session: &mut Session) -> Result<Paged<ColumnChange>, Refusal> {
        Ok(self.span.paged(session.between(&self.states)?.columns_page(self.span.range())))
    }
}
