//! The policy file in use. It outlives a load, since one policy serves every snapshot of a company.

use grantmap_session::{Checking, PolicyChoice};
use leptos::{prelude::*, task::spawn_local};

use crate::{
    browser::files::{self, Given},
    estate::Estate,
};

/// It travels with every request for findings.
const MOST_BYTES: f64 = 2e6;

/// Its name and text.
pub type PolicyFile = RwSignal<Option<(String, String)>>;

/// A `.toml` file given by itself, or one in a folder that is named as a policy.
pub fn is_policy(given: &Given) -> bool {
    let path = given.path.to_lowercase();
    path.ends_with(".toml") && path.rsplit_once('/').is_none_or(|(_, name)| name.contains("policy"))
}

impl Estate {
    pub fn use_policy(self, mut files: Vec<Given>) {
        let refuse = move |cause: &str| self.notices.problem("The policy was not changed", cause);
        let Some(Given { file, .. }) = files.pop() else { return };
        if !files.is_empty() {
            return refuse("There is more than one policy file. Choose one on the Findings page.");
        }
        spawn_local(async move {
            match files::text(&file, MOST_BYTES).await {
                Ok(text) => {
                    self.policy.set(Some((file.name(), text)));
                    if !self.is_read_only() {
                        self.notices.done(&format!("Findings now follow {}.", file.name()));
                    }
                }
                Err(cause) => refuse(&cause),
            }
        });
    }

    /// The policy and the day that findings are judged by. The demo brings its own policy.
    pub fn checking(self) -> Checking {
        let policy = match self.policy.get() {
            Some((_, text)) => PolicyChoice::Text(text),
            None if self.loaded().is_some_and(|loaded| loaded.is_demo) => PolicyChoice::Demo,
            None => PolicyChoice::None,
        };
        Checking { policy, today: self.today() }
    }
}
