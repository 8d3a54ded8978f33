//! Questions to the worker, as signals.

use std::{cell::Cell, rc::Rc, sync::Arc};

use grantmap_session::Request;
use leptos::{prelude::*, task::spawn_local};

use crate::{browser::worker::Failure, estate::estate, ui};

/// The reply to the latest request that has one. It stays while the next is awaited, so that nothing flickers.
pub struct Answer<T> {
    reply: RwSignal<Option<Result<Arc<T>, Failure>>>,
    pub is_busy: RwSignal<bool>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: Send + Sync + 'static> Answer<T> {
    pub fn get(self) -> Option<Arc<T>> {
        self.reply.get()?.ok()
    }

    pub fn failure(self) -> Option<Failure> {
        self.reply.get()?.err()
    }

    /// Draws the reply, or why there is none.
    pub fn show(self, draw: impl Fn(&T) -> AnyView + Send + Sync + 'static) -> AnyView {
        ui::live(move || match self.reply.get() {
            None => {
                view! { <p class="empty" aria-busy=move || self.is_busy.get().to_string()>"Loading…"</p> }.into_any()
            }
            Some(Ok(reply)) => draw(&reply),
            Some(Err(failure)) => ui::problem(failure.to_string()),
        })
    }
}

/// Asks whenever the request or the estate changes. `None` asks nothing and clears the answer.
pub fn ask<R: Request>(request: impl Fn() -> Option<R> + Send + Sync + 'static) -> Answer<R::Reply> {
    answer(request, Overtaken::Dropped)
}

/// For a view that scrolls: where replies come slower than the wheel turns, it would stand still if they were dropped.
pub fn ask_while_moving<R: Request>(request: impl Fn() -> Option<R> + Send + Sync + 'static) -> Answer<R::Reply> {
    answer(request, Overtaken::Shown)
}

/// What becomes of a reply whose request has changed meanwhile.
#[derive(Clone, Copy, PartialEq)]
enum Overtaken {
    Dropped,
    Shown,
}

fn answer<R: Request>(
    request: impl Fn() -> Option<R> + Send + Sync + 'static,
    overtaken: Overtaken,
) -> Answer<R::Reply> {
    let reply = RwSignal::new(None);
    let json = Box::new(move || serde_json::to_string(&request()?).ok());
    let receive = Rc::new(move |json: Option<Result<String, Failure>>| {
        let parsed = json.map(|json| parse::<R::Reply>(&json?).map(Arc::new));
        let is_final = !matches!(&parsed, Some(Ok(reply)) if !R::is_final(reply));
        reply.try_set(parsed);
        is_final
    });
    Answer { reply, is_busy: converse(R::NAME, json, receive, overtaken) }
}

pub fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, Failure> {
    let mismatch =
        |error| Failure::Refused(format!("The page and its engine do not match ({error}). Reload the page."));
    serde_json::from_str(json).map_err(mismatch)
}

type Receive = Rc<dyn Fn(Option<Result<String, Failure>>) -> bool>;

/// Keeps one request under way at most: fast typing or scrolling builds no queue.
fn converse(
    name: &'static str,
    json: Box<dyn Fn() -> Option<String> + Send + Sync>,
    receive: Receive,
    overtaken: Overtaken,
) -> RwSignal<bool> {
    let estate = estate();
    let wanted = Memo::new(move |_| Some((estate.generation(), json()?)));
    let is_busy = RwSignal::new(true);
    let is_asking = Rc::new(Cell::new(false));
    Effect::new(move || {
        wanted.with(|_| ());
        is_busy.set(true);
        if is_asking.replace(true) {
            return;
        }
        let (is_asking, receive) = (is_asking.clone(), receive.clone());
        spawn_local(async move {
            while let Some(asked) = wanted.try_get_untracked() {
                let reply = match &asked {
                    Some((_, json)) => {
                        Some(estate.ask(name, json).await.map(|json| json.as_string().unwrap_or_default()))
                    }
                    None => None,
                };
                let Some(now) = wanted.try_get_untracked() else { break };
                let is_same_estate = now.as_ref().map(|it| it.0) == asked.as_ref().map(|it| it.0);
                if now == asked {
                    // After a cancelled request comes a new estate, which asks again.
                    if reply == Some(Err(Failure::Cancelled)) || receive(reply) {
                        break;
                    }
                } else if overtaken == Overtaken::Shown && is_same_estate && matches!(reply, Some(Ok(_))) {
                    receive(reply);
                }
            }
            is_asking.set(false);
            is_busy.try_set(false);
        });
    });
    is_busy
}
