//! `window.grantmap`, through which the benchmark and the browser tests question the worker.

use js_sys::{JSON, Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::estate::Estate;

#[wasm_bindgen]
extern "C" {
    /// `js_sys` takes a Rust string, so the reply would be copied in and out again.
    #[wasm_bindgen(js_namespace = JSON, catch)]
    fn parse(text: &JsValue) -> Result<JsValue, JsValue>;
}

pub fn install(estate: Estate) {
    let ask = Closure::<dyn Fn(String, JsValue) -> Promise>::new(move |name: String, request: JsValue| {
        future_to_promise(async move {
            let reply = estate.ask(&name, &String::from(JSON::stringify(&request)?)).await;
            parse(&reply.map_err(|failure| js_sys::Error::new(&failure.to_string()))?)
        })
    });
    let memory = Closure::<dyn Fn() -> f64>::new(move || estate.memory_bytes());
    let hooks = Object::new();
    _ = Reflect::set(&hooks, &"ask".into(), &ask.into_js_value());
    _ = Reflect::set(&hooks, &"memory".into(), &memory.into_js_value());
    _ = Reflect::set(&window(), &"grantmap".into(), &hooks);
}
