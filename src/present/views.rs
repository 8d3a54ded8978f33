//! The dialog that pins views, and the bar that steps through them.

use leptos::{ev, html::Dialog, prelude::*};

use super::{Pin, Presenting};
use crate::{
    address::Address,
    pages,
    ui::{self, Icon},
};

impl Presenting {
    pub fn button(self) -> AnyView {
        let open = move || {
            self.change_pins(|_| ());
            self.is_choosing.set(true);
        };
        let badge = move || self.estate.has_pseudonyms().then(|| ui::badge("Pseudonyms"));
        (badge, ui::icon_button(Icon::SCREEN, "Present", open)).into_any()
    }

    fn note(self, place: usize) -> String {
        self.notes
            .get()
            .filter(|_| !self.notes.is_busy.get())
            .and_then(|notes| notes.get(place).cloned())
            .unwrap_or_default()
    }

    pub fn dialog(self) -> AnyView {
        let (node, note) = (NodeRef::<Dialog>::new(), RwSignal::new(String::new()));
        Effect::new(move || match (node.get(), self.is_choosing.get()) {
            (Some(dialog), true) => _ = dialog.show_modal(),
            (Some(dialog), false) => dialog.close(),
            (None, _) => (),
        });
        let pin = move |event: ev::SubmitEvent| {
            event.prevent_default();
            self.pin(note.get());
            note.set(String::new());
        };
        let item = move |(place, pin): (usize, &Pin)| {
            let title = pages::find(&Address::parse(&pin.address).page).map_or("", |page| page.title);
            let (earlier, unpin) = (format!("Move pin {} up", place + 1), format!("Remove pin {}", place + 1));
            view! {
                <li>
                    <span class="muted">{place + 1}</span>
                    <strong>{title}</strong>
                    <span class="clip">{move || self.note(place)}</span>
                    {(place > 0).then(|| ui::icon_button(Icon::UP, earlier, move || self.change_pins(|all| all.get_mut(place - 1..=place).into_iter().for_each(<[Pin]>::reverse))))}
                    {ui::icon_button(Icon::CLOSE, unpin, move || self.change_pins(|all| _ = (place < all.len()).then(|| all.remove(place))))}
                </li>
            }
        };
        let body = move |is_choosing: bool| {
            if !is_choosing {
                return ().into_any();
            }
            view! {
                <div class="dialog-body">
                    <h2>"Present"</h2>
                    <p class="muted">"Pin the views to show, each with a note, then step through them with the arrow keys."</p>
                    <form class="toolbar pinning" on:submit=pin>
                        <input class="field" autofocus aria-label="Note" placeholder="A note for this view" prop:value=note on:input=move |event| note.set(event_target_value(&event)) />
                        <button class="button">{Icon::PLUS.view()}"Pin this view"</button>
                    </form>
                    <ol class="pins">{move || self.pins.read().iter().enumerate().map(item).collect_view()}</ol>
                    <footer class="toolbar">
                        {self.pseudonyms.switch()}
                        <span class="muted">"on screen and in exports"</span>
                        <button type="button" class="button push" on:click=move |_| self.is_choosing.set(false)>"Close"</button>
                        <button type="button" class="button primary" on:click=move |_| self.start()>"Start presenting"</button>
                    </footer>
                </div>
            }
            .into_any()
        };
        let body = ui::afresh(Memo::new(move |_| self.is_choosing.get()), body);
        view! { <dialog node_ref=node aria-label="Present" on:cancel=move |_: ev::Event| self.is_choosing.set(false)>{body}</dialog> }.into_any()
    }

    pub fn bar(self) -> AnyView {
        let count = move || self.pins.read().len();
        let position = move || {
            if count() == 0 { "No pins".to_owned() } else { format!("{} of {}", self.place.get() + 1, count()) }
        };
        view! {
            <section class="presenting-bar" aria-label="Presentation" tabindex="-1">
                <p aria-live="polite">{move || self.note(self.place.get())}</p>
                {ui::icon_button(Icon::BACK, "Previous pin", move || self.step(-1))}
                <span class="muted">{position}</span>
                {ui::icon_button(Icon::CHEVRON, "Next pin", move || self.step(1))}
                {self.pseudonyms.switch()}
                {ui::icon_button(Icon::CLOSE, "Stop presenting", move || self.stop())}
            </section>
        }
        .into_any()
    }
}
