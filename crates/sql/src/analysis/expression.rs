//! Operators, conditions and subqueries.

use std::sync::Arc;

use grantmap_model::{ObjectId, names};
use sqlparser::ast::{
    self, AccessExpr, BinaryOperator as Op, Expr, InTarget, JsonPathElem, Query, SetExpr, Subscript, UnaryOperator,
};

use super::{
    Result, Walk,
    builtins::is_bare_word,
    probe::Datum,
    query::parts,
    scope::Scope,
    value::{Known, Value},
};
use crate::{
    Condition, Passage, QueryError, ReaderTest, TestKind,
    lexer::{Kind, tokenize},
};

impl Walk<'_> {
    pub(super) fn value(&mut self, expression: &Expr, scope: &Scope) -> Result<Value> {
        let value = self.deeper(|walk| walk.evaluate(expression, scope))?;
        self.spend(1 + value.flows.len())?;
        Ok(value)
    }

    pub(super) fn values<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>, scope: &Scope) -> Result<Vec<Value>> {
        all.into_iter().map(|expression| self.value(expression, scope)).collect()
    }

    fn evaluate(&mut self, expression: &Expr, scope: &Scope) -> Result<Value> {
        let (function, operands) = match expression {
            Expr::Identifier(name) => return Ok(self.column(&[&name.value], scope)),
            Expr::CompoundIdentifier(names) => {
                return Ok(self.column(&names.iter().map(|name| &*name.value).collect::<Vec<_>>(), scope));
            }
            Expr::CompoundFieldAccess { root, access_chain } => return self.access(root, access_chain, scope),
            Expr::Value(literal) => return Ok(constant(&literal.value)),
            Expr::TypedString(_) => return Ok(Value::default()),
            Expr::Function(call) => return self.function(&parts(&call.name), call, scope),
            Expr::BinaryOp { .. } => return self.operators(expression, scope),
            Expr::Case { operand, conditions, else_result, .. } => {
                return self.case(operand.as_deref(), conditions, else_result.as_deref(), scope);
            }
            Expr::In { expr, target, negated, .. } => return self.membership(expr, target, *negated, scope),
            Expr::Subquery(query) => return self.subquery(query, scope),
            Expr::Exists { subquery, .. } => return Ok(self.subquery(subquery, scope)?.through(Passage::Counted)),
            Expr::Struct { values, .. } => return self.structure(values, scope),
            Expr::JsonAccess { value, path } => {
                let key = path
                    .path
                    .iter()
                    .rev()
                    .find_map(|step| if let JsonPathElem::Dot { key, .. } = step { Some(key) } else { None });
                return Ok(self.value(value, scope)?.through(Passage::Same).field(key.map_or("", |key| key)));
            }
            Expr::Nested(inner)
            | Expr::Cast { expr: inner, .. }
            | Expr::Collate { expr: inner, .. }
            | Expr::Named { expr: inner, .. } => {
                return self.value(inner, scope);
            }
            Expr::IsTrue(inner) | Expr::IsNotFalse(inner) => return Ok(logic([self.value(inner, scope)?], |[it]| it)),
            Expr::IsFalse(inner) | Expr::IsNotTrue(inner) | Expr::UnaryOp { op: UnaryOperator::Not, expr: inner } => {
                return Ok(logic([self.value(inner, scope)?], |[it]| !it));
            }
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
                let operands = vec![Known::Constant(Datum::Int(0)).into(), self.value(expr, scope)?];
                return Ok(self.builtin("-", operands));
            }
            _ => as_call(expression).ok_or(QueryError::Unsupported("an unusual expression"))?,
        };
        let operands = self.values(operands, scope)?;
        Ok(self.builtin(function, operands))
    }

    fn column(&mut self, name: &[&str], scope: &Scope) -> Value {
        match name {
            [word] if is_bare_word(word) && scope.relation.listed(None, word).is_empty() => {
                let found = scope.find(name).filter(|_| !word.to_lowercase().ends_with("_user"));
                found.unwrap_or_else(|| self.builtin(&word.to_lowercase(), Vec::new()))
            }
            _ => scope.find(name).unwrap_or_else(|| scope.anything(name)),
        }
    }

    /// `a.b[0].c`, or `schema.function(x)[0]`
    fn access(&mut self, root: &Expr, mut chain: &[AccessExpr], scope: &Scope) -> Result<Value> {
        let mut value = if let Expr::Identifier(first) = root {
            let mut name = vec![&*first.value];
            while let [AccessExpr::Dot(Expr::Identifier(next)), rest @ ..] = chain {
                name.push(&next.value);
                chain = rest;
            }
            if let [AccessExpr::Dot(Expr::Function(call)), rest @ ..] = chain {
                chain = rest;
                self.function(&[name, parts(&call.name)].concat(), call, scope)?
            } else {
                self.column(&name, scope)
            }
        } else {
            self.value(root, scope)?
        };
        for step in chain {
            value = match step {
                AccessExpr::Dot(Expr::Identifier(field)) => value.field(&field.value),
                AccessExpr::Subscript(Subscript::Index { index }) => {
                    let operands = vec![value, self.value(index, scope)?];
                    self.builtin("get", operands)
                }
                _ => return Err(QueryError::Unsupported("an unusual field access")),
            };
        }
        Ok(value)
    }

    /// A long chain leans to the left, so it is folded in a loop.
    fn operators(&mut self, mut expression: &Expr, scope: &Scope) -> Result<Value> {
        let mut steps = Vec::new();
        while let Expr::BinaryOp { left, op, right } = expression {
            steps.push((op, right));
            expression = left;
        }
        let mut left = self.value(expression, scope)?;
        for (operator, right) in steps.into_iter().rev() {
            let right = self.value(right, scope)?;
            self.spend(left.flows.len() / 16)?;
            left = match operator {
                Op::And => logic([left, right], |[a, b]| a.and(b)),
                Op::Or => logic([left, right], |[a, b]| a.or(b)),
                Op::Eq | Op::Spaceship => equals(left, right),
                Op::NotEq => logic([equals(left, right)], |[it]| !it),
                Op::Lt | Op::LtEq | Op::Gt | Op::GtEq => self.builtin("like", vec![left, right]),
                Op::StringConcat => self.builtin("concat", vec![left, right]),
                _ => self.builtin(&operator.to_string(), vec![left, right]),
            };
        }
        Ok(left)
    }

    fn case(
        &mut self,
        operand: Option<&Expr>,
        arms: &[ast::CaseWhen],
        otherwise: Option<&Expr>,
        scope: &Scope,
    ) -> Result<Value> {
        let operand = self.values(operand, scope)?.pop();
        let mut branches = Vec::new();
        for arm in arms {
            let test = self.value(&arm.condition, scope)?;
            let test = operand.iter().fold(test, |test, operand| equals(operand.clone(), test));
            branches.push((test, self.value(&arm.result, scope)?));
        }
        Ok(Value::choose(branches, self.values(otherwise, scope)?.pop().unwrap_or(Known::Constant(Datum::Null).into())))
    }

    fn membership(&mut self, needle: &Expr, target: &InTarget, negated: bool, scope: &Scope) -> Result<Value> {
        let needle = self.value(needle, scope)?;
        let items = match target {
            InTarget::List(items) => self.values(items, scope)?,
            InTarget::Subquery(query) => vec![self.subquery(query, scope)?.through(Passage::Counted)],
            _ => return Err(QueryError::Unsupported("an unusual IN")),
        };
        let none = Value::from(Known::Truth(Condition::Never));
        let any =
            items.into_iter().fold(none, |any, item| logic([any, equals(needle.clone(), item)], |[a, b]| a.or(b)));
        Ok(logic([any], |[it]| if negated { !it } else { it }))
    }

    pub(super) fn subquery(&mut self, query: &Query, scope: &Scope) -> Result<Value> {
        let tests_before = self.reader_tests;
        let relation = self.query(query, scope)?;
        Ok(self.single_value(
            query,
            Value::any_of(relation.fields().map(|field| field.value.clone()).collect()),
            tests_before,
        ))
    }

    /// A query that reads a table may find no row, and then its value is null whatever it selects.
    pub(super) fn single_value(&self, query: &Query, value: Value, tests_before: usize) -> Value {
        let one_row =
            |select: &ast::Select| select.from.is_empty() && select.selection.is_none() && select.having.is_none();
        match &*query.body {
            SetExpr::Select(select) if one_row(select) && query.limit_clause.is_none() => value,
            _ if self.reader_tests > tests_before => value.knowing(Known::Truth(Condition::Unknown)),
            _ => value.through(Passage::Same),
        }
    }

    fn structure(&mut self, members: &[Expr], scope: &Scope) -> Result<Value> {
        let name = |member: &Expr| match member {
            Expr::Named { name, .. } | Expr::Identifier(name) => Datum::literal(&name.value),
            Expr::CompoundIdentifier(names) => Datum::literal(names.last().map_or("", |name| &name.value)),
            _ => Datum::Null,
        };
        let named = members.iter().zip(self.values(members, scope)?);
        let operands = named.flat_map(|(member, value)| [Known::Constant(name(member)).into(), value]).collect();
        Ok(self.builtin("named_struct", operands))
    }
}

/// Forms that are a built-in function under another syntax.
fn as_call(expression: &Expr) -> Option<(&'static str, Vec<&Expr>)> {
    Some(match expression {
        Expr::IsNull(it) | Expr::IsNotNull(it) | Expr::IsUnknown(it) | Expr::IsNotUnknown(it) => ("isnull", vec![it]),
        Expr::IsDistinctFrom(a, b) | Expr::IsNotDistinctFrom(a, b) => ("like", vec![a, b]),
        Expr::Between { expr, low, high, .. } => ("like", vec![expr, low, high]),
        Expr::Like { expr, pattern, .. } | Expr::ILike { expr, pattern, .. } | Expr::RLike { expr, pattern, .. } => {
            ("like", vec![expr, pattern])
        }
        Expr::UnaryOp { expr, .. } | Expr::Ceil { expr, .. } | Expr::Floor { expr, .. } => ("round", vec![expr]),
        Expr::Extract { expr, .. } => ("extract", vec![expr]),
        Expr::Interval(interval) => ("round", vec![&interval.value]),
        Expr::Position { expr, r#in } => ("position", vec![expr, r#in]),
        Expr::Substring { expr, substring_from: Some(from), substring_for, .. } => {
            ("substring", [&**expr, from].into_iter().chain(substring_for.as_deref()).collect())
        }
        Expr::Overlay { expr, overlay_what, overlay_from, overlay_for } => {
            ("overlay", [&**expr, overlay_what, overlay_from].into_iter().chain(overlay_for.as_deref()).collect())
        }
        Expr::Trim { expr, trim_what, trim_characters, .. } => (
            "trim",
            [&**expr].into_iter().chain(trim_what.as_deref()).chain(trim_characters.iter().flatten()).collect(),
        ),
        Expr::Tuple(items) | Expr::Array(ast::Array { elem: items, .. }) => ("array", items.iter().collect()),
        _ => return None,
    })
}

fn constant(literal: &ast::Value) -> Value {
    Value::from(match literal {
        ast::Value::SingleQuotedString(text) => Known::Constant(Datum::literal(text)),
        ast::Value::Number(digits, _) => digits.parse().map_or(Known::Nothing, |it| Known::Constant(Datum::Int(it))),
        ast::Value::Boolean(value) => Known::Truth(Condition::constant(*value)),
        ast::Value::Null => Known::Constant(Datum::Null),
        _ => Known::Nothing,
    })
}

/// The value of a mask's argument, if it is a literal and not a column's name.
pub(super) fn literal(text: &str) -> Option<Value> {
    let [token] = tokenize(text)[..] else { return None };
    Some(constant(&match token.kind {
        Kind::String => ast::Value::SingleQuotedString(token.value().into_owned()),
        Kind::Number => ast::Value::Number(text.to_owned(), false),
        _ if token.is_any(&["true", "false"]) => ast::Value::Boolean(token.is("true")),
        _ => return None,
    }))
}

pub(super) fn logic<const N: usize>(operands: [Value; N], combine: impl FnOnce([Condition; N]) -> Condition) -> Value {
    let truth = combine(operands.each_ref().map(Value::truth));
    Value::of(operands, Passage::Hidden).knowing(Known::Truth(truth))
}

pub(super) fn reader_test(kind: TestKind, name: &str, function: Option<ObjectId>) -> Condition {
    if name.contains("${") {
        return Condition::Unknown;
    }
    Condition::Test(Arc::new(ReaderTest { kind, name: names::principal(name).into_owned(), function }))
}

fn equals(left: Value, right: Value) -> Value {
    let truth = compare(&left.known, &right.known).or_else(|| compare(&right.known, &left.known));
    let result = Value::of([left, right], Passage::Hidden);
    let truth = truth.unwrap_or_else(|| result.truth());
    result.knowing(Known::Truth(truth))
}

fn compare(left: &Known, right: &Known) -> Option<Condition> {
    // Values of different types are cast before they are compared.
    let same = |a: &Datum, b: &Datum| match (a, b) {
        (Datum::Int(_), Datum::Int(_)) | (Datum::Text(_), Datum::Text(_)) => Some(Condition::constant(a == b)),
        _ => None,
    };
    match (left, right) {
        (Known::Login(function), Known::Constant(name)) => {
            Some(reader_test(TestKind::Login, &name.string()?, *function))
        }
        (Known::Truth(test), Known::Truth(Condition::Always)) => Some(test.clone()),
        (Known::Truth(test), Known::Truth(Condition::Never)) => Some(!test.clone()),
        (Known::Constant(a), Known::Constant(b)) => same(a, b),
        (Known::Choice(choices), Known::Constant(wanted)) => choices
            .iter()
            .try_fold(Condition::Never, |any, (when, datum)| Some(any.or(when.clone().and(same(datum, wanted)?)))),
        _ => None,
    }
}
