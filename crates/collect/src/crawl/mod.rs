//! The crawl: what is asked, in what order, and what each reply can be trusted to speak for.

mod bulk;
mod catalogs;
mod hive;
mod identities;
mod record;
mod storage;
mod workspace;

use std::cell::RefCell;

use futures_util::future::{try_join, try_join_all, try_join4};
use grantmap_import::collection::{Heading, VERSION};

use crate::{Error, Part, Plan, Progress, Store, Survey, Transport, client::Client};

/// One workspace's share of a run.
struct Crawl<'a, T> {
    client: Client<'a, T>,
    survey: &'a Survey,
    plan: &'a Plan,
    warehouse: Option<&'a str>,
    store: &'a dyn Store,
    heading: Heading,
    /// The files that have been started.
    files: RefCell<Vec<String>>,
    progress: &'a RefCell<Progress>,
}

pub(crate) fn heading(survey: &Survey, millis: u64) -> Heading {
    Heading {
        version: VERSION,
        workspace: survey.workspace.name.clone(),
        collected_by: survey.caller.clone(),
        rights: survey.rights(),
        collected_at: jiff::Timestamp::from_second((millis / 1000) as i64).unwrap_or_default().to_string(),
        ..Heading::default()
    }
}

/// A run that is older than this is started afresh.
const RESUMABLE_MILLIS: u64 = 24 * 3600 * 1000;

/// Writes a collection to the store. What an interrupted run has left there is not asked again.
pub async fn collect(
    transport: &impl Transport,
    store: &impl Store,
    surveys: &[Survey],
    plan: &Plan,
) -> Result<(), Error> {
    plan.check(surveys)?;
    let now = transport.now();
    let earlier = store.recall("started").and_then(|time| time.parse::<u64>().ok());
    let started = earlier.filter(|&time| now.saturating_sub(time) < RESUMABLE_MILLIS).unwrap_or(now);
    store.remember("started", &started.to_string())?;

    let progress = RefCell::default();
    let mut crawls = Vec::new();
    for survey in surveys {
        let mut client = Client::new(transport, &survey.workspace);
        let caller = format!("{started} {} {} {:?}", survey.workspace.host, survey.caller, survey.rights());
        client.memory = Some((store, format!("{} {caller}", survey.workspace.name)));
        crawls.push(Crawl {
            client,
            survey,
            plan,
            warehouse: survey.warehouse(plan)?.map(|warehouse| warehouse.id.as_str()),
            store,
            heading: Heading { is_one_of_several: surveys.len() > 1, ..heading(survey, started) },
            files: RefCell::default(),
            progress: &progress,
        });
    }
    // What is shared is read through the caller who sees the most of it.
    crawls.sort_by_key(|crawl| (!crawl.survey.is_metastore_admin(), crawl.warehouse.is_none()));
    let Some(first) = crawls.first() else { return Ok(()) };
    let storage = async { if plan.has(Part::Storage) { first.storage().await } else { Ok(()) } };
    let local = try_join_all(crawls.iter().map(|crawl| try_join(crawl.workspace_objects(), crawl.hive())));
    try_join4(identities::collect(&crawls), catalogs::collect(&crawls), storage, local).await.map(drop)
}
