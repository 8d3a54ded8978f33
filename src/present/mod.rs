//! Present mode: pinned views with notes, full screen and in large type.

mod pins;
mod pseudonyms;
mod views;

use grantmap_session::Reword;
use leptos::{ev, prelude::*, task::spawn_local};

use self::{pins::Pin, pseudonyms::Pseudonyms};
use crate::{
    address::Address,
    ask::{Answer, ask},
    estate::Estate,
    router::Router,
};

#[derive(Clone, Copy)]
pub struct Presenting {
    estate: Estate,
    router: Router,
    pub pseudonyms: Pseudonyms,
    pub is_on: RwSignal<bool>,
    pins: RwSignal<Vec<Pin>>,
    /// The pins' notes, as they may be shown.
    notes: Answer<Vec<String>>,
    place: RwSignal<usize>,
    is_choosing: RwSignal<bool>,
}

pub fn presenting() -> Presenting {
    expect_context()
}

impl Presenting {
    pub fn install(estate: Estate, router: Router) -> Self {
        let (pins, is_on, is_choosing) = (RwSignal::new(Vec::<Pin>::new()), RwSignal::new(false), RwSignal::new(false));
        let notes = ask(move || {
            (is_on.get() || is_choosing.get())
                .then(|| Reword::Hide(pins.read().iter().map(|pin| pin.note.clone()).collect()))
        });
        let presenting = Self {
            estate,
            router,
            pseudonyms: Pseudonyms::install(estate, router),
            is_on,
            pins,
            notes,
            place: RwSignal::new(0),
            is_choosing,
        };
        provide_context(presenting);
        window_event_listener(ev::keydown, move |event| presenting.on_key(&event));
        window_event_listener(ev::fullscreenchange, move |_| {
            if document().fullscreen_element().is_none() {
                is_on.set(false);
            }
        });
        presenting
    }

    /// Starts from what is stored, which another tab may have changed.
    fn change_pins(self, change: impl FnOnce(&mut Vec<Pin>)) {
        let stored = pins::stored();
        let mut all = stored.clone().unwrap_or_else(|| self.pins.get_untracked());
        change(&mut all);
        if stored.unwrap_or_default() != all && !pins::store(&all) {
            self.estate
                .notices
                .problem("The pins were not stored", "The browser refused. They last until this tab is closed.");
        }
        self.pins.set(all);
    }

    fn pin(self, note: String) {
        spawn_local(async move {
            let address =
                self.pseudonyms.reworded(untrack(|| self.router.address()), Reword::Reveal).await.with("demo", "");
            let note = self.pseudonyms.texts(vec![note], Reword::Reveal).await.concat();
            self.change_pins(|all| all.push(Pin { address: address.to_string(), note }));
        });
    }

    fn show(self, place: usize) {
        let Some(pin) = self.pins.read_untracked().get(place).cloned() else { return };
        self.place.set(place);
        spawn_local(async move {
            self.router.go(self.pseudonyms.reworded(Address::parse(&pin.address), Reword::Hide).await)
        });
    }

    fn step(self, by: isize) {
        self.show(self.place.get_untracked().saturating_add_signed(by));
    }

    fn start(self) {
        self.is_choosing.set(false);
        self.is_on.set(true);
        // Where full screen is refused, the large type still helps.
        _ = document().document_element().map(|root| root.request_fullscreen());
        self.show(0);
        request_animation_frame(|| crate::browser::focus(".presenting-bar"));
    }

    fn stop(self) {
        self.is_on.set(false);
        if document().fullscreen_element().is_some() {
            document().exit_fullscreen();
        }
    }

    /// A field, the matrix or a graph that has the focus keeps its own keys.
    fn on_key(self, event: &ev::KeyboardEvent) {
        let is_typing = || {
            event_target::<web_sys::Element>(event)
                .matches("input:not([type=checkbox]), textarea, select")
                .unwrap_or_default()
        };
        if !self.is_on.get_untracked() || event.default_prevented() || event.alt_key() || is_typing() {
            return;
        }
        match &*event.key() {
            "ArrowRight" | "PageDown" => self.step(1),
            "ArrowLeft" | "PageUp" => self.step(-1),
            "Escape" => self.stop(),
            _ => return,
        }
        event.prevent_default();
    }
}
