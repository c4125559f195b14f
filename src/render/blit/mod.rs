//! Laying a part of a picture on the canvas, at any size and angle.
//!
//! - A pixel belongs to a sprite if its centre does, so sprites that abut leave no gap and no
//!   overlap. Where edges are softened, that only adds to this.
//! - No texel outside the part has any share in a pixel.
//! - A pixel's colour depends on its own position alone. So the quick ways in `rows.rs`, the clip,
//!   leaving out what is hidden, and the split of the work between threads all give the same bits.

mod mapping;
mod occlusion;
mod queue;
mod rows;
mod sample;
pub(super) mod texel;

pub(super) use queue::Queue;

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::DVec2;

use super::part::{Level, Part};
use super::pixel::{Area, Point};
use crate::draw::Color;
use mapping::{Fringe, Mapping, Sides};
use rows::Blend;

/// Added to every position, in pixels. Round numbers often put an edge exactly on a pixel's centre,
/// where two neighbours' rounding errors would decide differently.
const NUDGE: f64 = -0.001_237;
/// A size this close to the part's own, in pixels, is taken to be it.
const SAME_SIZE: f64 = 1.0 / 64.0;
/// A direction this close to an axis, in radians, is taken to lie along it.
const UPRIGHT: f64 = 1e-9;
/// Whole pixels are too coarse for the outline of a sprite that is smaller than this many.
const TINY: f64 = 8.0;
/// Below this share of its size a sprite is always smooth, or most of its pixels would come and go.
const SMOOTH_BELOW: f64 = 0.5 - 1e-9;
/// Setting one up costs about as much as painting this many pixels.
const SETUP_COST: u64 = 64;

/// Where a sprite goes, in pixels, and how it looks there.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub centre: DVec2,
    /// Its width and height. A negative one mirrors it.
    pub size: DVec2,
    /// The direction of its rows, as a unit vector.
    pub along: DVec2,
    pub tint: Color,
    pub smooth: bool,
    /// Whether it is known to lie askew of its neighbours, so that its edges may be softened.
    pub askew: bool,
    /// Whether it is known to abut others.
    pub is_tile: bool,
}

/// One sprite, ready to be painted.
pub(super) struct Blit {
    level: Level,
    /// It lies inside the clip.
    area: Area,
    /// A part of `area`, perhaps empty, where nothing can be seen through it.
    solid: Area,
    blend: Blend,
    way: Way,
}

enum Way {
    /// A texel to a pixel, from this top left corner.
    Copy(Point),
    Sample(Mapping),
}

/// Whether a direction lies along an axis.
pub(super) fn is_upright(along: DVec2) -> bool {
    along.abs().min_element() < UPRIGHT
}

impl Blit {
    /// `None` if it would paint nothing. `canvas` is the whole of what `clip` is a part of.
    #[inline]
    pub fn new(part: &mut Part, pose: &Pose, canvas: Area, clip: Area) -> Option<Self> {
        let upright = is_upright(pose.along);
        let along = if upright { pose.along.map(nearest_unit) } else { pose.along };
        let (size, own_size) = (pose.size.abs(), part.size().as_dvec2());
        let smooth = pose.smooth || (size / own_size).max_element() < SMOOTH_BELOW;
        let is_tiny = size.max_element() < TINY.min(own_size.max_element() - SAME_SIZE);
        // How far soft edges reach past the outline: a tile must still cover all of its own pixels.
        let spread = match (smooth && !pose.is_tile, pose.askew && !upright) {
            (true, turned) if part.is_rounded && (turned || is_tiny) => 0.5,
            (true, true) => 1.0,
            _ => 0.0,
        };
        let (half, mut centre) = (size / 2.0 + spread, pose.centre + NUDGE);
        let reach = DVec2::new(half.dot(along.abs()), half.dot(along.perp().abs()));
        let (min, max) = (Point::round(centre - reach), Point::round(centre + reach));
        let area = clip.within(min, max);
        if area.width() == 0 || area.height() == 0 || pose.tint.a == 0 {
            return None;
        }

        let tint = Some(pose.tint.premultiplied()).filter(|&tint| tint != u32::MAX);
        let opaque = part.is_opaque && pose.tint.a == u8::MAX && spread == 0.0;
        let blend = Blend { tint, opaque };
        let unscaled = upright && spread == 0.0 && size.abs_diff_eq(own_size, SAME_SIZE);
        if unscaled {
            // Between pixels it would be blurred.
            centre = (min + max).as_dvec2() / 2.0;
        }
        let smooth = smooth && !unscaled;
        let level = if smooth { part.level_for(size) } else { part.whole() };
        let solid = if opaque && upright {
            area
        } else {
            // The square in its opaque disc, less how far from a pixel the texels that it shows can be.
            let texels = level.opaque_radius - if smooth { 1.5 } else { 0.75 };
            let radius = texels * (size / level.size.as_dvec2()).min_element();
            let reach = if pose.tint.a == u8::MAX { radius * FRAC_1_SQRT_2 } else { 0.0 };
            area.within(Point::round(centre - reach), Point::round(centre + reach))
        };
        if unscaled && along == DVec2::X && pose.size == size && max - min == part.size() {
            return Some(Self { level, area, solid, blend, way: Way::Copy(min) });
        }
        let texels = level.size.as_dvec2();
        let density = texels / pose.size;
        let to_texels = |step: DVec2| DVec2::new(step.dot(along), step.dot(along.perp())) * density;
        let fringe = |axis: usize| Fringe {
            middle: texels[axis] as f32 / 2.0,
            pixels_a_texel: (size[axis] / texels[axis]) as f32,
            reach: half[axis] as f32,
            most: size[axis].min(1.0) as f32,
        };
        let anchor = min.max(canvas.min);
        let mapping = Mapping {
            anchor,
            start: texels / 2.0 + to_texels(anchor.as_dvec2() + 0.5 - centre),
            right: to_texels(DVec2::X),
            down: to_texels(DVec2::Y),
            smooth,
            sides: (!upright).then(|| Sides {
                centre,
                slope: DVec2::new(-along.y / along.x, along.x / along.y),
                reach: half / along.abs(),
            }),
            fringes: (spread > 0.0).then(|| [fringe(0), fringe(1)]),
        };
        let blit = |mapping| Self { level, area, solid, blend, way: Way::Sample(mapping) };
        (mapping.start + mapping.right + mapping.down).is_finite().then(|| blit(mapping))
    }

    #[inline(always)]
    fn columns(&self) -> Range<i32> {
        self.area.min.x..self.area.max.x
    }

    /// Its area, if nothing in that can be seen through it.
    pub fn hidden_area(&self) -> Option<Area> {
        (self.solid == self.area).then_some(self.area)
    }

    /// In pixels.
    pub fn cost(&self) -> u64 {
        (self.area.width() * self.area.height()) as u64 + SETUP_COST
    }
}

/// -1, 0 or 1, for a number that is very near one of them.
fn nearest_unit(part: f64) -> f64 {
    if part.abs() < 0.5 { 0.0 } else { part.signum() }
}
