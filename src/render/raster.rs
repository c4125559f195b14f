//! Turns closed outlines into runs of pixels, each with the exact share of it that is covered.
//!
//! Every edge adds, to the cells it passes through, the change of coverage that it causes from left
//! to right. Summing a row gives the coverage. Only the cells that an edge touched are visited, so
//! a shape costs its perimeter plus plain fills. Outlines that turn the same way add up without a
//! seam, and one that turns the other way cuts a hole.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::pixel::{Area, OPAQUE, Point};

const CELLS_PER_WORD: usize = u64::BITS as usize;

/// Between fills, `cells` and `touched` are all zero and `edges` is empty.
#[derive(Default)]
pub(super) struct Raster {
    edges: Vec<[Vec2; 2]>,
    cells: Vec<f32>,
    touched: Vec<u64>,
    /// Cells in a row, a multiple of `CELLS_PER_WORD`.
    stride: usize,
}

impl Raster {
    /// Adds what matters of an edge inside `clip`. Parts to either side are pressed onto that side,
    /// where they still open or close the rows they span.
    pub fn add_edge(&mut self, from: DVec2, to: DVec2, clip: Area) {
        let (min, max) = (clip.min.as_dvec2(), clip.max.as_dvec2());
        let (low, high) = (from.min(to), from.max(to));
        if low.y == high.y || high.y <= min.y || low.y >= max.y || !(from + to).is_finite() {
            return;
        }
        if min.cmple(low).all() && high.cmple(max).all() {
            self.edges.push([from.as_vec2(), to.as_vec2()]);
            return;
        }
        let step = to - from;
        let crossings = [(min - from) / step, (max - from) / step];
        let mut cuts = [crossings[0].x, crossings[0].y, crossings[1].x, crossings[1].y, 1.0]
            .map(|cut| if cut > 0.0 { cut.min(1.0) } else { 0.0 });
        cuts.sort_unstable_by(f64::total_cmp);
        let mut start = from.clamp(min, max).as_vec2();
        for cut in cuts {
            let end = if cut < 1.0 { from + step * cut } else { to }.clamp(min, max).as_vec2();
            if start.y != end.y {
                self.edges.push([start, end]);
            }
            start = end;
        }
    }

    /// About how many cells the edges added so far pass through.
    pub fn cost(&self) -> u64 {
        self.edges.iter().map(|[a, b]| (*a - *b).abs().element_sum() as u64 + 1).sum()
    }

    pub fn discard(&mut self) {
        self.edges.clear();
    }

    /// Calls `run(y, columns, coverage)` for all that the edges enclose, and forgets them.
    pub fn fill(&mut self, mut run: impl FnMut(usize, Range<usize>, u32)) {
        let Some(area) = self.extent() else { return };
        let (left, top) = (area.min.x as usize, area.min.y as usize);
        let words = (area.width() + 1).div_ceil(CELLS_PER_WORD);
        self.stride = words * CELLS_PER_WORD;
        if self.touched.len() < words * area.height() {
            self.touched.resize(words * area.height(), 0);
            self.cells.resize(self.stride * area.height(), 0.0);
        }
        let origin = area.min.as_dvec2().as_vec2();
        while let Some([from, to]) = self.edges.pop() {
            self.trace(from - origin, to - origin);
        }
        let rows = self.touched.chunks_exact_mut(words).zip(self.cells.chunks_mut(self.stride));
        for (y, (touched, cells)) in rows.take(area.height()).enumerate() {
            sweep(touched, cells, |columns, coverage| {
                run(top + y, left + columns.start..left + columns.end, coverage);
            });
        }
    }

    /// The pixels that hold the ends of all edges.
    fn extent(&self) -> Option<Area> {
        let each = self.edges.iter().map(|&[a, b]| (a.min(b), a.max(b)));
        let (min, max) = each.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Area { min: Point::floor(min.as_dvec2()), max: Point::floor(max.as_dvec2() + 1.0) })
    }

    fn trace(&mut self, from: Vec2, to: Vec2) {
        let (top, bottom, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        let (least, most) = (top.x.min(bottom.x), top.x.max(bottom.x));
        let (mut row, mut at) = (top.y as i32, top);
        while at.y < bottom.y {
            let y = bottom.y.min((row + 1) as f32);
            let x = (top.x + (y - top.y) * slope).max(least).min(most);
            self.cross_row(row as usize, at.x.min(x), at.x.max(x), (y - at.y) * sign);
            (row, at) = (row + 1, Vec2::new(x, y));
        }
    }

    /// Records the piece of an edge that lies in one row, and drops by `height` within it.
    #[inline]
    fn cross_row(&mut self, row: usize, left: f32, right: f32, height: f32) {
        let (first, last) = (left as i32, right as i32);
        let mut cell = row * self.stride + first as usize;
        let mut carried = 0.0;
        if first == last {
            carried = height * ((left + right) * 0.5 - first as f32);
            self.add(cell, height - carried);
            cell += 1;
        } else {
            let drop = height / (right - left);
            for column in first..=last {
                let start = (left - column as f32).max(0.0);
                let end = (right - column as f32).min(1.0);
                let piece = drop * (end - start);
                let beyond = piece * (start + end) * 0.5;
                self.add(cell, carried + piece - beyond);
                (cell, carried) = (cell + 1, beyond);
            }
        }
        self.add(cell, carried);
    }

    #[inline]
    fn add(&mut self, cell: usize, change: f32) {
        self.cells[cell] += change;
        self.touched[cell / CELLS_PER_WORD] |= 1 << (cell % CELLS_PER_WORD);
    }
}

/// Sums one row from the left, clearing it on the way.
#[inline]
fn sweep(touched: &mut [u64], cells: &mut [f32], mut run: impl FnMut(Range<usize>, u32)) {
    let (mut sum, mut coverage, mut start) = (0.0_f32, 0, 0);
    for (word, bits) in touched.iter_mut().enumerate() {
        let mut bits = std::mem::take(bits);
        while bits != 0 {
            let column = word * CELLS_PER_WORD + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            if coverage > 0 {
                run(start..column, coverage);
            }
            sum += std::mem::take(&mut cells[column]);
            coverage = ((sum.abs() * OPAQUE as f32 + 0.5) as i32 as u32).min(OPAQUE);
            start = column;
        }
    }
}
