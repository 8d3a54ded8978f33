/* global wasm_bindgen */
importScripts("./worker.js");

// A rejected promise in a worker never reaches the page, but a reported error does.
wasm_bindgen({ module_or_path: "./worker_bg.wasm" }).catch(reportError);
