//! The velocities of an island: the first half of support.
//!
//! Its span is cut into substeps, and each starts from the impulses of the one before. In each, the
//! contacts that are not factorised are solved once in turn, and then all else together. One that
//! is only iterated acts as a very stiff spring, with the stiffness of far more iterations on the
//! whole span. An island with no such contacts and no joints needs only one substep.

use glam::DVec3;

use super::island::{Constraint, Island};
use crate::physics::Contact;
use crate::physics::machine::Method;
use crate::physics::solver::{
    Batches, FEW_ITERATIONS, FlatContact, Limits, Outcome, Row, Solver, SolverBody, Velocity, force,
};
use crate::physics::tolerances::{OVERLAP, STILL};

/// The fewest substeps in a tick for an island with iterated contacts. Their stiffness grows with the
/// square; with eight, a block of 20 rows does not buckle.
const ITERATED_SUBSTEPS: f64 = 8.0;

/// An island gets more as it needs them: up to so many, and so many for all its contacts together.
/// A joint counts as several.
const MOST_SUBSTEPS: usize = 64;
const SUBSTEP_WORK: usize = 60_000;

#[derive(Default)]
pub struct Substeps {
    count: usize,
    /// The length of each.
    step: f64,
    /// Whether no body is rising or falling.
    level: bool,
    pub batches: Batches,
    /// The constraints that are in the batches, and the others, which have rows.
    flat: Vec<u32>,
    others: Vec<u32>,
    /// By body: its velocity before the present substep, and its mean velocity over the span.
    before: Vec<Velocity>,
    pub paths: Vec<Velocity>,
    /// By row of a contact or of the ground: the sum of its impulses.
    totals: Vec<f64>,
}

impl Substeps {
    /// Leaves the solver's bodies with their velocities at the end of the span, and each row of a
    /// contact with its whole impulse. `contacts` give the forces to start from, and keep the last.
    pub fn solve(&mut self, island: &mut Island, contacts: &mut [Contact], dt: f64) -> Outcome {
        island.set_free();
        island.solver.origins.iter_mut().for_each(|origin| origin.load = 0.0);
        self.count = count_for(island, dt);
        self.step = island.span / self.count as f64;
        self.set_off(island);
        self.add_contacts(island, contacts);
        let method = island.machine.method;
        if method == Method::Iterated {
            island.machine.pack(&mut self.batches, &island.solver, [self.step, island.span, dt]);
        }
        if !self.batches.is_empty() {
            self.batches.start(&mut island.solver.bodies);
        }
        island.add_ground_rows(self.step);
        self.totals.clear();
        self.totals.resize(island.solver.rows.len(), 0.0);
        let mut outcome = Outcome::Approximate;
        if self.level && island.solver.rows.is_empty() && method != Method::Direct {
            self.batches.run_alone(self.count, &mut island.solver.bodies, &mut self.before);
            std::mem::swap(&mut self.paths, &mut self.before);
        } else if self.count == 1 && method == Method::Held {
            outcome = self.solve_at_once(island);
        } else {
            self.run(island);
        }
        if method == Method::Iterated {
            let Island { machine, solver, span, .. } = island;
            machine.unpack(&mut self.batches, solver, &self.paths, [self.step, *span]);
        }
        island.solver.count_batch_visits(self.count * self.flat.len());
        self.keep_forces(island, contacts);
        if !self.batches.is_empty() && method != Method::Direct {
            keep_momentum(&mut island.solver);
        }
        if island.iterates && island.machine.is_empty() {
            self.damp(&mut island.solver, island.belted);
        }
        outcome
    }

    /// Gives each body one substep's share of its acceleration; and in a pile, of its kicks.
    fn set_off(&mut self, island: &mut Island) {
        self.before.clear();
        let share = (self.count as f64).recip();
        for (body, start) in island.solver.bodies.iter_mut().zip(&island.starts) {
            let kick = if island.piled { start.kick } else { DVec3::ZERO };
            let before = Velocity { linear: start.velocity.linear - kick, ..start.velocity };
            if self.count > 1 {
                body.velocity = before + (body.velocity - before) * share;
            }
            self.before.push(before);
        }
    }

    fn add_contacts(&mut self, island: &mut Island, contacts: &[Contact]) {
        self.flat.clear();
        self.others.clear();
        let rises = |island: &Island, body: u32| {
            island.solver.origins[body as usize].start.linear.z != 0.0
                || island.starts[body as usize].velocity.linear.z != 0.0
        };
        self.level = island.iterates && !(0..island.starts.len() as u32).any(|b| rises(island, b));
        for index in 0..island.constraints.len() {
            let constraint @ &Constraint { normal, bodies: [a, b], .. } =
                &island.constraints[index];
            let level = || self.level || !(rises(island, a) || rises(island, b));
            if !island.is_factorised(constraint, contacts) && normal.z == 0.0 && level() {
                self.flat.push(index as u32);
            } else {
                self.others.push(index as u32);
                island.add_contact_rows(contacts, index, self.step);
            }
        }
        if island.warm {
            self.others
                .iter()
                .for_each(|&index| island.warm_start(contacts, index as usize, self.step));
        }
        self.batches.clear();
        if self.flat.is_empty() {
            self.level &= island.machine.method == Method::Iterated;
            return;
        }
        let flat = self.flat.iter().map(|&index| &island.constraints[index as usize]);
        let pairs = flat.clone().map(|constraint| (constraint.bodies, constraint.points));
        self.batches.colour(pairs, &island.solver.bodies);
        let flat = flat.map(
            #[inline(always)]
            |constraint| flat_contact(constraint, contacts, self.step),
        );
        self.batches.fill(flat, &island.solver.bodies);
    }

    /// A lone substep has no later one to refine it, so it is solved to convergence. A pile need
    /// not be, since its bodies may overlap a little.
    fn solve_at_once(&mut self, island: &mut Island) -> Outcome {
        island.machine.add_rigid_rows(&mut island.solver);
        let solver = &mut island.solver;
        let outcome = if island.piled {
            solver.prepare();
            (0..2).for_each(|_| solver.improve());
            Outcome::Approximate
        } else {
            solver.solve()
        };
        if outcome != Outcome::Solved {
            solver.relax(FEW_ITERATIONS, 0.0);
            let scale = solver.lossless_scale();
            if scale < 1.0 - STILL {
                solver.scale(scale);
            }
        }
        island.machine.note_borne(solver);
        self.totals.clear();
        self.totals.extend(solver.rows.iter().map(|row| row.impulse));
        self.paths.clear();
        self.paths.extend(solver.bodies.iter().map(|body| body.velocity));
        outcome
    }

    fn run(&mut self, island: &mut Island) {
        let Island { solver, machine, constraints, span, .. } = island;
        let direct = machine.method == Method::Direct;
        self.paths.clear();
        self.paths.resize(self.before.len(), Velocity::ZERO);
        let share = (self.count as f64).recip();
        if direct {
            machine.start(solver, &self.before, self.step);
        }
        solver.prepare();
        for left in (0..self.count).rev() {
            self.batches.iterate(&mut solver.bodies);
            match direct {
                true => machine.solve_substep(solver, &self.before),
                false => solver.improve(),
            }
            for (total, row) in self.totals.iter_mut().zip(&solver.rows) {
                *total += row.impulse;
            }
            for &index in &self.others {
                // What a point has not used of its room, it has for the next substep.
                for row in &mut solver.rows[constraints[index as usize].normal_rows()] {
                    row.target = row.shortfall(&solver.bodies).min(0.0);
                }
            }
            let more = f64::from(left > 0);
            let all = solver.bodies.iter_mut().zip(&mut self.before).zip(&mut self.paths);
            for ((body, before), path) in all {
                let (start, end) = (*before, body.velocity);
                *path = *path + if direct { (start + end) * 0.5 } else { end } * share;
                // The same forces and the same impulses make the same change in the next substep.
                (*before, body.velocity) = (end, end + (end - start) * more);
            }
            if direct && left > 0 {
                machine.aim(solver, &self.before);
            }
        }
        if direct {
            machine.finish(solver, *span);
        }
    }

    /// Keeps the last substep's forces, and notes the load on each body.
    fn keep_forces(&self, island: &mut Island, contacts: &mut [Contact]) {
        for &index in self.others.iter().filter(|_| island.warm) {
            let constraint = &island.constraints[index as usize];
            contacts[constraint.contact as usize].forces = island.forces(constraint, self.step);
        }
        let (per_second, origins) = (self.step.recip(), &mut island.solver.origins);
        for (nth, &index) in self.flat.iter().enumerate() {
            let constraint = &island.constraints[index as usize];
            let ([first, second, friction], total) = self.batches.contact_impulses(nth);
            contacts[constraint.contact as usize].forces = [
                force(first, per_second),
                force(second, per_second),
                force(friction, per_second),
                0.0,
            ];
            constraint.bodies.iter().for_each(|&body| origins[body as usize].load += total);
        }
        for (row, &total) in island.solver.rows.iter_mut().zip(&self.totals) {
            row.impulse = total;
        }
        island.solver.add_up_loads();
    }

    /// If the impulses leave the bodies parting along them, scales them until they do not. So
    /// iterated contacts cannot ring, and add no energy.
    fn damp(&self, solver: &mut Solver, belted: bool) {
        let still =
            |body: &SolverBody| body.inverse_mass.is_movable() || body.velocity == Velocity::ZERO;
        let work = if !belted && solver.bodies.iter().all(still) {
            // With nothing driving the impulses, the bodies give the sum exactly.
            let changes = solver.bodies.iter().zip(&solver.origins);
            changes
                .map(|(body, origin)| {
                    body.inverse_mass.momentum_dot(body.velocity - origin.start, body.velocity)
                })
                .sum()
        } else {
            let rate = |row: &Row| match row.limits {
                Limits::PUSH => row.rate(&solver.bodies),
                _ => row.rate(&solver.bodies) - row.target,
            };
            solver.rows.iter().map(|row| row.impulse * rate(row)).sum::<f64>() + self.batches.work()
        };
        if work > 0.0 {
            let scale = (1.0 - work / solver.twice_change_energy()).max(0.0);
            for (body, origin) in solver.bodies.iter_mut().zip(&solver.origins) {
                body.velocity = origin.start + (body.velocity - origin.start) * scale;
            }
        }
    }
}

/// Takes out what single precision has added to the momentum of a pile that nothing holds.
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

/// The number of substeps: enough for the joints, and for the last loads not to press any iterated
/// contact in far.
fn count_for(island: &Island, dt: f64) -> usize {
    let (machine, span) = (&island.machine, island.span);
    let (joint_work, for_joints) = match machine.method {
        Method::Held => (0, 1.0),
        Method::Direct => (20, span * machine.pace(&island.solver, span)),
        Method::Iterated => (6, machine.least_substeps() * (span / dt)),
    };
    let work = island.constraints.len() + joint_work * machine.members.len();
    let most = (SUBSTEP_WORK / work.max(1)).clamp(ITERATED_SUBSTEPS as usize, MOST_SUBSTEPS);
    let mut count = for_joints.ceil();
    if island.iterates && !machine.tangled {
        let greatest = island.iterated_squash;
        count = count
            .max(span * (greatest * island.slenderness / (5.0 * OVERLAP)).sqrt())
            .max(ITERATED_SUBSTEPS);
    }
    let least =
        if machine.method == Method::Iterated { for_joints.ceil().max(1.0) as usize } else { 1 };
    (count as usize).min(most).max(least)
}

#[inline(always)]
fn flat_contact(constraint: &Constraint, contacts: &[Contact], step: f64) -> FlatContact {
    let contact = &contacts[constraint.contact as usize];
    let (normal, two_points) = (constraint.normal.truncate(), constraint.points == 2);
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
        room: [0, 1].map(|point| constraint.room(point, true) * step.recip()),
        friction: contact.friction,
        belt_speed: constraint.belt_speed,
        impulses: [first * step, second * step, friction * step],
        two_points,
    }
}
