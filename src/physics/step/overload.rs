//! Why a tick gave up accuracy to stay within its budget.

use std::fmt;

use super::tick::Tick;
use crate::physics::JointId;

/// If bodies were halted and any goes this many times its radius in a tick, speed is given as the
/// cause.
const RUNAWAY: f64 = 10.0;

/// Up to this many bodies of piles may lie deep in others without a report.
const FEW_OVERLAPS: usize = 32;

/// A joint that has been left visibly open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenJoint {
    pub joint: JointId,
    /// In metres.
    pub gap: f64,
    /// Whether its machine has too many loops to be solved as a whole.
    pub tangled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overload {
    /// So many bodies lie deep in each other, and are parted a little at a time.
    Overlap(usize),
    /// Bodies were halted, and some are faster than this power of ten, in m/s.
    Speed(u64),
    /// So many bodies were halted, for having too many neighbours or events.
    Crowding(usize),
    Joint(OpenJoint),
}

impl Overload {
    /// `waiting` bodies were too deep in a clump to collide at all.
    pub(super) fn of(tick: &Tick, waiting: usize) -> Option<Self> {
        let halts = tick.budget.halts;
        if halts > 0 {
            let lengths = |mover: &&crate::physics::mover::Mover| {
                mover.flight.velocity.length() * tick.dt > RUNAWAY * mover.radius
            };
            let speeds =
                tick.movers.iter().filter(lengths).map(|mover| mover.flight.velocity.length());
            if let Some(power) = (speeds.fold(0.0, f64::max) as u64).checked_ilog10() {
                return Some(Overload::Speed(10_u64.pow(power)));
            }
        }
        let overlapping = waiting + tick.contacts.deep_bodies;
        if waiting > 0 || overlapping > FEW_OVERLAPS {
            return Some(Overload::Overlap(overlapping.min(tick.world.bodies().len())));
        }
        if halts > 0 {
            Some(Overload::Crowding(halts))
        } else {
            tick.joints.left_open.map(Overload::Joint)
        }
    }
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Overload::Overlap(count) => write!(f, "{} bodies overlap", grouped(count as u64)),
            Overload::Speed(speed) => write!(f, "speeds pass {} m/s", grouped(speed)),
            Overload::Joint(OpenJoint { joint: JointId(id), gap, tangled }) => {
                let cause = match tangled {
                    true => "its machine has too many loops to bear such a load",
                    false => "walls, immovable bodies or other joints hold its ends apart",
                };
                write!(f, "joint {id} is open by {gap:.3} m, since {cause}")
            }
            Overload::Crowding(1) => write!(f, "a body is jammed or crowded"),
            Overload::Crowding(count) => {
                write!(f, "{} bodies are jammed or crowded", grouped(count as u64))
            }
        }
    }
}
