//! The general way, for a sprite that is turned or has soft edges. Rows are put end to end, and go
//! through each stage together, so that short ones fill the vectors too.

use std::ops::Range;

use super::mapping::{Mapping, coverage};
use super::rows::{Band, LANES};
use super::{Blit, texel};
use crate::render::part::Level;

/// A batch ends with the row that takes it past this many pixels, so that it stays in the cache.
const PIXELS: usize = 256;
/// Stages run on to a multiple of this, which is what one round of a vector loop does.
const ROUND: usize = 4 * LANES;

/// Some rows, with their columns. Each other list has an entry for each of their pixels.
#[derive(Default)]
pub struct Batch {
    spans: Vec<(i32, Range<i32>)>,
    count: usize,
    /// The index of the first texel that the pixel shows.
    indices: Vec<u32>,
    /// Out of 256: the shares of the next texel across and of the next down, and its coverage.
    across: Vec<u32>,
    down: Vec<u32>,
    covered: Vec<u32>,
    /// The four texels that a smooth one is mixed from, in pairs with the left one in the low half.
    upper: Vec<u64>,
    lower: Vec<u64>,
    colors: Vec<u32>,
}

#[inline(always)]
pub fn paint(
    blit: &Blit,
    mapping: &Mapping,
    band: &mut Band,
    mut rows: Range<i32>,
    batch: &mut Batch,
) {
    batch.make_room(PIXELS + blit.area.width() + ROUND + LANES);
    while !rows.is_empty() {
        while batch.count < PIXELS
            && let Some(y) = rows.next()
        {
            batch.add_row(mapping, &blit.level, y, mapping.span(blit.columns(), y));
        }
        if mapping.smooth {
            batch.read_smoothly(&blit.level);
        } else {
            batch.read_nearest(&blit.level);
        }
        if mapping.fringes.is_some() {
            batch.soften();
        }
        let mut colors = &batch.colors[..];
        for (y, columns) in &batch.spans {
            band.lay(blit.blend, *y, columns.clone(), colors);
            colors = &colors[columns.len()..];
        }
        batch.spans.clear();
        batch.count = 0;
    }
}

impl Batch {
    fn make_room(&mut self, pixels: usize) {
        if self.colors.len() < pixels {
            let Self { indices, across, down, covered, colors, upper, lower, .. } = self;
            [indices, across, down, covered, colors]
                .into_iter()
                .for_each(|list| list.resize(pixels, 0));
            [upper, lower].into_iter().for_each(|list| list.resize(pixels, 0));
        }
    }

    #[inline(always)]
    fn add_row(&mut self, mapping: &Mapping, level: &Level, y: i32, columns: Range<i32>) {
        let (first, stride) = (level.index(Default::default()) as u32, level.stride() as u32);
        let [u, v] = mapping.axes(y, level.size);
        for block in 0..columns.len().div_ceil(LANES) {
            let (start, left) =
                (self.count + block * LANES, columns.start + (block * LANES) as i32);
            let ([mut us, mut vs], [mut indices, mut across, mut down, mut covered]) =
                ([[0.0; LANES]; 2], [[0; LANES]; 4]);
            for lane in 0..LANES {
                (us[lane], vs[lane]) = (u.place(left + lane as i32), v.place(left + lane as i32));
                let (column, row);
                ((column, across[lane]), (row, down[lane])) =
                    (u.texel(us[lane]), v.texel(vs[lane]));
                indices[lane] = first + row * stride + column;
            }
            self.indices[start..start + LANES].copy_from_slice(&indices);
            if mapping.smooth {
                self.across[start..start + LANES].copy_from_slice(&across);
                self.down[start..start + LANES].copy_from_slice(&down);
            }
            if let Some(fringes) = mapping.fringes {
                for lane in 0..LANES {
                    covered[lane] = coverage(fringes, [us[lane], vs[lane]]);
                }
                self.covered[start..start + LANES].copy_from_slice(&covered);
            }
        }
        self.count += columns.len();
        self.spans.push((y, columns));
    }

    #[inline(always)]
    fn read_nearest(&mut self, level: &Level) {
        let texels = level.texels();
        for (color, &index) in self.colors.iter_mut().zip(&self.indices[..self.count]) {
            *color = texels[index as usize];
        }
    }

    #[inline(always)]
    fn read_smoothly(&mut self, level: &Level) {
        let (texels, stride) = (level.texels(), level.stride() as usize);
        let pair = |index: usize| u64::from(texels[index + 1]) << 32 | u64::from(texels[index]);
        let count = self.count.next_multiple_of(ROUND);
        let (upper, lower) = (&mut self.upper[..count], &mut self.lower[..count]);
        let (across, down, colors) =
            (&self.across[..count], &self.down[..count], &mut self.colors[..count]);
        for (pixel, &index) in self.indices[..self.count.min(count)].iter().enumerate() {
            // The last row has none below it, and no share of one.
            let below = if down[pixel] > 0 { stride } else { 0 };
            (upper[pixel], lower[pixel]) = (pair(index as usize), pair(index as usize + below));
        }
        let mixed = |pair: u64, share| texel::mix(pair as u32, (pair >> 32) as u32, share);
        for (pixel, color) in colors.iter_mut().enumerate() {
            *color = mixed(upper[pixel], across[pixel]);
        }
        for (pixel, color) in colors.iter_mut().enumerate() {
            *color = texel::mix(*color, mixed(lower[pixel], across[pixel]), down[pixel]);
        }
    }

    #[inline(always)]
    fn soften(&mut self) {
        let covered = &self.covered[..self.count.next_multiple_of(ROUND)];
        for (color, &share) in self.colors.iter_mut().zip(covered) {
            *color = texel::fade(*color, share);
        }
    }
}
