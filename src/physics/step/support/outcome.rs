//! What the solution of an island's velocities means for its movers, contacts and joints.

use glam::DVec3;

use super::island::{Constraint, Island};
use crate::physics::mover::Change;
use crate::physics::solver::{Solver, Velocity};
use crate::physics::step::joints::Segment;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{CONTACT_TICKS, LOAD_MARGIN, PILE_TICKS, REST_SPEED, STILL};

/// A supported body takes the whole span's change of velocity at once. A drift makes it travel at
/// its mean velocity, which is in `paths`.
pub fn adopt_velocities(island: &Island, paths: &[Velocity], tick: &mut Tick) {
    let solver = &island.solver;
    let end = island.end(tick);
    for (index, (body, origin)) in solver.bodies.iter().zip(&solver.origins).enumerate() {
        let (mover, start) = (&mut tick.movers[origin.id], &island.starts[index]);
        if mover.immovable() || !(origin.load > 0.0 || island.piled || island.moves_joints()) {
            continue;
        }
        let velocity =
            if island.iterates { body.velocity.bounded() } else { body.result(origin.load) };
        let (change, pull) = (velocity - start.velocity, mover.flight.pull);
        mover.flight.pull -= start.acceleration;
        if island.warm && tick.now == 0.0 {
            mover.push = mover.push + change;
        }
        if island.piled {
            mover.change(Change::Unpin);
            mover.change(Change::Jam);
            mover.loaded = origin.load > 0.0;
        }
        mover.set_velocity(velocity);
        if island.piled {
            let still = !island.iterates && !island.moves_joints();
            mover.flight.drift =
                if still { Velocity::ZERO } else { paths[index].bounded() - velocity };
        } else if island.moves_joints() && !mover.is_piled() {
            mover.flight.drift = paths[index].bounded() - velocity;
            let acceleration = change * island.span.recip();
            tick.joints.set_segment(origin.id, Segment { end, acceleration, pull });
        } else if !mover.is_pinned()
            && (start.acceleration != DVec3::ZERO || start.resistance > 0.0)
        {
            // It would have followed a parabola, so it travels at the mean of its two velocities.
            let axes = DVec3::new(1.0, 1.0, f64::from(start.acceleration.z != 0.0));
            let change = Velocity { linear: (change.linear + start.kick) * axes, ..change };
            mover.flight.drift = mover.flight.drift - change * 0.5;
            if !mover.is_piled() && island.machine.is_empty() {
                let (acceleration, pull) =
                    (change * island.span.recip(), pull + start.kick / island.span);
                tick.joints.set_segment(origin.id, Segment { end, acceleration, pull });
            }
        }
        mover.change(Change::Support);
    }
}

/// Renews each contact that bore a load, and sets the closing speed that would be a hit for it.
pub fn renew_contacts(island: &Island, tick: &mut Tick) {
    if island.piled {
        return renew_in_pile(island, tick);
    }
    // A segment bears only its share of the tick's load.
    let whole_tick = if island.moves_joints() { tick.dt / island.span } else { 1.0 };
    for constraint in &island.constraints {
        let rows = island.solver.rows[constraint.normal_rows()].iter();
        let loaded = rows.filter(|row| row.impulse * row.inverse_mass > STILL * row.start.abs());
        if let Some(speed) = loaded.map(|row| row.impulse * row.inverse_mass).reduce(f64::max) {
            let contact = &mut tick.contacts.list[constraint.contact as usize];
            // As a tick begins, forget the last one's load, so that the limit follows this one's.
            let earlier =
                if island.warm && tick.now == 0.0 { REST_SPEED } else { contact.hit_speed };
            contact.hit_speed = earlier.max(LOAD_MARGIN * speed * whole_tick);
            contact.ticks_left = CONTACT_TICKS;
        }
    }
}

/// Loads come and go in a pile, so a contact is kept while both its bodies bear any.
fn renew_in_pile(island: &Island, tick: &mut Tick) {
    let all = island.is_all_loaded();
    let loaded = |id| all || tick.movers[id].loaded || tick.movers[id].immovable();
    let corners = island.corner_contacts.iter().map(|&place| (place, false));
    let overlaps = |constraint: &Constraint| {
        (constraint.contact as usize, constraint.gap() < -constraint.slack)
    };
    for (place, overlaps) in island.constraints.iter().map(overlaps).chain(corners) {
        let (pair, contact) = (tick.contacts.pairs[place], &mut tick.contacts.list[place]);
        contact.hit_speed = f64::INFINITY;
        if loaded(pair.a) && loaded(pair.b) {
            contact.ticks_left = PILE_TICKS;
        } else if overlaps {
            contact.ticks_left = contact.ticks_left.max(CONTACT_TICKS);
        }
    }
}

/// Lets a moving immovable body pass through the bodies of the constraints for which `crushed`
/// holds, so that it does not push them through a wall. Says whether there are any.
pub fn release_crushed(
    island: &mut Island,
    tick: &mut Tick,
    crushed: impl Fn(&Constraint, &Solver) -> bool,
) -> bool {
    let advances = |id| tick.movers[id].immovable() && tick.movers[id].velocity() != Velocity::ZERO;
    let passes = |constraint: &Constraint| {
        (advances(constraint.pair.a) || advances(constraint.pair.b))
            && crushed(constraint, &island.solver)
    };
    if !island.constraints.iter().any(passes) {
        return false;
    }
    let (passing, others): (Vec<_>, Vec<_>) = island.constraints.iter().copied().partition(passes);
    for constraint in passing {
        tick.contacts.list[constraint.contact as usize].passing = true;
    }
    island.clear_constraints();
    others.into_iter().for_each(|constraint| island.push(constraint, &tick.contacts.list));
    true
}
