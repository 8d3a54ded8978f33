//! Principals and objects. Every name is a link.

use grantmap_engine::{Action, ColumnRow, ObjectRef, Phrase, PrincipalRef, PrincipalType, Span};
use grantmap_model::ObjectKind;
use leptos::prelude::*;

use super::Icon;
use crate::address::Address;

pub fn principal_address(principal: &PrincipalRef) -> Address {
    Address::to("principal").with("name", &principal.name)
}

pub fn object_address(object: &ObjectRef) -> Address {
    Address::to("object").with("name", &object.key)
}

pub fn column_address(column: &ColumnRow) -> Address {
    object_address(&column.table).with("tab", "columns").with("q", &column.name)
}

/// The same view, with the panel open on this cell.
pub fn explaining(view: Address, principal: &PrincipalRef, object: &ObjectRef, action: Action) -> Address {
    explaining_named(view, &principal.name, &object.key, action)
}

pub fn explaining_named(view: Address, principal: &str, object: &str, action: Action) -> Address {
    view.with("who", principal).with("on", object).with("can", action.keyword())
}

pub fn principal_icon(principal: &PrincipalRef) -> Icon {
    match principal.kind {
        PrincipalType::User => Icon::USER,
        PrincipalType::ServicePrincipal => Icon::ROBOT,
        PrincipalType::Group => Icon::GROUP,
        PrincipalType::Recipient => Icon::UPLOAD,
        PrincipalType::Unresolved => Icon::QUESTION,
    }
}

pub fn object_icon(object: &ObjectRef) -> Icon {
    match object.kind {
        ObjectKind::Metastore | ObjectKind::Catalog => Icon::CATALOG,
        ObjectKind::Schema => Icon::FOLDER,
        ObjectKind::Table if object.noun.ends_with("view") => Icon::EYE,
        ObjectKind::Table => Icon::TABLE,
        ObjectKind::Function | ObjectKind::AnonymousFunction => Icon::FUNCTION,
        ObjectKind::AnyFile => Icon::FILE,
        _ => Icon::BOX,
    }
}

/// What to call a principal, then its other name. An application id means nothing to a reader.
pub fn principal_labels(principal: &PrincipalRef) -> [&str; 2] {
    match (principal.name.as_str(), principal.display_name.as_str()) {
        (name, display) if display.is_empty() || display == name => [name, ""],
        (name, display) if principal.kind == PrincipalType::ServicePrincipal => [display, name],
        (name, display) => [name, display],
    }
}

/// What a reader must know before trusting a principal's row.
pub fn principal_remark(principal: &PrincipalRef) -> Option<&'static str> {
    match principal.kind {
        _ if !principal.active => Some("deactivated"),
        PrincipalType::Unresolved => Some("unresolved"),
        _ if !principal.members_known => Some("members unknown"),
        _ => None,
    }
}

/// A link with an icon, cut short if need be.
pub fn link(address: Address, icon: Icon, label: &str, title: String) -> AnyView {
    view! { <a class="name" href=address.to_string() title=title>{icon.view()}<span class="clip">{label.to_owned()}</span></a> }
        .into_any()
}

pub fn principal(principal: &PrincipalRef) -> AnyView {
    (principal_link(principal), principal_remark(principal).map(super::badge)).into_any()
}

pub fn principal_link(principal: &PrincipalRef) -> AnyView {
    let [label, other] = principal_labels(principal);
    link(principal_address(principal), principal_icon(principal), label, format!("{label}\n{other}"))
}

pub fn object(object: &ObjectRef) -> AnyView {
    link(object_address(object), object_icon(object), &object.name, format!("{} {}", object.noun, object.name))
}

/// A link within a sentence.
pub fn inline(address: Address, label: &str) -> AnyView {
    view! { <a href=address.to_string()>{breakable(label)}</a> }.into_any()
}

pub fn inline_principal(principal: &PrincipalRef) -> AnyView {
    inline(principal_address(principal), principal_labels(principal)[0])
}

/// Lets a long name wrap between its words.
pub fn breakable(name: &str) -> AnyView {
    let parts = name.split_inclusive(['_', '.', '@']).enumerate();
    parts.map(|(at, part)| ((at > 0).then(|| view! { <wbr /> }), part.to_owned())).collect_view().into_any()
}

pub fn phrase(phrase: &Phrase) -> AnyView {
    let span = |span: &Span| match span {
        Span::Text(text) => text.clone().into_any(),
        Span::Principal(principal) => inline_principal(principal),
        Span::Object(object) => inline(object_address(object), &object.name),
    };
    phrase.0.iter().map(span).collect_view().into_any()
}

pub fn joined<'a>(principals: impl IntoIterator<Item = &'a PrincipalRef>, between: &'static str) -> AnyView {
    let each = principals.into_iter().enumerate();
    each.map(|(at, principal)| (if at > 0 { between } else { "" }, inline_principal(principal)))
        .collect_view()
        .into_any()
}
