//! The one snapshot that the user may choose to keep in this browser.

use idb::{Database, DatabaseEvent, Factory, ObjectStoreParams, TransactionMode, TransactionResult};
use leptos::prelude::location;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

const DATABASE: &str = "grantmap-kept";
const STORE: &str = "snapshots";
const KEY: &str = "last";

#[derive(Debug, thiserror::Error)]
pub enum KeepError {
    #[error("the browser refused to store it, perhaps for lack of space")]
    Aborted,
    #[error(transparent)]
    Database(#[from] idb::Error),
}

/// Every page opened from disk shares one store, which any other local file could read.
pub fn is_possible() -> bool {
    location().protocol().is_ok_and(|protocol| protocol.starts_with("http"))
}

async fn open() -> Result<Database, idb::Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(1))?;
    request.on_upgrade_needed(|event| {
        // A failure here shows as a missing store in the first transaction.
        _ = event.database().and_then(|database| database.create_object_store(STORE, ObjectStoreParams::new()));
    });
    request.await
}

pub async fn find() -> Option<File> {
    if !is_possible() {
        return None;
    }
    let transaction = open().await.ok()?.transaction(&[STORE], TransactionMode::ReadOnly).ok()?;
    transaction.object_store(STORE).ok()?.get(JsValue::from(KEY)).ok()?.await.ok()??.dyn_into().ok()
}

/// Keeps this snapshot in place of the last, or forgets the last.
pub async fn store(snapshot: Option<&File>) -> Result<(), KeepError> {
    let transaction = open().await?.transaction(&[STORE], TransactionMode::ReadWrite)?;
    let store = transaction.object_store(STORE)?;
    match snapshot {
        Some(file) => drop(store.put(file, Some(&KEY.into()))?),
        None => drop(store.clear()?),
    }
    match transaction.await? {
        TransactionResult::Committed => Ok(()),
        TransactionResult::Aborted => Err(KeepError::Aborted),
    }
}
