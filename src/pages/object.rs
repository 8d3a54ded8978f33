//! One object: who has access, its grants, and its columns or contents.

use grantmap_engine::ObjectProfile;
use grantmap_model::{AttributeKey, ObjectKind};
use grantmap_session::{AboutObject, Schema, SchemaLine, Subject};
use leptos::prelude::*;

use super::{
    data, graph, lists,
    sensitive::{self, marks},
};
use crate::{
    address::Address,
    ask::ask,
    router::router,
    ui::{self, Icon, List, names, words},
};

pub fn page() -> AnyView {
    let (key, tab) = (StoredValue::new(router().address().get("name").to_owned()), router().param("tab"));
    let profile = ask(move || Some(AboutObject { key: key.get_value() }));
    let shape = Memo::new(move |_| Some((profile.get()?.children > 0, tab.get())));
    let body = ui::afresh(shape, move |shape| match shape.as_ref().map(|(has_children, tab)| (has_children, &**tab)) {
        None => ().into_any(),
        Some((true, "")) => (filter_bar("Filter data"), data::objects(Some(key.get_value()))).into_any(),
        Some((_, "columns")) => schema(key),
        Some((_, "grants")) => lists::grants(Subject::Object(key.get_value())),
        Some((_, "definition")) => profile.show(|profile| {
            view! { <pre class="card">{attribute(profile, AttributeKey::Definition).map(str::to_owned)}</pre> }
                .into_any()
        }),
        Some(_) => lists::access(Subject::Object(key.get_value())),
    });
    (profile.show(head), body).into_any()
}

fn filter_bar(label: &'static str) -> AnyView {
    view! { <div class="toolbar">{ui::filter("q", label)}</div> }.into_any()
}

fn attribute(profile: &ObjectProfile, wanted: AttributeKey) -> Option<&str> {
    profile.attributes.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value.as_str())
}

fn head(profile: &ObjectProfile) -> AnyView {
    let object = &profile.object;
    let owners =
        if profile.owners.is_empty() { "Not known".into_any() } else { names::joined(&profile.owners, " or ") };
    let mut facts = vec![
        ("Type", words::capital(&object.noun).into_any()),
        ("Owner", owners),
        ("Governed by", if object.hive { "Hive table ACLs" } else { "Unity Catalog" }.into_any()),
    ];
    facts.extend(profile.attributes.iter().filter_map(|(key, value)| {
        let (term, value) = match key {
            AttributeKey::Type if !value.ends_with("VIEW") => ("Kind", words::sentence(value)),
            AttributeKey::Format => ("Format", words::sentence(value)),
            AttributeKey::Isolation => ("Isolation", words::sentence(value)),
            AttributeKey::Location => ("Location", value.clone()),
            AttributeKey::RefreshedAt => ("Columns read", words::moment(value)),
            _ => return None,
        };
        Some((term, value.into_any()))
    }));

    let mut tabs = match profile.children {
        0 => vec![("", "Who has access")],
        _ => vec![("", "Contents"), ("access", "Who controls it")],
    };
    tabs.extend((object.kind == ObjectKind::Table).then_some(("columns", "Columns")));
    tabs.push(("grants", "Grants"));
    tabs.extend(attribute(profile, AttributeKey::Definition).map(|_| ("definition", "Definition")));

    let above = profile.above.iter().map(|level| names::inline(names::object_address(level), &level.short_name));
    let crumbs = std::iter::once(names::inline(Address::to("data"), "Data")).chain(above).collect();
    let matrix = ui::link_button(Icon::MATRIX, "Show in the matrix", Address::to("matrix").with("data", &object.name));
    let matrix = (matrix, graph::links(object)).into_any();
    let comment = attribute(profile, AttributeKey::Comment).map(|comment| view! { <p>{comment.to_owned()}</p> });
    (lists::title(crumbs, names::object_icon(object), &object.short_name, matrix, facts), comment, ui::tabs(tabs))
        .into_any()
}

fn schema(key: StoredValue<String>) -> AnyView {
    let (text, marks) = (router().param("q"), marks::of(key));
    let list = List {
        label: "Columns",
        noun: ["column or field", "columns and fields"],
        columns: &[("#", "32px"), ("Column", "3fr"), ("Type", "2fr"), ("Masks and tags", "4fr"), ("Comment", "3fr")],
        when_empty: "No such column was loaded for this table.",
    };
    let cells = move |line: &SchemaLine| match line {
        SchemaLine::Column(column) => {
            let flags =
                [(column.partition, "partition"), (column.cluster, "clustered"), (!column.nullable, "not null")];
            let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| ui::badge(flag)).collect_view();
            let name = (ui::text(&column.name), flags).into_any();
            vec![
                ui::muted(column.position.to_string()),
                name,
                ui::code(&column.data_type),
                marks::badges(marks, &column.name),
                ui::muted(&column.comment),
            ]
        }
        SchemaLine::Field(field) => {
            let name = (ui::indent(field.depth.into()), ui::text(&field.name)).into_any();
            vec![().into_any(), name, ui::code(&field.data_type), ().into_any(), ().into_any()]
        }
    };
    let view_as = ui::link_button(Icon::EYE, "View as", sensitive::view_as_address("", &key.get_value()));
    let bar = view! { <div class="toolbar">{ui::filter("q", "Filter columns")}{marks::badges(marks, "")}<span class="push">{view_as}</span></div> };
    (bar, list.view(move |span| Schema { key: key.get_value(), text: text.get(), span }, cells)).into_any()
}
