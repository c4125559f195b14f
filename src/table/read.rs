//! Splitting a table into rows and cells. Its separator and its decimal mark are decided here, once
//! for the whole file.

use super::number::Decimal;
use super::separator::{self, MARKS, SPACES};
use std::borrow::Cow;

/// What a table is like is judged by this many of its first rows.
pub const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TableError {
    /// From 1.
    pub line: u32,
    pub message: String,
}

pub struct Table<'a> {
    text: Cow<'a, str>,
    separator: char,
    decimal: Decimal,
    /// How many rows there are, with titles and headers.
    pub height: usize,
    /// How many cells its usual row has.
    pub width: usize,
}

impl<'a> Table<'a> {
    pub fn read(text: &'a str) -> Result<Self, TableError> {
        let separator = separator::declared(text).unwrap_or_else(|| separator::of(text));
        let text = without_spaces_before_quotes(text, separator);
        let mut table = Self { text, separator, decimal: Decimal::Either, height: 0, width: 0 };
        let mut widths: Vec<_> = table.rows().take(SAMPLE_ROWS).map(|r| r.cells.len()).collect();
        widths.sort_unstable();
        table.width = widths.get(widths.len() / 2).copied().unwrap_or(0);

        let (mut height, mut last) = (0, (0, ""));
        let rows = table.rows().inspect(|row| (height, last) = (height + 1, (row.line, row.text)));
        // A title or a comment may give a version as 1.2, in any country.
        let is_title = |row: &Row| row.cells.len() < table.width;
        let body = rows.skip_while(is_title).filter(|row| !row.text.starts_with("# "));
        let decimal = Decimal::of(body)?;
        if let (line, text) = last
            && text.contains('\n')
            && text.matches('"').count() % 2 == 1
        {
            let message = "a quote that is opened here is never closed".to_owned();
            return Err(TableError { line, message });
        }
        Ok(Self { decimal, height, ..table })
    }

    /// The rows, but for those with nothing in any cell.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let Self { ref text, separator, decimal, .. } = *self;
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        let (mut start, mut next_line) = (0, 1);
        let line_ends = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        let next = move || {
            // Text in memory, with rows of any length, gives the reader nothing to fail on.
            reader.read_record(&mut record).ok().filter(|&more| more)?;
            let read = text.get(start..reader.position().byte() as usize)?;
            let own = read.trim_start_matches(['\r', '\n']);
            let line = next_line + line_ends(&read[..read.len() - own.len()]);
            (start, next_line) = (start + read.len(), next_line + line_ends(read));
            let (text, cells) = (own.trim_end_matches(['\r', '\n']), cells_of(&record, separator));
            Some(Row { line, text, cells, separator, decimal })
        };
        std::iter::from_fn(next).filter(|row| !row.cells.is_empty() && !row.is_wrapping())
    }
}

/// A quote opens a cell only right after the separator, and people type a space there.
fn without_spaces_before_quotes(text: &str, separator: char) -> Cow<'_, str> {
    if separator == SPACES || !text.contains(" \"") {
        return text.into();
    }
    let parts = text.split('"').zip([true, false].into_iter().cycle()).map(|(part, is_outside)| {
        let trimmed = part.trim_end_matches(' ');
        if is_outside && trimmed.ends_with([separator, '\n']) { trimmed } else { part }
    });
    parts.collect::<Vec<_>>().join("\"").into()
}

fn cells_of(record: &csv::StringRecord, separator: char) -> Vec<String> {
    let cells = record.iter().map(str::trim);
    let cells = cells.filter(|cell| separator != SPACES || !cell.is_empty());
    let mut cells: Vec<String> = cells.map(str::to_owned).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// A row that is not blank.
#[derive(Clone, Debug, PartialEq)]
pub struct Row<'a> {
    /// The line on which it starts, from 1.
    pub line: u32,
    /// As it stands in the file.
    pub text: &'a str,
    /// Without their quotes and padding, and without any empty ones at the end.
    pub cells: Vec<String>,
    separator: char,
    decimal: Decimal,
}

impl Row<'_> {
    /// The cell at `position`, from 0. Those past the end are empty.
    pub fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", String::as_str)
    }

    pub fn number(&self, position: usize) -> Option<f64> {
        self.decimal.parse(self.cell(position))
    }

    /// How many of the cells are numbers.
    pub fn count_numbers(&self) -> usize {
        (0..self.cells.len()).filter_map(|position| self.number(position)).count()
    }

    /// The names that this row would give as a header. One that was typed above a program's output
    /// is often a comment, and need not have the table's separator.
    pub fn headings(&self) -> Vec<&str> {
        let typed = self.text.trim_start_matches(['#', ' ']);
        let cells = self.cells.iter().map(String::as_str);
        let names: Vec<&str> = match (self.separator, self.cells.len()) {
            (SPACES, _) | (_, 1) if typed.contains(MARKS) => typed.split(MARKS).collect(),
            (SPACES, _) => cells.skip_while(|cell| cell.bytes().all(|b| b == b'#')).collect(),
            (_, 1) => typed.split_whitespace().collect(),
            _ => cells.collect(),
        };
        names.into_iter().map(|name| name.trim_matches(['#', '"', ' '])).collect()
    }

    /// Whether a cell has what could be a separator, as in a row pasted in from another table.
    pub fn has_another_separator(&self) -> bool {
        let is_several = |cell: &str| cell.contains(MARKS) && self.decimal.parse(cell).is_none();
        self.cells.iter().any(|cell| is_several(cell))
    }

    /// Whether it is Excel's `sep=;`, or the fence round a table that was copied from Markdown.
    fn is_wrapping(&self) -> bool {
        self.text.starts_with("```") || (self.line == 1 && separator::declared(self.text).is_some())
    }
}
