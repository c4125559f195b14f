//! From a file's points to cross-sections at a workable spacing.

use glam::DVec2;

use super::file::Point;
use super::{MAX_POINTS, TrackError};

/// Points closer than this many road widths add noise and work but no shape, and are skipped.
const CLOSEST: f64 = 1.0 / 12.0;
/// Longer segments, in road widths, are split, so that a corner bends only the road beside it.
const FARTHEST: f64 = 1.0;

/// A cross-section of the road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    pub centre: DVec2,
    /// The unit vector to the driver's left.
    pub normal: DVec2,
    /// The distance from the centre line to the left edge.
    pub left: f64,
    pub right: f64,
    /// Along the centre line from the start.
    pub distance: f64,
    /// One over the radius of the centre line; positive in a left turn.
    pub curvature: f64,
}

impl Station {
    pub fn left_edge(&self) -> DVec2 {
        self.centre + self.normal * self.left
    }

    pub fn right_edge(&self) -> DVec2 {
        self.centre - self.normal * self.right
    }
}

pub fn typical_width(points: &[Point]) -> f64 {
    let mut widths: Vec<f64> = points.iter().map(|point| point.left + point.right).collect();
    let middle = widths.len() / 2;
    *widths.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// The stations and the length of the lap. No two neighbours are at the same place.
pub fn lay_out(points: &[Point], width: f64) -> Result<(Vec<Station>, f64), TrackError> {
    let kept = thin(points, CLOSEST * width);
    if kept.len() < 3 {
        return Err(TrackError::whole(format!(
            "the centre line is tiny beside a road {width} m wide; \
             positions must be in metres, not degrees or kilometres"
        )));
    }
    let points = split(&kept, FARTHEST * width);
    let mut distance = 0.0;
    let stations = (0..points.len())
        .map(|i| {
            let Point { centre, left, right } = points[i];
            let arriving = centre - points[(i + points.len() - 1) % points.len()].centre;
            let leaving = points[(i + 1) % points.len()].centre - centre;
            let (from, to) = (arriving.normalize(), leaving.normalize());
            let turn = libm::atan2(from.perp_dot(to), from.dot(to));
            let station = Station {
                centre,
                normal: (from + to).normalize_or(from.perp()).perp(),
                left,
                right,
                distance,
                curvature: 2.0 * turn / (arriving.length() + leaving.length()),
            };
            distance += leaving.length();
            station
        })
        .collect();
    Ok((stations, distance))
}

fn thin(points: &[Point], spacing: f64) -> Vec<Point> {
    let apart = |a: &Point, b: &Point| a.centre.distance(b.centre) >= spacing;
    let mut kept = points.to_vec();
    kept.dedup_by(|next, last| !apart(next, last));
    while kept.len() > 1 && !apart(&kept[0], &kept[kept.len() - 1]) {
        kept.pop();
    }
    kept
}

fn split(points: &[Point], spacing: f64) -> Vec<Point> {
    let segments = || points.iter().zip(points.iter().cycle().skip(1));
    let length: f64 = segments().map(|(a, b)| a.centre.distance(b.centre)).sum();
    // A huge, thin circuit must not turn three points into billions.
    let spacing = spacing.max(length / MAX_POINTS as f64);
    segments()
        .flat_map(|(a, b)| {
            let parts = (a.centre.distance(b.centre) / spacing).ceil();
            (0..parts as usize).map(move |part| {
                let t = part as f64 / parts;
                Point {
                    centre: a.centre.lerp(b.centre, t),
                    left: a.left + (b.left - a.left) * t,
                    right: a.right + (b.right - a.right) * t,
                }
            })
        })
        .collect()
}
