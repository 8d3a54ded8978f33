//! `DESCRIBE TABLE EXTENDED ... AS JSON`.

use grantmap_model::ObjectKind;
use serde_json::Value;

use super::{Reader, as_row, id_text, items, text, texts};
use crate::{
    facts::{Facts, Outcome, Skip},
    spelling::data_type,
    table_info::{self, Details},
};

pub const TABLE: Reader = Reader {
    title: "DESCRIBE TABLE AS JSON",
    lists: &[],
    fits: |value| value["table_name"].is_string() && value["columns"].is_array(),
    read: |item, facts| as_row(facts, |facts| table(item.value, facts)),
};

pub fn table(value: &Value, facts: &mut Facts) -> Outcome {
    let schema = Some(text(value, "schema_name")).filter(|name| !name.is_empty()).or(texts(value, "namespace").last());
    let name = Some(text(value, "table_name")).filter(|name| !name.is_empty()).ok_or(Skip::Blank("table name"))?;
    let id = facts.object(ObjectKind::Table, [text(value, "catalog_name"), schema.unwrap_or(""), name])?;
    let column = |(at, column): (usize, &Value)| {
        let described = [text(column, "name"), &ddl(&column["type"]), text(column, "comment")];
        table_info::column(facts, described, at, column["nullable"] != false)
    };
    let columns = items(value, "columns").iter().enumerate().map(column).collect();
    // The keys are those of the printed form, in snake case.
    let entry =
        |(key, value): (&String, &Value)| (key.clone(), value.as_str().map_or_else(|| value.to_string(), Into::into));
    let entries = value.as_object().into_iter().flatten().filter(|(key, value)| *key != "columns" && !value.is_null());
    Details(entries.map(entry).collect()).record(facts, id, columns);
    Ok(())
}

fn ddl(kind: &Value) -> String {
    let name = kind.as_str().unwrap_or_else(|| text(kind, "name"));
    let number = |key: &str| id_text(&kind[key]);
    match name {
        "decimal" => format!("decimal({},{})", number("precision"), number("scale")),
        "varchar" | "char" => format!("{name}({})", number("length")),
        "array" => format!("array<{}>", ddl(&kind["element_type"])),
        "map" => format!("map<{},{}>", ddl(&kind["key_type"]), ddl(&kind["value_type"])),
        "struct" => {
            let fields =
                items(kind, "fields").iter().map(|field| format!("{}:{}", text(field, "name"), ddl(&field["type"])));
            format!("struct<{}>", fields.collect::<Vec<_>>().join(","))
        }
        _ => data_type(name).into_owned(),
    }
}
