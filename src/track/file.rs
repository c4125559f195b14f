//! Reading a circuit's CSV file, however it was saved.

use std::borrow::Cow;

use glam::DVec2;

use super::{MAX_POINTS, TrackError};

const COLUMNS: [&str; 4] = ["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"];
/// In order of precedence: a row with tabs or semicolons may have commas inside its numbers.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// In metres. Map grid coordinates fit, and still resolve a hundredth of a micrometre.
const LARGEST: f64 = 1e8;
/// In metres, edge to edge.
const NARROWEST: f64 = 0.01;
/// The characters of a bad cell that a message repeats.
const QUOTED: usize = 40;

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
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line));
    let (start, layout) = find_table(lines.clone())?;
    let mut points: Vec<Point> = Vec::new();
    let mut last_line = start;
    // Words under the table are a footnote, but among its rows they are a mistake.
    let mut footnote = None;
    for (number, line) in lines.filter(|(number, line)| *number >= start && !is_comment(line)) {
        let row = cells(line);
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
            Err(_) if header(line) == Some(Ok(layout)) => {}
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

fn is_closed(points: &[Point]) -> bool {
    matches!(points, [first, .., last] if first.centre == last.centre)
}

/// The line on which the table starts, and its layout. Whatever is above is a title.
fn find_table<'a>(
    lines: impl Iterator<Item = (u32, &'a str)>,
) -> Result<(u32, Layout), TrackError> {
    let unnamed = Layout { places: [0, 1, 2, 3], cells: COLUMNS.len() };
    let (mut named, mut first_numbers) = (None, None);
    for (number, line) in lines {
        if let Some(layout) = header(line) {
            let layout = layout.map_err(|message| TrackError::at(number, message));
            // A comment that merely mentions x and y does not undo a header.
            if layout.is_ok() || !matches!(named, Some(Ok(_))) {
                named = Some(layout.map(|layout| (number, layout)));
            }
        } else if !is_comment(line) {
            let row = cells(line);
            let numbers = row.iter().filter(|cell| parse_number(cell).is_some()).count();
            if numbers >= 2 && 2 * numbers >= row.len() {
                first_numbers.get_or_insert(number);
            }
            if numbers >= COLUMNS.len() {
                break;
            }
        }
    }
    named.or(first_numbers.map(|number| Ok((number, unnamed)))).unwrap_or_else(|| {
        let expected = COLUMNS.join(", ");
        Err(TrackError::at(1, format!("there are no points; expected rows of {expected}")))
    })
}

/// Reads a line as a header, if it names both coordinates.
fn header(line: &str) -> Option<Result<Layout, String>> {
    let names = cells(line.trim_start_matches(['#', ' ']));
    let roles: Vec<Option<usize>> = names.iter().map(|name| column_named(name)).collect();
    let place = |column| roles.iter().position(|role| *role == Some(column));
    let (x, y) = (place(0)?, place(1)?);
    let twice = |column: &usize| roles.iter().filter(|role| **role == Some(*column)).count() > 1;
    Some(match (place(2), place(3), (0..COLUMNS.len()).find(twice)) {
        (_, _, Some(column)) => Err(format!("two columns could be {}", COLUMNS[column])),
        (Some(right), Some(left), _) => {
            Ok(Layout { places: [x, y, right, left], cells: names.len() })
        }
        (None, None, _) => Err(no_widths()),
        (None, ..) => Err(format!("there is no column {}", COLUMNS[2])),
        (_, None, _) => Err(format!("there is no column {}", COLUMNS[3])),
    })
}

/// Which of [`COLUMNS`] a heading such as `X (m)` or `width_left` means.
fn column_named(name: &str) -> Option<usize> {
    const FILLER: [&str; 8] = ["", "m", "metres", "meters", "w", "tr", "width", "track"];
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|w| !FILLER.contains(w));
    let (word, None) = (words.next()?, words.next()) else { return None };
    [["x", "xm"], ["y", "ym"], ["right", "wtrrightm"], ["left", "wtrleftm"]]
        .iter()
        .position(|spellings| spellings.contains(&word))
}

fn no_widths() -> String {
    let expected = COLUMNS.join(", ");
    format!("there are no widths, so this may be a racing line; a circuit has {expected}")
}

fn read_point(row: &[&str], layout: Layout) -> Result<Point, String> {
    if row.len() == 2 && row.iter().all(|cell| parse_number(cell).is_some()) {
        return Err(no_widths());
    }
    if row.len() > layout.cells {
        return Err(format!(
            "expected {} values but found {}; name the columns in a header ({}), \
             and separate them by semicolons if the numbers have commas",
            layout.cells,
            row.len(),
            COLUMNS.join(", ")
        ));
    }
    let value = |column: usize| read_value(row.get(layout.places[column]).unwrap_or(&""), column);
    let (centre, right, left) = (DVec2::new(value(0)?, value(1)?), value(2)?, value(3)?);
    if left + right < NARROWEST {
        return Err(format!("the road has no width here; it must be at least {NARROWEST} m"));
    }
    Ok(Point { centre, left, right })
}

fn read_value(cell: &str, column: usize) -> Result<f64, String> {
    let name = COLUMNS[column];
    let shown = || cell.chars().take(QUOTED).flat_map(char::escape_debug).collect::<String>();
    match parse_number(cell) {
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

fn parse_number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| plain_digits(cell).parse::<f64>());
    parsed.ok().filter(|value| value.is_finite())
}

/// Rewrites a number with a decimal comma, grouped thousands or a typeset minus sign.
fn plain_digits(cell: &str) -> Cow<'_, str> {
    let decimal = cell.rfind([',', '.']).unwrap_or(cell.len());
    let (whole, fraction) = cell.split_at(decimal);
    let mut groups = whole.split([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']).skip(1);
    let mark_repeats = fraction.get(..1).is_some_and(|mark| whole.contains(mark));
    if mark_repeats || groups.any(|group| group.len() != 3) {
        return cell.into();
    }
    let whole = whole.replace([',', '.', '\'', ' ', '\u{a0}', '\u{202f}'], "");
    (whole + &fraction.replace(',', ".")).replace('\u{2212}', "-").into()
}

/// A line's cells, without padding, quotes, a comment at the end or empty cells at the end.
fn cells(line: &str) -> Vec<&str> {
    let line = line.split_once(" #").map_or(line, |(row, _comment)| row).trim_end();
    let unquoted = |separator: &char| line.split('"').step_by(2).any(|s| s.contains(*separator));
    let Some(separator) = SEPARATORS.into_iter().find(unquoted) else {
        return line.split_whitespace().collect();
    };
    let mut quoted = false;
    let boundary = |c: char| {
        quoted ^= c == '"';
        c == separator && !quoted
    };
    let padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    let mut cells: Vec<&str> = line.split(boundary).map(|c| c.trim_matches(padding)).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || c.is_control() || c == '"' || SEPARATORS.contains(&c))
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '"']);
    // A spreadsheet writes a failed formula as `#N/A` or `#REF!`, and that row is not a comment.
    let failed_formula = || {
        let row = cells(line);
        let is_code = |cell: &str| cell == "#N/A" || cell.ends_with(['!', '?']);
        row.len() >= COLUMNS.len() && is_code(row[0]) && parse_number(row[2]).is_some()
    };
    line.starts_with("//") || (line.starts_with('#') && !failed_formula())
}

fn is_words(row: &[&str]) -> bool {
    let numbers = row.iter().filter(|cell| parse_number(cell).is_some()).count();
    numbers < 2 && row.first().is_some_and(|cell| cell.starts_with(char::is_alphabetic))
}
