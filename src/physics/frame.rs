//! Positions and angles in the plane.

use glam::DVec2;

use super::solver::Velocity;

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

    /// The frame after `span` at a steady velocity.
    #[inline(always)]
    pub(super) fn after(&self, velocity: &Velocity, span: f64) -> Self {
        let turn = velocity.spin * span;
        let mean = mean_heading(turn);
        Frame {
            origin: self.origin + velocity.linear.truncate() * span,
            angle: self.angle + turn,
            rotation: self.rotation.rotate(DVec2::new(1.0 - turn * mean.y, turn * mean.x)),
        }
    }

    /// Its mean over that span. The rotation is a little short of a unit vector.
    #[inline(always)]
    pub(super) fn mean_over(&self, velocity: &Velocity, span: f64) -> Self {
        let turn = velocity.spin * span;
        Frame {
            origin: self.origin + velocity.linear.truncate() * (0.5 * span),
            angle: self.angle + 0.5 * turn,
            rotation: self.rotation.rotate(mean_heading(turn)),
        }
    }
}

/// The mean of the headings from 0 to `turn`. For a small turn its series is quicker, and as exact.
#[inline(always)]
fn mean_heading(turn: f64) -> DVec2 {
    if turn.abs() > 0.25 {
        let end = heading(turn);
        return DVec2::new(end.y, 1.0 - end.x) / turn;
    }
    let terms = [
        [39_916_800.0, 479_001_600.0],
        [362_880.0, 3_628_800.0],
        [5040.0, 40_320.0],
        [120.0, 720.0],
        [6.0, 24.0],
        [1.0, 2.0],
    ];
    let sum = terms
        .into_iter()
        .fold(DVec2::ZERO, |sum, factorials| DVec2::from(factorials).recip() - sum * (turn * turn));
    DVec2::new(sum.x, sum.y * turn)
}
