//! Function calls: arguments, lambdas, and the bodies of SQL functions.

use std::sync::Arc;

use grantmap_model::{AttributeKey, ObjectId, ObjectKind};
use sqlparser::ast::{Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, LambdaFunction};

use super::{
    Flow, Result, Walk,
    builtins::is_builtin,
    query::parts,
    scope::{Field, Relation, Scope},
    value::{Known, Value},
};
use crate::{ColumnName, Condition, Passage, QueryError, parse::parse, resolve};

/// Each with its name, if it is passed by name.
type Arguments = Vec<(Option<ColumnName>, Value)>;

impl Walk<'_> {
    pub(super) fn function(&mut self, name: &[&str], call: &Function, scope: &Scope) -> Result<Value> {
        let arguments = match &call.args {
            FunctionArguments::None => Vec::new(),
            FunctionArguments::Subquery(query) => vec![(None, self.subquery(query, scope)?)],
            FunctionArguments::List(list) => self.arguments(&list.args, scope)?,
        };
        if let Some(function) = self.find_function(name) {
            let returned = self.user_function(function, arguments)?;
            return Ok(Value::any_of(returned.fields().map(|field| field.value.clone()).collect()));
        }
        let by_name = arguments.iter().any(|argument| argument.0.is_some());
        let mut values: Vec<Value> = arguments.into_iter().map(|argument| argument.1).collect();
        // `percentile_disc(0.5) WITHIN GROUP (ORDER BY x)` returns a value of x.
        let ordered = self.values(call.within_group.iter().map(|order| &order.expr), scope)?;
        let function = name.join(".").to_lowercase();
        if !matches!(&*function, "listagg" | "string_agg") {
            values.extend(ordered);
        }
        Ok(match function.trim_prefix("system.builtin.") {
            unloaded if unloaded.contains('.') => unloaded_call(unloaded, values),
            _ if by_name => Value::of(values, Passage::Unknown),
            builtin => self.builtin(builtin, values),
        })
    }

    /// A built-in function hides a user's function of the same name.
    pub(super) fn find_function(&self, name: &[&str]) -> Option<ObjectId> {
        let name: Vec<String> = name.iter().map(|part| part.to_lowercase()).collect();
        let is_builtin = matches!(&*name, [only] if is_builtin(only));
        (!is_builtin).then(|| resolve(self.facts, self.within, ObjectKind::Function, &name)).flatten()
    }

    /// A lambda's value is that of its body, with its parameters standing for the items of the earlier arguments.
    pub(super) fn arguments(&mut self, arguments: &[FunctionArg], scope: &Scope) -> Result<Arguments> {
        let mut values: Arguments = Vec::new();
        for argument in arguments {
            let (name, argument) = match argument {
                FunctionArg::Unnamed(argument) => (None, argument),
                FunctionArg::Named { name, arg, .. } => (Some(ColumnName::from(&*name.value)), arg),
                FunctionArg::ExprNamed { .. } => return Err(QueryError::Unsupported("a computed argument name")),
            };
            let value = match argument {
                FunctionArgExpr::Expr(Expr::Lambda(lambda)) => self.lambda(lambda, &values, scope)?,
                FunctionArgExpr::Expr(expression) => self.value(expression, scope)?,
                FunctionArgExpr::Wildcard => scope.star(&[]).everything(Passage::Same),
                FunctionArgExpr::QualifiedWildcard(table) => scope.star(&parts(table)).everything(Passage::Same),
                FunctionArgExpr::WildcardWithOptions(options) => {
                    self.wildcard(&[], options, scope)?.everything(Passage::Same)
                }
            };
            self.spend(value.flows.len())?;
            values.push((name, value));
        }
        Ok(values)
    }

    fn lambda(&mut self, lambda: &LambdaFunction, earlier: &Arguments, scope: &Scope) -> Result<Value> {
        let item = Value::of(earlier.iter().map(|argument| argument.1.clone().item()), Passage::Same);
        let columns = lambda.params.iter().map(|it| Field::new((*it.name.value).into(), item.clone())).collect();
        self.value(&lambda.body, &scope.with(&Relation { columns, rest: Vec::new() }))
    }

    /// What a user's function returns: one column, or several for a table function.
    pub(super) fn user_function(&mut self, function: ObjectId, arguments: Arguments) -> Result<Relation> {
        let facts = self.facts;
        let text = facts.value(function, AttributeKey::Definition);
        let is_sql = matches!(&*facts.value(function, AttributeKey::Language).to_lowercase(), "" | "sql");
        let parsed = || parse(text, true).ok().filter(|_| is_sql).map(Arc::from);
        let body = self.analyzer.bodies.entry(function).or_insert_with(parsed).clone();
        let Some(body) = body.filter(|_| !self.calls.contains(&function)) else {
            let read = is_sql.then(|| self.analyzer.anything_read(facts, function, text));
            let value = Value::of(arguments.into_iter().map(|argument| argument.1).chain(read), Passage::Unknown);
            let rest = vec![Field::new(ColumnName::rest(), value.knowing(Known::Truth(Condition::Unknown)))];
            return Ok(Relation { columns: Vec::new(), rest });
        };

        let parameters = bind(facts.value(function, AttributeKey::Parameters), arguments);
        let parameters = parameters.named(facts.string(facts.get(function).name));
        let tests_before = self.reader_tests;
        let (caller, locals) = (std::mem::replace(&mut self.within, function), std::mem::take(&mut self.locals));
        self.calls.push(function);
        let returned = self.query(&body, &Scope { relation: &parameters, outer: None });
        self.calls.pop();
        (self.within, self.locals) = (caller, locals);

        let mut returned = returned?;
        for field in returned.fields_mut() {
            field.value = self.single_value(&body, std::mem::take(&mut field.value), tests_before);
        }
        Ok(returned)
    }
}

fn bind(parameters: &str, arguments: Arguments) -> Relation {
    let names: Vec<ColumnName> =
        parameters.split(',').map(str::trim).filter(|it| !it.is_empty()).map(ColumnName::from).collect();
    if names.len() < arguments.len() {
        // The names were not recorded. With one argument, any name in the body can only mean that one.
        let passage = if arguments.len() == 1 { Passage::Same } else { Passage::Unknown };
        let any = Value::of(arguments.into_iter().map(|argument| argument.1), passage);
        return Relation { columns: Vec::new(), rest: vec![Field::new(ColumnName::rest(), any)] };
    }
    let column = |(at, name): (usize, ColumnName)| {
        let by_name = arguments.iter().find(|argument| argument.0.as_ref() == Some(&name));
        let given = by_name.or(arguments.get(at).filter(|argument| argument.0.is_none()));
        Field::new(name, given.map_or_default(|argument| argument.1.clone()))
    };
    Relation { columns: names.into_iter().enumerate().map(column).collect(), rest: Vec::new() }
}

/// A function that is not loaded may test the reader, and may look anything up.
fn unloaded_call(name: &str, mut arguments: Vec<Value>) -> Value {
    arguments.push(Flow::new(Flow::UNLOADED, name.into(), Passage::Unknown).into());
    Value::of(arguments, Passage::Unknown).knowing(Known::Truth(Condition::Unknown))
}
