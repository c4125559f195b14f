//! Building a world from what was read from a file, and checking it.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::tolerances::{MAX_COEFFICIENT, MAX_COORDINATE, MAX_SPEED};
use super::wall::Walls;
use super::world::State;
use super::{Body, Joint, Memory, Pad, Wall, World};

/// What a world is made of, for building one from a file.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// In order of id, as the pads are.
    pub bodies: Vec<Body>,
    pub walls: Vec<Wall>,
    pub pads: Vec<Pad>,
    pub joints: Vec<Joint>,
    pub memory: Memory,
    /// The greatest ids that have been given out.
    pub last_body: u32,
    pub last_pad: u32,
    pub last_joint: u32,
    pub hits: u64,
    pub fallbacks: u64,
}

impl World {
    /// It must pass [`World::validate`] before it is used.
    pub fn from_contents(contents: Contents) -> Self {
        let Contents {
            bodies,
            walls,
            pads,
            joints,
            memory,
            last_body,
            last_pad,
            last_joint,
            hits,
            fallbacks,
        } = contents;
        let walls = Arc::new(Walls::new(walls));
        let rest = State::default();
        World(Box::new(State {
            bodies,
            walls,
            pads,
            memory,
            last_body,
            last_pad,
            joints,
            last_joint,
            hits,
            fallbacks,
            ..rest
        }))
    }

    /// Checks a world read from untrusted bytes for what the physics takes for granted.
    pub fn validate(&self) -> Result<(), String> {
        let state = &self.0;
        let place = |point: DVec2| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all();
        let sound_pad = |pad: &Pad| {
            let corners = pad.corners.as_deref();
            place(pad.centre)
                && is_size(pad.radius)
                && pad.angle.is_finite()
                && pad.height >= 0.0
                && corners
                    .is_none_or(|corners| corners.len() >= 3 && corners.iter().copied().all(place))
                && pad.mount.is_none_or(|mount| place(mount.offset) && mount.angle.is_finite())
        };
        let sound_joint = |joint: &Joint| {
            let present = |id| self.index_of(id).is_some();
            joint.is_sound(MAX_COORDINATE) && present(joint.a) && joint.b.is_none_or(present)
        };
        let checks = [
            ("a body", state.bodies.iter().all(is_sound)),
            ("a wall", self.walls().iter().all(Wall::is_sound)),
            ("a pad", state.pads.iter().all(sound_pad)),
            ("a body's id", rising(state.bodies.iter().map(|body| body.id.0), state.last_body)),
            ("a pad's id", rising(state.pads.iter().map(|pad| pad.id.0), state.last_pad)),
            ("a joint", state.joints.iter().all(sound_joint)),
            ("a joint's id", rising(state.joints.iter().map(|joint| joint.id.0), state.last_joint)),
            ("a contact", state.memory.is_sound(self.walls().len())),
            ("a count", state.hits.max(state.fallbacks) < u64::MAX / 2),
        ];
        match checks.iter().find(|(_, sound)| !sound) {
            Some((what, _)) => Err(format!("{what} is out of range")),
            None => Ok(()),
        }
    }
}

fn rising(ids: impl Iterator<Item = u32>, last: u32) -> bool {
    last < u32::MAX / 2 && ids.chain([last + 1]).is_sorted_by(|a, b| a < b)
}

fn is_size(size: f64) -> bool {
    size > 0.0 && size <= MAX_COORDINATE
}

fn is_sound(body: &Body) -> bool {
    let within = |vector: DVec3, most: f64| vector.abs().cmple(DVec3::splat(most)).all();
    let limits = body.limits;
    within(body.position, MAX_COORDINATE)
        && body.position.z >= 0.0
        && within(body.velocity, MAX_SPEED)
        && body.spin.abs() <= MAX_SPEED
        && body.angle.is_finite()
        && body.uniform.is_finite()
        && body.mass > 0.0
        && body.hull.outlines().all(|outline| outline.rounding >= 0.0)
        && body.surface_speed.abs() <= MAX_SPEED
        && body.hull.unit_inertia() > 0.0
        && (0.0..=MAX_COEFFICIENT).contains(&body.ground_friction)
        && body.hull.size().into_iter().all(is_size)
        && [limits.grip, limits.air_grip, limits.top_speed, limits.top_spin]
            .iter()
            .all(|l| *l >= 0.0)
}
