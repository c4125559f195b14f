//! The commonest flight, made cheap.

use glam::DVec2;

use super::Body;
use super::body::{Pose, add_speed, all_zero};
use super::tolerances::{MAX_ACCELERATION, MAX_COORDINATE};

/// A whole tick along the ground in a straight line. Most bodies glide, and this gives the same
/// bits as a [`Flight`](super::flight::Flight) for far less work.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Whether a field or a controller has changed the velocity.
    pub kicked: bool,
}

impl Glide {
    #[inline(always)]
    pub fn of(body: &Body) -> Option<Self> {
        let (pull, kick) = (body.uniform, body.contributions.field + body.contributions.controller);
        let level = all_zero([body.position.z, body.velocity.z, pull.x, pull.y, kick.z, body.turn]);
        let usual = !(body.removed | body.placed | body.immovable());
        if !(level & usual & (-MAX_ACCELERATION..=0.0).contains(&pull.z)) {
            return None;
        }
        let mut velocity = body.velocity.truncate();
        let kicked = kick.truncate() != DVec2::ZERO;
        if kicked {
            velocity = DVec2::new(add_speed(velocity.x, kick.x), add_speed(velocity.y, kick.y));
        }
        let slides = || kicked || velocity != DVec2::ZERO || body.spin != 0.0;
        let glide = Glide { position: body.position.truncate(), velocity, kicked };
        (!(body.is_resisted() && slides())).then_some(glide)
    }

    /// For a body that is known to glide.
    #[inline(always)]
    pub fn of_calm(body: &Body) -> Self {
        let (position, velocity) = (body.position.truncate(), body.velocity.truncate());
        Glide { position, velocity, kicked: false }
    }

    /// Where the body would be after `time`, to within rounding.
    #[inline(always)]
    pub fn after(&self, time: f64) -> DVec2 {
        self.position + self.velocity * time
    }

    /// How far from the middle of the path any part of the body goes.
    #[inline(always)]
    pub fn reach(&self, body: &Body, dt: f64) -> f64 {
        body.hull.radius() + (self.velocity * (0.5 * dt)).length()
    }

    /// Gives the body all that it has at the end of the tick but its pose. For a calm body that is
    /// the same in every tick.
    #[inline(always)]
    pub fn account(&self, body: &mut Body, dt: f64) {
        let velocity = self.velocity.extend(0.0);
        if self.kicked | (body.uniform.z != 0.0) {
            let kick = body.contributions.field + body.contributions.controller;
            body.account_for(velocity, kick, body.uniform * dt);
            body.velocity = velocity;
        }
        body.travelled = Pose { position: velocity * dt, angle: body.spin * dt };
    }

    /// Gives it its pose.
    #[inline(always)]
    pub fn advance(&self, body: &mut Body, dt: f64) {
        // Adding zero turns a negative zero positive, as a flight's acceleration does.
        let mut position = self.position + (self.velocity + 0.0) * dt;
        if position.abs().element_sum() > MAX_COORDINATE {
            position = position.map(|part| part.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        }
        (body.position.x, body.position.y) = (position.x, position.y);
        body.angle += body.spin * dt;
    }
}
