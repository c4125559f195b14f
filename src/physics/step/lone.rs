//! The commonest meeting, made cheap: two spheres with nothing else near, that simply bounce.
//!
//! This gives the same bits as gathering and bouncing them as a group. It changes nothing until it
//! is sure that the case is that simple, so it can hand over to the group at any point before.

use glam::DVec3;

use super::budget::{self, MOST_EVENTS, cost, weight};
use super::resting::kicks_to_rest;
use super::survey::Survey;
use super::tick::Tick;
use super::touch::{Touch, Verdict};
use crate::physics::ids::Pair;
use crate::physics::mover::Mover;
use crate::physics::solver::{Limits, Row};
use crate::physics::tolerances::{REST_SPEED, STILL};

/// Bounces an oriented pair. `None` if the case is not that simple.
#[inline]
pub fn bounce(tick: &mut Tick, survey: &Survey, pair: Pair) -> Option<()> {
    // At the very start of a tick a pair may have been pushed together from rest.
    if tick.now == 0.0 || pair.wall().is_some() {
        return None;
    }
    for id in [pair.a, pair.b] {
        is_lone(&tick.movers[id], survey).then_some(())?;
    }
    tick.movers[pair.a].catch_up(tick.now);
    tick.movers[pair.b].catch_up(tick.now);
    let slack = tick.slack(pair);
    let touch = Touch::new(pair, tick.manifold_of_spheres(pair, slack)?, slack, None);
    let (a, b, point) = (&tick.movers[pair.a], &tick.movers[pair.b], touch.manifold.points()[0]);
    let mut bodies = [a.solver_body(), b.solver_body()];
    let mut row = Row::new([0, 1], touch.jacobian(&point), 0.0, Limits::PUSH);
    row.restart(&bodies);
    let (closing, still) = (-row.start, STILL * a.speed().max(b.speed()));
    if touch.normal() == DVec3::ZERO || closing <= still.max(REST_SPEED) {
        return None;
    }

    let hit = touch.hit_at(tick, &point, closing, row.mass);
    let Verdict::Bounces { restitution, friction: 0.0 } =
        Verdict::of(tick.scripts.formula(&hit)?, &hit)
    else {
        return None;
    };
    if a.events.max(b.events) >= MOST_EVENTS / 2.0 {
        return None;
    }
    row.relax((0.0, f64::INFINITY), &mut bodies);
    row.set_impulse(row.impulse * (1.0 + restitution), &mut bodies);
    let velocities = [bodies[0].result(row.impulse), bodies[1].result(row.impulse)];
    let rebound = row.jacobian.rate(&velocities[0], &velocities[1]);
    let pushed = touch.pushed_at(&point, tick.movers);
    if !(row.impulse > 0.0 && rebound > (pushed * kicks_to_rest(restitution)).max(0.0)) {
        return None;
    }

    tick.movers[pair.a].set_velocity(velocities[0]);
    tick.movers[pair.b].set_velocity(velocities[1]);
    tick.budget.spend(cost::LAW);
    budget::count_meeting(tick, pair, weight::impact(restitution));
    tick.world.0.hits += 1;
    Some(())
}

/// Whether a mover is a movable sphere with no `react`, joint or pile, that can touch nothing but
/// the one body that it has been found near.
#[inline]
fn is_lone(mover: &Mover, survey: &Survey) -> bool {
    let plain =
        mover.sphere & !(mover.immovable() | mover.reacts | mover.is_piled() | mover.jointed);
    plain
        && survey.has_no_other_neighbour(mover, 1)
        && survey.surroundings.is_clear(mover.body(), survey.neighbours.disc(mover.body()))
}
