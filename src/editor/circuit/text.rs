//! A circuit's file. It is the CSV that `--track` reads, with a comment that lists the handles.

use super::{Circuit, FEWEST_HANDLES, curve};
use crate::editor::model::Reading;
use crate::track::{COLUMNS, Extras, Point, TrackError, read_points};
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
    let Extras { notes, has_more } = Extras::read(text)?;
    let listed = notes.iter().find_map(|note| listed_handles(note, rows.len()));
    let as_comment =
        |note: &String| format!("{}{note}\n", if note.starts_with('#') { "" } else { "# " });
    let notes: String =
        notes.iter().filter(|note| !note.starts_with(HANDLES)).map(as_comment).collect();
    let left_out = has_more.then_some("words or columns");
    let starts = listed.unwrap_or_else(|| curve::choose_handles(&rows));
    let ends = starts.iter().skip(1).copied().chain([rows.len()]);
    let spans = starts.iter().zip(ends).map(|(&start, end)| rows[start..end].into()).collect();
    Ok(Reading { model: Circuit { notes: notes.into(), spans }, left_out })
}

/// The row indices of the handles that `line` lists, if they are valid for a file of `rows`.
fn listed_handles(line: &str, rows: usize) -> Option<Vec<usize>> {
    let place = |word: &str| word.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < rows);
    let places: Vec<_> =
        line.strip_prefix(HANDLES)?.split_whitespace().map(place).collect::<Option<_>>()?;
    let in_order = places.is_sorted_by(|a, b| a < b);
    (in_order && places.len() >= FEWEST_HANDLES && places[0] == 0).then_some(places)
}
