//! The SQL Statement Execution API. It knows the collector's statements by their words; it is no SQL engine.

use serde_json::{Value, json};

use crate::{
    SECRET, WAREHOUSE_ID,
    workspace::{Answer, Ask, Workspace, failure, mentions, not_found},
};

pub type Row = Vec<Option<String>>;

/// Column names, with spaces between them, and rows.
pub type Table = (String, Vec<Row>);

pub fn row<'a>(cells: impl IntoIterator<Item = &'a str>) -> Row {
    cells.into_iter().map(|cell| (!cell.is_empty()).then(|| cell.to_owned())).collect()
}

pub struct Executed {
    result: Result<Table, String>,
    is_truncated: bool,
    by_link: bool,
}

impl Workspace {
    pub fn statement(&mut self, path: &[&str], ask: &Ask) -> Answer {
        match (ask.is_post, path) {
            (true, [] | [""]) => self.start(&ask.body),
            (true, [_, "cancel"]) => Ok(json!({})),
            (false, [id]) => self.status(id),
            (false, [id, "result", "chunks", index]) => self.chunk(id, index),
            _ => Err(not_found()),
        }
    }

    fn start(&mut self, body: &Value) -> Answer {
        let (text, by_link) = (body["statement"].as_str().unwrap_or_default(), body["disposition"] == "EXTERNAL_LINKS");
        if body["warehouse_id"] != WAREHOUSE_ID {
            return Err(not_found());
        }
        if by_link && !self.settings.gives_links {
            return Err(failure(400, "INVALID_PARAMETER_VALUE", "EXTERNAL_LINKS disposition is not enabled."));
        }
        self.settings.warehouse_is_running = true;
        let values = body["parameters"].as_array().into_iter().flatten();
        let catalogs: Vec<&str> = values.filter_map(|parameter| parameter["value"].as_str()).collect();
        let mut result = match text.strip_prefix("SHOW ") {
            _ if mentions(&self.settings.refused, text) => {
                Err("[INSUFFICIENT_PERMISSIONS] Insufficient privileges.".to_owned())
            }
            Some(rest) => self.show(rest).ok_or("[TABLE_OR_VIEW_NOT_FOUND] It cannot be found.".to_owned()),
            None => self.select(text, &catalogs).ok_or("[PARSE_SYNTAX_ERROR] The stand-in cannot run this.".to_owned()),
        };
        let is_truncated = mentions(&self.settings.truncated, text);
        result.iter_mut().filter(|_| is_truncated).for_each(|(_, rows)| rows.truncate(rows.len() / 2));
        let id = self.executed.len().to_string();
        self.executed.push(Executed { result, is_truncated, by_link });
        if self.settings.is_rough {
            Ok(json!({ "statement_id": id, "status": { "state": "PENDING" } }))
        } else {
            self.status(&id)
        }
    }

    fn executed(&self, id: &str) -> Option<&Executed> {
        self.executed.get(id.parse::<usize>().ok()?)
    }

    fn chunk_rows(&self) -> usize {
        if self.settings.is_rough { 1000 } else { 50_000 }
    }

    fn status(&self, id: &str) -> Answer {
        let executed = self.executed(id).ok_or_else(not_found)?;
        let (header, rows) = match &executed.result {
            Ok(table) => table,
            Err(message) => {
                let error = json!({ "error_code": "BAD_REQUEST", "message": message });
                return Ok(json!({ "statement_id": id, "status": { "state": "FAILED", "error": error } }));
            }
        };
        let columns = header
            .split(' ')
            .enumerate()
            .map(|(at, name)| json!({ "name": name, "position": at, "type_name": "STRING" }));
        Ok(json!({
            "statement_id": id,
            "status": { "state": "SUCCEEDED" },
            "manifest": {
                "format": "JSON_ARRAY",
                "schema": { "columns": columns.collect::<Value>() },
                "total_row_count": rows.len(),
                "total_chunk_count": rows.len().div_ceil(self.chunk_rows()),
                "truncated": executed.is_truncated,
            },
            "result": if rows.is_empty() { json!({}) } else { self.chunk(id, "0")? },
        }))
    }

    fn chunk(&self, id: &str, index: &str) -> Answer {
        if !self.executed(id).ok_or_else(not_found)?.by_link {
            return Ok(json!({ "chunk_index": index.parse::<u64>().ok(), "data_array": self.linked_rows(id, index)? }));
        }
        let link = format!(
            "{}/results/{id}/{index}?signature={SECRET}",
            self.settings.links_to.as_ref().unwrap_or(&self.host)
        );
        Ok(json!({ "external_links": [{ "chunk_index": index.parse::<u64>().ok(), "external_link": link }] }))
    }

    pub fn linked_rows(&self, id: &str, index: &str) -> Answer {
        let rows = || self.executed(id)?.result.as_ref().ok()?.1.chunks(self.chunk_rows()).nth(index.parse().ok()?);
        rows().map(|rows| json!(rows)).ok_or_else(not_found)
    }
}
