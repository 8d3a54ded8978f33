//! Dropped folders on a page opened from disk, where Chromium refuses to list them by the usual means.

use js_sys::{AsyncIterator, IteratorNext, Promise};
use leptos::prelude::location;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::DataTransferItem;

use super::files::Given;

// web-sys counts this interface as unstable.
#[wasm_bindgen]
extern "C" {
    type Item;
    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &Item) -> Result<Promise, JsValue>;

    type Handle;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;
    #[wasm_bindgen(method)]
    fn values(this: &Handle) -> AsyncIterator;
    #[wasm_bindgen(method, js_name = getFile)]
    fn file(this: &Handle) -> Promise;
}

/// `None` where the usual means work. Call it within the drop event.
pub fn of(item: &DataTransferItem) -> Option<Promise> {
    location().protocol().ok().filter(|protocol| protocol == "file:")?;
    item.unchecked_ref::<Item>().handle().ok()
}

pub async fn files_in(folder: Promise) -> Result<Vec<Given>, JsValue> {
    let folder = JsFuture::from(folder).await?;
    if folder.is_null() {
        return Err("the browser withholds it; drop the files that are in it".into());
    }
    let (mut files, mut waiting) = (Vec::new(), vec![(String::new(), folder.unchecked_into::<Handle>())]);
    while let Some((above, handle)) = waiting.pop() {
        let path = above + &handle.name();
        if handle.kind() == "file" {
            files.push(Given { path, file: JsFuture::from(handle.file()).await?.unchecked_into() });
            continue;
        }
        let children = handle.values();
        loop {
            let child: IteratorNext = JsFuture::from(children.next()?).await?.unchecked_into();
            if child.done() {
                break;
            }
            waiting.push((format!("{path}/"), child.value().unchecked_into()));
        }
    }
    Ok(files)
}
