//! What the commands that write files have in common.

use super::Error;
use crate::world::files::AtomicFile;
use serde::Serialize;
use std::io;
use std::path::Path;

/// Names the file in an error.
pub fn writing<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|error| format!("cannot write {}: {error}", path.display()).into())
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
