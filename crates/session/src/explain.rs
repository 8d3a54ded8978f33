//! What the panel says about one principal and one object.

use grantmap_engine::{
    Action, AnswerRow, Explanation, Exposure, Filter, Level, ObjectRef, Outcome, Page, PrincipalRef,
};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explain {
    pub principal: String,
    pub object: String,
    pub action: Action,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Explained {
    pub principal: PrincipalRef,
    pub object: ObjectRef,
    pub action: Action,
    /// The actions that can be asked about, each with its outcome unless the object is a catalog or schema.
    pub actions: Vec<(Action, Option<Outcome>)>,
    /// Absent where the action means something only for what is inside the object.
    pub own: Option<Explanation>,
    /// For a catalog or schema: the first answers for what is in it, which its roll-up counts.
    pub inside: Option<Paged<AnswerRow>>,
    /// For a table that the principal reads: the columns that it does not get raw.
    pub withheld: Vec<Exposure>,
}

impl Answer for Explain {
    type Reply = Explained;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Explained, Refusal> {
        let (principal, object) = (engine.find_principal(&self.principal)?, engine.find_object(&self.object)?);
        let (subtree, action) = (engine.snapshot().subtree(object), self.action);
        let is_container = subtree.len() > 1;
        let inside = is_container.then(|| {
            let (filter, span) = (Filter { actions: vec![action], ..Filter::default() }, Span { first: 0, count: 40 });
            let all = engine.what_can(principal, &filter).skip_while(|answer| answer.object <= object);
            let within = all.take_while(|answer| subtree.contains(&answer.object.0));
            span.paged(Page::of(within, span.range(), |answer| engine.describe(answer)))
        });
        let offered =
            Action::ALL.iter().filter(|&&other| is_container || other == action || engine.supports(object, other));
        let seen = (action == Action::Read && !is_container).then(|| engine.view_as(principal, object, 0..1).rows);
        let columns = seen.into_iter().flatten().flat_map(|table| table.columns);
        Ok(Explained {
            withheld: columns.filter(|column| column.level != Level::Raw).collect(),
            principal: engine.principal_ref(principal),
            object: engine.object_ref(object),
            action,
            actions: offered
                .map(|&other| (other, (!is_container).then(|| engine.outcome(principal, object, other))))
                .collect(),
            own: (!is_container || engine.supports(object, action)).then(|| engine.explain(principal, object, action)),
            inside,
        })
    }
}
