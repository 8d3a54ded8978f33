//! Who is privileged, and which accounts are dormant, non-human or outside the identity provider.

use grantmap_engine::{
    PrincipalRef, Truth,
    findings::{Account, Role},
};
use grantmap_session::{AccountList, FindingsExport, PrivilegedList, PrivilegedRow, Span};
use leptos::prelude::*;

use super::export;
use crate::{
    estate::estate,
    router::router,
    ui::{self, List, names, words},
};

pub fn privileged() -> AnyView {
    let text = router().param("q");
    let request = move |span| PrivilegedList { text: text.get(), span };
    let list = List {
        label: "Privileged principals",
        noun: ["role", "roles"],
        columns: &[("Role", "150px"), ("Held by", "2fr"), ("People", "70px"), ("On", "5fr")],
        when_empty: "No admin, owner, MANAGE or ALL PRIVILEGES fits, in what was loaded.",
    };
    view! {
        <div class="toolbar">
            {ui::filter("q", "Filter by principal or member")}
            <a href="#/review?flag=privileged">"Their justifications, in the review"</a>
            {export("privileged", move || FindingsExport::Privileged(request(Span::default())))}
        </div>
        {list.view(request, role_cells)}
    }
    .into_any()
}

fn role_cells(row: &PrivilegedRow) -> Vec<AnyView> {
    let role = match row.role {
        Role::Manage => "MANAGE".to_owned(),
        Role::AllPrivileges => "ALL PRIVILEGES".to_owned(),
        role => words::sentence(role.keyword()),
    };
    let more = row.objects.total - row.objects.items.len();
    let places = match row.role {
        Role::AccountAdmin => ui::muted("The account"),
        Role::WorkspaceAdmin => ui::muted("The workspace"),
        _ => {
            let more = (more > 0).then(|| ui::badge(format!("and {} more", words::number(more))));
            (row.objects.items.iter().map(names::object).collect_view(), more).into_any()
        }
    };
    let people = if row.principal.members_known { words::number(row.people) } else { "Unknown".to_owned() };
    vec![ui::text(role), names::principal(&row.principal), ui::muted(people), places]
}

pub fn accounts() -> AnyView {
    let (estate, text, all) = (estate(), router().param("q"), router().param("all"));
    let request =
        move |span| AccountList { checking: estate.checking(), text: text.get(), all: !all.read().is_empty(), span };
    let list = List {
        label: "Accounts",
        noun: ["account", "accounts"],
        columns: &[
            ("Account", "3fr"),
            ("Also known as", "3fr"),
            ("Dormant", "1fr"),
            ("Non-human", "1fr"),
            ("Outside the identity provider", "2fr"),
            ("Last activity", "110px"),
        ],
        when_empty: "No account that fits is known to be dormant, non-human or outside the identity provider.",
    };
    view! {
        <div class="toolbar">
            {ui::filter("q", "Filter accounts")}
            {ui::switch("all", "Show every account")}
            {export("accounts", move || FindingsExport::Accounts(request(Span::default())))}
        </div>
        {list.view(request, account_cells)}
    }
    .into_any()
}

fn account_cells((principal, account): &(PrincipalRef, Account)) -> Vec<AnyView> {
    let answer = |truth| match truth {
        Truth::Yes => view! { <strong>"Yes"</strong> }.into_any(),
        Truth::Maybe => ui::muted("Unknown"),
        Truth::No => ui::muted("No"),
    };
    vec![
        names::principal(principal),
        ui::muted(names::principal_labels(principal)[1]),
        answer(account.dormant),
        answer(account.non_human.into()),
        answer(account.outside_provider),
        account.last_activity.as_ref().map_or_else(|| ui::muted("None on record"), ui::text),
    ]
}
