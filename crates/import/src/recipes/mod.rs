//! What the columns of a table mean. A recipe is a list of fields and a function that turns rows into facts.

mod brickhound;
mod columns;
mod describe;
mod guards;
mod identities;
mod layout;
mod lineage;
mod listed_groups;
mod objects;
mod privileges;
mod roster;
mod securables;
mod show_grants;
mod storage;
mod tags;

use serde::{Deserialize, Serialize};

use crate::{error::Fault, facts::Facts, rows::Rows};
pub use layout::{Layout, recognise};
pub use roster::ROSTER;

/// The first recipe that fits a header reads the table, so the more particular ones come first.
const RECIPES: &[&Recipe] = &[
    &brickhound::VERTICES,
    &brickhound::EDGES,
    &storage::MOUNTS,
    &storage::SECRET_ACLS,
    &storage::IDENTITIES,
    &show_grants::PER_USER,
    &show_grants::SHOW_GRANTS,
    &privileges::TABLE,
    &privileges::VOLUME,
    &privileges::ROUTINE,
    &privileges::EXTERNAL_LOCATION,
    &privileges::STORAGE_CREDENTIAL,
    &privileges::CREDENTIAL,
    &privileges::CONNECTION,
    &privileges::SHARE,
    &privileges::SCHEMA,
    &privileges::CATALOG,
    &privileges::METASTORE,
    &privileges::UNNAMED,
    &guards::COLUMN_MASKS,
    &guards::ROW_FILTERS,
    &tags::COLUMN_TAGS,
    &tags::TABLE_TAGS,
    &tags::VOLUME_TAGS,
    &tags::SCHEMA_TAGS,
    &tags::CATALOG_TAGS,
    &lineage::BY_FULL_NAME,
    &lineage::BY_NAME_PARTS,
    &lineage::AUDIT,
    &lineage::READS,
    &securables::SHARED_TABLES,
    &securables::SHARED_SCHEMAS,
    &columns::COLUMNS,
    &describe::DESCRIBE,
    &describe::AS_JSON,
    &objects::TABLE_EXTENDED,
    &objects::VIEWS,
    &objects::TABLES,
    &securables::VOLUMES,
    &securables::PARAMETERS,
    &securables::ROUTINES,
    &objects::SCHEMAS,
    &objects::CATALOGS,
    &securables::EXTERNAL_LOCATIONS,
    &securables::STORAGE_CREDENTIALS,
    &securables::CREDENTIALS,
    &securables::CONNECTIONS,
    &securables::SHARES,
    &securables::RECIPIENTS,
    &securables::METASTORES,
    &listed_groups::USERS_IN_GROUPS,
    &identities::MEMBERSHIPS,
    &identities::SERVICE_PRINCIPALS,
    &identities::USERS,
    &ROSTER,
    &identities::GROUPS,
    &listed_groups::SHOW_NAMES,
];

pub struct Recipe {
    pub title: &'static str,
    pub fields: &'static [Field],
    pub read: fn(&mut Rows, &mut Facts) -> Result<(), Fault>,
}

/// A header fits a recipe if it has every required field, and either a telling one or no column that is left over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// With a value in every row.
    Required,
    /// Present, and the text `null` is a value.
    Verbatim,
    /// Required, but it may be empty.
    Present,
    /// Of the fields with this number, at least one is present.
    OneOf(u8),
    Optional,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    /// Other headers for it. The name comes before them all, and an earlier one before a later.
    headers: &'static [&'static str],
    role: Role,
    is_telling: bool,
}

const fn required(name: &'static str, headers: &'static [&'static str]) -> Field {
    Field { name, headers, role: Role::Required, is_telling: false }
}

const fn optional(name: &'static str, headers: &'static [&'static str]) -> Field {
    Field { role: Role::Optional, ..required(name, headers) }
}

impl Field {
    const fn telling(self) -> Self {
        Self { is_telling: true, ..self }
    }

    const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    fn is_required(&self) -> bool {
        !matches!(self.role, Role::Optional | Role::OneOf(_))
    }

    pub fn needs_value(&self) -> bool {
        self.role == Role::Required
    }

    pub fn is_verbatim(&self) -> bool {
        self.role == Role::Verbatim
    }
}

const CATALOG: Field =
    optional("catalog", &["table_catalog", "volume_catalog", "routine_catalog", "specific_catalog", "catalog_name"]);
const SCHEMA: Field = optional(
    "schema",
    &[
        "table_schema",
        "volume_schema",
        "routine_schema",
        "specific_schema",
        "schema_name",
        "database",
        "database_name",
        "namespace",
        "db",
        "db_name",
    ],
);
const TABLE: Field = required("table", &["table_name", "view_name"]);
const COLUMN: Field = required("column", &["column_name", "col_name"]);
const COMMENT: Field = optional("comment", &["description"]);

/// A kind of table that a [`Mapping`](crate::Mapping) can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecipeInfo {
    /// The title in lower case with underscores, such as `table_privileges`.
    pub id: String,
    pub title: String,
    pub fields: Vec<FieldInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldInfo {
    pub name: String,
    pub required: bool,
}

/// Every kind of table that can be read.
pub fn recipes() -> Vec<RecipeInfo> {
    let field = |field: &Field| FieldInfo { name: field.name.to_owned(), required: field.is_required() };
    let describe = |recipe: &&Recipe| RecipeInfo {
        id: recipe.title.to_lowercase().replace([' ', '-'], "_"),
        title: recipe.title.to_owned(),
        fields: recipe.fields.iter().map(field).collect(),
    };
    RECIPES.iter().map(describe).collect()
}
