//! Where a point is on the lap.

use std::cell::Cell;

use glam::DVec2;

use super::divide::DETOUR;
use super::{Track, ends, foot};

/// A point, measured along and across the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub distance: f64,
    /// From the centre line, positive to the left.
    pub offset: f64,
    /// The widths of the road here.
    pub left: f64,
    pub right: f64,
    /// How many segments were examined, for a script's budget.
    pub work: usize,
}

impl Track {
    /// Finds a finite point on the lap. `near` is the distance at which it was last seen: with it
    /// the answer stays on that stretch, however close another one passes.
    pub fn locate(&self, point: DVec2, near: Option<f64>) -> Location {
        let work = Cell::new(0);
        let measure = |segment| {
            work.set(work.get() + 1);
            let [a, b] = ends(&self.stations, segment).map(|end| end.centre);
            point.distance_squared(a.lerp(b, foot(a, b, point)))
        };
        let segment = match near {
            Some(near) => self.follow(self.segment_at(self.wrap(near)), measure),
            None => self.tree.nearest(point, measure),
        };
        let (segment, t) = self.cross_section_through(point, segment);
        let road = self.sample_segment(segment, t);
        let from_centre = point - road.centre;
        Location {
            distance: self.wrap(self.stations[segment].distance + t * self.span(segment)),
            offset: from_centre.length().copysign(from_centre.dot(road.normal)),
            left: road.left,
            right: road.right,
            work: work.get(),
        }
    }

    /// The nearest segment that can be reached from `start` without leaving its stretch.
    fn follow(&self, start: usize, measure: impl Fn(usize) -> f64) -> usize {
        let count = self.stations.len();
        let here = &self.stations[start];
        // Far enough to see round a hairpin whose two sides have no wall between them.
        let window = (DETOUR * (here.left + here.right)).min(self.length / 8.0);
        let mut best = (measure(start), start);
        for step in [1, count - 1] {
            let (mut segment, mut travelled, mut improving) = (start, 0.0, true);
            while improving || travelled < window {
                segment += step;
                if segment >= count {
                    segment -= count;
                }
                travelled += self.span(segment);
                let distance = measure(segment);
                improving = distance < best.0;
                if improving {
                    best = (distance, segment);
                }
            }
        }
        best.1
    }

    /// The place near a segment whose normal passes through `point`. Unlike the nearest point of
    /// the centre line, it moves smoothly past the joints, and it is the inverse of `sample`.
    fn cross_section_through(&self, point: DVec2, nearest: usize) -> (usize, f64) {
        let count = self.stations.len();
        for segment in [nearest, (nearest + 1) % count, (nearest + count - 1) % count] {
            let [a, b] = ends(&self.stations, segment);
            // How far the point is ahead of the cross-section at t is a quadratic in t.
            let start = (point - a.centre).perp_dot(a.normal);
            let end = (point - b.centre).perp_dot(b.normal);
            if start >= 0.0 && end < 0.0 {
                let square = (a.centre - b.centre).perp_dot(b.normal - a.normal);
                let linear = end - start - square;
                let root = (linear * linear - 4.0 * square * start).max(0.0).sqrt();
                let t = 2.0 * start / (root - linear);
                if t.is_finite() {
                    return (segment, t.clamp(0.0, 1.0));
                }
            }
        }
        let [a, b] = ends(&self.stations, nearest);
        (nearest, foot(a.centre, b.centre, point))
    }
}
