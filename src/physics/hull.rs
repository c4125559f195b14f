//! The shape of a body.

use serde::{Deserialize, Serialize};

/// The shape of a body, about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hull {
    Sphere {
        radius: f64,
    },
    /// An upright box that turns about z. Its length lies along the body's angle.
    Box {
        length: f64,
        width: f64,
        height: f64,
    },
}

impl Hull {
    /// The radius of the smallest circle that holds the hull, seen from above.
    pub fn radius(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * (length * length + width * width).sqrt(),
        }
    }

    /// The moment of inertia about z of a solid hull of unit mass.
    pub fn unit_inertia(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => 0.4 * radius * radius,
            Hull::Box { length, width, .. } => (length * length + width * width) / 12.0,
        }
    }

    /// Half of its least breadth, seen from above.
    pub fn half_width(&self) -> f64 {
        match *self {
            Hull::Sphere { radius } => radius,
            Hull::Box { length, width, .. } => 0.5 * length.min(width),
        }
    }

    pub fn is_box(&self) -> bool {
        matches!(self, Hull::Box { .. })
    }

    /// Length, width and height.
    pub fn size(&self) -> [f64; 3] {
        match *self {
            Hull::Sphere { radius } => [2.0 * radius; 3],
            Hull::Box { length, width, height } => [length, width, height],
        }
    }
}
