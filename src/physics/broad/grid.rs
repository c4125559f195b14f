//! Discs of any size, in one level for each range of sizes.

use glam::DVec2;

use super::disc::{Disc, Filed, extremes};
use super::level::{Level, Touch};
use super::sieve::Sieve;

/// Radii are sorted into classes, two to an octave. A level spans this many.
const LEVEL_CLASSES: usize = 3;

/// So few discs are no burden on the next level up, and not worth a level of their own.
const FEW: usize = 16;

#[derive(Default)]
pub struct Grid {
    /// Those past `used` keep their memory for later.
    levels: Vec<Level>,
    used: usize,
    by_level: Vec<Vec<Filed>>,
    touches: Sieve<Touch>,
}

fn class(disc: Disc) -> usize {
    (disc.radius.to_bits() >> (f32::MANTISSA_DIGITS - 2)) as usize
}

impl Grid {
    pub fn build(&mut self, entries: &[Filed]) {
        let [least, most] = extremes(entries);
        let (low, high) = (class(least), class(most));
        if entries.is_empty() {
            self.use_levels(0);
        } else if entries.len() <= FEW || high - low < LEVEL_CLASSES {
            self.use_levels(1);
            self.levels[0].build(entries, [least, most]);
        } else {
            self.build_levels(entries, low, high);
        }
    }

    fn use_levels(&mut self, count: usize) {
        self.used = count;
        self.levels.resize_with(count.max(self.levels.len()), Level::default);
        self.by_level.resize_with(self.levels.len(), Vec::new);
    }

    fn build_levels(&mut self, entries: &[Filed], low: usize, high: usize) {
        let mut counts = vec![0; high - low + 1];
        for entry in entries {
            counts[class(entry.disc) - low] += 1;
        }
        let levels = assign_levels(&counts);
        self.use_levels(levels[high - low] + 1);
        self.by_level.iter_mut().for_each(Vec::clear);
        for &entry in entries {
            self.by_level[levels[class(entry.disc) - low]].push(entry);
        }
        for (level, entries) in self.levels[..self.used].iter_mut().zip(&self.by_level) {
            level.build(entries, extremes(entries));
        }
    }

    fn levels(&self) -> &[Level] {
        &self.levels[..self.used]
    }

    /// Finds every overlapping pair, some perhaps twice; or gives up once there are more than `most`.
    pub fn pairs(&mut self, pairs: &mut Vec<[u32; 2]>, most: usize) -> Option<()> {
        for (rank, level) in self.levels[..self.used].iter().enumerate() {
            level.pairs(&mut self.touches, pairs, most)?;
            self.levels[..rank].iter().try_for_each(|smaller| join(level, smaller, pairs, most))?;
        }
        Some(())
    }

    /// The same for a disc in this grid and one in another, in that order.
    pub fn pairs_with(&self, other: &Grid, pairs: &mut Vec<[u32; 2]>, most: usize) -> Option<()> {
        for level in self.levels() {
            other.levels().iter().try_for_each(|theirs| join(level, theirs, pairs, most))?;
        }
        Some(())
    }

    #[inline]
    pub fn prefetch(&self, point: DVec2, discs: bool) {
        for level in self.levels() {
            level.prefetch(point, discs);
        }
    }

    /// Visits the discs that, scaled by `scale`, overlap `disc`; some perhaps twice.
    #[inline]
    pub fn search(&self, disc: Disc, scale: f32, mut visit: impl FnMut(&Filed)) {
        for level in self.levels() {
            level.search(disc, scale, &mut visit);
        }
    }
}

/// The level of each class, given how many discs are in it.
fn assign_levels(counts: &[usize]) -> Vec<usize> {
    let (mut level, mut first_class, mut members) = (0, 0, 0);
    let assign = |(class, &count): (usize, &usize)| {
        if members <= FEW {
            first_class = class;
        } else if count > 0 && class - first_class >= LEVEL_CLASSES {
            (level, first_class, members) = (level + 1, class, 0);
        }
        members += count;
        level
    };
    counts.iter().enumerate().map(assign).collect()
}

/// Finds the pairs between two levels, searching whichever is the cheaper to search.
fn join(a: &Level, b: &Level, pairs: &mut Vec<[u32; 2]>, most: usize) -> Option<()> {
    let in_order = b.cost_of_searching_for(a) < a.cost_of_searching_for(b);
    let (listed, searched) = if in_order { (a, b) } else { (b, a) };
    listed.entries().iter().try_for_each(|&Filed { disc, body }| {
        searched.search(disc, 1.0, &mut |other| {
            pairs.push(if in_order { [body, other.body] } else { [other.body, body] });
        });
        (pairs.len() <= most).then_some(())
    })
}
