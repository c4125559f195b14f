//! The forces and torques that scripts have asked of this tick.

use glam::DVec3;

use super::tick::Tick;
use crate::physics::body::bounded;
use crate::physics::{World, order};

/// What has been done to the bodies, each by its index, so that it can be undone.
#[derive(Default)]
pub struct Pushes {
    /// With the uniform acceleration that it had, and the change of its spin.
    pushed: Vec<(usize, DVec3, f64)>,
}

impl Pushes {
    /// A force is added to the body's uniform acceleration, and so gives an exact parabola.
    pub fn apply(&mut self, world: &mut World, dt: f64) {
        let mut pushes = std::mem::take(&mut world.0.memory.pushes);
        pushes.sort_unstable_by_key(|push| push.body);
        for pushes in pushes.chunk_by(|one, other| one.body == other.body) {
            let Some(index) = world.index_of(pushes[0].body) else { continue };
            let [x, y] = [0, 1].map(|axis| order::sum(pushes.iter().map(|push| push.force[axis])));
            let torque = order::sum(pushes.iter().map(|push| push.torque));
            let body = world.body_mut(index);
            let turn = bounded(torque * dt / body.inertia());
            self.pushed.push((index, body.uniform, turn));
            body.uniform += DVec3::new(x, y, 0.0) / body.mass;
            body.turn += turn;
        }
    }

    /// A flight's spin is steady, so a body that nothing supports takes its last spin at once and
    /// turns at its mean.
    pub fn spread_turns(&self, tick: &mut Tick) {
        for &(index, _, turn) in &self.pushed {
            let id = tick.world.bodies()[index].id;
            if let Some(id) = tick.wake_by_id(id)
                && !tick.movers[id].is_supported()
            {
                tick.movers[id].flight.drift.spin -= 0.5 * turn;
            }
        }
    }

    pub fn undo(&mut self, world: &mut World) {
        for (index, uniform, _) in self.pushed.drain(..) {
            world.body_mut(index).uniform = uniform;
        }
    }
}
