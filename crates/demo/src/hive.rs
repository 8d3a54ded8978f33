//! The legacy metastore, as `SHOW TABLE EXTENDED` and `SHOW GRANTS` list it.

use crate::{
    File,
    company::{Table, columns, grants::HIVE_GRANTS, legacy::DATABASES, people::login},
    sheet::Sheet,
};

pub fn files() -> Vec<File> {
    let mut tables = Sheet::new("hive_show_table_extended.csv", "database,tableName,isTemporary,information");
    let mut grants = Sheet::new("hive_show_grants.csv", "Principal,ActionType,ObjectType,ObjectKey");
    for database in DATABASES {
        grants.row(&[&[&login(database.owner), "OWN", "DATABASE", database.name]]);
        for table in database.tables() {
            tables.row(&[&[database.name, &table.name, "false", &information(database.name, &table)]]);
            grants.row(&[&[&login(table.owner), "OWN", "TABLE", &format!("`{}`.`{}`", database.name, table.name)]]);
        }
    }
    for &(object, principal, privileges) in HIVE_GRANTS {
        let (kind, key) = match (object, object.split_once('.')) {
            ("CATALOG$" | "ANY_FILE", _) => (object, String::new()),
            (_, Some((database, table))) => ("TABLE", format!("`{database}`.`{table}`")),
            (_, None) => ("DATABASE", object.to_owned()),
        };
        for privilege in privileges.split_whitespace() {
            grants.row(&[&[&login(principal), privilege, kind, &key]]);
        }
    }
    vec![tables.finish(), grants.finish()]
}

fn information(database: &str, table: &Table) -> String {
    let Table { name, comment, .. } = table;
    let (kind, location) = match &*table.location {
        "" => ("MANAGED", format!("dbfs:/user/hive/warehouse/{database}.db/{name}")),
        location => ("EXTERNAL", location.to_owned()),
    };
    let owner = login(table.owner);
    let mut text = format!(
        "Catalog: hive_metastore\nDatabase: {database}\nTable: {name}\nOwner: {owner}\nType: {kind}\n\
         Provider: parquet\nComment: {comment}\nLocation: {location}\n"
    );
    if let Some(partition) = columns::described(&table.columns).find(|column| column.is_partition) {
        text += &format!("Partition Columns: [`{}`]\n", partition.name);
    }
    text += "Schema: root\n";
    for column in columns::described(&table.columns) {
        let data_type = match column.data_type {
            "bigint" => "long",
            "int" => "integer",
            other => other,
        };
        text += &format!(" |-- {}: {data_type} (nullable = true)\n", column.name);
    }
    text
}
