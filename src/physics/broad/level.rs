//! Discs of about one size, sorted by the cell that holds their centre.

use std::mem::take;

use glam::DVec2;

use super::disc::{Disc, Discs, Filed, LANES};
use super::sieve::Sieve;
use crate::physics::prefetch::{prefetch, prefetch_at};

/// Adding this to a number leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// A cell is a little wider than any disc, so discs that overlap are in neighbouring cells.
const CELL_RADII: f64 = 2.01;

/// How many discs ahead the sort asks for memory.
const SORT_AHEAD: usize = 24;

/// A disc that overlaps some of four others.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    body: u32,
    /// The place of the first of the four, and a bit for each that it overlaps.
    first: u32,
    lanes: u32,
}

/// The cells of the endless plane are numbered row by row, and wrapped round a table about as long
/// as the list of discs. So empty space costs nothing, and a run of cells is a run of discs.
#[derive(Default)]
pub struct Level {
    discs: Discs,
    /// Where each bucket starts in `discs`, and last where they end.
    starts: Vec<u32>,
    /// The bucket of each disc, in the order given.
    buckets: Vec<u32>,
    largest: f32,
    cells_per_metre: f64,
    /// The step from a cell's number to that of the cell above.
    stride: u32,
    mask: u32,
}

impl Level {
    /// `extremes` are those of the entries.
    pub fn build(&mut self, entries: &[Filed], extremes: [Disc; 2]) {
        self.lay_out(entries.len(), extremes);
        let (mut starts, mut buckets) = (take(&mut self.starts), take(&mut self.buckets));
        starts.clear();
        starts.resize(self.mask as usize + 3, 0);

        // A counting sort. The counts sit two along, so that filling leaves the starts in place.
        buckets.clear();
        buckets.extend(entries.iter().map(|entry| self.bucket(entry.disc)));
        for &bucket in &buckets {
            starts[bucket as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let sorted = self.discs.resize(entries.len());
        for (nth, (&entry, &bucket)) in entries.iter().zip(&buckets).enumerate() {
            if let Some(&coming) = buckets.get(nth + SORT_AHEAD) {
                prefetch_at(sorted, starts[coming as usize + 1] as usize);
            }
            let next = &mut starts[bucket as usize + 1];
            sorted[*next as usize] = entry;
            *next += 1;
        }
        (self.starts, self.buckets) = (starts, buckets);
    }

    fn lay_out(&mut self, count: usize, [low, high]: [Disc; 2]) {
        let buckets = (count * 3 / 2).next_power_of_two().max(16) as u32;
        self.largest = high.radius;
        self.cells_per_metre = (CELL_RADII * f64::from(high.radius)).recip();
        self.mask = buckets - 1;
        // Rows that fit are laid end to end. Longer ones are staggered by the golden ratio.
        let columns = f64::from(high.x - low.x) * self.cells_per_metre + 3.0;
        let fits = columns < f64::from(buckets / 4);
        self.stride = if fits { columns as u32 } else { (f64::from(buckets) * 0.382) as u32 } | 1;
    }

    #[inline]
    fn cell(&self, coordinate: f64) -> u32 {
        (coordinate * self.cells_per_metre + ROUNDER).to_bits() as u32
    }

    #[inline]
    fn number(&self, x: f64, y: f64) -> u32 {
        self.cell(y).wrapping_mul(self.stride).wrapping_add(self.cell(x))
    }

    #[inline]
    fn bucket(&self, disc: Disc) -> u32 {
        self.number(disc.x.into(), disc.y.into()) & self.mask
    }

    pub fn entries(&self) -> &[Filed] {
        self.discs.all()
    }

    /// Roughly the work of searching this level once for each disc of another.
    pub fn cost_of_searching_for(&self, other: &Level) -> f64 {
        let rows = 2.0 + 2.0 * f64::from(other.largest) * self.cells_per_metre;
        other.discs.len() as f64 * rows.min(self.discs.len() as f64)
    }

    /// Finds every overlapping pair within the level, or gives up once there are more than `most`.
    /// Discs are taken four at a time, and tested only against later ones: the rest of their cells,
    /// the next cell, and the cells above those.
    #[inline(never)] // It needs all the registers.
    pub fn pairs(
        &self,
        touches: &mut Sieve<Touch>,
        pairs: &mut Vec<[u32; 2]>,
        most: usize,
    ) -> Option<()> {
        touches.clear();
        let entries = self.entries();
        let start = |bucket: u32| self.starts[bucket as usize] as usize;
        for (nth, members) in entries.chunks(LANES).enumerate() {
            let (first, quad) = (nth * LANES, self.discs.quad(nth * LANES));
            let present = (1 << members.len()) - 1;
            // `lanes` says which of the four the first of `run` is to be tested against. Each later
            // one is tested against one more, so that within the four a pair is found just once.
            let mut test = |run: &[Filed], mut lanes: u32| {
                touches.offer_all(run, |&Filed { disc, body }| {
                    let overlaps = quad.overlaps(disc, 1.0) & lanes & present;
                    lanes = lanes << 1 | 1;
                    (Touch { body, first: first as u32, lanes: overlaps }, overlaps != 0)
                });
            };
            let (low, high) =
                (self.bucket(members[0].disc), self.bucket(members[members.len() - 1].disc));
            test(&entries[first + 1..start(high + 2)], 1);
            if high == self.mask {
                test(&entries[..start(1)], !0);
            }
            let above = (low + self.stride - 1) & self.mask;
            let end = above + (high - low + 3).min(self.mask + 1);
            test(&entries[start(above)..start(end.min(self.mask + 1))], !0);
            if end > self.mask + 1 {
                test(&entries[..start(end & self.mask)], !0);
            }
            if touches.kept().len() > most + entries.len() {
                return None;
            }
        }
        for &Touch { body, first, lanes } in touches.kept() {
            self.discs.visit(first as usize, lanes, &mut |other| {
                if other.body != body {
                    pairs.push([body, other.body]);
                }
            });
        }
        (pairs.len() <= most).then_some(())
    }

    /// Visits the discs that, scaled by `scale`, overlap `disc`; some perhaps twice.
    #[inline]
    pub fn search(&self, disc: Disc, scale: f32, visit: &mut impl FnMut(&Filed)) {
        let reach = f64::from(disc.radius) + f64::from(self.largest * scale);
        let across = 2.0 * reach * self.cells_per_metre + 2.0;
        if across * across >= f64::from(self.mask) {
            return self.discs.scan(0..self.discs.len(), disc, scale, visit);
        }
        let (low, high) = (disc.centre() - reach, disc.centre() + reach);
        // Cells wrap for a search too far off to find anything, so bound the counts.
        let count = |low, high| self.cell(high).wrapping_sub(self.cell(low)).min(across as u32) + 1;
        let columns = count(low.x, high.x);
        let mut first = self.number(low.x, low.y);
        for _ in 0..count(low.y, high.y) {
            self.scan_cells(first, columns, disc, scale, visit);
            first = first.wrapping_add(self.stride);
        }
    }

    /// Starts to load where the cells about `point` start or, once that has come, their `discs`.
    #[inline]
    pub fn prefetch(&self, point: DVec2, discs: bool) {
        let corner = self.number(point.x, point.y).wrapping_sub(2 * self.stride + 2);
        for first in [0, 1, 2, 3, 4].map(|row| corner.wrapping_add(row * self.stride)) {
            let start = &self.starts[(first & self.mask) as usize];
            if discs {
                prefetch_at(self.entries(), *start as usize);
                prefetch_at(self.entries(), *start as usize + LANES);
            } else {
                prefetch(start);
            }
        }
    }

    #[inline(always)]
    fn scan_cells(
        &self,
        first: u32,
        count: u32,
        disc: Disc,
        scale: f32,
        visit: &mut impl FnMut(&Filed),
    ) {
        let start = |bucket: u32| self.starts[bucket as usize] as usize;
        let first = first & self.mask;
        let mut end = first + count;
        if end > self.mask + 1 {
            self.discs.scan(0..start(end & self.mask), disc, scale, visit);
            end = self.mask + 1;
        }
        self.discs.scan(start(first)..start(end), disc, scale, visit);
    }
}
