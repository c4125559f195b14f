//! Which place in a sprite's texels each pixel shows, and how much of the pixel the sprite covers.

use std::ops::Range;

use glam::DVec2;

use crate::render::pixel::Point;

pub struct Mapping {
    /// A pixel near the sprite that does not depend on the clip, and the place that it shows.
    pub anchor: Point,
    pub start: DVec2,
    /// How that place moves with a step to the right, and with one down.
    pub right: DVec2,
    pub down: DVec2,
    pub smooth: bool,
    /// `None` if the sprite fills its area.
    pub sides: Option<Sides>,
    /// Its soft edges, at the ends of its rows and of its columns.
    pub fringes: Option<[Fringe; 2]>,
}

/// The two pairs of opposite sides of a turned sprite.
pub struct Sides {
    pub centre: DVec2,
    /// How far the middle of each pair moves right in a row, and half its width along a row.
    pub slope: DVec2,
    pub reach: DVec2,
}

#[derive(Clone, Copy)]
pub struct Fringe {
    /// In texels.
    pub middle: f32,
    pub pixels_a_texel: f32,
    /// How far from the middle, in pixels, the coverage reaches zero.
    pub reach: f32,
    /// The greatest coverage, which is less than 1 for what is thinner than a pixel.
    pub most: f32,
}

/// One coordinate of the places that a row of pixels shows.
#[derive(Clone, Copy)]
pub struct Axis {
    anchor: i32,
    start: f32,
    step: f32,
    /// In 256ths of a texel: what is taken off a place before it is rounded, and the greatest result.
    shift: f32,
    last: f32,
}

impl Mapping {
    /// Across and down a level of this `size`, for the pixels of row `y`.
    #[inline(always)]
    pub fn axes(&self, y: i32, size: Point) -> [Axis; 2] {
        let start = self.start + self.down * f64::from(y - self.anchor.y);
        let axis = |start: f64, step: f64, length: i32| Axis {
            anchor: self.anchor.x,
            start: start as f32,
            step: step as f32,
            shift: if self.smooth { 128.0 } else { 0.5 },
            last: ((length - 1) * 256) as f32,
        };
        [axis(start.x, self.right.x, size.x), axis(start.y, self.right.y, size.y)]
    }

    /// Those of `columns` that the sprite has in row `y`.
    #[inline(always)]
    pub fn span(&self, columns: Range<i32>, y: i32) -> Range<i32> {
        let Some(Sides { centre, slope, reach }) = self.sides else { return columns };
        let middles = centre.x + slope * (f64::from(y) + 0.5 - centre.y);
        let ends = DVec2::new((middles - reach).max_element(), (middles + reach).min_element());
        let Point { x: left, y: right } = Point::round(ends);
        let left = left.max(columns.start).min(columns.end);
        left..right.max(left).min(columns.end)
    }
}

impl Axis {
    /// In texels, for the pixel in column `x`.
    #[inline(always)]
    pub fn place(self, x: i32) -> f32 {
        self.start + self.step * (x - self.anchor) as f32
    }

    /// The texel that holds `place`. If the sprite is smooth, it is the first of the two to either
    /// side, and comes with the second's share of 256.
    #[inline(always)]
    pub fn texel(self, place: f32) -> (u32, u32) {
        let fine = rounded(clamped(place * 256.0 - self.shift, self.last));
        (fine >> 8, fine & 0xff)
    }
}

/// How much of the pixel that shows these `places` is covered, out of 256.
#[inline(always)]
pub fn coverage([across, down]: [Fringe; 2], places: [f32; 2]) -> u32 {
    let share = |it: Fringe, place: f32| {
        clamped(it.reach - (place - it.middle).abs() * it.pixels_a_texel, it.most)
    };
    rounded(share(across, places[0]) * share(down, places[1]) * 256.0)
}

/// Unlike `f32::clamp`, this is two vector instructions, and takes NaN to 0.
#[inline(always)]
fn clamped(number: f32, most: f32) -> f32 {
    let number = if number > 0.0 { number } else { 0.0 };
    if number < most { number } else { most }
}

/// Rounds a number from 0 to 2²³. Adding 2²³ leaves no room for a fraction, so the low bits of the
/// sum are the answer. A cast would check for overflow, and not vectorise.
#[inline(always)]
fn rounded(number: f32) -> u32 {
    const WHOLE: f32 = (1 << 23) as f32;
    (number + WHOLE).to_bits() - WHOLE.to_bits()
}
