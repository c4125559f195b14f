//! Writing a table as CSV.

use crate::error::Error;
use crate::files::{AtomicFile, writing};
use serde::Serialize;
use std::io;
use std::path::Path;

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

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub fn inert_cell(text: &str) -> String {
    let formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula { format!("'{text}") } else { text.to_owned() }
}
