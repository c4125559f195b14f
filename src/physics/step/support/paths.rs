//! The second half of support: giving each body a drift, which moves it and carries no momentum.
//!
//! It parts any overlap, mends any joint, and makes up for the curve of a gap beside a turning prism.
//! Walls are solved last, so whatever else is left unsolved, no path enters one.

use glam::DVec3;

use super::island::{Constraint, Island};
use super::parting::Parting;
use super::segments;
use crate::physics::Frame;
use crate::physics::joint::{Axis, Joint, MOST_AXES, Rule};
use crate::physics::shape::Manifold;
use crate::physics::solver::{InverseMass, Limits, Outcome, Row, Velocity};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{
    CONTACT_TICKS, DEEP, GIVE, GIVE_LOAD, JOINT_MENDING, LIFT_MARGIN, MAX_GIVE, MAX_ITERATIONS,
    MAX_SQUEEZE, PARTING_ITERATIONS, REST_SPEED, TOUCH,
};

/// A shortfall under this share of a pair's slack is left.
const NEGLIGIBLE: f64 = 0.25;

#[derive(Default)]
pub struct Paths {
    parting: Parting,
    end_frames: Vec<Frame>,
}

impl Paths {
    /// For a small island. Pinned movers keep their paths if the others can make way.
    pub fn solve_exactly(&mut self, island: &mut Island, tick: &mut Tick) {
        unpin_closing(island, tick);
        if !self.try_exactly(island, tick) {
            let mut any_pinned = false;
            for origin in &island.solver.origins {
                any_pinned |= std::mem::take(&mut tick.movers[origin.slot].pinned);
            }
            if !(any_pinned && self.try_exactly(island, tick)) {
                hold_walls(island, tick);
            }
        }
        tick.budget.spend_on_solver(island.solver.take_work());
        adopt(island, tick);
    }

    fn try_exactly(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        take_paths(island, tick);
        let (span, dt) = (island.span, tick.dt);
        let parts = |constraint: &Constraint| {
            let in_heap = tick.contacts.list[constraint.contact as usize].in_heap()
                && tick.is_heaped(constraint.pair);
            !in_heap || constraint.pair.wall().is_some()
        };
        let parting = |constraint: &Constraint, point: usize| match -constraint.gaps[point] {
            depth if depth > NEGLIGIBLE * constraint.slack && parts(constraint) => depth / dt,
            _ => constraint.closing_rate(point, span),
        };
        if island
            .constraints
            .iter()
            .any(|constraint| constraint.gap() < -NEGLIGIBLE * constraint.slack)
        {
            if aim(island, |_| true, parting) > 0.0 {
                island.solver.relax(MAX_ITERATIONS, 0.0);
            }
            note_overlaps(island, tick);
        }
        let lifted = |constraint: &Constraint, point| {
            lift(tick, constraint, span) + constraint.closing_rate(point, span)
        };
        let shortfall = aim(island, |_| true, lifted).max(self.aim_joints(island, tick));
        if shortfall == 0.0 {
            return true;
        }
        // Between paths that cannot give way, a body could be squeezed out at any speed.
        let stiff = !island.joints.is_empty()
            || island.solver.origins.iter().any(|origin| tick.movers[origin.slot].pinned);
        let before: Vec<Velocity> =
            island.solver.bodies.iter().filter(|_| stiff).map(|body| body.velocity).collect();
        let solved = island.solver.solve() != Outcome::Impossible;
        let changes = island
            .solver
            .bodies
            .iter()
            .zip(&before)
            .map(|(body, before)| body.velocity.linear.distance(before.linear));
        let most = MAX_SQUEEZE * shortfall * (1 + island.joints.len()) as f64;
        let greatest = changes.fold(0.0, f64::max);
        let squeezed = greatest > most;
        if squeezed {
            island.solver.scale(most / greatest);
        }
        if squeezed || !solved {
            island.solver.relax(PARTING_ITERATIONS, 0.0);
        }
        solved && !squeezed
    }

    /// `direct` says that the heap is quiet and thin enough to factorise.
    pub fn solve_heap(&mut self, island: &mut Island, tick: &mut Tick, direct: bool) {
        take_paths(island, tick);
        if self.parting.part(island, tick, direct) {
            note_overlaps(island, tick);
        }
        island.solver.rows.clear();
        if self.aim_joints(island, tick) > 0.0 {
            let thin = 2 * island.joints.len() <= 3 * island.starts.len();
            if !(thin && island.solver.try_directly()) {
                island.solver.relax(PARTING_ITERATIONS / 2, 0.0);
            }
        }
        hold_walls(island, tick);
        adopt(island, tick);
    }

    /// Adds the rows that bring the joints to where they should be at the end of the span: as they
    /// are now, but for a share of any error. Returns the greatest shortfall that matters.
    fn aim_joints(&mut self, island: &mut Island, tick: &Tick) -> f64 {
        let Island { solver, joints, frames, span, .. } = island;
        let paths = frames.iter().zip(&solver.bodies).filter(|_| !joints.is_empty());
        self.end_frames.clear();
        self.end_frames
            .extend(paths.map(|(frame, body)| segments::moved(frame, body.velocity, *span)));
        let (kept, first, mut greatest) =
            ((1.0 - JOINT_MENDING * *span).max(0.0), solver.rows.len(), 0.0_f64);
        for joint in joints.iter() {
            let spec = &tick.world.joints()[tick.joints.list[joint.place].index];
            let (mut offsets, mut count) = ([0.0; MOST_AXES], 0);
            spec.axes(&segments::ends(frames, joint.bodies), |axis| {
                offsets[count] = axis.offset;
                count += 1;
            });
            let (mut offsets, mut error) =
                (offsets.into_iter().zip(tick.joints.list[joint.place].forces), 0.0_f64);
            let inverse_mass: f64 = joint
                .bodies
                .iter()
                .map(|&body| solver.bodies[body as usize].inverse_mass.linear.x)
                .sum();
            spec.axes(&segments::ends(&self.end_frames, joint.bodies), |axis| {
                let (now, force) = offsets.next().unwrap_or_default();
                let rest = give(spec, &axis, force * inverse_mass);
                let (wanted, limits) = match axis.rule {
                    Rule::Fixed => (rest + kept * (now - rest), Limits::NONE),
                    Rule::Limit => (rest + kept * (now - rest).min(0.0), Limits::PUSH),
                    Rule::Motor(_) | Rule::Spring { .. } => return,
                };
                let short = if axis.rule == Rule::Fixed {
                    (wanted - axis.offset).abs()
                } else {
                    wanted - axis.offset
                };
                greatest =
                    greatest.max(if short > NEGLIGIBLE * TOUCH { short / *span } else { 0.0 });
                error = error.max(short * axis.jacobian.direction.length());
                let row = Row::new(joint.bodies, axis.jacobian, 0.0, limits);
                solver.rows.push(Row {
                    target: row.rate(&solver.bodies) + (wanted - axis.offset) / *span,
                    ..row
                });
            });
            // Turning a body mends only an error that is small beside its size.
            for body in joint.bodies.map(|body| body as usize) {
                let ratio = error / (DEEP * tick.movers[solver.origins[body].slot].radius);
                solver.bodies[body].inverse_mass.spin /= ratio.powi(2).max(1.0);
            }
        }
        let rows = if first < solver.rows.len() { &mut solver.rows[..] } else { &mut [] };
        rows.iter_mut().for_each(|row| row.weigh(&solver.bodies));
        greatest
    }
}

/// The offset that a joint is let have along an axis under a load, given as an acceleration. A chain
/// that is fixed straight between two points could otherwise bear its weight only by endless tension.
#[inline]
fn give(joint: &Joint, axis: &Axis, load: f64) -> f64 {
    let excess = load.abs() - GIVE_LOAD;
    if excess <= 0.0 || axis.jacobian.direction == DVec3::ZERO {
        return 0.0;
    }
    -(excess * GIVE).min(MAX_GIVE * joint.reach()).copysign(load)
}

/// Gives the solver each body's path in place of its velocity. Only joints may turn one.
fn take_paths(island: &mut Island, tick: &Tick) {
    let jointed = !island.joints.is_empty();
    for (body, origin) in island.solver.bodies.iter_mut().zip(&mut island.solver.origins) {
        let mover = &tick.movers[origin.slot];
        origin.start = mover.path();
        body.velocity = origin.start;
        body.inverse_mass = match mover.inverse_mass() {
            _ if mover.flight.halted || mover.pinned => InverseMass::default(),
            inverse if jointed && mover.jointed => inverse,
            inverse => InverseMass { spin: 0.0, ..inverse },
        };
    }
}

fn adopt(island: &Island, tick: &mut Tick) {
    for (body, origin) in island.solver.bodies.iter().zip(&island.solver.origins) {
        let flight = &mut tick.movers[origin.slot].flight;
        flight.drift = flight.drift + (body.velocity.bounded() - origin.start);
    }
}

/// Lets go of pinned movers whose paths run into something that cannot make way either.
fn unpin_closing(island: &Island, tick: &mut Tick) {
    for constraint in &island.constraints {
        let (a, b) = (&tick.movers[constraint.pair.a], &tick.movers[constraint.pair.b]);
        let fixed = [a, b].iter().all(|mover| mover.pinned || mover.mobility() == 0.0);
        if fixed && (a.pinned || b.pinned) {
            [constraint.pair.a, constraint.pair.b]
                .into_iter()
                .for_each(|slot| tick.movers[slot].pinned = false);
        }
    }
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
            for slot in [constraint.pair.a, constraint.pair.b] {
                let mover = &mut tick.movers[slot];
                tick.contacts.deep_bodies +=
                    usize::from(!std::mem::replace(&mut mover.suspect, true) && mover.heaped);
            }
        }
    }
}

/// Gives the solver a row for each point of the `chosen` constraints. Returns the greatest shortfall
/// that matters, or zero.
fn aim(
    island: &mut Island,
    chosen: impl Fn(&Constraint) -> bool,
    target: impl Fn(&Constraint, usize) -> f64,
) -> f64 {
    island.solver.rows.clear();
    let mut greatest = 0.0_f64;
    for constraint in island.constraints.iter().filter(|constraint| chosen(constraint)) {
        for point in 0..usize::from(constraint.points) {
            let mut row = Row::new(
                constraint.bodies,
                constraint.jacobian(point),
                target(constraint, point),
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

/// Makes no path go deeper into a wall than touching, or than it is.
fn hold_walls(island: &mut Island, tick: &Tick) {
    let span = island.span;
    island.solver.bodies.iter_mut().for_each(|body| body.inverse_mass.spin = 0.0);
    let target = |constraint: &Constraint, point| {
        lift(tick, constraint, span) + constraint.closing_rate(point, span)
    };
    if aim(island, |constraint| constraint.pair.wall().is_some(), target) > 0.0 {
        island.solver.solve();
    }
}

/// The rate that makes up for a gap that curves shut.
fn lift(tick: &Tick, constraint: &Constraint, span: f64) -> f64 {
    let pair = constraint.pair;
    let curves = |slot| {
        let mover = &tick.movers[slot];
        let turn = if mover.sphere { 0.0 } else { mover.flight.turning() * span };
        mover.flight.acceleration() != DVec3::ZERO
            || turn.abs() * mover.flight.roam(mover.radius, tick.dt) > NEGLIGIBLE * constraint.slack
    };
    let turns = |slot| !tick.movers[slot].sphere && tick.movers[slot].flight.turning() != 0.0;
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
