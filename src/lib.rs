//! The Grantmap page. It draws what the worker answers, and decides nothing about access.
//!
//! To add a page, write a module in `pages/`, list it in `pages::PAGES`, and add its request to `grantmap_session`.

pub mod address;
pub mod ask;
pub mod browser;
mod connection;
pub mod estate;
mod keeping;
pub mod notices;
mod packs;
mod pages;
mod policy;
mod present;
mod reviews;
pub mod router;
mod shell;
pub mod ui;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    browser::theme::restore();
    leptos::mount::mount_to_body(shell::app);
    browser::mark("started");
}
