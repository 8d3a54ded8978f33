//! A picture as SVG.

use grantmap_engine::picture::{Card, End, Font, HEAD, Handle, Ink, MARGINS, NOTE, Picture, ROW, Side, Subject};
use leptos::{ev, prelude::*};

use super::{
    Scene,
    selection::{Mark, Paths},
};
use crate::ui::{Icon, names};

pub fn ink_class(ink: Ink) -> &'static str {
    match ink {
        Ink::Plain => "plain",
        Ink::Allowed => "allowed",
        Ink::Blocked => "blocked",
        Ink::Unknown => "unknown",
        Ink::Detour => "detour",
        Ink::Sensitive => "sensitive",
        Ink::Masked => "masked",
    }
}

/// Each ink has a shape as well as a colour. These are 10 units wide, around the origin.
fn glyph(ink: Ink) -> &'static str {
    match ink {
        Ink::Plain => "",
        Ink::Allowed => "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
        Ink::Blocked => "M-3.2-5L0-1.8L3.2-5L5-3.2L1.8 0L5 3.2L3.2 5L0 1.8L-3.2 5L-5 3.2L-1.8 0L-5-3.2z",
        Ink::Unknown => "M0-5.5L5.5 0L0 5.5L-5.5 0zM0-2.7L-2.7 0L0 2.7L2.7 0z",
        Ink::Detour => "M-4-5L5 0L-4 5z",
        Ink::Sensitive => "M0-5L5.5 4.5H-5.5z",
        Ink::Masked => "M-4.5-4.5h9v9h-9zM-2.5-1v2h5v-2z",
    }
}

pub fn icon(card: &Card) -> Icon {
    match &card.subject {
        Subject::Principal(principal) => names::principal_icon(principal),
        Subject::Object(object) => names::object_icon(object),
        Subject::Grant => Icon::KEY,
        Subject::Gap => Icon::LOCK,
        Subject::Fold => Icon::PLUS,
    }
}

fn shape(class: String, [x, y]: [f64; 2], outline: &'static str) -> AnyView {
    view! { <path class=class transform=format!("translate({x} {y})") d=outline /> }.into_any()
}

fn words(class: String, [x, y]: [f64; 2], text: String) -> AnyView {
    view! { <text class=class x=x y=y>{text}</text> }.into_any()
}

fn marked(ink: Ink, at: [f64; 2]) -> Option<AnyView> {
    (ink != Ink::Plain).then(|| shape(format!("glyph {}", ink_class(ink)), at, glyph(ink)))
}

/// The native tooltip. The `view!` macro would make an HTML title of it.
fn tooltip(text: String) -> AnyView {
    leptos::svg::title().child(text).into_any()
}

pub fn paint(scene: Scene, picture: &Picture, paths: Memo<Option<Paths>>) -> AnyView {
    let mut order: Vec<_> = picture.wires.iter().enumerate().collect();
    order.sort_by_key(|(_, wire)| wire.ink != Ink::Plain);
    let wires = order.into_iter().map(|(at, wire)| {
        let ink = ink_class(wire.ink);
        let class = move || match paths.read().as_ref().map(|paths| paths.wires.get(at) == Some(&true)) {
            None => format!("wire {ink}"),
            Some(is_lit) => format!("wire {ink} {}", if is_lit { "lit" } else { "dim" }),
        };
        view! { <g class=class><path class="casing" d=wire.path.clone() /><path class="line" d=wire.path.clone() /><path class="head" d=wire.head.clone() /></g> }
    });
    let cards = picture.cards.iter().enumerate().map(|(at, it)| card(scene, at, it, paths));
    (wires.collect_view(), cards.collect_view()).into_any()
}

fn select(scene: Scene, end: End) -> impl Fn(ev::MouseEvent) {
    move |event| {
        event.stop_propagation();
        scene.selected.set(Mark::at(&scene.picture.get(), end));
    }
}

fn pull(scene: Scene, card: &Card, handle: &Handle) -> impl Fn(ev::MouseEvent) + use<> {
    let (key, handle) = (card.key.clone(), handle.clone());
    move |event| {
        event.stop_propagation();
        scene.pull(&key, &handle);
    }
}

fn card(scene: Scene, at: usize, card: &Card, paths: Memo<Option<Paths>>) -> AnyView {
    let (frame, [left, right]) = (card.frame, MARGINS);
    let room = frame.width - left - right;
    let kind = match card.subject {
        Subject::Principal(_) | Subject::Object(_) if card.is_centre => "centre",
        Subject::Principal(_) | Subject::Object(_) => "",
        Subject::Grant => "grant",
        Subject::Gap => "gap",
        Subject::Fold => "fold",
    };
    let ink = ink_class(card.ink);
    let class = move || {
        let state = match &*paths.read() {
            Some(paths) if paths.ends.first() == Some(&at.into()) => "chosen",
            Some(paths) if paths.ends.iter().all(|end| end.card != at) => "dim",
            _ => "",
        };
        format!("node {kind} {ink} {state}")
    };
    let notes = card.notes.iter().zip(0..).map(|(note, line)| {
        let y = HEAD + f64::from(line) * NOTE + 5.0;
        let text = words(format!("note {}", ink_class(note.ink)), [left, y + 4.5], Font::SMALL.fit(&note.text, room));
        (marked(note.ink, [17.0, y]), text)
    });
    let chevron = if card.handle(Side::Inside).is_some() { 20.0 } else { 0.0 };
    view! {
        <g class=class transform=format!("translate({} {})", frame.x, frame.y) on:click=select(scene, at.into())>
            {tooltip(card.name())}
            <rect class="box" width=frame.width height=frame.height rx="7" />
            {shape("symbol".to_owned(), [9.0, 9.0], icon(card).0)}
            {words("title".to_owned(), [left, 22.0], Font::TITLE.fit(&card.title, room - chevron))}
            {words("subtitle".to_owned(), [left, 39.0], Font::SMALL.fit(&card.subtitle, room))}
            {notes.collect_view()}
            {(0..card.rows.len()).map(|line| row(scene, card, End { card: at, row: Some(line) }, paths)).collect_view()}
            {card.handles.iter().map(|it| handle(scene, card, it)).collect_view()}
        </g>
    }
    .into_any()
}

fn row(scene: Scene, card: &Card, end: End, paths: Memo<Option<Paths>>) -> AnyView {
    let (line, width) = (end.row.unwrap_or_default(), card.frame.width);
    let (row, room) = (&card.rows[line], width - MARGINS[0] - MARGINS[1]);
    let remark = Font::SMALL.fit(&row.remark.text, (room - Font::ROW.width(&row.name) - 12.0).max(room * 0.45));
    let name = Font::ROW.fit(&row.name, room - Font::SMALL.width(&remark) - 6.0);
    let class = move || match &*paths.read() {
        Some(paths) if paths.ends.first() == Some(&end) => "row lit chosen",
        Some(paths) if paths.ends.contains(&end) => "row lit",
        _ => "row",
    };
    view! {
        <g class=class transform=format!("translate(0 {})", card.row_top(line)) on:click=select(scene, end)>
            {tooltip(format!("{}: {}", row.name, row.remark.text))}
            <rect x="2" width=width - 4.0 height=ROW - 1.5 rx="4" />
            <path class="rule" d=format!("M1 0H{}", width - 1.0) />
            {marked(row.remark.ink, [17.0, 12.0])}
            {words("column".to_owned(), [MARGINS[0], 16.0], name)}
            {words(format!("note end {}", ink_class(row.remark.ink)), [width - MARGINS[1], 16.0], remark)}
        </g>
    }
    .into_any()
}

fn handle(scene: Scene, card: &Card, handle: &Handle) -> AnyView {
    let (width, height) = (card.frame.width, card.frame.height);
    let sign = if handle.is_shown { "M-4 0h8" } else { "M-4 0h8M0-4v8" };
    let knob = |x: f64| {
        // Clear of the wires, which meet a card at its middle, its head or its columns.
        let y = if card.rows.is_empty() { height - 4.0 } else { HEAD + 6.0 };
        (view! { <circle cx=x cy=y r="9" /> }, shape("sign".to_owned(), [x, y], sign)).into_any()
    };
    let content = match handle.side {
        Side::Left => knob(0.0),
        Side::Right => knob(width),
        Side::Inside => {
            let chevron = if handle.is_shown { "M-4.5 2L0-2.5L4.5 2" } else { "M-4.5-2L0 2.5L4.5-2" };
            let area = view! { <rect x=width - 30.0 y="4" width="26" height="26" rx="5" /> };
            (area, shape("sign".to_owned(), [width - 17.0, 17.0], chevron)).into_any()
        }
        Side::More if card.rows.is_empty() => {
            view! { <rect class="cover" width=width height=height rx="7" /> }.into_any()
        }
        Side::More => {
            let area = view! { <rect x="2" y=height - ROW width=width - 4.0 height=ROW - 2.0 rx="4" /> };
            (area, words("more".to_owned(), [MARGINS[0], height - 8.0], handle.label.clone())).into_any()
        }
    };
    view! { <g class="handle" on:click=pull(scene, card, handle)>{tooltip(handle.label.clone())}{content}</g> }
        .into_any()
}

/// What the inks in this picture mean.
pub fn legend(picture: &Picture) -> AnyView {
    let inks = [Ink::Allowed, Ink::Blocked, Ink::Unknown, Ink::Detour, Ink::Sensitive, Ink::Masked];
    let used = inks.into_iter().filter(|&ink| picture.wires.iter().any(|wire| wire.ink == ink));
    let entry = |ink| {
        view! {
            <li>
                <svg class=format!("wire {}", ink_class(ink)) width="28" height="8" aria-hidden="true"><path class="line" d="M0 4h28" /></svg>
                {meaning(ink)}
            </li>
        }
    };
    view! { <ul class="inks" aria-label="Legend">{used.map(entry).collect_view()}</ul> }.into_any()
}

pub fn meaning(ink: Ink) -> &'static str {
    match ink {
        Ink::Plain => "",
        Ink::Allowed => "Allowed",
        Ink::Blocked => "Blocked",
        Ink::Unknown => "Unknown",
        Ink::Detour => "By another route",
        Ink::Sensitive => "Sensitive values",
        Ink::Masked => "Masked values",
    }
}
