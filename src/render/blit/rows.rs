//! Painting one sprite in some rows of the canvas, by the quickest way that suits it.
//!
//! The loops here and in `sample.rs` are plain ones, over whole blocks of pixels, which the compiler
//! turns into vector instructions. They are all inlined into [`paint`], so that it can be compiled a
//! second time for processors whose vectors are wider.

use std::ops::Range;

use super::mapping::Mapping;
use super::sample::{self, Batch};
use super::{Blit, Way, texel};
use crate::render::pixel::Point;

pub const LANES: usize = 8;
type Block = [u32; LANES];

/// Some whole rows of the canvas.
pub struct Band<'a> {
    pub pixels: &'a mut [u32],
    pub width: usize,
    /// The number of the first.
    pub top: i32,
}

/// Room to work in, kept from sprite to sprite.
#[derive(Default)]
pub struct Scratch {
    /// For each column and each row of an unturned sprite, what [`super::mapping::Axis::texel`] gives.
    taps: [Vec<(u32, u32)>; 2],
    lines: [Vec<u32>; 3],
    batch: Batch,
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn paint(blit: &Blit, band: &mut Band, rows: Range<i32>, scratch: &mut Scratch) {
    match &blit.way {
        // The commonest kind gets a loop of its own, with nothing to decide in it.
        Way::Copy(corner) if blit.blend == Blend::PLAIN => {
            copy(blit, Blend::PLAIN, *corner, band, rows);
        }
        Way::Copy(corner) => copy(blit, blit.blend, *corner, band, rows),
        Way::Sample(mapping) if mapping.right.y == 0.0 && mapping.fringes.is_none() => {
            stretch(blit, mapping, band, rows, scratch);
        }
        Way::Sample(mapping) => sample::paint(blit, mapping, band, rows, &mut scratch.batch),
    }
}

#[inline(always)]
fn copy(blit: &Blit, blend: Blend, corner: Point, band: &mut Band, rows: Range<i32>) {
    let (columns, texels) = (blit.columns(), blit.level.texels());
    let mut start = blit.level.index(Point::new(columns.start, rows.start) - corner);
    let stride = blit.level.stride() as usize;
    for y in rows {
        band.lay(blend, y, columns.clone(), &texels[start..]);
        start += stride;
    }
}

/// An unturned sprite. Each row of texels is stretched once, for all the rows of pixels that show it.
#[inline(always)]
fn stretch(
    blit: &Blit,
    mapping: &Mapping,
    band: &mut Band,
    rows: Range<i32>,
    scratch: &mut Scratch,
) {
    let (columns, level, smooth) = (blit.columns(), &blit.level, mapping.smooth);
    let (count, [across, _]) = (columns.len().next_multiple_of(LANES), mapping.axes(0, level.size));
    let Scratch { taps: [taps, row_taps], lines: [near, far, mixed], .. } = scratch;
    let (taps, row_taps) = (room(taps, count), room(row_taps, rows.len()));
    let (mut near, mut far, mixed) = (room(near, count), room(far, count), room(mixed, count));
    for (x, tap) in (columns.start..).zip(&mut *taps) {
        *tap = across.texel(across.place(x));
    }
    for (y, tap) in (rows.start..).zip(&mut *row_taps) {
        let [_, down] = mapping.axes(y, level.size);
        *tap = down.texel(down.place(columns.start));
    }
    let texels = |row: u32| &level.texels()[level.index(Point::new(0, row as i32))..];
    let (mut near_row, mut far_row) = (None, None);
    // Rows that show the same texels then have the same pixels.
    let repeats = blit.blend.opaque && !smooth;
    for (y, &(row, share)) in rows.zip(&*row_taps) {
        if near_row != Some(row) {
            (near, near_row, far, far_row) = (far, far_row, near, near_row);
        }
        if near_row.replace(row) != Some(row) {
            stretch_row(texels(row), taps, smooth, near);
        } else if repeats {
            band.repeat_row_above(y, columns.clone());
            continue;
        }
        let is_between = smooth && share > 0;
        if is_between {
            if far_row.replace(row + 1) != Some(row + 1) {
                stretch_row(texels(row + 1), taps, smooth, far);
            }
            for ((mixed, &near), &far) in mixed.iter_mut().zip(&*near).zip(&*far) {
                *mixed = texel::mix(near, far, share);
            }
        }
        band.lay(blit.blend, y, columns.clone(), if is_between { mixed } else { near });
    }
}

#[inline(always)]
fn stretch_row(texels: &[u32], taps: &[(u32, u32)], smooth: bool, line: &mut [u32]) {
    for (block, taps) in line.as_chunks_mut::<LANES>().0.iter_mut().zip(taps.as_chunks::<LANES>().0)
    {
        for (own, &(column, share)) in block.iter_mut().zip(taps) {
            let first = texels[column as usize];
            *own =
                if smooth { texel::mix(first, texels[column as usize + 1], share) } else { first };
        }
    }
}

/// The first `count` of `line`, which grows if it must.
#[inline(always)]
pub fn room<T: Copy + Default>(line: &mut Vec<T>, count: usize) -> &mut [T] {
    if line.len() < count {
        line.resize(count, T::default());
    }
    &mut line[..count]
}

impl Band<'_> {
    #[inline(always)]
    fn repeat_row_above(&mut self, y: i32, columns: Range<i32>) {
        let above = (y - 1 - self.top) as usize * self.width + columns.start as usize;
        self.pixels.copy_within(above..above + columns.len(), above + self.width);
    }

    /// Lays `texels` over some `columns` of row `y`. There must be enough to fill the last block.
    #[inline(always)]
    pub fn lay(&mut self, blend: Blend, y: i32, columns: Range<i32>, texels: &[u32]) {
        let start = (y - self.top) as usize * self.width + columns.start as usize;
        let (whole, count) = (columns.len() / LANES, columns.len() % LANES);
        let (front, rest) = self.pixels[start..].split_at_mut(whole * LANES);
        let blocks = texels.as_chunks().0;
        for (under, &texels) in front.as_chunks_mut().0.iter_mut().zip(blocks) {
            *under = blend.apply(*under, texels);
            // Without this the compiler makes vectors across the blocks, which is several times slower.
            std::hint::black_box(());
        }
        if count == 0 {
            return;
        }
        // Past the end, a transparent texel leaves its pixel as it is.
        let mut texels = blocks[whole];
        for (lane, texel) in (0..).zip(&mut texels) {
            *texel = if lane < count as i32 { *texel } else { 0 };
        }
        let blend = Blend { opaque: false, ..blend };
        if let Some(under) = rest.first_chunk_mut() {
            *under = blend.apply(*under, texels);
        } else {
            let mut under = [0; LANES];
            under[..count].copy_from_slice(&rest[..count]);
            rest[..count].copy_from_slice(&blend.apply(under, texels)[..count]);
        }
    }
}

/// How a sprite's texels are laid over the pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Blend {
    /// Premultiplied, like a texel. `None` for white.
    pub tint: Option<u32>,
    /// Whether they hide all that is under them.
    pub opaque: bool,
}

impl Blend {
    const PLAIN: Self = Self { tint: None, opaque: false };

    #[inline(always)]
    fn apply(self, mut pixels: Block, mut texels: Block) -> Block {
        if let Some(tint) = self.tint {
            for own in &mut texels {
                *own = texel::multiply(*own, tint);
            }
        }
        if self.opaque {
            for lane in 0..LANES {
                pixels[lane] = texel::solid(texels[lane]);
            }
        } else {
            for lane in 0..LANES {
                pixels[lane] = texel::over(pixels[lane], texels[lane]);
            }
        }
        pixels
    }
}
