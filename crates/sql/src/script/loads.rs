//! `INSERT`, `MERGE` and `UPDATE`, as far as they copy data from one table to another.

use grantmap_model::{AttributeKey, ObjectId, ObjectKind};

use super::{
    Run,
    cursor::{Cursor, Result},
    definition::{column_list, with_column_names},
    naming::Path,
};
use crate::body_references;

impl Run<'_> {
    /// Also takes a query that starts with `WITH` or `FROM`, and may turn out to insert nothing.
    pub(super) fn insert(&mut self, mut cursor: Cursor) -> Result {
        let before = cursor.until(&["insert", "merge"]);
        if cursor.is_done() {
            return Ok(());
        }
        cursor.expect("insert")?;
        cursor.eat("with schema evolution");
        cursor.eat_any(&["into", "overwrite"]);
        if cursor.sees_any(&["directory", "local directory"]) || reads_no_table(before, cursor) {
            return Ok(());
        }
        cursor.eat("table");
        let target = self.path(ObjectKind::Table, &mut cursor)?;
        let fixed = if cursor.eat("partition") {
            cursor.brackets()?.items().filter(|it| it.tokens.len() > 1).collect()
        } else {
            Vec::new()
        };
        let mut columns = self.find(&target).map_or_default(|id| self.column_names(id));
        columns.retain(|name| !fixed.iter().any(|partition| partition.sees(name)));
        if cursor.sees("(") && !cursor.sees_any(&["( select", "( with", "( ("]) {
            columns = cursor.brackets()?.items().map(|mut item| item.word()).collect::<Result<_>>()?;
        } else if cursor.eat("by name") {
            columns.clear();
        }
        if cursor.eat("replace") {
            cursor.until(&["select", "with", "values"]);
        }
        self.load(&target, &with_column_names(format!("{} {}", before.text(), cursor.text()).trim(), &columns))
    }

    pub(super) fn update(&mut self, mut cursor: Cursor) -> Result {
        let mut table = cursor.until(&["set"]);
        let from = table.text();
        cursor.expect("set")?;
        let assignments = cursor.until(&["where"]);
        let is_constant =
            |item: Cursor| !item.tokens.iter().skip_while(|token| !token.is("=")).any(|token| token.is_name());
        if assignments.items().all(is_constant) {
            return Ok(());
        }
        let target = self.path(ObjectKind::Table, &mut table)?;
        self.load(&target, &format!("SELECT {} FROM {from}", selected(assignments)?))
    }

    pub(super) fn merge(&mut self, mut cursor: Cursor) -> Result {
        cursor.eat("with schema evolution");
        cursor.expect("into")?;
        let mut table = cursor.until(&["using"]);
        cursor.expect("using")?;
        let (source, with_target) = (cursor.until(&["on"]).text(), table.text());
        let target = self.path(ObjectKind::Table, &mut table)?;
        let mut queries = Vec::new();
        while !cursor.is_done() {
            cursor.until(&["then update set", "then insert"]);
            match cursor.eat_any(&["then update set", "then insert"]) {
                Some(_) if cursor.sees("*") => queries.push(format!("SELECT * FROM {source}")),
                Some("then insert") => {
                    let columns =
                        cursor.brackets()?.items().map(|mut item| last_part(&mut item)).collect::<Result<Vec<_>>>()?;
                    cursor.expect("values")?;
                    queries.push(with_column_names(
                        &format!("SELECT {} FROM {source}", cursor.brackets()?.text()),
                        &columns,
                    ));
                }
                Some(_) => {
                    let list = selected(cursor.until(&["when matched", "when not matched"]))?;
                    queries.push(format!("SELECT {list} FROM {source}, {with_target}"));
                }
                None => {}
            }
        }
        queries.iter().try_for_each(|query| self.definition(query).map(drop))?;
        queries.iter().try_for_each(|query| self.load(&target, query))
    }

    fn load(&mut self, target: &Path, query: &str) -> Result {
        let definition = self.definition(query)?;
        self.mention_sources(&definition);
        let id = self.mention(target);
        self.record_load(id, &definition.written(&[]));
        Ok(())
    }

    pub(super) fn record_load(&mut self, table: ObjectId, query: &str) {
        self.builder.attribute(table, AttributeKey::LoadedBy, query, self.origin);
    }
}

fn reads_no_table(before: Cursor, mut rest: Cursor) -> bool {
    rest.eat("table");
    let found = body_references(rest.text());
    before.is_done() && found.tables.is_empty() && found.functions.iter().skip(1).all(|call| call.name.len() == 1)
}

fn last_part(cursor: &mut Cursor) -> Result<String> {
    Ok(cursor.name()?.pop().unwrap_or_default())
}

/// `a = x, b = y` as `x AS a, y AS b`
fn selected(assignments: Cursor) -> Result<String> {
    let item = |mut item: Cursor| {
        let column = last_part(&mut item)?;
        item.expect("=")?;
        Ok(format!("{} AS {}", item.text(), column_list(&[column])))
    };
    Ok(assignments.items().map(item).collect::<Result<Vec<_>>>()?.join(", "))
}
