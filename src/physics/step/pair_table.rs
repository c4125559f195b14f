//! Finding a pair's place in a list.

use std::mem::replace;

use crate::physics::ids::{Link, Pair};
use crate::physics::prefetch::prefetch_at;

/// A hash table with a chain to a bucket. That is several times quicker to fill than a `HashMap`,
/// and it is filled every tick.
#[derive(Default)]
pub struct PairTable {
    /// By place: the pair's key, and the link to the one before it in its bucket.
    links: Vec<(u64, u32, Link)>,
    buckets: Vec<Link>,
}

impl PairTable {
    /// Starts afresh with these pairs, and room for as many again.
    pub fn fill(&mut self, pairs: impl Iterator<Item = Pair>) {
        self.links.clear();
        self.links.extend(pairs.map(unlinked));
        self.rehash();
    }

    /// Gives a pair the next place.
    pub fn push(&mut self, pair: Pair) {
        self.links.push(unlinked(pair));
        if self.links.len() <= self.buckets.len() {
            self.link(self.links.len() - 1);
        } else {
            self.rehash();
        }
    }

    #[inline(always)]
    pub fn find(&self, pair: Pair) -> Option<usize> {
        let key = pair.key();
        let mut place = self.buckets[self.bucket(key)].place()?;
        while (self.links[place].0, self.links[place].1) != key {
            place = self.links[place].2.place()?;
        }
        Some(place)
    }

    /// Starts to load what [`Self::find`] will read, and returns the place that it will likely find.
    #[inline(always)]
    pub fn prefetch(&self, pair: Pair) -> usize {
        let place = self.buckets[self.bucket(pair.key())].place().unwrap_or(0);
        prefetch_at(&self.links, place);
        place
    }

    fn rehash(&mut self) {
        self.buckets.clear();
        self.buckets.resize(2 * (self.links.len() + 1).next_power_of_two(), Link::NONE);
        (0..self.links.len()).for_each(|place| self.link(place));
    }

    /// Keys are ids, which no script chooses, so one multiplication mixes them enough.
    #[inline(always)]
    fn bucket(&self, (movers, parts): (u64, u32)) -> usize {
        let key = movers ^ u64::from(parts) << 16;
        let bits = self.buckets.len().trailing_zeros();
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits)) as usize
    }

    #[inline(always)]
    fn link(&mut self, place: usize) {
        let bucket = self.bucket((self.links[place].0, self.links[place].1));
        self.links[place].2 = replace(&mut self.buckets[bucket], Link::to(place));
    }
}

#[inline(always)]
fn unlinked(pair: Pair) -> (u64, u32, Link) {
    let (movers, parts) = pair.key();
    (movers, parts, Link::NONE)
}
