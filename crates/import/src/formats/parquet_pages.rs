//! Stands between the `parquet` crate's pages and its decoders. It unpacks zstd, for which that crate needs C, and
//! refuses pages too short for their levels or their texts, on which that crate panics.

use std::io::Read;

use bytes::Bytes;
use parquet::{
    basic::Encoding,
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result},
    file::serialized_reader::SerializedPageReader,
};
use ruzstd::decoding::StreamingDecoder;

use crate::limits;

pub struct Pages {
    pub reader: SerializedPageReader<Bytes>,
    /// If so, `reader` was told that its pages are not compressed.
    pub is_zstd: bool,
    pub has_levels: bool,
    pub is_text: bool,
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.reader.get_next_page()? else { return Ok(None) };
        // In each case, lengths and the bytes that they count follow one another to the end: levels too, in version 1.
        let is_plain_text = self.is_text
            && match page {
                Page::DictionaryPage { .. } => true,
                Page::DataPage { encoding, def_level_encoding, .. } => {
                    encoding == Encoding::PLAIN && (!self.has_levels || def_level_encoding == Encoding::RLE)
                }
                Page::DataPageV2 { encoding, .. } => encoding == Encoding::PLAIN,
            };
        let (bytes, is_packed, plain, least) = match &mut page {
            Page::DictionaryPage { buf, .. } => (buf, true, 0, 0),
            Page::DataPage { buf, num_values: 0, .. } => (buf, true, 0, 0),
            Page::DataPage { buf, .. } => (buf, true, 0, if self.has_levels { size_of::<u32>() } else { 1 }),
            Page::DataPageV2 { buf, is_compressed, def_levels_byte_len, rep_levels_byte_len, .. } => {
                let levels = def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize;
                (buf, *is_compressed, levels, levels)
            }
        };
        if self.is_zstd && is_packed {
            unpack(bytes, plain)?;
        }
        if bytes.len() < least {
            return Err(too_short());
        }
        if is_plain_text {
            seal(bytes, plain)?;
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.reader.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.reader.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// The first `plain` bytes are not compressed.
fn unpack(page: &mut Bytes, plain: usize) -> Result<()> {
    let (levels, packed) = page.split_at_checked(plain).ok_or_else(too_short)?;
    let mut unpacked = levels.to_vec();
    if !packed.is_empty() {
        let decoder = StreamingDecoder::new(packed).map_err(|error| ParquetError::General(error.to_string()))?;
        decoder.take(limits::DOCUMENT_BYTES).read_to_end(&mut unpacked)?;
    }
    *page = unpacked.into();
    Ok(())
}

/// Ends the texts with a length that cannot be met, so that reading one too many is an error.
fn seal(page: &mut Bytes, start: usize) -> Result<()> {
    let (mut rest, mut end) = (&page[start..], start);
    while let Some(after) =
        rest.split_first_chunk().and_then(|(length, text)| text.get(u32::from_le_bytes(*length) as usize..))
    {
        (rest, end) = (after, page.len() - after.len());
    }
    if end == start && rest.len() >= size_of::<u32>() {
        return Err(too_short());
    }
    *page = [&page[..end], &i32::MAX.to_le_bytes()].concat().into();
    Ok(())
}

fn too_short() -> ParquetError {
    ParquetError::General("a page is too short".into())
}
