//! The bound on the work of a tick.
//!
//! Every event strains a body that can move. Past one limit the body is treated as part of a heap:
//! it meets others one at a time, and only bounces off each once. Past twice that it is halted: it
//! keeps its velocity, but goes no further in this tick and so causes no more events. Neither
//! lets anything through a wall, changes momentum or adds energy.

use super::Step;
use crate::physics::mover::{Pair, Slot};
use crate::physics::tolerances::{MAX_STRAIN, SUPPORT_STRAIN};

impl Step<'_> {
    /// Counts so many contacts against the tick's allowance.
    pub(super) fn spend(&mut self, contacts: usize) {
        self.work_left = self.work_left.saturating_sub(contacts);
    }

    /// The lighter body bears it all; a much heavier one, which is hardly deflected, next to none.
    pub(super) fn strain_pair(&mut self, pair: Pair, strain: f64) {
        let (a, b) = (self.movers[pair.a].mobility(), self.movers[pair.b].mobility());
        for (slot, mobility) in [(pair.a, a), (pair.b, b)] {
            if mobility > 0.0 {
                self.strain_by(slot, strain, mobility / a.max(b));
            }
        }
    }

    pub(super) fn strain(&mut self, slot: Slot, strain: f64) {
        self.strain_by(slot, strain, 1.0);
    }

    fn strain_by(&mut self, slot: Slot, strain: f64, share: f64) {
        let mover = &mut self.movers[slot];
        mover.strain +=
            share * if self.work_left > 0 { strain } else { strain.max(SUPPORT_STRAIN) };
        if mover.strain > 2.0 * MAX_STRAIN && !mover.flight.halted {
            mover.catch_up(self.now);
            mover.flight.halted = true;
            self.world.0.fallbacks += 1;
        } else if mover.strain > MAX_STRAIN && !mover.heaped {
            mover.heaped = true;
            self.world.0.fallbacks += 1;
        }
    }
}
