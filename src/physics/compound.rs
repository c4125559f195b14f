//! A hull of several shapes, or a concave one: convex parts that move as one body.

use glam::DVec2;
use serde::Serialize;

use super::cutting::convex_pieces;
use super::{Polygon, PolygonError};

/// Every point within `rounding` of a point, of a segment, or of a simple outline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shape {
    pub points: Vec<DVec2>,
    pub rounding: f64,
    pub height: f64,
}

#[derive(Debug, PartialEq)]
pub struct Part {
    /// About the centre of mass of the whole.
    pub polygon: Polygon,
    /// The index of the shape that it is, or was cut from.
    pub shape: u8,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Compound {
    shapes: Vec<Shape>,
    #[serde(skip)]
    parts: Vec<Part>,
    #[serde(skip)]
    centre: DVec2,
    #[serde(skip)]
    pub(super) radius: f64,
    #[serde(skip)]
    pub(super) half_width: f64,
    #[serde(skip)]
    pub(super) unit_inertia: f64,
    #[serde(skip)]
    pub(super) height: f64,
}

impl Compound {
    pub const MOST_SHAPES: usize = 64;
    /// In one shape, and in all.
    pub const MOST_CORNERS: [usize; 2] = [256, 1024];

    /// Its mass is spread evenly over the area of each shape. An error comes with the index of the
    /// shape that has it.
    pub fn new(shapes: Vec<Shape>) -> Result<Self, (usize, PolygonError)> {
        let corners: usize = shapes.iter().map(|shape| shape.points.len()).sum();
        if !(1..=Self::MOST_SHAPES).contains(&shapes.len()) || corners > Self::MOST_CORNERS[1] {
            return Err((0, PolygonError::Shapes));
        }
        let (mut parts, mut half_width) = (Vec::new(), f64::INFINITY);
        for (index, shape) in shapes.iter().enumerate() {
            let polygons = shape.polygons().map_err(|why| (index, why))?;
            half_width = half_width.min(shape.half_width(&polygons));
            parts.extend(polygons.into_iter().map(|polygon| Part { polygon, shape: index as u8 }));
        }
        let mean = |of: &dyn Fn(&Polygon) -> f64| {
            let weighted = parts.iter().map(|Part { polygon, .. }| polygon.area() * of(polygon));
            weighted.sum::<f64>() / parts.iter().map(|part| part.polygon.area()).sum::<f64>()
        };
        let centre = DVec2::new(mean(&|part| part.centre().x), mean(&|part| part.centre().y));
        let unit_inertia =
            mean(&|part| part.unit_inertia() + part.centre().distance_squared(centre));
        parts.iter_mut().for_each(|part| part.polygon.set_origin(centre));
        let radius = parts.iter().map(|part| part.polygon.radius()).fold(0.0, f64::max);
        let height = shapes.iter().map(|shape| shape.height).fold(0.0, f64::max);
        Ok(Compound { shapes, parts, centre, radius, half_width, unit_inertia, height })
    }

    /// As they were given, from which [`Self::new`] makes the same again.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    #[inline]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// A contact may outlast a change of hull, so an index past the end gives the last.
    #[inline]
    pub fn part(&self, index: u16) -> &Part {
        &self.parts[usize::from(index).min(self.parts.len() - 1)]
    }

    /// The centre of mass, in the frame of [`Self::shapes`].
    pub fn centre(&self) -> DVec2 {
        self.centre
    }
}

impl Shape {
    fn polygons(&self) -> Result<Vec<Polygon>, PolygonError> {
        let Shape { ref points, rounding, height } = *self;
        match points[..] {
            [centre] if rounding > 0.0 => return Ok(vec![Polygon::disc(centre, rounding, height)]),
            _ if !(2..=Compound::MOST_CORNERS[0]).contains(&points.len()) => {
                return Err(PolygonError::Count(points.len()));
            }
            _ => {}
        }
        match Polygon::new(points, rounding, height) {
            Err(PolygonError::Count(_) | PolygonError::Concave(_) | PolygonError::Crossed(..)) => {
                let pieces = convex_pieces(points)?;
                pieces.iter().map(|piece| Polygon::new(piece, rounding, height)).collect()
            }
            whole => Ok(vec![whole?]),
        }
    }

    /// Cutting can leave slivers, so for a shape that has been cut this is taken from its area.
    fn half_width(&self, polygons: &[Polygon]) -> f64 {
        if let [whole] = polygons {
            return whole.half_width();
        }
        let sides = self.points.iter().zip(self.points.iter().cycle().skip(1));
        let (twice_area, perimeter) = sides.fold((0.0, 0.0), |(area, length), (&a, &b)| {
            (area + (a - self.points[0]).perp_dot(b - a), length + a.distance(b))
        });
        0.5 * twice_area.abs() / perimeter + self.rounding
    }
}
