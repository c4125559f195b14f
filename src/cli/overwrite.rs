//! Keeping a command from writing over a file that it reads, or writing one twice.

use crate::source::Sources;
use std::path::{Path, PathBuf, absolute};

/// Refuses if a file that is to be `written` is one of those that are `read`, by whatever path, or is
/// given twice.
pub fn refuse<'a, 'b>(
    read: impl IntoIterator<Item = &'a Path>,
    written: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<(), String> {
    // A file inside a zip stands for the zip.
    let on_disk = |path: &Path| path.ancestors().find(|path| path.is_file())?.canonicalize().ok();
    let read: Vec<PathBuf> = read.into_iter().filter_map(on_disk).collect();
    let mut taken = Vec::new();
    // A device, such as /dev/null, can take any number of outputs.
    for path in written.into_iter().filter(|path| path.is_file() || !path.exists()) {
        let Ok(real) = path.canonicalize().or_else(|_| absolute(path)) else { continue };
        if read.contains(&real) {
            return Err(format!("{} is being read; write to another file", path.display()));
        } else if taken.contains(&real) {
            return Err(format!("{} is given for two outputs; give each its own", path.display()));
        }
        taken.push(real);
    }
    Ok(())
}

/// Where on the disk a game's scripts, tracks and sprites are.
pub fn origins(sources: &Sources) -> impl Iterator<Item = &Path> {
    sources.iter().map(|source| Path::new(&source.origin))
}
