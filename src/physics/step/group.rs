//! A meeting, and all that touches the pair at that instant.

use std::mem::take;

use super::Step;
use super::contact::Contact;
use crate::physics::mover::{Mover, Pair, Slot};
use crate::physics::tolerances::{BOND_REACH, BOND_STRAIN, SUPPORT_STRAIN};

impl Step<'_> {
    /// Bounces the group about a pair. If nothing in it is closing hard enough for that, the pair
    /// is pressing or overlapping, and the group is given support.
    pub(super) fn meet(&mut self, pair: Pair) {
        let pair = self.oriented(pair);
        if self.bounce_alone(pair).is_some() {
            return;
        }
        let known = self.bond_of(pair).is_some();
        self.gather(pair);
        let struck = |contact: &Contact| contact.pair == pair && contact.strikes > 0;
        if self.bounce() {
            if !self.contacts.iter().any(struck) {
                self.strain_pair(pair, 1.0);
            }
            self.report_hits();
        } else if self.contacts.is_empty() {
            // The sweep ran out of steps.
            self.strain_pair(pair, BOND_STRAIN);
            self.spend(BOND_STRAIN as usize);
        } else {
            self.support_group();
            self.strain_pair(pair, if known { SUPPORT_STRAIN } else { BOND_STRAIN });
        }
        let members = take(self.members);
        members.iter().for_each(|&slot| self.movers[slot].enlisted = false);
        self.refresh(&members);
        *self.members = members;
    }

    /// Finds every contact that is joined to a pair by bodies that could pass an impulse on, and
    /// puts them in an order that depends on the bodies' state alone. A heap is not searched
    /// through: a shock enters it one pair at a time.
    fn gather(&mut self, seed: Pair) {
        self.contacts.clear();
        self.members.clear();
        self.enlist(seed.a);
        self.enlist(seed.b);
        // The sweep and the manifold round differently, and must not disagree about the seed.
        self.add_contact(seed, 2.0 * self.slack(seed));
        let mut next = 0;
        while let Some(&slot) = self.members.get(next) {
            self.gather_around(slot, seed);
            next += 1;
        }
        self.members.iter().for_each(|&slot| self.movers[slot].searched = false);
        if self.contacts.len() > 1 {
            let mut contacts = take(self.contacts);
            contacts.sort_unstable_by(|one, other| self.by_pair(one.pair, other.pair));
            contacts.dedup_by_key(|contact| contact.pair);
            *self.contacts = contacts;
        }
        for place in 0..self.contacts.len() {
            let Contact { pair, ref manifold, .. } = self.contacts[place];
            self.contacts[place].manifold.plane.normal = self.normal_for(pair, manifold, place);
        }
        self.spend(self.contacts.len());
    }

    fn gather_around(&mut self, slot: Slot, seed: Pair) {
        let body = self.movers[slot].body;
        if self.movers[slot].immovable() {
            return;
        }
        self.surroundings.search(body, self.neighbours.disc(body), self.nearby);
        for place in 0..self.nearby.walls.len() {
            self.consider(Pair::with_wall(slot, self.nearby.walls[place]), seed);
        }
        let met = u8::from(seed.wall().is_none() && (slot == seed.a || slot == seed.b));
        let mover = &self.movers[slot];
        if mover.heaped || self.has_no_more_company(mover, met) {
            return;
        }
        let mut found = take(self.found);
        self.search_near(body, &mut found);
        for &other in &found {
            let other = self.wake(other as usize);
            if !self.movers[other].searched {
                self.consider(Pair::bodies(slot, other), seed);
            }
        }
        *self.found = found;
        self.movers[slot].searched = true;
    }

    /// Whether the broad phase has never found a mover near any but the bodies that it has `met`.
    #[inline]
    pub(super) fn has_no_more_company(&self, mover: &Mover, met: u8) -> bool {
        mover.company <= met && !mover.bonded && !self.neighbours.is_shelved(mover.body)
    }

    fn consider(&mut self, pair: Pair, seed: Pair) {
        if pair.key() != seed.key() && self.add_contact(self.oriented(pair), self.slack(pair)) {
            self.enlist(pair.b);
        }
    }

    /// Adds a pair to the group if it touches, or is held in support across a small gap.
    fn add_contact(&mut self, pair: Pair, slack: f64) -> bool {
        let bond = self.bond_of(pair);
        let reach = match bond {
            Some(place) if self.bonds.list[place].bond.passing => return false,
            Some(_) => slack + BOND_REACH * self.half_width(pair),
            None => slack,
        };
        let Some(manifold) = self.manifold(pair, reach) else { return false };
        self.contacts.push(Contact::new(pair, manifold, slack, bond));
        true
    }

    /// Nothing in a group changes an immovable body, so it is no member.
    pub(super) fn enlist(&mut self, slot: Slot) {
        if !self.movers[slot].immovable() {
            self.enlist_any(slot);
        }
    }

    /// Makes a mover one of those whose events are foreseen again after this one.
    pub(super) fn enlist_any(&mut self, slot: Slot) {
        let mover = &mut self.movers[slot];
        if !mover.enlisted {
            mover.enlisted = true;
            mover.catch_up(self.now);
            self.members.push(slot);
        }
    }
}
