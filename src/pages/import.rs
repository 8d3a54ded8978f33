//! What each file was taken for, what the files leave open, and where they disagree.

use grantmap_import::{Missing, NOT_USED, Question};
use grantmap_model::Source;
use grantmap_session::{Conflict, Export, Imports, ImportsReply};
use leptos::{ev, prelude::*};

use crate::{
    ask::ask,
    browser::store,
    estate::estate,
    keeping::{Keeping, snapshot_file_name},
    router::router,
    ui::{self, Icon, words},
};

pub fn page() -> AnyView {
    let (estate, keeping, first) = (estate(), Keeping::find(), router().param("first"));
    let imports = ask(move || Some(Imports { first: first.read().parse().unwrap_or(0) }));
    let actions = (
        ui::button(Icon::DOWNLOAD, "Save snapshot", move || {
            estate.download(Export::Snapshot, snapshot_file_name(estate))
        }),
        store::is_possible().then(|| ui::button(Icon::LOCK, "Keep in this browser", move || keeping.keep())),
        ui::button(Icon::CLOSE, "Start over", move || estate.close()),
    );
    (
        ui::heading("Import", "Drop more files anywhere, or paste a table, to add to these.", actions.into_any()),
        keeping.offer(false),
        imports.show(|imports| (questions(imports), disagreements(imports), files(imports)).into_any()),
    )
        .into_any()
}

fn questions(imports: &ImportsReply) -> Option<AnyView> {
    let items =
        view! { <ul class="questions">{imports.questions.items.iter().enumerate().map(question).collect_view()}</ul> };
    let aside = words::shown_of(imports.questions.items.len(), imports.questions.total);
    (imports.questions.total > 0).then(|| ui::card("Questions", aside, items.into_any()))
}

fn question((index, question): (usize, &Question)) -> AnyView {
    let (estate, asked, list_id) = (estate(), question.clone(), format!("candidates-{index}"));
    let node = NodeRef::<leptos::html::Input>::new();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Some(input) = node.get() else { return };
        let mut inputs = estate.inputs();
        inputs.load.options.answers.push(asked.answer(input.value().trim()));
        input.set_value("");
        estate.load(inputs);
    };
    let wanted = match question.missing {
        Missing::Catalog => "Catalog",
        Missing::Schema => "catalog.schema",
        Missing::Object => "Full name",
        Missing::Principal => "User or group",
    };
    let candidates = question.candidates.iter().map(|name| view! { <option value=name.clone() /> }).collect_view();
    view! {
        <li>
            <div>
                <strong>{question.file.clone()}</strong>" "
                {question.blocking.then(|| view! { <span class="badge unknown">"Not used until answered"</span> })}
                <p>{question.text.clone()}</p>
            </div>
            <form class="toolbar" on:submit=submit>
                <input class="field" required node_ref=node list=list_id.clone() placeholder=wanted aria-label=format!("{wanted} for {}", question.file) />
                <datalist id=list_id>{candidates}</datalist>
                <button class="button primary">"Answer"</button>
            </form>
        </li>
    }
    .into_any()
}

fn disagreements(imports: &ImportsReply) -> Option<AnyView> {
    let row = |conflict: &Conflict| {
        let says = |(value, source): (String, String)| view! { <td>{value}<span class="source">{source}</span></td> };
        view! { <tr><td>{conflict.subject.clone()}</td><td>{conflict.field.clone()}</td>{conflict.values.clone().map(says)}</tr> }
    };
    let all = &imports.disagreements;
    let table = view! {
        <table class="files">
            <thead><tr><th>"About"</th><th>"Field"</th><th>"One source says"</th><th>"Another says"</th></tr></thead>
            <tbody>{all.items.iter().map(row).collect_view()}</tbody>
        </table>
    };
    (all.total > 0)
        .then(|| ui::card("Where sources disagree", words::shown_of(all.items.len(), all.total), table.into_any()))
}

fn files(imports: &ImportsReply) -> AnyView {
    let sources = &imports.sources;
    let table = view! {
        <table class="files">
            <thead>
                <tr>
                    <th>"File"</th><th>"Taken for"</th><th class="number">"Rows used"</th><th class="number">"Skipped"</th>
                    <th>"Remarks"</th><th><span class="unseen">"Remove"</span></th>
                </tr>
            </thead>
            <tbody>{sources.items.iter().map(file).collect_view()}</tbody>
        </table>
        {ui::pager(sources, Imports::ROWS)}
    };
    ui::card("Files", words::number(sources.total), table.into_any())
}

fn file(source: &Source) -> AnyView {
    let estate = estate();
    let skipped = source
        .skipped
        .iter()
        .map(|it| format!("{} skipped, first at row {}: {}", words::counted(it.rows, "row"), it.first_row, it.reason));
    let remarks = skipped.chain(source.notes.iter().cloned()).map(|remark| view! { <p>{remark}</p> }).collect_view();
    let name = source.name.clone();
    let is_removable = estate.inputs().files.iter().any(|given| given.path == name);
    let remove = move || {
        let mut inputs = estate.inputs();
        inputs.files.retain(|given| given.path != name);
        if inputs.files.is_empty() { estate.close() } else { estate.load(inputs) }
    };
    let encoding = [source.format.clone(), words::bytes(source.bytes)].join(", ");
    view! {
        <tr>
            <td>{source.name.clone()}<span class="source">{encoding.trim_start_matches(", ").to_owned()}</span></td>
            <td class:muted=source.recipe == NOT_USED>{words::capital(&source.recipe)}</td>
            <td class="number">{words::number(source.rows_used)}</td>
            <td class="number">{words::number(source.skipped.iter().map(|it| it.rows).sum::<u64>())}</td>
            <td class="muted">{remarks}</td>
            <td>{is_removable.then(|| ui::icon_button(Icon::CLOSE, format!("Remove {}", source.name), remove))}</td>
        </tr>
    }
    .into_any()
}
