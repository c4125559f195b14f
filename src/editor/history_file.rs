//! The file that keeps a document's history from one start of the editor to the next. Each edit adds
//! a line of JSON to it. `docs/editor.md` gives the format.

use super::history::History;
use crate::files::{replace_locked, safe_name, write_atomic};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// A file that has grown larger than this loses its oldest steps when it is next opened.
pub const MOST_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is open in another editor")]
    InUse,
    #[error("it is of version {0}, and this Carom reads {VERSION}")]
    Newer(u32),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// It is locked while this lives, so that two editors cannot write over each other's work.
pub struct HistoryFile {
    file: File,
    /// Where its last whole line ends.
    end: u64,
}

impl HistoryFile {
    /// Where in `folder` the history of `document` is.
    pub fn path_for(document: &Path, folder: &Path) -> PathBuf {
        let real = fs::canonicalize(document).unwrap_or_else(|_| document.to_owned());
        folder.join(format!("{}.jsonl", safe_name(&real.to_string_lossy())))
    }

    /// Also gives the history that it holds. One that is damaged is used as far as it is whole.
    pub fn open(path: &Path) -> Result<(Self, History), Error> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let (mut file, mut bytes) = (open_locked(path)?, Vec::new());
        file.read_to_end(&mut bytes)?;
        let (mut history, mut end) = parse(&bytes)?;
        // Half a line at the end is only an edit that a crash cut short.
        if bytes[end..].contains(&b'\n') {
            write_atomic(&path.with_added_extension("damaged"), &bytes)?;
        }
        if end > MOST_BYTES {
            history = history.newer_half();
            let shorter = next_lines(&history, true)?;
            replace_locked(file, path, &shorter)?;
            history.mark_stored();
            (file, end) = (open_locked(path)?, shorter.len());
        }
        Ok((Self { file, end: end as u64 }, history))
    }

    /// Adds whatever is new in `history`. After a failure, the next call makes up for it.
    pub fn keep(&mut self, history: &mut History) -> io::Result<()> {
        let lines = next_lines(history, self.end == 0)?;
        if !lines.is_empty() {
            self.file.set_len(self.end)?;
            self.file.seek(SeekFrom::Start(self.end))?;
            self.file.write_all(&lines)?;
            self.file.sync_data()?;
            self.end += lines.len() as u64;
            history.mark_stored();
        }
        Ok(())
    }
}

/// On a file system that has no locks, the file is opened unlocked.
fn open_locked(path: &Path) -> Result<File, Error> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::InUse),
        _ => Ok(file),
    }
}

/// The history in `bytes`, and how many of them were whole lines that made sense.
fn parse(bytes: &[u8]) -> Result<(History, usize), Error> {
    let mut history = History::default();
    let mut lines =
        bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let header = lines.next().unwrap_or_default();
    match serde_json::from_slice(header) {
        Ok(Header { version: VERSION }) => {}
        Ok(Header { version }) => return Err(Error::Newer(version)),
        Err(_) => return Ok((history, 0)),
    }
    let mut end = header.len();
    for line in lines {
        if !serde_json::from_slice(line).is_ok_and(|change| history.apply(change)) {
            break;
        }
        end += line.len();
    }
    Ok((history, end))
}

fn next_lines(history: &History, is_first: bool) -> io::Result<Vec<u8>> {
    let mut lines = Vec::new();
    if is_first {
        writeln!(lines, "{}", serde_json::to_string(&Header { version: VERSION })?)?;
    }
    if let Some(change) = history.unstored() {
        writeln!(lines, "{}", serde_json::to_string(&change)?)?;
    }
    Ok(lines)
}
