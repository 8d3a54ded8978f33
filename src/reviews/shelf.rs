//! Reviews in the browser's storage.
//!
//! Each record is a review file, keyed `<review id>/<part>`. The part `heading` has no entries; every step adds a part
//! with its own. No record is ever changed, so two tabs cannot overwrite each other.

use std::collections::{BTreeMap, BTreeSet};

use grantmap_review::Review;
use wasm_bindgen::JsValue;

use crate::browser::{
    clock,
    store::{Store, StoreError},
};

const RECORDS: Store = Store { database: "grantmap-reviews", name: "records" };
const HEADING: &str = "/heading";

pub type Records = Vec<(String, String)>;

/// What this tab has read or made, whether or not the browser would store it.
#[derive(Default)]
pub struct Shelf {
    records: BTreeMap<String, String>,
    unsaved: BTreeSet<String>,
}

fn is_of(key: &str, id: &str) -> bool {
    key.rsplit_once('/').is_some_and(|(review, _)| review == id)
}

impl Shelf {
    pub fn add(&mut self, review: &Review) {
        let (id, heading) = (&review.started.id, review.with(Vec::new()).write());
        let part = (!review.entries.is_empty()).then(|| (format!("{id}/{}", clock::random_id()), review.write()));
        for (key, text) in part.into_iter().chain([(format!("{id}{HEADING}"), heading)]) {
            self.unsaved.insert(key.clone());
            self.records.insert(key, text);
        }
    }

    /// Takes in what was read, and gives this review's files among it.
    pub fn absorb(&mut self, read: Records, id: &str) -> Vec<String> {
        let files = read.iter().filter(|(key, _)| is_of(key, id)).map(|(_, text)| text.clone()).collect();
        self.records.extend(read);
        files
    }

    pub fn files(&self, id: &str) -> Vec<String> {
        self.records.iter().filter(|(key, _)| is_of(key, id)).map(|(_, text)| text.clone()).collect()
    }

    /// Newest first.
    pub fn headings(&self) -> Vec<Review> {
        let texts = self.records.iter().filter(|(key, _)| key.ends_with(HEADING));
        let mut all: Vec<_> = texts.filter_map(|(_, text)| Review::read(text).ok()).collect();
        all.sort_by(|a, b| b.started.at.cmp(&a.started.at));
        all
    }

    pub fn unsaved(&self) -> Records {
        self.unsaved.iter().filter_map(|key| Some((key.clone(), self.records.get(key)?.clone()))).collect()
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub fn mark_saved(&mut self, saved: &Records) {
        saved.iter().for_each(|(key, _)| _ = self.unsaved.remove(key));
    }

    pub fn drop_review(&mut self, id: &str) {
        self.records.retain(|key, _| !is_of(key, id));
        self.unsaved.retain(|key| !is_of(key, id));
    }

    /// Of these stored keys, the headings and the parts of one review that are not here yet.
    pub fn lacking(&self, keys: Vec<String>, id: &str) -> Vec<String> {
        keys.into_iter()
            .filter(|key| (key.ends_with(HEADING) || is_of(key, id)) && !self.records.contains_key(key))
            .collect()
    }
}

pub async fn keys() -> Result<Vec<String>, StoreError> {
    Ok(RECORDS.read().await?.get_all_keys(None, None)?.await?.iter().filter_map(JsValue::as_string).collect())
}

pub async fn read(keys: Vec<String>) -> Result<Records, StoreError> {
    let store = RECORDS.read().await?;
    let requests = keys.iter().map(|key| Ok(store.get(JsValue::from(key))?.into_future()));
    let texts = futures_util::future::try_join_all(requests.collect::<Result<Vec<_>, idb::Error>>()?).await?;
    Ok(keys.into_iter().zip(texts).filter_map(|(key, text)| Some((key, text?.as_string()?))).collect())
}

pub async fn write(records: &Records) -> Result<(), StoreError> {
    RECORDS
        .write(|store| records.iter().try_for_each(|(key, text)| store.put(&text.into(), Some(&key.into())).map(drop)))
        .await
}

pub async fn forget(id: &str) -> Result<(), StoreError> {
    let keys = keys().await?;
    RECORDS
        .write(|store| {
            keys.iter().filter(|key| is_of(key, id)).try_for_each(|key| store.delete(JsValue::from(key)).map(drop))
        })
        .await
}
