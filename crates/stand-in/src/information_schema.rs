//! `system.information_schema` and `system.access`.

use grantmap_model::{AttributeKey, AttributeKey::*, ColumnFlags, LinkKind, ObjectId, ObjectKind};

use crate::{
    SECRET,
    statements::{Table, row},
    workspace::Workspace,
};

const TABLE: &str = "table_catalog table_schema table_name";
const VOLUME: &str = "volume_catalog volume_schema volume_name";
const ROUTINE: &str = "routine_catalog routine_schema routine_name";
const SCHEMA: &str = "catalog_name schema_name";

/// Adds a row, given the cells that follow the object's names.
type Add<'a> = dyn FnMut(&[&str]) + 'a;

impl Workspace {
    pub fn select(&self, text: &str, catalogs: &[&str]) -> Option<Table> {
        let (_, from) = text.split_once(" FROM system.")?;
        let (facts, name) = (&self.facts, from.split(['.', ' ']).nth(1)?);
        let objects = |kind| {
            let catalogs =
                catalogs.iter().filter_map(|name| facts.child(ObjectId::METASTORE, ObjectKind::Catalog, name));
            let all = catalogs.flat_map(|catalog| facts.subtree(catalog)).map(ObjectId);
            all.filter(move |&id| facts[id].kind == kind && self.is_reachable(id) && !self.is_model(id))
        };
        let table = |kind, names: &str, rest: &str, cells: &dyn Fn(ObjectId, &mut Add)| {
            let mut rows = Vec::new();
            for id in objects(kind) {
                let path = facts.path(id);
                cells(id, &mut |cells| rows.push(row(path.iter().chain(cells).copied())));
            }
            (format!("{names} {rest}"), rows)
        };
        let list = |kind, names, rest, keys: &[AttributeKey]| {
            table(kind, names, rest, &|id, add| {
                add(&keys.iter().map(|&key| facts.attribute(id, key)).collect::<Vec<_>>())
            })
        };
        let privileges = |kind, names| {
            table(kind, names, "grantee privilege_type inherited_from", &|id, add| {
                for grant in facts[id]
                    .grants
                    .iter()
                    .filter(|grant| self.may_manage(id) || facts[grant.principal] == self.settings.caller)
                {
                    add(&[&facts[grant.principal], &facts[grant.privilege], "NONE"]);
                }
            })
        };
        let tags = |kind, names| {
            let of_columns = name == "column_tags";
            table(
                kind,
                names,
                if of_columns { "column_name tag_name tag_value" } else { "tag_name tag_value" },
                &|id, add| {
                    for tag in facts[id].details().tags.iter().filter(|tag| tag.column.is_empty() != of_columns) {
                        add(&[&facts[tag.column], &facts[tag.key], &facts[tag.value]][usize::from(!of_columns)..]);
                    }
                },
            )
        };
        let guards = |rest| {
            let is_mask = name == "column_masks";
            table(ObjectKind::Table, TABLE, rest, &|id, add| {
                for guard in facts[id].details().guards.iter().filter(|guard| guard.column.is_empty() != is_mask) {
                    let arguments = guard.arguments.iter().map(|&name| &facts[name]).collect::<Vec<_>>().join(",");
                    add(&[&facts[guard.column], &facts[guard.function], &arguments][usize::from(!is_mask)..]);
                }
            })
        };
        Some(match name {
            "schemata" => list(ObjectKind::Schema, SCHEMA, "schema_owner comment", &[Owner, Comment]),
            "tables" => list(
                ObjectKind::Table,
                TABLE,
                "table_type table_owner comment data_source_format storage_path",
                &[Type, Owner, Comment, Format, Location],
            ),
            "volumes" => list(
                ObjectKind::Volume,
                VOLUME,
                "volume_type volume_owner comment storage_location",
                &[Type, Owner, Comment, Location],
            ),
            "routines" => table(
                ObjectKind::Function,
                ROUTINE,
                "routine_owner comment external_language routine_definition",
                &|id, add| {
                    let [owner, comment, language, body] =
                        [Owner, Comment, Language, Definition].map(|key| facts.attribute(id, key));
                    add(&[owner, comment, language, if language.is_empty() { body } else { SECRET }]);
                },
            ),
            "parameters" => table(
                ObjectKind::Function,
                "specific_catalog specific_schema specific_name",
                "ordinal_position parameter_name",
                &|id, add| {
                    for (at, name) in facts.attribute(id, Parameters).split_terminator(',').enumerate() {
                        add(&[&at.to_string(), name]);
                    }
                },
            ),
            "columns" => table(
                ObjectKind::Table,
                TABLE,
                "column_name ordinal_position is_nullable full_data_type partition_index comment",
                &|id, add| {
                    for (at, column) in facts[id].columns.iter().enumerate() {
                        let nullable = if column.flags.has(ColumnFlags::NOT_NULL) { "NO" } else { "YES" };
                        let partition = if column.flags.has(ColumnFlags::PARTITION) { "0" } else { "" };
                        add(&[
                            &facts[column.name],
                            &at.to_string(),
                            nullable,
                            &facts[column.data_type],
                            partition,
                            &facts[column.comment],
                        ]);
                    }
                },
            ),
            "catalog_privileges" => privileges(ObjectKind::Catalog, "catalog_name"),
            "schema_privileges" => privileges(ObjectKind::Schema, SCHEMA),
            "table_privileges" => privileges(ObjectKind::Table, TABLE),
            "volume_privileges" => privileges(ObjectKind::Volume, VOLUME),
            "routine_privileges" => privileges(ObjectKind::Function, ROUTINE),
            "catalog_tags" => tags(ObjectKind::Catalog, "catalog_name"),
            "schema_tags" => tags(ObjectKind::Schema, SCHEMA),
            "table_tags" | "column_tags" => tags(ObjectKind::Table, "catalog_name schema_name table_name"),
            "volume_tags" => tags(ObjectKind::Volume, "catalog_name schema_name volume_name"),
            "column_masks" => guards("column_name mask_name using_columns"),
            "row_filters" => guards("filter_name target_columns"),
            "table_lineage" | "column_lineage" => self.lineage(objects(ObjectKind::Table), name == "column_lineage"),
            _ => return None,
        })
    }

    fn lineage(&self, tables: impl Iterator<Item = ObjectId>, of_columns: bool) -> Table {
        let (facts, mut rows) = (&self.facts, Vec::new());
        for id in tables {
            for link in facts[id]
                .details()
                .links
                .iter()
                .filter(|link| link.kind == LinkKind::Lineage && link.column.is_empty() != of_columns)
            {
                rows.push(row([
                    &*facts.full_name(link.source),
                    &facts.full_name(id),
                    &facts[link.source_column],
                    &facts[link.column],
                ]));
            }
            for usage in facts[id].details().usage.iter().filter(|_| !of_columns) {
                rows.push(row([&*facts.full_name(id), "", &facts[usage.principal], &facts[usage.day]]));
            }
        }
        let rest = if of_columns { "source_column_name target_column_name" } else { "created_by event_date" };
        (format!("source_table_full_name target_table_full_name {rest}"), rows)
    }
}
