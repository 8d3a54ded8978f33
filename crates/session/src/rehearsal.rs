//! A browser compiles each function when it is first called, and optimises it once it has run for a while. That would
//! make the first drop and the first clicks the slowest by far. So a worker that has nothing to do yet goes through
//! both on the demo, and throws the answers away.

use grantmap_engine::{Action, MatrixQuery, Verdict};
use grantmap_model::ObjectKind;

use crate::{Access, Explain, Load, MatrixWindow, Refusal, Request, Session, Span, Subject};

const PERSON: &str = "ana@example.com";
const SCREENFUL: Span = Span { first: 0, count: 50 };

impl Session {
    pub fn rehearse() -> Result<(), Refusal> {
        let (session, _) =
            Self::load_json(&serde_json::to_string(&Load { demo: true, ..Load::default() })?, Vec::new())?;
        let mut session = session.ok_or(Refusal::NothingLoaded)?;
        session.ask_as_the_page_does(&MatrixWindow {
            query: MatrixQuery::default(),
            rows: SCREENFUL,
            columns: SCREENFUL,
        })?;

        let (engine, snapshot) = (&session.engine, session.engine.snapshot());
        let tables = snapshot.object_ids().filter(|&id| snapshot[id].kind == ObjectKind::Table);
        let tables: Vec<String> = tables.map(|id| engine.object_key(id)).collect();
        for object in tables.iter().take(1).cloned() {
            session.ask_as_the_page_does(&Explain { principal: PERSON.to_owned(), object, action: Action::Read })?;
        }
        for subject in tables.into_iter().map(Subject::Object).chain([Subject::Principal(PERSON.to_owned())]) {
            let (action, verdict) = (Some(Action::Read), Some(Verdict::Allowed));
            session.ask_as_the_page_does(&Access {
                subject,
                action,
                route: None,
                verdict,
                text: String::new(),
                span: SCREENFUL,
            })?;
        }
        Ok(())
    }

    fn ask_as_the_page_does<R: Request>(&mut self, request: &R) -> Result<String, Refusal> {
        self.answer_json(R::NAME, &serde_json::to_string(request)?)
    }
}
