//! A file to import, wherever its bytes are.

use std::{
    fmt,
    hash::{DefaultHasher, Hasher},
    io::{self, BufRead, BufReader, Cursor, Read},
    rc::Rc,
};

use crate::{ImportError, error::Fault, formats::Text};

type Open = dyn Fn() -> io::Result<Box<dyn Read>>;

#[derive(Clone)]
pub struct Input {
    /// The path as dropped, with `/` between folders. A file inside a folder may be unrelated; one on its own must be
    /// readable.
    pub name: String,
    pub size: u64,
    /// Its place among the inputs as given, which is the order in which scripts run.
    pub(crate) position: usize,
    open: Rc<Open>,
}

impl Input {
    /// `open` gives the bytes from the start each time it is called. They are read in large pieces, so it needs no
    /// buffer of its own.
    pub fn new<R: Read + 'static>(
        name: impl Into<String>,
        size: u64,
        open: impl Fn() -> io::Result<R> + 'static,
    ) -> Self {
        Self { name: name.into(), size, position: 0, open: Rc::new(move || Ok(Box::new(open()?))) }
    }

    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = Shared(Rc::new(bytes.into()));
        Self::new(name, bytes.0.len() as u64, move || Ok(Cursor::new(bytes.clone())))
    }

    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        (self.open)()
    }

    /// All of it, decoded as any input is.
    pub fn text(&self) -> Result<String, ImportError> {
        let read = || -> Result<String, Fault> { Text::open(&mut self.open()?)?.read_all() };
        read().map_err(|fault| ImportError { problems: vec![fault.in_file(&self.name)], is_only_a_roster: false })
    }

    fn fingerprint(&self) -> io::Result<u64> {
        let mut reader = BufReader::with_capacity(1 << 18, self.open()?);
        let mut hasher = DefaultHasher::new();
        while let bytes @ [_, ..] = reader.fill_buf()? {
            hasher.write(bytes);
            let length = bytes.len();
            reader.consume(length);
        }
        Ok(hasher.finish())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({} bytes)", self.name, self.size)
    }
}

#[derive(Clone)]
struct Shared(Rc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// An order that does not depend on the order given.
pub(crate) fn in_order(mut inputs: Vec<Input>) -> Vec<Input> {
    // A folder lists its files in no set order, so they share one position.
    let mut folders = foldhash::HashMap::default();
    for (position, input) in inputs.iter_mut().enumerate() {
        let folder = input.name.split_once('/').map(|(folder, _)| folder.to_owned());
        input.position = folder.map_or(position, |folder| *folders.entry(folder).or_insert(position));
    }
    inputs.sort_by(|a, b| (&a.name, a.size).cmp(&(&b.name, b.size)));
    for namesakes in inputs.chunk_by_mut(|a, b| a.name == b.name && a.size == b.size) {
        // A file that cannot be opened is reported when its turn comes.
        namesakes.sort_by_cached_key(|input| input.fingerprint().ok());
    }
    inputs
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What Spark, Excel and operating systems leave beside the files that matter.
pub(crate) fn is_clutter(path: &str, size: u64) -> bool {
    let name = base_name(path);
    let is_hidden = |part: &str| part.starts_with('.') && !matches!(part, "." | "..");
    is_hidden(name)
        || path.split('/').skip(1).any(is_hidden)
        || path.split('/').any(|part| part == "__MACOSX")
        || ["_SUCCESS", "_started_", "_committed_", "~$"].iter().any(|start| name.starts_with(start))
        || name.ends_with(".crc")
        || matches!(name, "Thumbs.db" | "desktop.ini" | "_metadata" | "_common_metadata")
        || (size == 0 && is_spark_part(path))
}

pub(crate) fn is_spark_part(path: &str) -> bool {
    base_name(path).strip_prefix("part-").is_some_and(|rest| rest.starts_with(|char: char| char.is_ascii_digit()))
}
