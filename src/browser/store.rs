//! One IndexedDB store in a database of its own.

use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode, TransactionResult};
use leptos::prelude::location;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a page that is opened from disk stores nothing, since any other local file could read it")]
    FromDisk,
    #[error("the browser refused to store it, perhaps for lack of space")]
    Aborted,
    #[error("the browser refused to store it ({0})")]
    Database(#[from] idb::Error),
}

/// Every page opened from disk shares one store, which any other local file could read.
pub fn is_possible() -> bool {
    location().protocol().is_ok_and(|protocol| protocol.starts_with("http")) && !super::embedded::is_present()
}

#[derive(Clone, Copy)]
pub struct Store {
    pub database: &'static str,
    pub name: &'static str,
}

impl Store {
    async fn open(self) -> Result<Database, StoreError> {
        if !is_possible() {
            return Err(StoreError::FromDisk);
        }
        let mut request = Factory::new()?.open(self.database, Some(1))?;
        request.on_upgrade_needed(move |event| {
            // A failure here shows as a missing store in the first transaction.
            _ = event.database().and_then(|database| database.create_object_store(self.name, ObjectStoreParams::new()));
        });
        Ok(request.await?)
    }

    pub async fn read(self) -> Result<ObjectStore, StoreError> {
        Ok(self.open().await?.transaction(&[self.name], TransactionMode::ReadOnly)?.object_store(self.name)?)
    }

    /// All of the change is stored, or none of it.
    pub async fn write(self, change: impl FnOnce(&ObjectStore) -> Result<(), idb::Error>) -> Result<(), StoreError> {
        let transaction = self.open().await?.transaction(&[self.name], TransactionMode::ReadWrite)?;
        change(&transaction.object_store(self.name)?)?;
        match transaction.await? {
            TransactionResult::Committed => Ok(()),
            TransactionResult::Aborted => Err(StoreError::Aborted),
        }
    }
}
