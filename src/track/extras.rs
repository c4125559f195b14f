//! What a circuit's file holds besides its points, for whoever writes it again.

use super::TrackError;
use super::file::{self, COLUMNS};
use crate::table::Table;

#[derive(Debug, Default, PartialEq)]
pub struct Extras {
    /// The comments and titles above the points, but for the header.
    pub notes: Vec<String>,
    /// Whether it has other columns, or words among or under the points.
    pub has_more: bool,
}

impl Extras {
    pub fn read(text: &str) -> Result<Self, TrackError> {
        let plain = file::without_remarks(text);
        let table = Table::read(&plain)?;
        let (start, layout) = file::find_table(&table)?;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let (mut extras, mut is_above) = (Self::default(), true);
        for row in table.rows() {
            let written = lines[row.line as usize - 1];
            let may_be_point = row.line >= start && !file::is_comment(&row);
            if may_be_point && file::read_point(&row, layout).is_ok() {
                is_above = false;
                extras.has_more |= row.cells.len() > COLUMNS.len() || written.contains(" #");
            } else if file::header(&row) == Some(Ok(layout)) {
                extras.has_more |= row.headings().len() > COLUMNS.len();
            } else if is_above && may_be_point {
                // This is a row of units, which the header that is written gives too.
            } else if is_above {
                // A spreadsheet pads a line of text with separators, and may quote it.
                let is_one_cell = row.cells.len() == 1 && row.text.trim() == written;
                extras.notes.push(if is_one_cell { row.cell(0) } else { written }.to_owned());
            } else {
                extras.has_more = true;
            }
        }
        Ok(extras)
    }
}
