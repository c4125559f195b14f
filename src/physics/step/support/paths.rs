//! The second half of support: giving each body a drift, which moves it and carries no momentum.
//!
//! It parts any overlap, mends any joint, and makes up for the curve of a gap beside a turning prism.
//! Walls are solved last, so whatever else is left unsolved, no path enters one.

use glam::DVec3;

use super::island::{Constraint, Island};
use super::parting::Parting;
use crate::physics::machine::Method;
use crate::physics::mover::Change;
use crate::physics::shape::Manifold;
use crate::physics::solver::{
    Batches, FEW_ITERATIONS, InverseMass, Limits, MANY_ITERATIONS, Outcome, Row, Velocity,
};
use crate::physics::step::overload::OpenJoint;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{
    CONTACT_TICKS, DEEP, MAX_SQUEEZE, OVERLAP, REST_SPEED, UNNOTICED,
};

/// A pair is lifted by this many times what the curve of its gap calls for, since the lift itself
/// changes the curve a little.
const LIFT_MARGIN: f64 = 1.25;

/// The most passes of Newton's method in mending joints.
const MENDING_PASSES: usize = 4;

/// A body of over so many times the mass of another hardly feels it.
const HEAVY: f64 = 50.0;

/// A shortfall under this share of a pair's slack is left.
const NEGLIGIBLE: f64 = 0.25;

#[derive(Default)]
pub struct Paths {
    parting: Parting,
    /// Beside the constraints: the rate that makes up for the curve of each gap.
    lifts: Vec<f64>,
    before: Vec<Velocity>,
}

impl Paths {
    pub fn solve(&mut self, island: &mut Island, batches: &mut Batches, tick: &mut Tick) {
        if island.piled {
            self.take_paths(island, tick);
            let parted = self.parting.part(island, tick);
            if parted {
                note_overlaps(island, tick);
            }
            if island.machine.method == Method::Iterated {
                self.mend_by_iteration(island, batches, parted, tick);
            } else if !island.machine.is_empty() {
                self.mend(island, tick);
            }
            self.hold_walls(island);
        } else if !island.machine.is_empty() {
            unpin_closing(island, tick);
            self.part_exactly(island, tick);
            self.mend(island, tick);
            self.hold_walls(island);
        } else {
            // Pinned movers keep their paths if the others can make way.
            unpin_closing(island, tick);
            let solved = self.try_exactly(island, tick)
                || (unpin_all(island, tick) && self.try_exactly(island, tick));
            if !solved {
                self.hold_walls(island);
            }
        }
        adopt(island, tick);
    }

    /// Parts every overlap within a tick, but for those of a pile.
    fn part_exactly(&mut self, island: &mut Island, tick: &mut Tick) {
        self.take_paths(island, tick);
        let overlaps = |constraint: &Constraint| constraint.gap() < -NEGLIGIBLE * constraint.slack;
        if !island.constraints.iter().any(overlaps) {
            return;
        }
        let span = island.span;
        let parting = |_, constraint: &Constraint, point: usize| match -constraint.gaps[point] {
            depth if depth > NEGLIGIBLE * constraint.slack && !is_in_pile(tick, constraint) => {
                depth / tick.dt
            }
            _ => constraint.closing_rate(point, span),
        };
        if aim(island, true, parting) > 0.0 {
            island.solver.relax(MANY_ITERATIONS, 0.0);
        }
        note_overlaps(island, tick);
    }

    fn try_exactly(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        self.part_exactly(island, tick);
        let shortfall = self.aim_clear(island, true);
        if shortfall == 0.0 {
            return true;
        }
        // In a wedge, or between paths that cannot give way, a body could be squeezed out at any speed.
        let stiff = island.solver.origins.iter().any(|origin| tick.movers[origin.id].is_pinned());
        let most =
            MAX_SQUEEZE * shortfall * if stiff { 1.0 } else { island.solver.rows.len() as f64 };
        self.before.clear();
        self.before.extend(island.solver.bodies.iter().map(|body| body.velocity));
        let solved = island.solver.solve() != Outcome::Impossible;
        let bodies = island.solver.bodies.iter().zip(&self.before);
        let changes = bodies.map(|(body, before)| body.velocity.linear.distance(before.linear));
        let greatest = changes.fold(0.0, f64::max);
        let squeezed = greatest > most;
        if squeezed {
            island.solver.scale(most / greatest);
        }
        if squeezed || !solved {
            island.solver.relax(FEW_ITERATIONS, 0.0);
        }
        solved && !squeezed
    }

    /// Closes the joints, without closing any gap that must stay open.
    fn mend(&mut self, island: &mut Island, tick: &mut Tick) {
        self.close_joints(island, tick);
        self.lift_again(island, tick);
    }

    /// Solves the joints, turn about with the rows that parting has left. Both move a body by its true
    /// mass and inertia; if they did not agree, each would undo the other, and the pile would crawl.
    /// Joints that this leaves too far open are mended together, if they can be factorised.
    fn mend_by_iteration(
        &mut self,
        island: &mut Island,
        batches: &mut Batches,
        parted: bool,
        tick: &mut Tick,
    ) {
        if parted || island.machine.untrue {
            batches.keep_stretch();
            island.solver.relax(1, 0.0);
            for _ in 0..FEW_ITERATIONS {
                batches.mend_joints(&mut island.solver.bodies, island.span);
                island.solver.relax(1, 0.0);
            }
        }
        if !island.machine.tangled && island.machine.ends_open(&island.solver, island.span) {
            self.close_joints(island, tick);
        } else if island.machine.tangled
            && let Some((joint, gap)) = island.machine.widest
        {
            tick.joints.note_open(OpenJoint { joint, gap, tangled: true });
        }
        self.lift_again(island, tick);
    }

    /// Mending turns the bodies at other rates, which changes the curves of their gaps.
    fn lift_again(&mut self, island: &mut Island, tick: &mut Tick) {
        adopt(island, tick);
        self.lift_firm(island, tick);
    }

    fn lift_firm(&mut self, island: &Island, tick: &Tick) {
        for &index in &island.firm {
            self.lifts[index] = lift(tick, &island.constraints[index], island.span);
        }
    }

    fn close_joints(&self, island: &mut Island, tick: &mut Tick) {
        island.machine.plan_mending(island.span, tick.dt);
        let in_pile = island.piled || !island.moves_joints();
        // A large machine is allowed more, and so is one in a pile.
        let leeway =
            if in_pile { f64::INFINITY } else { (island.machine.members.len() as f64).powi(2) };
        let allowed = (UNNOTICED * leeway).min(0.1 * OVERLAP);
        for pass in 0..=MENDING_PASSES {
            let shortfall = self.aim_clear(island, !island.piled);
            for (constraint, rows) in
                island.constraints.iter().map(|each| (each, each.normal_rows()))
            {
                if !island.piled && is_in_pile(tick, constraint) {
                    // It had better sink a little than hold a joint open.
                    for row in &mut island.solver.rows[rows] {
                        row.softness = DEEP * row.inverse_mass;
                    }
                }
            }
            let miss = island.machine.add_mending_rows(&mut island.solver, island.span);
            if shortfall == 0.0 && miss <= allowed {
                return;
            } else if pass == MENDING_PASSES {
                break;
            }
            island.machine.mend(&mut island.solver, island.span, miss);
            // What a pass leaves is of the order of the square of what it mends.
            if miss.max(shortfall * island.span).powi(2) <= allowed {
                return;
            }
        }
        if let Some((place, gap)) = island.machine.gap_left() {
            let joint = island.machine.members[place].joint.id;
            tick.joints.note_open(OpenJoint { joint, gap, tangled: false });
        }
    }

    /// Makes no path go deeper into a wall than touching, or than it is.
    fn hold_walls(&self, island: &mut Island) {
        island.solver.bodies.iter_mut().for_each(|body| body.inverse_mass.spin = 0.0);
        if self.aim_clear(island, false) > 0.0 {
            island.solver.solve();
        }
    }

    /// As [`aim`], so that no gap closes.
    fn aim_clear(&self, island: &mut Island, all: bool) -> f64 {
        let span = island.span;
        aim(island, all, |index, each, point| self.lifts[index] + each.closing_rate(point, span))
    }

    /// Gives the solver each body's path in place of its velocity. Only joints may turn one.
    fn take_paths(&mut self, island: &mut Island, tick: &Tick) {
        let jointed = !island.machine.is_empty();
        for (body, origin) in island.solver.bodies.iter_mut().zip(&mut island.solver.origins) {
            let mover = &tick.movers[origin.id];
            let path = mover.path();
            (body.velocity, origin.start) = (path, path);
            body.inverse_mass = match mover.inverse_mass() {
                _ if mover.flight.halted || mover.is_pinned() => InverseMass::default(),
                inverse if jointed && mover.jointed => inverse,
                inverse => InverseMass { spin: 0.0, ..inverse },
            };
        }
        self.lifts.clear();
        if island.piled {
            self.lifts.resize(island.constraints.len(), 0.0);
            self.lift_firm(island, tick);
        } else {
            self.lifts.extend(island.constraints.iter().map(|each| lift(tick, each, island.span)));
        }
    }
}

/// Whether it is between two bodies that are let overlap a little.
fn is_in_pile(tick: &Tick, constraint: &Constraint) -> bool {
    tick.contacts.list[constraint.contact as usize].in_pile()
        && tick.is_piled(constraint.pair)
        && !constraint.firm
}

fn adopt(island: &mut Island, tick: &mut Tick) {
    for (body, origin) in island.solver.bodies.iter_mut().zip(&mut island.solver.origins) {
        let (path, flight) = (body.velocity.bounded(), &mut tick.movers[origin.id].flight);
        flight.drift = flight.drift + (path - origin.start);
        (body.velocity, origin.start) = (path, path);
    }
}

/// Lets go of pinned movers whose paths run into something that cannot make way either; and of
/// those that are joined, if any that is joined is off its path.
fn unpin_closing(island: &Island, tick: &mut Tick) {
    for Constraint { pair, .. } in &island.constraints {
        let fixed = |id| tick.movers[id].is_pinned() || tick.movers[id].mobility() == 0.0;
        if fixed(pair.a) && fixed(pair.b) {
            // A far heavier body keeps its path, since all that rests on it would feel a change.
            let lightest = tick.movers[pair.a].mobility().max(tick.movers[pair.b].mobility());
            for id in [pair.a, pair.b] {
                if HEAVY * tick.movers[id].mobility() >= lightest {
                    tick.movers[id].change(Change::Unpin);
                }
            }
        }
    }
    let ids = island.solver.origins.iter().map(|origin| origin.id);
    let off_path = |id| {
        let mover = &tick.movers[id];
        mover.jointed && mover.is_piled() && !mover.is_pinned()
    };
    if ids.clone().any(off_path) {
        for id in ids {
            let mover = &mut tick.movers[id];
            if mover.jointed && mover.enlisted {
                mover.change(Change::Unpin);
            }
        }
    }
}

/// Says whether any mover was pinned.
fn unpin_all(island: &Island, tick: &mut Tick) -> bool {
    let mut any = false;
    for origin in &island.solver.origins {
        any |= tick.movers[origin.id].is_pinned();
        tick.movers[origin.id].change(Change::Unpin);
    }
    any
}

/// Keeps the contact of each pair that overlaps, and notes the bodies that lie deep in others.
fn note_overlaps(island: &Island, tick: &mut Tick) {
    for constraint in
        island.constraints.iter().filter(|constraint| constraint.gap() < -constraint.slack)
    {
        let contact = &mut tick.contacts.list[constraint.contact as usize];
        if contact.ticks_left < CONTACT_TICKS {
            // Only the overlap keeps the contact now.
            (contact.ticks_left, contact.hit_speed) = (CONTACT_TICKS, REST_SPEED);
        }
        if constraint.gap() < -DEEP * constraint.size && constraint.pair.wall().is_none() {
            for id in [constraint.pair.a, constraint.pair.b] {
                let mover = &mut tick.movers[id];
                tick.contacts.deep_bodies +=
                    usize::from(!std::mem::replace(&mut mover.suspect, true) && mover.is_piled());
            }
        }
    }
}

/// Gives the solver a row for each point of `all` the constraints, or of those with walls. `target`
/// is given the index of each too. Returns the greatest shortfall that matters, or zero.
fn aim(island: &mut Island, all: bool, target: impl Fn(usize, &Constraint, usize) -> f64) -> f64 {
    island.solver.rows.clear();
    let mut greatest = 0.0_f64;
    for nth in 0..if all { island.constraints.len() } else { island.firm.len() } {
        let index = if all { nth } else { island.firm[nth] };
        let constraint = &mut island.constraints[index];
        constraint.first_row = island.solver.rows.len() as u32;
        for point in 0..usize::from(constraint.points) {
            let mut row = Row::new(
                constraint.bodies,
                constraint.jacobian(point),
                target(index, constraint, point),
                Limits::PUSH,
            );
            row.restart(&island.solver.bodies);
            if (row.target - row.start) * island.span > NEGLIGIBLE * constraint.slack {
                greatest = greatest.max(row.target - row.start);
            }
            island.solver.rows.push(row);
        }
    }
    greatest
}

/// The rate that makes up for a gap that curves shut.
fn lift(tick: &Tick, constraint: &Constraint, span: f64) -> f64 {
    let pair = constraint.pair;
    let curves = |id| {
        let mover = &tick.movers[id];
        let turn = if mover.sphere { 0.0 } else { mover.flight.turning() * span };
        mover.flight.acceleration() != DVec3::ZERO
            || turn.abs() * mover.flight.roam(mover.radius, tick.dt) > NEGLIGIBLE * constraint.slack
    };
    let turns = |id| !tick.movers[id].sphere && tick.movers[id].flight.turning() != 0.0;
    if !curves(pair.a)
        && !curves(pair.b)
        && (pair.wall().is_some() || !(turns(pair.a) || turns(pair.b)))
    {
        return 0.0;
    }
    let [a, b] = tick.solids(pair);
    let horizon = a.horizon(&b, span);
    let curve = |manifold: Manifold| manifold.curve(&a, &b, horizon);
    -0.5 * LIFT_MARGIN * horizon * tick.manifold(pair, f64::INFINITY).map_or(0.0, curve)
}
