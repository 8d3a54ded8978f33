//! Who has how much left to decide, and a file for each.

use grantmap_review::{Status, Tally};
use grantmap_session::ReviewExport;
use leptos::prelude::*;

use super::{Open, items::NOBODY, progress};
use crate::{
    address::Address,
    reviews::reviews,
    ui::{self, words},
};

const MOST_LISTED: usize = 300;

pub fn tab(open: Open) -> AnyView {
    let row = |(name, tally): &(String, Tally)| {
        let (param, shown) = if name.is_empty() { (NOBODY, "Unassigned") } else { (name.as_str(), name.as_str()) };
        let count = |status| view! { <td class="number">{words::number(tally.of(status))}</td> };
        view! {
            <tr>
                <td><a href=Address::to("review").with("reviewer", param).to_string()>{shown.to_owned()}</a></td>
                <td>{progress(*tally)}</td>
                {[Status::Undecided, Status::Keep, Status::Revoke, Status::Change].map(count)}
            </tr>
        }
    };
    let table = open.profile.show(move |profile| {
        let all = &profile.summary.reviewers;
        let headings =
            ["Undecided", "Kept", "Revoked", "To change"].map(|words| view! { <th class="number">{words}</th> });
        let table = view! {
            <table>
                <thead><tr><th>"Reviewer"</th><th>"Progress"</th>{headings}</tr></thead>
                <tbody>{all.iter().take(MOST_LISTED).map(row).collect_view()}</tbody>
            </table>
        };
        ui::card("Reviewers", words::shown_of(all.len().min(MOST_LISTED), all.len()), table.into_any())
    });
    view! {
        <div class="toolbar" hidden=move || !open.can_change.get()>
            <p class="muted">"Each reviewer drops their file and the snapshot on Grantmap, decides, and sends an export back for you to merge."</p>
            <span class="push">{open.export("Split among reviewers", || ReviewExport::Split(reviews().stamp()), "-reviewers.zip")}</span>
        </div>
        {table}
    }
    .into_any()
}
