//! A form's row for choosing some catalogs, schemas and tables.

use grantmap_session::{Objects, Span};
use leptos::prelude::*;

use super::Icon;
use crate::ask::ask;

#[derive(Clone, Copy, Default)]
pub struct ScopeField {
    added: RwSignal<Vec<String>>,
    typed: RwSignal<String>,
}

impl ScopeField {
    pub fn of(objects: Vec<String>) -> Self {
        Self { added: RwSignal::new(objects), ..Self::default() }
    }

    fn add(self) {
        let object = self.typed.get_untracked().trim().to_owned();
        self.added.update(|added| added.extend((!object.is_empty() && !added.contains(&object)).then_some(object)));
        self.typed.set(String::new());
    }

    /// As typed, with what is still in the field. None means everything.
    pub fn chosen(self) -> Vec<String> {
        self.add();
        self.added.get_untracked()
    }

    pub fn view(self) -> AnyView {
        let Self { added, typed } = self;
        let found = ask(move || Some(Objects { text: typed.get(), within: None, span: Span { first: 0, count: 12 } }));
        let options = move || {
            found.get().map(|all| {
                all.items.iter().map(|it| view! { <option value=it.object.key.clone()></option> }).collect_view()
            })
        };
        let chip = move |object: String| {
            let (label, shown) = (format!("Leave out {object}"), super::text(&object));
            let leave_out = move || added.update(|all| all.retain(|it| *it != object));
            view! { <span class="chosen-cause">{shown}{super::icon_button(Icon::CLOSE, label, leave_out)}</span> }
        };
        view! {
            <label for="scope">"Scope"</label>
            <div class="toolbar">
                <input id="scope" class="field" list="scope-suggestions" placeholder=move || if added.read().is_empty() { "Everything, or a catalog, schema or table" } else { "Add another" } spellcheck="false" autocomplete="off"
                    prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) />
                {super::icon_button(Icon::PLUS, "Add another object", move || self.add())}
                <datalist id="scope-suggestions">{options}</datalist>
                {move || added.get().into_iter().map(chip).collect_view()}
            </div>
        }
        .into_any()
    }
}
