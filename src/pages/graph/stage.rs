//! The picture on screen: pan, zoom, minimap and keyboard.

use std::sync::Arc;

use grantmap_engine::picture::{End, Frame, HEAD, Picture, ROW, Side};
use leptos::{ev, html::Div, prelude::*};

use super::{
    Scene,
    camera::Camera,
    details, paint,
    selection::{self, Mark, Paths},
};
use crate::{
    browser,
    ui::{self, Icon},
};

const KEYS: &str = "Arrows move, Shift and arrows pan, Enter opens, + and − zoom, 0 fits";

#[derive(Clone, Copy)]
struct Stage {
    scene: Scene,
    node: NodeRef<Div>,
    camera: RwSignal<Camera>,
}

impl Stage {
    /// How far the pointer is from the stage's middle, in the stage's own pixels, which present mode enlarges.
    fn offset_of(self, event: &ev::MouseEvent) -> [f64; 2] {
        let Some(area) = self.node.get_untracked().map(|node| node.get_bounding_client_rect()) else { return [0.0; 2] };
        let enlargement = area.width() / self.screen()[0];
        from_middle(event, &area).map(|pixels| pixels / enlargement)
    }

    fn screen(self) -> [f64; 2] {
        let size = self.node.get_untracked().map(|node| [node.client_width(), node.client_height()]);
        size.unwrap_or_default().map(|pixels| f64::from(pixels.max(1)))
    }

    fn steer(self, change: impl FnOnce(Camera, [f64; 2]) -> Camera) {
        self.camera.set(change(self.camera.get_untracked(), self.screen()));
    }

    fn zoom(self, factor: f64) {
        self.steer(|camera, screen| camera.zoomed(factor, [0.0; 2], screen));
    }

    fn fit(self) {
        self.camera.set(Camera::fitting(&self.scene.picture.get_untracked()));
    }

    /// A picture that has outgrown the screen keeps the card that was opened in its place.
    fn follow(self, old: &Picture, new: &Picture) {
        let anchor = self.scene.anchor.get_value();
        let frame =
            |picture: &Picture| Some(picture.cards.iter().find(|card| Some(&card.key) == anchor.as_ref())?.frame);
        self.steer(|camera, screen| match frame(old).zip(frame(new)) {
            Some((old, moved)) if !Camera::fitting(new).is_legible(screen) => {
                camera.shifted([moved.x - old.x, moved.y - old.y], screen)
            }
            _ => Camera::opening(new, screen),
        });
    }

    fn choose(self, picture: &Picture, end: End) {
        let card = &picture.cards[end.card];
        let (top, height) = end.row.map_or((0.0, HEAD), |row| (card.row_top(row), ROW));
        let frame = Frame {
            x: card.frame.x - 20.0,
            y: card.frame.y + top - 20.0,
            width: card.frame.width + 40.0,
            height: height + 48.0,
        };
        self.steer(|camera, screen| camera.revealing(frame, screen));
        self.scene.selected.set(Mark::at(picture, end));
    }

    fn on_key(self, event: &ev::KeyboardEvent) {
        let picture = self.scene.picture.get_untracked();
        let chosen = self.scene.selected.get_untracked().and_then(|mark| mark.find(&picture));
        let key = event.key();
        let direction = match &*key {
            "ArrowLeft" => Some([-1.0, 0.0]),
            "ArrowRight" => Some([1.0, 0.0]),
            "ArrowUp" => Some([0.0, -1.0]),
            "ArrowDown" => Some([0.0, 1.0]),
            _ => None,
        };
        match (&*key, direction, chosen) {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            (_, Some(way), _) if event.shift_key() => {
                self.steer(|camera, screen| camera.panned(way.map(|it| it * 80.0), screen))
            }
            (_, Some([right, down]), Some(from)) => {
                let next = match right == 0.0 {
                    true => selection::stacked(&picture, from, down > 0.0),
                    false => selection::beside(&picture, from, right > 0.0),
                };
                self.choose(&picture, next.unwrap_or(from));
            }
            ("Home", ..) | (_, Some(_), None) => {
                if let Some(centre) = (0..picture.cards.len()).min_by_key(|&at| !picture.cards[at].is_centre) {
                    self.choose(&picture, centre.into());
                }
            }
            ("Enter" | " ", _, Some(end)) => {
                let card = &picture.cards[end.card];
                let sides = [Side::Inside, Side::More, Side::Left, Side::Right];
                if let Some(handle) = sides.into_iter().find_map(|side| card.handle(side)) {
                    self.scene.pull(&card.key, handle);
                }
            }
            ("Escape", _, Some(_)) => self.scene.selected.set(None),
            ("+" | "=", ..) => self.zoom(1.25),
            ("-", ..) => self.zoom(0.8),
            ("0", ..) => self.fit(),
            _ => return,
        }
        event.prevent_default();
    }
}

fn from_middle(event: &ev::MouseEvent, area: &web_sys::DomRect) -> [f64; 2] {
    let [x, y] = [event.client_x(), event.client_y()].map(f64::from);
    [x - area.x() - area.width() / 2.0, y - area.y() - area.height() / 2.0]
}

pub fn stage(scene: Scene) -> AnyView {
    let camera = RwSignal::new(Camera::fitting(&Picture::default()));
    let stage = Stage { scene, node: NodeRef::new(), camera };
    Effect::new(move |old: Option<Arc<Picture>>| {
        let new = scene.picture.get();
        stage.node.track();
        stage.follow(&old.unwrap_or_default(), &new);
        if !new.cards.is_empty() {
            request_animation_frame(|| browser::mark("graph"));
        }
        new
    });
    let paths = Memo::new(move |_| {
        let picture = scene.picture.get();
        Some(Paths::through(&picture, scene.selected.read().as_ref()?.find(&picture)?))
    });

    // Where the pointer last was while pressed, and whether it has moved enough to be a drag and not a click.
    let (grip, is_drag) = (StoredValue::new(None), StoredValue::new(false));
    let on_down = move |event: ev::PointerEvent| {
        grip.set_value((event.button() == 0 && event.is_primary()).then(|| stage.offset_of(&event)));
        is_drag.set_value(false);
    };
    let on_move = move |event: ev::PointerEvent| {
        let Some([x, y]) = grip.get_value().filter(|_| event.buttons() == 1 && event.is_primary()) else { return };
        let now = stage.offset_of(&event);
        let by = [x - now[0], y - now[1]];
        if is_drag.get_value() || by[0].hypot(by[1]) > 4.0 {
            // Captured, the click that ends the drag goes to the stage and not to a card.
            _ = stage.node.get_untracked().map(|node| node.set_pointer_capture(event.pointer_id()));
            is_drag.set_value(true);
            grip.set_value(Some(now));
            stage.steer(|camera, screen| camera.panned(by, screen));
        }
    };
    let on_wheel = move |event: ev::WheelEvent| {
        event.prevent_default();
        let offset = stage.offset_of(&event);
        // A pinch on a trackpad comes as small steps with Ctrl held.
        let steps = (event.delta_y() * if event.ctrl_key() { 0.01 } else { 0.002 }).clamp(-0.4, 0.4);
        stage.steer(|camera, screen| {
            camera.zoomed((-steps).exp(), offset, screen).panned([event.delta_x(), 0.0], screen)
        });
    };
    let on_click = move |_| {
        if !is_drag.get_value() {
            scene.selected.set(None);
        }
    };
    // Painted afresh: patching would leave one card's listeners on another's elements.
    let version = Memo::new(move |last: Option<&u32>| scene.picture.with(|_| last.map_or(0, |last| last + 1)));
    let painted = ui::afresh(version, move |_| paint::paint(scene, &scene.picture.get(), paths));
    let is_full = move || scene.picture.read().is_full;
    view! {
        <div class="card stage">
            <div
                class="canvas"
                node_ref=stage.node
                tabindex="0"
                role="application"
                aria-label="Graph"
                aria-describedby="graph-keys"
                on:keydown=move |event| stage.on_key(&event)
                on:pointerdown=on_down
                on:pointermove=on_move
                on:pointerup=move |_| grip.set_value(None)
                on:wheel=on_wheel
                on:click=on_click
            >
                <svg id=super::export::PICTURE aria-hidden="true" viewBox=move || camera.get().view_box() data-size=move || scene.picture.with(|it| format!("{} {}", it.width, it.height))>
                    {painted}
                </svg>
            </div>
            {minimap(stage)}
            <div class="chosen-card" role="status">{details::chosen(scene)}</div>
            <footer>
                {move || paint::legend(&scene.picture.get())}
                {move || is_full().then(|| ui::badge("The picture is full: centre on a card to go further"))}
                <span id="graph-keys" class="clip push">{KEYS}</span>
                {ui::icon_button(Icon::MINUS, "Zoom out", move || stage.zoom(0.8))}
                {ui::icon_button(Icon::PLUS, "Zoom in", move || stage.zoom(1.25))}
                {ui::icon_button(Icon::FIT, "Fit to the screen", move || stage.fit())}
            </footer>
        </div>
    }
    .into_any()
}

/// Shown whenever part of the picture is out of view.
fn minimap(stage: Stage) -> AnyView {
    let (picture, camera) = (stage.scene.picture, stage.camera);
    let whole = move || Camera(picture.with(|it| Frame { x: 0.0, y: 0.0, width: it.width, height: it.height }));
    let is_all_in_view = move || {
        let (view, all) = (camera.get().0, whole().0);
        view.x <= 1.0
            && view.y <= 1.0
            && view.x + view.width >= all.width - 1.0
            && view.y + view.height >= all.height - 1.0
    };
    let outline = |it: Frame| format!("M{} {}h{}v{}h{}z", it.x, it.y, it.width, it.height, -it.width);
    let cards = move || picture.read().cards.iter().map(|card| outline(card.frame)).collect::<String>();
    let wires = move || picture.read().wires.iter().map(|wire| &*wire.path).collect::<String>();
    let node = NodeRef::<Div>::new();
    let jump = move |event: ev::PointerEvent| {
        let Some(node) = node.get_untracked().filter(|_| event.buttons() == 1) else { return };
        let (area, all) = (node.get_bounding_client_rect(), whole());
        let [x, y] = from_middle(&event, &area).map(|pixels| pixels / all.zoom([area.width(), area.height()]));
        let [x, y] = [x + all.0.width / 2.0, y + all.0.height / 2.0];
        stage.steer(|camera, screen| camera.centred([x, y], screen));
    };
    view! {
        <div class="minimap" node_ref=node hidden=is_all_in_view on:pointerdown=jump on:pointermove=jump>
            <svg aria-hidden="true" viewBox=move || whole().view_box()>
                <path class="wires" d=wires />
                <path class="cards" d=cards />
                <path class="view" d=move || outline(camera.get().0) />
            </svg>
        </div>
    }
    .into_any()
}
