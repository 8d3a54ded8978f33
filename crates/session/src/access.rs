//! Who can reach an object, what a principal can reach, and the grants behind both.

use grantmap_engine::{
    self as engine, Action, Engine, Filter, GrantRow, ObjectRef, Page, PrincipalRef, Route, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

/// A principal by its name, or an object by its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Principal(String),
    Object(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub subject: Subject,
    pub action: Option<Action>,
    pub route: Option<Route>,
    pub verdict: Option<Verdict>,
    /// Words that the other side's name must hold.
    #[serde(default)]
    pub text: String,
    pub span: Span,
}

impl Access {
    pub(crate) fn filter(&self) -> Filter {
        let (actions, routes, verdicts) = (self.action.into_iter(), self.route.into_iter(), self.verdict.into_iter());
        Filter {
            actions: actions.collect(),
            routes: routes.collect(),
            verdicts: verdicts.collect(),
            ..Filter::default()
        }
    }

    /// Every row, whatever the span.
    pub(crate) fn all<'a>(
        &self,
        engine: &'a Engine,
        filter: &'a Filter,
    ) -> Result<Box<dyn Iterator<Item = engine::Answer> + 'a>, Refusal> {
        Ok(match &self.subject {
            Subject::Principal(name) => {
                let wanted = engine.objects_matching(&self.text, &[]);
                let all = engine.what_can(engine.find_principal(name)?, filter);
                Box::new(all.filter(move |answer| wanted.binary_search(&answer.object).is_ok()))
            }
            Subject::Object(key) => {
                let (object, wanted) = (engine.find_object(key)?, engine.principals_matching(&self.text, &[]));
                let own = engine.who_can(object, filter).take_while(move |answer| answer.object == object);
                Box::new(own.filter(move |answer| wanted.binary_search(&answer.principal).is_ok()))
            }
        })
    }
}

/// The side of an answer that was not asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Other {
    Principal(PrincipalRef),
    Object(ObjectRef),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessRow {
    pub other: Other,
    pub action: Action,
    pub route: Route,
    pub verdict: Verdict,
    pub via: String,
}

impl Answer for Access {
    type Reply = Paged<AccessRow>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let (filter, window) = (self.filter(), self.span.range());
        let Page { total, rows } = match &self.subject {
            _ if !self.text.is_empty() => Page::of(self.all(engine, &filter)?, window, |answer| answer),
            Subject::Principal(name) => engine.what_can_page(engine.find_principal(name)?, &filter, window),
            Subject::Object(key) => engine.who_can_page(engine.find_object(key)?, &filter, window),
        };
        let mut via = engine.vias();
        let row = |answer @ engine::Answer { principal, object, action, route, verdict }| {
            let other = match self.subject {
                Subject::Principal(_) => Other::Object(engine.object_ref(object)),
                Subject::Object(_) => Other::Principal(engine.principal_ref(principal)),
            };
            AccessRow { other, action, route, verdict, via: via(answer) }
        };
        Ok(self.span.paged(Page { total, rows: rows.into_iter().map(row).collect() }))
    }
}

/// The grants that name a principal, or that stand on an object or above it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grants {
    pub subject: Subject,
    pub span: Span,
}

impl Answer for Grants {
    type Reply = Paged<GrantRow>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.paged(match &self.subject {
            Subject::Principal(name) => engine.grants_to(engine.find_principal(name)?, self.span.range()),
            Subject::Object(key) => engine.grants_affecting(engine.find_object(key)?, self.span.range()),
        }))
    }
}
