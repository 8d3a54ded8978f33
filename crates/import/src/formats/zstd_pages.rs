//! Unpacks zstd pages in Rust, because the `parquet` crate's own support needs C.

use std::io::Read;

use bytes::Bytes;
use parquet::{
    column::page::{Page, PageMetadata, PageReader},
    errors::{ParquetError, Result},
    file::serialized_reader::SerializedPageReader,
};
use ruzstd::decoding::StreamingDecoder;

use crate::limits;

/// Wraps a reader that was told that its pages are not compressed.
pub struct ZstdPages(pub SerializedPageReader<Bytes>);

impl PageReader for ZstdPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let mut page = self.0.get_next_page()?;
        match &mut page {
            Some(Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) => unpack(buf, 0)?,
            Some(Page::DataPageV2 { buf, is_compressed: true, def_levels_byte_len, rep_levels_byte_len, .. }) => {
                unpack(buf, def_levels_byte_len.saturating_add(*rep_levels_byte_len) as usize)?;
            }
            _ => {}
        }
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for ZstdPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// The first `plain` bytes are not compressed.
fn unpack(page: &mut Bytes, plain: usize) -> Result<()> {
    let (levels, packed) = page.split_at_checked(plain).ok_or(ParquetError::General("a page is too short".into()))?;
    let mut unpacked = levels.to_vec();
    if !packed.is_empty() {
        let decoder = StreamingDecoder::new(packed).map_err(|error| ParquetError::General(error.to_string()))?;
        decoder.take(limits::DOCUMENT_BYTES).read_to_end(&mut unpacked)?;
    }
    *page = unpacked.into();
    Ok(())
}
