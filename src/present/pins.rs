//! Pinned views, as this browser stores them: with real names, whatever is on screen.

use serde::{Deserialize, Serialize};

use crate::browser::storage;

const KEY: &str = "grantmap-pins";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    /// The URL fragment.
    pub address: String,
    pub note: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    pins: Vec<Pin>,
}

pub fn stored() -> Option<Vec<Pin>> {
    serde_json::from_str::<Stored>(&storage()?.get_item(KEY).ok()??).ok().map(|stored| stored.pins)
}

/// False if the browser has storage, and refuses.
pub fn store(pins: &[Pin]) -> bool {
    let text = serde_json::to_string(&Stored { version: VERSION, pins: pins.to_vec() }).unwrap_or_default();
    storage().is_none_or(|storage| storage.set_item(KEY, &text).is_ok())
}
