//! The whole app as one HTML file, which works from disk and can reach no network.
//!
//! The site's programs are gzipped when it is built, so they are only copied here. `start-page.js` reads them back.

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

const SCRIPT: &str = "page.js";
const STYLE: &str = "style.css";
const ICON: &str = "icon.svg";

/// The files of the built site that [`single_file`] asks for.
pub const SITE_FILES: &[&str] =
    &[SCRIPT, STYLE, ICON, "page-wasm.bin", "worker.js", "worker-wasm.bin", "grantmap_export.py"];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the app's file {0} is missing")]
    Missing(&'static str),
    #[error("the app's file {0} cannot stand inside a page")]
    NotInlinable(&'static str),
}

/// `site` gives each of [`SITE_FILES`] by name. The page finds `embedded` with `browser::embedded::files()`; compress
/// large ones first. The same arguments always give the same text.
pub fn single_file<B: AsRef<[u8]>>(
    site: impl Fn(&str) -> Option<B>,
    embedded: &[(&str, &[u8])],
) -> Result<String, Error> {
    let file = |name| site(name).ok_or(Error::Missing(name));
    let icon = format!("data:image/svg+xml;base64,{}", BASE64.encode(file(ICON)?));
    let style = inlinable(STYLE, file(STYLE)?.as_ref())?.replace(&format!("url(\"{ICON}\")"), &format!("url({icon})"));
    let script = inlinable(SCRIPT, file(SCRIPT)?.as_ref())?;
    let [style_hash, script_hash] = [&style, &script].map(|text| BASE64.encode(Sha256::digest(text)));
    let mut html = format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{script_hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'sha256-{style_hash}'; img-src blob: data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>Grantmap</title>
<link rel="icon" href="{icon}">
<style data-site="{STYLE}">{style}</style>
<script type="module" data-site="{SCRIPT}">{script}</script>
"#
    );
    for name in SITE_FILES.iter().filter(|name| ![SCRIPT, STYLE].contains(name)) {
        push_bytes(&mut html, &format!("data-site=\"{name}\""), file(name)?.as_ref());
    }
    for (name, bytes) in embedded {
        push_bytes(&mut html, &format!("data-embedded=\"{}\"", utf8_percent_encode(name, NON_ALPHANUMERIC)), bytes);
    }
    html += "<body><noscript>Grantmap runs in your browser, and needs JavaScript and WebAssembly.</noscript></body>\n";
    Ok(html)
}

/// The text as an HTML parser will see it, which is what the policy's hash must be of.
fn inlinable(name: &'static str, bytes: &[u8]) -> Result<String, Error> {
    let text = str::from_utf8(bytes).map_err(|_| Error::NotInlinable(name))?.replace("\r\n", "\n");
    let folded = text.to_ascii_lowercase();
    let is_markup = ["</script", "</style", "<!--", "\r", "\0"].iter().any(|mark| folded.contains(mark));
    if is_markup { Err(Error::NotInlinable(name)) } else { Ok(text) }
}

/// Base64 has no character that could end the element.
fn push_bytes(html: &mut String, attribute: &str, bytes: &[u8]) {
    html.extend(["<script type=\"application/octet-stream\" ", attribute, ">"]);
    BASE64.encode_string(bytes, html);
    html.push_str("</script>\n");
}
