//! What became of the files.

use grantmap_import::Question;
use grantmap_model::{Disagreement, Source};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Imports {
    /// The first source wanted.
    pub first: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ImportsReply {
    pub sources: Paged<Source>,
    pub questions: Paged<Question>,
    pub disagreements: Paged<Conflict>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Conflict {
    pub subject: String,
    pub field: String,
    /// Each value, and where it was recorded.
    pub values: [(String, String); 2],
}

impl Imports {
    pub const ROWS: usize = 100;
}

impl Answer for Imports {
    type Reply = ImportsReply;

    fn answer(self, session: &mut Session) -> Result<ImportsReply, Refusal> {
        let snapshot = session.engine.snapshot();
        let conflict = |it: &Disagreement| Conflict {
            subject: it.subject.clone(),
            field: it.field.clone(),
            values: it.values.clone().map(|(value, origin)| (value, snapshot.describe(origin))),
        };
        let sources: Vec<_> =
            snapshot.sources.iter().chain(session.rosters.iter().map(|roster| &roster.source)).collect();
        let from = |first| Span { first, count: Self::ROWS };
        Ok(ImportsReply {
            sources: from(self.first).page(&sources, |&source| source.clone()),
            questions: from(0).page(&session.questions, Question::clone),
            disagreements: from(0).page(&snapshot.disagreements, conflict),
        })
    }
}
