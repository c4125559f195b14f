//! Turns closed outlines into pixels, each with the share of it that is covered.
//!
//! Every edge adds, to the cells it passes through, the change of coverage that it causes from left
//! to right. Summing a row gives the coverage. Only the blocks of cells that an edge touched are
//! visited, so a shape costs its perimeter plus plain fills. The sums are of whole numbers, and so
//! exact: outlines that turn the same way add up without a seam, one that turns the other way cuts
//! a hole, and outside them the coverage is zero.

use glam::DVec2;
use wide::bytemuck::cast;
use wide::i32x4;

use super::pixel::{Area, BLOCK, Block, OPAQUE, Point, splat};

/// Positions are in 256ths of a pixel, and so coverage is in 65,536ths.
const FINE_BITS: u32 = 8;
const FINE: i32 = 1 << FINE_BITS;
/// In pixels: differences between points must not overflow.
const FURTHEST: f64 = 1e300;
const SLOPE_BITS: u32 = 24;
/// Rows that are worked on together: few enough that their cells stay in the cache.
const BAND: usize = 32;
const BLOCKS_PER_WORD: usize = u64::BITS as usize;

/// Some pixels of one row.
pub(super) enum Piece {
    /// The coverage of each pixel of a block, which may reach past the outline and the clip.
    Block(Block),
    Run {
        length: usize,
        coverage: u32,
    },
}

/// Between fills, `cells` and `touched` are all zero and `edges` is empty.
#[derive(Default)]
pub(super) struct Raster {
    edges: Vec<[Point; 2]>,
    cells: Vec<i32>,
    /// A bit for each block of cells.
    touched: Vec<u64>,
}

impl Raster {
    /// Adds what matters of an edge inside `clip`. Parts to either side are pressed onto that side,
    /// where they still open or close the rows they span.
    #[inline]
    pub fn add_edge(&mut self, from: DVec2, to: DVec2, clip: Area) {
        let (min, max) = (clip.min.as_dvec2(), clip.max.as_dvec2());
        let inside = |at: DVec2| min.cmple(at).all() && at.cmple(max).all();
        if inside(from) && inside(to) {
            self.push(from, to);
        } else {
            self.add_clipped(from, to, min, max);
        }
    }

    fn add_clipped(&mut self, from: DVec2, to: DVec2, min: DVec2, max: DVec2) {
        // Even a point that is infinite or NaN gets one place, so that the outline still closes.
        let tame = |part: f64| if part.is_nan() { 0.0 } else { part.clamp(-FURTHEST, FURTHEST) };
        let [from, to] = [from, to].map(|at| at.map(tame));
        if from.y.max(to.y) <= min.y || from.y.min(to.y) >= max.y {
            return;
        }
        let step = to - from;
        let crossings = [(min - from) / step, (max - from) / step];
        let mut cuts = [crossings[0].x, crossings[0].y, crossings[1].x, crossings[1].y, 1.0]
            .map(|cut| if cut > 0.0 { cut.min(1.0) } else { 0.0 });
        cuts.sort_unstable_by(f64::total_cmp);
        let mut start = from.clamp(min, max);
        for cut in cuts {
            let end = if cut < 1.0 { from + step * cut } else { to }.clamp(min, max);
            self.push(start, end);
            start = end;
        }
    }

    #[inline]
    fn push(&mut self, from: DVec2, to: DVec2) {
        let fine = |part: f64| (part * f64::from(FINE) + 0.5) as i32;
        let [from, to] =
            [Point::new(fine(from.x), fine(from.y)), Point::new(fine(to.x), fine(to.y))];
        if from.y != to.y {
            self.edges.push([from, to]);
        }
    }

    /// About how many cells the edges added so far pass through.
    pub fn cost(&self) -> u64 {
        let length = |[a, b]: &[Point; 2]| (a.x.abs_diff(b.x) + a.y.abs_diff(b.y)) >> FINE_BITS;
        self.edges.iter().map(|edge| u64::from(length(edge)) + 1).sum()
    }

    pub fn discard(&mut self) {
        self.edges.clear();
    }

    /// Calls `paint` with each piece that the edges enclose and where it starts, and forgets them.
    pub fn fill(&mut self, mut paint: impl FnMut(Point, Piece)) {
        let Some(area) = self.extent() else { return };
        // An odd number of blocks keeps the rows from crowding into a few sets of the cache.
        let blocks = (area.width() + 1).div_ceil(BLOCK) | 1;
        let (stride, words) = (blocks * BLOCK, blocks.div_ceil(BLOCKS_PER_WORD));
        self.cells.resize(self.cells.len().max(stride * BAND), 0);
        self.touched.resize(self.touched.len().max(words * BAND), 0);
        for top in (area.min.y..area.max.y).step_by(BAND) {
            let mut grid =
                Grid { cells: &mut self.cells, touched: &mut self.touched, stride, words };
            let origin = Point::new(area.min.x * FINE, top * FINE);
            for &[from, to] in &self.edges {
                if from.y.max(to.y) > origin.y && from.y.min(to.y) < origin.y + BAND as i32 * FINE {
                    grid.trace(from - origin, to - origin);
                }
            }
            for (row, y) in (top..area.max.y).take(BAND).enumerate() {
                let blocks = self.cells[row * stride..].as_chunks_mut().0;
                sum_row(&mut self.touched[row * words..][..words], blocks, |column, piece| {
                    paint(Point::new(area.min.x + column as i32, y), piece);
                });
            }
        }
        self.edges.clear();
    }

    /// The pixels that hold the ends of all edges.
    fn extent(&self) -> Option<Area> {
        let first = self.edges.first()?[0];
        let widen = |(min, max): (Point, Point), &end| (min.min(end), max.max(end));
        let (min, max) = self.edges.as_flattened().iter().fold((first, first), widen);
        let pixel = |at: Point| Point::new(at.x >> FINE_BITS, at.y >> FINE_BITS);
        Some(Area { min: pixel(min), max: pixel(max + Point::new(FINE, FINE - 1)) })
    }
}

/// One band of rows.
struct Grid<'a> {
    cells: &'a mut [i32],
    touched: &'a mut [u64],
    /// Cells in a row, and words of `touched`.
    stride: usize,
    words: usize,
}

impl Grid<'_> {
    #[inline]
    fn trace(&mut self, from: Point, to: Point) {
        let (top, bottom, sign) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
        let step = bottom - top;
        let slope = (f64::from(step.x) / f64::from(step.y) * f64::from(1 << SLOPE_BITS)) as i64;
        let x_at = |y: i32| top.x + ((i64::from(y - top.y) * slope) >> SLOPE_BITS) as i32;
        let rows = ((top.y >> FINE_BITS).max(0)
            ..(((bottom.y - 1) >> FINE_BITS) + 1).min(BAND as i32))
            .map(|row| (row as usize, top.y.max(row * FINE), bottom.y.min((row + 1) * FINE)));
        if step.x.abs() <= step.y {
            // Taking a steep piece as upright keeps its area, and needs no branch.
            for (row, start, end) in rows {
                self.add_upright(row, x_at((start + end) >> 1), (end - start) * sign);
            }
        } else {
            let drop = (step.y as f32 / step.x.abs() as f32 * (FINE * FINE) as f32) as i32 * sign;
            for (row, start, end) in rows {
                let (a, b) = (x_at(start), x_at(end));
                self.add_shallow(row, a.min(b), a.max(b), (end - start) * sign, drop);
            }
        }
    }

    /// Records the piece of an edge that lies in one row, and drops by `height` within it.
    #[inline(always)]
    fn add_upright(&mut self, row: usize, x: i32, height: i32) {
        let (column, beyond) = ((x >> FINE_BITS) as usize, height * (x & (FINE - 1)));
        let pair = &mut self.cells[row * self.stride + column..][..2];
        pair[0] = pair[0].wrapping_add(height * FINE - beyond);
        pair[1] = pair[1].wrapping_add(beyond);
        self.touch(row, column, column + 1);
    }

    /// The same for a piece that crosses columns, and drops by `drop` in each whole one.
    #[inline(always)]
    fn add_shallow(&mut self, row: usize, left: i32, right: i32, height: i32, drop: i32) {
        let (first, last) = ((left >> FINE_BITS) as usize, (right >> FINE_BITS) as usize + 1);
        let (near, far) = (FINE - (left & (FINE - 1)), right & (FINE - 1));
        if last == first + 1 {
            return self.add_upright(row, (left + right) >> 1, height);
        }
        // The coverage of each pixel in turn: a triangle, then a ramp, then all but a triangle.
        let triangle = |width: i32| (((drop * width) >> FINE_BITS) * width) >> (FINE_BITS + 1);
        let cells = &mut self.cells[row * self.stride..][first..=last];
        let [cell, middle @ .., penultimate, ultimate] = cells else { return };
        let (mut before, mut ramp) = (triangle(near), (drop * (near + FINE / 2)) >> FINE_BITS);
        *cell = cell.wrapping_add(before);
        for cell in middle {
            *cell = cell.wrapping_add(ramp - before);
            (before, ramp) = (ramp, ramp + drop);
        }
        *penultimate = penultimate.wrapping_add(height * FINE - triangle(far) - before);
        *ultimate = ultimate.wrapping_add(triangle(far));
        self.touch(row, first, last);
    }

    /// Marks the blocks that hold the columns from `first` to `last`.
    #[inline(always)]
    fn touch(&mut self, row: usize, first: usize, last: usize) {
        let start = row * self.words * BLOCKS_PER_WORD;
        let (first, last) = (start + first / BLOCK, start + last / BLOCK);
        let mut word = first / BLOCKS_PER_WORD;
        let mut bits = u64::MAX << (first % BLOCKS_PER_WORD);
        while word < last / BLOCKS_PER_WORD {
            self.touched[word] |= bits;
            (word, bits) = (word + 1, u64::MAX);
        }
        self.touched[word] |= bits & u64::MAX >> (BLOCKS_PER_WORD - 1 - last % BLOCKS_PER_WORD);
    }
}

/// Sums one row from the left, clearing it on the way.
#[inline]
fn sum_row(touched: &mut [u64], blocks: &mut [[i32; BLOCK]], mut paint: impl FnMut(usize, Piece)) {
    let coverage = |sum: i32| ((sum.unsigned_abs() + OPAQUE / 2) >> FINE_BITS).min(OPAQUE);
    let (mut sum, mut next) = (0_i32, 0);
    for (word, bits) in touched.iter_mut().enumerate() {
        let mut bits = std::mem::take(bits);
        while bits != 0 {
            let block = word * BLOCKS_PER_WORD + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            if block > next && sum != 0 {
                paint(
                    next * BLOCK,
                    Piece::Run { length: (block - next) * BLOCK, coverage: coverage(sum) },
                );
            }
            let [a, b, c, d] = std::mem::take(&mut blocks[block]);
            let first = sum.wrapping_add(a);
            let second = first.wrapping_add(b);
            let third = second.wrapping_add(c);
            sum = third.wrapping_add(d);
            let sizes: Block = cast(i32x4::from_array([first, second, third, sum]).abs());
            let coverages = ((sizes + splat(OPAQUE / 2)) >> FINE_BITS).min(splat(OPAQUE));
            paint(block * BLOCK, Piece::Block(coverages));
            next = block + 1;
        }
    }
}
