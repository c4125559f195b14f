//! The velocities of a heap.
//!
//! A heap that is long and thin, such as a column, is solved directly if a few steps will do it. Any
//! other is taken through the tick in substeps, with one Gauss-Seidel iteration in each, started from
//! the impulses of the one before. That makes each contact a very stiff spring, with the stiffness of
//! far more iterations on the whole tick. So that the springs cannot ring, the impulses are then
//! scaled down if they are pushing the heap apart, and so support adds no energy.

use glam::DVec3;

use super::island::{Constraint, Island, force};
use super::joint_rows::stepping_row;
use super::{exact, segments};
use crate::physics::Frame;
use crate::physics::solver::{Batches, FlatContact, Limits, Outcome, Row, Solver, Velocity};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{
    CONTACT_TICKS, DEEP, HEAP_OVERLAP, HEAP_SQUASH, HEAP_TICKS, MAX_SUBSTEPS, SUBSTEP_WORK,
    SUBSTEPS, THIN_HEAP_STEPS,
};

#[derive(Default)]
pub struct Heap {
    batches: Batches,
    substeps: usize,
    /// The constraints that are in the batches, and the others, which have rows.
    flat: Vec<u32>,
    others: Vec<u32>,
    /// By body: its velocity before the present substep, and the sum of those after each.
    before: Vec<Velocity>,
    travel: Vec<Velocity>,
    /// Each body's frame as the substeps go, if there are joints.
    frames: Vec<Frame>,
    /// By row: the sum of its impulses.
    totals: Vec<f64>,
}

impl Heap {
    pub fn solve(&mut self, island: &mut Island, tick: &mut Tick) {
        release_crushed(island, tick);
        let thin = 2 * (island.constraints.len() + island.joints.len()) <= 3 * island.starts.len();
        if !(thin && island.joints.is_empty() && self.solve_directly(island, tick)) {
            self.substeps = substeps_for(island, tick);
            self.set_up(island, tick);
            self.run_substeps(island, tick, thin);
            self.keep_forces(island, tick);
            self.damp(island);
            keep_momentum(island);
        }
        self.adopt(island, tick);
        renew_contacts(island, tick);
    }

    fn solve_directly(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        exact::set_up(island, tick, &[]);
        if island.solver.solve_directly(THIN_HEAP_STEPS) != Outcome::Solved {
            return false;
        }
        for constraint in &island.constraints {
            tick.contacts.list[constraint.contact as usize].forces =
                island.forces(constraint, island.span);
        }
        island.solver.add_up_loads();
        for (body, origin) in island.solver.bodies.iter_mut().zip(&island.solver.origins) {
            body.velocity = body.result(origin.load);
        }
        self.travel.clear();
        self.travel.extend(island.solver.bodies.iter().map(|body| body.velocity));
        self.substeps = 1;
        true
    }

    /// Leaves the bodies as they would be after one substep under the last forces.
    fn set_up(&mut self, island: &mut Island, tick: &Tick) {
        let (step, share) = (island.span / self.substeps as f64, (self.substeps as f64).recip());
        island.set_free();
        self.before.clear();
        self.before.extend(island.starts.iter().map(|start| Velocity {
            linear: start.velocity.linear - start.kick,
            ..start.velocity
        }));
        for ((body, origin), &before) in
            island.solver.bodies.iter_mut().zip(&island.solver.origins).zip(&self.before)
        {
            body.velocity = before + (origin.start - before) * share;
        }
        self.travel.clear();
        self.travel.resize(self.before.len(), Velocity::ZERO);
        self.frames.clone_from(&island.frames);

        self.flat.clear();
        self.others.clear();
        for index in 0..island.constraints.len() {
            let constraint = &island.constraints[index];
            let rises = |side: usize| {
                island.solver.origins[constraint.bodies[side] as usize].start.linear.z != 0.0
            };
            if constraint.normal.z == 0.0 && !rises(0) && !rises(1) {
                self.flat.push(index as u32);
            } else {
                self.others.push(index as u32);
                island.add_contact_rows(tick, index);
                island.warm_start(tick, index, step);
            }
        }
        let Island { solver, joints, frames, .. } = island;
        for joint in joints.iter_mut() {
            let (spec, first) =
                (&tick.world.joints()[tick.joints.list[joint.place].index], solver.rows.len());
            spec.axes(&segments::ends(frames, joint.bodies), |axis| {
                solver.add_row(stepping_row(joint.bodies, &axis, step))
            });
            joint.rows = first..solver.rows.len();
        }
        segments::warm_start(island, tick, step);
        island.add_ground_rows(tick, step);
        self.totals.clear();
        self.totals.resize(island.solver.rows.len(), 0.0);

        let flat = self.flat.iter().map(|&index| &island.constraints[index as usize]);
        let outline = flat.clone().map(|constraint| (constraint.bodies, constraint.points == 2));
        self.batches.pack(
            outline,
            flat.map(|constraint| flat_contact(constraint, tick, step)),
            &mut island.solver.bodies,
        );
    }

    fn run_substeps(&mut self, island: &mut Island, tick: &Tick, thin: bool) {
        let step = island.span / self.substeps as f64;
        for substep in 0..self.substeps {
            if substep > 0 {
                // The same gravity and the same impulses make the same change again.
                for (body, before) in island.solver.bodies.iter_mut().zip(&mut self.before) {
                    let now = body.velocity;
                    body.velocity = now + (now - std::mem::replace(before, now));
                }
                self.turn_joints(island, tick, step);
            }
            if thin && !island.joints.is_empty() {
                island.solver.solve_directly(THIN_HEAP_STEPS);
            }
            let Solver { rows, bodies, .. } = &mut island.solver;
            for (index, total) in self.totals.iter_mut().enumerate() {
                let range = rows[index].limits.range(rows);
                rows[index].relax(range, bodies);
                *total += rows[index].impulse;
            }
            self.batches.iterate(bodies);
            for (travel, body) in self.travel.iter_mut().zip(&island.solver.bodies) {
                *travel = *travel + body.velocity;
            }
        }
    }

    /// Moves the frames on by the last substep, and points each joint's impulses the new way.
    fn turn_joints(&mut self, island: &mut Island, tick: &Tick, step: f64) {
        for (frame, velocity) in self.frames.iter_mut().zip(&self.before) {
            frame.origin += velocity.linear.truncate() * step;
            if velocity.spin != 0.0 {
                *frame = Frame::new(frame.origin, frame.angle + velocity.spin * step);
            }
        }
        let solver = &mut island.solver;
        for joint in &island.joints {
            let spec = &tick.world.joints()[tick.joints.list[joint.place].index];
            let mut rows = solver.rows[joint.rows.clone()].iter_mut();
            spec.axes(&segments::ends(&self.frames, joint.bodies), |axis| {
                let Some(row) = rows.next() else { return };
                let turned =
                    Row { impulse: row.impulse, ..stepping_row(joint.bodies, &axis, step) };
                turned.jacobian.minus(row.jacobian).apply(
                    row.impulse,
                    row.bodies,
                    &mut solver.bodies,
                );
                *row = turned;
                row.weigh(&solver.bodies);
            });
        }
    }

    /// Keeps the last substep's forces, and notes which bodies bore any.
    fn keep_forces(&self, island: &mut Island, tick: &mut Tick) {
        let step = island.span / self.substeps as f64;
        let per_second = step.recip();
        for (nth, &index) in self.flat.iter().enumerate() {
            let constraint = &island.constraints[index as usize];
            let ([first, second, friction], total) = self.batches.impulses(nth);
            tick.contacts.list[constraint.contact as usize].forces = [
                force(first, per_second),
                force(second, per_second),
                force(friction, per_second),
                0.0,
            ];
            constraint
                .bodies
                .iter()
                .for_each(|&body| island.solver.origins[body as usize].load += total);
        }
        for constraint in self.others.iter().map(|&index| &island.constraints[index as usize]) {
            tick.contacts.list[constraint.contact as usize].forces =
                island.forces(constraint, step);
        }
        segments::keep_forces(island, tick, step);
        // From here on each row holds its impulse over the whole span.
        island
            .solver
            .rows
            .iter_mut()
            .zip(&self.totals)
            .for_each(|(row, &total)| row.impulse = total);
        island.solver.add_up_loads();
        segments::note_borne(island, tick);
    }

    /// If the impulses leave the bodies parting along them, scales them until they do not.
    fn damp(&self, island: &mut Island) {
        let solver = &mut island.solver;
        let rate = |row: &Row| match row.limits {
            Limits::PUSH => row.rate(&solver.bodies),
            // What a motor or a spring is meant to do is no ringing.
            _ => row.rate(&solver.bodies) - row.target,
        };
        let rigid = solver.rows.iter().filter(|row| row.softness == 0.0);
        let rows: f64 = rigid.map(|row| row.impulse * rate(row)).sum();
        let work = rows + self.batches.work();
        if work > 0.0 {
            let scale = (1.0 - work / solver.twice_change_energy()).max(0.0);
            for (body, origin) in solver.bodies.iter_mut().zip(&solver.origins) {
                body.velocity = origin.start + (body.velocity - origin.start) * scale;
            }
        }
    }

    fn adopt(&self, island: &Island, tick: &mut Tick) {
        let (solver, share) = (&island.solver, (self.substeps as f64).recip());
        for (index, origin) in solver.origins.iter().enumerate() {
            let mover = &mut tick.movers[origin.slot];
            if mover.immovable() {
                continue;
            }
            let (start, velocity) =
                (&island.starts[index], solver.bodies[index].velocity.bounded());
            (mover.pinned, mover.heaped, mover.supported, mover.loaded) =
                (false, true, true, origin.load > 0.0);
            mover.flight.pull -= start.acceleration;
            if tick.now == 0.0 {
                mover.push = mover.push + (velocity - start.velocity);
            }
            mover.set_velocity(velocity);
            mover.flight.drift = (self.travel[index] * share).bounded() - velocity;
        }
    }
}

/// Takes out what single precision has added to the momentum of a heap that nothing holds.
fn keep_momentum(island: &mut Island) {
    let bodies = island.solver.bodies.iter_mut().zip(&island.solver.origins);
    let (mut gained, mut mass) = (DVec3::ZERO, 0.0);
    for (body, origin) in bodies.filter(|(_, origin)| origin.load > 0.0) {
        if !body.inverse_mass.is_movable() {
            return;
        }
        gained += (body.velocity.linear - origin.start.linear) / body.inverse_mass.linear.x;
        mass += body.inverse_mass.linear.x.recip();
    }
    for (body, _) in island
        .solver
        .bodies
        .iter_mut()
        .zip(&island.solver.origins)
        .filter(|(_, origin)| origin.load > 0.0)
    {
        body.velocity.linear -= (gained / mass).with_z(0.0);
    }
}

/// Enough that the last tick's loads press no contact in far, if the tick can afford so many.
fn substeps_for(island: &Island, tick: &Tick) -> usize {
    let most = (SUBSTEP_WORK / (tick.contacts.list.len() + tick.joints.list.len()).max(1))
        .min(MAX_SUBSTEPS);
    let squash = |constraint: &Constraint| {
        let [first, second, ..] = tick.contacts.list[constraint.contact as usize].forces;
        let inverse_mass = |side: usize| {
            island.solver.bodies[constraint.bodies[side] as usize].inverse_mass.linear.x
        };
        (first + second) * (inverse_mass(0) + inverse_mass(1)) / constraint.size
    };
    let greatest = island
        .constraints
        .iter()
        .map(squash)
        .fold(0.0, |most, next| if next > most { next } else { most });
    ((island.span * (greatest / HEAP_SQUASH).sqrt()) as usize).min(most).max(SUBSTEPS)
}

#[inline(always)]
fn flat_contact(constraint: &Constraint, tick: &Tick, step: f64) -> FlatContact {
    let contact = &tick.contacts.list[constraint.contact as usize];
    let (normal, two_points) = (constraint.normal.truncate(), constraint.points == 2);
    // A heap that closed every gap which parting opens would never be still.
    let play = if constraint.pair.wall().is_some() {
        constraint.slack
    } else {
        HEAP_OVERLAP * constraint.size
    };
    let room = |point: usize| {
        let gap = constraint.gaps[point] - play;
        if gap > 0.0 { gap / step } else { 0.0 }
    };
    let [first, second, friction, _] = contact.forces;
    let first = if two_points { first } else { first + second };
    FlatContact {
        bodies: constraint.bodies,
        normal,
        arms: [
            constraint.arms[0],
            constraint.arms[1],
            [constraint.levers[0].dot(normal), constraint.levers[1].dot(normal)],
        ],
        room: [room(0), room(1)],
        friction: contact.friction,
        impulses: [first * step, second * step, friction * step],
        two_points,
    }
}

/// An immovable body passes through those that it has pressed far into, which have no room.
fn release_crushed(island: &mut Island, tick: &mut Tick) {
    let advances =
        |slot| tick.movers[slot].immovable() && tick.movers[slot].velocity() != Velocity::ZERO;
    let crushes = |constraint: &Constraint| {
        constraint.gap() < -DEEP * constraint.size
            && (advances(constraint.pair.a) || advances(constraint.pair.b))
    };
    for constraint in island.constraints.extract_if(.., |constraint| crushes(constraint)) {
        tick.contacts.list[constraint.contact as usize].passing = true;
    }
}

/// Loads come and go in a heap, so a contact is kept while both its bodies bear any.
fn renew_contacts(island: &Island, tick: &mut Tick) {
    let loaded = |slot| tick.movers[slot].loaded || tick.movers[slot].immovable();
    let corners = island.corner_contacts.iter().map(|&place| (place, false));
    let overlaps = |constraint: &Constraint| {
        (constraint.contact as usize, constraint.gap() < -constraint.slack)
    };
    for (place, overlaps) in island.constraints.iter().map(overlaps).chain(corners) {
        let (pair, contact) = (tick.contacts.pairs[place], &mut tick.contacts.list[place]);
        contact.hit_speed = f64::INFINITY;
        if loaded(pair.a) && loaded(pair.b) {
            contact.ticks_left = HEAP_TICKS;
        } else if overlaps {
            contact.ticks_left = contact.ticks_left.max(CONTACT_TICKS);
        }
    }
}
