//! The SQL that may be run. Names are quoted and values are parameters, so neither can change a statement.

use grantmap_model::{
    Topic,
    names::{HIVE_CATALOG, quote},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

macro_rules! system_tables {
    ($($variant:ident = $name:literal by $column:literal $(for $($topic:ident)+)?),* $(,)?) => {
        /// A table of `system.information_schema`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum SystemTable {
            $($variant),*
        }

        impl SystemTable {
            /// Its name, and the column that holds the catalog.
            fn spelling(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$variant => ($name, $column)),*
                }
            }

            pub(crate) fn topics(self) -> &'static [Topic] {
                match self {
                    $(Self::$variant => &[$($(Topic::$topic),+)?]),*
                }
            }
        }
    };
}

system_tables! {
    Schemata = "schemata" by "catalog_name" for Schemas,
    Tables = "tables" by "table_catalog" for Tables,
    Columns = "columns" by "table_catalog" for Columns,
    Volumes = "volumes" by "volume_catalog",
    Routines = "routines" by "routine_catalog",
    Parameters = "parameters" by "specific_catalog",
    CatalogPrivileges = "catalog_privileges" by "catalog_name" for CatalogGrants,
    SchemaPrivileges = "schema_privileges" by "catalog_name" for SchemaGrants,
    TablePrivileges = "table_privileges" by "table_catalog" for TableGrants,
    VolumePrivileges = "volume_privileges" by "volume_catalog" for VolumeGrants,
    RoutinePrivileges = "routine_privileges" by "routine_catalog" for FunctionGrants,
    CatalogTags = "catalog_tags" by "catalog_name" for Tags,
    SchemaTags = "schema_tags" by "catalog_name" for Tags,
    TableTags = "table_tags" by "catalog_name" for Tags,
    ColumnTags = "column_tags" by "catalog_name" for Tags,
    VolumeTags = "volume_tags" by "catalog_name" for Tags,
    ColumnMasks = "column_masks" by "table_catalog" for ColumnMasks,
    ColumnMasksAsDocumented = "column_masks" by "catalog_name" for ColumnMasks,
    RowFilters = "row_filters" by "table_catalog" for RowFilters,
    RowFiltersAsDocumented = "row_filters" by "catalog_name" for RowFilters,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Statement {
    System {
        table: SystemTable,
        catalogs: Vec<String>,
    },
    TableLineage {
        catalogs: Vec<String>,
    },
    ColumnLineage {
        catalogs: Vec<String>,
    },
    HiveSchemas,
    HiveTables {
        schema: String,
    },
    HiveFunctions {
        schema: String,
    },
    HiveCatalogGrants,
    HiveSchemaGrants {
        schema: String,
    },
    HiveTableGrants {
        schema: String,
        table: String,
    },
    HiveFunctionGrants {
        schema: String,
        function: String,
    },
    AnyFileGrants,
    AnonymousFunctionGrants,
    /// It reads data, so it has no JSON form and cannot be asked of the proxy.
    #[serde(skip_deserializing)]
    CountMatches {
        table: [String; 3],
        columns: Vec<String>,
        pattern: String,
    },
}

/// Lineage is kept for a year.
const LINEAGE_DAYS: u32 = 365;

impl Statement {
    fn catalogs(&self) -> &[String] {
        match self {
            Self::System { catalogs, .. } | Self::TableLineage { catalogs } | Self::ColumnLineage { catalogs } => {
                catalogs
            }
            _ => &[],
        }
    }

    pub fn text(&self) -> String {
        let markers: Vec<_> = (0..self.catalogs().len()).map(|at| format!(":c{at}")).collect();
        self.spell(&markers.join(", "), quote)
    }

    /// The text with `{}` for each name: what a fact's source is called.
    pub(crate) fn template(&self) -> String {
        match self {
            Self::System { table, .. } => format!("system.information_schema.{}", table.spelling().0),
            Self::TableLineage { .. } => "system.access.table_lineage".to_owned(),
            Self::ColumnLineage { .. } => "system.access.column_lineage".to_owned(),
            _ => self.spell("", |_| "{}".to_owned()),
        }
    }

    fn spell(&self, catalogs: &str, quote: fn(&str) -> String) -> String {
        let lineage = |table: &str, columns: &str, more: &str| {
            format!(
                "SELECT {columns}{more} FROM system.access.{table} \
                 WHERE event_date >= date_sub(current_date(), {LINEAGE_DAYS}) \
                 AND (source_table_catalog IN ({catalogs}) OR target_table_catalog IN ({catalogs})) GROUP BY {columns}"
            )
        };
        match self {
            Self::System { table, .. } => {
                let (name, column) = table.spelling();
                // A grant on a catalog or schema is repeated on everything in it.
                let direct = " AND coalesce(inherited_from, 'NONE') NOT IN ('CATALOG', 'SCHEMA')";
                let direct = if name.ends_with("_privileges") && name != "catalog_privileges" { direct } else { "" };
                format!("SELECT * FROM system.information_schema.{name} WHERE {column} IN ({catalogs}){direct}")
            }
            Self::TableLineage { .. } => lineage(
                "table_lineage",
                "source_table_full_name, target_table_full_name, created_by, direct_access",
                ", max(event_date) AS event_date",
            ),
            Self::ColumnLineage { .. } => lineage(
                "column_lineage",
                "source_table_full_name, source_column_name, target_table_full_name, target_column_name",
                "",
            ),
            Self::HiveSchemas => format!("SHOW DATABASES IN {HIVE_CATALOG}"),
            Self::HiveTables { schema } => format!("SHOW TABLE EXTENDED IN {} LIKE '*'", quote(schema)),
            Self::HiveFunctions { schema } => format!("SHOW USER FUNCTIONS IN {}", quote(schema)),
            Self::HiveCatalogGrants => format!("SHOW GRANTS ON CATALOG {HIVE_CATALOG}"),
            Self::HiveSchemaGrants { schema } => format!("SHOW GRANTS ON SCHEMA {}", quote(schema)),
            Self::HiveTableGrants { schema, table } => {
                format!("SHOW GRANTS ON TABLE {}.{}", quote(schema), quote(table))
            }
            Self::HiveFunctionGrants { schema, function } => {
                format!("SHOW GRANTS ON FUNCTION {}.{}", quote(schema), quote(function))
            }
            Self::AnyFileGrants => "SHOW GRANTS ON ANY FILE".to_owned(),
            Self::AnonymousFunctionGrants => "SHOW GRANTS ON ANONYMOUS FUNCTION".to_owned(),
            Self::CountMatches { table, columns, .. } => {
                let counts: String =
                    columns.iter().map(|name| format!(", count_if({} RLIKE :pattern)", quote(name))).collect();
                format!("SELECT count(*){counts} FROM {}", table.each_ref().map(|part| quote(part)).join("."))
            }
        }
    }

    pub(crate) fn is_hive(&self) -> bool {
        !matches!(
            self,
            Self::System { .. } | Self::TableLineage { .. } | Self::ColumnLineage { .. } | Self::CountMatches { .. }
        )
    }

    /// The body of `POST /api/2.0/sql/statements`.
    pub fn body(&self, warehouse: &str, inline: bool) -> Value {
        let catalogs = self.catalogs().iter().enumerate();
        let mut parameters: Vec<_> =
            catalogs.map(|(at, name)| json!({ "name": format!("c{at}"), "value": name })).collect();
        if let Self::CountMatches { pattern, .. } = self {
            parameters.push(json!({ "name": "pattern", "value": pattern }));
        }
        let mut body = json!({
            "warehouse_id": warehouse,
            "statement": self.text(),
            "parameters": parameters,
            "disposition": if inline { "INLINE" } else { "EXTERNAL_LINKS" },
            "format": "JSON_ARRAY",
            "wait_timeout": "5s",
            "on_wait_timeout": "CONTINUE",
        });
        if self.is_hive() {
            body["catalog"] = HIVE_CATALOG.into();
        }
        body
    }
}
