//! Discs of about one size, sorted by the cell that holds their centre.

use super::disc::{Disc, Discs, Filed};

/// Adding this to a number leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// A cell is a little wider than any disc, so discs that overlap are in neighbouring cells.
const CELL_RADII: f64 = 2.01;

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
        self.starts.clear();
        self.starts.resize(self.mask as usize + 3, 0);
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.clear();
        buckets.extend(entries.iter().map(|entry| self.bucket(entry.disc)));

        // A counting sort. The counts sit two along, so that filling leaves the starts in place.
        for &bucket in &buckets {
            self.starts[bucket as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.discs.resize(entries.len());
        for (&entry, &bucket) in entries.iter().zip(&buckets) {
            let next = &mut self.starts[bucket as usize + 1];
            self.discs.set(*next as usize, entry);
            *next += 1;
        }
        self.buckets = buckets;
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

    /// Finds every overlapping pair within the level. Each disc looks only ahead: at the rest of
    /// its cell, the next cell, and the three above.
    pub fn pairs(&self, pairs: &mut Vec<[u32; 2]>) {
        for (place, &Filed { disc, body }) in self.entries().iter().enumerate() {
            let mut found = |other| {
                if other != body {
                    pairs.push([body, other]);
                }
            };
            let bucket = self.bucket(disc);
            let end = self.starts[bucket as usize + 2] as usize;
            self.discs.scan(place + 1..end, disc, 1.0, &mut found);
            if bucket == self.mask {
                self.scan_cells(0, 1, disc, 1.0, &mut found);
            }
            self.scan_cells(bucket + self.stride - 1, 3, disc, 1.0, &mut found);
        }
    }

    /// Visits the bodies whose discs, scaled by `scale`, overlap `disc`; some perhaps twice.
    #[inline]
    pub fn search(&self, disc: Disc, scale: f32, visit: &mut impl FnMut(u32)) {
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

    #[inline(always)]
    fn scan_cells(
        &self,
        first: u32,
        count: u32,
        disc: Disc,
        scale: f32,
        visit: &mut impl FnMut(u32),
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
