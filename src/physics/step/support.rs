//! Support: contact that lasts, and is no stream of hits.
//!
//! Bonded contacts are solved twice. First their velocities, here: the least impulses after which
//! no pair would close its gap in the rest of the tick. That keeps momentum and adds no energy.
//! Then their paths, in [`paths`](super::paths).

use glam::DVec3;

use super::Step;
use super::contact::{Contact, Verdict};
use crate::physics::mover::Pair;
use crate::physics::shape::Manifold;
use crate::physics::solver::{Line, Row, Seat, Twist};
use crate::physics::tolerances::{
    HEAP_OVERLAP, HEAP_PAIRS, HEAP_PATIENCE, HEAP_SETTLED, HEAP_SWEEPS, HEAP_WORK, LOAD_MARGIN,
    PATIENCE, REST_SPEED, STILL,
};

/// When support is solved, and for what.
#[derive(Clone, Copy, PartialEq)]
pub struct Occasion {
    /// At the start of a tick, from the last tick's loads.
    pub warm: bool,
    /// There are too many contacts to solve exactly.
    pub large: bool,
}

/// What one of the solver's rows stands for, while it is solving support.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub pair: Pair,
    /// The place of the pair's bond, and of the spot in its manifold.
    pub bond: u32,
    pub spot: u8,
    pub gap: f64,
    pub slack: f64,
    /// Half the width of the narrower body.
    pub size: f64,
    /// The impulse that the spot bore in the last tick.
    last_load: f64,
}

impl Prop {
    /// The rate that would just close the gap in `span`.
    #[inline]
    pub fn closing_rate(&self, span: f64) -> f64 {
        if self.gap > self.slack { -self.gap / span } else { 0.0 }
    }
}

impl Step<'_> {
    /// Bonds the gathered contacts and supports them, in the middle of a tick.
    pub(super) fn support_group(&mut self) {
        (0..self.contacts.len()).for_each(|place| self.bind_contact(place));
        self.clear_solver();
        for place in 0..self.contacts.len() {
            let contact = self.contacts[place];
            if let Some(bond) = contact.bond.filter(|_| contact.verdict != Verdict::Passes) {
                self.add_props(contact.pair, &contact.manifold, contact.slack, bond);
            }
        }
        self.spend(self.props.len());
        self.support(Occasion { warm: false, large: self.contacts.len() > HEAP_PAIRS });
    }

    fn bind_contact(&mut self, place: usize) {
        let Contact { pair, bond: None, verdict, manifold, slack, .. } = self.contacts[place]
        else {
            return;
        };
        if verdict == Verdict::Unasked {
            self.consult(place);
        }
        let Verdict::Bounces { friction, .. } = self.contacts[place].verdict else { return };
        let bond = self.bind(pair);
        self.contacts[place].bond = Some(bond);
        let bond = &mut self.bonds.list[bond].bond;
        bond.friction = friction;
        if self.movers[pair.a].heaped && (pair.wall().is_some() || self.movers[pair.b].heaped) {
            bond.press = f64::INFINITY;
        }
        if pair.wall().is_some() && manifold.plane.gap < -slack {
            self.movers[pair.a].sunk = self.movers[pair.a].sunk.max(slack - manifold.plane.gap);
        }
    }

    /// Gives the solver a bonded contact. Its bodies are seated with the velocities that they
    /// would have at the end of the tick, but for any fall.
    #[inline(always)]
    pub(super) fn add_props(&mut self, pair: Pair, manifold: &Manifold, slack: f64, bond: usize) {
        let (span, size) = (self.dt - self.now, self.half_width(pair));
        let mut seat = |slot| {
            self.solver.seat(slot, || {
                let mover = &self.movers[slot];
                let linear = mover.flight.velocity + mover.flight.acceleration().with_z(0.0) * span;
                Seat { twist: Twist { linear, ..mover.twist() }, give: mover.give() }
            })
        };
        let seats = [seat(pair.a), seat(pair.b)];
        for (spot, at) in manifold.spots().iter().enumerate() {
            let kept = &self.bonds.list[bond].bond;
            let (friction, last_load) = (kept.friction, kept.loads[spot]);
            // A heap that closed every gap which parting opens would never be still.
            let play =
                if kept.in_heap() && pair.wall().is_none() { HEAP_OVERLAP * size } else { 0.0 };
            let gap = at.gap.min((at.gap - play).max(0.0));
            let prop =
                Prop { pair, bond: bond as u32, spot: spot as u8, gap, slack, size, last_load };
            let line = Line { direction: manifold.plane.normal, arms: at.arms };
            self.solver.rows.push(Row::unstarted(seats, line, prop.closing_rate(span)));
            self.props.push(prop);
            if friction > 0.0 {
                self.add_rub(self.props.len() - 1, pair, at.point, friction);
            }
        }
    }

    /// Solves the props that have been added.
    pub(super) fn support(&mut self, occasion: Occasion) {
        let axes = self.feel_falls();
        self.solver.restart();
        if occasion.warm {
            self.start_from_last_loads();
        }
        if occasion.large {
            let sweeps =
                if occasion.warm { HEAP_WORK / self.props.len().max(HEAP_PAIRS) } else { 0 };
            if sweeps > 2 * HEAP_SWEEPS {
                self.solver.relax_with_momentum(sweeps, HEAP_SETTLED);
            } else {
                self.solver.relax(HEAP_SWEEPS, HEAP_SETTLED);
            }
        } else {
            while !self.solver.solve() && self.release_crushed() {}
        }
        let scale = self.solver.lossless_scale();
        if scale < 1.0 - STILL {
            self.solver.scale(scale);
        }
        self.adopt_velocities(axes, occasion);
        self.record_loads(occasion);
        self.solve_paths(occasion);
    }

    /// Level, frictionless contacts leave a fall alone, so that it stays an exact parabola; others
    /// must bear it. Returns the axes along which acceleration is now in the solver's velocities.
    fn feel_falls(&mut self) -> DVec3 {
        let solver = &mut *self.solver;
        let fall = |slot| self.movers[slot].flight.acceleration().z * (self.dt - self.now);
        let level =
            || solver.rubs.is_empty() && solver.rows.iter().all(|row| row.line.direction.z == 0.0);
        if solver.guests.iter().all(|guest| fall(guest.slot) == 0.0) || level() {
            return DVec3::ONE.with_z(0.0);
        }
        for (seat, guest) in solver.seats.iter_mut().zip(&mut solver.guests) {
            guest.start.linear.z += fall(guest.slot);
            seat.twist = guest.start;
        }
        DVec3::ONE
    }

    fn start_from_last_loads(&mut self) {
        for (row, prop) in self.solver.rows.iter_mut().zip(self.props.iter()) {
            if row.mass > 0.0 {
                row.set_impulse(prop.last_load, &mut self.solver.seats);
            }
        }
        for rub in &mut self.solver.rubs {
            let prop = &self.props[rub.pressed_by];
            let last = self.bonds.list[prop.bond as usize].bond.rubs[usize::from(prop.spot)];
            rub.row.set_impulse(last, &mut self.solver.seats);
        }
    }

    /// When an immovable body leaves others no room, the wall wins: it passes through those that
    /// it is pressing. False if there are none.
    fn release_crushed(&mut self) -> bool {
        let advances =
            |slot| self.movers[slot].immovable() && self.movers[slot].twist() != Twist::default();
        let mut any = false;
        for (row, prop) in self.solver.rows.iter().zip(self.props.iter()) {
            if row.impulse > 0.0 && (advances(prop.pair.a) || advances(prop.pair.b)) {
                self.bonds.list[prop.bond as usize].bond.passing = true;
                any = true;
            }
        }
        if any {
            self.solver.scale(0.0);
            for (row, prop) in self.solver.rows.iter_mut().zip(self.props.iter()) {
                if self.bonds.list[prop.bond as usize].bond.passing {
                    row.switch_off();
                }
            }
        }
        any
    }

    /// A supported body has taken the rest of the tick's acceleration at once. A drift makes it
    /// travel at the mean of its old and new velocities, as it would have along the parabola.
    fn adopt_velocities(&mut self, axes: DVec3, occasion: Occasion) {
        for (slot, twist) in self.solver.results() {
            let mover = &mut self.movers[slot];
            let spent = mover.flight.acceleration() * axes;
            let change = twist - mover.twist();
            if spent != DVec3::ZERO {
                mover.flight.pull -= spent;
                mover.flight.drift -= 0.5 * change.linear * axes;
            }
            if occasion.warm {
                mover.push.linear += change.linear;
                mover.push.spin += change.spin;
            }
            mover.set_twist(twist);
        }
    }

    /// Renews each bond that bore a load, and keeps the load for the next tick to start from.
    fn record_loads(&mut self, occasion: Occasion) {
        // In a heap a loose body rattles, so all its contacts are kept while any is loaded.
        let burdened = |seat: u32| self.solver.guests[seat as usize].load > 0.0;
        for (row, prop) in self.solver.rows.iter().zip(self.props.iter()) {
            let live = &mut self.bonds.list[prop.bond as usize];
            if occasion.warm {
                live.bond.loads[usize::from(prop.spot)] = row.impulse;
            }
            let taken = row.impulse * row.give;
            if occasion.large && burdened(row.seats[0]) && burdened(row.seats[1]) {
                (live.bond.press, live.bond.patience) = (f64::INFINITY, HEAP_PATIENCE);
            } else if taken > STILL * row.start.abs() {
                // The first load of a tick says afresh what the pair can take.
                let afresh = occasion.warm && !std::mem::replace(&mut live.loaded, true);
                let press = if afresh { REST_SPEED } else { live.bond.press };
                (live.bond.press, live.bond.patience) = (press.max(LOAD_MARGIN * taken), PATIENCE);
            }
        }
        for rub in self.solver.rubs.iter().filter(|_| occasion.warm) {
            let prop = &self.props[rub.pressed_by];
            self.bonds.list[prop.bond as usize].bond.rubs[usize::from(prop.spot)] = rub.row.impulse;
        }
    }
}
