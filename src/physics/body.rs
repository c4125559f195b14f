//! A body: what it is, how it moves, and what has pushed it in this tick.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde::Serialize;

use super::prefetch::prefetch;
use super::tolerances::{CANCELLED, MAX_SPEED};
use super::{Filter, Frame, Hull};

/// Names a body for good: ids count from 1 in creation order and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BodyId(pub u32);

/// What a controller may do to its body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    /// The greatest acceleration on the ground, in m/s².
    pub grip: f64,
    pub air_grip: f64,
    pub top_speed: f64,
    pub top_spin: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { grip: 12.0, air_grip: 0.0, top_speed: f64::INFINITY, top_spin: f64::INFINITY }
    }
}

/// The three changes of velocity whose sum is a body's change of velocity in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Contributions {
    pub field: DVec3,
    pub controller: DVec3,
    /// Impacts, support and impulses from scripts.
    pub collision: DVec3,
}

/// Where a body is and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    pub angle: f64,
}

/// A rigid body. Once it is in a world, its position, angle and hull change only through
/// [`World::set_motion`](super::World::set_motion).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[repr(C, align(64))] // A calm glide reads and writes the first cache line alone.
pub struct Body {
    pub position: DVec3,
    pub velocity: DVec3,
    pub angle: f64,
    pub spin: f64,
    pub hull: Hull,
    /// Infinite for an immovable body.
    pub mass: f64,
    pub id: BodyId,
    pub removed: bool,
    /// Whether any script wants to hear of this body's hits.
    pub reacts: bool,
    /// A script has put the body where it is, so a pad under it has not been entered.
    pub placed: bool,
    /// No contact, joint or push turns it.
    pub fixed_angle: bool,
    /// The acceleration that acts all through this tick.
    pub uniform: DVec3,
    pub contributions: Contributions,
    /// The change of spin that the controller has asked of the coming step.
    pub(super) turn: f64,
    /// The coefficient of its friction with the ground.
    pub ground_friction: f64,
    /// What fields add to that friction in this tick, in m/s².
    #[serde(skip)]
    pub hold: f64,
    /// How far it moved and turned in the last tick. It is for drawing, and no part of the state.
    #[serde(skip)]
    pub(super) travelled: Pose,
    /// How fast its surface runs clockwise round it, as a belt does.
    pub surface_speed: f64,
    pub limits: Limits,
    pub filter: Option<Arc<Filter>>,
    pub name: Option<Arc<str>>,
}

impl Body {
    /// A nameless body at rest at the origin.
    pub fn new(hull: Hull, mass: f64) -> Self {
        Body {
            position: DVec3::ZERO,
            velocity: DVec3::ZERO,
            angle: 0.0,
            spin: 0.0,
            mass,
            id: BodyId::default(),
            removed: false,
            reacts: false,
            placed: false,
            fixed_angle: false,
            surface_speed: 0.0,
            hull,
            uniform: DVec3::ZERO,
            contributions: Contributions::default(),
            turn: 0.0,
            travelled: Pose::default(),
            limits: Limits::default(),
            ground_friction: 0.0,
            hold: 0.0,
            filter: None,
            name: None,
        }
    }

    /// On the ground, and not leaving it.
    pub fn grounded(&self) -> bool {
        self.position.z <= 0.0 && self.velocity.z <= 0.0
    }

    pub fn immovable(&self) -> bool {
        self.mass == f64::INFINITY
    }

    /// Its moment of inertia, as a torque feels it.
    pub fn inertia(&self) -> f64 {
        if self.fixed_angle { f64::INFINITY } else { self.mass * self.hull.unit_inertia() }
    }

    /// The velocity of the point of the body that is at a point of the world.
    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity.truncate() + (point - self.position.truncate()).perp() * self.spin
    }

    pub fn frame(&self) -> Frame {
        Frame::new(self.position.truncate(), self.angle)
    }

    /// Whether friction with the ground may act on it in this tick.
    #[inline(always)]
    pub(super) fn is_resisted(&self) -> bool {
        self.ground_friction + self.hold > 0.0
    }

    /// The pose to draw, `fraction` of the way through the last tick.
    pub fn pose_at(&self, fraction: f64) -> Pose {
        Pose {
            position: self.position - self.travelled.position * (1.0 - fraction),
            angle: self.angle - self.travelled.angle * (1.0 - fraction),
        }
    }

    /// Starts to load all that a step reads of it.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.position);
        prefetch(&self.hull);
        prefetch(&self.contributions.controller);
        prefetch(&self.ground_friction);
        prefetch(&self.surface_speed);
    }

    #[inline]
    pub(super) fn begin_tick(&mut self) {
        self.contributions = Contributions::default();
        (self.turn, self.hold) = (0.0, 0.0);
    }

    /// Whether no script has pushed or turned it in this tick.
    #[inline]
    pub(super) fn is_left_alone(&self) -> bool {
        let Contributions { field, controller, collision } = self.contributions;
        [field, controller, collision]
            .iter()
            .fold(all_zero([self.turn]), |alone, change| alone & all_zero(change.to_array()))
    }

    /// Records a field's change of velocity. The step applies it, so until then every field and
    /// controller reads the same velocity.
    pub fn kick(&mut self, change: DVec3) {
        self.contributions.field += change;
    }

    /// Applies a script's impulse at once: through the centre, or at a point of the plane.
    pub fn apply_impulse(&mut self, impulse: DVec3, at: Option<DVec2>) {
        if self.immovable() {
            return;
        }
        let before = self.velocity;
        self.velocity = add_velocity(before, impulse / self.mass);
        self.contributions.collision += self.velocity - before;
        if let Some(point) = at {
            let torque = (point - self.position.truncate()).perp_dot(impulse.truncate());
            self.spin = add_speed(self.spin, torque / self.inertia());
        }
    }

    /// Credits to `collision` the part of a new velocity that neither `kick` nor what was `gained`
    /// from the uniform field explains.
    #[inline(always)]
    pub(super) fn account_for(&mut self, velocity: DVec3, kick: DVec3, gained: DVec3) {
        self.contributions.field += gained;
        self.contributions.collision += velocity - (self.velocity + kick + gained);
    }

    /// Kinetic energy, of travel and of spin.
    pub fn energy(&self) -> f64 {
        let turning = self.hull.unit_inertia() * self.spin * self.spin;
        0.5 * self.mass * (self.velocity.length_squared() + turning)
    }
}

/// Whether all are positive zero, found with one branch.
#[inline(always)]
pub(super) fn all_zero<const N: usize>(numbers: [f64; N]) -> bool {
    numbers.iter().fold(0, |bits, number| bits | number.to_bits()) == 0
}

/// `speed + change`: exactly zero if they cancel to within rounding, and never out of range.
#[inline]
pub(super) fn add_speed(speed: f64, change: f64) -> f64 {
    let sum = speed + change;
    // Written so that a NaN, from opposite infinite changes, also gives zero.
    if sum.abs() > CANCELLED * speed.abs() { bounded(sum) } else { 0.0 }
}

/// A speed that is not NaN, brought into range.
#[inline]
pub(super) fn bounded(speed: f64) -> f64 {
    let speed = if speed < MAX_SPEED { speed } else { MAX_SPEED };
    if speed > -MAX_SPEED { speed } else { -MAX_SPEED }
}

#[inline]
pub(super) fn add_velocity(velocity: DVec3, change: DVec3) -> DVec3 {
    DVec3::new(
        add_speed(velocity.x, change.x),
        add_speed(velocity.y, change.y),
        add_speed(velocity.z, change.z),
    )
}
