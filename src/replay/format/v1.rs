//! Where version 1 differs from the present one: the layout of its world. Its other differences are
//! names, which are `alias`es, and fields that are no longer read.

use super::body::Body;
use super::contacts::Pair;
use super::world::{self, Pad, Visit, Wall};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct World {
    bodies: Vec<Body>,
    walls: Walls,
    pads: Vec<Pad>,
    memory: Memory,
    last_body: u32,
    last_pad: u32,
    hits: u64,
    fallbacks: u64,
}

#[derive(Deserialize)]
struct Walls {
    list: Vec<Wall>,
}

/// Its other fields, and those of each bond, are solver memory, and are dropped.
#[derive(Deserialize)]
struct Memory {
    bonds: Vec<Pair>,
    visits: Vec<Visit>,
}

impl From<World> for world::World {
    fn from(old: World) -> Self {
        let World { bodies, walls, pads, memory, last_body, last_pad, hits, fallbacks } = old;
        let (walls, Memory { bonds: pairs, visits }) = (walls.list, memory);
        Self {
            bodies,
            walls,
            pads,
            visits,
            pairs,
            pushes: Vec::new(),
            solver: None,
            last_body,
            last_pad,
            joints: Vec::new(),
            last_joint: 0,
            hits,
            fallbacks,
        }
    }
}
