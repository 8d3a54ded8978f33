//! What is loaded, and the worker that holds it.
//!
//! WebAssembly memory never shrinks, so each load gets a new worker. The old one serves until the new one succeeds.

use std::sync::Arc;

use grantmap_import::Options;
use grantmap_session::{Export, Load, LoadEarlier, Loaded, Rejected, Request, wire};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::File;

use crate::{
    address::Address,
    ask::parse,
    browser::{
        self,
        files::{self, Given},
        worker::{Failure, Worker},
    },
    notices::Notices,
    policy::{PolicyFile, is_policy},
    reviews::is_review,
    router::Router,
};

/// All that a load needs. Every change to it loads everything again, which keeps the result free of order.
#[derive(Clone, Default)]
pub struct Inputs {
    pub files: Vec<Given>,
    pub load: Load,
    /// The earlier snapshot's files, if there is one. No files means the demo's previous quarter.
    pub earlier: Option<Vec<Given>>,
}

impl Inputs {
    /// Pseudonyms stay on: other files must not put real names on a projector.
    fn emptied(self) -> Self {
        Self { load: Load { pseudonym_key: self.load.pseudonym_key, ..Load::default() }, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub read_bytes: f64,
    pub total_bytes: f64,
}

/// The loading of an earlier snapshot, which the serving worker holds beside the estate.
#[derive(Clone, Copy, Default)]
pub struct Earlier {
    pub is_loading: RwSignal<bool>,
    /// Counts the loads that have ended.
    pub attempt: RwSignal<u32>,
}

#[derive(Default)]
struct Workers {
    serving: Option<Worker>,
    loading: Option<Worker>,
    /// The inputs of the latest load, whatever came of it.
    attempted: Inputs,
    /// Started ahead, so that a drop need not wait for it.
    spare: Option<Worker>,
    inputs: Inputs,
    /// Requests that have stopped a worker, which are not sent to its successor.
    fatal: Vec<(String, String, Failure)>,
}

#[derive(Clone, Copy)]
pub struct Estate {
    workers: StoredValue<Workers, LocalStorage>,
    loaded: RwSignal<Option<Arc<Loaded>>>,
    generation: RwSignal<u32>,
    pub progress: RwSignal<Option<Progress>>,
    /// Why the latest load failed, until the user has dealt with it.
    pub rejected: RwSignal<Option<Arc<Rejected>>>,
    pub notices: Notices,
    pub policy: PolicyFile,
    /// The review files that were last given.
    pub review_files: RwSignal<Vec<Given>, LocalStorage>,
    /// The evidence pack that was last given to be checked.
    pub pack_files: RwSignal<Vec<Given>, LocalStorage>,
    pub earlier: Earlier,
    router: Router,
}

pub fn estate() -> Estate {
    expect_context()
}

impl Estate {
    pub fn install(router: Router) -> Self {
        let estate = Self {
            workers: StoredValue::new_local(Workers::default()),
            loaded: RwSignal::default(),
            generation: RwSignal::default(),
            progress: RwSignal::default(),
            rejected: RwSignal::default(),
            notices: Notices::default(),
            policy: PolicyFile::default(),
            review_files: RwSignal::new_local(Vec::new()),
            pack_files: RwSignal::new_local(Vec::new()),
            earlier: Earlier::default(),
            router,
        };
        provide_context(estate);
        estate
    }

    pub fn loaded(self) -> Option<Arc<Loaded>> {
        self.loaded.get()
    }

    pub fn has_pseudonyms(self) -> bool {
        self.loaded().is_some_and(|loaded| loaded.has_pseudonyms)
    }

    /// The page is an evidence pack's, and shows only the facts inside it.
    pub fn is_read_only(self) -> bool {
        browser::embedded::is_present()
    }

    /// `YYYY-MM-DD`. In a pack it is the day that the pack was made, so that its findings stay as they were.
    pub fn today(self) -> String {
        let made = self.loaded().and_then(|loaded| Some(loaded.pack.as_ref()?.day().to_owned()));
        made.unwrap_or_else(browser::clock::today)
    }

    /// Counts the loads that have succeeded.
    pub fn generation(self) -> u32 {
        self.generation.get()
    }

    pub fn inputs(self) -> Inputs {
        self.generation.track();
        self.workers.read_value().inputs.clone()
    }

    pub fn memory_bytes(self) -> f64 {
        self.workers.read_value().serving.as_ref().map_or(0.0, Worker::memory_bytes)
    }

    pub fn warm_up(self) {
        let mut workers = self.workers.write_value();
        if workers.spare.is_none() {
            workers.spare = Worker::start().ok();
        }
    }

    pub fn open_demo(self) {
        self.load(Inputs { load: Load { demo: true, ..Load::default() }, ..Inputs::default() });
    }

    /// Adds to what is loaded or loading, unless that is the demo. A file replaces an earlier one of the same path.
    pub fn add(self, files: Vec<Given>) {
        if crate::packs::is_pack(&files) {
            return self.pack_files.set(files);
        }
        let (policies, files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_policy);
        let (reviews, files): (Vec<_>, Vec<_>) = files.into_iter().partition(is_review);
        self.use_policy(policies);
        if !reviews.is_empty() {
            self.review_files.set(reviews);
            if untrack(|| self.router.address()).page != "review" {
                self.router.go(Address::to("review"));
            }
        }
        let inputs = self.latest_inputs();
        self.load_more(if inputs.load.demo { inputs.emptied() } else { inputs }, files);
    }

    /// Adds to the demo too.
    pub fn add_beside(self, files: Vec<Given>) {
        self.load_more(self.latest_inputs(), files);
    }

    fn latest_inputs(self) -> Inputs {
        self.workers.with_value(|w| if w.loading.is_some() { &w.attempted } else { &w.inputs }.clone())
    }

    fn load_more(self, mut inputs: Inputs, files: Vec<Given>) {
        if files.is_empty() {
            return;
        }
        let paths: std::collections::BTreeSet<_> = files.iter().map(|given| &given.path).collect();
        inputs.files.retain(|given| !paths.contains(&given.path));
        inputs.load.options.ignore.retain(|path| !paths.contains(path));
        inputs.files.extend(files);
        self.load(inputs);
    }

    /// Loads a later snapshot, with what is loaded now as the earlier one.
    pub fn move_on_to(self, files: Vec<Given>) {
        spawn_local(async move {
            match self.export(&Export::Snapshot, "the reviewed snapshot").await {
                Ok(now) => {
                    self.load_more(Inputs { earlier: Some(vec![now.into()]), ..self.latest_inputs().emptied() }, files)
                }
                Err(failure) => self.notices.problem("The later snapshot was not loaded", failure),
            }
        });
    }

    /// Loads an earlier snapshot to compare with. No files means the demo's previous quarter.
    pub fn compare_with(self, files: Vec<Given>) {
        self.notices.clear();
        if !files.is_empty() {
            self.router.replace(Address::to("changes"));
        }
        self.load_earlier(files);
    }

    fn load_earlier(self, files: Vec<Given>) {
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

    pub fn attempted(self) -> Inputs {
        self.workers.read_value().attempted.clone()
    }

    /// Tries the rejected files again, with other options.
    pub fn retry(self, change: impl FnOnce(&mut Options)) {
        let mut inputs = self.attempted();
        change(&mut inputs.load.options);
        self.load(inputs);
    }

    pub fn load(self, inputs: Inputs) {
        self.rejected.set(None);
        self.notices.clear();
        spawn_local(async move {
            let was_empty = self.loaded.get_untracked().is_none();
            match self.replace_worker(inputs).await {
                Ok(Err(rejected)) => self.rejected.set(Some(Arc::new(rejected))),
                Ok(Ok(loaded)) => {
                    self.workers.write_value().fatal.clear();
                    self.land(&loaded, was_empty);
                }
                Err(Failure::Cancelled) => (),
                Err(failure) if was_empty => self.notices.problem("Nothing was loaded", failure),
                Err(failure) => {
                    self.notices.problem("Nothing was changed: what was loaded before is still here", failure)
                }
            }
        });
    }

    /// Loads files that have loaded before, with no word of it unless it fails.
    pub async fn reload(self, inputs: Inputs) {
        match self.replace_worker(inputs).await {
            Ok(outcome) => self.rejected.set(outcome.err().map(Arc::new)),
            Err(Failure::Cancelled) => (),
            Err(failure) => self.notices.problem("The files could not be loaded again", failure),
        }
    }

    fn land(self, loaded: &Loaded, was_empty: bool) {
        if loaded.questions > 0 {
            self.router.go(Address::to("import"));
        } else if !was_empty {
            self.notices
                .done(&format!("Loaded {}.", crate::ui::words::counted(loaded.sources as u64, ["source", "sources"])));
        } else if untrack(|| self.router.address().page.is_empty()) {
            self.router.replace(Address::to("matrix"));
        }
    }

    async fn replace_worker(self, inputs: Inputs) -> Result<Result<Arc<Loaded>, Rejected>, Failure> {
        browser::mark("load");
        self.cancel();
        let spare = self.workers.write_value().spare.take().filter(|spare| !spare.has_ended());
        let worker = spare.map_or_else(Worker::start, Ok)?;
        let total_bytes = inputs.files.iter().map(|given| given.file.size()).sum();
        let report = move |read_bytes| self.progress.set(Some(Progress { read_bytes, total_bytes }));
        report(0.0);
        worker.on_progress(report);
        self.workers
            .update_value(|workers| (workers.loading, workers.attempted) = (Some(worker.clone()), inputs.clone()));

        let json = serde_json::to_string(&inputs.load).unwrap_or_default();
        let reply = worker.call(wire::LOAD, &json, &inputs.files).await;
        if self.workers.write_value().loading.take_if(|loading| *loading == worker).is_none() {
            return Err(Failure::Cancelled);
        }
        self.progress.set(None);
        // Files that it reads later, to hash or compare them, are no load.
        worker.on_progress(|_| ());
        let outcome = parse::<Result<Loaded, Rejected>>(&reply?.as_string().unwrap_or_default())?.map(Arc::new);
        if let Ok(loaded) = &outcome {
            self.serve(Some(worker), inputs, Some(loaded.clone()));
            browser::mark("loaded");
        }
        Ok(outcome)
    }

    fn serve(self, worker: Option<Worker>, mut inputs: Inputs, loaded: Option<Arc<Loaded>>) {
        // It is remembered again only if it loads again, so that it cannot stop one worker after another.
        let earlier = inputs.earlier.take();
        self.workers.update_value(|workers| {
            workers.inputs = inputs;
            if let Some(old) = std::mem::replace(&mut workers.serving, worker) {
                old.stop();
            }
        });
        earlier.into_iter().for_each(|files| self.load_earlier(files));
        self.loaded.set(loaded);
        self.generation.update(|generation| *generation += 1);
    }

    pub fn cancel(self) {
        if let Some(worker) = self.workers.write_value().loading.take() {
            worker.stop();
        }
        self.progress.set(None);
    }

    pub fn close(self) {
        self.cancel();
        self.serve(None, Inputs::default(), None);
        self.router.go(Address::default());
        self.warm_up();
    }

    /// Sends one request to the serving worker. If that stops it, another is loaded from the same files.
    pub async fn ask(self, name: &str, json: &str) -> Result<JsValue, Failure> {
        self.ask_with(name, json, &[]).await
    }

    pub async fn ask_with(self, name: &str, json: &str, files: &[Given]) -> Result<JsValue, Failure> {
        let worker = self.workers.with_value(|workers| {
            match workers.fatal.iter().find(|fatal| fatal.0 == name && fatal.1 == json) {
                Some((.., failure)) => Err(failure.clone()),
                None => workers.serving.clone().ok_or(Failure::Cancelled),
            }
        })?;
        let was_running = !worker.has_ended();
        let reply = worker.call(name, json, files).await;
        if let Err(failure @ (Failure::Stopped | Failure::Panicked(_))) = &reply {
            if was_running {
                self.workers.write_value().fatal.push((name.to_owned(), json.to_owned(), failure.clone()));
            }
            if self.workers.read_value().loading.is_none() {
                self.notices.problem("Starting again from the same files", failure);
                self.reload(untrack(|| self.inputs())).await;
            }
        }
        reply
    }

    /// Asks once, as an action does. A view uses [`crate::ask::ask`].
    pub async fn ask_once<R: Request>(self, request: &R) -> Result<R::Reply, Failure> {
        let reply = self.ask(R::NAME, &serde_json::to_string(request).unwrap_or_default()).await?;
        parse(&reply.as_string().unwrap_or_default())
    }

    pub async fn export(self, export: &Export, file_name: &str) -> Result<File, Failure> {
        let blob = self.ask(wire::EXPORT, &serde_json::to_string(export).unwrap_or_default()).await?;
        files::named(file_name, &blob).map_err(|error| Failure::Refused(browser::describe(&error)))
    }

    pub fn download(self, export: Export, file_name: String) {
        self.notices.done(&format!("Writing {file_name}…"));
        spawn_local(async move {
            let file = self.export(&export, &file_name).await.map_err(|failure| failure.to_string());
            match file.and_then(|file| files::download(&file).map_err(|error| browser::describe(&error))) {
                Ok(()) => self.notices.done(&format!("Downloaded {file_name}.")),
                Err(cause) => self.notices.problem(&format!("{file_name} was not written"), cause),
            }
        });
    }
}
