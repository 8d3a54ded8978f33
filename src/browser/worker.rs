//! The page's end of one worker. `grantmap_session::wire` describes the messages.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use futures_channel::oneshot;
use grantmap_session::wire;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Event, MessageEvent};

use super::{files::Given, site};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Refused(String),
    #[error(
        "Grantmap's engine could not be fetched or started. Check the connection to this site, then try again. If the site was updated, reload the page."
    )]
    NotStarted,
    /// Running out of memory stops a WebAssembly program without a message.
    #[error(
        "Grantmap's engine stopped, most likely because it ran out of memory. Load fewer files, or use the `grantmap` command."
    )]
    Stopped,
    #[error("Grantmap's engine stopped on a fault of its own: {0}")]
    Panicked(String),
    #[error("It was cancelled.")]
    Cancelled,
}

#[derive(Default)]
struct State {
    last_id: u32,
    waiting: BTreeMap<u32, oneshot::Sender<Result<JsValue, Failure>>>,
    is_listening: bool,
    /// Messages that were sent before the worker listened.
    held: Vec<JsValue>,
    ended: Option<Failure>,
    memory_bytes: f64,
    on_progress: Option<Box<dyn Fn(f64)>>,
}

struct Inner {
    worker: web_sys::Worker,
    state: RefCell<State>,
    listener: Closure<dyn Fn(Event)>,
}

#[derive(Clone)]
pub struct Worker(Rc<Inner>);

impl PartialEq for Worker {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

fn field(message: &JsValue, key: &str) -> JsValue {
    Reflect::get(message, &key.into()).unwrap_or_default()
}

impl Worker {
    pub fn start() -> Result<Self, Failure> {
        let worker = site::start_worker().map_err(|_| Failure::NotStarted)?;
        let inner = Rc::<Inner>::new_cyclic(|inner| {
            let inner = inner.clone();
            let listener = Closure::new(move |event: Event| {
                if let Some(inner) = inner.upgrade() {
                    inner.receive(&event);
                }
            });
            Inner { worker, state: RefCell::default(), listener }
        });
        inner.worker.set_onmessage(Some(inner.listener.as_ref().unchecked_ref()));
        inner.worker.set_onerror(Some(inner.listener.as_ref().unchecked_ref()));
        Ok(Self(inner))
    }

    /// Why it no longer runs.
    pub fn ended(&self) -> Option<Failure> {
        self.0.state.borrow().ended.clone()
    }

    /// Waits until it has started, or failed to. Even a refusal shows that.
    pub async fn started(&self) {
        _ = self.call("", "", &[]).await;
    }

    pub fn memory_bytes(&self) -> f64 {
        self.0.state.borrow().memory_bytes
    }

    pub fn stop(&self) {
        self.0.end(Failure::Cancelled);
    }

    pub fn on_progress(&self, report: impl Fn(f64) + 'static) {
        self.0.state.borrow_mut().on_progress = Some(Box::new(report));
    }

    /// The reply: JSON text, or a Blob for an export.
    pub async fn call(&self, name: &str, json: &str, files: &[Given]) -> Result<JsValue, Failure> {
        let (sender, reply) = oneshot::channel();
        self.0.send(name, json, files, sender);
        reply.await.unwrap_or(Err(Failure::Cancelled))
    }
}

impl Inner {
    fn send(&self, name: &str, json: &str, files: &[Given], sender: oneshot::Sender<Result<JsValue, Failure>>) {
        let mut state = self.state.borrow_mut();
        if let Some(failure) = &state.ended {
            _ = sender.send(Err(failure.clone()));
            return;
        }
        state.last_id += 1;
        let id = state.last_id;
        state.waiting.insert(id, sender);
        let files: Array = files.iter().map(|given| Array::of2(&given.path.as_str().into(), &given.file)).collect();
        let message = Object::new();
        let fields: [(_, JsValue); 4] =
            [(wire::ID, id.into()), (wire::NAME, name.into()), (wire::JSON, json.into()), (wire::FILES, files.into())];
        for (key, value) in fields {
            _ = Reflect::set(&message, &key.into(), &value);
        }
        state.held.push(message.into());
        drop(state);
        self.flush();
    }

    fn flush(&self) {
        let mut state = self.state.borrow_mut();
        let held = if state.is_listening { std::mem::take(&mut state.held) } else { Vec::new() };
        drop(state);
        if held.iter().any(|message| self.worker.post_message(message).is_err()) {
            self.end(Failure::Stopped);
        }
    }

    fn receive(&self, event: &Event) {
        let Some(message) = event.dyn_ref::<MessageEvent>().map(MessageEvent::data) else {
            event.prevent_default();
            let had_started = self.state.borrow().is_listening;
            return self.end(if had_started { Failure::Stopped } else { Failure::NotStarted });
        };
        if let Some(id) = field(&message, wire::ID).as_f64() {
            self.state.borrow_mut().memory_bytes = field(&message, wire::MEMORY).as_f64().unwrap_or_default();
            let refusal = field(&message, wire::ERROR).as_string().map(Failure::Refused);
            if let Some(sender) = self.state.borrow_mut().waiting.remove(&(id as u32)) {
                _ = sender.send(refusal.map_or_else(|| Ok(field(&message, wire::REPLY)), Err));
            }
        } else if let Some(bytes) = field(&message, wire::PROGRESS).as_f64() {
            if let Some(report) = &self.state.borrow().on_progress {
                report(bytes);
            }
        } else if let Some(cause) = field(&message, wire::PANIC).as_string() {
            self.end(Failure::Panicked(cause));
        } else if field(&message, wire::LISTENING).is_truthy() {
            self.state.borrow_mut().is_listening = true;
            self.flush();
        }
    }

    fn end(&self, failure: Failure) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
        let mut state = self.state.borrow_mut();
        // Requests are answered in order, so the oldest is the one that it was working on.
        let mut waiting = std::mem::take(&mut state.waiting).into_values();
        if let Some(oldest) = waiting.next() {
            _ = oldest.send(Err(failure.clone()));
        }
        state.ended.get_or_insert(failure);
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.end(Failure::Cancelled);
    }
}
