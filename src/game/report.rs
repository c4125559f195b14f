//! A game's state as the JSON that `run` and `replay` print.

use super::Game;
use crate::message::Fault;
use crate::physics::Body;
use crate::script::inspect;
use serde_json::{Value, json};

impl Game {
    /// `hash` is that of its snapshot. `ms_per_tick` is the caller's to measure, since a game reads no
    /// clock.
    pub fn report(&self, hash: u64, ms_per_tick: f64) -> Value {
        let errors: Vec<Value> = self.errors().iter().map(error_json).collect();
        let hash = format!("{hash:016x}");
        let view = self.view();
        let world = view.world();
        let bodies = world.bodies().iter().enumerate();
        let bodies: Vec<Value> = bodies
            .map(|(index, body)| {
                body_json(
                    body,
                    inspect::data_json(&self.hooks.runtime, &self.state.borrow(), Some(index)),
                )
            })
            .collect();
        let mut report = json!({
            "ticks": self.ticks(),
            "time": self.time(),
            "hash": hash,
            "finished": self.finished(),
            "energy": world.energy(),
            "momentum": world.momentum().to_array(),
            "hits": world.hits(),
            "fallbacks": world.fallbacks(),
            "reloads": self.code.log.summary.borrow().reloads,
            "pads": world.pads().len(),
            "ms_per_tick": ms_per_tick,
        });
        // `json!` would copy these.
        report["data"] = self.data_json();
        report["bodies"] = bodies.into();
        report["errors"] = errors.into();
        report
    }
}

fn error_json(Fault { file, line, message, tick, locals, .. }: &Fault) -> Value {
    let locals = Value::from_iter(locals.iter().cloned());
    json!({ "file": file, "line": line, "message": message, "tick": tick, "locals": locals })
}

/// JSON has no infinity, so an immovable body's mass is `null`.
fn body_json(body: &Body, data: Value) -> Value {
    let (position, velocity) = (body.position, body.velocity);
    json!({
        "id": body.id.0,
        "name": body.name.as_deref(),
        "x": position.x, "y": position.y, "z": position.z,
        "vx": velocity.x, "vy": velocity.y, "vz": velocity.z,
        "angle": body.angle,
        "spin": body.spin,
        "mass": body.mass,
        "radius": body.hull.radius(),
        "data": data,
    })
}
