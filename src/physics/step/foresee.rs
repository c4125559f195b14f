//! Putting each body's next events on the agenda.

use std::mem::take;

use super::Step;
use super::agenda::Happening;
use crate::physics::Hull;
use crate::physics::broad::Disc;
use crate::physics::mover::{Pair, Slot};
use crate::physics::prefetch::with_coming;
use crate::physics::shape::sweep::{self, Approach, Overlap};
use crate::physics::tolerances::HEAP_SINK;

impl Step<'_> {
    /// Foresees the first meeting of every pair of bodies.
    pub(super) fn foresee_pairs(&mut self) {
        let pairs = take(self.pairs);
        for (&[a, b], &coming) in with_coming(&pairs) {
            for coming in coming {
                self.world.bodies()[coming as usize].prefetch();
                self.movers.prefetch_slot(coming as usize);
            }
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
            self.search_near(body, &mut found);
            for &other in &found {
                let other = self.wake(other as usize);
                if !self.movers[other].searched {
                    self.foresee_meeting(Pair::bodies(slot, other));
                }
            }
            self.movers[slot].searched = true;
            self.surroundings.search(body, self.neighbours.disc(body), self.nearby);
            self.foresee_surroundings(slot);
        }
        *self.found = found;
        slots.iter().for_each(|&slot| self.movers[slot].searched = false);
    }

    /// Lists the bodies whose discs overlap a mover's.
    pub(super) fn search_near(&self, body: usize, found: &mut Vec<u32>) {
        self.neighbours.search(body, |other| self.world.0.calm.glides(other), found);
    }

    /// For the ground, and the walls and pads that have just been found near a mover.
    #[inline]
    pub(super) fn foresee_surroundings(&mut self, slot: Slot) {
        self.foresee_landing(slot);
        for place in 0..self.nearby.walls.len() {
            self.foresee_meeting(Pair::with_wall(slot, self.nearby.walls[place]));
        }
        self.foresee_pads(slot);
    }

    #[inline]
    fn foresee_meeting(&mut self, pair: Pair) {
        if pair.wall().is_none() {
            for slot in [pair.a, pair.b] {
                self.movers[slot].company = self.movers[slot].company.saturating_add(1);
            }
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
        let roam = |slot: Slot| {
            let mover = &self.movers[slot];
            mover.flight.roam(mover.hull.radius(), self.dt)
        };
        if matches!(overlap, Overlap::Allowed(depth) if depth > 0.0 && roam(pair.a) + roam(pair.b) < Overlap::LEEWAY * depth)
        {
            return;
        }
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
            let (a, b) = (a.flight.course(self.now), b.flight.course(self.now));
            let approach = Approach {
                offset: a.position - b.position,
                velocity: a.velocity - b.velocity,
                acceleration: a.acceleration - b.acceleration,
                radius: of_a + of_b,
                slack: self.slack(pair),
            };
            return approach.enters(span, overlap);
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
