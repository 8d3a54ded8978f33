//! One principal: what it can reach, its groups and members, and its own grants.

use grantmap_engine::{Action, GroupPath, PrincipalRef, PrincipalType};
use grantmap_session::{AboutPrincipal, Groups, Members, PrincipalFacts, Subject};
use leptos::prelude::*;

use super::{compare, graph, lists, sensitive};
use crate::{
    address::Address,
    ask::ask,
    router::router,
    ui::{self, Icon, List, names, words},
};

pub fn page() -> AnyView {
    let (name, tab) = (router().address().get("name").to_owned(), router().param("tab"));
    let name = StoredValue::new(name);
    let facts = ask(move || Some(AboutPrincipal { name: name.get_value() }));
    let body = ui::afresh(Memo::new(move |_| (facts.get().is_some(), tab.get())), move |(is_known, tab)| match &*tab {
        _ if !is_known => ().into_any(),
        "groups" => groups(name),
        "members" => members(name),
        "grants" => lists::grants(Subject::Principal(name.get_value())),
        "compare" => compare::compare(name),
        _ => lists::access(Subject::Principal(name.get_value())),
    });
    (facts.show(head), body).into_any()
}

fn head(about: &PrincipalFacts) -> AnyView {
    let principal = &about.principal;
    let [label, other] = names::principal_labels(principal);
    let mut facts = vec![("Type", words::sentence(principal.kind.keyword()))];
    let other_term = if principal.kind == PrincipalType::ServicePrincipal { "Application id" } else { "Name" };
    facts.extend((!other.is_empty()).then(|| (other_term, other.to_owned())));
    facts.extend((!principal.active).then(|| ("State", "Deactivated".to_owned())));
    facts.extend(about.account_admin.then(|| ("Role", "Account admin".to_owned())));
    facts
        .extend(about.from_provider.map(|is| ("From the identity provider", if is { "Yes" } else { "No" }.to_owned())));
    facts.extend(about.source.clone().map(|source| ("Listed in", source)));

    let mut tabs = vec![
        ("", "Access"),
        ("groups", "Groups"),
        ("members", "Members"),
        ("grants", "Own grants"),
        ("compare", "Compare"),
    ];
    tabs.retain(|(tab, _)| *tab != "members" || about.is_group);
    let caution = match principal.kind {
        PrincipalType::Unresolved => {
            Some("A grant names this principal, but no list of users or groups that was loaded holds it.")
        }
        _ if !principal.members_known => {
            Some("This group’s members were not loaded in full, so its grants may reach people who are not shown.")
        }
        _ => None,
    };
    let matrix = ui::link_button(Icon::MATRIX, "Show in the matrix", Address::to("matrix").with("q", &principal.name));
    let graph =
        ui::link_button(Icon::GRAPH, "Show as a graph", graph::access_address(Some(principal), None, Action::Read));
    let view_as = ui::link_button(Icon::EYE, "View as", sensitive::view_as_address(&principal.name, ""));
    let matrix = (matrix, graph, view_as).into_any();
    let crumbs = vec![names::inline(Address::to("principals"), "Principals")];
    let facts = facts.into_iter().map(|(term, value)| (term, value.into_any())).collect();
    (
        lists::title(crumbs, names::principal_icon(principal), label, matrix, facts),
        caution.map(|text| ui::caution(text.to_owned())),
        ui::tabs(tabs),
    )
        .into_any()
}

fn groups(name: StoredValue<String>) -> AnyView {
    let list = List {
        label: "Groups",
        noun: ["group", "groups"],
        columns: &[("Group", "2fr"), ("Path", "4fr"), ("Recorded in", "2fr")],
        when_empty: "It is in no group whose members were loaded.",
    };
    let cells = |path: &GroupPath| {
        let way = match (&*path.through, &path.source) {
            ([], _) if path.indirect => ui::muted("Through groups that the source does not name"),
            ([], None) => ui::muted("Everyone is in this group"),
            ([], _) => ui::muted("Direct member"),
            (through, _) => view! { <span class="clip">"Through "{names::joined(through, " → ")}</span> }.into_any(),
        };
        vec![names::principal(&path.group), way, ui::muted(path.source.clone().unwrap_or_default())]
    };
    list.view(move |span| Groups { name: name.get_value(), span }, cells)
}

fn members(name: StoredValue<String>) -> AnyView {
    let list = List {
        label: "Members",
        noun: ["known member", "known members"],
        columns: &[("Member", "3fr"), ("Also known as", "3fr"), ("Membership", "2fr")],
        when_empty: "No member was loaded.",
    };
    let cells = |(member, is_direct): &(PrincipalRef, bool)| {
        let how = if *is_direct { "Direct" } else { "Indirect" };
        vec![names::principal(member), ui::muted(names::principal_labels(member)[1]), ui::muted(how)]
    };
    list.view(move |span| Members { name: name.get_value(), span }, cells)
}
