//! Finds the site to embed. `./x build` leaves one in `dist/`; for `cargo install`, it is built here.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

fn main() -> ExitCode {
    match site() {
        Ok(site) => {
            println!("cargo::rustc-env=GRANTMAP_SITE={}", site.display());
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn site() -> Result<PathBuf, String> {
    let variable = |name| env::var_os(name).ok_or(format!("Cargo did not set {name}"));
    let root = Path::new(&variable("CARGO_MANIFEST_DIR")?).join("../..");
    let is_release = variable("PROFILE")? == "release";
    // Cargo marks the checkouts that it makes for `cargo install --git`.
    let is_install = root.join(".cargo-ok").exists();
    let dist = root.join("dist");
    // A new or first build of the site must reach the binary.
    println!("cargo::rerun-if-changed={}", dist.display());
    if dist.join("index.html").exists() || !(is_install || is_release) {
        return Ok(dist);
    }
    build_site(&root, Path::new(&variable("OUT_DIR")?), is_release)
}

fn build_site(root: &Path, out: &Path, is_release: bool) -> Result<PathBuf, String> {
    let site = out.join("site");
    let mut x = Command::new("bash");
    x.arg(root.join("x")).args(["site-for-cargo", "--dist"]).arg(&site).args(is_release.then_some("--release"));
    // These describe the binary's build, which also holds the lock on its own target folder.
    for name in ["CARGO", "RUSTC", "RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"] {
        x.env_remove(name);
    }
    x.env("CARGO_TARGET_DIR", out.join("target")).env("CARGO_BUILD_BUILD_DIR", out.join("target"));
    let status = x.stdout(io::stderr()).status().map_err(|error| format!("building the app needs bash: {error}"))?;
    if status.success() { Ok(site) } else { Err("Grantmap's app was not built.".to_owned()) }
}
