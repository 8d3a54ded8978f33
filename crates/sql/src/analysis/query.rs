//! `WITH`, set operations and select lists.

use sqlparser::ast::{
    Cte, Expr, ObjectName, Query, Select, SelectItem, SelectItemQualifiedWildcardKind as Qualifier, SetExpr,
    SetOperator, SetQuantifier, TableAlias, WildcardAdditionalOptions,
};

use super::{
    Result, Walk,
    scope::{Field, Relation, Scope, spread},
    value::Value,
};
use crate::{ColumnName, Condition, Passage, QueryError};

/// Each round of a recursive query can move a value on by one column.
const MAX_ROUNDS: usize = 16;

impl Walk<'_> {
    pub(super) fn query(&mut self, query: &Query, scope: &Scope) -> Result<Relation> {
        if !query.pipe_operators.is_empty() {
            return Err(QueryError::Unsupported("pipe syntax"));
        }
        let visible = self.locals.len();
        let result = self.deeper(|walk| {
            if let Some(with) = &query.with {
                with.cte_tables.iter().try_for_each(|cte| walk.define(cte, with.recursive, scope))?;
            }
            walk.set(&query.body, scope)
        });
        self.locals.truncate(visible);
        result
    }

    fn define(&mut self, cte: &Cte, recursive: bool, scope: &Scope) -> Result<()> {
        let name = ColumnName::from(&*cte.alias.name.value);
        let anchor = match &*cte.query.body {
            SetExpr::SetOperation { left, .. } if recursive && cte.query.with.is_none() => Some(left),
            _ => None,
        };
        let mut relation = match anchor {
            Some(anchor) => self.set(anchor, scope)?,
            None => self.query(&cte.query, scope)?,
        }
        .renamed(column_names(&cte.alias));
        for round in (0..=MAX_ROUNDS).filter(|_| anchor.is_some()) {
            self.locals.push((name.clone(), relation.clone()));
            let next = self.query(&cte.query, scope)?.renamed(column_names(&cte.alias));
            self.locals.pop();
            if std::mem::replace(&mut relation, next).size() == relation.size() {
                break;
            } else if round == MAX_ROUNDS {
                return Err(QueryError::TooComplex);
            }
        }
        self.locals.push((name, relation));
        Ok(())
    }

    fn set(&mut self, mut body: &SetExpr, scope: &Scope) -> Result<Relation> {
        let mut operations = Vec::new();
        while let SetExpr::SetOperation { left, op, set_quantifier, right } = body {
            operations.push((op, set_quantifier, right));
            body = left;
        }
        let mut result = match body {
            SetExpr::Select(select) => self.select(select, scope)?,
            SetExpr::Query(query) => self.query(query, scope)?,
            SetExpr::Values(values) => {
                let mut rows = Vec::new();
                for row in &values.rows {
                    let named = self.values(&row.content, scope)?.into_iter().enumerate();
                    let columns = named.map(|(at, value)| Field::new(format!("col{}", at + 1).as_str().into(), value));
                    rows.push(Relation { columns: columns.collect(), rest: Vec::new() });
                }
                rows.into_iter().reduce(union_by_position).unwrap_or_default()
            }
            _ => return Err(QueryError::Unsupported("a statement in place of a query")),
        };
        for (operator, quantifier, right) in operations.into_iter().rev() {
            let right = self.deeper(|walk| walk.set(right, scope))?;
            result = match (operator, quantifier) {
                (SetOperator::Except | SetOperator::Minus, _) => result,
                (_, SetQuantifier::All | SetQuantifier::Distinct | SetQuantifier::None) => {
                    union_by_position(result, right)
                }
                _ => union_by_name(&result, &right),
            };
            self.spend(result.size() / 16)?;
        }
        Ok(result)
    }

    fn select(&mut self, select: &Select, outer: &Scope) -> Result<Relation> {
        let (mut from, mut rows) = (Relation::default(), Condition::Always);
        for tables in &select.from {
            let joined = self.joined(tables, &outer.with(&from), &mut rows)?;
            from.append(joined);
        }
        for view in &select.lateral_views {
            let value = self.value(&view.lateral_view, &outer.with(&from))?;
            let names = view.lateral_col_alias.iter().map(|name| ColumnName::from(&*name.value)).collect();
            let table = parts(&view.lateral_view_name).pop().unwrap_or_default();
            from.append(generated(&view.lateral_view, value, names).named(table));
        }

        // An item may use the alias of an earlier one, where no table has such a column.
        let mut result = Relation::default();
        for item in &select.projection {
            let aliases = outer.with(&result);
            let selected = self.item(item, &aliases.with(&from), result.columns.len())?;
            self.spend(selected.size())?;
            result.append(selected);
        }
        if select.projection.is_empty() {
            result = outer.with(&from).star(&[]);
        }
        for filter in [&select.selection, &select.having, &select.qualify].into_iter().flatten() {
            rows = rows.and(self.value(filter, &outer.with(&result).with(&from))?.truth());
        }
        if rows.depends_on_reader() || rows == Condition::Never {
            result.fields_mut().for_each(|field| field.value.filter(&rows));
        }
        Ok(result)
    }

    fn item(&mut self, item: &SelectItem, scope: &Scope, position: usize) -> Result<Relation> {
        let (expression, name) = match item {
            SelectItem::UnnamedExpr(expression) => (expression, implied_name(expression, position)),
            SelectItem::ExprWithAlias { expr, alias } => (expr, ColumnName::from(&*alias.value)),
            SelectItem::ExprWithAliases { expr, aliases } => {
                let names = aliases.iter().map(|alias| ColumnName::from(&*alias.value)).collect();
                return Ok(generated(expr, self.value(expr, scope)?, names));
            }
            SelectItem::Wildcard(options) => return self.wildcard(&[], options, scope),
            SelectItem::QualifiedWildcard(Qualifier::ObjectName(name), options) => {
                return self.wildcard(&parts(name), options, scope);
            }
            SelectItem::QualifiedWildcard(Qualifier::Expr(expression), _) => {
                return Ok(spread(self.value(expression, scope)?));
            }
        };
        let value = self.value(expression, scope)?;
        if matches!(item, SelectItem::UnnamedExpr(_)) && generator(expression).is_some() {
            return Ok(generated(expression, value, Vec::new()));
        }
        Ok(Relation { columns: vec![Field::new(name, value)], rest: Vec::new() })
    }

    pub(super) fn wildcard(
        &mut self,
        table: &[&str],
        options: &WildcardAdditionalOptions,
        scope: &Scope,
    ) -> Result<Relation> {
        let mut all = scope.star(table);
        let excepted =
            options.opt_except.iter().flat_map(|it| [&it.first_element].into_iter().chain(&it.additional_elements));
        for name in excepted {
            let (table, column) = name.value.rsplit_once('.').map_or((None, &*name.value), |it| (Some(it.0), it.1));
            // `a.b` may be a struct's field instead, and then the rest of the struct stays.
            let meant = scope.relation.listed(table, column);
            all.columns.retain(|field| !(field.name.is(column) && meant.contains(&field.value)));
        }
        for replacement in options.opt_replace.iter().flat_map(|it| &it.items) {
            let value = self.value(&replacement.expr, scope)?;
            let name = ColumnName::from(&*replacement.column_name.value);
            match all.columns.iter_mut().find(|field| field.name == name) {
                Some(field) => field.value = value,
                None => all.columns.push(Field::new(name, value)),
            }
        }
        Ok(all)
    }
}

pub(super) fn parts(name: &ObjectName) -> Vec<&str> {
    name.0.iter().map(|part| part.as_ident().map_or("", |ident| &ident.value)).collect()
}

pub(super) fn column_names(alias: &TableAlias) -> Vec<ColumnName> {
    alias.columns.iter().map(|column| ColumnName::from(&*column.name.value)).collect()
}

fn implied_name(expression: &Expr, position: usize) -> ColumnName {
    let unnamed = || ColumnName::from(&*format!("_c{position}"));
    match expression {
        Expr::Identifier(name) => (*name.value).into(),
        Expr::CompoundIdentifier(names) => names.last().map_or_else(unnamed, |name| (*name.value).into()),
        Expr::Nested(inner) | Expr::Cast { expr: inner, .. } => implied_name(inner, position),
        Expr::Function(call) if call.over.is_none() => expression.to_string().as_str().into(),
        _ => unnamed(),
    }
}

/// The name of the function, if the expression calls one that makes rows.
fn generator(expression: &Expr) -> Option<String> {
    let Expr::Function(call) = expression else { return None };
    let name = call.name.to_string().to_lowercase();
    (name.contains("explode") || name.starts_with("inline") || name == "stack" || name == "json_tuple").then_some(name)
}

fn generated(expression: &Expr, value: Value, names: Vec<ColumnName>) -> Relation {
    rows_of(&generator(expression).unwrap_or_default(), value, names)
}

/// The columns of a function that makes rows. Each may hold the value, but for a position.
pub(super) fn rows_of(function: &str, value: Value, mut names: Vec<ColumnName>) -> Relation {
    let has_position = function.starts_with("posexplode");
    let mut relation = Relation::default();
    if names.is_empty() {
        names.extend(has_position.then(|| "pos".into()));
        // An array gives `col`, a map `key` and `value`, a struct its fields.
        relation.rest.push(Field::new(ColumnName::rest(), value.clone().through(Passage::Changed)));
    }
    for (at, name) in names.into_iter().enumerate() {
        let passage = if has_position && at == 0 { Passage::Counted } else { Passage::Same };
        relation.columns.push(Field::new(name, value.clone().through(passage)));
    }
    relation
}

fn union_by_position(mut left: Relation, right: Relation) -> Relation {
    if left.rest.is_empty() && right.rest.is_empty() && left.columns.len() == right.columns.len() {
        for (field, other) in left.columns.iter_mut().zip(right.columns) {
            field.value = Value::of([std::mem::take(&mut field.value), other.value], Passage::Same);
        }
    } else {
        let any = right.everything(Passage::Unknown);
        for field in left.fields_mut() {
            field.value = Value::of([std::mem::take(&mut field.value), any.clone()], Passage::Same);
        }
    }
    left
}

pub(super) fn union_by_name(left: &Relation, right: &Relation) -> Relation {
    let mut result = Relation { columns: Vec::new(), rest: [&left.rest[..], &right.rest].concat() };
    let only_right = right.columns.iter().filter(|field| !left.columns.iter().any(|it| it.name == field.name));
    for Field { name, .. } in left.columns.iter().chain(only_right) {
        let from = |side: &Relation| {
            Some(side.listed(None, name)).filter(|it| !it.is_empty()).unwrap_or_else(|| side.unlisted(None, name))
        };
        result.columns.push(Field::new(name.clone(), Value::of([from(left), from(right)].concat(), Passage::Same)));
    }
    result
}
