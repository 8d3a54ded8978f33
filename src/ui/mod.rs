//! The parts that pages are made of.

mod controls;
mod icon;
mod list;
pub mod names;
mod picker;
mod scope;
mod scroller;
mod take_away;
pub mod verdicts;

pub use controls::{button, choice, file_picker, filter, folder_picker, icon_button, link_button, pager, switch, tabs};
pub use grantmap_engine::words;
pub use icon::Icon;
use leptos::prelude::*;
pub use list::{Cursor, List};
pub use picker::{object_picker, principal_picker};
pub use scope::ScopeField;
pub use scroller::{Axis, scroller};
pub use take_away::take_away;

/// A view that is patched whenever a signal that it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let draw: Box<dyn Fn() -> AnyView + Send + Sync> = Box::new(draw);
    (move || draw()).into_any()
}

/// A view that is thrown away and made anew, with new state, whenever `key` changes.
pub fn afresh<K>(key: Memo<K>, draw: impl Fn(K) -> AnyView + Clone + Send + 'static) -> AnyView
where
    K: Clone + Eq + std::hash::Hash + Send + Sync + 'static,
{
    view! { <For each=move || [key.get()] key=K::clone children=move |key| untrack(|| draw(key)) /> }.into_any()
}

/// One line, cut short if need be, with all of it in a tooltip.
pub fn text(text: impl Into<String>) -> AnyView {
    line("clip", text.into())
}

pub fn muted(text: impl Into<String>) -> AnyView {
    line("clip muted", text.into())
}

pub fn code(text: &str) -> AnyView {
    line("clip code", text.to_owned())
}

/// Sets what follows in by this many levels of a tree.
pub fn indent(depth: usize) -> AnyView {
    (depth > 0).then(|| view! { <span class="branch" style=("--depth", depth.to_string())></span> }).into_any()
}

/// The progress of a job that runs in steps. `share` is from 0 to 1.
pub fn working(label: &'static str, share: f32) -> AnyView {
    view! { <p class="empty">{label}<br /><progress aria-label=label value=share></progress></p> }.into_any()
}

fn line(class: &'static str, text: String) -> AnyView {
    let title = text.clone();
    view! { <span class=class title=title>{text}</span> }.into_any()
}

pub fn badge(text: impl Into<String>) -> AnyView {
    view! { <span class="badge">{text.into()}</span> }.into_any()
}

pub fn empty(text: &'static str) -> AnyView {
    view! { <p class="empty">{text}</p> }.into_any()
}

pub fn problem(text: String) -> AnyView {
    view! { <div class="callout blocked" role="alert">{Icon::WARNING.view()}<div>{words::capital(&text)}</div></div> }
        .into_any()
}

pub fn caution(text: String) -> AnyView {
    view! { <div class="callout unknown">{Icon::WARNING.view()}<div>{text}</div></div> }.into_any()
}

pub fn heading(title: &'static str, subtitle: &'static str, actions: AnyView) -> AnyView {
    view! {
        <header class="heading">
            <div><h1>{title}</h1><p class="muted">{subtitle}</p></div>
            <div class="toolbar">{actions}</div>
        </header>
    }
    .into_any()
}

pub fn card(title: &'static str, aside: impl Into<String>, content: AnyView) -> AnyView {
    view! {
        <section class="card">
            <header><h2>{title}</h2><span class="muted">{aside.into()}</span></header>
            {content}
        </section>
    }
    .into_any()
}

/// Bars as well as a colour.
pub fn severity(severity: grantmap_engine::findings::Severity) -> AnyView {
    let class = format!("badge severity {severity}");
    view! { <span class=class><span class="bars"></span>{words::capital(severity.keyword())}</span> }.into_any()
}
