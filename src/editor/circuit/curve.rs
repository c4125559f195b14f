//! The road through a circuit's handles.

use crate::editor::model::tidy;
use crate::geometry::spline;
use crate::track::Point;
use glam::DVec2;

/// The spacing of rows, in road widths.
const SPACING: f64 = 0.2;
const MOST_ROWS: f64 = 2000.0;
/// Handles that are found for a file's rows give a curve this near to them, in road widths.
const TOLERANCE: f64 = 0.04;
const FIRST_HANDLES: usize = 4;
/// Past about this many, handles would hide the road.
const MOST_HANDLES: usize = 400;

/// The handles that shape the span from the one at `index`.
pub fn around(handles: &[Point], index: usize) -> [Point; 4] {
    let count = handles.len();
    [count - 1, 0, 1, 2].map(|step| handles[(index + step) % count])
}

pub fn tidied(Point { centre, left, right }: Point) -> Point {
    Point { centre: centre.map(tidy), left: tidy(left), right: tidy(right) }
}

/// The rows from the second of these handles up to the third. There is at least one.
pub fn rows(shaping: [Point; 4]) -> Vec<Point> {
    let [_, from, to, _] = shaping;
    let width = (from.left + from.right + to.left + to.right) / 2.0;
    let count = (from.centre.distance(to.centre) / (SPACING * width)).ceil().min(MOST_ROWS);
    let between = (1..count as usize).map(|row| at(shaping, row as f64 / count));
    let mut rows: Vec<Point> = [from].into_iter().chain(between).map(tidied).collect();
    rows.dedup_by_key(|row| row.centre);
    rows
}

/// The road at `share` of the way from the second handle to the third.
fn at(shaping: [Point; 4], share: f64) -> Point {
    let [_, from, to, _] = shaping;
    let eased = share * share * (3.0 - 2.0 * share);
    Point {
        centre: spline::between(shaping.map(|handle| handle.centre), share),
        left: from.left + (to.left - from.left) * eased,
        right: from.right + (to.right - from.right) * eased,
    }
}

/// The indices of a few `rows` whose spline keeps close to them all. Row 0 is always among them.
pub fn choose_handles(rows: &[Point]) -> Vec<usize> {
    let mut places: Vec<usize> =
        (0..FIRST_HANDLES).map(|i| i * rows.len() / FIRST_HANDLES).collect();
    places.dedup();
    while places.len() < MOST_HANDLES {
        let handles: Vec<Point> = places.iter().map(|&place| rows[place]).collect();
        let ends = places.iter().skip(1).copied().chain([rows.len()]);
        let spans = places.iter().zip(ends).enumerate();
        let stray =
            spans.filter(|&(i, (&start, end))| strays(around(&handles, i), &rows[start + 1..end]));
        let middles: Vec<usize> = stray.map(|(_, (start, end))| start.midpoint(end)).collect();
        if middles.is_empty() {
            break;
        }
        places.extend(middles);
        places.sort();
    }
    places
}

/// Whether any of `rows` is too far from the span that these handles shape.
fn strays(shaping: [Point; 4], rows: &[Point]) -> bool {
    const PIECES: u32 = 16;
    let curve: Vec<Point> =
        (0..=PIECES).map(|i| at(shaping, f64::from(i) / f64::from(PIECES))).collect();
    let is_near = |row: &Point, piece: &[Point]| {
        let (offset, along): (DVec2, DVec2) =
            (row.centre - piece[0].centre, piece[1].centre - piece[0].centre);
        let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        offset.distance(along * share) <= TOLERANCE * (row.left + row.right)
    };
    !rows.iter().all(|row| curve.windows(2).any(|piece| is_near(row, piece)))
}
