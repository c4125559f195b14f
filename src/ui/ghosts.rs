//! Where bodies are about to go: in their own colours as things now stand, and in grey as they
//! stood before the last edit.

use crate::live::{Preview, Trail};
use crate::render::palette::{ACCENT, INK, SHADOW, WHITE};
use crate::render::{Canvas, Projection, color_of, looming, shadow_of};
use crate::script::WorldView;
use crate::world::Color;

/// Ticks between two ghosts of a body in flight.
const GHOST_EVERY: usize = 8;
/// With more trails than this, only their lines and landings are drawn.
const CROWD: usize = 60;
/// The radius of a landing mark at least, in logical pixels.
const SMALLEST_MARK: f64 = 7.0;

pub fn paint(canvas: &mut Canvas, game: &WorldView, view: &Projection, preview: &Preview) {
    let crowded = preview.new.len() > CROWD;
    for trail in preview.old {
        paint_trail(canvas, view, trail, INK.with_alpha(0.3), INK.with_alpha(0.45));
    }
    for trail in preview.new {
        let world = game.world();
        let own =
            world.index_of(trail.body).map(|at| color_of(&world.bodies()[at], game.body_look(at)));
        let color = own.unwrap_or(INK).mix(WHITE, 0.25);
        if !crowded {
            paint_flight(canvas, view, trail, color);
        }
        paint_trail(canvas, view, trail, color.with_alpha(0.8), ACCENT);
    }
}

fn paint_trail(canvas: &mut Canvas, view: &Projection, trail: &Trail, line: Color, mark: Color) {
    canvas.path(trail.points.iter().map(|point| view.screen(point.truncate())), 2.0, line);
    let radius = (trail.radius * view.scale).max(SMALLEST_MARK);
    for &landing in &trail.landings {
        canvas.fill(mark, |outline| {
            outline.ring(view.screen(landing), radius, 2.5);
            outline.disc(view.screen(landing), 3.0);
        });
    }
}

/// From above a jump is a straight line, so it is shown by ghosts that swell and a shadow that arcs.
fn paint_flight(canvas: &mut Canvas, view: &Projection, trail: &Trail, color: Color) {
    for flight in
        trail.points.chunk_by(|a, b| a.z > 0.0 || b.z > 0.0).filter(|points| points.len() > 1)
    {
        canvas.path(
            flight.iter().map(|&point| shadow_of(point, view)),
            3.0,
            SHADOW.with_alpha(0.45),
        );
        for point in flight.iter().step_by(GHOST_EVERY).filter(|point| point.z > 0.0) {
            let radius = trail.radius * view.scale * looming(point.z);
            canvas.circle(view.screen(point.truncate()), radius, color.with_alpha(0.16));
        }
    }
}
