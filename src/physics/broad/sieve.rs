//! A list that is added to without branching.

use crate::physics::prefetch::AHEAD;

/// The processor cannot predict whether two discs overlap, and a mispredicted branch costs more
/// than the test. So every item is written, and the next overwrites it if it was not wanted.
#[derive(Default)]
pub struct Sieve<T> {
    /// Runs on past those that are kept.
    items: Vec<T>,
    kept: usize,
}

impl<T: Copy + Default> Sieve<T> {
    #[inline]
    pub fn clear(&mut self) {
        self.kept = 0;
    }

    /// Offers what `judge` makes of each of `things`.
    #[inline(always)]
    pub fn offer_all<S>(&mut self, things: &[S], mut judge: impl FnMut(&S) -> (T, bool)) {
        let mut kept = self.kept;
        if self.items.len() < kept + things.len() {
            self.items.resize(2 * (kept + things.len()), T::default());
        }
        let items = &mut self.items[..];
        for thing in things {
            let (item, wanted) = judge(thing);
            items[kept] = item;
            kept += usize::from(wanted);
        }
        self.kept = kept;
    }

    #[inline]
    pub fn kept(&self) -> &[T] {
        &self.items[..self.kept]
    }
}

/// As [`Vec::retain`], without branching. `wanted` is also given a later item, to prefetch for.
#[inline(always)]
pub fn sift<T: Copy>(list: &mut Vec<T>, wanted: impl Fn(T, T) -> bool) {
    let mut kept = 0;
    for place in 0..list.len() {
        let item = list[place];
        list[kept] = item;
        kept += usize::from(wanted(item, list[(place + AHEAD).min(list.len() - 1)]));
    }
    list.truncate(kept);
}
