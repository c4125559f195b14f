//! The bound on the work of a tick. It counts work and reads no clock, so replays agree.
//!
//! Every event *strains* the body that it deflects. Past one limit that body is treated as part of a
//! heap: it bounces off each neighbour once, and then rests on it. Past twice that it is *halted*: it
//! keeps its velocity, but goes no further in this tick and so causes no more events. Once the
//! whole tick's budget is spent, any event halts its bodies. None of this lets anything through a
//! wall, changes momentum or adds energy.

use super::tick::Tick;
use crate::physics::slot::{Pair, Slot};
use crate::physics::tolerances::{
    HURRY, MAX_STRAIN, NEARLY_SPENT, SUPPORT_STRAIN, TICK_WORK, TICK_WORK_PER_BODY,
};

/// What things cost, in units of about a tenth of a microsecond.
pub mod cost {
    /// Dealing with an event, and foreseeing the next for a body with a few neighbours.
    pub const EVENT: usize = 10;
    /// Each further body of a group, and each of its pairs.
    pub const MEMBER: usize = 6;
    pub const LAW: usize = 4;
    pub const HOOK: usize = 10;
    /// Sweeping a sphere, or a prism, against each neighbour past [`FEW`].
    pub const SPHERE_SWEEP: usize = 1;
    pub const PRISM_SWEEP: usize = 5;
    pub const FEW: usize = 4;
    /// So many of the solver's multiplications cost one.
    pub const MULTIPLICATIONS: usize = 128;
}

pub struct Budget {
    allowed: usize,
    spent: usize,
    /// How many bodies have been halted.
    pub halts: usize,
}

impl Budget {
    pub fn new(bodies: usize) -> Self {
        Budget { allowed: TICK_WORK + TICK_WORK_PER_BODY * bodies, spent: 0, halts: 0 }
    }

    #[inline(always)]
    pub fn spend(&mut self, work: usize) {
        self.spent += work;
    }

    pub fn spend_on_solver(&mut self, multiplications: usize) {
        self.spend(multiplications / cost::MULTIPLICATIONS);
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.spent >= self.allowed
    }

    /// The strain of an event. The busier the tick, the sooner a body is let settle into a heap.
    #[inline]
    pub fn hurried(&self, strain: f64, heaped: bool) -> f32 {
        let load = self.load();
        let strain = if heaped { strain } else { strain + (strain - 1.0).max(0.0) * HURRY * load };
        (if load < NEARLY_SPENT { strain } else { strain.max(SUPPORT_STRAIN) }) as f32
    }

    /// Whether support must be sparing, to leave the events their share.
    pub fn is_half_spent(&self) -> bool {
        2 * self.spent >= self.allowed
    }

    /// The share that has been spent.
    pub fn load(&self) -> f64 {
        self.spent as f64 / self.allowed as f64
    }
}

/// The lighter body bears it all; a much heavier one, which is hardly deflected, next to none.
#[inline]
pub fn strain_pair(tick: &mut Tick, pair: Pair, amount: f64) {
    let (a, b) = (tick.movers[pair.a].mobility(), tick.movers[pair.b].mobility());
    for (slot, mobility) in [(pair.a, a), (pair.b, b)] {
        if mobility > 0.0 {
            strain(tick, slot, amount * (mobility / a.max(b)));
        }
    }
}

#[inline]
pub fn strain(tick: &mut Tick, slot: Slot, amount: f64) {
    let mover = &mut tick.movers[slot];
    mover.strain += tick.budget.hurried(amount, mover.heaped);
    if mover.strain > 2.0 * MAX_STRAIN && mover.heaped {
        halt(tick, slot);
    } else if mover.strain > MAX_STRAIN && !mover.heaped {
        (mover.heaped, mover.strain) = (true, MAX_STRAIN);
        tick.world.0.fallbacks += 1;
    }
}

pub fn halt(tick: &mut Tick, slot: Slot) {
    let mover = &mut tick.movers[slot];
    if !mover.flight.halted {
        mover.catch_up(tick.now);
        // Whatever it overlaps is let be for now, and must be looked at in the next tick.
        (mover.flight.halted, mover.pinned, mover.disturbed, mover.suspect) =
            (true, false, true, true);
        tick.budget.halts += 1;
        tick.world.0.fallbacks += 1;
    }
}
