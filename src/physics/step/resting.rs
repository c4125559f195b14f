//! The line between an impact and rest: which touches are support, and which rebounds become it.

use super::tick::Tick;
use super::touch::{Touch, Verdict};
use super::{budget, contacts, seams};
use crate::physics::tolerances::{
    CONTACT_TICKS, DULL, LOAD_MARGIN, MAX_KICKS, PILE_TICKS, REST_SPEED,
};

/// How many kicks' worth of rebound becomes rest.
pub fn kicks_to_rest(restitution: f64) -> f64 {
    if restitution < 1.0 { (restitution / (1.0 - restitution)).clamp(1.0, MAX_KICKS) } else { 1.0 }
}

/// Whether a touch that is closing as the instant begins is support, and not a hit.
pub fn is_gentle(tick: &Tick, touch: &Touch) -> bool {
    let point = touch.focus(tick.movers);
    let closing = touch.closing_at(&point, tick.movers);
    let pushed_from_rest = || {
        let pushed = touch.pushed_at(&point, tick.movers);
        tick.now == 0.0 && pushed > 0.0 && closing - pushed <= REST_SPEED
    };
    let pressed = || {
        let [a, b] = tick.solids(touch.pair);
        touch.manifold.curve(&a, &b, a.horizon(&b, tick.dt)) < 0.0
    };
    touch.contact.is_some_and(|place| closing <= tick.contacts.list[place].hit_speed)
        || pushed_from_rest()
        || (closing <= REST_SPEED && pressed())
        || seams::slides_on(tick, touch, closing)
}

/// Charges for the bounce of the last of `touches`, and gives its pair a contact if their next
/// meeting should be support.
pub fn after_bounce(tick: &mut Tick, touches: &[Touch]) {
    let Some((touch, earlier)) = touches.split_last() else { return };
    let (pair, Verdict::Bounces { restitution, friction }, 1..) =
        (touch.pair, touch.verdict, touch.strikes)
    else {
        return;
    };
    let point = touch.focus(tick.movers);
    let (rebound, pushed) =
        (-touch.closing_at(&point, tick.movers), touch.pushed_at(&point, tick.movers));
    // Many walls at once are one impact.
    let same =
        |other: &Touch| (other.pair.a, other.pair.b) == (pair.a, pair.b) && other.strikes > 0;
    if !earlier.last().is_some_and(same) {
        budget::count_meeting(tick, pair, budget::weight::impact(restitution));
    }

    let settled = [pair.a, pair.b]
        .iter()
        .all(|&id| tick.movers[id].is_piled() || tick.movers[id].immovable());
    let (hit_speed, ticks) = if tick.is_piled(pair) && (settled || restitution < 1.0) {
        (f64::INFINITY, PILE_TICKS)
    } else if pushed > 0.0 && rebound <= pushed * kicks_to_rest(restitution) {
        let flight = 2.0 * (rebound / pushed).ceil();
        (rebound.max(0.0) + LOAD_MARGIN * pushed, flight as u8 + CONTACT_TICKS)
    } else {
        return;
    };
    let place = contacts::bind(tick, pair);
    let contact = &mut tick.contacts.list[place];
    if touch.contact.is_none() {
        contact.bouncy = restitution >= DULL;
    }
    contact.friction = friction;
    (contact.hit_speed, contact.ticks_left) =
        (contact.hit_speed.max(hit_speed), contact.ticks_left.max(ticks));
}
