//! Calling scripts in the middle of a step.
//!
//! The world holds every body as it was at the start of the tick. For the length of a call the
//! bodies that it names are brought up to date there, and then put back.

use glam::DVec3;

use super::budget::cost;
use super::tick::Tick;
use crate::physics::flight::Flight;
use crate::physics::ids::MoverId;
use crate::physics::mover::Change;
use crate::physics::solver::Velocity;
use crate::physics::{Answer, Hit, Scripts, World};

/// What a body held before it was brought up to date.
struct Loan {
    position: DVec3,
    velocity: DVec3,
    angle: f64,
    spin: f64,
    collision: DVec3,
}

/// Asks for the law of a hit between two movers.
#[inline]
pub fn ask_law(tick: &mut Tick, ids: [MoverId; 2], hit: &Hit) -> Answer {
    tick.budget.spend(cost::LAW);
    tick.scripts.formula(hit).unwrap_or_else(|| {
        let loans = ids.map(|id| bring_up(tick, id));
        let answer = tick.scripts.law(tick.world, hit);
        ids.into_iter().zip(loans).for_each(|(id, loan)| put_back(tick, id, loan));
        answer
    })
}

/// Calls a hook that may change the bodies. Returns those that it changed.
pub fn lend(
    tick: &mut Tick,
    ids: [MoverId; 2],
    call: impl FnOnce(&mut dyn Scripts, &mut World),
) -> [Option<MoverId>; 2] {
    tick.budget.spend(cost::HOOK);
    let loans = ids.map(|id| bring_up(tick, id));
    let traits = |tick: &Tick, id| {
        let body = tick.world.bodies().get(tick.movers[id].body())?;
        Some((
            body.hull.clone(),
            body.filter.clone(),
            body.mass,
            (body.ground_friction, body.surface_speed, body.fixed_angle),
            body.removed,
        ))
    };
    let before = ids.map(|id| traits(tick, id));
    call(tick.scripts, tick.world);
    let changed = [0, 1].map(|side| {
        let reshaped = traits(tick, ids[side]) != before[side];
        (ids[side] != MoverId::FIXED && take_changes(tick, ids[side], reshaped))
            .then_some(ids[side])
    });
    ids.into_iter().zip(loans).for_each(|(id, loan)| put_back(tick, id, loan));
    changed
}

#[inline]
fn bring_up(tick: &mut Tick, id: MoverId) -> Option<Loan> {
    let mover = &tick.movers[id];
    let body = tick.world.0.bodies.get_mut(mover.body())?;
    let loan = Loan {
        position: body.position,
        velocity: body.velocity,
        angle: body.angle,
        spin: body.spin,
        collision: body.contributions.collision,
    };
    mover.flight_at(tick.now).place(body);
    tick.world.0.index.moved(mover.body());
    Some(loan)
}

#[inline]
fn put_back(tick: &mut Tick, id: MoverId, loan: Option<Loan>) {
    let Some(loan) = loan else { return };
    let index = tick.movers[id].body();
    let body = &mut tick.world.0.bodies[index];
    (body.position, body.velocity, body.angle, body.spin) =
        (loan.position, loan.velocity, loan.angle, loan.spin);
    // The end of the step counts a script's impulses along with the rest.
    body.contributions.collision = loan.collision;
    tick.world.0.index.moved(index);
}

/// Takes over whatever a script has done to a body, and says whether it did anything.
fn take_changes(tick: &mut Tick, id: MoverId, reshaped: bool) -> bool {
    let mover = &mut tick.movers[id];
    let body = &tick.world.0.bodies[mover.body()];
    let shown = mover.flight_at(tick.now);
    mover.jumped |= body.position != shown.position;
    (mover.placed, mover.reacts) = (body.placed, body.reacts);
    let flight = Flight {
        position: body.position,
        velocity: body.velocity,
        angle: body.angle,
        spin: body.spin,
        drift: if body.position == shown.position { shown.drift } else { Velocity::ZERO },
        ..shown
    };
    let changed = flight != shown || reshaped;
    if changed {
        mover.flight = flight;
        mover.change(Change::Unpin);
        mover.become_like(body);
        if mover.jointed || tick.joints.segment(id).is_some() {
            tick.joints.cut_segment(id, tick.now, mover.flight.pull);
        }
    }
    changed
}
