//! Each place in storage, and the ways into it that go around the grants.

mod identities;
mod location;

use grantmap_engine::{LocationSummary, Verdict, WayKind};
use grantmap_session::{Export, Locations};
use leptos::prelude::*;

pub use self::location::page as location_page;
use crate::{
    address::Address,
    estate::estate,
    router::router,
    ui::{self, Icon, List, names, verdicts, words},
};

/// The kinds of way that each column of the list counts.
const COLUMNS: [&[WayKind]; 6] = [
    &[WayKind::Mount],
    &[WayKind::GuardedMount],
    &[WayKind::ExternalTable],
    &[WayKind::ClusterCredential],
    &[WayKind::SessionCredential],
    &[WayKind::UnityCatalog, WayKind::CloudRole],
];

pub fn page() -> AnyView {
    let (estate, tab) = (estate(), router().param("tab"));
    let export = move || estate.download(Export::Storage, "storage.csv".to_owned());
    let tools = (ui::filter("q", "Filter locations"), ui::button(Icon::DOWNLOAD, "Export CSV", export));
    (
        ui::heading(
            "Storage",
            "How many people and service principals reach each location, by each way in.",
            tools.into_any(),
        ),
        ui::tabs(vec![("", "Locations"), ("identities", "Identities")]),
        ui::afresh(tab, |tab| if tab.is_empty() { locations() } else { identities::editor() }),
    )
        .into_any()
}

fn locations() -> AnyView {
    let text = router().param("q");
    let list = List {
        label: "Locations",
        noun: ["location", "locations"],
        columns: &[
            ("Location", "5fr"),
            ("Tables", "64px"),
            ("Mount", "1fr"),
            ("ANY FILE", "1fr"),
            ("External table", "1.2fr"),
            ("Cluster", "1fr"),
            ("Secret scope", "1.2fr"),
            ("Location or role", "1.3fr"),
        ],
        when_empty: "No location is known. Add tables with their locations, mounts, external locations or role assignments.",
    };
    list.view(move |span| Locations { text: text.get(), span }, cells)
}

fn cells(location: &LocationSummary) -> Vec<AnyView> {
    let name = names::link(
        Address::to("location").with("name", &location.address),
        Icon::BOX,
        &location.address,
        location.address.clone(),
    );
    let count = |kinds: &[WayKind]| {
        let counts = location.kinds.iter().filter(|(kind, _)| kinds.contains(kind)).map(|&(_, counts)| counts);
        match counts.max() {
            None => ui::muted("–"),
            Some([0, possible]) => verdicts::labelled(Some(Verdict::Unknown), words::number(possible)),
            Some([sure, possible]) => {
                let more = if possible > sure { "+" } else { "" };
                verdicts::labelled(Some(Verdict::Allowed), format!("{}{more}", words::number(sure)))
            }
        }
    };
    [name, ui::text(words::number(location.tables))].into_iter().chain(COLUMNS.map(count)).collect()
}
