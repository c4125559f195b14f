//! Everything physical that outlives a tick. This file has the bodies, and the totals.

mod contacts;
mod joints;
mod pads;
mod walls;

pub use contacts::Bearing;

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use super::calm::Calm;
use super::memory::Memory;
use super::query::BodyIndex;
use super::wall::Walls;
use super::{Body, BodyId, Contributions, Filter, Hull, Joint, Pad, order};

/// Bodies, walls, pads and joints. It is one pointer, so it is cheap to lend by swapping.
#[derive(Clone, Debug, Default, Serialize)]
pub struct World(pub(super) Box<State>);

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct State {
    /// In order of id.
    pub bodies: Vec<Body>,
    /// Shared between the copies of a world, since a circuit is large and seldom changes.
    pub walls: Arc<Walls>,
    /// In order of id.
    pub pads: Vec<Pad>,
    pub joints: Vec<Joint>,
    pub memory: Memory,
    pub last_body: u32,
    pub last_pad: u32,
    pub last_joint: u32,
    pub hits: u64,
    pub fallbacks: u64,
    /// Whether a body has been removed since the last [`World::drop_removed`].
    pub removals: bool,
    #[serde(skip)]
    pub index: BodyIndex,
    #[serde(skip)]
    pub calm: Calm,
}

impl State {
    /// A body that is about to be changed, or looked at in full.
    #[inline]
    pub fn disturb(&mut self, index: usize) -> &mut Body {
        let body = &mut self.bodies[index];
        if self.calm.disturb(index) && self.calm.mid_tick {
            body.begin_tick();
        }
        body
    }

    pub fn disturb_all(&mut self) {
        let mid_tick = self.calm.mid_tick;
        self.calm.disturb_all(|index| {
            if mid_tick {
                self.bodies[index].begin_tick();
            }
        });
    }
}

/// The parts of a body that a script sets. `None` leaves that part alone.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    pub position: Option<DVec3>,
    pub velocity: Option<DVec3>,
    pub angle: Option<f64>,
    pub spin: Option<f64>,
    pub mass: Option<f64>,
    pub hull: Option<Hull>,
}

impl World {
    pub fn memory(&self) -> &Memory {
        &self.0.memory
    }

    /// The greatest ids that have been given to a body, a pad and a joint.
    pub fn last_ids(&self) -> (u32, u32, u32) {
        (self.0.last_body, self.0.last_pad, self.0.last_joint)
    }

    /// In creation order. Removed bodies stay until [`World::drop_removed`].
    pub fn bodies(&self) -> &[Body] {
        &self.0.bodies
    }

    /// For anything but a body's position, angle, hull and removal, which have methods here.
    pub fn body_mut(&mut self, index: usize) -> &mut Body {
        self.0.disturb(index)
    }

    /// For a loop over the bodies that has reached `index`: starts to load one that comes soon.
    #[inline]
    pub fn prefetch_after(&self, index: usize) {
        self.0.bodies.get(index + super::prefetch::AHEAD / 2).inspect(|body| body.prefetch());
    }

    /// As [`World::body_mut`], for all of them.
    pub fn bodies_mut(&mut self) -> &mut [Body] {
        self.0.disturb_all();
        &mut self.0.bodies
    }

    /// A body's contributions to this tick, so far. Between ticks the body itself has the same.
    pub fn contributions(&self, index: usize) -> Contributions {
        let stale = self.0.calm.mid_tick && self.0.calm.holds(index);
        if stale { Contributions::default() } else { self.0.bodies[index].contributions }
    }

    #[inline]
    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        let bodies = self.bodies();
        // Ids rise by at least one from each body to the next, and mostly by exactly one.
        let latest = id.0.checked_sub(bodies.first()?.id.0)? as usize;
        let after = bodies.last()?.id.0.checked_sub(id.0)? as usize;
        let earliest = (bodies.len() - 1).saturating_sub(after);
        // With no gaps at all, the body need not even be fetched.
        if latest + after + 1 == bodies.len()
            || bodies.get(latest).is_some_and(|body| body.id == id)
        {
            return Some(latest);
        }
        let range = bodies.get(earliest..bodies.len().min(latest + 1))?;
        range.binary_search_by_key(&id, |body| body.id).ok().map(|found| earliest + found)
    }

    #[cfg(test)]
    pub fn spawn(&mut self, body: Body) -> BodyId {
        let id = self.reserve_id();
        self.spawn_reserved(id, body);
        id
    }

    /// The id for a body that must wait for the end of the step.
    pub fn reserve_id(&mut self) -> BodyId {
        self.0.last_body += 1;
        BodyId(self.0.last_body)
    }

    /// Adds a body under a reserved id, and returns its index: the last, if ids are used in order.
    pub fn spawn_reserved(&mut self, id: BodyId, mut body: Body) -> usize {
        body.id = id;
        body.position.z = body.position.z.max(0.0);
        self.0.removals |= body.removed;
        self.0.memory.suspect(id);
        let mut index = self.0.bodies.len();
        if self.0.bodies.last().is_none_or(|last| last.id < id) {
            self.0.index.moved(index);
        } else {
            index = self.0.bodies.partition_point(|other| other.id < id);
            self.0.index.clear();
            self.0.disturb_all();
        }
        self.0.bodies.insert(index, body);
        index
    }

    /// A script's `set`. Arriving on a pad this way is no `enter`, and any overlap it makes is
    /// parted by the next step.
    pub fn set_motion(&mut self, index: usize, motion: Motion) {
        let body = self.0.disturb(index);
        if let Some(position) = motion.position.filter(|position| *position != body.position) {
            body.position = position.with_z(position.z.max(0.0));
            body.travelled.position = DVec3::ZERO;
            body.placed = true;
        }
        if let Some(velocity) = motion.velocity {
            body.contributions.collision += velocity - body.velocity;
            body.velocity = velocity;
        }
        if let Some(angle) = motion.angle.filter(|angle| *angle != body.angle) {
            (body.angle, body.travelled.angle) = (angle, 0.0);
        }
        body.spin = motion.spin.unwrap_or(body.spin);
        body.mass = motion.mass.unwrap_or(body.mass);
        let reshaped = motion.hull.map(|hull| body.hull = hull).is_some();
        if motion.position.is_some() || motion.angle.is_some() || motion.mass.is_some() || reshaped
        {
            let id = body.id;
            self.0.memory.suspect(id);
            self.0.index.moved(index);
        }
    }

    /// A body that it no longer ignores, and overlaps, is parted from it by the next step.
    pub fn set_filter(&mut self, index: usize, filter: Option<Arc<Filter>>) {
        let body = self.0.disturb(index);
        body.filter = filter;
        let id = body.id;
        self.0.memory.suspect(id);
    }

    /// The body takes no further part, but stays readable until [`World::drop_removed`].
    pub fn remove(&mut self, index: usize) {
        self.0.disturb(index).removed = true;
        self.0.removals = true;
    }

    /// Clears the contributions. `uniform` is left as it was.
    pub fn begin_tick(&mut self) {
        let State { bodies, calm, .. } = &mut *self.0;
        calm.mid_tick = true;
        calm.for_each_other(bodies.len(), |index| bodies[index].begin_tick());
    }

    /// Drops removed bodies, pads and joints, and the joints of removed bodies, keeping the order of
    /// the rest.
    pub fn drop_removed(&mut self) {
        let mut joints = std::mem::take(&mut self.0.joints);
        if std::mem::take(&mut self.0.removals) {
            self.0.disturb_all();
            self.0.bodies.retain(|body| !body.removed);
            self.0.index.clear();
            joints.retain(|joint| self.joint_frames(joint).is_some());
        }
        joints.retain(|joint| !joint.removed);
        self.0.joints = joints;
        self.0.pads.retain(|pad| !pad.removed);
    }

    /// Total kinetic energy. Immovable bodies are left out, as they are of the momentum.
    pub fn energy(&self) -> f64 {
        order::sum(self.movable().map(Body::energy))
    }

    pub fn momentum(&self) -> DVec3 {
        let along = |axis| order::sum(self.movable().map(|body| body.mass * body.velocity[axis]));
        DVec3::new(along(0), along(1), along(2))
    }

    fn movable(&self) -> impl Iterator<Item = &Body> {
        self.bodies().iter().filter(|body| !body.removed && !body.immovable())
    }

    /// How many impacts there have been.
    pub fn hits(&self) -> u64 {
        self.0.hits
    }

    /// How often a body has been jammed or halted, or a group could not be bounced apart.
    pub fn fallbacks(&self) -> u64 {
        self.0.fallbacks
    }
}
