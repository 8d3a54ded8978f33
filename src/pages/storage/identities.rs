//! The table of what no API tells: which identity a secret scope holds, and what an identity reaches.
//!
//! It is kept as one more input file, so it is imported, saved and listed like any other.

use std::collections::BTreeMap;

use grantmap_engine::IdentityGap;
use grantmap_session::IdentityGaps;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen_futures::JsFuture;

use crate::{
    browser::{self, files},
    estate::{Estate, estate},
    ui::{self, Icon},
};

const FILE: &str = "storage-identities.json";
const FIELDS: [(&str, &str, &str); 4] = [
    ("scope", "Secret scope", ""),
    ("identity", "Identity", "application id, role, or none"),
    ("location", "Location", "abfss://container@account.dfs.core.windows.net/path"),
    ("access", "Access", "read or write"),
];

type Row = BTreeMap<String, String>;

pub fn editor() -> AnyView {
    let estate = estate();
    let rows: RwSignal<Vec<Row>> = RwSignal::default();
    // Typing changes `rows` without redrawing them, which would take the cursor away.
    let shape = RwSignal::new(0_u32);
    let reshape = move |change: &dyn Fn(&mut Vec<Row>)| {
        rows.try_update(change);
        shape.try_update(|count| *count += 1);
    };
    spawn_local(async move {
        let known = starting_rows(estate).await;
        reshape(&|rows| rows.clone_from(&known));
    });
    let row = move |(at, row): (usize, Row)| {
        let cell = |&(key, label, hint): &(&'static str, &'static str, &'static str)| {
            let on_input =
                move |event| rows.update(|rows| drop(rows[at].insert(key.to_owned(), event_target_value(&event))));
            let label = format!("{label}, row {}", at + 1);
            view! { <td><input class="field" aria-label=label placeholder=hint spellcheck="false" prop:value=row.get(key).cloned() on:input=on_input /></td> }
        };
        let remove = ui::icon_button(Icon::CLOSE, format!("Remove row {}", at + 1), move || {
            reshape(&|rows| drop(rows.remove(at)))
        });
        view! { <tr>{FIELDS.iter().map(cell).collect_view()}<td>{remove}</td></tr> }
    };
    let body = move || shape.with(|_| rows.get_untracked().into_iter().enumerate().map(row).collect_view());
    let content = view! {
        <p class="muted">
            "Say which cloud identity each secret scope holds, and what each identity may reach. Write none for a scope that holds no storage credential. Never enter a secret."
        </p>
        <table class="identities">
            <thead><tr>{FIELDS.map(|(_, label, _)| view! { <th>{label}</th> })}<th><span class="unseen">"Remove"</span></th></tr></thead>
            <tbody>{body}</tbody>
        </table>
        <div class="toolbar identities">
            {ui::button(Icon::UNFOLD, "Add a row", move || reshape(&|rows| rows.push(Row::new())))}
            {ui::button(Icon::UPLOAD, "Apply", move || with_file(estate, &rows.read_untracked(), |file| apply(estate, file)))}
            {ui::button(Icon::DOWNLOAD, "Download", move || with_file(estate, &rows.read_untracked(), |file| files::download(&file)))}
        </div>
    };
    ui::card("Storage identities", "", content.into_any())
}

/// What was entered before, then a row for each thing that is still open.
async fn starting_rows(estate: Estate) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    if let Some(given) = untrack(|| estate.inputs().files).into_iter().find(|given| given.path == FILE) {
        let text = JsFuture::from(given.file.text()).await.ok().and_then(|text| text.as_string());
        rows = text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    }
    for gap in estate.ask_once(&IdentityGaps {}).await.unwrap_or_default() {
        let (key, name) = match gap {
            IdentityGap::Scope(name) => ("scope", name),
            IdentityGap::Identity(name) => ("identity", name),
        };
        if !rows.iter().any(|row| row.get(key) == Some(&name)) {
            rows.push([(key.to_owned(), name)].into());
        }
    }
    if rows.is_empty() { vec![Row::new()] } else { rows }
}

fn with_file(estate: Estate, rows: &[Row], then: impl FnOnce(web_sys::File) -> Result<(), wasm_bindgen::JsValue>) {
    let cells = |row: &Row| FIELDS.map(|(key, ..)| (key, row.get(key).map_or("", |text| text.trim()).to_owned()));
    // A name alone says nothing yet.
    let said =
        rows.iter().map(cells).filter(|cells| cells[..3].iter().filter(|(_, text)| !text.is_empty()).count() > 1);
    let json = serde_json::to_string_pretty(&said.map(BTreeMap::from).collect::<Vec<_>>()).unwrap_or_default();
    if let Err(error) = files::named(FILE, &json.into()).and_then(then) {
        estate.notices.problem("The table could not be written", browser::describe(&error));
    }
}

fn apply(estate: Estate, file: web_sys::File) -> Result<(), wasm_bindgen::JsValue> {
    let mut inputs = untrack(|| estate.inputs());
    inputs.files.retain(|given| given.path != FILE);
    inputs.files.push(file.into());
    estate.load(inputs);
    Ok(())
}
