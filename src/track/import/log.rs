//! The positions in a table that has any other columns too.

use super::earth;
use crate::table::{Row, Table};
use crate::track::TrackError;
use crate::track::file::{self, is_comment, is_words};
use glam::{DVec2, DVec3};

/// The words of a heading that say nothing of which coordinate it is.
const FILLER: [&str; 17] = [
    "", "m", "metres", "meters", "deg", "degrees", "pos", "position", "pose", "field", "gps",
    "world", "global", "local", "map", "utm", "coord",
];
/// The headings of each coordinate: three in metres, then two in degrees.
const HEADINGS: [&[&str]; 5] = [
    &["x", "xm", "px", "posx", "xpos", "positionx", "east", "easting"],
    &["y", "ym", "py", "posy", "ypos", "positiony", "north", "northing"],
    &["z", "zm", "pz", "posz", "zpos", "positionz"],
    &["longitude", "lon", "long", "lng"],
    &["latitude", "lat"],
];
/// What loggers write when they have no position.
const NO_VALUE: [&str; 6] = ["", "nan", "na", "n/a", "null", "none"];
/// With no header, a column is the height if it varies by less than this share of its neighbours.
const FLAT: f64 = 0.25;

/// Where the positions are.
#[derive(Clone, Copy, PartialEq)]
struct Columns {
    places: [usize; 2],
    /// A third coordinate, which is the second on the ground if the program has y pointing up.
    z: Option<usize>,
    in_degrees: bool,
    /// The column that tells cars apart, in a race's telemetry.
    entry: Option<usize>,
}

/// The positions in metres, in the order of the rows.
pub fn read(text: &str, warnings: &mut Vec<String>) -> Result<Vec<DVec2>, TrackError> {
    let text = file::without_remarks(text);
    let table = Table::read(&text)?;
    let (start, found, is_named) = find_table(&table, warnings)?;
    let columns = on_the_ground(&table, start, found, if is_named { 1.0 } else { FLAT });
    if columns != found {
        let [x, z] = columns.places.map(|place| place + 1);
        warnings.push(format!(
            "y is taken for the height, and columns {x} and {z} for the ground; \
             if the circuit is mirrored, change the signs in one of them"
        ));
    }
    let (mut points, mut skipped, mut first_entry) = (Vec::new(), 0, None);
    // Words under the table are a footnote, but among its rows they are a mistake.
    let mut footnote = None;
    for row in table.rows() {
        if row.line < start || is_comment(&row) {
            continue;
        }
        match position(&row, columns) {
            Ok(None) if !is_words(&row) => skipped += 1,
            Ok(None) => {}
            Ok(Some(point)) => {
                footnote.take().map_or(Ok(()), Err)?;
                let entry = columns.entry.and_then(|column| row.number(column));
                if *first_entry.get_or_insert(entry) == entry {
                    points.push(point);
                }
            }
            Err(_) if header(&row) == Some(Ok(found)) => {}
            Err(_) if row.line == start && row.count_numbers() == 0 => {
                file::check_units(&row, &columns.places)?;
            }
            Err(why) if is_words(&row) => {
                footnote.get_or_insert(TrackError::at(row.line, why));
            }
            Err(why) => return Err(TrackError::at(row.line, why)),
        }
    }
    if points.len() < 3 {
        let why = format!("a circuit needs at least 3 points, and this has {}", points.len());
        return Err(footnote.unwrap_or(TrackError::at(start, why)));
    }
    if skipped > 0 {
        warnings.push(format!("rows with no position are left out: {skipped}"));
    }
    if columns.in_degrees {
        let map = earth::map_around(points[0]);
        points.iter_mut().for_each(|place| *place = map(*place));
    }
    Ok(points)
}

/// `columns`, with z in the place of y if y varies by less than `share` of both x and z. Game
/// engines mostly have y pointing up.
fn on_the_ground(table: &Table, start: u32, columns: Columns, share: f64) -> Columns {
    let Columns { places: [x, y], z: Some(z), .. } = columns else { return columns };
    let (mut least, mut most) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for row in table.rows().filter(|row| row.line >= start && !is_comment(row)) {
        if let [Some(x), Some(y), Some(z)] = [x, y, z].map(|column| row.number(column)) {
            (least, most) = (least.min(DVec3::new(x, y, z)), most.max(DVec3::new(x, y, z)));
        }
    }
    let range = (most - least).max(DVec3::ZERO);
    let is_height = range.y < share * range.x.min(range.z);
    if is_height { Columns { places: [x, z], ..columns } } else { columns }
}

/// The line on which the table starts, its columns, and whether a header names them. Whatever is
/// above is a title.
fn find_table(
    table: &Table,
    warnings: &mut Vec<String>,
) -> Result<(u32, Columns, bool), TrackError> {
    // A title may have numbers in it, so the header is sought this many rows down.
    const DEEPEST_HEADER: usize = 100;
    let rows = || table.rows();
    for row in rows().take(DEEPEST_HEADER) {
        if let Some(columns) = header(&row) {
            let columns = columns.map_err(|why| TrackError::at(row.line, why))?;
            return Ok((row.line + 1, columns, true));
        }
    }
    let is_data = |row: &Row| row.number(0).and(row.number(1)).is_some();
    let mut above: Option<Row> = None;
    let first = rows().find(|row| {
        is_data(row) || {
            above = Some(row.clone());
            false
        }
    });
    let wanted = "name two columns x and y, in metres, or longitude and latitude";
    let Some(first) = first else {
        return Err(TrackError::at(1, format!("there are no positions; {wanted}")));
    };
    if let Some(headings) = above.filter(|row| row.cells.len() == first.cells.len())
        && !is_comment(&headings)
    {
        return Err(TrackError::at(headings.line, format!("no heading is x or y; {wanted}")));
    }
    // A coordinate of a circuit must come back to where it began, and a clock never does.
    let is_clock = |column| rows().filter_map(|row| row.number(column)).is_sorted();
    let x = (0..first.cells.len() - 1).find(|&column| !is_clock(column)).unwrap_or(0);
    if x > 0 {
        warnings.push(format!("with no header, columns {} and {} are x and y", x + 1, x + 2));
    }
    let z = Some(x + 2).filter(|&z| z < first.cells.len() && !is_clock(z));
    Ok((first.line, Columns { places: [x, x + 1], z, in_degrees: false, entry: None }, false))
}

/// Reads a row as a header, if it names both coordinates.
fn header(row: &Row) -> Option<Result<Columns, String>> {
    let names = row.headings();
    let words: Vec<_> = names.iter().map(|name| file::sole_word(name, &FILLER)).collect();
    let find = |headings: &[&str]| {
        let is_one =
            |at: &usize| words[*at].as_deref().is_some_and(|word| headings.contains(&word));
        Vec::from_iter((0..words.len()).filter(is_one))
    };
    let [x, y, z, longitude, latitude] = &HEADINGS.map(find);
    let pairs = [(x, y, false), (longitude, latitude, true), (x, z, false)];
    let (x, y, in_degrees) = pairs.into_iter().find(|(x, y, _)| !x.is_empty() && !y.is_empty())?;
    if names.iter().any(|name| name.to_lowercase().starts_with("cone")) {
        return Some(Err(file::CONES.to_owned()));
    }
    if let Some(twice) = [x, y].into_iter().find(|places| places.len() > 1) {
        let (one, other) = (names[twice[0]], names[twice[1]]);
        return Some(Err(format!("'{one}' and '{other}' could both be the position; rename one")));
    }
    let z = z.first().copied().filter(|_| !in_degrees);
    let entry = find(&["entry"]).first().copied();
    Some(Ok(Columns { places: [x[0], y[0]], z, in_degrees, entry }))
}

fn position(row: &Row, columns: Columns) -> Result<Option<DVec2>, String> {
    let cells = columns.places.map(|place| row.cell(place));
    if cells.iter().any(|cell| NO_VALUE.iter().any(|none| cell.eq_ignore_ascii_case(none))) {
        return Ok(None);
    }
    let value = |axis: usize| file::read_value(row, columns.places[axis], axis);
    let point = DVec2::new(value(0)?, value(1)?);
    if columns.in_degrees && !earth::is_on_earth(point) {
        return Err(format!(
            "{}, {} is not a longitude and a latitude in degrees",
            point.x, point.y
        ));
    }
    // A GPS receiver writes zeros before it has a fix.
    Ok(Some(point).filter(|&point| !columns.in_degrees || point != DVec2::ZERO))
}
