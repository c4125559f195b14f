//! The path of a body between two events.

use glam::DVec3;

use super::Body;
use super::body::{Pose, add_speed, add_velocity};
use super::solver::Velocity;
use super::tolerances::{MAX_ACCELERATION, MAX_COORDINATE, REST_SPEED, ROUNDING, TOUCH};

/// A parabola with steady spin, as it stands at `time`. A flight is restated only at its own
/// body's events, so its bits owe nothing to what else was near.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Flight {
    /// Seconds into the tick.
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    /// The uniform acceleration and friction with the ground, but for any part that support has
    /// already taken into account.
    pub pull: DVec3,
    /// A velocity that moves the body and carries no momentum. It parts overlaps, is swept like
    /// any other motion, and is forgotten at the end of the tick.
    pub drift: Velocity,
    pub angle: f64,
    pub spin: f64,
    /// The body keeps its velocity, but stands still for the rest of the tick.
    pub halted: bool,
}

/// The motion of a point.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub position: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

impl Flight {
    /// How a body sets out in a tick, once kicked.
    #[inline(always)]
    pub fn of(body: &Body, dt: f64) -> Self {
        let (kick, pull) = forces(body);
        let mut velocity = body.velocity;
        if kick != DVec3::ZERO {
            velocity = add_velocity(velocity, kick);
        }
        let resting = body.position.z == 0.0 && (-REST_SPEED..=0.0).contains(&body.velocity.z);
        let pressed = kick.z + pull.z * dt < 0.0 || kick.z < 0.0;
        if resting && pressed {
            velocity.z = 0.0;
        }
        let spin = if body.turn == 0.0 { body.spin } else { add_speed(body.spin, body.turn) };
        let Body { position, angle, .. } = *body;
        Flight { position, velocity, pull, angle, spin, ..Flight::default() }
    }

    #[inline]
    pub fn grounded(&self) -> bool {
        self.position.z == 0.0 && self.velocity.z == 0.0 && self.pull.z <= 0.0
    }

    #[inline]
    pub fn acceleration(&self) -> DVec3 {
        match (self.halted, self.grounded()) {
            (true, _) => DVec3::ZERO,
            (false, true) => self.pull.with_z(0.0),
            (false, false) => self.pull,
        }
    }

    /// The rate at which the position changes.
    #[inline]
    pub fn travel(&self) -> DVec3 {
        if self.halted { DVec3::ZERO } else { self.velocity + self.drift.linear }
    }

    /// The rate at which the angle changes.
    #[inline]
    pub fn turning(&self) -> f64 {
        if self.halted { 0.0 } else { self.spin + self.drift.spin }
    }

    /// The same flight, restated at a later time.
    #[inline(always)]
    pub fn at(&self, time: f64) -> Self {
        let elapsed = time - self.time;
        let gained = self.acceleration() * elapsed;
        let mut position = self.position + (self.travel() + 0.5 * gained) * elapsed;
        position.z = if position.z > 0.0 { position.z } else { 0.0 };
        let velocity =
            if gained == DVec3::ZERO { self.velocity } else { add_velocity(self.velocity, gained) };
        Flight { time, position, velocity, angle: self.angle + self.turning() * elapsed, ..*self }
    }

    /// The motion of the centre at a later time.
    #[inline(always)]
    pub fn course(&self, time: f64) -> Course {
        let (elapsed, travel, acceleration) =
            (time - self.time, self.travel(), self.acceleration());
        let gained = acceleration * elapsed;
        let position = self.position + (travel + 0.5 * gained) * elapsed;
        Course { position, velocity: travel + gained, acceleration }
    }

    #[inline(always)]
    pub fn position_at(&self, time: f64) -> DVec3 {
        if time == self.time { self.position } else { self.course(time).position }
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == DVec3::ZERO && self.spin == 0.0 && self.acceleration() == DVec3::ZERO
    }

    /// A bound on how far any point within `radius` of the centre moves by `end`.
    #[inline]
    pub fn roam(&self, radius: f64, end: f64) -> f64 {
        let span = end - self.time;
        let speed = self.travel().abs() + self.acceleration().abs() * span;
        (speed.element_sum() + self.turning().abs() * radius) * span
    }

    /// How near two surfaces must be to touch, given the rounding of this flight's positions.
    #[inline]
    pub fn slack(&self, dt: f64) -> f64 {
        let far = (self.position.abs() + self.travel().abs() * dt).element_sum();
        if far * ROUNDING > TOUCH { far * ROUNDING } else { TOUCH }
    }

    /// Whether the body may come down to the ground by `end`.
    #[inline]
    pub fn may_land(&self, end: f64) -> bool {
        if self.grounded() {
            return false;
        }
        let span = end - self.time;
        let fall = self.travel().z.min(0.0) + self.acceleration().z.min(0.0) * span;
        self.position.z + fall * span <= 0.0
    }

    /// Leaves a body where this flight stands, at the end of the tick.
    #[inline(always)]
    pub fn finish(&self, body: &mut Body, dt: f64) {
        let (kick, pull) = forces(body);
        let gained = pull * dt;
        if body.immovable() {
            body.contributions.field = DVec3::ZERO;
        }
        if kick != DVec3::ZERO || gained != DVec3::ZERO || self.velocity != body.velocity {
            body.account_for(self.velocity, kick, gained);
        }
        let (position, angle) = (self.position - body.position, self.angle - body.angle);
        body.travelled = Pose { position, angle };
        self.place(body);
        if body.position.abs().element_sum() > MAX_COORDINATE {
            body.position = limit(body.position, MAX_COORDINATE);
        }
    }

    #[inline]
    pub fn place(&self, body: &mut Body) {
        (body.position, body.velocity) = (self.position, self.velocity);
        (body.angle, body.spin) = (self.angle, self.spin);
    }
}

/// A body's kick and its uniform acceleration. Fields do not move the immovable.
#[inline(always)]
pub fn forces(body: &Body) -> (DVec3, DVec3) {
    let contributions = &body.contributions;
    if body.immovable() {
        return (contributions.controller, DVec3::ZERO);
    }
    let sane = body.uniform.abs().element_sum() <= MAX_ACCELERATION;
    let pull = if sane { body.uniform } else { limit(body.uniform, MAX_ACCELERATION) };
    (contributions.field + contributions.controller, pull)
}

#[cold]
fn limit(vector: DVec3, most: f64) -> DVec3 {
    vector.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-most, most) })
}
