//! Tables, joins and what else can follow `FROM`.

use grantmap_model::ObjectKind;
use sqlparser::ast::{Expr, FunctionArg, JoinConstraint, JoinOperator, TableAlias, TableFactor, TableWithJoins};

use super::{
    Flow, Result, Walk,
    query::{column_names, parts, rows_of},
    scope::{Field, Relation, Scope},
    value::Value,
};
use crate::{ColumnName, Condition, Passage, QueryError, references::is_file, resolve};

impl Walk<'_> {
    /// Adds to `rows` the conditions that every resulting row meets.
    pub(super) fn joined(&mut self, tables: &TableWithJoins, scope: &Scope, rows: &mut Condition) -> Result<Relation> {
        use JoinOperator as Op;
        let mut all_meet = Condition::Always;
        let mut left = self.factor(&tables.relation, scope)?;
        for join in &tables.joins {
            let mut right = self.factor(&join.relation, &scope.with(&left))?;
            let (constraint, is_inner) = match &join.join_operator {
                Op::Join(on) | Op::Inner(on) | Op::CrossJoin(on) => (on, true),
                Op::Left(on) | Op::LeftOuter(on) | Op::Right(on) | Op::RightOuter(on) | Op::FullOuter(on) => {
                    (on, false)
                }
                Op::Semi(_) | Op::LeftSemi(_) | Op::Anti(_) | Op::LeftAnti(_) => continue,
                _ => return Err(QueryError::Unsupported("an unusual join")),
            };
            if !is_inner {
                left.allow_nulls();
                right.allow_nulls();
                all_meet = Condition::Always;
            }
            let shared: Vec<ColumnName> = match constraint {
                JoinConstraint::Using(names) => names.iter().flat_map(parts).map(ColumnName::from).collect(),
                JoinConstraint::Natural => {
                    let names = left.columns.iter().filter(|field| !field.shadowed).map(|field| field.name.clone());
                    names.filter(|name| !right.listed(None, name).is_empty()).collect()
                }
                _ => Vec::new(),
            };
            left.append(right);
            for name in shared.into_iter().rev() {
                let value = Value::of([left.listed(None, &name), left.unlisted(None, &name)].concat(), Passage::Same);
                left.columns.iter_mut().filter(|field| field.name == name).for_each(|field| field.shadowed = true);
                left.columns.insert(0, Field::new(name, value));
            }
            if let (JoinConstraint::On(on), true) = (constraint, is_inner) {
                all_meet = all_meet.and(self.value(on, &scope.with(&left))?.truth());
            }
        }
        *rows = std::mem::take(rows).and(all_meet);
        Ok(left)
    }

    fn factor(&mut self, factor: &TableFactor, scope: &Scope) -> Result<Relation> {
        let (relation, alias) = match factor {
            TableFactor::Table { name, alias, args: None, .. } => (self.table(&parts(name)), alias),
            TableFactor::Table { name, alias, args: Some(call), .. } => {
                (self.table_function(&parts(name), &call.args, alias.as_ref(), scope)?, alias)
            }
            TableFactor::Function { name, args, alias, .. } => {
                (self.table_function(&parts(name), args, alias.as_ref(), scope)?, alias)
            }
            TableFactor::Derived { subquery, alias, .. } => (self.query(subquery, scope)?, alias),
            TableFactor::NestedJoin { table_with_joins, alias } => {
                (self.deeper(|walk| walk.joined(table_with_joins, scope, &mut Condition::Always))?, alias)
            }
            TableFactor::Pivot { table, aggregate_functions, alias, .. } => {
                let mut input = self.deeper(|walk| walk.factor(table, scope))?;
                let cells = self.values(aggregate_functions.iter().map(|it| &it.expr), &scope.with(&input))?;
                input.rest.push(Field::new(ColumnName::rest(), Value::of(cells, Passage::Changed)));
                (input, alias)
            }
            TableFactor::Unpivot { table, value: Expr::Identifier(value), name, columns, alias, .. } => {
                let mut input = self.deeper(|walk| walk.factor(table, scope))?;
                let cells = self.values(columns.iter().map(|it| &it.expr), &scope.with(&input))?;
                let is_folded = |field: &Field| {
                    columns.iter().any(|it| matches!(&it.expr, Expr::Identifier(id) if field.name.is(&id.value)))
                };
                input.columns.retain(|field| !is_folded(field));
                input.columns.push(Field::new((*name.value).into(), Value::default()));
                input.columns.push(Field::new((*value.value).into(), Value::of(cells, Passage::Same)));
                (input, alias)
            }
            _ => return Err(QueryError::Unsupported("an unusual kind of table")),
        };
        self.spend(relation.size())?;
        Ok(match alias {
            Some(alias) => relation.renamed(column_names(alias)).named(&alias.name.value),
            None => relation,
        })
    }

    fn table(&mut self, name: &[&str]) -> Relation {
        let short = name.last().copied().unwrap_or_default();
        if let Some((_, local)) = self.locals.iter().rev().find(|local| name.len() == 1 && local.0.is(short)) {
            return local.clone().named(short);
        }
        let name: Vec<String> = name.iter().map(|part| part.to_lowercase()).collect();
        let mut relation = Relation::default();
        match resolve(self.facts, self.within, ObjectKind::Table, &name) {
            Some(table) => {
                for column in self.analyzer.columns(self.facts, table) {
                    let fields = if column.is_rest() { &mut relation.rest } else { &mut relation.columns };
                    fields.push(Field::new(column.clone(), Flow::new(table, column, Passage::Same).into()));
                }
            }
            None if is_file(&name) => relation.rest.push(Field::new(ColumnName::rest(), Value::default())),
            None => {
                let flow = Flow::new(Flow::UNLOADED, name.join(".").as_str().into(), Passage::Same);
                relation.rest.push(Field::new(ColumnName::rest(), flow.into()));
            }
        }
        relation.named(short)
    }

    fn table_function(
        &mut self,
        name: &[&str],
        arguments: &[FunctionArg],
        alias: Option<&TableAlias>,
        scope: &Scope,
    ) -> Result<Relation> {
        let arguments = self.arguments(arguments, scope)?;
        let function = name.join(".").to_lowercase();
        if let Some(function) = self.find_function(name) {
            return self.user_function(function, arguments);
        }
        let mut value = self.builtin(&function, arguments.into_iter().map(|argument| argument.1).collect());
        let makes_its_own_rows = ["range", "inline", "stack", "json_tuple", "read_", "cloud_files"];
        if !function.contains("explode") && !makes_its_own_rows.iter().any(|start| function.starts_with(start)) {
            value.flows.push(Flow::new(Flow::UNLOADED, function.as_str().into(), Passage::Unknown));
        }
        Ok(rows_of(&function, value, alias.map_or_default(column_names)))
    }
}
