//! Cutting a simple outline into convex pieces: into triangles by clipping ears, which are then
//! joined again wherever that leaves a convex piece (Hertel and Mehlhorn, 1983).

use glam::DVec2;

use super::tolerances::STRAIGHT;
use super::{Polygon, PolygonError};

/// The first two sides of an outline that cross, each by the index of the corner that it starts at.
pub fn crossing(corners: &[DVec2]) -> Option<[usize; 2]> {
    let side = |i: usize| [corners[i], corners[(i + 1) % corners.len()]];
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    let mut pairs = (0..corners.len()).flat_map(|later| (0..later).map(move |i| [i, later]));
    pairs.find(|&[i, j]| straddles(side(i), side(j)) && straddles(side(j), side(i)))
}

/// Each piece is anticlockwise, and has no more corners than a [`Polygon`] may.
pub fn convex_pieces(points: &[DVec2]) -> Result<Vec<Vec<DVec2>>, PolygonError> {
    if let Some([one, other]) = crossing(points) {
        return Err(PolygonError::Crossed(one + 1, other + 1));
    }
    let (mut left, mut pieces) = (points.to_vec(), Vec::new());
    let fan = points.windows(2).map(|side| (side[0] - points[0]).perp_dot(side[1] - points[0]));
    if fan.sum::<f64>() < 0.0 {
        left.reverse();
    }
    while left.len() >= 3 {
        let bend = |i: usize| turn(corner(&left, i));
        if let Some(straight) = (0..left.len()).find(|&i| bend(i).abs() <= STRAIGHT) {
            left.remove(straight);
            continue;
        }
        // The ear with the shortest cut leaves the fewest slivers.
        let cut = |i: &usize| corner(&left, *i)[0].distance(corner(&left, *i)[2]);
        let mut convex: Vec<usize> = (0..left.len()).filter(|&i| bend(i) > 0.0).collect();
        convex.sort_by(|a, b| cut(a).total_cmp(&cut(b)));
        let ear = convex.into_iter().find(|&i| is_ear(corner(&left, i), &left));
        let ear = ear.ok_or(PolygonError::Tangled)?;
        add_piece(&mut pieces, corner(&left, ear).to_vec());
        left.remove(ear);
    }
    if pieces.is_empty() { Err(PolygonError::Flat) } else { Ok(pieces) }
}

/// A corner, between the one before it and the one after.
fn corner(outline: &[DVec2], index: usize) -> [DVec2; 3] {
    [outline.len() - 1, 0, 1].map(|step| outline[(index + step) % outline.len()])
}

/// The sine of the turn to the left at a corner.
fn turn([before, at, after]: [DVec2; 3]) -> f64 {
    (at - before).normalize_or_zero().perp_dot((after - at).normalize_or_zero())
}

fn is_ear(triangle @ [a, b, c]: [DVec2; 3], outline: &[DVec2]) -> bool {
    let inside = |&point: &DVec2| {
        let sides = [[a, b], [b, c], [c, a]];
        sides.into_iter().all(|[from, to]| turn([from, to, point]) >= -STRAIGHT)
    };
    !outline.iter().filter(|point| !triangle.contains(point)).any(inside)
}

/// Adds a piece, merged with each earlier one that leaves it convex.
fn add_piece(pieces: &mut Vec<Vec<DVec2>>, mut piece: Vec<DVec2>) {
    while let Some((index, whole)) =
        pieces.iter().enumerate().find_map(|(index, other)| Some((index, joined(&piece, other)?)))
    {
        pieces.remove(index);
        piece = whole;
    }
    pieces.push(piece);
}

fn joined(one: &[DVec2], other: &[DVec2]) -> Option<Vec<DVec2>> {
    let shares = |&(i, j): &(usize, usize)| {
        one[i] == other[(j + 1) % other.len()] && one[(i + 1) % one.len()] == other[j]
    };
    let (i, j) = (0..one.len()).flat_map(|i| (0..other.len()).map(move |j| (i, j))).find(shares)?;
    let mut whole: Vec<DVec2> =
        one.iter().cycle().skip(i + 1).take(one.len() - 1).copied().collect();
    whole.extend(other.iter().cycle().skip(j + 1).take(other.len() - 1));
    let convex = (0..whole.len()).all(|i| turn(corner(&whole, i)) >= -0.5 * STRAIGHT);
    (convex && whole.len() <= Polygon::MOST_CORNERS).then_some(whole)
}
