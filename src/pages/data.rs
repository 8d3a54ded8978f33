//! Every object, and every column.

use grantmap_engine::ColumnRow;
use grantmap_session::{Columns, Export, ObjectLine, Objects};
use leptos::prelude::*;

use crate::{
    estate::estate,
    router::router,
    ui::{self, Icon, List, names, words},
};

pub fn page() -> AnyView {
    let estate = estate();
    let export = move || estate.download(Export::Grants, "grants.csv".to_owned());
    let tools = (ui::filter("q", "Filter data"), ui::button(Icon::DOWNLOAD, "Export all grants", export));
    (ui::heading("Data", "Catalogs, schemas, and all that is in them.", tools.into_any()), objects(None)).into_any()
}

/// The objects in a catalog or schema, or all of them, filtered by the parameter `q`.
pub fn objects(within: Option<String>) -> AnyView {
    let (text, within) = (router().param("q"), StoredValue::new(within));
    let list = List {
        label: "Objects",
        noun: ["object", "objects"],
        columns: &[("Name", "4fr"), ("Type", "130px"), ("Owner", "3fr"), ("Comment", "4fr")],
        when_empty: "No object fits this filter.",
    };
    let cells = move |ObjectLine { object, depth, owners, comment }: &ObjectLine| {
        // A filter leaves out the levels above, so each name then stands in full.
        let name = if text.read().is_empty() {
            let link = names::link(
                names::object_address(object),
                names::object_icon(object),
                &object.short_name,
                object.name.clone(),
            );
            (ui::indent(*depth), link).into_any()
        } else {
            names::object(object)
        };
        let owners = owners.iter().map(names::principal).collect_view().into_any();
        vec![name, ui::muted(words::capital(&object.noun)), owners, ui::muted(comment)]
    };
    list.view(move |span| Objects { text: text.get(), within: within.get_value(), span }, cells)
}

pub fn columns_page() -> AnyView {
    let (estate, text) = (estate(), router().param("q"));
    let export = move || estate.download(Export::Columns(text.get()), "columns.csv".to_owned());
    let list = List {
        label: "Columns",
        noun: ["column", "columns"],
        columns: &[("Column", "3fr"), ("Table", "4fr"), ("Type", "2fr"), ("Comment", "4fr")],
        when_empty: "No column that was loaded fits this filter.",
    };
    let cells = |column: &ColumnRow| {
        let name = names::link(names::column_address(column), Icon::COLUMNS, &column.name, column.name.clone());
        let name = (name, column.partition.then(|| ui::badge("partition"))).into_any();
        vec![name, names::object(&column.table), ui::code(&column.data_type), ui::muted(&column.comment)]
    };
    let tools = (ui::filter("q", "Filter columns"), ui::button(Icon::DOWNLOAD, "Export CSV", export));
    (
        ui::heading("Columns", "Every column in the estate, by its name, its comment or its table.", tools.into_any()),
        list.view(move |span| Columns { text: text.get(), span }, cells),
    )
        .into_any()
}
