//! The list of principals, and the parts of one principal's page.

use grantmap_engine::{
    Action, Comparison, Difference, Engine, Filter, GroupPath, Page, PrincipalId, PrincipalRef, PrincipalType, Tally,
};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span};

#[derive(Debug, Serialize, Deserialize)]
pub struct PrincipalFacts {
    pub principal: PrincipalRef,
    pub is_group: bool,
    pub account_admin: bool,
    pub from_provider: Option<bool>,
    /// Where it is listed, if anywhere.
    pub source: Option<String>,
    pub reach: Vec<(Action, Tally)>,
}

fn facts(Session { engine, reaches, .. }: &mut Session, id: PrincipalId) -> PrincipalFacts {
    let principal = engine.principal(id);
    PrincipalFacts {
        principal: engine.principal_ref(id),
        is_group: principal.is_group,
        account_admin: principal.account_admin,
        from_provider: principal.from_provider,
        source: principal.origin.map(|origin| engine.snapshot().describe(origin)),
        reach: reaches.entry(id).or_insert_with(|| engine.reach_tallies(id)).clone(),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Principals {
    pub text: String,
    pub kind: Option<PrincipalType>,
    pub span: Span,
}

impl Answer for Principals {
    type Reply = Paged<PrincipalFacts>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self
            .span
            .page(&session.engine.principals_matching(&self.text, self.kind.as_slice()), |&id| facts(session, id)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutPrincipal {
    pub name: String,
}

impl Answer for AboutPrincipal {
    type Reply = PrincipalFacts;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(facts(session, session.engine.find_principal(&self.name)?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Groups {
    pub name: String,
    pub span: Span,
}

impl Answer for Groups {
    type Reply = Paged<GroupPath>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.page(&engine.groups_of(engine.find_principal(&self.name)?), GroupPath::clone))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Members {
    pub name: String,
    pub span: Span,
}

impl Answer for Members {
    /// Each member, and whether it is a direct one.
    type Reply = Paged<(PrincipalRef, bool)>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let members = engine.members_of(engine.find_principal(&self.name)?);
        Ok(self
            .span
            .paged(Page::of(members, self.span.range(), |(id, is_direct)| (engine.principal_ref(id), is_direct))))
    }
}

/// The first few names that fit what has been typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuggestPrincipals {
    pub text: String,
}

impl Answer for SuggestPrincipals {
    type Reply = Vec<PrincipalRef>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(engine
            .principals_matching(&self.text, &[])
            .into_iter()
            .take(12)
            .map(|id| engine.principal_ref(id))
            .collect())
    }
}

fn compare(engine: &Engine, [one, other]: &[String; 2], span: Span) -> Result<([PrincipalId; 2], Comparison), Refusal> {
    let pair = [engine.find_principal(one)?, engine.find_principal(other)?];
    Ok((pair, engine.compare(pair, &Filter::default(), span.range())))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compare {
    pub names: [String; 2],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Compared {
    pub alike: u64,
    /// Each of the two, with the first of the groups that the other is not in.
    pub sides: [(PrincipalRef, Paged<PrincipalRef>); 2],
}

impl Answer for Compare {
    type Reply = Compared;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        let (pair, Comparison { alike, own_groups, .. }) = compare(engine, &self.names, Span::default())?;
        let first = Span { first: 0, count: 12 };
        let side = |at: usize| (engine.principal_ref(pair[at]), first.page(&own_groups[at], PrincipalRef::clone));
        Ok(Compared { alike, sides: [side(0), side(1)] })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Differences {
    pub names: [String; 2],
    pub span: Span,
}

impl Answer for Differences {
    type Reply = Paged<Difference>;

    fn answer(self, Session { engine, .. }: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(self.span.paged(compare(engine, &self.names, self.span)?.1.differences))
    }
}
