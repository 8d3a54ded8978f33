//! A folder beside the snapshot that holds a run's replies until the snapshot is written.

use std::{
    cell::RefCell,
    collections::{HashMap, hash_map::Entry},
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use grantmap_collect::{Error, Progress, Store};
use indicatif::{ProgressBar, ProgressStyle};

pub struct Journal {
    folder: PathBuf,
    /// Lines of `key`, a tab and `text`. The collection is made anew by each run, from these and from new replies.
    replies: RefCell<File>,
    /// The start and length of each text that an earlier run kept.
    earlier: HashMap<String, (u64, usize)>,
    files: RefCell<HashMap<String, BufWriter<File>>>,
    bar: ProgressBar,
}

fn failed(error: io::Error) -> Error {
    Error::Store(error.to_string())
}

impl Journal {
    pub fn open(folder: PathBuf, is_fresh: bool) -> anyhow::Result<Self> {
        let context = || format!("cannot write {}", folder.display());
        let mut maker = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut maker, 0o700);
        maker
            .create(&folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
            .with_context(context)?;
        let replies =
            File::options().read(true).append(true).create(true).open(folder.join("replies")).with_context(context)?;
        replies.try_lock().map_err(|_| anyhow!("another run is collecting into {}", folder.display()))?;
        let earlier = if is_fresh { replies.set_len(0).map(|()| HashMap::new()) } else { index(&replies) }
            .with_context(context)?;
        _ = fs::remove_dir_all(folder.join("collection"));
        fs::create_dir(folder.join("collection")).with_context(context)?;
        let bar = ProgressBar::new(0)
            .with_style(ProgressStyle::with_template("{msg:32} {wide_bar} {human_pos}/{human_len} {elapsed}")?);
        Ok(Self { folder, replies: RefCell::new(replies), earlier, files: RefCell::default(), bar })
    }

    pub fn is_resumed(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Ends the run, and gives the folder of its collection.
    pub fn close(&self) -> io::Result<PathBuf> {
        self.bar.finish_and_clear();
        self.files.take().values_mut().try_for_each(Write::flush)?;
        Ok(self.folder.join("collection"))
    }

    pub fn remove(self) -> io::Result<()> {
        drop(self.replies);
        fs::remove_dir_all(self.folder.join("collection"))?;
        fs::remove_file(self.folder.join("replies"))?;
        fs::remove_dir(&self.folder)
    }

    pub fn folder_for(snapshot: &Path) -> PathBuf {
        snapshot.with_added_extension("unfinished")
    }
}

/// Cuts off a last line that an interruption left short.
fn index(file: &File) -> io::Result<HashMap<String, (u64, usize)>> {
    let (mut reader, mut line, mut start, mut found) = (BufReader::new(file), Vec::new(), 0, HashMap::new());
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        if let Some(tab) = line.iter().rposition(|&byte| byte == b'\t') {
            found.insert(
                String::from_utf8_lossy(&line[..tab]).into_owned(),
                (start + tab as u64 + 1, line.len() - tab - 2),
            );
        }
        start += line.len() as u64;
        line.clear();
    }
    file.set_len(start).map(|()| found)
}

impl Store for Journal {
    fn append(&self, file: &str, line: &str) -> Result<(), Error> {
        let mut files = self.files.borrow_mut();
        let out = match files.entry(file.to_owned()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(new) => {
                new.insert(BufWriter::new(File::create(self.folder.join("collection").join(file)).map_err(failed)?))
            }
        };
        writeln!(out, "{line}").map_err(failed)
    }

    fn remember(&self, key: &str, text: &str) -> Result<(), Error> {
        self.replies.borrow_mut().write_all(format!("{key}\t{text}\n").as_bytes()).map_err(failed)
    }

    fn recall(&self, key: &str) -> Option<String> {
        let (&(start, length), mut file) = (self.earlier.get(key)?, self.replies.borrow_mut());
        let mut text = vec![0; length];
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut text)).ok()?;
        String::from_utf8(text).ok()
    }

    fn report(&self, progress: &Progress) {
        self.bar.update(|state| {
            state.set_len(progress.found);
            state.set_pos(progress.done);
        });
        self.bar.set_message(progress.stage.clone());
    }
}
