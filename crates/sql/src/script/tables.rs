//! `CREATE TABLE` and `CREATE VIEW`.

use grantmap_model::{AttributeKey, ColumnFlags, Extent, ObjectId, ObjectKind, Topic, names};

use super::{
    Run,
    columns::ColumnSpec,
    create::Head,
    cursor::{Cursor, Fault, Result},
    definition::{Definition, with_column_names},
    guards::GuardClause,
};
use crate::{Analyzer, Passage, lexer::Kind};

const CLAUSES: &[&str] = &[
    "as",
    "using",
    "location",
    "comment",
    "partitioned by",
    "cluster by",
    "with row filter",
    "row filter",
    "like",
    "shallow clone",
    "deep clone",
    "clone",
    "stored as",
    "tblproperties",
    "options",
    "with",
    "clustered by",
    "row format",
    "schedule",
    "trigger",
    "default collation",
    "language",
];

#[derive(Default)]
struct TableSpec {
    columns: Vec<ColumnSpec>,
    attributes: Vec<(AttributeKey, String)>,
    filter: Option<GuardClause>,
    /// The columns named by `PARTITIONED BY` and `CLUSTER BY`.
    flagged: Vec<(String, ColumnFlags)>,
    query: Option<Definition>,
}

impl Run<'_> {
    pub(super) fn create_table(&mut self, head: &Head, mut cursor: Cursor) -> Result {
        let name = cursor.name()?;
        let mut table = self.table_spec(cursor)?;
        if head.has("view") && table.query.is_none() && !head.is_temporary() {
            return Err(Fault::Invalid("a view needs AS and a query".to_owned()));
        }
        let listed: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
        if head.is_temporary() || (head.has("live") && head.has("view")) {
            table.query.iter().for_each(|query| self.mention_sources(query));
            let query = table.query.map_or("SELECT * FROM read_files()".to_owned(), |query| {
                with_column_names(&query.written(&[]), &listed)
            });
            self.temporary_views.insert(name.concat(), query);
            return Ok(());
        }
        let path = self.complete(ObjectKind::Table, name)?;
        let is_located = table.attributes.iter().any(|attribute| attribute.0 == AttributeKey::Location);
        let stated_type = match () {
            () if head.has("streaming") => "STREAMING_TABLE",
            () if head.has("materialized") || head.has("live") => "MATERIALIZED_VIEW",
            () if head.has("view") => "VIEW",
            () if is_located => "EXTERNAL",
            () => "MANAGED",
        };

        let Some(id) = self.bring_about(head, &path) else { return Ok(()) };
        let reads_itself = table.query.as_ref().is_some_and(|query| query.reads(&path));
        self.forget_contents(id, reads_itself);
        self.set(id, AttributeKey::Type, stated_type);
        table.attributes.iter().for_each(|(key, value)| self.set(id, *key, value));
        if let Some(query) = &table.query {
            let text = self.define(id, query);
            // A view's columns match its query's by position, and a table's by name.
            if !stated_type.ends_with("VIEW") {
                self.set(id, AttributeKey::Definition, &with_column_names(&text, &listed));
            }
            let derived = self.derived_columns(id, &text);
            if listed.is_empty() {
                table.columns = derived;
            }
        }
        for (name, flag) in &table.flagged {
            let meant = table.columns.iter_mut().filter(|column| names::same_column(&column.name, name));
            meant.for_each(|column| column.flags = column.flags.with(*flag, true));
        }
        self.replace_columns(id, &table.columns);
        if table.filter.is_some() {
            self.set_guard(id, "", table.filter.as_ref());
        }
        Ok(())
    }

    fn table_spec(&mut self, mut cursor: Cursor) -> Result<TableSpec> {
        let mut table = TableSpec::default();
        if cursor.sees("(") && !cursor.sees("( select") {
            table.columns = self.column_specs(cursor.brackets()?)?;
        }
        while !cursor.is_done() {
            let clause = if cursor.sees_any(&["select", "( select"]) { Some("as") } else { cursor.eat_any(CLAUSES) };
            match clause.ok_or_else(|| cursor.expected("a clause of CREATE TABLE or CREATE VIEW"))? {
                "as" => {
                    table.query = Some(match cursor.tokens {
                        [yaml] if yaml.kind == Kind::Code => self.definition(yaml.value().trim())?,
                        _ => self.query(cursor)?,
                    });
                    break;
                }
                "using" | "stored as" => table.attributes.push((AttributeKey::Format, cursor.name()?.join("."))),
                "location" => table.attributes.push((AttributeKey::Location, cursor.string()?)),
                "comment" => table.attributes.push((AttributeKey::Comment, cursor.string()?)),
                "with row filter" | "row filter" => table.filter = Some(self.filter_clause(&mut cursor)?),
                by @ ("partitioned by" | "cluster by") if cursor.sees("(") => {
                    let flag = if by == "cluster by" { ColumnFlags::CLUSTER } else { ColumnFlags::PARTITION };
                    for column in self.column_specs(cursor.brackets()?)? {
                        table.flagged.push((column.name.clone(), flag));
                        table.columns.extend(column.data_type.starts_with(char::is_alphabetic).then_some(column));
                    }
                }
                "like" => {
                    let model = self.path(ObjectKind::Table, &mut cursor)?;
                    let spec = |name| ColumnSpec { name, ..ColumnSpec::default() };
                    table.columns =
                        self.find(&model).map_or_default(|id| self.column_names(id)).into_iter().map(spec).collect();
                }
                clone if clone.ends_with("clone") => {
                    table.query =
                        Some(self.definition(&format!("SELECT * FROM {}", super::naming::quoted(&cursor.name()?)))?);
                    cursor.until(&["location", "tblproperties"]);
                }
                _ => _ = cursor.until(&[CLAUSES, &["select"]].concat()),
            }
        }
        Ok(table)
    }

    /// What was in a table stays in it if the table is made from itself.
    fn forget_contents(&mut self, id: ObjectId, reads_itself: bool) {
        use AttributeKey::{Comment, Definition, DefinitionScope, Format, LoadedBy, Location};
        if reads_itself {
            let old = self.builder[id].attributes.iter_mut().filter(|attribute| attribute.key == Definition);
            old.for_each(|attribute| attribute.key = LoadedBy);
        } else {
            self.builder[id].details_mut().links.clear();
            [Definition, DefinitionScope, LoadedBy].into_iter().for_each(|key| self.set(id, key, ""));
        }
        [Comment, Format, Location].into_iter().for_each(|key| self.set(id, key, ""));
    }

    /// The columns of a query, or none if they cannot all be listed.
    pub(super) fn derived_columns(&mut self, id: ObjectId, query: &str) -> Vec<ColumnSpec> {
        let derivation = Analyzer::default().query(self.builder, id, query);
        if let Some(problem) = &derivation.problem {
            self.note(&format!("the column lineage of {} is unknown, because {problem}.", self.builder.full_name(id)));
        }
        if derivation.columns.iter().any(|(name, _)| name.is_rest()) {
            return Vec::new();
        }
        let casts = query.to_lowercase().contains("cast") || query.contains("::");
        let column = |(name, flows): &(crate::ColumnName, Vec<crate::Flow>)| {
            let source = match &flows[..] {
                [only] if only.passage == Passage::Same && only.column == *name && !casts => {
                    self.column_place(only.table, name).map(|place| self.builder[only.table].columns[place])
                }
                _ => None,
            };
            let data_type = source.map_or("", |source| &self.builder[source.data_type]).to_owned();
            ColumnSpec { name: name.to_string(), data_type, ..ColumnSpec::default() }
        };
        derivation.columns.iter().map(column).collect()
    }

    /// A column that is still there keeps its mask and its tags.
    pub(super) fn replace_columns(&mut self, id: ObjectId, columns: &[ColumnSpec]) {
        let is_gone =
            |old: &String| !columns.is_empty() && !columns.iter().any(|new| names::same_column(&new.name, old));
        for old in self.column_names(id).into_iter().filter(is_gone) {
            self.builder.rename_column(id, &old, None);
        }
        self.builder[id].columns.clear();
        for column in columns {
            self.append_column(id, column);
            self.guard_and_fill(id, column);
        }
        let extent = if columns.is_empty() { Extent::Partial } else { Extent::Complete };
        self.builder.replace_cover(id, Topic::Columns, extent, self.origin);
    }
}
