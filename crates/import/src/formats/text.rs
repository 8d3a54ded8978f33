//! Bytes to text, a piece at a time: UTF-8, or UTF-16 after its byte-order mark.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::{error::Fault, limits};

/// Small enough to stay in the processor's cache while it is decoded, split and interned.
const PIECE: usize = 1 << 18;

pub struct Text<'a> {
    reader: &'a mut dyn Read,
    decoder: Decoder,
    bytes: Vec<u8>,
    /// Decoded, and not yet taken by the format.
    pub pending: String,
    /// The number of the line on which `pending` starts.
    pub line: u32,
    pub is_at_end: bool,
}

impl<'a> Text<'a> {
    pub fn open(reader: &'a mut dyn Read) -> Result<Self, Fault> {
        let decoder = UTF_8.new_decoder();
        let mut text = Self { reader, decoder, bytes: Vec::new(), pending: String::new(), line: 1, is_at_end: false };
        text.read_piece()?;
        let read = text.decode();
        if text.pending.contains('\0') || (read.is_err() && text.bytes.contains(&0)) {
            return Err(Fault::foreign("It is in a binary format that Grantmap does not read."));
        }
        read?;
        if text.is_at_end && text.pending.trim().is_empty() {
            return Err(Fault::foreign("The file is empty."));
        }
        Ok(text)
    }

    pub fn read_all(mut self) -> Result<String, Fault> {
        while !self.is_at_end {
            self.read_more()?;
            if self.pending.len() as u64 > limits::DOCUMENT_BYTES {
                return Err(Fault::too_large("A file of this format", limits::DOCUMENT_BYTES));
            }
        }
        Ok(self.pending)
    }

    /// Adds a piece to `pending`, or doubles it, so that parsing a long value again and again stays linear.
    pub fn read_more(&mut self) -> Result<(), Fault> {
        if self.is_at_end {
            return Ok(());
        }
        self.read_piece()?;
        self.decode()
    }

    fn read_piece(&mut self) -> Result<(), Fault> {
        let wanted = PIECE.max(self.pending.len());
        self.bytes.resize(wanted, 0);
        let mut length = 0;
        while length < wanted && !self.is_at_end {
            let read = self.reader.read(&mut self.bytes[length..])?;
            length += read;
            self.is_at_end = read == 0;
        }
        self.bytes.truncate(length);
        Ok(())
    }

    fn decode(&mut self) -> Result<(), Fault> {
        let room = self.decoder.max_utf8_buffer_length_without_replacement(self.bytes.len()).unwrap_or(usize::MAX);
        self.pending.try_reserve(room).map_err(std::io::Error::from)?;
        match self.decoder.decode_to_string_without_replacement(&self.bytes, &mut self.pending, self.is_at_end).0 {
            DecoderResult::InputEmpty => Ok(()),
            _ => {
                let fault = Fault::new("The text is not in UTF-8.", "Save it again as UTF-8 (in Excel: CSV UTF-8).");

                Err(fault.at(self.line + line_breaks(&self.pending)).if_foreign(self.line == 1))
            }
        }
    }
}

pub fn line_breaks(text: &str) -> u32 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u32
}
