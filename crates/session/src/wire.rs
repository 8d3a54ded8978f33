//! The messages between page and worker, which are plain JavaScript objects.
//!
//! The page first posts the worker its program, and the worker says `{listening: true}`.
//! The page then sends `{id, name, json, files}`, where `name` is [`LOAD`],
//! [`EXPORT`] or a [`Request::NAME`](crate::Request::NAME), `json` is the request as JSON text, and `files`, for a load,
//! is a list of `[path, File]`. The worker answers in order with `{id, reply, memory}` or `{id, error, memory}`.
//! `reply` is JSON text, or a Blob for an export, and `memory` is the size of the worker's WebAssembly memory in bytes.
//! During a load it also sends `{progress}`, in bytes read, and as its last words `{panic}`.
//! The page learns that an idle worker has started from its refusal of a request with no name.
//!
//! # Measuring
//!
//! - The page leaves User Timing marks: `grantmap:drop` at the drop event, `grantmap:loaded` when the worker has
//!   loaded, and `grantmap:matrix` once the matrix's cells are in the document. A first drop opens the matrix, so
//!   "drop to usable matrix" is the last less the first. `grantmap:rehearsed` says that an empty page has warmed up.
//! - `await grantmap.ask(name, request)` in the page makes one round trip to the worker and gives the parsed reply:
//!   - who can: `ask("Access", {subject: {object: "a.b.c"}, action: "read", verdict: "allowed", span})`
//!   - what can: `ask("Access", {subject: {principal: "ana@example.com"}, action: "read", verdict: "allowed", span})`
//!   - column search: `ask("Columns", {text: "email", span})`
//!   - the search box: `ask("Search", {text: "email"})`
//!
//!   `span` is `{first: 0, count: 50}`, and a list's reply is `{total, first, items}`. None of the four is cached, but
//!   the first column search or search after a load builds the search index.
//! - `grantmap.memory()` is `memory` from the serving worker's latest reply.

pub const LOAD: &str = "Load";
/// Takes a [`LoadEarlier`](crate::LoadEarlier) and files, and replies with empty text.
pub const LOAD_EARLIER: &str = "LoadEarlier";
pub const EXPORT: &str = "Export";
/// Takes a [`MakePack`](crate::MakePack) and the site's files, and replies with a Blob.
pub const PACK: &str = "Pack";
/// See [`Session::verify_json`](crate::Session::verify_json).
pub const VERIFY: &str = "Verify";

pub const LISTENING: &str = "listening";
pub const ID: &str = "id";
pub const NAME: &str = "name";
pub const JSON: &str = "json";
pub const FILES: &str = "files";
pub const REPLY: &str = "reply";
pub const ERROR: &str = "error";
pub const MEMORY: &str = "memory";
pub const PROGRESS: &str = "progress";
pub const PANIC: &str = "panic";
