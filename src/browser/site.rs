//! The app's own files, whether it is hosted or is a single file. `start-page.js` finds them.

use wasm_bindgen::prelude::*;
use web_sys::{File, Worker};

use super::files::Given;

#[wasm_bindgen(js_namespace = grantmapSite)]
extern "C" {
    /// Where a link finds one of them.
    pub fn address(name: &str) -> String;

    #[wasm_bindgen(catch, js_name = startWorker)]
    pub(super) fn start_worker() -> Result<Worker, JsValue>;

    pub(super) fn embedded() -> Vec<File>;

    #[wasm_bindgen(catch)]
    async fn file(name: &str) -> Result<JsValue, JsValue>;
}

/// All that [`grantmap_bundle::single_file`] asks for, each with its name as its path.
pub async fn files() -> Result<Vec<Given>, JsValue> {
    let mut files = Vec::new();
    for name in grantmap_bundle::SITE_FILES {
        files.push(file(name).await?.unchecked_into::<File>().into());
    }
    Ok(files)
}
