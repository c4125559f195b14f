//! What the broad phase knows of one body.

use glam::{DVec3, Vec2};

use super::disc::Disc;
use crate::physics::{Body, Hull};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    /// Collides with no other body in this tick.
    #[default]
    Nowhere,
    Grid,
    Shelf,
    /// Has left the disc it was filed under, and is at this place among the strays.
    Stray(u16),
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Entry {
    /// Holds the rest of the body's path.
    pub disc: Disc,
    /// From the centre of `disc`, as first filed, to the end of a straight path through the tick.
    pub half_way: Vec2,
    /// The body need not be refiled while its path stays within this radius of the centre of
    /// `disc`.
    pub leeway: f32,
    /// For a calm body that glides: see [`Disc::reach`].
    pub reach: f32,
    pub place: Place,
}

impl Entry {
    /// Whether two bodies filed at the start of a tick may be in the same place at the same time.
    #[inline]
    pub fn may_meet(&self, other: &Entry) -> bool {
        let (a, b) = (self.disc, other.disc);
        let (offset, motion) = (Vec2::new(a.x - b.x, a.y - b.y), self.half_way - other.half_way);
        let when =
            (-offset.dot(motion) / (motion.length_squared() + f32::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let reach = (a.radius - self.half_way.length()) + (b.radius - other.half_way.length());
        (offset + motion * when).length_squared() <= reach * reach
    }
}

/// All that decides whether a body at rest overlaps anything.
#[derive(Clone, PartialEq)]
pub struct Stance {
    position: DVec3,
    angle: f64,
    mass: f64,
    hull: Hull,
}

impl Stance {
    pub fn of(body: &Body) -> Self {
        Stance {
            position: body.position,
            angle: body.angle,
            mass: body.mass,
            hull: body.hull.clone(),
        }
    }
}
