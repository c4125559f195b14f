//! Reading a circuit's CSV file, however it was saved.

use glam::DVec2;

use super::{MAX_POINTS, TrackError};
use crate::table::{self, Row, Separator, UnclosedQuote};

pub const COLUMNS: [&str; 4] = ["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"];
/// In metres. Map grid coordinates fit, and still resolve a hundredth of a micrometre.
const LARGEST: f64 = 1e8;
/// In metres, edge to edge.
const NARROWEST: f64 = 0.01;
/// The characters of a bad cell that a message repeats.
const QUOTED: usize = 40;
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
struct Layout {
    places: [usize; 4],
    cells: usize,
}

/// At least three points, no two neighbours the same.
pub fn read(text: &str) -> Result<Vec<Point>, TrackError> {
    if text.trim_start().starts_with('{') && text.contains("\"coordinates\"") {
        let why = "this is GeoJSON; `carom import FILE --width W --out FILE.csv` makes a circuit";
        return Err(TrackError::at(1, why));
    }
    let text = without_remarks(text);
    let (start, layout) = find_table(rows(&text))?;
    if is_cones(rows(&text).flatten(), layout) {
        return Err(TrackError::at(start, CONES));
    }
    let mut points: Vec<Point> = Vec::new();
    let mut last_line = start;
    // Words under the table are a footnote, but among its rows they are a mistake.
    let mut footnote = None;
    for row in rows(&text) {
        let row = row?;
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

/// Whether the columns for the widths only say, by a 1, on which side each row is.
fn is_cones<'a>(rows: impl Iterator<Item = Row<'a>>, layout: Layout) -> bool {
    let (mut right, mut left) = (false, false);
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
fn find_table<'a>(
    rows: impl Iterator<Item = Result<Row<'a>, UnclosedQuote>>,
) -> Result<(u32, Layout), TrackError> {
    let unnamed = Layout { places: [0, 1, 2, 3], cells: COLUMNS.len() };
    let (mut named, mut first_numbers) = (None, None);
    let mut has_widths = false;
    for row in rows {
        let row = row?;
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
        if has_widths { Ok((line, unnamed)) } else { Err(TrackError::at(line, no_widths())) }
    };
    named.or(first_numbers.map(from)).unwrap_or_else(|| {
        let expected = COLUMNS.join(", ");
        Err(TrackError::at(1, format!("there are no points; expected rows of {expected}")))
    })
}

/// Reads a row as a header, if it names both coordinates. It may be written as a comment.
fn header(row: &Row) -> Option<Result<Layout, String>> {
    let is_named = |column| move |name: &str| column_named(name) == Some(column);
    let places = [0, 1, 2, 3].map(|column| row.columns(is_named(column)));
    let marks = comment_marks(row);
    let place = |column: usize| places[column].first().map(|place| place - marks);
    let (x, y) = (place(0)?, place(1)?);
    let twice = |column: &usize| places[*column].len() > 1;
    Some(match (place(2), place(3), (0..COLUMNS.len()).find(twice)) {
        (_, _, Some(column)) => Err(format!("two columns could be {}", COLUMNS[column])),
        (Some(right), Some(left), _) => {
            Ok(Layout { places: [x, y, right, left], cells: row.cells.len() - marks })
        }
        (None, None, _) => Err(no_widths()),
        (None, ..) => Err(format!("there is no column {}", COLUMNS[2])),
        (_, None, _) => Err(format!("there is no column {}", COLUMNS[3])),
    })
}

/// How many cells of a header are the mark of a comment: between spaces, that is one of its own.
pub fn comment_marks(row: &Row) -> usize {
    let is_mark = row.cell(0).bytes().all(|byte| byte == b'#');
    usize::from(is_mark && Separator::of_line(row.text) == Separator::SPACES)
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

fn no_widths() -> String {
    format!(
        "there are no widths, so this may be a log or a racing line; a circuit has {}, \
         and `carom import FILE --width W --out FILE.csv` makes one",
        COLUMNS.join(", ")
    )
}

fn read_point(row: &Row, layout: Layout) -> Result<Point, String> {
    if row.cells.len() == 2 && row.count_numbers() == 2 {
        return Err(no_widths());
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
    let value = |column: usize| read_value(row.cell(layout.places[column]), column);
    let (centre, right, left) = (DVec2::new(value(0)?, value(1)?), value(2)?, value(3)?);
    if left + right < NARROWEST {
        return Err(format!("the road has no width here; it must be at least {NARROWEST} m"));
    }
    Ok(Point { centre, left, right })
}

pub fn read_value(cell: &str, column: usize) -> Result<f64, String> {
    let name = COLUMNS[column];
    let shown = || cell.chars().take(QUOTED).flat_map(char::escape_debug).collect::<String>();
    match table::parse_number(cell) {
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

/// A title, a header or a row that was pasted in may have another separator than the rest.
pub fn rows(text: &str) -> impl Iterator<Item = Result<Row<'_>, UnclosedQuote>> {
    let usual = Separator::of_table(text);
    table::rows(text, usual).filter_map(move |row| match row {
        Ok(row) if Separator::of_line(row.text) != usual => {
            let alone = table::rows(row.text, Separator::of_line(row.text)).next()?;
            Some(alone.map(|alone| Row { line: row.line, ..alone }))
        }
        row => Some(row),
    })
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

impl From<UnclosedQuote> for TrackError {
    fn from(error: UnclosedQuote) -> Self {
        Self::at(error.line, error.to_string())
    }
}
