//! Coming down to the ground.

use glam::DVec3;

use super::Step;
use super::agenda::Happening;
use super::contact::Verdict;
use super::impact::kicks_to_rest;
use crate::physics::body::add_velocity;
use crate::physics::mover::Slot;
use crate::physics::shape::Gauge;
use crate::physics::tolerances::{MAX_SPEED, MAX_STRAIN, REST_SPEED};
use crate::physics::{Hit, Other};

impl Step<'_> {
    pub(super) fn foresee_landing(&mut self, slot: Slot) {
        let flight = &self.movers[slot].flight;
        if flight.may_land(self.dt) {
            let fall = Gauge {
                gap: flight.position.z,
                rate: flight.travel().z,
                curve: flight.acceleration().z,
            };
            self.schedule(fall.closes_after(), Happening::Landing(slot));
        }
    }

    pub(super) fn land(&mut self, slot: Slot) {
        let mover = &mut self.movers[slot];
        mover.catch_up(self.now);
        (mover.flight.position.z, mover.flight.drift.z) = (0.0, 0.0);
        let speed = -mover.flight.velocity.z;
        let pressed = mover.flight.pull.z < 0.0 || mover.push.linear.z < 0.0;
        if mover.immovable() || speed <= if pressed { REST_SPEED } else { 0.0 } {
            mover.flight.velocity.z = if speed < -REST_SPEED { -speed } else { 0.0 };
        } else {
            self.bounce_on_ground(slot, speed);
        }
        self.strain(slot, 1.0);
        self.spend(1);
        self.refresh(&[slot]);
    }

    fn bounce_on_ground(&mut self, slot: Slot, speed: f64) {
        let mut hit = Hit {
            body: self.movers[slot].body,
            other: Other::Ground,
            speed,
            mass: self.body(slot).mass,
            normal: DVec3::Z,
            point: self.movers[slot].flight.position,
            time: self.start + self.now,
            impulse: 0.0,
        };
        let slots = [slot, Slot::FIXED];
        let law = self.ask(slots, &hit);
        let (restitution, friction) = match Verdict::of(law, &hit) {
            Verdict::Bounces { restitution, friction } => (restitution, friction),
            Verdict::Passes | Verdict::Unasked => (0.0, 0.0),
        };
        let mover = &mut self.movers[slot];
        let least = if mover.flight.pull.z < 0.0 { REST_SPEED } else { 0.0 };
        let least = least.max(-mover.push.linear.z * kicks_to_rest(restitution));
        let rebound = (restitution * speed).min(MAX_SPEED);
        let rebound = if rebound < least || mover.strain >= MAX_STRAIN { 0.0 } else { rebound };

        let sliding = mover.flight.velocity.with_z(0.0);
        let slowed = add_velocity(sliding, -sliding.clamp_length_max(friction * (speed + rebound)));
        mover.flight.velocity = slowed.with_z(rebound);
        hit.impulse = hit.mass * (speed + rebound);
        self.world.0.hits += 1;
        if self.movers[slot].reacts {
            self.lend(slots, |scripts, world| scripts.react(world, &hit));
        }
    }
}
