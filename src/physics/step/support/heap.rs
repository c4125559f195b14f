//! The velocities of a heap.
//!
//! A quiet heap that is long and thin, such as a column, is solved directly if a few steps will do
//! it. Any other is taken through the tick in [`Substeps`].

use super::exact;
use super::island::{Constraint, Island};
use super::substeps::Substeps;
use crate::physics::solver::Velocity;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{COLUMN_PLAY, CONTACT_TICKS, DEEP, HEAP_TICKS, QUIET};

#[derive(Default)]
pub struct Heap {
    substeps: Substeps,
    /// By body: its mean velocity over the span.
    paths: Vec<Velocity>,
}

impl Heap {
    /// Says whether the heap was factorised.
    pub fn solve(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        if island.deepest > DEEP {
            release_crushed(island, tick);
        }
        let thin = island.is_thin();
        let direct = thin
            && island.joints.is_empty()
            && is_quiet(island)
            && self.solve_directly(island, tick);
        if !direct {
            self.substeps.solve(island, tick, thin, &mut self.paths);
        }
        self.adopt(island, tick);
        renew_contacts(island, tick);
        direct
    }

    fn solve_directly(&mut self, island: &mut Island, tick: &mut Tick) -> bool {
        exact::set_up(island, tick, &[]);
        // A tall column would otherwise rock for minutes, from one side of a hair's gap to the other.
        for constraint in &island.constraints {
            for (row, gap) in
                island.solver.rows[constraint.normal_rows()].iter_mut().zip(constraint.gaps)
            {
                row.target = if gap < COLUMN_PLAY * constraint.size { 0.0 } else { row.target };
            }
        }
        if !island.solver.try_directly() {
            return false;
        }
        island.keep_contact_forces(tick);
        island.solver.add_up_loads();
        for (body, origin) in island.solver.bodies.iter_mut().zip(&island.solver.origins) {
            body.velocity = body.result(origin.load);
        }
        self.paths.clear();
        self.paths.extend(island.solver.bodies.iter().map(|body| body.velocity));
        true
    }

    fn adopt(&self, island: &Island, tick: &mut Tick) {
        for (index, origin) in island.solver.origins.iter().enumerate() {
            let mover = &mut tick.movers[origin.slot];
            if mover.immovable() {
                continue;
            }
            let (start, velocity) =
                (&island.starts[index], island.solver.bodies[index].velocity.bounded());
            (mover.pinned, mover.heaped, mover.supported, mover.loaded) =
                (false, true, true, origin.load > 0.0);
            mover.flight.pull -= start.acceleration;
            if tick.now == 0.0 {
                mover.push = mover.push + (velocity - start.velocity);
            }
            mover.set_velocity(velocity);
            mover.flight.drift = self.paths[index].bounded() - velocity;
        }
    }
}

/// Whether every pair is moving nearly as one, so that the last forces are nearly the answer.
fn is_quiet(island: &Island) -> bool {
    island.constraints.iter().all(|constraint| {
        let [a, b] = constraint.bodies.map(|body| &island.starts[body as usize]);
        let speed = (a.velocity.linear - a.kick).distance(b.velocity.linear - b.kick);
        speed * island.span <= QUIET * constraint.size
    })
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
    let all = island.is_all_loaded();
    let loaded = |slot| all || tick.movers[slot].loaded || tick.movers[slot].immovable();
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
