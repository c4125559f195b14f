//! Smooth curves through points: centripetal Catmull-Rom splines, which have no loop or cusp between
//! two points. Moving a point changes only two spans on either side of it.

use glam::DVec2;

/// Each span is cut into this many straight pieces. A body rolls over a bend of under 18°.
pub const PIECES: usize = 16;

/// The point at `share` of the way from the second of these to the third.
pub fn between(points: [DVec2; 4], share: f64) -> DVec2 {
    let [before, own, after] = [0, 1, 2].map(|i| points[i].distance(points[i + 1]).sqrt());
    let slope = |i: usize, time: f64| (points[i + 1] - points[i]) / time.max(f64::MIN_POSITIVE);
    let leaving = slope(0, before).lerp(slope(1, own), before / (before + own)) * own;
    let arriving = slope(1, own).lerp(slope(2, after), own / (own + after)) * own;
    let (rest, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
    points[1].lerp(points[2], eased) + (leaving * rest - arriving * share) * share * rest
}

/// The corners of the curve through `points`. No two neighbours among those may be the same.
pub fn through(points: &[DVec2], closed: bool) -> Vec<DVec2> {
    let count = points.len() as isize;
    let point = |at: isize| match at {
        _ if closed => points[at.rem_euclid(count) as usize],
        // An open curve runs straight on past its ends.
        -1 => 2.0 * points[0] - points[1],
        _ if at == count => 2.0 * points[at as usize - 1] - points[at as usize - 2],
        _ => points[at as usize],
    };
    let span = |from: isize| {
        let shaping = [-1, 0, 1, 2].map(|step| point(from + step));
        (0..PIECES).map(move |piece| between(shaping, piece as f64 / PIECES as f64))
    };
    let spans = (0..count - isize::from(!closed)).flat_map(span);
    spans.chain(points.last().copied().filter(|_| !closed)).collect()
}

#[cfg(test)]
#[test]
fn a_curve_through_points_of_a_circle_keeps_to_it() {
    let points =
        Vec::from_iter((0..12).map(|at| crate::physics::heading(f64::from(at * 30).to_radians())));
    let (ring, arc) = (through(&points, true), through(&points[..4], false));
    assert!(ring.iter().all(|corner| (corner.length() - 1.0).abs() < 0.003));
    assert_eq!((ring[PIECES], arc[0], arc.last()), (points[1], points[0], Some(&points[3])));
}
