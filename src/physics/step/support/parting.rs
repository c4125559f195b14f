//! Parting some of the overlap that is more than a heap is allowed.

use glam::DVec3;

use super::island::{Constraint, Island};
use crate::physics::solver::{Jacobian, Limits, Row, Solver, SolverBody};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{HEAP_OVERLAP, HEAP_PARTING, PARTING_ITERATIONS};

/// A contact of a heap, as it is parted.
struct Overlap {
    bodies: [u32; 2],
    normal: DVec3,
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
    /// did. `direct` says that the heap can be factorised.
    pub fn part(&mut self, island: &mut Island, tick: &Tick, direct: bool) -> bool {
        let all_loaded = island.is_all_loaded();
        let allowed = |tick: &Tick, constraint: &Constraint| {
            let bears =
                |slot| all_loaded || tick.movers[slot].loaded || tick.movers[slot].immovable();
            let pair = constraint.pair;
            if pair.wall().is_none() && bears(pair.a) && bears(pair.b) {
                HEAP_OVERLAP * constraint.size
            } else {
                0.0
            }
        };
        let too_deep = |constraint: &Constraint| {
            constraint.gap() < -constraint.slack
                && constraint.gap() < -2.0 * allowed(tick, constraint)
        };
        if !island.constraints.iter().any(too_deep) {
            return false;
        }
        let (bodies, per_span, per_tick) =
            (&mut island.solver.bodies, island.span.recip(), tick.dt.recip());
        self.overlaps.clear();
        for constraint in &island.constraints {
            let (allowed, [a, b]) = (allowed(tick, constraint), constraint.bodies);
            let needed = |point: usize| {
                let excess = -constraint.gaps[point] - allowed;
                let wanted = match excess > constraint.slack {
                    true if allowed > 0.0 => HEAP_PARTING * excess * per_tick,
                    // Iterations only approach their answer, so aim past it.
                    true if constraint.pair.wall().is_none() => {
                        (excess + HEAP_OVERLAP * constraint.size) * per_tick
                    }
                    _ => excess * per_span,
                };
                wanted
                    - constraint
                        .jacobian(point)
                        .rate(&bodies[a as usize].velocity, &bodies[b as usize].velocity)
            };
            let needed = needed(0).max(needed(1));
            self.overlaps.push(Overlap {
                bodies: constraint.bodies,
                normal: constraint.normal,
                needed,
                given: 0.0,
            });
        }
        if !(direct && self.solve_directly(&mut island.solver)) {
            self.iterate(&mut island.solver.bodies);
        }
        true
    }

    /// Iterations would take minutes to lift a tall column.
    fn solve_directly(&self, solver: &mut Solver) -> bool {
        solver.rows.clear();
        for &Overlap { bodies, normal, needed, .. } in &self.overlaps {
            let row =
                Row::new(bodies, Jacobian { direction: normal, arms: [0.0; 2] }, 0.0, Limits::PUSH);
            solver.add_row(Row { target: row.rate(&solver.bodies) + needed, ..row });
        }
        let solved = solver.try_directly();
        if !solved {
            solver.scale(0.0);
        }
        solved
    }

    /// They would barely move a heavy body off light ones, so here all weigh the same.
    fn iterate(&mut self, bodies: &mut [SolverBody]) {
        self.drifts.clear();
        self.drifts.resize(bodies.len(), DVec3::ZERO);
        let mobility = |body: u32| {
            let inverse = bodies[body as usize].inverse_mass.linear;
            DVec3::new(
                f64::from(inverse.x > 0.0),
                f64::from(inverse.x > 0.0),
                f64::from(inverse.z > 0.0),
            )
        };
        for _ in 0..PARTING_ITERATIONS {
            for Overlap { bodies: [a, b], normal, needed, given } in &mut self.overlaps {
                let shortfall =
                    *needed - normal.dot(self.drifts[*a as usize] - self.drifts[*b as usize]);
                if shortfall > 0.0 || *given > 0.0 {
                    let (of_a, of_b) = (*normal * mobility(*a), *normal * mobility(*b));
                    let change =
                        (shortfall / normal.dot(of_a + of_b).max(HEAP_PARTING)).max(-*given);
                    *given += change;
                    self.drifts[*a as usize] += of_a * change;
                    self.drifts[*b as usize] -= of_b * change;
                }
            }
        }
        bodies
            .iter_mut()
            .zip(&self.drifts)
            .for_each(|(body, drift)| body.velocity.linear += *drift);
    }
}
