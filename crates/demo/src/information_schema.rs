//! Unity Catalog, as `system.information_schema` lists it.

use crate::{
    File,
    company::{
        columns,
        grants::UNITY_GRANTS,
        people::{ACCOUNT_ADMIN, login},
        unity::{CATALOGS, FUNCTIONS, MASKS, ROW_FILTERS, SCHEMAS, VIEWS, VOLUMES},
    },
    sheet::Sheet,
};

const TABLE: &str = "table_catalog,table_schema,table_name";
const VOLUME: &str = "volume_catalog,volume_schema,volume_name";
const ROUTINE: &str = "specific_catalog,specific_schema,specific_name,routine_catalog,routine_schema,routine_name";

pub fn files() -> Vec<File> {
    let sheets = containers().into_iter().chain(tables()).chain(volumes_and_routines()).chain(guards());
    sheets.chain(privileges()).map(Sheet::finish).collect()
}

fn parts(full_name: &str) -> Vec<&str> {
    full_name.split('.').collect()
}

fn containers() -> [Sheet; 2] {
    let mut catalogs = Sheet::new("catalogs.csv", "catalog_name,catalog_owner,comment");
    for &(name, owner, comment) in CATALOGS {
        catalogs.row(&[&[name, &login(owner), comment]]);
    }
    let mut schemata = Sheet::new("schemata.csv", "catalog_name,schema_name,schema_owner,comment");
    for schema in SCHEMAS {
        schemata.row(&[&parts(schema.name), &[&login(schema.owner), schema.comment]]);
    }
    [catalogs, schemata]
}

fn tables() -> [Sheet; 4] {
    let mut tables =
        Sheet::new("tables.csv", &format!("{TABLE},table_type,table_owner,comment,data_source_format,storage_path"));
    let mut views = Sheet::new("views.csv", &format!("{TABLE},view_definition,is_materialized"));
    let mut columns = Sheet::new(
        "columns.csv",
        &format!("{TABLE},column_name,ordinal_position,is_nullable,full_data_type,partition_index,comment"),
    );
    let mut tags = Sheet::new("column_tags.csv", "catalog_name,schema_name,table_name,column_name,tag_name,tag_value");
    let mut describe = |table: &[&str], names: &str| {
        for (position, column) in columns::described(names).enumerate() {
            let nullable = if position == 0 { "NO" } else { "YES" };
            let partition = if column.is_partition { "0" } else { "" };
            let details = [column.name, &position.to_string(), nullable, column.data_type, partition, column.comment];
            columns.row(&[table, &details]);
            if let Some(kind) = column.personal {
                tags.row(&[table, &[column.name, "pii", kind]]);
            }
        }
    };
    for schema in SCHEMAS {
        for table in schema.tables() {
            let name = [&parts(schema.name)[..], &[&table.name]].concat();
            let kind = if table.location.is_empty() { "MANAGED" } else { "EXTERNAL" };
            tables.row(&[&name, &[kind, &login(table.owner), table.comment, "DELTA", &table.location]]);
            describe(&name, &table.columns);
        }
    }
    for view in VIEWS {
        tables.row(&[&parts(view.name), &["VIEW", &login(view.owner), view.comment, "", ""]]);
        views.row(&[&parts(view.name), &[view.query, "false"]]);
        describe(&parts(view.name), view.columns);
    }
    [tables, views, columns, tags]
}

fn volumes_and_routines() -> [Sheet; 3] {
    let mut volumes = Sheet::new("volumes.csv", &format!("{VOLUME},volume_type,volume_owner,comment"));
    for &(name, owner, comment) in VOLUMES {
        volumes.row(&[&parts(name), &["MANAGED", &login(owner), comment]]);
    }
    let mut routines = Sheet::new(
        "routines.csv",
        &format!("{ROUTINE},routine_type,routine_owner,routine_body,routine_definition,comment"),
    );
    let mut parameters = Sheet::new(
        "parameters.csv",
        "specific_catalog,specific_schema,specific_name,ordinal_position,parameter_name,full_data_type",
    );
    for function in FUNCTIONS {
        let name = parts(function.name);
        routines.row(&[&name, &name, &["FUNCTION", &login(function.owner), "SQL", function.body, function.comment]]);
        for (position, parameter) in columns::described(function.parameters).enumerate() {
            parameters.row(&[&name, &[&position.to_string(), parameter.name, parameter.data_type]]);
        }
    }
    [volumes, routines, parameters]
}

fn guards() -> [Sheet; 2] {
    let mut masks = Sheet::new("column_masks.csv", &format!("{TABLE},column_name,mask_name,using_columns"));
    for &(column, function) in MASKS {
        masks.row(&[&parts(column), &[function, ""]]);
    }
    let mut filters = Sheet::new("row_filters.csv", &format!("{TABLE},filter_name,target_columns"));
    for &(table, function, column) in ROW_FILTERS {
        filters.row(&[&parts(table), &[function, column]]);
    }
    [masks, filters]
}

fn privileges() -> [Sheet; 5] {
    let sheet =
        |file, key| Sheet::new(file, &format!("grantor,grantee,{key},privilege_type,is_grantable,inherited_from"));
    let mut catalogs = sheet("catalog_privileges.csv", "catalog_name");
    let mut schemas = sheet("schema_privileges.csv", "catalog_name,schema_name");
    let mut tables = sheet("table_privileges.csv", TABLE);
    let mut volumes = sheet("volume_privileges.csv", VOLUME);
    let mut routines = sheet("routine_privileges.csv", ROUTINE);
    for &(object, grantee, privileges) in UNITY_GRANTS {
        let name = parts(object);
        let (sheet, key) = match name.len() {
            1 => (&mut catalogs, name),
            2 => (&mut schemas, name),
            _ if VOLUMES.iter().any(|volume| volume.0 == object) => (&mut volumes, name),
            _ if FUNCTIONS.iter().any(|function| function.name == object) => (&mut routines, name.repeat(2)),
            _ => (&mut tables, name),
        };
        for privilege in privileges.split_whitespace() {
            sheet.row(&[&[&login(ACCOUNT_ADMIN), &login(grantee)], &key, &[privilege, "NO", "NONE"]]);
        }
    }
    [catalogs, schemas, tables, volumes, routines]
}
