//! A convex outline with rounded corners, and the mass properties of the solid that it bounds.

use glam::DVec2;
use serde::Serialize;

use super::tolerances::STRAIGHT;
use super::{Compound, crossing};

/// Why some points are no hull. Corners are counted from 1, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum PolygonError {
    #[error("an outline has from 2 to {most} corners, not {0}", most = Compound::MOST_CORNERS[0])]
    Count(usize),
    #[error(
        "a body has from 1 to {shapes} shapes, with up to {corners} corners in all",
        shapes = Compound::MOST_SHAPES,
        corners = Compound::MOST_CORNERS[1]
    )]
    Shapes,
    #[error("the outline is concave at corner {0}")]
    Concave(usize),
    #[error("the sides from corners {0} and {1} cross; give the corners in order round it")]
    Crossed(usize, usize),
    #[error("the outline touches itself, or goes round twice; give the corners in order round it")]
    Tangled,
    #[error("the corners all lie at one point; give a radius alone to make a ball")]
    Point,
    #[error("the corners lie in a line, so the hull needs a radius to make it a capsule")]
    Flat,
}

/// An upright prism: every point within `rounding` of a convex polygon or of a segment.
#[derive(Debug, PartialEq, Serialize)]
pub struct Polygon {
    points: Vec<DVec2>,
    rounding: f64,
    height: f64,
    #[serde(skip)]
    centre: DVec2,
    #[serde(skip)]
    corners: Vec<DVec2>,
    #[serde(skip)]
    normals: Vec<DVec2>,
    #[serde(skip)]
    radius: f64,
    #[serde(skip)]
    half_width: f64,
    #[serde(skip)]
    unit_inertia: f64,
    #[serde(skip)]
    area: f64,
    /// See [`Self::circle`].
    #[serde(skip)]
    circle: (DVec2, f64),
}

impl Polygon {
    pub const MOST_CORNERS: usize = 16;

    /// `points` are finite, and may wind either way. Repeated and straight corners are passed over.
    pub fn new(points: &[DVec2], rounding: f64, height: f64) -> Result<Self, PolygonError> {
        if !(2..=Self::MOST_CORNERS).contains(&points.len()) {
            return Err(PolygonError::Count(points.len()));
        }
        let mut corners = convex_corners(points)?;
        if corners.len() < 2 || (corners.len() == 2 && rounding <= 0.0) {
            return Err(PolygonError::Flat);
        }
        let side = |i: usize| corners[(i + 1) % corners.len()] - corners[i];
        let normals: Vec<DVec2> = (0..corners.len()).map(|i| -side(i).normalize().perp()).collect();

        // Moments about a point inside lose nothing to rounding, however far off the origin is.
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        corners.iter_mut().for_each(|corner| *corner -= middle);
        let moments = Moments::of(&corners, &normals, rounding);
        let offset = moments.first / moments.area;
        corners.iter_mut().for_each(|corner| *corner -= offset);
        let faces = corners.iter().zip(&normals).map(|(corner, normal)| corner.dot(*normal));
        let radius = corners.iter().map(|corner| corner.length()).fold(0.0, f64::max) + rounding;
        Ok(Polygon {
            area: moments.area,
            circle: (DVec2::ZERO, radius),
            points: points.to_vec(),
            rounding,
            height,
            centre: middle + offset,
            radius,
            half_width: faces.fold(f64::INFINITY, f64::min) + rounding,
            unit_inertia: moments.second / moments.area - offset.length_squared(),
            corners,
            normals,
        })
    }

    /// A capsule of no length.
    pub(super) fn disc(centre: DVec2, radius: f64, height: f64) -> Self {
        Polygon {
            points: vec![centre],
            rounding: radius,
            height,
            centre,
            corners: vec![DVec2::ZERO; 2],
            normals: vec![DVec2::NEG_Y, DVec2::Y],
            radius,
            half_width: radius,
            unit_inertia: 0.5 * radius * radius,
            area: std::f64::consts::PI * radius * radius,
            circle: (DVec2::ZERO, radius),
        }
    }

    /// Makes it a part of a body whose centre of mass is at `origin`, in the frame of its points.
    pub(super) fn set_origin(&mut self, origin: DVec2) {
        self.circle.0 = self.centre - origin;
        self.corners.iter_mut().for_each(|corner| *corner += self.circle.0);
        let furthest = self.corners.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        self.radius = furthest + self.rounding;
    }

    /// Its own centre of mass in the frame of its corners, and the radius about that which holds it.
    #[inline]
    pub fn circle(&self) -> (DVec2, f64) {
        self.circle
    }

    pub(super) fn area(&self) -> f64 {
        self.area
    }

    /// The points as they were given, from which [`Self::new`] makes the same polygon again.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// The centre of mass, in the frame of [`Self::points`].
    pub fn centre(&self) -> DVec2 {
        self.centre
    }

    /// Anticlockwise about the centre of mass, before rounding.
    #[inline]
    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    /// Outward, for the side from each corner to the next.
    #[inline]
    pub fn normals(&self) -> &[DVec2] {
        &self.normals
    }

    pub fn rounding(&self) -> f64 {
        self.rounding
    }

    pub fn height(&self) -> f64 {
        self.height
    }

    pub(super) fn radius(&self) -> f64 {
        self.radius
    }

    pub(super) fn half_width(&self) -> f64 {
        self.half_width
    }

    pub(super) fn unit_inertia(&self) -> f64 {
        self.unit_inertia
    }
}

/// The true corners among `points`, anticlockwise; or the two ends, if they lie in a line.
fn convex_corners(points: &[DVec2]) -> Result<Vec<DVec2>, PolygonError> {
    let furthest_from = |from: DVec2| {
        let by_distance = |a: &DVec2, b: &DVec2| a.distance(from).total_cmp(&b.distance(from));
        points.iter().copied().max_by(by_distance).unwrap_or(from)
    };
    let one_end = furthest_from(points[0]);
    let span = furthest_from(one_end) - one_end;
    let least = STRAIGHT * span.length();
    let Some(along) = span.try_normalize() else { return Err(PolygonError::Point) };
    if points.iter().all(|point| along.perp_dot(*point - one_end).abs() <= least) {
        return Ok(vec![one_end, one_end + span]);
    }

    let repeats = |i: usize| points[i].distance(points[(i + 1) % points.len()]) <= least;
    let kept: Vec<usize> = (0..points.len()).filter(|&i| !repeats(i)).collect();
    let at = |i: usize| points[kept[i % kept.len()]];
    let area: f64 = (0..kept.len()).map(|i| (at(i) - at(0)).perp_dot(at(i + 1) - at(0))).sum();
    let (mut corners, mut turned) = (Vec::new(), 0.0);
    for (i, number) in kept.iter().map(|index| index + 1).enumerate() {
        let (before, after) = (at(i) - at(i + kept.len() - 1), at(i + 1) - at(i));
        let turn = libm::atan2(before.perp_dot(after) * area.signum(), before.dot(after));
        turned += turn;
        if !(-STRAIGHT..=std::f64::consts::PI - STRAIGHT).contains(&turn) {
            return Err(PolygonError::Concave(number));
        } else if turn > STRAIGHT {
            corners.push(at(i));
        }
    }
    if turned > std::f64::consts::TAU + STRAIGHT * points.len() as f64 {
        let crossed = |[one, other]: [usize; 2]| PolygonError::Crossed(one + 1, other + 1);
        return Err(crossing(points).map_or(PolygonError::Tangled, crossed));
    }
    if area < 0.0 {
        corners.reverse();
    }
    Ok(corners)
}

/// The integrals of 1, of position and of its square over an area.
#[derive(Default)]
struct Moments {
    area: f64,
    first: DVec2,
    second: f64,
}

impl Moments {
    /// Each side adds a triangle to the origin and a strip, and each corner a sector.
    fn of(corners: &[DVec2], normals: &[DVec2], rounding: f64) -> Self {
        let mut sum = Moments::default();
        for (i, (&a, &normal)) in corners.iter().zip(normals).enumerate() {
            let next = (i + 1) % corners.len();
            let (b, length) = (corners[next], a.distance(corners[next]));
            let spread = (a.length_squared() + b.length_squared() + a.distance_squared(b)) / 36.0;
            sum.add(0.5 * a.perp_dot(b), (a + b) / 3.0, spread);

            let strip = a.midpoint(b) + 0.5 * rounding * normal;
            sum.add(length * rounding, strip, (length * length + rounding * rounding) / 12.0);

            let turn = libm::atan2(normal.perp_dot(normals[next]).abs(), normal.dot(normals[next]));
            let offset = (normal - normals[next]).perp() * (2.0 * rounding / (3.0 * turn));
            let spread = 0.5 * rounding * rounding - offset.length_squared();
            sum.add(0.5 * turn * rounding * rounding, b + offset, spread);
        }
        sum
    }

    /// `spread` is the part's mean squared distance from its own centre.
    fn add(&mut self, area: f64, centre: DVec2, spread: f64) {
        self.area += area;
        self.first += area * centre;
        self.second += area * (spread + centre.length_squared());
    }
}
