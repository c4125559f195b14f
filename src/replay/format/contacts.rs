//! What the contact solver remembers from one tick to the next.
//!
//! [`Pair`] is part of the format for good. [`Solver`] only makes a loaded game go on to the bit as
//! the saved one did; a game must be able to start without it.

use crate::physics::{self, BodyId, Contact, ContactFace, JointId, JointLoad, Memory, Push, Visit};
use serde::{Deserialize, Serialize};

/// Two things that have met and not yet parted.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pair {
    body: u32,
    partner: Partner,
    /// The part of the hull of each.
    #[serde(default)]
    parts: [u16; 2],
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
    /// Each joint's id and forces, in the order that they are solved.
    joint_loads: Vec<(u32, [f64; 6])>,
    suspects: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
struct WarmStart {
    bouncy: bool,
    ticks_left: u8,
    stuck_ticks: u8,
    face: Option<(bool, u8)>,
    hit_speed: f64,
    forces: [f64; 4],
}

/// For a pair of which nothing more is known: it stays at rest, and has borne no load.
const COLD: WarmStart = WarmStart {
    bouncy: true,
    ticks_left: 1,
    stuck_ticks: 0,
    face: None,
    hit_speed: f64::INFINITY,
    forces: [0.0; 4],
};

pub fn store(memory: &Memory) -> (Vec<Pair>, Solver) {
    let split = |contact: &Contact| {
        let Contact {
            body,
            partner,
            parts,
            passing,
            friction,
            bouncy,
            ticks_left,
            stuck_ticks,
            face,
            hit_speed,
            forces,
        } = *contact;
        let partner = match partner {
            physics::Partner::Body(id) => Partner::Body(id.0),
            physics::Partner::Wall(index) => Partner::Wall(index),
        };
        let face = face.map(|face| (face.of_partner, face.index));
        (
            Pair { body: body.0, partner, parts, passing, friction },
            WarmStart { bouncy, ticks_left, stuck_ticks, face, hit_speed, forces },
        )
    };
    let (pairs, warm_starts) = memory.contacts.iter().map(split).unzip();
    let joint_loads = memory.joint_loads.iter().map(|load| (load.joint.0, load.forces)).collect();
    (
        pairs,
        Solver {
            warm_starts,
            joint_loads,
            suspects: memory.suspects.iter().map(|id| id.0).collect(),
        },
    )
}

pub fn load(
    visits: Vec<Visit>,
    pushes: Vec<Push>,
    pairs: Vec<Pair>,
    solver: Option<Solver>,
) -> Memory {
    let Solver { warm_starts, joint_loads, suspects } = solver.unwrap_or_default();
    let mut warm_starts = warm_starts.into_iter();
    let contact = |Pair { body, partner, parts, passing, friction }| {
        let WarmStart { bouncy, ticks_left, stuck_ticks, face, hit_speed, forces } =
            warm_starts.next().unwrap_or(COLD);
        let partner = match partner {
            Partner::Body(id) => physics::Partner::Body(BodyId(id)),
            Partner::Wall(index) => physics::Partner::Wall(index),
        };
        let face = face.map(|(of_partner, index)| ContactFace { of_partner, index });
        Contact {
            body: BodyId(body),
            partner,
            parts,
            passing,
            friction,
            bouncy,
            ticks_left,
            stuck_ticks,
            face,
            hit_speed,
            forces,
        }
    };
    let load = |(id, forces)| JointLoad { joint: JointId(id), forces };
    Memory {
        contacts: pairs.into_iter().map(contact).collect(),
        joint_loads: joint_loads.into_iter().map(load).collect(),
        visits,
        pushes,
        suspects: suspects.into_iter().map(BodyId).collect(),
    }
}
