//! The page when nothing is loaded.

use leptos::prelude::*;

use crate::{
    estate::estate,
    keeping::Keeping,
    router::router,
    ui::{self, Icon},
};

pub fn welcome() -> AnyView {
    let (estate, page) = (estate(), router().page());
    document().set_title("Grantmap");
    let is_awaited = move || !page.read().is_empty() && estate.progress.read().is_none();
    view! {
        <main class="welcome" tabindex="-1">
            <header>
                <h1>"Who can reach which data, and why?"</h1>
                <p class="muted">"Turn Databricks exports into an access matrix that explains every cell."</p>
            </header>
            {Keeping::find().offer(true)}
            <section class="drop">
                {Icon::UPLOAD.view()}
                <h2>"Drop files or folders here"</h2>
                <p class="muted">
                    "Exports of information_schema, SHOW GRANTS results, user and group lists, or a saved snapshot. "
                    "You can also paste a table."
                </p>
                <div class="toolbar">
                    {ui::file_picker(Icon::FILE, "Choose files", "", move |files| estate.add(files))}
                    {ui::folder_picker("Choose a folder", move |files| estate.add(files))}
                    {ui::button(Icon::MATRIX, "Open the demo", move || estate.open_demo())}
                    <a class="button" href="#/connect">{Icon::PLUG.view()}"Connect to a workspace"</a>
                </div>
            </section>
            <p class="muted" hidden=move || !is_awaited()>"The view in this address opens once its files are loaded."</p>
            <p class="promise">{Icon::LOCK.view()}"Your files are read in this browser and are sent nowhere."</p>
            <p class="muted">"Were you sent an evidence pack? "<a class="part" href="#/evidence">"Check it"</a>"."</p>
        </main>
    }
    .into_any()
}
