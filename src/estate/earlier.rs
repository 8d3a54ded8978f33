//! The earlier snapshot, which the serving worker holds beside the estate.

use grantmap_session::{LoadEarlier, wire};
use leptos::{prelude::*, task::spawn_local};

use super::Estate;
use crate::{
    address::Address,
    browser::{self, files::Given, worker::Failure},
};

#[derive(Clone, Copy, Default)]
pub struct Earlier {
    pub is_loading: RwSignal<bool>,
    /// Counts the loads that have ended.
    pub attempt: RwSignal<u32>,
}

impl Estate {
    /// Loads an earlier snapshot to compare with. No files means the demo's previous quarter.
    pub fn compare_with(self, files: Vec<Given>) {
        self.notices.clear();
        if !files.is_empty() {
            self.router.replace(Address::to("changes"));
        }
        self.load_earlier(files);
    }

    pub(super) fn load_earlier(self, files: Vec<Given>) {
        let Some(worker) = self.workers.read_value().serving.clone() else { return };
        let json = serde_json::to_string(&LoadEarlier { demo: files.is_empty() }).unwrap_or_default();
        self.earlier.is_loading.set(true);
        spawn_local(async move {
            match worker.call(wire::LOAD_EARLIER, &json, &files).await {
                Ok(_) => {
                    self.workers.write_value().inputs.earlier = Some(files);
                    browser::mark("compared");
                }
                Err(Failure::Cancelled) => (),
                Err(failure) => self.notices.problem("The earlier snapshot was not loaded", failure),
            }
            self.earlier.attempt.update(|attempt| *attempt += 1);
            self.earlier.is_loading.set(false);
        });
    }
}
