//! Reads live workspaces through the proxy or, where there is none, says how to start one.

mod form;

use leptos::prelude::*;

use crate::{
    browser::site,
    connection::{Connection, Link},
    ui::{self, Icon},
};

const NOTEBOOK: &str = "grantmap_export.py";

pub fn page() -> AnyView {
    let connection: Connection = expect_context();
    if matches!(connection.link.get_untracked(), Link::NoProxy) {
        connection.look();
    }
    let body = move || match connection.link.get() {
        Link::NoProxy => start_the_proxy(),
        Link::Looking => view! { <p class="empty" aria-busy="true">"Signing in…"</p> }.into_any(),
        Link::Failed(cause) => view! {
            {ui::problem(ui::words::capital(&cause))}
            <div class="toolbar">{ui::button(Icon::PLUG, "Try again", move || connection.look())}</div>
            {start_the_proxy()}
        }
        .into_any(),
        Link::Ready(surveys) => form::form(connection, surveys),
    };
    view! {
        <div class="connect">
            {ui::heading("Connect", "Read a live workspace's metadata. Nothing in it is changed, and no table's rows are read.", ().into_any())}
            {body}
            {notebook()}
        </div>
    }
    .into_any()
}

fn start_the_proxy() -> AnyView {
    let steps = view! {
        <p class="muted">"A browser cannot call Databricks itself. The grantmap program does it from your machine, and keeps your credentials out of this page."</p>
        <ol class="steps">
            <li>"Sign in, unless you have a profile already:"<code>"databricks auth login --profile prod"</code></li>
            <li>"Start the proxy:"<code>"grantmap serve --profile prod"</code></li>
            <li>"Open the address that it prints."</li>
        </ol>
        <p class="muted">"To try it without a workspace, run "<code>"grantmap serve --demo"</code>"."</p>
    };
    ui::card("Start the proxy", "", steps.into_any())
}

fn notebook() -> AnyView {
    let offer = view! {
        <div class="offer">
            <p class="muted">"If you cannot install anything, import this notebook into Databricks, run it, and drop the zip that it writes on this page. It also lists mounts, which only a cluster can see."</p>
            <a class="button" href=site::address(NOTEBOOK) download=NOTEBOOK>{Icon::DOWNLOAD.view()}"Download the notebook"</a>
        </div>
    };
    ui::card("Export with a notebook", "", offer.into_any())
}
