//! The physical world. Nothing that has been removed is in it, since it is stored between ticks.

use super::body::Body;
use super::contacts::{self, Pair, Solver};
use super::each;
use crate::physics::{self, BodyId, Contents, PadId};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct World {
    pub bodies: Vec<Body>,
    pub walls: Vec<Wall>,
    pub pads: Vec<Pad>,
    pub visits: Vec<Visit>,
    pub pairs: Vec<Pair>,
    /// It is dropped if it is not as this release writes it, so it may change freely.
    #[serde(default, deserialize_with = "if_readable")]
    pub solver: Option<Solver>,
    pub last_body: u32,
    pub last_pad: u32,
    pub hits: u64,
    pub fallbacks: u64,
}

fn if_readable<'de, D: Deserializer<'de>>(stored: D) -> Result<Option<Solver>, D::Error> {
    Ok(ciborium::Value::deserialize(stored)?.deserialized().ok())
}

impl From<&physics::World> for World {
    fn from(world: &physics::World) -> Self {
        let (last_body, last_pad) = world.last_ids();
        let (pairs, solver) = contacts::store(world.memory());
        Self {
            bodies: each(world.bodies()),
            walls: each(world.walls()),
            pads: each(world.pads()),
            visits: each(&world.memory().visits),
            pairs,
            solver: Some(solver),
            last_body,
            last_pad,
            hits: world.hits(),
            fallbacks: world.fallbacks(),
        }
    }
}

impl From<World> for physics::World {
    fn from(world: World) -> Self {
        let World { last_body, last_pad, hits, fallbacks, .. } = world;
        Self::from_contents(Contents {
            bodies: each(world.bodies),
            walls: each(world.walls),
            pads: each(world.pads),
            memory: contacts::load(each(world.visits), world.pairs, world.solver),
            last_body,
            last_pad,
            hits,
            fallbacks,
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Wall {
    a: [f64; 2],
    b: [f64; 2],
    height: f64,
    reacts: bool,
}

impl From<&physics::Wall> for Wall {
    fn from(wall: &physics::Wall) -> Self {
        Self { a: wall.a.into(), b: wall.b.into(), height: wall.height, reacts: wall.reacts }
    }
}

impl From<Wall> for physics::Wall {
    fn from(wall: Wall) -> Self {
        Self { a: wall.a.into(), b: wall.b.into(), height: wall.height, reacts: wall.reacts }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Pad {
    id: u32,
    centre: [f64; 2],
    radius: f64,
}

impl From<&physics::Pad> for Pad {
    fn from(pad: &physics::Pad) -> Self {
        Self { id: pad.id.0, centre: pad.centre.into(), radius: pad.radius }
    }
}

impl From<Pad> for physics::Pad {
    fn from(pad: Pad) -> Self {
        Self { id: PadId(pad.id), centre: pad.centre.into(), radius: pad.radius, removed: false }
    }
}

/// A body on a pad, or in the air since it took off from one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pad: u32,
    body: u32,
    aloft: bool,
}

impl From<&physics::Visit> for Visit {
    fn from(visit: &physics::Visit) -> Self {
        Self { pad: visit.pad.0, body: visit.body.0, aloft: visit.aloft }
    }
}

impl From<Visit> for physics::Visit {
    fn from(visit: Visit) -> Self {
        Self { pad: PadId(visit.pad), body: BodyId(visit.body), aloft: visit.aloft }
    }
}
