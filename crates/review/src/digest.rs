//! SHA-256 of snapshots and of items.

use std::io::{self, BufWriter, Write};

use grantmap_engine::EntitlementKey;
use grantmap_model::Snapshot;
use sha2::{Digest, Sha256};

struct Hashing(Sha256);

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// In hexadecimal, of the snapshot as it is saved, before any gzip.
pub fn snapshot_sha256(snapshot: &Snapshot) -> String {
    let mut hashing = Hashing(Sha256::new());
    // Hashing never fails.
    _ = snapshot.write_json(BufWriter::with_capacity(1 << 16, &mut hashing));
    hashing.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first 128 bits of the hash of these texts.
pub fn of_texts(texts: &[&str]) -> u128 {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.len() as u64).to_be_bytes());
        hasher.update(text);
    }
    hasher.finalize().first_chunk().map_or(0, |first| u128::from_be_bytes(*first))
}

/// INVARIANT: review files hold the sum of these, so the recipe must not change.
pub fn fingerprint(key: &EntitlementKey) -> u128 {
    of_texts(&[key.kind.keyword(), &key.holder, &key.what, &key.on])
}

/// The same in any order.
pub fn sum(fingerprints: impl Iterator<Item = u128>) -> String {
    format!("{:032x}", fingerprints.fold(0, u128::wrapping_add))
}
