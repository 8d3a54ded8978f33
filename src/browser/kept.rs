//! The one snapshot that the user may choose to keep in this browser.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use super::store::{Store, StoreError};

const SNAPSHOTS: Store = Store { database: "grantmap-kept", name: "snapshots" };
const KEY: &str = "last";

pub async fn find() -> Option<File> {
    SNAPSHOTS.read().await.ok()?.get(JsValue::from(KEY)).ok()?.await.ok()??.dyn_into().ok()
}

/// Keeps this snapshot in place of the last, or forgets the last.
pub async fn store(snapshot: Option<&File>) -> Result<(), StoreError> {
    let change = |store: &idb::ObjectStore| match snapshot {
        Some(file) => store.put(file, Some(&KEY.into())).map(drop),
        None => store.clear().map(drop),
    };
    SNAPSHOTS.write(change).await
}
