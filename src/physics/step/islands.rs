//! The start of a tick: each island of bonded bodies is given support before anything moves.

use std::mem::take;

use super::Step;
use super::contact::Contact;
use super::support::Occasion;
use crate::physics::tolerances::{BOND_REACH, HEAP_PAIRS};

/// Sorts bonds by the island that they belong to.
#[derive(Default)]
pub struct Islands {
    /// By slot: a forest with one tree to an island.
    parents: Vec<u32>,
    /// The root of each solid bond's island, and the bond's place.
    bonds: Vec<(u32, u32)>,
}

impl Islands {
    fn root(&mut self, mut slot: u32) -> u32 {
        while self.parents[slot as usize] != slot {
            let above = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = above;
            slot = above;
        }
        slot
    }
}

impl Step<'_> {
    pub(super) fn support_islands(&mut self) {
        let mut islands = take(self.islands);
        self.find_islands(&mut islands);
        for island in islands.bonds.chunk_by(|a, b| a.0 == b.0) {
            let large = island.len() > HEAP_PAIRS;
            self.contacts.clear();
            island.iter().for_each(|&(_, place)| self.take_up(place as usize, large));
            if !self.contacts.is_empty() {
                self.choose_missing_normals();
                self.support(Occasion { warm: true, large });
            }
        }
        *self.islands = islands;
    }

    /// An immovable body passes nothing on, so like a wall it joins no two islands.
    fn find_islands(&self, islands: &mut Islands) {
        islands.parents.clear();
        islands.parents.extend(0..self.movers.len() as u32);
        islands.bonds.clear();
        for (live, place) in self.bonds.list.iter().zip(0..).filter(|(live, _)| !live.bond.passing)
        {
            let movable = [live.pair.a, live.pair.b]
                .map(|slot| (!self.movers[slot].immovable()).then_some(slot.0));
            if let [Some(a), Some(b)] = movable {
                let (a, b) = (islands.root(a), islands.root(b));
                islands.parents[a.max(b) as usize] = a.min(b);
            }
            islands.bonds.extend(movable[0].or(movable[1]).map(|slot| (slot, place)));
        }
        for entry in 0..islands.bonds.len() {
            islands.bonds[entry].0 = islands.root(islands.bonds[entry].0);
        }
        islands.bonds.sort_unstable();
    }

    /// Makes a bond a contact, unless its pair has moved apart or is about to hit.
    fn take_up(&mut self, place: usize, large: bool) {
        let pair = self.bonds.list[place].pair;
        if large {
            for slot in [pair.a, pair.b] {
                self.movers[slot].heaped = !self.movers[slot].immovable();
            }
        }
        let slack = self.slack(pair);
        let manifold = self.manifold(pair, slack + BOND_REACH * self.half_width(pair));
        let bond = &mut self.bonds.list[place].bond;
        let Some(contact) =
            manifold.map(|manifold| Contact::new(pair, manifold, slack, Some(place)))
        else {
            // The pair of a heap is not bouncing to rest, and has nothing to wait for.
            bond.patience = if bond.in_heap() { 0 } else { bond.patience };
            (bond.loads, bond.rubs) = Default::default();
            return;
        };
        let hits = |spot| {
            contact.closing_at(spot, self.movers) - contact.pushed_at(spot, self.movers)
                > bond.press
        };
        if bond.in_heap()
            || !contact.touching().any(|(_, spot)| hits(spot)) && !hits(&contact.focus(self.movers))
        {
            self.contacts.push(contact);
        }
    }
}
