//! Which catalogs and schemas are open. The parameter `tree` holds the depth, then the exceptions, one to a line.

use crate::{address::Address, router::Router};

pub struct Tree {
    pub depth: Option<u8>,
    pub toggled: Vec<String>,
}

impl Tree {
    pub fn in_address(address: &Address) -> Self {
        let mut lines = address.get("tree").split('\n');
        Self { depth: lines.next().and_then(|depth| depth.parse().ok()), toggled: lines.map(str::to_owned).collect() }
    }

    /// Opens or closes one column. `depth` is the one in force, which the address may have left to the engine.
    pub fn toggle(router: Router, depth: u8, key: &str) {
        let mut toggled = Self::in_address(&router.address()).toggled;
        match toggled.iter().position(|known| known == key) {
            Some(at) => _ = toggled.remove(at),
            None => toggled.push(key.to_owned()),
        }
        toggled.insert(0, depth.to_string());
        router.set("tree", &toggled.join("\n"));
    }
}
