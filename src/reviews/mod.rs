//! The reviews in this browser, and keeping the worker, the storage and other tabs in step with the open one.

mod shelf;

use grantmap_import::DateOrder;
use grantmap_review::{FileError, Review, Stamp};
use grantmap_session::{OpenReview, Staffing};
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::BroadcastChannel;

use self::shelf::Shelf;
use crate::{
    browser::{self, clock, files::Given, store::StoreError, worker::Failure},
    estate::Estate,
    ui::words,
};

const CHANNEL: &str = "grantmap-reviews";
const REVIEWER_KEY: &str = "grantmap-reviewer";
const MOST_BYTES: f64 = 250e6;

#[derive(Clone, PartialEq, Eq)]
pub enum Saving {
    Done,
    UnderWay,
    Refused(String),
}

/// The review that a worker was last given, which worker that was, and what came of it.
#[derive(Clone)]
struct Handover {
    id: String,
    generation: u32,
    outcome: Result<(), Failure>,
}

#[derive(Clone, Copy)]
pub struct Reviews {
    estate: Estate,
    shelf: RwSignal<Shelf>,
    channel: StoredValue<Option<BroadcastChannel>, LocalStorage>,
    /// The id of the open review.
    pub open: RwSignal<Option<String>>,
    handed_over: RwSignal<Option<Handover>>,
    /// Counts the changes to the open review.
    pub revision: RwSignal<u32>,
    pub saving: RwSignal<Saving>,
    pub reviewer: RwSignal<String>,
    pub date_order: RwSignal<Option<DateOrder>>,
}

pub fn reviews() -> Reviews {
    expect_context()
}

/// Browsers number a second download as `q3.review (1).json`.
pub fn is_review(given: &Given) -> bool {
    let name = given.file.name().to_lowercase();
    name.ends_with(".json") && (name.contains(".review") || name.starts_with("review"))
}

impl Reviews {
    pub fn install(estate: Estate) -> Self {
        let name = browser::storage().and_then(|storage| storage.get_item(REVIEWER_KEY).ok()?);
        let reviews = Self {
            estate,
            shelf: RwSignal::default(),
            channel: StoredValue::new_local(
                browser::store::is_possible().then(|| BroadcastChannel::new(CHANNEL).ok()).flatten(),
            ),
            open: RwSignal::default(),
            handed_over: RwSignal::default(),
            revision: RwSignal::default(),
            saving: RwSignal::new(Saving::Done),
            reviewer: RwSignal::new(name.unwrap_or_default()),
            date_order: RwSignal::default(),
        };
        provide_context(reviews);
        Effect::new(move || {
            let (id, generation) = (reviews.open.get(), estate.generation());
            estate.earlier.attempt.track();
            reviews.date_order.track();
            if estate.loaded().is_some() && (id.is_some() || reviews.handed_over.read_untracked().is_some()) {
                spawn_local(reviews.give_to_worker(id.unwrap_or_default(), generation));
            }
        });
        Effect::new(move || {
            let files = estate.review_files.get();
            if !files.is_empty() {
                reviews.import(files);
            }
        });
        // An evidence pack takes in the open review, so it must not stay open over an unrelated estate.
        Effect::new(move |was_demo: Option<Option<bool>>| {
            let is_demo = estate.loaded().map(|loaded| loaded.is_demo);
            let is_follow_up = estate.earlier.is_loading.get_untracked();
            if was_demo.flatten().is_some_and(|was_demo| Some(was_demo) != is_demo) && !is_follow_up {
                reviews.open.set(None);
            }
            is_demo
        });
        let on_news = Closure::<dyn Fn()>::new(move || reviews.refresh()).into_js_value();
        reviews
            .channel
            .with_value(|channel| channel.iter().for_each(|it| it.set_onmessage(Some(on_news.unchecked_ref()))));
        window_event_listener(ev::beforeunload, move |event| {
            if reviews.shelf.read_untracked().has_unsaved() && !estate.is_read_only() {
                event.prevent_default();
            }
        });
        reviews
    }

    pub fn staffing(self) -> Staffing {
        Staffing { date_order: self.date_order.get(), today: self.estate.today() }
    }

    pub fn stamp(self) -> Stamp {
        let by = self.reviewer.get_untracked().trim().to_owned();
        _ = browser::storage().map(|storage| storage.set_item(REVIEWER_KEY, &by));
        Stamp { id: clock::random_id(), by, at: clock::now() }
    }

    pub fn headings(self) -> Vec<Review> {
        self.shelf.read().headings()
    }

    /// That of the open review.
    pub fn heading(self) -> Option<Review> {
        self.headings().into_iter().find(|review| self.open.read().as_ref() == Some(&review.started.id))
    }

    /// Once the serving worker has been given the open review: whether it took it.
    pub fn readiness(self) -> Option<Result<(), Failure>> {
        let Handover { id, generation, outcome } = self.handed_over.get()?;
        (Some(id) == self.open.get() && generation == self.estate.generation()).then_some(outcome)
    }

    /// Reads the stored headings, and gives the files of this review that are new to this tab.
    async fn fetch(self, id: &str) -> Result<Vec<String>, StoreError> {
        let keys = match shelf::keys().await {
            Err(StoreError::FromDisk) => return Ok(Vec::new()),
            keys => keys?,
        };
        let lacking = self.shelf.read_untracked().lacking(keys, id);
        let read = shelf::read(lacking).await?;
        Ok(self.shelf.write().absorb(read, id))
    }

    async fn give_to_worker(self, id: String, generation: u32) {
        if let Err(error) = self.fetch(&id).await {
            self.saving.set(Saving::Refused(error.to_string()));
        }
        let files = self.shelf.read_untracked().files(&id);
        let outcome = match files.is_empty() && !id.is_empty() {
            true => Err(Failure::Refused("This review is not in this browser. Open its file.".to_owned())),
            false => self.estate.ask_once(&OpenReview { files, staffing: untrack(|| self.staffing()) }).await,
        };
        if outcome != Err(Failure::Cancelled) {
            self.handed_over.set(Some(Handover { id, generation, outcome }));
            self.revision.update(|revision| *revision += 1);
        }
    }

    /// Takes in what other tabs have stored.
    pub fn refresh(self) {
        spawn_local(async move {
            let id = self.open.get_untracked().unwrap_or_default();
            let files = self.fetch(&id).await.unwrap_or_default();
            if !files.is_empty() && self.open.get_untracked() == Some(id) && untrack(|| self.estate.loaded()).is_some()
            {
                match self.estate.ask_once(&OpenReview { files, staffing: untrack(|| self.staffing()) }).await {
                    Ok(()) => self.revision.update(|revision| *revision += 1),
                    Err(failure) => self.estate.notices.problem("Another tab's decisions were not taken in", failure),
                }
            }
        });
    }

    /// Stores a review file that the worker has made, and so has already.
    pub fn keep(self, file: &str) -> Option<String> {
        let review = Review::read(file).ok()?;
        self.shelf.write().add(&review);
        self.revision.update(|revision| *revision += 1);
        self.save();
        Some(review.started.id)
    }

    /// Stores all that is not stored yet, whatever was refused before.
    pub fn save(self) {
        if self.estate.is_read_only() {
            return;
        }
        let was_refused = matches!(self.saving.get_untracked(), Saving::Refused(_));
        if !was_refused {
            self.saving.set(Saving::UnderWay);
        }
        spawn_local(async move {
            let records = self.shelf.read_untracked().unsaved();
            match shelf::write(&records).await {
                Ok(()) => {
                    self.shelf.write().mark_saved(&records);
                    self.saving.set(if self.shelf.read_untracked().has_unsaved() {
                        Saving::UnderWay
                    } else {
                        Saving::Done
                    });
                    self.channel
                        .with_value(|channel| channel.iter().for_each(|it| _ = it.post_message(&JsValue::NULL)));
                }
                Err(error) => self.saving.set(Saving::Refused(error.to_string())),
            }
        });
    }

    pub fn forget(self, id: String) {
        spawn_local(async move {
            match shelf::forget(&id).await {
                Ok(()) | Err(StoreError::FromDisk) => self.shelf.write().drop_review(&id),
                Err(error) => self.estate.notices.problem("The review is still stored", error),
            }
        });
    }

    /// Merges review files with what is stored of their review, and opens it. One bad file leaves all as it was.
    pub fn import(self, files: Vec<Given>) {
        spawn_local(async move {
            let mut texts = Vec::new();
            for Given { file, .. } in files {
                match browser::files::text(&file, MOST_BYTES).await {
                    Ok(text) => texts.push((file.name(), text)),
                    Err(cause) => {
                        return self.estate.notices.problem(&format!("{} was not opened", file.name()), cause);
                    }
                }
            }
            self.import_texts(texts).await;
        });
    }

    /// Each is a file's name and text.
    pub async fn import_texts(self, files: Vec<(String, String)>) {
        let (mut merged, mut known): (Option<Review>, usize) = (None, 0);
        for (name, text) in files {
            let refuse = |error: FileError| {
                self.estate
                    .notices
                    .problem(&format!("{name} was not opened"), format!("{}.", words::capital(&error.to_string())))
            };
            let copy = match Review::read(&text) {
                Ok(copy) => copy,
                Err(error) => return refuse(error),
            };
            if merged.is_none() {
                _ = self.fetch(&copy.started.id).await;
                let stored: Vec<_> = self
                    .shelf
                    .read_untracked()
                    .files(&copy.started.id)
                    .iter()
                    .flat_map(|text| Review::read(text))
                    .collect();
                match merged.insert(copy.with(Vec::new())).merge(stored) {
                    Ok(count) => known = count,
                    Err(error) => return refuse(error),
                }
            }
            if let Some(Err(error)) = merged.as_mut().map(|merged| merged.merge([copy])) {
                return refuse(error);
            }
        }
        let Some(mut review) = merged else { return };
        review.entries.drain(..known);
        self.shelf.write().add(&review);
        self.save();
        self.open.set(Some(review.started.id));
        if !self.estate.is_read_only() {
            let added = words::counted_as(review.entries.len(), ["new entry", "new entries"]);
            self.estate.notices.done(&format!("The review is open, with {added}."));
        }
    }
}
