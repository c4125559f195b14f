//! What the commands that write files have in common.

use super::Error;
use crate::files::AtomicFile;
use crate::source::Sources;
use serde::Serialize;
use std::io;
use std::path::{Path, PathBuf};

/// Names the file in an error.
pub fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}

/// Refuses if a file that is to be `written` is one of those that are `read`, by whatever path.
pub fn spare<'a>(
    read: impl IntoIterator<Item = &'a Path>,
    written: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), String> {
    let read: Vec<PathBuf> = read.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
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

/// A CSV file that appears, whole, when it is finished.
pub struct CsvFile<'a> {
    path: &'a Path,
    writer: csv::Writer<AtomicFile>,
}

impl<'a> CsvFile<'a> {
    /// `columns` are the headings, between spaces.
    pub fn create(path: &'a Path, columns: &str) -> Result<Self, Error> {
        let mut writer = csv::Writer::from_writer(writing(path, AtomicFile::create(path))?);
        writing(path, writer.write_record(columns.split(' ')).map_err(io::Error::from))?;
        Ok(Self { path, writer })
    }

    /// Tuples and arrays inside `row` are laid out flat.
    pub fn add(&mut self, row: impl Serialize) -> Result<(), Error> {
        writing(self.path, self.writer.serialize(row).map_err(io::Error::from))
    }

    pub fn finish(self) -> Result<(), Error> {
        let file = self.writer.into_inner().map_err(csv::IntoInnerError::into_error);
        writing(self.path, file.and_then(AtomicFile::commit))
    }
}
