//! Writing a table as CSV.

use crate::error::Error;
use crate::files::{AtomicFile, writing};
use serde::Serialize;
use std::fs::File;
use std::io;
use std::path::Path;

/// Names past this many get no column.
const MOST_COLUMNS: usize = 1024;

/// A CSV file that appears, whole, when it is finished.
pub struct CsvFile<'a> {
    path: &'a Path,
    writer: csv::Writer<AtomicFile>,
    headings: Vec<String>,
    /// How many leading columns every row fills by position.
    fixed: usize,
    /// How many headings are in the header that has been written.
    written: usize,
}

impl<'a> CsvFile<'a> {
    /// `columns` are the fixed headings, separated by spaces. Those in `named` follow them.
    pub fn create(path: &'a Path, columns: &str, named: &[&str]) -> Result<Self, Error> {
        let fixed = columns.split(' ').count();
        let headings: Vec<_> =
            columns.split(' ').chain(named.iter().copied()).map(Into::into).collect();
        let writer = writing(path, start(path, &headings))?;
        Ok(Self { path, writer, fixed, written: headings.len(), headings })
    }

    pub fn is_fixed(&self, heading: &str) -> bool {
        self.headings[..self.fixed].iter().any(|fixed| fixed == heading)
    }

    /// Tuples and arrays inside `row` are laid out flat. A name that is new in `named` adds a
    /// column, except in a pipe, where the header cannot be rewritten.
    pub fn add(&mut self, row: impl Serialize, named: &[(String, f64)]) -> Result<(), Error> {
        let mut cells = vec![None; self.headings.len() - self.fixed];
        for (name, value) in named {
            match self.headings[self.fixed..].iter().position(|heading| heading == name) {
                Some(column) => cells[column] = Some(*value),
                None if self.writer.get_ref().is_stream() || cells.len() >= MOST_COLUMNS => {}
                None => {
                    self.headings.push(name.clone());
                    cells.push(Some(*value));
                }
            }
        }
        writing(self.path, self.writer.serialize((row, cells)).map_err(io::Error::from))
    }

    pub fn finish(self) -> Result<(), Error> {
        let finish = || {
            let mut file = self.writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
            match file.read_back()?.filter(|_| self.headings.len() > self.written) {
                Some(narrow) => {
                    widen(narrow, start(self.path, &self.headings)?, self.headings.len())
                }
                None => file.commit(),
            }
        };
        writing(self.path, finish())
    }
}

fn start(path: &Path, headings: &[String]) -> io::Result<csv::Writer<AtomicFile>> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.flexible(true).has_headers(false).from_writer(AtomicFile::create(path)?);
    writer.write_record(headings.iter().map(|heading| inert_cell(heading)))?;
    Ok(writer)
}

/// Copies the rows of `narrow`, filling each out to `width` with empty cells.
fn widen(narrow: File, mut writer: csv::Writer<AtomicFile>, width: usize) -> io::Result<()> {
    for row in csv::ReaderBuilder::new().flexible(true).from_reader(narrow).byte_records() {
        writer.write_record(row?.iter().chain(std::iter::repeat(&[][..])).take(width))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)?.commit()
}

/// `text` as a CSV cell that a spreadsheet will not take for a formula.
pub fn inert_cell(text: &str) -> String {
    let formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula { format!("'{text}") } else { text.to_owned() }
}
