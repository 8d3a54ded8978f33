//! Findings in words: a line for a list, the details behind it, and a sheet of all.

use std::borrow::Cow;

use grantmap_model::{AttributeKey, ObjectId, Origin};
use serde::{Deserialize, Serialize};

use super::{
    Finding, Findings, Fix, Rule, Severity,
    audit::{Cause, Fact, Note},
    fixes, policy,
    rules::{accounts, blocked, grants, redundant, sensitive, unused, views},
};
use crate::{
    Engine, Evidence, ObjectRef, Phrase, PrincipalRef, PrincipalType, Sheet, Span, answer::allows, graph::Holding,
    words::counted,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindingRow {
    pub rule: Rule,
    pub severity: Severity,
    /// False if an input that would decide it is missing.
    pub is_certain: bool,
    pub principal: Option<PrincipalRef>,
    pub object: Option<ObjectRef>,
    /// The column of `object` that it is about.
    pub column: Option<String>,
    pub message: Phrase,
    pub people: u32,
    pub objects: u32,
    pub accepted: Option<Acceptance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acceptance {
    pub reason: String,
    /// May be empty.
    pub approved_by: String,
    /// `YYYY-MM-DD`
    pub expires: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FindingDetail {
    pub row: FindingRow,
    pub evidence: Vec<Evidence>,
    /// How many more facts there are than `evidence` lists.
    pub more: usize,
    pub fixes: Vec<Fix>,
}

/// Which findings are wanted. An empty list allows every value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FindingFilter {
    pub rules: Vec<Rule>,
    pub severities: Vec<Severity>,
    /// Part of the name of a principal or an object that it concerns, in any letter case.
    pub text: String,
}

const HEADER: [&str; 13] = [
    "rule",
    "severity",
    "principal",
    "object",
    "message",
    "certainty",
    "people",
    "objects",
    "fix",
    "status",
    "reason",
    "approved_by",
    "expires",
];

/// A finding that is being put into words.
#[derive(Clone, Copy)]
pub(super) struct Telling<'a> {
    pub engine: &'a Engine,
    pub findings: &'a Findings,
    pub finding: &'a Finding,
}

impl Findings {
    pub fn row(&self, engine: &Engine, finding: &Finding) -> FindingRow {
        let telling = Telling { engine, findings: self, finding };
        FindingRow {
            rule: finding.rule,
            severity: finding.severity,
            is_certain: finding.is_certain,
            principal: finding.principal.map(|id| engine.principal_ref(id)),
            object: finding.object.map(|id| engine.object_ref(id)),
            column: telling.note().and_then(|note| note.column.clone()),
            message: telling.message(),
            people: finding.people,
            objects: finding.objects,
            accepted: self.exception(finding).map(|exception| Acceptance {
                reason: exception.reason.clone(),
                approved_by: exception.approved_by.clone(),
                expires: exception.expires.to_string(),
            }),
        }
    }

    /// With no links to follow.
    pub fn plain_message(&self, engine: &Engine, finding: &Finding) -> String {
        Telling { engine, findings: self, finding }.plain_message()
    }

    /// It lists at most `most` of the finding's cases.
    pub fn detail(&self, engine: &Engine, finding: &Finding, most: usize) -> FindingDetail {
        let telling = Telling { engine, findings: self, finding };
        let mut evidence = match finding.cause {
            Cause::Gate(..) => blocked::tell_members(&telling).map(Evidence::from).into_iter().collect(),
            Cause::Cover(by, level) => redundant::covers(&telling, by, level),
            Cause::Open { .. } => sensitive::evidence(&telling),
            Cause::Clause(at) => policy::evidence(&telling, at),
            _ => telling.note().map_or_default(|note| note.evidence.clone()),
        };
        evidence.dedup_by(|a, b| a.text == b.text);
        evidence.extend(telling.cases().take(most));
        let more = finding.cases.len().saturating_sub(most);
        FindingDetail { row: self.row(engine, finding), evidence, more, fixes: fixes::of(&telling) }
    }

    /// The positions in [`Findings::ranked`] of those that pass the filter, accepted or not.
    pub fn matching(&self, engine: &Engine, filter: &FindingFilter) -> Vec<usize> {
        let text = filter.text.trim().to_lowercase();
        let (mut principals, mut objects) = (Vec::new(), Vec::new());
        if !text.is_empty() {
            principals = vec![false; engine.principals().len()];
            engine.principals_matching(&text, &[]).into_iter().for_each(|id| principals[id.index()] = true);
            objects.extend(engine.snapshot.object_ids().map(|id| engine.snapshot.full_name(id).contains(&text)));
        }
        let is_named = |finding: &Finding| {
            let mut named = finding.cases().chain([(finding.principal, None)]);
            named.any(|(who, what)| {
                who.is_some_and(|id| principals[id.index()]) || what.is_some_and(|id| objects[id.index()])
            })
        };
        let is_wanted = |finding: &Finding| {
            allows(&filter.rules, finding.rule)
                && allows(&filter.severities, finding.severity)
                && (text.is_empty() || is_named(finding))
        };
        (0..self.ranked.len()).filter(|&at| is_wanted(&self.ranked[at])).collect()
    }

    /// Where the first fact behind it was recorded.
    pub fn origin(&self, engine: &Engine, finding: &Finding) -> Option<Origin> {
        let telling = Telling { engine, findings: self, finding };
        let of_object = || {
            let object = &engine.snapshot[finding.object?];
            let defined = object.attributes_of(AttributeKey::Definition).next().or(object.attributes.first());
            defined.map(|attribute| attribute.origin)
        };
        let of_principal = || engine.principal(finding.principal?).origin;
        telling.held().next().and_then(|holding| engine.origin_of(holding)).or_else(of_object).or_else(of_principal)
    }

    /// The object's full name, with the column if the finding is about one.
    pub fn object_name(&self, engine: &Engine, finding: &Finding) -> String {
        let name = finding.object.map_or_default(|id| engine.snapshot.full_name(id));
        match (Telling { engine, findings: self, finding }).note().and_then(|note| note.column.as_ref()) {
            Some(column) => format!("{name}.{column}"),
            None => name,
        }
    }

    pub fn sheet<'a>(&'a self, engine: &'a Engine, findings: impl Iterator<Item = &'a Finding> + 'a) -> Sheet<'a> {
        let rows = findings.map(move |finding| {
            let exception = self.exception(finding);
            vec![
                finding.rule.keyword().into(),
                finding.severity.keyword().into(),
                finding.principal.map_or_default(|id| engine.principal_name(id)),
                self.object_name(engine, finding).into(),
                Telling { engine, findings: self, finding }.plain_message().into(),
                if finding.is_certain { "certain" } else { "unknown" }.into(),
                finding.people.to_string().into(),
                finding.objects.to_string().into(),
                finding.rule.advice().into(),
                if exception.is_some() { "accepted" } else { "open" }.into(),
                exception.map_or("", |exception| &exception.reason).into(),
                exception.map_or("", |exception| &exception.approved_by).into(),
                exception.map_or(Cow::from(""), |exception| exception.expires.to_string().into()),
            ]
        });
        Sheet::new(&HEADER, rows)
    }
}

impl<'a> Telling<'a> {
    fn note(&self) -> Option<&'a Note> {
        if let Cause::Note(at) = self.finding.cause { self.findings.notes.get(at as usize) } else { None }
    }

    fn message(&self) -> Phrase {
        match (self.finding.cause, self.finding.rule) {
            (Cause::Note(_), _) => self.note().map_or_default(|note| note.message.clone()),
            (Cause::Gate(rights, place), _) => blocked::tell(self, rights, place),
            (Cause::Cover(by, level), _) => redundant::tell(self, by, level),
            (Cause::Open { is_suspected, .. }, _) => sensitive::tell(self, is_suspected),
            (Cause::Source(source), _) => views::tell(self, source),
            (Cause::Clause(at), _) => policy::tell(self, at),
            (_, Rule::UnusedAccess) => unused::tell(self),
            (_, Rule::AnyFile | Rule::AllPrivileges | Rule::Manage | Rule::IndividualOwner | Rule::IndividualGrant) => {
                grants::tell(self)
            }
            _ => accounts::tell(self),
        }
    }

    fn cases(&self) -> impl Iterator<Item = Evidence> {
        let (engine, finding) = (self.engine, self.finding);
        finding.cases.iter().filter_map(move |case| match case.fact {
            Fact::Held(edge) => Some(engine.state(engine.graph.holding(finding.principal?, case.object?, edge))),
            Fact::Member(group, edge) => Some(Evidence {
                source: Some(engine.snapshot.describe(engine.snapshot.memberships[edge.fact as usize].origin)),
                ..phrase!["Member of ", engine.principal_ref(group)].into()
            }),
            Fact::Person(person) if Some(person) == finding.principal => None,
            Fact::Person(person) => Some(phrase!["Concerns ", engine.principal_ref(person)].into()),
            Fact::Plain => case
                .object
                .filter(|_| finding.cases.len() > 1)
                .map(|object| phrase!["Concerns ", engine.named(object)].into()),
        })
    }

    /// The grants and ownerships among the cases.
    pub fn held(&self) -> impl Iterator<Item = Holding> + use<'a> {
        let (engine, finding) = (self.engine, self.finding);
        finding.cases.iter().filter_map(move |case| match case.fact {
            Fact::Held(edge) => Some(engine.graph.holding(finding.principal?, case.object?, edge)),
            _ => None,
        })
    }

    pub fn who(&self) -> Phrase {
        self.finding.principal.map_or_else(|| "The owner".into(), |id| self.engine.principal_ref(id).into())
    }

    /// The message with no links to follow. An application id says little, so its display name comes after it.
    fn plain_message(&self) -> String {
        let mut text = String::with_capacity(160);
        for span in self.message().0 {
            match span {
                Span::Principal(who) if who.kind == PrincipalType::ServicePrincipal && !who.display_name.is_empty() => {
                    text.extend([&*who.name, " (", &who.display_name, ")"]);
                }
                Span::Principal(PrincipalRef { name: words, .. })
                | Span::Object(ObjectRef { name: words, .. })
                | Span::Text(words) => text += &words,
            }
        }
        text
    }

    /// "schema shop.gold", "3 objects in catalog shop"
    pub fn places(&self) -> Phrase {
        let mut objects: Vec<ObjectId> = self.finding.cases.iter().filter_map(|case| case.object).collect();
        objects.dedup();
        match objects[..] {
            [only] => self.engine.named(only),
            _ => phrase![counted(objects.len(), "object"), self.within()],
        }
    }

    fn within(&self) -> Phrase {
        self.finding.object.map_or_default(|around| phrase![" in ", self.engine.named(around)])
    }

    /// "SELECT and MODIFY on table shop.gold.sales", "12 grants in catalog shop"
    pub fn holdings(&self) -> Phrase {
        const MOST_NAMED: usize = 3;
        let engine = self.engine;
        let few: Vec<Holding> = self.held().take(MOST_NAMED + 1).collect();
        let Some(first) = few.first() else { return Phrase::default() };
        if few.len() <= MOST_NAMED && few.iter().all(|holding| holding.object == first.object) {
            let name = |&holding: &Holding| match engine.privilege_of(holding) {
                _ if engine.is_ownership(holding) => "ownership".to_owned(),
                privilege => privilege.unwrap_or("rights").to_owned(),
            };
            let mut names: Vec<_> = few.iter().map(name).collect();
            names.sort_unstable();
            let last = names.pop().unwrap_or_default();
            let names = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
            return phrase![names, " on ", engine.named(first.object)];
        }
        let owned = self.held().filter(|&holding| engine.is_ownership(holding)).count();
        let counts = [(self.held().count() - owned, "grant"), (owned, "ownership")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
        phrase![counts.join(" and "), self.within()]
    }
}
