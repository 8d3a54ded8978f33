//! Masks, row filters, tags and policies.

use grantmap_model::{AttributeKey, ColumnMatch, Guard, ObjectId, ObjectKind, Policy, PolicyKind, Sym, Tag, names};

use super::{
    Run,
    cursor::{Cursor, Fault, Result},
    naming::Path,
};

/// A function, and the columns or constants that it is given.
#[derive(Clone, Debug)]
pub(super) struct GuardClause {
    function: Path,
    arguments: Vec<String>,
}

/// Columns by name, and constants as written.
fn arguments(cursor: &mut Cursor) -> Result<Vec<String>> {
    let argument = |item: Cursor| match item.tokens {
        [column] if column.is_name() => column.value().into_owned(),
        _ => item.text().to_owned(),
    };
    Ok(cursor.brackets()?.items().map(argument).collect())
}

impl Run<'_> {
    /// `function [USING COLUMNS (…)]`
    pub(super) fn mask_clause(&mut self, cursor: &mut Cursor) -> Result<GuardClause> {
        let function = self.path(ObjectKind::Function, cursor)?;
        Ok(GuardClause {
            function,
            arguments: if cursor.eat("using columns") { arguments(cursor)? } else { Vec::new() },
        })
    }

    /// `function ON (…)`
    pub(super) fn filter_clause(&mut self, cursor: &mut Cursor) -> Result<GuardClause> {
        let function = self.path(ObjectKind::Function, cursor)?;
        cursor.expect("on")?;
        Ok(GuardClause { function, arguments: arguments(cursor)? })
    }

    /// Refuses what Databricks would: a mask that was never set must not be believed.
    pub(super) fn change_guard(&mut self, table: &Path, column: &str, clause: Option<&GuardClause>) -> Result {
        if let Some(id) = self.find(table).filter(|_| clause.is_some()) {
            if self.builder[self.builder[id].attribute(AttributeKey::Type)] == *"VIEW" {
                return Err(Fault::Invalid("a view cannot have a mask or a row filter".to_owned()));
            }
            self.require_column(id, column)?;
        }
        if clause.is_some() && names::is_hive_catalog(&table.parts[0]) {
            return Err(Fault::Invalid("hive_metastore has no masks or row filters".to_owned()));
        }
        let id = self.mention(table);
        self.set_guard(id, column, clause);
        Ok(())
    }

    fn require_column(&self, table: ObjectId, column: &str) -> Result {
        if column.is_empty() || self.builder[table].columns.is_empty() || self.column_place(table, column).is_some() {
            return Ok(());
        }
        Err(Fault::Invalid(format!("{} has no column {column}", self.builder.full_name(table))))
    }

    /// Sets or drops the mask on `column`, or with no column the row filter.
    pub(super) fn set_guard(&mut self, table: ObjectId, column: &str, clause: Option<&GuardClause>) {
        let mut guards = std::mem::take(&mut self.builder[table].details_mut().guards);
        guards.retain(|guard| !names::same_column(&self.builder[guard.column], column));
        if let Some(clause) = clause {
            let arguments = self.texts(&clause.arguments);
            let [column, function] = [column, &clause.function.quoted()].map(|text| self.builder.text(text));
            guards.push(Guard { column, function, arguments, origin: self.origin });
        }
        self.builder[table].details_mut().guards = guards;
    }

    fn texts(&mut self, texts: &[String]) -> Vec<Sym> {
        texts.iter().map(|text| self.builder.text(text)).collect()
    }

    /// `('key' = 'value', 'key')`
    pub(super) fn tags_clause(&mut self, sets: bool, path: &Path, column: &str, mut cursor: Cursor) -> Result {
        let tags = cursor.brackets()?.items().map(tag).collect::<Result<Vec<_>>>()?;
        cursor.end()?;
        self.change_tags(sets, path, column, &tags)
    }

    /// `SET TAG ON COLUMN t.c key = value`
    pub(super) fn tag_statement(&mut self, sets: bool, mut cursor: Cursor) -> Result {
        let (path, column) = self.object_or_column(&mut cursor)?;
        self.change_tags(sets, &path, &column, &[tag(cursor)?])
    }

    fn change_tags(&mut self, sets: bool, path: &Path, column: &str, changes: &[(String, String)]) -> Result {
        self.find(path).map_or(Ok(()), |id| self.require_column(id, column))?;
        let id = self.mention(path);
        let mut tags = std::mem::take(&mut self.builder[id].details_mut().tags);
        for (key, value) in changes {
            tags.retain(|tag| self.builder[tag.key] != *key || !names::same_column(&self.builder[tag.column], column));
            let [column, key, value] = [column, key, value].map(|text| self.builder.text(text));
            tags.extend(sets.then_some(Tag { column, key, value, origin: self.origin }));
        }
        self.builder[id].details_mut().tags = tags;
        Ok(())
    }

    pub(super) fn create_policy(&mut self, mut cursor: Cursor) -> Result {
        let (name, path) = self.policy_name(&mut cursor)?;
        let mut policy = Policy { name, origin: self.origin, ..Policy::default() };
        let mut kind = None;
        const CLAUSES: &[&str] = &[
            "comment",
            "row filter",
            "column mask",
            "to",
            "except",
            "for",
            "when",
            "match columns",
            "on column",
            "using columns",
            "grant",
            "deny",
        ];
        while let Some(clause) = cursor.eat_any(CLAUSES) {
            match clause {
                "comment" => _ = cursor.string()?,
                "row filter" | "column mask" => {
                    kind = Some(if clause == "row filter" { PolicyKind::RowFilter } else { PolicyKind::ColumnMask });
                    let function = self.path(ObjectKind::Function, &mut cursor)?;
                    policy.function = self.builder.text(&function.quoted());
                }
                "grant" | "deny" => {
                    kind = Some(if clause == "grant" { PolicyKind::Grant } else { PolicyKind::Deny });
                    policy.privileges =
                        cursor.until(CLAUSES).items().map(|words| self.builder.privilege(words.text())).collect();
                }
                "to" | "except" => {
                    let named = cursor.principals()?.iter().map(|name| self.builder.principal(name)).collect();
                    *(if clause == "to" { &mut policy.to } else { &mut policy.except }) = named;
                }
                "when" => policy.when = self.builder.text(cursor.until(CLAUSES).text()),
                "match columns" => {
                    policy.match_columns = cursor.until(CLAUSES).items().map(|item| self.column_match(item)).collect()
                }
                "on column" => policy.on_column = self.builder.text(&cursor.word()?),
                "using columns" => policy.arguments = self.texts(&arguments(&mut cursor)?),
                _ => _ = cursor.until(CLAUSES),
            }
        }
        cursor.end()?;
        policy.kind = kind.ok_or_else(|| cursor.expected("ROW FILTER or COLUMN MASK"))?;
        if policy.to.is_empty() || (policy.kind == PolicyKind::ColumnMask && policy.on_column.is_empty()) {
            return Err(cursor.expected(if policy.to.is_empty() { "TO" } else { "ON COLUMN" }));
        }
        let id = self.mention(&path);
        let policies = &mut self.builder[id].details_mut().policies;
        policies.retain(|old| old.name != name);
        policies.push(policy);
        Ok(())
    }

    /// `condition [[AS] alias]`
    fn column_match(&mut self, mut item: Cursor) -> ColumnMatch {
        let (length, alias) = match item.tokens {
            [condition @ .., keyword, alias] if keyword.is("as") => (condition.len(), alias.value()),
            [condition @ .., alias] if alias.is_name() && !condition.is_empty() => (condition.len(), alias.value()),
            all => (all.len(), "".into()),
        };
        ColumnMatch { alias: self.builder.text(&alias), condition: self.builder.text(item.take(length).text()) }
    }

    pub(super) fn drop_policy(&mut self, mut cursor: Cursor) -> Result {
        let (name, path) = self.policy_name(&mut cursor)?;
        cursor.end()?;
        if let Some(id) = self.find(&path) {
            self.builder[id].details_mut().policies.retain(|policy| policy.name != name);
        }
        Ok(())
    }

    /// `name ON SCHEMA s`
    fn policy_name(&mut self, cursor: &mut Cursor) -> Result<(Sym, Path)> {
        cursor.eat_any(&["if exists", "if not exists"]);
        let name = cursor.word()?.to_lowercase();
        cursor.expect("on")?;
        let kind = cursor.kind().ok_or_else(|| cursor.expected("CATALOG, SCHEMA or TABLE"))?;
        Ok((self.builder.text(&name), self.path(kind, cursor)?))
    }
}

fn tag(mut cursor: Cursor) -> Result<(String, String)> {
    let key = cursor.label()?;
    let value = if cursor.eat("=") { cursor.label()? } else { String::new() };
    cursor.end().map(|()| (key, value))
}
