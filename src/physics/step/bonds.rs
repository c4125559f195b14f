//! The bonds in force during a step, found by their pairs.

use std::mem::{replace, take};

use super::Step;
use crate::physics::memory::{Bond, Partner};
use crate::physics::mover::{Link, Pair};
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

impl Bonds {
    /// Builds the table afresh, with room for as many bonds again.
    fn rehash(&mut self) {
        self.buckets.clear();
        self.buckets.resize(2 * (self.list.len() + 1).next_power_of_two(), Link::NONE);
        self.links.clear();
        self.links.extend(self.list.iter().map(|live| (live.pair.key(), Link::NONE)));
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
        self.links[place].1 = replace(&mut self.buckets[bucket], Link::to(place));
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        let mut place = self.buckets[self.bucket(key)].place()?;
        while self.links[place].0 != key {
            place = self.links[place].1.place()?;
        }
        Some(place)
    }

    /// Adds the latest bond to the table.
    fn link_last(&mut self) {
        match self.list.last() {
            Some(live) if self.list.len() <= self.buckets.len() => {
                self.links.push((live.pair.key(), Link::NONE));
                self.link(self.links.len() - 1);
            }
            _ => self.rehash(),
        }
    }
}

impl Step<'_> {
    /// The place of a pair's bond in the list.
    #[inline(always)]
    pub(super) fn bond_of(&self, pair: Pair) -> Option<usize> {
        let possible =
            self.movers[pair.a].bonded && (pair.wall().is_some() || self.movers[pair.b].bonded);
        if possible { self.bonds.find(pair.key()) } else { None }
    }

    /// The bond cannot be found until it is in the table too.
    #[inline(always)]
    fn add_bond(&mut self, pair: Pair, bond: Bond) -> usize {
        let place = self.bonds.list.len();
        self.bonds.list.push(LiveBond { bond, pair, loaded: false });
        self.movers[pair.a].bonded = true;
        match pair.wall() {
            Some(_) => self.movers[pair.a].wall_bond = Link::to(place),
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
        let place = self.add_bond(pair, bond);
        self.bonds.link_last();
        place
    }

    /// Takes up the last tick's bonds, but for those of the `waiting` bodies with each other.
    pub(super) fn load_bonds(&mut self, waiting: &[usize]) {
        self.bonds.list.clear();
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
        self.bonds.rehash();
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
