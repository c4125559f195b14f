//! Shaded balls and their soft shadows.
//!
//! A small one is a stamp: its shading is worked out once for each size and position within a
//! pixel, for any colour, and then costs two multiplications a pixel.

use glam::{DVec2, Vec2, Vec3};
use wide::bytemuck::cast;

use super::Canvas;
use super::pixel::{self, BLOCK, Block, OPAQUE, Point, splat};
use crate::draw::Color;

/// Stamps are made for radii under this many pixels...
const STAMPED_BELOW: usize = 20;
/// ...in this many steps to a pixel, and at this many positions across one.
const RADIUS_STEPS: usize = 8;
const PHASES: usize = 4;
/// Nothing is drawn smaller than this many pixels, or a sparse world would look empty.
const SMALLEST: f64 = 0.75;

/// Toward the sun, with y down the screen; and halfway between that and the eye.
const LIGHT: Vec3 = Vec3::new(-0.4, -0.53, 0.748);
const GLINT: Vec3 = Vec3::new(-0.27, -0.36, 0.893);
const AMBIENT: f32 = 0.46;
const DIFFUSE: f32 = 0.62;
const SHINE: f32 = 0.62;
const SHADOW_DEPTH: f32 = 0.42;
/// The share of a shadow's radius over which it fades out.
const PENUMBRA: f32 = 0.35;

#[derive(Clone, Copy)]
pub(super) enum Orb {
    Ball,
    Shadow,
}

/// How to make one pixel, in ten bits each from the lowest: the weights of the old pixel and of the
/// colour, and how much white to add.
type Texel = u32;
const PART_BITS: u32 = 10;

/// For the pixel whose middle is at `offset` from the centre.
fn texel(orb: Orb, offset: Vec2, radius: f32) -> Texel {
    let distance = offset.length();
    let (cover, tint, white) = match orb {
        Orb::Shadow => {
            let inside = ((radius - distance) / (radius * PENUMBRA)).clamp(0.0, 1.0);
            (inside * inside * (3.0 - 2.0 * inside) * SHADOW_DEPTH, 1.0, 0.0)
        }
        Orb::Ball => {
            let across = offset / radius.max(distance);
            let normal = across.extend((1.0 - across.length_squared()).max(0.0).sqrt());
            let lit = (AMBIENT + DIFFUSE * normal.dot(LIGHT).max(0.0)).min(1.0);
            let glint = (0..6).fold(normal.dot(GLINT).max(0.0), |power, _| power * power);
            // Shading that is finer than the pixels only dims a ball and makes it twinkle.
            let detail = ((radius - 1.0) / 4.0).clamp(0.0, 1.0);
            let white = SHINE * glint * detail;
            let tint = (1.0 + (lit - 1.0) * detail) * (1.0 - white);
            ((radius + 0.5 - distance).clamp(0.0, 1.0), tint, white)
        }
    };
    let cover = (cover * OPAQUE as f32 + 0.5) as u32;
    let (tint, white) =
        ((cover as f32 * tint) as u32, (cover as f32 * white * (255.0 / 256.0)) as u32);
    (OPAQUE - cover) | tint << PART_BITS | white << (2 * PART_BITS)
}

#[derive(Default)]
pub(super) struct Stamps {
    /// Square, but with each row filled out to whole blocks. Empty until first used.
    stamps: Vec<Vec<Texel>>,
}

impl Stamps {
    #[inline]
    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        orb: Orb,
        centre: DVec2,
        radius: f64,
        color: Color,
    ) {
        let (centre, radius) = (centre * canvas.scale(), (radius * canvas.scale()).max(SMALLEST));
        let step = (radius * RADIUS_STEPS as f64 + 0.5) as u32 as usize;
        if step >= STAMPED_BELOW * RADIUS_STEPS {
            return paint_large(canvas, orb, centre, radius, color);
        }
        let fine = Point::round(centre * PHASES as f64);
        let phase = [fine.x, fine.y].map(|at| at.rem_euclid(PHASES as i32) as usize);
        let reach = step.div_ceil(RADIUS_STEPS) as i32;
        let [x, y] = [fine.x, fine.y].map(|at| at.div_euclid(PHASES as i32) - reach);
        let (corner, size) = (Point::new(x, y), stamp_size(reach));

        let stamp = self.stamp(orb, step, phase);
        let (over, opacity) = (pixel::pack(color), pixel::opacity(color.a));
        canvas.each_row(canvas.clip.within(corner, corner + size), |row, at| {
            let start = (at.y - corner.y) * size.x + at.x - corner.x;
            apply(row, &stamp[start as usize..], over, opacity);
        });
    }

    #[inline]
    fn stamp(&mut self, orb: Orb, step: usize, phase: [usize; 2]) -> &[Texel] {
        let index = ((step * 2 + orb as usize) * PHASES + phase[0]) * PHASES + phase[1];
        if self.stamps.len() <= index {
            self.stamps.resize(index + 1, Vec::new());
        }
        if self.stamps[index].is_empty() {
            self.stamps[index] = carve(orb, step, phase);
        }
        &self.stamps[index]
    }
}

/// Of a stamp that has so many pixels to each side of its middle one.
#[inline(always)]
fn stamp_size(reach: i32) -> Point {
    let side = 2 * reach + 1;
    Point::new((side as usize).next_multiple_of(BLOCK) as i32, side)
}

#[cold]
fn carve(orb: Orb, step: usize, phase: [usize; 2]) -> Vec<Texel> {
    let reach = step.div_ceil(RADIUS_STEPS);
    let size = stamp_size(reach as i32);
    let centre = Vec2::from(phase.map(|phase| reach as f32 + phase as f32 / PHASES as f32));
    let middle = |at: i32| Vec2::new((at % size.x) as f32, (at / size.x) as f32) + 0.5;
    let radius = step as f32 / RADIUS_STEPS as f32;
    (0..size.x * size.y).map(|at| texel(orb, middle(at) - centre, radius)).collect()
}

fn paint_large(canvas: &mut Canvas, orb: Orb, centre: DVec2, radius: f64, color: Color) {
    /// Working a texel out costs about this many stamped ones.
    const COST: u64 = 8;
    let area = canvas.clip.touched_by(centre - radius - 1.0, centre + radius + 1.0);
    canvas.spend((area.width() * area.height()) as u64 * COST);
    let mut texels = vec![0; area.width()];
    canvas.each_row(area, |row, at| {
        let first = (at.as_dvec2() + 0.5 - centre).as_vec2();
        for (x, own) in (0..).zip(&mut texels) {
            *own = texel(orb, first + Vec2::X * x as f32, radius as f32);
        }
        apply(row, &texels, pixel::pack(color), pixel::opacity(color.a));
    });
}

#[inline(always)]
fn apply(row: &mut [u32], texels: &[Texel], color: u32, opacity: u32) {
    let (blocks, rest) = row.as_chunks_mut();
    let (texels, rest_of_texels) = texels.split_at(blocks.len() * BLOCK);
    for (block, texels) in blocks.iter_mut().zip(texels.as_chunks::<BLOCK>().0) {
        apply_block(block, cast(*texels), color, opacity);
    }
    for (pixel, &texel) in rest.iter_mut().zip(rest_of_texels) {
        let mut block = [*pixel, 0, 0, 0];
        apply_block(&mut block, splat(texel), color, opacity);
        *pixel = block[0];
    }
}

#[inline(always)]
fn apply_block(block: &mut [u32; BLOCK], texels: Block, color: u32, opacity: u32) {
    let part = splat((1 << PART_BITS) - 1);
    let (keep, tint, white) =
        (texels & part, texels >> PART_BITS & part, texels >> (2 * PART_BITS));
    let shaded = pixel::weigh_blocks(cast(*block), keep, splat(color), tint)
        + (white << 16_u32 | white << 8_u32 | white);
    if opacity == OPAQUE {
        *block = cast(shaded);
    } else {
        pixel::blend_block(block, shaded, splat(opacity));
    }
}
