//! Completes short names, from `USE` statements or else from the one catalog that fits.

use std::collections::BTreeSet;

use grantmap_model::{ObjectId, ObjectKind, names};

use super::{
    Run,
    cursor::{Cursor, Fault, Result},
};
use crate::lexer::{Token, dotted_name};

/// An object's full name. A catalog or schema that nothing names is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Path {
    pub kind: ObjectKind,
    pub parts: Vec<String>,
}

impl Path {
    /// As SQL.
    pub fn quoted(&self) -> String {
        quoted(&self.parts)
    }
}

pub(super) fn quoted(parts: &[String]) -> String {
    let is_plain = |part: &str| {
        part.starts_with(|char: char| char.is_ascii_alphabetic())
            && part.chars().all(|char| char.is_ascii_alphanumeric() || char == '_')
    };
    parts
        .iter()
        .map(|part| if is_plain(part) { part.clone() } else { names::quote(part) })
        .collect::<Vec<_>>()
        .join(".")
}

/// Where one script is, and what it names anywhere in its text.
#[derive(Debug, Default)]
pub(super) struct Place {
    pub catalog: Option<String>,
    pub schema: Option<String>,
    /// The catalog that earlier short names turned out to be in.
    pub inferred: Option<String>,
    named_catalogs: BTreeSet<String>,
    named_schemas: BTreeSet<(String, String)>,
    /// It has statements that only table ACLs know.
    is_legacy: bool,
}

impl Place {
    pub fn notice(&mut self, statement: &[Token]) {
        let grants = statement[0].is_any(&["grant", "revoke"]);
        self.is_legacy |= statement[0].is("deny");
        for (at, word) in statement.iter().enumerate() {
            let depth = match word {
                _ if word.is("catalog")
                    && at > 0
                    && statement[at - 1].is_any(if grants { &["on"] } else { &["use", "create", "alter"] }) =>
                {
                    1
                }
                _ if word.is_any(&["schema", "database"]) => 2,
                _ if word.is_any(&["table", "view", "function", "volume", "from", "join", "into", "on"])
                    && (grants || !word.is("on")) =>
                {
                    3
                }
                _ => continue,
            };
            let rest = &statement[at + 1..];
            let condition = rest.iter().take_while(|token| token.is_any(&["if", "not", "exists"])).count();
            if depth == 1 && rest.first().is_some_and(|next| next.is_any(&["to", "from"])) {
                self.is_legacy = true;
            } else if let Some((name, _)) = dotted_name(&rest[condition..]).filter(|(name, _)| name.len() == depth) {
                self.named_schemas.extend(name.get(1).map(|schema| (name[0].clone(), schema.clone())));
                self.named_catalogs.insert(name[0].clone());
            }
        }
    }
}

fn depth_of(kind: ObjectKind) -> usize {
    match (kind, kind.container()) {
        (ObjectKind::Metastore | ObjectKind::AnyFile | ObjectKind::AnonymousFunction, _) => 0,
        (_, ObjectKind::Schema) => 3,
        (_, ObjectKind::Catalog) => 2,
        _ => 1,
    }
}

fn is_built_in(catalog: &str) -> bool {
    matches!(catalog, "system" | "samples")
}

impl Run<'_> {
    pub(super) fn use_statement(&mut self, mut cursor: Cursor) -> Result {
        let stated = cursor.eat_any(&["catalog", "schema", "database", "namespace"]);
        let name = cursor.string().map(|text| names::split(&text.to_lowercase())).or_else(|_| cursor.name());
        let name = name.and_then(|name| if name.concat().contains("${") { Err(Fault::Placeholder) } else { Ok(name) });
        let name = name.and_then(|name| cursor.end().map(|()| name)).inspect_err(|_| {
            // The names that follow are no longer where the last `USE` put them.
            self.place.schema = None;
            self.place.catalog.take_if(|_| stated == Some("catalog"));
        })?;
        let is_only_a_catalog = |name: &String| {
            self.catalogs().contains(name) && !self.catalogs().iter().any(|catalog| self.has_schema(catalog, name))
        };
        (self.place.catalog, self.place.schema) = match (stated, &name[..]) {
            (Some("catalog"), [catalog]) => (Some(catalog.clone()), Some("default".to_owned())),
            (None, [catalog]) if is_only_a_catalog(catalog) => (Some(catalog.clone()), Some("default".to_owned())),
            (Some("catalog"), _) | (_, [_, _, _, ..]) => return Err(too_long(&name, ObjectKind::Catalog)),
            (_, [catalog, schema]) => (Some(catalog.clone()), Some(schema.clone())),
            _ => (self.place.catalog.take(), name.first().cloned()),
        };
        Ok(())
    }

    /// Reads the name of an object of this kind. A grant may leave out that of the current catalog or schema.
    pub(super) fn path(&mut self, kind: ObjectKind, cursor: &mut Cursor) -> Result<Path> {
        let name = match kind {
            _ if depth_of(kind) == 0 => return Ok(Path { kind, parts: vec![String::new()] }),
            ObjectKind::Catalog if cursor.sees_any(&["to", "from"]) => {
                vec![self.place.catalog.clone().unwrap_or_else(|| names::HIVE_CATALOG.to_owned())]
            }
            ObjectKind::Schema if cursor.sees_any(&["to", "from"]) => {
                vec![self.place.schema.clone().ok_or_else(|| cursor.expected("a name"))?]
            }
            _ => cursor.name()?,
        };
        self.complete(kind, name)
    }

    pub(super) fn complete(&mut self, kind: ObjectKind, mut parts: Vec<String>) -> Result<Path> {
        let depth = depth_of(kind);
        if parts.len() > depth {
            return Err(too_long(&parts, kind));
        }
        if depth - parts.len() == 2 {
            match self.place.schema.clone() {
                Some(schema) => parts.insert(0, schema),
                None => {
                    parts = self.anywhere(kind, &parts[0])?.unwrap_or_else(|| vec![String::new(), parts[0].clone()])
                }
            }
        }
        if parts.len() < depth {
            let catalog = self.place.catalog.clone().map_or_else(|| self.fitting_catalog(kind, &parts), Ok)?;
            parts.insert(0, catalog);
        }
        Ok(Path { kind, parts })
    }

    /// The one object of this name in any schema.
    fn anywhere(&self, kind: ObjectKind, name: &str) -> Result<Option<Vec<String>>> {
        let found = self.containers.iter().filter(|&&id| self.builder[id].kind == ObjectKind::Schema);
        let found = found
            .filter_map(|&schema| self.builder.find(schema, kind, name))
            .filter(|&id| !self.builder.is_removed(id));
        let mut found: Vec<Vec<String>> = found.map(|id| self.parts_of(id)).collect();
        if found.len() > 1 {
            let places = found.iter().take(4).map(|parts| parts[..2].join(".")).collect();
            return Err(Fault::Ambiguous { name: name.to_owned(), places });
        }
        Ok(found.pop())
    }

    /// Narrows the catalogs by each piece of evidence in turn, passing over any that would leave none.
    fn fitting_catalog(&mut self, kind: ObjectKind, parts: &[String]) -> Result<String> {
        let holds_object = |catalog: &String| {
            self.find(&Path { kind, parts: [std::slice::from_ref(catalog), parts].concat() }).is_some()
        };
        let evidence: [&dyn Fn(&String) -> bool; 5] = [
            &|catalog| self.has_schema(catalog, &parts[0]),
            &holds_object,
            &|catalog| self.place.inferred.as_ref() == Some(catalog),
            &|catalog| self.place.named_catalogs.contains(catalog),
            &|catalog| self.place.is_legacy && names::is_hive_catalog(catalog),
        ];
        let mut fitting = self.catalogs();
        for fits in evidence {
            if fitting.len() > 1 && fitting.iter().any(fits) {
                fitting.retain(fits);
            }
        }
        if fitting.len() > 1 {
            return Err(Fault::Ambiguous { name: parts.join("."), places: fitting.into_iter().take(4).collect() });
        }
        let unnamed = if self.place.is_legacy { names::HIVE_CATALOG } else { "" };
        Ok(self.place.inferred.insert(fitting.pop_first().unwrap_or_else(|| unnamed.to_owned())).clone())
    }

    fn catalogs(&self) -> BTreeSet<String> {
        let loaded = self
            .containers
            .iter()
            .filter(|&&id| self.builder[id].kind == ObjectKind::Catalog && !self.builder.is_removed(id));
        let all = loaded
            .map(|&id| &self.builder[self.builder[id].name])
            .chain(self.place.named_catalogs.iter().map(|name| &**name));
        let one_spelling =
            |name: &str| if names::is_hive_catalog(name) { names::HIVE_CATALOG } else { name }.to_owned();
        all.filter(|name| !is_built_in(name)).map(one_spelling).collect()
    }

    fn has_schema(&self, catalog: &str, schema: &str) -> bool {
        let name = (catalog.to_owned(), schema.to_owned());
        self.place.named_schemas.contains(&name)
            || self.find(&Path { kind: ObjectKind::Schema, parts: vec![name.0, name.1] }).is_some()
    }

    pub(super) fn parts_of(&self, id: ObjectId) -> Vec<String> {
        let lineal = self.builder.lineal(id);
        let upwards =
            lineal.take_while(|&id| id != ObjectId::METASTORE).map(|id| self.builder[self.builder[id].name].to_owned());
        upwards.collect::<Vec<_>>().into_iter().rev().collect()
    }

    pub(super) fn find(&self, path: &Path) -> Option<ObjectId> {
        levels(path).try_fold(ObjectId::METASTORE, |parent, (kind, name)| self.builder.find(parent, kind, name))
    }

    /// Finds the object, or adds it as one that is only mentioned. Nothing may fail after this.
    pub(super) fn mention(&mut self, path: &Path) -> ObjectId {
        levels(path).fold(ObjectId::METASTORE, |parent, (kind, name)| {
            self.builder.find(parent, kind, name).unwrap_or_else(|| {
                let id = self.builder.object(parent, kind, name);
                self.only_mentioned.insert(id);
                self.containers.extend(matches!(kind, ObjectKind::Catalog | ObjectKind::Schema).then_some(id));
                id
            })
        })
    }
}

fn levels(path: &Path) -> impl Iterator<Item = (ObjectKind, &str)> {
    let above = [ObjectKind::Catalog, ObjectKind::Schema].into_iter().take(path.parts.len() - 1);
    let levels = above.chain([path.kind]).zip(path.parts.iter().map(|part| &**part));
    levels.filter(|level| level.0 != ObjectKind::Metastore)
}

fn too_long(name: &[String], kind: ObjectKind) -> Fault {
    let noun = kind.keyword().to_lowercase().replace('_', " ");
    Fault::Invalid(format!("{} has too many parts for the name of a {noun}", name.join(".")))
}
