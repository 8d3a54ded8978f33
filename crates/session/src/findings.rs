//! Findings, and the lists of privileged principals and unusual accounts.

use std::{io::Write, rc::Rc};

use grantmap_engine::{
    Engine, ObjectRef, PrincipalId, PrincipalRef,
    findings::{
        Account, Date, FindingDetail, FindingFilter, FindingRow, Findings, Policy, Privileged, Role, Rule, Scope,
        Severity, Unchecked,
    },
};
use serde::{Deserialize, Serialize};

use crate::{Answer, Paged, Refusal, Session, Span, last::Last};

const MOST_EVIDENCE: usize = 30;
const MOST_NAMED: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PolicyChoice {
    #[default]
    None,
    Demo,
    /// A policy file's text.
    Text(String),
}

impl PolicyChoice {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::None => None,
            Self::Demo => Some(grantmap_demo::POLICY),
            Self::Text(text) => Some(text),
        }
    }
}

/// What findings depend on, besides the estate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checking {
    #[serde(default)]
    pub policy: PolicyChoice,
    /// `YYYY-MM-DD`
    pub today: String,
}

impl Checking {
    pub fn read(&self, session: &Session) -> Result<(Policy, Date), Refusal> {
        let policy = session.shown(self.policy.text().unwrap_or_default()).parse()?;
        Ok((policy, day(&self.today)?))
    }
}

pub(crate) fn day(text: &str) -> Result<Date, Refusal> {
    Ok(text.parse().map_err(<serde_json::Error as serde::de::Error>::custom)?)
}

#[derive(Default)]
pub(crate) struct Checked {
    findings: Last<Checking, Findings>,
    matching: Last<(Checking, FindingFilter), Vec<usize>>,
    privileged: Last<(), Vec<Privileged>>,
    accounts: Last<Checking, Vec<Account>>,
}

impl Session {
    /// Findings go by the policy's sensitive tags and names, whatever another page last set.
    pub fn follow(&mut self, checking: &Checking) -> Result<Rc<Findings>, Refusal> {
        let settings = checking.read(self)?.0.sensitive.unwrap_or_default();
        if *self.engine.sensitivity_settings() != settings {
            self.engine.set_sensitivity_settings(settings);
        }
        self.findings(checking)
    }

    fn findings(&self, checking: &Checking) -> Result<Rc<Findings>, Refusal> {
        self.checked.findings.get(checking, || {
            let (policy, today) = checking.read(self)?;
            Ok(self.engine.findings(&policy, Scope::Everything, today))
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingCounts {
    pub checking: Checking,
    pub accepted: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Counted {
    /// Of the open findings or the accepted ones, as asked. Gravest first.
    pub by_severity: Vec<(Severity, u64)>,
    pub by_rule: Vec<(Rule, u64)>,
    pub unchecked: Vec<Unchecked>,
}

impl Answer for FindingCounts {
    type Reply = Counted;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let findings = session.follow(&self.checking)?;
        let (mut by_severity, mut by_rule) = ([0; Severity::ALL.len()], [0; Rule::ALL.len()]);
        for finding in findings.ranked.iter().filter(|finding| finding.is_accepted() == self.accepted) {
            by_severity[finding.severity as usize] += 1;
            by_rule[finding.rule as usize] += 1;
        }
        Ok(Counted {
            by_severity: Severity::ALL.iter().copied().zip(by_severity).rev().collect(),
            by_rule: Rule::ALL.iter().copied().zip(by_rule).collect(),
            unchecked: findings.unchecked.clone(),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingList {
    pub checking: Checking,
    #[serde(default)]
    pub filter: FindingFilter,
    #[serde(default)]
    pub accepted: bool,
    pub span: Span,
}

impl FindingList {
    fn ranks(&self, session: &Session, findings: &Findings) -> Result<Vec<usize>, Refusal> {
        let key = (self.checking.clone(), self.filter.clone());
        let matching = session.checked.matching.get(&key, || Ok(findings.matching(&session.engine, &self.filter)))?;
        Ok(matching.iter().copied().filter(|&rank| findings.ranked[rank].is_accepted() == self.accepted).collect())
    }
}

impl Answer for FindingList {
    /// Each finding with its rank, by which [`AboutFinding`] knows it.
    type Reply = Paged<(usize, FindingRow)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let findings = session.follow(&self.checking)?;
        let row = |&rank: &usize| (rank, findings.row(&session.engine, &findings.ranked[rank]));
        Ok(self.span.page(&self.ranks(session, &findings)?, row))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AboutFinding {
    pub checking: Checking,
    pub rank: usize,
}

impl Answer for AboutFinding {
    type Reply = Option<FindingDetail>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let findings = session.follow(&self.checking)?;
        Ok(findings.ranked.get(self.rank).map(|finding| findings.detail(&session.engine, finding, MOST_EVIDENCE)))
    }
}

/// Whether a principal fits the text, or has a member who does.
fn fitting(engine: &Engine, text: &str) -> impl Fn(PrincipalId) -> bool {
    let found = (!text.trim().is_empty()).then(|| engine.principals_matching(text, &[]));
    move |id| {
        let fits = |id| found.as_ref().is_none_or(|found| found.binary_search(&id).is_ok());
        fits(id) || (engine.principal(id).is_group && engine.members_of(id).any(|(member, _)| fits(member)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PrivilegedList {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PrivilegedRow {
    pub principal: PrincipalRef,
    pub role: Role,
    pub objects: Paged<ObjectRef>,
    pub people: u32,
}

impl PrivilegedList {
    fn with<T>(&self, session: &Session, then: impl FnOnce(Vec<&Privileged>) -> T) -> Result<T, Refusal> {
        let all = session.checked.privileged.get(&(), || Ok(session.engine.privileged()))?;
        let fits = fitting(&session.engine, &self.text);
        Ok(then(all.iter().filter(|held| fits(held.principal)).collect()))
    }
}

impl Answer for PrivilegedList {
    type Reply = Paged<PrivilegedRow>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let engine = &session.engine;
        let row = |held: &&Privileged| PrivilegedRow {
            principal: engine.principal_ref(held.principal),
            role: held.role,
            objects: Span { first: 0, count: MOST_NAMED }.page(&held.objects, |&id| engine.object_ref(id)),
            people: held.people,
        };
        self.with(session, |wanted| self.span.page(&wanted, row))
    }
}

/// The accounts that are dormant, non-human or outside the identity provider.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AccountList {
    pub checking: Checking,
    pub text: String,
    /// The other accounts too.
    pub all: bool,
    pub span: Span,
}

impl AccountList {
    fn with<T>(&self, session: &Session, then: impl FnOnce(Vec<&Account>) -> T) -> Result<T, Refusal> {
        let all = session.checked.accounts.get(&self.checking, || {
            let (policy, today) = self.checking.read(session)?;
            Ok(session.engine.accounts(policy.unused_days(), today))
        })?;
        let fits = fitting(&session.engine, &self.text);
        Ok(then(all.iter().filter(|account| (self.all || account.stands_out()) && fits(account.principal)).collect()))
    }
}

impl Answer for AccountList {
    type Reply = Paged<(PrincipalRef, Account)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let row = |&account: &&Account| (session.engine.principal_ref(account.principal), account.clone());
        self.with(session, |wanted| self.span.page(&wanted, row))
    }
}

/// One of the three lists, whole, whatever its span.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FindingsExport {
    Findings(FindingList),
    Privileged(PrivilegedList),
    Accounts(AccountList),
}

impl FindingsExport {
    pub(crate) fn write(&self, session: &Session, out: &mut dyn Write) -> Result<(), Refusal> {
        let (engine, write) = (&session.engine, crate::export::write_csv);
        match self {
            Self::Findings(list) => {
                let findings = session.findings(&list.checking)?;
                let wanted = list.ranks(session, &findings)?.into_iter().map(|rank| &findings.ranked[rank]);
                write(findings.sheet(engine, wanted), out)
            }
            Self::Privileged(list) => {
                list.with(session, |rows| write(engine.privileged_sheet(rows.into_iter()), out))?
            }
            Self::Accounts(list) => list.with(session, |rows| write(engine.accounts_sheet(rows.into_iter()), out))?,
        }
    }
}
