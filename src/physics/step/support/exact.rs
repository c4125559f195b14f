//! The velocities of an island, solved to rounding.

use glam::DVec3;

use super::island::Island;
use super::segments;
use crate::physics::Frame;
use crate::physics::solver::{Outcome, Velocity};
use crate::physics::step::joints::Segment;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{
    CONTACT_TICKS, LOAD_MARGIN, MAX_ITERATIONS, MIDPOINT_PASSES, REST_SPEED, STILL, TOUCH,
};

pub fn solve(island: &mut Island, tick: &mut Tick) {
    if island.joints.is_empty() {
        solve_velocities(island, tick, &[]);
    } else {
        solve_segment(island, tick);
    }
    island.solver.add_up_loads();
    renew_contacts(island, tick);
    adopt_velocities(island, tick);
}

/// Where the joints point half way through depends on the answer, so it is found a few times over.
fn solve_segment(island: &mut Island, tick: &mut Tick) {
    segments::project(island, tick);
    island.span = segments::length(island, tick);
    let mut end_frames: Vec<Frame> = Vec::new();
    for _ in 0..MIDPOINT_PASSES {
        let paths = island.solver.bodies.iter().zip(&island.starts);
        let paths = paths.map(|(body, start)| (body.velocity + start.velocity).bounded() * 0.5);
        let moved: Vec<Frame> = island
            .frames
            .iter()
            .zip(paths)
            .map(|(frame, path)| segments::moved(frame, path, island.span))
            .collect();
        let agree = |(a, b): (&Frame, &Frame)| {
            a.origin.distance(b.origin) + (a.angle - b.angle).abs() <= TOUCH
        };
        if !end_frames.is_empty() && moved.iter().zip(&end_frames).all(agree) {
            break;
        }
        end_frames = moved;
        solve_velocities(island, tick, &end_frames);
        segments::keep_forces(island, tick, island.span);
    }
    segments::note_borne(island, tick);
}

/// Gives the solver all of the island's rows, started from the last solution if it is warm.
pub fn set_up(island: &mut Island, tick: &Tick, end_frames: &[Frame]) {
    island.set_free();
    (0..island.constraints.len()).for_each(|index| island.add_contact_rows(tick, index));
    segments::add_rows(island, tick, end_frames);
    island.add_ground_rows(tick, island.span);
    if island.warm {
        (0..island.constraints.len()).for_each(|index| island.warm_start(tick, index, island.span));
        segments::warm_start(island, tick, island.span);
    }
}

fn solve_velocities(island: &mut Island, tick: &mut Tick, end_frames: &[Frame]) {
    set_up(island, tick, end_frames);
    let mut outcome = island.solver.solve();
    while outcome == Outcome::Impossible && release_crushed(island, tick) {
        set_up(island, tick, end_frames);
        outcome = island.solver.solve();
    }
    if outcome == Outcome::Impossible {
        island.solver.relax(MAX_ITERATIONS, 0.0);
    }
    if outcome != Outcome::Solved && island.joints.is_empty() {
        let scale = island.solver.lossless_scale();
        if scale < 1.0 - STILL {
            island.solver.scale(scale);
        }
    }
    if island.warm {
        island.keep_contact_forces(tick);
    }
}

/// When an immovable body leaves others no room, the wall wins: it passes through those that it is
/// pressing. False if there are none.
fn release_crushed(island: &mut Island, tick: &mut Tick) -> bool {
    let advances =
        |slot| tick.movers[slot].immovable() && tick.movers[slot].velocity() != Velocity::ZERO;
    let count = island.constraints.len();
    island.constraints.retain(|constraint| {
        let presses =
            island.solver.rows[constraint.normal_rows()].iter().any(|row| row.impulse > 0.0);
        let crushes = presses && (advances(constraint.pair.a) || advances(constraint.pair.b));
        tick.contacts.list[constraint.contact as usize].passing |= crushes;
        !crushes
    });
    island.constraints.len() < count
}

/// Renews each contact that bore a load, and sets the closing speed that would be a hit for it.
fn renew_contacts(island: &Island, tick: &mut Tick) {
    // A segment bears only its share of the tick's load.
    let whole_tick = if island.joints.is_empty() { 1.0 } else { tick.dt / island.span };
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

/// A supported body takes the whole span's acceleration at once. A drift makes it travel at the mean
/// of its old and new velocities, as it would have along the parabola.
fn adopt_velocities(island: &Island, tick: &mut Tick) {
    let (solver, jointed) = (&island.solver, !island.joints.is_empty());
    let end = if island.span < tick.span() { tick.now + island.span } else { tick.dt };
    for ((body, origin), start) in solver.bodies.iter().zip(&solver.origins).zip(&island.starts) {
        let mover = &mut tick.movers[origin.slot];
        let segmented = jointed && mover.jointed && !mover.heaped;
        if mover.immovable() || !(origin.load > 0.0 || segmented) {
            continue;
        }
        let velocity = body.result(origin.load);
        let change = velocity - start.velocity;
        mover.flight.pull -= start.acceleration;
        if island.warm && tick.now == 0.0 {
            mover.push = mover.push + change;
        }
        mover.set_velocity(velocity);
        if segmented {
            mover.flight.drift = change * -0.5;
            tick.joints.segments[origin.slot.index()] =
                Segment { end, acceleration: change * island.span.recip() };
        } else if !mover.pinned
            && (start.acceleration != DVec3::ZERO || (mover.resisted && !mover.supported))
        {
            let axes = DVec3::new(1.0, 1.0, f64::from(start.acceleration.z != 0.0));
            mover.flight.drift.linear -= 0.5 * (change.linear + start.kick) * axes;
        }
        mover.supported = true;
    }
}
