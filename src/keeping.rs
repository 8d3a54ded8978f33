//! Keeping a snapshot in this browser, which happens only when the user asks.

use grantmap_session::{Export, file_stem};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use crate::{
    browser::kept,
    estate::{Estate, estate},
    ui::{self, Icon, words},
};

/// The kept snapshot, once it has been looked for.
#[derive(Clone, Copy)]
pub struct Keeping {
    file: RwSignal<Option<File>, LocalStorage>,
    is_looking: RwSignal<bool>,
    estate: Estate,
}

/// `sales.grantmap.json.gz`
pub fn snapshot_file_name(estate: Estate) -> String {
    let name = untrack(|| estate.loaded()).map_or_default(|loaded| loaded.name.clone());
    format!("{}.grantmap.json.gz", file_stem(&name, "snapshot"))
}

impl Keeping {
    pub fn find() -> Self {
        let keeping = Self { file: RwSignal::new_local(None), is_looking: RwSignal::new(true), estate: estate() };
        spawn_local(async move {
            keeping.file.try_set(kept::find().await);
            keeping.is_looking.try_set(false);
        });
        keeping
    }

    pub fn keep(self) {
        if untrack(|| self.estate.has_pseudonyms()) {
            let cause = "It would replace the real names for good. Turn pseudonyms off first.";
            return self.estate.notices.problem("The snapshot was not kept", cause);
        }
        spawn_local(async move {
            match self.estate.export(&Export::Snapshot, &snapshot_file_name(self.estate)).await {
                Ok(file) => self.store(Some(file), "Kept in this browser.", "The snapshot was not kept").await,
                Err(failure) => self.estate.notices.problem("The snapshot was not kept", failure),
            }
        });
    }

    async fn store(self, file: Option<File>, done: &str, failed: &str) {
        match kept::store(file.as_ref()).await {
            Ok(()) => {
                self.file.try_set(file);
                self.estate.notices.done(done);
            }
            Err(error) => self.estate.notices.problem(failed, error),
        }
    }

    /// What is kept, if anything, with a button to forget it and, if `can_open`, one to open it.
    pub fn offer(self, can_open: bool) -> AnyView {
        let kept = ui::live(move || {
            let Some(file) = self.file.get() else { return ().into_any() };
            let kept_at = String::from(js_sys::Date::new(&file.last_modified().into()).to_iso_string());
            let (name, facts) =
                (file.name(), format!("{}, {}", words::bytes(file.size() as u64), words::moment(&kept_at)));
            let open = move || self.estate.add(vec![file.clone().into()]);
            let forget = move || spawn_local(self.store(None, "Forgotten.", "The snapshot is still kept"));
            view! {
                <div class="callout kept">
                    <div>"Kept in this browser: "<strong>{name}</strong><span class="source">{facts}</span></div>
                    {can_open.then(|| ui::button(Icon::FILE, "Open again", open))}
                    {ui::button(Icon::CLOSE, "Forget", forget)}
                </div>
            }
            .into_any()
        });
        view! { <div class="keeping" aria-busy=move || self.is_looking.get().to_string()>{kept}</div> }.into_any()
    }
}
