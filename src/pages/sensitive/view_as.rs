//! A schema as one principal would get it.

use grantmap_engine::{Action, Basis, Exposure, Level, PrincipalRef, TableAsSeen, Verdict};
use grantmap_session::ViewAs;
use leptos::prelude::*;

use super::{Pager, level_badge, settings};
use crate::{
    ask::ask,
    pages::graph,
    router::router,
    ui::{self, names, verdicts},
};

pub fn view_as() -> AnyView {
    let (principal, within) = (router().param("principal"), router().param("object"));
    let (settings, pager) = (settings::chosen(), Pager::new(40));
    let is_asked = Memo::new(move |_| !principal.read().is_empty() && !within.read().is_empty());
    let seen = ask(move || {
        let request = || ViewAs {
            principal: principal.get(),
            within: within.get(),
            span: pager.span(),
            settings: settings.get(),
        };
        is_asked.get().then(request)
    });
    let content = move || match is_asked.get() {
        false => ui::empty("Name a user or group and a schema, to see its tables as they would get them."),
        true => seen.show(move |(principal, page)| {
            let mut tables: Vec<_> = page.items.iter().collect();
            tables.sort_by_key(|table| (table.columns.is_empty(), !table.columns.iter().any(is_notable)));
            let tables = tables.into_iter().map(|it| table(principal, it)).collect_view();
            let none = (page.total == 0).then(|| ui::empty("No table in it was loaded."));
            (tables, none, pager.links(page.total)).into_any()
        }),
    };
    view! { <div class="pile" aria-busy=move || seen.is_busy.get().to_string()>{content}</div> }.into_any()
}

fn is_notable(column: &Exposure) -> bool {
    column.level != Level::Raw || column.sensitivity.is_some()
}

fn table(principal: &PrincipalRef, seen: &TableAsSeen) -> AnyView {
    let why = names::explaining(router().address(), principal, &seen.table, Action::Read);
    let verdict = match seen.verdict {
        Some(Verdict::Allowed) => "Can query it",
        Some(Verdict::Unknown) => "May be able to query it",
        Some(Verdict::Blocked) => "Blocked",
        None => "No direct access",
    };
    let (notable, plain): (Vec<_>, Vec<_>) = seen.columns.iter().partition(|column| is_notable(column));
    // A row filter gives every column the same line, which is said once.
    let same = |one: &&Exposure, other: &&Exposure| {
        (one.level, &one.reason, &one.sensitivity) == (other.level, &other.reason, &other.sensitivity)
    };
    let line = |alike: &[&Exposure]| {
        let column = |it: &&Exposure| names::inline(graph::lineage_address(&seen.table, &it.column), &it.column);
        let origin = alike[0].sensitivity.as_ref().filter(|it| it.basis != Basis::Unknown);
        let origin = origin.map(|it| view! { <span class="source">{format!("{}: {}", it.source, it.why)}</span> });
        view! {
            <tr>
                <th scope="row"><div class="toolbar">{alike.iter().map(column).collect_view()}</div></th>
                <td>{level_badge(alike[0].level)}</td>
                <td><p>{names::phrase(&alike[0].reason)}{origin}</p></td>
            </tr>
        }
    };
    let plain: Vec<&str> = plain.into_iter().map(|column| &*column.column).collect();
    view! {
        <section class="card seen" aria-label=seen.table.name.clone()>
            <header>
                <h2>{names::object(&seen.table)}</h2>
                <a href=why.to_string() title="Why">{verdicts::labelled(seen.verdict, verdict.to_owned())}</a>
            </header>
            {(!notable.is_empty()).then(|| view! { <table><tbody>{notable.chunk_by(same).map(line).collect_view()}</tbody></table> })}
            {(!plain.is_empty()).then(|| view! { <p class="muted">"Plain columns: "{plain.join(", ")}</p> })}
        </section>
    }
    .into_any()
}
