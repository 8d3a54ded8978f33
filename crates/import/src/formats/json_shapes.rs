//! Whole tables inside one JSON object: a SQL statement's reply, and the ways in which pandas writes a frame.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::{error::Fault, limits, table::Batch};

pub fn wrapped_table(value: &Value) -> Result<Option<Batch>, Fault> {
    let Some(object) = value.as_object() else { return Ok(None) };
    if object.contains_key("statement_id") && value["status"].is_object() {
        return statement_reply(value).map(Some);
    }
    if let (Some(header), Some(rows)) = (value["columns"].as_array(), value["data"].as_array()) {
        return Ok(Some(of_arrays(header.iter(), rows)));
    }
    let is_records = |items: &&Vec<Value>| !items.is_empty() && items.iter().all(Value::is_object);
    let mut lists = object.values().filter_map(Value::as_array).filter(is_records);
    let has_own_fields = || object.values().filter(|value| !value.is_array() && !value.is_object()).count() > 2;
    if let (Some(items), None) = (lists.next(), lists.next())
        && !has_own_fields()
    {
        let mut batch = of_records(items.iter().filter_map(Value::as_object).collect())?;
        batch.shortfall = value["next_page_token"].is_string().then_some("It is one page of a longer reply.");
        return Ok(Some(batch));
    }
    of_indexed(object)
}

fn statement_reply(reply: &Value) -> Result<Batch, Fault> {
    let Some(columns) = reply["manifest"]["schema"]["columns"].as_array() else {
        return Err(Fault::new("The statement failed or had not finished.", "Run it again and save its result."));
    };
    let rows = reply["result"]["data_array"].as_array().map_or(&[][..], Vec::as_slice);
    let mut batch = of_arrays(columns.iter().map(|column| &column["name"]), rows);
    let is_short = reply["manifest"]["total_row_count"].as_u64().is_some_and(|total| total > rows.len() as u64);
    let goes_on = !reply["result"]["next_chunk_index"].is_null() || reply["manifest"]["truncated"] == true;
    batch.shortfall = (is_short || goes_on).then_some("The reply holds only part of the statement's result.");
    Ok(batch)
}

fn of_arrays<'a>(header: impl Iterator<Item = &'a Value>, rows: &[Value]) -> Batch {
    let mut batch = Batch::default();
    add_row(&mut batch, header);
    for row in rows {
        add_row(&mut batch, row.as_array().into_iter().flatten());
    }
    batch
}

fn of_records(records: Vec<&Map<String, Value>>) -> Result<Batch, Fault> {
    let keys: BTreeSet<&String> = records.iter().flat_map(|record| record.keys()).collect();
    let mut batch = with_header(keys.iter().copied())?;
    for record in records {
        add_row(&mut batch, keys.iter().map(|&key| record.get(key).unwrap_or(&Value::Null)));
    }
    Ok(batch)
}

/// `{column: {index: cell}}`, which is pandas' default, `{column: [cell]}` or `{index: {column: cell}}`.
fn of_indexed(object: &Map<String, Value>) -> Result<Option<Batch>, Fault> {
    fn by_index(object: &Map<String, Value>) -> Option<Vec<(&String, &Value)>> {
        let numbered = object.iter().map(|entry| Some((entry.0.parse::<u64>().ok()?, entry)));
        let mut numbered = numbered.collect::<Option<Vec<_>>>()?;
        numbered.sort_by_key(|&(index, _)| index);
        Some(numbered.into_iter().map(|(_, entry)| entry).collect())
    }
    if let Some(records) = by_index(object).and_then(|rows| rows.iter().map(|(_, row)| row.as_object()).collect()) {
        return of_records(records).map(Some);
    }
    let columns = object.values().map(|column| match column {
        Value::Array(cells) => Some(cells.iter().collect::<Vec<_>>()),
        _ => Some(by_index(column.as_object()?)?.into_iter().map(|(_, cell)| cell).collect()),
    });
    let Some(columns) = columns.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let length = columns.first().map_or(0, Vec::len);
    if columns.iter().any(|column| column.len() != length) {
        return Ok(None);
    }
    let mut batch = with_header(object.keys())?;
    (0..length).for_each(|row| add_row(&mut batch, columns.iter().map(|column| column[row])));
    Ok(Some(batch))
}

fn with_header<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> Result<Batch, Fault> {
    if names.len() > limits::COLUMNS {
        return Err(Fault::too_wide());
    }
    let mut batch = Batch::default();
    names.for_each(|name| batch.push(name));
    batch.end_row(0);
    Ok(batch)
}

fn add_row<'a>(batch: &mut Batch, cells: impl Iterator<Item = &'a Value>) {
    for cell in cells {
        match cell {
            Value::Null => batch.push(""),
            Value::String(text) => batch.push(text),
            other => batch.push(&other.to_string()),
        }
    }
    batch.end_row(batch.rows.len() as u32);
}
