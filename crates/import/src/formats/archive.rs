//! Zip archives, and the limits on whatever is unpacked.

use std::{
    cell::Cell,
    io::{self, Cursor, Read},
};

use zip::{ZipArchive, result::ZipError};

use super::{Content, Part, Visit};
use crate::{
    error::{EXPORT_AGAIN, Fault},
    limits,
};

/// How deep in archives a file is, and how much more the outermost one may unpack to.
#[derive(Clone, Copy)]
pub struct Nesting<'a> {
    depth: u8,
    left: &'a Cell<u64>,
}

impl<'a> Nesting<'a> {
    pub fn outermost(left: &'a Cell<u64>) -> Self {
        Self { depth: 0, left }
    }

    pub(super) fn deeper(self) -> Result<Self, Fault> {
        if self.depth == limits::NESTING {
            return Err(Fault::new(
                format!("Archives are nested more than {} deep.", limits::NESTING),
                "Unpack it first.",
            ));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    pub(super) fn counted<R: Read>(self, reader: R) -> impl Read {
        Counted { reader, left: self.left }
    }
}

struct Counted<'a, R> {
    reader: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.left.set(self.left.get().checked_sub(length as u64).ok_or(io::ErrorKind::FileTooLarge)?);
        Ok(length)
    }
}

pub fn read(bytes: Vec<u8>, nesting: Nesting, visit: &mut Visit) -> Result<(), Fault> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|_| Fault::truncated("the list of its contents is missing"))?;
    if archive.decompressed_size().is_some_and(|size| size > nesting.left.get().into()) {
        return Err(io::Error::from(io::ErrorKind::FileTooLarge).into());
    }
    let paths = archive.file_names_raw().map(|path| String::from_utf8_lossy(path).replace('\\', "/"));
    let mut paths: Vec<(String, usize)> = paths.zip(0..).collect();
    let has = |wanted: &str| paths.iter().any(|(path, _)| path == wanted);
    #[cfg(feature = "parquet-and-xlsx")]
    if has("xl/workbook.xml") {
        return super::xlsx::read(archive.into_inner(), visit);
    }
    if has("[Content_Types].xml") || has("mimetype") {
        return Err(Fault::foreign("It is an office document of a kind that Grantmap does not read."));
    }
    paths.sort();
    for (path, index) in paths.iter().filter(|(path, _)| !path.ends_with('/')) {
        let member = archive.by_index(*index).map_err(unreadable)?;
        let bytes = member.size();
        visit(Part::whole("zip"), Content::Member { path, bytes, reader: &mut nesting.counted(member), nesting })?;
    }
    Ok(())
}

fn unreadable(error: ZipError) -> Fault {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidArchive(_) => Fault::new(format!("The file is damaged: {error}."), EXPORT_AGAIN),
        _ => Fault::new("The archive has a password, or a compression other than Deflate.", "Unpack it first."),
    }
}
