//! What a step remembers for the next, besides the bodies themselves.

use serde::{Deserialize, Serialize};

use super::tolerances::{MAX_COEFFICIENT, MAX_SPEED};
use super::{BodyId, PadId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// In the order they were made, which owes nothing to the order of the bodies.
    pub bonds: Vec<Bond>,
    pub visits: Vec<Visit>,
    /// The bodies that may lie deep in others: those newly placed, and those still parting.
    pub suspects: Vec<BodyId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Partner {
    Body(BodyId),
    Wall(u32),
}

/// A pair that has met and not yet parted: it is in support, or passing through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bond {
    pub body: BodyId,
    pub partner: Partner,
    pub passing: bool,
    /// How many more ticks it lasts without a load.
    pub patience: u8,
    pub friction: f64,
    /// The greatest closing speed that is support and not a hit. Infinite in a heap.
    pub press: f64,
    /// The last tick's impulses at each point, from which the next solution starts.
    pub loads: [f64; 2],
    pub rubs: [f64; 2],
}

impl Bond {
    pub fn in_heap(&self) -> bool {
        self.press == f64::INFINITY
    }
}

/// A body on a pad, or in the air since it took off from one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub pad: PadId,
    pub body: BodyId,
    pub aloft: bool,
}

impl Memory {
    pub fn suspect(&mut self, body: BodyId) {
        if self.suspects.last() != Some(&body) {
            self.suspects.push(body);
        }
    }

    /// Ids that name nothing do no harm, and are dropped by the next step.
    pub fn is_sound(&self, walls: usize) -> bool {
        let most = MAX_COEFFICIENT * MAX_COEFFICIENT * MAX_SPEED * MAX_SPEED;
        self.bonds.iter().all(|bond| {
            let partner = match bond.partner {
                Partner::Body(other) => other != bond.body,
                Partner::Wall(wall) => (wall as usize) < walls,
            };
            partner
                && (0.0..=MAX_COEFFICIENT).contains(&bond.friction)
                && bond.press >= 0.0
                && bond.loads.iter().all(|load| (0.0..=most).contains(load))
                && bond.rubs.iter().all(|rub| rub.abs() <= most)
        })
    }
}
