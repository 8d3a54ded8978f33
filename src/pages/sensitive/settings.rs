//! Which tags and names count as sensitive. This browser remembers the choice.

use grantmap_engine::SensitivitySettings;
use leptos::{ev, prelude::*};

use crate::{browser::storage, estate::estate, ui};

const KEY: &str = "grantmap-sensitivity";

type Words = fn(&mut SensitivitySettings) -> &mut Vec<String>;

const FIELDS: [(&str, &str, Words); 3] = [
    (
        "Column names",
        "A column is suspected if its name ends in one of these, perhaps followed by “address”, “number” or the like.",
        |it| &mut it.name_patterns,
    ),
    ("Tags", "A column is sensitive if a tag’s key or value holds one of these words.", |it| &mut it.tag_keys),
    ("Harmless tag values", "With one of these values, such a tag says that the column is not sensitive.", |it| {
        &mut it.harmless_values
    }),
];

pub fn install() {
    let kept = storage().and_then(|storage| serde_json::from_str(&storage.get_item(KEY).ok()??).ok());
    provide_context(RwSignal::<SensitivitySettings>::new(kept.unwrap_or_default()));
}

pub fn chosen() -> RwSignal<SensitivitySettings> {
    expect_context()
}

pub fn form() -> AnyView {
    let (settings, notices) = (chosen(), estate().notices);
    let draft = RwSignal::new(settings.get_untracked());
    let save = move |new: SensitivitySettings| {
        // Where the browser keeps nothing, the choice still holds until the page is closed.
        _ = storage().map(|storage| match new == SensitivitySettings::default() {
            true => storage.remove_item(KEY),
            false => storage.set_item(KEY, &serde_json::to_string(&new).unwrap_or_default()),
        });
        draft.set(new.clone());
        settings.set(new);
        notices.done("Saved. Findings still go by the policy file.");
    };
    let field = move |(label, help, words): (&'static str, &'static str, Words)| {
        let on_input = move |event| {
            let text = event_target_value(&event);
            let entries = text.split([',', ';', '\n']).map(str::trim).filter(|entry| !entry.is_empty());
            *words(&mut draft.write()) = entries.map(str::to_owned).collect();
        };
        view! {
            <label>
                <strong>{label}</strong>
                <span class="muted">{help}</span>
                <textarea class="field" rows="3" spellcheck="false" prop:value=move || words(&mut settings.get()).join(", ") on:input=on_input></textarea>
            </label>
        }
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        save(draft.get_untracked());
    };
    view! {
        <form class="card patterns" on:submit=submit>
            {FIELDS.map(field)}
            <div class="toolbar">
                <button class="button primary">"Save"</button>
                <button type="button" class="button" on:click=move |_| save(SensitivitySettings::default())>"Restore the defaults"</button>
                {ui::muted("Put commas between entries. Letter case and underscores do not matter.")}
            </div>
        </form>
    }
    .into_any()
}
