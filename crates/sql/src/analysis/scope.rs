//! Which column a name means.

use super::value::{Flow, Known, Value};
use crate::{ColumnName, Passage};

/// The columns of a table, subquery or join.
#[derive(Clone, Debug, Default)]
pub(super) struct Relation {
    pub columns: Vec<Field>,
    /// What stands for columns that nothing lists.
    pub rest: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The table's alias or the last part of its name.
    pub table: Option<ColumnName>,
    pub name: ColumnName,
    pub value: Value,
    /// A `USING` column of one side, which only a qualified name reaches.
    pub shadowed: bool,
}

impl Field {
    pub fn new(name: ColumnName, value: Value) -> Self {
        Self { table: None, name, value, shadowed: false }
    }

    pub fn is_of(&self, table: Option<&str>) -> bool {
        table.map_or(!self.shadowed, |table| self.table.as_ref().is_some_and(|own| own.is(table)))
    }
}

impl Relation {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.columns.iter().chain(&self.rest)
    }

    pub fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.columns.iter_mut().chain(&mut self.rest)
    }

    pub fn size(&self) -> usize {
        self.fields().map(|field| 1 + field.value.flows.len()).sum()
    }

    pub fn everything(&self, passage: Passage) -> Value {
        Value::of(self.fields().map(|field| field.value.clone()), passage)
    }

    pub fn append(&mut self, other: Self) {
        self.columns.extend(other.columns);
        self.rest.extend(other.rest);
    }

    pub fn named(mut self, table: &str) -> Self {
        let table = ColumnName::from(table);
        self.columns.retain(|field| !field.shadowed);
        self.fields_mut().for_each(|field| field.table = Some(table.clone()));
        self
    }

    /// Gives the columns new names by position. Where positions are not known, any column may hold any value.
    pub fn renamed(mut self, names: Vec<ColumnName>) -> Self {
        if self.rest.is_empty() && self.columns.len() == names.len() {
            self.columns.iter_mut().zip(names).for_each(|(field, name)| field.name = name);
        } else if !names.is_empty() {
            let any = self.everything(Passage::Unknown);
            self = Self {
                columns: names.into_iter().map(|name| Field::new(name, any.clone())).collect(),
                rest: Vec::new(),
            };
        }
        self
    }

    /// An outer join may put a null in place of any value.
    pub fn allow_nulls(&mut self) {
        for field in self.fields_mut().filter(|field| field.value.known != Known::Nothing) {
            field.value = std::mem::take(&mut field.value).through(Passage::Same);
        }
    }

    pub fn listed(&self, table: Option<&str>, name: &str) -> Vec<Value> {
        let matches = self.columns.iter().filter(|field| field.name.is(name) && field.is_of(table));
        matches.map(|field| field.value.clone()).collect()
    }

    /// The column, supposing that it is among those that nothing lists.
    pub fn unlisted(&self, table: Option<&str>, name: &str) -> Vec<Value> {
        let supposed = |field: &Field| {
            let mut value = field.value.clone();
            let passed_on =
                value.flows.iter_mut().filter(|flow| flow.column.is_rest() && flow.passage == Passage::Same);
            passed_on.for_each(|flow| flow.column = name.into());
            value
        };
        self.rest.iter().filter(|field| field.is_of(table)).map(supposed).collect()
    }
}

/// The relations in reach, innermost first.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub relation: &'a Relation,
    pub outer: Option<&'a Scope<'a>>,
}

impl<'a> Scope<'a> {
    pub fn with<'b>(&'b self, relation: &'b Relation) -> Scope<'b> {
        Scope { relation, outer: Some(self) }
    }

    fn relations(&self) -> impl Iterator<Item = &'a Relation> {
        std::iter::successors(Some(*self), |scope| scope.outer.copied()).map(|scope| scope.relation)
    }

    /// `column`, `table.column` or `catalog.schema.table.column`, each perhaps followed by struct fields.
    pub fn find(&self, parts: &[&str]) -> Option<Value> {
        let mut candidates = Vec::new();
        for relation in self.relations() {
            let read = |columns: fn(&Relation, Option<&str>, &str) -> Vec<Value>| {
                (0..parts.len().min(4)).rev().find_map(|at| {
                    let found = columns(relation, at.checked_sub(1).map(|table| parts[table]), parts[at]);
                    let pick = |value: Value| parts[at + 1..].iter().fold(value, |value, field| value.field(field));
                    (!found.is_empty()).then(|| pick(Value::any_of(found)))
                })
            };
            if let Some(found) = read(Relation::listed) {
                candidates.push(found);
                break;
            }
            // A qualifier that names a table settles it; a bare name may still belong further out.
            if let Some(found) = read(Relation::unlisted) {
                candidates.push(found);
                if parts.len() > 1 && relation.rest.iter().any(|field| field.is_of(Some(parts[0]))) {
                    break;
                }
            }
        }
        (!candidates.is_empty()).then(|| Value::any_of(candidates))
    }

    /// What a name may hold that no table in reach is known to have.
    pub fn anything(&self, name: &[&str]) -> Value {
        let missing = Flow::new(Flow::UNLOADED, name.join(".").as_str().into(), Passage::Unknown);
        let known = self.relations().map(|relation| relation.everything(Passage::Same));
        Value::of(known.chain([missing.into()]), Passage::Unknown)
    }

    /// `*`, `table.*` or `struct.*`
    pub fn star(&self, parts: &[&str]) -> Relation {
        let table = parts.last().copied();
        let pick = |fields: &[Field]| {
            let chosen = fields.iter().filter(|field| field.is_of(table));
            chosen.map(|field| Field::new(field.name.clone(), field.value.clone())).collect()
        };
        if let Some(relation) = self.relations().find(|relation| relation.fields().any(|field| field.is_of(table))) {
            return Relation { columns: pick(&relation.columns), rest: pick(&relation.rest) };
        }
        spread(self.find(parts).unwrap_or_else(|| self.anything(parts)))
    }
}

/// The fields of a struct, as columns.
pub(super) fn spread(value: Value) -> Relation {
    match &value.known {
        Known::Struct(fields) => {
            let columns = fields.iter().map(|(name, value)| Field::new(name.clone(), value.clone())).collect();
            Relation { columns, rest: Vec::new() }
        }
        _ => Relation {
            columns: Vec::new(),
            rest: vec![Field::new(ColumnName::rest(), value.through(Passage::Changed))],
        },
    }
}
