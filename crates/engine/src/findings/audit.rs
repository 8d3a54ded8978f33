//! Takes the cases that rules report, and gathers them into findings.

use foldhash::HashMap;
use grantmap_model::{ObjectId, ObjectKind};
use roaring::RoaringBitmap;

use super::{Date, Finding, Policy, Rule, Severity, Unchecked, people::People, policy::Excuses};
use crate::{
    Engine, Evidence, Phrase, PrincipalId,
    graph::{Edge, Holding},
    rules::Rights,
};

/// With the rule and the principal, it tells which cases belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    Principal,
    /// The condition that fails, and the object where it would have to be met.
    Gate(Rights, ObjectId),
    /// The holder and object of a grant that already gives the same.
    Cover(PrincipalId, ObjectId),
    /// Where the fact is that opens tables to everyone, and whether only names suggest that they are sensitive.
    Open {
        level: ObjectId,
        is_suspected: bool,
    },
    /// What a view's owner cannot read.
    Source(ObjectId),
    /// A position among the policy's `restrict` or `separate` rules.
    Clause(u32),
    /// A position among the notes.
    Note(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub object: Option<ObjectId>,
    pub fact: Fact,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fact {
    /// The finding's principal holds this on the case's object.
    Held(Edge),
    /// The finding's principal is in this group.
    Member(PrincipalId, Edge),
    /// Someone who has the access through the finding's principal, or that principal itself.
    Person(PrincipalId),
    /// The cause says it all.
    Plain,
}

impl Case {
    pub const PLAIN: Self = Self { object: None, fact: Fact::Plain };

    pub fn on(object: ObjectId) -> Self {
        Self { object: Some(object), fact: Fact::Plain }
    }

    pub fn person(&self) -> Option<PrincipalId> {
        if let Fact::Person(person) = self.fact { Some(person) } else { None }
    }
}

impl From<Holding> for Case {
    fn from(holding: Holding) -> Self {
        Self { object: Some(holding.object), fact: Fact::Held(holding.edge) }
    }
}

/// A cause that its rule puts into words at once.
#[derive(Clone, Debug, Default)]
pub(super) struct Note {
    pub message: Phrase,
    pub evidence: Vec<Evidence>,
    /// The column of the finding's object that it is about.
    pub column: Option<String>,
    /// How many people and objects it concerns, where its cases do not tell.
    pub reach: Option<[u32; 2]>,
}

/// What a rule says about a case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charge {
    pub rule: Rule,
    pub severity: Severity,
    pub is_certain: bool,
    pub principal: Option<PrincipalId>,
    pub cause: Cause,
}

impl Charge {
    pub fn new(rule: Rule, severity: Severity, principal: impl Into<Option<PrincipalId>>) -> Self {
        Self { rule, severity, is_certain: true, principal: principal.into(), cause: Cause::Principal }
    }

    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub fn certain(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }
}

type Key = (Rule, bool, Option<PrincipalId>, Cause, Option<u32>);

pub(super) struct Audit<'a> {
    pub engine: &'a Engine,
    pub policy: &'a Policy,
    pub today: Date,
    pub people: People<'a>,
    pub excuses: Excuses<'a>,
    is_cut: bool,
    places: HashMap<Key, u32>,
    found: Vec<Finding>,
    notes: Vec<Note>,
    unchecked: Vec<Unchecked>,
}

impl<'a> Audit<'a> {
    pub fn new(engine: &'a Engine, policy: &'a Policy, today: Date) -> Self {
        Self {
            engine,
            policy,
            today,
            people: People::new(engine),
            excuses: Excuses::new(engine, policy, today),
            is_cut: engine.is_cut(),
            places: HashMap::default(),
            found: Vec::new(),
            notes: Vec::new(),
            unchecked: Vec::new(),
        }
    }

    /// True if an exception excuses the case.
    pub fn report(&mut self, charge: Charge, case: impl Into<Case>) -> bool {
        let (Charge { rule, is_certain, principal, cause, .. }, case) = (charge, case.into());
        if self.is_cut && !self.is_about_scope(rule, &case) {
            return false;
        }
        let severity = self.policy.severities.get(&rule).copied().unwrap_or(charge.severity);
        let column = if let Cause::Note(at) = cause { self.notes[at as usize].column.as_deref() } else { None };
        let exception = self.excuses.find(&charge, &case, column);
        let place = *self.places.entry((rule, is_certain, principal, cause, exception)).or_insert_with(|| {
            let (object, people, objects, cases) = (None, 0, 0, Vec::with_capacity(1));
            let finding =
                Finding { rule, severity, is_certain, principal, object, people, objects, exception, cause, cases };
            self.found.push(finding);
            self.found.len() as u32 - 1
        });
        let finding = &mut self.found[place as usize];
        finding.severity = finding.severity.max(severity);
        finding.cases.push(case);
        exception.is_some()
    }

    /// A mount or `ANY FILE` stands in only if it opens files in scope. An exception may be for what was cut away.
    fn is_about_scope(&self, rule: Rule, case: &Case) -> bool {
        match rule {
            Rule::OpenMount | Rule::AnyFile => true,
            Rule::UnusedException => false,
            _ => case.object.is_none_or(|id| !self.engine.is_stand_in(id)),
        }
    }

    /// The cases reported so far under a rule.
    pub fn cases_of(&self, rule: Rule) -> impl Iterator<Item = &Case> {
        self.found.iter().filter(move |finding| finding.rule == rule).flat_map(|finding| &finding.cases)
    }

    pub fn note(&mut self, note: Note) -> Cause {
        self.notes.push(note);
        Cause::Note(self.notes.len() as u32 - 1)
    }

    /// Reports a finding that is about no principal and no object.
    pub fn remark(&mut self, rule: Rule, severity: Severity, message: Phrase) {
        let cause = self.note(Note { message, ..Note::default() });
        self.report(Charge::new(rule, severity, None).because(cause), Case::PLAIN);
    }

    pub fn unchecked(&mut self, rule: Rule, reason: impl Into<String>) {
        self.unchecked.push(Unchecked { rule, reason: reason.into() });
    }

    pub fn finish(mut self) -> (Vec<Finding>, Vec<Note>, Vec<Unchecked>) {
        let snapshot = self.engine.snapshot();
        // How many objects other than containers come before each id.
        let mut before = vec![0];
        for object in &snapshot.objects {
            let is_container = matches!(object.kind, ObjectKind::Metastore | ObjectKind::Catalog | ObjectKind::Schema);
            before.push(before[before.len() - 1] + u32::from(!is_container));
        }
        let ends: Vec<u32> = snapshot.object_ids().map(|id| snapshot.subtree(id).end).collect();
        for finding in &mut self.found {
            finding.cases.sort_by_key(|case| case.object);
            let objects = || finding.cases.iter().filter_map(|case| case.object);
            let mut counted_to = 0;
            for id in objects() {
                if id.0 >= counted_to {
                    counted_to = ends[id.index()];
                    finding.objects += (before[counted_to as usize] - before[id.index()]).max(1);
                }
            }
            finding.object = objects().next().and_then(|first| {
                let around = snapshot.lineal(first).find(|around| ends[around.index()] >= counted_to)?;
                (around == first || around != ObjectId::METASTORE).then_some(around)
            });
            let named: RoaringBitmap = finding.cases.iter().filter_map(Case::person).map(|person| person.0).collect();
            finding.people = match finding.principal {
                Some(principal) if named.is_empty() => self.people.count(principal),
                _ => named.intersection_len(&self.people.individuals) as u32,
            };
            if let Cause::Note(at) = finding.cause
                && let Some(reach) = self.notes[at as usize].reach
            {
                [finding.people, finding.objects] = reach;
            }
        }
        (self.found, self.notes, self.unchecked)
    }
}
