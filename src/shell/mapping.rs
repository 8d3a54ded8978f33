//! Saying what an unknown table lists, and which column is which.

use std::{collections::BTreeMap, sync::Arc};

use grantmap_import::{FieldInfo, Mapping, Problem, UnknownTable};
use grantmap_session::Rejected;
use leptos::{ev, prelude::*};

use crate::{
    browser,
    estate::estate,
    ui::{self, Icon, words},
};

pub fn mapping_form(rejected: Arc<Rejected>, problem: Problem, go_back: impl Fn() + 'static) -> AnyView {
    let estate = estate();
    let Problem { file, table: Some(table), .. } = problem else { return ().into_any() };
    let recipe = RwSignal::new(String::new());
    let columns = StoredValue::new(BTreeMap::new());
    let kinds =
        rejected.recipes.iter().map(|it| view! { <option value=it.id.clone()>{words::capital(&it.title)}</option> });
    let kinds = kinds.collect_view();
    let header = table.header.clone();
    let fields = ui::afresh(Memo::new(move |_| recipe.get()), move |id| {
        columns.write_value().clear();
        let fields = rejected.recipes.iter().filter(|recipe| recipe.id == id).flat_map(|recipe| &recipe.fields);
        fields.map(|field| field_choice(field, &header, columns)).collect_view().into_any()
    });
    let title = format!("Map the columns of {file}");
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let mapping = Mapping { file: file.clone(), recipe: recipe.get(), columns: columns.get_value() };
        estate.retry(|options| options.mappings.push(mapping));
    };
    request_animation_frame(|| browser::focus("dialog select"));
    view! {
        <form class="dialog-body" on:submit=submit>
            <h2 id="dialog-title">{title}</h2>
            {sample(&table)}
            <div class="mapping">
                <label>
                    <strong>"This table lists"</strong>
                    <select required on:change=move |event| recipe.set(event_target_value(&event))>
                        <option value="">"Choose…"</option>
                        {kinds}
                    </select>
                </label>
                {fields}
            </div>
            <footer class="toolbar">
                {ui::button(Icon::CLOSE, "Back", go_back)}
                <button class="button primary">"Load"</button>
            </footer>
        </form>
    }
    .into_any()
}

fn field_choice(field: &FieldInfo, header: &[String], columns: StoredValue<BTreeMap<String, String>>) -> AnyView {
    let name = field.name.clone();
    let on_change = move |event| match event_target_value(&event) {
        column if column.is_empty() => _ = columns.write_value().remove(&name),
        column => _ = columns.write_value().insert(name.clone(), column),
    };
    let options = header.iter().map(|column| view! { <option value=column.clone()>{column.clone()}</option> });
    view! {
        <label>
            <span>{words::sentence(&field.name)}<span class="muted">{(!field.required).then_some(" (optional)")}</span></span>
            <select required=field.required on:change=on_change>
                <option value="">{if field.required { "Choose a column…" } else { "None" }}</option>
                {options.collect_view()}
            </select>
        </label>
    }
    .into_any()
}

fn sample(table: &UnknownTable) -> AnyView {
    let row = |cells: &Vec<String>| view! { <tr>{cells.iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view()}</tr> };
    view! {
        <div class="card sample" tabindex="0" role="group" aria-label="The first rows">
            <table>
                <thead><tr>{table.header.iter().map(|name| view! { <th>{name.clone()}</th> }).collect_view()}</tr></thead>
                <tbody>{table.rows.iter().take(3).map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
