//! The shape of a body.

use std::sync::Arc;

use glam::DVec2;
use serde::Serialize;

use super::shape::Outline;
use super::tolerances::SLENDER;
use super::{Compound, Polygon, PolygonError, Shape};

/// The shape of a body, about its centre of mass. All but the sphere are upright prisms.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Hull {
    Sphere {
        radius: f64,
    },
    /// Its length lies along the body's angle.
    Box {
        length: f64,
        width: f64,
        height: f64,
    },
    Polygon(Arc<Polygon>),
    Compound(Arc<Compound>),
}

impl Hull {
    /// A polygon if its points are few and convex, and otherwise a compound.
    pub fn of_shape(shape: Shape) -> Result<Self, PolygonError> {
        match Polygon::new(&shape.points, shape.rounding, shape.height) {
            Ok(polygon) => Ok(Hull::Polygon(polygon.into())),
            Err(_) if shape.points.len() < 2 => Err(PolygonError::Count(shape.points.len())),
            Err(_) => Ok(Hull::Compound(Compound::new(vec![shape]).map_err(|why| why.1)?.into())),
        }
    }

    /// Its outline as it was given, if it is just one.
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Hull::Polygon(polygon) => Some(Shape {
                points: polygon.points().to_vec(),
                rounding: polygon.rounding(),
                height: polygon.height(),
            }),
            Hull::Compound(compound) => match compound.shapes() {
                [only] if only.points.len() > 1 => Some(only.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Its centre of mass, in the frame that its points or its shapes were given in.
    pub fn centre(&self) -> DVec2 {
        match self {
            Hull::Polygon(polygon) => polygon.centre(),
            Hull::Compound(compound) => compound.centre(),
            _ => DVec2::ZERO,
        }
    }

    /// As scripts know it.
    pub fn name(&self) -> &'static str {
        match self {
            Hull::Sphere { .. } => "sphere",
            Hull::Box { .. } => "box",
            Hull::Polygon(_) => "polygon",
            Hull::Compound(_) if self.shape().is_some() => "polygon",
            Hull::Compound(_) => "shapes",
        }
    }

    #[inline]
    pub fn part_count(&self) -> u16 {
        if let Hull::Compound(compound) = self { compound.parts().len() as u16 } else { 1 }
    }

    /// The index of the shape that a part belongs to.
    #[inline]
    pub fn shape_of(&self, part: u16) -> u8 {
        if let Hull::Compound(compound) = self { compound.part(part).shape } else { 0 }
    }

    pub fn outlines(&self) -> impl Iterator<Item = Outline<'_>> + Clone {
        (0..self.part_count()).map(|part| self.outline(part))
    }

    /// One convex part, seen from above. Only a compound has more than one.
    #[inline(always)]
    pub fn outline(&self, part: u16) -> Outline<'_> {
        match *self {
            Hull::Sphere { radius } => Outline::disc(radius),
            Hull::Box { length, width, .. } => Outline::rectangle(0.5 * DVec2::new(length, width)),
            Hull::Polygon(ref polygon) => Outline::polygon(polygon),
            Hull::Compound(ref compound) => Outline::polygon(&compound.part(part).polygon),
        }
    }

    /// The radius of the smallest circle about the centre that holds the hull, seen from above.
    #[inline]
    pub fn radius(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * (length * length + width * width).sqrt(),
            Hull::Polygon(ref polygon) => polygon.radius(),
            Hull::Compound(ref compound) => compound.radius,
        }
    }

    /// The radius of the largest circle about the centre that fits inside the hull. For a compound,
    /// that of its narrowest shape.
    #[inline]
    pub fn half_width(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * length.min(width),
            Hull::Polygon(ref polygon) => polygon.half_width(),
            Hull::Compound(ref compound) => compound.half_width,
        }
    }

    /// The length that its tolerances are measured by. A card falls further in a tick than it is
    /// thick, so for a slender hull this is more than the half width.
    #[inline]
    pub(super) fn scale(&self) -> f64 {
        let (half_width, least) = (self.half_width(), SLENDER * self.radius());
        if half_width > least { half_width } else { least }
    }

    /// The moment of inertia about z of a solid hull of unit mass.
    #[inline]
    pub fn unit_inertia(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => 0.4 * radius * radius,
            Hull::Box { length, width, .. } => (length * length + width * width) / 12.0,
            Hull::Polygon(ref polygon) => polygon.unit_inertia(),
            Hull::Compound(ref compound) => compound.unit_inertia,
        }
    }

    #[inline]
    pub fn height(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => 2.0 * radius,
            Hull::Box { height, .. } => height,
            Hull::Polygon(ref polygon) => polygon.height(),
            Hull::Compound(ref compound) => compound.height,
        }
    }

    #[inline]
    pub fn is_sphere(&self) -> bool {
        matches!(self, Hull::Sphere { .. })
    }

    /// The length, width and height of the box that holds it, in its own frame.
    pub fn size(&self) -> [f64; 3] {
        let across = |axis: DVec2| self.extent(axis) + self.extent(-axis);
        [across(DVec2::X), across(DVec2::Y), self.height()]
    }

    /// From its centre of mass to the middle of that box.
    pub fn middle(&self) -> DVec2 {
        DVec2::from(DVec2::AXES.map(|axis| 0.5 * (self.extent(axis) - self.extent(-axis))))
    }

    fn extent(&self, way: DVec2) -> f64 {
        self.outlines().map(|outline| outline.extent(way)).fold(f64::NEG_INFINITY, f64::max)
    }
}
