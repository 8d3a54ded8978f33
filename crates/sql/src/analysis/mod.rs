//! Follows each column of a definition back to the columns that it is made from.

mod builtins;
mod call;
mod expression;
mod from;
mod probe;
mod query;
mod scope;
mod value;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use grantmap_model::{AttributeKey, ObjectId, ObjectKind, Sym};
use sqlparser::ast::Query;

pub(crate) use self::builtins::is_builtin;
pub use self::value::Flow;
use self::{
    probe::Interpreter,
    scope::{Field, Relation, Scope},
    value::Value,
};
use crate::{ColumnName, Condition, Facts, Passage, QueryError, body_references, parse::parse, references, resolve};

/// The columns of a view or of a table that queries filled.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    /// In order. A last one named [`ColumnName::rest`] stands for columns that cannot be listed.
    pub columns: Vec<(ColumnName, Vec<Flow>)>,
    /// Set if a definition could not be followed. Then any column may hold anything that it reads.
    pub problem: Option<QueryError>,
}

/// What a mask or row filter function returns.
#[derive(Clone, Debug)]
pub struct Returned {
    pub flows: Vec<Flow>,
    pub condition: Condition,
}

/// Remembers parsed functions and listed columns, so it serves one unchanging set of facts.
#[derive(Debug, Default)]
pub struct Analyzer {
    bodies: HashMap<ObjectId, Option<Arc<Query>>>,
    names: HashMap<Sym, ColumnName>,
    /// The columns of views for which none are recorded.
    derived: HashMap<ObjectId, Vec<ColumnName>>,
    interpreter: Interpreter,
    depth: usize,
}

/// Expressions, subqueries, function calls and views, one inside another.
const MAX_DEPTH: usize = 96;
/// Expressions evaluated and flows copied, for one definition.
const MAX_WORK: usize = 500_000;

type Result<T> = std::result::Result<T, QueryError>;

impl Analyzer {
    /// The columns of `query`, with names resolved as in the definition of `within`.
    pub fn query(&mut self, facts: &dyn Facts, within: ObjectId, query: &str) -> Derivation {
        let (relation, problem) = self.relation(facts, within, query);
        derivation(relation, problem)
    }

    /// The columns of a view or table, from its definition and from the queries that loaded it.
    pub fn object(&mut self, facts: &dyn Facts, id: ObjectId) -> Derivation {
        let recorded = self.recorded(facts, id);
        let is_view = facts.value(id, AttributeKey::Type).ends_with("VIEW");
        let (mut whole, mut problem) = (None, None);
        for definition in facts.get(id).queries() {
            let (mut part, trouble) = self.relation(facts, id, facts.string(definition.value));
            problem = problem.or(trouble);
            // A view may give its columns other names than its query does.
            if is_view && part.rest.is_empty() && part.columns.len() == recorded.len() {
                part = part.renamed(recorded.clone());
            } else if !recorded.is_empty() {
                part = by_name(&part, &recorded, is_view);
            }
            whole = Some(match whole {
                Some(whole) => query::union_by_name(&whole, &part),
                None => part,
            });
        }
        derivation(whole.unwrap_or_default(), problem)
    }

    /// Calls a function on columns of `table`. An argument in quotes, or a number, is a constant.
    pub fn call(&mut self, facts: &dyn Facts, function: ObjectId, table: ObjectId, arguments: &[&str]) -> Returned {
        let column = |name: &str| Value::from(Flow::new(table, name.into(), Passage::Same));
        let arguments: Vec<Value> =
            arguments.iter().map(|text| expression::literal(text).unwrap_or_else(|| column(text))).collect();
        let unnamed = arguments.iter().map(|value| (None, value.clone())).collect();
        match Walk::new(self, facts, function).user_function(function, unnamed) {
            Ok(relation) => {
                let value = Value::any_of(relation.fields().map(|field| field.value.clone()).collect());
                Returned { condition: value.truth(), flows: value.flows }
            }
            Err(_) => Returned { flows: Value::of(arguments, Passage::Unknown).flows, condition: Condition::Unknown },
        }
    }

    fn relation(&mut self, facts: &dyn Facts, within: ObjectId, text: &str) -> (Relation, Option<QueryError>) {
        let nothing = Relation::default();
        let scope = Scope { relation: &nothing, outer: None };
        match parse(text, false).and_then(|query| Walk::new(self, facts, within).query(&query, &scope)) {
            Ok(relation) => (relation, None),
            Err(problem) => {
                let rest = vec![Field::new(ColumnName::rest(), self.anything_read(facts, within, text))];
                (Relation { columns: Vec::new(), rest }, Some(problem))
            }
        }
    }

    /// Every column of every table that the text names, itself or through functions.
    fn anything_read(&mut self, facts: &dyn Facts, within: ObjectId, text: &str) -> Value {
        let is_function = facts.get(within).kind == ObjectKind::Function;
        let mut pending = vec![(within, if is_function { body_references(text) } else { references(text) })];
        let (mut seen, mut flows) = (HashSet::default(), Vec::new());
        while let Some((within, found)) = pending.pop() {
            let mut complete = found.complete;
            for table in &found.tables {
                let table = resolve(facts, within, ObjectKind::Table, &table.name);
                complete &= table.is_some();
                if let Some(table) = table.filter(|&table| seen.insert(table)) {
                    flows.extend(
                        self.columns(facts, table).into_iter().map(|name| Flow::new(table, name, Passage::Unknown)),
                    );
                }
            }
            for call in &found.functions {
                let function = resolve(facts, within, ObjectKind::Function, &call.name);
                complete &= function.is_some() || call.name.len() == 1;
                let unseen =
                    function.filter(|&id| facts.value(id, AttributeKey::Language).is_empty() && seen.insert(id));
                pending.extend(unseen.map(|id| (id, body_references(facts.value(id, AttributeKey::Definition)))));
            }
            flows.extend((!complete).then(|| Flow::new(Flow::UNLOADED, ColumnName::rest(), Passage::Unknown)));
        }
        Value { flows, known: value::Known::Truth(Condition::Unknown) }
    }

    fn recorded(&mut self, facts: &dyn Facts, table: ObjectId) -> Vec<ColumnName> {
        let name = |sym: Sym| self.names.entry(sym).or_insert_with(|| facts.string(sym).into()).clone();
        facts.get(table).columns.iter().map(|column| column.name).map(name).collect()
    }

    /// The recorded columns, or else those of the definition. [`ColumnName::rest`] stands for any others.
    pub fn columns(&mut self, facts: &dyn Facts, table: ObjectId) -> Vec<ColumnName> {
        const COST_OF_A_VIEW: usize = 8;
        if !facts.get(table).columns.is_empty() {
            return self.recorded(facts, table);
        }
        let has_definition = !facts.value(table, AttributeKey::Definition).is_empty();
        if has_definition && !self.derived.contains_key(&table) && self.depth < MAX_DEPTH / 2 {
            // Entered first, so that a cycle ends.
            self.derived.insert(table, vec![ColumnName::rest()]);
            self.depth += COST_OF_A_VIEW;
            let names = self.object(facts, table).columns.into_iter().map(|column| column.0).collect();
            self.depth -= COST_OF_A_VIEW;
            self.derived.insert(table, names);
        }
        self.derived.get(&table).cloned().unwrap_or_else(|| vec![ColumnName::rest()])
    }
}

/// A table's column that a query does not name is not filled by it, but a view's must come from somewhere.
fn by_name(query: &Relation, recorded: &[ColumnName], is_view: bool) -> Relation {
    let column = |name: &ColumnName| {
        let mut found = query.listed(None, name);
        if found.is_empty() {
            found = query.unlisted(None, name);
        }
        let value = if found.is_empty() && is_view { query.everything(Passage::Unknown) } else { Value::any_of(found) };
        Field::new(name.clone(), value)
    };
    Relation { columns: recorded.iter().map(column).collect(), rest: Vec::new() }
}

fn derivation(relation: Relation, problem: Option<QueryError>) -> Derivation {
    let Relation { columns, rest } = relation;
    let mut columns: Vec<_> = columns.into_iter().map(|field| (field.name, field.value.flows)).collect();
    if !rest.is_empty() {
        columns.push((ColumnName::rest(), Value::of(rest.into_iter().map(|field| field.value), Passage::Same).flows));
    }
    Derivation { columns, problem }
}

/// The walk over one definition.
struct Walk<'a> {
    analyzer: &'a mut Analyzer,
    facts: &'a dyn Facts,
    /// The view or function whose text is being read.
    within: ObjectId,
    /// The functions being called, outermost first.
    calls: Vec<ObjectId>,
    /// What `WITH` has defined, innermost last.
    locals: Vec<(ColumnName, Relation)>,
    /// How often the reader has been asked about.
    reader_tests: usize,
    work: usize,
}

impl<'a> Walk<'a> {
    fn new(analyzer: &'a mut Analyzer, facts: &'a dyn Facts, within: ObjectId) -> Self {
        Self { analyzer, facts, within, calls: Vec::new(), locals: Vec::new(), reader_tests: 0, work: 0 }
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK { Err(QueryError::TooComplex) } else { Ok(()) }
    }

    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.analyzer.depth >= MAX_DEPTH {
            return Err(QueryError::TooComplex);
        }
        self.analyzer.depth += 1;
        let result = step(self);
        self.analyzer.depth -= 1;
        result
    }
}
