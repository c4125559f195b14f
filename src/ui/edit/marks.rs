//! What the tools draw over the world.

use glam::DVec2;

use super::cursor::Cursor;
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::render::Canvas;
use crate::render::palette::{ACCENT, INK, PANEL, WHITE};

/// In logical pixels.
pub const KNOB: f64 = 5.0;
/// A grid whose lines would be closer than this many logical pixels shows fewer of them.
const CLOSEST_LINES: f64 = 12.0;

/// Something to pull at `point`. It lights up under the cursor.
pub fn knob(canvas: &mut Canvas, cursor: &Cursor, point: DVec2, radius: f64, color: Color) {
    let (at, is_touched) = (cursor.view.screen(point), cursor.is_free && cursor.touches(point));
    canvas.circle(at, radius * 1.3, PANEL);
    canvas.circle(at, radius + f64::from(is_touched), if is_touched { WHITE } else { color });
}

/// The corners that have been clicked so far, and the line on to where the next would go.
pub fn sketch(canvas: &mut Canvas, cursor: &Cursor, corners: &[DVec2]) {
    let next = cursor.is_free.then(|| cursor.snapped());
    canvas.path(corners.iter().copied().chain(next).map(|at| cursor.view.screen(at)), 2.0, ACCENT);
    corners.iter().for_each(|&corner| knob(canvas, cursor, corner, KNOB - 1.0, ACCENT));
    next.into_iter().for_each(|next| canvas.ring(cursor.view.screen(next), KNOB, 1.5, ACCENT));
}

pub fn grid(canvas: &mut Canvas, cursor: &Cursor) {
    let (Some(step), view) = (cursor.grid, &cursor.view) else { return };
    let step = step * (CLOSEST_LINES / (step * view.scale)).log2().ceil().max(0.0).exp2();
    let first = view.screen((view.world(DVec2::ZERO) / step).floor() * step);
    for axis in 0..2 {
        let places = (0..).map(|line| first[axis] + f64::from(line - 1) * step * view.scale);
        for place in places.take_while(|&place| place < view.size[axis]) {
            let mut line = Bounds::new(DVec2::ZERO, view.size);
            (line.min[axis], line.max[axis]) = (place.floor(), place.floor() + 1.0);
            canvas.block(line, INK.with_alpha(0.04));
        }
    }
}
