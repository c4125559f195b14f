//! The physical world. Nothing that has been removed is in it, since it is stored between ticks.

use super::body::Body;
use super::contacts::{self, Pair, Solver};
use super::each;
use super::filter::Filter;
use super::joint::Joint;
use crate::physics::{self, BodyId, Contents, PadId, WallId};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct World {
    pub bodies: Vec<Body>,
    pub walls: Vec<Wall>,
    pub pads: Vec<Pad>,
    #[serde(default)]
    pub joints: Vec<Joint>,
    pub visits: Vec<Visit>,
    #[serde(default)]
    pub pushes: Vec<Push>,
    pub pairs: Vec<Pair>,
    /// It is dropped if it is not as this release writes it, so it may change freely.
    #[serde(default, deserialize_with = "if_readable")]
    pub solver: Option<Solver>,
    pub last_body: u32,
    pub last_pad: u32,
    #[serde(default)]
    pub last_joint: u32,
    pub hits: u64,
    pub fallbacks: u64,
}

impl World {
    /// Gives each segment that is not in `track` an id of its own, and returns the last.
    pub fn number_walls(&mut self, track: std::ops::Range<usize>) -> u32 {
        let loose = self.walls.iter_mut().enumerate().filter(|(index, _)| !track.contains(index));
        (1..).zip(loose).map(|(id, (_, wall))| wall.id = id).count() as u32
    }
}

fn if_readable<'de, D: Deserializer<'de>>(stored: D) -> Result<Option<Solver>, D::Error> {
    Ok(ciborium::Value::deserialize(stored)?.deserialized().ok())
}

impl From<&physics::World> for World {
    fn from(world: &physics::World) -> Self {
        let (last_body, last_pad, last_joint) = world.last_ids();
        let (pairs, solver) = contacts::store(world.memory());
        Self {
            bodies: each(world.bodies()),
            walls: each(world.walls()),
            pads: each(world.pads()),
            joints: each(world.joints()),
            visits: each(&world.memory().visits),
            pushes: each(&world.memory().pushes),
            pairs,
            solver: Some(solver),
            last_body,
            last_pad,
            last_joint,
            hits: world.hits(),
            fallbacks: world.fallbacks(),
        }
    }
}

impl From<World> for physics::World {
    fn from(world: World) -> Self {
        let World { last_body, last_pad, last_joint, hits, fallbacks, .. } = world;
        Self::from_contents(Contents {
            bodies: each(world.bodies),
            walls: each(world.walls),
            pads: each(world.pads),
            joints: each(world.joints),
            memory: contacts::load(
                each(world.visits),
                each(world.pushes),
                world.pairs,
                world.solver,
            ),
            last_body,
            last_pad,
            last_joint,
            hits,
            fallbacks,
        })
    }
}

/// A force and a torque that are to act on a body all through the next tick.
#[derive(Debug, Serialize, Deserialize)]
pub struct Push {
    body: u32,
    force: [f64; 2],
    torque: f64,
}

impl From<&physics::Push> for Push {
    fn from(push: &physics::Push) -> Self {
        Self { body: push.body.0, force: push.force.into(), torque: push.torque }
    }
}

impl From<Push> for physics::Push {
    fn from(push: Push) -> Self {
        Self { body: physics::BodyId(push.body), force: push.force.into(), torque: push.torque }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Wall {
    a: [f64; 2],
    b: [f64; 2],
    height: f64,
    reacts: bool,
    #[serde(default)]
    id: u32,
    #[serde(default)]
    filter: Option<Filter>,
    #[serde(default)]
    surface_speed: f64,
}

impl From<&physics::Wall> for Wall {
    fn from(wall: &physics::Wall) -> Self {
        Self {
            a: wall.a.into(),
            b: wall.b.into(),
            height: wall.height,
            reacts: wall.reacts,
            surface_speed: wall.surface_speed,
            id: wall.id.0,
            filter: wall.filter.as_deref().map(Into::into),
        }
    }
}

impl From<Wall> for physics::Wall {
    fn from(wall: Wall) -> Self {
        Self {
            a: wall.a.into(),
            b: wall.b.into(),
            height: wall.height,
            reacts: wall.reacts,
            surface_speed: wall.surface_speed,
            id: WallId(wall.id),
            filter: wall.filter.map(Into::into),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pad {
    id: u32,
    centre: [f64; 2],
    radius: f64,
    #[serde(default)]
    angle: f64,
    #[serde(default)]
    corners: Option<Vec<[f64; 2]>>,
    #[serde(default)]
    touches_hull: bool,
    #[serde(default)]
    height: f64,
    #[serde(default)]
    mount: Option<Mount>,
}

/// The body that a pad rides on, and the pad's place in that body's frame.
#[derive(Debug, Serialize, Deserialize)]
struct Mount {
    body: u32,
    offset: [f64; 2],
    angle: f64,
}

impl From<&physics::Pad> for Pad {
    fn from(pad: &physics::Pad) -> Self {
        let physics::Pad { radius, angle, touches_hull, height, .. } = *pad;
        let corners = pad.corners.as_ref().map(|corners| each(corners.iter().copied()));
        let mount = pad.mount.map(|physics::Mount { body, offset, angle }| Mount {
            body: body.0,
            offset: offset.into(),
            angle,
        });
        Self {
            id: pad.id.0,
            centre: pad.centre.into(),
            radius,
            angle,
            corners,
            touches_hull,
            height,
            mount,
        }
    }
}

impl From<Pad> for physics::Pad {
    fn from(Pad { id, centre, radius, angle, corners, touches_hull, height, mount }: Pad) -> Self {
        let corners = corners.map(|corners| corners.into_iter().map(Into::into).collect());
        let mount = mount.map(|Mount { body, offset, angle }| physics::Mount {
            body: BodyId(body),
            offset: offset.into(),
            angle,
        });
        Self {
            id: PadId(id),
            angle,
            corners,
            touches_hull,
            height,
            mount,
            ..Self::disc(centre.into(), radius)
        }
    }
}

/// A body on a pad, or in the air since it took off from one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pad: u32,
    body: u32,
    aloft: bool,
    /// Missing in version 1, where every body that is not aloft counts as having entered.
    #[serde(default)]
    entered: Option<bool>,
}

impl From<&physics::Visit> for Visit {
    fn from(visit: &physics::Visit) -> Self {
        Self {
            pad: visit.pad.0,
            body: visit.body.0,
            aloft: visit.aloft,
            entered: Some(visit.entered),
        }
    }
}

impl From<Visit> for physics::Visit {
    fn from(visit: Visit) -> Self {
        Self {
            pad: PadId(visit.pad),
            body: BodyId(visit.body),
            aloft: visit.aloft,
            entered: visit.entered.unwrap_or(!visit.aloft),
        }
    }
}
