//! The start of a tick: each island of bonded bodies is given support before anything moves.

use std::mem::take;

use super::Step;
use super::contact::Contact;
use super::support::Occasion;
use crate::physics::mover::Slot;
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
            self.clear_solver();
            island.iter().for_each(|&(_, place)| self.take_up(place as usize, large));
            self.support(Occasion { warm: true, large });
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
            let movable = |slot: Slot| (!self.movers[slot].immovable()).then_some(slot.0);
            let (a, b) = (movable(live.pair.a), movable(live.pair.b));
            if let (Some(a), Some(b)) = (a, b) {
                let (a, b) = (islands.root(a), islands.root(b));
                islands.parents[a.max(b) as usize] = a.min(b);
            }
            islands.bonds.extend(a.or(b).map(|slot| (slot, place)));
        }
        for entry in 0..islands.bonds.len() {
            islands.bonds[entry].0 = islands.root(islands.bonds[entry].0);
        }
        islands.bonds.sort_unstable();
    }

    /// Gives the solver a bond, unless its pair has moved apart or is about to hit.
    #[inline]
    fn take_up(&mut self, place: usize, large: bool) {
        let pair = self.bonds.list[place].pair;
        if large {
            for slot in [pair.a, pair.b] {
                self.movers[slot].heaped = !self.movers[slot].immovable();
            }
        }
        let (slack, size) = (self.slack(pair), self.half_width(pair));
        let Some(manifold) = &mut self.manifold(pair, slack + BOND_REACH * size) else {
            // The pair of a heap is not bouncing to rest, and has nothing to wait for.
            let bond = &mut self.bonds.list[place].bond;
            bond.patience = if bond.in_heap() { 0 } else { bond.patience };
            (bond.loads, bond.rubs) = Default::default();
            return;
        };
        manifold.plane.normal = self.normal_for(pair, manifold, self.props.len());
        let bond = &self.bonds.list[place].bond;
        let hits = || {
            let contact = Contact::new(pair, *manifold, slack, Some(place));
            let spot = contact.focus(self.movers);
            contact.closing_at(&spot, self.movers) - contact.pushed_at(&spot, self.movers)
                > bond.press
        };
        if bond.in_heap() || !hits() {
            self.add_props(pair, manifold, slack, place);
        }
    }
}
