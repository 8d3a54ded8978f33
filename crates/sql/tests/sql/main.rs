#![allow(clippy::unwrap_used, clippy::panic)]

mod references;
mod scripts;
