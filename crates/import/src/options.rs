//! What the files leave open, and what the user says about it.

use std::collections::BTreeMap;

use grantmap_model::ObjectKind;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub answers: Vec<Answer>,
    pub mappings: Vec<Mapping>,
    /// Files to list as not used, without reading them.
    pub ignore: Vec<String>,
    /// The caller will not ask about columns. Long lists of them are then checked and counted, but may be left out.
    pub needs_no_columns: bool,
}

/// Names that a file lacks. They never replace a name that the file gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// As in [`Question::file`], or only the last parts of that path. `None` answers for every file.
    pub file: Option<String>,
    pub catalog: Option<String>,
    /// `schema` or `catalog.schema`.
    pub schema: Option<String>,
    /// The full name of the object that the file is about.
    pub object: Option<String>,
    /// The kind of `object`. Without it, one name part is a catalog, two are a schema and three a table.
    pub kind: Option<ObjectKind>,
    /// Whose groups a `SHOW GROUPS WITH USER` result lists.
    pub principal: Option<String>,
}

/// How to read a table whose header is not recognised.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mapping {
    /// As in [`Problem::file`](crate::Problem::file), or only the last parts of that path. Empty means every table
    /// that has these columns.
    pub file: String,
    /// A [`RecipeInfo::id`](crate::RecipeInfo::id).
    pub recipe: String,
    /// Field name to column header. Fields left out are matched by their usual headers.
    pub columns: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    Catalog,
    /// The catalog may be missing too: candidates are `catalog.schema`.
    Schema,
    Object,
    Principal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// The name of the source.
    pub file: String,
    pub missing: Missing,
    /// The question, as a sentence or two.
    pub text: String,
    /// Answers that the files suggest. Any other is allowed.
    pub candidates: Vec<String>,
    /// The kind of the missing object, if the file shows it.
    pub kind: Option<ObjectKind>,
    /// None of the file's rows were used. Otherwise they stand under the unnamed catalog or schema.
    pub blocking: bool,
}

impl Question {
    /// The answer that gives `name` for what this file lacks.
    pub fn answer(&self, name: &str) -> Answer {
        let mut answer = Answer { file: Some(self.file.clone()), kind: self.kind, ..Answer::default() };
        *match self.missing {
            Missing::Catalog => &mut answer.catalog,
            Missing::Schema => &mut answer.schema,
            Missing::Object => &mut answer.object,
            Missing::Principal => &mut answer.principal,
        } = Some(name.to_owned());
        answer
    }
}

impl Options {
    /// All that is said about one source. An answer that names it beats one for every file, and a later one an earlier.
    pub(crate) fn answer_for(&self, source: &str) -> Answer {
        let named = self.answers.iter().rev().filter(|it| it.file.as_ref().is_some_and(|file| names(file, source)));
        let general = self.answers.iter().rev().filter(|answer| answer.file.is_none());
        let given = |name: &Option<String>| name.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(Into::into);
        named.chain(general).fold(Answer::default(), |kept, other| Answer {
            file: None,
            catalog: kept.catalog.or_else(|| given(&other.catalog)),
            schema: kept.schema.or_else(|| given(&other.schema)),
            object: kept.object.or_else(|| given(&other.object)),
            kind: kept.kind.or(other.kind),
            principal: kept.principal.or_else(|| given(&other.principal)),
        })
    }

    pub(crate) fn mappings_for(&self, source: &str) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().rev().filter(move |mapping| mapping.file.is_empty() || names(&mapping.file, source))
    }

    pub(crate) fn ignores(&self, source: &str) -> bool {
        self.ignore.iter().any(|file| names(file, source))
    }
}

/// Whether `file` is the source, or the folder, archive or workbook that holds it.
fn names(file: &str, source: &str) -> bool {
    let (file, source) = (format!("/{}", file.trim_matches('/')), format!("/{source}"));
    source
        .match_indices(&file)
        .any(|(at, _)| matches!(source.as_bytes().get(at + file.len()), None | Some(b'/' | b'#')))
}
