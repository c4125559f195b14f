//! Support carries on from one wall to the next, as if a line of them were one surface; and so it
//! does from one part of a hull to the next.

use glam::DVec3;

use super::survey::Survey;
use super::tick::Tick;
use super::touch::{Touch, Verdict};
use super::{contacts, parts};
use crate::physics::broad::Disc;
use crate::physics::ids::{Link, MoverId, Pair};
use crate::physics::tolerances::{DULL, REST_SPEED, SMOOTH_SEAM};

/// The greatest closing speed along `normal` that a mover resting on a wall owes to what presses it
/// there, and to the bend at the next wall. `None` if that is no smooth seam.
fn hit_speed_at_seam(tick: &Tick, id: MoverId, normal: DVec3) -> Option<f64> {
    let mover = &tick.movers[id];
    let place = mover.wall_contact.place()?;
    let (last, wall) =
        (&tick.contacts.list[place], &tick.world.walls()[tick.contacts.pairs[place].wall()?]);
    let bend = (wall.b - wall.a).normalize_or_zero().dot(normal.truncate()).abs();
    let smooth = normal.z == 0.0 && 1.0 - bend * bend > SMOOTH_SEAM * SMOOTH_SEAM;
    let pressing = !last.passing && last.hit_speed > REST_SPEED;
    (smooth && pressing).then(|| last.hit_speed + bend * mover.speed())
}

/// Whether a body has only come to the bend where the next wall begins.
pub fn slides_on(tick: &Tick, touch: &Touch, closing: f64) -> bool {
    let limit =
        touch.pair.wall().and_then(|_| hit_speed_at_seam(tick, touch.pair.a, touch.normal()));
    limit.is_some_and(|limit| closing <= limit)
}

/// Gives each body that rests on a wall contacts with the walls it has slid onto since, so that it
/// does not tip over the end of the first. A pile takes on its own new contacts.
pub fn follow_walls(tick: &mut Tick, survey: &mut Survey) {
    for place in 0..tick.contacts.list.len() {
        let pair = tick.contacts.pairs[place];
        if pair.wall().is_none() || tick.contacts.list[place].in_pile() {
            continue;
        }
        let mover = &tick.movers[pair.a];
        if mover.wall_contact != Link::to(place) || mover.immovable() || tick.budget.is_spent() {
            continue;
        }
        let disc = Disc::new(mover.flight.position.truncate(), mover.radius);
        survey.surroundings.search(mover.body(), disc, &mut survey.nearby);
        survey.nearby.walls.sort_unstable();
        tick.budget.spend(survey.nearby.walls.len());
        for &wall in &survey.nearby.walls {
            follow_wall(tick, Pair::with_wall(pair.a, wall).with_parts(pair.parts));
        }
    }
}

fn follow_wall(tick: &mut Tick, pair: Pair) {
    if tick.contact_of(pair).is_some() || tick.ignores(pair) {
        return;
    }
    let slack = tick.slack(pair);
    let Some(manifold) = tick.manifold(pair, slack) else { return };
    let Some(hit_speed) = hit_speed_at_seam(tick, pair.a, manifold.plane.normal) else { return };
    carry_on(tick, Touch::new(pair, manifold, slack, None), hit_speed);
}

/// The same for each pair that rests on a part of a hull, and has come to touch another.
pub fn follow_parts(tick: &mut Tick) {
    let mut last = None;
    for place in 0..tick.contacts.list.len() {
        let (pair, contact) = (tick.contacts.pairs[place], tick.contacts.list[place]);
        let whole = pair.with_parts([0; 2]);
        if contact.passing
            || contact.in_pile()
            || !parts::has_parts(tick, pair)
            || last.replace(whole) == Some(whole)
        {
            continue;
        }
        for pair in parts::near(tick, pair, false) {
            let slack = tick.slack(pair);
            if tick.contact_of(pair).is_none()
                && let Some(manifold) = tick.manifold(pair, slack)
                && manifold.plane.normal != DVec3::ZERO
            {
                carry_on(tick, Touch::new(pair, manifold, slack, None), contact.hit_speed);
            }
        }
    }
}

fn carry_on(tick: &mut Tick, mut touch: Touch, hit_speed: f64) {
    touch.consult(tick, None);
    if let Verdict::Bounces { restitution, friction } = touch.verdict {
        let place = contacts::bind(tick, touch.pair);
        let contact = &mut tick.contacts.list[place];
        (contact.friction, contact.bouncy, contact.hit_speed) =
            (friction, restitution >= DULL, hit_speed);
    }
}
