//! The lists that the principal and object pages share.

use grantmap_engine::GrantRow;
use grantmap_session::{Access, AccessRow, Export, Grants, Other, Span, Subject};
use leptos::prelude::*;

use crate::{
    estate::estate,
    router::router,
    ui::{self, Icon, List, names, verdicts, words},
};

const ACTIONS: &[(&str, &str)] =
    &[("", "Any action"), ("read", "Read"), ("write", "Write"), ("execute", "Execute"), ("manage", "Manage")];

/// What a principal can reach, or who can reach an object.
pub fn access(subject: Subject) -> AnyView {
    let (router, estate, of_principal) = (router(), estate(), matches!(subject, Subject::Principal(_)));
    let (action, route, verdict, text) =
        (router.parsed("action"), router.parsed("route"), router.parsed("verdict"), router.param("q"));
    let subject = StoredValue::new(subject);
    let request = move |span| Access {
        subject: subject.get_value(),
        action: action.get(),
        route: route.get(),
        verdict: verdict.get(),
        text: text.get(),
        span,
    };
    let list = List {
        label: if of_principal { "What it can reach" } else { "Who has access" },
        noun: ["answer", "answers"],
        columns: if of_principal {
            &[("Object", "3fr"), ("Action", "60px"), ("Verdict", "92px"), ("Route", "110px"), ("Why", "4fr")]
        } else {
            &[("Principal", "3fr"), ("Action", "60px"), ("Verdict", "92px"), ("Route", "110px"), ("Why", "4fr")]
        },
        when_empty: "Nothing that was loaded gives such access.",
    };
    let cells = move |row: &AccessRow| {
        let (Subject::Principal(own) | Subject::Object(own)) = &*subject.read_value();
        let (name, who, on) = match &row.other {
            Other::Principal(principal) => (names::principal(principal), &principal.name, own),
            Other::Object(object) => (names::object(object), own, &object.key),
        };
        let why = names::explaining_named(router.address(), who, on, row.action).to_string();
        vec![
            name,
            ui::text(words::capital(row.action.keyword())),
            verdicts::badge(Some(row.verdict)),
            ui::muted(verdicts::route_words(row.route)),
            view! { <a class="clip why" href=why title=row.via.clone()>{row.via.clone()}</a> }.into_any(),
        ]
    };
    let export = move || estate.download(Export::Access(request(Span::default())), "access.csv".to_owned());
    view! {
        <div class="toolbar">
            {ui::filter("q", if of_principal { "Filter data" } else { "Filter principals" })}
            {ui::choice("action", "Action", ACTIONS)}
            {ui::choice("verdict", "Verdict", verdicts::VERDICTS)}
            {ui::choice("route", "Route", verdicts::ROUTES)}
            <span class="push">{ui::button(Icon::DOWNLOAD, "Export CSV", export)}</span>
        </div>
        {list.view(request, cells)}
    }
    .into_any()
}

pub fn grants(subject: Subject) -> AnyView {
    let subject = StoredValue::new(subject);
    let list = List {
        label: "Grants",
        noun: ["grant or ownership", "grants and ownerships"],
        columns: &[("Principal", "3fr"), ("Privilege", "2fr"), ("On", "3fr"), ("Recorded in", "3fr")],
        when_empty: "No such grant was loaded.",
    };
    let cells = |grant: &GrantRow| {
        let source =
            if grant.note.is_empty() { grant.source.clone() } else { format!("{}; {}", grant.note, grant.source) };
        vec![
            names::principal(&grant.principal),
            ui::code(&grant.privilege),
            names::object(&grant.object),
            ui::muted(source),
        ]
    };
    list.view(move |span| Grants { subject: subject.get_value(), span }, cells)
}

/// The top of a principal's or an object's page.
pub fn title(
    crumbs: Vec<AnyView>,
    icon: Icon,
    name: &str,
    actions: AnyView,
    facts: Vec<(&'static str, AnyView)>,
) -> AnyView {
    let fact = |(term, value)| view! { <div><dt>{term}</dt><dd>{value}</dd></div> };
    view! {
        <header class="heading">
            <div><nav class="crumbs" aria-label="Breadcrumb">{crumbs}</nav><h1>{icon.view()}{name.to_owned()}</h1></div>
            <div class="toolbar">{actions}</div>
        </header>
        <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl>
    }
    .into_any()
}
