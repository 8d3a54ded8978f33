//! Asks one workspace: within its limits, again after a passing failure, page by page, and never twice across runs.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

use async_lock::Semaphore;
use serde_json::Value;

use crate::{Call, Endpoint, Error, Reply, Request, Store, Transport, Workspace, endpoint::Paging, pace::Pace};

pub(crate) const CALLS_AT_ONCE: usize = 24;
/// A warehouse runs ten statements at a time, and queues the rest.
const STATEMENTS_AT_ONCE: usize = 8;
/// How long to go on waiting for one call while the workspace says that it is busy, as the official SDK does.
const PATIENCE_MILLIS: u64 = 300_000;
/// For a call that fails in another way.
const ATTEMPTS: u64 = 4;

/// How asking ended, if it did not end the run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    /// Some of it came, or the object has gone since it was listed.
    Short(String),
    Refused(String),
}

impl Ending {
    pub fn problem(&self) -> &str {
        match self {
            Self::Whole => "",
            Self::Short(why) | Self::Refused(why) => why,
        }
    }

    pub fn of_failure(reply: &Reply) -> Self {
        let said = ["error_code", "message", "detail"].map(|key| text(&reply.body, key)).join(" ");
        let why = format!("{} {}", reply.status, brief(&said));
        if reply.status == 404 { Self::Short(why) } else { Self::Refused(why) }
    }
}

/// An error's first line: a stack trace often follows.
pub(crate) fn brief(message: &str) -> String {
    message.trim().lines().next().unwrap_or_default().chars().take(300).collect()
}

pub(crate) fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

/// Ids come as strings and as numbers.
pub(crate) fn id(value: &Value, key: &str) -> String {
    value[key].as_number().map_or_else(|| text(value, key).to_owned(), ToString::to_string)
}

pub(crate) fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

pub(crate) type Visit<'a> = dyn FnMut(Value) -> Result<(), Error> + 'a;

pub(crate) struct Client<'a, T> {
    pub transport: &'a T,
    pub workspace: &'a Workspace,
    /// Where replies are kept for a later run, and whose they are: another caller may see other things.
    pub memory: Option<(&'a dyn Store, String)>,
    pub statements: Semaphore,
    /// The workspace has turned result links off.
    pub inline_only: Cell<bool>,
    calls: Semaphore,
    pace: RefCell<Pace>,
}

impl<'a, T: Transport> Client<'a, T> {
    pub fn new(transport: &'a T, workspace: &'a Workspace) -> Self {
        Self {
            transport,
            workspace,
            memory: None,
            statements: Semaphore::new(STATEMENTS_AT_ONCE),
            inline_only: Cell::new(false),
            calls: Semaphore::new(CALLS_AT_ONCE),
            pace: RefCell::default(),
        }
    }

    async fn sleep_until(&self, time: u64) {
        if let wait @ 1.. = time.saturating_sub(self.transport.now()) {
            self.transport.sleep(wait).await;
        }
    }

    pub async fn send(&self, request: Request) -> Result<Reply, Error> {
        let call = Call { workspace: self.workspace.name.clone(), request };
        let (mut failures, mut waited) = (0, 0);
        loop {
            if let Request::Get { endpoint, .. } = call.request {
                let start = self.pace.borrow_mut().book(endpoint, self.transport.now());
                self.sleep_until(start).await;
            }
            let outcome = {
                let _turn = self.calls.acquire().await;
                let paused_until = self.pace.borrow().paused_until;
                self.sleep_until(paused_until).await;
                self.transport.send(&call).await
            };
            match outcome {
                Ok(Reply { status: 429 | 503, retry_after, .. }) => {
                    let wait = retry_after.unwrap_or(1).saturating_mul(1000).max(100);
                    waited = wait.saturating_add(waited);
                    if waited > PATIENCE_MILLIS {
                        return Err(Error::Unreachable(format!("{} stays too busy to answer", self.workspace.host)));
                    }
                    let mut pace = self.pace.borrow_mut();
                    pace.paused_until = pace.paused_until.max(self.transport.now() + wait);
                }
                Ok(Reply { status: 500.., .. }) | Err(Error::Unreachable(_)) if failures + 1 < ATTEMPTS => {
                    self.transport.sleep(250 << (2 * failures)).await;
                    failures += 1;
                }
                _ => return outcome,
            }
        }
    }

    /// Gives the parts that an earlier run got for `key`, if it got them all. Otherwise `fetch` gets them.
    pub async fn remembered(
        &self,
        key: &str,
        visit: &mut Visit<'_>,
        fetch: impl AsyncFnOnce(&mut Visit<'_>) -> Result<Ending, Error>,
    ) -> Result<Ending, Error> {
        let Some((store, caller)) = &self.memory else { return fetch(visit).await };
        let key = format!("{caller} {key}");
        if let Some(count) = store.recall(&key).and_then(|count| count.parse::<u64>().ok()) {
            for at in 0..count {
                let part = store.recall(&format!("{key}#{at}")).and_then(|part| serde_json::from_str(&part).ok());
                visit(part.ok_or_else(|| Error::Store("the journal of the interrupted run is damaged".to_owned()))?)?;
            }
            return Ok(Ending::Whole);
        }
        let mut count = 0_u64;
        let ending = fetch(&mut |part| {
            store.remember(&format!("{key}#{count}"), &part.to_string())?;
            count += 1;
            visit(part)
        })
        .await?;
        if ending == Ending::Whole {
            store.remember(&key, &count.to_string())?;
        }
        Ok(ending)
    }

    pub async fn pages(&self, endpoint: Endpoint, names: &[&str], visit: &mut Visit<'_>) -> Result<Ending, Error> {
        let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        let Ok(path) = endpoint.path(&names, None) else {
            return Ok(Ending::Refused("its name cannot be put in an address".to_owned()));
        };
        self.remembered(&path, visit, async |visit| self.fetch_pages(endpoint, &names, visit).await).await
    }

    async fn fetch_pages(&self, endpoint: Endpoint, names: &[String], visit: &mut Visit<'_>) -> Result<Ending, Error> {
        let (mut page, mut tokens, mut ids) = (None, BTreeSet::new(), BTreeSet::new());
        let mut received = 0;
        loop {
            let reply = self.send(Request::Get { endpoint, names: names.to_vec(), page: page.take() }).await?;
            if reply.status != 200 || !reply.body.is_object() {
                return Ok(Ending::of_failure(&reply));
            }
            let mut ending = Ending::Whole;
            if endpoint.paging() == Paging::Index {
                let (resources, before) = (items(&reply.body, "Resources"), ids.len());
                received += resources.len();
                ids.extend(resources.iter().map(|resource| id(resource, "id")));
                let total = id(&reply.body, "totalResults").parse::<usize>().ok();
                if ids.len() > before && total.is_none_or(|total| received < total) {
                    page = Some((received + 1).to_string());
                } else if let Some(total) = total.filter(|&total| ids.len() < total) {
                    ending = Ending::Short(format!("the list ended after {} of its {total} entries", ids.len()));
                }
            } else if let token @ [_, ..] = text(&reply.body, "next_page_token").as_bytes() {
                if tokens.insert(token.to_vec()) {
                    page = Some(text(&reply.body, "next_page_token").to_owned());
                } else {
                    ending = Ending::Short("the workspace gave the same page again".to_owned());
                }
            }
            visit(reply.body)?;
            if page.is_none() {
                return Ok(ending);
            }
        }
    }

    /// Every page at once, for replies that are small.
    pub async fn all_pages(&self, endpoint: Endpoint, names: &[&str]) -> Result<(Vec<Value>, Ending), Error> {
        let mut pages = Vec::new();
        let mut keep = |page| {
            pages.push(page);
            Ok(())
        };
        let ending = self.pages(endpoint, names, &mut keep).await?;
        Ok((pages, ending))
    }
}
