//! One location: the ways in, and the tables on it.

use grantmap_engine::{Location, ObjectRef, OpenWay, Verdict};
use grantmap_session::{AboutLocation, TablesAt};
use leptos::prelude::*;

use crate::{
    ask::ask,
    router::router,
    ui::{self, List, names, verdicts, words},
};

pub fn page() -> AnyView {
    let (address, tab) = (router().param("name"), router().param("tab"));
    let location = ask(move || Some(AboutLocation { address: address.get() }));
    let known_as = move || location.get().map(|found| found.summary.names.iter().map(names::object).collect_view());
    let content = move |tab: String| if tab.is_empty() { location.show(ways) } else { tables(address) };
    view! {
        <header class="heading">
            <div>
                <nav class="crumbs" aria-label="Above"><a href="#/storage">"Storage"</a></nav>
                <h1>{address}</h1>
            </div>
            <div class="toolbar">{known_as}</div>
        </header>
        {ui::tabs(vec![("", "Ways in"), ("tables", "Tables")])}
        {ui::afresh(tab, content)}
    }
    .into_any()
}

fn ways(location: &Location) -> AnyView {
    let all = &location.ways.rows;
    if all.is_empty() {
        return ui::empty("Nothing that was loaded opens a way into this location. Coverage says what was not loaded.");
    }
    let kind = |alike: &[OpenWay]| {
        let content = view! {
            <ul class="ways">{alike.iter().map(way).collect_view()}</ul>
            <p class="safer"><strong>"Safer: "</strong>{alike[0].kind.safer()}</p>
        };
        ui::card(alike[0].kind.title(), alike[0].kind.rule(), content.into_any())
    };
    let rest = (location.ways.total > all.len() as u64).then(|| {
        ui::caution(format!(
            "These are {} ways. The export has them all.",
            words::shown_of(all.len(), location.ways.total as usize)
        ))
    });
    (all.chunk_by(|a, b| a.kind == b.kind).map(kind).collect_view(), rest).into_any()
}

fn way(way: &OpenWay) -> AnyView {
    let action = if way.writes { "read and write" } else { "read" };
    let allowed = (way.allowed > 0)
        .then(|| verdicts::labelled(Some(Verdict::Allowed), format!("{} can {action}", words::number(way.allowed))));
    let unknown = (way.unknown > 0)
        .then(|| verdicts::labelled(Some(Verdict::Unknown), format!("{} unknown", words::number(way.unknown))));
    let unnamed = way.allowed + way.unknown - way.examples.len() as u64;
    view! {
        <li>
            <div>
                <p>{names::phrase(&way.text)}</p>
                {way.missing.clone().map(ui::caution)}
                <p class="muted">
                    {names::joined(way.examples.iter().map(|(principal, _)| principal), ", ")}
                    {(unnamed > 0).then(|| format!(" and {} more", words::number(unnamed)))}
                </p>
            </div>
            <div class="counts">{allowed}{unknown}</div>
        </li>
    }
    .into_any()
}

fn tables(address: Memo<String>) -> AnyView {
    let list = List {
        label: "Tables",
        noun: ["table", "tables"],
        columns: &[("Table", "2fr"), ("Files", "3fr")],
        when_empty: "No table that was loaded is stored here.",
    };
    list.view(
        move |span| TablesAt { address: address.get(), span },
        |(table, files): &(ObjectRef, String)| vec![names::object(table), ui::code(files)],
    )
}
