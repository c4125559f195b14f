//! The commonest flight, made cheap.

use glam::DVec2;

use super::Body;
use super::body::add_speed;
use super::tolerances::{MAX_ACCELERATION, MAX_COORDINATE};

/// A whole tick along the ground in a straight line. Every body is looked at twice in a tick, and
/// most glide; this gives the same bits as a [`Flight`](super::flight::Flight) for far less work.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Whether any field or controller acts on the body.
    forced: bool,
}

/// Whether all are positive zero, found with one branch.
#[inline(always)]
fn all_zero<const N: usize>(numbers: [f64; N]) -> bool {
    numbers.iter().fold(0, |bits, number| bits | number.to_bits()) == 0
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
        Some(Glide {
            position: body.position.truncate(),
            velocity,
            forced: kicked | (pull.z != 0.0),
        })
    }

    #[inline(always)]
    pub fn finish(&self, body: &mut Body, dt: f64) {
        let velocity = self.velocity.extend(0.0);
        if self.forced {
            body.account_for(
                velocity,
                body.contributions.field + body.contributions.controller,
                body.uniform * dt,
            );
            body.velocity = velocity;
        }
        // Adding zero turns a negative zero positive, as a flight's acceleration does.
        let mut position = self.position + (self.velocity + 0.0) * dt;
        if position.abs().element_sum() > MAX_COORDINATE {
            position = position.map(|part| part.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        }
        (body.position.x, body.position.y) = (position.x, position.y);
        body.angle += body.spin * dt;
    }
}
