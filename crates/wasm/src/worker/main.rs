//! The worker: it reads the files, holds the engine, and answers the page. `grantmap_session::wire` has the messages.

mod blobs;

use std::{cell::Cell, io::Write};

use blobs::{BlobReader, BlobWriter};
use grantmap_import::Input;
use grantmap_session::{Refusal, Session, wire};
use js_sys::{Array, Object, Reflect, WebAssembly::Memory};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(fields: &[(&str, JsValue)]) {
    let message = Object::new();
    for (key, value) in fields {
        _ = Reflect::set(&message, &(*key).into(), value);
    }
    _ = scope().post_message(&message);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&[(wire::PANIC, panic.to_string().into())])));
    let mut session = None;
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let message = event.data();
        let field = |key: &str| Reflect::get(&message, &key.into()).unwrap_or_default();
        let text = |key| field(key).as_string().unwrap_or_default();
        let outcome = match respond(&mut session, &text(wire::NAME), &text(wire::JSON), &field(wire::FILES)) {
            Ok(reply) => (wire::REPLY, reply),
            Err(refusal) => (wire::ERROR, refusal.to_string().into()),
        };
        let buffer = wasm_bindgen::memory().unchecked_into::<Memory>().buffer();
        let memory = Reflect::get(&buffer, &"byteLength".into()).unwrap_or_default();
        post(&[(wire::ID, field(wire::ID)), outcome, (wire::MEMORY, memory)]);
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&[(wire::LISTENING, true.into())]);
}

fn respond(session: &mut Option<Session>, name: &str, json: &str, files: &JsValue) -> Result<JsValue, Refusal> {
    let files: Vec<Input> = files.dyn_ref::<Array>().into_iter().flat_map(Array::iter).map(input).collect();
    if name == wire::VERIFY {
        return Ok(Session::verify_json(json, &files)?.into());
    }
    if name == wire::LOAD {
        // The page's rehearsal leaves the demo here.
        *session = None;
        let reply;
        (*session, reply) = Session::load_json(json, files)?;
        return Ok(reply.into());
    }
    let session = session.as_mut().ok_or(Refusal::NothingLoaded)?;
    if name == wire::LOAD_EARLIER {
        session.load_earlier_json(json, files)?;
        return Ok("".into());
    }
    if name == wire::EXPORT || name == wire::PACK {
        let mut out = BlobWriter::buffered();
        match name {
            wire::PACK => out.write_all(&session.pack_json(json, &files)?)?,
            _ => session.export_json(json, &mut out)?,
        }
        return Ok(BlobWriter::finish(out)?.into());
    }
    Ok(session.answer_json(name, json)?.into())
}

fn input(entry: JsValue) -> Input {
    let entry: Array = entry.unchecked_into();
    let (path, blob): (_, Blob) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1).unchecked_into());
    Input::new(path, blob.size() as u64, move || Ok(BlobReader::new(blob.clone(), report_progress)))
}

fn report_progress(bytes: u32) {
    thread_local!(static READ_BYTES: Cell<f64> = const { Cell::new(0.0) });
    READ_BYTES.set(READ_BYTES.get() + f64::from(bytes));
    post(&[(wire::PROGRESS, READ_BYTES.get().into())]);
}
