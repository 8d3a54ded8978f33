/* global wasm_bindgen */

// The first message is the program. A rejected promise in a worker never reaches the page, but a reported error does.
self.onmessage = ({ data }) => wasm_bindgen({ module_or_path: data }).catch(reportError);
self.onmessageerror = () => reportError(new Error("the program did not arrive"));
