//! Keeping a game's `storage` in a file. `docs/shipping.md` says when it is written.

mod format;
mod identity;
mod merge;
#[cfg(test)]
mod tests;

pub use identity::{Identity, Traits, storage_path};

use crate::data::Heap;
use crate::error::Error;
use crate::files::{write_atomic, writing};
use crate::game::Game;
use crate::limits;
use format::Refusal;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Changes are written this often at the most, which is also the most that a kill can lose.
const WRITE_PERIOD: Duration = Duration::from_millis(250);
/// How long another copy of the game may hold up a write. It may have been stopped half way.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

/// Writes to one file the changes that play makes to `storage`, and no others. What another copy of
/// the game has written there meanwhile stays.
pub struct StorageFile {
    path: PathBuf,
    /// What `storage` held when last looked at. `None` from [`Self::leave`] until [`Self::resume`].
    seen: Option<Heap>,
    /// What `storage` held when it was read, or last written. Only what differs from this is ours
    /// to change in the file.
    written: Heap,
    /// What the last write was to store, if it failed.
    unwritten: Option<Heap>,
    looked: Instant,
}

impl StorageFile {
    /// Also gives what the file holds, and a warning if it was damaged and has been set aside.
    pub fn open(path: &Path) -> Result<(Self, Heap, Option<String>), Error> {
        let failed = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        let (held, warning) = match read(path).map_err(|error| failed(&error))? {
            Ok(held) => (held, None),
            Err(newer @ Refusal::Newer(_)) => return Err(failed(&newer).into()),
            Err(damage) => {
                let aside = set_aside(path).map_err(|error| failed(&error))?;
                let warning =
                    format!("{}; it has been moved to {}", failed(&damage), aside.display());
                (Heap::default(), Some(warning))
            }
        };
        Ok((Self::holding(path, held.clone()), held, warning))
    }

    /// For a file that is known to hold `held`.
    pub fn holding(path: &Path, held: Heap) -> Self {
        Self {
            path: path.to_owned(),
            seen: Some(held.clone()),
            written: held,
            unwritten: None,
            looked: Instant::now(),
        }
    }

    /// To be called before play goes on after [`Self::leave`].
    pub fn resume(&mut self, game: &Game) {
        if self.seen.is_none() {
            let now = self.seen.insert(game.storage());
            // What a rewind has taken back stays in the file.
            self.unwritten.take_if(|unwritten| unwritten != now);
            if self.unwritten.is_none() {
                self.written = now.clone();
            }
        }
    }

    /// To be called often during play.
    pub fn poll(&mut self, game: &Game) -> Result<(), Error> {
        if self.looked.elapsed() < WRITE_PERIOD { Ok(()) } else { self.flush(game) }
    }

    /// To be called before the game is changed by anything but play, and at its end.
    pub fn leave(&mut self, game: &Game) -> Result<(), Error> {
        if let Some(seen) = self.seen.as_mut().filter(|_| self.unwritten.is_some()) {
            *seen = self.written.clone();
        }
        let written = self.flush(game);
        self.seen = None;
        written
    }

    pub fn flush(&mut self, game: &Game) -> Result<(), Error> {
        self.looked = Instant::now();
        if self.seen.is_some() { self.keep(game.storage()) } else { Ok(()) }
    }

    /// Writes `now`, if it is a change. A failed write is reported once, and not retried until the
    /// next change or [`Self::leave`].
    pub fn keep(&mut self, now: Heap) -> Result<(), Error> {
        let bytes = format::encode(&now);
        // Bytes are compared because a NaN is not equal to itself.
        if self.seen.replace(now.clone()).is_some_and(|before| format::encode(&before) == bytes) {
            return Ok(());
        }
        self.unwritten = Some(now.clone());
        writing(&self.path, self.write(&now, bytes))?;
        (self.written, self.unwritten) = (now, None);
        Ok(())
    }

    /// `bytes` are those of `now`.
    fn write(&self, now: &Heap, mut bytes: Vec<u8>) -> io::Result<()> {
        self.path.parent().map(fs::create_dir_all).transpose()?;
        let _lock = lock_folder_of(&self.path);
        if self.path.is_file() {
            match read(&self.path)? {
                Ok(theirs) if theirs == self.written => {}
                Ok(theirs) => bytes = format::encode(&merge::merge(&self.written, now, &theirs)),
                Err(newer @ Refusal::Newer(_)) => return Err(io::Error::other(newer)),
                Err(Refusal::Damaged(_)) => drop(set_aside(&self.path)?),
            }
        }
        if bytes.len() > limits::STORAGE_BYTES {
            return Err(io::Error::other(too_large()));
        }
        write_atomic(&self.path, &bytes)
    }
}

/// Keeps other copies of the game from writing until it is dropped. It is the folder that is locked,
/// since a write replaces the file. Where there are no such locks, the write goes ahead without.
fn lock_folder_of(file: &Path) -> Option<File> {
    let real = fs::canonicalize(file).or_else(|_| std::path::absolute(file)).ok()?;
    // Windows cannot lock a folder, so a file in it stands for it.
    let folder = match cfg!(windows) {
        true => File::create(real.with_file_name(".carom-lock")),
        false => File::open(real.parent()?),
    };
    let (folder, began) = (folder.ok()?, Instant::now());
    while matches!(folder.try_lock(), Err(TryLockError::WouldBlock))
        && began.elapsed() < LOCK_PATIENCE
    {
        std::thread::sleep(Duration::from_millis(1));
    }
    Some(folder)
}

fn too_large() -> String {
    format!("storage has a limit of {} MiB", limits::STORAGE_BYTES >> 20)
}

/// A file that is missing or blank is empty.
fn read(path: &Path) -> io::Result<Result<Heap, Refusal>> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => 0,
        file => file?.take(limits::STORAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?,
    };
    if bytes.len() > limits::STORAGE_BYTES {
        return Err(io::Error::other(too_large()));
    }
    Ok(if bytes.trim_ascii().is_empty() { Ok(Heap::default()) } else { format::decode(&bytes) })
}

/// Renames the file, and never over one that was set aside before.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let aside = path.with_added_extension(format!("damaged-{number}"));
        if !aside.try_exists()? {
            return fs::rename(path, &aside).map(|()| aside);
        }
        number += 1;
    }
}
