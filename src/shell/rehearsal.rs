//! A browser compiles each function when it is first called, and optimises it once it has run for a while. That would
//! make the first drop and the first clicks the slowest by far. So while nothing is loaded, the page and its spare
//! worker go through both on the demo, out of sight, and throw the result away.

use std::time::Duration;

use futures_channel::oneshot;
use grantmap_engine::{Action, MatrixLayout, MatrixQuery, Progress, Verdict};
use grantmap_session::{Access, Explain, Load, Loaded, MatrixWindow, Rejected, Request, Span, Subject, Window, wire};
use leptos::{prelude::*, task::spawn_local};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{messages, search, top_bar};
use crate::{ask::parse, browser, estate::Estate, pages::matrix, present::presenting};

const SCREENFUL: Span = Span { first: 0, count: 50 };
const DRAWN_ROWS: usize = 10;

pub fn start_when_idle(estate: Estate) {
    let Some(owner) = Owner::current().map(|app| app.child()) else { return };
    browser::after_paint(move || {
        estate.warm_up();
        spawn_local(async move {
            if rehearse(estate, owner).await.is_some() {
                browser::mark("rehearsed");
            }
        });
    });
}

/// It ends early as soon as there is real work.
async fn rehearse(estate: Estate, owner: Owner) -> Option<()> {
    // A request that waited for the worker to start could not be called off.
    estate.idle_worker()?.started().await;
    let demo = Load { demo: true, ..Load::default() };
    let loaded = call::<Result<Loaded, Rejected>>(estate, wire::LOAD, &demo).await?.ok()?;
    let layout = MatrixLayout { depth: Some(2), ..MatrixLayout::default() };
    let query = MatrixQuery { layout, ..MatrixQuery::default() };
    let Progress::Done(mut window) = ask(estate, MatrixWindow { query, rows: SCREENFUL, columns: SCREENFUL }).await?
    else {
        return None;
    };
    let people: Vec<_> = window.viewport.rows.iter().map(|row| row.principal.name.clone()).collect();
    let objects: Vec<_> = window.viewport.columns.iter().map(|column| column.object.key.clone()).collect();
    window.viewport.rows.truncate(DRAWN_ROWS);
    draw_unseen(owner, &loaded, window).await?;

    let (principal, object) = (people.first()?.clone(), objects.last()?.clone());
    ask(estate, Explain { principal, object, action: Action::Read }).await?;
    for subject in people.into_iter().map(Subject::Principal).chain(objects.into_iter().map(Subject::Object)) {
        let (action, verdict) = (Some(Action::Read), Some(Verdict::Allowed));
        ask(estate, Access { subject, action, route: None, verdict, text: String::new(), span: SCREENFUL }).await?;
    }
    Some(())
}

async fn ask<R: Request>(estate: Estate, request: R) -> Option<R::Reply> {
    call(estate, R::NAME, &request).await
}

async fn call<Reply: DeserializeOwned>(estate: Estate, name: &str, request: &impl Serialize) -> Option<Reply> {
    let reply = estate.idle_worker()?.call(name, &serde_json::to_string(request).ok()?, &[]).await;
    estate.idle_worker()?;
    parse(&reply.ok()?.as_string()?).ok()
}

async fn draw_unseen(owner: Owner, loaded: &Loaded, window: Window) -> Option<()> {
    let stage: HtmlElement = document().create_element("div").ok()?.unchecked_into();
    let drawn = owner.with(|| {
        let top = (search::search_box(), top_bar::status(loaded), presenting().button());
        let view = view! { <header class="top">{top}</header>{matrix::still(window)}{messages::progress()} };
        leptos::mount::mount_to(stage.clone(), || view.into_any())
    });
    let (effects_have_run, wait) = oneshot::channel();
    set_timeout(move || _ = effects_have_run.send(()), Duration::ZERO);
    wait.await.ok()?;
    // Laying it out loads the fonts. It is gone again before anything is painted.
    document().body()?.append_child(&stage).ok()?;
    stage.offset_height();
    stage.remove();
    drop(drawn);
    owner.cleanup();
    Some(())
}
