//! Keeping a command from writing over a file that it reads.

use crate::source::Sources;
use std::path::{Path, PathBuf};

/// Refuses if a file that is to be `written` is one of those that are `read`, by whatever path.
pub fn refuse<'a, 'b>(
    read: impl IntoIterator<Item = &'a Path>,
    written: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<(), String> {
    // A file inside a zip stands for the zip.
    let on_disk = |path: &Path| path.ancestors().find(|path| path.is_file())?.canonicalize().ok();
    let read: Vec<PathBuf> = read.into_iter().filter_map(on_disk).collect();
    let is_read = |path: &&PathBuf| path.canonicalize().is_ok_and(|real| read.contains(&real));
    match written.into_iter().find(is_read) {
        Some(path) => Err(format!("{} is being read; write to another file", path.display())),
        None => Ok(()),
    }
}

/// Where on the disk a game's scripts, tracks and sprites are.
pub fn origins(sources: &Sources) -> impl Iterator<Item = &Path> {
    sources.iter().map(|source| Path::new(&source.origin))
}
