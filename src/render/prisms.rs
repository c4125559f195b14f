//! Polygons, capsules and compounds, and any hull that is to be one flat colour.

use glam::DVec2;

use super::palette::{BLACK, WHITE};
use super::{Canvas, SUNWARD};
use crate::draw::Color;
use crate::physics::{Hull, Outline, Part, Shape};

/// The width of the sloping edge, as a share of half the hull's width.
const BEVEL: f64 = 0.22;
/// In logical pixels: the widest bevel, and the narrowest that is drawn.
const BEVEL_PIXELS: (f64, f64) = (9.0, 0.7);
/// How much lighter the edge is where it faces the sun than where it faces away.
const SHINE: f64 = 0.3;

/// A hull, or one of its shapes, as it lies on the screen.
pub(super) struct Prism {
    /// Anticlockwise on the screen.
    pub boundary: Vec<DVec2>,
    /// A point inside it, if it is convex.
    pub centre: Option<DVec2>,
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
        let Some(centre) = self.centre else { return grown(&self.boundary, -depth, 0.5) };
        let sides = self.boundary.iter().zip(self.boundary.iter().cycle().skip(1));
        sides.fold(self.boundary.clone(), |corners, (&from, &to)| {
            let across = (to - from).perp().normalize_or_zero();
            let inward = across * across.dot(centre - from).signum();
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

/// The boundary of each shape of a hull, about its centre of mass; and a point inside, if the shape is
/// convex. `step` gives the radians between the points of a corner, from its radius.
pub(super) fn boundaries(
    hull: &Hull,
    step: impl Fn(f64) -> f64,
) -> Vec<(Vec<DVec2>, Option<DVec2>)> {
    let convex = |it: Outline| (it.boundary(step(it.rounding)), Some(it.inner_point()));
    let Hull::Compound(compound) = hull else { return vec![convex(hull.outline(0))] };
    let of_shape = |parts: &[Part]| match parts {
        [whole] => convex(Outline::polygon(&whole.polygon)),
        _ => {
            let Shape { points, rounding, .. } = &compound.shapes()[usize::from(parts[0].shape)];
            let boundary = grown(points, *rounding, step(*rounding)).into_iter();
            (boundary.map(|point| point - compound.centre()).collect(), None)
        }
    };
    compound.parts().chunk_by(|one, other| one.shape == other.shape).map(of_shape).collect()
}

/// Twice the area of an outline: positive if it runs anticlockwise.
pub(super) fn winding(corners: &[DVec2]) -> f64 {
    corners.array_windows().map(|[a, b]| (a - corners[0]).perp_dot(b - corners[0])).sum()
}

/// A simple outline with every side moved `by` outward. Where that opens a corner it is rounded, with
/// at most `step` radians between its points.
fn grown(outline: &[DVec2], by: f64, step: f64) -> Vec<DVec2> {
    let mut corners = outline.to_vec();
    corners.dedup();
    corners.pop_if(|last| *last == outline[0]);
    let at = |index: usize| corners[index % corners.len()];
    let area = winding(&corners);
    let outward = |i: usize| (at(i) - at(i + 1)).perp().normalize_or_zero() * area.signum();
    let mut boundary = Vec::new();
    for i in 0..corners.len() {
        let (from, to) = (outward(i), outward(i + 1));
        let turn = from.perp_dot(to).atan2(from.dot(to));
        if turn * area * by > 0.0 {
            let pieces = (turn.abs() / step).ceil();
            let ways = (0..=pieces as u32)
                .map(|piece| DVec2::from_angle(turn * f64::from(piece) / pieces));
            boundary.extend(ways.map(|way| at(i + 1) + from.rotate(way) * by));
        } else {
            // At a very sharp corner the two sides would meet far away.
            boundary.push(at(i + 1) + (from + to) * by / (1.0 + from.dot(to)).max(0.25));
        }
    }
    boundary
}
