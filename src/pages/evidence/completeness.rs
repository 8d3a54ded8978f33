//! Who collected the facts, from which inputs, and all that could not be read.

use grantmap_engine::{CoverageItem, CoverageState};
use grantmap_pack::{InputLine, Statement};
use grantmap_session::{AboutInputs, InputsProfile, Span};
use leptos::prelude::*;

use crate::{
    ask::ask,
    estate::estate,
    pages::coverage::state,
    router::router,
    ui::{self, words},
};

const ROWS: usize = 100;

pub fn cards(statement: RwSignal<Statement>) -> AnyView {
    let first = router().param("first");
    let profile = ask(move || {
        Some(AboutInputs {
            statement: statement.get(),
            span: Span { first: first.read().parse().unwrap_or(0), count: ROWS },
        })
    });
    profile.show(|profile| {
        view! { <div class="pair evidence">{collection(profile)}{not_read(profile)}</div>{inputs(profile)} }.into_any()
    })
}

fn collection(profile: &InputsProfile) -> AnyView {
    let [used, skipped] = profile.rows.map(words::number);
    let rows = ["Rows".to_owned(), format!("{used} used, {skipped} skipped")];
    ui::card("Completeness", "", super::facts(profile.collection.iter().cloned().chain([rows])))
}

fn not_read(profile: &InputsProfile) -> AnyView {
    let Some(loaded) = estate().loaded() else { return ().into_any() };
    let item = |item: &CoverageItem| {
        view! { <li><div>{item.title.clone()}<span class="source">{words::capital(&item.detail)}</span></div>{state(item)}</li> }
    };
    let lacking: Vec<_> =
        loaded.coverage.items.iter().filter(|item| item.state != CoverageState::Loaded).map(item).collect();
    let aside = if profile.rows[1] > 0 { "Skipped rows are listed with their input" } else { "" };
    let content = match lacking.is_empty() {
        true => view! { <p>"Every kind of input was loaded in full."</p> }.into_any(),
        false => view! { <ul class="coverage">{lacking}</ul> }.into_any(),
    };
    ui::card("Not read, or not in full", aside, content)
}

fn inputs(profile: &InputsProfile) -> AnyView {
    let row = |InputLine { name, taken_for, rows, file, remarks }: &InputLine| {
        let [used, skipped] = rows.map_or_default(|rows| rows.map(words::number));
        let (size, hash) = file.as_ref().map_or_default(|file| (words::bytes(file.bytes), file.sha256.clone()));
        let remarks =
            remarks.iter().map(|remark| view! { <span class="source">{remark.clone()}</span> }).collect_view();
        view! {
            <tr>
                <td>{name.clone()}{remarks}</td><td>{words::capital(taken_for)}</td>
                <td class="number">{used}</td><td class="number">{skipped}</td><td class="number">{size}</td>
                <td class="hash">{hash}</td>
            </tr>
        }
    };
    let table = view! {
        <table class="files hashed">
            <thead>
                <tr>
                    <th>"File or query"</th><th>"Taken for"</th><th class="number">"Rows used"</th>
                    <th class="number">"Skipped"</th><th class="number">"Size"</th><th>"SHA-256"</th>
                </tr>
            </thead>
            <tbody>{profile.lines.items.iter().map(row).collect_view()}</tbody>
        </table>
        {ui::pager(&profile.lines, ROWS)}
    };
    ui::card("Inputs", words::number(profile.lines.total), table.into_any())
}
