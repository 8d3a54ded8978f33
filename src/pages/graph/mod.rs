//! The access graph and the lineage graph. The worker lays them out; this paints them and moves around in them.

mod camera;
mod details;
mod export;
mod paint;
mod selection;
mod stage;

use std::sync::Arc;

use grantmap_engine::{
    Action, ObjectRef, PrincipalRef,
    picture::{Handle, Picture},
};
use grantmap_model::ObjectKind;
use grantmap_session::{Draw, Hubs, Topic};
use leptos::prelude::*;

pub use self::details::badge;
use self::selection::Mark;
use super::sensitive::settings;
use crate::{
    address::Address,
    ask::ask,
    router::{Router, router},
    ui::{self, Icon, names},
};

const ACTIONS: &[(&str, &str)] = &[("", "Read"), ("write", "Write"), ("execute", "Execute"), ("manage", "Manage")];
/// The parameters that belong to one picture.
const PARTICULARS: &[&str] = &["open", "column"];

pub fn access_address(principal: Option<&PrincipalRef>, object: Option<&ObjectRef>, action: Action) -> Address {
    Address::to("graph")
        .with("principal", principal.map_or("", |principal| &principal.name))
        .with("object", object.map_or("", |object| &object.key))
        .with("action", if action == Action::Read { "" } else { action.keyword() })
}

/// An empty `column` means the whole table.
pub fn lineage_address(table: &ObjectRef, column: &str) -> Address {
    Address::to("graph").with("tab", "lineage").with("object", &table.key).with("column", column)
}

/// The ways from an object's page into its graphs.
pub fn links(object: &ObjectRef) -> AnyView {
    let lineage = (object.kind == ObjectKind::Table)
        .then(|| ui::link_button(Icon::GRAPH, "Lineage", lineage_address(object, "")));
    (ui::link_button(Icon::KEY, "Access graph", access_address(None, Some(object), Action::Read)), lineage).into_any()
}

/// What the parts of the page share.
#[derive(Clone, Copy)]
struct Scene {
    router: Router,
    topic: Memo<Option<Topic>>,
    picture: Signal<Arc<Picture>>,
    selected: RwSignal<Option<Mark>>,
    /// The key of the card whose handle was last used. It stays where it is when the picture grows.
    anchor: StoredValue<Option<String>>,
}

impl Scene {
    fn pull(self, card_key: &str, handle: &Handle) {
        let address = self.router.address();
        let mut keys = opened(address.get("open"));
        match handle.is_open {
            true => keys.retain(|key| *key != handle.key),
            false => keys.push(handle.key.clone()),
        }
        self.anchor.set_value(Some(card_key.to_owned()));
        self.router.amend("open", &keys.join("."));
    }
}

fn opened(parameter: &str) -> Vec<String> {
    parameter.split('.').filter(|key| !key.is_empty()).map(str::to_owned).collect()
}

fn topic(address: &Address) -> Option<Topic> {
    let [name, key] = ["principal", "object"].map(|key| Some(address.get(key).to_owned()).filter(|it| !it.is_empty()));
    let action = address.get("action").parse().unwrap_or(Action::Read);
    if address.get("tab") == "lineage" {
        return Some(Topic::Lineage {
            key: key?,
            column: Some(address.get("column").to_owned()).filter(|it| !it.is_empty()),
        });
    }
    Some(match (name, key) {
        (Some(name), Some(key)) => Topic::Cell { name, key, action },
        (Some(name), None) => Topic::Principal { name, action },
        (None, key) => Topic::Object { key: key?, action },
    })
}

pub fn page() -> AnyView {
    let router = router();
    let (open, as_list, tab) = (router.param("open"), router.param("list"), router.param("tab"));
    let topic = Memo::new(move |_| topic(&router.address()));
    let settings = settings::chosen();
    let is_lineage = Memo::new(move |_| *tab.read() == "lineage");

    let body = ui::afresh(Memo::new(move |_| format!("{:?}", topic.get())), move |_| {
        let Some(subject) = topic.get() else { return starts(is_lineage.get()) };
        let drawn =
            ask(move || Some(Draw { topic: subject.clone(), opened: opened(&open.read()), settings: settings.get() }));
        let picture = Signal::derive(move || drawn.get().unwrap_or_default());
        let scene = Scene { router, topic, picture, selected: RwSignal::new(None), anchor: StoredValue::new(None) };
        let state = Memo::new(move |_| (drawn.failure().map(|it| it.to_string()), !as_list.read().is_empty()));
        let content = ui::afresh(state, move |state| match state {
            (Some(failure), _) => ui::problem(failure),
            (None, true) => details::list(scene),
            (None, false) => stage::stage(scene),
        });
        view! { <div class="graph" aria-busy=move || drawn.is_busy.get().to_string()>{content}</div> }.into_any()
    });
    let controls = ui::afresh(is_lineage, |is_lineage| match is_lineage {
        true => (ui::object_picker("object", "Table, view or schema", PARTICULARS), followed_column()).into_any(),
        false => (
            ui::principal_picker("principal", "User or group", PARTICULARS),
            ui::choice("action", "Action", ACTIONS),
            ui::object_picker("object", "Catalog, schema or table", PARTICULARS),
        )
            .into_any(),
    });
    let kind = move |(value, words): (&'static str, &'static str)| {
        let href = move || router.address().with("tab", value).with("open", "").with("column", "").to_string();
        view! { <a href=href aria-current=move || (*tab.read() == value).then_some("true")>{words}</a> }
    };
    let can_export = move || topic.read().is_some() && as_list.read().is_empty();
    view! {
        <header class="graph-head">
            <h1>"Graph"</h1>
            <nav class="tabs" aria-label="Sections">{[("", "Access"), ("lineage", "Data lineage")].map(kind)}</nav>
        </header>
        <div class="toolbar">
            {controls}
            <span class="push">{ui::switch("list", "As a list")}</span>
            {move || can_export().then(export::buttons)}
        </div>
        {body}
    }
    .into_any()
}

/// The column that the picture is limited to, with the way back to all of them.
fn followed_column() -> AnyView {
    let (router, column) = (router(), router().param("column"));
    let release = move || router.go(router.address().with("column", "").with("open", ""));
    ui::live(move || {
        let note = || view! { <span>"Following "<strong>{column.get()}</strong></span>{ui::button(Icon::CLOSE, "Show all columns", release)} };
        (!column.read().is_empty()).then(note).into_any()
    })
}

fn starts(is_lineage: bool) -> AnyView {
    let hubs = ask(|| Some(Hubs {}));
    let links = hubs.show(move |(people, tables)| {
        let person = |it: &PrincipalRef| {
            let address = access_address(Some(it), None, Action::Read);
            names::link(address, names::principal_icon(it), names::principal_labels(it)[0], it.name.clone())
        };
        let table = |it: &ObjectRef| {
            let address =
                if is_lineage { lineage_address(it, "") } else { access_address(None, Some(it), Action::Read) };
            names::link(address, names::object_icon(it), &it.name, it.name.clone())
        };
        let people = (!is_lineage)
            .then(|| view! { <div><h3>"In the most groups"</h3>{people.iter().map(person).collect_view()}</div> });
        view! { {people}<div><h3>"Most used tables"</h3>{tables.iter().map(table).collect_view()}</div> }.into_any()
    });
    let invitation = match is_lineage {
        true => "Name a table or view to see where its data comes from and where it goes.",
        false => {
            "Name a principal to see what it reaches, an object to see who reaches it, or both to trace one answer."
        }
    };
    view! {
        <div class="card graph-start" aria-busy=move || hubs.is_busy.get().to_string()>
            {Icon::GRAPH.view()}
            <p>{invitation}</p>
            <div class="hubs">{links}</div>
        </div>
    }
    .into_any()
}
