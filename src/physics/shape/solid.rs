//! A hull or a wall, in motion, at one instant.

use glam::{DVec2, DVec3};

use crate::physics::flight::Flight;
use crate::physics::tolerances::{MAX_TURN, ROUNDING, TOUCH};
use crate::physics::{Hull, Wall, heading};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sphere,
    Box,
    /// A box of no width, whose top is compared with the centres of bodies.
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub form: Form,
    pub centre: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// The direction of its length.
    pub axis: DVec2,
    angle: f64,
    /// Zero for a sphere, whose spin changes no gap.
    pub spin: f64,
    /// Half its length, width and height; a wall's whole height.
    pub half: DVec3,
    /// Of the circle that holds it.
    pub radius: f64,
    /// How near it must be to something to touch it.
    pub slack: f64,
    /// It is being lifted out of a wall from this depth, and must not catch on the next wall.
    pub sunk: f64,
}

impl Solid {
    #[inline]
    pub fn body(hull: Hull, flight: &Flight, slack: f64) -> Self {
        let (form, axis, spin) = match hull {
            Hull::Sphere { .. } => (Form::Sphere, DVec2::X, 0.0),
            Hull::Box { .. } => (Form::Box, heading(flight.angle), flight.turning()),
        };
        let radius = hull.radius();
        Solid {
            form,
            centre: flight.position,
            velocity: flight.travel(),
            acceleration: flight.acceleration(),
            axis,
            angle: flight.angle,
            spin,
            half: 0.5 * DVec3::from(hull.size()),
            radius,
            slack: slack.max(ROUNDING * radius),
            sunk: 0.0,
        }
    }

    pub fn wall(wall: &Wall) -> Self {
        let length = wall.a.distance(wall.b);
        Solid {
            form: Form::Wall,
            centre: wall.a.midpoint(wall.b).extend(0.0),
            velocity: DVec3::ZERO,
            acceleration: DVec3::ZERO,
            axis: if length > TOUCH { (wall.b - wall.a) / length } else { DVec2::X },
            angle: 0.0,
            spin: 0.0,
            half: DVec3::new(0.5 * length, 0.0, wall.height),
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

    /// How far it reaches from its centre along a direction of the plane.
    #[inline]
    pub fn extent(&self, direction: DVec2) -> f64 {
        match self.form {
            Form::Sphere => self.radius,
            Form::Box | Form::Wall => self.local(direction).abs().dot(self.half.truncate()),
        }
    }

    /// A vector of the plane, as so much along its length and so much across.
    #[inline]
    pub fn local(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(vector), self.axis.perp_dot(vector))
    }

    /// From its centre to each corner.
    #[inline]
    pub fn corners(&self) -> [DVec2; 4] {
        let (along, across) = (self.axis * self.half.x, self.axis.perp() * self.half.y);
        [along + across, across - along, -along - across, along - across]
    }

    /// As much of `span` as can be looked over at once, at the rate that this and `other` turn.
    #[inline]
    pub fn horizon(&self, other: &Solid, span: f64) -> f64 {
        let spin = self.spin.abs() + other.spin.abs();
        if spin * span > MAX_TURN { MAX_TURN / spin } else { span }
    }
}
