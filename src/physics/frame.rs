//! Positions and angles in the plane.

use glam::DVec2;

/// The unit vector at an angle, with the same bits on every platform.
pub fn heading(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// A body's own axes, seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: DVec2,
    pub angle: f64,
    /// The heading of `angle`.
    pub rotation: DVec2,
}

impl Frame {
    pub const WORLD: Frame = Frame { origin: DVec2::ZERO, angle: 0.0, rotation: DVec2::X };

    pub fn new(origin: DVec2, angle: f64) -> Self {
        Frame { origin, angle, rotation: heading(angle) }
    }

    pub fn to_world(self, point: DVec2) -> DVec2 {
        self.origin + self.rotation.rotate(point)
    }

    pub fn to_local(self, point: DVec2) -> DVec2 {
        let offset = point - self.origin;
        DVec2::new(self.rotation.dot(offset), self.rotation.perp_dot(offset))
    }
}
