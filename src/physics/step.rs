//! One step of the world.

use std::time::Duration;

use super::{Scripts, World};

/// Moves a world through time. It holds only scratch space: no result depends on it.
#[derive(Default)]
pub struct Stepper {
    timings: Option<Timings>,
}

/// The time spent in each phase of a step, by name.
pub type Timings = [(&'static str, Duration); 4];

impl Stepper {
    /// Starts timing the phases of each step, from zero.
    pub fn start_timing(&mut self) {
        self.timings =
            Some(["broad phase", "support", "impacts", "write back"].map(|n| (n, Duration::ZERO)));
    }

    pub fn timings(&self) -> Option<Timings> {
        self.timings
    }

    /// Applies the recorded kicks, then moves every body from `time` to `time + dt`.
    pub fn step(&mut self, world: &mut World, _time: f64, dt: f64, _scripts: &mut impl Scripts) {
        for body in &mut world.0.bodies {
            body.velocity += body.contributions.field + body.contributions.controller;
            body.spin += body.turn;
            body.position += (body.velocity + 0.5 * dt * body.uniform) * dt;
            body.velocity += body.uniform * dt;
            body.angle += body.spin * dt;
            if body.position.z < 0.0 {
                (body.position.z, body.velocity.z) = (0.0, 0.0);
            }
        }
        world.0.index.clear();
    }
}
