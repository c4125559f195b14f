//! Support carries on from one wall to the next, as if a line of them were one surface.

use glam::DVec3;

use super::Step;
use super::contact::{Contact, Verdict};
use crate::physics::broad::Disc;
use crate::physics::mover::{Link, Pair, Slot};
use crate::physics::tolerances::{REST_SPEED, SMOOTH_JOINT};

impl Step<'_> {
    /// The greatest closing speed along `normal` that a mover in support on a wall owes to that
    /// support, and to the bend at the next wall. `None` if that is no smooth joint.
    fn press_at_joint(&self, slot: Slot, normal: DVec3) -> Option<f64> {
        let mover = &self.movers[slot];
        let last = &self.bonds.list[mover.wall_bond.place()?];
        let wall = &self.world.walls()[last.pair.wall()?];
        let bend = (wall.b - wall.a).normalize_or_zero().dot(normal.truncate()).abs();
        let smooth = normal.z == 0.0 && 1.0 - bend * bend > SMOOTH_JOINT * SMOOTH_JOINT;
        let pressing = !last.bond.passing && last.bond.press > REST_SPEED;
        (smooth && pressing).then(|| last.bond.press + bend * mover.speed())
    }

    /// Whether a body has only come to the bend where the next wall begins.
    pub(super) fn rubs_on(&self, contact: &Contact, closing: f64) -> bool {
        let press =
            contact.pair.wall().and_then(|_| self.press_at_joint(contact.pair.a, contact.normal()));
        press.is_some_and(|press| closing <= press)
    }

    /// Bonds each body that rests on a wall to the walls it has slid onto since, so that it does
    /// not tip over the end of the first.
    pub(super) fn follow_walls(&mut self) {
        for place in 0..self.bonds.list.len() {
            let slot = self.bonds.list[place].pair.a;
            let mover = &self.movers[slot];
            if mover.wall_bond != Link::to(place) || mover.immovable() {
                continue;
            }
            let disc = Disc::new(mover.flight.position.truncate(), mover.hull.radius());
            self.surroundings.search(mover.body, disc, self.nearby);
            self.nearby.walls.sort_unstable();
            for nth in 0..self.nearby.walls.len() {
                self.follow_wall(Pair::with_wall(slot, self.nearby.walls[nth]));
            }
        }
    }

    fn follow_wall(&mut self, pair: Pair) {
        if self.bond_of(pair).is_some() {
            return;
        }
        let slack = self.slack(pair);
        let Some(manifold) = self.manifold(pair, slack) else { return };
        let Some(press) = self.press_at_joint(pair.a, manifold.plane.normal) else { return };
        self.contacts.clear();
        self.contacts.push(Contact::new(pair, manifold, slack, None));
        self.consult(0);
        if let Verdict::Bounces { friction, .. } = self.contacts[0].verdict {
            let bond = self.bind(pair);
            let bond = &mut self.bonds.list[bond].bond;
            (bond.friction, bond.press) = (friction, press);
        }
    }
}
