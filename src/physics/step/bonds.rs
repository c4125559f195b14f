//! The bonds in force during a step, found by their pairs.

use std::mem::{replace, take};

use super::Step;
use crate::physics::memory::{Bond, Partner};
use crate::physics::mover::Pair;
use crate::physics::tolerances::{PATIENCE, REST_SPEED};

#[derive(Clone, Copy, Debug)]
pub struct LiveBond {
    pub bond: Bond,
    pub pair: Pair,
    /// It has borne a load in this tick.
    pub loaded: bool,
}

/// The bonds in the order they were made, and a hash table over them with a chain to a bucket.
/// That is several times quicker to fill than a `HashMap`, and it is filled every tick.
#[derive(Default)]
pub struct Bonds {
    pub list: Vec<LiveBond>,
    /// Beside `list`: each pair's key, and the link to the bond before it in its bucket.
    links: Vec<(u64, Link)>,
    buckets: Vec<Link>,
}

/// One more than a place in the list, or zero for none.
type Link = u32;

impl Bonds {
    fn clear(&mut self, expected: usize) {
        self.list.clear();
        self.links.clear();
        self.rehash(expected);
    }

    fn rehash(&mut self, room: usize) {
        self.buckets.clear();
        self.buckets.resize(4 * room.next_power_of_two(), 0);
        (0..self.links.len()).for_each(|place| self.link(place));
    }

    /// Keys are slots, which no script chooses, so one multiplication mixes them enough.
    #[inline]
    fn bucket(&self, key: u64) -> usize {
        let bits = self.buckets.len().trailing_zeros();
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits)) as usize
    }

    #[inline]
    fn link(&mut self, place: usize) {
        let bucket = self.bucket(self.links[place].0);
        self.links[place].1 = replace(&mut self.buckets[bucket], place as Link + 1);
    }

    #[inline]
    fn find(&self, key: u64) -> Option<usize> {
        let mut place = self.buckets[self.bucket(key)].checked_sub(1)? as usize;
        while self.links[place].0 != key {
            place = self.links[place].1.checked_sub(1)? as usize;
        }
        Some(place)
    }

    #[inline]
    fn add(&mut self, pair: Pair, bond: Bond) -> usize {
        let place = self.list.len();
        if 2 * place > self.buckets.len() {
            self.rehash(place);
        }
        self.list.push(LiveBond { bond, pair, loaded: false });
        self.links.push((pair.key(), 0));
        self.link(place);
        place
    }
}

impl Step<'_> {
    /// The place of a pair's bond in the list.
    #[inline]
    pub(super) fn bond_of(&self, pair: Pair) -> Option<usize> {
        let possible =
            self.movers[pair.a].bonded && (pair.wall().is_some() || self.movers[pair.b].bonded);
        if possible { self.bonds.find(pair.key()) } else { None }
    }

    #[inline]
    fn add_bond(&mut self, pair: Pair, bond: Bond) -> usize {
        let place = self.bonds.add(pair, bond);
        self.movers[pair.a].bonded = true;
        match pair.wall() {
            Some(_) => self.movers[pair.a].wall_bond = Some(place as u32),
            None => self.movers[pair.b].bonded = true,
        }
        place
    }

    /// The place of a pair's bond, which is made if there is none.
    pub(super) fn bind(&mut self, pair: Pair) -> usize {
        if let Some(place) = self.bond_of(pair) {
            return place;
        }
        let id = |slot| self.body(slot).id;
        let partner = match pair.wall() {
            Some(wall) => Partner::Wall(wall as u32),
            None => Partner::Body(id(pair.b)),
        };
        let bond = Bond {
            body: id(pair.a),
            partner,
            passing: false,
            patience: PATIENCE,
            friction: 0.0,
            press: REST_SPEED,
            loads: [0.0; 2],
            rubs: [0.0; 2],
        };
        self.add_bond(pair, bond)
    }

    /// Takes up the last tick's bonds, but for those of the `waiting` bodies with each other.
    pub(super) fn load_bonds(&mut self, waiting: &[usize]) {
        self.bonds.clear(self.world.0.memory.bonds.len());
        let bonds = take(&mut self.world.0.memory.bonds);
        for bond in &bonds {
            let Some(a) = self.wake_by_id(bond.body) else { continue };
            let pair = match bond.partner {
                Partner::Wall(wall) => Some(Pair::with_wall(a, wall as usize)),
                Partner::Body(other) => self.wake_by_id(other).map(|b| Pair::bodies(a, b)),
            };
            let waits = |slot| waiting.binary_search(&self.movers[slot].body).is_ok();
            let Some(pair) = pair.filter(|p| p.wall().is_some() || !(waits(p.a) || waits(p.b)))
            else {
                continue;
            };
            if !bond.passing || self.manifold(pair, self.slack(pair)).is_some() {
                self.add_bond(pair, *bond);
            }
        }
        self.world.0.memory.bonds = bonds;
    }

    pub(super) fn store_bonds(&mut self) {
        let present = |pair: Pair| !self.movers[pair.a].removed && !self.movers[pair.b].removed;
        let lasting = self.bonds.list.iter().filter(|live| present(live.pair)).filter_map(|live| {
            let Bond { patience, passing, .. } = live.bond;
            let patience = if passing { patience } else { patience.checked_sub(1)? };
            Some(Bond { patience, ..live.bond })
        });
        self.world.0.memory.bonds.clear();
        self.world.0.memory.bonds.extend(lasting);
    }
}
