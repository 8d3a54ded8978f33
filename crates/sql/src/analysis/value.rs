//! What is known of an expression: the columns that flow into it, and anything more that decides a condition.

use std::rc::Rc;

use grantmap_model::ObjectId;

use super::probe::Datum;
use crate::{ColumnName, Condition, Passage};

/// One way in which a source column reaches a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// [`Flow::UNLOADED`] if the definition names something that is not loaded.
    pub table: ObjectId,
    pub column: ColumnName,
    /// The innermost struct field that is picked from the column.
    pub field: Option<ColumnName>,
    pub passage: Passage,
    /// When this branch of the expression is taken.
    pub when: Condition,
    /// Which rows the reader gets.
    pub rows: Condition,
}

impl Flow {
    pub const UNLOADED: ObjectId = ObjectId::METASTORE;

    pub fn new(table: ObjectId, column: ColumnName, passage: Passage) -> Self {
        Self { table, column, field: None, passage, when: Condition::Always, rows: Condition::Always }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Known {
    /// It comes from the row.
    #[default]
    Nothing,
    Constant(Datum),
    /// The reader's login, and the function that asked for it.
    Login(Option<ObjectId>),
    /// A truth value, or with [`Condition::Unknown`] anything else that depends on the reader.
    Truth(Condition),
    /// One of several constants.
    Choice(Rc<[(Condition, Datum)]>),
    Probed(Rc<Probed>),
    Struct(Rc<[(ColumnName, Value)]>),
}

/// The results of a text expression over one input, for each made-up value of that input.
#[derive(Debug, PartialEq)]
pub(super) struct Probed {
    pub input: Vec<Flow>,
    pub results: Vec<Datum>,
    pub depth: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Value {
    pub flows: Vec<Flow>,
    pub known: Known,
}

impl From<Known> for Value {
    fn from(known: Known) -> Self {
        Self { flows: Vec::new(), known }
    }
}

impl From<Flow> for Value {
    fn from(flow: Flow) -> Self {
        Self { flows: vec![flow], known: Known::Nothing }
    }
}

impl Value {
    /// The result of an operation that passes all its operands on in the same way.
    pub fn of(operands: impl IntoIterator<Item = Self>, passage: Passage) -> Self {
        let mut result = Self::default();
        for operand in operands {
            if operand.depends_on_reader() {
                result.known = Known::Truth(Condition::Unknown);
            }
            result
                .flows
                .extend(operand.flows.into_iter().map(|flow| Flow { passage: flow.passage.then(passage), ..flow }));
        }
        merge(&mut result.flows);
        result
    }

    pub fn through(self, passage: Passage) -> Self {
        Self::of([self], passage)
    }

    /// The one value that a name means, or a blend if it could mean several.
    pub fn any_of(mut candidates: Vec<Self>) -> Self {
        if candidates.len() == 1 { candidates.remove(0) } else { Self::of(candidates, Passage::Same) }
    }

    pub fn knowing(self, known: Known) -> Self {
        Self { known, ..self }
    }

    pub fn depends_on_reader(&self) -> bool {
        match &self.known {
            Known::Login(_) => true,
            Known::Truth(condition) => condition.depends_on_reader(),
            Known::Choice(choices) => choices.iter().any(|choice| choice.0.depends_on_reader()),
            _ => false,
        }
    }

    /// As a condition. A null counts as either outcome, which can only overstate what is seen.
    pub fn truth(&self) -> Condition {
        match &self.known {
            Known::Truth(condition) => condition.clone(),
            _ if self.depends_on_reader() => Condition::Unknown,
            _ => Condition::Data,
        }
    }

    pub fn string(&self) -> Option<String> {
        if let Known::Constant(datum) = &self.known { datum.string() } else { None }
    }

    /// Keeps only the rows for which `condition` holds.
    pub fn filter(&mut self, condition: &Condition) {
        for flow in &mut self.flows {
            flow.rows = std::mem::take(&mut flow.rows).and(condition.clone());
        }
        if matches!(self.known, Known::Probed(_) | Known::Struct(_)) {
            self.known = Known::Nothing;
        }
    }

    pub fn field(mut self, name: &str) -> Self {
        if let Known::Struct(fields) = &self.known
            && let Some((_, value)) = fields.iter().find(|field| field.0.is(name))
        {
            return value.clone();
        }
        for flow in self.flows.iter_mut().filter(|flow| flow.passage == Passage::Same) {
            flow.field = Some(name.into());
        }
        self.through(Passage::Same)
    }

    /// Any one item of an array. The pieces of a cut text cannot be judged one by one.
    pub fn item(self) -> Self {
        let passage = if matches!(self.known, Known::Probed(_)) { Passage::Unknown } else { Passage::Same };
        self.through(passage)
    }

    /// `CASE`: the first result whose condition holds.
    pub fn choose(branches: Vec<(Self, Self)>, otherwise: Self) -> Self {
        let mut remaining = Condition::Always;
        let (mut flows, mut taken) = (Vec::new(), Vec::new());
        for (test, result) in branches.into_iter().chain([(Known::Truth(Condition::Always).into(), otherwise)]) {
            let when = remaining.clone().and(test.truth());
            let rest = remaining.clone().and(!test.truth());
            flows.extend(test.through(Passage::Hidden).only_when(&remaining));
            if when != Condition::Never {
                flows.extend(result.clone().only_when(&when));
                taken.push((when, result));
            }
            remaining = rest;
        }
        merge(&mut flows);
        Self { flows, known: known_of_choice(&taken) }
    }

    fn only_when(self, condition: &Condition) -> impl Iterator<Item = Flow> {
        self.flows.into_iter().map(|flow| Flow { when: flow.when.and(condition.clone()), ..flow })
    }
}

fn known_of_choice(taken: &[(Condition, Value)]) -> Known {
    let constant = |(when, result): &(Condition, Value)| match &result.known {
        Known::Constant(datum) => Some((when.clone(), datum.clone())),
        _ => None,
    };
    if taken.iter().any(|(_, result)| matches!(result.known, Known::Truth(_))) {
        Known::Truth(
            taken.iter().fold(Condition::Never, |any, (when, result)| any.or(when.clone().and(result.truth()))),
        )
    } else if let Some(choices) = taken.iter().map(constant).collect() {
        Known::Choice(choices)
    } else if taken.iter().any(|(when, result)| when.depends_on_reader() || result.depends_on_reader()) {
        Known::Truth(Condition::Unknown)
    } else {
        Known::Nothing
    }
}

/// Joins the flows that differ only in when they happen.
pub(super) fn merge(flows: &mut Vec<Flow>) {
    flows.retain(|flow| flow.when != Condition::Never);
    flows.sort_by(|a, b| (a.table, &a.column).cmp(&(b.table, &b.column)));
    let mut merged: Vec<Flow> = Vec::with_capacity(flows.len());
    for flow in flows.drain(..) {
        let same_source =
            merged.iter_mut().rev().take(16).take_while(|it| it.table == flow.table && it.column == flow.column);
        match same_source
            .into_iter()
            .find(|it| (it.passage, &it.field, &it.rows) == (flow.passage, &flow.field, &flow.rows))
        {
            Some(twin) => twin.when = std::mem::take(&mut twin.when).or(flow.when),
            None => merged.push(flow),
        }
    }
    *flows = merged;
}
