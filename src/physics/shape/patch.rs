//! The area over which two flat surfaces lie on each other.

use glam::DVec2;

use super::Outline;
use super::solid::{Form, Solid};
use crate::physics::tolerances::ARC_STEP;

#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub centre: DVec2,
    /// The mean distance from the centre, which is the arm of the friction that resists twisting.
    pub radius: f64,
}

impl Patch {
    /// Where a prism and another, or a wall, overlap as seen from above.
    pub fn between(a: &Solid, b: &Solid) -> Self {
        let boundary = |solid: &Solid| -> Vec<DVec2> {
            let offset = (solid.centre - a.centre).truncate();
            let points = solid.outline.boundary(ARC_STEP).into_iter();
            points.map(|point| offset + solid.axis.rotate(point)).collect()
        };
        let shared = sides(&boundary(a)).fold(boundary(b), |kept, side| clip(&kept, side));
        let patch =
            if b.form == Form::Wall { Self::of_line(&shared) } else { Self::of_area(&shared) };
        Patch { centre: a.centre.truncate() + patch.centre, ..patch }
    }

    /// The same radius for the parts of a hull, about their origin, as they lie on the ground.
    pub fn radius_of<'a>(outlines: impl Iterator<Item = Outline<'a>>) -> f64 {
        let (mut area, mut integral) = (0.0, 0.0);
        for boundary in outlines.map(|outline| outline.boundary(ARC_STEP)) {
            for [a, b] in sides(&boundary) {
                area += 0.5 * a.perp_dot(b);
                // One of the two is zero, by which way the side runs round the origin.
                integral += distance_integral(a, b) - distance_integral(b, a);
            }
        }
        integral / area
    }

    fn of_line(points: &[DVec2]) -> Self {
        let longest =
            sides(points).max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
        let [a, b] = longest.unwrap_or_default();
        Patch { centre: a.midpoint(b), radius: 0.25 * a.distance(b) }
    }

    fn of_area(points: &[DVec2]) -> Self {
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        let (mut area, mut moment) = (0.0, DVec2::ZERO);
        for [a, b] in sides(points).map(|side| side.map(|end| end - middle)) {
            area += 0.5 * a.perp_dot(b);
            moment += a.perp_dot(b) * (a + b) / 6.0;
        }
        if area <= 0.0 {
            return Self::of_line(points);
        }
        let centre = middle + moment / area;
        let integral: f64 =
            sides(points).map(|[a, b]| distance_integral(a - centre, b - centre)).sum();
        Patch { centre, radius: integral / area }
    }
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..points.len()).map(|i| [points[i], points[(i + 1) % points.len()]])
}

/// The part of a convex polygon that lies to the left of a line.
fn clip(points: &[DVec2], [from, to]: [DVec2; 2]) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(points.len() + 1);
    for [a, b] in sides(points) {
        let [of_a, of_b] = [a, b].map(|point| (to - from).perp_dot(point - from));
        if of_a >= 0.0 {
            kept.push(a);
        }
        if (of_a >= 0.0) != (of_b >= 0.0) {
            kept.push(a + (b - a) * (of_a / (of_a - of_b)));
        }
    }
    kept
}

/// The integral of the distance from the origin over the triangle that it makes with `a` and `b`.
fn distance_integral(a: DVec2, b: DVec2) -> f64 {
    let along = (b - a).normalize_or_zero();
    let height = a.perp_dot(along);
    let up_to = |end: DVec2| {
        let run = end.dot(along);
        height * (run * end.length() + height * height * libm::asinh(run / height)) / 6.0
    };
    if height > f64::EPSILON * a.length() { up_to(b) - up_to(a) } else { 0.0 }
}
