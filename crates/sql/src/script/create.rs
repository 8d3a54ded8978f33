//! `CREATE` and `DROP`, but for what is particular to tables, groups and policies.

use grantmap_model::{AttributeKey, Extent, ObjectId, ObjectKind, Topic, names};

use super::{
    Run,
    columns::column_items,
    cursor::{Cursor, Fault, Result},
    definition::with_column_names,
    naming::Path,
};
use crate::lexer::Kind;

/// The words between `CREATE` and the kind of object.
const MODIFIERS: &[&str] = &[
    "or replace",
    "or refresh",
    "global",
    "temporary",
    "temp",
    "private",
    "foreign",
    "streaming",
    "live",
    "materialized",
];

/// What a `CREATE` statement says before the object's name.
pub(super) struct Head {
    modifiers: Vec<&'static str>,
    pub if_absent: bool,
}

impl Head {
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn is_temporary(&self) -> bool {
        self.has("temporary") || self.has("temp")
    }
}

impl Run<'_> {
    pub(super) fn create(&mut self, mut cursor: Cursor) -> Result {
        let mut modifiers: Vec<_> = std::iter::from_fn(|| cursor.eat_any(MODIFIERS)).collect();
        if cursor.eat("group") {
            return self.create_group(cursor);
        } else if cursor.eat("policy") {
            return self.create_policy(cursor);
        }
        if cursor.sees_any(&["external table", "external volume"]) {
            modifiers.extend(cursor.eat_any(&["external"]));
        }
        modifiers.extend(["view", "procedure"].into_iter().find(|word| cursor.sees(word)));
        let kind = cursor
            .kind()
            .filter(|&kind| kind != ObjectKind::Metastore)
            .ok_or_else(|| cursor.expected("a kind of object"))?;
        let head = Head { modifiers, if_absent: cursor.eat("if not exists") };
        match kind {
            ObjectKind::Table => self.create_table(&head, cursor),
            ObjectKind::Function if head.is_temporary() => Ok(()),
            ObjectKind::Function if head.has("procedure") => Err(Fault::Invalid("procedures are not read".to_owned())),
            ObjectKind::Function => self.create_function(&head, cursor),
            _ => self.create_other(&head, kind, cursor),
        }
    }

    /// The object to describe, or `None` if it exists and the statement leaves it alone.
    ///
    /// The script is the whole truth about an object that is new. One that was there keeps its owner and its grants.
    pub(super) fn bring_about(&mut self, head: &Head, path: &Path) -> Option<ObjectId> {
        let id = self.mention(path);
        if !self.only_mentioned.remove(&id) {
            return (!head.if_absent).then_some(id);
        }
        if self.builder[id].attribute(AttributeKey::Owner).is_empty() {
            self.set(id, AttributeKey::Owner, names::SCRIPT_AUTHOR);
        }
        let of_tables =
            [Topic::ColumnMasks, Topic::RowFilters, Topic::Tags].into_iter().filter(|_| path.kind == ObjectKind::Table);
        for topic in of_tables.chain([path.kind.grants_topic()]) {
            self.builder.cover(id, topic, Extent::Complete, self.origin);
        }
        self.created.push(id);
        Some(id)
    }

    fn create_other(&mut self, head: &Head, kind: ObjectKind, mut cursor: Cursor) -> Result {
        const CLAUSES: &[&str] = &[
            "comment",
            "location",
            "url",
            "using share",
            "managed location",
            "using",
            "with",
            "options",
            "type",
            "properties",
            "default",
            "retain",
        ];
        let path = self.path(kind, &mut cursor)?;
        let mut attributes = Vec::new();
        if kind == ObjectKind::Volume || head.has("foreign") {
            let volume = if head.has("external") { "EXTERNAL" } else { "MANAGED" };
            attributes.push((
                AttributeKey::Type,
                if kind == ObjectKind::Volume { volume } else { "FOREIGN_CATALOG" }.to_owned(),
            ));
        }
        while let Some(clause) = cursor.eat_any(CLAUSES) {
            match clause {
                "comment" => attributes.push((AttributeKey::Comment, cursor.string()?)),
                "location" | "url" => attributes.push((AttributeKey::Location, cursor.label()?)),
                "using share" => attributes.push((AttributeKey::Type, "DELTASHARING_CATALOG".to_owned())),
                _ => {}
            }
            if !matches!(clause, "comment" | "location" | "url") {
                cursor.until(CLAUSES);
            }
        }
        cursor.end()?;
        if let Some(id) = self.bring_about(head, &path) {
            attributes.iter().for_each(|(key, value)| self.set(id, *key, value));
        }
        Ok(())
    }

    fn create_function(&mut self, head: &Head, mut cursor: Cursor) -> Result {
        const CLAUSES: &[&str] = &["return", "as", "language", "comment", "returns table ("];
        let path = self.path(ObjectKind::Function, &mut cursor)?;
        let names_in = |list: Cursor| column_items(list).map(|mut item| item.word()).collect::<Result<Vec<_>>>();
        let parameters = if cursor.sees("(") { names_in(cursor.brackets()?)? } else { Vec::new() };
        let (mut language, mut comment, mut columns) = (String::new(), String::new(), Vec::new());
        let body = loop {
            cursor.until(CLAUSES);
            match cursor.eat_any(&["return", "as", "language", "comment", "returns table"]) {
                Some("return") if !cursor.is_done() => {
                    break Ok(self.definition(&with_column_names(cursor.text(), &columns))?);
                }
                Some("as")
                    if cursor.tokens.first().is_some_and(|code| matches!(code.kind, Kind::Code | Kind::String)) =>
                {
                    break Err(cursor.tokens[0].value());
                }
                Some("language") => language = cursor.word()?.to_uppercase(),
                Some("comment") => comment = cursor.string()?,
                Some("returns table") => columns = names_in(cursor.brackets()?)?,
                _ => return Err(cursor.expected("RETURN and the function's body")),
            }
        };

        let Some(id) = self.bring_about(head, &path) else { return Ok(()) };
        self.builder[id].details_mut().links.clear();
        self.set(id, AttributeKey::Parameters, &parameters.join(","));
        self.set(id, AttributeKey::Comment, &comment);
        match body {
            Ok(sql) => {
                self.set(id, AttributeKey::Language, "");
                self.define(id, &sql);
            }
            Err(code) => {
                self.set(id, AttributeKey::Language, if language.is_empty() { "JAVA" } else { &language });
                self.set(id, AttributeKey::Definition, &code);
            }
        }
        Ok(())
    }

    pub(super) fn drop(&mut self, mut cursor: Cursor) -> Result {
        if cursor.eat("group") {
            return self.drop_group(cursor);
        } else if cursor.eat("policy") {
            return self.drop_policy(cursor);
        }
        let kind = cursor.kind().ok_or_else(|| cursor.expected("a kind of object"))?;
        cursor.eat("if exists");
        let name = cursor.name()?;
        let cascades = cursor.eat_any(&["cascade", "restrict", "force", "purge"]) == Some("cascade");
        cursor.end()?;
        if kind == ObjectKind::Table && matches!(&name[..], [name] if self.temporary_views.remove(name).is_some()) {
            return Ok(());
        }
        let path = self.complete(kind, name)?;
        let Some(id) = self.find(&path) else { return Ok(()) };
        let is_inside = |other: ObjectId| self.builder[other].parent == id && !self.builder.is_removed(other);
        if matches!(kind, ObjectKind::Catalog | ObjectKind::Schema)
            && !cascades
            && self.builder.object_ids().any(is_inside)
        {
            return Err(Fault::Invalid(format!(
                "{} is not empty, so dropping it takes CASCADE",
                self.builder.full_name(id)
            )));
        }
        self.builder.drop_object(id);
        Ok(())
    }
}
