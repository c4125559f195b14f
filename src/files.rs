//! Writing a file so that a failure leaves the old one.

use crate::error::Error;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// The hidden files that are being written, and have yet to be given their names.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every unfinished file, for a program that is about to exit without unwinding.
pub fn remove_drafts() {
    drafts().iter().for_each(|draft| drop(fs::remove_file(draft)));
}

/// Keeps a draft in [`DRAFTS`] for as long as it lives.
struct Listed(PathBuf);

impl Listed {
    fn new(draft: &Path) -> Self {
        drafts().insert(draft.to_owned());
        Self(draft.to_owned())
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        drafts().remove(&self.0);
    }
}

/// A file that appears at its path, whole, on [`Self::commit`], and otherwise not at all.
pub struct AtomicFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Draft(BufWriter<NamedTempFile>, Listed),
    /// A pipe or a device, such as `/dev/stdout`, which must be written to and not replaced.
    Stream(BufWriter<fs::File>),
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let stream = fs::OpenOptions::new().write(true).open(path)?;
            return Ok(Self { path: path.to_owned(), sink: Sink::Stream(BufWriter::new(stream)) });
        }
        // Through a link, it is the file pointed at that is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        let create = |draft: &Path| fs::File::create_new(draft);
        let draft = tempfile::Builder::new().prefix(".carom").make_in(folder, create)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let listed = Listed::new(draft.path());
        Ok(Self { path, sink: Sink::Draft(BufWriter::new(draft), listed) })
    }

    /// Lets whoever may read the file run it too.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let Sink::Draft(draft, _) = &self.sink {
            use std::os::unix::fs::PermissionsExt;
            let file = draft.get_ref().as_file();
            let mode = file.metadata()?.permissions().mode();
            file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }

    /// What has been written so far, unless it has gone down a pipe.
    pub fn read_back(&mut self) -> io::Result<Option<fs::File>> {
        let Sink::Draft(draft, _) = &mut self.sink else { return Ok(None) };
        draft.flush()?;
        draft.get_ref().reopen().map(Some)
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    pub fn commit(self) -> io::Result<()> {
        match self.sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::Draft(draft, _listed) => {
                let draft = draft.into_inner()?;
                draft.as_file().sync_all()?;
                draft.persist(&self.path)?;
                Ok(())
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Draft(draft, _) => draft,
            Sink::Stream(stream) => stream,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Writes `bytes` to `path` through an [`AtomicFile`].
pub fn write_atomic(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// A file's name that stands for `name`, which may be any text. No two give the same, even on a
/// disk that ignores letter case.
pub fn safe_name(name: &str) -> String {
    const LONGEST: usize = 64;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    let plain: String = name.chars().filter(|&c| is_plain(c)).take(LONGEST).collect();
    if plain == name {
        return plain;
    }
    format!("{plain}.{:032x}", xxhash_rust::xxh3::xxh3_128(name.as_bytes()))
}

/// Where Carom keeps what is the user's and belongs in no mod.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("carom"))
}

/// Names the file in an error.
pub fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
