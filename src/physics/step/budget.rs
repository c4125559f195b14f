//! The bound on the work of a tick. It counts work and reads no clock, so replays agree.
//!
//! Each body counts its own events, the dull and the costly ones as several. Past one limit it is
//! treated as part of a pile: it bounces off each neighbour once, and then rests on it. Past twice
//! that it is *halted*: it keeps its velocity, but goes no further in this tick and so causes no
//! more events. Once the whole tick's budget is spent, every event counts as many, and a costly one
//! as more. A body still has its first few, so a busy corner does not disturb a quiet one. None of
//! this lets anything through a wall, changes momentum or adds energy. Joined bodies fall back
//! together.

use super::tick::Tick;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::mover::Change;

/// The work that a tick's events may take, and how much more for each body: about 20 ms and 3 µs.
const TICK_WORK: usize = 200_000;
const TICK_WORK_PER_BODY: usize = 30;

/// The count of events at which a body is treated as part of a pile.
pub const MOST_EVENTS: f32 = 10_000.0;

/// Once the budget is spent, no event counts as less than this. Once so many times the budget is,
/// any event halts its bodies.
const LATE_WEIGHT: f64 = 1_250.0;
const OVERDRAFT: f64 = 1.5;

/// The pairs that the broad phase lists, and the contacts that are kept. Bodies that do not overlap
/// have about three of each.
pub fn most_pairs(bodies: usize) -> usize {
    20_000 + 16 * bodies
}

pub fn most_contacts(bodies: usize) -> usize {
    1_000 + 10 * bodies
}

/// What an event counts as. An elastic impact is one.
pub mod weight {
    /// Bringing a new pair into support, as at each seam of a wall; and solving a pair once more.
    pub const NEW_CONTACT: f64 = 10.0;
    pub const SUPPORT: f64 = 250.0;
    /// Counted by each body of a group that is solved again, once for each member past two.
    pub const MEMBER: f64 = 5.0;

    /// A body's speed can decay by a factor of e²⁵ in one tick before that counts as a collapse.
    pub fn impact(restitution: f64) -> f64 {
        1.0 + 400.0 * (1.0 - restitution).max(0.0)
    }
}

/// What things cost, in units of about a tenth of a microsecond.
pub mod cost {
    /// Dealing with an event, and foreseeing the next for a body with a few neighbours.
    pub const EVENT: usize = 10;
    /// Each further body of a group, and each of its pairs.
    pub const MEMBER: usize = 6;
    pub const LAW: usize = 4;
    pub const HOOK: usize = 10;
    /// Sweeping a sphere, or a prism, against each neighbour past [`FEW`].
    pub const SPHERE_SWEEP: usize = 2;
    pub const PRISM_SWEEP: usize = 5;
    pub const FEW: usize = 4;
    /// So many of the solver's multiplications cost one.
    pub const MULTIPLICATIONS: usize = 128;
}

#[derive(Clone, Copy)]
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

    #[inline(always)]
    pub fn is_overdrawn(&self) -> bool {
        self.spent as f64 >= OVERDRAFT * self.allowed as f64
    }

    #[inline(always)]
    fn weigh(&self, weight: f64) -> f64 {
        if self.is_spent() && weight > 0.0 { weight.max(LATE_WEIGHT) } else { weight }
    }

    /// Forgets what has been spent since it was as `earlier`.
    pub fn refund_to(&mut self, earlier: Budget) {
        self.spent = earlier.spent;
    }

    /// The share that has been spent.
    pub fn load(&self) -> f64 {
        self.spent as f64 / self.allowed as f64
    }
}

/// Spends work on a mover's account. Once the budget is spent that counts as more events, so a body
/// whose events are costly has fewer of them.
#[inline(always)]
pub fn charge(tick: &mut Tick, id: MoverId, work: usize) {
    tick.budget.spend(work);
    if tick.budget.is_spent() {
        tick.movers[id].events += (LATE_WEIGHT * work as f64 / cost::EVENT as f64) as f32;
    }
}

/// For an event that a mover has by itself.
pub fn count_lone_event(tick: &mut Tick, id: MoverId) {
    count_event(tick, id, tick.budget.weigh(1.0));
    tick.budget.spend(cost::EVENT);
    if tick.budget.is_overdrawn() {
        halt(tick, id);
    }
}

/// The lighter body counts it all; a much heavier one, which is hardly deflected, next to none.
#[inline(always)]
pub fn count_meeting(tick: &mut Tick, pair: Pair, weight: f64) {
    let (a, b) = (tick.movers[pair.a].mobility(), tick.movers[pair.b].mobility());
    for (id, mobility) in [(pair.a, a), (pair.b, b)] {
        if mobility > 0.0 {
            count_event(tick, id, tick.budget.weigh(weight) * (mobility / a.max(b)));
        }
    }
}

#[inline]
pub fn count_event(tick: &mut Tick, id: MoverId, weight: f64) {
    let mover = &mut tick.movers[id];
    mover.events += weight as f32;
    if mover.events > 2.0 * MOST_EVENTS && mover.is_piled() {
        halt(tick, id);
    } else if mover.events > MOST_EVENTS && !mover.is_piled() {
        mover.events = MOST_EVENTS;
        jam(tick, id);
        tick.world.0.fallbacks += 1;
    }
}

/// Treats a mover, and all that it is joined to, as part of a pile.
pub fn jam(tick: &mut Tick, id: MoverId) {
    if !tick.movers[id].is_piled() {
        tick.joints.assembly_of(id).for_each(|id| tick.movers[id].change(Change::Jam));
    }
}

/// Stops a mover for the rest of the tick. What it is joined to is halted when its events are next
/// foreseen.
pub fn halt(tick: &mut Tick, id: MoverId) {
    let mover = &mut tick.movers[id];
    if !mover.flight.halted {
        mover.catch_up(tick.now);
        mover.change(Change::Unpin);
        // Whatever it overlaps is let be for now, and must be looked at in the next tick.
        (mover.flight.halted, mover.disturbed, mover.suspect) = (true, true, true);
        tick.budget.halts += 1;
        tick.world.0.fallbacks += 1;
    }
}
