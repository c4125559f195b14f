//! What the contact solver remembers from one tick to the next.
//!
//! [`Pair`] is part of the format for good. [`Solver`] only makes a loaded game go on to the bit as
//! the saved one did; a game must be able to start without it.

use crate::physics::{self, BodyId, Bond, Memory, Visit};
use serde::{Deserialize, Serialize};

/// Two things that have met and not yet parted.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pair {
    body: u32,
    partner: Partner,
    /// Whether they are passing through each other. If not, they rest with this `friction`.
    passing: bool,
    friction: f64,
}

/// A body's id, or a wall's index.
#[derive(Debug, Serialize, Deserialize)]
enum Partner {
    Body(u32),
    Wall(u32),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Solver {
    /// One for each pair.
    warm_starts: Vec<WarmStart>,
    suspects: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
struct WarmStart {
    patience: u8,
    press: f64,
    loads: [f64; 2],
    rubs: [f64; 2],
}

/// For a pair of which nothing more is known: it stays at rest, and has borne no load.
const COLD: WarmStart =
    WarmStart { patience: 1, press: f64::INFINITY, loads: [0.0; 2], rubs: [0.0; 2] };

pub fn store(memory: &Memory) -> (Vec<Pair>, Solver) {
    let split = |bond: &Bond| {
        let Bond { body, partner, passing, friction, patience, press, loads, rubs } = *bond;
        let partner = match partner {
            physics::Partner::Body(id) => Partner::Body(id.0),
            physics::Partner::Wall(index) => Partner::Wall(index),
        };
        (
            Pair { body: body.0, partner, passing, friction },
            WarmStart { patience, press, loads, rubs },
        )
    };
    let (pairs, warm_starts) = memory.bonds.iter().map(split).unzip();
    (pairs, Solver { warm_starts, suspects: memory.suspects.iter().map(|id| id.0).collect() })
}

pub fn load(visits: Vec<Visit>, pairs: Vec<Pair>, solver: Option<Solver>) -> Memory {
    let Solver { warm_starts, suspects } = solver.unwrap_or_default();
    let mut warm_starts = warm_starts.into_iter();
    let bond = |Pair { body, partner, passing, friction }| {
        let WarmStart { patience, press, loads, rubs } = warm_starts.next().unwrap_or(COLD);
        let partner = match partner {
            Partner::Body(id) => physics::Partner::Body(BodyId(id)),
            Partner::Wall(index) => physics::Partner::Wall(index),
        };
        Bond { body: BodyId(body), partner, passing, friction, patience, press, loads, rubs }
    };
    let bonds = pairs.into_iter().map(bond).collect();
    Memory { bonds, visits, suspects: suspects.into_iter().map(BodyId).collect() }
}
