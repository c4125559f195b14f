//! Writing a file so that a failure leaves the old one.

use crate::error::Error;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// The temporary files that are being written, and have yet to be renamed.
static TEMPORARIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program without unwinding, and leaves no unfinished file.
pub fn exit_at_once(status: u8) -> ! {
    // While the lock is held, no other thread can create a temporary file.
    let unfinished = temporaries();
    unfinished.iter().for_each(|temporary| drop(fs::remove_file(temporary)));
    std::process::exit(status.into())
}

/// Keeps a file in [`TEMPORARIES`] for as long as it lives.
struct Listed(PathBuf);

/// A new hidden file in `folder`.
fn temporary_in(folder: &Path) -> io::Result<(NamedTempFile, Listed)> {
    let mut listed = temporaries();
    let create = |path: &Path| fs::File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".carom").make_in(folder, create)?;
    let path = temporary.path().to_owned();
    listed.insert(path.clone());
    Ok((temporary, Listed(path)))
}

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().remove(&self.0);
    }
}

/// A file that appears at its path, whole, on [`Self::commit`], and otherwise not at all.
pub struct AtomicFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Temporary(BufWriter<NamedTempFile>, Listed),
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
        let (temporary, listed) = temporary_in(folder)?;
        if let Some(old) = old {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { path, sink: Sink::Temporary(BufWriter::new(temporary), listed) })
    }

    /// Lets whoever may read the file run it too.
    pub fn make_executable(&self) -> io::Result<()> {
        #[cfg(unix)]
        if let Sink::Temporary(temporary, _) = &self.sink {
            use std::os::unix::fs::PermissionsExt;
            let file = temporary.get_ref().as_file();
            let mode = file.metadata()?.permissions().mode();
            file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }

    /// What has been written so far, unless it has gone down a pipe.
    pub fn read_back(&mut self) -> io::Result<Option<fs::File>> {
        let Sink::Temporary(temporary, _) = &mut self.sink else { return Ok(None) };
        temporary.flush()?;
        temporary.get_ref().reopen().map(Some)
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    pub fn commit(self) -> io::Result<()> {
        match self.sink {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::Temporary(temporary, _listed) => {
                let temporary = temporary.into_inner()?;
                temporary.as_file().sync_all()?;
                temporary.persist(&self.path)?;
                Ok(())
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Temporary(temporary, _) => temporary,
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

/// As [`write_atomic`], over a file that is `locked`. The lock is held until the file is replaced,
/// except on Windows, which cannot replace a file that is open.
pub fn replace_locked(locked: fs::File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _held = (!cfg!(windows)).then_some(locked);
    write_atomic(path, bytes)
}

/// Creates a file atomically. Fails if `path` exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut temporary, _listed) = temporary_in(path.parent().unwrap_or(Path::new(".")))?;
    temporary.write_all(bytes)?;
    temporary.persist_noclobber(path)?;
    Ok(())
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
