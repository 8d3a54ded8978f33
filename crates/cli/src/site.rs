//! The app that is built into the binary. `build.rs` says where it comes from.

use std::borrow::Cow;

use anyhow::ensure;
use rust_embed::Embed;

pub const NOT_BUILT: &str = "this binary was built without the app; build it with ./x build";

#[derive(Embed)]
#[folder = "$GRANTMAP_SITE"]
#[allow_missing = true]
pub struct Site;

impl Site {
    pub fn is_built() -> bool {
        Self::get("index.html").is_some()
    }

    /// One of the files in this version's folder.
    pub fn file(name: &str) -> Option<Cow<'static, [u8]>> {
        let path = Self::iter().find(|path| path.split_once('/').is_some_and(|(_, rest)| rest == name))?;
        Some(Self::get(&path)?.data)
    }

    /// The app as one HTML file, with these files inside it.
    pub fn single_file(embedded: &[(&str, &[u8])]) -> anyhow::Result<String> {
        ensure!(Self::is_built(), NOT_BUILT);
        Ok(grantmap_bundle::single_file(Self::file, embedded)?)
    }
}
