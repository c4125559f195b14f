//! Which parts of two hulls may meet.

use glam::DVec2;

use super::tick::Tick;
use crate::physics::Hull;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::tolerances::CONTACT_REACH;

/// A circle that holds a part, and the part's index.
type Bound = (DVec2, f64, u16);

/// Whether either of a pair has several parts.
#[inline(always)]
pub fn has_parts(tick: &Tick, pair: Pair) -> bool {
    tick.movers[pair.a].compound | tick.movers[pair.b].compound
}

/// The pairs of its parts that are near each other; or if `moving`, that may come so in this tick.
pub fn near(tick: &Tick, pair: Pair, moving: bool) -> Vec<Pair> {
    let roam = |id: MoverId| tick.movers[id].flight.roam(tick.movers[id].radius, tick.dt);
    let reach = 2.0 * tick.slack(pair)
        + CONTACT_REACH * tick.scale(pair)
        + if moving { roam(pair.a) + roam(pair.b) } else { 0.0 };
    let mut own = bounds(tick, pair.a);
    if let Some(wall) = pair.wall().map(|wall| &tick.world.walls()[wall]) {
        own.retain(|&(centre, radius, _)| wall.nearest(centre).distance(centre) <= radius + reach);
        return own.into_iter().map(|(.., part)| pair.with_parts([part, 0])).collect();
    }
    let meet = |a: &Bound, b: &Bound| a.0.distance_squared(b.0) <= (a.1 + b.1 + reach).powi(2);
    let whole = |id| (tick.frame(id).origin, tick.movers[id].radius, 0);
    let (mut others, wholes) = (bounds(tick, pair.b), [whole(pair.a), whole(pair.b)]);
    own.retain(|part| meet(part, &wholes[1]));
    others.retain(|part| meet(part, &wholes[0]));
    let pairs = own.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| meet(a, b)).map(|(a, b)| pair.with_parts([a.2, b.2])).collect()
}

fn bounds(tick: &Tick, id: MoverId) -> Vec<Bound> {
    let Hull::Compound(compound) = &tick.body(id).hull else {
        let mover = &tick.movers[id];
        return vec![(mover.flight.position_at(tick.now).truncate(), mover.radius, 0)];
    };
    let frame = tick.frame(id);
    let circles = compound.parts().iter().map(|part| part.polygon.circle());
    circles
        .zip(0..)
        .map(|((centre, radius), part)| (frame.to_world(centre), radius, part))
        .collect()
}
