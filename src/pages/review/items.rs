//! The list of things to decide, riskiest first.

use std::collections::BTreeSet;

use grantmap_engine::Truth;
use grantmap_review::{ItemFilter, ItemRow};
use grantmap_session::{Listing, ReviewExport, ReviewItems, Selection};
use leptos::prelude::*;

use super::{
    Open,
    deciding::{Deciding, LIST},
    status_badge,
};
use crate::{
    browser,
    reviews::reviews,
    router::router,
    ui::{self, Cursor, List, names},
};

/// In the address, the items that nobody is assigned to.
pub const NOBODY: &str = "-";

/// The row under the cursor, and the ticked ones.
#[derive(Clone, Copy)]
pub struct Picking {
    pub listing: Memo<Listing>,
    pub cursor: Cursor,
    pub ticked: RwSignal<BTreeSet<usize>>,
    pub is_all: RwSignal<bool>,
}

impl Picking {
    pub fn toggle(self, place: usize) {
        self.is_all.set(false);
        self.ticked.update(|ticked| _ = ticked.remove(&place) || ticked.insert(place));
    }

    pub fn clear(self) {
        self.is_all.set(false);
        self.ticked.write().clear();
    }

    pub fn is_bulk(self) -> bool {
        self.is_all.get() || !self.ticked.read().is_empty()
    }

    pub fn selection(self) -> Selection {
        match self.ticked.get() {
            _ if self.is_all.get() => Selection::All,
            ticked if ticked.is_empty() => Selection::These(vec![self.cursor.place.get()]),
            ticked => Selection::These(ticked.into_iter().collect()),
        }
    }
}

pub fn tab(open: Open) -> AnyView {
    let (reviews, router) = (reviews(), router());
    let (text, status, kind, flag) =
        (router.param("q"), router.parsed("status"), router.parsed("kind"), router.parsed("flag"));
    let (only_new, reviewer, mine) = (router.param("new"), router.param("reviewer"), router.param("mine"));
    let ranking = Memo::new(move |_| open.profile.get().map_or(0, |it| it.ranking));
    let listing = Memo::new(move |_| {
        let reviewer = match reviewer.get() {
            _ if !mine.read().is_empty() => Some(reviews.reviewer.get().trim().to_owned()),
            name if name == NOBODY => Some(String::new()),
            name => (!name.is_empty()).then_some(name),
        };
        let filter = ItemFilter {
            text: text.get(),
            status: status.get(),
            kind: kind.get(),
            flag: flag.get(),
            only_new: !only_new.read().is_empty(),
            reviewer,
        };
        Listing { filter, ranking: ranking.get(), turn: reviews.revision.get_untracked() }
    });
    let picking =
        Picking { listing, cursor: Cursor::default(), ticked: RwSignal::default(), is_all: RwSignal::default() };
    Effect::new(move || listing.with(|_| picking.clear()));
    request_animation_frame(|| {
        if document().active_element().is_none_or(|focused| matches!(&*focused.tag_name(), "BODY" | "MAIN")) {
            browser::focus(LIST);
        }
    });
    let deciding = Deciding::new(open, picking);
    let list = List {
        label: "Items to review",
        noun: ["item", "items"],
        columns: &[
            ("Pick", "28px"),
            ("Risk", "82px"),
            ("Who", "4fr"),
            ("Access", "6fr"),
            ("Opens", "4fr"),
            ("Last use", "88px"),
            ("Reviewer", "3fr"),
            ("Decision", "84px"),
        ],
        when_empty: "No item fits.",
    };
    let request = move |span| ReviewItems { listing: listing.get(), revision: reviews.revision.get(), span };
    let only_of = ui::live(move || {
        let name = reviewer.get();
        let shown = ui::text(if name == NOBODY { "Unassigned".to_owned() } else { format!("For {name}") });
        let clear = ui::icon_button(ui::Icon::CLOSE, "Show every reviewer's items", move || router.set("reviewer", ""));
        (!name.is_empty()).then(|| view! { <span class="chosen-cause">{shown}{clear}</span> }).into_any()
    });
    let has_earlier = move || open.profile.get().is_some_and(|it| it.has_earlier);
    view! {
        <div class="toolbar narrow">
            {ui::filter("q", "Filter items")}
            {ui::choice("status", "Decision", &[("", "Any decision"), ("undecided", "Undecided"), ("conflict", "In conflict"), ("keep", "Kept"), ("revoke", "Revoked"), ("change", "To change")])}
            {ui::choice("kind", "Kind", &[("", "Any kind"), ("membership", "Memberships"), ("grant", "Grants"), ("ownership", "Ownerships"), ("policy", "Grant policies"), ("role", "Roles")])}
            {ui::choice("flag", "Risk", &[("", "Any risk"), ("privileged", "Privileged"), ("sensitive", "Sensitive data"), ("everyone", "Open to everyone"), ("leaver", "Leavers"), ("mover", "Movers")])}
            <span hidden=move || !has_earlier()>{ui::switch("new", "New")}</span>
            <span hidden=move || !open.can_change.get()>{ui::switch("mine", "Mine")}</span>
            {only_of}
            <span class="push">{open.export("Export CSV", || ReviewExport::Items, "-items.csv")}</span>
        </div>
        <div class="reviewing" on:keydown=move |event| deciding.on_key(&event)>
            {list.view_with_cursor(picking.cursor, listing, request, move |row| cells(open, picking, row))}
            {deciding.view()}
        </div>
    }
    .into_any()
}

fn cells(open: Open, picking: Picking, &(place, ref row): &(usize, ItemRow)) -> Vec<AnyView> {
    let label = format!("Pick {}: {}", row.holder.name, row.access);
    let tick = view! {
        <label class="check">
            <input type="checkbox" tabindex="-1" aria-label=label disabled=move || !open.can_change.get()
                prop:checked=move || picking.is_all.get() || picking.ticked.read().contains(&place) on:change=move |_| picking.toggle(place) />
        </label>
    };
    let news = match row.is_new {
        Some(Truth::Yes) => Some(view! { <span class="badge gained">"New"</span> }.into_any()),
        Some(Truth::Maybe) => Some(
            view! { <span class="badge" title="The earlier snapshot would not have shown it">"New?"</span> }.into_any(),
        ),
        _ => None,
    };
    let access = view! { <span class="clip" title=row.access.to_string()>{names::phrase(&row.access)}</span> };
    let or_dash = |text: &str| ui::muted(if text.is_empty() { "–" } else { text });
    let decided_by = row.decisions.last().map(|decision| ui::text(&decision.by));
    vec![
        tick.into_any(),
        ui::severity(row.risk),
        names::principal_link(&row.holder),
        (access, news).into_any(),
        ui::muted(row.opens.words()),
        or_dash(&row.last_use),
        decided_by.unwrap_or_else(|| or_dash(&row.reviewer)),
        status_badge(row.status),
    ]
}
