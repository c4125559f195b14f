//! A hull or a wall, in motion, at one instant.

use glam::{DVec2, DVec3};

use super::Outline;
use crate::physics::flight::Flight;
use crate::physics::tolerances::{MAX_TURN, ROUNDING, TOUCH};
use crate::physics::{Body, Hull, Wall, heading};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sphere,
    /// An upright outline with a flat top and bottom.
    Prism,
    /// A prism of no width, whose top is compared with the centres of bodies.
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub struct Solid<'a> {
    pub form: Form,
    pub outline: Outline<'a>,
    pub centre: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// The heading of `angle`.
    pub axis: DVec2,
    angle: f64,
    /// Zero for a sphere, whose spin changes no gap.
    pub spin: f64,
    /// From its centre to its top.
    pub top: f64,
    /// Of the circle that holds it.
    pub radius: f64,
    /// How near it must be to something to touch it.
    pub slack: f64,
    /// It is being lifted out of a wall from this depth, and must not catch on the next wall.
    pub sunk: f64,
}

impl<'a> Solid<'a> {
    /// `axis` is the heading of the flight's angle, if that is known.
    #[inline(always)]
    pub fn body(
        hull: &'a Hull,
        part: u16,
        flight: &Flight,
        axis: Option<DVec2>,
        slack: f64,
    ) -> Self {
        let (form, axis, spin) = match hull.is_sphere() {
            true => (Form::Sphere, DVec2::X, 0.0),
            false => (Form::Prism, axis.unwrap_or_else(|| heading(flight.angle)), flight.turning()),
        };
        let (radius, height) = match hull {
            Hull::Compound(all) => {
                (all.part(part).polygon.radius(), all.part(part).polygon.height())
            }
            _ => (hull.radius(), hull.height()),
        };
        Solid {
            form,
            outline: hull.outline(part),
            centre: flight.position,
            velocity: flight.travel(),
            acceleration: flight.acceleration(),
            axis,
            angle: flight.angle,
            spin,
            top: 0.5 * height,
            radius,
            slack: slack.max(ROUNDING * radius),
            sunk: 0.0,
        }
    }

    /// A part of a body as it stands between steps.
    pub fn at_rest(body: &'a Body, part: u16) -> Self {
        let flight = Flight { position: body.position, angle: body.angle, ..Flight::default() };
        Self::body(&body.hull, part, &flight, None, TOUCH)
    }

    pub fn wall(wall: &Wall) -> Self {
        let length = wall.a.distance(wall.b);
        Solid {
            form: Form::Wall,
            outline: Outline::rectangle(DVec2::new(0.5 * length, 0.0)),
            centre: wall.a.midpoint(wall.b).extend(0.0),
            velocity: DVec3::ZERO,
            acceleration: DVec3::ZERO,
            axis: if length > TOUCH { (wall.b - wall.a) / length } else { DVec2::X },
            angle: 0.0,
            spin: 0.0,
            top: wall.height,
            radius: 0.5 * length,
            slack: TOUCH.max(ROUNDING * length),
            sunk: 0.0,
        }
    }

    pub fn after(&self, elapsed: f64) -> Self {
        let gained = self.acceleration * elapsed;
        let angle = self.angle + self.spin * elapsed;
        Solid {
            centre: self.centre + (self.velocity + 0.5 * gained) * elapsed,
            velocity: self.velocity + gained,
            axis: if self.spin == 0.0 { self.axis } else { heading(angle) },
            angle,
            ..*self
        }
    }

    /// How far it reaches from its centre along a unit vector of the plane.
    #[inline(always)]
    pub fn extent(&self, direction: DVec2) -> f64 {
        self.outline.extent(self.local(direction))
    }

    /// A vector of the plane, in its own frame.
    #[inline(always)]
    pub fn local(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }

    /// From its centre to each corner of its core.
    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.outline.corners().map(|corner| self.axis.rotate(corner))
    }

    /// As [`Outline::leading_side`], along the axes of the world.
    #[inline(always)]
    pub fn leading_side(&self, direction: DVec2) -> (DVec2, DVec2) {
        let (corner, side) = self.outline.leading_side(self.local(direction));
        (self.axis.rotate(corner), self.axis.rotate(side))
    }

    /// Seen from above, how far a point is outside it; negative inside.
    pub fn clearance(&self, point: DVec2) -> f64 {
        self.outline.clearance(self.local(point - self.centre.truncate()))
    }

    /// As much of `span` as can be looked over at once, at the rate that this and `other` turn.
    #[inline]
    pub fn horizon(&self, other: &Solid, span: f64) -> f64 {
        let spin = self.spin.abs() + other.spin.abs();
        if spin * span > MAX_TURN { MAX_TURN / spin } else { span }
    }
}
