//! Taking a heap through the tick in substeps.
//!
//! Each has one Gauss-Seidel iteration, started from the impulses of the one before. That makes each
//! contact a very stiff spring, with the stiffness of far more iterations on the whole tick. So that
//! the springs cannot ring, the impulses are then scaled down if they are pushing the heap apart, and
//! so support adds no energy.

use glam::{DVec2, DVec3};

use super::island::{Constraint, Island, force};
use super::joint_rows::stepping_row;
use super::segments;
use crate::physics::slot::Slot;
use crate::physics::solver::{
    Batches, FlatContact, Limits, Rod, Row, Solver, SolverBody, Velocity,
};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{HEAP_OVERLAP, HEAP_SQUASH, MAX_SUBSTEPS, SUBSTEP_WORK, SUBSTEPS};
use crate::physics::{Frame, JointKind};

#[derive(Default)]
pub struct Substeps {
    count: usize,
    /// The length of each.
    step: f64,
    /// Whether no body is rising or falling.
    level: bool,
    batches: Batches,
    /// The constraints that are in the batches, and the others, which have rows.
    flat: Vec<u32>,
    others: Vec<u32>,
    /// The same for the joints.
    rods: Vec<u32>,
    other_joints: Vec<u32>,
    packed_rods: Vec<Rod>,
    /// By body: its velocity before the present substep, and its frame if any joint has rows.
    before: Vec<Velocity>,
    frames: Vec<Frame>,
    /// By row: the sum of its impulses.
    totals: Vec<f64>,
}

impl Substeps {
    /// Leaves the solver's bodies with their velocities at the end of the span, and `paths` with their
    /// means over it. The joints of a `thin` heap are solved directly in each substep.
    pub fn solve(
        &mut self,
        island: &mut Island,
        tick: &mut Tick,
        thin: bool,
        paths: &mut Vec<Velocity>,
    ) {
        self.count = count_for(island, tick);
        self.step = island.span / self.count as f64;
        self.set_off(island);
        self.add_contacts(island, tick);
        self.add_joints(island, tick, thin);
        island.add_ground_rows(tick, self.step);
        self.batches.start(&mut island.solver.bodies);
        self.totals.clear();
        self.totals.resize(island.solver.rows.len(), 0.0);
        if self.level && island.solver.rows.is_empty() {
            self.batches.run_alone(self.count, &mut island.solver.bodies, &mut self.before);
            std::mem::swap(paths, &mut self.before);
        } else {
            self.run(island, tick, thin, paths);
        }
        self.keep_forces(island, tick);
        keep_momentum(&mut island.solver);
        self.damp(&mut island.solver, island.joints.is_empty());
    }

    /// Gives each body one substep's share of its kicks and its acceleration.
    fn set_off(&mut self, island: &mut Island) {
        island.set_free();
        self.before.clear();
        let share = (self.count as f64).recip();
        for (body, start) in island.solver.bodies.iter_mut().zip(&island.starts) {
            let before = Velocity { linear: start.velocity.linear - start.kick, ..start.velocity };
            body.velocity = before + (body.velocity - before) * share;
            self.before.push(before);
        }
    }

    fn add_contacts(&mut self, island: &mut Island, tick: &Tick) {
        self.flat.clear();
        self.others.clear();
        let rises = |island: &Island, body: u32| {
            island.solver.origins[body as usize].start.linear.z != 0.0
                || island.starts[body as usize].velocity.linear.z != 0.0
        };
        self.level = !(0..island.starts.len() as u32).any(|body| rises(island, body));
        for index in 0..island.constraints.len() {
            let Constraint { normal, bodies: [a, b], .. } = island.constraints[index];
            if normal.z == 0.0 && (self.level || !(rises(island, a) || rises(island, b))) {
                self.flat.push(index as u32);
            } else {
                self.others.push(index as u32);
                island.add_contact_rows(tick, index);
                island.warm_start(tick, index, self.step);
            }
        }
        let flat = self.flat.iter().map(|&index| &island.constraints[index as usize]);
        let outlines = flat.clone().map(|constraint| (constraint.bodies, constraint.points == 2));
        let contacts = flat.map(
            #[inline(always)]
            |constraint| flat_contact(constraint, tick, self.step),
        );
        self.batches.pack_contacts(outlines, contacts, &island.solver.bodies);
    }

    fn add_joints(&mut self, island: &mut Island, tick: &Tick, thin: bool) {
        self.rods.clear();
        self.other_joints.clear();
        self.packed_rods.clear();
        let (Island { solver, joints, frames, .. }, step) = (&mut *island, self.step);
        for (index, joint) in (0..).zip(joints) {
            let live = &tick.joints.list[joint.place];
            let (spec, ends) =
                (&tick.world.joints()[live.index], segments::ends(frames, joint.bodies));
            let first = solver.rows.len();
            let central = spec.anchors == [DVec2::ZERO; 2] && live.slots[1] != Slot::FIXED;
            if central && !thin && matches!(spec.kind, JointKind::Rod { .. }) {
                let apart = (ends[0].origin - ends[1].origin) * step.recip();
                self.packed_rods.push(Rod {
                    bodies: joint.bodies,
                    apart,
                    impulse: live.forces[0] * step,
                });
                self.rods.push(index);
            } else {
                spec.axes(&ends, |axis| solver.add_row(stepping_row(joint.bodies, &axis, step)));
                self.other_joints.push(index);
            }
            joint.rows = first..solver.rows.len();
        }
        self.batches.pack_rods(&self.packed_rods, &solver.bodies);
        self.frames.clone_from(frames);
        segments::warm_start(island, tick, step);
    }

    fn run(&mut self, island: &mut Island, tick: &Tick, thin: bool, paths: &mut Vec<Velocity>) {
        paths.clear();
        paths.resize(self.before.len(), Velocity::ZERO);
        let share = (self.count as f64).recip();
        for substep in 1..=self.count {
            if thin && !island.joints.is_empty() {
                island.solver.try_directly();
            }
            let Solver { rows, bodies, .. } = &mut island.solver;
            for (index, total) in self.totals.iter_mut().enumerate() {
                let range = rows[index].limits.range(rows);
                rows[index].relax(range, bodies);
                *total += rows[index].impulse;
            }
            self.batches.iterate(bodies);

            let more = f64::from(substep < self.count);
            for ((body, before), path) in bodies.iter_mut().zip(&mut self.before).zip(&mut *paths) {
                // The same forces and the same impulses make the same change in the next substep.
                let now = body.velocity;
                body.velocity = now + (now - std::mem::replace(before, now)) * more;
                *path = *path + now * share;
            }
            if substep < self.count {
                self.turn_joints(island, tick);
            }
        }
    }

    /// Moves the frames on by the last substep, and points each joint's impulses the new way.
    fn turn_joints(&mut self, island: &mut Island, tick: &Tick) {
        let (Solver { rows, bodies, .. }, step) = (&mut island.solver, self.step);
        for (frame, &velocity) in self.frames.iter_mut().zip(&self.before) {
            *frame = segments::moved(frame, velocity, step);
        }
        for joint in self.other_joints.iter().map(|&index| &island.joints[index as usize]) {
            let spec = &tick.world.joints()[tick.joints.list[joint.place].index];
            let mut rows = rows[joint.rows.clone()].iter_mut();
            spec.axes(&segments::ends(&self.frames, joint.bodies), |axis| {
                let Some(row) = rows.next() else { return };
                axis.jacobian.minus(row.jacobian).apply(row.impulse, row.bodies, bodies);
                *row = Row { impulse: row.impulse, ..stepping_row(joint.bodies, &axis, step) };
                row.weigh(bodies);
            });
        }
    }

    /// Keeps the last substep's forces, and notes the load on each body and joint.
    fn keep_forces(&self, island: &mut Island, tick: &mut Tick) {
        for constraint in self.others.iter().map(|&index| &island.constraints[index as usize]) {
            tick.contacts.list[constraint.contact as usize].forces =
                island.forces(constraint, self.step);
        }
        segments::keep_forces(island, tick, self.step);
        let (per_second, origins) = (self.step.recip(), &mut island.solver.origins);
        for (nth, &index) in self.flat.iter().enumerate() {
            let constraint = &island.constraints[index as usize];
            let ([first, second, friction], total) = self.batches.contact_impulses(nth);
            tick.contacts.list[constraint.contact as usize].forces = [
                force(first, per_second),
                force(second, per_second),
                force(friction, per_second),
                0.0,
            ];
            constraint.bodies.iter().for_each(|&body| origins[body as usize].load += total);
        }
        for (nth, &index) in self.rods.iter().enumerate() {
            let (joint, (last, total)) =
                (&island.joints[index as usize], self.batches.rod_impulses(nth));
            let live = &mut tick.joints.list[joint.place];
            (live.forces[0], live.borne) = (force(last, per_second), live.borne + total.abs());
            joint.bodies.iter().for_each(|&body| origins[body as usize].load += total.abs());
        }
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
    fn damp(&self, solver: &mut Solver, unjointed: bool) {
        let still =
            |body: &SolverBody| body.inverse_mass.is_movable() || body.velocity == Velocity::ZERO;
        let work = if unjointed && solver.bodies.iter().all(still) {
            // With nothing turning the impulses or driving them, the bodies give the sum exactly.
            let changes = solver.bodies.iter().zip(&solver.origins);
            changes
                .map(|(body, origin)| {
                    body.inverse_mass.momentum_dot(body.velocity - origin.start, body.velocity)
                })
                .sum()
        } else {
            let rate = |row: &Row| match row.limits {
                Limits::PUSH => row.rate(&solver.bodies),
                // What a motor is meant to do is no ringing; nor is what a spring does.
                _ => row.rate(&solver.bodies) - row.target,
            };
            let rigid = solver.rows.iter().filter(|row| row.softness == 0.0);
            rigid.map(|row| row.impulse * rate(row)).sum::<f64>() + self.batches.work()
        };
        if work > 0.0 {
            let scale = (1.0 - work / solver.twice_change_energy()).max(0.0);
            for (body, origin) in solver.bodies.iter_mut().zip(&solver.origins) {
                body.velocity = origin.start + (body.velocity - origin.start) * scale;
            }
        }
    }
}

/// Takes out what single precision has added to the momentum of a heap that nothing holds.
fn keep_momentum(solver: &mut Solver) {
    let (mut gained, mut mass, mut held) = (DVec3::ZERO, 0.0, false);
    for (body, origin) in solver.bodies.iter_mut().zip(&solver.origins) {
        if origin.load == 0.0 {
            body.velocity = origin.start;
        } else if !body.inverse_mass.is_movable() {
            held = true;
        } else if !held {
            gained += (body.velocity.linear - origin.start.linear) / body.inverse_mass.linear.x;
            mass += body.inverse_mass.linear.x.recip();
        }
    }
    if held {
        return;
    }
    for (body, _) in
        solver.bodies.iter_mut().zip(&solver.origins).filter(|(_, origin)| origin.load > 0.0)
    {
        body.velocity.linear -= (gained / mass).with_z(0.0);
    }
}

/// Enough that the last tick's loads press no contact in far, if the tick can afford so many.
fn count_for(island: &Island, tick: &Tick) -> usize {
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
        if gap > 0.0 { gap * step.recip() } else { 0.0 }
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
