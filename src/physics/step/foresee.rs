//! Putting each body's next events on the agenda.

use std::mem::take;

use glam::DVec3;

use super::Step;
use super::agenda::Happening;
use crate::physics::Hull;
use crate::physics::broad::Disc;
use crate::physics::flight::Flight;
use crate::physics::mover::{Pair, Slot};
use crate::physics::shape::sweep::{self, Approach, Overlap};
use crate::physics::tolerances::HEAP_SINK;

impl Step<'_> {
    /// Files every body with the broad phase, and foresees what each will meet that is not a body.
    pub(super) fn survey(&mut self, waiting: &[usize]) {
        self.neighbours.begin(self.world.bodies().len());
        for index in 0..self.world.bodies().len() {
            if let Some(disc) = self.file(index) {
                let slot = self.wake(index);
                self.foresee_surroundings(slot, disc);
            }
        }
        self.neighbours.withdraw(waiting);
    }

    /// Returns the body's disc if a wall, a pad or the ground may have something for it.
    #[inline(always)]
    fn file(&mut self, index: usize) -> Option<Disc> {
        let body = &self.world.bodies()[index];
        if body.removed {
            self.neighbours.leave_out(index);
            return None;
        }
        let slot = self.movers.slot_of(index);
        let flight =
            slot.map_or_else(|| Flight::of(body, self.dt), |slot| self.movers[slot].flight);
        let busy = slot.is_some() || body.placed || flight.may_land(self.dt);
        if !busy && flight.is_still() && self.neighbours.keep_shelved(index, body) {
            return None;
        }
        let disc = Disc::swept(&flight, body.hull.radius(), self.dt);
        self.neighbours.file(index, disc);
        if busy {
            return Some(disc);
        }
        self.surroundings.search(index, disc, self.nearby);
        (!self.nearby.walls.is_empty() || !self.nearby.pads.is_empty()).then_some(disc)
    }

    /// Foresees the first meeting of every pair of bodies.
    pub(super) fn foresee_pairs(&mut self) {
        let pairs = take(self.pairs);
        for &[a, b] in &pairs {
            let (a, b) = (self.wake(a as usize), self.wake(b as usize));
            self.foresee_meeting(Pair::bodies(a, b));
        }
        *self.pairs = pairs;
    }

    /// Voids all that was foreseen for some movers, and foresees again from the present.
    pub(super) fn refresh(&mut self, slots: &[Slot]) {
        for &slot in slots {
            let mover = &mut self.movers[slot];
            mover.catch_up(self.now);
            mover.slack = mover.flight.slack(self.dt);
            mover.version += 1;
            mover.disturbed = true;
            if mover.removed {
                self.neighbours.leave_out(mover.body);
            } else {
                self.neighbours
                    .update(mover.body, Disc::swept(&mover.flight, mover.hull.radius(), self.dt));
            }
        }
        let mut found = take(self.found);
        for &slot in slots {
            if self.movers[slot].removed {
                continue;
            }
            let body = self.movers[slot].body;
            self.neighbours.search(body, &mut found);
            for &other in &found {
                let other = self.wake(other as usize);
                if !self.movers[other].searched {
                    self.foresee_meeting(Pair::bodies(slot, other));
                }
            }
            self.movers[slot].searched = true;
            self.foresee_surroundings(slot, self.neighbours.disc(body));
        }
        *self.found = found;
        slots.iter().for_each(|&slot| self.movers[slot].searched = false);
    }

    fn foresee_surroundings(&mut self, slot: Slot, disc: Disc) {
        self.foresee_landing(slot);
        self.surroundings.search(self.movers[slot].body, disc, self.nearby);
        for place in 0..self.nearby.walls.len() {
            self.foresee_meeting(Pair::with_wall(slot, self.nearby.walls[place]));
        }
        self.foresee_pads(slot);
    }

    #[inline]
    fn foresee_meeting(&mut self, pair: Pair) {
        if pair.wall().is_none() {
            self.movers[pair.a].company += 1;
            self.movers[pair.b].company += 1;
        }
        if self.movers[pair.a].mobility() + self.movers[pair.b].mobility() == 0.0 {
            // An overlap is let pass now, but must be looked at in the next tick.
            let halted = self.movers[pair.a].flight.halted || self.movers[pair.b].flight.halted;
            self.movers[pair.a].disturbed |= halted;
            return;
        }
        let overlap = match self.bond_of(pair).map(|place| &self.bonds.list[place].bond) {
            None => Overlap::Meets,
            Some(bond) if bond.passing => return,
            Some(bond) if bond.in_heap() && pair.wall().is_none() && self.is_heaped(pair) => {
                Overlap::Allowed(HEAP_SINK * self.half_width(pair))
            }
            Some(_) => Overlap::Allowed(0.0),
        };
        if let Some(wait) = self.sweep(pair, overlap) {
            self.schedule(wait, Happening::Meeting(pair));
        }
    }

    /// How long until a pair meets, if it does in this tick.
    #[inline]
    fn sweep(&self, pair: Pair, overlap: Overlap) -> Option<f64> {
        let (a, b) = (&self.movers[pair.a], &self.movers[pair.b]);
        let span = self.dt - self.now;
        if let (None, Hull::Sphere { radius: of_a }, Hull::Sphere { radius: of_b }) =
            (pair.wall(), a.hull, b.hull)
        {
            let [a, b] = [a, b].map(|mover| mover.flight.course(self.now));
            let [offset, velocity, acceleration]: [DVec3; 3] = [0, 1, 2].map(|i| a[i] - b[i]);
            let slack = self.slack(pair);
            return Approach { offset, velocity, acceleration, radius: of_a + of_b, slack }
                .enters(span, overlap);
        }
        let [a, b] = self.solids(self.oriented(pair));
        sweep::solids(&a, &b, span, overlap)
    }

    /// What falls at the very end of the tick is left to the start of the next.
    pub(super) fn schedule(&mut self, wait: f64, what: Happening) {
        if self.now + wait < self.dt {
            self.agenda.add(self.now + wait, what, self.movers);
        }
    }
}
