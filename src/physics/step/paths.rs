//! The second half of support: giving each body a drift, which moves it and carries no momentum.
//!
//! It parts any overlap, and makes up for the curve of a gap beside a turning box. Walls are solved
//! last, so whatever else is left unsolved, no path enters one.

use glam::DVec3;

use super::Step;
use super::support::{Occasion, Prop};
use crate::physics::shape::Manifold;
use crate::physics::solver::{Give, Seat, Twist};
use crate::physics::tolerances::{
    BOND_REACH, HEAP_OVERLAP, HEAP_PARTING, HEAP_SETTLED, HEAP_SWEEPS, LIFT_MARGIN, MAX_SWEEPS,
    PATIENCE, REST_SPEED,
};

/// A shortfall under this share of a pair's slack is left.
const NEGLIGIBLE: f64 = 0.25;

impl Step<'_> {
    /// Reuses the solver's rows, with each body's path in place of its velocity.
    pub(super) fn solve_paths(&mut self, occasion: Occasion) {
        self.solver.rubs.clear();
        for (seat, guest) in self.solver.seats.iter_mut().zip(&mut self.solver.guests) {
            let flight = &self.movers[guest.slot].flight;
            let mut linear = if flight.halted { DVec3::ZERO } else { seat.give.linear };
            if occasion.large && linear.x > 0.0 {
                // Sweeps would barely move a heavy body off light ones, so here all weigh the same.
                linear /= linear.x;
            }
            guest.start = Twist { linear: flight.travel(), spin: flight.turning() };
            *seat = Seat { twist: guest.start, give: Give { linear, spin: 0.0 } };
        }
        if self.note_overlaps() && self.aim_paths(|step, prop| step.parting_rate(prop, occasion)) {
            let (sweeps, enough) =
                if occasion.large { (HEAP_SWEEPS / 2, HEAP_SETTLED) } else { (MAX_SWEEPS, 0.0) };
            self.solver.relax(sweeps, enough);
        }
        if occasion.large || !self.hold_paths() {
            let on_wall = |prop: &Prop| prop.pair.wall().is_some();
            let mut props = self.props.iter();
            self.solver.rows.retain(|_| props.next().is_some_and(on_wall));
            self.props.retain(on_wall);
            self.hold_paths();
        }
        for (seat, guest) in self.solver.seats.iter().zip(&self.solver.guests) {
            self.movers[guest.slot].flight.drift += seat.twist.linear - guest.start.linear;
        }
    }

    /// Whether a pair is held up by the rest of a heap, and may be left to overlap a little.
    #[inline]
    fn rests_in_heap(&self, prop: &Prop) -> bool {
        prop.pair.wall().is_none()
            && self.bonds.list[prop.bond as usize].bond.in_heap()
            && self.is_heaped(prop.pair)
    }

    /// Keeps the bond of each pair that overlaps, and says whether any is due to be parted.
    fn note_overlaps(&mut self) -> bool {
        let mut any = false;
        for prop in self.props.iter().filter(|prop| prop.gap < -NEGLIGIBLE * prop.slack) {
            let bond = &mut self.bonds.list[prop.bond as usize].bond;
            if prop.gap < -prop.slack && bond.patience < PATIENCE {
                // Only the overlap keeps the bond now.
                (bond.patience, bond.press) = (PATIENCE, REST_SPEED);
            }
            if prop.gap < -BOND_REACH * prop.size && prop.pair.wall().is_none() {
                self.movers[prop.pair.a].suspect = true;
                self.movers[prop.pair.b].suspect = true;
            }
            any = any || prop.gap < -2.0 * HEAP_OVERLAP * prop.size || !self.rests_in_heap(prop);
        }
        any
    }

    /// The rate that parts an overlap in one tick; in a heap, some of it.
    #[inline]
    fn parting_rate(&self, prop: &Prop, occasion: Occasion) -> f64 {
        let (depth, left) = (-prop.gap, HEAP_OVERLAP * prop.size);
        let parting = if depth <= NEGLIGIBLE * prop.slack {
            return prop.closing_rate(self.dt - self.now);
        } else if self.rests_in_heap(prop) {
            if occasion.warm { HEAP_PARTING * (depth - left).max(0.0) } else { 0.0 }
        } else if occasion.large && prop.pair.wall().is_none() {
            // Sweeps only approach their answer, so aim past it.
            depth + left
        } else {
            depth
        };
        parting / self.dt
    }

    /// Makes no path go deeper than touching, or than it is. False if that cannot be done.
    fn hold_paths(&mut self) -> bool {
        let rate =
            |step: &Self, prop: &Prop| step.lift(prop) + prop.closing_rate(step.dt - step.now);
        !self.aim_paths(rate) || self.solver.solve()
    }

    /// The rate that makes up for a gap that curves shut.
    fn lift(&self, prop: &Prop) -> f64 {
        let curves = |slot| {
            let mover = &self.movers[slot];
            mover.flight.acceleration() != DVec3::ZERO
                || (mover.hull.is_box() && mover.flight.spin != 0.0)
        };
        if !curves(prop.pair.a) && !curves(prop.pair.b) {
            return 0.0;
        }
        let [a, b] = self.solids(prop.pair);
        let horizon = a.horizon(&b, self.dt - self.now);
        let curve = |manifold: Manifold| manifold.curve(&a, &b, horizon);
        -0.5 * LIFT_MARGIN * horizon * self.manifold(prop.pair, f64::INFINITY).map_or(0.0, curve)
    }

    /// Sets each row's target, and says whether any path falls short of its own.
    fn aim_paths(&mut self, rate: impl Fn(&Self, &Prop) -> f64) -> bool {
        let span = self.dt - self.now;
        let mut any = false;
        for (index, prop) in self.props.iter().enumerate() {
            let target = rate(self, prop);
            let row = &mut self.solver.rows[index];
            row.restart(&self.solver.seats);
            row.aim(target);
            any |= (row.target - row.start) * span > NEGLIGIBLE * prop.slack;
        }
        any
    }
}
