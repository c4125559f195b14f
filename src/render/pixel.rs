//! Pixels as `0x00RRGGBB`, the arithmetic on them, and rectangles of them.
//!
//! The browser's build is optimised for size, so there the compiler neither makes vectors of a loop
//! nor inlines `array::map`. So shapes, balls and the ground are painted in [`Block`]s.

use std::ops::{Add, Sub};

use glam::DVec2;
use wide::bytemuck::cast;
use wide::{u16x8, u32x4};

use crate::draw::Color;

/// Full coverage or opacity. It is 256, not 255, so that weighing is a shift.
pub(super) const OPAQUE: u32 = 256;

/// A number for each of some pixels that are worked on together, by vector instructions.
pub(super) type Block = u32x4;
pub(super) const BLOCK: usize = 4;

const RED_AND_BLUE: u32 = 0x00ff_00ff;
const GREEN: u32 = 0x0000_ff00;

pub(super) fn pack(color: Color) -> u32 {
    u32::from_be_bytes([0, color.r, color.g, color.b])
}

pub(super) fn channels(pixel: u32) -> [u8; 3] {
    let [_, r, g, b] = pixel.to_be_bytes();
    [r, g, b]
}

/// Takes an opacity from 0..=255 to 0..=`OPAQUE`.
#[inline]
pub(super) fn opacity(alpha: u8) -> u32 {
    u32::from(alpha) + u32::from(alpha >> 7)
}

#[inline]
pub(super) fn blend(under: u32, over: u32, opacity: u32) -> u32 {
    let mix = |channels: u32| {
        ((under & channels) * (OPAQUE - opacity) + (over & channels) * opacity) >> 8 & channels
    };
    mix(RED_AND_BLUE) | mix(GREEN)
}

#[inline(always)]
pub(super) fn splat(value: u32) -> Block {
    // Optimised for size, `[value; BLOCK]` is a loop.
    cast([value, value, value, value])
}

/// Each of `opacities`, as seen through one more.
#[inline(always)]
pub(super) fn faded(opacities: Block, opacity: u32) -> Block {
    (opacities * splat(opacity)) >> OPAQUE.ilog2()
}

/// As [`weigh`], for blocks.
#[inline(always)]
pub(super) fn weigh_blocks(a: Block, weights_a: Block, b: Block, weights_b: Block) -> Block {
    const LOW: u16x8 = u16x8::from_array([0x00ff; 8]);
    const HIGH: u16x8 = u16x8::from_array([0xff00; 8]);
    let (a, of_a): (u16x8, u16x8) = (cast(a), cast(weights_a << 16_u32 | weights_a));
    let (b, of_b): (u16x8, u16x8) = (cast(b), cast(weights_b << 16_u32 | weights_b));
    let red_and_blue = (a & LOW) * of_a + (b & LOW) * of_b;
    let green = (a >> 8_u32) * of_a + (b >> 8_u32) * of_b;
    cast(red_and_blue >> 8_u32 | green & HIGH)
}

/// As [`blend`], for a block of pixels at once, each with an opacity of its own.
#[inline(always)]
pub(super) fn blend_block(block: &mut [u32; BLOCK], over: Block, opacities: Block) {
    *block = cast(weigh_blocks(cast(*block), splat(OPAQUE) - opacities, over, opacities));
}

/// `run` must be whole blocks.
#[inline]
pub(super) fn blend_run(run: &mut [u32], over: u32, opacity: u32) {
    let blocks = run.as_chunks_mut().0;
    if opacity == OPAQUE {
        for block in blocks {
            *block = cast(splat(over));
        }
    } else {
        for block in blocks {
            blend_block(block, splat(over), splat(opacity));
        }
    }
}

/// Fills `sums` from two lists that are at least as long.
#[inline]
pub(super) fn add(sums: &mut [u32], a: &[u32], b: &[u32]) {
    let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
    let (whole, a_blocks, b_blocks) = (blocks.len(), a.as_chunks().0, b.as_chunks().0);
    for (at, block) in blocks.iter_mut().enumerate() {
        *block = cast(Block::from_array(a_blocks[at]) + Block::from_array(b_blocks[at]));
    }
    for (at, sum) in (whole * BLOCK..).zip(rest) {
        *sum = a[at].wrapping_add(b[at]);
    }
}

/// The position of a pixel, which may lie outside the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);
    /// Beyond any canvas, and small enough that sums of points cannot overflow.
    const FAR: f64 = (1 << 24) as f64;

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The pixel that holds `at`.
    #[inline]
    pub fn floor(at: DVec2) -> Self {
        // Casts round toward zero, and are much quicker than `floor` without SSE4.
        let floor =
            |at: f64| (at.clamp(-Self::FAR, Self::FAR) + Self::FAR) as i32 - Self::FAR as i32;
        Self::new(floor(at.x), floor(at.y))
    }

    #[inline]
    pub fn round(at: DVec2) -> Self {
        Self::floor(at + 0.5)
    }

    pub fn as_dvec2(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// Whole pixels from `min` up to, but not including, `max`. Never inside out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub min: Point,
    pub max: Point,
}

impl Area {
    /// The part of this area that a rectangle touches.
    pub fn touched_by(self, min: DVec2, max: DVec2) -> Self {
        self.within(Point::floor(min), Point::floor(max + 1.0))
    }

    pub fn within(self, min: Point, max: Point) -> Self {
        let min = min.max(self.min).min(self.max);
        Self { min, max: max.max(min).min(self.max) }
    }

    pub fn width(self) -> usize {
        (self.max.x - self.min.x) as usize
    }

    pub fn height(self) -> usize {
        (self.max.y - self.min.y) as usize
    }
}
