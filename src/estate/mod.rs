//! What is loaded, and the worker that holds it.
//!
//! WebAssembly memory never shrinks, so each load gets a new worker. The old one serves until the new one succeeds.

mod earlier;
mod inputs;
mod requests;

use std::sync::Arc;

use grantmap_session::{Loaded, Rejected, wire};
use leptos::{prelude::*, task::spawn_local};

pub use self::{earlier::Earlier, inputs::Inputs};
use crate::{
    address::Address,
    ask::parse,
    browser::{
        self,
        files::Given,
        worker::{Failure, Worker},
    },
    notices::Notices,
    policy::PolicyFile,
    router::Router,
};

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub read_bytes: f64,
    pub total_bytes: f64,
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

    /// The spare worker, as long as nothing is loaded or loading.
    pub fn idle_worker(self) -> Option<Worker> {
        self.workers.with_value(|it| it.spare.clone().filter(|_| it.serving.is_none() && it.loading.is_none()))
    }

    pub fn load(self, mut inputs: Inputs) {
        // Pseudonyms stay on: other files must not put real names on a projector.
        inputs.load.pseudonym_key.clone_from(&self.workers.read_value().inputs.load.pseudonym_key);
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
            self.notices.done(&format!("Loaded {}.", crate::ui::words::counted(loaded.sources, "source")));
        } else if untrack(|| self.router.address().page.is_empty()) {
            self.router.replace(Address::to("matrix"));
        }
    }

    async fn replace_worker(self, mut inputs: Inputs) -> Result<Result<Arc<Loaded>, Rejected>, Failure> {
        browser::mark("load");
        self.cancel();
        let spare = self.workers.write_value().spare.take().filter(|spare| spare.ended().is_none());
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
        // If the worker ended during the rehearsal, the cause went to that request.
        let reply = reply.map_err(|failure| worker.ended().unwrap_or(failure))?;
        let outcome = parse::<Result<Loaded, Rejected>>(&reply.as_string().unwrap_or_default())?.map(Arc::new);
        if let Ok(loaded) = &outcome {
            if inputs.load.demo && !loaded.is_demo {
                (inputs.load.demo, inputs.earlier) = (false, None);
            }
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
}
