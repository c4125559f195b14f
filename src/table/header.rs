//! Finding the names of a table's columns, when nothing is known of what they should be.
//!
//! The header is the first row under any titles. Another row is taken for a part of it only on good
//! evidence, since a table of settings has words and numbers in one column.

use super::read::{Row, SAMPLE_ROWS, Table, TableError};
use std::collections::HashSet;

/// The header may be this many rows down, under an export's metadata.
const DEEPEST: usize = 30;
/// What people write in a column of numbers where they have none.
const NO_VALUE: [&str; 8] = ["", "-", "?", "na", "n/a", "nan", "none", "null"];

#[derive(Debug, Default, PartialEq)]
pub struct Header {
    /// The columns' names, in order. An unnamed column has an empty string.
    pub names: Vec<String>,
    /// How many rows come before the data.
    pub rows: usize,
}

impl Header {
    pub fn of(table: &Table) -> Result<Self, TableError> {
        let sample: Vec<Row> = table.rows().take(SAMPLE_ROWS).collect();
        let titles = count_titles(&sample);
        let rows = &sample[titles..];
        let has_word = |row: &&Row| filled(row).count() > row.count_numbers();
        if rows.first().filter(has_word).is_none() {
            return Ok(Self { names: Vec::new(), rows: titles });
        }
        let at = (1..rows.len().min(DEEPEST)).find(|&at| names_more(rows, at, table.width));
        let (above, rest) = rows.split_at(at.unwrap_or(0));
        let (header, below) = (&rest[0], &rest[1..]);
        // A name may stand in a cell that is merged with the one below it.
        let upper = above.last().filter(|upper| upper.line + 1 == header.line);
        let name = |column| match (header.cell(column), upper) {
            ("", Some(upper)) => upper.cell(column).to_owned(),
            (name, _) => name.trim_start_matches('#').trim().to_owned(),
        };
        let width = header.cells.len().max(upper.map_or(0, |upper| upper.cells.len()));
        let names: Vec<String> = (0..width).map(name).collect();
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            let message = format!("two columns are called '{name}'");
            return Err(TableError { line: header.line, message });
        }
        Ok(Self { names, rows: titles + above.len() + 1 + usize::from(starts_with_units(below)?) })
    }
}

/// How many of the first `rows` are a lone text, above a wider row.
fn count_titles(rows: &[Row]) -> usize {
    let is_title = |row: &&Row| row.cells.len() == 1 && row.count_numbers() == 0;
    let titles = rows.iter().take_while(is_title).count();
    if rows.get(titles).is_some_and(|row| row.cells.len() > 1) { titles } else { 0 }
}

/// Whether row `at` is the true header, because it names columns that the rows above leave out.
/// Those rows are then an export's metadata, or headings of groups of columns.
fn names_more(rows: &[Row], at: usize, width: usize) -> bool {
    let (above, row, below) = (&rows[..at], &rows[at], &rows[at + 1..]);
    let upper = &above[at - 1];
    // A first column of labels often has no name.
    let names_all = |row: &Row| {
        let names = (1..width).map(|column| row.cell(column)).filter(|name| !name.is_empty());
        names.chain([row.cell(0)]).collect::<HashSet<_>>().len() >= width
    };
    let is_named = |column| !row.cell(column).is_empty() || !upper.cell(column).is_empty();
    if above.iter().any(names_all) || row.count_numbers() > 0 || !(1..width).all(is_named) {
        return false;
    }
    match &columns_of_numbers(below)[..] {
        [] => {
            let is_apart = upper.line + 1 < row.line;
            let has_gaps = upper.cells.iter().skip(1).any(String::is_empty);
            names_all(row) && (is_apart || has_gaps || !is_distinct(upper))
        }
        numbers => numbers.iter().any(|&column| has_value(row.cell(column))),
    }
}

/// Whether the first of `rows` gives units: words over columns of numbers, and over no others.
fn starts_with_units(rows: &[Row]) -> Result<bool, TableError> {
    let [row, below @ ..] = rows else { return Ok(false) };
    let numbers = columns_of_numbers(below);
    let over_numbers = || numbers.iter().map(|&column| row.cell(column));
    if row.count_numbers() > 0 || !over_numbers().any(|cell| has_value(cell) || cell == "-") {
        return Ok(false);
    }
    let is_label = |column: usize| {
        let cell = row.cell(column);
        has_value(cell) && !numbers.contains(&column) && !cell.starts_with(['(', '['])
    };
    if !(0..row.cells.len()).any(is_label) {
        // In a lone column, a word is as likely to be a value.
        return Ok(below[0].cells.len() > 1);
    }
    if numbers.len() > 1 && over_numbers().all(has_value) && is_distinct(row) {
        let message = "this row has words where those below have numbers, so it could be a second \
            header or data; keep one row of names, or move this one further down";
        return Err(TableError { line: row.line, message: message.to_owned() });
    }
    Ok(false)
}

/// The columns that have numbers in `rows`, and no words.
fn columns_of_numbers(rows: &[Row]) -> Vec<usize> {
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_numbers = |&column: &usize| {
        let mut values = rows.iter().filter(|row| has_value(row.cell(column))).peekable();
        values.peek().is_some() && values.all(|row| row.number(column).is_some())
    };
    (0..width).filter(is_numbers).collect()
}

fn has_value(cell: &str) -> bool {
    !NO_VALUE.iter().any(|none| cell.eq_ignore_ascii_case(none))
}

fn filled<'a>(row: &'a Row) -> impl Iterator<Item = &'a String> {
    row.cells.iter().filter(|cell| !cell.is_empty())
}

fn is_distinct(row: &Row) -> bool {
    filled(row).collect::<HashSet<_>>().len() == filled(row).count()
}
