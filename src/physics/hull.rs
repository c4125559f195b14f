//! The shape of a body.

use std::sync::Arc;

use glam::DVec2;
use serde::Serialize;

use super::Polygon;
use super::shape::Outline;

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
}

impl Hull {
    /// As scripts know it.
    pub fn name(&self) -> &'static str {
        match self {
            Hull::Sphere { .. } => "sphere",
            Hull::Box { .. } => "box",
            Hull::Polygon(_) => "polygon",
        }
    }

    /// The hull seen from above.
    #[inline]
    pub fn outline(&self) -> Outline<'_> {
        match *self {
            Hull::Sphere { radius } => Outline::disc(radius),
            Hull::Box { length, width, .. } => Outline::rectangle(0.5 * DVec2::new(length, width)),
            Hull::Polygon(ref polygon) => Outline::polygon(polygon),
        }
    }

    /// The radius of the smallest circle about the centre that holds the hull, seen from above.
    #[inline]
    pub fn radius(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * (length * length + width * width).sqrt(),
            Hull::Polygon(ref polygon) => polygon.radius(),
        }
    }

    /// The radius of the largest such circle that the hull holds.
    #[inline]
    pub fn half_width(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * length.min(width),
            Hull::Polygon(ref polygon) => polygon.half_width(),
        }
    }

    /// The moment of inertia about z of a solid hull of unit mass.
    #[inline]
    pub fn unit_inertia(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => 0.4 * radius * radius,
            Hull::Box { length, width, .. } => (length * length + width * width) / 12.0,
            Hull::Polygon(ref polygon) => polygon.unit_inertia(),
        }
    }

    #[inline]
    pub fn height(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => 2.0 * radius,
            Hull::Box { height, .. } => height,
            Hull::Polygon(ref polygon) => polygon.height(),
        }
    }

    #[inline]
    pub fn is_sphere(&self) -> bool {
        matches!(self, Hull::Sphere { .. })
    }

    /// The length, width and height of the box that holds it, in its own frame.
    pub fn size(&self) -> [f64; 3] {
        let outline = self.outline();
        let across = |axis: DVec2| outline.extent(axis) + outline.extent(-axis);
        [across(DVec2::X), across(DVec2::Y), self.height()]
    }
}
