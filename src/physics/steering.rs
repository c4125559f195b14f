//! Turning a controller's request into a change of velocity and spin, within the body's limits.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DVec2, DVec3};

use super::flight::forces;
use super::tolerances::{MAX_SPEED, REST_SPEED};
use super::{Body, heading};

/// A body with no vehicle rolls on axles that are this share of its length apart.
const WHEELBASE: f64 = 0.6;

/// What a controller asks for. `None` leaves that part alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wanted {
    pub vx: Option<f64>,
    pub vy: Option<f64>,
    pub vz: Option<f64>,
    pub spin: Option<f64>,
}

impl Body {
    /// Records the controller's change of velocity and spin, within the body's limits. As with
    /// [`Body::kick`], the step applies it.
    #[inline]
    pub fn steer(&mut self, wanted: Wanted, dt: f64) {
        let grip = self.grip();
        let change = shorten(self.allowed_velocity(wanted) - self.velocity, grip * dt);
        self.contributions.controller = change;

        let travels = !self.hull.is_sphere()
            && !self.fixed_angle
            && (wanted.vx.is_some() || wanted.vy.is_some());
        if !travels && wanted.spin.is_none() {
            return;
        }
        // The same grip turns the body, acting at its radius of gyration.
        let most_turn = (grip * dt / self.hull.unit_inertia().sqrt()).min(MAX_SPEED);
        let travel = (self.velocity + change).truncate();
        let aligning = || travels.then(|| aligning_spin(self.angle, travel, most_turn, dt));
        if let Some(spin) = wanted.spin.or_else(aligning) {
            let spin = spin.min(self.limits.top_spin).max(-self.limits.top_spin);
            self.turn = (spin - self.spin).min(most_turn).max(-most_turn);
        }
    }

    /// As [`Self::steer`], toward where wheels that never slip would take it, with the front ones
    /// at the angle `steer`. The turn has the first call on the grip.
    pub fn roll(&mut self, steer: f64, accel: f64, dt: f64) {
        let (grip, speed) = (self.grip(), heading(self.angle).dot(self.velocity.truncate()));
        let curvature =
            libm::tan(steer.clamp(-FRAC_PI_4, FRAC_PI_4)) / (WHEELBASE * self.hull.size()[0]);
        let spin = (speed * curvature).abs().min(grip / speed.abs()).copysign(speed * curvature);
        let spare = (grip * grip - (speed * spin) * (speed * spin)).max(0.0).sqrt();
        let speed = speed + accel.clamp(-spare, spare) * dt;
        let DVec2 { x, y } = speed * heading(self.angle + 0.5 * self.spin * dt);
        self.steer(Wanted { vx: Some(x), vy: Some(y), vz: None, spin: Some(spin) }, dt);
    }

    /// Records a vehicle's acceleration and its `turn`, in rad/s², which have no limits.
    pub fn propel(&mut self, acceleration: DVec3, turn: f64, dt: f64) {
        self.contributions.controller = shorten(acceleration * dt, MAX_SPEED);
        self.turn = (turn * dt).clamp(-MAX_SPEED, MAX_SPEED);
    }

    /// How hard the fields and the controller press it toward the ground in this tick, in m/s².
    pub fn gravity(&self, dt: f64) -> f64 {
        let (kick, pull) = forces(self);
        0.0 - (pull.z + kick.z / dt)
    }

    fn grip(&self) -> f64 {
        if self.grounded() { self.limits.grip } else { self.limits.air_grip }
    }

    /// The wanted velocity, with the parts that were asked for cut down to the top speed.
    fn allowed_velocity(&self, wanted: Wanted) -> DVec3 {
        let parts = [wanted.vx, wanted.vy, wanted.vz];
        let asked = DVec3::from(parts.map(|part| part.unwrap_or(0.0)));
        let kept =
            DVec3::select(parts.map(|part| part.is_none()).into(), self.velocity, DVec3::ZERO);
        if self.limits.top_speed == f64::INFINITY {
            return kept + asked;
        }
        // A fall is not the controller's doing, so it uses up none of the top speed.
        let room = self.limits.top_speed * self.limits.top_speed - kept.truncate().length_squared();
        kept + shorten(asked, room.max(0.0).sqrt())
    }
}

fn shorten(vector: DVec3, most: f64) -> DVec3 {
    let length = vector.length();
    if length > most { vector * (most / length) } else { vector }
}

/// The spin that brings the nearer end of a box onto its line of travel without overshooting,
/// when the spin can change by `most_turn` in a tick.
fn aligning_spin(angle: f64, travel: DVec2, most_turn: f64, dt: f64) -> f64 {
    if travel.length() < REST_SPEED {
        return 0.0;
    }
    let error = libm::remainder(libm::atan2(travel.y, travel.x) - angle, PI);
    let at_once = error.abs() / dt;
    let can_brake_from = (most_turn * (2.0 * at_once + 0.25 * most_turn)).sqrt() - 0.5 * most_turn;
    at_once.min(can_brake_from).copysign(error)
}
