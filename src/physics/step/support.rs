//! Support: contact that lasts, and is no stream of hits.
//!
//! The gathered contacts are solved twice. First the velocities: the least impulses after which no
//! pair would close its gap in the rest of the tick. That keeps momentum and adds no energy. Then
//! the paths: a drift, which carries no momentum, parts any overlap and makes up for the curve of
//! a turning box. Walls are solved last, so whatever else is left unsolved, no path enters one.

use glam::DVec3;

use super::Step;
use super::contact::{Contact, Verdict};
use crate::physics::solver::{Give, Seat, Twist};
use crate::physics::tolerances::{
    BOND_REACH, HEAP_OVERLAP, HEAP_PAIRS, HEAP_PARTING, HEAP_PATIENCE, HEAP_SETTLED, HEAP_SWEEPS,
    LIFT_MARGIN, LOAD_MARGIN, MAX_SWEEPS, PATIENCE, REST_SPEED, STILL,
};

/// When support is solved, and for what.
#[derive(Clone, Copy, PartialEq)]
pub struct Occasion {
    /// At the start of a tick, from the last tick's loads.
    pub warm: bool,
    /// There are too many contacts to solve exactly.
    pub large: bool,
}

impl Step<'_> {
    /// Bonds the gathered contacts and supports them, in the middle of a tick.
    pub(super) fn support_group(&mut self) {
        for place in 0..self.contacts.len() {
            let Contact { pair, bond, verdict, manifold, slack, .. } = self.contacts[place];
            if bond.is_some() {
                continue;
            }
            if verdict == Verdict::Unasked {
                self.consult(place);
            }
            let heaped =
                self.movers[pair.a].heaped && (pair.wall().is_some() || self.movers[pair.b].heaped);
            if let Verdict::Bounces { friction, .. } = self.contacts[place].verdict {
                let bond = self.bind(pair);
                self.contacts[place].bond = Some(bond);
                self.bonds.list[bond].bond.friction = friction;
                if heaped {
                    self.bonds.list[bond].bond.press = f64::INFINITY;
                }
            }
            if pair.wall().is_some() && manifold.plane.gap < -slack {
                self.movers[pair.a].sunk = self.movers[pair.a].sunk.max(slack - manifold.plane.gap);
            }
        }
        self.support(Occasion { warm: false, large: self.contacts.len() > HEAP_PAIRS });
    }

    /// Supports the gathered contacts, all of which are bonded or passing.
    pub(super) fn support(&mut self, occasion: Occasion) {
        while !self.solve_velocities(occasion) && self.release_crushed() {}
        let scale = self.solver.lossless_scale();
        if scale < 1.0 - STILL {
            self.solver.scale(scale);
        }
        self.adopt_velocities(occasion);
        self.record_loads(occasion);
        self.solve_paths(occasion);
        self.spend(if occasion.warm { 0 } else { self.solver.rows.len() });
    }

    /// The acceleration that support takes into account. Level, frictionless contacts leave a
    /// fall alone, so that it stays an exact parabola.
    fn felt_axes(&self) -> DVec3 {
        let level = |contact: &Contact| {
            contact.normal().z == 0.0
                && contact.bond.is_none_or(|b| self.bonds.list[b].bond.friction == 0.0)
        };
        DVec3::ONE.with_z(if self.contacts.iter().all(level) { 0.0 } else { 1.0 })
    }

    /// False if a small set of contacts has no solution.
    fn solve_velocities(&mut self, occasion: Occasion) -> bool {
        let span = self.dt - self.now;
        let axes = self.felt_axes();
        self.clear_solver();
        for place in 0..self.contacts.len() {
            let contact = &self.contacts[place];
            let Some(bond) = contact.bond.filter(|_| contact.verdict != Verdict::Passes) else {
                continue;
            };
            for slot in [contact.pair.a, contact.pair.b] {
                let mover = &self.movers[slot];
                self.solver.seat(slot, || {
                    let linear = mover.flight.velocity + mover.flight.acceleration() * axes * span;
                    Seat { twist: Twist { linear, ..mover.twist() }, give: mover.give() }
                });
            }
            for spot in 0..contact.manifold.spots().len() {
                self.add_row(place, spot, -self.contacts[place].open_gap(spot) / span);
                let friction = self.bonds.list[bond].bond.friction;
                if friction > 0.0 {
                    self.add_rub(self.solver.rows.len() - 1, friction);
                }
            }
        }
        if occasion.warm {
            self.start_from_last_loads();
        }
        if occasion.large {
            self.solver.relax(HEAP_SWEEPS, HEAP_SETTLED);
            return true;
        }
        self.solver.solve()
    }

    fn start_from_last_loads(&mut self) {
        let last = |row: usize| {
            let (place, spot) = self.origins[row];
            let bond = self.contacts[place].bond.map(|bond| &self.bonds.list[bond].bond);
            bond.map_or((0.0, 0.0), |bond| (bond.loads[spot], bond.rubs[spot]))
        };
        for (index, row) in
            self.solver.rows.iter_mut().enumerate().filter(|(_, row)| row.mass > 0.0)
        {
            row.set_impulse(last(index).0, &mut self.solver.seats);
        }
        for rub in &mut self.solver.rubs {
            rub.row.set_impulse(last(rub.pressed_by).1, &mut self.solver.seats);
        }
    }

    /// When an immovable body leaves others no room, the wall wins: it passes through those that
    /// it is pressing. False if there are none.
    fn release_crushed(&mut self) -> bool {
        let mut any = false;
        for row in 0..self.solver.rows.len() {
            let place = self.origins[row].0;
            let Contact { pair, verdict, .. } = self.contacts[place];
            let advancing = [pair.a, pair.b].iter().any(|&slot| {
                self.movers[slot].immovable() && self.movers[slot].twist() != Twist::default()
            });
            if advancing && verdict != Verdict::Passes && self.solver.rows[row].impulse > 0.0 {
                self.let_pass(place);
                any = true;
            }
        }
        any
    }

    /// Renews each bond that bore a load, and keeps the load for the next tick to start from.
    fn record_loads(&mut self, occasion: Occasion) {
        for (row, &(place, spot)) in self.solver.rows.iter().zip(self.origins.iter()) {
            let Some(bond) = self.contacts[place].bond else { continue };
            let live = &mut self.bonds.list[bond];
            if occasion.warm {
                live.bond.loads[spot] = row.impulse;
            }
            let taken = row.impulse * row.give;
            // In a heap a loose body rattles, so all its contacts are kept while any is loaded.
            let burdened = |seat: u32| self.solver.guests[seat as usize].load > 0.0;
            if taken <= STILL * row.start.abs()
                && !(occasion.large && row.seats.into_iter().all(burdened))
            {
                continue;
            }
            // The first load of a tick says afresh what the pair can take.
            let press = if occasion.warm && !live.loaded { REST_SPEED } else { live.bond.press };
            live.bond.press =
                if occasion.large { f64::INFINITY } else { press.max(LOAD_MARGIN * taken) };
            live.bond.patience = if occasion.large { HEAP_PATIENCE } else { PATIENCE };
            live.loaded = true;
        }
        for rub in self.solver.rubs.iter().filter(|_| occasion.warm) {
            let (place, spot) = self.origins[rub.pressed_by];
            if let Some(bond) = self.contacts[place].bond {
                self.bonds.list[bond].bond.rubs[spot] = rub.row.impulse;
            }
        }
    }

    /// A supported body has taken the rest of the tick's acceleration at once. A drift makes it
    /// travel at the mean of its old and new velocities, as it would have along the parabola.
    fn adopt_velocities(&mut self, occasion: Occasion) {
        let axes = self.felt_axes();
        for (slot, twist) in self.solver.results() {
            let mover = &mut self.movers[slot];
            let spent = mover.flight.acceleration() * axes;
            let change = twist - mover.twist();
            if spent != DVec3::ZERO {
                mover.flight.pull -= spent;
                mover.flight.drift -= 0.5 * change.linear * axes;
            }
            if occasion.warm {
                mover.push = Twist {
                    linear: mover.push.linear + change.linear,
                    spin: mover.push.spin + change.spin,
                };
            }
            mover.set_twist(twist);
        }
    }

    /// Reuses the solver's rows, with each body's path in place of its velocity.
    fn solve_paths(&mut self, occasion: Occasion) {
        self.solver.rubs.clear();
        for (seat, guest) in self.solver.seats.iter_mut().zip(&mut self.solver.guests) {
            let mover = &self.movers[guest.slot];
            let linear = if mover.flight.halted { DVec3::ZERO } else { seat.give.linear };
            guest.start = Twist { linear: mover.flight.travel(), spin: mover.flight.turning() };
            *seat = Seat { twist: guest.start, give: Give { linear, spin: 0.0 } };
        }
        let sweeps = if occasion.large { HEAP_SWEEPS / 2 } else { MAX_SWEEPS };
        if self.aim_paths(|step, place, spot| step.parting_rate(place, spot, occasion)) {
            self.solver.relax(sweeps, if occasion.large { HEAP_SETTLED } else { 0.0 });
        }
        let solved =
            !occasion.large && (!self.aim_paths(Step::holding_rate) || self.solver.solve());
        if !solved {
            let mut origins = self.origins.iter();
            let on_wall = |&(place, _): &(usize, usize)| self.contacts[place].pair.wall().is_some();
            self.solver.rows.retain(|_| origins.next().is_some_and(on_wall));
            self.origins.retain(on_wall);
            if self.aim_paths(Step::holding_rate) {
                self.solver.solve();
            }
        }
        for (seat, guest) in self.solver.seats.iter().zip(&self.solver.guests) {
            self.movers[guest.slot].flight.drift += seat.twist.linear - guest.start.linear;
        }
    }

    /// Sets each row's target, and says whether any path falls short of its own.
    fn aim_paths(&mut self, rate: impl Fn(&mut Self, usize, usize) -> f64) -> bool {
        let span = self.dt - self.now;
        let mut any = false;
        for index in 0..self.solver.rows.len() {
            let (place, spot) = self.origins[index];
            let target = rate(self, place, spot);
            let row = &mut self.solver.rows[index];
            row.restart(&self.solver.seats);
            row.target = target;
            any |= (target - row.start) * span > 0.25 * self.contacts[place].slack;
        }
        any
    }

    /// The rate at which a spot goes no deeper than touching, or than it is.
    fn holding_rate(&mut self, place: usize, spot: usize) -> f64 {
        let contact = &self.contacts[place];
        let span = self.dt - self.now;
        let curves = |slot| {
            let mover = &self.movers[slot];
            mover.flight.acceleration() != DVec3::ZERO
                || (mover.hull.is_box() && mover.flight.spin != 0.0)
        };
        let mut lift = 0.0;
        if curves(contact.pair.a) || curves(contact.pair.b) {
            let [a, b] = self.solids(contact.pair);
            let horizon = a.horizon(&b, span);
            lift = -0.5 * LIFT_MARGIN * contact.manifold.curve(&a, &b, horizon) * horizon;
        }
        lift - contact.open_gap(spot) / span
    }

    /// The rate that parts a spot's overlap in one tick; in a heap, part of it.
    fn parting_rate(&mut self, place: usize, spot: usize, occasion: Occasion) -> f64 {
        let Contact { pair, bond, slack, ref manifold, .. } = self.contacts[place];
        let depth = -manifold.spots()[spot].gap;
        let (Some(bond), true) = (bond, depth > 0.25 * slack) else {
            return -self.contacts[place].open_gap(spot) / (self.dt - self.now);
        };
        let size = self.half_width(pair);
        let live = &mut self.bonds.list[bond];
        if depth > slack && live.bond.patience < PATIENCE {
            // Only the overlap keeps the bond now.
            (live.bond.patience, live.bond.press) = (PATIENCE, REST_SPEED);
        }
        if depth > BOND_REACH * size && pair.wall().is_none() {
            self.movers[pair.a].suspect = true;
            self.movers[pair.b].suspect = true;
        }
        let heaped = self.movers[pair.a].heaped || self.movers[pair.b].heaped;
        let parting = match (live.bond.in_heap(), heaped) {
            _ if pair.wall().is_some() => depth,
            (true, true) if occasion.warm => HEAP_PARTING * (depth - HEAP_OVERLAP * size).max(0.0),
            (true, true) => 0.0,
            // Sweeps only approach their answer, so aim past it.
            _ if occasion.large => depth + HEAP_OVERLAP * size,
            _ => depth,
        };
        parting / self.dt
    }
}
