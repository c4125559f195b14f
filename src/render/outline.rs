//! Builds the outline of a shape out of polygons, discs and strokes.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::pixel::Area;
use super::raster::Raster;
use crate::geometry::Bounds;

/// A stroke keeps a sharp corner while the cosine of its turn is above this, and else is rounded.
const SHARP_TURN: f64 = 0.7;
/// Sides of a circle for each root of its radius in pixels: it then strays by under 0.1 pixel.
const SIDES_PER_ROOT: f64 = 7.0;
const MOST_SIDES: f64 = 720.0;
/// Points of a stroke that are closer than this many pixels to the last one are skipped.
const SHORTEST_STEP: f64 = 0.75;

/// A shape being put together, in logical pixels. Its parts are filled as one, so they neither
/// show seams nor darken where they overlap.
pub struct Outline<'a> {
    pub(super) raster: &'a mut Raster,
    pub(super) clip: Area,
    pub(super) scale: f64,
}

impl Outline<'_> {
    /// One edge. The edges of an outline must close, in any order.
    #[inline]
    pub fn edge(&mut self, from: DVec2, to: DVec2) {
        self.raster.add_edge(from * self.scale, to * self.scale, self.clip);
    }

    /// A polygon. Given anticlockwise on screen it cuts a hole in the other kinds of part.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let mut points = points.into_iter();
        let Some(first) = points.next() else { return };
        let last = points.fold(first, |from, to| {
            self.edge(from, to);
            to
        });
        self.edge(last, first);
    }

    pub fn disc(&mut self, centre: DVec2, radius: f64) {
        self.circle(centre, radius, 1.0);
    }

    /// A band of `width` centred on a circle.
    pub fn ring(&mut self, centre: DVec2, radius: f64, width: f64) {
        self.circle(centre, radius + width / 2.0, 1.0);
        self.circle(centre, radius - width / 2.0, -1.0);
    }

    pub fn rect(&mut self, bounds: Bounds, corner: f64) {
        self.polygon(rounded(bounds, corner, self.scale));
    }

    /// A border of `width` just inside a rectangle.
    pub fn frame(&mut self, bounds: Bounds, corner: f64, width: f64) {
        self.rect(bounds, corner);
        self.polygon(rounded(bounds.grown(-width), corner - width, self.scale).rev());
    }

    /// A band of `width` along a line through `points`, with square-cut ends.
    pub fn stroke(&mut self, points: impl IntoIterator<Item = DVec2>, width: f64) {
        let mut points = points.into_iter().peekable();
        let Some(mut at) = points.next() else { return };
        let half = width / 2.0;
        let mut open: Option<(Band, DVec2)> = None;
        while let Some(next) = points.next() {
            let length = at.distance(next);
            if length == 0.0 || (length * self.scale < SHORTEST_STEP && points.peek().is_some()) {
                continue;
            }
            let side = (next - at).perp() / length;
            let band = match open {
                Some((band, before)) if before.dot(side) > SHARP_TURN => {
                    band.extend(self, at, (before + side) * (half / (1.0 + before.dot(side))))
                }
                Some((band, before)) => {
                    band.extend(self, at, before * half).close(self);
                    self.disc(at, half);
                    Band::open(self, at, side * half)
                }
                None => Band::open(self, at, side * half),
            };
            (open, at) = (Some((band, side)), next);
        }
        if let Some((band, side)) = open {
            band.extend(self, at, side * half).close(self);
        }
    }

    fn circle(&mut self, centre: DVec2, radius: f64, turn: f64) {
        let reach = self
            .clip
            .touched_by((centre - radius - 1.0) * self.scale, (centre + radius + 1.0) * self.scale);
        if radius <= 0.0 || reach.width() == 0 || reach.height() == 0 {
            return;
        }
        let sides = sides(radius * self.scale);
        let angle = TAU / sides as f64;
        let step = DVec2::from_angle(angle * turn);
        // The corners lie a little outside the circle, so that the polygon has the circle's area.
        let first = DVec2::X * radius * (angle / step.y.abs()).sqrt();
        let spokes = std::iter::successors(Some(first), |spoke| Some(step.rotate(*spoke)));
        self.polygon(spokes.take(sides).map(|spoke| centre + spoke));
    }
}

/// The growing end of a stroke.
#[derive(Clone, Copy)]
struct Band {
    left: DVec2,
    right: DVec2,
}

impl Band {
    fn open(outline: &mut Outline, at: DVec2, side: DVec2) -> Self {
        outline.edge(at + side, at - side);
        Self { left: at - side, right: at + side }
    }

    fn extend(self, outline: &mut Outline, to: DVec2, side: DVec2) -> Self {
        outline.edge(self.left, to - side);
        outline.edge(to + side, self.right);
        Self { left: to - side, right: to + side }
    }

    fn close(self, outline: &mut Outline) {
        outline.edge(self.left, self.right);
    }
}

fn sides(radius_in_pixels: f64) -> usize {
    (radius_in_pixels.sqrt() * SIDES_PER_ROOT).clamp(8.0, MOST_SIDES) as usize
}

/// The corners of a rounded rectangle, clockwise on screen.
fn rounded(bounds: Bounds, corner: f64, scale: f64) -> impl DoubleEndedIterator<Item = DVec2> {
    let corner = corner.min(bounds.size().min_element() / 2.0).max(0.0);
    let steps = if corner > 0.0 { sides(corner * scale) / 4 } else { 0 };
    let Bounds { min, max } = bounds.grown(-corner);
    let pivots = [max, DVec2::new(min.x, max.y), min, DVec2::new(max.x, min.y)];
    (0..4).flat_map(move |quarter| {
        (0..=steps).map(move |step| {
            let turns = quarter as f64 + step as f64 / steps.max(1) as f64;
            pivots[quarter] + DVec2::from_angle(turns * FRAC_PI_2) * corner
        })
    })
}
