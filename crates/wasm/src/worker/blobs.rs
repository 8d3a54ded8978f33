//! Browser files as Rust readers and writers, a few megabytes at a time.

use std::io::{self, Read, Write};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

/// A dropped folder may hold files that are opened only to see that they are no exports.
const FIRST_SLICE_BYTES: usize = 512 << 10;
const SLICE_BYTES: usize = 4 << 20;

pub struct BlobReader {
    blob: Blob,
    /// How much of the blob has been fetched.
    fetched: f64,
    slice: Uint8Array,
    slice_bytes: u32,
    /// How much of the slice has been read.
    taken: u32,
    on_fetched: fn(u32),
}

impl BlobReader {
    pub fn new(blob: Blob, on_fetched: fn(u32)) -> Self {
        Self { blob, fetched: 0.0, slice: Uint8Array::new_with_length(0), slice_bytes: 0, taken: 0, on_fetched }
    }

    fn fetch(&mut self) -> Result<(), JsValue> {
        let bytes = if self.fetched == 0.0 { FIRST_SLICE_BYTES } else { SLICE_BYTES };
        let slice = self.blob.slice_with_f64_and_f64(self.fetched, self.fetched + bytes as f64)?;
        self.slice = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into());
        (self.slice_bytes, self.taken) = (self.slice.length(), 0);
        self.fetched += f64::from(self.slice_bytes);
        (self.on_fetched)(self.slice_bytes);
        Ok(())
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken == self.slice_bytes && (self.fetched == 0.0 || self.fetched < self.blob.size()) {
            let unreadable = "the browser can no longer read it; if it was moved or changed, drop it again";
            self.fetch().map_err(|_| io::Error::other(unreadable))?;
        }
        let count = buffer.len().min((self.slice_bytes - self.taken) as usize);
        let end = self.taken + count as u32;
        self.slice.subarray(self.taken, end).copy_to(&mut buffer[..count]);
        self.taken = end;
        Ok(count)
    }
}

/// Hands what is written to the browser, so that a long export never sits in this program's memory.
#[derive(Default)]
pub struct BlobWriter(Array);

impl BlobWriter {
    pub fn buffered() -> io::BufWriter<Self> {
        io::BufWriter::with_capacity(SLICE_BYTES, Self::default())
    }

    pub fn finish(out: io::BufWriter<Self>) -> io::Result<Blob> {
        Blob::new_with_blob_sequence(&out.into_inner()?.0).map_err(|_| io::Error::other(NO_ROOM))
    }
}

const NO_ROOM: &str = "the browser has no room for this file";

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)));
        self.0.push(&part.map_err(|_| io::Error::other(NO_ROOM))?.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
