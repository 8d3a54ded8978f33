//! Evidence packs in the page: being one, and checking one.

use std::sync::Arc;

use grantmap_pack::{Verification, file};
use grantmap_session::{Load, wire};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    address::Address,
    ask::parse,
    browser::{embedded, files::Given, worker::Worker},
    estate::{Estate, Inputs},
    reviews::Reviews,
    router::router,
};

pub const ZIP_ENDING: &str = ".evidence.zip";

/// The pack that was last given to be checked.
#[derive(Clone, Copy)]
pub struct Checking {
    pub files: RwSignal<Vec<Given>, LocalStorage>,
    /// The manifest's hash, as typed.
    pub kept_hash: RwSignal<String>,
    /// `None` while it is being checked.
    pub outcome: RwSignal<Option<Result<Arc<Verification>, String>>>,
}

/// Browsers number a second download as `q3.evidence (1).zip`.
pub fn is_pack(files: &[Given]) -> bool {
    let is_zip = |name: String| name.ends_with(".zip") && name.contains(".evidence");
    let has = |name| files.iter().any(|given| given.file.name() == name);
    (has(file::MANIFEST) && has(file::ABOUT)) || matches!(files, [only] if is_zip(only.file.name()))
}

impl Checking {
    pub fn install(estate: Estate) {
        let checking = Self { files: estate.pack_files, kept_hash: RwSignal::default(), outcome: RwSignal::default() };
        provide_context(checking);
        let (router, running) = (router(), StoredValue::new_local(None::<Worker>));
        Effect::new(move || {
            let (files, kept) =
                (checking.files.get(), serde_json::to_string(&checking.kept_hash.get()).unwrap_or_default());
            if files.is_empty() {
                return;
            }
            if untrack(|| router.address()).page != "evidence" {
                router.go(Address::to("evidence"));
            }
            checking.outcome.set(None);
            // A worker of its own gives its memory back, and leaves the loaded estate alone.
            let worker = Worker::start();
            if let Some(overtaken) = std::mem::replace(&mut *running.write_value(), worker.clone().ok()) {
                overtaken.stop();
            }
            spawn_local(async move {
                let check = async {
                    parse::<Verification>(
                        &worker.clone()?.call(wire::VERIFY, &kept, &files).await?.as_string().unwrap_or_default(),
                    )
                };
                let outcome = check.await.map(Arc::new).map_err(|failure| failure.to_string());
                if *running.read_value() == worker.ok() {
                    running.set_value(None);
                    checking.outcome.set(Some(outcome));
                }
            });
        });
    }
}

/// Loads the facts that are inside this page, if it is a pack's `review.html`.
pub fn open_embedded(estate: Estate, reviews: Reviews) {
    if !estate.is_read_only() {
        return;
    }
    let mut files = embedded::files();
    let mut take = |name: &str| files.extract_if(.., |given| given.path == name).collect::<Vec<_>>();
    let [policy, decisions, earlier] = [file::POLICY, file::DECISIONS, file::EARLIER].map(&mut take);
    estate.use_policy(policy);
    if !decisions.is_empty() {
        reviews.import(decisions);
    }
    Effect::new(move || {
        let order = estate.loaded().and_then(|loaded| loaded.pack.as_ref()?.date_order);
        order.into_iter().for_each(|order| reviews.date_order.set(Some(order)));
    });
    let earlier = Some(earlier).filter(|files| !files.is_empty());
    estate.load(Inputs { files, load: Load { pack: true, ..Load::default() }, earlier });
}
