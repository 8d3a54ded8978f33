fn main() {
    println!("cargo::rustc-env=GRANTMAP_SITE=../../dist");
    // The site is embedded, so a new or first build of it must reach the binary.
    println!("cargo::rerun-if-changed=../../dist");
}
