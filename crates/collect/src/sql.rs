//! Runs a statement on a warehouse and fetches its result.

use futures_util::{StreamExt, stream};
use grantmap_import::collection::Entry;
use serde_json::{Map, Value};

use crate::{
    Error, Reply, Request, Statement, Transport,
    client::{Client, Ending, Visit, brief, items, text},
};

/// A chunk can be tens of megabytes.
const CHUNKS_AT_ONCE: usize = 3;
/// Keeps each line of a collection small.
const ROWS_IN_A_PART: usize = 5000;

impl<T: Transport> Client<'_, T> {
    /// Gives the result in parts, in order.
    pub async fn run(
        &self,
        warehouse: &str,
        statement: &Statement,
        visit: &mut dyn FnMut(Entry) -> Result<(), Error>,
    ) -> Result<Ending, Error> {
        let mut as_entry = |part| {
            visit(
                serde_json::from_value(part)
                    .map_err(|_| Error::NotAllowed("a result is not a table of text".to_owned()))?,
            )
        };
        let key = statement.body("", false).to_string();
        self.remembered(&key, &mut as_entry, async |visit| {
            let _turn = self.statements.acquire().await;
            // Links carry results of any size; the others are small, and save a call by coming inline.
            let is_small = statement.is_hive() || matches!(statement, Statement::CountMatches { .. });
            let inline = is_small || self.inline_only.get();
            let mut reply = self.finish(warehouse, statement, inline).await?;
            if !inline && matches!(reply.status, 400 | 403) {
                reply = self.finish(warehouse, statement, true).await?;
                self.inline_only.set(reply.status == 200);
            }
            self.fetch_result(reply, visit).await
        })
        .await
    }

    async fn finish(&self, warehouse: &str, statement: &Statement, inline: bool) -> Result<Reply, Error> {
        let run = Request::Run { warehouse: warehouse.to_owned(), statement: statement.clone(), inline };
        let (mut reply, mut wait) = (self.send(run).await?, 50);
        while reply.status == 200 && matches!(text(&reply.body["status"], "state"), "PENDING" | "RUNNING") {
            self.transport.sleep(wait).await;
            wait = (wait * 2).min(5000);
            reply = self.send(Request::Poll { id: text(&reply.body, "statement_id").to_owned() }).await?;
        }
        Ok(reply)
    }

    async fn fetch_result(&self, mut reply: Reply, visit: &mut Visit<'_>) -> Result<Ending, Error> {
        if reply.status != 200 {
            return Ok(Ending::Refused(Ending::of_failure(&reply).problem().to_owned()));
        }
        let status = &reply.body["status"];
        if text(status, "state") != "SUCCEEDED" {
            return Ok(Ending::Refused(brief(&format!(
                "{} {}",
                text(status, "state"),
                text(&status["error"], "message")
            ))));
        }
        let (id, manifest) = (text(&reply.body, "statement_id").to_owned(), reply.body["manifest"].take());
        let columns: Value =
            items(&manifest["schema"], "columns").iter().map(|column| column["name"].clone()).collect();
        let mut count = 0;
        let mut pass_on = |chunk: &mut Value| {
            let Some(Value::Array(rows)) = chunk.get_mut("data_array").map(Value::take) else { return Ok(()) };
            count += rows.len() as u64;
            let mut rows = rows.into_iter().peekable();
            while rows.peek().is_some() {
                let part = [("columns", columns.clone()), ("rows", rows.by_ref().take(ROWS_IN_A_PART).collect())];
                visit(Map::from_iter(part.map(|(key, value)| (key.to_owned(), value))).into())?;
            }
            Ok::<_, Error>(())
        };
        pass_on(&mut reply.body["result"])?;
        let rest = 1..manifest["total_chunk_count"].as_u64().unwrap_or(1);
        let mut chunks = stream::iter(rest)
            .map(|index| self.send(Request::Chunk { id: id.clone(), index }))
            .buffered(CHUNKS_AT_ONCE);
        while let Some(chunk) = chunks.next().await {
            let mut chunk = chunk?;
            if chunk.status != 200 {
                return Ok(Ending::Short(Ending::of_failure(&chunk).problem().to_owned()));
            }
            pass_on(&mut chunk.body)?;
        }
        let is_short =
            manifest["truncated"] == true || manifest["total_row_count"].as_u64().is_none_or(|total| total > count);
        Ok(if is_short { Ending::Short(format!("the result was cut short after {count} rows")) } else { Ending::Whole })
    }
}
