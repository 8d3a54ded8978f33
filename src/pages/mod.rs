//! The pages, and the one list of them.

mod changes;
mod compare;
mod connect;
mod coverage;
mod data;
mod evidence;
mod findings;
pub mod graph;
mod import;
mod leavers;
mod lists;
mod object;
mod overview;
mod principal;
mod principals;
mod review;
mod storage;

pub mod matrix;
pub mod sensitive;

use leptos::prelude::AnyView;

use crate::ui::Icon;

pub struct Page {
    /// Its address is `#/<slug>`.
    pub slug: &'static str,
    pub title: &'static str,
    pub place: Place,
    pub view: fn() -> AnyView,
}

pub enum Place {
    /// It has a link in the side bar.
    Listed(Icon),
    /// It is reached from the page with this slug.
    Under(&'static str),
}

/// In the side bar's order.
pub const PAGES: &[Page] = &[
    Page { slug: "overview", title: "Overview", place: Place::Listed(Icon::OVERVIEW), view: overview::page },
    Page { slug: "coverage", title: "Coverage", place: Place::Under("overview"), view: coverage::page },
    Page { slug: "matrix", title: "Matrix", place: Place::Listed(Icon::MATRIX), view: matrix::page },
    Page { slug: "principals", title: "Principals", place: Place::Listed(Icon::GROUP), view: principals::page },
    Page { slug: "principal", title: "Principal", place: Place::Under("principals"), view: principal::page },
    Page { slug: "data", title: "Data", place: Place::Listed(Icon::CATALOG), view: data::page },
    Page { slug: "object", title: "Object", place: Place::Under("data"), view: object::page },
    Page { slug: "columns", title: "Columns", place: Place::Listed(Icon::COLUMNS), view: data::columns_page },
    Page { slug: "graph", title: "Graph", place: Place::Listed(Icon::GRAPH), view: graph::page },
    Page { slug: "sensitive", title: "Sensitive data", place: Place::Listed(Icon::SHIELD), view: sensitive::page },
    Page { slug: "storage", title: "Storage", place: Place::Listed(Icon::BOX), view: storage::page },
    Page { slug: "location", title: "Location", place: Place::Under("storage"), view: storage::location_page },
    Page { slug: "findings", title: "Findings", place: Place::Listed(Icon::WARNING), view: findings::page },
    Page { slug: "changes", title: "Changes", place: Place::Listed(Icon::CHANGES), view: changes::page },
    Page { slug: "what-if", title: "What if", place: Place::Listed(Icon::FLASK), view: changes::what_if::page },
    Page { slug: "leavers", title: "Leavers", place: Place::Listed(Icon::EXIT), view: leavers::page },
    Page { slug: "review", title: "Review", place: Place::Listed(Icon::TICKED), view: review::page },
    Page { slug: "evidence", title: "Evidence", place: Place::Listed(Icon::SEAL), view: evidence::page },
    Page { slug: "import", title: "Import", place: Place::Listed(Icon::FILE), view: import::page },
    Page { slug: "connect", title: "Connect", place: Place::Listed(Icon::PLUG), view: connect::page },
];

/// An evidence pack lacks those that bring in or change facts.
pub fn offered() -> impl Iterator<Item = &'static Page> {
    let is_pack = crate::browser::embedded::is_present();
    PAGES.iter().filter(move |page| !(is_pack && matches!(page.slug, "what-if" | "import" | "connect")))
}

pub fn find(slug: &str) -> Option<&'static Page> {
    offered().find(|page| page.slug == slug || slug.is_empty())
}

impl Page {
    pub fn icon(&self) -> Option<Icon> {
        match self.place {
            Place::Listed(icon) => Some(icon),
            Place::Under(_) => None,
        }
    }

    /// The slug of the side bar's link that stands for this page.
    pub fn section(&self) -> &'static str {
        match self.place {
            Place::Listed(_) => self.slug,
            Place::Under(slug) => slug,
        }
    }
}
