//! Trying SQL before anyone runs it, and proposing some.

use grantmap_engine::{
    Action, Change, DiffSummary, DiffView, Goal, ObjectRef, PrincipalRef, Proposal, Script, Trial, WhatIf,
};
use grantmap_model::names;
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session};

impl Session {
    /// The latest result is kept, for the lists that are asked about it.
    pub(crate) fn try_out(&mut self, sql: &str) -> Result<(DiffView<'_>, &WhatIf), Refusal> {
        let tried = match self.tried.take().filter(|(known, _)| known == sql) {
            Some(tried) => tried,
            None => (sql.to_owned(), self.engine.what_if(&[Trial::new("SQL", sql)])?),
        };
        let (_, what_if) = self.tried.insert(tried);
        Ok((what_if.view(&self.engine), what_if))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrySql {
    pub sql: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tried {
    pub summary: DiffSummary,
    pub undo: String,
}

impl Answer for TrySql {
    type Reply = Tried;

    fn answer(self, session: &mut Session) -> Result<Tried, Refusal> {
        let (view, what_if) = session.try_out(&self.sql)?;
        Ok(Tried { summary: what_if.diff.summary(), undo: Script::of(&view.changes()).undo })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Propose {
    pub goal: Goal,
    pub principal: String,
    pub object: String,
    pub action: Action,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Proposed {
    pub goal: Goal,
    pub principal: PrincipalRef,
    pub object: ObjectRef,
    pub action: Action,
    pub proposals: Vec<Proposal>,
}

impl Answer for Propose {
    type Reply = Proposed;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Proposed, Refusal> {
        let Self { goal, action, .. } = self;
        let (principal, object) = (engine.find_principal(&self.principal)?, engine.find_object(&self.object)?);
        let proposals = engine.propose(goal, principal, object, action)?;
        Ok(Proposed {
            goal,
            principal: engine.principal_ref(principal),
            object: engine.object_ref(object),
            action,
            proposals,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Grant,
    Revoke,
    Join,
    Leave,
    Own,
}

/// The SQL for a change that was picked rather than typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compose {
    pub verb: Verb,
    pub principal: String,
    pub privilege: String,
    /// An object or, to join or leave, a group.
    pub target: String,
}

impl Answer for Compose {
    type Reply = String;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<String, Refusal> {
        let principal = engine.find_principal(&self.principal)?;
        let name = &engine.snapshot()[engine.principal(principal).name];
        let object = || engine.find_object(&self.target);
        let privilege = || object().map(|object| engine.privilege(name, &names::privilege(&self.privilege), object));
        let member = || match engine.find_principal(&self.target)? {
            group if engine.principal(group).is_group => Ok(engine.member(principal, group)),
            _ => Err(Refusal::Explained(format!("{} is not a group.", self.target))),
        };
        let change = match self.verb {
            Verb::Grant => Change::Grant(privilege()?),
            Verb::Revoke => Change::Revoke(privilege()?),
            Verb::Join => Change::AddMember(member()?),
            Verb::Leave => Change::RemoveMember(member()?),
            Verb::Own => engine.set_owner(object()?, name),
        };
        Ok(change.sql())
    }
}
