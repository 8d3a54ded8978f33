#!/usr/bin/env bash
# Builds, runs, tests and benchmarks Grantmap. Tools that are missing go into the user's cache folder.
set -euo pipefail

readonly RUST=1.100.1 NODE=26 TRUNK=0.21.14 WASM=wasm32-unknown-unknown SITE_STAMP=target/site-built
readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/grantmap
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
readonly ROOT

usage() {
  cat <<'END'
usage: ./x COMMAND

  run [OPTION...]    build what is missing, then serve the app (options as for `grantmap serve`)
  build              leave the static site in dist/ and the binary at target/release/grantmap
  package            leave a binary archive, a static-site archive and grantmap.html in target/package/
  test [PART...]     run lints and tests; the parts are lint, rust, python, browser and firefox
  bench [OPTION...]  time Grantmap beside DuckDB (see ./x bench --help)
END
}

say() { printf '\n==> %s\n' "$*" >&2; }
fail() { printf 'x: %s\n' "$*" >&2; exit 2; }
have() { command -v "$1" >/dev/null; }

fetch_micromamba() {
  local platform
  case "$(uname -sm)" in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    "Darwin x86_64") platform=osx-64 ;;
    "Darwin arm64") platform=osx-arm64 ;;
    *) fail "no tools are published for $(uname -sm); install Rust, trunk and binaryen yourself" ;;
  esac
  curl -fsSL --create-dirs -o "$CACHE/micromamba.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" ||
    fail "could not download micromamba; install it, then run this again"
  chmod +x "$CACHE/micromamba.part"
  mv "$CACHE/micromamba.part" "$CACHE/micromamba"
}

# from_conda FOLDER PROGRAM PACKAGE...: installs the packages unless FOLDER has PROGRAM, and puts FOLDER on PATH.
from_conda() {
  local folder=$CACHE/$1 program=$2 micromamba
  shift 2
  if [[ ! -x $folder/bin/$program ]]; then
    say "Installing $* from conda-forge"
    micromamba=$(command -v micromamba) || micromamba=$CACHE/micromamba
    [[ -x $micromamba ]] || fetch_micromamba
    rm -rf "$folder"
    "$micromamba" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
  fi
  PATH=$folder/bin:$PATH
}

# builds_wasm COMMAND...: whether that rustc has the WebAssembly target.
builds_wasm() { [[ -d $("$@" --print target-libdir --target "$WASM" 2>/dev/null) ]]; }

use_rustup() {
  export RUSTUP_TOOLCHAIN=$RUST
  PATH=$(dirname "$(rustup which cargo)"):$PATH
}

rustup_provides_rust() {
  have rustup || return 1
  builds_wasm rustup run "$RUST" rustc ||
    rustup toolchain install "$RUST" --no-self-update --profile minimal --component clippy,rustfmt --target "$WASM" >&2
}

need_rust() {
  if [[ ! -x $CACHE/rust-$RUST/bin/cargo ]] && rustup_provides_rust; then
    use_rustup
  else
    from_conda "rust-$RUST" cargo "rust=$RUST" "rust-std-$WASM=$RUST" "trunk=$TRUNK" binaryen
  fi
  have cc || [[ -d $CACHE/rust-$RUST && $(uname) == Linux ]] ||
    fail "Rust needs a C linker: run 'xcode-select --install' on macOS, or install gcc"
}

# The tool must be the very version of the library that it post-processes.
bindgen_version() { awk -F '"' '$0 == "name = \"wasm-bindgen\"" { getline; print $2 }' Cargo.lock; }

need_site_tools() {
  { have trunk && have wasm-opt; } || from_conda site-tools trunk "trunk=$TRUNK" binaryen
  local version
  version=$(bindgen_version)
  if [[ ! -x $CACHE/wasm-bindgen-$version/bin/wasm-bindgen ]]; then
    say "Building wasm-bindgen $version, once"
    cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --locked --debug \
      --root "$CACHE/wasm-bindgen-$version"
  fi
  PATH=$CACHE/wasm-bindgen-$version/bin:$PATH
}

# Takes the site's tools from the cache folder or PATH, installs nothing, and names every one that is missing.
find_site_tools() {
  local version missing=()
  version=$(bindgen_version)
  PATH=$CACHE/wasm-bindgen-$version/bin:$CACHE/rust-$RUST/bin:$CACHE/site-tools/bin:$PATH
  if ! builds_wasm rustc; then
    if builds_wasm rustup run "$RUST" rustc; then use_rustup; else missing+=("Rust's $WASM target: rustup target add $WASM"); fi
  fi
  have trunk || missing+=("trunk: cargo install --locked trunk@$TRUNK")
  have wasm-opt || missing+=("wasm-opt: install your system's binaryen package")
  have gzip || missing+=("gzip: install your system's gzip package")
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version"* ]] ||
    missing+=("wasm-bindgen $version: cargo install --locked wasm-bindgen-cli@$version")
  [[ ${#missing[@]} == 0 ]] || fail "the app cannot be built without these tools:$(printf '\n  %s' "${missing[@]}")
Install them, or set GRANTMAP_INSTALL_TOOLS=1 to have them put into $CACHE."
}

need_node() {
  { have npm && (($(node -p 'parseInt(process.versions.node)') >= NODE)); } || from_conda "node-$NODE" npm "nodejs=$NODE"
  local folder
  for folder in . bench; do
    [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
      (cd "$folder" && npm ci --no-audit --no-fund)
  done
}

need_python() {
  local venv=$CACHE/venv requirements=tests/python/requirements.txt
  if ! cmp -s "$requirements" "$venv/requirements.txt"; then
    python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ||
      from_conda python python3 python=3.12
    say "Installing the Python packages"
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$requirements"
    cp "$requirements" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
}

# Spark runs on these versions.
need_java() {
  [[ $(java -version 2>&1) =~ version\ \"(17|21) ]] && return
  from_conda java java openjdk=17
  export JAVA_HOME=$CACHE/java/lib/jvm
}

is_debian_root() { [[ $EUID == 0 ]] && grep -qsx ID=debian /etc/os-release; }

from_debian() {
  say "Installing $1"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$1"
}

need_firefox() {
  local app=/Applications/Firefox.app/Contents/MacOS/firefox
  if [[ -n ${FIREFOX:-} ]] || have firefox-esr || have firefox; then
    return
  elif [[ -x $app ]]; then
    export FIREFOX=$app
  elif is_debian_root; then
    from_debian firefox-esr
  else
    fail "install Firefox, or set FIREFOX to its path"
  fi
}

need_chromium() {
  local chrome="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
  if [[ -n ${CHROMIUM:-} ]] || have chromium || have chromium-browser || have google-chrome; then
    return
  elif [[ -x $chrome ]]; then
    export CHROMIUM=$chrome
  elif is_debian_root; then
    from_debian chromium
  else
    export PLAYWRIGHT_BROWSERS_PATH=$CACHE/browsers
    npx playwright-core install --no-shell chromium || fail "install Chromium, or set CHROMIUM to its path"
    CHROMIUM=$(node -p 'require("playwright-core").chromium.executablePath()')
    export CHROMIUM
  fi
}

# Trunk rewrites dist/ on every run, which would have the binary built again each time.
site_is_current() {
  [[ -f dist/index.html && -f $SITE_STAMP ]] &&
    [[ -z $(find dist src style crates .cargo index.html ./*.toml Cargo.lock -newer "$SITE_STAMP" -print -quit) ]]
}

build_site() {
  say "Building the site"
  # Offline keeps Trunk to the tools on PATH, and keeps Cargo from downloading too.
  cargo fetch --locked
  # The address that `run` prints is to be the first line on stdout.
  trunk build --offline --locked "$@" >&2
}

# For crates/cli/build.rs. Nobody expects `cargo install` to install other programs unasked.
build_site_for_cargo() {
  if [[ ${GRANTMAP_INSTALL_TOOLS:-} == 1 ]]; then
    need_rust
    need_site_tools
  else
    find_site_tools
  fi
  build_site "$@"
}

build() {
  if ! site_is_current; then
    need_site_tools
    build_site --release
    touch "$SITE_STAMP"
  fi
  say "Building the binary"
  cargo build --release --locked --package grantmap
}

package() {
  build
  local out=target/package version binary site folder
  version=$(target/release/grantmap --version | cut -d ' ' -f 2)
  binary=grantmap-$version-$(rustc --print host-tuple) site=grantmap-$version-site
  rm -rf "$out"
  mkdir -p "$out/$binary/completions"
  cp -R target/release/grantmap README.md ARCHITECTURE.md docs "$out/$binary"
  target/release/grantmap completions bash >"$out/$binary/completions/grantmap.bash"
  target/release/grantmap completions fish >"$out/$binary/completions/grantmap.fish"
  target/release/grantmap completions zsh >"$out/$binary/completions/_grantmap"
  cp -R dist "$out/$site"
  for folder in "$binary" "$site"; do
    cp LICENSE "$out/$folder"
    tar -czf "$out/$folder.tar.gz" -C "$out" "$folder"
    rm -r "${out:?}/$folder"
  done
  target/release/grantmap bundle -o "$out/grantmap.html"
  chmod a+r "$out/grantmap.html"
  printf '%s\n' "$ROOT/$out"/*
}

test_lint() {
  need_node
  have shellcheck || from_conda shellcheck shellcheck shellcheck
  say "Linting"
  shellcheck x .ci/run crates/wasm/finish-site
  cargo fmt --all --check
  npm run --silent lint
  npm run --silent --prefix bench typecheck
  cargo clippy --locked --workspace --all-targets -- -D warnings
  # The binary, the test kit and the stand-in are the only parts that never run in a browser.
  cargo clippy --locked --workspace --exclude grantmap --exclude grantmap-testkit --exclude grantmap-stand-in \
    --target "$WASM" --all-targets -- -D warnings
}

test_rust() {
  say "Running the Rust tests"
  cargo test --locked --workspace
}

test_python() {
  need_python
  need_java
  say "Linting and testing the Python code"
  ruff format --check
  ruff check
  mypy
  cargo build --locked --package grantmap --package grantmap-stand-in
  pytest --quiet
}

test_browser() {
  need_node
  need_chromium
  build
  say "Running the browser tests"
  npm test
}

test_firefox() {
  need_node
  need_firefox
  build
  say "Running the main flows in Firefox"
  node --test tests/browser/firefox.js
}

run_tests() {
  local part
  [[ $# -gt 0 ]] || set -- lint browser firefox rust python
  for part in "$@"; do
    declare -F "test_$part" >/dev/null || fail "no tests are called '$part'; choose from lint, rust, python, browser and firefox"
  done
  for part in "$@"; do "test_$part"; done
}

bench() {
  need_node
  if [[ ${1:-} != --help ]]; then
    need_chromium
    need_python
    build
    cargo build --release --locked --package grantmap-testkit --package grantmap-stand-in
  fi
  node bench/main.js "$@"
}

command=${1:-}
[[ $# == 0 ]] || shift
cd "$ROOT"
case $command in
  run) need_rust; build; cd "$OLDPWD"; exec "$ROOT/target/release/grantmap" serve "$@" ;;
  build) need_rust; build ;;
  package) need_rust; package ;;
  site-for-cargo) build_site_for_cargo "$@" ;;
  test) need_rust; run_tests "$@" ;;
  bench) need_rust; bench "$@" ;;
  help | --help | -h) usage ;;
  *) usage >&2; exit 2 ;;
esac
