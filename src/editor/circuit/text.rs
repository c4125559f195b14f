//! A circuit's file. It is the CSV that `--track` reads, with a comment that lists the handles.

use super::{Circuit, FEWEST_HANDLES, curve};
use crate::editor::Reading;
use crate::table::{self, Separator};
use crate::track::{COLUMNS, Point, TrackError, read_points};
use std::fmt::Write;

/// After it come the rows that are handles, counted from 1.
const HANDLES: &str = "# handles (version 1):";

pub fn write(circuit: &Circuit) -> String {
    let mut text = format!("{}{HANDLES}", circuit.notes);
    let mut row = 1;
    for span in &circuit.spans {
        let _ = write!(text, " {row}");
        row += span.len();
    }
    let _ = writeln!(text, "\n# {}", COLUMNS.join(","));
    for Point { centre, left, right } in circuit.rows() {
        let _ = writeln!(text, "{},{},{right},{left}", centre.x, centre.y);
    }
    text
}

pub fn read(text: &str) -> Result<Reading<Circuit>, TrackError> {
    let rows = read_points(text)?;
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_header = |line: &&str| cells(line).len() == COLUMNS.len() && line.contains(COLUMNS[0]);
    let comments = lines().take_while(|line| line.starts_with('#'));
    let notes = comments.clone().filter(|line| !is_header(line) && !line.starts_with(HANDLES));
    let notes: String = notes.flat_map(|line| [line, "\n"]).collect();

    let numbers = |line| cells(line).iter().filter_map(|cell| table::parse_number(cell)).count();
    let is_plain = lines().skip(comments.clone().count()).enumerate().all(|(place, line)| {
        cells(line).len() == COLUMNS.len() && (place == 0 || numbers(line) == COLUMNS.len())
    });
    let left_out = (!is_plain).then_some("words or columns");

    let listed = comments.into_iter().find_map(|line| listed_handles(line, rows.len()));
    let starts = listed.unwrap_or_else(|| curve::choose_handles(&rows));
    let ends = starts.iter().skip(1).copied().chain([rows.len()]);
    let spans = starts.iter().zip(ends).map(|(&start, end)| rows[start..end].into()).collect();
    Ok(Reading { work: Circuit { notes: notes.into(), spans }, left_out })
}

fn cells(line: &str) -> Vec<String> {
    let row = table::rows(line, Separator::of_line(line)).flatten().next();
    row.map(|row| row.cells).unwrap_or_default()
}

/// The places of the handles that `line` lists, if they make sense for a file of `rows`.
fn listed_handles(line: &str, rows: usize) -> Option<Vec<usize>> {
    let place = |word: &str| word.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < rows);
    let places: Vec<_> =
        line.strip_prefix(HANDLES)?.split_whitespace().map(place).collect::<Option<_>>()?;
    let in_order = places.is_sorted_by(|a, b| a < b);
    (in_order && places.len() >= FEWEST_HANDLES && places[0] == 0).then_some(places)
}
