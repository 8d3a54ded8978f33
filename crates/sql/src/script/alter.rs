//! `ALTER` and `COMMENT ON`.

use grantmap_model::{AttributeKey, ColumnFlags, Link, LinkKind, ObjectId, ObjectKind, Sym, names};

use super::{
    Run,
    columns::data_type,
    cursor::{Cursor, Fault, Result},
    naming::Path,
};

/// Changes that bear on neither access nor lineage.
const HARMLESS: &[&str] = &[
    "set tblproperties",
    "unset tblproperties",
    "set dbproperties",
    "set properties",
    "unset properties",
    "options",
    "add constraint",
    "drop constraint",
    "add primary key",
    "drop primary key",
    "add foreign key",
    "drop foreign key",
    "cluster by",
    "enable",
    "disable",
    "inherit",
    "add partition",
    "add if not exists",
    "drop partition",
    "partition",
    "recover partitions",
    "drop feature",
    "default collation",
    "set serde",
    "set serdeproperties",
    "add schedule",
    "alter schedule",
    "drop schedule",
    "with schema",
    "set storage credential",
    "set managed",
];

impl Run<'_> {
    pub(super) fn alter(&mut self, mut cursor: Cursor) -> Result {
        if cursor.eat("group") {
            return self.alter_group(cursor);
        }
        let kind = cursor.kind().ok_or_else(|| cursor.expected("a kind of object"))?;
        let path = self.path(kind, &mut cursor)?;
        if cursor.sees_any(HARMLESS) {
            return Ok(());
        }
        let actions = ["owner to", "set owner to", "set tags", "unset tags", "rename to", "set location", "set url"];
        match cursor.eat_any(&actions) {
            Some("owner to" | "set owner to") => {
                let owner = cursor.principal()?;
                cursor.end()?;
                let (id, own) = (self.mention(&path), self.builder.privilege("OWN"));
                self.builder[id].grants.retain(|grant| grant.privilege != own);
                self.set(id, AttributeKey::Owner, &owner);
                Ok(())
            }
            Some(verb @ ("set tags" | "unset tags")) => self.tags_clause(verb == "set tags", &path, "", cursor),
            Some("rename to") => self.rename(&path, cursor),
            Some(_) => {
                let location = cursor.label()?;
                let id = self.mention(&path);
                self.set(id, AttributeKey::Location, &location);
                Ok(())
            }
            None if kind == ObjectKind::Table => self.alter_table(&path, cursor),
            None if kind == ObjectKind::Share => self.alter_share(&path, cursor),
            None => Err(cursor.expected("a change that Grantmap knows")),
        }
    }

    fn rename(&mut self, path: &Path, mut cursor: Cursor) -> Result {
        let name = cursor.name()?;
        cursor.end()?;
        let kept = path.parts.len().checked_sub(name.len());
        let Some(kept) = kept.filter(|_| !matches!(path.kind, ObjectKind::Catalog | ObjectKind::Schema)) else {
            return Err(Fault::Invalid("it cannot be given that name".to_owned()));
        };
        let target = Path { kind: path.kind, parts: [&path.parts[..kept], &name].concat() };
        let Some(from) = self.find(path).filter(|_| target != *path) else { return Ok(()) };
        // The new name is taken when the script runs for a second time.
        let is_described = !self.only_mentioned.contains(&from);
        if let Some(taken) = self.find(&target).filter(|_| is_described) {
            self.builder.drop_object(taken);
        }
        let to = self.mention(&target);
        self.builder.move_object(from, to);
        if is_described {
            self.only_mentioned.remove(&to);
        }
        self.created.iter_mut().filter(|id| **id == from).for_each(|id| *id = to);
        Ok(())
    }

    fn alter_table(&mut self, path: &Path, mut cursor: Cursor) -> Result {
        let actions = [
            "set row filter",
            "drop row filter",
            "add columns",
            "add column",
            "drop columns",
            "drop column",
            "rename column",
            "alter column",
            "change column",
            "alter",
            "change",
            "add",
            "as",
        ];
        match cursor.eat_any(&actions).ok_or_else(|| cursor.expected("a change that Grantmap knows"))? {
            verb @ ("set row filter" | "drop row filter") => {
                let filter = (verb == "set row filter").then(|| self.filter_clause(&mut cursor)).transpose()?;
                cursor.end()?;
                self.change_guard(path, "", filter.as_ref())
            }
            "add columns" | "add column" | "add" => {
                let columns = self.column_specs(bare_or_bracketed(cursor)?)?;
                let id = self.mention(path);
                for column in &columns {
                    // One added column must not pass for the whole list.
                    if !self.builder[id].columns.is_empty() && self.column_place(id, &column.name).is_none() {
                        self.append_column(id, column);
                    }
                    self.guard_and_fill(id, column);
                }
                Ok(())
            }
            "drop columns" | "drop column" => {
                cursor.eat("if exists");
                let name = |mut item: Cursor| item.word().and_then(|name| item.end().map(|()| name));
                let columns = bare_or_bracketed(cursor)?.items().map(name).collect::<Result<Vec<_>>>()?;
                if let Some(id) = self.find(path) {
                    columns.iter().for_each(|column| self.builder.rename_column(id, column, None));
                }
                Ok(())
            }
            "rename column" => {
                let (old, (), new, ()) = (cursor.word()?, cursor.expect("to")?, cursor.word()?, cursor.end()?);
                self.find(path).into_iter().for_each(|id| self.rename_column(id, &old, &new));
                Ok(())
            }
            "as" => {
                let query = self.query(cursor)?;
                let id = self.mention(path);
                self.builder[id].details_mut().links.clear();
                self.set(id, AttributeKey::Type, "VIEW");
                let text = self.define(id, &query);
                let columns = self.derived_columns(id, &text);
                self.replace_columns(id, &columns);
                Ok(())
            }
            _ => self.alter_column(path, cursor),
        }
    }

    /// The queries that filled the table follow the new name.
    fn rename_column(&mut self, id: ObjectId, old: &str, new: &str) {
        if self.column_place(id, new).is_some() && !names::same_column(old, new) {
            return;
        }
        self.builder.rename_column(id, old, Some(new));
        for at in 0..self.builder[id].attributes.len() {
            let attribute = self.builder[id].attributes[at];
            let query = &self.builder[attribute.value];
            let is_query = matches!(attribute.key, AttributeKey::Definition | AttributeKey::LoadedBy);
            let gives_old = || {
                crate::Analyzer::default()
                    .query(self.builder, id, query)
                    .columns
                    .iter()
                    .any(|it| it.0.is(old) || it.0.is_rest())
            };
            let [old, new] = [old, new].map(names::quote);
            let start = format!("SELECT * EXCEPT ({old}), {old} AS {new} FROM (");
            if is_query && !query.starts_with(&start) && gives_old() {
                let renamed = format!("{start}\n{query}\n)");
                self.builder[id].attributes[at].value = self.builder.text(&renamed);
            }
        }
    }

    fn alter_column(&mut self, path: &Path, mut cursor: Cursor) -> Result {
        let column = cursor.word()?;
        let actions =
            ["set mask", "drop mask", "set tags", "unset tags", "comment", "type", "set not null", "drop not null"];
        let action = cursor.eat_any(&actions);
        let text = match action {
            Some(verb @ ("set mask" | "drop mask")) => {
                let mask = (verb == "set mask").then(|| self.mask_clause(&mut cursor)).transpose()?;
                cursor.end()?;
                return self.change_guard(path, &column, mask.as_ref());
            }
            Some(verb @ ("set tags" | "unset tags")) => {
                return self.tags_clause(verb == "set tags", path, &column, cursor);
            }
            Some("comment") => cursor.string()?,
            Some("type") => data_type(&mut cursor),
            Some(_) => String::new(),
            None if cursor.sees_any(&["set default", "drop default", "sync identity", "first", "after"]) => {
                return Ok(());
            }
            None => return Err(cursor.expected("a change that Grantmap knows")),
        };
        cursor.end()?;
        self.describe_column(path, &column, action.unwrap_or_default(), &text);
        Ok(())
    }

    fn describe_column(&mut self, table: &Path, name: &str, action: &str, text: &str) {
        let Some((id, place)) = self.find(table).and_then(|id| Some((id, self.column_place(id, name)?))) else {
            return;
        };
        let text = self.builder.text(text);
        let column = &mut self.builder[id].columns[place];
        match action {
            "comment" => column.comment = text,
            "type" => column.data_type = text,
            _ => {
                let others = [ColumnFlags::PARTITION, ColumnFlags::CLUSTER].into_iter();
                let others =
                    others.fold(ColumnFlags::default(), |flags, flag| flags.with(flag, column.flags.has(flag)));
                column.flags = others.with(ColumnFlags::NOT_NULL, action == "set not null");
            }
        }
    }

    fn alter_share(&mut self, share: &Path, mut cursor: Cursor) -> Result {
        let verb = cursor.eat_any(&["add", "alter", "remove"]).ok_or_else(|| cursor.expected("ADD or REMOVE"))?;
        let kind = cursor.kind().unwrap_or(ObjectKind::Table);
        let shared = self.path(kind, &mut cursor)?;
        if !cursor.sees_any(&["comment", "partition", "as", "with", "without"]) {
            cursor.end()?;
        }
        let (share, source, origin) = (self.mention(share), self.mention(&shared), self.origin);
        let links = &mut self.builder[share].details_mut().links;
        links.retain(|link| link.source != source);
        if verb != "remove" {
            links.push(Link { kind: LinkKind::Shared, source, source_column: Sym::EMPTY, column: Sym::EMPTY, origin });
        }
        Ok(())
    }

    pub(super) fn comment(&mut self, mut cursor: Cursor) -> Result {
        let (path, column) = self.object_or_column(&mut cursor)?;
        cursor.expect("is")?;
        let text = if cursor.eat("null") { String::new() } else { cursor.string()? };
        cursor.end()?;
        match self.find(&path) {
            Some(id) if column.is_empty() => self.set(id, AttributeKey::Comment, &text),
            _ => self.describe_column(&path, &column, "comment", &text),
        }
        Ok(())
    }

    /// `TABLE t` or `COLUMN t.c`
    pub(super) fn object_or_column(&mut self, cursor: &mut Cursor) -> Result<(Path, String)> {
        if !cursor.eat("column") {
            let kind = cursor.kind().ok_or_else(|| cursor.expected("a kind of object"))?;
            return Ok((self.path(kind, cursor)?, String::new()));
        }
        let mut name = cursor.name()?;
        let column =
            name.pop().filter(|_| !name.is_empty()).ok_or_else(|| cursor.expected("a table and its column"))?;
        Ok((self.complete(ObjectKind::Table, name)?, column))
    }
}

fn bare_or_bracketed(mut cursor: Cursor) -> Result<Cursor> {
    if cursor.sees("(") { cursor.brackets().and_then(|list| cursor.end().map(|()| list)) } else { Ok(cursor) }
}
