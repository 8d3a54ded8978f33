//! Counts, the widest access, and coverage.

use grantmap_engine::{Counts, Progress, Widest};
use grantmap_session::{Overview, WidestAccess};
use leptos::prelude::*;

use super::coverage;
use crate::{
    ask::ask,
    ui::{self, names, words},
};

pub fn page() -> AnyView {
    let (counts, widest) = (ask(|| Some(Overview {})), ask(|| Some(WidestAccess {})));
    let widest = widest.show(|progress| match progress {
        Progress::Working(share) => ui::working("Finding the widest access", *share),
        Progress::Done(widest) => rankings(widest),
    });
    (
        ui::heading("Overview", "What is loaded, and where read access is widest.", ().into_any()),
        counts.show(figures),
        widest,
        coverage::summary(),
    )
        .into_any()
}

fn figures(counts: &Counts) -> AnyView {
    let always = [
        (counts.users, "Users", "#/principals?type=user"),
        (counts.groups, "Groups", "#/principals?type=group"),
        (counts.service_principals, "Service principals", "#/principals?type=service_principal"),
        (counts.unresolved, "Unresolved", "#/principals?type=unresolved"),
        (counts.catalogs, "Catalogs", "#/data"),
        (counts.schemas, "Schemas", "#/data"),
        (counts.tables + counts.views, "Tables and views", "#/data"),
        (counts.columns, "Columns", "#/columns"),
        (counts.grants, "Grants", "#/matrix"),
    ];
    let figure = |(count, label, href)| view! { <a href=href><strong>{words::number(count)}</strong>{label}</a> };
    view! { <nav class="card figures" aria-label="Counts">{always.map(figure)}</nav> }.into_any()
}

fn rankings(widest: &Widest) -> AnyView {
    let people = widest.principals.iter().map(|(principal, count)| (names::principal(principal), *count)).collect();
    let objects = widest.objects.iter().map(|(object, count)| (names::object(object), *count)).collect();
    let of_objects = format!("of {}", words::counted(widest.object_count, "object"));
    let of_people = format!("of {} users and service principals", words::number(widest.principal_count));
    view! {
        <div class="pair">
            {ui::card("Who reads the most", of_objects, ranking(people, widest.object_count))}
            {ui::card("Read by the most", of_people, ranking(objects, widest.principal_count))}
        </div>
    }
    .into_any()
}

fn ranking(entries: Vec<(AnyView, u64)>, whole: u64) -> AnyView {
    if entries.is_empty() {
        return ui::empty("No read access is certain from what was loaded.");
    }
    let entry = |(name, count): (AnyView, u64)| {
        let width = format!("{}%", count * 100 / whole.max(1));
        view! { <li><div class="who">{name}</div><div class="bar"><span style:width=width></span></div><span class="number">{words::number(count)}</span></li> }
    };
    view! { <ol class="ranking">{entries.into_iter().map(entry).collect_view()}</ol> }.into_any()
}
