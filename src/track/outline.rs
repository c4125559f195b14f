//! The walls: the outline of all the road, taken as one shape.
//!
//! The road between two stations is a convex slab. A part of a slab's side is a wall exactly when
//! the ground just outside it is on no other slab. That one rule closes the road everywhere, drops
//! the loops that an edge makes inside a tight corner, and opens crossings.

use glam::DVec2;

use super::search::Search;
use super::{Station, TrackError, ends};
use crate::geometry::{Bounds, BoundsTree};

/// How far outside a side "just outside" is, in road widths; well above rounding.
const JUST_OUTSIDE: f64 = 1e-6;
/// Shorter pieces, in road widths, are left over from looking just outside and are not real.
const SLIVER: f64 = 1e-4;

/// A convex polygon, anticlockwise. A triangle repeats a corner.
struct Slab([DVec2; 4]);

impl Slab {
    /// The convex hull of two cross-sections, which themselves cross inside a tight corner.
    fn between([a, b]: [&Station; 2]) -> Self {
        let mut points = [a.right_edge(), b.right_edge(), b.left_edge(), a.left_edge()];
        points.sort_by(|p, q| p.x.total_cmp(&q.x).then(p.y.total_cmp(&q.y)));
        let mut hull: Vec<DVec2> = Vec::with_capacity(points.len() + 1);
        for _lower_then_upper in 0..2 {
            let start = hull.len();
            for point in points {
                while let [.., p, q] = hull[start..]
                    && (q - p).perp_dot(point - p) <= 0.0
                {
                    hull.pop();
                }
                hull.push(point);
            }
            hull.pop();
            points.reverse();
        }
        Self(std::array::from_fn(|i| hull[i.min(hull.len() - 1)]))
    }

    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        (0..4).map(|i| [self.0[i], self.0[(i + 1) % 4]]).filter(|[a, b]| a != b)
    }

    /// The part of a segment that is on this slab, as fractions of its length.
    fn covers(&self, [from, to]: [DVec2; 2]) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for [a, b] in self.sides() {
            let (start, end) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => leave = leave.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (enter < leave).then_some((enter, leave))
    }
}

pub fn walls(stations: &[Station], width: f64) -> Result<Vec<[DVec2; 2]>, TrackError> {
    let slabs: Vec<Slab> = (0..stations.len()).map(|i| Slab::between(ends(stations, i))).collect();
    let tree = BoundsTree::in_order(slabs.iter().map(|slab| Bounds::around_or_empty(slab.0)));
    let mut search = Search::new(&tree, slabs.len());
    let (mut walls, mut covered) = (Vec::with_capacity(2 * slabs.len()), Vec::new());
    for slab in &slabs {
        let near = search.touching(Bounds::around_or_empty(slab.0).grown(SLIVER * width))?;
        for [a, b] in slab.sides() {
            let outward = (a - b).perp().normalize() * (JUST_OUTSIDE * width);
            covered.clear();
            covered
                .extend(near.iter().filter_map(|&i| slabs[i].covers([a + outward, b + outward])));
            add_uncovered([a, b], &mut covered, SLIVER * width, &mut walls);
        }
    }
    Ok(walls)
}

fn add_uncovered(
    [a, b]: [DVec2; 2],
    covered: &mut [(f64, f64)],
    sliver: f64,
    walls: &mut Vec<[DVec2; 2]>,
) {
    let sliver = sliver / a.distance(b);
    // Neighbouring walls must share their joint to the last bit.
    let point = |t: f64| match t {
        _ if t < sliver => a,
        _ if t > 1.0 - sliver => b,
        _ => a.lerp(b, t),
    };
    covered.sort_by(|p, q| p.0.total_cmp(&q.0));
    let mut reached = 0.0;
    for &(enter, leave) in covered.iter().chain(&[(1.0, 1.0)]) {
        if enter - reached > 2.0 * sliver {
            walls.push([point(reached), point(enter)]);
        }
        reached = leave.max(reached);
    }
}
