//! Reading a circuit's CSV file, however it was saved.

use glam::DVec2;

use super::{MAX_POINTS, TrackError};
use crate::table::{Row, Table, TableError};

pub const COLUMNS: [&str; 4] = ["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"];
/// In metres. Map grid coordinates fit, and still resolve a hundredth of a micrometre.
const LARGEST: f64 = 1e8;
/// In metres, edge to edge.
const NARROWEST: f64 = 0.01;
/// The characters of a bad cell that a message repeats.
const QUOTED: usize = 40;
const NO_WIDTHS: &str = "there are no widths, so this may be a log or a racing line; \
    a circuit has x_m, y_m, w_tr_right_m, w_tr_left_m, and \
    `carom import FILE --width W --out FILE.csv` makes one";
pub const CONES: &str = "this is a list of cones, which mark the road's edges; \
    a circuit is its centre line, with the widths to either side in metres";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub centre: DVec2,
    pub left: f64,
    pub right: f64,
}

/// Where each of [`COLUMNS`] is in a row, and how many cells a row may have.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    places: [usize; 4],
    cells: usize,
}

/// At least three points, no two neighbours the same.
pub fn read(text: &str) -> Result<Vec<Point>, TrackError> {
    if let Some(format) = format_of_line(text) {
        let advice = "`carom import FILE --width W --out FILE.csv` makes a circuit";
        return Err(TrackError::at(1, format!("this is {format}; {advice}")));
    }
    let text = without_remarks(text);
    let table = Table::read(&text)?;
    let (start, layout) = find_table(&table)?;
    if is_cones(&table, layout) {
        return Err(TrackError::at(start, CONES));
    }
    let mut points: Vec<Point> = Vec::new();
    let mut last_line = start;
    // Words under the table are a footnote, but among its rows they are a mistake.
    let mut footnote = None;
    for row in table.rows() {
        let number = row.line;
        if number < start || is_comment(&row) {
            continue;
        }
        match read_point(&row, layout) {
            Ok(point) => {
                if let Some(error) = footnote {
                    return Err(error);
                }
                last_line = number;
                if points.last().is_none_or(|last| last.centre != point.centre) {
                    points.push(point);
                }
            }
            Err(_) if header(&row) == Some(Ok(layout)) => {}
            Err(_) if number == start + 1 && row.count_numbers() == 0 && points.is_empty() => {
                check_units(&row, &layout.places)?;
            }
            Err(message) if is_words(&row) => {
                footnote.get_or_insert(TrackError::at(number, message));
            }
            Err(message) => return Err(TrackError::at(number, message)),
        }
        if points.len() > MAX_POINTS && !is_closed(&points) {
            return Err(TrackError::at(number, "a track may have at most 500,000 points"));
        }
    }
    if is_closed(&points) {
        points.pop();
    }
    if points.len() < 3 {
        let found = points.len();
        let message = format!("a circuit needs at least 3 different points, and this has {found}");
        return Err(footnote.unwrap_or(TrackError::at(last_line, message)));
    }
    Ok(points)
}

/// Whether `text` has positions and no widths, as a race line does.
pub fn is_bare_line(text: &str) -> bool {
    format_of_line(text).is_some() || read(text).is_err_and(|error| error.message == NO_WIDTHS)
}

/// The name of its format, if that is one for lines on a map.
fn format_of_line(text: &str) -> Option<&'static str> {
    let is_geojson = text.trim_start().starts_with('{') && text.contains("\"coordinates\"");
    if is_geojson { Some("GeoJSON") } else { is_gpx(text).then_some("GPX") }
}

/// A row of units may stand under the header, but nothing is converted.
pub fn check_units(row: &Row, places: &[usize]) -> Result<(), TrackError> {
    const OTHERS: [&str; 11] =
        ["mm", "cm", "km", "in", "ft", "feet", "yd", "mi", "px", "rad", "semicircles"];
    let mut units = places.iter().filter_map(|&place| sole_word(row.cell(place), &[""]));
    match units.find(|unit| OTHERS.contains(&unit.as_str())) {
        Some(unit) => {
            Err(TrackError::at(row.line, format!("convert '{unit}' to metres or degrees")))
        }
        None => Ok(()),
    }
}

pub fn is_gpx(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("gpx")
}

/// Whether the columns for the widths only say, by a 1, on which side each row is.
fn is_cones(table: &Table, layout: Layout) -> bool {
    let (mut right, mut left, rows) = (false, false, table.rows());
    let mut sides = rows.filter_map(|r| r.number(layout.places[2]).zip(r.number(layout.places[3])));
    let only_marks = sides.all(|sides| {
        right |= sides == (1.0, 0.0);
        left |= sides == (0.0, 1.0);
        [(1.0, 0.0), (0.0, 1.0), (0.0, 0.0)].contains(&sides)
    });
    only_marks && right && left
}

fn is_closed(points: &[Point]) -> bool {
    matches!(points, [first, .., last] if first.centre == last.centre)
}

/// The line on which the table starts, and its layout. Whatever is above is a title.
pub fn find_table(table: &Table) -> Result<(u32, Layout), TrackError> {
    let unnamed = Layout { places: [0, 1, 2, 3], cells: COLUMNS.len() };
    let (mut named, mut first_numbers) = (None, None);
    let mut has_widths = false;
    for row in table.rows() {
        let number = row.line;
        if let Some(layout) = header(&row) {
            let layout = layout.map_err(|message| TrackError::at(number, message));
            // A comment that merely mentions x and y does not undo a header.
            if layout.is_ok() || !matches!(named, Some(Ok(_))) {
                named = Some(layout.map(|layout| (number, layout)));
            }
        } else if !is_comment(&row) {
            let numbers = row.count_numbers();
            if numbers >= 2 && 2 * numbers >= row.cells.len() {
                first_numbers.get_or_insert(number);
            }
            has_widths = numbers >= COLUMNS.len();
            if has_widths {
                break;
            }
        }
    }
    let from = |line| {
        if has_widths { Ok((line, unnamed)) } else { Err(TrackError::at(line, NO_WIDTHS)) }
    };
    named.or(first_numbers.map(from)).unwrap_or_else(|| {
        let expected = COLUMNS.join(", ");
        Err(TrackError::at(1, format!("there are no points; expected rows of {expected}")))
    })
}

/// Reads a row as a header, if it names both coordinates. It may be written as a comment.
pub fn header(row: &Row) -> Option<Result<Layout, String>> {
    let named: Vec<_> = row.headings().into_iter().map(column_named).collect();
    let places = [0, 1, 2, 3]
        .map(|column| Vec::from_iter((0..named.len()).filter(|&at| named[at] == Some(column))));
    let place = |column: usize| places[column].first().copied();
    let (x, y) = (place(0)?, place(1)?);
    let twice = |column: &usize| places[*column].len() > 1;
    Some(match (place(2), place(3), (0..COLUMNS.len()).find(twice)) {
        (_, _, Some(column)) => Err(format!("two columns could be {}", COLUMNS[column])),
        (Some(right), Some(left), _) => {
            Ok(Layout { places: [x, y, right, left], cells: named.len() })
        }
        (None, None, _) => Err(NO_WIDTHS.to_owned()),
        (None, ..) => Err(format!("there is no column {}", COLUMNS[2])),
        (_, None, _) => Err(format!("there is no column {}", COLUMNS[3])),
    })
}

/// Which of [`COLUMNS`] a heading such as `X (m)` or `width_left` means.
fn column_named(name: &str) -> Option<usize> {
    const FILLER: [&str; 8] = ["", "m", "metres", "meters", "w", "tr", "width", "track"];
    let word = sole_word(name, &FILLER)?;
    [["x", "xm"], ["y", "ym"], ["right", "wtrrightm"], ["left", "wtrleftm"]]
        .iter()
        .position(|spellings| spellings.contains(&word.as_str()))
}

/// The word of `heading` that is not `filler`, in lower case, if there is just one.
pub fn sole_word(heading: &str, filler: &[&str]) -> Option<String> {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphanumeric()).filter(|w| !filler.contains(w));
    words.next().filter(|_| words.next().is_none()).map(str::to_owned)
}

pub fn read_point(row: &Row, layout: Layout) -> Result<Point, String> {
    if row.cells.len() == 2 && row.count_numbers() == 2 {
        return Err(NO_WIDTHS.to_owned());
    }
    if row.cells.len() < COLUMNS.len() && row.has_another_separator() {
        return Err("this row has another separator than the rest; use one throughout".to_owned());
    }
    if row.cells.len() > layout.cells {
        return Err(format!(
            "expected {} values but found {}; name the columns in a header ({}), \
             and separate them by semicolons if the numbers have commas",
            layout.cells,
            row.cells.len(),
            COLUMNS.join(", ")
        ));
    }
    let value = |column: usize| read_value(row, layout.places[column], column);
    let (centre, right, left) = (DVec2::new(value(0)?, value(1)?), value(2)?, value(3)?);
    if left + right < NARROWEST {
        return Err(format!("the road has no width here; it must be at least {NARROWEST} m"));
    }
    Ok(Point { centre, left, right })
}

/// The cell at `place`, as a value of that one of [`COLUMNS`].
pub fn read_value(row: &Row, place: usize, column: usize) -> Result<f64, String> {
    let (name, cell) = (COLUMNS[column], row.cell(place));
    let shown = || cell.chars().take(QUOTED).flat_map(char::escape_debug).collect::<String>();
    match row.number(place) {
        None if cell.is_empty() => Err(format!("{name} is missing")),
        None => Err(format!("{name} is '{}', which is not a number", shown())),
        Some(value) if value.abs() > LARGEST => {
            Err(format!("{name} is {}; the limit is {LARGEST:e} m", shown()))
        }
        Some(value) if column >= 2 && value < 0.0 => {
            Err(format!("{name} is {}, but a width cannot be negative", shown()))
        }
        // Adding zero turns -0 into 0, so that both spellings give the same bits.
        Some(value) => Ok(value + 0.0),
    }
}

/// `text` with each row on a line of its own, as a circuit has them, and no comment after any.
pub fn without_remarks(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        let line = if super::written_walls::numbers_in(line).is_some() { "# wall" } else { line };
        let line = line.trim_start_matches(' ').trim_end_matches(char::is_control);
        let line = line.split_once(" #").map_or(line, |(row, _comment)| row);
        // A lone quote, such as a ditto mark, would open a cell that runs on over other lines.
        match line.rsplit_once('"').filter(|_| line.matches('"').count() % 2 == 1) {
            Some((before, after)) => plain.extend([before, after, "\n"]),
            None => plain.extend([line, "\n"]),
        }
    }
    plain
}

pub fn is_comment(row: &Row) -> bool {
    let first = row.text.trim_start_matches([' ', '\t', '"']);
    // A spreadsheet writes a failed formula as `#N/A` or `#REF!`, and that row is not a comment.
    let is_error_code = row.cell(0) == "#N/A" || row.cell(0).ends_with(['!', '?']);
    let failed_formula =
        is_error_code && row.cells.len() >= COLUMNS.len() && row.number(2).is_some();
    first.starts_with("//") || (first.starts_with('#') && !failed_formula)
}

pub fn is_words(row: &Row) -> bool {
    row.count_numbers() < 2 && row.cell(0).starts_with(char::is_alphabetic)
}

impl From<TableError> for TrackError {
    fn from(error: TableError) -> Self {
        Self::at(error.line, error.message)
    }
}
