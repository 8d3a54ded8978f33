//! A picture in words: the chosen card, or all of them as a list.

use grantmap_engine::{
    Action, Evidence,
    picture::{Card, End, Handle, Ink, Note, Picture, Subject, Wire},
};
use grantmap_model::ObjectKind;
use grantmap_session::Topic;
use leptos::prelude::*;

use super::{Scene, access_address, lineage_address, paint};
use crate::{
    address::Address,
    ui::{self, names},
};

fn name(card: &Card) -> AnyView {
    match &card.subject {
        Subject::Principal(principal) => names::principal(principal),
        Subject::Object(object) => names::object(object),
        _ => view! { <span class="name">{paint::icon(card).view()}{card.name()}</span> }.into_any(),
    }
}

pub fn badge(note: &Note) -> AnyView {
    view! { <span class=format!("badge {}", paint::ink_class(note.ink))>{note.text.clone()}</span> }.into_any()
}

fn fact(fact: &Evidence) -> AnyView {
    view! { <p>{names::phrase(&fact.text)}" "<span class="muted">{fact.source.clone()}</span></p> }.into_any()
}

/// A card's handles, and the views that start from it.
fn actions(scene: Scene, card: &Card, column: Option<&str>) -> AnyView {
    let button = |handle: &Handle| {
        let (key, used) = (card.key.clone(), handle.clone());
        view! { <button type="button" class="button" on:click=move |_| scene.pull(&key, &used)>{handle.label.clone()}</button> }
    };
    let here = scene.router.address();
    let action = here.get("action").parse().unwrap_or(Action::Read);
    let why = |who: &str, on: &str| here.clone().with("who", who).with("on", on).with("can", action.keyword());
    let trace = |key, name: &str| here.clone().with(key, name).with("open", "");
    let mut links: Vec<(&str, Address)> = Vec::new();
    match (&card.subject, scene.topic.get()) {
        (Subject::Principal(principal), topic) => {
            if let Some(Topic::Object { key, .. } | Topic::Cell { key, .. }) = topic {
                links.extend([
                    ("Explain", why(&principal.name, &key)),
                    ("Trace this path", trace("principal", &principal.name)),
                ]);
            }
            links.push(("What it reaches", access_address(Some(principal), None, action)));
        }
        (Subject::Object(object), topic) => {
            if let Some(Topic::Principal { name, .. } | Topic::Cell { name, .. }) = topic {
                links.extend([("Explain", why(&name, &object.key)), ("Trace this path", trace("object", &object.key))]);
            }
            links.extend(column.map(|column| ("Follow this column", lineage_address(object, column))));
            links.extend((object.kind == ObjectKind::Table).then(|| ("Its lineage", lineage_address(object, ""))));
            links.push(("Who reaches it", access_address(None, Some(object), action)));
        }
        _ => {}
    }
    // The links keep to the list or the picture, and none leads to where one already is.
    let links =
        links.into_iter().map(|(words, to)| (words, to.with("list", here.get("list")).with("demo", here.get("demo"))));
    let links = links.filter(|(_, to)| *to != here.clone().with("open", ""));
    let link =
        |(words, address): (&'static str, Address)| view! { <a class="button" href=address.to_string()>{words}</a> };
    (card.handles.iter().map(button).collect_view(), links.map(link).collect_view()).into_any()
}

pub fn chosen(scene: Scene) -> AnyView {
    ui::live(move || {
        let picture = scene.picture.get();
        let Some(end) = scene.selected.get().and_then(|mark| mark.find(&picture)) else { return ().into_any() };
        let card = &picture.cards[end.card];
        let row = end.row.map(|row| &card.rows[row]);
        let notes = match row {
            Some(row) => (ui::code(&row.name), badge(&row.remark)).into_any(),
            None => card.notes.iter().map(badge).collect_view().into_any(),
        };
        view! {
            <div class="card">
                <div class="toolbar"><strong>{name(card)}</strong>{notes}<span class="push"></span>{actions(scene, card, row.map(|row| &*row.name))}</div>
                {card.facts.iter().map(fact).collect_view()}
            </div>
        }
        .into_any()
    })
}

fn step(picture: &Picture, wire: &Wire) -> AnyView {
    let column = |end: End| end.row.map(|row| &*picture.cards[end.card].rows[row].name);
    let target =
        picture.cards[wire.to.card].name() + &column(wire.to).map_or_else(String::new, |name| format!(".{name}"));
    let state =
        (wire.ink != Ink::Plain).then(|| badge(&Note { ink: wire.ink, text: paint::meaning(wire.ink).to_owned() }));
    let source = column(wire.from).map(|name| format!("{name} "));
    view! { <li>{source}<span class="muted">{wire.verb.clone()}</span>" "{target}" "{state}</li> }.into_any()
}

pub fn list(scene: Scene) -> AnyView {
    let rows = move || {
        let picture = scene.picture.get();
        let mut cards: Vec<_> = picture.cards.iter().enumerate().collect();
        cards.sort_by_key(|(_, card)| (card.frame.x as u32, card.frame.y as u32));
        let row = |(at, card): (usize, &Card)| {
            let steps = picture.wires.iter().filter(|wire| wire.from.card == at).map(|wire| step(&picture, wire));
            let columns = card.rows.iter().map(|row| view! { <li>{row.name.clone()}" "{badge(&row.remark)}</li> });
            view! {
                <tr>
                    <th scope="row">{name(card)}<div class="toolbar">{card.notes.iter().map(badge).collect_view()}</div></th>
                    <td><ul>{steps.collect_view()}</ul></td>
                    <td><ul>{columns.collect_view()}</ul>{card.facts.iter().map(fact).collect_view()}</td>
                    <td><div class="toolbar">{actions(scene, card, None)}</div></td>
                </tr>
            }
        };
        cards.into_iter().map(row).collect_view()
    };
    view! {
        <div class="card graph-list">
            <table aria-label="The graph as a list">
                <thead><tr><th>"Card"</th><th>"Leads to"</th><th>"Details"</th><th>"Actions"</th></tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}
