//! The list of a pack's files, in the form that `sha256sum --check` reads.

use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256};

use crate::file;

fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub(crate) fn sha256_of(reader: impl Read) -> io::Result<String> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 18, reader), Sha256::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(hex(&hasher.finalize()))
}

pub(crate) fn write(files: &[(&str, Vec<u8>)]) -> String {
    files.iter().map(|(name, bytes)| format!("{}  {name}\n", sha256(bytes))).collect()
}

/// Each file's hash and name, or `None` if a line is something else.
pub(crate) fn read(manifest: &[u8]) -> Option<Vec<(&str, &str)>> {
    let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    str::from_utf8(manifest).ok()?.lines().map(|line| line.split_once("  ").filter(|(hash, _)| is_hash(hash))).collect()
}

/// The files of a pack that has this manifest, itself included. None, if it is no pack's manifest.
pub fn listed_in(manifest: &[u8]) -> Vec<&str> {
    let names: Vec<&str> = read(manifest).into_iter().flatten().map(|(_, name)| name).collect();
    let is_of_a_pack = names.contains(&file::VIEWER) && names.iter().all(|name| file::is_of_a_pack(name));
    if is_of_a_pack { [names, vec![file::MANIFEST]].concat() } else { Vec::new() }
}
