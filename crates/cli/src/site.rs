//! The app that is built into the binary. `build.rs` says where it comes from.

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

    /// The app as one HTML file, with these files inside it.
    pub fn single_file(embedded: &[(&str, &[u8])]) -> anyhow::Result<String> {
        ensure!(Self::is_built(), NOT_BUILT);
        let file = |name: &str| {
            let path = Self::iter().find(|path| path.split_once('/').is_some_and(|(_, rest)| rest == name))?;
            Some(Self::get(&path)?.data)
        };
        Ok(grantmap_bundle::single_file(file, embedded)?)
    }
}
