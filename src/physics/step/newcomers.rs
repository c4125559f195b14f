//! New contacts within a pile.
//!
//! Bodies of a pile that come slowly near each other make no hit. They are given a contact while
//! there is still a gap, and the solver stops them as it closes.

use super::budget::cost;
use super::contacts;
use super::tick::Tick;
use super::touch::{Touch, Verdict};
use crate::physics::ids::{MoverId, Pair};
use crate::physics::shape::sweep::Overlap;
use crate::physics::tolerances::{CONTACT_REACH, DULL, OVERLAP, PILE_TICKS};

/// Two bodies of a pile take a contact with no hit at this share of the gap at which they would lose
/// it, so that it is not made and dropped by turns.
const NEWCOMER_SHARE: f64 = 0.8;

/// The gap up to which a pair of a pile keeps its contact, if they move by at most `roam` in a tick.
#[inline(always)]
pub fn pile_reach(size: f64, roam: f64) -> f64 {
    let (reach, most) = (5.0 * OVERLAP * size + 4.0 * roam, CONTACT_REACH * size);
    if reach < most { reach } else { most }
}

#[derive(Default)]
pub struct Newcomers {
    pairs: Vec<Pair>,
}

impl Newcomers {
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Looks at a pair of a pile that has no contact. True if it need not be swept: it is either
    /// kept for [`Self::admit`], or too far apart to meet in this tick.
    pub fn offer(&mut self, tick: &Tick, pair: Pair) -> bool {
        let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
        let turning = |id: MoverId| match &tick.movers[id] {
            mover if mover.sphere => 0.0,
            mover => mover.flight.turning().abs() * mover.radius,
        };
        let change = (a.flight.travel() - b.flight.travel()).abs()
            + (a.flight.acceleration() - b.flight.acceleration()).abs() * tick.span();
        let speed = change.element_sum() + (turning(pair.a) + turning(pair.b));
        let (size, roam) = (tick.scale(pair), speed * tick.span());
        let reach = NEWCOMER_SHARE * pile_reach(size, roam);
        if tick.now == 0.0
            && pair.wall().is_none()
            && !tick.are_spheres(pair)
            && a.is_at_start()
            && b.is_at_start()
        {
            let (a, b) = (tick.placed(pair.a, pair.parts[0]), tick.placed(pair.b, pair.parts[1]));
            if a.is_clear_of(&b, reach.max(roam)) || b.is_clear_of(&a, reach.max(roam)) {
                return true;
            }
        }
        let pair = tick.oriented(pair);
        let Some(manifold) = tick.manifold(pair, reach.max(roam)) else { return true };
        let (gap, touch) = (manifold.plane.gap, Touch::new(pair, manifold, reach, None));
        let slow = !touch.is_closing(tick.movers, NEWCOMER_SHARE * CONTACT_REACH * size / tick.dt);
        let loaded = [a, b].iter().all(|mover| mover.loaded || mover.immovable());
        let joins = gap <= reach && slow && (loaded || gap < 0.0);
        if joins {
            self.pairs.push(pair);
        }
        joins || gap > roam
    }

    /// Gives each pair that was kept its contact, in an order that owes nothing to the broad phase.
    /// `sweep` is called for those that still have to be swept in this tick.
    pub fn admit(&mut self, tick: &mut Tick, sweep: impl Fn(&mut Tick, Pair, Overlap)) {
        self.pairs.sort_unstable_by(|&one, &other| tick.by_pair(one, other));
        self.pairs.dedup();
        for (nth, pair) in self.pairs.drain(..).enumerate() {
            let manifold = tick.manifold(pair, f64::INFINITY).filter(|_| !tick.budget.is_spent());
            let Some(manifold) = manifold else {
                sweep(tick, pair, Overlap::Meets);
                continue;
            };
            tick.budget.spend(cost::PRISM_SWEEP);
            let mut touch = Touch::new(pair, manifold, tick.slack(pair), None);
            touch.choose_normal(tick.movers, nth);
            touch.consult(tick, None);
            let Verdict::Bounces { restitution, friction } = touch.verdict else { continue };
            let place = contacts::bind(tick, pair);
            let contact = &mut tick.contacts.list[place];
            (contact.friction, contact.bouncy) = (friction, restitution >= DULL);
            (contact.hit_speed, contact.ticks_left) = (f64::INFINITY, PILE_TICKS);
            if tick.is_firm(pair) {
                sweep(tick, pair, Overlap::Allowed(0.0));
            }
        }
    }
}
