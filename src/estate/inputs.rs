//! Which files the next load is of.

use grantmap_import::Options;
use grantmap_session::{Export, Load};
use leptos::{prelude::*, task::spawn_local};

use super::Estate;
use crate::{address::Address, browser::files::Given, policy::is_policy, reviews::is_review};

/// All that a load needs. Every change to it loads everything again, which keeps the result free of order.
#[derive(Clone, Default)]
pub struct Inputs {
    pub files: Vec<Given>,
    pub load: Load,
    /// The earlier snapshot's files, if there is one. No files means the demo's previous quarter.
    pub earlier: Option<Vec<Given>>,
}

impl Estate {
    pub fn open_demo(self) {
        self.load(Inputs { load: Load { demo: true, ..Load::default() }, ..Inputs::default() });
    }

    /// Adds to what is loaded or loading, or replaces the demo. A file replaces an earlier one of the same path.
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
                Ok(now) => self.load_more(Inputs { earlier: Some(vec![now.into()]), ..Inputs::default() }, files),
                Err(failure) => self.notices.problem("The later snapshot was not loaded", failure),
            }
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
}
