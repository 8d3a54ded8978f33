//! Requests to the serving worker, and what happens if one stops it.

use grantmap_session::{Export, Request, wire};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::File;

use super::Estate;
use crate::{
    ask::parse,
    browser::{
        self,
        files::{self, Given},
        worker::Failure,
    },
};

impl Estate {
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
        let was_running = worker.ended().is_none();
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
