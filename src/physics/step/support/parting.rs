//! Parting some of the overlap that is more than a pile is allowed.

use glam::DVec3;

use super::island::{Constraint, Island};
use crate::physics::machine::Method;
use crate::physics::mover::Mover;
use crate::physics::solver::{FEW_ITERATIONS, Jacobian, Limits, Row, Solver, SolverBody};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{CONTACT_REACH, MAX_SQUEEZE, OVERLAP, PARTING};

/// Limbs that have been driven through each other cannot be parted, and trying would stir their pile
/// for ever. So a jointed pair that has lain still in an overlap for so many ticks may keep it.
const PATIENCE: u8 = 60;

/// A contact of a pile, as it is parted.
struct Overlap {
    bodies: [u32; 2],
    normal: DVec3,
    /// The drift of each body for each unit that the contact gives, and the units for each m/s.
    ways: [DVec3; 2],
    mass: f64,
    /// The rate that the drifts must add, and what they have added so far on its account.
    needed: f64,
    given: f64,
}

#[derive(Default)]
pub struct Parting {
    overlaps: Vec<Overlap>,
    /// By body.
    drifts: Vec<DVec3>,
}

impl Parting {
    /// Changes the paths that the solver's bodies hold, if any overlap is too deep, and says whether it
    /// did. The contacts of bodies whose joints are iterated are only given rows, to be solved with
    /// those joints.
    pub fn part(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        island.solver.rows.clear();
        let jointed = !island.machine.is_empty();
        if jointed && tick.now == 0.0 {
            count_stuck_ticks(island, tick);
        }
        let all_loaded = island.is_all_loaded();
        let too_deep = |constraint: &Constraint| {
            constraint.gap() < -constraint.slack
                && constraint.gap() < -2.0 * allowance(island, tick, constraint, all_loaded)
        };
        if !island.constraints.iter().any(too_deep) {
            return false;
        }
        let (per_span, per_tick) = (island.span.recip(), tick.dt.recip());
        let iterates_joints = island.machine.method == Method::Iterated;
        self.overlaps.clear();
        for constraint in &island.constraints {
            let allowed = allowance(island, tick, constraint, all_loaded);
            let wanted = |point: usize| {
                let excess = -constraint.gaps[point] - allowed;
                match excess > constraint.slack {
                    true if allowed > 0.0 => PARTING * excess * per_tick,
                    // Iterations only approach their answer, so aim past it.
                    true if !constraint.firm => (excess + OVERLAP * constraint.size) * per_tick,
                    _ => excess * per_span,
                }
            };
            let movers = [constraint.pair.a, constraint.pair.b];
            if iterates_joints && movers.iter().any(|&id| tick.movers[id].jointed) {
                for point in 0..usize::from(constraint.points) {
                    let (jacobian, rate) = (constraint.jacobian(point), wanted(point));
                    let row = Row::new(constraint.bodies, jacobian, rate, Limits::PUSH);
                    island.solver.add_row(row);
                }
                continue;
            }
            let body = |side: usize| &island.solver.bodies[constraint.bodies[side] as usize];
            let (a, b, normal) = (body(0), body(1), constraint.normal);
            let mut needed = wanted(0) - constraint.jacobian(0).rate(&a.velocity, &b.velocity);
            if constraint.points == 2 {
                needed =
                    needed.max(wanted(1) - constraint.jacobian(1).rate(&a.velocity, &b.velocity));
            }
            let mut ways = [normal * freedom(a), normal * freedom(b)];
            if jointed {
                let [a, b] = movers.map(|id| &tick.movers[id]);
                ways = [ways[0] * share(a, b), ways[1] * share(b, a)];
            }
            let mass = normal.dot(ways[0] + ways[1]).max(PARTING).recip();
            let bodies = constraint.bodies;
            self.overlaps.push(Overlap { bodies, normal, ways, mass, needed, given: 0.0 });
        }
        if island.iterates || jointed || !self.solve_directly(&mut island.solver) {
            self.iterate(&mut island.solver.bodies);
        }
        true
    }

    /// Solves all the overlaps together, since iteration would take minutes to lift a tall column.
    /// False, with nothing changed, if a body would be squeezed out.
    fn solve_directly(&self, solver: &mut Solver) -> bool {
        for &Overlap { bodies, normal, needed, .. } in &self.overlaps {
            let row =
                Row::new(bodies, Jacobian { direction: normal, arms: [0.0; 2] }, 0.0, Limits::PUSH);
            solver.add_row(Row { target: row.rate(&solver.bodies) + needed, ..row });
        }
        solver.prepare();
        solver.improve();
        // Between two walls, a body could be squeezed out at any speed.
        let most =
            self.overlaps.iter().map(|overlap| overlap.needed.max(0.0)).sum::<f64>() * MAX_SQUEEZE;
        let mut bodies = solver.bodies.iter().zip(&solver.origins);
        let solved =
            bodies.all(|(body, origin)| body.velocity.linear.distance(origin.start.linear) <= most);
        if !solved {
            solver.scale(0.0);
        }
        solved
    }

    /// Iteration would barely move a heavy body off light ones, so here all have the same mass.
    fn iterate(&mut self, bodies: &mut [SolverBody]) {
        self.drifts.clear();
        self.drifts.resize(bodies.len(), DVec3::ZERO);
        let drifts = &mut self.drifts[..];
        for _ in 0..FEW_ITERATIONS {
            for Overlap { bodies: [a, b], normal, ways, mass, needed, given } in &mut self.overlaps
            {
                let (a, b) = (*a as usize, *b as usize);
                let change = (*needed - normal.dot(drifts[a] - drifts[b])) * *mass;
                let change = if change > -*given { change } else { -*given };
                *given += change;
                drifts[a] += ways[0] * change;
                drifts[b] -= ways[1] * change;
            }
        }
        bodies
            .iter_mut()
            .zip(&self.drifts)
            .for_each(|(body, drift)| body.velocity.linear += *drift);
    }
}

/// The overlap that a contact may keep.
#[inline(always)]
fn allowance(island: &Island, tick: &Tick, constraint: &Constraint, all_loaded: bool) -> f64 {
    let Constraint { pair, firm, size, contact, .. } = *constraint;
    let bears = |id| all_loaded || tick.movers[id].loaded || tick.movers[id].immovable();
    let slenderness = if island.slenderness > 1.0 && !firm { tick.slenderness(pair) } else { 1.0 };
    if !island.machine.is_empty() && tick.contacts.list[contact as usize].stuck_ticks >= PATIENCE {
        (OVERLAP * size).max(-constraint.gap())
    } else if firm {
        0.0
    } else if slenderness > 1.0 {
        // Slender bodies may overlap more: drift has no friction, and would slide one card off another.
        (OVERLAP * slenderness).min(CONTACT_REACH) * size
    } else if bears(pair.a) && bears(pair.b) {
        OVERLAP * size
    } else {
        0.0
    }
}

/// One along each axis on which a body can move, and otherwise zero.
#[inline(always)]
fn freedom(body: &SolverBody) -> DVec3 {
    DVec3::select(body.inverse_mass.linear.cmpgt(DVec3::ZERO), DVec3::ONE, DVec3::ZERO)
}

/// How readily a body gives way to another, from 0 to 1. A jointed one keeps its true mass, since its
/// joints would only pull it back.
fn share(own: &Mover, other: &Mover) -> f64 {
    let heavier = own.jointed && !other.jointed && own.mobility() < other.mobility();
    if heavier { own.mobility() / other.mobility() } else { 1.0 }
}

fn count_stuck_ticks(island: &Island, tick: &mut Tick) {
    for constraint in island.constraints.iter().filter(|constraint| !constraint.firm) {
        let (a, b) = (&tick.movers[constraint.pair.a], &tick.movers[constraint.pair.b]);
        let travel = a.velocity().linear.distance(b.velocity().linear) * tick.dt;
        let is_stuck = (a.jointed || b.jointed)
            && constraint.gap() < -OVERLAP * constraint.size
            && travel < CONTACT_REACH * constraint.size;
        let ticks = &mut tick.contacts.list[constraint.contact as usize].stuck_ticks;
        *ticks = if is_stuck { ticks.saturating_add(1) } else { 0 };
    }
}
