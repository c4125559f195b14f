//! Keeping a game's `storage` in a file. `docs/scripting.md` says when it is written.

mod format;
#[cfg(test)]
mod tests;

use crate::data::Heap;
use crate::error::Error;
use crate::files::{write_atomic, writing};
use crate::game::Game;
use crate::limits;
use format::Refusal;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Changes are written this often at the most, which is also the most that a kill can lose.
const WRITE_PERIOD: Duration = Duration::from_millis(250);

/// Writes to one file the changes that play makes to `storage`, and no others.
pub struct StorageFile {
    path: PathBuf,
    /// What `storage` held when last looked at. `None` while the game is away in its past.
    seen: Option<Heap>,
    looked: Instant,
}

impl StorageFile {
    /// The file of the game with this `id`, or else of its first `scene`. No two names share one,
    /// even on a disk that ignores letter case.
    pub fn usual_path(id: Option<&str>, scene: &str) -> Option<PathBuf> {
        const LONGEST_NAME: usize = 64;
        let (kind, name) = id.map_or(("scene", scene), |id| ("game", id));
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        let mut plain: String = name.chars().filter(|&c| is_plain(c)).take(LONGEST_NAME).collect();
        if plain != name {
            plain += &format!(".{:032x}", xxhash_rust::xxh3::xxh3_128(name.as_bytes()));
        }
        Some(dirs::data_dir()?.join(format!("carom/storage/{kind}-{plain}.json")))
    }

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
        Self { path: path.to_owned(), seen: Some(held), looked: Instant::now() }
    }

    /// To be called before play goes on after [`Self::leave`].
    pub fn resume(&mut self, game: &Game) {
        if self.seen.is_none() {
            self.seen = game.storage();
        }
    }

    /// To be called often during play.
    pub fn poll(&mut self, game: &Game) -> Result<(), Error> {
        if self.looked.elapsed() < WRITE_PERIOD { Ok(()) } else { self.flush(game) }
    }

    /// To be called before the game is changed by anything but play, and at its end.
    pub fn leave(&mut self, game: &Game) -> Result<(), Error> {
        let written = self.flush(game);
        self.seen = None;
        written
    }

    pub fn flush(&mut self, game: &Game) -> Result<(), Error> {
        self.looked = Instant::now();
        let now = self.seen.as_ref().and_then(|_| game.storage());
        now.map_or(Ok(()), |now| self.keep(now))
    }

    /// Writes `now`, if it is a change. A failure is told once for each change.
    pub fn keep(&mut self, now: Heap) -> Result<(), Error> {
        let bytes = format::encode(&now);
        // Bytes are compared because a NaN is not equal to itself.
        if self.seen.replace(now).is_some_and(|before| format::encode(&before) == bytes) {
            return Ok(());
        }
        let write = || {
            if bytes.len() > limits::STORAGE_BYTES {
                return Err(io::Error::other(too_large()));
            }
            self.path.parent().map(fs::create_dir_all).transpose()?;
            write_atomic(&self.path, &bytes)
        };
        writing(&self.path, write())
    }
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
