//! Has a warehouse count the values that match a pattern. No value is fetched.

use futures_util::{StreamExt, TryStreamExt, stream};
use grantmap_import::collection::{Entry, Heading};
use serde_json::Value;

use crate::{
    Endpoint, Error, Statement, Survey, Transport,
    client::{CALLS_AT_ONCE, Client, Ending, items, text},
    crawl::heading,
};

/// A whole address. One that a mask has starred out, such as `a***@example.com`, does not match.
pub const EMAIL_PATTERN: &str = r"^\s*[\p{L}\p{N}._%+'-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*\.\p{L}{2,}\s*$";

pub struct Probe<'a> {
    pub warehouse: &'a str,
    pub catalog: &'a str,
    pub schema: &'a str,
    /// A Java regular expression.
    pub pattern: &'a str,
    /// What a match is, such as `email`.
    pub label: &'a str,
}

#[derive(Debug)]
pub struct Matches {
    pub table: [String; 3],
    pub column: String,
    pub matches: u64,
    pub rows: u64,
}

pub struct Probed {
    /// One for each text column that was counted.
    pub counts: Vec<Matches>,
    /// Each table that could not be counted, and why.
    pub failures: Vec<(String, String)>,
    pub heading: Heading,
    tag: String,
}

pub async fn probe(transport: &impl Transport, survey: &Survey, probe: &Probe<'_>) -> Result<Probed, Error> {
    let client = Client::new(transport, &survey.workspace);
    let (pages, ending) = client.all_pages(Endpoint::Tables, &[probe.catalog, probe.schema]).await?;
    if ending != Ending::Whole {
        return Err(Error::Plan(format!("cannot list {}.{}: {}", probe.catalog, probe.schema, ending.problem())));
    }
    let asked = format!("count of {} values in {}.{}", probe.label, probe.catalog, probe.schema);
    let heading = Heading { asked, ..heading(survey, transport.now()) };
    let mut probed =
        Probed { counts: Vec::new(), failures: Vec::new(), heading, tag: format!("probe:{}", probe.label) };
    let tables = stream::iter(pages.iter().flat_map(|page| items(page, "tables")));
    let mut results = tables.map(|table| count(&client, probe, table)).buffered(CALLS_AT_ONCE);
    while let Some(result) = results.try_next().await? {
        match result {
            Ok(counts) => probed.counts.extend(counts),
            Err(failure) => probed.failures.push(failure),
        }
    }
    Ok(probed)
}

async fn count(
    client: &Client<'_, impl Transport>,
    probe: &Probe<'_>,
    listed: &Value,
) -> Result<Result<Vec<Matches>, (String, String)>, Error> {
    let table = [probe.catalog, probe.schema, text(listed, "name")].map(str::to_owned);
    let is_text = |column: &&Value| {
        let kind = text(column, "type_text").to_lowercase();
        ["string", "varchar", "char"].iter().any(|start| kind.starts_with(start))
    };
    let all = items(listed, "columns");
    let columns: Vec<String> = all.iter().filter(is_text).map(|column| text(column, "name").to_owned()).collect();
    if columns.is_empty() {
        return Ok(if all.is_empty() {
            Err((table.join("."), "its columns are hidden".to_owned()))
        } else {
            Ok(Vec::new())
        });
    }
    let statement =
        Statement::CountMatches { table: table.clone(), columns: columns.clone(), pattern: probe.pattern.to_owned() };
    let mut numbers: Vec<u64> = Vec::new();
    let mut keep = |part: Entry| {
        numbers.extend(part.rows.iter().flatten().flatten().filter_map(|cell| cell.parse::<u64>().ok()));
        Ok(())
    };
    let ending = client.run(probe.warehouse, &statement, &mut keep).await?;
    Ok(match numbers.split_first() {
        Some((&rows, counts)) if counts.len() == columns.len() => {
            let matches = |(column, &matches)| Matches { table: table.clone(), column, matches, rows };
            Ok(columns.into_iter().zip(counts).map(matches).collect())
        }
        _ => Err((table.join("."), ending.problem().to_owned())),
    })
}

impl Probed {
    /// The matches as tags on their columns, to follow [`Probed::heading`] in a collection.
    pub fn entry(&self) -> Entry {
        let row = |found: &Matches| {
            let value = format!("{} of {} rows, as seen by {}", found.matches, found.rows, self.heading.collected_by);
            found.table.iter().chain([&found.column, &self.tag, &value]).cloned().map(Some).collect()
        };
        Entry {
            columns: ["catalog_name", "schema_name", "table_name", "column_name", "tag_name", "tag_value"]
                .map(Into::into)
                .into(),
            rows: self.counts.iter().filter(|found| found.matches > 0).map(row).collect(),
            problem: self.failures.iter().map(|(table, why)| format!("{table}: {why}")).collect::<Vec<_>>().join("; "),
            ..Entry::default()
        }
    }
}
