//! The bonds in force during a step, found by their pairs.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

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

#[derive(Default)]
pub struct Bonds {
    pub list: Vec<LiveBond>,
    places: HashMap<u64, u32, BuildHasherDefault<PairHasher>>,
}

/// Keys are slots, which no script chooses, so one multiplication mixes them enough.
#[derive(Default)]
struct PairHasher(u64);

impl Hasher for PairHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        let product = u128::from(self.0 ^ key) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Step<'_> {
    /// The place of a pair's bond in the list.
    #[inline]
    pub(super) fn bond_of(&self, pair: Pair) -> Option<usize> {
        let possible =
            self.movers[pair.a].bonded && (pair.wall().is_some() || self.movers[pair.b].bonded);
        if possible {
            self.bonds.places.get(&pair.key()).map(|&place| place as usize)
        } else {
            None
        }
    }

    fn add_bond(&mut self, pair: Pair, bond: Bond) -> usize {
        let Bonds { list, places } = self.bonds;
        for slot in [pair.a, pair.b] {
            self.movers[slot].bonded = true;
        }
        *places.entry(pair.key()).or_insert_with(|| {
            if pair.wall().is_some() {
                self.movers[pair.a].wall_bond = Some(list.len() as u32);
            }
            list.push(LiveBond { bond, pair, loaded: false });
            list.len() as u32 - 1
        }) as usize
    }

    /// The place of a pair's bond, which is made if there is none.
    pub(super) fn bind(&mut self, pair: Pair) -> usize {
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
        self.bonds.list.clear();
        self.bonds.places.clear();
        let bonds = std::mem::take(&mut self.world.0.memory.bonds);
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
