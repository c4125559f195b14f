//! Polygons and capsules, and any hull that is to be one flat colour.

use glam::DVec2;

use super::palette::{BLACK, WHITE};
use super::{Canvas, SUNWARD};
use crate::draw::Color;

/// The width of the sloping edge, as a share of half the hull's width.
const BEVEL: f64 = 0.22;
/// It is never wider than this, and a narrower one than that is left out, in logical pixels.
const BEVEL_PIXELS: (f64, f64) = (9.0, 0.7);
/// How much lighter the edge is where it faces the sun than where it faces away.
const SHINE: f64 = 0.3;

/// A convex hull as it lies on the screen.
pub(super) struct Prism {
    /// Anticlockwise on the screen.
    pub boundary: Vec<DVec2>,
    pub centre: DVec2,
    /// From the centre to the nearest side.
    pub half_width: f64,
}

impl Prism {
    pub fn paint_flat(&self, canvas: &mut Canvas, color: Color) {
        canvas.polygon(self.boundary.iter().copied(), color);
    }

    /// With a dark edge, as a crate has, which catches the sun on one side.
    pub fn paint(&self, canvas: &mut Canvas, color: Color) {
        let bevel = (BEVEL * self.half_width).min(BEVEL_PIXELS.0);
        if bevel < BEVEL_PIXELS.1 {
            return self.paint_flat(canvas, color);
        }
        let top = self.inset(bevel);
        self.paint_flat(canvas, color.mix(BLACK, 0.3));
        let lit = top.iter().map(|&corner| corner + SUNWARD * bevel / 2.0);
        canvas.polygon(lit, color.mix(WHITE, SHINE));
        canvas.polygon(top, color);
    }

    /// What is left when every side has moved `depth` inward.
    fn inset(&self, depth: f64) -> Vec<DVec2> {
        let sides = self.boundary.iter().zip(self.boundary.iter().cycle().skip(1));
        sides.fold(self.boundary.clone(), |corners, (&from, &to)| {
            let across = (to - from).perp().normalize_or_zero();
            let inward = across * across.dot(self.centre - from).signum();
            if inward == DVec2::ZERO {
                return corners;
            }
            clip(&corners, |point| inward.dot(point - from) - depth)
        })
    }
}

/// The part of a convex outline in which `room` is not negative.
fn clip(corners: &[DVec2], room: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (before, after) = (room(from), room(to));
        kept.extend((before >= 0.0).then_some(from));
        kept.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}
