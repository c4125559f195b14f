//! The commonest meeting, made cheap: two spheres with nothing else near, that simply bounce.
//!
//! This gives the same bits as gathering and bouncing them as a group. It changes nothing until it
//! is sure that the case is that simple, so it can hand over to the group at any point before.

use glam::DVec3;

use super::Step;
use super::contact::{Contact, Verdict};
use super::impact::{kicks_to_rest, strain_of};
use crate::physics::mover::{Mover, Pair};
use crate::physics::solver::{Row, Seat};
use crate::physics::tolerances::{MAX_STRAIN, REST_SPEED, STILL};

impl Step<'_> {
    /// Deals with an oriented pair, if it is such a one.
    #[inline]
    pub(super) fn bounce_alone(&mut self, pair: Pair) -> Option<()> {
        // At the very start of a tick a pair may have been pushed together from rest.
        if self.now == 0.0 || pair.wall().is_some() || self.work_left <= 2 {
            return None;
        }
        for slot in [pair.a, pair.b] {
            self.is_lone(&self.movers[slot]).then_some(())?;
        }
        self.movers[pair.a].catch_up(self.now);
        self.movers[pair.b].catch_up(self.now);
        let slack = self.slack(pair);
        let contact = Contact::new(pair, self.manifold(pair, slack)?, slack, None);
        let (a, b, spot) =
            (&self.movers[pair.a], &self.movers[pair.b], contact.manifold.spots()[0]);
        let mut seats = [a.seat(), b.seat()];
        let mut row = Row::new([0, 1], contact.line(&spot), 0.0, &seats);
        let (closing, still) = (-row.start, STILL * a.speed().max(b.speed()));
        if contact.normal() == DVec3::ZERO || closing <= still.max(REST_SPEED) {
            return None;
        }

        let hit = self.hit_at(&contact, &spot, closing, row.give);
        let Verdict::Bounces { restitution, friction: 0.0 } =
            Verdict::of(self.scripts.formula(&hit)?, &hit)
        else {
            return None;
        };
        let stop = row.shortfall(&seats) * row.mass;
        row.set_impulse(stop, &mut seats);
        row.set_impulse(stop * (1.0 + restitution), &mut seats);
        let twists = seats.map(|seat: Seat| seat.result(row.impulse));
        let rebound = row.line.rate(&twists[0], &twists[1]);
        let pushed = contact.pushed_at(&spot, self.movers);
        if !(row.impulse > 0.0 && rebound > (pushed * kicks_to_rest(restitution)).max(0.0)) {
            return None;
        }

        self.movers[pair.a].set_twist(twists[0]);
        self.movers[pair.b].set_twist(twists[1]);
        self.spend(2);
        self.strain_pair(pair, strain_of(restitution));
        self.world.0.hits += 1;
        self.refresh(&[pair.a, pair.b]);
        Some(())
    }

    /// Whether a mover is a sphere that can touch nothing but the one body that it has been found
    /// near, and that no script or limit has any business with.
    #[inline]
    fn is_lone(&self, mover: &Mover) -> bool {
        let plain = !(mover.hull.is_box() | mover.immovable() | mover.reacts | mover.heaped);
        let body = mover.body;
        (plain & (mover.strain < MAX_STRAIN / 2.0))
            && self.has_no_more_company(mover, 1)
            && self.surroundings.is_clear(body, self.neighbours.disc(body))
    }
}
