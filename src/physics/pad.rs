//! A pad: a region that notices bodies and does not block them.

use std::sync::Arc;

use glam::DVec2;
use serde::Serialize;

use super::shape::{Manifold, Solid};
use super::wall::nearest_on_segment;
use super::{Body, BodyId, Frame, Wall, heading};

/// Names a pad for good: ids count from 1 in creation order and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct PadId(pub u32);

/// How a pad rides on a body. It does not notice that body, and is removed with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mount {
    pub body: BodyId,
    /// The pad's centre and angle in the body's frame.
    pub offset: DVec2,
    pub angle: f64,
}

impl Mount {
    /// Fixes a pad to a body, as the two stand now.
    pub fn new(pad: &Pad, body: &Body) -> Self {
        let offset = body.frame().to_local(pad.centre);
        Mount { body: body.id, offset, angle: pad.angle - body.angle }
    }

    /// The pad's centre and angle when its body is at `frame`.
    pub fn pose(&self, frame: &Frame) -> (DVec2, f64) {
        (frame.to_world(self.offset), frame.angle + self.angle)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pad {
    pub id: PadId,
    pub centre: DVec2,
    pub angle: f64,
    /// Of its disc; or with `corners`, of the circle about `centre` that holds them.
    pub radius: f64,
    /// A simple outline about `centre`, before it is turned by `angle`.
    pub corners: Option<Arc<[DVec2]>>,
    /// Whether it notices any overlap of a hull, and not only a centre.
    pub touches_hull: bool,
    /// It notices bodies in the air up to this `z`.
    pub height: f64,
    pub mount: Option<Mount>,
    pub removed: bool,
}

impl Pad {
    /// A disc that notices the centres of grounded bodies.
    pub fn disc(centre: DVec2, radius: f64) -> Self {
        Pad {
            id: PadId::default(),
            centre,
            angle: 0.0,
            radius,
            corners: None,
            touches_hull: false,
            height: 0.0,
            mount: None,
            removed: false,
        }
    }

    /// Gives it an outline of three corners or more, in place of its disc.
    pub fn set_corners(&mut self, corners: Arc<[DVec2]>) {
        self.radius = corners.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        self.corners = Some(corners);
    }

    /// Whether a body is on it, as the two stand.
    pub fn notices(&self, body: &Body) -> bool {
        let low = body.grounded() || (self.height > 0.0 && body.position.z <= self.height);
        let gap = |part| self.gap((self.centre, self.angle), &Solid::at_rest(body, part));
        low && self.parts_of(body).any(|part| gap(part) <= 0.0)
    }

    /// The parts of a body that it must look at. Any one will do for the centre.
    pub(super) fn parts_of(&self, body: &Body) -> std::ops::Range<u16> {
        0..if self.touches_hull { body.hull.part_count() } else { 1 }
    }

    /// Seen from above, how far a solid is from being noticed when the pad has this `pose`. It is
    /// negative if it is noticed, and the solid can move by its size before the sign changes.
    pub(super) fn gap(&self, (centre, angle): (DVec2, f64), solid: &Solid) -> f64 {
        let inner = if self.touches_hull { solid.outline.inner_point() } else { DVec2::ZERO };
        let point = solid.centre.truncate() + solid.axis.rotate(inner);
        let Some(corners) = &self.corners else {
            let to_centre =
                if self.touches_hull { solid.clearance(centre) } else { point.distance(centre) };
            return to_centre - self.radius;
        };
        let rotation = heading(angle);
        let corner = |i: usize| centre + rotation.rotate(corners[i % corners.len()]);
        let sides = || (0..corners.len()).map(|i| [corner(i), corner(i + 1)]);
        let to_side = |side: [DVec2; 2]| nearest_on_segment(side, point).distance(point);
        let distance = sides().map(to_side).fold(f64::INFINITY, f64::min);
        let crosses = |&[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        match (sides().filter(crosses).count() % 2 == 1, self.touches_hull) {
            (true, true) => -distance + solid.clearance(point),
            (true, false) => -distance,
            (false, false) => distance,
            (false, true) => {
                let gap = |[a, b]: [DVec2; 2]| Manifold::gap(solid, &Solid::wall(&Wall::new(a, b)));
                sides().map(gap).fold(f64::INFINITY, f64::min)
            }
        }
    }
}
